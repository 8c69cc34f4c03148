//! Properties, and the search over every ordering.
//!
//! [`Node`] says what a state and a step are, in terms of `World::apply`. `space` gives the same
//! graph many times faster, by storing each actor's state once and remembering each step. `search`
//! walks it, and [`Checker`] turns what it finds into verdicts and runs. `docs/checking.md` is the
//! manual. [`watch`] judges the runs of a real program by the same properties.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod budget;
mod checker;
mod coverage;
mod debts;
mod errands;
mod executors;
mod faults;
mod gaps;
mod monitor;
mod moves;
mod node;
mod problem;
mod progress;
mod search;
mod space;
pub mod watch;
mod witness;
mod words;

pub use checker::{Checker, Options};
pub use moves::Move;
pub use node::Node;
pub use offerlab_wire::{
    Ending, FailedExpectation, Finding, Random, Report, Round, UnfiredRule, Verdict, Witness,
};
pub use problem::{Problem, Question, Shape, Unsearchable};
pub use search::{Found, Search};
