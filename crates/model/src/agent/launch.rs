//! The checks of `Slave::__run`, which a launch meets once it is past its waits.

use std::sync::Arc;

use offerlab_resources::{Name, Resource};

use super::Running;
use crate::design::Versions;
use crate::effects::MayCrash;
use crate::{
    Actor, Crash, Difference, Fact, Launch, LaunchRejection, Message, Reason, TaskKey, TaskState,
};

impl Running<'_, '_> {
    pub(super) fn fail_garbage_wait(&mut self, task: TaskKey) {
        if let Some(launch) = self.take_pending(task) {
            self.reject(&launch, LaunchRejection::GarbageCollection);
        }
    }

    /// `Slave::__run`.
    pub(super) fn run_launch(&mut self, launch: &Arc<Launch>) -> MayCrash {
        let mut verdict = self.check_launch(launch);
        let key = launch.executor_key();
        let container = key.and_then(|key| self.memory.workload.containers.get(&key));
        let is_ending = container.is_some_and(|it| it.exited || it.doomed);
        if let Err(LaunchRejection::ExecutorExists | LaunchRejection::ExecutorMissing) = verdict
            && (launch.executor.is_some() || is_ending)
            && self.out.differs(Difference::AgentDecidesOnExecutors)
        {
            let mut running = container.into_iter().flat_map(|it| it.ids_in(TaskState::Running));
            if let Some(twin) =
                running.find_map(|id| launch.tasks.iter().find(|it| it.key.id == id))
                && !is_ending
            {
                return Err(Crash::DuplicateTask(twin.key));
            }
            verdict = if is_ending { Err(LaunchRejection::ExecutorMissing) } else { Ok(()) };
        }
        match (verdict, key) {
            (Ok(()), _) => self.admit(launch),
            (Err(LaunchRejection::ExecutorExists), Some(key))
                if launch.executor.is_none()
                    && self.out.differs(Difference::ReusedTaskIdAborts) =>
            {
                return Err(Crash::ReusedTaskId(key));
            }
            (Err(cause), _) => self.reject(launch, cause),
        }
        Ok(())
    }

    /// A stamp is held only against the agent's own copy. `None` stands for the agent itself.
    fn check_version(
        &self,
        launch: &Launch,
        provider: Option<Name>,
    ) -> Result<(), LaunchRejection> {
        let versions = self.out.design.versions;
        let has_own =
            !self.config.takes_whole_sets() || self.out.design.has(Difference::ProvidersOptIn);
        let has_version = versions != Versions::None && (provider.is_some() || has_own);
        let stamped = launch.versions.get(&provider).copied();
        match (stamped, self.memory.version_for(provider, versions)) {
            _ if !has_version => Ok(()),
            (Some(stamped), Some(current)) if versions.accepts(stamped, current) => Ok(()),
            (_, current) => {
                let owner = provider.map_or(Actor::Agent(self.config.name), Actor::Provider);
                Err(LaunchRejection::VersionMismatch { owner, stamped, current })
            }
        }
    }

    fn check_launch(&self, launch: &Launch) -> Result<(), LaunchRejection> {
        let of_tasks = || launch.tasks.iter().flat_map(|task| &task.resources);
        // The owners of an executor's resources do not count.
        of_tasks().try_for_each(|resource| self.check_version(launch, resource.provider))?;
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

    pub(super) fn reject(&mut self, launch: &Arc<Launch>, cause: LaunchRejection) {
        let reason = match cause {
            LaunchRejection::GarbageCollection => Reason::GcError,
            LaunchRejection::VersionMismatch { .. } | LaunchRejection::EarlierOperation(_) => {
                Reason::InvalidOffers
            }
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
        if let Some(executor) = launch.executor.as_ref().filter(|_| launch.launch_executor)
            && !self.out.differs(Difference::AgentDecidesOnExecutors)
        {
            self.out.send(Actor::Master, Message::ExecutorExited(executor.key));
        }
    }
}
