//! The Offerlab page. It draws and dispatches, and holds no rule of Mesos.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod address;
mod app;
mod browser;
mod calls_form;
mod cluster_form;
mod draft;
mod focus;
pub mod gallery;
mod keyboard;
pub mod learn;
pub mod library;
mod route;
mod search;
mod state;
mod strategy;
mod tooltip;
mod view;
mod worker;

pub use app::App;
pub use browser::report_panics;
