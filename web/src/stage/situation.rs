//! What can happen next: the messages in flight, the waits, and why nothing else is moving.

use offerlab_explain::state::{Chip, Stall, chips, stalls};
use offerlab_explain::waits::{Waiter, waiters};
use offerlab_scenario::{Run, Step};

use crate::run::Suggestion;

/// How many reasons for standing still are shown at once.
const MOST_STALLS: usize = 3;

pub(crate) struct Situation {
    pub(super) chips: Vec<Chip>,
    pub(super) waiters: Vec<Waiter>,
    pub(super) stalls: Vec<Stall>,
}

impl Situation {
    /// `tells_why` is false while the stalls would give a lesson's answer away.
    pub(crate) fn of(run: &Run, tells_why: bool) -> Self {
        let (chips, waiters) = (chips(run.now()), waiters(run.now()));
        let mut situation = Self { chips, waiters, stalls: Vec::new() };
        if situation.is_quiet() && tells_why {
            let mut all = stalls(run.history());
            // A wait has its own place in the diagram.
            all.retain(|stall| {
                stall.action.as_ref().is_none_or(|(_, step)| !situation.is_wait(step))
            });
            all.truncate(MOST_STALLS);
            // A real program makes its own calls.
            let is_program = |name| run.now().world.scheduler(name).is_some_and(|it| it.is_program);
            for stall in &mut all {
                stall.action.take_if(|(_, step)| matches!(*step, Step::Call { framework, .. } if is_program(framework)));
            }
            situation.stalls = all;
        }
        situation
    }

    /// Whether no message is in flight.
    pub(crate) fn is_quiet(&self) -> bool {
        self.chips.is_empty()
    }

    pub(super) fn is_wait(&self, step: &Step) -> bool {
        self.waiters.iter().any(|waiter| waiter.resume.as_ref() == Some(step))
    }

    /// Whether a message or a wait has a button for this step.
    pub(crate) fn has_button(&self, step: &Step) -> bool {
        self.is_wait(step) || self.chips.iter().any(|chip| chip.deliver == *step)
    }

    /// The first step that would end a stall, or with `is_urgent` a stall that means trouble.
    pub(crate) fn remedy(&self, is_urgent: bool) -> Option<Step> {
        let stalls = self.stalls.iter().filter(|stall| stall.is_wrong || !is_urgent);
        stalls.filter_map(|stall| stall.action.clone()).map(|(_, step)| step).next()
    }

    /// The suggestion for the rest of the page, which must not fill a button if a stall has.
    pub(crate) fn without_stall_buttons(&self, suggestion: &Suggestion) -> Suggestion {
        let mut actions = self.stalls.iter().filter_map(|stall| stall.action.as_ref());
        if actions.any(|(_, step)| suggestion.takes(step)) {
            Suggestion::Nothing
        } else {
            suggestion.clone()
        }
    }
}
