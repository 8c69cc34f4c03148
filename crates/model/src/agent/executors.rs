//! Executors: publishing their resources, starting and ending their tasks, and exiting.

use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use super::{Container, Publish, Running};
use crate::design::Publishing;
use crate::effects::MayCrash;
use crate::shared::retain;
use crate::{
    Actor, Crash, Difference, Fact, Ignored, Launch, Message, Purpose, Reason, TaskKey, TaskState,
    Timer, Uuid,
};

impl Running<'_, '_> {
    /// Queues the tasks of a launch that passed its checks. Versions are not looked at again.
    pub(super) fn admit(&mut self, launch: &Arc<Launch>) {
        let Some(key) = launch.executor_key() else { return };
        self.out.fact(Fact::LaunchAdmitted(launch.clone()));
        let is_new = !self.memory.workload.containers.contains_key(&key);
        let container = self.memory.workload.add_tasks(key, launch);
        if self.out.design.publish == Publishing::Versioned {
            container.stamps = launch.versions.clone();
        }
        if is_new || container.started {
            self.publish(key, launch.tasks.iter().map(|task| task.key.id).collect());
        }
    }

    /// `Slave::publishResources`: each provider of this container is asked for all that is in use.
    fn publish(&mut self, key: TaskKey, tasks: Vec<Name>) {
        let containers = &self.memory.workload.containers;
        let container = containers.get(&key);
        let mut own = container.map(Container::resources).unwrap_or_default();
        let starting = container.filter(|it| !it.started).and_then(|it| it.executor.as_ref());
        if let Some(executor) = starting.filter(|executor| executor.runs_groups)
            && own.iter().any(|resource| resource.provider.is_some())
            && self.out.differs(Difference::PublishesGroupLate)
        {
            own = executor.resources.clone();
        }
        let mut providers: Vec<_> = own.iter().filter_map(|resource| resource.provider).collect();
        providers.dedup();
        if providers.iter().any(|&name| !self.memory.is_subscribed(name)) {
            self.out.ignore(Ignored::ProviderNotSubscribed);
            return self.publish_failed(key);
        }
        let mut awaited = Vec::new();
        for provider in providers {
            let in_use = containers
                .values()
                .fold(Resources::new(), |sum, container| &sum + &container.resources());
            let (request, resources) =
                (self.out.draw(Purpose::Publish), in_use.filter(|r| r.provider == Some(provider)));
            let stamp =
                containers.get(&key).and_then(|own| own.stamps.get(&Some(provider))).copied();
            self.out
                .send(Actor::Provider(provider), Message::Publish { request, resources, stamp });
            awaited.push((provider, request));
        }
        match self.memory.workload.containers.get_mut(&key) {
            Some(container) if !awaited.is_empty() => {
                container.publishes.push(Publish { awaited, tasks })
            }
            _ => self.publish_succeeded(key, &tasks),
        }
    }

    pub(super) fn published(&mut self, request: Uuid, ok: bool) {
        let awaits = |publish: &Publish| publish.awaited.iter().any(|(_, id)| *id == request);
        let containers = &mut self.memory.workload.containers;
        let found = containers
            .iter()
            .find_map(|(&key, c)| Some((key, c.publishes.iter().position(awaits)?)));
        let found =
            found.and_then(|(key, at)| Some((key, at, &mut containers.get_mut(&key)?.publishes)));
        let Some((key, at, publishes)) = found else {
            return self.out.ignore(Ignored::UnknownPublish);
        };
        publishes[at].awaited.retain(|(_, id)| *id != request);
        if !ok {
            self.publish_failed(key);
        } else if publishes[at].awaited.is_empty() {
            let publish = publishes.remove(at);
            self.publish_succeeded(key, &publish.tasks);
        }
    }

    pub(super) fn fail_publishes(&mut self, provider: Name) {
        let waits = |c: &Container| {
            c.publishes.iter().flat_map(|p| &p.awaited).any(|(name, _)| *name == provider)
        };
        let waiting =
            self.memory.workload.containers.iter().filter(|(_, container)| waits(container));
        waiting
            .map(|(&key, _)| key)
            .collect::<Vec<_>>()
            .into_iter()
            .for_each(|key| self.publish_failed(key));
    }

