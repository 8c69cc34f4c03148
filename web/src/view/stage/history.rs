//! The sequence diagram above Now: one row for each step.

use offerlab_explain::Tone;
use offerlab_explain::story::{Row, Shape, row};
use yew::prelude::*;

use crate::state::{Msg, Overlay, ROWS_PER_PAGE};
use crate::view::View;
use crate::view::controls::{code, count, span};
use crate::view::icon::Icon;

/// A history shorter than this is shown whole.
const FOLD_FROM: usize = 25;
const SHORTEST_FOLD: usize = 3;

impl View<'_> {
    pub(super) fn history(&self) -> Html {
        let (history, framing) = (self.state.run.history(), &self.state.framing);
        let last = self.state.run.position();
        // Whole pages, so that a row keeps its place in a fold as the history grows.
        let hidden = (last / ROWS_PER_PAGE).saturating_sub(1 + framing.extra_pages) * ROWS_PER_PAGE;
        let rows: Vec<_> = (hidden + 1..=last).map(|step| (step, row(&history[..=step]))).collect();
        let folds = |(step, row): &(usize, Row)| {
            last >= FOLD_FROM && *step < last && row.is_quiet && !row.is_fault
        };

        let mut items = Vec::new();
        if hidden > 0 {
            items.push(self.fold(1, hidden, &count(hidden, "earlier step"), Msg::ShowEarlier));
        }
        for run in rows.chunk_by(|a, b| folds(a) && folds(b)) {
            match run {
                [(first, _), .., (end, _)]
                    if run.len() >= SHORTEST_FOLD && !framing.unfolded.contains(first) =>
                {
                    items.push(self.fold(
                        *first,
                        *end,
                        &format!("{} steps that change no belief", run.len()),
                        Msg::Unfold(*first),
                    ));
                }
                _ => items.extend(run.iter().map(|(step, row)| self.row(*step, row))),
            }
        }
        html! { <div class="history"><ol aria-label="Steps so far">{ for items }</ol></div> }
    }

    fn fold(&self, first: usize, last: usize, label: &str, open: Msg) -> Html {
        html! {
            <li class="step folded" key={format!("fold {first}")}>
                { span("no", &format!("{first}–{last}")) }
                { self.send.button("fold", html! { <>{ Icon::RIGHT.small() }{ label }</> }, open) }
            </li>
        }
    }

    fn row(&self, step: usize, row: &Row) -> Html {
        let layout = &self.layout;
        let at_actor = format!("--x:{}", layout.x(row.actor));
        let (shape, leftward) = match &row.shape {
            Shape::Arrow { link, label, detail, wire_name, lost } => {
                let (style, leftward) = layout.between(link.from, link.to);
                let name = format!("{label}, from {} to {}: {wire_name}", link.from, link.to);
                let label = html! { <>{ code(label) }{ span("wide-only", detail) }</> };
                let label = self.send.named_button(
                    "label",
                    &name,
                    label,
                    Some(Msg::Open(Overlay::PastMessage(step))),
                );
                let class = classes!("arrow", leftward.then_some("left"), lost.then_some("lost"));
                (html! { <span {class} {style}>{ label }</span> }, leftward)
            }
            Shape::Act { label } => {
                (html! { <span class="act" style={at_actor.clone()}>{ label }</span> }, false)
            }
            Shape::Fault { label } => (
                html! { <span class="act fault" style={at_actor.clone()}>{ Icon::BOLT.small() }{ label }</span> },
                false,
            ),
        };
        let effect = matches!(row.shape, Shape::Arrow { lost: false, .. }).then(|| {
            let icon = match row.tone {
                Tone::Plain => None,
                Tone::Wrong => Some(Icon::WARN.small()),
                Tone::Injected => Some(Icon::BOLT.small()),
            };
            let class = classes!("effect", leftward.then_some("left"), icon.is_some().then_some("warn"));
            html! { <span {class} style={at_actor}>{ for icon }{ span("wide-only", &row.effect) }</span> }
        });
        let class = classes!("step", (step == self.state.run.position()).then_some("latest"));
        html! {
            <li {class} key={step}>
                { self.send.named_button("no", &format!("Go to step {step}"), step.to_string().into(), Some(Msg::GoTo(step))) }
                { shape }{ for effect }
            </li>
        }
    }
}
