//! The compact player that `?embed` shows.

use gloo::utils::document;
use js_sys::Function;
use offerlab_explain::{design, story};
use offerlab_model::Design;
use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::View;
use super::icon::Icon;
use super::markup::{
    Attributes, bold, div, external_link, fragment, list, paragraph, span, tag, text,
};
use crate::browser;
use crate::state::Embedded;
use crate::worker::Fields;

impl View<'_> {
    #[inline(never)]
    pub(super) fn player(&self, embedded: &Embedded) -> Html {
        let run = &self.state.run;
        let why = story::why(run.history());
        let address = page_address() + &self.state.fragment_in_full(embedded);
        let open = external_link("Open in Offerlab", &address)
            .attr("aria-label", "Open in Offerlab, in a new tab");
        let title = tag("h1", "", &[text(self.state.title())]).attr("title", self.state.title());
        // There is no diagram yet, so its room is free.
        let description = Some(run.description())
            .filter(|words| run.position() == 0 && !words.is_empty())
            .map(|words| paragraph("description", &words));
        let flow = [self.lifelines(), list(description), self.history(), self.why(&why, false)];
        let parts = [
            tag("header", "", &[title, open]),
            self.departure_in_words(),
            self.banners(),
            self.key(),
            self.picture(why.actor, &flow),
            self.transport(),
        ];
        fragment(&[div("app embed", &[tag("main", "main", &parts)]), self.overlay()])
    }

    fn departure_in_words(&self) -> Html {
        let design = self.state.run.cluster().design;
        list((design != Design::SHIPPED).then(|| {
            let standing = bold(&[design::standing(design), ". "].concat());
            let words = tag("p", "", &[standing, span("", &design::title(design))]);
            div("departure", &[Icon::SWITCHES.small(), words])
        }))
    }
}

/// Without its query and its fragment.
pub(super) fn page_address() -> String {
    browser::address().split('?').next().unwrap_or_default().to_owned()
}

/// When a transport button is disabled under the keyboard, another takes the focus. That never
/// takes it from the host page, nor scrolls that page.
#[inline(never)]
pub(crate) fn keep_focus_in_player() {
    let heir = browser::element(".buttons .btn:enabled");
    if let Some(heir) =
        heir.filter(|_| crate::focus::is_lost() && document().has_focus() == Ok(true))
    {
        let focus: Function = Fields(heir.clone().into()).get("focus").unchecked_into();
        focus.call1(&heir, &Fields::of(&[("preventScroll", true.into())]).0).ok();
    }
}
