//! Operations at the agent, which checks no version: it applies whatever arrives.

use std::sync::Arc;

use offerlab_resources::{Conversion, Name};

use super::Running;
use crate::effects::Outcome;
use crate::{
    Actor, CheckpointFault, Crash, Fact, Ignored, Message, OperationRecord, OperationState,
};
use crate::{
    OperationStatus, OperationUpdate, Purpose, Reconciliation, Submission, Timer, Uuid, Version,
};

impl Running<'_, '_> {
    /// `Slave::applyOperation`.
    pub(super) fn apply_operation(
        &mut self,
        submission: &Arc<Submission>,
        version: Version,
    ) -> Outcome {
        self.add_operation(OperationRecord::pending(submission.clone()))?;
        let Some(provider) = submission.provider else { return self.apply_own(submission) };
        if submission.operation.is_speculative() {
            self.convert(submission, &submission.operation.conversions())?;
            self.out.fact(Fact::Speculated(submission.clone()));
        }
        self.out.send(
            Actor::Provider(provider),
            Message::ApplyOperation { submission: submission.clone(), version },
        );
        Ok(())
    }

    /// A pending CREATE is stored before it is applied, so one that aborts does so at every start.
    fn apply_own(&mut self, submission: &Arc<Submission>) -> Outcome {
        let fault = self.quirks.checkpoint;
        self.checkpoint(fault.filter(|point| *point == CheckpointFault::WriteFails))?;
        if let Some(point @ CheckpointFault::AfterPending) = fault {
            return Err(self.spend(point));
        }
        self.finish_own(submission, fault)
    }

    fn finish_own(
        &mut self,
        submission: &Arc<Submission>,
        fault: Option<CheckpointFault>,
    ) -> Outcome {
        self.convert(submission, &submission.operation.conversions())?;
        let status =
            OperationStatus::reliable(OperationState::Finished, self.out.draw(Purpose::Status));
        if let Some(record) = self.memory.operations.get_mut(&submission.uuid) {
            record.record(&status);
        }
        self.checkpoint(fault)?;
        self.out.fact(Fact::Applied(submission.clone()));
        if let Some(point @ CheckpointFault::AfterCommit) = fault {
            return Err(self.spend(point));
        }
        self.send_own_status(submission.uuid);
        Ok(())
    }

    /// `Slave::__recoverOperations`.
    pub(super) fn recover_operations(&mut self) -> Outcome {
        let pending = self.memory.operations.values().filter(|record| !record.is_terminal());
        let pending: Vec<_> = pending.map(|record| record.submission.clone()).collect();
        pending.iter().try_for_each(|submission| self.finish_own(submission, None))
    }

    /// `Slave::apply`, which aborts if the input is missing.
    pub(super) fn convert(
        &mut self,
        submission: &Arc<Submission>,
        conversions: &[Conversion],
    ) -> Outcome {
        let total = match submission.provider {
            Some(name) => {
                &mut self
                    .memory
                    .providers
                    .get_mut(&name)
                    .ok_or(Crash::UntrackedProvider(name))?
                    .total
            }
            None => &mut self.memory.own,
        };
        *total = submission.convert(total, conversions)?;
        Ok(())
    }

    /// `Slave::addOperation`.
    pub(super) fn add_operation(&mut self, record: OperationRecord) -> Outcome {
        let uuid = record.submission.uuid;
        if let Some(name) = record.submission.provider {
            self.memory
                .providers
                .get_mut(&name)
                .ok_or(Crash::UntrackedProvider(name))?
                .operations
                .insert(uuid, ());
        }
        self.memory.operations.insert(uuid, record);
        Ok(())
    }

    /// `Slave::removeOperation`.
    pub(super) fn remove_operation(&mut self, uuid: Uuid) -> Outcome {
        let Some(record) = self.memory.operations.remove(&uuid) else { return Ok(()) };
        if let Some(name) = record.submission.provider {
            let tracked =
                self.memory.providers.get_mut(&name).and_then(|copy| copy.operations.remove(&uuid));
            tracked.ok_or(Crash::UntrackedProvider(name))?;
        }
        self.out.fact(Fact::Forgot(record.submission));
        self.checkpoint(None)
    }

    pub(super) fn send_own_status(&mut self, uuid: Uuid) {
        let record =
            self.memory.operations.get(&uuid).filter(|record| record.submission.provider.is_none());
        if let Some(record) = record.filter(|record| self.memory.registered && record.is_terminal())
        {
            let message = Message::OperationUpdate(record.update());
            self.out.send_reliably(Actor::Master, message, Timer::RetryOperationUpdate(uuid));
        }
    }

    /// `Slave::operationStatusAcknowledgement`. One for a forgotten operation never reaches its provider.
    pub(super) fn acknowledge_operation(
        &mut self,
        operation: Uuid,
        status: Uuid,
        provider: Option<Name>,
    ) -> Outcome {
        let Some(record) = self.memory.operations.get(&operation) else {
            self.out.ignore(Ignored::UnknownOperation);
            return Ok(());
        };
        let ends = if let Some(name) = record.submission.provider {
            if self.memory.providers.contains_key(&name) {
                self.out.send(
                    Actor::Provider(name),
                    Message::AcknowledgeOperation { operation, status, provider },
                );
            }
            record
                .statuses
                .last()
                .ok_or_else(|| Crash::NoStatusHistory(record.submission.clone()))?
                .state
                .is_terminal()
        } else {
            record.latest.uuid == Some(status)
        };
        if ends {
            self.out.disarm(Timer::RetryOperationUpdate(operation));
            self.remove_operation(operation)?;
        }
        Ok(())
    }

    /// `Slave::reconcileOperations`. Nothing is remembered of an answer.
    pub(super) fn reconcile_operations(
        &mut self,
        framework: Option<Name>,
        questions: &[Reconciliation],
    ) {
        for &question in questions {
            let known = self.memory.operations.values().find(|record| match question.uuid {
                Some(uuid) => record.submission.uuid == uuid,
                None => {
                    (record.submission.framework(), record.submission.operation.id())
                        == (framework, question.id)
                }
            });
            match (known, question.provider, question.uuid) {
                (Some(record), ..) if framework.is_some() => {
                    let answer = record.submission.update(record.latest.without_uuid());
                    self.out.send(Actor::Master, Message::OperationUpdate(answer));
                }
                (_, Some(provider), _) => self.ask_provider(provider, framework, question),
                (None, None, Some(uuid)) => {
                    self.out.fact(Fact::Disowned(uuid));
                    let (operation, agent) = (Some(uuid), Some(self.stored.id));
                    let answer = OperationUpdate {
                        operation,
                        agent,
                        ..OperationUpdate::bare(OperationState::Dropped)
                    };
                    self.out.send(Actor::Master, Message::OperationUpdate(answer));
                }
                _ => self.out.ignore(Ignored::KnownOperation),
            }
        }
    }
}
