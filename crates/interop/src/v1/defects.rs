//! What `validation.cpp` asks of the fields that the model does not keep.
//!
//! A task or a resource that Mesos would refuse gets a field [`MARK`], which [`super::read`] turns
//! into a defect for the model's master to refuse.

use std::collections::{BTreeMap, BTreeSet};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use offerlab_model::Defect;
use offerlab_resources::Flaw;
use serde_json::Value as Json;

use super::old_reservation;

/// No message of Mesos has a field of this name.
pub(crate) const MARK: &str = "offerlab_invalid";

/// What the call alone does not say.
pub trait Context {
    /// The id of the framework that makes the call.
    fn framework_id(&self) -> &str;
    /// Whether the master has an executor with this id that was described otherwise.
    fn executor_differs(&mut self, executor: &Json) -> bool;
}

fn has(json: &Json) -> bool {
    !json.is_null()
}

fn list(json: &Json) -> impl Iterator<Item = &Json> + Clone {
    json.as_array().into_iter().flatten()
}

fn list_at<'a>(json: &'a mut Json, pointer: &str) -> impl Iterator<Item = &'a mut Json> + use<'a> {
    json.pointer_mut(pointer).and_then(Json::as_array_mut).into_iter().flatten()
}

fn first(checks: impl IntoIterator<Item = (bool, Defect)>) -> Option<Defect> {
    checks.into_iter().find_map(|(is_broken, defect)| is_broken.then_some(defect))
}

/// Marks all that is wrong in one `Offer.Operation`, and gives each resource a stack.
pub fn mark(operation: &mut Json, context: &mut impl Context) {
    for task in list_at(operation, "/launch/task_infos") {
        infer_health_check(task);
        let defect = of_task(task).or_else(|| of_single(task, context));
        task[MARK] = defect.map(Defect::as_str).into();
    }
    let of_group =
        has(&operation["launch_group"]).then(|| of_group(&operation["launch_group"], context));
    for task in list_at(operation, "/launch_group/task_group/tasks") {
        task[MARK] = of_group.flatten().map(Defect::as_str).into();
    }
    mark_resources(operation);
    if list(&operation["reserve"]["source"]).next().is_some() {
        list_at(operation, "/reserve/resources")
            .for_each(|it| it[MARK] = Flaw::Source.as_str().into());
    }
}

/// `Master::accept` does this for a LAUNCH, and not for a group.
fn infer_health_check(task: &mut Json) {
    if let Some(check) =
        task.get_mut("health_check").filter(|it| it.is_object() && !has(&it["type"]))
    {
        match (has(&check["command"]), has(&check["http"])) {
            (true, false) => check["type"] = "COMMAND".into(),
            (false, true) => check["type"] = "HTTP".into(),
            _ => {}
        }
    }
}

/// By field, what Mesos compares of two executors with one id, besides their resources.
pub fn compared_of_executor(executor: &Json) -> [(&'static str, Option<Json>); 7] {
    ["type", "command", "container", "data", "name", "source", "discovery"].map(|field| {
        let mut value = executor[field].clone();
        if let Some(container) = value.as_object_mut().filter(|_| field == "container") {
            container.retain(|key, _| matches!(&**key, "type" | "hostname" | "docker" | "volumes"));
        }
        (field, essence(field, &value))
    })
}

pub(crate) fn executor_differences(a: &Json, b: &Json) -> Vec<&'static str> {
    let pairs = compared_of_executor(a).into_iter().zip(compared_of_executor(b));
    pairs.filter(|(a, b)| a != b).map(|((field, _), _)| field).collect()
}

/// A field without what is only a default, and with its unordered lists sorted.
fn essence(field: &str, json: &Json) -> Option<Json> {
    match json {
        Json::Object(fields) => {
            let kept = fields.iter().filter_map(|(key, it)| Some((key.clone(), essence(key, it)?)));
            let kept: BTreeMap<_, _> = kept.collect();
            (!kept.is_empty()).then(|| kept.into_iter().collect())
        }
        Json::Array(members) if field == "arguments" => (!members.is_empty()).then(|| json.clone()),
        Json::Array(members) => {
            let mut kept: Vec<_> = members.iter().filter_map(|it| essence(field, it)).collect();
            kept.sort_by_cached_key(Json::to_string);
            (!kept.is_empty()).then(|| kept.into())
        }
        Json::Bool(flag) if *flag == matches!(field, "shell" | "extract") => None,
        Json::String(text)
            if matches!((field, &**text), (_, "") | ("type", "VALUE") | ("network", "HOST")) =>
        {
            None
        }
        Json::Null => None,
        _ => Some(json.clone()),
    }
}

