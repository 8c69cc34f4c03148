//! From the model's values to v1 JSON, with every field that Mesos requires.

mod defects;

use std::fmt::Display;

use offerlab_model::{AgentId, ExecutorInfo, FrameworkInfo, Millis, Operation, OperationKind};
use offerlab_model::{Offer, TaskInfo, World};
use offerlab_resources::{
    DiskSource, DiskType, Flaw, Mode, Name, Reservation, Resource, Scalar, Value, Volume,
};
use serde_json::{Value as Json, json};

/// The model has no commands, and Mesos demands one of each task and custom executor.
const TASK_COMMAND: &str = "sleep 3600";
const EXECUTOR_COMMAND: &str = "./executor";

/// An id, as `{"value": ...}`.
pub fn id(value: impl Display) -> Json {
    json!({ "value": value.to_string() })
}

/// An object without its null fields. Protobuf has no null: a field is there or it is not.
pub fn message(mut json: Json) -> Json {
    if let Some(fields) = json.as_object_mut() {
        fields.retain(|_, value| !value.is_null());
    }
    json
}

/// A call or an event: its type, and its body under the field of that name.
pub(crate) fn tagged(kind: &str, body: Json) -> Json {
    json!({ "type": kind, kind.to_ascii_lowercase(): body })
}

pub fn seconds(Millis(time): Millis) -> Json {
    amount(Scalar::from_thousandths(time))
}

fn amount(amount: Scalar) -> Json {
    match amount.thousandths() {
        whole if whole.is_multiple_of(1000) => (whole / 1000).into(),
        _ => amount.to_f64().into(),
    }
}

/// How resources are spelled. The default is the master's own way, with no allocation.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spelling {
    /// `role` and `reservation`, as before Mesos 1.4, in place of `reservations`.
    pub is_pre_refinement: bool,
    /// For resources that do not name an allocation role of their own.
    pub allocation: Option<Name>,
}

impl Spelling {
    /// As the master spells an offer for `role` to this framework (`Master::offer`).
    pub fn of(framework: &FrameworkInfo, role: Option<Name>) -> Self {
        Self {
            is_pre_refinement: !framework.reservation_refinement,
            allocation: role.filter(|_| framework.api.is_multi_role()),
        }
    }

    pub fn resources<'a>(self, resources: impl IntoIterator<Item = &'a Resource>) -> Json {
        resources.into_iter().map(|resource| self.resource(resource)).collect()
    }

    pub fn resource(self, resource: &Resource) -> Json {
        let (kind, value) = value(&resource.value);
        let mut json = json!({ "name": *resource.name, "type": kind });
        json[kind.to_ascii_lowercase()] = value;
        match &resource.reservations[..] {
            [] if self.is_pre_refinement => json["role"] = "*".into(),
            [] => {}
            // The old format cannot say more, and the master reads either from any framework.
            [only] if self.is_pre_refinement && only.role() != "*" => {
                json["role"] = only.role().as_str().into();
                json["reservation"] = only.is_dynamic().then(|| reserver(only)).into();
            }
            stack => json["reservations"] = stack.iter().map(reservation).collect(),
        }
        json["allocation_info"] = allocation(resource.allocation.or(self.allocation));
        json["provider_id"] = resource.provider.map(id).into();
        json["disk"] = disk(resource.source, resource.volume);
        if resource.value == Value::Invalid(Flaw::Disk) {
            json["disk"] = json!({});
        }
        json["shared"] = resource.is_shared().then(|| json!({})).into();
        message(json)
    }
}

fn allocation(role: Option<Name>) -> Json {
    role.map(|role| json!({ "role": *role })).into()
}

/// The model keeps only that an amount was invalid, so any invalid one stands for it.
fn value(value: &Value) -> (&'static str, Json) {
    let ranges = |intervals: &[(u64, u64)]| {
        let range = intervals.iter().map(|(begin, end)| json!({ "begin": begin, "end": end }));
        ("RANGES", json!({ "range": range.collect::<Json>() }))
    };
    match value {
        Value::Scalar(scalar) => ("SCALAR", json!({ "value": amount(*scalar) })),
        Value::Ranges(own) => ranges(own.intervals()),
        Value::Set(items) => {
            ("SET", json!({ "item": items.iter().map(|item| item.as_str()).collect::<Json>() }))
        }
        Value::Invalid(Flaw::Ranges) => ranges(&[(1, 0)]),
        Value::Invalid(Flaw::Disk | Flaw::Source) => ("SCALAR", json!({ "value": 1 })),
        Value::Invalid(_) => ("SCALAR", json!({ "value": -1 })),
    }
}

fn reservation(reservation: &Reservation) -> Json {
    let who = reserver(reservation);
    message(json!({
        "type": if reservation.is_dynamic() { "DYNAMIC" } else { "STATIC" },
        "role": *reservation.role(),
        "principal": who["principal"],
        "labels": who["labels"],
    }))
}

/// The part of a reservation that both formats have.
fn reserver(reservation: &Reservation) -> Json {
    let Reservation::Dynamic { principal, labels: own, has_empty_labels, .. } = reservation else {
        return json!({});
    };
    let own = (!own.is_empty() || *has_empty_labels).then(|| labels(own));
    message(json!({ "principal": principal.as_deref(), "labels": own }))
}

fn labels(all: &[(Name, Name)]) -> Json {
    let label = |(key, value): &(Name, Name)| {
        message(json!({ "key": **key, "value": Some(value.as_str()).filter(|v| !v.is_empty()) }))
    };
    message(json!({ "labels": (!all.is_empty()).then(|| all.iter().map(label).collect::<Json>()) }))
}