    /// A new executor is published for twice: before it starts, and again before it gets its tasks.
    fn publish_succeeded(&mut self, key: TaskKey, tasks: &[Name]) {
        let Some(container) = self.memory.workload.containers.get_mut(&key) else { return };
        if container.doomed {
            return self.publish_failed(key);
        }
        let queued = container.ids_in(TaskState::Staging);
        if !std::mem::replace(&mut container.started, true) && !queued.is_empty() {
            return self.publish(key, queued);
        }
        let reports_starting = self.quirks.will_report_starting();
        for &id in tasks.iter().filter(|id| queued.contains(id)) {
            if reports_starting {
                self.quirks.reports_starting_once = false;
                self.update_task(TaskKey { id, ..key }, TaskState::Starting, None);
            }
            self.update_task(TaskKey { id, ..key }, TaskState::Running, None);
        }
        self.exit_if_idle(key);
    }

    /// `Slave::launchExecutor` for a new executor; `Slave::___run` for one that runs.
    fn publish_failed(&mut self, key: TaskKey) {
        let workload = &self.memory.workload;
        if workload.containers.get(&key).is_some_and(|container| container.started) {
            let gone = workload
                .frameworks
                .get(&key.framework)
                .map_or(TaskState::Lost, |f| f.or_lost(TaskState::Gone));
            if self.quirks.fails_tasks_on_failed_publish {
                let running = workload.containers.get(&key).map(|c| c.ids_in(TaskState::Running));
                for id in running.unwrap_or_default() {
                    self.update_task(TaskKey { id, ..key }, TaskState::Failed, None);
                }
            }
            self.destroy_container(key, gone, Reason::ContainerUpdateFailed);
        } else {
            self.destroy_container(key, TaskState::Failed, Reason::ContainerLaunchFailed);
        }
    }

    /// `Slave::executorTerminated`: every task that is still live ends in `state`.
    pub(super) fn destroy_container(&mut self, key: TaskKey, state: TaskState, reason: Reason) {
        let Some(container) = self.memory.workload.containers.get_mut(&key).filter(|c| !c.exited)
        else {
            return;
        };
        container.exited = true;
        container.publishes.clear();
        let is_tracked_by_master = container.executor.is_some();
        let live: Vec<_> = container.live_tasks().map(|task| task.task.key).collect();
        live.into_iter().for_each(|task| self.update_task(task, state, Some(reason)));
        if is_tracked_by_master {
            self.out.send(Actor::Master, Message::ExecutorExited(key));
        }
        self.memory.workload.remove_if_finished(key);
        self.tidy(key.framework);
    }

    /// `Slave::_shutdownExecutor`: the executor kills what it runs, and the agent fails what is queued.
    pub(super) fn shut_down_executor(&mut self, key: TaskKey) {
        let Some(container) = self.memory.workload.containers.get_mut(&key) else { return };
        if !container.started {
            container.doomed = true;
            return;
        }
        for id in container.ids_in(TaskState::Running) {
            self.update_task(TaskKey { id, ..key }, TaskState::Killed, None);
        }
        self.destroy_container(key, TaskState::Failed, Reason::ExecutorTerminated);
    }

    /// An executor that has started exits once it has no live task.
    fn exit_if_idle(&mut self, key: TaskKey) {
        if self
            .memory
            .workload
            .containers
            .get(&key)
            .is_some_and(|c| c.started && c.live_tasks().next().is_none())
        {
            self.destroy_container(key, TaskState::Failed, Reason::ExecutorTerminated);
        }
    }

    /// `Slave::killTask`. Nothing is remembered, so a launch that arrives after its KILL runs.
    pub(super) fn kill(&mut self, task: TaskKey) {
        let Some(framework) = self.memory.workload.frameworks.get(&task.framework).cloned() else {
            return self.out.ignore(Ignored::UnknownFramework);
        };
        if let Some(launch) = self.take_pending(task) {
            self.tidy(task.framework);
            for member in &launch.tasks {
                self.update_task(
                    member.key,
                    TaskState::Killed,
                    Some(Reason::TaskKilledDuringLaunch),
                );
            }
            self.disclaim_executor(&launch);
        } else if self.memory.workload.has_task(task) {
            self.end_task(task, TaskState::Killed);
        } else {
            self.update_task(
                task,
                framework.or_lost(TaskState::Dropped),
                Some(Reason::ExecutorTerminated),
            );
        }
    }

