//! The faults that are worth trying in a state. One that a line rules out is never tried.

use offerlab_model::{
    Action, Actor, AgentFault, CheckpointFault, Fault, Link, MasterFault, Message, OperationState,
    ProviderFault, TaskState,
};
use offerlab_resources::{Name, Resources, Scalar};

use super::{Move, Outlook, is_past_last_line, operation_of};
use crate::evidence::{Mark, Sighting};
use crate::search::{Happening, Parcel};

impl Outlook<'_> {
    pub(super) fn faults(&mut self) {
        self.outages();
        self.losses();
        for provider in self.world.providers() {
            self.provider_faults(provider.config.name);
        }
        if let Some(&Mark::Task(id, TaskState::Failed)) = self.at_master
            && let Some(task) = self.running(id)
        {
            self.fault(
                Happening::TaskFails(id),
                Action::EndTask { agent: self.agent, task, failed: true },
            );
        }
    }

    fn fault(&mut self, happening: Happening, action: Action) {
        self.moves.push(Move::Fault(vec![happening], vec![action]));
    }

    fn strike_agent(&mut self, happening: Happening, fault: AgentFault) {
        self.fault(happening, Action::Fault(Fault::Agent(self.agent, fault)));
    }

    fn outages(&mut self) {
        let (place, evidence) = (self.state.place, self.evidence);
        let restart = Action::Fault(Fault::Master(MasterFault::Restart));
        let may_die = !self.watches_agent() || self.at_agent.is_none_or(|it| *it == Mark::Started);
        match place.at_master(evidence).filter(|_| evidence.master.is_watched) {
            Some(&Sighting { mark: Mark::Disconnected, cite, .. }) => {
                self.strike_agent(Happening::LinkBreaks(cite), AgentFault::BreakLink);
                if may_die {
                    self.strike_agent(Happening::AgentDies(cite), AgentFault::Crash);
                }
                self.failed_checkpoint(cite);
            }
            Some(&Sighting { mark: Mark::Started, cite, .. }) => {
                self.fault(Happening::MasterRestarts(cite), restart.clone())
            }
            Some(&Sighting { mark: Mark::Unreachable, cite, .. }) if self.is_connected() => {
                self.strike_agent(Happening::Partition(cite), AgentFault::Partition);
            }
            Some(&Sighting { mark: Mark::Reregistered(_), cite, .. }) if self.is_connected() => {
                self.strike_agent(Happening::Redetects(cite), AgentFault::Redetect);
            }
            _ => {}
        }
        let is_unseen = !place.watches_master(evidence);
        match place.at_agent(evidence) {
            Some(&Sighting { mark: Mark::Started, cite, .. })
                if is_unseen || !self.is_connected() =>
            {
                self.strike_agent(Happening::AgentDies(cite), AgentFault::Crash);
            }
            Some(&Sighting { mark: Mark::Reregistered(_), cite, .. })
                if is_unseen && self.is_connected() =>
            {
                self.strike_agent(Happening::LinkBreaks(cite), AgentFault::BreakLink);
                self.strike_agent(Happening::Redetects(cite), AgentFault::Redetect);
                self.fault(Happening::MasterRestarts(cite), restart);
            }
            Some(&Sighting { mark: Mark::ProviderLeft(name), cite, .. }) => {
                self.fault(
                    Happening::ProviderLeaves(cite),
                    Action::Fault(Fault::Provider(name, ProviderFault::Disconnect)),
                );
            }
            _ => {}
        }
    }

    fn failed_checkpoint(&mut self, cite: crate::survey::Cite) {
        let link = Link::new(Actor::Master, Actor::Agent(self.agent));
        if let Some(Message::ApplyOperation { submission, .. }) =
            self.world.queue(link).front().map(|it| &**it)
            && submission.provider.is_none()
            && (!self.watches_agent() || self.at_agent == Some(&Mark::CannotStore))
        {
            let arm = Fault::Agent(self.agent, AgentFault::Checkpoint(CheckpointFault::WriteFails));
            let actions = vec![Action::Fault(arm), Action::Deliver { link, position: 0 }];
            self.moves.push(Move::Fault(
                vec![Happening::CheckpointFails(submission.operation.name, cite)],
                actions,
            ));
        }
    }

    /// Whether a line shows that the operation or the launch got to its owner.
    fn has_arrived(&self, name: Name) -> bool {
        self.evidence.has(|mark| match *mark {
            Mark::Operation(it, OperationState::Finished | OperationState::Failed) => it == name,
            Mark::Assigned(it) | Mark::Task(it, TaskState::Running) => it == name,
            _ => false,
        })
    }

    fn loss(&self, link: Link, message: &Message) -> Happening {
        let operation = operation_of(self.world, message);
        Happening::Lost(Parcel::of(link, message, operation, self.state.place.reports), link.to)
    }

    /// A lost status is no move of its own, since it can wait until a connection breaks or the log
    /// ends. At the end, all that is left on a link counts as one fault.
    fn losses(&mut self) {
        for link in self.world.busy_links() {
            let queue = self.world.queue(link);
            let report = queue.iter().position(|it| matches!(**it, Message::UpdateAgent(_)));
            let position = report.unwrap_or(0);
            let loss = self.loss(link, &queue[position]);
            let may_be_lost = match loss {
                Happening::Lost(Parcel::Work(name), _) => !self.has_arrived(name),
                Happening::Lost(Parcel::Report(_), _) => self.evidence.master.is_watched,
                Happening::Lost(parcel, _) => matches!(parcel, Parcel::Kill(_)),
                _ => false,
            };
            if may_be_lost {
                self.fault(loss, Action::Drop { link, position });
            }
            if is_past_last_line(self.evidence, self.state) {
                let lost = queue.iter().filter(|it| !it.is_routine()).map(|it| self.loss(link, it));
                self.moves.push(Move::Fault(
                    lost.collect(),
                    vec![Action::Drop { link, position: 0 }; queue.len()],
                ));
            }
        }
    }

    fn provider_faults(&mut self, provider: Name) {
        let strike = |fault| Action::Fault(Fault::Provider(provider, fault));
        let link = Link::new(Actor::Agent(self.agent), Actor::Provider(provider));
        if let Some(Message::ApplyOperation { submission, .. }) =
            self.world.queue(link).front().map(|it| &**it)
        {
            let name = submission.operation.name;
            if !self.evidence.has(|mark| *mark == Mark::Operation(name, OperationState::Finished)) {
                let actions = vec![
                    strike(ProviderFault::FailNext { silently: false }),
                    Action::Deliver { link, position: 0 },
                ];
                self.moves.push(Move::Fault(vec![Happening::ProviderFails(name)], actions));
            }
        }
        for (cite, change) in self.resizes(provider) {
            self.fault(Happening::ProviderChanges(cite), strike(change));
        }
    }

    /// No operation changes how much disk a provider has, so a total that has more or less shows
    /// a resize.
    fn resizes(&self, provider: Name) -> Vec<(Option<crate::survey::Cite>, ProviderFault)> {
        let (place, evidence) = (self.state.place, self.evidence);
        let disk = |all: &Resources| all.quantity("disk");
        let Some(own) = self.world.provider(provider) else { return Vec::new() };
        let change = |had: Scalar, has: Scalar| match has.cmp(&had) {
            std::cmp::Ordering::Greater => Some(ProviderFault::Grow(has - had)),
            std::cmp::Ordering::Less => Some(ProviderFault::Shrink(had - has)),
            std::cmp::Ordering::Equal => None,
        };
        if self.watches_agent() && evidence.compares_providers {
            let next =
                evidence.agent.sightings[place.agent..].iter().find_map(|it| match &it.mark {
                    Mark::ProviderState(name, total) if *name == provider => {
                        Some((Some(it.cite), change(disk(&own.stored.total), disk(total))?))
                    }
                    _ => None,
                });
            let is_repeat =
                matches!(self.at_agent, Some(Mark::ProviderState(name, _)) if *name == provider);
            let cite = place.at_agent(evidence).map(|it| it.cite);
            return next
                .into_iter()
                .chain(is_repeat.then_some((cite, ProviderFault::UpdateState)))
                .collect();
        }
        let had = disk(&evidence.inventory.own)
            + self.world.providers().map(|it| disk(&it.stored.total)).sum();
        let pool = own
            .config
            .resources
            .first()
            .and_then(|pool| own.stored.total.iter().find(|it| it.same_kind(pool)));
        let pool = pool.map(|it| it.quantity()).unwrap_or_default();
        // Just after a re-registration, a total lacks whole providers. That is more than a pool.
        let next =
            evidence.reports.sightings[place.reports..].iter().find_map(|it| match &it.mark {
                Mark::Report(Some(total))
                    if disk(total) + pool >= had && disk(total) > disk(&evidence.inventory.own) =>
                {
                    Some((Some(it.cite), change(had, disk(total))?))
                }
                _ => None,
            });
        let is_dropped = |it: &Sighting| {
            matches!(
                it.mark,
                Mark::Operation(_, OperationState::Dropped)
                    | Mark::Task(_, TaskState::Dropped | TaskState::Lost)
            )
        };
        let may_be_unseen = evidence.master.sightings[place.master..].iter().any(is_dropped)
            && self.is_in_flight(|it| {
                matches!(it, Message::ApplyOperation { .. } | Message::Launch(_))
            });
        next.into_iter()
            .chain(may_be_unseen.then_some((None, ProviderFault::UpdateState)))
            .collect()
    }
}
