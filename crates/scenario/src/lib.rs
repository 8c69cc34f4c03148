//! The scenario text, links, and the branching history of a run.
//!
//! One text describes a cluster and what happens to it. [`Run::open`] replays it, and [`Run::act`]
//! appends to it. `docs/scenarios.md` is its reference.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod blame;
mod budget;
mod clock;
mod condition;
mod diagnostic;
mod label;
pub mod limits;
pub mod link;
mod moment;
mod names;
mod parse;
mod phrases;
pub mod plan;
mod print;
mod release;
mod resolve;
mod run;
mod script;
mod step;

pub use clock::Clock;
pub use condition::{Census, Condition, Observer};
pub use diagnostic::Diagnostic;
pub use label::label;
pub use moment::{Held, History, Moment, Turn};
pub use names::{Names, UNKNOWN as UNKNOWN_OFFER};
pub use offerlab_model::spec::{
    Addition, OperationBody, OperationSpec, Principal, Selection, TaskSpec,
};
pub use parse::read_back::{check_actor_name, check_labels, check_name, check_role};
pub use parse::{parse_condition, parse_design, parse_duration, parse_plan, parse_steps};
pub use print::{Duration, Named, Settings, Written, new_scenario};
pub use release::{UnknownRelease, parse_release};
pub use resolve::Obstacle;
pub use run::{Branch, Check, Discovery, Redesigned, Run};
pub use step::{
    AgentChoice, Automatic, CallSpec, MessageRef, Restatement, Step, Subject, TaskVerb, Verb,
};
