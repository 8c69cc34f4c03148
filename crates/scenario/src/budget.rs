//! What a run may still spend, so that no text can make it take minutes or gigabytes.

use offerlab_model::{Action, Cluster, FrameworkInfo, World, meter};
use offerlab_resources::{Resource, Value};

use crate::resolve::Obstacle;
use crate::{Branch, Condition, Moment, limits};

/// The work of an action in an empty cluster.
const ACTION: usize = 20;
/// The work of keeping one thing that happens in it.
const EVENT: usize = 2;
/// See [`meter`].
const LOOKS_PER_UNIT: usize = 8;
/// Looking through steps costs this much less than taking them did.
const WORK_PER_REVIEW: usize = 64;
/// An action counts once for every so many things that happen in it.
const EVENTS_PER_ACTION: usize = 4;
/// To add or subtract resources, each is compared with every other.
const COMPARISONS_PER_UNIT: usize = 128;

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
            budget.work = budget.work.saturating_sub(work).saturating_sub(branch.checking);
        }
        budget
    }

    /// Whether one more step may follow `now`, which is `position` steps in.
    pub(crate) fn allows(self, position: usize, now: &Moment) -> Result<(), Obstacle> {
        if position >= self.steps {
            let message = format!("a scenario is limited to {} steps", limits::STEPS);
            return Err(Obstacle::limit(message, "Split it into several."));
        }
        allows_work(now.work, self.work)
    }

    /// Whether the `expect` lines of a branch may have cost this much, beside its steps up to `now`.
    pub(crate) fn allows_checks(self, work: usize, now: &Moment) -> Result<(), Obstacle> {
        allows_work(work.saturating_add(now.work), self.work)
    }
}

pub(crate) fn allows_work(spent: usize, most: usize) -> Result<(), Obstacle> {
    let message = || format!("a scenario is limited to {} units of work", limits::WORK);
    let help =
        "Use fewer steps and `expect` lines, or fewer agents, roles, reservations and tasks.";
    if spent < most { Ok(()) } else { Err(Obstacle::limit(message(), help)) }
}

/// Each test of a condition looks through the whole history up to `now`.
pub(crate) fn checking(condition: &Condition, now: &Moment) -> usize {
    let tests: usize = condition.clauses.iter().map(|clause| clause.tests.len()).sum();
    tests.saturating_mul(now.work / WORK_PER_REVIEW)
}

/// The work that the model has counted itself, since this was last asked.
pub(crate) fn looked_at() -> usize {
    meter::take() / LOOKS_PER_UNIT
}

/// Roughly what else an action with so many events costs in this world, with keeping the result.
pub(crate) fn work(world: &World, action: Option<&Action>, events: usize) -> usize {
    let comparing = |count: usize| count.saturating_mul(count) / COMPARISONS_PER_UNIT;
    // The lists that are copied or read whole, once for an action.
    let mut lists = 0;
    for scheduler in world.schedulers() {
        lists += 1 + scheduler.offers.len() + scheduler.owed.len();
        lists += scheduler.driver.suppressed.len() / LOOKS_PER_UNIT;
    }
    for memory in world.agents().flat_map(|agent| &agent.memory) {
        lists += memory.workload.pending.len() + memory.workload.guest_count();
    }
    // An agent's resources are gone through for each thing that happens to them.
    let (mut largest, mut kinds) = (0, 0);
    for agent in world.master().books.iter().flat_map(|books| books.agents.values()) {
        let total = agent.total.as_slice();
        let own = bulk(total) + comparing(total.len()) + agent.held.len();
        lists += own + agent.orphans.len() / LOOKS_PER_UNIT;
        largest = largest.max(own);
        kinds += total.len();
    }
    // The allocator ranks by all resources.
    if matches!(action, Some(Action::Allocate | Action::Visit(_))) {
        largest = largest.saturating_add(comparing(kinds));
    }
    let repeats = (events / EVENTS_PER_ACTION).max(1);
    (ACTION + largest).saturating_mul(repeats).saturating_add(lists + events * EVENT)
}

/// One for each amount, range, member of a set, reservation and label.
pub(crate) fn bulk(resources: &[Resource]) -> usize {
    let members = |value: &Value| match value {
        Value::Ranges(ranges) => ranges.intervals().len(),
        Value::Set(members) => members.len(),
        _ => 1,
    };
    resources.iter().map(|resource| members(&resource.value).max(1) + resource.marks()).sum()
}

/// The bulk of what the lines of a cluster name.
pub(crate) fn declared(cluster: &Cluster) -> usize {
    cluster.agents.iter().map(|agent| bulk(agent.resources.as_slice())).sum::<usize>()
        + cluster.providers.iter().map(|provider| bulk(&provider.resources)).sum::<usize>()
        + cluster.frameworks.iter().map(|framework| minimums(&framework.info)).sum::<usize>()
}

fn minimums(info: &FrameworkInfo) -> usize {
    info.min_offer.as_deref().unwrap_or_default().iter().map(|it| bulk(it.as_slice())).sum()
}
