//! A prediction stands only if the paste holds all that it depends on.

use std::collections::HashMap;

use offerlab_model::{Defect, Operation, OperationKind, Refusal};
use offerlab_resources::Name;

use super::{Case, OperationOutcome, OperationVerdict, record};
use crate::import::front::told::UNNAMED;
use crate::import::notes::excerpt;
use crate::import::plan::Plan;

/// Turns a verdict that the paste cannot support into one that says what to paste.
pub(super) fn weigh(
    mut verdict: OperationVerdict,
    plan: &Plan,
    case: &Case,
    refusal: Option<&Refusal>,
    executors: &mut Executors,
) -> OperationVerdict {
    let (sending, subject) = (case.sending, case.subject);
    let is_applied = verdict.outcome == OperationOutcome::Applied;
    let of_executor = executors.doubt(case, is_applied, refusal);
    if sending.is_logged || subject.was_taken() || subject.refusal.is_some() {
        return verdict;
    }
    let doubt = if is_applied {
        subject
            .doubt
            .clone()
            .or_else(|| of_omens(plan, case))
            .or_else(|| of_offer(plan, case))
            .or_else(|| sending.is_cut.then(|| cut("the call")))
            .or_else(|| of_principal(plan, case))
    } else if matches!(refusal, Some(Refusal::NotOffered { .. })) {
        // What did not fit another offer of the agent may well have fitted its own.
        let has_other = plan.cast.agents[sending.agent].offered.is_some();
        let is_cut = sending.has_cut_offer || sending.offer_ids.is_empty() && plan.has_cut_offer();
        of_offer(plan, case).filter(|_| has_other).or_else(|| is_cut.then(|| cut("its offer")))
    } else {
        None
    };
    let doubt = doubt.or(of_executor);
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

fn cut(part: &str) -> String {
    format!("`...` stands for a part of {part}, which may decide it. Paste it whole.")
}

fn of_omens(plan: &Plan, case: &Case) -> Option<String> {
    let is_task = case.subject.is_task;
    if let Some(omen) = plan.omens.iter().find(|it| it.is_of_task.is_none_or(|own| own == is_task))
    {
        Some(omen.doubt.clone())
    } else if is_task && plan.strays.iter().any(|it| it.name == UNNAMED) {
        Some("The paste has a TASK_ERROR, which may be this task's. Paste that status with its task \
              id and its `message`.".to_owned())
    } else {
        let rejection = case.party?.standing.rejection.as_ref()?;
        Some(format!("{rejection} It takes no call from a framework that is not subscribed."))
    }
}

/// By agent, framework and id: whether the task that first described an executor still runs.
#[derive(Default)]
pub(super) struct Executors(HashMap<(usize, Option<usize>, Name), Described>);

struct Described {
    is_live: bool,
    is_disputed: bool,
}

impl Executors {
    /// A task is compared with its executor only while that runs, which a paste may not show.
    fn doubt(
        &mut self,
        case: &Case,
        is_applied: bool,
        refusal: Option<&Refusal>,
    ) -> Option<String> {
        let (operation, findings) = (case.entry.operation.as_ref()?, &case.entry.findings);
        let id = match &operation.kind {
            OperationKind::LaunchGroup { executor, .. } => executor.id,
            _ => {
                operation
                    .tasks()
                    .iter()
                    .find(|it| it.id == case.subject.name)?
                    .executor
                    .as_ref()?
                    .id
            }
        };
        let is_changed = findings.is_disputed
            && matches!(
                refusal,
                Some(Refusal::Defective(Defect::ExecutorChanged | Defect::ShareCgroups))
            );
        let is_live = is_applied && !case.subject.has_ended();
        let key = (case.sending.agent, case.sending.framework, id);
        let first = self.0.entry(key).or_insert(Described { is_live, is_disputed: false });
        first.is_disputed |= is_changed;
        let is_short = matches!(refusal, Some(Refusal::NotOffered { .. }));
        let id = excerpt(&id);
        if findings.running.contains(&key.2) && (is_applied || is_changed || is_short) {
            Some(format!(
                "By the offer, executor {id} runs already. So it takes nothing more, and the task \
                 must describe it as it was started. Paste the call that started it."
            ))
        } else if !first.is_live && first.is_disputed && (is_applied || is_changed) {
            Some(format!(
                "Its tasks describe executor {id} in different ways, and the first of them does \
                 not run. It is refused only if the executor runs by another description. Paste its status."
            ))
        } else {
            None
        }
    }
}

fn of_offer(plan: &Plan, case: &Case) -> Option<String> {
    let (sending, host) = (case.sending, &plan.cast.agents[case.sending.agent]);
    // What an agent has is not what a scheduler was offered.
    let is_known = host.offered.is_some()
        || host.total.is_some() && (host.is_offer || sending.framework.is_none());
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
fn principals(operation: &Operation) -> impl Iterator<Item = Option<Name>> {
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
