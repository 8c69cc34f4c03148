//! What the master stores, and what it only remembers.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use crate::token::holds_tokens;
use crate::{AgentConfig, AgentId, Executor, FrameworkInfo, Map, Millis, Offer, OfferId};
use crate::{OperationRecord, SharedMap, Task, TaskKey, TaskState, Timer, Token, Uuid, Version};

/// The replicated log. It has no frameworks, offers, tasks, operations or reservations.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Registry {
    pub agents: Map<AgentId, Standing>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Standing {
    Admitted,
    Unreachable,
    Gone,
}

impl Registry {
    pub fn standing(&self, agent: AgentId) -> Option<Standing> {
        self.agents.get(&agent).copied()
    }

    pub(crate) fn admitted(&self) -> impl Iterator<Item = AgentId> {
        self.agents
            .iter()
            .filter(|(_, standing)| **standing == Standing::Admitted)
            .map(|(id, _)| *id)
    }

    pub(crate) fn can_mark_gone(&self, agent: AgentId) -> bool {
        self.standing(agent).is_some_and(|standing| standing != Standing::Gone)
    }
}

/// The master's memory, lost in a failover.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Books {
    pub agents: Map<Name, Arc<AgentRecord>>,
    pub frameworks: Map<Name, Arc<FrameworkRecord>>,
    pub removed_frameworks: BTreeSet<Name>,
    pub offers: Map<OfferId, Arc<Offer>>,
    /// Marked gone before they returned to this master, which still counts them as recovering.
    pub gone_while_recovering: BTreeSet<AgentId>,
    pub(crate) allocations: super::counts::Allocations,
}

