//! The one filled button on the screen.

use std::mem::discriminant;

use offerlab_explain::state::menu;
use offerlab_model::Actor;
use offerlab_scenario::plan::Property;
use offerlab_scenario::{CallSpec, Run, Step};

use super::View;
use crate::draft::Standing;
use crate::state::Panel;

/// How many reasons for standing still are shown at once.
pub(super) const MOST_STALLS: usize = 3;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Suggestion {
    Send,
    /// The button that takes this step, or in a lesson the one that leads to it.
    Take(Step),
    /// The Step button, for a recorded step that has no button of its own on screen.
    Step,
    /// The way back from a dead end in a lesson, to this step.
    GoBack(usize),
    /// Before a search that would have nothing of the user's to check.
    PickStrategy,
    Search,
    /// Of a run that a search has found.
    Replay,
    Nothing,
}

impl View<'_> {
    pub(super) fn suggest(&self) -> Suggestion {
        let state = self.state;
        let is_checking =
            state.checking.is_on && matches!(state.panel, Panel::Check | Panel::Rules);
        if state.attempt.as_ref().is_some_and(|it| it.challenge.is_some() && it.is_finished) {
            return Suggestion::Nothing;
        } else if let Some(lead) = state.lead() {
            let has_happened = lead.witness.step <= state.run.position();
            return if has_happened { Suggestion::Replay } else { Suggestion::Step };
        } else if (is_checking || state.is_repairing()) && state.checking.shown.is_none() {
            let is_due = state.checking.job.is_none() || state.has_stale_results();
            return if state.is_searching() {
                Suggestion::Nothing
            } else if state.panel == Panel::Check && has_nothing_to_check(state.subject()) {
                Suggestion::PickStrategy
            } else if is_due {
                Suggestion::Search
            } else {
                Suggestion::Nothing
            };
        }
        if let Some(attempt) = &self.state.attempt {
            return self.suggest_in_lesson(attempt);
        }
        let holds_offer =
            self.draft.sources.first().is_some_and(|source| source.standing != Standing::Stale);
        let can_send = holds_offer && self.state.panel == Panel::Builder;
        let remedy = |urgent: bool| {
            let stall = self
                .stalls
                .iter()
                .find(|stall| stall.action.is_some() && (stall.is_wrong || !urgent))?;
            stall.action.clone().map(|(_, step)| Suggestion::Take(step))
        };
        let is_edited = self.draft.is_edited;
        match self.state.next_step() {
            _ if can_send && (self.draft.is_recorded || (is_edited && self.chips.is_empty())) => {
                Suggestion::Send
            }
            Some(step)
                if self.is_wait(&step) || self.chips.iter().any(|chip| chip.deliver == step) =>
            {
                Suggestion::Take(step)
            }
            Some(_) => Suggestion::Step,
            None => remedy(true)
                .or(can_send.then_some(Suggestion::Send))
                .or_else(|| remedy(false))
                .unwrap_or(Suggestion::Nothing),
        }
    }

    pub(super) fn has_stall_button(&self, step: &Step) -> bool {
        self.stalls
            .iter()
            .take(MOST_STALLS)
            .any(|stall| stall.action.as_ref().is_some_and(|(_, own)| own == step))
    }

    /// The suggested step, unless a stall's button takes it.
    fn suggested_elsewhere(&self) -> Option<&Step> {
        let Suggestion::Take(step) = &self.suggestion else { return None };
        Some(step).filter(|step| !self.has_stall_button(step))
    }

    pub(super) fn suggests_fault(&self, actor: Actor) -> bool {
        self.suggested_elsewhere().is_some_and(|step| {
            menu(self.state.run.now(), actor).iter().any(|item| item.step == *step)
        })
    }

    pub(super) fn suggests_wait(&self) -> bool {
        matches!(self.suggested_elsewhere(), Some(Step::Wait(_)))
    }

    /// Whether a call of this type is suggested, whatever its fields.
    pub(super) fn suggests_call(&self, call: &CallSpec) -> bool {
        matches!(self.suggested_elsewhere(), Some(Step::Call { call: own, .. }) if discriminant(own) == discriminant(call))
    }

    pub(super) fn suggests(&self, step: &Step) -> bool {
        matches!(&self.suggestion, Suggestion::Take(suggested) if suggested == step)
    }
}

fn has_nothing_to_check(run: &Run) -> bool {
    let plan = run.plan();
    run.cluster().frameworks.iter().all(|one| one.rules.is_none())
        && plan.properties.iter().all(|one| Property::OF_SCHEDULER.contains(one))
        && plan.claims.is_empty()
        && !plan.endings
}
