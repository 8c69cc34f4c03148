//! Task status streams: one update in flight at a time, resent until it is acknowledged.

use std::sync::Arc;

use offerlab_resources::Name;

use super::{Running, Stream};
use crate::design::OperationsWait;
use crate::shared::retain;
use crate::token::Topic;
use crate::{
    Actor, Fact, FrameworkInfo, Ignored, Message, Purpose, Reason, Source, TaskKey, TaskState,
    TaskUpdate, Timer, Uuid,
};

impl Running<'_, '_> {
    /// `Slave::statusUpdate`. An update without a reason comes from the executor.
    pub(super) fn update_task(&mut self, task: TaskKey, state: TaskState, reason: Option<Reason>) {
        let workload = &mut self.memory.workload;
        let checkpoints =
            workload.frameworks.get(&task.framework).is_some_and(|info| info.checkpoint);
        let record = workload.task_mut(task);
        let checkpointed = checkpoints && record.is_some();
        record
            .into_iter()
            .filter(|record| !record.state.is_terminal())
            .for_each(|record| record.state = state);
        self.out.fact(Fact::TaskChanged { task, state, reason });

        let source = if reason.is_some() { Source::Agent } else { Source::Executor };
        let agent = Some(self.stored.id);
        let uuid = Some(self.out.draw_for(Purpose::Status, Topic::Task(task.id, state)));
        let stream =
            workload.streams.entry(task).or_insert(Stream { updates: Vec::new(), checkpointed });
        stream.updates.push(TaskUpdate { task, agent, state, reason, source, uuid, latest: None });
        if stream.updates.len() == 1 {
            self.forward_task_update(task);
        }
    }

    /// `Slave::forward`.
    pub(super) fn forward_task_update(&mut self, task: TaskKey) {
        let workload = &mut self.memory.workload;
        let head = workload.streams.get(&task).and_then(|stream| stream.updates.first().copied());
        let Some(mut update) = head.filter(|_| self.memory.registered) else { return };
        if let Some(record) = workload.task_mut(task) {
            record.forwarded = update.uuid.map(|uuid| (update.state, uuid));
            update.latest = Some(record.state);
        }
        self.out.send_reliably(
            Actor::Master,
            Message::TaskUpdate(update),
            Timer::RetryTaskUpdate(task),
        );
    }

    /// `TaskStatusUpdateManager::resume`: the streams of every framework start their retries afresh.
    pub(super) fn resume_task_updates(&mut self) {
        let tasks: Vec<_> = self.memory.workload.streams.keys().copied().collect();
        tasks.into_iter().for_each(|task| self.forward_task_update(task));
    }

    /// `Slave::updateFramework`. Operation statuses keep their timers.
    pub(super) fn update_framework(&mut self, info: &Arc<FrameworkInfo>) {
        match self.memory.workload.frameworks.get_mut(&info.name) {
            _ if !self.memory.registered => self.out.ignore(Ignored::AgentNotRegistered),
            None => self.out.ignore(Ignored::UnknownFramework),
            Some(known) => {
                *known = info.clone();
                self.resume_task_updates();
            }
        }
    }

    /// `Slave::statusUpdateAcknowledgement`. A terminal one ends the stream, whatever is behind it.
    pub(super) fn acknowledge_task(&mut self, task: TaskKey, uuid: Uuid) {
        if !self.memory.registered {
            return self.out.ignore(Ignored::AgentNotRegistered);
        }
        let workload = &mut self.memory.workload;
        let is_head = |stream: &&mut Stream| {
            stream.updates.first().is_some_and(|head| head.uuid == Some(uuid))
        };
        let Some(stream) = workload.streams.get_mut(&task).filter(is_head) else {
            return self.out.ignore(Ignored::UnknownStatus);
        };
        let terminal = stream.updates.remove(0).state.is_terminal();
        if terminal || stream.updates.is_empty() {
            workload.streams.remove(&task);
        }
        self.out.disarm(Timer::RetryTaskUpdate(task));
        if !terminal || workload.container_of(task).is_none() {
            return self.forward_task_update(task);
        }
        workload.remove_ended(task);
        self.tidy(task.framework);
    }

    /// Removes the framework if it is idle (`Slave::removeFramework`).
    ///
    /// That closes its streams, so the update of a rejected launch may be sent only once.
    pub(super) fn tidy(&mut self, framework: Name) {
        let workload = &mut self.memory.workload;
        let busy = workload.containers.keys().any(|key| key.framework == framework)
            || workload.pending.iter().any(|one| one.framework() == Some(framework));
        if !busy && let Some(info) = workload.frameworks.remove(&framework) {
            if info.checkpoint && self.out.design.operations_wait == OperationsWait::Yes {
                workload.leftovers.insert(framework, info);
            }
            for &task in workload.streams.keys().filter(|task| task.framework == framework) {
                self.out.disarm(Timer::RetryTaskUpdate(task));
            }
            retain(&mut workload.streams, |task, _| task.framework != framework);
        }
    }
}
