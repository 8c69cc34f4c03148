//! The agent's side of its resource providers (`Slave::handleResourceProviderMessage`).

use std::sync::Arc;

use offerlab_resources::{Conversion, Name};

use super::{ProviderCopy, Running};
use crate::effects::{MayCrash, Signal};
use crate::{
    Actor, AgentReport, Difference, Fact, Ignored, Message, OperationState, OperationStatus,
};
use crate::{OperationUpdate, ProviderReport, Purpose, Reconciliation};

impl Running<'_, '_> {
    pub(super) fn hear_provider(&mut self, provider: Name, message: &Message) -> MayCrash {
        match message {
            Message::Subscribe => {
                self.stored.providers.insert(provider);
                self.memory.providers.entry(provider).or_default().is_away = false;
                self.out.fact(Fact::ProviderAdded(provider));
                self.out.send(Actor::Provider(provider), Message::Subscribed);
            }
            _ if !self.memory.is_subscribed(provider) => {
                self.out.ignore(Ignored::ProviderNotSubscribed)
            }
            Message::UpdateState(report) => return self.update_state(provider, report),
            Message::OperationUpdate(update) => {
                return self.provider_status(provider, update.clone());
            }
            Message::Published { request, ok } => self.published(*request, *ok),
            _ => {}
        }
        Ok(())
    }

    /// Overwrites the copy. No status does: this is the only rollback there is.
    fn update_state(&mut self, provider: Name, report: &ProviderReport) -> MayCrash {
        let Some(copy) = self.memory.providers.get_mut(&provider) else { return Ok(()) };
        copy.version = Some(report.version);
        let before = std::mem::replace(&mut copy.total, report.total.clone());
        let known = copy.operations.clone();
        self.out.fact(Fact::Overwrote {
            owner: Actor::Provider(provider),
            before,
            after: report.total.clone(),
        });
        for &uuid in known
            .keys()
            .filter(|&&uuid| report.operations.iter().all(|r| r.submission.uuid != uuid))
        {
            self.remove_operation(uuid)?;
        }
        for reported in &report.operations {
            let uuid = reported.submission.uuid;
            match self.memory.operations.get_mut(&uuid).filter(|_| known.contains_key(&uuid)) {
                Some(record) if !record.is_terminal() => {
                    record.latest = reported.latest.clone();
                    if reported.is_terminal() {
                        let finished = reported.latest.state == OperationState::Finished;
                        self.ended(&reported.submission, finished)?;
                    }
                }
                Some(_) => {}
                None => self.add_operation(reported.clone())?,
            }
        }
        self.report();
        Ok(())
    }

    /// Only a non-speculative operation that has just finished changes the agent's total.
    fn provider_status(&mut self, provider: Name, mut update: OperationUpdate) -> MayCrash {
        update.agent = Some(self.stored.id);
        if let Some(record) =
            update.operation.and_then(|uuid| self.memory.operations.get_mut(&uuid))
        {
            let (ended, submission) = (record.record(&update.status), record.submission.clone());
            update.id = submission.operation.id();
            self.out.fact(Fact::Recorded {
                submission: submission.clone(),
                state: update.status.state,
            });
            let finished = update.status.state == OperationState::Finished;
            if ended && finished && !submission.operation.is_speculative() {
                let (consumed, converted) =
                    (submission.operation.consumed(), update.status.converted.clone());
                let outcome = self.convert(&submission, &[Conversion { consumed, converted }]);
                if !self.out.design.is_guarded() {
                    outcome?;
                }
            }
            if ended {
                if let Some(copy) = self.memory.providers.get_mut(&provider) {
                    copy.version = copy.version.max(update.status.version);
                }
                self.ended(&submission, finished)?;
            }
            if submission.is_part() {
                return self.acknowledge_part(&submission, update.status.uuid);
            }
        }
        self.pass_on(update);
        Ok(())
    }

    pub(super) fn pass_on(&mut self, update: OperationUpdate) {
        match self.memory.registered {
            true => self.out.send(Actor::Master, Message::OperationUpdate(update)),
            false => self.out.ignore(Ignored::AgentNotRegistered),
        }
    }