pub(crate) fn mark_resources(json: &mut Json) {
    let is_resource = json["name"].is_string()
        && matches!(json["type"].as_str(), Some("SCALAR" | "RANGES" | "SET" | "TEXT"));
    match json {
        _ if is_resource => {
            old_reservation::upgrade(json);
            json[MARK] = of_resource(json).map(Flaw::as_str).into();
        }
        Json::Array(items) => items.iter_mut().for_each(mark_resources),
        Json::Object(fields) => fields.values_mut().for_each(mark_resources),
        _ => {}
    }
}

/// `Resources::validate` and `resource::validateDiskInfo`.
fn of_resource(resource: &Json) -> Option<Flaw> {
    let kind = resource["type"].as_str().unwrap_or_default().to_ascii_lowercase();
    let amounts = ["scalar", "ranges", "set"].into_iter().filter(|field| has(&resource[field]));
    let disk = &resource["disk"];
    let has_bad_disk = match has(&disk["persistence"]) {
        true => has(&disk["volume"]["host_path"]),
        false => {
            has(&disk["volume"]) || has(disk) && !has(&disk["source"]) || has(&resource["shared"])
        }
    };
    let source = &disk["source"];
    let has_bad_source = has(source)
        && match source["type"].as_str() {
            Some("PATH" | "MOUNT") => false,
            Some("BLOCK" | "RAW") => has(&source["mount"]) || has(&source["path"]),
            _ => true,
        };
    let items = list(&resource["set"]["item"]);
    let repeats =
        items.clone().filter_map(Json::as_str).collect::<BTreeSet<_>>().len() < items.count();
    if !amounts.eq([&*kind]) {
        Some(if kind == "ranges" { Flaw::Ranges } else { Flaw::Scalar })
    } else if repeats {
        Some(Flaw::Ranges)
    } else if has_bad_disk || has_bad_source {
        Some(Flaw::Disk)
    } else {
        let has_stray_root = has(&source[if source["type"] == "PATH" { "mount" } else { "path" }]);
        let allocation = &resource["allocation_info"];
        (has(&resource["revocable"])
            || has_stray_root
            || has(allocation) && !has(&allocation["role"])
            || !list(&resource["reservations"]).all(is_sound_reservation))
        .then_some(Flaw::Foreign)
    }
}

/// No agent has a static reservation with a principal or labels.
fn is_sound_reservation(reservation: &Json) -> bool {
    let has_details = has(&reservation["principal"]) || has(&reservation["labels"]);
    has(&reservation["role"])
        && (reservation["type"] == "DYNAMIC" || reservation["type"] == "STATIC" && !has_details)
}

/// `task::internal::validateTask`.
fn of_task(task: &Json) -> Option<Defect> {
    let (check, health) = (&task["check"], &task["health_check"]);
    first([
        (is_negative(&task["kill_policy"]["grace_period"]), Defect::KillPolicy),
        (is_negative(&task["max_completion_time"]), Defect::CompletionTime),
        (has(check) && !is_sound_check(check, &check["command"]["command"]), Defect::Check),
        (has(health) && !is_sound_check(health, &health["command"]), Defect::HealthCheck),
        (!has_sound_environment(&task["command"]), Defect::Environment),
        (!is_sound_container(&task["container"]), Defect::Container),
        (!has_sound_limits(task), Defect::Limits),
    ])
}

/// `task::internal::validateExecutor`. The master fills in a missing `framework_id` here.
fn of_single(task: &Json, context: &mut impl Context) -> Option<Defect> {
    let executor = &task["executor"];
    first([
        (shares_cgroups(task) == Some(false), Defect::ShareCgroups),
        (has(executor) == has(&task["command"]), Defect::CommandOrExecutor),
        (has(&executor["type"]) && executor["type"] != "CUSTOM", Defect::ExecutorType),
        (has(executor) && !has(&executor["command"]), Defect::ExecutorCommand),
    ])
    .or_else(|| has(executor).then(|| of_executor(executor, context))?)
}

/// `task::group::validate`. One defect refuses the whole group.
fn of_group(launch: &Json, context: &mut impl Context) -> Option<Defect> {
    let (executor, tasks) = (&launch["executor"], list(&launch["task_group"]["tasks"]));
    let shares = |task| shares_cgroups(task).unwrap_or(true);
    let of_member = |task: &Json| {
        let has_network = list(&task["container"]["network_infos"]).next().is_some();
        let probes = matches!(task["health_check"]["type"].as_str(), Some("HTTP" | "TCP"));
        let has_limits = task["limits"].as_object().is_some_and(|all| !all.is_empty());
        let own = &task["executor"];
        of_task(task).or(first([
            (has(own) && !executor_differences(own, executor).is_empty(), Defect::ExecutorChanged),
            (
                task["container"]["type"] == "DOCKER" || has_network && probes,
                Defect::GroupContainer,
            ),
            (has_limits && shares_cgroups(task) != Some(false), Defect::Limits),
        ]))
    };
    let of_whole = first([
        (!has(&executor["framework_id"]), Defect::ExecutorFramework),
        (!matches!(executor["type"].as_str(), Some("DEFAULT" | "CUSTOM")), Defect::ExecutorType),
        (executor["container"]["type"] == "DOCKER", Defect::GroupContainer),
        (tasks.clone().any(shares) && !tasks.clone().all(shares), Defect::ShareCgroups),
    ]);
    tasks.clone().find_map(of_member).or(of_whole).or_else(|| of_executor(executor, context))
}

