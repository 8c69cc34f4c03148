//! An operation as it is written, and how its shorthand becomes what the scheduler sends.

use offerlab_resources::{DiskType, Name, Reservation, Resource, Resources, Scalar, Value, Volume};

use crate::{AgentId, ExecutorInfo, Operation, OperationKind, TaskInfo};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OperationSpec {
    /// For a launch, this is its first task or its group's executor unless it has an id.
    pub name: Name,
    pub has_id: bool,
    pub body: OperationBody,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum OperationBody {
    /// Pushes a reservation onto the input. The role defaults to that of the offer.
    Reserve {
        input: Selection,
        role: Option<Name>,
        principal: Principal,
        labels: Vec<(Name, Name)>,
    },
    /// Sends the resources exactly as written.
    ReserveVerbatim(Selection),
    Unreserve(Selection),
    /// Turns the input into a volume. Without an id, sends the resources exactly as written.
    Create {
        input: Selection,
        volume: Option<Name>,
        principal: Principal,
        shared: bool,
    },
    Destroy(Selection),
    Grow {
        volume: Selection,
        by: Addition,
    },
    Shrink {
        volume: Selection,
        by: Scalar,
    },
    CreateDisk {
        source: Selection,
        target: DiskType,
        profile: Option<Name>,
    },
    DestroyDisk(Selection),
    Launch(Vec<TaskSpec>),
    LaunchGroup {
        executor: Name,
        resources: Selection,
        tasks: Vec<TaskSpec>,
    },
}

/// Resources, of which the plain ones take their kind from the output of earlier operations.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Selection {
    pub resources: Vec<Resource>,
    pub from: Vec<Name>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Principal {
    #[default]
    Framework,
    Named(Name),
    Omitted,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Addition {
    /// Of the disk that the volume is made of.
    Amount(Scalar),
    Exactly(Box<Resource>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TaskSpec {
    pub id: Name,
    pub resources: Selection,
    pub agent: Option<AgentId>,
    /// A custom executor's id and resources. The task's `from` applies to them too.
    pub executor: Option<(Name, Vec<Resource>)>,
    pub defect: Option<crate::Defect>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unexpandable {
    /// What `from` names has no output.
    NoProduct(Name),
    NotOneResource,
    NoRole,
}

/// What shorthand falls back on.
pub struct Defaults<'a> {
    pub role: Option<Name>,
    pub principal: Option<Name>,
    /// The output of the operation with this name.
    pub product: &'a dyn Fn(Name) -> Option<Resources>,
}

impl Defaults<'_> {
    fn principal(&self, choice: Principal) -> Option<Name> {
        match choice {
            Principal::Framework => self.principal,
            Principal::Named(name) => Some(name),
            Principal::Omitted => None,
        }
    }

    fn select(&self, resources: &[Resource], from: &[Name]) -> Result<Vec<Resource>, Unexpandable> {
        let mut kinds = Vec::new();
        for &name in from {
            let product = (self.product)(name).filter(|product| !product.is_empty());
            let product = product.ok_or(Unexpandable::NoProduct(name))?;
            // A shrink leaves a volume and bare disk. `from` means the volume.
            kinds.extend(product.iter().rev().cloned());
        }
        let kind_of = |wanted: &Resource| {
            let fits = |kind: &&Resource| {
                (kind.name, kind.provider) == (wanted.name, wanted.provider)
                    && wanted.source.is_none_or(|source| kind.source == Some(source))
            };
            let plain = !wanted.is_reserved() && wanted.volume.is_none();
            kinds
                .iter()
                .find(fits)
                .filter(|_| plain)
                .unwrap_or(wanted)
                .with_value(wanted.value.clone())
        };
        Ok(resources.iter().map(kind_of).collect())
    }

    fn all(&self, selection: &Selection) -> Result<Vec<Resource>, Unexpandable> {
        self.select(&selection.resources, &selection.from)
    }

    fn one(&self, selection: &Selection) -> Result<Box<Resource>, Unexpandable> {
        let [only] = self.all(selection)?.try_into().map_err(|_| Unexpandable::NotOneResource)?;
        Ok(Box::new(only))
    }

    fn tasks(&self, tasks: &[TaskSpec]) -> Result<Vec<TaskInfo>, Unexpandable> {
        let task = |spec: &TaskSpec| {
            let executor = spec.executor.as_ref().map(|(id, resources)| {
                self.select(resources, &spec.resources.from)
                    .map(|resources| ExecutorInfo { id: *id, resources })
            });
            Ok(TaskInfo {
                id: spec.id,
                resources: self.all(&spec.resources)?,
                agent: spec.agent,
                executor: executor.transpose()?,
                defect: spec.defect,
            })
        };
        tasks.iter().map(task).collect()
    }
}

impl OperationSpec {
    pub fn tasks(&self) -> &[TaskSpec] {
        match &self.body {
            OperationBody::Launch(tasks) | OperationBody::LaunchGroup { tasks, .. } => tasks,
            _ => &[],
        }
    }

    pub fn expand(&self, defaults: &Defaults) -> Result<Operation, Unexpandable> {
        use OperationBody::*;
        let kind = match &self.body {
            Reserve { input, role, principal, labels } => {
                let role = role.or(defaults.role).ok_or(Unexpandable::NoRole)?;
                let entry =
                    Reservation::dynamic(role, defaults.principal(*principal), labels.clone());
                OperationKind::Reserve(
                    defaults.all(input)?.iter().map(|r| r.pushed(entry.clone())).collect(),
                )
            }
            ReserveVerbatim(resources) => OperationKind::Reserve(defaults.all(resources)?),
            Unreserve(resources) => OperationKind::Unreserve(defaults.all(resources)?),
            Create { input, volume, principal, shared } => {
                let principal = defaults.principal(*principal);
                let volume =
                    volume.map(|id| Volume { principal, shared: *shared, ..Volume::new(id) });
                let disks = defaults.all(input)?.into_iter();
                OperationKind::Create(
                    disks.map(|disk| Resource { volume: volume.or(disk.volume), ..disk }).collect(),
                )
            }
            Destroy(volumes) => OperationKind::Destroy(defaults.all(volumes)?),
            Grow { volume, by } => {
                let volume = defaults.one(volume)?;
                let addition = match by {
                    Addition::Amount(amount) => {
                        Box::new(volume.bare().with_value(Value::Scalar(*amount)))
                    }
                    Addition::Exactly(resource) => resource.clone(),
                };
                OperationKind::GrowVolume { volume, addition }
            }
            Shrink { volume, by } => {
                OperationKind::ShrinkVolume { volume: defaults.one(volume)?, subtract: *by }
            }
            CreateDisk { source, target, profile } => OperationKind::CreateDisk {
                source: defaults.one(source)?,
                target: *target,
                profile: *profile,
            },
            DestroyDisk(source) => OperationKind::DestroyDisk { source: defaults.one(source)? },
            Launch(tasks) => OperationKind::Launch(defaults.tasks(tasks)?),
            LaunchGroup { executor, resources, tasks } => OperationKind::LaunchGroup {
                executor: ExecutorInfo { id: *executor, resources: defaults.all(resources)? },
                tasks: defaults.tasks(tasks)?,
            },
        };
        Ok(Operation { name: self.name, has_id: self.has_id, kind })
    }
}
