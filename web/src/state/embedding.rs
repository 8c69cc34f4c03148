//! `?embed`: the run as a guest in someone else's page.

use offerlab_scenario::link;

use super::{Banner, State};
use crate::route::Route;

/// What the player was opened with.
pub(crate) struct Embedded {
    fragment: String,
    text: String,
}

impl State {
    /// Every kind of link gives its run, and none its lesson, search or dialog.
    #[inline(never)]
    pub(super) fn embed(&mut self, fragment: String) {
        self.navigate(Route::parse(&fragment));
        (self.attempt, self.overlay, self.panel_open) = (None, None, Some(false));
        self.checking = Default::default();
        self.banner.take_if(|banner| matches!(banner, Banner::Introduction { .. }));
        self.embedded = Some(Embedded { fragment, text: self.run.text() });
    }

    /// The fragment of the full page: the author's own until the reader moves.
    pub(crate) fn fragment_in_full(&self, embedded: &Embedded) -> String {
        let text = self.run.text();
        if text == embedded.text { embedded.fragment.clone() } else { link::encode(&text) }
    }
}
