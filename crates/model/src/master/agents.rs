//! Losing agents: disconnection, pings, and removal as unreachable or gone.

use offerlab_resources::Name;

use super::{FrameworkRecord, Running, Standing};
use crate::effects::Signal;
use crate::shared::retain;
use crate::{
    Actor, AgentId, Crash, Difference, Fact, Message, OperationState, OperationStatus, Reason,
    Removal,
};
use crate::{RescindCause, TaskKey, TaskState, Timer};

impl Running<'_, '_> {
    /// `Master::exited`. A framework that does not checkpoint loses its tasks at once.
    pub(super) fn disconnect_agent(&mut self, name: Name) {
        let Some(agent) = self.books.agent_mut(name).filter(|agent| agent.connected) else {
            return;
        };
        agent.connected = false;
        let agent = agent.clone();
        self.out.fact(Fact::AgentDisconnected(agent.id));
        self.rescind(RescindCause::AgentLost, |offer| offer.agent.name == name);
        let frameworks = self.books.frameworks.clone();
        let is_lost =
            |key: &&TaskKey| frameworks.get(&key.framework).is_some_and(|f| !f.info.checkpoint);
        for &task in agent.tasks.keys().filter(is_lost) {
            self.write_off(agent.id, task, TaskState::Lost, Reason::AgentDisconnected);
        }
        for &executor in agent.executors.keys().filter(is_lost) {
            self.remove_executor(name, executor);
            if self.out.design.has(Difference::DepartedFrameworkAborts)
                && agent.tasks.keys().all(|task| task.framework != executor.framework)
                && let Some(record) = self.books.agent_mut(name)
            {
                record.leftover_frameworks.insert(executor.framework);
            }
        }
        self.out.arm(Timer::AgentReregisterTimeout(name));
        self.ping(name);
    }

    /// The next ping, brought forward. It is how a live agent learns that it is disconnected.
    pub(super) fn ping(&mut self, name: Name) {
        let Some(agent) = self.books.agents.get(&name).filter(|agent| agent.answers_pings) else {
            return;
        };
        let ping = Message::Ping { connected: agent.connected };
        match agent.connected {
            true => self.out.send(Actor::Agent(name), ping),
            false => self.out.send_reliably(Actor::Agent(name), ping, Timer::NextPing(name)),
        }
    }

    pub(super) fn pongs_stop(&mut self, name: Name) {
        if let Some(agent) = self.books.agent_mut(name).filter(|agent| agent.answers_pings) {
            agent.answers_pings = false;
            self.out.disarm(Timer::NextPing(name));
            self.out.arm(Timer::AgentPingTimeout(name));
        }
    }

    pub(super) fn pongs_resume(&mut self, name: Name, restarted: bool) {
        self.books.agent_mut(name).into_iter().for_each(|agent| agent.answers_pings = true);
        self.out.disarm(Timer::AgentPingTimeout(name));
        if !restarted {
            self.ping(name);
        }
    }

    pub(super) fn stop_watching(&mut self, name: Name) {
        for timer in [Timer::AgentPingTimeout, Timer::AgentReregisterTimeout, Timer::NextPing] {
            self.out.disarm(timer(name));
        }
    }

