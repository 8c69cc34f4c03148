//! The truth about resources, which only their owners have.

use offerlab_model::agent::Agent;
use offerlab_model::{Task, TaskKey, TaskState, World};
use offerlab_resources::{Name, Resources};

/// What the agent has now, or would read back if it started.
pub(super) fn own_total(agent: &Agent) -> Resources {
    if let Some(memory) = &agent.memory {
        return memory.own.clone();
    }
    let target = agent.stored.target.as_ref().map(|target| &target.state);
    let stored = target.or(agent.stored.committed.as_ref());
    let total = stored.and_then(|state| agent.config.resources.with_checkpointed(&state.resources));
    total.unwrap_or_else(|| agent.config.resources.clone())
}

/// Of an agent and its providers.
pub(super) fn total(world: &World, agent: Name) -> Resources {
    let mut total = world.agent(agent).map(own_total).unwrap_or_default();
    for provider in world.providers_of(agent).filter(|provider| !provider.stored.removed) {
        total += &provider.stored.total;
    }
    total
}

pub(crate) fn running(agent: &Agent) -> impl Iterator<Item = &Task> {
    let tasks = agent.memory.iter().flat_map(|memory| memory.workload.tasks());
    tasks.filter(|task| task.state == TaskState::Running).map(|task| &*task.task)
}

/// A task that has passed the agent's checks.
pub(super) fn task(world: &World, agent: Name, key: TaskKey) -> Option<&Task> {
    let mut tasks = world.agent(agent)?.memory.as_ref()?.workload.tasks();
    tasks.find(|task| task.task.key == key).map(|task| &*task.task)
}

/// What running tasks and their executors use.
pub(super) fn in_use(agent: &Agent) -> Resources {
    let containers = agent.memory.iter().flat_map(|memory| memory.workload.containers.values());
    let executors =
        containers.filter(|c| c.started && !c.exited).filter_map(|c| c.executor.as_ref());
    let of_executors = executors.flat_map(|executor| &executor.resources);
    running(agent).flat_map(|task| &task.resources).chain(of_executors).collect()
}
