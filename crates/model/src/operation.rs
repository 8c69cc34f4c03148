//! The ten operations of an ACCEPT, and the records kept of them.

use std::sync::Arc;

use offerlab_resources::{
    Conversion, ConversionError, DiskType, Name, Resource, Resources, Scalar, Value,
};

use crate::named_enum;
use crate::token::holds_tokens;
use crate::{AgentId, Crash, OperationState, OperationStatus, OperationUpdate, Uuid, Version};

named_enum!(OperationType {
    Reserve = "RESERVE",
    Unreserve = "UNRESERVE",
    Create = "CREATE",
    Destroy = "DESTROY",
    GrowVolume = "GROW_VOLUME",
    ShrinkVolume = "SHRINK_VOLUME",
    CreateDisk = "CREATE_DISK",
    DestroyDisk = "DESTROY_DISK",
    Launch = "LAUNCH",
    LaunchGroup = "LAUNCH_GROUP",
});

impl OperationType {
    pub fn is_launch(self) -> bool {
        matches!(self, Self::Launch | Self::LaunchGroup)
    }

    /// Whether the master applies it to its books before the owner has heard of it.
    pub fn is_speculative(self) -> bool {
        !self.is_launch() && !matches!(self, Self::CreateDisk | Self::DestroyDisk)
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Operation {
    /// What people call it. The protocol reads it only through [`Operation::id`].
    pub name: Name,
    /// Whether the name is sent as the operation's id, which asks for feedback.
    pub has_id: bool,
    pub kind: OperationKind,
}

/// Resource lists are as the scheduler wrote them: unmerged, and perhaps malformed.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OperationKind {
    Reserve(Vec<Resource>),
    Unreserve(Vec<Resource>),
    Create(Vec<Resource>),
    Destroy(Vec<Resource>),
    GrowVolume { volume: Box<Resource>, addition: Box<Resource> },
    ShrinkVolume { volume: Box<Resource>, subtract: Scalar },
    CreateDisk { source: Box<Resource>, target: DiskType, profile: Option<Name> },
    DestroyDisk { source: Box<Resource> },
    Launch(Vec<TaskInfo>),
    LaunchGroup { executor: ExecutorInfo, tasks: Vec<TaskInfo> },
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct TaskInfo {
    pub id: Name,
    pub resources: Vec<Resource>,
    /// `None` stands for the agent of the offer.
    pub agent: Option<AgentId>,
    /// A custom executor. Without one, a task of a LAUNCH is a command task.
    pub executor: Option<ExecutorInfo>,
    pub defect: Option<crate::Defect>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ExecutorInfo {
    pub id: Name,
    pub resources: Vec<Resource>,
}

impl Operation {
    pub fn id(&self) -> Option<Name> {
        self.has_id.then_some(self.name)
    }

    pub fn operation_type(&self) -> OperationType {
        match self.kind {
            OperationKind::Reserve(_) => OperationType::Reserve,
            OperationKind::Unreserve(_) => OperationType::Unreserve,
            OperationKind::Create(_) => OperationType::Create,
            OperationKind::Destroy(_) => OperationType::Destroy,
            OperationKind::GrowVolume { .. } => OperationType::GrowVolume,
            OperationKind::ShrinkVolume { .. } => OperationType::ShrinkVolume,
            OperationKind::CreateDisk { .. } => OperationType::CreateDisk,
            OperationKind::DestroyDisk { .. } => OperationType::DestroyDisk,
            OperationKind::Launch(_) => OperationType::Launch,
            OperationKind::LaunchGroup { .. } => OperationType::LaunchGroup,
        }
    }

    pub fn is_speculative(&self) -> bool {
        self.operation_type().is_speculative()
    }

    pub fn tasks(&self) -> &[TaskInfo] {
        match &self.kind {
            OperationKind::Launch(tasks) | OperationKind::LaunchGroup { tasks, .. } => tasks,
            _ => &[],
        }
    }

    /// Every resource that it mentions.
    pub fn resources(&self) -> Vec<Resource> {
        let mut found = Vec::new();
        self.clone().edit_resources(|resource| found.push(resource.clone()));
        found
    }

    pub fn edit_resources(&mut self, mut edit: impl FnMut(&mut Resource)) {
        use OperationKind::*;
        let tasks = match &mut self.kind {
            Reserve(list) | Unreserve(list) | Create(list) | Destroy(list) => {
                return list.iter_mut().for_each(edit);
            }
            GrowVolume { volume, addition } => {
                return [volume, addition].into_iter().for_each(|one| edit(one));
            }
            ShrinkVolume { volume: one, .. }
            | CreateDisk { source: one, .. }
            | DestroyDisk { source: one } => {
                return edit(one);
            }
            Launch(tasks) => tasks,
            LaunchGroup { executor, tasks } => {
                executor.resources.iter_mut().for_each(&mut edit);
                tasks
            }
        };
        for task in tasks {
            let executor = task.executor.iter_mut().flat_map(|executor| &mut executor.resources);
            task.resources.iter_mut().chain(executor).for_each(&mut edit);
        }
    }

    /// The provider that owns its first resource, or `None` for the agent.
    pub fn provider(&self) -> Option<Name> {
        self.resources().first()?.provider
    }

    /// The providers that own its resources, and `None` for the agent, each once.
    pub fn owners(&self) -> Vec<Option<Name>> {
        let mut owners = Vec::new();
        for resource in self.resources() {
            if !owners.contains(&resource.provider) {
                owners.push(resource.provider);
            }
        }
        owners
    }

    /// What a speculative operation does (`getResourceConversions`). Others give none.
    pub fn conversions(&self) -> Vec<Conversion> {
        let each = |list: &[Resource], pair: fn(&Resource) -> (Resource, Resource)| {
            let pairs = list.iter().map(pair);
            pairs.map(|(from, to)| conversion(&[from], &[to])).collect()
        };
        match &self.kind {
            OperationKind::Reserve(list) => {
                vec![conversion(&list.iter().map(Resource::popped).collect::<Vec<_>>(), list)]
            }
            OperationKind::Unreserve(list) => each(list, |r| (r.clone(), r.popped())),
            OperationKind::Create(list) => each(list, |v| (v.bare(), v.clone())),
            OperationKind::Destroy(list) => each(list, |v| (v.clone(), v.bare())),
            OperationKind::GrowVolume { volume, addition } => {
                let grown =
                    volume.with_value(Value::Scalar(volume.quantity() + addition.quantity()));
                vec![conversion(&[*volume.clone(), *addition.clone()], &[grown])]
            }
            OperationKind::ShrinkVolume { volume, subtract } => {
                let shrunk = volume.with_value(Value::Scalar(volume.quantity() - *subtract));
                let freed = volume.bare().with_value(Value::Scalar(*subtract));
                vec![conversion(std::slice::from_ref(&**volume), &[shrunk, freed])]
            }
            _ => Vec::new(),
        }
    }

    /// Its input (`getConsumedResources`). A launch has none.
    pub fn consumed(&self) -> Resources {
        match &self.kind {
            OperationKind::CreateDisk { source, .. } | OperationKind::DestroyDisk { source } => {
                Resources::from(&**source)
            }
            _ => self.conversions().iter().flat_map(|conversion| &conversion.consumed).collect(),
        }
    }

    /// The output of a speculative operation.
    pub fn converted(&self) -> Resources {
        self.conversions().iter().flat_map(|conversion| &conversion.converted).collect()
    }
}

fn conversion(consumed: &[Resource], converted: &[Resource]) -> Conversion {
    Conversion { consumed: consumed.iter().collect(), converted: converted.iter().collect() }
}

/// An operation that the master has accepted and sent on.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Submission {
    pub uuid: Uuid,
    pub agent: AgentId,
    /// The provider that owns the resources, or `None` for the agent.
    pub provider: Option<Name>,
    /// The framework, and the role of the offer. An operator has neither.
    pub sender: Option<(Name, Name)>,
    pub operation: Operation,
    pub portion: Portion,
}

holds_tokens!(Submission { uuid, agent: _, provider: _, sender: _, operation: _, portion });

/// Shipped Mesos has only whole operations.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Portion {
    Whole,
    /// It has several owners, each with its stamp. The agent splits it, and answers for it.
    Spanning(Vec<(Option<Name>, Version)>),
    PartOf(Uuid),
}

holds_tokens!(
    enum Portion {
        Whole,
        Spanning(versions),
        PartOf(uuid),
    }
);

impl Submission {
    pub fn framework(&self) -> Option<Name> {
        self.sender.map(|(framework, _)| framework)
    }

