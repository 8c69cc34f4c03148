//! The master's records of operations: speculation, statuses and their acknowledgement.

use std::sync::Arc;

use offerlab_resources::{Conversion, Name, Resources};

use super::{AgentRecord, Running};
use crate::effects::MayCrash;
use crate::token::Topic;
use crate::{
    Actor, AgentCapability, AgentId, Crash, Difference, Fact, Ignored, Message, Operation,
};
use crate::{
    OperationRecord, OperationState, OperationStatus, OperationUpdate, Purpose, Submission,
};
use crate::{Portion, Timer, Uuid};

impl AgentRecord {
    /// `Slave::apply`, which aborts the master if the input is missing, or is nothing.
    fn convert(&mut self, submission: &Arc<Submission>, conversions: &[Conversion]) -> MayCrash {
        if conversions.iter().any(|conversion| conversion.consumed.is_empty()) {
            return Err(Crash::ZeroAmount(submission.clone()));
        }
        self.total = submission.convert(&self.total, conversions)?;
        for (&name, (total, _)) in self.providers.iter_mut() {
            if submission.provider == Some(name) {
                *total = submission.convert(total, conversions)?;
            } else if matches!(submission.portion, Portion::Spanning(_)) {
                let own = |all: Resources| all.filter(|resource| resource.provider == Some(name));
                let operation = &submission.operation;
                *total = &(&*total - &own(operation.consumed())) + &own(operation.converted());
            }
        }
        Ok(())
    }

    /// `Slave::markOperationAsOrphan`: a pending one takes its source out of the total.
    pub(super) fn orphan(&mut self, uuid: Uuid) {
        let Some(record) = self.operations.get(&uuid) else { return };
        let operation = &record.submission.operation;
        if !operation.is_speculative()
            && self.orphans.insert(uuid, ()).is_none()
            && record.holds_source()
        {
            self.total -= &operation.consumed();
        }
    }
}

impl Running<'_, '_> {
    /// `Master::_apply`: changes the books, sends the operation, and waits for nothing.
    pub(super) fn submit(
        &mut self,
        name: Name,
        sender: Option<(Name, Name)>,
        operation: Operation,
    ) -> MayCrash {
        let Some(agent) = self.books.agent_mut(name) else { return Ok(()) };
        let design = self.out.design;
        let mut stamps = Vec::new();
        for owner in operation.owners() {
            let stamp = agent.take_stamp(owner, &operation, design.versions);
            stamps.push((owner, stamp.ok_or(Crash::UntrackedProvider(owner.unwrap_or(name)))?));
        }
        let (provider, version, portion) = match stamps[..] {
            [(provider, version)] => (provider, version, Portion::Whole),
            _ => (None, agent.version, Portion::Spanning(stamps)),
        };
        let is_whole_set =
            agent.config.takes_whole_sets() && provider.is_none() && portion == Portion::Whole;
        let uuid = self.out.draw_for(Purpose::Operation(operation.name), Topic::Agent(name));
        let submission =
            Arc::new(Submission { uuid, agent: agent.id, provider, sender, operation, portion });
        if submission.operation.is_speculative() {
            agent.convert(&submission, &submission.operation.conversions())?;
            self.out.fact(Fact::Speculated(submission.clone()));
        } else {
            self.out.fact(Fact::SetAside(submission.clone()));
        }
        if is_whole_set {
            self.out.differs(Difference::WholeSets);
            let (resources, cause) = (agent.checkpointed(), Some(submission));
            self.out.send(Actor::Agent(name), Message::CheckpointResources { resources, cause });
            return Ok(());
        }
        self.add_operation(name, OperationRecord::pending(submission.clone()));
        self.out.send(Actor::Agent(name), Message::ApplyOperation { submission, version });
        Ok(())
    }

    /// `Master::addOperation`.
    pub(super) fn add_operation(&mut self, agent: Name, record: OperationRecord) {
        let submission = record.submission.clone();
        let framework = submission.framework().and_then(|name| self.books.framework_mut(name));
        let orphaned = framework.is_none() && !self.out.design.has(Difference::NoOrphans);
        if let (Some(framework), Some(id)) = (framework, submission.operation.id()) {
            framework.operation_ids.insert(id, submission.uuid);
        }
        let Some(record_of_agent) = self.books.agent_mut(agent) else { return };
        record_of_agent.operations.insert(submission.uuid, record);
        if orphaned {
            record_of_agent.orphan(submission.uuid);
            if record_of_agent.orphans_may_wait
                && record_of_agent.orphans.contains_key(&submission.uuid)
            {
                self.out.arm(Timer::OrphanGrace(agent));
            }
        }
    }

    /// `Master::removeOperation`.
    pub(super) fn remove_operation(&mut self, agent: Name, uuid: Uuid) {
        let Some(agent) = self.books.agent_mut(agent) else { return };
        let Some(record) = agent.operations.remove(&uuid) else { return };
        let submission = &record.submission;
        match (agent.orphans.remove(&uuid), submission.sender) {
            (Some(()), _) if record.holds_source() => {
                agent.total += &submission.operation.consumed()
            }
            (None, Some(holder)) if record.holds_source() => {
                agent.release(holder, &submission.operation.consumed());
            }
            _ => {}
        }
        let framework = submission.framework().and_then(|name| self.books.framework_mut(name));
        if let (Some(framework), Some(id)) = (framework, submission.operation.id()) {
            framework.operation_ids.remove(&id);
        }
        self.out.fact(Fact::Forgot(record.submission));
    }

