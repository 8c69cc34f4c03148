//! What becomes of each operation in the staged run, beside what the paste records of it.

mod course;
mod grounds;
mod mismatch;
mod record;

use std::collections::{HashMap, HashSet};

use offerlab_explain::amount;
use offerlab_model::{Actor, Operation, OperationKind, Refusal, TaskState};
use offerlab_resources::{Malformed, Name, Resource};

use super::message;
use super::notes::excerpt;
use super::plan::{Act, Entry, Party, Plan, Sending, Subject};
use super::stage::{Mishap, MishapKind, Staged};
use super::{OperationOutcome, OperationVerdict};
use course::Course;
pub(super) use record::of_stray;

/// States that the model passes over.
const PASSING: [&str; 4] = ["TASK_STAGING", "TASK_STARTING", "TASK_KILLING", "OPERATION_PENDING"];

/// Each with the act and the subject that it is about.
pub(super) fn verdicts(plan: &Plan, staged: &Staged) -> Vec<(usize, Name, OperationVerdict)> {
    let (mut verdicts, mut senders) = (Vec::new(), HashMap::<_, HashSet<_>>::new());
    for sending in plan.sendings() {
        for subject in sending.entries.iter().flat_map(|entry| &entry.subjects) {
            senders.entry(subject.name).or_default().extend(sending.framework);
        }
    }
    let mut executors = grounds::Executors::default();
    for (at, act) in plan.acts.iter().enumerate() {
        let Act::Send(sending) = act else { continue };
        let courses = course::of_sending(plan, staged, at, sending);
        let entries = sending.entries.iter().enumerate();
        let subjects = entries
            .flat_map(|(index, entry)| entry.subjects.iter().map(move |it| (index, entry, it)));
        let mut kept: Vec<String> = Vec::new();
        let has_refused_task = courses.iter().flatten().any(|it| it.is_task && !it.has_run);
        for ((index, entry, subject), course) in subjects.zip(&courses) {
            let case = Case {
                sending,
                index,
                entry,
                subject,
                agent: plan.cast.agents[sending.agent].name,
                party: sending.framework.map(|at| &plan.cast.frameworks[at]),
                has_namesake: senders.get(&subject.name).is_some_and(|all| all.len() > 1),
            };
            let verdict = match (course, &entry.operation) {
                (Some(course), Some(operation)) if !entry.is_stand_in => {
                    case.predicted(operation, course, &kept, has_refused_task)
                }
                _ => case.unplayed(),
            };
            let refusal = course.as_ref().and_then(|course| Some(course.refusal?.0));
            let verdict = grounds::weigh(verdict, plan, &case, refusal, &mut executors);
            let verdict = record::overrule(verdict, subject, case.is_exact(refusal));
            if verdict.outcome == OperationOutcome::Applied && !subject.is_task {
                kept.push(verdict.operation.clone());
            }
            verdicts.push((at, subject.name, verdict));
        }
    }
    verdicts
}

/// The tasks that may be waiting for an offer that fits: no offer is known to have served them.
pub(super) fn unfit(plan: &Plan, staged: &Staged) -> Vec<Name> {
    let mut unfit = Vec::new();
    for (at, act) in plan.acts.iter().enumerate() {
        let Act::Send(sending) = act else { continue };
        let subjects = sending.entries.iter().flat_map(|entry| &entry.subjects);
        for (subject, course) in subjects.zip(course::of_sending(plan, staged, at, sending)) {
            let refusal = course.and_then(|course| course.refusal);
            let is_unfit = matches!(refusal, Some((Refusal::NotOffered { .. }, _)))
                || sending.offer_ids.is_empty();
            unfit.extend(
                (is_unfit && !subject.was_taken() && !sending.is_logged).then_some(subject.name),
            );
        }
    }
    unfit
}

/// For a verdict that agrees with the log only thanks to a fault.
pub(super) fn credit(mishap: Mishap) -> String {
    let subject = mishap.subject;
    match mishap.kind {
        MishapKind::ProviderFails { is_launch_late: false } => {
            format!("the provider fails {subject}")
        }
        MishapKind::ProviderFails { is_launch_late: true } => {
            format!(
                "the provider fails {subject}, and the agent hears of it before the launch arrives"
            )
        }
        MishapKind::AgentRestarts => format!("the agent goes down before it has stored {subject}"),
        MishapKind::LinkBreaks => format!("the agent's connection breaks with {subject} in flight"),
    }
}

