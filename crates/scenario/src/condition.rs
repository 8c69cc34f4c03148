//! Conditions on a run: what `expect` lines and the goals of lessons say.

mod census;
mod evaluate;
mod labels;
mod mistakes;
mod observer;
mod sight;

use std::collections::BTreeSet;

use offerlab_model::{Actor, Millis};
use offerlab_resources::{Name, Resources};

pub use census::Census;
pub(crate) use mistakes::{Mistake, Setting};
pub use observer::Observer;

use crate::{History, MessageRef, Subject};
use evaluate::Present;

/// It holds if any of its clauses does.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Condition {
    pub(crate) clauses: Vec<Clause>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Clause {
    pub(crate) when: When,
    /// Each test with the result that it must give.
    pub(crate) tests: Vec<(bool, Test)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum When {
    Now,
    Ever,
    Never,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Test {
    Task(Subject, Told),
    Operation(Subject, Told),
    Runs(Subject),
    Happened(Subject, OperationFact),
    Rescinded(Name),
    Rescinds(usize),
    Books(Holder, Relation),
    Message(MessageStatus, MessageRef),
    Up(Actor, bool),
    Aborted(Actor),
    /// With roles, exactly those.
    Suppressed(Name, BTreeSet<Name>),
    Filtered(Name),
    /// The master would make it offers.
    Active(Name),
    Removed(Name),
    /// Some instance of its rules is in this state.
    InState(Name, Name),
    Quiet,
    Agreement,
    Clock(Millis),
    OperatorAnswered(usize),
}

/// Words that a status must all have: its state, and perhaps its reason, source or uuid.
pub(crate) type Pattern = Vec<&'static str>;

/// What the scheduler has received about one task or operation.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Told {
    Last(Pattern),
    Exactly(Vec<Pattern>),
}

/// What became of an operation, whether or not the scheduler knows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OperationFact {
    Refused,
    Speculated,
    Applied,
    Failed,
    Dropped,
}

impl OperationFact {
    pub(crate) const ALL: [Self; 5] =
        [Self::Refused, Self::Speculated, Self::Applied, Self::Failed, Self::Dropped];

    pub(crate) fn as_str(self) -> &'static str {
        match self {
            Self::Refused => "refused",
            Self::Speculated => "speculated",
            Self::Applied => "applied",
            Self::Failed => "failed",
            Self::Dropped => "dropped",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Holder {
    Offer(Name),
    /// All the offers that a scheduler holds.
    Offers(Name),
    /// The master's total for an agent.
    Master(Name),
    Agent(Name),
    Provider(Name),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Relation {
    Is(Resources),
    Has(Resources),
    /// It has some dynamic reservation.
    Reserved,
    Operations(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum MessageStatus {
    InFlight,
    Sent,
    Delivered,
    Lost,
}

impl Condition {
    /// Whether it holds at the end of `history`.
    pub fn holds(&self, history: &History) -> bool {
        self.clauses.iter().any(|clause| match clause.when {
            When::Now => clause.first_step(history, history.len().saturating_sub(1)).is_some(),
            When::Ever => clause.first_step(history, 0).is_some(),
            When::Never => clause.first_step(history, 0).is_none(),
        })
    }

    /// What is the case instead, for a condition that does not hold.
    pub fn findings(&self, history: &History) -> String {
        let findings =
            self.clauses.iter().map(|clause| match (clause.when, clause.first_step(history, 0)) {
                (When::Never, Some(step)) => format!("it was so at step {step}"),
                (When::Ever, _) => "it was so at no step".to_owned(),
                _ => {
                    let mut tests = clause
                        .tests
                        .iter()
                        .map(|(wanted, test)| (*wanted, evaluate::Watch::over(test, history)));
                    let failed = tests.find(|(wanted, watch)| {
                        history.last().is_some_and(|now| watch.holds(Present::of(now)) != *wanted)
                    });
                    failed
                        .zip(history.last())
                        .map_or(String::new(), |((_, watch), now)| watch.finding(Present::of(now)))
                }
            });
        findings.collect::<Vec<_>>().join("; ")
    }
}

impl Clause {
    /// The first step, from `earliest` on, after which all its tests come out right.
    fn first_step(&self, history: &History, earliest: usize) -> Option<usize> {
        let mut watches: Vec<_> = self
            .tests
            .iter()
            .map(|(wanted, test)| (*wanted, evaluate::Watch::over(test, &[])))
            .collect();
        history.iter().enumerate().position(|(step, moment)| {
            watches.iter_mut().for_each(|(_, watch)| watch.see(moment));
            step >= earliest
                && watches.iter().all(|(wanted, watch)| watch.holds(Present::of(moment)) == *wanted)
        })
    }
}
