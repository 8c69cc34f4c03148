//! What a run may still spend, so that no text can make it take minutes or gigabytes.

use offerlab_model::World;

use crate::resolve::Obstacle;
use crate::{Branch, Moment, limits};

/// The work of an action in an empty cluster.
const ACTION: usize = 20;
/// Roles are looked at and not copied, so this many count as one.
const ROLES_PER_UNIT: usize = 8;

/// The length and the work that one branch may reach.
#[derive(Clone, Copy, Default)]
pub(crate) struct Budget {
    steps: usize,
    work: usize,
}

impl Budget {
    /// For a branch that goes on from `from`, `position` steps in, beside these.
    pub(crate) fn beside(branches: &[Branch], position: usize, from: &Moment) -> Self {
        let mut budget = Self { steps: limits::STEPS + position, work: limits::WORK + from.work };
        for branch in branches {
            let work = branch.last().work - branch.moments()[branch.start()].work;
            budget.steps = budget.steps.saturating_sub(branch.len() - branch.start());
            budget.work = budget.work.saturating_sub(work);
        }
        budget
    }

    /// Whether one more step may follow `now`, which is `position` steps in.
    pub(crate) fn allows(self, position: usize, now: &Moment) -> Result<(), Obstacle> {
        let (limit, unit, help) = if position >= self.steps {
            (limits::STEPS, "steps", "Split it into several.")
        } else if now.work >= self.work {
            let help = "Take fewer steps, or keep fewer messages, tasks and roles in the cluster.";
            (limits::WORK, "units of work", help)
        } else {
            return Ok(());
        };
        Err(Obstacle::new(format!("a scenario is limited to {limit} {unit}"), help))
    }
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
