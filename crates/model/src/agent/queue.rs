//! Launches and operations that wait on the agent, and the order in which they leave.

use std::sync::Arc;

use offerlab_resources::Name;

use super::Running;
use crate::design::{OperationsWait, Publishing, Queue};
use crate::effects::MayCrash;
use crate::token::holds_tokens;
use crate::{Fact, Launch, LaunchRejection, Submission, TaskKey, Uuid, Version};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Waiting {
    pub work: Work,
    pub wait: Wait,
    /// Under a barrier, the earlier operations that have yet to finish.
    pub behind: Vec<Uuid>,
    /// One of those that ended some other way.
    pub spoiled_by: Option<Name>,
}

holds_tokens!(Waiting { work, wait: _, behind, spoiled_by: _ });

/// In shipped Mesos only a launch ever waits.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    Launch(Arc<Launch>),
    Operation(Arc<Submission>, Version),
}

holds_tokens!(
    enum Work {
        Launch(launch),
        Operation(submission, version),
    }
);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Wait {
    /// Cancelling the collection of directories that it will reuse.
    GarbageCollection,
    Authorization,
    /// Whatever is ahead of it in its queue.
    Turn,
}

impl Waiting {
    fn new(work: Work, wait: Wait) -> Self {
        Self { work, wait, behind: Vec::new(), spoiled_by: None }
    }

    pub fn launch(&self) -> Option<&Arc<Launch>> {
        match &self.work {
            Work::Launch(launch) => Some(launch),
            Work::Operation(..) => None,
        }
    }

    pub fn operation(&self) -> Option<&Arc<Submission>> {
        match &self.work {
            Work::Launch(_) => None,
            Work::Operation(submission, _) => Some(submission),
        }
    }

    pub fn framework(&self) -> Option<Name> {
        match &self.work {
            Work::Launch(launch) => Some(launch.framework.name),
            Work::Operation(submission, _) => submission.framework(),
        }
    }

    pub fn has_task(&self, task: TaskKey) -> bool {
        self.launch().is_some_and(|launch| launch.has_task(task))
    }

    pub fn is_operation(&self, uuid: Uuid) -> bool {
        self.operation().is_some_and(|submission| submission.uuid == uuid)
    }

    /// Shipped Mesos has `taskLaunchSequences`, one for each executor, and no queue for operations.
    pub fn shares_queue(&self, other: &Self, queue: Queue) -> bool {
        let executor = |one: &Self| one.launch()?.executor_key();
        match queue {
            Queue::Executor => executor(self).is_some() && executor(self) == executor(other),
            Queue::Framework => self.framework().is_some() && self.framework() == other.framework(),
            Queue::Agent => true,
        }
    }
}

impl Running<'_, '_> {
    /// `Slave::run`.
    pub(super) fn receive_launch(&mut self, launch: &Arc<Launch>) {
        let mut waiting = Waiting::new(Work::Launch(launch.clone()), Wait::GarbageCollection);
        if self.out.design.publish == Publishing::Barrier {
            waiting.behind = self.unfinished_operations_under(launch);
        }
        let workload = &mut self.memory.workload;
        workload.leftovers.remove(&launch.framework.name);
        workload.frameworks.insert(launch.framework.name, launch.framework.clone());
        workload.pending.push(waiting);
        self.out.fact(Fact::LaunchWaits(launch.clone()));
    }

    fn unfinished_operations_under(&self, launch: &Launch) -> Vec<Uuid> {
        let uses = |owner: &Option<Name>| {
            launch.tasks.iter().any(|task| task.resources.iter().any(|r| r.provider == *owner))
        };
        let records = self.memory.operations.values().filter(|record| !record.is_terminal());
        let waiting = self.memory.workload.pending.iter().filter_map(Waiting::operation);
        let earlier = records.map(|record| &record.submission).chain(waiting);
        earlier.filter(|one| one.operation.owners().iter().any(uses)).map(|one| one.uuid).collect()
    }

    pub(super) fn receive_operation(
        &mut self,
        submission: &Arc<Submission>,
        version: Version,
    ) -> MayCrash {
        let (design, workload) = (self.out.design, &mut self.memory.workload);
        let mut waiting = Waiting::new(Work::Operation(submission.clone(), version), Wait::Turn);
        // The record comes back at once, so later messages of the framework skip this wait.
        if design.operations_wait == OperationsWait::Yes
            && let Some(info) = submission.framework().and_then(|f| workload.leftovers.remove(&f))
        {
            workload.frameworks.insert(info.name, info);
            waiting.wait = Wait::GarbageCollection;
        }
        let is_behind = workload.pending.iter().any(|one| one.shares_queue(&waiting, design.queue));
        if waiting.wait == Wait::Turn && !is_behind {
            return self.apply_operation(submission, version);
        }
        self.out.fact(Fact::OperationWaits { submission: submission.clone(), wait: waiting.wait });
        workload.pending.push(waiting);
        Ok(())
    }

    /// Ends the wait of the first launch or operation that `which` picks.
    pub(super) fn pass_wait(&mut self, which: impl Fn(&Waiting) -> bool) {
        let mut pending = self.memory.workload.pending.iter_mut();
        if let Some(one) = pending.find(|one| one.wait != Wait::Turn && which(one)) {
            one.wait = match (&one.work, one.wait) {
                (Work::Launch(_), Wait::GarbageCollection) => Wait::Authorization,
                _ => Wait::Turn,
            };
        }
    }

    pub(super) fn take_pending(&mut self, task: TaskKey) -> Option<Arc<Launch>> {
        let pending = &mut self.memory.workload.pending;
        let at = pending.iter().position(|one| one.has_task(task))?;
        pending.remove(at).launch().cloned()
    }

    /// Lifts the barrier that an operation puts before later launches.
    pub(super) fn operation_ended(&mut self, submission: &Submission, finished: bool) {
        for waiting in &mut self.memory.workload.pending {
            if let Some(at) = waiting.behind.iter().position(|uuid| *uuid == submission.uuid) {
                waiting.behind.remove(at);
                let name = (!finished).then_some(submission.operation.name);
                waiting.spoiled_by = waiting.spoiled_by.or(name);
            }
        }
    }

    /// Carries out whatever is past its waits and at the head of its queue.
    pub(super) fn run_ready(&mut self) -> MayCrash {
        loop {
            let (queue, pending) = (self.out.design.queue, &mut self.memory.workload.pending);
            let is_ready = |&at: &usize| {
                let (earlier, own) = (&pending[..at], &pending[at]);
                own.wait == Wait::Turn
                    && own.behind.is_empty()
                    && !earlier.iter().any(|other| other.shares_queue(own, queue))
            };
            let Some(at) = (0..pending.len()).find(is_ready) else { return Ok(()) };
            let Waiting { work, spoiled_by, .. } = pending.remove(at);
            match (work, spoiled_by) {
                (Work::Launch(launch), None) => self.run_launch(&launch)?,
                (Work::Launch(launch), Some(operation)) => {
                    self.reject(&launch, LaunchRejection::EarlierOperation(operation))
                }
                (Work::Operation(submission, version), _) => {
                    self.apply_operation(&submission, version)?;
                    submission.framework().into_iter().for_each(|name| self.tidy(name));
                }
            }
        }
    }
}
