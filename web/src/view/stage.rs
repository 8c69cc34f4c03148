//! The run itself: cards, diagram, operations and transport.

mod banner;
mod cards;
mod fates;
mod flight;
mod history;
mod now;
mod transport;
mod waits;
mod witness;

use offerlab_explain::story;
use offerlab_model::Actor;
use yew::prelude::*;

use super::View;
use super::markup::{Attributes, div, group, list, tag};

impl View<'_> {
    pub(super) fn stage(&self) -> Html {
        let why = story::why(self.state.run.history());
        let lead = self.state.lead().filter(|it| it.witness.step <= self.state.run.position());
        let callout = list(lead.map(|lead| self.callout(lead)));
        let flow = [
            self.lifelines(),
            self.history(),
            // There the last step explains nothing, and the diagram needs the room.
            // A screen reader is still told of it.
            self.why(&why, self.state.is_in_aftermath()),
            callout,
            self.now(),
            self.flight(),
        ];
        let picture = self.picture(why.actor, &flow);
        tag(
            "main",
            "main",
            &[
                self.departure(),
                self.banners(),
                self.key(),
                picture,
                self.fate_strip(),
                self.transport(),
            ],
        )
    }

    pub(super) fn lifelines(&self) -> Html {
        let lifelines = self.layout.columns.iter().map(|&(actor, _)| {
            tag("i", "lifeline", &[]).attr("style", &format!("--x:{}", self.layout.x(actor)))
        });
        group("", lifelines)
    }

    /// The cards, with `flow` below them.
    pub(super) fn picture(&self, moved: Actor, flow: &[Html]) -> Html {
        let class = if self.layout.columns.len() > 4 { "picture crowded" } else { "picture" };
        tag("section", class, &[self.cards(moved), div("flow", flow)])
            .attr("style", &self.layout.style())
            .attr("aria-label", "The run")
    }
}
