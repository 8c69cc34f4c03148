//! The sequence diagram above Now: one row for each step.

use offerlab_explain::Tone;
use offerlab_explain::floods::{Stretch, stretches};
use offerlab_explain::story::{Row, Shape, row};
use yew::prelude::*;

use crate::state::{Msg, Overlay};
use crate::view::View;
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, class_list, code, count, div, fragment, list, span, tag, text,
};

/// A history shorter than this is shown whole.
const FOLD_FROM: usize = 25;
const SHORTEST_FOLD: usize = 3;
/// From this length on, only a page or two of rows is drawn, since a frame costs what it draws.
const PAGED_FROM: usize = 80;
const ROWS_PER_PAGE: usize = 12;
/// How many more each "earlier steps" shows.
const MORE_PAGES: usize = 4;

impl View<'_> {
    pub(in crate::view) fn history(&self) -> Html {
        let (history, framing) = (self.state.run.history(), &self.state.framing);
        let last = self.state.run.position();
        // The latest step always has a row of its own.
        let mut all = stretches(history, 1..last, &framing.unfolded_floods);
        all.extend(stretches(history, last.max(1)..last + 1, &[]));
        // Whole pages, so that a row keeps its place in a fold as the history grows.
        let pages = if all.len() < PAGED_FROM { 0 } else { all.len() / ROWS_PER_PAGE };
        let hidden = pages.saturating_sub(1 + framing.extra_pages * MORE_PAGES) * ROWS_PER_PAGE;
        let rows: Vec<_> =
            all[hidden..].iter().map(|it| (it, row(&history[..=it.first]))).collect();
        let folds = |(it, row): &(&Stretch, Row)| {
            all.len() >= FOLD_FROM
                && it.first < last
                && it.summary.is_none()
                && row.is_quiet
                && !row.is_fault
                && !self.is_decisive(it.first)
        };

        let mut items = Vec::new();
        if let Some(&Stretch { last: end, .. }) = all[..hidden].last() {
            items.push(self.fold(1, end, &count(end, "earlier step"), Msg::ShowEarlier));
        }
        for run in rows.chunk_by(|a, b| folds(a) && folds(b)) {
            match run {
                [(Stretch { first, last, summary: Some(summary) }, _)] => {
                    items.push(self.fold(*first, *last, summary, Msg::UnfoldFlood(*first)));
                }
                [(Stretch { first, .. }, _), .., (Stretch { last: end, .. }, _)]
                    if run.len() >= SHORTEST_FOLD && !framing.unfolded.contains(first) =>
                {
                    items.push(self.fold(
                        *first,
                        *end,
                        &format!("{} steps that change no belief", run.len()),
                        Msg::Unfold(*first),
                    ));
                }
                _ => items.extend(run.iter().map(|(it, row)| self.row(it.first, row))),
            }
        }
        div("history", &[tag("ol", "", &[list(items)]).attr("aria-label", "Steps so far")])
    }

    /// Whether the run is one that a search has found, and this step settles its outcome.
    fn is_decisive(&self, step: usize) -> bool {
        self.state.lead().is_some_and(|lead| lead.is_violation && lead.witness.step == step)
    }

    fn fold(&self, first: usize, last: usize, label: &str, open: Msg) -> Html {
        tag(
            "li",
            "step folded",
            &[
                span("no", &format!("{first}–{last}")),
                self.send.button("fold", fragment(&[Icon::RIGHT.small(), text(label)]), open),
            ],
        )
        .keyed(&format!("fold {first}"))
    }

    fn row(&self, step: usize, row: &Row) -> Html {
        let layout = &self.layout;
        let at_actor = format!("--x:{}", layout.x(row.actor));
        let (shape, leftward) = match &row.shape {
            Shape::Arrow { link, label, detail, wire_name, lost } => {
                let (style, leftward) = layout.between(link.from, link.to);
                let name =
                    format!("{label} {detail}, from {} to {}: {wire_name}", link.from, link.to)
                        .replace(" ,", ",");
                let label = fragment(&[code(label), text(" "), span("wide-only", detail)]);
                let label = self.send.named_button(
                    "label",
                    &name,
                    label,
                    Some(Msg::Open(Overlay::PastMessage(step))),
                );
                let class = class_list("arrow", &[(leftward, "left"), (*lost, "lost")]);
                (tag("span", &class, &[label]).attr("style", &style), leftward)
            }
            Shape::Act { label } => {
                (tag("span", "act", &[text(label)]).attr("style", &at_actor), false)
            }
            Shape::Fault { label } => (
                tag("span", "act fault", &[Icon::BOLT.small(), text(label)])
                    .attr("style", &at_actor),
                false,
            ),
        };
        let effect = (matches!(row.shape, Shape::Arrow { lost: false, .. })
            && !row.effect.is_empty())
        .then(|| {
            let icon = match row.tone {
                Tone::Plain => None,
                Tone::Wrong => Some(Icon::WARN.small()),
                Tone::Injected => Some(Icon::BOLT.small()),
            };
            let class = class_list("effect", &[(leftward, "left"), (icon.is_some(), "warn")]);
            tag("span", &class, &[list(icon), span("wide-only", &row.effect)])
                .attr("style", &at_actor)
        });
        let class = class_list(
            "step",
            &[(step == self.state.run.position(), "latest"), (self.is_decisive(step), "decisive")],
        );
        let (number, name) = (step.to_string(), format!("Go to step {step}"));
        let go = self.send.named_button("no", &name, span("", &number), Some(Msg::GoTo(step)));
        tag("li", &class, &[go, shape, list(effect)]).keyed(&number)
    }
}
