//! What travels on the links.

use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use crate::token::holds_tokens;
use crate::{
    AgentConfig, AgentId, Call, FrameworkInfo, Link, Map, OfferId, OperationRecord,
    OperationUpdate, Submission, TaskKey, TaskState, TaskUpdate, Uuid, Version,
};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Message {
    // From a scheduler.
    Call(Call),

    // To a scheduler.
    Offer(Arc<Offer>),
    Rescind(OfferId),
    /// An agent was removed, or one of its executors exited.
    Failure {
        agent: AgentId,
        executor: Option<Name>,
    },
    Error(SchedulerError),
    /// Also from an agent to its provider.
    Subscribed,

    // Hop by hop towards the scheduler.
    TaskUpdate(TaskUpdate),
    OperationUpdate(OperationUpdate),

    // From the master to an agent. The first three may go on to a provider.
    ApplyOperation {
        submission: Arc<Submission>,
        version: Version,
    },
    AcknowledgeOperation {
        operation: Uuid,
        status: Uuid,
        provider: Option<Name>,
    },
    /// `framework` is set if a scheduler asked.
    ReconcileOperations {
        framework: Option<Name>,
        operations: Vec<Reconciliation>,
    },
    /// Every reservation and volume. `cause` is for people: the real message names no operation.
    CheckpointResources {
        resources: Resources,
        cause: Option<Arc<Submission>>,
    },
    Launch(Arc<Launch>),
    Kill(TaskKey),
    AcknowledgeTask {
        task: TaskKey,
        uuid: Uuid,
    },
    /// `missing` are the tasks that the master has and the agent did not list.
    Registered {
        again: bool,
        missing: Vec<(Arc<FrameworkInfo>, Name)>,
    },
    /// Healthy pings are not modelled: only one that brings news is sent.
    Ping {
        connected: bool,
    },
    /// Makes an agent that knows the framework resend its unacknowledged task updates.
    UpdateFramework(Arc<FrameworkInfo>),
    ShutdownFramework(Name),
    Shutdown,

    // From an agent to the master.
    Register(Arc<Registration>),
    UpdateAgent(Arc<AgentReport>),
    ExecutorExited(TaskKey),

    // Between an agent and a provider.
    Subscribe,
    UpdateState(Arc<ProviderReport>),
    Publish {
        request: Uuid,
        resources: Resources,
        /// The launch's version of the provider, in the design that sends it.
        stamp: Option<Version>,
    },
    Published {
        request: Uuid,
        ok: bool,
    },
}

holds_tokens!(enum Message {
    Call(call),
    Offer(offer),
    Rescind(offer_id),
    Failure { agent: _, executor: _ },
    Error(_),
    Subscribed,
    TaskUpdate(task_update),
    OperationUpdate(operation_update),
    ApplyOperation { submission, version },
    AcknowledgeOperation { operation, status, provider: _ },
    ReconcileOperations { framework: _, operations },
    CheckpointResources { resources: _, cause },
    Launch(launch),
    Kill(_),
    AcknowledgeTask { task: _, uuid },
    Registered { again: _, missing: _ },
    Ping { connected: _ },
    UpdateFramework(_),
    ShutdownFramework(_),
    Shutdown,
    Register(registration),
    UpdateAgent(agent_report),
    ExecutorExited(_),
    Subscribe,
    UpdateState(provider_report),
    Publish { request, resources: _, stamp },
    Published { request, ok: _ },
});

impl Message {
    /// The uuid of a status that asks to be acknowledged.
    pub fn status_uuid(&self) -> Option<Uuid> {
        match self {
            Self::TaskUpdate(update) => update.uuid,
            Self::OperationUpdate(update) if !update.is_response => update.status.uuid,
            _ => None,
        }
    }