struct Case<'a> {
    sending: &'a Sending,
    /// The operation's place in its call.
    index: usize,
    entry: &'a Entry,
    subject: &'a Subject,
    agent: Name,
    party: Option<&'a Party>,
    /// Another framework uses the same id.
    has_namesake: bool,
}

impl Case<'_> {
    fn verdict(
        &self,
        outcome: OperationOutcome,
        why: String,
        stays: String,
        told: String,
    ) -> OperationVerdict {
        let owner =
            self.party.filter(|_| self.has_namesake).map(|party| format!(" of {}", party.name));
        let name = excerpt(&self.subject.name) + &owner.unwrap_or_default();
        let operation = format!("{} {name}", self.entry.kind);
        let (repaired, recorded) = (self.sending.is_repaired, record::recorded(self.subject));
        OperationVerdict { operation, outcome, repaired, why, stays, told, recorded, agrees: None }
    }

    /// Whether the model has refused it for the very reason that the paste records.
    fn is_exact(&self, refusal: Option<&Refusal>) -> bool {
        let words = self.subject.refusal.as_deref().unwrap_or_default();
        match refusal {
            Some(Refusal::NotOffered { .. }) => message::shortfall(words).is_some(),
            Some(refusal @ Refusal::Defective(_)) => self.detail(refusal).is_some(),
            _ => false,
        }
    }

    /// What validation found out about this refusal, and the model does not keep.
    fn detail(&self, refusal: &Refusal) -> Option<String> {
        let word = match refusal {
            Refusal::Defective(defect) => defect.as_str(),
            Refusal::Malformed(Malformed::Amount(flaw)) => flaw.as_str(),
            Refusal::InvalidId(id) => id.as_str(),
            _ => return None,
        };
        self.entry
            .findings
            .details
            .iter()
            .find(|(own, _)| *own == word)
            .map(|(_, detail)| detail.clone())
    }

    fn unplayed(&self) -> OperationVerdict {
        let why = match (&self.entry.operation, self.sending.framework) {
            _ if self.entry.is_revocable => "It uses revocable resources, which are not modelled.",
            (None, _) => "The paste does not hold its resources.",
            (_, None) => "The model's operator only reserves, unreserves, creates and destroys.",
            _ => "In the run, its framework gets no offer from this agent.",
        };
        let blank =
            self.verdict(OperationOutcome::Unknown, String::new(), String::new(), String::new());
        record::unknown(blank, why)
    }

    fn predicted(
        &self,
        operation: &Operation,
        course: &Course,
        kept: &[String],
        has_refused_task: bool,
    ) -> OperationVerdict {
        let agent = self.agent;
        let nothing = match kept {
            [] => "Nothing.".to_owned(),
            [only] => format!("Nothing of its own. {only} is not undone."),
            _ => format!(
                "Nothing of its own. The {} operations before it are not undone.",
                kept.len()
            ),
        };
        let (outcome, why, stays) = if let Some((refusal, names)) = &course.refusal {
            let path = self.sending.framework.map(|_| format!("operations[{}]", self.index));
            let why = match &self.sending.bad_offers {
                Some((_, why)) => why.clone(),
                None => self.detail(refusal).unwrap_or_else(|| {
                    mismatch::explain(refusal, names, operation, self.subject.name, path)
                }),
            };
            (OperationOutcome::Refused, why, nothing)
        } else if course.aborted == Some(Actor::Master) && !course.has_run {
            let why = "The call passes validation, and then aborts the master. The run shows the \
                       check that fails.";
            (OperationOutcome::Failed, why.to_owned(), nothing)
        } else if course.has_run && self.subject.states == ["TASK_FAILED"] {
            let why = "The master takes it. The paste has no TASK_RUNNING, so it may have failed in \
                       starting its container, which is not modelled. The run starts it first.";
            let told = "Yes: TASK_FAILED.".to_owned();
            return self.verdict(OperationOutcome::Failed, why.to_owned(), nothing, told);
        } else if self.subject.is_task && course.has_run {
            let has_ended =
                course.states.last().is_some_and(|state| *state != TaskState::Running.as_str());
            let stays = if has_ended {
                "Nothing: the task has ended."
            } else {
                "The task, which holds its resources until it ends."
            };
            let why = match self.sending.is_logged && !self.subject.has_started() {
                true => {
                    format!("The master sends it to {agent}. The paste does not show it start.")
                }
                false => format!("The task starts on {agent}."),
            };
            (OperationOutcome::Applied, why, stays.to_owned())
        } else if self.subject.is_task {
            (
                OperationOutcome::Failed,
                format!("The master sends it on, and it never starts on {agent}."),
                nothing,
            )
        } else if course.has_run {
            let why = match operation.is_speculative() {
                _ if self.sending.is_logged && !self.subject.has_started() => {
                    "The master applies it. The paste does not show whether its owner stores it."
                }
                true => "The master applies it at once, and its owner then stores it.",
                false => "The master sets the disk aside, and the provider converts it.",
            };
            let although = if has_refused_task && !removes(operation) {
                ", although a task of this call does not start"
            } else {
                ""
            };
            (
                OperationOutcome::Applied,
                why.to_owned(),
                format!("{}{although}.", remains(operation, agent)),
            )
        } else {
            let why = "The master takes it, but its owner never stores it.";
            (
                OperationOutcome::Failed,
                why.to_owned(),
                format!(
                    "{nothing} The master's books are overwritten when the owner next reports."
                ),
            )
        };
        let Subject { is_applied, refusal, states, .. } = self.subject;
        let mut predicted = course.states.iter();
        // A framework that has been removed is not there to hear that its tasks are killed.
        let is_removed = self.party.is_some_and(|party| party.standing.has_timed_out);
        let is_unheard =
            |state: &str| PASSING.contains(&state) || is_removed && state == "TASK_KILLED";
        let mut recorded = states.iter().filter(|state| !is_unheard(state));
        let is_refused = outcome == OperationOutcome::Refused;
        let agrees = recorded.all(|state| predicted.any(|own| own == state))
            && !(*is_applied && is_refused)
            && (refusal.is_none() || is_refused);
        let verdict = self.verdict(outcome, why, stays, self.told(operation, course));
        OperationVerdict { agrees: verdict.recorded.as_ref().map(|_| agrees), ..verdict }
    }

    fn told(&self, operation: &Operation, course: &Course) -> String {
        match course.http_status {
            Some(202) => "No scheduler is told. The operator gets HTTP 202, before the agent has \
                          stored anything."
                .to_owned(),
            Some(status) => format!("No scheduler is told. The operator gets HTTP {status}."),
            None if !course.heard.is_empty() => format!("Yes: {}.", course.heard.join(", then ")),
            None if !self.subject.is_task && !operation.has_id => {
                "Never: the operation has no id. Only later offers show what happened.".to_owned()
            }
            None if self.subject.is_task => "Not unless it reconciles.".to_owned(),
            None => "Not unless it reconciles, which it cannot before Mesos 1.6.".to_owned(),
        }
    }
}

