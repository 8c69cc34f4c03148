//! Why something crashed, failed, or was ignored, rescinded or dropped.

use std::sync::Arc;

use offerlab_resources::{Name, Resource};

use crate::{Actor, CheckpointFault, Submission, TaskKey, Token, Version};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Crash {
    /// From outside.
    Killed,
    /// A provider dies with its agent.
    WithAgent,
    /// `Slave::apply`, in the master or the agent: an operation's input is not in the total.
    MissingInput {
        submission: Arc<Submission>,
        missing: Box<Resource>,
    },
    /// `Slave::addOperation` or `removeOperation`, in the master or the agent.
    UntrackedProvider(Name),
    /// `Slave::operationStatusAcknowledgement`: the operation has no status to acknowledge.
    NoStatusHistory(Arc<Submission>),
    /// `Master::updateSlave`: a known provider reports a pending operation that is new.
    UnknownPendingOperation(Arc<Submission>),
    /// The master's `Slave::apply`: it cannot tell who owns a zero amount.
    ZeroAmount(Arc<Submission>),
    /// The master's `Slave::addTask` or `Framework::addTask`: it already has a task with this id.
    DuplicateTask(TaskKey),
    /// `HierarchicalAllocatorProcess::recoverResources`: this is given back, and is not booked.
    ReleasedTwice(Box<Resource>),
    /// `HierarchicalAllocatorProcess::updateAllocation`: one CREATE makes this shared volume twice.
    SharedVolumeTwice(Name),
    /// `Master::reconcileKnownSlave`: an agent lacks this task, whose framework has not subscribed
    /// since the failover.
    MissingTaskOfRecoveredFramework(TaskKey),
    /// `Master::acknowledgeOperationStatus`: this id now stands for an operation on another agent.
    OperationOnAnotherAgent(Name),
    /// `StorageLocalResourceProviderProcess::applyCreate`, which takes its agent down.
    CreateOnPool(Name),
    /// `HierarchicalAllocatorProcess::updateFramework`: this role is added or dropped while suppressed.
    RoleChange(Name),
    /// `Master::updateOperationStatus`: the status names no framework and no known operation.
    UnknownStatus,
    /// `HierarchicalAllocatorProcess::updateAllocation`: the operation's framework is not there.
    OrphanFinished(Arc<Submission>),
    /// `Master::__removeSlave`: the agent's record still lists this framework, which is gone.
    DepartedFramework(Name),
    /// `Slave::publishResources`: this executor is back before any provider can be.
    ReturningExecutor(TaskKey),
    /// `Slave::__run`: the executor of an earlier command task with this id still exists.
    ReusedTaskId(TaskKey),
    Checkpoint(CheckpointFault),
    /// `Slave::syncCheckpointedResources` cannot make or remove a volume's directory.
    Volumes,
    /// `Slave::recover` cannot rename a legacy target that is not there. The next start works.
    MissingLegacyTarget,
    ProviderCheckpoint(Name),
    /// `SchedulerProcess::acceptOffers`: an operation has an id.
    OperationIdOnDriver,
    /// The master told it to, since it is marked gone.
    ShutDown,
}

impl Crash {
    /// Whether Mesos itself gave up, as opposed to being stopped.
    pub fn is_abort(&self) -> bool {
        match self {
            Self::Killed | Self::WithAgent | Self::ShutDown => false,
            Self::Checkpoint(point) => *point == CheckpointFault::WriteFails,
            _ => true,
        }
    }
}

/// Why a message or call had no effect, or was not passed on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ignored {
    FrameworkNotSubscribed,
    /// The release has no such call.
    UnknownCall,
    /// A role that is invalid, or that the framework does not have, voids the whole call.
    BadRole(Name),
    UnknownOffer(Token),
    AgentNotRegistered,
    AgentDisconnected,
    /// After a failover the master says nothing about a task until the agents are back.
    AgentsRecovering,
    WrongAgent,
    NothingChanged,
    NothingTracked,
    /// The status is not forwarded, since the operation has no id.
    NoOperationId,
    /// An orphan's status waits for its framework to come back.
    AwaitingFramework,
    UnknownOperation,
    UnknownStatus,
    UnknownFramework,
    UnknownExecutor,
    UnknownPublish,
    /// Asked to reconcile an operation that it knows, an owner says nothing.
    KnownOperation,
    ProviderNotSubscribed,
    ProviderGone,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RescindCause {
    /// An `UpdateSlaveMessage` voids every offer that holds provider resources.
    ProviderUpdate,
    AgentLost,
    VolumeDestroyed,
    Operator,
    RoleRemoved,
    /// A V0 driver has aborted, or has re-registered.
    FrameworkLeft,
    Timeout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    Unreachable,
    Gone,
    /// The machine registered under a new id.
    Replaced,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FailCause {
    Injected,
    MissingInput(Box<Resource>),
    NotAMountDisk,
    /// A provider outside the agent could not store it.
    Checkpoint,
    /// This part of a split RESERVE did not finish.
    Part(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DropCause {
    NotReady,
    Reconciling,
    VersionMismatch {
        stamped: Version,
        current: Version,
    },
    /// A guarded agent lacks its input or its provider, where a shipped one aborts.
    Inapplicable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LaunchRejection {
    GarbageCollection,
    /// `current` is the agent's copy, which it lacks for a provider that is not subscribed.
    VersionMismatch {
        owner: Actor,
        stamped: Option<Version>,
        current: Option<Version>,
    },
    NotCheckpointed(Box<Resource>),
    /// It waited behind this operation, which did not finish.
    EarlierOperation(Name),
    ExecutorExists,
    ExecutorMissing,
}
