//! What the lines say outright of each operation and task. The model has no part in this.

use offerlab_model::{OperationState, TaskState};
use offerlab_wire::{OperationOutcome, Record};

use crate::citations::Citations;
use crate::said::{Said, Side};
use crate::survey::{Cite, Excerpt, Kept, Omen, is_bad, quote};

/// In a longer list, what went well comes last.
const MOST_IN_ORDER: usize = 8;

struct Subject {
    title: String,
    /// An operation's uuid, or a task's id.
    key: String,
    is_task: bool,
    first: Cite,
    /// How much the account says. A later line replaces it only with one that says as much.
    weight: Weight,
    outcome: OperationOutcome,
    account: String,
    cites: Vec<Cite>,
    omen: Option<Omen>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Weight {
    Sent,
    Progress,
    End,
}

#[derive(Default)]
struct Ledger {
    subjects: Vec<Subject>,
    /// An agent names the task only in the status that follows.
    omen: Option<Omen>,
    /// The operations that a master has sent as part of a whole set, each with that set.
    whole_sets: Vec<(usize, String)>,
}

/// With `task`, only that task and the operations of its ACCEPT.
pub(crate) fn records(excerpt: &Excerpt, task: &str, citations: &Citations) -> Vec<Record> {
    let mut ledger = Ledger::default();
    let (mut accept, mut wanted) = (0, None);
    for (side, lines) in [(Side::Master, &excerpt.master), (Side::Agent, &excerpt.agent)] {
        for (at, line) in lines.iter().enumerate() {
            let Some((said, _)) = line.read() else { continue };
            // An agent logs the status before it applies the operation, which may abort it.
            let may_abort = match (said, lines.get(at + 1).and_then(Kept::read)) {
                (Said::OperationStatus { .. }, Some((Said::Aborted(_), _))) => true,
                (Said::OperationStatus { state: OperationState::Finished, .. }, None) => {
                    excerpt.agent_breaks_off
                }
                _ => false,
            };
            if side == Side::Agent && may_abort {
                continue;
            }
            if said == Said::Accept {
                accept = ledger.subjects.len();
            } else if matches!(said, Said::Launched { .. } | Said::GroupLaunched(_))
                && said.tasks().any(|it| it == task)
            {
                wanted = Some(accept..ledger.subjects.len());
            }
            ledger.read(side, said, line);
        }
    }
    let is_wanted = |(at, it): &(usize, Subject)| {
        task.is_empty()
            || if it.is_task {
                it.key == task
            } else {
                wanted.as_ref().is_some_and(|all| all.contains(at))
            }
    };
    let record = |(_, it): (usize, Subject)| {
        let mut cites = [vec![it.first], it.cites].concat();
        cites.dedup();
        Record {
            operation: it.title,
            outcome: it.outcome,
            claim: citations.claim(it.account, cites),
        }
    };
    let mut all: Vec<_> =
        ledger.subjects.into_iter().enumerate().filter(is_wanted).map(record).collect();
    if all.len() > MOST_IN_ORDER {
        all.sort_by_key(|it| it.outcome == OperationOutcome::Applied);
    }
    all
}

impl Ledger {
    fn add(&mut self, title: String, key: &str, is_task: bool, cite: Cite) -> &mut Subject {
        let account = "These lines do not say how it ended.".to_owned();
        let (key, outcome) = (key.to_owned(), OperationOutcome::Unknown);
        let at = self.subjects.len();
        self.subjects.push(Subject {
            title,
            key,
            is_task,
            first: cite,
            weight: Weight::Sent,
            outcome,
            account,
            cites: Vec::new(),
            omen: None,
        });
        &mut self.subjects[at]
    }

    fn task(&mut self, task: &str, cite: Cite) -> &mut Subject {
        match self.subjects.iter().rposition(|it| it.is_task && it.key == task) {
            Some(at) => &mut self.subjects[at],
            None => self.add(format!("LAUNCH {task}"), task, true, cite),
        }
    }

