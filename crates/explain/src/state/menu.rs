//! What can be done to an actor, and the automatic actions that are left to the user.

use offerlab_model::{Action, Actor, AgentFault, CheckpointFault, Design, Fault, MasterFault};
use offerlab_model::{OperatorCall, ProviderFault, SchedulerFault};
use offerlab_scenario::{Automatic, CallSpec, Moment, Step};

use super::variants;
use crate::amount;

#[derive(Clone, Debug, PartialEq)]
pub struct MenuItem {
    /// A heading. The items of a group are adjacent.
    pub group: &'static str,
    pub label: String,
    pub hint: String,
    pub step: Step,
}

const REPAIR: &str = "Repair";
const HELD: &str = "Held operations";
const OPERATIONS: &str = "Operations";
const CAPACITY: &str = "Capacity";
const TASKS: &str = "Tasks";
const PROCESS: &str = "Process";
const CONNECTION: &str = "Connection";
const DISK: &str = "Disk";
const CRASH_POINTS: &str = "Crash in the next checkpoint";
const OPERATOR: &str = "Operator";
const UNLIKE: &str = "Unlike the storage provider";

/// The most useful first.
const GROUPS: [&str; 11] = [
    REPAIR,
    HELD,
    OPERATIONS,
    CAPACITY,
    PROCESS,
    CONNECTION,
    TASKS,
    DISK,
    CRASH_POINTS,
    OPERATOR,
    UNLIKE,
];

