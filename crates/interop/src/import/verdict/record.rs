//! What the paste records beats what the model predicts, and a prediction needs its grounds.

use super::{OperationOutcome, OperationVerdict};
use crate::import::notes::excerpt;
use crate::import::plan::Subject;
use crate::import::{message, private};

const UNKNOWN: &str = "Unknown.";

/// What the paste has on it, in Mesos's words.
pub(super) fn recorded(subject: &Subject) -> Option<String> {
    let states = subject.states.join(", ");
    let words =
        subject.refusal.as_ref().or(subject.message.as_ref()).map(|it| private::first_line(it));
    match words.filter(|words| !words.is_empty()) {
        Some(why) if states.is_empty() => Some(format!("Dropped: {why}")),
        Some(why) => Some(format!("{states}: {why}")),
        None if !states.is_empty() => Some(states),
        None => subject.is_applied.then(|| "Applied by the master. No status follows.".to_owned()),
    }
}

/// For what the model has not played, or cannot be trusted on.
pub(super) fn unknown(verdict: OperationVerdict, why: &str) -> OperationVerdict {
    let (outcome, why) = (OperationOutcome::Unknown, why.to_owned());
    OperationVerdict {
        outcome,
        why,
        stays: UNKNOWN.into(),
        told: UNKNOWN.into(),
        agrees: None,
        ..verdict
    }
}

/// `is_exact` says that the model's reason for a refusal is the master's, and in more detail.
pub(super) fn overrule(
    mut verdict: OperationVerdict,
    subject: &Subject,
    is_exact: bool,
) -> OperationVerdict {
    use OperationOutcome::*;
    let told = || format!("Yes: {}.", subject.states.join(", then "));
    let last = subject.states.last().map_or("", String::as_str);
    let has_failed = subject.has_ended() && !subject.has_started() && last != "TASK_KILLED";
    if let Some(message) = &subject.refusal {
        if !is_exact {
            let own = (verdict.outcome == Refused)
                .then(|| format!(" The model finds this: {}", verdict.why));
            verdict.why = message::explain(message, subject.name).unwrap_or_else(|| {
                format!("The paste records that the master refused it.{}", own.unwrap_or_default())
            });
        }
        if verdict.outcome != Refused {
            verdict.stays = "Nothing of its own. Earlier operations are not undone.".to_owned();
        }
        if !subject.states.is_empty() && !verdict.told.contains(last) {
            verdict.told = told();
        } else if subject.states.is_empty() && verdict.outcome != Refused {
            verdict.told = "Only if the operation had an id. Without one, never.".to_owned();
        }
        verdict.outcome = Refused;
    } else if has_failed
        && verdict.outcome != Failed
        && (verdict.outcome != Refused || subject.was_taken())
    {
        let sign = if subject.is_task { "started" } else { "took effect" };
        verdict.why = format!(
            "The paste has it end as {last}, with no sign that it {sign}. The agent's log says why."
        );
        (verdict.outcome, verdict.stays, verdict.told) = (Failed, "Nothing.".to_owned(), told());
    } else if verdict.outcome == Applied && !subject.was_taken() && is_open(last) {
        let why = format!(
            "Cannot tell. The paste has {last} for it, and no sign that it reached its agent. \
             Paste the statuses before that, or the master's log."
        );
        verdict = OperationVerdict { told: told(), ..unknown(verdict, &why) };
    } else if subject.was_taken() && matches!(verdict.outcome, Refused | Unknown) {
        let did = if subject.has_started() && subject.is_task {
            "it started"
        } else {
            "the master took it"
        };
        verdict.why = match verdict.outcome {
            Refused => {
                format!("The paste records that {did}. The model would refuse it: {}", verdict.why)
            }
            _ => format!("The paste records that {did}."),
        };
        verdict.outcome = Applied;
        verdict.stays = UNKNOWN.to_owned();
        verdict.told = if subject.states.is_empty() { UNKNOWN.to_owned() } else { told() };
    }
    if verdict.outcome == Applied && subject.is_task && subject.has_ended() {
        verdict.why += &format!(" It then ends as {last}.");
        verdict.stays = "Nothing: the task has ended.".to_owned();
    }
    verdict
}

/// Whether work that never arrived can have this state too.
fn is_open(state: &str) -> bool {
    ["_KILLED", "_UNKNOWN", "_UNREACHABLE", "_RECOVERING"].iter().any(|end| state.ends_with(end))
}

/// For a task or an operation of which the paste has statuses, and not the call.
pub(in crate::import) fn of_stray(subject: &Subject) -> OperationVerdict {
    let noun = if subject.is_task { "Task" } else { "Operation" };
    let verdict = OperationVerdict {
        operation: format!("{noun} {}", excerpt(&subject.name)),
        outcome: OperationOutcome::Unknown,
        repaired: false,
        why: "The paste has its statuses, and not the call that sent it.".to_owned(),
        stays: UNKNOWN.to_owned(),
        told: UNKNOWN.to_owned(),
        recorded: recorded(subject),
        agrees: None,
    };
    overrule(verdict, subject, false)
}
