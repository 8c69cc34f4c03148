//! The agent's frameworks, executors, tasks and task status streams.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use super::Waiting;
use crate::shared::retain;
use crate::token::holds_tokens;
use crate::{
    Executor, FrameworkInfo, Launch, Map, ReportedTask, SharedMap, TaskKey, TaskState, TaskUpdate,
    Uuid, Version,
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
    pub containers: SharedMap<TaskKey, Container>,
    /// For each task in a container that has another id than its own, those containers.
    pub hosts: SharedMap<TaskKey, BTreeSet<TaskKey>>,
    pub streams: SharedMap<TaskKey, Stream>,
    /// The tasks that ended with their executors while the agent was down, which it has yet to find.
    pub abandoned: Vec<TaskKey>,
}

holds_tokens!(Workload {
    frameworks: _,
    leftovers: _,
    pending,
    containers,
    hosts: _,
    streams,
    abandoned: _
});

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
    fn new(executor: Option<Arc<Executor>>) -> Self {
        Self {
            executor,
            started: false,
            doomed: false,
            exited: false,
            tasks: Vec::new(),
            groups: Vec::new(),
            publishes: Vec::new(),
            stamps: Map::new(),
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.exited && self.tasks.is_empty()
    }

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

    /// Those of [`Workload::tasks`] with this key.
    pub fn records_of(&self, task: TaskKey) -> impl Iterator<Item = &ReportedTask> {
        let members = self.containers_of(task).flat_map(|(_, container)| &container.tasks);
        members.filter(move |member| member.task.key == task)
    }

    pub(super) fn task_mut(&mut self, task: TaskKey) -> Option<&mut ReportedTask> {
        let (key, _) = self.container_of(task)?;
        self.containers.get_mut(&key)?.tasks.iter_mut().find(|member| member.task.key == task)
    }

    /// The containers that have this task. There are several only if its id was used again.
    fn containers_of(&self, task: TaskKey) -> impl Iterator<Item = (TaskKey, &Container)> {
        let hosts = self.hosts.get(&task).into_iter().flatten().copied();
        let found = hosts.chain([task]).filter_map(|key| Some((key, self.containers.get(&key)?)));
        found.filter(move |(_, it)| it.tasks.iter().any(|member| member.task.key == task))
    }

    pub(super) fn container_of(&self, task: TaskKey) -> Option<(TaskKey, &Container)> {
        self.containers_of(task).min_by_key(|(key, _)| *key)
    }

    /// Queues the tasks of a launch in a container, which it makes if need be.
    pub(super) fn add_tasks(&mut self, key: TaskKey, launch: &Launch) -> &mut Container {
        let container =
            self.containers.entry(key).or_insert_with(|| Container::new(launch.executor.clone()));
        container.groups.push(launch.tasks.iter().map(|task| task.key.id).collect());
        for task in launch.tasks.iter().cloned() {
            if task.key != key {
                self.hosts.entry(task.key).or_default().insert(key);
            }
            container.tasks.push(ReportedTask { task, state: TaskState::Staging, forwarded: None });
        }
        container
    }

    /// Forgets a task wherever it has ended.
    pub(super) fn remove_ended(&mut self, task: TaskKey) {
        for key in self.containers_of(task).map(|(key, _)| key).collect::<Vec<_>>() {
            let Some(Container { tasks, groups, .. }) = self.containers.get_mut(&key) else {
                continue;
            };
            tasks.retain(|member| member.task.key != task || !member.state.is_terminal());
            let remains = |id: &Name| tasks.iter().any(|member| member.task.key.id == *id);
            groups.retain(|group| !group.contains(&task.id) || group.iter().any(remains));
            self.remove_if_finished(key);
        }
        let remaining = self.containers_of(task).map(|(key, _)| key);
        let hosts: BTreeSet<_> = remaining.filter(|&key| key != task).collect();
        if hosts.is_empty() {
            self.hosts.remove(&task);
        } else {
            self.hosts.insert(task, hosts);
        }
    }

    pub(super) fn remove_if_finished(&mut self, key: TaskKey) {
        if self.containers.get(&key).is_some_and(Container::is_finished) {
            self.containers.remove(&key);
        }
    }

    pub(super) fn retain_containers(&mut self, of_framework: impl Fn(Name) -> bool) {
        retain(&mut self.containers, |key, _| of_framework(key.framework));
        retain(&mut self.hosts, |task, _| of_framework(task.framework));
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
        kept.retain_containers(|name| self.frameworks.get(&name).is_some_and(|f| f.checkpoint));
        kept.frameworks.retain(|&name, _| kept.containers.keys().any(|key| key.framework == name));
        retain(&mut kept.streams, |_, stream| stream.checkpointed);
        kept.containers.iter_mut().for_each(|(_, container)| container.publishes.clear());
        kept
    }
}
