//! Each operation's fate, beside what the scheduler has been told.

use offerlab_explain::state::{Fate, Stage, StageKind, newest_fates};
use offerlab_scenario::Run;
use yew::prelude::*;

use super::popup::{Opener, Popup};
use crate::ui::{Button, Icon, Shared, explained};

/// The strip has room for two or three, and is drawn at every step.
const MOST_IN_STRIP: usize = 4;

#[derive(PartialEq, Properties)]
pub(super) struct FateStripProps {
    pub(super) run: Shared<Run>,
    pub(super) is_compact: bool,
    pub(super) link: Html,
    pub(super) panel_button: Html,
    pub(super) open: Opener,
}

#[component]
pub(super) fn FateStrip(props: &FateStripProps) -> Html {
    let FateStripProps { run, is_compact, link, panel_button, open } = props;
    let fates = newest_fates(run.history(), MOST_IN_STRIP);
    let onclick = open.on(Popup::Fates);
    if *is_compact {
        let summary = fates.first().map_or("No operations yet".to_owned(), |fate| {
            format!("{}: {}", fate.label, fate.stages.last().map_or("", |stage| &stage.text))
        });
        return html! {
            <div class="sheets row">
                <Button class="summary" opens_dialog=true {onclick}><span>{ summary }</span>{ Icon::UP.small() }</Button>
                { panel_button.clone() }
            </div>
        };
    }
    let has_more = fates.len() == MOST_IN_STRIP;
    let link = if fates.is_empty() { Html::default() } else { link.clone() };
    html! {
        <section class="fates scrolls" aria-label="Operations" tabindex="0">
            <FateTable {fates} {link} {open} />
            if has_more {
                <Button class="link small" opens_dialog=true {onclick}>{ "Open the full list" }</Button>
            }
        </section>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct FateTableProps {
    pub(super) fates: Vec<Fate>,
    #[prop_or_default]
    pub(super) link: Html,
    /// With one, a refusal is left to a button. Without, it is spelled out.
    #[prop_or_default]
    pub(super) open: Option<Opener>,
}

#[component]
pub(super) fn FateTable(FateTableProps { fates, link, open }: &FateTableProps) -> Html {
    let headings = use_memo((), |()| {
        ["Operation", "What has happened", "What the scheduler has been told"].map(explained)
    });
    let [operation, happened, told] = (*headings).clone();
    html! {
        <table class="fate-table">
            <thead><tr><th>{ operation }</th><th>{ happened }</th><th>{ told }{ link.clone() }</th></tr></thead>
            <tbody>
                { for fates.iter().map(|fate| html! { <FateRow fate={fate.clone()} open={open.clone()} /> }) }
                if fates.is_empty() {
                    <tr><td class="muted small" colspan="3">{ "None has been sent yet." }</td></tr>
                }
            </tbody>
        </table>
    }
}

#[derive(PartialEq, Properties)]
struct FateRowProps {
    fate: Fate,
    open: Option<Opener>,
}

#[component]
fn FateRow(FateRowProps { fate, open }: &FateRowProps) -> Html {
    let stages = fate.stages.iter().enumerate().map(|(at, one)| {
        html! { <>{ (at > 0).then(|| Icon::TO.small()) }{ stage(one) }</> }
    });
    html! {
        <tr>
            <td><div class="row"><code>{ &fate.label }</code><span class="muted small">{ &fate.detail }</span></div></td>
            <td>
                <div class={classes!("row", (fate.stages.len() > 2).then_some("long"))}>
                    { for stages }
                    if let (Some(_), Some(open)) = (&fate.explanation, open) {
                        <Button class="link small" opens_dialog=true onclick={open.on(Popup::Fates)}>{ "Why?" }</Button>
                    }
                </div>
                if let (Some(explanation), None) = (&fate.explanation, open) {
                    <p class="small">{ explanation }</p>
                }
            </td>
            <td>
                <div class="row" title={fate.told_detail.clone()}>
                    <span class="told">{ &fate.told }</span><span class="muted small">{ &fate.told_detail }</span>
                </div>
            </td>
        </tr>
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
    html! { <span {class}>{ icon.map(Icon::html) }{ &stage.text }</span> }
}
