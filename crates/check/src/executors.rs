//! What an executor may do either way. Each choice is free, and is offered only where it can matter.

use offerlab_model::agent::{Agent, Wait};
use offerlab_model::{Action, AgentFault, Fault, TaskState};

pub(crate) fn choices(agent: &Agent) -> Vec<Action> {
    let Some(memory) = &agent.memory else { return Vec::new() };
    let workload = &memory.workload;
    let waiting = workload.pending.iter().filter(|one| one.wait != Wait::GarbageCollection);
    let queued = workload.tasks().filter(|one| one.state == TaskState::Staging);
    let about_to_start: Vec<_> = (waiting.filter_map(|one| Some(one.launch()?.tasks.first()?.key)))
        .chain(queued.map(|one| one.task.key))
        .collect();
    let mut choices = Vec::new();
    // It matters even to rules that ignore it: TASK_RUNNING waits behind it, and can then tell
    // the master of the task's end before the scheduler hears.
    if !agent.quirks.will_report_starting() && !about_to_start.is_empty() {
        choices.push(AgentFault::ReportStartingOnce);
    }
    let shares_executor = workload.containers.values().any(|container| {
        container.executor.is_some()
            && container.tasks.iter().any(|one| one.state == TaskState::Running)
    });
    if !agent.quirks.fails_tasks_on_failed_publish
        && shares_executor
        && !about_to_start.is_empty()
        && !agent.local_providers.is_empty()
    {
        choices.push(AgentFault::FailTasksOnFailedPublish);
    }
    let action = |fault| Action::Fault(Fault::Agent(agent.config.name, fault));
    choices.into_iter().map(action).collect()
}
