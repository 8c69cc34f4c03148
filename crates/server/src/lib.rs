//! Mesos's v1 scheduler HTTP API over a session. It knows no rule of Mesos.
//!
//! [`live`] serves one run for as long as its user likes. [`explore`] starts a program afresh for
//! each of many runs, and injects faults.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod api;
#[cfg(unix)]
pub mod explore;
mod http;
pub mod live;
mod master;
mod wire;
