//! A prediction stands only if the paste holds all that it depends on.

use offerlab_model::{Operation, OperationKind, Refusal};

use super::{Case, OperationOutcome, OperationVerdict, record};
use crate::import::front::told::UNNAMED;
use crate::import::plan::Plan;

/// Turns a verdict that the paste cannot support into one that says what to paste.
pub(super) fn weigh(
    mut verdict: OperationVerdict,
    plan: &Plan,
    case: &Case,
    refusal: Option<&Refusal>,
) -> OperationVerdict {
    let (sending, subject) = (case.sending, case.subject);
    if sending.is_logged || subject.was_taken() || subject.refusal.is_some() {
        return verdict;
    }
    let doubt = match verdict.outcome {
        OperationOutcome::Applied => subject
            .doubt
            .clone()
            .or_else(|| of_error(plan, case))
            .or_else(|| of_offer(plan, case))
            .or_else(|| of_principal(plan, case)),
        // What did not fit another offer of the agent may well have fitted its own.
        _ if matches!(refusal, Some(Refusal::NotOffered { .. }))
            && plan.cast.agents[sending.agent].offered.is_some() =>
        {
            of_offer(plan, case)
        }
        _ => None,
    };
    if let Some(doubt) = doubt {
        return record::unknown(verdict, &format!("Cannot tell. {doubt}"));
    }
    let named = case.entry.operation.as_ref().and_then(|it| principals(it).flatten().next());
    if let Some(principal) = named
        .filter(|_| verdict.outcome == OperationOutcome::Applied && guesses_principal(plan, case))
    {
        verdict.why +=
            &format!(" That holds if the framework's principal is {principal}, or it has none.");
    }
    verdict
}

fn of_error(plan: &Plan, case: &Case) -> Option<String> {
    let place = match plan.loose_error {
        _ if !case.subject.is_task => return None,
        Some(line) => format!("Line {line} speaks of"),
        None if plan.strays.iter().any(|it| it.name == UNNAMED) => "The paste has".to_owned(),
        None => return None,
    };
    Some(format!(
        "{place} a TASK_ERROR, which may be this task's. Paste that status with its task id and \
         its `message`."
    ))
}

fn of_offer(plan: &Plan, case: &Case) -> Option<String> {
    let (sending, host) = (case.sending, &plan.cast.agents[case.sending.agent]);
    let is_known = host.total.is_some() || host.offered.is_some();
    let lack = match (&sending.missing_offer, sending.framework) {
        (Some(offer), _) if !host.is_offer => format!("offer {offer}. Paste that offer too"),
        _ if is_known => return None,
        (_, Some(_)) => "its offer. Paste the offer too".to_owned(),
        (_, None) => "what the agent has. Paste the master's `/slaves` too".to_owned(),
    };
    Some(format!("It turns on whether the resources were there, and the paste lacks {lack}."))
}

fn guesses_principal(plan: &Plan, case: &Case) -> bool {
    case.sending.framework.is_some_and(|at| !plan.cast.frameworks[at].is_principal_known)
}

/// What comes later in a call builds on what came before.
fn of_principal(plan: &Plan, case: &Case) -> Option<String> {
    let so_far = case.sending.entries[..=case.index].iter().flat_map(|entry| &entry.operation);
    let omits = so_far.flat_map(principals).any(|principal| principal.is_none());
    (omits && guesses_principal(plan, case)).then(|| {
        "The call makes a reservation or a volume that names no principal, which the master drops \
         if the framework has one. Paste the SUBSCRIBE too, or give the principal."
            .to_owned()
    })
}

/// Those that the operation names for what it makes.
fn principals(operation: &Operation) -> impl Iterator<Item = Option<offerlab_resources::Name>> {
    let named: Vec<_> = match &operation.kind {
        OperationKind::Reserve(all) => {
            all.iter().filter_map(|it| Some(it.reservations.last()?.principal())).collect()
        }
        OperationKind::Create(all) => {
            all.iter().filter_map(|it| Some(it.volume?.principal)).collect()
        }
        _ => Vec::new(),
    };
    named.into_iter()
}
