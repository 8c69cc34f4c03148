//! The stage's menus and dialogs. One is open at a time.

use offerlab_explain::state::fates;
use offerlab_explain::title;
use offerlab_model::{Actor, Link};
use offerlab_scenario::Run;
use yew::html::ImplicitClone;
use yew::prelude::*;

use super::fates::FateTable;
use super::{inspect, menus};
use crate::run::{Action, Dispatch, Suggestion, use_dispatch};
use crate::ui::{Anchor, Dialog};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Popup {
    Faults(Actor),
    Timers,
    Branches,
    Details(Actor),
    /// In flight, at this place in the link's queue.
    Message(Link, usize),
    /// The message that a step delivered or dropped.
    PastMessage(usize),
    Fates,
}

/// It stays equal from one step to the next, so it makes nothing redraw.
#[derive(Clone, PartialEq)]
pub(super) struct Opener(Callback<Option<(Popup, Option<Anchor>)>>);

impl ImplicitClone for Opener {}

impl Opener {
    pub(super) fn now(&self, popup: Popup) {
        self.0.emit(Some((popup, None)));
    }

    /// A menu opens beside the button that was clicked.
    pub(super) fn on(&self, popup: Popup) -> Callback<MouseEvent> {
        let is_menu = matches!(popup, Popup::Faults(_) | Popup::Timers | Popup::Branches);
        let state = self.0.clone();
        Callback::from(move |click| {
            state.emit(Some((popup, Anchor::of_click(&click).filter(|_| is_menu))))
        })
    }
}

/// What a popup's content is made from.
pub(super) struct Inside<'a> {
    pub(super) run: &'a Run,
    pub(super) suggestion: &'a Suggestion,
    pub(super) open: &'a Opener,
    dispatch: &'a Dispatch,
}

impl Inside<'_> {
    /// A callback that closes the popup, and sends this action.
    pub(super) fn close_and(&self, action: Action) -> Callback<MouseEvent> {
        let state = self.open.0.clone();
        self.dispatch.calling(move |dispatch, _| {
            state.emit(None);
            dispatch.send(action.clone());
        })
    }
}

/// The way to open one, and the one that is open.
#[hook]
pub(super) fn use_popups(run: &Run, suggestion: &Suggestion) -> (Opener, Html) {
    let (state, dispatch) = (use_state(|| None), use_dispatch());
    let setter = state.setter();
    let open = Opener(use_callback((), move |popup, ()| setter.set(popup)));
    let dialog = state.and_then(|(popup, anchor): (Popup, Option<Anchor>)| {
        let inside = Inside { run, suggestion, open: &open, dispatch: &dispatch };
        let (title, class, content) = match popup {
            Popup::Faults(actor) => (format!("Faults of {}", title(actor)), "", menus::faults(&inside, actor)),
            Popup::Timers => ("Timers".to_owned(), "", menus::timers(&inside)),
            Popup::Branches => ("Branches".to_owned(), "", menus::branches(&inside)),
            Popup::Details(actor) => (title(actor), "wide", inspect::actor(&inside, actor)),
            Popup::Message(link, position) => {
                inspect::in_flight(&inside, link, position).map(|(title, content)| (title, "", content))?
            }
            Popup::PastMessage(step) => inspect::past(&inside, step).map(|(title, content)| (title, "", content))?,
            Popup::Fates => ("Operations".to_owned(), "wide", html! { <FateTable fates={fates(run.history())} /> }),
        };
        let (key, state) = (title.clone(), state.setter());
        Some(html! { <Dialog {key} {title} {class} {anchor} on_close={move |()| state.set(None)}>{ content }</Dialog> })
    });
    (open, dialog.unwrap_or_default())
}
