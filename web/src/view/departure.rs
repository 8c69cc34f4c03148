//! The strip that says how the scenario departs from shipped Mesos.

use offerlab_explain::design;
use offerlab_model::Design;
use yew::prelude::*;

use super::View;
use super::icon::Icon;
use super::markup::{Attributes, bold, div, fragment, tag, text};
use crate::state::{CompareMsg, Msg, Overlay};

impl View<'_> {
    #[inline(always)]
    pub(super) fn departure(&self) -> Html {
        let design = self.state.run.cluster().design;
        if design == Design::SHIPPED { Html::default() } else { self.strip(design) }
    }

    #[inline(never)]
    fn strip(&self, design: Design) -> Html {
        let send = self.send;
        let words =
            [bold(&[design::standing(design), ". "].concat()), text(&design::title(design))];
        let words = fragment(&[Icon::SWITCHES.html(), tag("span", "", &words)]);
        let reset =
            self.state.attempt.is_none().then(|| {
                send.button("btn sm", "Return to shipped", Msg::Redesign(Design::SHIPPED))
            });
        // A phone has room for one button, and the Design dialog has both.
        let compare = if reset.is_some() { "btn sm wide-only" } else { "btn sm" };
        div(
            "departure",
            &[
                send.button("words", words, Msg::Open(Overlay::Design)),
                send.button(compare, "Compare", Msg::Compare(CompareMsg::Start)),
                reset.unwrap_or_default(),
            ],
        )
        .attr("role", "group")
        .attr("aria-label", "Departures from shipped Mesos")
    }
}
