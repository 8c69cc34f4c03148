//! The messages of an agent.

use super::{Form, Said, after, between, first_form, operation_status, task_status};

pub(super) fn read<'a>(message: &'a str) -> Option<Said<'a>> {
    use Said::*;
    let forms: [Form<'a>; 15] = [
        ("Mesos agent started on ", |_| Some(Started)),
        ("Agent resources: ", |rest| Some(Configured(rest))),
        ("Registered with master ", |_| Some(Registered(None))),
        ("Re-registered with master ", |_| Some(Reregistered)),
        ("Updated checkpointed resources from ", |rest| {
            rest.split_once(" to ").map(|(before, after)| Checkpointed { before, after })
        }),
        ("Handling resource provider message 'UPDATE_STATE: ", |rest| {
            let (provider, total) = rest.trim_end_matches('\'').split_once(' ')?;
            Some(ProviderState { provider, total })
        }),
        ("Handling resource provider message 'DISCONNECT: ", |rest| {
            rest.trim_end_matches('\'').rsplit(' ').next().map(ProviderLeft)
        }),
        // A provider that knew the operation would give its latest state.
        ("Handling resource provider message 'UPDATE_OPERATION_STATUS: (uuid: ", |rest| {
            let (uuid, rest) = rest.split_once(')')?;
            let answer = "OPERATION_UNSUPPORTED, status update state: OPERATION_DROPPED";
            rest.contains(answer).then_some(Disowned { uuid })
        }),
        ("Updating the state of operation ", operation_status),
        ("Got assigned task ", |rest| tasks(rest).map(Assigned)),
        ("Launching task ", |rest| tasks(rest).map(Admitted)),
        ("Handling status update ", |rest| {
            task_status(rest).map(|(task, state)| TaskStatus { task, state })
        }),
        ("Asked to kill task ", |rest| Some(Kill(rest.split_once(" of framework ")?.0))),
        ("Unknown checkpointed resource ", unknown_resource),
        ("EXIT with status ", |rest| after(rest, ": ").map(Aborted)),
    ];
    first_form(&forms, message)
}

fn tasks(text: &str) -> Option<&str> {
    between(text, "containing tasks [ ", " ] for ").or_else(|| between(text, "'", "' for "))
}

/// The line has the task's name, and its id follows on a line of its own. So the task is left to
/// the status that comes next.
fn unknown_resource(text: &str) -> Option<Said<'_>> {
    Some(Said::UnknownResource { resource: text.split_once(" for ")?.0 })
}
