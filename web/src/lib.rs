//! The Offerlab page. It draws and dispatches, and holds no rule of Mesos.
//!
//! Each feature is a folder with its state, its components and its styles. Features use `run` and
//! `ui`, and never each other: `shell` puts them together.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod app;
mod builder;
mod check;
mod cluster;
mod designs;
mod export;
mod import;
mod learn;
mod live;
mod run;
mod shell;
mod stage;
mod text;
mod ui;

pub use app::App;
pub use learn::{Assessment, DeadEnd, Study};
pub use run::report_panics;
