//! How many tasks a program has, and how many it should have.

use std::collections::BTreeSet;

use offerlab_model::{Event, Fact, TaskKey, TaskState, World};

use crate::monitor::{owners, tasks};

/// What a run without faults comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Running or finished.
    pub tasks: usize,
    /// Running at once. A task group counts as one.
    pub most_launches: usize,
    /// The program kills its tasks or exits once it has them, so it is enough to have had them.
    pub is_passing: bool,
}

impl Goal {
    /// For the runs that find out the goal.
    pub const UNKNOWN: Self =
        Self { tasks: usize::MAX, most_launches: usize::MAX, is_passing: false };

    /// What both runs have reached, and what either has needed.
    pub fn shared_with(self, other: Self) -> Self {
        Self {
            tasks: self.tasks.min(other.tasks),
            most_launches: self.most_launches.max(other.most_launches),
            is_passing: self.is_passing || other.is_passing,
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Tally {
    finished: BTreeSet<TaskKey>,
    /// Running or finished.
    pub tasks: usize,
    pub most_tasks: usize,
    launches: usize,
    most_launches: usize,
}

impl Tally {
    pub(super) fn see(&mut self, world: &World, events: &[Event]) {
        let is_own =
            |task: &TaskKey| world.scheduler(task.framework).is_some_and(|it| it.is_program);
        for event in events {
            if let Fact::TaskChanged { task, state: TaskState::Finished, .. } = event.fact {
                self.finished.extend(Some(task).filter(is_own));
            }
        }
        let running = world.agents().flat_map(owners::running).filter(|task| is_own(&task.key));
        let programs = world.schedulers().filter(|scheduler| scheduler.is_program);
        self.tasks = running.count() + self.finished.len();
        self.launches = programs.map(|it| tasks::running_launches(world, it.info.name)).sum();
        self.most_tasks = self.most_tasks.max(self.tasks);
        self.most_launches = self.most_launches.max(self.launches);
    }

    /// If this is the end of a run without faults.
    pub fn goal(&self, has_exited: bool) -> Goal {
        let is_passing = has_exited || self.tasks < self.most_tasks;
        Goal { tasks: self.most_tasks, most_launches: self.most_launches, is_passing }
    }

    pub(super) fn meets(&self, goal: Goal) -> bool {
        goal.tasks <= if goal.is_passing { self.most_tasks } else { self.tasks }
    }

    /// A finished task may have made room for several small ones.
    pub(super) fn exceeds(&self, goal: Goal) -> bool {
        self.launches > goal.most_launches.saturating_add(self.finished.len())
    }

    pub(super) fn shortfall(&self, goal: Goal) -> String {
        let (count, verb) = if goal.is_passing {
            (self.most_tasks, "ever ran")
        } else {
            (self.tasks, "running or finished")
        };
        format!(
            "the program is short of its goal: {count} of {} {} {verb}",
            goal.tasks,
            if goal.tasks == 1 { "task" } else { "tasks" }
        )
    }
}
