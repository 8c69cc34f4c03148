//! The calls of the v1 scheduler API, which the V0 driver sends too.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::Name;

use crate::token::holds_tokens;
use crate::{AgentId, FrameworkInfo, Millis, OfferId, Operation, Uuid};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Call {
    Subscribe {
        info: Arc<FrameworkInfo>,
        suppressed: BTreeSet<Name>,
    },
    UpdateFramework {
        roles: BTreeSet<Name>,
        suppressed: BTreeSet<Name>,
        /// Set if more changes than the roles: see [`FrameworkInfo::with_traits_of`].
        traits: Option<Arc<FrameworkInfo>>,
    },
    Teardown,
    /// From a V0 driver that has aborted.
    Deactivate,
    Accept(Accept),
    /// `refuse` is `Filters.refuse_seconds`. Without it the filter lasts five seconds.
    Decline {
        offers: Vec<OfferId>,
        refuse: Option<Millis>,
    },
    /// No role means all of them.
    Suppress(BTreeSet<Name>),
    Revive(BTreeSet<Name>),
    Kill(TaskQuery),
    /// An empty list asks about everything that the master tracks.
    Reconcile(Vec<TaskQuery>),
    ReconcileOperations(Vec<OperationQuery>),
    Acknowledge {
        agent: AgentId,
        task: Name,
        uuid: Uuid,
    },
    AcknowledgeOperation {
        agent: AgentId,
        provider: Option<Name>,
        id: Name,
        uuid: Uuid,
    },
}

holds_tokens!(enum Call {
    Subscribe { info: _, suppressed: _ },
    UpdateFramework { roles: _, suppressed: _, traits: _ },
    Teardown,
    Deactivate,
    Accept(accept),
    Decline { offers, refuse: _ },
    Suppress(_),
    Revive(_),
    Kill(_),
    Reconcile(_),
    ReconcileOperations(_),
    Acknowledge { agent: _, task: _, uuid },
    AcknowledgeOperation { agent: _, provider: _, id: _, uuid },
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Accept {
    pub offers: Vec<OfferId>,
    pub operations: Vec<Operation>,
    /// As in [`Call::Decline`].
    pub refuse: Option<Millis>,
}

holds_tokens!(Accept { offers, operations: _, refuse: _ });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TaskQuery {
    pub task: Name,
    pub agent: Option<AgentId>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OperationQuery {
    pub id: Name,
    pub agent: Option<AgentId>,
    pub provider: Option<Name>,
}

impl Call {
    pub fn wire_name(&self) -> &'static str {
        match self {
            Self::Subscribe { .. } => "SUBSCRIBE",
            Self::UpdateFramework { .. } => "UPDATE_FRAMEWORK",
            Self::Teardown => "TEARDOWN",
            Self::Deactivate => "DeactivateFrameworkMessage",
            Self::Accept(_) => "ACCEPT",
            Self::Decline { .. } => "DECLINE",
            Self::Suppress(_) => "SUPPRESS",
            Self::Revive(_) => "REVIVE",
            Self::Kill(_) => "KILL",
            Self::Reconcile(_) => "RECONCILE",
            Self::ReconcileOperations(_) => "RECONCILE_OPERATIONS",
            Self::Acknowledge { .. } => "ACKNOWLEDGE",
            Self::AcknowledgeOperation { .. } => "ACKNOWLEDGE_OPERATION_STATUS",
        }
    }

    /// The status that an acknowledgement is for.
    pub fn acknowledges(&self) -> Option<Uuid> {
        match self {
            Self::Acknowledge { uuid, .. } | Self::AcknowledgeOperation { uuid, .. } => Some(*uuid),
            _ => None,
        }
    }
}