    /// What Mesos calls it on this link: a protobuf message, or the type of a v1 call or event.
    pub fn wire_name(&self, link: Link) -> &'static str {
        let internal =
            |message, http| if link.agent_of_master().is_some() { message } else { http };
        match self {
            Self::Call(call) => call.wire_name(),
            Self::Offer(_) => "OFFERS",
            Self::Rescind(_) => "RESCIND",
            Self::Failure { .. } => "FAILURE",
            Self::Error(_) => "ERROR",
            Self::Subscribed => "SUBSCRIBED",
            Self::TaskUpdate(_) => internal("StatusUpdateMessage", "UPDATE"),
            Self::OperationUpdate(_) => {
                internal("UpdateOperationStatusMessage", "UPDATE_OPERATION_STATUS")
            }
            Self::ApplyOperation { .. } => internal("ApplyOperationMessage", "APPLY_OPERATION"),
            Self::AcknowledgeOperation { .. } => {
                internal("AcknowledgeOperationStatusMessage", "ACKNOWLEDGE_OPERATION_STATUS")
            }
            Self::ReconcileOperations { .. } => {
                internal("ReconcileOperationsMessage", "RECONCILE_OPERATIONS")
            }
            Self::CheckpointResources { .. } => "CheckpointResourcesMessage",
            Self::Launch(launch) if launch.is_group() => "RunTaskGroupMessage",
            Self::Launch(_) => "RunTaskMessage",
            Self::Kill(_) => "KillTaskMessage",
            Self::AcknowledgeTask { .. } => "StatusUpdateAcknowledgementMessage",
            Self::Registered { again: true, .. } => "SlaveReregisteredMessage",
            Self::Registered { .. } => "SlaveRegisteredMessage",
            Self::Ping { .. } => "PingSlaveMessage",
            Self::UpdateFramework(_) => "UpdateFrameworkMessage",
            Self::ShutdownFramework(_) => "ShutdownFrameworkMessage",
            Self::Shutdown => "ShutdownMessage",
            Self::Register(registration) if registration.again => "ReregisterSlaveMessage",
            Self::Register(_) => "RegisterSlaveMessage",
            Self::UpdateAgent(_) => "UpdateSlaveMessage",
            Self::ExecutorExited(_) => "ExitedExecutorMessage",
            Self::Subscribe => "SUBSCRIBE",
            Self::UpdateState(_) => "UPDATE_STATE",
            Self::Publish { .. } => "PUBLISH_RESOURCES",
            Self::Published { .. } => "UPDATE_PUBLISH_RESOURCES_STATUS",
        }
    }

    /// Whether it only steers the resending of statuses. A scenario delivers these by itself.
    pub fn is_routine(&self) -> bool {
        self.is_acknowledgement() || matches!(self, Self::UpdateFramework(_))
    }

    pub fn is_acknowledgement(&self) -> bool {
        match self {
            Self::Call(call) => call.acknowledges().is_some(),
            Self::AcknowledgeOperation { .. } | Self::AcknowledgeTask { .. } => true,
            _ => false,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SchedulerError {
    /// Sent on the old connection when the framework subscribes again.
    FailedOver,
    /// The framework was torn down.
    Removed,
    InvalidRoles,
    /// The master saw a V0 driver's socket close.
    Disconnected,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Offer {
    pub id: OfferId,
    pub framework: Name,
    pub role: Name,
    pub agent: AgentId,
    pub resources: Resources,
}

holds_tokens!(Offer { id, framework: _, role: _, agent: _, resources: _ });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Reconciliation {
    /// The master names an operation by its uuid, a scheduler by its id.
    pub uuid: Option<Uuid>,
    pub id: Option<Name>,
    pub provider: Option<Name>,
}

holds_tokens!(Reconciliation { uuid, id: _, provider: _ });

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Task {
    pub key: TaskKey,
    pub role: Name,
    pub resources: Resources,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Executor {
    pub key: TaskKey,
    pub role: Name,
    pub resources: Resources,
    /// The default executor, which runs task groups, as opposed to a custom one.
    pub runs_groups: bool,
}

/// A `RunTaskMessage`, or with a group's executor a `RunTaskGroupMessage`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Launch {
    pub framework: Arc<FrameworkInfo>,
    pub tasks: Vec<Arc<Task>>,
    /// `None` for a command task, whose executor takes the task's id.
    pub executor: Option<Arc<Executor>>,
    pub launch_executor: bool,
    /// The master's copy of the version of each provider, and under `None` of the agent.
    pub versions: Map<Option<Name>, Version>,
}

holds_tokens!(Launch { framework: _, tasks: _, executor: _, launch_executor: _, versions });

impl Launch {
    pub fn is_group(&self) -> bool {
        self.executor.as_ref().is_some_and(|executor| executor.runs_groups)
    }

    pub fn has_task(&self, task: TaskKey) -> bool {
        self.tasks.iter().any(|member| member.key == task)
    }

    pub(crate) fn executor_key(&self) -> Option<TaskKey> {
        self.executor
            .as_ref()
            .map(|executor| executor.key)
            .or(self.tasks.first().map(|task| task.key))
    }
}

/// A `RegisterSlaveMessage` or `ReregisterSlaveMessage`. It has no operations and no providers.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Registration {
    pub id: AgentId,
    pub again: bool,
    pub config: Arc<AgentConfig>,
    pub checkpointed: Resources,
    pub version: Version,
    pub frameworks: Vec<Arc<FrameworkInfo>>,
    pub tasks: Vec<ReportedTask>,
    pub executors: Vec<Arc<Executor>>,
}

holds_tokens!(Registration {
    id: _,
    again: _,
    config: _,
    checkpointed: _,
    version,
    frameworks: _,
    tasks,
    executors: _,
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ReportedTask {
    pub task: Arc<Task>,
    pub state: TaskState,
    /// The last update that the agent sent for it.
    pub forwarded: Option<(TaskState, Uuid)>,
}

holds_tokens!(ReportedTask { task: _, state: _, forwarded });

/// An `UpdateSlaveMessage`. It has no total for the agent's own resources.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AgentReport {
    pub version: Version,
    pub operations: Vec<OperationRecord>,
    pub providers: Map<Name, ProviderReport>,
}

holds_tokens!(AgentReport { version, operations, providers });

/// An `UPDATE_STATE`, or one provider's part of an [`AgentReport`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProviderReport {
    pub total: Resources,
    pub version: Version,
    pub operations: Vec<OperationRecord>,
}

holds_tokens!(ProviderReport { total: _, version, operations });
