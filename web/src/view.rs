//! The page as a function of its state.

mod controls;
mod cues;
mod departure;
mod embed;
mod icon;
mod layout;
mod markup;
mod overlay;
mod panel;
mod stage;
mod suggestion;
mod top_bar;

use offerlab_explain::state::{Chip, Stall, chips, stalls};
use offerlab_explain::waits::{Waiter, waiters};
use yew::prelude::*;

pub(crate) use controls::{Dispatch, correct_selects};
pub(crate) use embed::keep_focus_in_player;
pub(crate) use layout::PHONE_WIDTH;

use crate::draft::Draft;
use crate::state::State;
use layout::Layout;
use markup::{Attributes, class_list, div, fragment};
use suggestion::Suggestion;

/// The state, and what several parts of the page derive from it.
struct View<'a> {
    state: &'a State,
    send: &'a Dispatch,
    layout: Layout,
    draft: Draft,
    chips: Vec<Chip>,
    waiters: Vec<Waiter>,
    stalls: Vec<Stall>,
    suggestion: Suggestion,
}

pub(crate) fn page(state: &State, send: &Dispatch) -> Html {
    let chips = chips(state.run.now());
    let waiters = waiters(state.run.now());
    let mut stalls = if chips.is_empty() && !state.awaits_guess() {
        stalls(state.run.history())
    } else {
        Vec::new()
    };
    // A wait has its own place in the diagram.
    stalls.retain(|stall| {
        let step = stall.action.as_ref().map(|(_, step)| step);
        step.is_none() || waiters.iter().all(|waiter| waiter.resume.as_ref() != step)
    });
    let (layout, draft) = (Layout::new(state), state.current_draft());
    let mut view = View {
        state,
        send,
        layout,
        draft,
        chips,
        waiters,
        stalls,
        suggestion: Suggestion::Nothing,
    };
    let busy = if state.waiting.is_empty() { "" } else { "true" };
    if let Some(embedded) = &state.embedded {
        view.suggestion = Suggestion::Step;
        return view.player(embedded);
    } else if state.is_embedded {
        return div("", &[view.banners()]).attr("aria-busy", busy);
    }
    view.suggestion = view.suggest();
    let panel = if view.layout.panel_open { "with-panel" } else { "" };
    fragment(&[
        div(
            &class_list("app", &[(true, panel), (true, view.panel_class())]),
            &[view.top_bar(), view.panel(), view.stage()],
        )
        .attr("aria-busy", busy),
        view.overlay(),
    ])
}
