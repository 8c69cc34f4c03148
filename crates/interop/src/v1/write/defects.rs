//! The model keeps only that a part was wrong, so any such part stands for it in an export.

use offerlab_model::{Defect, OperationKind};
use offerlab_resources::{Flaw, Value};
use serde_json::{Value as Json, json};

/// Gives the body of an operation each defect that the model has for it.
pub(super) fn spoil(body: &mut Json, kind: &OperationKind) {
    match kind {
        OperationKind::Reserve(all)
            if all.iter().any(|it| it.value == Value::Invalid(Flaw::Source)) =>
        {
            body["source"] = body["resources"].clone();
        }
        OperationKind::Launch(tasks) => {
            for (at, defect) in
                tasks.iter().enumerate().filter_map(|(at, it)| Some((at, it.defect?)))
            {
                let task = &mut body["task_infos"][at];
                if !spoil_task(task, defect) && !task["executor"].is_null() {
                    spoil_executor(&mut task["executor"], defect, false);
                }
            }
        }
        OperationKind::LaunchGroup { tasks, .. } => {
            if let Some(defect) = tasks.iter().find_map(|task| task.defect)
                && (defect == Defect::ShareCgroups
                    || !spoil_task(&mut body["task_group"]["tasks"][0], defect))
            {
                spoil_executor(&mut body["executor"], defect, true);
            }
        }
        _ => {}
    }
}

fn cgroups(is_shared: bool) -> Json {
    json!({"type": "MESOS", "linux_info": {"share_cgroups": is_shared}})
}

/// Returns whether the defect is one of a task's own.
fn spoil_task(task: &mut Json, defect: Defect) -> bool {
    let negative = json!({"nanoseconds": -1});
    let (field, value) = match defect {
        Defect::KillPolicy => ("kill_policy", json!({"grace_period": negative})),
        Defect::CompletionTime => ("max_completion_time", negative),
        Defect::Check => ("check", json!({"type": "TCP"})),
        Defect::HealthCheck => ("health_check", json!({"type": "TCP"})),
        Defect::Environment => {
            ("command", json!({"value": "true", "environment": {"variables": [{"name": "UNSET"}]}}))
        }
        Defect::Container => ("container", json!({"type": "DOCKER"})),
        Defect::GroupContainer => {
            ("container", json!({"type": "DOCKER", "docker": {"image": "image"}}))
        }
        Defect::Limits => ("limits", json!({"disk": {"value": 1}})),
        Defect::ShareCgroups => ("container", cgroups(false)),
        Defect::CommandOrExecutor if task["executor"].is_null() => {
            ("executor", json!({"executor_id": {"value": "executor"}, "command": task["command"]}))
        }
        Defect::CommandOrExecutor => ("command", json!({"value": "true"})),
        _ => return false,
    };
    task[field] = value;
    true
}

fn spoil_executor(executor: &mut Json, defect: Defect, is_group: bool) {
    let (field, value) = match defect {
        Defect::ExecutorType => ("type", json!(if is_group { "UNKNOWN" } else { "DEFAULT" })),
        Defect::ExecutorCommand if is_group => ("command", json!({"value": "true"})),
        Defect::ExecutorCommand => ("command", Json::Null),
        Defect::ExecutorFramework => ("framework_id", json!({"value": "another-framework"})),
        Defect::ExecutorGracePeriod => ("shutdown_grace_period", json!({"nanoseconds": -1})),
        Defect::ShareCgroups => ("container", cgroups(true)),
        _ => ("name", json!("changed")),
    };
    executor[field] = value;
    *executor = super::message(executor.take());
}