    /// Unless the task finished, the rest of its group is killed.
    pub(super) fn end_task(&mut self, task: TaskKey, state: TaskState) {
        let Some((key, container)) = self.memory.workload.container_of(task) else { return };
        let own = container.live_tasks().find(|member| member.task.key == task);
        let Some(own) = own.filter(|_| !container.doomed) else {
            return self.out.ignore(Ignored::NothingChanged);
        };
        let reason = (own.state == TaskState::Staging).then_some(Reason::TaskKilledDuringLaunch);
        let group = container
            .groups
            .iter()
            .find(|group| group.contains(&task.id))
            .filter(|_| state != TaskState::Finished);
        let others = container.live_tasks().map(|member| member.task.key);
        let others: Vec<_> = others
            .filter(|other| *other != task && group.is_some_and(|g| g.contains(&other.id)))
            .collect();
        // The default executor leaves with its last task. It cannot know what the agent has queued.
        let was_last = reason.is_none()
            && container.executor.as_ref().is_some_and(|executor| executor.runs_groups)
            && container.ids_in(TaskState::Running).len() == others.len() + 1;
        self.update_task(task, state, reason);
        others.into_iter().for_each(|other| self.update_task(other, TaskState::Killed, reason));
        if was_last { self.shut_down_executor(key) } else { self.exit_if_idle(key) }
    }

    /// After a restart: an executor that never started is gone, and a queued task is not resent.
    pub(super) fn recover_executors(&mut self) -> MayCrash {
        let republishes = |container: &Container| {
            let runs_groups = container.executor.as_ref().is_some_and(|it| it.runs_groups);
            (self.config.http_executors || runs_groups)
                && container.is_running()
                && container.resources().iter().any(|resource| resource.provider.is_some())
        };
        let mut containers = self.memory.workload.containers.iter();
        if let Some((&key, _)) = containers.find(|(_, container)| republishes(container))
            && self.out.differs(Difference::ReturningExecutorAborts)
        {
            return Err(Crash::ReturningExecutor(key));
        }
        self.out.disarm(Timer::ExecutorRecovery);
        for task in std::mem::take(&mut self.memory.workload.abandoned) {
            self.update_task(task, TaskState::Failed, Some(Reason::ExecutorTerminated));
        }
        let containers = self.memory.workload.containers.clone();
        retain(&mut self.memory.workload.containers, |_, container| !container.is_finished());
        for (&key, container) in containers.iter() {
            let framework = self.memory.workload.frameworks.get(&key.framework);
            let dropped =
                framework.map_or(TaskState::Lost, |info| info.or_lost(TaskState::Dropped));
            // No master has been detected yet, so none hears that an executor has exited.
            let staged = container.ids_in(TaskState::Staging);
            let (state, reason) = match container.started {
                true => (dropped, Reason::AgentRestarted),
                false => (TaskState::Failed, Reason::ExecutorTerminated),
            };
            staged
                .into_iter()
                .for_each(|id| self.update_task(TaskKey { id, ..key }, state, Some(reason)));
            if let Some(container) = self.memory.workload.containers.get_mut(&key) {
                let idle = container.live_tasks().next().is_none();
                container.exited |= idle;
            }
            self.memory.workload.remove_if_finished(key);
            self.tidy(key.framework);
        }
        Ok(())
    }

    /// `Slave::shutdownFramework`: its tasks end with no update.
    pub(super) fn shut_down_framework(&mut self, framework: Name) {
        let workload = &mut self.memory.workload;
        if !self.memory.registered {
            return self.out.ignore(Ignored::AgentNotRegistered);
        } else if !workload.frameworks.contains_key(&framework) {
            return self.out.ignore(Ignored::UnknownFramework);
        }
        workload.pending.retain(|one| one.launch().is_none() || one.framework() != Some(framework));
        workload.retain_containers(|name| name != framework);
        self.out.fact(Fact::FrameworkShutDown(framework));
        self.tidy(framework);
    }
}
