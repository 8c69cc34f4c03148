//! Each operation's fate, beside what the scheduler has been told.

use offerlab_explain::state::{Fate, Stage, StageKind};
use yew::prelude::*;

use crate::state::{Msg, Overlay, Panel};
use crate::view::controls::{code, group, paragraph, span};
use crate::view::icon::Icon;
use crate::view::{Suggestion, View};

impl View<'_> {
    pub(super) fn fate_strip(&self, fates: &[Fate]) -> Html {
        let summary = fates.first().map_or("No operations yet".to_owned(), |fate| {
            format!("{}: {}", fate.label, fate.stages.last().map_or("", |stage| &stage.text))
        });
        let summary = html! { <>{ span("", &summary) }{ Icon::UP.small() }</> };
        let class = if self.suggestion == Suggestion::Send { "next" } else { "" };
        html! {
            <>
                <section class="fates" aria-label="Operations" tabindex="0">{ self.fate_table(fates, false) }</section>
                <div class="sheets row narrow-only">
                    { self.send.button("", summary, Msg::Open(Overlay::Fates)) }
                    { self.send.button(class, Icon::PLUS.with("New ACCEPT"), Msg::ShowPanel(Panel::Builder)) }
                </div>
            </>
        }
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
            html! {
                <tr>
                    <td>{ group("row", [code(&fate.label), span("muted small", &fate.detail)]) }</td>
                    <td>{ group("row", stages.chain(why)) }{ for explanation }</td>
                    <td title={fate.told_detail.clone()}>{ group("row", [span("told", &fate.told), span("muted small", &fate.told_detail)]) }</td>
                </tr>
            }
        };
        let empty = fates.is_empty().then(|| html! { <tr><td colspan="3" class="muted small">{ "None has been sent yet." }</td></tr> });
        html! {
            <table class="fate-table">
                <thead><tr><th>{ "Operation" }</th><th>{ "What has happened" }</th><th>{ "What the scheduler has been told" }</th></tr></thead>
                <tbody>{ for fates.iter().map(row).chain(empty) }</tbody>
            </table>
        }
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
    html! { <span {class}>{ for icon.map(Icon::html) }{ &stage.text }</span> }
}