/// `executor::internal::validate`.
fn of_executor(executor: &Json, context: &mut impl Context) -> Option<Defect> {
    let (container, owner) = (&executor["container"], &executor["framework_id"]["value"]);
    let has_wrong_parts = match executor["type"].as_str() {
        Some("DEFAULT") => has(&executor["command"]) || has(&container["mesos"]["image"]),
        Some("CUSTOM") => !has(&executor["command"]),
        _ => false,
    };
    first([
        (has_wrong_parts, Defect::ExecutorCommand),
        (has(owner) && owner != context.framework_id(), Defect::ExecutorFramework),
        (is_negative(&executor["shutdown_grace_period"]), Defect::ExecutorGracePeriod),
        (!has_sound_environment(&executor["command"]), Defect::Environment),
        (!is_sound_container(container), Defect::Container),
        (shares_cgroups(executor) == Some(true), Defect::ShareCgroups),
    ])
    .or_else(|| context.executor_differs(executor).then_some(Defect::ExecutorChanged))
}

fn is_negative(duration: &Json) -> bool {
    duration["nanoseconds"].as_f64().is_some_and(|time| time < 0.0)
}

pub(crate) fn shares_cgroups(holder: &Json) -> Option<bool> {
    holder["container"]["linux_info"]["share_cgroups"].as_bool()
}

/// `validateHealthCheck` and `validateCheckInfo`.
fn is_sound_check(check: &Json, command: &Json) -> bool {
    let http = &check["http"];
    let has_its_part = match check["type"].as_str() {
        Some("COMMAND") => has(&command["value"]) && has_sound_environment(command),
        Some("HTTP") => {
            has(http)
                && http["scheme"].as_str().is_none_or(|scheme| matches!(scheme, "http" | "https"))
                && http["path"].as_str().is_none_or(|path| path.starts_with('/'))
        }
        Some("TCP") => has(&check["tcp"]),
        _ => false,
    };
    let times = ["delay_seconds", "grace_period_seconds", "interval_seconds", "timeout_seconds"];
    has_its_part && times.iter().all(|time| check[time].as_f64().is_none_or(|time| time >= 0.0))
}

/// `validateEnvironment`.
fn has_sound_environment(command: &Json) -> bool {
    list(&command["environment"]["variables"]).all(|variable| {
        let (secret, has_value) = (&variable["secret"], has(&variable["value"]));
        let parts = (has(&secret["reference"]), has(&secret["value"]));
        match (variable["type"].as_str().unwrap_or("VALUE"), secret["type"].as_str()) {
            ("VALUE", _) => has_value && !has(secret),
            ("SECRET", Some("REFERENCE")) => !has_value && parts == (true, false),
            ("SECRET", Some("VALUE")) => {
                let data =
                    secret["value"]["data"].as_str().and_then(|it| BASE64_STANDARD.decode(it).ok());
                !has_value && parts == (false, true) && data.is_none_or(|bytes| !bytes.contains(&0))
            }
            ("SECRET", _) => !has_value && has(secret),
            _ => false,
        }
    })
}

/// `validateContainerInfo`.
fn is_sound_container(container: &Json) -> bool {
    let is_sound_volume = |volume: &Json| {
        let origins = ["host_path", "image", "source"].into_iter().filter(|it| has(&volume[it]));
        let source = &volume["source"];
        let part = source["type"].as_str().unwrap_or_default().to_ascii_lowercase();
        let is_provisioned = part != "csi_volume" || has(&source[&part]["static_provisioning"]);
        origins.count() == 1 && is_provisioned && (!has(source) || has(&source[part]))
    };
    let docker = &container["docker"];
    list(&container["volumes"]).all(is_sound_volume)
        && (container["type"] != "DOCKER"
            || has(docker) && list(&docker["parameters"]).all(|it| it["key"] != "name"))
}

/// `validateResourceLimits`.
fn has_sound_limits(task: &Json) -> bool {
    task["limits"].as_object().into_iter().flatten().all(|(name, limit)| {
        let named = list(&task["resources"]).filter(|resource| resource["name"] == **name);
        let asked: f64 = named.filter_map(|resource| resource["scalar"]["value"].as_f64()).sum();
        matches!(name.as_str(), "cpus" | "mem")
            && asked > 0.0
            && (limit["value"] == "Infinity"
                || limit["value"].as_f64().is_some_and(|limit| limit >= asked))
    })
}