/// A group, a label and a hint. `{}` in the label stands for a task, an operation or an amount.
type Words = (&'static str, &'static str, &'static str);

/// The faults and repairs that are possible now.
pub fn menu(now: &Moment, actor: Actor) -> Vec<MenuItem> {
    let mut actions = now.world.resizes(actor);
    actions.extend(now.world.disturbances(actor));
    let items: Vec<_> = actions.iter().filter_map(|action| item(now, action)).collect();
    let in_group = |group| items.iter().filter(move |item| item.group == group).cloned();
    GROUPS.into_iter().flat_map(in_group).collect()
}

/// The held automatic actions that can be taken now.
pub fn by_hand(now: &Moment) -> Vec<MenuItem> {
    let (world, mut actions) = (&now.world, Vec::new());
    if now.held.contains(Automatic::Operations) {
        actions.extend(world.operation_waits());
    }
    if now.held.contains(Automatic::Launches) {
        actions.extend(world.launch_waits());
    }
    if now.held.contains(Automatic::Acknowledgements) {
        actions.extend(world.acknowledgements());
    }
    if now.held.contains(Automatic::Allocation) {
        actions.extend(world.allocation());
    }
    let mut items: Vec<_> = actions.iter().filter_map(|action| item(now, action)).collect();
    items.dedup();
    items
}

fn item(now: &Moment, action: &Action) -> Option<MenuItem> {
    let step = now.describe(action)?;
    let subject = match step {
        Step::Task { task, .. } => task.name.to_string(),
        Step::Resume { operation, .. } => operation.name.to_string(),
        Step::Fault { operation: Some(name), .. }
        | Step::Call { call: CallSpec::Acknowledge { subject: name, .. }, .. } => name.to_string(),
        Step::Fault {
            fault: Fault::Provider(name, ProviderFault::Grow(by) | ProviderFault::Shrink(by)),
            ..
        } => amount::size(&now.world.provider(name)?.config.resources.first()?.name, by),
        _ => String::new(),
    };
    let (group, label, hint) = match *action {
        Action::Fault(Fault::Scheduler(_, fault @ SchedulerFault::Uninstall)) => {
            let (label, hint) = variants::driver_words(fault);
            (OPERATOR, label, hint)
        }
        Action::Fault(Fault::Scheduler(name, fault))
            if now.world.scheduler(name)?.info.api.is_driver() =>
        {
            use SchedulerFault::*;
            let (label, hint) = variants::driver_words(fault);
            let keeps_running = matches!(fault, Redetect | LoseMaster | BreakLink);
            (if keeps_running { CONNECTION } else { PROCESS }, label, hint)
        }
        Action::Fault(Fault::Scheduler(name, SchedulerFault::Restart))
            if now.world.scheduler(name)?.rules.is_some() =>
        {
            (PROCESS, "Restart", "A new process has only what its rules store.")
        }
        Action::Fault(Fault::Scheduler(name, fault)) if now.world.scheduler(name)?.is_program => {
            let hint = "Its event stream closes, with whatever was on it.";
            (fault == SchedulerFault::BreakLink).then_some((CONNECTION, "Cut its stream", hint))?
        }
        _ => words(action)?,
    };
    let hint = match (action, now.world.design()) {
        (&Action::Fault(fault), design) if design.differences(Design::SHIPPED).next().is_some() => {
            variants::design_hint(design, fault).unwrap_or(hint)
        }
        _ => hint,
    };
    Some(MenuItem { group, label: label.replace("{}", &subject), hint: hint.to_owned(), step })
}

#[rustfmt::skip]
fn words(action: &Action) -> Option<Words> {
    use SchedulerFault::*;
    Some(match *action {
        Action::Allocate => ("Allocation", "Run the allocator", "The master offers what is free."),
        Action::Acknowledge { .. } =>
            ("Acknowledgements", "Acknowledge {}", "Until then, the status is sent again."),
        Action::Continue { .. } =>
            ("Launches", "Continue launching {}", "The agent checks it after its two waits."),
        Action::Resume { .. } =>
            ("Operations", "Continue {}", "It waits to cancel garbage collection."),
        Action::EndTask { failed: false, .. } => (TASKS, "Finish {}", "It exits with success."),
        Action::EndTask { .. } => (TASKS, "Fail {}", "It exits with an error."),
        Action::Operator(OperatorCall::MarkAgentGone(_)) =>
            (OPERATOR, "Mark as gone", "It is shut down, and its id can never return."),
        Action::Operator(OperatorCall::MarkProviderGone(_)) =>
            (OPERATOR, "Mark as gone", "Refused while the agent counts resources of it."),
        Action::Fault(Fault::Scheduler(_, BreakLink)) =>
            (CONNECTION, "Break the connection", "It loses its offers, and subscribes again."),
        Action::Fault(Fault::Scheduler(_, Disconnect)) =>
            (CONNECTION, "Disconnect", "It stays away until you subscribe it."),
        Action::Fault(Fault::Scheduler(_, Restart)) =>
            (PROCESS, "Restart", "A new process subscribes as the same framework."),
        Action::Fault(Fault::Master(MasterFault::Start)) =>
            (REPAIR, "Start", "It knows only which agents to expect."),
        Action::Fault(Fault::Master(MasterFault::Restart)) =>
            (PROCESS, "Fail over", "The new master has no offers and no speculation."),
        Action::Fault(Fault::Master(MasterFault::Crash)) =>
            (PROCESS, "Crash", "It stays down until you start it. Tasks run on."),
        Action::Fault(Fault::Agent(_, fault)) => agent_words(fault),
        Action::Fault(Fault::Provider(_, fault)) => provider_words(fault),
        _ => return None,
    })
}

#[rustfmt::skip]
fn agent_words(fault: AgentFault) -> Words {
    use {AgentFault::*, CheckpointFault::*};
    match fault {
        Start { new_id: false } => (REPAIR, "Start", "It reads its checkpoint, and re-registers."),
        Start { .. } => (REPAIR, "Start with a new id", "Its own reservations stay. Tasks do not."),
        Heal => (REPAIR, "Heal the partition", "Messages get through again."),
        BreakVolumes(false) => (REPAIR, "Repair volumes", "It can make their directories again."),
        Restart { new_id: false } => (PROCESS, "Restart", "It returns with a new version."),
        Restart { .. } => (PROCESS, "Restart with a new id", "Its own reservations stay. Tasks do not."),
        Crash => (PROCESS, "Crash", "It stays down, with its providers, until you start it."),
        BreakLink => (CONNECTION, "Break the connection", "What is in flight is lost. It re-registers."),
        BreakLinkToMaster => (CONNECTION, "Break only its own socket", "What it has sent is lost. Nobody notices."),
        BreakLinkFromMaster => (CONNECTION, "Break only the master's socket", "What it has sent still arrives."),
        ReportStartingOnce => (TASKS, "Report TASK_STARTING once", "It comes before the next TASK_RUNNING."),
        ReportStarting => (TASKS, "Report TASK_STARTING", "It comes before each TASK_RUNNING."),
        FailTasksOnFailedPublish => (TASKS, "Fail tasks on a failed publish", "A running task gets TASK_FAILED."),
        Partition => (CONNECTION, "Cut off from the master", "Neither notices until pings time out."),
        Redetect => (CONNECTION, "Re-register", "The master adopts what the agent has stored."),
        FailGarbageWait(_) => (TASKS, "Fail the launch of {}", "Garbage collection cannot be cancelled."),
        BreakVolumes(true) => (DISK, "Break volumes", "It aborts when it makes or removes one."),
        Checkpoint(WriteFails) =>
            (DISK, "Fail the next checkpoint", "It aborts in an operation on its own resources."),
        Checkpoint(AfterPending) =>
            (CRASH_POINTS, "After the pending operation", "Only a CREATE or DESTROY is stored by then."),
        Checkpoint(AfterTarget) =>
            (CRASH_POINTS, "After the target file", "The result is written, but not committed."),
        Checkpoint(BeforeVolumes) =>
            (CRASH_POINTS, "Before the volumes", "Both target files are written."),
        Checkpoint(BeforeCommit) =>
            (CRASH_POINTS, "Before the commit", "Only the legacy file is renamed into place."),
        Checkpoint(AfterCommit) =>
            (CRASH_POINTS, "After the commit", "All is stored, but no status has been sent."),
    }
}

#[rustfmt::skip]
fn provider_words(fault: ProviderFault) -> Words {
    use ProviderFault::*;
    match fault {
        Reconnect => (REPAIR, "Reconnect", "It subscribes, and reports with a new version."),
        Reconciling(false) => (REPAIR, "Stop reconciling", "It takes operations on its pools again."),
        PublishBlindly(false) => (REPAIR, "Publish carefully", "It refuses what it does not have."),
        Finish(_) => (HELD, "Finish {}", "It applies the operation at last."),
        Fail { silently: false, .. } => (HELD, "Fail {}", "It reports OPERATION_FAILED."),
        FailNext { silently: false } =>
            (OPERATIONS, "Fail the next operation", "If it was speculated, UPDATE_STATE rolls it back."),
        Reconciling(true) => (OPERATIONS, "Start reconciling", "It drops operations on its pools."),
        Grow(_) => (CAPACITY, "Grow by {}", "Operations on their way become stale."),
        Shrink(_) => (CAPACITY, "Shrink by {}", "Operations on their way become stale."),
        UpdateState => (CAPACITY, "Send UPDATE_STATE", "The same total, with a new version."),
        BreakLink => (CONNECTION, "Break the connection", "What is in flight is lost. It subscribes again."),
        Restart => (PROCESS, "Restart", "It keeps only what it has stored. Its agent stays up."),
        Disconnect => (CONNECTION, "Disconnect", "Its resources vanish until it reconnects."),
        FailCheckpoint => (DISK, "Fail the next checkpoint", "It takes its agent down with it."),
        Fail { .. } => (UNLIKE, "Fail {} silently", "With no UPDATE_STATE, nothing is rolled back."),
        Forget(_) => (UNLIKE, "Forget {}", "It sends UPDATE_STATE, and no status."),
        FailNext { .. } =>
            (UNLIKE, "Fail the next operation silently", "With no UPDATE_STATE, nothing is rolled back."),
        HoldNext => (UNLIKE, "Hold the next operation", "It stays pending until you decide."),
        PublishBlindly(true) => (UNLIKE, "Publish blindly", "A task can start on a false reservation."),
    }
}
