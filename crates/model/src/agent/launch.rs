//! The launch path, from a `RunTaskMessage` to the checks of `Slave::__run`.

use std::sync::Arc;

use offerlab_resources::Resource;

use super::{Running, Wait};
use crate::{Actor, Fact, Launch, LaunchRejection, Message, Reason, TaskKey, TaskState};

impl Running<'_, '_> {
    /// `Slave::run`.
    pub(super) fn receive_launch(&mut self, launch: &Arc<Launch>) {
        let workload = &mut self.memory.workload;
        workload.frameworks.insert(launch.framework.name, launch.framework.clone());
        workload.pending.push((launch.clone(), Wait::GarbageCollection));
        self.out.fact(Fact::LaunchWaits(launch.clone()));
    }

    pub(super) fn continue_launch(&mut self, task: TaskKey) {
        let mut pending = self.memory.workload.pending.iter_mut();
        if let Some((_, wait)) =
            pending.find(|(launch, wait)| *wait != Wait::Turn && launch.has_task(task))
        {
            *wait = if *wait == Wait::GarbageCollection { Wait::Authorization } else { Wait::Turn };
        }
        self.run_ready_launches();
    }

    pub(super) fn fail_garbage_wait(&mut self, task: TaskKey) {
        if let Some(launch) = self.take_pending(task) {
            self.reject(&launch, LaunchRejection::GarbageCollection);
            self.run_ready_launches();
        }
    }

    pub(super) fn take_pending(&mut self, task: TaskKey) -> Option<Arc<Launch>> {
        let pending = &mut self.memory.workload.pending;
        let at = pending.iter().position(|(launch, _)| launch.has_task(task))?;
        Some(pending.remove(at).0)
    }

    /// `taskLaunchSequences`: launches keep their order per executor. Operations are in no queue.
    pub(super) fn run_ready_launches(&mut self) {
        loop {
            let pending = &mut self.memory.workload.pending;
            let is_first = |at: usize| {
                pending[..at]
                    .iter()
                    .all(|(earlier, _)| earlier.executor_key() != pending[at].0.executor_key())
            };
            let Some(at) =
                (0..pending.len()).find(|&at| pending[at].1 == Wait::Turn && is_first(at))
            else {
                return;
            };
            let (launch, _) = pending.remove(at);
            match self.check_launch(&launch) {
                Ok(()) => self.admit(&launch),
                Err(cause) => self.reject(&launch, cause),
            }
        }
    }

    fn check_launch(&self, launch: &Launch) -> Result<(), LaunchRejection> {
        let of_tasks = || launch.tasks.iter().flat_map(|task| &task.resources);
        // Only the owners of task resources count, and only against the agent's own copy.
        for provider in of_tasks().map(|resource| resource.provider) {
            let (owner, current) = match provider {
                Some(name) => (
                    Actor::Provider(name),
                    self.memory.providers.get(&name).and_then(|copy| copy.version),
                ),
                None => (Actor::Agent(self.config.name), Some(self.memory.version)),
            };
            let stamped = launch.versions.get(&provider).copied();
            if current.is_none() || stamped != current {
                return Err(LaunchRejection::VersionMismatch { owner, stamped, current });
            }
        }
        // Each resource is tested alone, and what other tasks use is not subtracted.
        let unknown =
            |r: &&Resource| r.needs_checkpoint() && !self.memory.checkpointed.resources.holds(r);
        if let Some(resource) =
            of_tasks().chain(launch.executor.iter().flat_map(|e| &e.resources)).find(unknown)
        {
            return Err(LaunchRejection::NotCheckpointed(Box::new(resource.clone())));
        }
        match launch.executor_key().and_then(|key| self.memory.workload.containers.get(&key)) {
            Some(_) if launch.launch_executor => Err(LaunchRejection::ExecutorExists),
            Some(c) if c.exited || c.doomed => Err(LaunchRejection::ExecutorMissing),
            None if !launch.launch_executor => Err(LaunchRejection::ExecutorMissing),
            _ => Ok(()),
        }
    }

    fn reject(&mut self, launch: &Arc<Launch>, cause: LaunchRejection) {
        let reason = match cause {
            LaunchRejection::GarbageCollection => Reason::GcError,
            LaunchRejection::VersionMismatch { .. } => Reason::InvalidOffers,
            LaunchRejection::NotCheckpointed(_) => Reason::ResourcesUnknown,
            LaunchRejection::ExecutorExists if launch.executor.is_none() => Reason::TaskInvalid,
            LaunchRejection::ExecutorExists | LaunchRejection::ExecutorMissing => {
                Reason::ExecutorTerminated
            }
        };
        let clashes = cause == LaunchRejection::ExecutorExists;
        // On this path alone `Slave::__run` keeps an idle framework, so the update is retried.
        let keeps_framework = cause == LaunchRejection::ExecutorMissing;
        self.out.fact(Fact::LaunchRejected { launch: launch.clone(), cause });
        let rival = launch.executor.as_ref().map(|executor| executor.key).filter(|_| clashes);
        let rival =
            rival.filter(|key| self.memory.workload.containers.get(key).is_some_and(|c| !c.exited));
        if rival.is_none() {
            self.disclaim_executor(launch);
        }
        for task in &launch.tasks {
            self.update_task(task.key, launch.framework.or_lost(TaskState::Dropped), Some(reason));
        }
        if let Some(rival) = rival {
            self.shut_down_executor(rival);
        }
        if !keeps_framework {
            self.tidy(launch.framework.name);
        }
    }

    /// Frees the executor that the master booked for a launch that will not happen.
    ///
    /// Mesos says this of a command task's executor too, which the master never tracks.
    pub(super) fn disclaim_executor(&mut self, launch: &Launch) {
        if let Some(executor) = launch.executor.as_ref().filter(|_| launch.launch_executor) {
            self.out.send(Actor::Master, Message::ExecutorExited(executor.key));
        }
    }
}