    /// `Master::updateOperationStatus`.
    pub(super) fn operation_update(&mut self, name: Name, update: &OperationUpdate) -> MayCrash {
        let agent = self.books.agents.get(&name);
        let record =
            agent.zip(update.operation).and_then(|(agent, uuid)| agent.operations.get(&uuid));
        let (Some(agent), Some(record)) = (agent, record) else {
            match update.framework {
                _ if agent.is_none() && update.operation.is_some() => {
                    self.out.ignore(Ignored::AgentNotRegistered)
                }
                Some(_) if self.out.differs(Difference::IgnoresUnknownStatuses) => {
                    self.out.ignore(Ignored::UnknownOperation)
                }
                Some(framework) => self.tell(framework, Message::OperationUpdate(update.clone())),
                None if self.out.differs(Difference::UnknownStatusAborts) => {
                    return Err(Crash::UnknownStatus);
                }
                None => self.out.ignore(Ignored::UnknownOperation),
            }
            return Ok(());
        };
        let (submission, status) = (record.submission.clone(), &update.status);
        let (uuid, id) = (submission.uuid, submission.operation.id());
        let has_orphans = !self.out.design.has(Difference::NoOrphans);
        let listener = id.and(submission.framework());
        let listener =
            listener.filter(|it| !(has_orphans && self.books.removed_frameworks.contains(it)));
        let (orphaned, may_wait) = (agent.orphans.contains_key(&uuid), agent.orphans_may_wait);
        self.record_status(name, uuid, status, true)?;

        let mut finished = status.state.is_terminal();
        match (listener, status.uuid) {
            (Some(framework), _) if !orphaned => {
                let update = OperationUpdate { framework: Some(framework), id, ..update.clone() };
                self.tell(framework, Message::OperationUpdate(update));
                finished &= status.uuid.is_none();
            }
            (Some(_), Some(_)) if may_wait => {
                self.out.ignore(Ignored::AwaitingFramework);
                finished = false;
            }
            (_, status) => {
                self.out.ignore(if id.is_none() {
                    Ignored::NoOperationId
                } else {
                    Ignored::UnknownFramework
                });
                if let Some(status) = status {
                    let acknowledgement = Message::AcknowledgeOperation {
                        operation: uuid,
                        status,
                        provider: submission.provider,
                    };
                    self.out.send(Actor::Agent(name), acknowledgement);
                }
            }
        }
        if finished {
            self.remove_operation(name, uuid);
        }
        Ok(())
    }

    /// `Master::updateOperation`. No status of a speculative operation moves a resource.
    ///
    /// `convert` is false where the status comes with a total that already reflects it.
    pub(super) fn record_status(
        &mut self,
        agent: Name,
        uuid: Uuid,
        status: &OperationStatus,
        convert: bool,
    ) -> MayCrash {
        let Some(agent) = self.books.agent_mut(agent) else { return Ok(()) };
        let Some(record) = agent.operations.get_mut(&uuid) else { return Ok(()) };
        let (ended, submission) = (record.record(status), record.submission.clone());
        self.out.fact(Fact::Recorded { submission: submission.clone(), state: status.state });
        if !ended {
            return Ok(());
        }
        agent.hear_version(submission.provider, status.version);
        if submission.operation.is_speculative() {
            let name = agent.id.name;
            self.rescind_launches(name, uuid, status.state != OperationState::Finished);
            return Ok(());
        }
        let (consumed, converted) = (submission.operation.consumed(), status.converted.clone());
        let succeeded = status.state == OperationState::Finished;
        if agent.orphans.contains_key(&uuid) {
            if convert || !succeeded {
                agent.total += if succeeded { &converted } else { &consumed };
            }
            return Ok(());
        }
        if let Some(holder) = submission.sender {
            agent.release(holder, &consumed);
        }
        if succeeded && convert {
            agent.convert(&submission, &[Conversion { consumed, converted }])?;
            if submission.framework().is_some_and(|it| !self.books.frameworks.contains_key(&it))
                && self.out.differs(Difference::NoOrphans)
            {
                return Err(Crash::OrphanFinished(submission));
            }
        }
        Ok(())
    }

    /// `Master::acknowledgeOperationStatus`. The record goes before the agent has heard.
    pub(super) fn acknowledge_operation(
        &mut self,
        framework: Name,
        agent: AgentId,
        provider: Option<Name>,
        id: Name,
        status: Uuid,
    ) -> MayCrash {
        let found = self.connected_agent(agent).and_then(|agent| {
            let deaf = provider.is_none()
                && agent.config.lacks.contains(&AgentCapability::OperationFeedback);
            let framework = self.books.frameworks.get(&framework).filter(|_| !deaf);
            let uuid = framework.and_then(|record| record.operation_ids.get(&id));
            Ok(agent.operations.get(uuid.ok_or(Ignored::UnknownOperation)?))
        });
        let record = match found {
            Ok(record) => record.ok_or(Crash::OperationOnAnotherAgent(id))?,
            Err(why) => {
                self.out.ignore(why);
                return Ok(());
            }
        };
        let Some(acknowledged) = record.statuses.iter().find(|known| known.uuid == Some(status))
        else {
            self.out.ignore(Ignored::UnknownStatus);
            return Ok(());
        };
        let operation = record.submission.uuid;
        if acknowledged.state.is_terminal() {
            self.remove_operation(agent.name, operation);
        }
        let acknowledgement = Message::AcknowledgeOperation { operation, status, provider };
        self.out.send(Actor::Agent(agent.name), acknowledgement);
        Ok(())
    }
}
