//! Operations at the agent. In shipped Mesos it checks no version, and applies whatever arrives.

use std::sync::Arc;

use offerlab_resources::{Conversion, Name};

use super::Running;
use crate::design::Versions;
use crate::effects::MayCrash;
use crate::token::Topic;
use crate::{
    Actor, CheckpointFault, Crash, Difference, Fact, Ignored, Message, OperationRecord,
    OperationState,
};
use crate::{DropCause, Portion};
use crate::{
    OperationStatus, OperationUpdate, Purpose, Reconciliation, Submission, Timer, Uuid, Version,
};

impl Running<'_, '_> {
    /// `Slave::applyOperation`.
    pub(super) fn apply_operation(
        &mut self,
        submission: &Arc<Submission>,
        version: Version,
    ) -> MayCrash {
        if let Portion::Spanning(stamps) = &submission.portion {
            return self.split(submission, stamps);
        } else if let Some(cause) = self.drop_cause(submission, version) {
            return self.drop_operation(submission, cause);
        }
        self.add_operation(OperationRecord::pending(submission.clone()))?;
        let Some(provider) = submission.provider else { return self.apply_own(submission) };
        if self.passes_over(submission, version) {
            self.out.fact(Fact::PassedOver(submission.clone()));
        } else if submission.operation.is_speculative() {
            self.convert(submission, &submission.operation.conversions())?;
            self.out.fact(Fact::Speculated(submission.clone()));
        }
        let message = Message::ApplyOperation { submission: submission.clone(), version };
        match self.memory.is_subscribed(provider) {
            true => self.out.send(Actor::Provider(provider), message),
            false => self.out.ignore(Ignored::ProviderNotSubscribed),
        }
        Ok(())
    }

    /// A guarded agent does not speculate on what it can see that the provider will drop.
    fn passes_over(&self, submission: &Submission, stamped: Version) -> bool {
        let versions = self.out.design.versions;
        let current = self.memory.version_for(submission.provider, versions);
        self.out.design.is_guarded()
            && submission.provider.is_some()
            && submission.operation.is_speculative()
            && !current.is_some_and(|current| versions.accepts(stamped, current))
    }

    /// Always `None` in shipped Mesos.
    fn drop_cause(&self, submission: &Submission, stamped: Version) -> Option<DropCause> {
        let versions = self.out.design.versions;
        let checks_stamp = versions == Versions::Maximum
            || (versions.count_successes() && submission.provider.is_none());
        if let Some(current) = self.memory.version_for(submission.provider, versions)
            && checks_stamp
            && !versions.accepts(stamped, current)
        {
            return Some(DropCause::VersionMismatch { stamped, current });
        }
        let total = match submission.provider {
            Some(name) => self.memory.providers.get(&name).map(|copy| &copy.total),
            None => Some(&self.memory.own),
        };
        let applies = |total: &offerlab_resources::Resources| {
            self.passes_over(submission, stamped)
                || total.convert(&submission.operation.conversions()).is_ok()
        };
        (self.out.design.is_guarded() && !total.is_some_and(applies))
            .then_some(DropCause::Inapplicable)
    }

    /// Like an answer to reconciliation, the status is sent once and nothing is remembered.
    fn drop_operation(&mut self, submission: &Arc<Submission>, cause: DropCause) -> MayCrash {
        self.out.fact(Fact::Dropped { submission: submission.clone(), cause });
        if !submission.is_part() {
            self.pass_on(submission.update(OperationStatus::once(OperationState::Dropped)));
        }
        self.ended(submission, false)
    }

    /// Tells whatever on the agent was waiting for this operation.
    pub(super) fn ended(&mut self, submission: &Submission, finished: bool) -> MayCrash {
        self.operation_ended(submission, finished);
        if submission.is_part() { self.part_ended(submission, finished) } else { Ok(()) }
    }

