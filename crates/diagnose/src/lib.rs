//! From the logs of masters and agents to what went wrong, and to the runs that could have
//! written them. `docs/logs.md` says what it promises.
//!
//! `survey` reads the logs once, tallies their troubles and keeps an excerpt. `records` says what
//! the excerpt states outright. `evidence` puts it in the model's terms, `search` finds the runs
//! that agree with it, `runs` words them, and `replay` makes them a scenario.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod answer;
mod citations;
mod evidence;
mod glog;
mod lines;
mod narrowing;
mod reader;
mod records;
mod release;
mod replay;
mod report;
mod runs;
mod said;
mod search;
mod survey;
mod wrapping;

pub use answer::{Logs, import_text};
pub use reader::{Input, Reader};
