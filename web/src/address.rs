//! Keeps the run in the address bar, without ever holding up a step.

use gloo::timers::callback::Timeout;
use js_sys::Date;
use yew::Callback;

use crate::browser;
use crate::route::Route;
use crate::state::{Msg, Overlay, State};

/// Safari allows 100 changes of the address in 30 seconds.
const INTERVAL_MS: f64 = 350.0;
/// Long enough for the step to be painted first.
const DELAY_MS: f64 = 30.0;
/// A run that takes longer than this to save waits for a pause of `PAUSE_MS`.
const QUICK_MS: f64 = 4.0;
const PAUSE_MS: f64 = 800.0;
/// For a reload: the fragment that this tab was at, and the text that its editor could not read.
const FRAGMENT_KEY: &str = "offerlab.fragment";
const TEXT_KEY: &str = "offerlab.text";
/// And the address of the run, if that was not yet saved or the guide's own fragment hid it.
const RUN_KEY: &str = "offerlab.run";

pub(crate) struct Address {
    /// The fragment that the page last read or wrote.
    pub(crate) fragment: String,
    saved_at: f64,
    is_slow: bool,
    pending: Option<Timeout>,
    /// An entry that the browser left before it was saved: its fragment, and what that was to become.
    outrun: Option<(String, String)>,
}

impl Address {
    pub(crate) fn read() -> Self {
        let fragment = browser::fragment();
        Self { fragment, saved_at: 0.0, is_slow: false, pending: None, outrun: None }
    }

    /// The browser has gone to another entry, and `state` is still that of the last.
    pub(crate) fn follow(&mut self, state: &State) {
        let left = std::mem::replace(&mut self.fragment, browser::fragment());
        if let Some((_, latest)) = self.outrun.take_if(|(stale, _)| *stale == self.fragment) {
            browser::set_fragment(&latest, false);
            self.fragment = latest;
        }
        if self.pending.take().is_some() {
            self.outrun = Some((left, state.fragment(&state.run.text())));
        }
    }

    /// The messages that open it, or that pick up where this tab was before a reload.
    pub(crate) fn opening(&mut self) -> Vec<Msg> {
        let recall = |key| browser::recall(key).filter(|text| !text.is_empty());
        let mut messages = vec![Msg::Navigate(Route::parse(&self.fragment))];
        if browser::recall(FRAGMENT_KEY).as_ref() != Some(&self.fragment) {
            return messages;
        }
        if let Some(run) = recall(RUN_KEY) {
            messages.retain(|message| matches!(message, Msg::Navigate(Route::Guide(_))));
            messages.insert(0, Msg::Navigate(Route::parse(&run)));
            if messages.len() == 1 {
                browser::set_fragment(&run, false);
                self.fragment = run;
            }
        }
        messages.push(Msg::Resume(recall(TEXT_KEY)));
        messages
    }

    pub(crate) fn leave(&self, state: &State) {
        let is_hidden = self.pending.is_some() || state.overlay == Some(Overlay::Guide);
        let run = is_hidden.then(|| state.fragment(&state.run.text()));
        browser::note(FRAGMENT_KEY, &self.fragment);
        browser::note(RUN_KEY, &run.unwrap_or_default());
        browser::note(TEXT_KEY, state.unreadable_text().unwrap_or_default());
    }

    /// `due` is to call [`Address::catch_up`].
    pub(crate) fn save_soon(&mut self, due: Callback<()>) {
        let wait = match (self.is_slow, &self.pending) {
            (true, _) => PAUSE_MS,
            (_, None) => (self.saved_at + INTERVAL_MS - Date::now()).clamp(DELAY_MS, INTERVAL_MS),
            (_, Some(_)) => return,
        };
        self.pending = Some(Timeout::new(wait as u32, move || due.emit(())));
    }

    pub(crate) fn catch_up(&mut self, state: &State) {
        // Unless a link has just been followed, and the news of it is still on its way.
        if self.pending.is_some() && browser::fragment() == self.fragment {
            self.save(state, false);
        }
    }

    /// With `push`, the browser's Back returns to the old fragment.
    pub(crate) fn save(&mut self, state: &State, push: bool) {
        let (start, text) = (Date::now(), state.run.text());
        (self.fragment, self.saved_at, self.pending) = (state.fragment(&text), start, None);
        browser::set_fragment(&self.fragment, push);
        browser::keep_for_rescue(&text);
        self.is_slow = Date::now() - start > QUICK_MS;
    }
}