holds_tokens!(Books {
    agents,
    frameworks,
    removed_frameworks: _,
    offers,
    gone_while_recovering: _,
    allocations: _
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct AgentRecord {
    pub id: AgentId,
    pub config: Arc<AgentConfig>,
    pub connected: bool,
    pub answers_pings: bool,
    /// With its providers' resources, and with everything speculated.
    pub total: Resources,
    pub version: Version,
    /// The total and the version of each provider.
    pub providers: Map<Name, (Resources, Version)>,
    pub operations: Map<Uuid, OperationRecord>,
    /// Non-speculative operations whose framework is removed or not yet known.
    pub orphans: Map<Uuid, ()>,
    pub orphans_may_wait: bool,
    pub tasks: SharedMap<TaskKey, TaskRecord>,
    pub executors: SharedMap<TaskKey, Arc<Executor>>,
    /// The allocator's account of what is offered or in use, by framework and role.
    /// After a rollback it may hold what the total no longer has.
    pub held: Map<(Name, Name), Resources>,
    /// The ranges and sets that tasks and executors use, by role. A port that two use is here once.
    pub ranges_in_use: Map<Name, Resources>,
    /// The frameworks that it lists although they have no task here, on releases with that bug.
    pub(crate) leftover_frameworks: BTreeSet<Name>,
}

holds_tokens!(AgentRecord {
    id: _,
    config: _,
    connected: _,
    answers_pings: _,
    total: _,
    version,
    providers,
    operations,
    orphans,
    orphans_may_wait: _,
    tasks,
    executors: _,
    held: _,
    ranges_in_use: _,
    leftover_frameworks: _,
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TaskRecord {
    pub task: Arc<Task>,
    pub state: TaskState,
    /// The last update that went to the scheduler.
    pub forwarded: Option<(TaskState, Uuid)>,
    pub kill_requested: bool,
    /// The pending operations whose output it uses, in the design that rescinds launches.
    pub builds_on: Vec<Uuid>,
}

holds_tokens!(TaskRecord { task: _, state: _, forwarded, kill_requested: _, builds_on });

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct FrameworkRecord {
    pub info: Arc<FrameworkInfo>,
    pub connected: bool,
    /// It is known only from agents' reports, and has not subscribed to this master.
    pub recovered: bool,
    /// Its V0 driver has aborted.
    pub deactivated: bool,
    pub suppressed: BTreeSet<Name>,
    /// By role and agent.
    pub filters: SharedMap<(Name, Name), Vec<Arc<Filter>>>,
    /// Ids are not checked for uniqueness: a repeat takes the entry over.
    pub operation_ids: Map<Name, Uuid>,
    /// Their ids cannot be used again until their agent returns.
    pub unreachable_tasks: SharedMap<Name, AgentId>,
    /// The tasks whose KILL has overtaken their ACCEPT, each with that call's first offer.
    pub(crate) killed_early: Vec<(Name, OfferId)>,
}

holds_tokens!(FrameworkRecord {
    info: _,
    connected: _,
    recovered: _,
    deactivated: _,
    suppressed: _,
    filters,
    operation_ids,
    unreachable_tasks: _,
    killed_early,
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Filter {
    pub id: Token,
    pub duration: Millis,
    pub resources: Resources,
}

holds_tokens!(Filter { id, duration: _, resources: _ });

impl Filter {
    pub fn timer(&self) -> Timer {
        Timer::FilterExpiry { filter: self.id, after: self.duration }
    }
}

impl Books {
    pub fn is_connected(&self, framework: Name) -> bool {
        self.frameworks.get(&framework).is_some_and(|record| record.connected)
    }

    /// The registered agent with exactly this id.
    pub fn agent(&self, id: AgentId) -> Option<&AgentRecord> {
        self.agents.get(&id.name).map(Arc::as_ref).filter(|record| record.id == id)
    }

    pub fn task(&self, key: TaskKey) -> Option<(&AgentRecord, &TaskRecord)> {
        self.agents.values().find_map(|agent| Some((&**agent, agent.tasks.get(&key)?)))
    }

    pub(super) fn agent_mut(&mut self, name: Name) -> Option<&mut AgentRecord> {
        self.agents.get_mut(&name).map(Arc::make_mut)
    }

    pub(super) fn framework_mut(&mut self, name: Name) -> Option<&mut FrameworkRecord> {
        self.frameworks.get_mut(&name).map(Arc::make_mut)
    }

    /// `state`, or TASK_LOST unless the framework is known to be partition-aware.
    pub(super) fn or_lost(&self, framework: Name, state: TaskState) -> TaskState {
        self.frameworks.get(&framework).map_or(TaskState::Lost, |record| record.info.or_lost(state))
    }
}

impl AgentRecord {
    /// One that is connected, and of which nothing is held.
    pub fn new(id: AgentId, config: Arc<AgentConfig>, total: Resources, version: Version) -> Self {
        Self {
            id,
            config,
            connected: true,
            answers_pings: true,
            total,
            version,
            providers: Map::new(),
            operations: Map::new(),
            orphans: Map::new(),
            orphans_may_wait: false,
            tasks: SharedMap::new(),
            executors: SharedMap::new(),
            held: Map::new(),
            ranges_in_use: Map::new(),
            leftover_frameworks: BTreeSet::new(),
        }
    }

    pub fn checkpointed(&self) -> Resources {
        self.total.filter(|resource| resource.needs_checkpoint())
    }

    /// The part of the total that one provider owns, or with `None` the agent itself.
    pub fn owned_by(&self, provider: Option<Name>) -> Resources {
        self.total.filter(|resource| resource.provider == provider)
    }

    /// What live tasks, executors and pending disk operations use.
    pub fn used(&self) -> Resources {
        let tasks = self.tasks.values().filter(|record| !record.state.is_terminal());
        let tasks = tasks.flat_map(|record| &record.task.resources);
        let mut used: Resources =
            tasks.chain(self.executors.values().flat_map(|e| &e.resources)).collect();
        for record in self.operations.values().filter(|record| record.holds_source()) {
            used += &record.submission.operation.consumed();
        }
        used
    }

    /// What the allocator could offer. A shared volume is available even while it is in use.
    pub fn available(&self) -> Resources {
        let mut available = self.total.clone();
        self.held
            .values()
            .flatten()
            .filter(|held| !held.is_shared())
            .for_each(|held| available.remove(held));
        available
    }
}

impl FrameworkRecord {
    pub fn new(info: Arc<FrameworkInfo>) -> Self {
        Self {
            info,
            connected: false,
            recovered: true,
            deactivated: false,
            suppressed: BTreeSet::new(),
            filters: SharedMap::new(),
            operation_ids: Map::new(),
            unreachable_tasks: SharedMap::new(),
            killed_early: Vec::new(),
        }
    }
}
