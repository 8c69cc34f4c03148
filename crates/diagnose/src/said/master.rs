//! The messages of a master and its allocator.

use offerlab_model::OperationType;

use super::{Form, Said, after, between, first_form, operation_status, task_status, word};

pub(super) fn read<'a>(message: &'a str) -> Option<Said<'a>> {
    use Said::*;
    let forms: [Form<'a>; 33] = [
        ("Elected as the leading master", |_| Some(Started)),
        ("Subscribing framework ", subscribing),
        ("Adding framework ", |_| Some(FrameworkAdded)),
        ("Framework failover timeout", |_| Some(FrameworkTimedOut)),
        ("Removing framework ", |rest| match rest.ends_with("not checkpointing") {
            true => Some(NotCheckpointing),
            false => (!rest.contains(" from agent ")).then(|| FrameworkRemoved(word(rest))),
        }),
        ("Framework ", |rest| rest.ends_with(" disconnected").then(|| FrameworkLeft(word(rest)))),
        ("Registered agent ", |rest| Some(Registered(after(rest, ") with ")))),
        ("Received reregister agent message", |_| Some(Reregistered)),
        ("Received re-register agent message", |_| Some(Reregistered)),
        ("Agent ", |rest| match after(rest, " updated with total resources ") {
            Some(total) => Some(Reported(Some(total))),
            None => rest.ends_with(") disconnected").then_some(Disconnected),
        }),
        ("Ignoring update on agent ", |rest| {
            rest.ends_with("no changes").then_some(Reported(None))
        }),
        ("Marked agent ", |rest| after(rest, " unreachable: ").map(Unreachable)),
        ("Processing ACCEPT call for offers", |_| Some(Accept)),
        ("ACCEPT call used invalid offers ", |rest| after(rest, "': ").map(InvalidOffers)),
        ("Processing ACKNOWLEDGE_OPERATION_STATUS ", |rest| {
            Some(Acknowledged { uuid: between(rest, "(uuid ", ")")? })
        }),
        ("Applying ", operation),
        ("Processing ", operation),
        ("Dropping ", |rest| {
            let (kind, rest) = rest.split_once(" operation from framework ")?;
            Some(Refused { kind, why: after(rest, ": ")? })
        }),
        ("Sending operation '", |rest| {
            let (id, rest) = rest.split_once("' (uuid: ")?;
            Some(Sent { id, uuid: rest.split_once(')')?.0 })
        }),
        ("Sending updated checkpointed resources ", |rest| {
            Some(SentWholeSet(rest.rsplit_once(" to agent ")?.0))
        }),
        ("Updating the state of operation ", operation_status),
        // Any other status has a uuid of its own at this place.
        ("Forwarding operation status update OPERATION_DROPPED for operation UUID ", |rest| {
            Some(Disowned { uuid: word(rest) })
        }),
        ("Performing explicit reconciliation with agent for known operation ", |rest| {
            Some(Asked { uuid: word(rest) })
        }),
        ("Adding executor '", |rest| {
            let (id, resources) = rest.split_once("' with resources ")?;
            Some(ExecutorAdded { id, resources })
        }),
        ("Adding task ", |rest| {
            let (task, resources) = rest.split_once(" with resources ")?;
            Some(TaskAdded { task, resources })
        }),
        ("Launching task group { ", |rest| Some(GroupLaunched(rest.split_once(" } of ")?.0))),
        ("Launching task ", |rest| {
            let (task, rest) = rest.split_once(" of framework ")?;
            Some(Launched { task, resources: after(rest, " with resources ")? })
        }),
        ("Status update ", |rest| {
            task_status(rest).map(|(task, state)| TaskStatus { task, state })
        }),
        ("Sending status update ", |rest| {
            let (task, state) = task_status(rest)?;
            let why = after(after(rest, " of framework ")?, " '").unwrap_or_default();
            Some(Verdict { task, state, why: why.strip_suffix('\'').unwrap_or(why) })
        }),
        ("Task ", |rest| {
            let (task, rest) = rest.split_once(" of framework ")?;
            rest.contains(" unknown to the agent ").then_some(Missing(task))
        }),
        ("Telling agent ", |rest| between(rest, " to kill task ", " of framework ").map(Kill)),
        ("Cannot kill task ", |rest| {
            let (task, rest) = rest.split_once(" of framework ")?;
            rest.contains(" is disconnected").then_some(Kill(task))
        }),
        ("Re-registered agent ", |rest| after(rest, ") with ").map(Configured)),
    ];
    first_form(&forms, message)
}

/// The messages of the master's endpoints.
pub(super) fn operator_call(message: &str) -> Option<Said<'_>> {
    if message.starts_with("Marking agent ") {
        return message.ends_with(" as gone").then_some(Said::MarkedGone);
    }
    let call =
        message.strip_prefix("Processing call ").or(message.strip_prefix("HTTP POST for /master/"));
    Some(Said::Requested(match word(call?) {
        "RESERVE_RESOURCES" | "reserve" => OperationType::Reserve,
        "UNRESERVE_RESOURCES" | "unreserve" => OperationType::Unreserve,
        "CREATE_VOLUMES" | "create-volumes" => OperationType::Create,
        "DESTROY_VOLUMES" | "destroy-volumes" => OperationType::Destroy,
        _ => return None,
    }))
}

fn subscribing(text: &str) -> Option<Said<'_>> {
    let (name, rest) = text.split_once(" with checkpointing ")?;
    let (name, checkpoints) = (name.trim_matches('\''), rest.starts_with("enabled"));
    Some(Said::Subscribing { name, checkpoints, capabilities: after(rest, "capabilities ")? })
}

/// From `RESERVE operation for resources …`.
fn operation(text: &str) -> Option<Said<'_>> {
    let (kind, rest) = text.split_once(' ')?;
    let (kind, rest) = (OperationType::from_name(kind)?, rest.strip_prefix("operation ")?);
    Some(Said::Operation { kind, detail: rest.splitn(3, ' ').nth(2)? })
}
