//! Text in an editor, from the first key until the user turns to something else.
//!
//! Whatever can be read takes effect at once. So the text that stood before is kept, for Discard.

use offerlab_scenario::{Diagnostic, Run};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::{Action, Desk, Dispatch, Tab, digest, rules};
use crate::ui::{Button, Shared, Span, notice};

/// The key of the Text tab's draft. A link whose text has an error is opened into it.
pub(crate) const SCENARIO_DRAFT: &str = "typed/scenario";

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Typed {
    pub(crate) text: String,
    pub(crate) is_readable: bool,
    /// The scenario before the first key.
    before: String,
    /// A digest of the scenario after the latest key.
    after: u64,
    /// The run had moved on without this text, and it has not been readable since.
    was_left_behind: bool,
    /// It has been readable since the first key, if only halfway through a word.
    has_changed_run: bool,
}

impl Typed {
    pub(super) fn unreadable(text: String, run: &Run) -> Self {
        let before = run.text();
        Self {
            text,
            is_readable: false,
            after: digest(&before),
            before,
            was_left_behind: false,
            has_changed_run: false,
        }
    }

    /// Whether `scenario` is still as the latest key left it.
    pub(crate) fn is_current(&self, scenario: &str) -> bool {
        self.after == digest(&scenario)
    }

    /// Whether there are changes in `scenario` that this text lacks.
    pub(crate) fn is_behind(&self, scenario: &str) -> bool {
        self.was_left_behind || !self.is_current(scenario)
    }

    /// Takes a key. `read` is what `text` makes of `run`, if it can be read.
    pub(crate) fn record(
        dispatch: &Dispatch,
        key: &str,
        run: &Run,
        text: String,
        read: Option<Run>,
    ) {
        let (scenario, old) = (run.text(), dispatch.desk().drafts.get::<Self>(key));
        let was_left_behind = read.is_none()
            && old.as_ref().is_some_and(|old| !old.is_readable && old.is_behind(&scenario));
        let after = read.as_ref().map_or_else(|| digest(&scenario), |read| digest(&read.text()));
        let is_continued = old.as_ref().is_some_and(|old| old.is_current(&scenario));
        if !is_continued {
            dispatch.checkpoint();
        }
        // An edit is not over while its text cannot be read, whatever was clicked meanwhile.
        let old = old.filter(|old| is_continued || !old.is_readable);
        let overrides = old.as_ref().is_some_and(|old| old.is_behind(&scenario));
        let has_changed_run = read.is_some() || old.as_ref().is_some_and(|old| old.has_changed_run);
        let (is_readable, before) = (read.is_some(), old.map_or(scenario, |old| old.before));
        dispatch.keep(
            key,
            &Self { text, is_readable, before, after, was_left_behind, has_changed_run },
        );
        if let Some(read) = read {
            dispatch.send(Action::Revise(Shared::new(read)));
            if overrides {
                dispatch
                    .offer_undo("What you typed has replaced the changes that you made meanwhile.");
            }
        }
    }

    /// Returns to the scenario as it was before the first key, if any key has changed it.
    pub(crate) fn discard(&self, dispatch: &Dispatch, key: &str) {
        dispatch.checkpoint();
        dispatch.forget(key);
        if let Some(before) = Run::open(&self.before).ok().filter(|_| self.has_changed_run) {
            dispatch.send(Action::Revise(Shared::new(before)));
        }
        dispatch.offer_undo("Your edits are discarded.");
    }
}

impl Desk {
    /// The tab of an editor whose text cannot be read, and so is not part of the run.
    pub(crate) fn unreadable_tab(&self) -> Option<Tab> {
        let is_unreadable =
            |key: &str| self.drafts.get::<Typed>(key).is_some_and(|it| !it.is_readable);
        let mut frameworks = self.subject().cluster().frameworks.iter();
        match frameworks.any(|one| is_unreadable(&rules::draft_key(one.info.name))) {
            true => Some(Tab::Rules),
            false => is_unreadable(SCENARIO_DRAFT).then_some(Tab::Text),
        }
    }
}

pub(crate) fn span_of(&Diagnostic { line, column, length, .. }: &Diagnostic) -> Span {
    Span { line, column, length }
}

/// An error of an editor's text, with the way to it.
pub(crate) fn diagnostic_notice(error: &Diagnostic) -> Html {
    let span = span_of(error);
    let go = html! {
        <Button class="link" onclick={move |_| span.select_in("#text")}>{ "Go there" }</Button>
    };
    let place = format!("Line {}, column {}:", error.line, error.column);
    notice(&place, &format!("{}. {} ", error.message, error.help), Some(go))
}
