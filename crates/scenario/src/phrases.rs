//! The words for each fault. Reading and writing share these tables.

use offerlab_model::{
    Actor, AgentFault, CheckpointFault, Fault, MasterFault, ProviderFault, SchedulerFault, Token,
    Uuid,
};

use crate::TaskVerb;

/// Where a phrase takes the name of an operation.
pub(crate) const OPERATION: &str = "NAME";

const SCHEDULER: &[(&str, SchedulerFault)] = &[
    ("break link", SchedulerFault::BreakLink),
    ("restart", SchedulerFault::Restart),
    ("disconnect", SchedulerFault::Disconnect),
    ("lose master", SchedulerFault::LoseMaster),
    ("redetect", SchedulerFault::Redetect),
    ("abort", SchedulerFault::Abort),
    ("stop", SchedulerFault::Stop { failover: false }),
    ("stop with failover", SchedulerFault::Stop { failover: true }),
    ("uninstall", SchedulerFault::Uninstall),
];

const MASTER: &[(&str, MasterFault)] = &[
    ("crash", MasterFault::Crash),
    ("start", MasterFault::Start),
    ("restart", MasterFault::Restart),
];

const AGENT: &[(&str, AgentFault)] = &[
    ("crash", AgentFault::Crash),
    ("start", AgentFault::Start { new_id: false }),
    ("start with new id", AgentFault::Start { new_id: true }),
    ("restart", AgentFault::Restart { new_id: false }),
    ("restart with new id", AgentFault::Restart { new_id: true }),
    ("break link", AgentFault::BreakLink),
    ("break link to master", AgentFault::BreakLinkToMaster),
    ("break link from master", AgentFault::BreakLinkFromMaster),
    ("redetect", AgentFault::Redetect),
    ("partition", AgentFault::Partition),
    ("heal", AgentFault::Heal),
    ("fail next checkpoint", AgentFault::Checkpoint(CheckpointFault::WriteFails)),
    (
        "crash in next checkpoint after-pending",
        AgentFault::Checkpoint(CheckpointFault::AfterPending),
    ),
    ("crash in next checkpoint after-target", AgentFault::Checkpoint(CheckpointFault::AfterTarget)),
    (
        "crash in next checkpoint before-volumes",
        AgentFault::Checkpoint(CheckpointFault::BeforeVolumes),
    ),
    (
        "crash in next checkpoint before-commit",
        AgentFault::Checkpoint(CheckpointFault::BeforeCommit),
    ),
    ("crash in next checkpoint after-commit", AgentFault::Checkpoint(CheckpointFault::AfterCommit)),
    ("break volumes", AgentFault::BreakVolumes(true)),
    ("repair volumes", AgentFault::BreakVolumes(false)),
    ("report starting", AgentFault::ReportStarting),
    ("report starting once", AgentFault::ReportStartingOnce),
    ("fail tasks on failed publish", AgentFault::FailTasksOnFailedPublish),
];

const PROVIDER: &[(&str, ProviderFault)] = &[
    ("fail next operation", ProviderFault::FailNext { silently: false }),
    ("fail next operation silently", ProviderFault::FailNext { silently: true }),
    ("hold next operation", ProviderFault::HoldNext),
    ("finish operation NAME", ProviderFault::Finish(Token::UNKNOWN)),
    ("fail operation NAME", ProviderFault::Fail { operation: Token::UNKNOWN, silently: false }),
    (
        "fail operation NAME silently",
        ProviderFault::Fail { operation: Token::UNKNOWN, silently: true },
    ),
    ("forget operation NAME", ProviderFault::Forget(Token::UNKNOWN)),
    ("update state", ProviderFault::UpdateState),
    ("break link", ProviderFault::BreakLink),
    ("disconnect", ProviderFault::Disconnect),
    ("reconnect", ProviderFault::Reconnect),
    ("restart", ProviderFault::Restart),
    ("publish blindly", ProviderFault::PublishBlindly(true)),
    ("publish carefully", ProviderFault::PublishBlindly(false)),
    ("start reconciling", ProviderFault::Reconciling(true)),
    ("stop reconciling", ProviderFault::Reconciling(false)),
    ("fail next checkpoint", ProviderFault::FailCheckpoint),
];

pub(crate) const RESUME: &str = "continue operation";

pub(crate) const TASK_VERBS: [(&str, TaskVerb); 4] = [
    ("finish task", TaskVerb::Finish),
    ("fail task", TaskVerb::Fail),
    ("continue launch", TaskVerb::ContinueLaunch),
    ("fail launch", TaskVerb::FailLaunch),
];

/// The faults of an actor that take no amount and no task.
pub(crate) fn faults_of(actor: Actor) -> Vec<(&'static str, Fault)> {
    match actor {
        Actor::Scheduler(name) => {
            SCHEDULER.iter().map(|&(words, f)| (words, Fault::Scheduler(name, f))).collect()
        }
        Actor::Master => MASTER.iter().map(|&(words, f)| (words, Fault::Master(f))).collect(),
        Actor::Agent(name) => {
            AGENT.iter().map(|&(words, f)| (words, Fault::Agent(name, f))).collect()
        }
        Actor::Provider(name) => {
            PROVIDER.iter().map(|&(words, f)| (words, Fault::Provider(name, f))).collect()
        }
    }
}

/// The uuid in a fault that is aimed at an operation.
pub(crate) fn target(fault: &mut Fault) -> Option<&mut Uuid> {
    use ProviderFault::{Fail, Finish, Forget};
    match fault {
        Fault::Provider(_, Finish(operation) | Forget(operation) | Fail { operation, .. }) => {
            Some(operation)
        }
        _ => None,
    }
}