    fn read(&mut self, side: Side, said: Said, &Kept { cite, .. }: &Kept) {
        use OperationOutcome::*;
        let from = if side == Side::Master { "The master has" } else { "The agent has" };
        match said {
            Said::Operation { kind, .. } | Said::Requested(kind) => {
                _ = self.add(kind.as_str().to_owned(), "", false, cite)
            }
            Said::Sent { id, uuid } => {
                if let Some(last) = self
                    .subjects
                    .last_mut()
                    .filter(|it| it.key.is_empty() && it.weight == Weight::Sent)
                {
                    (last.title, last.key) =
                        (format!("{} {id}", last.title).trim_end().to_owned(), uuid.to_owned());
                }
            }
            Said::SentWholeSet(set) => {
                let last = self
                    .subjects
                    .last()
                    .filter(|it| it.key.is_empty() && it.weight == Weight::Sent);
                self.whole_sets.extend(last.map(|_| (self.subjects.len() - 1, set.to_owned())));
            }
            Said::Checkpointed { after, .. } => {
                for &(at, _) in self.whole_sets.iter().filter(|(_, set)| set == after) {
                    self.subjects[at].tell(
                        Weight::End,
                        Applied,
                        "The agent has stored its result.".to_owned(),
                        cite,
                    );
                }
            }
            Said::Refused { kind, why } => {
                let account = format!("The master refused it: {}.", quote(why));
                self.add(kind.to_owned(), "", false, cite).tell(
                    Weight::End,
                    Refused,
                    account,
                    cite,
                );
            }
            Said::OperationStatus { id, uuid, state } => {
                let known = self.subjects.iter().position(|it| !it.is_task && it.key == uuid);
                let title = format!("Operation {}", if id.is_empty() { uuid } else { id });
                let subject = match known {
                    Some(at) => &mut self.subjects[at],
                    None => self.add(title, uuid, false, cite),
                };
                let (weight, outcome) = match state {
                    OperationState::Finished => (Weight::End, Applied),
                    _ if state.is_terminal() => (Weight::End, Failed),
                    _ => (Weight::Progress, Unknown),
                };
                subject.tell(weight, outcome, format!("{from} {} for it.", state.as_str()), cite);
            }
            Said::Launched { .. } | Said::GroupLaunched(_) => {
                said.tasks()
                    .for_each(|task| _ = self.add(format!("LAUNCH {task}"), task, true, cite));
            }
            Said::Assigned(_) => said.tasks().for_each(|task| _ = self.task(task, cite)),
            Said::Missing(task) => self.task(task, cite).omen = Omen::of(said, cite),
            Said::UnknownResource { .. } => self.omen = Omen::of(said, cite),
            Said::Verdict { task, state: TaskState::Error, why } => {
                let account = format!("The master refused it with TASK_ERROR: {}.", quote(why));
                self.add(format!("LAUNCH {task}"), task, true, cite).tell(
                    Weight::End,
                    Refused,
                    account,
                    cite,
                );
            }
            Said::Verdict { task, state, why }
                if is_bad(state) && !why.starts_with("Reconciliation") =>
            {
                let (weight, outcome) = if state.is_terminal() {
                    (Weight::End, Failed)
                } else {
                    (Weight::Progress, Unknown)
                };
                let account = format!("The master reported {}: {}.", state.as_str(), quote(why));
                self.task(task, cite).tell(weight, outcome, account, cite);
            }
            Said::TaskStatus { task, state } => self.status(task, state, from, cite),
            _ => {}
        }
    }

    fn status(&mut self, task: &str, state: TaskState, from: &str, cite: Cite) {
        let omen = self.omen.take_if(|_| is_bad(state));
        // A refusal for a duplicate id is about the later launch, and statuses about the first.
        let is_live =
            |it: &Subject| it.is_task && it.key == task && it.outcome != OperationOutcome::Refused;
        let subject = match self.subjects.iter().rposition(is_live) {
            Some(at) => &mut self.subjects[at],
            None => self.add(format!("LAUNCH {task}"), task, true, cite),
        };
        let outcome = match state {
            TaskState::Starting | TaskState::Running | TaskState::Finished => {
                OperationOutcome::Applied
            }
            _ if is_bad(state) => OperationOutcome::Failed,
            _ => subject.outcome,
        };
        let mut account = format!("{from} {} for it", state.as_str());
        let omen = omen.or(subject.omen.take()).filter(|_| is_bad(state));
        if let Some(omen) = &omen {
            account += &format!(": {}{}", omen.cause, omen.detail);
            // It says more than the other log's line about the same end.
            subject.weight = Weight::Sent;
        }
        let weight = if state.is_terminal() { Weight::End } else { Weight::Progress };
        subject.tell(weight, outcome, account + ".", cite);
        subject.cites.splice(..0, omen.map(|it| it.cite));
    }
}

impl Subject {
    /// The first end stands.
    fn tell(&mut self, weight: Weight, outcome: OperationOutcome, account: String, cite: Cite) {
        if self.weight < Weight::End && self.weight <= weight {
            (self.weight, self.outcome, self.account, self.cites) =
                (weight, outcome, account, vec![cite]);
        }
    }
}