    pub fn is_part(&self) -> bool {
        matches!(self.portion, Portion::PartOf(_))
    }

    /// Converts a total that must hold the input: master and agent both abort otherwise.
    pub(crate) fn convert(
        self: &Arc<Self>,
        total: &Resources,
        conversions: &[Conversion],
    ) -> Result<Resources, Crash> {
        total.convert(conversions).map_err(
            |(ConversionError::Missing(missing) | ConversionError::CopyRemains(missing))| {
                Crash::MissingInput { submission: self.clone(), missing }
            },
        )
    }

    pub(crate) fn update(&self, status: OperationStatus) -> OperationUpdate {
        OperationUpdate {
            framework: self.framework(),
            id: self.operation.id(),
            operation: Some(self.uuid),
            agent: Some(self.agent),
            provider: self.provider,
            status,
            is_response: false,
            is_listed: false,
        }
    }
}

/// What the master, an agent or a provider knows about an operation.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct OperationRecord {
    pub submission: Arc<Submission>,
    /// The first terminal status sticks.
    pub latest: OperationStatus,
    /// Mesos's `statuses`, against which acknowledgements are checked.
    pub statuses: Vec<OperationStatus>,
}

holds_tokens!(OperationRecord { submission, latest, statuses });

impl OperationRecord {
    pub(crate) fn pending(submission: Arc<Submission>) -> Self {
        let latest = OperationStatus::once(OperationState::Pending);
        Self { submission, latest, statuses: Vec::new() }
    }

    pub fn is_terminal(&self) -> bool {
        self.latest.state.is_terminal()
    }

    /// Whether it is a CREATE_DISK or DESTROY_DISK that still holds its source.
    pub fn holds_source(&self) -> bool {
        !self.is_terminal() && !self.submission.operation.is_speculative()
    }

    /// Records a status, and says whether it ended the operation.
    pub(crate) fn record(&mut self, status: &OperationStatus) -> bool {
        let open = !self.is_terminal();
        if open {
            self.latest = status.clone();
        }
        if self.statuses.last() != Some(status) {
            self.statuses.push(status.clone());
        }
        open && self.is_terminal()
    }

    pub(crate) fn update(&self) -> OperationUpdate {
        self.submission.update(self.latest.clone())
    }
}
