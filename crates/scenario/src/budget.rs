//! What a run may still spend, so that no text can make it take minutes or gigabytes.

use offerlab_model::master::FrameworkRecord;
use offerlab_model::{Action, Cluster, Event, Fact, FrameworkInfo, Offer, World};
use offerlab_resources::{Resource, Value};

use crate::resolve::Obstacle;
use crate::{Branch, Condition, Moment, limits};

/// The work of an action in an empty cluster.
const ACTION: usize = 20;
/// The work of one thing that happens in it, for each level of the shared maps that it changes.
const EVENT: usize = 3;
/// The work for each role or task where all of them are put in place afresh.
const REBUILDING: usize = 8;
/// This many entries count as one where an action only reads them, and often not all.
const READS_PER_UNIT: usize = 8;
/// Looking through steps costs this much less than taking them did.
const WORK_PER_LOOK: usize = 64;
/// An action counts once for every so many things that happen in it.
const EVENTS_PER_ACTION: usize = 4;
/// To add or subtract resources, each is compared with every other.
const COMPARISONS_PER_UNIT: usize = 128;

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
            return Err(Obstacle::limit(message, "Split it into several."));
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
    if spent < most { Ok(()) } else { Err(Obstacle::limit(message(), help)) }
}

/// Each test of a condition looks through the whole history up to `now`.
pub(crate) fn checking(condition: &Condition, now: &Moment) -> usize {
    let tests: usize = condition.clauses.iter().map(|clause| clause.tests.len()).sum();
    tests.saturating_mul(now.work / WORK_PER_LOOK)
}

/// Roughly what an action with these events costs in this world, with keeping the result.
pub(crate) fn work(world: &World, action: Option<&Action>, events: &[Event]) -> usize {
    let comparing = |count: usize| count.saturating_mul(count) / COMPARISONS_PER_UNIT;
    let (mut copied, mut largest, mut kinds, mut roles, mut tasks) = (0, 0, 0, 0, 0);
    let mut read: usize = world.busy_links().into_iter().map(|link| world.queue(link).len()).sum();
    for scheduler in world.schedulers() {
        copied += 1 + scheduler.offers.len() + scheduler.owed.len();
        read += scheduler.driver.suppressed.len();
        roles += scheduler.info.roles.len();
    }
    for memory in world.agents().flat_map(|agent| &agent.memory) {
        // A container is copied with each of its tasks.
        copied += memory.workload.pending.len() + memory.workload.hosts.len();
        tasks += memory.workload.containers.len();
    }
    let books = world.master().books.iter();
    for agent in books.clone().flat_map(|books| books.agents.values()) {
        let total = agent.total.as_slice();
        let own = bulk(total) + comparing(total.len()) + agent.held.len();
        copied += own + agent.operations.len();
        largest = largest.max(own);
        kinds += total.len();
    }
    let frameworks = books.flat_map(|books| books.frameworks.values());
    match action {
        // The allocator ranks by all resources.
        Some(Action::Allocate | Action::Visit(_)) => largest += comparing(kinds),
        Some(Action::Fault(_)) => copied += tasks * REBUILDING,
        Some(Action::Fire { .. }) => {
            read += frameworks.clone().map(|it| it.filters.len()).sum::<usize>()
        }
        _ => {}
    }
    for Event { fact, .. } in events {
        match fact {
            Fact::Offered(offer) => {
                read += frameworks.clone().map(|it| passed_over(it, offer)).sum::<usize>();
            }
            Fact::Revived { roles, .. } | Fact::Suppressed { roles, .. } => copied += roles.len(),
            Fact::FrameworkSubscribed(name) => {
                copied += world.scheduler(*name).map_or(0, |it| it.info.roles.len()) * REBUILDING;
            }
            Fact::FrameworkUpdated(_) | Fact::FrameworkRemoved(_) => copied += roles * REBUILDING,
            Fact::AgentRegistered { .. } => copied += tasks * REBUILDING,
            _ => {}
        }
    }
    let levels = (2 + roles + tasks).ilog2() as usize;
    // An agent's resources are gone through for each thing that happens to them.
    let repeated = (ACTION + largest).saturating_mul((events.len() / EVENTS_PER_ACTION).max(1));
    repeated
        .saturating_add(copied + (read + tasks) / READS_PER_UNIT + events.len() * EVENT * levels)
}

/// The allocator stops at the first role that takes something, and a framework's roles take turns.
fn passed_over(framework: &FrameworkRecord, offer: &Offer) -> usize {
    let is_for_any_role = !offer.resources.iter().all(Resource::is_reserved);
    if framework.info.name == offer.framework && is_for_any_role {
        framework.suppressed.len()
    } else {
        asking(&framework.info)
    }
}

/// To find that nothing more can be offered, each role is tried on each agent that has anything left.
pub(crate) fn finding_no_taker(world: &World) -> usize {
    let Some(books) = &world.master().books else { return 0 };
    let roles: usize = books.frameworks.values().map(|record| asking(&record.info)).sum();
    let agents = books.agents.values().filter(|agent| !agent.available().is_empty());
    roles.saturating_mul(agents.count())
}

fn asking(info: &FrameworkInfo) -> usize {
    info.roles.len().saturating_mul(1 + minimums(info))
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
