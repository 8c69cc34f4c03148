//! The configuration that a world starts from.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, Resources, Scalar};

use crate::rules::Rules;
use crate::scheduler::Api;
use crate::{Actor, Design, Map, Millis};

/// Every actor has a name of its own, and every provider names one of the agents.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cluster {
    pub design: Design,
    pub master: MasterConfig,
    pub agents: Vec<AgentConfig>,
    pub providers: Vec<ProviderConfig>,
    pub frameworks: Vec<FrameworkConfig>,
}

impl Cluster {
    /// Frameworks, the master, then each agent followed by its providers.
    pub fn actors(&self) -> Vec<Actor> {
        let mut actors: Vec<_> =
            self.frameworks.iter().map(|f| Actor::Scheduler(f.info.name)).collect();
        actors.push(Actor::Master);
        for agent in &self.agents {
            actors.push(Actor::Agent(agent.name));
            let providers = self.providers.iter().filter(|provider| provider.agent == agent.name);
            actors.extend(providers.map(|provider| Actor::Provider(provider.name)));
        }
        actors
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct MasterConfig {
    pub offer_timeout: Option<Millis>,
    /// Role weights for DRF. The default is 1.
    pub weights: Map<Name, Scalar>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AgentCapability {
    HierarchicalRole,
    ReservationRefinement,
    ResizeVolume,
    OperationFeedback,
    /// Without it, an agent takes whole sets. The design decides this, so no scenario lists it.
    ResourceProvider,
}

impl AgentCapability {
    pub const ALL: [Self; 4] = [
        Self::HierarchicalRole,
        Self::ReservationRefinement,
        Self::ResizeVolume,
        Self::OperationFeedback,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::HierarchicalRole => "HIERARCHICAL_ROLE",
            Self::ReservationRefinement => "RESERVATION_REFINEMENT",
            Self::ResizeVolume => "RESIZE_VOLUME",
            Self::OperationFeedback => "AGENT_OPERATION_FEEDBACK",
            Self::ResourceProvider => "RESOURCE_PROVIDER",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AgentConfig {
    pub name: Name,
    /// Its own resources: unreserved or statically reserved, and none from a provider.
    pub resources: Resources,
    pub lacks: Vec<AgentCapability>,
    /// Whether all its executors use the HTTP API. Otherwise only those of task groups do.
    pub http_executors: bool,
}

impl AgentConfig {
    pub fn new(name: Name, resources: Resources) -> Self {
        Self { name, resources, lacks: Vec::new(), http_executors: false }
    }

    /// Whether the master sends it every reservation and volume, in place of single operations.
    pub fn takes_whole_sets(&self) -> bool {
        self.lacks.contains(&AgentCapability::ResourceProvider)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ProviderConfig {
    pub name: Name,
    pub agent: Name,
    /// Each carries the provider's name. The first is the pool that grows and shrinks.
    pub resources: Vec<offerlab_resources::Resource>,
    /// It is the stand-in of the recordings, which fails a CREATE on a pool where Mesos's storage
    /// provider aborts.
    pub scripted: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FrameworkConfig {
    pub info: Arc<FrameworkInfo>,
    /// Whether it waits to be told to subscribe.
    pub offline: bool,
    /// The roles that its first SUBSCRIBE suppresses.
    pub suppressed: BTreeSet<Name>,
    /// It has no work, and declines each offer on arrival with this filter.
    pub idle: Option<Millis>,
    pub rules: Option<Rules>,
    /// A real program drives it, so it neither subscribes nor acknowledges by itself.
    pub is_program: bool,
}

impl FrameworkConfig {
    /// One that is subscribed from the start, and whose calls are made by hand.
    pub fn new(info: FrameworkInfo) -> Self {
        Self {
            info: Arc::new(info),
            offline: false,
            suppressed: BTreeSet::new(),
            idle: None,
            rules: None,
            is_program: false,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FrameworkInfo {
    pub name: Name,
    pub roles: BTreeSet<Name>,
    pub api: Api,
    pub principal: Option<Name>,
    pub checkpoint: bool,
    pub partition_aware: bool,
    pub shared_resources: bool,
    pub reservation_refinement: bool,
    pub gpu_resources: bool,
    pub failover_timeout: Millis,
    /// Replaces the master's minimum offer. An offer must reach one of these.
    pub min_offer: Option<Vec<Resources>>,
}

impl FrameworkInfo {
    /// Mesos defaults to 0, which would make every broken connection a teardown.
    pub const DEFAULT_FAILOVER_TIMEOUT: Millis = Millis::seconds(7 * 24 * 3600);

    pub fn new(name: Name, roles: BTreeSet<Name>) -> Self {
        Self {
            name,
            roles,
            api: Api::Http,
            principal: None,
            checkpoint: false,
            partition_aware: false,
            shared_resources: false,
            reservation_refinement: false,
            gpu_resources: false,
            failover_timeout: Self::DEFAULT_FAILOVER_TIMEOUT,
            min_offer: None,
        }
    }

    /// This framework with all that `restated` may change (`validation::framework::validateUpdate`),
    /// apart from its roles.
    pub fn with_traits_of(&self, restated: &Self) -> Self {
        Self {
            name: self.name,
            roles: self.roles.clone(),
            principal: self.principal,
            checkpoint: self.checkpoint,
            ..restated.clone()
        }
    }

    /// `state`, or TASK_LOST for a framework that is not partition-aware.
    pub(crate) fn or_lost(&self, state: crate::TaskState) -> crate::TaskState {
        if self.partition_aware { state } else { crate::TaskState::Lost }
    }
}
