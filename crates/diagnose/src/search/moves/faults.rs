//! The faults that are worth trying in a state. One that a line rules out is never tried.

use offerlab_model::{
    Action, AgentFault, CheckpointFault, Fault, Link, MasterFault, Message, OperationState,
    ProviderFault, TaskState,
};
use offerlab_resources::Name;

use super::{Move, Outlook, is_past_last_line, operation_of};
use crate::evidence::{Mark, Sighting};
use crate::search::{Happening, Parcel};
use crate::survey::Cite;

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

    pub(super) fn fault(&mut self, happening: Happening, action: Action) {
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
                self.moves.push(Move::Stated(Happening::MasterRestarts(cite), restart.clone()));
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
                let action = Action::Fault(Fault::Provider(name, ProviderFault::Disconnect));
                self.moves.push(Move::Stated(Happening::ProviderLeaves(cite), action));
            }
            _ => {}
        }
    }

    fn failed_checkpoint(&mut self, cite: Cite) {
        let link = self.downward();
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
            let count = match is_past_last_line(self.evidence, self.state) {
                true => queue.len(),
                false => self.never_heard_of(link),
            };
            if count > usize::from(may_be_lost && position == 0) {
                let lost = queue.iter().take(count).filter(|it| !it.is_routine());
                let lost = lost.map(|it| self.loss(link, it)).collect();
                self.moves.push(Move::Fault(lost, vec![Action::Drop { link, position: 0 }; count]));
            }
        }
    }

    /// How many operations and launches at the head of the link have no later line. Their statuses
    /// could be lost together at the end, so losing them is one fault as well.
    fn never_heard_of(&self, link: Link) -> usize {
        let is_silent = |message: &Message| matches!(self.loss(link, message), Happening::Lost(Parcel::Work(name), _) if !self.evidence.has_news_of(name));
        let is_open = self.evidence.master.is_watched && !self.watches_agent();
        self.world.queue(link).iter().take_while(|it| is_open && is_silent(it)).count()
    }
}