    /// Tasks keep running, and the provider's operations stay in the agent's main table.
    pub(super) fn provider_disconnected(&mut self, provider: Name) -> MayCrash {
        let Some(copy) = self.memory.providers.remove(&provider) else { return Ok(()) };
        if copy.version.is_some() && self.out.differs(Difference::AgentKeepsProviders) {
            let emptied = ProviderCopy { total: Default::default(), is_away: true, ..copy.clone() };
            self.memory.providers.insert(provider, emptied);
        }
        self.out.fact(Fact::ProviderRemoved(provider));
        self.report();
        self.fail_publishes(provider);
        for uuid in copy.operations.keys() {
            if let Some(record) = self.memory.operations.get(uuid).filter(|r| !r.is_terminal()) {
                self.ended(&record.submission.clone(), false)?;
            }
        }
        Ok(())
    }

    /// `Slave::markResourceProviderGone`, which refuses while the provider has resources.
    pub(super) fn mark_provider_gone(&mut self, provider: Name) -> MayCrash {
        let copy = self.memory.providers.get(&provider).cloned().unwrap_or_default();
        let status = if copy.total.is_empty() { 200 } else { 500 };
        self.out.fact(Fact::OperatorAnswered { status, refusal: None });
        if !copy.total.is_empty() {
            return Ok(());
        }
        self.stored.providers.remove(&provider);
        self.out.signal(Actor::Provider(provider), Signal::RemoveProvider);
        for uuid in copy.operations.keys() {
            if let Some(record) =
                self.memory.operations.get(uuid).filter(|record| !record.is_terminal())
            {
                self.pass_on(
                    record.submission.update(OperationStatus::once(OperationState::GoneByOperator)),
                );
                self.remove_operation(*uuid)?;
            }
        }
        self.provider_disconnected(provider)
    }

    /// `ResourceProviderManagerProcess::reconcileOperations`, which answers for an absent provider.
    pub(super) fn ask_provider(
        &mut self,
        provider: Name,
        framework: Option<Name>,
        question: Reconciliation,
    ) {
        if self.memory.is_subscribed(provider) {
            let question = Message::ReconcileOperations { framework, operations: vec![question] };
            return self.out.send(Actor::Provider(provider), question);
        } else if self.out.differs(Difference::AgentKeepsProviders) {
            return self.out.ignore(Ignored::ProviderNotSubscribed);
        }
        let expected = self.stored.providers.contains(&provider);
        let mut answer = OperationUpdate::bare(if expected {
            OperationState::Recovering
        } else {
            OperationState::Unknown
        });
        answer.status.uuid = question.uuid.map(|_| self.out.draw(Purpose::Status));
        let (agent, provider) = (Some(self.stored.id), Some(provider));
        self.pass_on(OperationUpdate {
            framework,
            id: question.id,
            operation: question.uuid,
            agent,
            provider,
            ..answer
        });
    }

    /// This release has no `UpdateSlaveMessage` after a registration.
    fn sends_no_reports(&self) -> bool {
        self.config.takes_whole_sets() && self.out.design.has(Difference::NoProviders)
    }

    /// Sends an `UpdateSlaveMessage`, without the providers that have yet to report.
    pub(super) fn report(&mut self) {
        let memory = &*self.memory;
        if !memory.registered || self.sends_no_reports() {
            return;
        }
        let providers = memory.providers.iter().filter_map(|(&name, copy)| {
            let operations = copy
                .operations
                .keys()
                .filter_map(|uuid| memory.operations.get(uuid))
                .filter(|record| !record.submission.is_part())
                .cloned()
                .collect();
            Some((
                name,
                ProviderReport { total: copy.total.clone(), version: copy.version?, operations },
            ))
        });
        let own = memory.operations.values().filter(|record| record.submission.provider.is_none());
        let report = AgentReport {
            version: memory.version,
            operations: own.cloned().collect(),
            providers: providers.collect(),
        };
        self.out.send(Actor::Master, Message::UpdateAgent(Arc::new(report)));
    }
}
