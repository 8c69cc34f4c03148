//! Each operation's fate, beside what the scheduler has been told.

use offerlab_explain::state::{Fate, Stage, StageKind, newest_fates};
use yew::prelude::*;

use crate::state::{CheckMsg, Msg, Overlay, Panel};
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, code, div, explained, fragment, group, list, paragraph, span, tag, text,
};
use crate::view::{Suggestion, View};

/// The strip has room for two or three, and is drawn at every step.
const MOST_IN_STRIP: usize = 8;

impl View<'_> {
    pub(super) fn fate_strip(&self) -> Html {
        let fates = &newest_fates(self.state.run.history(), MOST_IN_STRIP);
        let more = (fates.len() == MOST_IN_STRIP).then(|| {
            self.send.button("link small", "Open the full list", Msg::Open(Overlay::Fates))
        });
        let summary = fates.first().map_or("No operations yet".to_owned(), |fate| {
            format!("{}: {}", fate.label, fate.stages.last().map_or("", |stage| &stage.text))
        });
        let summary = fragment(&[span("", &summary), Icon::UP.small()]);
        let class = if matches!(
            self.suggestion,
            Suggestion::Send
                | Suggestion::PickStrategy
                | Suggestion::Search
                | Suggestion::Take(offerlab_scenario::Step::Call { .. })
        ) {
            "next"
        } else {
            ""
        };
        let strip = tag("section", "fates", &[self.fate_table(fates, false), list(more)])
            .attr("aria-label", "Operations")
            .attr("tabindex", "0");
        let sheets = [
            self.send.button("", summary, Msg::Open(Overlay::Fates)),
            match self.state.attempt {
                Some(_) => self.send.button(class, "Lesson", Msg::ShowPanel(Panel::Lesson)),
                None if self.state.checking.is_on => {
                    self.send.button(class, "Search", Msg::ShowPanel(Panel::Check))
                }
                None => self.send.button(
                    class,
                    Icon::PLUS.with("New ACCEPT"),
                    Msg::ShowPanel(Panel::Builder),
                ),
            },
        ];
        fragment(&[strip, div("sheets row narrow-only", &sheets)])
    }

    /// `in_full` spells out each refusal, which the strip leaves to a button.
    pub(in crate::view) fn fate_table(&self, fates: &[Fate], in_full: bool) -> Html {
        let row = |fate: &Fate| {
            let stages = fate.stages.iter().enumerate().flat_map(|(at, one)| {
                (at > 0).then(|| Icon::TO.small()).into_iter().chain([stage(one)])
            });
            let why = fate
                .explanation
                .as_ref()
                .filter(|_| !in_full)
                .map(|_| self.send.button("link small", "Why?", Msg::Open(Overlay::Fates)));
            let explanation =
                fate.explanation.as_ref().filter(|_| in_full).map(|text| paragraph("small", text));
            let told = [span("told", &fate.told), span("muted small", &fate.told_detail)];
            let cells = [
                div("row", &[code(&fate.label), span("muted small", &fate.detail)]),
                fragment(&[group("row", stages.chain(why)), list(explanation)]),
                div("row", &told).attr("title", &fate.told_detail),
            ];
            tag("tr", "", &cells.map(|cell| tag("td", "", &[cell])))
        };
        let empty = fates.is_empty().then(|| {
            tag(
                "tr",
                "",
                &[tag("td", "muted small", &[text("None has been sent yet.")])
                    .attr("colspan", "3")],
            )
        });
        let headings = ["Operation", "What has happened", "What the scheduler has been told"];
        let is_playground = self.state.attempt.is_none() && !self.state.checking.is_on;
        let endings = (is_playground && !fates.is_empty())
            .then(|| self.send.button("link", "Every ending", Msg::Check(CheckMsg::ListEndings)));
        let cells = headings.map(|words| {
            tag(
                "th",
                "",
                &[explained(words), list(endings.clone().filter(|_| words == headings[2]))],
            )
        });
        let head = tag("thead", "", &[tag("tr", "", &cells)]);
        tag(
            "table",
            "fate-table",
            &[head, tag("tbody", "", &[list(fates.iter().map(row).chain(empty))])],
        )
    }
}

fn stage(stage: &Stage) -> Html {
    let (class, icon) = match stage.kind {
        StageKind::Past => ("state", None),
        StageKind::Current => ("state is", None),
        StageKind::Done => ("state is", Some(Icon::CHECK)),
        StageKind::Open => ("state open", None),
        StageKind::Bad => ("state bad", Some(Icon::WARN)),
    };
    tag("span", class, &[list(icon.map(Icon::html)), text(&stage.text)])
}
