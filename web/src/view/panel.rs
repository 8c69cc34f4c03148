//! The side panel, and its four forms.

mod builder;
mod calls;
mod cluster;
mod ledger;
mod operation;
mod text;

use yew::prelude::*;

use super::View;
use super::icon::Icon;
use super::markup::{Attributes, div, group, list, tag, text};
use crate::state::{Msg, Panel};

const TABS: [(Panel, &str); 4] = [
    (Panel::Builder, "Build an ACCEPT"),
    (Panel::Calls, "Calls"),
    (Panel::Cluster, "Cluster"),
    (Panel::Text, "Text"),
];

impl View<'_> {
    pub(super) fn panel_class(&self) -> &'static str {
        if self.state.panel == Panel::Text { "with-text" } else { "" }
    }

    pub(super) fn panel(&self) -> Html {
        if !self.layout.panel_open {
            return Html::default();
        }
        let tabs = TABS.map(|(panel, label)| {
            self.send.tab(label.into(), panel == self.state.panel, Msg::ShowPanel(panel))
        });
        let fold = self.send.icon_button(Icon::LEFT, "Fold the panel away", Msg::FoldPanel);
        let (body, foot) = match self.state.panel {
            Panel::Builder => self.builder(),
            Panel::Calls => (self.calls(), None),
            Panel::Cluster => self.cluster_editor(),
            Panel::Text => (self.text_editor(), None),
        };
        let title = TABS
            .iter()
            .find(|(panel, _)| *panel == self.state.panel)
            .map_or("", |(_, label)| label);
        tag(
            "aside",
            "panel",
            &[
                group("tabs", tabs.into_iter().chain([fold])),
                tag("h2", "unseen", &[text(title)]),
                div("panel-body", &[body]),
                list(foot.map(|foot| div("panel-foot", &[foot]))),
            ],
        )
        .attr("aria-label", title)
    }
}
