//! The side panel: a lesson, or one of the forms.

mod builder;
mod calls;
mod check;
mod cluster;
mod driver;
mod ledger;
mod lesson;
mod operation;
mod text;

use yew::prelude::*;

use super::icon::Icon;
use super::markup::{Attributes, div, group, list, tag, text};
use super::{PHONE_WIDTH, View};
use crate::state::{Msg, Panel};

const TABS: [(Panel, &str); 7] = [
    (Panel::Lesson, "Lesson"),
    (Panel::Check, "Search"),
    (Panel::Rules, "Rules"),
    (Panel::Builder, "Build an ACCEPT"),
    (Panel::Calls, "Calls"),
    (Panel::Cluster, "Cluster"),
    (Panel::Text, "Text"),
];

impl View<'_> {
    pub(super) fn panel_class(&self) -> &'static str {
        if matches!(self.state.panel, Panel::Text | Panel::Rules) { "with-text" } else { "" }
    }

    pub(super) fn panel(&self) -> Html {
        if !self.layout.panel_open {
            return Html::default();
        }
        let offered: &[Panel] = match &self.state.attempt {
            // A challenge's scheduler makes its own calls.
            Some(attempt) if attempt.challenge.is_some() => &[Panel::Lesson, Panel::Rules],
            // A lesson has its own cluster.
            Some(_) => &[Panel::Lesson, Panel::Builder, Panel::Calls, Panel::Text],
            None if self.state.checking.is_on => {
                &[Panel::Check, Panel::Rules, Panel::Cluster, Panel::Text]
            }
            None => &[Panel::Builder, Panel::Calls, Panel::Cluster, Panel::Text],
        };
        let tabs =
            TABS.into_iter().filter(|(panel, _)| offered.contains(panel)).map(|(panel, label)| {
                self.send.tab(label.into(), panel == self.state.panel, Msg::ShowPanel(panel))
            });
        let fold = self.send.icon_button(Icon::LEFT, "Fold the panel away", Msg::FoldPanel);
        let (body, foot) = match self.state.panel {
            Panel::Lesson => {
                self.state.attempt.as_ref().map(|attempt| self.lesson(attempt)).unwrap_or_default()
            }
            Panel::Check => self.check(),
            Panel::Rules => self.rules_editor(),
            Panel::Builder => self.builder(),
            Panel::Calls => (self.calls(), None),
            Panel::Cluster => self.cluster_editor(),
            Panel::Text => (self.text_editor(), None),
        };
        let is_form = matches!(self.state.panel, Panel::Builder | Panel::Calls | Panel::Rules);
        let unfinished = self.state.attempt.as_ref().filter(|it| is_form && !it.is_finished);
        let title = TABS
            .iter()
            .find(|(panel, _)| *panel == self.state.panel)
            .map_or("", |(_, label)| label);
        // On a phone it takes the place of the stage, and of its strip.
        let is_phone = self.state.width <= PHONE_WIDTH;
        tag(
            if is_phone { "main" } else { "aside" },
            "panel",
            &[
                list(is_phone.then(|| self.departure())),
                group("tabs", tabs.chain([fold])),
                tag("h2", "unseen", &[text(title)]),
                div("panel-body", &[list(unfinished.and_then(|it| self.goal_reminder(it))), body]),
                list(foot.map(|foot| div("panel-foot", &[foot]))),
            ],
        )
        .attr("aria-label", title)
    }
}