    /// `Master::__removeSlave` and `_removeSlave`. Every update is sent once.
    pub(super) fn remove_agent(&mut self, name: Name, cause: Removal) {
        let Some(agent) = self.books.agents.get(&name).cloned() else { return };
        let has_left = |framework: &&Name| !self.books.frameworks.contains_key(framework);
        if let Some(&framework) = agent.leftover_frameworks.iter().find(has_left)
            && cause != Removal::Replaced
            && self.out.differs(Difference::DepartedFrameworkAborts)
        {
            return self.abort(Crash::DepartedFramework(framework));
        }
        // The allocator drops the agent first, and so asserts nothing about what follows.
        let failed_before = self.failed_check.clone();
        let operation_state = match cause {
            Removal::Unreachable => Some(OperationState::Unreachable),
            Removal::Gone => Some(OperationState::GoneByOperator),
            Removal::Replaced => None,
        };
        for record in agent.operations.values() {
            let submission = &record.submission;
            if let (Some(state), Some(framework), true) =
                (operation_state, submission.framework(), submission.operation.has_id)
                && !self.out.differs(Difference::SilentOnLostAgent)
            {
                self.tell(
                    framework,
                    Message::OperationUpdate(submission.update(OperationStatus::once(state))),
                );
            }
            self.remove_operation(name, submission.uuid);
        }
        for &task in agent.tasks.keys() {
            self.lose_task(agent.id, task, cause);
            // Even a task that has ended is filed, which keeps its id from being used again.
            let is_filed = |framework: &&mut FrameworkRecord| match cause {
                Removal::Unreachable => true,
                Removal::Gone => !framework.info.partition_aware,
                Removal::Replaced => false,
            };
            if let Some(framework) = self.books.framework_mut(task.framework).filter(is_filed) {
                framework.unreachable_tasks.insert(task.id, agent.id);
            }
        }
        self.rescind(RescindCause::AgentLost, |offer| offer.agent.name == name);
        for framework in self.books.frameworks.keys().copied().collect::<Vec<_>>() {
            self.clear_filters(framework, |_, agent, _| agent == name);
        }
        self.books.agents.remove(&name);
        self.failed_check = failed_before;
        self.books.forget_departed(agent.held.keys().copied());
        self.stop_watching(name);
        self.out.disarm(Timer::OrphanGrace(name));
        self.strike_off(agent.id, cause);
        if cause == Removal::Unreachable {
            self.out.signal(Actor::Agent(name), Signal::Silent(Actor::Master));
        }
    }

    fn lose_task(&mut self, agent: AgentId, task: TaskKey, cause: Removal) {
        let state = self.books.or_lost(
            task.framework,
            match cause {
                Removal::Unreachable => TaskState::Unreachable,
                Removal::Gone => TaskState::GoneByOperator,
                Removal::Replaced => TaskState::Lost,
            },
        );
        let reason = if state == TaskState::GoneByOperator {
            Reason::AgentRemovedByOperator
        } else {
            Reason::AgentRemoved
        };
        self.write_off(agent, task, state, reason);
    }

    /// Changes the registry, and tells every framework that the agent is lost.
    fn strike_off(&mut self, agent: AgentId, cause: Removal) {
        match cause {
            Removal::Unreachable => self.registry.agents.insert(agent, Standing::Unreachable),
            Removal::Gone => self.registry.agents.insert(agent, Standing::Gone),
            Removal::Replaced => self.registry.agents.remove(&agent),
        };
        self.out.fact(Fact::AgentRemoved { agent, cause });
        for (&framework, _) in self.books.frameworks.iter().filter(|(_, record)| record.connected) {
            self.out.send(Actor::Scheduler(framework), Message::Failure { agent, executor: None });
        }
    }

    /// `Master::markGone`.
    pub(super) fn mark_gone(&mut self, id: AgentId) {
        if self.books.agent(id).is_some() {
            self.out.send(Actor::Agent(id.name), Message::Shutdown);
            return self.remove_agent(id.name, Removal::Gone);
        }
        if self.registry.agents.insert(id, Standing::Gone) == Some(Standing::Admitted) {
            self.books.gone_while_recovering.insert(id);
        }
        self.out.fact(Fact::AgentRemoved { agent: id, cause: Removal::Gone });
        for task in self.take_unreachable_tasks(id) {
            self.lose_task(id, task, Removal::Gone);
        }
        self.end_recovery_if_complete();
    }

    pub(super) fn take_unreachable_tasks(&mut self, id: AgentId) -> Vec<TaskKey> {
        let mut taken = Vec::new();
        for (&framework, record) in self.books.frameworks.iter_mut() {
            let on_agent = record.unreachable_tasks.iter().filter(|(_, agent)| **agent == id);
            taken.extend(on_agent.map(|(&id, _)| TaskKey { framework, id }));
            retain(&mut std::sync::Arc::make_mut(record).unreachable_tasks, |_, agent| {
                *agent != id
            });
        }
        taken
    }

    /// The agents in the registry that have not returned to this master, and still may.
    pub(super) fn awaited_agents(&self) -> Vec<AgentId> {
        self.registry.admitted().filter(|&id| self.books.agent(id).is_none()).collect()
    }

    /// `Master::recoveredSlavesTimeout`.
    pub(super) fn give_up_on_recovered_agents(&mut self) {
        self.awaited_agents().into_iter().for_each(|id| self.strike_off(id, Removal::Unreachable));
    }

    pub(super) fn end_recovery_if_complete(&mut self) {
        if self.awaited_agents().is_empty() {
            self.out.disarm(Timer::RecoveryTimeout);
        }
    }
}
