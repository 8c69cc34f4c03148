//! Why the master refuses an operation, down to the fields of the call.

use offerlab_explain::offers::meant_resource;
use offerlab_explain::{amount, story};
use offerlab_model::{Operation, OperationKind, Refusal};
use offerlab_resources::{Name, Resource, Resources};
use offerlab_scenario::Names;

/// `path` is where the operation stands in an ACCEPT.
pub(super) fn explain(
    refusal: &Refusal,
    names: &Names,
    operation: &Operation,
    subject: Name,
    path: Option<String>,
) -> String {
    let mut sentences = vec![story::refusal(refusal, names)];
    let field = match refusal {
        Refusal::NotOffered { wanted, left } => {
            match executor_overhead(operation, subject, wanted, left) {
                Some(overhead) => sentences.push(overhead),
                None => shortfall(wanted, left, &mut sentences),
            }
            locate(operation, subject, &|resource| {
                resource.same_kind(wanted)
                    || resource.bare().same_kind(wanted)
                    || resource.popped().same_kind(wanted)
            })
        }
        Refusal::WrongVolumePrincipal { given, .. } => {
            let is_it =
                |resource: &Resource| resource.volume.is_some_and(|it| it.principal == *given);
            locate(operation, subject, &is_it).map(|path| path + ".disk.persistence.principal")
        }
        Refusal::WrongReservationPrincipal { given, .. } => {
            let is_it = |resource: &Resource| {
                resource.reservations.last().is_some_and(|it| it.principal() == *given)
            };
            locate(operation, subject, &is_it).map(|path| path + ".reservations")
        }
        _ => None,
    };
    if let Some((path, field)) = path.zip(field) {
        let body = operation.operation_type().as_str().to_ascii_lowercase();
        sentences.push(format!("See `accept.{path}.{body}.{field}`."));
    }
    sentences.join(" ")
}

/// Replaces the engine's sentence where the fields say more, and otherwise adds to it.
fn shortfall(wanted: &Resource, left: &Resources, sentences: &mut Vec<String>) {
    let (name, differences) = (wanted.name, story::differences(wanted, left));
    let others = left.filter(|other| other.name == name && !other.same_kind(wanted));
    let fields = |differences: Vec<(&str, String, String)>| {
        let each = differences.iter().map(|(field, own, other)| {
            format!("{field} (the call has it {own}, and the offer {other})")
        });
        each.collect::<Vec<_>>().join("; ")
    };
    if !differences.is_empty() {
        *sentences = vec![format!(
            "It needs {}, and none is left with the same reservation and disk. What \
             differs: {}.",
            amount::one(wanted),
            fields(differences)
        )];
    } else if !others.is_empty() {
        let (more, fields) =
            (amount::summary(&others), fields(story::differences(wanted, &others)));
        sentences.push(format!("The offer's other {more} cannot serve. What differs: {fields}."));
    } else if left.iter().all(|other| other.name != name) {
        sentences.push(format!("Nothing that is left is named `{name}`."));
        sentences.extend(meant_resource(&name).map(|meant| {
            format!(
                "Mesos takes `{name}` for a custom resource, and calls the usual one `{meant}`."
            )
        }));
    }
}

/// Says so if the tasks alone would have fitted.
fn executor_overhead(
    operation: &Operation,
    subject: Name,
    wanted: &Resource,
    left: &Resources,
) -> Option<String> {
    let (executor, tasks) = match &operation.kind {
        OperationKind::LaunchGroup { executor, tasks } => (executor, &tasks[..]),
        _ => {
            let task = operation.tasks().iter().find(|task| task.id == subject)?;
            (task.executor.as_ref()?, std::slice::from_ref(task))
        }
    };
    let own: Resources = executor.resources.iter().filter(|it| it.same_kind(wanted)).collect();
    let alone: Resources = tasks.iter().flat_map(|task| &task.resources).collect();
    (!own.is_empty() && left.contains(&alone)).then(|| {
        let overhead = amount::summary(&own);
        format!(
            "The executor's overhead does not fit: {} needs {overhead} on top of its tasks, which \
             would fit alone.",
            executor.id
        )
    })
}

/// The path of the first such resource, from the operation's body.
fn locate(
    operation: &Operation,
    subject: Name,
    is_it: &dyn Fn(&Resource) -> bool,
) -> Option<String> {
    use OperationKind::*;
    let among =
        |field: &str, all: &[Resource]| Some(format!("{field}[{}]", all.iter().position(is_it)?));
    let task = operation.tasks().iter().enumerate().find(|(_, task)| task.id == subject);
    match &operation.kind {
        Reserve(all) | Unreserve(all) => among("resources", all),
        Create(all) | Destroy(all) => among("volumes", all),
        Launch(_) => task
            .and_then(|(at, task)| among(&format!("task_infos[{at}].resources"), &task.resources)),
        LaunchGroup { .. } => task.and_then(|(at, task)| {
            among(&format!("task_group.tasks[{at}].resources"), &task.resources)
        }),
        _ => None,
    }
}
