//! The one filled button on the screen.

use offerlab_scenario::Step;

use super::View;
use crate::draft::Standing;
use crate::state::Panel;

#[derive(Clone, PartialEq, Eq)]
pub(super) enum Suggestion {
    Send,
    /// The button of a message or of a stall that takes this step.
    Take(Step),
    /// The Step button, for a recorded step that has no button of its own on screen.
    Step,
    Nothing,
}

impl View<'_> {
    pub(super) fn suggest(&self) -> Suggestion {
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
        let is_edited = self.state.draft.is_some();
        match self.state.run.next_step() {
            _ if can_send && (self.draft.is_recorded || (is_edited && self.chips.is_empty())) => {
                Suggestion::Send
            }
            Some(step) if self.chips.iter().any(|chip| chip.deliver == step) => {
                Suggestion::Take(step)
            }
            Some(_) => Suggestion::Step,
            None => remedy(true)
                .or(can_send.then_some(Suggestion::Send))
                .or_else(|| remedy(false))
                .unwrap_or(Suggestion::Nothing),
        }
    }

    pub(super) fn suggests(&self, step: &Step) -> bool {
        matches!(&self.suggestion, Suggestion::Take(suggested) if suggested == step)
    }
}
