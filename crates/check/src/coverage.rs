//! What a search has met, so that finding nothing can be told from testing nothing.

use std::collections::BTreeSet;

use offerlab_model::{Action, Actor, Call, Event, Fact, Message, World};
use offerlab_resources::Name;
use offerlab_scenario::plan::FaultKind;
use offerlab_scenario::{Census, Run};

use crate::budget::Budget;
use crate::errands::Errand;
use crate::moves::Cost;
use crate::{Problem, faults};

/// How much a call does, least first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Deed {
    /// It only keeps the connection going, or hands an offer back.
    Upkeep,
    Request,
    /// An ACCEPT with an operation in it.
    Operation,
}

impl Deed {
    fn of(call: &Call) -> Self {
        match call {
            Call::Accept(accept) if !accept.operations.is_empty() => Self::Operation,
            Call::Accept(_) | Call::Decline { .. } | Call::Subscribe { .. } => Self::Upkeep,
            _ if call.acknowledges().is_some() => Self::Upkeep,
            _ => Self::Request,
        }
    }
}

/// What one step shows. It is no part of a state, so it splits none.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Sighting {
    census: Census,
    /// Each framework with the heading of a rule that it follows.
    rules: BTreeSet<(Name, Name)>,
    deeds: BTreeSet<(Name, Deed)>,
    /// The frameworks for which Mesos carries out an operation or takes a task.
    served: BTreeSet<Name>,
    /// Its kind, where the step costs a fault.
    fault: Option<FaultKind>,
    /// The allowed faults that could have struck its message, had a reduction not hurried that.
    spared: Vec<FaultKind>,
}

impl Sighting {
    pub(crate) fn of(
        problem: &Problem,
        (before, after): (&World, &World),
        action: &Action,
        events: &[Event],
        errand: Option<Errand>,
    ) -> Self {
        let is_inert = errand == Some(Errand::Inert);
        let is_allowed =
            |&it: &_| Budget::new(&problem.allowances).spend(it, &problem.allowances).is_some();
        let spared = [FaultKind::Lost, FaultKind::Late, FaultKind::Timer].into_iter();
        let spared = spared.filter(|kind| is_inert && is_allowed(kind)).collect();
        let mut sighting = Self { fault: fault_kind(before, action), spared, ..Self::default() };
        events.iter().for_each(|event| sighting.see_scheduler(event));
        if problem.asked_claims().next().is_some() {
            events.iter().for_each(|event| sighting.census.see(event));
            let owners = events.iter().filter(|event| changes_holdings(&event.fact));
            owners.for_each(|event| sighting.census.see_holdings(after, event.actor));
        }
        sighting
    }

    fn see_scheduler(&mut self, Event { actor, fact }: &Event) {
        self.served.extend(match (actor, fact) {
            (_, Fact::Speculated(submission) | Fact::Applied(submission)) => submission.framework(),
            (Actor::Agent(_), Fact::TaskChanged { task, .. }) => Some(task.framework),
            _ => None,
        });
        let Actor::Scheduler(name) = *actor else { return };
        match fact {
            Fact::Ruled { heading, .. } => self.rules.insert((name, *heading)),
            Fact::NotSent { call, .. } => self.deeds.insert((name, Deed::of(call))),
            Fact::Sent { message, .. } if let Message::Call(call) = &**message => {
                self.deeds.insert((name, Deed::of(call)))
            }
            _ => false,
        };
    }
}

/// A provider makes disks that no call spells out.
fn changes_holdings(fact: &Fact) -> bool {
    matches!(fact, Fact::Applied(_) | Fact::Resized { .. } | Fact::Started)
}

fn fault_kind(world: &World, action: &Action) -> Option<FaultKind> {
    match action {
        Action::Drop { .. } => Some(FaultKind::Lost),
        Action::Delay { .. } => Some(FaultKind::Late),
        Action::Fire { .. } | Action::Duplicate { .. } => Some(FaultKind::Timer),
        Action::Fault(_) | Action::EndTask { .. } | Action::Operator(_) => {
            if let Cost::Fault(kind, _) = faults::cost(world, action) { Some(kind) } else { None }
        }
        _ => None,
    }
}

/// A sighting by its id in the space, and how a run came to it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Taken {
    pub(crate) sighting: u32,
    pub(crate) is_fault: bool,
    pub(crate) follows_fault: bool,
}

impl Taken {
    fn way(self) -> u8 {
        1 << (2 * u8::from(self.is_fault) + u8::from(self.follows_fault))
    }
}

/// The sum of the steps that a search has taken within its bounds. A probe's steps do not count.
#[derive(Clone, Debug, Default)]
pub(crate) struct Coverage {
    /// These four include the steps before the start.
    pub(crate) census: Census,
    pub(crate) rules: BTreeSet<(Name, Name)>,
    pub(crate) deeds: BTreeSet<(Name, Deed)>,
    pub(crate) served: BTreeSet<Name>,
    /// The most that any scheduler does in the search itself, and in its runs that have no fault.
    pub(crate) most_done: Option<Deed>,
    pub(crate) most_done_without_fault: Option<Deed>,
    pub(crate) faults: Vec<FaultKind>,
    pub(crate) has_moved: bool,
    /// For each sighting, a bit for each way in which it has been taken in.
    taken: Vec<u8>,
}

impl Coverage {
    pub(crate) fn before(run: &Run) -> Self {
        let mut past = Sighting::default();
        let events = run.history().iter().flat_map(|moment| moment.events());
        events.for_each(|(event, _)| past.see_scheduler(event));
        let census = Census::of(run.history());
        let Sighting { rules, deeds, served, .. } = past;
        Self { census, rules, deeds, served, ..Self::default() }
    }

    pub(crate) fn has(&self, step: Taken) -> bool {
        self.taken.get(step.sighting as usize).is_some_and(|ways| ways & step.way() != 0)
    }

    pub(crate) fn note(&mut self, step: Taken, sighting: &Sighting) {
        let (id, Taken { is_fault, follows_fault, .. }) = (step.sighting as usize, step);
        self.taken.resize(self.taken.len().max(id + 1), 0);
        self.taken[id] |= step.way();
        let Sighting { census, rules, deeds, served, fault, spared } = sighting;
        self.has_moved = true;
        self.census.merge(census);
        self.rules.extend(rules);
        self.deeds.extend(deeds);
        self.served.extend(served);
        let most = deeds.iter().map(|(_, deed)| *deed).max();
        self.most_done = self.most_done.max(most);
        if !is_fault && !follows_fault {
            self.most_done_without_fault = self.most_done_without_fault.max(most);
        }
        for kind in spared.iter().copied().chain(fault.filter(|_| is_fault)) {
            if !self.faults.contains(&kind) {
                self.faults.push(kind);
            }
        }
    }
}
