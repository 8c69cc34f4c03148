//! From a run that has violated a property to a finding that is shrunk and confirmed.

use std::collections::{BTreeMap, VecDeque};
use std::time::Duration;

use offerlab_scenario::{Discovery, Run};

use super::trial::{Outcome, Violation};
use super::{Finding, Strike, Verdict};

/// How many plans may fail to repeat before a property is left at that.
const MOST_ATTEMPTS: usize = 6;

struct Sighting {
    plan: Vec<Strike>,
    violation: Violation,
    text: String,
    output: String,
    took: Duration,
}

struct Suspect {
    plan: Vec<Strike>,
    is_hasty: bool,
    steps: usize,
}

impl Sighting {
    fn new(plan: &[Strike], violation: &Violation, outcome: &Outcome) -> Self {
        let (text, output) = (outcome.text(violation.end), outcome.output.clone());
        Self { plan: plan.to_vec(), violation: violation.clone(), text, output, took: outcome.took }
    }

    fn finding(self, title: &str, others: Vec<(String, usize)>) -> Finding {
        let Violation { step, why, .. } = self.violation;
        let faults: Vec<_> = self.plan.iter().map(|strike| format!("`{strike}`")).collect();
        let description = match faults.is_empty() {
            true => "A real program made these calls. No fault was injected.".to_owned(),
            false => format!(
                "A real program made these calls. Offerlab injected {}.",
                faults.join(", and then ")
            ),
        };
        let marked = Run::open(&self.text).map(|mut run| {
            run.set_description(&description);
            let earlier =
                run.notes().into_iter().filter(|(at, _)| *at == step).map(|(_, note)| note);
            let notes = earlier.chain([&*why]).collect::<Vec<_>>().join("\n");
            run.set_note(step, &notes);
            run.mark_discovery(
                step,
                Discovery { title: title.to_owned(), is_violation: true, is_shortest: false },
            );
            run.text()
        });
        Finding {
            plan: self.plan,
            text: marked.unwrap_or(self.text),
            step,
            why,
            took: self.took,
            output: self.output,
            others,
        }
    }
}

/// What is known against one property.
#[derive(Default)]
pub(super) struct Case {
    confirmed: Option<Sighting>,
    /// The first that was seen after a full wait.
    first: Option<Sighting>,
    on_trial: Option<Vec<Strike>>,
    suspects: VecDeque<Suspect>,
    attempts: usize,
    /// By first fault.
    counts: BTreeMap<String, usize>,
}

impl Case {
    pub(super) fn is_confirmed(&self) -> bool {
        self.confirmed.is_some()
    }

    /// Whether other runs need not wait long for this property.
    pub(super) fn is_settled(&self) -> bool {
        self.confirmed.is_some() || self.on_trial.is_some()
    }

    /// By fewer faults, or by a story that is a third shorter.
    fn would_gain_by(&self, suspect: &Suspect) -> bool {
        let own = (suspect.plan.len(), suspect.steps * 3 / 2);
        self.confirmed.as_ref().is_none_or(|best| own < (best.plan.len(), best.violation.end))
    }

    pub(super) fn suspect(&mut self, plan: &[Strike], violation: &Violation, outcome: &Outcome) {
        if let Some(first) = plan.first() {
            *self.counts.entry(first.fault.clone()).or_default() += 1;
        }
        if self.first.is_none() && !violation.is_hasty {
            self.first = Some(Sighting::new(plan, violation, outcome));
        }
        let suspect =
            Suspect { plan: plan.to_vec(), is_hasty: violation.is_hasty, steps: violation.end };
        if self.would_gain_by(&suspect) {
            let rank = |it: &Suspect| (it.plan.len(), it.is_hasty, it.steps);
            let at = self.suspects.partition_point(|other| rank(other) <= rank(&suspect));
            self.suspects.insert(at, suspect);
            self.suspects.truncate(MOST_ATTEMPTS);
        }
    }

    /// A plan to run a second time, unless one is under way.
    pub(super) fn next_to_confirm(&mut self) -> Option<Vec<Strike>> {
        while self.on_trial.is_none() && self.attempts < MOST_ATTEMPTS {
            let suspect = self.suspects.pop_front()?;
            // A hasty run may only have been cut off, which is not worth a second long wait.
            let is_vain = suspect.is_hasty
                && self
                    .confirmed
                    .as_ref()
                    .is_some_and(|best| best.plan.len() <= suspect.plan.len());
            if self.would_gain_by(&suspect) && !is_vain {
                self.on_trial = Some(suspect.plan.clone());
                return Some(suspect.plan);
            }
        }
        None
    }

    /// `seen` is what the second run has shown against this property.
    pub(super) fn conclude(&mut self, seen: Option<(&Violation, &Outcome)>) {
        match (self.on_trial.take(), seen) {
            (Some(mut plan), Some((violation, outcome))) => {
                plan.truncate(outcome.kinds.len());
                self.confirmed = Some(Sighting::new(&plan, violation, outcome));
            }
            _ => self.attempts += 1,
        }
    }

    pub(super) fn verdict(mut self, title: &str) -> Verdict {
        let is_confirmed = self.is_confirmed();
        let Some(sighting) = self.confirmed.or(self.first) else { return Verdict::NothingFound };
        if let Some(own) = sighting.plan.first().and_then(|first| self.counts.get_mut(&first.fault))
        {
            *own -= 1;
        }
        let mut others: Vec<_> = self.counts.into_iter().filter(|(_, count)| *count > 0).collect();
        others.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
        let finding = sighting.finding(title, others);
        if is_confirmed { Verdict::Violated(finding) } else { Verdict::Unconfirmed(finding) }
    }
}
