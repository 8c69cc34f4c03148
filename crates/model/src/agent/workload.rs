//! The agent's frameworks, executors, tasks and task status streams.

use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use super::Waiting;
use crate::token::holds_tokens;
use crate::{
    Executor, FrameworkInfo, Launch, Map, ReportedTask, TaskKey, TaskState, TaskUpdate, Uuid,
    Version,
};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Workload {
    /// A framework is known from its first launch until a launch or a container ends and leaves it idle.
    pub frameworks: Map<Name, Arc<FrameworkInfo>>,
    /// The frameworks whose checkpoint directories await collection. Kept only if operations care.
    pub leftovers: Map<Name, Arc<FrameworkInfo>>,
    /// What has yet to be checked or applied, in order of arrival.
    pub pending: Vec<Waiting>,
    /// By executor id, which for a command task is the task's.
    pub containers: Map<TaskKey, Container>,
    pub streams: Map<TaskKey, Stream>,
    /// The tasks that ended with their executors while the agent was down, which it has yet to find.
    pub abandoned: Vec<TaskKey>,
}

holds_tokens!(Workload { frameworks: _, leftovers: _, pending, containers, streams, abandoned: _ });

/// An executor, from its launch until the last of its tasks is acknowledged as terminal.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Container {
    /// `None` for the executor of a command task.
    pub executor: Option<Arc<Executor>>,
    /// Whether its first publish has succeeded, and the executor has started.
    pub started: bool,
    /// It was told to shut down before it had started, which takes effect when its publish is answered.
    pub doomed: bool,
    pub exited: bool,
    /// TASK_STAGING means queued until its resources are published.
    pub tasks: Vec<ReportedTask>,
    /// The ids in each launch. They are killed together.
    pub groups: Vec<Vec<Name>>,
    pub publishes: Vec<Publish>,
    /// The versions in its latest launch, in the design where a publish carries one.
    pub stamps: Map<Option<Name>, Version>,
}

holds_tokens!(Container {
    executor: _,
    started: _,
    doomed: _,
    exited: _,
    tasks,
    groups: _,
    publishes,
    stamps,
});

/// One round of PUBLISH_RESOURCES.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Publish {
    pub awaited: Vec<(Name, Uuid)>,
    /// The tasks that start when it succeeds.
    pub tasks: Vec<Name>,
}

holds_tokens!(Publish { awaited, tasks: _ });

/// The unacknowledged updates of one task. Only the first is in flight.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stream {
    pub updates: Vec<TaskUpdate>,
    pub checkpointed: bool,
}

holds_tokens!(Stream { updates, checkpointed: _ });

impl Container {
    pub(super) fn is_running(&self) -> bool {
        self.started && !self.exited
    }

    pub(crate) fn live_tasks(&self) -> impl Iterator<Item = &ReportedTask> {
        self.tasks.iter().filter(|task| !task.state.is_terminal())
    }

    pub(super) fn ids_in(&self, state: TaskState) -> Vec<Name> {
        self.tasks.iter().filter(|task| task.state == state).map(|task| task.task.key.id).collect()
    }

    /// `Executor::allocatedResources`.
    pub(super) fn resources(&self) -> Resources {
        let own = self.executor.iter().flat_map(|executor| &executor.resources);
        own.chain(self.live_tasks().flat_map(|task| &task.task.resources)).collect()
    }
}

impl Workload {
    /// The launches that have not yet been checked.
    pub fn launches(&self) -> impl Iterator<Item = &Arc<Launch>> {
        self.pending.iter().filter_map(Waiting::launch)
    }

    /// The tasks that are past the launch checks.
    pub fn tasks(&self) -> impl Iterator<Item = &ReportedTask> {
        self.containers.values().flat_map(|container| &container.tasks)
    }

    pub(super) fn task_mut(&mut self, key: TaskKey) -> Option<&mut ReportedTask> {
        self.containers
            .iter_mut()
            .flat_map(|(_, container)| &mut container.tasks)
            .find(|task| task.task.key == key)
    }

    pub(super) fn container_of(&self, task: TaskKey) -> Option<(TaskKey, &Container)> {
        let mut containers = self.containers.iter().map(|(&key, container)| (key, container));
        containers
            .find(|(_, container)| container.tasks.iter().any(|member| member.task.key == task))
    }

    pub(super) fn has_task(&self, task: TaskKey) -> bool {
        self.pending.iter().any(|one| one.has_task(task)) || self.container_of(task).is_some()
    }

    pub(crate) fn has_running_executor(&self) -> bool {
        self.containers.values().any(Container::is_running)
    }

    /// `ExecutorProcess::_recoveryTimeout`: every executor gives up on its agent, and shuts down.
    pub(super) fn abandon(&mut self) {
        for (_, container) in self.containers.iter_mut().filter(|(_, it)| it.is_running()) {
            container.exited = true;
            for member in container.tasks.iter_mut().filter(|it| !it.state.is_terminal()) {
                member.state = TaskState::Failed;
                self.abandoned.push(member.task.key);
            }
        }
    }

    /// The part that survives a crash: that of the frameworks which checkpoint.
    pub fn checkpointed(&self) -> Self {
        let mut kept = Self { pending: Vec::new(), ..self.clone() };
        kept.containers
            .retain(|key, _| self.frameworks.get(&key.framework).is_some_and(|f| f.checkpoint));
        kept.frameworks.retain(|&name, _| kept.containers.keys().any(|key| key.framework == name));
        kept.streams.retain(|_, stream| stream.checkpointed);
        kept.containers.iter_mut().for_each(|(_, container)| container.publishes.clear());
        kept
    }
}