fn disk(source: Option<DiskSource>, volume: Option<Volume>) -> Json {
    if source.is_none() && volume.is_none() {
        return Json::Null;
    }
    let persistence = |volume: Volume| {
        message(json!({ "id": *volume.id, "principal": volume.principal.as_deref() }))
    };
    let mount = |volume: Volume| {
        let mode = match volume.mode {
            Mode::ReadWrite => "RW",
            Mode::ReadOnly => "RO",
            Mode::Unmounted => return None,
        };
        Some(json!({ "container_path": *volume.id, "mode": mode }))
    };
    message(json!({
        "persistence": volume.map(persistence),
        "volume": volume.and_then(mount),
        "source": source.map(disk_source),
    }))
}

fn disk_source(source: DiskSource) -> Json {
    let place = if source.kind == DiskType::Path { "path" } else { "mount" };
    message(json!({
        "type": source.kind.as_str(),
        place: source.root.map(|root| json!({ "root": *root })),
        "vendor": source.vendor.as_deref(),
        "id": source.id.as_deref(),
        "metadata": source.metadata.map(|metadata| labels(&metadata.labels())),
    "profile": source.profile.as_deref(),
    }))
}

/// An `Offer`. `executors` are the framework's own on that agent.
pub fn offer(offer: &Offer, name: Name, framework: &FrameworkInfo, executors: &[Name]) -> Json {
    let spelling = Spelling::of(framework, Some(offer.role));
    let executors = (!executors.is_empty()).then(|| executors.iter().map(id).collect::<Json>());
    message(json!({
        "id": id(name),
        "framework_id": id(offer.framework),
        "agent_id": id(offer.agent),
        "hostname": *offer.agent.name,
        "resources": spelling.resources(&offer.resources),
        "executor_ids": executors,
        "allocation_info": allocation(spelling.allocation),
    }))
}

/// A task must name an agent, even on an offer that nobody knows.
pub(crate) fn any_agent(world: &World) -> AgentId {
    AgentId::first(world.agents().next().map_or("unknown".into(), |agent| agent.config.name))
}

/// What a call repeats of its sender and its offers, which the model leaves implicit.
#[derive(Clone, Copy, Debug)]
pub struct Sender {
    pub framework: Name,
    /// For tasks that do not name an agent of their own.
    pub agent: AgentId,
    pub spelling: Spelling,
}

impl Sender {
    /// A whole `scheduler.Call`.
    pub fn accept(self, offers: &[Name], operations: &[Operation], refuse: Option<Millis>) -> Json {
        let accept = message(json!({
            "offer_ids": offers.iter().map(id).collect::<Json>(),
            "operations": operations.iter().map(|one| self.operation(one)).collect::<Json>(),
            "filters": refuse.map(|time| json!({ "refuse_seconds": seconds(time) })),
        }));
        json!({ "framework_id": id(self.framework), "type": "ACCEPT", "accept": accept })
    }

    /// An `Offer.Operation`.
    pub fn operation(self, operation: &Operation) -> Json {
        use OperationKind::*;
        let one = |resource| self.spelling.resource(resource);
        let tasks = |tasks: &[TaskInfo], is_group| -> Json {
            tasks.iter().map(|task| self.task(task, is_group)).collect()
        };
        let mut body = match &operation.kind {
            Reserve(list) | Unreserve(list) => {
                json!({ "resources": self.spelling.resources(list) })
            }
            Create(list) | Destroy(list) => json!({ "volumes": self.spelling.resources(list) }),
            GrowVolume { volume, addition } => {
                json!({ "volume": one(volume), "addition": one(addition) })
            }
            ShrinkVolume { volume, subtract } => {
                json!({ "volume": one(volume), "subtract": { "value": amount(*subtract) } })
            }
            CreateDisk { source, target, profile } => message(json!({
                "source": one(source),
                "target_type": target.as_str(),
                "target_profile": profile.as_deref(),
            })),
            DestroyDisk { source } => json!({ "source": one(source) }),
            Launch(all) => json!({ "task_infos": tasks(all, false) }),
            LaunchGroup { executor, tasks: all } => json!({
                "executor": self.executor(executor, true),
                "task_group": { "tasks": tasks(all, true) },
            }),
        };
        defects::spoil(&mut body, &operation.kind);
        let kind = operation.operation_type().as_str();
        let id = operation.id().map(id);
        message(json!({ "type": kind, "id": id, kind.to_ascii_lowercase(): body }))
    }

    /// Outside a group, a task has a command or an executor and never both.
    fn task(self, task: &TaskInfo, is_group: bool) -> Json {
        let has_command = is_group || task.executor.is_none();
        message(json!({
            "name": *task.id,
            "task_id": id(task.id),
            "agent_id": id(task.agent.unwrap_or(self.agent)),
            "resources": self.spelling.resources(&task.resources),
            "command": has_command.then(|| json!({ "value": TASK_COMMAND })),
            "executor": task.executor.as_ref().map(|own| self.executor(own, is_group)),
        }))
    }

    fn executor(self, executor: &ExecutorInfo, is_default: bool) -> Json {
        message(json!({
            "type": if is_default { "DEFAULT" } else { "CUSTOM" },
            "executor_id": id(executor.id),
            "framework_id": id(self.framework),
            "resources": self.spelling.resources(&executor.resources),
            "command": (!is_default).then(|| json!({ "value": EXECUTOR_COMMAND })),
        }))
    }
}
