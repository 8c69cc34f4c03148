//! A scheduler written as rules: states, triggers and actions. No user code is executed.

mod accept;
mod instance;
mod offers;
mod react;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

use offerlab_resources::{Name, Resources};

pub use instance::{Instance, Memory, Uninstall};

use crate::spec::OperationSpec;
use crate::{Millis, OperationState, Reason, TaskState};

/// In `from offer`, what the rule's trigger found in the offer.
pub const OFFER: &str = "offer";
/// In `from reservation`, the same without its volumes.
pub const RESERVATION: &str = "reservation";
/// The variable that holds an instance's number, from 1.
pub const INSTANCE: &str = "instance";

/// A name in it may hold `$variable`, which each instance fills in.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Program {
    /// The lines between `rules` and `end`, as written.
    pub source: String,
    pub title: String,
    pub goal: Goal,
    pub instances: usize,
    /// Never empty. Each instance starts in the first.
    pub states: Vec<State>,
    pub variables: Vec<Variable>,
    /// Whether an instance's state, and the agent of its last ACCEPT, survive a restart.
    pub stores_state: bool,
    /// Unless this is set, every status is acknowledged on arrival.
    pub acknowledges_by_rule: bool,
    pub rules: Vec<Rule>,
}

/// What must come true in the cluster, whatever the scheduler believes: one task for each instance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Goal {
    /// The tasks are to run to their end, not to keep running.
    pub finishes: bool,
    pub footing: Footing,
    /// A user may ask for an uninstall. The goal is then to leave nothing behind, and tear down.
    pub uninstalls: bool,
}

/// What a task must use to count towards the goal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Footing {
    #[default]
    Anything,
    Reservation,
    Volume,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct State {
    pub name: Name,
    /// It falls due this long after each `goto`, and then again at this interval.
    pub deadline: Option<Millis>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: Name,
    pub is_stored: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    /// Its first line, as written.
    pub heading: Name,
    /// Indexes into the states. None means any.
    pub states: Vec<usize>,
    pub trigger: Trigger,
    pub actions: Vec<Act>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Trigger {
    /// Each thing with whether the offer must have it or lack it.
    Offer(Vec<(bool, Wanted)>),
    /// No state means any, and so does no reason.
    Task(Whose, Vec<TaskState>, Vec<Reason>),
    Operation(Whose, Vec<OperationState>),
    Rescind,
    Deadline,
    /// Also after a reconnection or a restart.
    Subscribed,
    AgentLost,
    Uninstall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Whose {
    Any,
    Named(Name),
    /// No instance would give a task or an operation this id now.
    Stray,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Wanted {
    /// With `Anything`, the amounts must be unreserved.
    pub kind: Footing,
    pub amounts: Resources,
    pub labels: Vec<(Name, Name)>,
    pub volume: Option<Name>,
    /// No instance would put these labels on a reservation now.
    pub is_stray: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Act {
    /// `releases` puts first a DESTROY and an UNRESERVE of what the trigger found.
    Accept {
        refuse: Option<Millis>,
        releases: bool,
        operations: Vec<OperationSpec>,
    },
    Decline {
        refuse: Option<Millis>,
    },
    Suppress,
    Revive,
    /// An UPDATE_FRAMEWORK with no suppressed role.
    Unsuppress,
    Subscribe,
    Teardown,
    /// Without a name, implicit reconciliation.
    ReconcileTask(Option<Name>),
    ReconcileOperation(Option<Name>),
    /// Without a name, the task that the trigger is about.
    Kill(Option<Name>),
    Acknowledge,
    /// Gives a variable a value that it has never had. Like `Forget`, it holds an index.
    New(usize),
    Forget(usize),
    Goto(usize),
}

/// A program that states share. It never changes, so it adds nothing to their hashes.
#[derive(Clone, PartialEq, Eq)]
pub struct Rules(pub Arc<Program>);

impl Deref for Rules {
    type Target = Program;

    fn deref(&self) -> &Program {
        &self.0
    }
}

impl Hash for Rules {
    fn hash<H: Hasher>(&self, _: &mut H) {}
}

impl fmt::Debug for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.title)
    }
}

impl Program {
    /// Every operation that some rule sends.
    pub fn operations(&self) -> impl Iterator<Item = &OperationSpec> {
        let actions = self.rules.iter().flat_map(|rule| &rule.actions);
        actions.flat_map(|act| match act {
            Act::Accept { operations, .. } => &operations[..],
            _ => &[],
        })
    }
}

impl Rule {
    pub fn applies_in(&self, state: usize) -> bool {
        self.states.is_empty() || self.states.contains(&state)
    }

    pub fn answers_offer(&self) -> bool {
        self.actions.iter().any(|act| matches!(act, Act::Accept { .. } | Act::Decline { .. }))
    }
}

/// Splits `web-$id.a` into `web-`, `id` and `.a`.
pub fn first_variable(text: &str) -> Option<(&str, &str, &str)> {
    let (before, rest) = text.split_once('$')?;
    let end = rest.find(|c: char| !c.is_ascii_alphanumeric() && c != '_').unwrap_or(rest.len());
    Some((before, &rest[..end], &rest[end..]))
}
