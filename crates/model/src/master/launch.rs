//! LAUNCH and LAUNCH_GROUP at the master.

use std::sync::Arc;

use offerlab_resources::{Name, Resource, Resources};

use super::accept::Tab;
use super::validate_task::{validate_group, validate_task};
use super::{Running, TaskRecord};
use crate::design::ProviderCheckpoint;
use crate::{
    Actor, Crash, Difference, Executor, ExecutorInfo, Fact, Launch, Message, Reason, Refusal, Task,
};
use crate::{TaskInfo, TaskKey, TaskState, TaskUpdate};

impl Running<'_, '_> {
    /// Each task of a LAUNCH stands alone. One offered copy of a shared volume serves them all.
    pub(super) fn launch_task(&mut self, tab: &mut Tab, position: usize, task: &TaskInfo) {
        let executor = task.executor.as_ref().map(|info| describe(tab, info, false));
        let available = &tab.left.filter(|resource| !resource.is_shared()) + &tab.shared;
        let verdict = validate_task(self.books, &tab.offer, task, executor.as_ref());
        let verdict =
            self.overlook_overlap(verdict).and_then(|()| match tab.killed.contains(&task.id) {
                true => {
                    self.pass_over(tab, position, std::slice::from_ref(task));
                    Ok(())
                }
                false => self.book(tab, &available, executor, std::slice::from_ref(task)),
            });
        if let Err(refusal) = verdict {
            self.refuse_task(
                tab.framework.name,
                position,
                task,
                (TaskState::Error, Reason::TaskInvalid),
                refusal,
            );
        }
    }

    pub(super) fn launch_group(
        &mut self,
        tab: &mut Tab,
        position: usize,
        info: &ExecutorInfo,
        tasks: &[TaskInfo],
    ) -> Result<(), Refusal> {
        let executor = describe(tab, info, true);
        let verdict = validate_group(self.books, &tab.offer, tasks, &executor);
        self.overlook_overlap(verdict)?;
        if let Some(port) = claimed_twice(tasks)
            && self.out.differs(Difference::OverlapAbortsAtOnce)
        {
            self.abort(Crash::ReleasedTwice(Box::new(port.clone())));
            return Ok(());
        }
        if tasks.iter().any(|task| tab.killed.contains(&task.id)) {
            self.pass_over(tab, position, tasks);
            return Ok(());
        }
        self.book(tab, &tab.left.clone(), Some(executor), tasks)
    }

    fn overlook_overlap(&mut self, verdict: Result<(), Refusal>) -> Result<(), Refusal> {
        match verdict {
            Err(Refusal::Overlap) if self.out.differs(Difference::AllowsOverlap) => Ok(()),
            _ => verdict,
        }
    }

    /// Charges the tasks, and an executor that is new, and sends them with every version it knows.
    fn book(
        &mut self,
        tab: &mut Tab,
        available: &Resources,
        executor: Option<Executor>,
        tasks: &[TaskInfo],
    ) -> Result<(), Refusal> {
        let agent = self.books.agent_mut(tab.offer.agent.name).ok_or(Refusal::UnknownAgent)?;
        let (design, executor) = (self.out.design, executor.map(Arc::new));
        let new_executor =
            executor.as_ref().filter(|executor| !agent.executors.contains_key(&executor.key));
        let wanted = tasks.iter().flat_map(|task| &task.resources);
        let wanted: Resources =
            wanted.chain(new_executor.iter().flat_map(|e| &e.resources)).collect();
        if let Some(missing) = available.first_missing(&wanted) {
            return Err(Refusal::NotOffered {
                wanted: Box::new(missing.clone()),
                left: available.clone(),
            });
        }
        tab.held += &(&wanted.filter(Resource::is_shared) - &tab.left);
        tab.left -= &wanted;
        agent.start_using(tab.offer.role, &wanted);
        agent.leftover_frameworks.remove(&tab.framework.name);

        let launch_executor = executor.is_none() || new_executor.is_some();
        if let Some(executor) = new_executor {
            agent.executors.insert(executor.key, executor.clone());
        }
        let mut booked = Vec::new();
        for info in tasks {
            let key = TaskKey { framework: tab.framework.name, id: info.id };
            // Validation does not compare the members of a group with each other.
            if agent.tasks.contains_key(&key) {
                self.abort(Crash::DuplicateTask(key));
                return Ok(());
            }
            let task = Arc::new(Task {
                key,
                role: tab.offer.role,
                resources: info.resources.iter().collect(),
            });
            let record = TaskRecord {
                task: task.clone(),
                state: TaskState::Staging,
                forwarded: None,
                kill_requested: false,
                builds_on: match design.provider_checkpoint {
                    ProviderCheckpoint::RescindLaunch => agent.producers_of(&task),
                    _ => Vec::new(),
                },
            };
            agent.tasks.insert(key, record);
            self.out.fact(Fact::Booked(task.clone()));
            booked.push(task);
        }
        let owners = agent.providers.keys().map(|&name| Some(name)).chain([None]);
        let stamps = owners.filter_map(|owner| Some((owner, agent.stamp(owner, design.versions)?)));
        let versions: crate::Map<_, _> = stamps.collect();
        let launch = Launch {
            framework: tab.framework.clone(),
            tasks: booked,
            executor,
            launch_executor,
            versions,
        };
        self.out.send(Actor::Agent(agent.id.name), Message::Launch(Arc::new(launch)));
        Ok(())
    }

    pub(super) fn refuse_task(
        &mut self,
        framework: Name,
        position: usize,
        task: &TaskInfo,
        (state, reason): (TaskState, Reason),
        refusal: Refusal,
    ) {
        let update =
            TaskUpdate::from_master(TaskKey { framework, id: task.id }, task.agent, state, reason);
        self.out.fact(Fact::TaskRefused { position, update, refusal });
        self.tell(framework, Message::TaskUpdate(update));
    }
}

/// A range or a set that overlaps that of an earlier task.
fn claimed_twice(tasks: &[TaskInfo]) -> Option<&Resource> {
    (1..tasks.len()).find_map(|at| {
        let earlier = || tasks[..at].iter().flat_map(|task| &task.resources);
        let is_taken = |own: &&Resource| {
            earlier().any(|it| it.name == own.name && it.value.overlaps(&own.value))
        };
        tasks[at].resources.iter().find(is_taken)
    })
}

fn describe(tab: &Tab, info: &ExecutorInfo, runs_groups: bool) -> Executor {
    let key = TaskKey { framework: tab.framework.name, id: info.id };
    Executor { key, role: tab.offer.role, resources: info.resources.iter().collect(), runs_groups }
}