fn removes(operation: &Operation) -> bool {
    use OperationKind::*;
    matches!(operation.kind, Unreserve(_) | Destroy(_) | DestroyDisk { .. })
}

fn remains(operation: &Operation, agent: Name) -> String {
    let (made, used) = (operation.converted(), operation.consumed());
    let role = made
        .iter()
        .find_map(Resource::role)
        .map_or(String::new(), |role| format!(" for role {role}"));
    let ids = made.iter().filter_map(|resource| Some(resource.volume?.id.as_str()));
    let (made, volumes) = (amount::summary(&made), ids.collect::<Vec<_>>().join(", "));
    match &operation.kind {
        OperationKind::Reserve(_) => {
            format!("{made} on {agent}, reserved{role} until an UNRESERVE")
        }
        OperationKind::Create(_) => {
            format!("Volume {volumes} ({made}) on {agent}, until a DESTROY")
        }
        OperationKind::Unreserve(_) if role.is_empty() => {
            format!("{made} on {agent}, now unreserved")
        }
        OperationKind::Unreserve(_) => format!("{made} on {agent}, still reserved{role}"),
        OperationKind::Destroy(_) => {
            format!("The reservation of its {made}{role}. The data is gone")
        }
        OperationKind::CreateDisk { target, .. } => {
            format!("A {} disk on {agent}, until a DESTROY_DISK", target.as_str())
        }
        OperationKind::DestroyDisk { .. } => {
            format!("The space of {}, back with its provider", amount::summary(&used))
        }
        _ => format!("Volume {volumes} on {agent}, at its new size"),
    }
}
