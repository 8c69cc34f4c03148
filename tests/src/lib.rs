//! Replays cases that were recorded on real Mesos. `corpus/README.md` defines their format.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

pub mod baseline;
mod ledger;
pub mod long_runs;
mod replay;
mod v1;

pub use replay::replay;