    /// A pending CREATE is stored before it is applied, so one that aborts does so at every start.
    fn apply_own(&mut self, submission: &Arc<Submission>) -> MayCrash {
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
    ) -> MayCrash {
        let outcome = self.convert(submission, &submission.operation.conversions());
        let is_stored = !self.out.design.has(Difference::StoresNoOperations);
        if outcome.is_err() || fault.is_some() {
            self.out.differs(Difference::StoresNoOperations);
        }
        outcome?;
        let topic = Topic::Operation(submission.operation.name);
        let uuid = is_stored.then(|| self.out.draw_for(Purpose::Status, topic));
        let mut status =
            OperationStatus { uuid, ..OperationStatus::once(OperationState::Finished) };
        if self.out.design.versions.count_successes() {
            self.memory.version = self.out.next_version(Some(self.memory.version));
            status.version = Some(self.memory.version);
        }
        if let Some(record) = self.memory.operations.get_mut(&submission.uuid) {
            record.record(&status);
        }
        self.checkpoint(fault)?;
        self.out.fact(Fact::Applied(submission.clone()));
        if let Some(point @ CheckpointFault::AfterCommit) = fault {
            return Err(self.spend(point));
        }
        if !is_stored && !submission.is_part() {
            self.out.send(Actor::Master, Message::OperationUpdate(submission.update(status)));
        }
        if submission.is_part() || !is_stored {
            self.remove_operation(submission.uuid)?;
        }
        self.send_own_status(submission.uuid);
        self.ended(submission, true)
    }

    /// `Slave::__recoverOperations`.
    pub(super) fn recover_operations(&mut self) -> MayCrash {
        let pending = self.memory.operations.values().filter(|record| !record.is_terminal());
        let pending: Vec<_> = pending.map(|record| record.submission.clone()).collect();
        pending.iter().try_for_each(|submission| self.finish_own(submission, None))
    }

    /// `Slave::apply`, which aborts if the input is missing.
    pub(super) fn convert(
        &mut self,
        submission: &Arc<Submission>,
        conversions: &[Conversion],
    ) -> MayCrash {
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
    pub(super) fn add_operation(&mut self, record: OperationRecord) -> MayCrash {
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
    pub(super) fn remove_operation(&mut self, uuid: Uuid) -> MayCrash {
        let Some(record) = self.memory.operations.remove(&uuid) else { return Ok(()) };
        if let Some(name) = record.submission.provider {
            let tracked =
                self.memory.providers.get_mut(&name).and_then(|copy| copy.operations.remove(&uuid));
            if tracked.is_none() && !self.out.design.is_guarded() {
                return Err(Crash::UntrackedProvider(name));
            }
        }
        if !record.is_terminal() {
            self.ended(&record.submission, false)?;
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

    /// `Slave::operationStatusAcknowledgement`. Unless the agent is guarded, one for a forgotten
    /// operation never reaches its provider.
    pub(super) fn acknowledge_operation(
        &mut self,
        operation: Uuid,
        status: Uuid,
        provider: Option<Name>,
    ) -> MayCrash {
        let (is_guarded, record) =
            (self.out.design.is_guarded(), self.memory.operations.get(&operation));
        let owner = record.map_or(provider.filter(|_| is_guarded), |r| r.submission.provider);
        if let Some(name) = owner.filter(|&name| self.memory.is_subscribed(name)) {
            let message = Message::AcknowledgeOperation { operation, status, provider };
            self.out.send(Actor::Provider(name), message);
        } else if record.is_none() {
            self.out.ignore(Ignored::UnknownOperation);
        }
        let Some(record) = record else { return Ok(()) };
        let ends = match (owner, record.statuses.last()) {
            (None, _) => record.latest.uuid == Some(status),
            (_, Some(last)) => last.state.is_terminal(),
            (_, None) if is_guarded => record.is_terminal(),
            (_, None) => return Err(Crash::NoStatusHistory(record.submission.clone())),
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
            let waits =
                |uuid| self.memory.workload.pending.iter().any(|one| one.is_operation(uuid));
            match (known, question.provider, question.uuid) {
                (.., Some(uuid)) if waits(uuid) => self.out.ignore(Ignored::KnownOperation),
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
