//! How many tasks a program has, and how many it should have.

use std::collections::BTreeSet;

use offerlab_model::{Event, Fact, TaskKey, TaskState, World};

use crate::monitor::{owners, tasks};

/// What a run without faults comes to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Goal {
    /// Running or finished.
    pub tasks: usize,
    /// So many must finish. No more may than `most_finished`, unless that is 0.
    pub finished: usize,
    pub most_finished: usize,
    /// Running at once. A task group counts as one.
    pub most_launches: usize,
    /// The program kills its tasks or exits once it has them, so it is enough to have had them.
    pub is_passing: bool,
}

impl Goal {
    /// For the runs that find out the goal.
    pub const UNKNOWN: Self = Self {
        tasks: usize::MAX,
        finished: 0,
        most_finished: 0,
        most_launches: usize::MAX,
        is_passing: false,
    };

    /// What both runs have reached, and what either has needed.
    pub fn shared_with(self, other: Self) -> Self {
        Self {
            tasks: self.tasks.min(other.tasks),
            finished: self.finished.min(other.finished),
            most_finished: self.most_finished.max(other.most_finished),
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
        let finished = self.finished.len();
        Goal {
            tasks: self.most_tasks,
            finished,
            most_finished: finished,
            most_launches: self.most_launches,
            is_passing,
        }
    }

    pub(super) fn meets(&self, goal: Goal) -> bool {
        let tasks = if goal.is_passing { self.most_tasks } else { self.tasks };
        tasks >= goal.tasks && self.finished.len() >= goal.finished
    }

    /// A finished task may have made room for several small ones.
    pub(super) fn exceeds(&self, goal: Goal) -> bool {
        self.launches > goal.most_launches.saturating_add(self.finished.len())
            || (1..self.finished.len()).contains(&goal.most_finished)
    }

    pub(super) fn excess(&self, goal: Goal) -> String {
        match (1..self.finished.len()).contains(&goal.most_finished) {
            true => {
                format!("more tasks finish than the {} of a run without faults", goal.most_finished)
            }
            false => format!(
                "more tasks run at once than the {} of a run without faults",
                goal.most_launches
            ),
        }
    }

    pub(super) fn shortfall(&self, goal: Goal) -> String {
        let (count, wanted, verb) = if self.finished.len() < goal.finished {
            (self.finished.len(), goal.finished, "finished")
        } else if goal.is_passing {
            (self.most_tasks, goal.tasks, "ever ran")
        } else {
            (self.tasks, goal.tasks, "running or finished")
        };
        let noun = if wanted == 1 { "task" } else { "tasks" };
        format!("the program is short of its goal: {count} of {wanted} {noun} {verb}")
    }
}
