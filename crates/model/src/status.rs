//! Task and operation statuses, with their names in Mesos's v1 API.

use offerlab_resources::{Name, Resources};

use crate::token::holds_tokens;
use crate::{AgentId, TaskKey, Uuid, Version, named_enum};

named_enum!(TaskState {
    Staging = "TASK_STAGING",
    Starting = "TASK_STARTING",
    Running = "TASK_RUNNING",
    Finished = "TASK_FINISHED",
    Failed = "TASK_FAILED",
    Killed = "TASK_KILLED",
    Error = "TASK_ERROR",
    Lost = "TASK_LOST",
    Dropped = "TASK_DROPPED",
    Unreachable = "TASK_UNREACHABLE",
    Gone = "TASK_GONE",
    GoneByOperator = "TASK_GONE_BY_OPERATOR",
    Unknown = "TASK_UNKNOWN",
});

impl TaskState {
    pub fn is_terminal(self) -> bool {
        !matches!(
            self,
            Self::Staging | Self::Starting | Self::Running | Self::Unreachable | Self::Unknown
        )
    }
}

named_enum!(Reason {
    AgentDisconnected = "REASON_AGENT_DISCONNECTED",
    AgentRemoved = "REASON_AGENT_REMOVED",
    AgentRemovedByOperator = "REASON_AGENT_REMOVED_BY_OPERATOR",
    AgentReregistered = "REASON_AGENT_REREGISTERED",
    AgentRestarted = "REASON_AGENT_RESTARTED",
    ContainerLaunchFailed = "REASON_CONTAINER_LAUNCH_FAILED",
    ContainerUpdateFailed = "REASON_CONTAINER_UPDATE_FAILED",
    ExecutorTerminated = "REASON_EXECUTOR_TERMINATED",
    GcError = "REASON_GC_ERROR",
    InvalidOffers = "REASON_INVALID_OFFERS",
    MasterDisconnected = "REASON_MASTER_DISCONNECTED",
    Reconciliation = "REASON_RECONCILIATION",
    ResourcesUnknown = "REASON_RESOURCES_UNKNOWN",
    TaskGroupInvalid = "REASON_TASK_GROUP_INVALID",
    TaskInvalid = "REASON_TASK_INVALID",
    TaskKilledDuringLaunch = "REASON_TASK_KILLED_DURING_LAUNCH",
});

named_enum!(Source {
    Master = "SOURCE_MASTER",
    Agent = "SOURCE_AGENT",
    Executor = "SOURCE_EXECUTOR",
});

named_enum!(OperationState {
    Pending = "OPERATION_PENDING",
    Finished = "OPERATION_FINISHED",
    Failed = "OPERATION_FAILED",
    Error = "OPERATION_ERROR",
    Dropped = "OPERATION_DROPPED",
    Unreachable = "OPERATION_UNREACHABLE",
    GoneByOperator = "OPERATION_GONE_BY_OPERATOR",
    Recovering = "OPERATION_RECOVERING",
    Unknown = "OPERATION_UNKNOWN",
});

impl OperationState {
    pub fn is_terminal(self) -> bool {
        !matches!(self, Self::Pending | Self::Unreachable | Self::Recovering | Self::Unknown)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskUpdate {
    pub task: TaskKey,
    pub agent: Option<AgentId>,
    pub state: TaskState,
    pub reason: Option<Reason>,
    pub source: Source,
    /// Set if the update is resent until it is acknowledged.
    pub uuid: Option<Uuid>,
    /// The agent's newest state, which may be ahead of the stream. The master's books follow it.
    pub latest: Option<TaskState>,
}

holds_tokens!(TaskUpdate { task: _, agent: _, state: _, reason: _, source: _, uuid, latest: _ });

impl TaskUpdate {
    /// An update that the master makes up. It is sent once and never acknowledged.
    pub(crate) fn from_master(
        task: TaskKey,
        agent: Option<AgentId>,
        state: TaskState,
        reason: Reason,
    ) -> Self {
        Self {
            task,
            agent,
            state,
            reason: Some(reason),
            source: Source::Master,
            uuid: None,
            latest: None,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OperationStatus {
    pub state: OperationState,
    /// Set if the status is resent until it is acknowledged.
    pub uuid: Option<Uuid>,
    /// What a finished CREATE_DISK or DESTROY_DISK produced.
    pub converted: Resources,
    /// The owner's new version, in the designs where a success changes it.
    pub version: Option<Version>,
}

holds_tokens!(OperationStatus { state: _, uuid, converted: _, version });

impl OperationStatus {
    /// A status that is sent at most once.
    pub fn once(state: OperationState) -> Self {
        Self { state, uuid: None, converted: Resources::new(), version: None }
    }

    pub(crate) fn reliable(state: OperationState, uuid: Uuid) -> Self {
        Self { uuid: Some(uuid), ..Self::once(state) }
    }

    pub(crate) fn without_uuid(&self) -> Self {
        Self { uuid: None, ..self.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OperationUpdate {
    pub framework: Option<Name>,
    /// The id that the scheduler gave, if it gave one and the sender knows it.
    pub id: Option<Name>,
    /// The master's own id for the operation.
    pub operation: Option<Uuid>,
    pub agent: Option<AgentId>,
    pub provider: Option<Name>,
    pub status: OperationStatus,
    /// It is in the HTTP response to RECONCILE_OPERATIONS, and is no event. Nobody resends it.
    pub is_response: bool,
    /// It is one of several answers to an implicit reconciliation, whose order is arbitrary.
    pub is_listed: bool,
}

holds_tokens!(OperationUpdate {
    framework: _,
    id: _,
    operation,
    agent: _,
    provider: _,
    status,
    is_response: _,
    is_listed: _,
});

impl OperationUpdate {
    /// An update that says nothing but its state.
    pub(crate) fn bare(state: OperationState) -> Self {
        Self {
            framework: None,
            id: None,
            operation: None,
            agent: None,
            provider: None,
            status: OperationStatus::once(state),
            is_response: false,
            is_listed: false,
        }
    }
}
