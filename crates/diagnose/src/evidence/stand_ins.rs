//! What is made up for calls that must have been made, where no line shows what they held.

use std::rc::Rc;

use offerlab_model::{ExecutorInfo, Operation, OperationKind, TaskInfo};
use offerlab_resources::{
    DiskSource, DiskType, Name, Reservation, Resource, Resources, Scalar, Value, Volume,
};

use super::{Cast, LoggedCall, Mark, Order};
use crate::said;
use crate::survey::Kept;

/// Little enough to fit beside whatever else runs.
const TASK: &str = "mem:1";
/// The least that the master takes for the executor of a group.
const EXECUTOR: &str = "cpus:0.01;mem:32;disk:1";
/// The name of the agent's made-up resource, and the profile of a provider's.
const STAND_IN: &str = "stand-in";

fn list(text: &str) -> Vec<Resource> {
    text.parse::<Resources>().map(|all| all.as_slice().to_vec()).unwrap_or_default()
}

/// So much of a resource that no line has, for operations to use without changing any other.
pub(super) fn resource(provider: Option<Name>, amount: u16) -> Resource {
    let value = Value::Scalar(Scalar::from_thousandths(u64::from(amount) * 1000));
    let name = Name::new(STAND_IN);
    let source =
        provider.map(|_| DiskSource { profile: Some(name), ..DiskSource::new(DiskType::Raw) });
    let name = if provider.is_some() { Name::new("disk") } else { name };
    Resource { provider, source, ..Resource::new(name, value) }
}

pub(super) fn is_stand_in(resource: &Resource) -> bool {
    resource.source.and_then(|it| it.profile).unwrap_or(resource.name) == STAND_IN
}

fn reserved(resource: &Resource) -> Vec<Resource> {
    vec![resource.pushed(Reservation::dynamic(Name::new(STAND_IN), None, Vec::new()))]
}

pub(super) fn reserve(resource: &Resource) -> OperationKind {
    OperationKind::Reserve(reserved(resource))
}

pub(super) fn unreserve(resource: &Resource) -> OperationKind {
    OperationKind::Unreserve(reserved(resource))
}

pub(super) fn create_disk(pool: &Resource) -> OperationKind {
    OperationKind::CreateDisk {
        source: Box::new(pool.clone()),
        target: DiskType::Mount,
        profile: None,
    }
}

/// The operations that could take a reservation or a volume as their input. An agent stores
/// a CREATE or a DESTROY before it applies it, and no other, so there is one of each sort.
pub(super) fn consumers(input: &Resource) -> Vec<OperationKind> {
    if input.volume.is_some() {
        let (volume, subtract) = (Box::new(input.clone()), Scalar::from_thousandths(1));
        return vec![
            OperationKind::Destroy(vec![input.clone()]),
            OperationKind::ShrinkVolume { volume, subtract },
        ];
    }
    let volume = Resource { volume: Some(Volume::new(Name::new(STAND_IN))), ..input.clone() };
    let create = (input.name == "disk").then(|| OperationKind::Create(vec![volume]));
    create.into_iter().chain([OperationKind::Unreserve(vec![input.clone()])]).collect()
}

pub(super) fn task(id: Name, resources: Vec<Resource>) -> TaskInfo {
    TaskInfo { id, resources, agent: None, executor: None, defect: None }
}

pub(super) fn executor(first_task: Name) -> ExecutorInfo {
    ExecutorInfo { id: first_task, resources: list(EXECUTOR) }
}

/// The first task also `uses` these.
pub(super) fn launch(names: &[Name], uses: &[Resource], is_group: bool) -> Option<OperationKind> {
    let mut tasks: Vec<_> = names.iter().map(|&name| task(name, list(TASK))).collect();
    let first = tasks.first_mut()?;
    first.resources.extend_from_slice(uses);
    Some(match is_group {
        true => OperationKind::LaunchGroup { executor: executor(first.id), tasks },
        false => OperationKind::Launch(tasks),
    })
}

pub(super) fn order(framework: Name, operation: Operation, cast: &mut Cast) -> Order {
    let role = cast.role(framework, &operation.resources());
    Order { sender: Some((framework, role)), operations: vec![operation] }
}

pub(super) fn framework(message: &str, cast: &mut Cast) -> Name {
    cast.framework(said::framework_of(message).unwrap_or_default(), None)
}

/// The launch of a task that the master has when the lines begin.
pub(super) fn earlier_launch(id: &str, message: &str, line: &Kept, cast: &mut Cast) -> Mark {
    let framework = framework(message, cast);
    let name = cast.launch(framework, id, line);
    cast.earlier_tasks.insert(name);
    cast.assumptions
        .push(format!("`{id}` was launched before these lines, so its resources are a stand-in."));
    let kind = OperationKind::Launch(vec![task(name, list(TASK))]);
    let order = order(framework, Operation { name, has_id: false, kind }, cast);
    Mark::Call(LoggedCall::Order(Rc::new(order)))
}
