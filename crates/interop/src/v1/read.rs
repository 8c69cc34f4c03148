//! The one reader: from strict v1 JSON, with `reservations` stacks, to the model's values.

use std::fmt;

use offerlab_model::{AgentId, Defect, ExecutorInfo, Millis, Operation, OperationKind, TaskInfo};
use offerlab_resources::{
    DiskSource, DiskType, Flaw, Metadata, Mode, Name, Reservation, Resource, Scalar, Value, Volume,
};
use offerlab_scenario::{Addition, OperationBody, OperationSpec, Principal, Selection, TaskSpec};
use serde_json::Value as Json;

use super::defects::MARK;

/// Which field is at fault, and how.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Unreadable {
    /// Such as `reserve.resources[0].scalar`.
    pub path: String,
    pub cause: String,
}

pub type Read<T> = Result<T, Unreadable>;

impl Unreadable {
    pub fn new(path: &str, cause: impl Into<String>) -> Self {
        Self { path: path.to_owned(), cause: cause.into() }
    }

    fn inside(self, field: &str) -> Self {
        let gap = if self.path.is_empty() { "" } else { "." };
        Self { path: format!("{field}{gap}{}", self.path), ..self }
    }
}

impl fmt::Display for Unreadable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.path.as_str() {
            "" => f.write_str(&self.cause),
            path => write!(f, "`{path}`: {}", self.cause),
        }
    }
}

impl std::error::Error for Unreadable {}

/// A string, or an id wrapped as `{"value": ...}`.
pub fn optional(json: &Json) -> Option<Name> {
    json.as_str().or(json["value"].as_str()).map(Name::new)
}

pub fn name(json: &Json, field: &str) -> Read<Name> {
    optional(&json[field]).ok_or_else(|| Unreadable::new(field, "it is required, and is missing"))
}

/// A required field that is a message.
pub fn one<T>(json: &Json, field: &str, read: impl Fn(&Json) -> Read<T>) -> Read<T> {
    match &json[field] {
        Json::Null => Err(Unreadable::new(field, "it is required, and is missing")),
        inner => read(inner).map_err(|error| error.inside(field)),
    }
}

/// A repeated field, which may be absent.
pub fn each<T>(json: &Json, field: &str, read: impl Fn(&Json) -> Read<T>) -> Read<Vec<T>> {
    let items = json[field].as_array().into_iter().flatten().enumerate();
    items.map(|(at, item)| read(item).map_err(|e| e.inside(&format!("{field}[{at}]")))).collect()
}

fn number(json: &Json) -> Read<f64> {
    json["value"].as_f64().ok_or_else(|| Unreadable::new("value", "it must be a number"))
}

/// `Filters.refuse_seconds`. Mesos treats a negative time as absent, and caps it at a year.
pub(crate) fn refuse_time(filters: &Json) -> Option<Millis> {
    const YEAR: f64 = 365.0 * 24.0 * 3600.0;
    let seconds = filters["refuse_seconds"].as_f64().filter(|seconds| *seconds >= 0.0)?;
    Some(Millis((seconds.min(YEAR) * 1000.0).round() as u64))
}

/// Without a disk's metadata, so that it compares equal to the same resource as Mesos prints it.
pub fn resource(json: &Json) -> Read<Resource> {
    let exact = exact_resource(json)?;
    let source = exact.source.map(|source| DiskSource { metadata: None, ..source });
    Ok(Resource { source, ..exact })
}

