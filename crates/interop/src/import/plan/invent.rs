//! The resources that a paste's operations need, where it does not say what the agent has.

use offerlab_explain::offers::meant_resource;
use offerlab_model::{Operation, OperationKind};
use offerlab_resources::{Name, Resource, Resources, Scalar, Value};

use super::{Sending, Subject};
use crate::import::message;

/// What an invented agent has to spare, so that there is always something to offer.
pub(super) const SPARE: [(&str, u64); 2] = [("cpus", 1), ("mem", 1024)];

/// What an operation takes from its offer.
pub(super) fn needs(operation: &Operation) -> Resources {
    match operation.operation_type().is_launch() {
        true => operation.resources().iter().collect(),
        false => operation.consumed(),
    }
}

/// What must be added to `start` for each operation to find its input.
///
/// A resource that only resembles what its own call has just made and left unused is a mistake,
/// as is `cpu` for `cpus`, and inventing it would hide that.
pub(super) fn invent(start: &Resources, sendings: &[&Sending], is_known: bool) -> Resources {
    let (mut left, mut added, mut executors) = (start.clone(), Resources::new(), Vec::new());
    for sending in sendings.iter().filter(|sending| sending.bad_offers.is_none()) {
        let mut unused = Resources::new();
        for operation in sending.operations() {
            unused -= &needs(operation);
            unused += &operation.converted();
        }
        let (mut ended, mut made) = (Resources::new(), Resources::new());
        for entry in &sending.entries {
            let Some(operation) = &entry.operation else { continue };
            let is_applied = entry.subjects.iter().any(Subject::was_taken);
            let did_not_fit = |it: &Subject| {
                it.refusal
                    .as_deref()
                    .is_some_and(|why| !it.is_task || message::shortfall(why).is_some())
            };
            if entry.subjects.iter().any(did_not_fit) || is_known && !is_applied {
                continue;
            }
            let wanted = &needs(operation) - &running_executors(operation, &mut executors);
            let is_launch = operation.operation_type().is_launch();
            for missing in (&wanted - &left).distinct().iter() {
                // A second volume takes the same reserved disk as the first.
                let resembles = |other: &Resource| {
                    (other.name, other.role()) == (missing.name, missing.role())
                        && other.is_reserved()
                        && !other.same_kind(missing)
                        && (is_launch || !other.bare().same_kind(&missing.bare()))
                        && made.iter().any(|earlier| earlier.same_kind(other))
                };
                let is_slip =
                    meant_resource(&missing.name).is_some() || unused.iter().any(resembles);
                if is_applied || !is_slip {
                    // Ports that are asked for twice cannot be had twice.
                    let is_taken = added.iter().any(|other| {
                        other.name == missing.name && other.value.overlaps(&missing.value)
                    });
                    if !is_taken {
                        // An agent's resources are allocated to no role, whichever the call names.
                        added.insert(&Resource { allocation: None, ..missing.clone() });
                        left.insert(missing);
                    }
                }
            }
            made += &operation.converted();
            left -= &wanted.filter(|it| !is_launch || !it.is_shared());
            left += &operation.converted();
            let has_ended = |state: &String| {
                !matches!(state.as_str(), "TASK_STAGING" | "TASK_STARTING" | "TASK_RUNNING")
            };
            if is_launch && entry.subjects.iter().all(|it| it.states.last().is_some_and(has_ended))
            {
                ended += &wanted.filter(|it| !it.is_shared());
            }
        }
        left += &ended;
    }
    for (name, amount) in SPARE.into_iter().filter(|_| !is_known) {
        added.insert(&Resource::new(Name::new(name), Value::Scalar(Scalar::whole(amount))));
    }
    added
}

/// An executor is charged only the first time. Returns what this operation names again.
fn running_executors(operation: &Operation, running: &mut Vec<Name>) -> Resources {
    let group = match &operation.kind {
        OperationKind::LaunchGroup { executor, .. } => Some(executor),
        _ => None,
    };
    let mut again = Resources::new();
    for executor in operation.tasks().iter().filter_map(|task| task.executor.as_ref()).chain(group)
    {
        match running.contains(&executor.id) {
            true => again += &executor.resources.iter().collect::<Resources>(),
            false => running.push(executor.id),
        }
    }
    again
}
