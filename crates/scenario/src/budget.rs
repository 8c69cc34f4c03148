//! What a run may still spend, so that no text can make it take minutes or gigabytes.

use offerlab_model::World;

use crate::resolve::Obstacle;
use crate::{Branch, Condition, Moment, limits};

/// The work of an action in an empty cluster.
const ACTION: usize = 20;
/// Roles are looked at and not copied, so this many count as one.
const ROLES_PER_UNIT: usize = 8;
/// Looking through steps costs this much less than taking them did.
const WORK_PER_LOOK: usize = 128;

/// The length and the work that one branch may reach.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    steps: usize,
    work: usize,
    checks: usize,
}

impl Budget {
    /// For a branch that goes on from `from`, `position` steps in, beside these.
    pub(crate) fn beside(branches: &[Branch], position: usize, from: &Moment) -> Self {
        let mut budget = Self {
            steps: limits::STEPS + position,
            work: limits::WORK + from.work,
            checks: limits::WORK,
        };
        for branch in branches {
            let work = branch.last().work - branch.moments()[branch.start()].work;
            budget.steps = budget.steps.saturating_sub(branch.len() - branch.start());
            budget.work = budget.work.saturating_sub(work);
            budget.checks = budget.checks.saturating_sub(branch.checking);
        }
        budget
    }

    /// Whether one more step may follow `now`, which is `position` steps in.
    pub(crate) fn allows(self, position: usize, now: &Moment) -> Result<(), Obstacle> {
        if position >= self.steps {
            let message = format!("a scenario is limited to {} steps", limits::STEPS);
            return Err(Obstacle::new(message, "Split it into several."));
        }
        allows_work(now.work, self.work)
    }

    /// Whether the `expect` lines of a branch may have cost this much.
    pub(crate) fn allows_checks(self, work: usize) -> Result<(), Obstacle> {
        allows_work(work, self.checks)
    }
}

pub(crate) fn allows_work(spent: usize, most: usize) -> Result<(), Obstacle> {
    let message = || format!("a scenario is limited to {} units of work", limits::WORK);
    let help = "Use fewer steps and `expect` lines, or keep fewer messages, tasks and roles about.";
    if spent < most { Ok(()) } else { Err(Obstacle::new(message(), help)) }
}

/// Each test of a condition looks through the whole history up to `now`.
pub(crate) fn checking(condition: &Condition, now: &Moment) -> usize {
    let tests: usize = condition.clauses.iter().map(|clause| clause.tests.len()).sum();
    tests.saturating_mul(now.work / WORK_PER_LOOK)
}

/// Roughly what it costs to take one action in this world, and to keep the result.
pub(crate) fn work(world: &World) -> usize {
    let mut work = ACTION;
    for link in world.busy_links() {
        work += world.queue(link).len();
    }
    for scheduler in world.schedulers() {
        work += scheduler.offers.len() + scheduler.info.roles.len() / ROLES_PER_UNIT;
    }
    for agent in world.master().books.iter().flat_map(|books| books.agents.values()) {
        work += agent.total.as_slice().len() + agent.tasks.len() + agent.operations.len();
    }
    work
}