/// An amount that the master would refuse is kept, as [`Value::Invalid`].
pub(crate) fn exact_resource(json: &Json) -> Read<Resource> {
    if let Some(flaw) = Flaw::ALL.into_iter().find(|flaw| json[MARK] == flaw.as_str()) {
        return Ok(Resource::new(name(json, "name")?, Value::Invalid(flaw)));
    }
    let value = match &*name(json, "type")? {
        "SCALAR" => Value::from_wire_scalar(one(json, "scalar", number)?),
        "RANGES" => Value::from_wire_ranges(one(json, "ranges", |r| each(r, "range", range))?),
        "SET" => {
            let items = json["set"]["item"].as_array().into_iter().flatten();
            Value::Set(items.filter_map(optional).collect())
        }
        _ => return Err(Unreadable::new("type", "it must be SCALAR, RANGES or SET")),
    };
    let disk = &json["disk"];
    let volume = optional(&disk["persistence"]["id"]).map(|id| Volume {
        id,
        shared: !json["shared"].is_null(),
        principal: optional(&disk["persistence"]["principal"]),
        mode: match disk["volume"]["mode"].as_str() {
            None => Mode::Unmounted,
            Some("RO") => Mode::ReadOnly,
            Some(_) => Mode::ReadWrite,
        },
    });
    Ok(Resource {
        name: name(json, "name")?,
        provider: optional(&json["provider_id"]),
        source: disk_source(&disk["source"]).map_err(|error| error.inside("disk.source"))?,
        reservations: each(json, "reservations", reservation)?,
        volume,
        allocation: optional(&json["allocation_info"]["role"]),
        value,
    })
}

fn range(json: &Json) -> Read<(u64, u64)> {
    let ends = json["begin"].as_u64().zip(json["end"].as_u64());
    ends.ok_or_else(|| Unreadable::new("", "a range needs whole numbers `begin` and `end`"))
}

fn disk_source(json: &Json) -> Read<Option<DiskSource>> {
    let metadata = labels(json, "metadata")?.map(Metadata::new);
    Ok(json["type"].as_str().and_then(DiskType::from_name).map(|kind| DiskSource {
        kind,
        id: optional(&json["id"]),
        profile: optional(&json["profile"]),
        root: optional(&json["mount"]["root"]).or(optional(&json["path"]["root"])),
        vendor: optional(&json["vendor"]),
        metadata,
    }))
}

fn reservation(json: &Json) -> Read<Reservation> {
    let role = name(json, "role")?;
    if name(json, "type")? == "STATIC" {
        return Ok(Reservation::Static { role });
    }
    let principal = optional(&json["principal"]);
    Ok(match labels(json, "labels")? {
        Some(labels) if labels.is_empty() => Reservation::with_empty_labels(role, principal),
        labels => Reservation::dynamic(role, principal, labels.unwrap_or_default()),
    })
}

/// A field of the type `Labels`, if it is there.
fn labels(json: &Json, field: &str) -> Read<Option<Vec<(Name, Name)>>> {
    let label = |label: &Json| {
        Ok((name(label, "key")?, optional(&label["value"]).unwrap_or(Name::new(""))))
    };
    let read = || one(json, field, |all| each(all, "labels", label));
    (!json[field].is_null()).then(read).transpose()
}

/// An `Offer.Operation`. One with no id is called `unnamed`.
pub fn operation(json: &Json) -> Read<Operation> {
    let kind = name(json, "type")?;
    let kind = one(json, &kind.to_ascii_lowercase(), |body| operation_kind(&kind, body))?;
    let id = optional(&json["id"]);
    Ok(Operation { name: id.unwrap_or(Name::new("unnamed")), has_id: id.is_some(), kind })
}

