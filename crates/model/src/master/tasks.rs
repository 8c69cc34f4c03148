//! The master's records of tasks and executors: updates, acknowledgements and KILL.

use offerlab_resources::{Name, Resource};

use super::{AgentRecord, Running, TaskRecord};
use crate::{
    Actor, AgentId, Fact, Ignored, Message, Reason, Task, TaskKey, TaskQuery, TaskState,
    TaskUpdate, Uuid,
};

impl AgentRecord {
    /// The pending operations that make a reservation or a volume which the task uses.
    pub(super) fn producers_of(&self, task: &Task) -> Vec<Uuid> {
        let uses = |made: &Resource| task.resources.iter().any(|used| used.is_made_of(made));
        let pending = self.operations.values().filter(|record| !record.is_terminal());
        let producers = pending.filter(|r| r.submission.operation.converted().iter().any(uses));
        producers.map(|record| record.submission.uuid).collect()
    }
}

impl Running<'_, '_> {
    fn task_mut(&mut self, agent: Name, task: TaskKey) -> Option<&mut TaskRecord> {
        self.books.agent_mut(agent)?.tasks.get_mut(&task)
    }

    /// `Master::updateTask`. Returns whether that freed the task's resources.
    pub(super) fn move_task(&mut self, agent: Name, key: TaskKey, state: TaskState) -> bool {
        let Some(record) = self.task_mut(agent, key).filter(|record| !record.state.is_terminal())
        else {
            return false;
        };
        record.state = state;
        let (task, freed) =
            (record.task.clone(), state.is_terminal() || state == TaskState::Unreachable);
        if freed {
            self.recover_used(agent, (key.framework, task.role), &task.resources);
        }
        freed
    }

    /// `Master::statusUpdate`. It is forwarded even for a task that the master does not know.
    pub(super) fn task_update(&mut self, agent: Name, update: &TaskUpdate) {
        let (task, state) = (update.task, update.latest.unwrap_or(update.state));
        self.tell(task.framework, Message::TaskUpdate(TaskUpdate { latest: None, ..*update }));
        // `Master::forward` looks the task up by its id alone, so it may find one on another agent.
        let namesake = self.books.task(task).map(|(agent, _)| agent.id.name);
        if self.books.is_connected(task.framework)
            && let Some(record) = namesake.and_then(|agent| self.task_mut(agent, task))
        {
            record.forwarded = update.uuid.map(|uuid| (update.state, uuid));
        }
        if self.task_mut(agent, task).is_some() {
            let freed = self.move_task(agent, task, state);
            self.out.fact(Fact::TaskRecorded { task, state, freed });
        }
    }

    /// The master ends and forgets a task itself, and says so once.
    pub(super) fn write_off(
        &mut self,
        agent: AgentId,
        task: TaskKey,
        state: TaskState,
        reason: Reason,
    ) {
        let freed = self.move_task(agent.name, task, state);
        if let Some(record) = self.books.agent_mut(agent.name) {
            record.tasks.remove(&task);
            self.out.fact(Fact::TaskRecorded { task, state, freed });
        }
        self.tell(
            task.framework,
            Message::TaskUpdate(TaskUpdate::from_master(task, Some(agent), state, reason)),
        );
    }

    pub(super) fn connected_agent(&self, id: AgentId) -> Result<&AgentRecord, Ignored> {
        let agent = self.books.agent(id).ok_or(Ignored::AgentNotRegistered)?;
        if agent.connected { Ok(agent) } else { Err(Ignored::AgentDisconnected) }
    }

    /// `Master::acknowledge`.
    pub(super) fn acknowledge_task(&mut self, id: AgentId, task: TaskKey, uuid: Uuid) {
        let forwarded = self
            .connected_agent(id)
            .map(|agent| agent.tasks.get(&task).map(|record| record.forwarded));
        match forwarded {
            Err(why) => return self.out.ignore(why),
            Ok(Some(None)) => return self.out.ignore(Ignored::UnknownStatus),
            Ok(Some(Some((state, last)))) if state.is_terminal() && last == uuid => {
                self.move_task(id.name, task, state);
                if let Some(agent) = self.books.agent_mut(id.name) {
                    agent.tasks.remove(&task);
                }
            }
            Ok(_) => {}
        }
        self.out.send(Actor::Agent(id.name), Message::AcknowledgeTask { task, uuid });
    }

    /// `Master::kill`. A task that the master does not know is reconciled instead.
    pub(super) fn kill(&mut self, framework: Name, query: TaskQuery) {
        let task = TaskKey { framework, id: query.task };
        let Some(id) = self.books.task(task).map(|(agent, _)| agent.id) else {
            return self.reconcile_tasks(framework, &[query]);
        };
        if query.agent.is_some_and(|named| named != id) {
            return self.out.ignore(Ignored::WrongAgent);
        }
        if let Some(record) = self.task_mut(id.name, task) {
            record.kill_requested = true;
        }
        match self.connected_agent(id) {
            Ok(_) => self.out.send(Actor::Agent(id.name), Message::Kill(task)),
            Err(why) => self.out.ignore(why),
        }
    }

    /// An operation has ended. If it failed, the tasks that were built on it are killed.
    pub(super) fn rescind_launches(&mut self, name: Name, operation: Uuid, failed: bool) {
        let Some(agent) = self.books.agent_mut(name) else { return };
        let built = agent.tasks.iter().filter(|(_, record)| record.builds_on.contains(&operation));
        for task in built.map(|(&task, _)| task).collect::<Vec<_>>() {
            let Some(record) = agent.tasks.get_mut(&task) else { continue };
            if failed && !record.state.is_terminal() {
                record.kill_requested = true;
                self.out.fact(Fact::LaunchRescinded(task));
                self.out.send(Actor::Agent(name), Message::Kill(task));
            }
            record.builds_on.retain(|uuid| *uuid != operation);
        }
    }

    /// `Master::exitedExecutor`.
    pub(super) fn executor_exited(&mut self, name: Name, executor: TaskKey) {
        match self.remove_executor(name, executor) {
            Some(agent) => self
                .tell(executor.framework, Message::Failure { agent, executor: Some(executor.id) }),
            None => self.out.ignore(Ignored::UnknownExecutor),
        }
    }

    pub(super) fn remove_executor(&mut self, name: Name, key: TaskKey) -> Option<AgentId> {
        let agent = self.books.agent_mut(name)?;
        let (id, executor) = (agent.id, agent.executors.remove(&key)?);
        self.recover_used(name, (key.framework, executor.role), &executor.resources);
        self.out.fact(Fact::ExecutorRemoved(key));
        Some(id)
    }
}
