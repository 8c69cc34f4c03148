//! What each entry of the fault menus costs.

use offerlab_model::scheduler::Connection;
use offerlab_model::{
    Action, AgentFault, Fault, MasterFault, ProviderFault, SchedulerFault, World,
};
use offerlab_scenario::plan::FaultKind;

use crate::moves::{Cost, Cue};

pub(crate) fn cost(world: &World, action: &Action) -> Cost {
    let kind = |kind| Cost::Fault(kind, Cue::NONE);
    match *action {
        Action::EndTask { .. } => kind(FaultKind::Task),
        Action::Fault(Fault::Master(MasterFault::Start)) => Cost::Repair,
        Action::Fault(Fault::Master(_)) => kind(FaultKind::Restart),
        Action::Fault(Fault::Scheduler(name, fault)) => {
            let is_lost =
                world.scheduler(name).is_some_and(|s| s.connection == Connection::Searching);
            match fault {
                SchedulerFault::Redetect if is_lost => Cost::Repair,
                SchedulerFault::Uninstall => Cost::Optional,
                SchedulerFault::Restart => kind(FaultKind::Restart),
                SchedulerFault::Abort | SchedulerFault::Stop { .. } => kind(FaultKind::Operator),
                _ => kind(FaultKind::Link),
            }
        }
        Action::Fault(Fault::Agent(name, fault)) => {
            let pending = world.agent(name).map_or(&[][..], |agent| agent.pending());
            of_agent(fault, pending.iter().any(|one| one.operation().is_some()))
        }
        Action::Fault(Fault::Provider(_, fault)) => of_provider(fault),
        _ => kind(FaultKind::Operator),
    }
}

fn of_agent(fault: AgentFault, has_waiting_operation: bool) -> Cost {
    use AgentFault::*;
    match fault {
        Start { new_id: false } | Heal | BreakVolumes(false) => Cost::Repair,
        Start { .. } | Restart { .. } | Crash => Cost::Fault(FaultKind::Restart, Cue::NONE),
        BreakLink | Redetect | Partition => Cost::Fault(FaultKind::Link, Cue::NONE),
        // With nothing on its way to the master, these do nothing or what `BreakLink` does.
        BreakLinkToMaster | BreakLinkFromMaster => Cost::Fault(FaultKind::Link, Cue::SENT),
        ReportStarting | ReportStartingOnce | FailTasksOnFailedPublish => Cost::Optional,
        FailGarbageWait(_) => Cost::Fault(FaultKind::Task, Cue::NONE),
        Checkpoint(_) | BreakVolumes(true) => Cost::Fault(
            FaultKind::Disk,
            if has_waiting_operation { Cue::NONE } else { Cue::OPERATION },
        ),
    }
}

fn of_provider(fault: ProviderFault) -> Cost {
    use ProviderFault::*;
    let (kind, cue) = match fault {
        Reconnect | Finish(_) | Reconciling(false) | PublishBlindly(false) => return Cost::Repair,
        FailNext { silently: false } => (FaultKind::Provider, Cue::OPERATION),
        Fail { silently: false, .. } => (FaultKind::Provider, Cue::NONE),
        Grow(_) | Shrink(_) | UpdateState => (FaultKind::Capacity, Cue::NONE),
        Reconciling(true) => (FaultKind::Capacity, Cue::OPERATION),
        BreakLink | Disconnect => (FaultKind::Link, Cue::NONE),
        Restart => (FaultKind::Restart, Cue::NONE),
        FailCheckpoint => (FaultKind::Disk, Cue::OPERATION),
        FailNext { .. } | HoldNext => (FaultKind::Quirk, Cue::OPERATION),
        Fail { .. } | Forget(_) => (FaultKind::Quirk, Cue::NONE),
        PublishBlindly(true) => (FaultKind::Quirk, Cue::PUBLISH),
    };
    Cost::Fault(kind, cue)
}