fn operation_kind(kind: &str, body: &Json) -> Read<OperationKind> {
    let list = |field| each(body, field, exact_resource);
    let single = |field| one(body, field, exact_resource).map(Box::new);
    Ok(match kind {
        "RESERVE" => OperationKind::Reserve(list("resources")?),
        "UNRESERVE" => OperationKind::Unreserve(list("resources")?),
        "CREATE" => OperationKind::Create(list("volumes")?),
        "DESTROY" => OperationKind::Destroy(list("volumes")?),
        "GROW_VOLUME" => {
            OperationKind::GrowVolume { volume: single("volume")?, addition: single("addition")? }
        }
        "SHRINK_VOLUME" => OperationKind::ShrinkVolume {
            volume: single("volume")?,
            // The master refuses a negative amount as it does zero.
            subtract: Scalar::from_f64(one(body, "subtract", number)?.max(0.0))
                .map_err(|error| Unreadable::new("subtract", error.to_string()))?,
        },
        "CREATE_DISK" => OperationKind::CreateDisk {
            source: single("source")?,
            target: DiskType::from_name(&name(body, "target_type")?)
                .ok_or_else(|| Unreadable::new("target_type", "it must be MOUNT or BLOCK"))?,
            profile: optional(&body["target_profile"]),
        },
        "DESTROY_DISK" => OperationKind::DestroyDisk { source: single("source")? },
        "LAUNCH" => OperationKind::Launch(each(body, "task_infos", task)?),
        "LAUNCH_GROUP" => OperationKind::LaunchGroup {
            executor: one(body, "executor", executor)?,
            tasks: one(body, "task_group", |group| each(group, "tasks", task))?,
        },
        _ => return Err(Unreadable::new("", "Mesos has no such operation")),
    })
}

fn task(json: &Json) -> Read<TaskInfo> {
    Ok(TaskInfo {
        id: name(json, "task_id")?,
        resources: each(json, "resources", exact_resource)?,
        agent: optional(&json["agent_id"]).map(AgentId::first),
        executor: json.get("executor").map(|_| one(json, "executor", executor)).transpose()?,
        defect: json[MARK].as_str().and_then(Defect::from_name),
    })
}

fn executor(json: &Json) -> Read<ExecutorInfo> {
    Ok(ExecutorInfo {
        id: name(json, "executor_id")?,
        resources: each(json, "resources", exact_resource)?,
    })
}

/// The operation as a line of a scenario that sends exactly it.
pub fn spec(operation: &Operation) -> OperationSpec {
    let all = |resources: &[Resource]| Selection { resources: resources.to_vec(), from: vec![] };
    let single = |resource: &Resource| all(std::slice::from_ref(resource));
    let tasks = |tasks: &[TaskInfo]| {
        let task = |task: &TaskInfo| TaskSpec {
            id: task.id,
            resources: all(&task.resources),
            agent: task.agent,
            executor: task.executor.as_ref().map(|own| (own.id, own.resources.clone())),
            defect: task.defect,
        };
        tasks.iter().map(task).collect()
    };
    let mut name = operation.name;
    let body = match &operation.kind {
        OperationKind::Reserve(resources) => OperationBody::ReserveVerbatim(all(resources)),
        OperationKind::Unreserve(resources) => OperationBody::Unreserve(all(resources)),
        OperationKind::Create(volumes) => OperationBody::Create {
            input: all(volumes),
            volume: None,
            principal: Principal::Framework,
            shared: false,
        },
        OperationKind::Destroy(volumes) => OperationBody::Destroy(all(volumes)),
        OperationKind::GrowVolume { volume, addition } => {
            OperationBody::Grow { volume: single(volume), by: Addition::Exactly(addition.clone()) }
        }
        OperationKind::ShrinkVolume { volume, subtract } => {
            OperationBody::Shrink { volume: single(volume), by: *subtract }
        }
        OperationKind::CreateDisk { source, target, profile } => {
            OperationBody::CreateDisk { source: single(source), target: *target, profile: *profile }
        }
        OperationKind::DestroyDisk { source } => OperationBody::DestroyDisk(single(source)),
        OperationKind::Launch(all_tasks) => {
            name = all_tasks.first().filter(|_| !operation.has_id).map_or(name, |task| task.id);
            OperationBody::Launch(tasks(all_tasks))
        }
        OperationKind::LaunchGroup { executor, tasks: members } => {
            name = if operation.has_id { name } else { executor.id };
            OperationBody::LaunchGroup {
                executor: executor.id,
                resources: all(&executor.resources),
                tasks: tasks(members),
            }
        }
    };
    OperationSpec { name, has_id: operation.has_id, body }
}
