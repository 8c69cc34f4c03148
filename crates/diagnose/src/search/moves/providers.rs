//! The faults of a provider that are worth trying in a state.

use std::cmp::Ordering;

use offerlab_model::{
    Action, Actor, Fault, Launch, Link, Message, OperationState, ProviderFault, TaskState,
};
use offerlab_resources::{Name, Resources, Scalar};

use super::{Move, Outlook};
use crate::evidence::{Mark, Totals};
use crate::search::Happening;
use crate::survey::Cite;

/// With the line that shows it.
type Change = (Option<Cite>, ProviderFault);

impl Outlook<'_> {
    pub(super) fn provider_faults(&mut self, provider: Name) {
        let strike = |fault| Action::Fault(Fault::Provider(provider, fault));
        let link = Link::new(Actor::Agent(self.agent), Actor::Provider(provider));
        if let Some(Message::ApplyOperation { submission, .. }) =
            self.world.queue(link).front().map(|it| &**it)
        {
            let name = submission.operation.name;
            let ends_otherwise = |mark: &Mark| matches!(*mark, Mark::Operation(it, OperationState::Finished | OperationState::Dropped) if it == name);
            if !self.evidence.has(ends_otherwise) {
                let fail = strike(ProviderFault::FailNext { silently: false });
                let actions = vec![fail, Action::Deliver { link, position: 0 }];
                self.moves.push(Move::Fault(vec![Happening::ProviderFails(name)], actions));
            }
        }
        let changes = match self.watches_agent() && self.evidence.totals != Totals::Nothing {
            true => self.changes_at_agent(provider),
            false => self.changes_at_master(provider),
        };
        for (cite, change) in changes.into_iter().flatten() {
            if self.is_time_for(cite, provider) {
                self.fault(Happening::ProviderChanges(cite), strike(change));
            }
        }
    }

    /// A change can wait until its line is near, unless work on the provider could meet it first,
    /// or a lost connection could hide its report.
    fn is_time_for(&self, line: Option<Cite>, provider: Name) -> bool {
        let (place, evidence) = (self.state.place, self.evidence);
        let mut next = place.at_report(evidence).into_iter().chain(place.at_agent(evidence));
        let is_outage = |mark: &Mark| {
            matches!(
                mark,
                Mark::Disconnected | Mark::Started | Mark::Reregistered(_) | Mark::Unreachable
            )
        };
        let is_for_provider = |message: &Message| match message {
            Message::ApplyOperation { submission, .. } => submission.provider == Some(provider),
            Message::Launch(launch) => uses(launch, provider),
            Message::Publish { .. } => true,
            _ => false,
        };
        next.any(|it| Some(it.cite) == line)
            || self.at_master.into_iter().chain(self.at_agent).any(is_outage)
            || self.is_in_flight(is_for_provider)
    }

    fn disk(&self, all: &Resources) -> Scalar {
        self.evidence.inventory.outlines(all).quantity("disk")
    }

    /// The next resize in the agent's log, and a report there that may change only the version.
    fn changes_at_agent(&self, provider: Name) -> [Option<Change>; 2] {
        let had = self.world.provider(provider).map(|it| self.disk(&it.stored.total));
        let later = &self.evidence.agent.sightings[self.state.place.agent..];
        let next_resize = later.iter().find_map(|it| match &it.mark {
            Mark::ProviderState(name, total) if *name == provider => {
                Some((Some(it.cite), resize(had?, self.disk(total))?))
            }
            _ => None,
        });
        let report = later
            .first()
            .filter(|it| matches!(it.mark, Mark::ProviderState(name, _) if name == provider));
        [next_resize, report.map(|it| (Some(it.cite), ProviderFault::UpdateState))]
    }

    /// The next resize in the master's totals, and a new version that only dropped work shows.
    fn changes_at_master(&self, provider: Name) -> [Option<Change>; 2] {
        let own = self.disk(&self.evidence.inventory.own);
        let had = own + self.world.providers().map(|it| self.disk(&it.stored.total)).sum();
        let pool = self.world.provider(provider).and_then(|it| {
            let configured = it.config.resources.first()?;
            Some(it.stored.total.iter().find(|it| it.same_kind(configured))?.quantity())
        });
        // Just after a re-registration, a total lacks whole providers. That is more than a pool.
        let is_complete = |has: Scalar| has + pool.unwrap_or_default() >= had && has > own;
        let later = &self.evidence.reports.sightings[self.state.place.reports..];
        let next_resize = later.iter().find_map(|it| match &it.mark {
            Mark::Report(Some(total)) if is_complete(self.disk(total)) => {
                Some((Some(it.cite), resize(had, self.disk(total))?))
            }
            _ => None,
        });
        let is_unseen = self.is_in_flight(|it| self.could_be_stale(it, provider));
        [next_resize, is_unseen.then_some((None, ProviderFault::UpdateState))]
    }

    /// Whether the message is work on the provider's resources that the master will hear is dropped.
    fn could_be_stale(&self, message: &Message, provider: Name) -> bool {
        let mut later = self.evidence.master.sightings[self.state.place.master..].iter();
        match message {
            Message::ApplyOperation { submission, .. } => {
                let dropped = Mark::Operation(submission.operation.name, OperationState::Dropped);
                submission.provider == Some(provider) && later.any(|it| it.mark == dropped)
            }
            Message::Launch(launch) => {
                let is_own = |id| launch.tasks.iter().any(|task| task.key.id == id);
                uses(launch, provider)
                    && later.any(|it| matches!(it.mark, Mark::Task(id, TaskState::Dropped | TaskState::Lost) if is_own(id)))
            }
            _ => false,
        }
    }
}

fn uses(launch: &Launch, provider: Name) -> bool {
    launch.tasks.iter().flat_map(|task| &task.resources).any(|it| it.provider == Some(provider))
}

/// No operation changes how much disk a provider has, so a total with more or less shows a resize.
fn resize(had: Scalar, has: Scalar) -> Option<ProviderFault> {
    match has.cmp(&had) {
        Ordering::Greater => Some(ProviderFault::Grow(has - had)),
        Ordering::Less => Some(ProviderFault::Shrink(had - has)),
        Ordering::Equal => None,
    }
}
