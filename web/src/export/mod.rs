//! The ways out: a link, files for other tools, and a player for another page.

mod embed;
mod output;
mod share;

use offerlab_wire::Format;
use yew::prelude::*;

pub(crate) use share::Share;

use crate::run::{ACCEPT_DRAFT, Action, CLUSTER_DRAFT, Desk, use_dispatch};
use crate::ui::storage::use_tab_state;
use crate::ui::{Button, Dialog, Shared, Toggle, notice};
use embed::Embed;
use output::Written;

/// Each format, its label and what it is. The page writes the last one itself.
const FORMATS: [(Option<Format>, &str, &str); 7] = [
    (Some(Format::Accept), "ACCEPT as JSON", "The call in Mesos's v1 JSON."),
    (Some(Format::Curl), "curl", "The call as a command for a shell."),
    (
        Some(Format::Events),
        "Events",
        "The v1 events that the scheduler receives, as JSON Lines for its own tests.",
    ),
    (Some(Format::Mermaid), "Mermaid", "The diagram as text, for Markdown."),
    (Some(Format::Svg), "SVG", "The diagram as a picture."),
    (Some(Format::Scenario), "Scenario", "The whole scenario, for Import or the offerlab command."),
    (None, "Embed", "A compact player of this run, for a page of your own."),
];

#[derive(PartialEq, Properties)]
pub(crate) struct ExportProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) on_close: Callback<()>,
}

#[component]
pub(crate) fn Export(ExportProps { desk, on_close }: &ExportProps) -> Html {
    let (dispatch, (chosen, choose)) = (use_dispatch(), use_tab_state::<usize>("offerlab.export"));
    let (format, _, about) = FORMATS[chosen.min(FORMATS.len() - 1)];
    let tabs = FORMATS.iter().enumerate().map(|(at, (own, label, _))| {
        html! { <Toggle pressed={*own == format} onclick={choose.reform(move |_| at)}>{ *label }</Toggle> }
    });
    let (position, end) = (desk.run.position(), desk.run.branch().len());
    html! {
        <Dialog title="Export" class="exporter" focus=".export [aria-pressed=true]" {on_close}>
            <div class="export">
                <div class="choices" role="group" aria-label="Format">{ for tabs }</div>
                <p class="muted">
                    { about }
                    if position < end && format.is_some_and(|it| it != Format::Scenario) {
                        { format!(" It covers the run up to step {position} of {end}. ") }
                        <Button class="link" onclick={dispatch.on(Action::GoTo(end))}>{ "Go to the end" }</Button>
                    }
                </p>
                <div class="boxed">{ left_out(desk) }</div>
                if let Some(format) = format {
                    <Written scenario={desk.run.text()} {format} title={desk.title().to_owned()} />
                } else {
                    <Embed {desk} />
                }
            </div>
        </Dialog>
    }
}

fn left_out(desk: &Desk) -> Option<Html> {
    let unreadable =
        desk.unreadable_tab().map(|tab| format!("what cannot be read in {}", tab.label()));
    let forms = [
        (ACCEPT_DRAFT, "the ACCEPT that you have not sent"),
        (CLUSTER_DRAFT, "your changes in Cluster"),
    ];
    let forms = forms
        .into_iter()
        .filter(|(key, _)| desk.drafts.has(key))
        .map(|(_, words)| words.to_owned());
    let all: Vec<_> = unreadable.into_iter().chain(forms).collect();
    let words = format!("This has the run as it stands, without {}.", all.join(" or "));
    (!all.is_empty()).then(|| notice("Your latest edits are left out.", &words, None))
}

#[derive(PartialEq, Properties)]
pub(crate) struct AcceptJsonProps {
    /// One that ends with the ACCEPT, or why there is none.
    pub(crate) scenario: Result<String, String>,
    pub(crate) title: AttrValue,
    pub(crate) on_close: Callback<()>,
}

/// The builder's View as JSON.
#[component]
pub(crate) fn AcceptJson(AcceptJsonProps { scenario, title, on_close }: &AcceptJsonProps) -> Html {
    html! {
        <Dialog title="This ACCEPT as JSON" class="exporter" {on_close}>
            <div class="export">
                <p class="muted">{ "The call that the builder holds, in Mesos's v1 JSON. Looking at it sends nothing." }</p>
                { match scenario {
                    Ok(scenario) => html! { <Written scenario={scenario.clone()} format={Format::Accept} {title} offers_choice=false /> },
                    Err(why) => output::nothing(why),
                } }
            </div>
        </Dialog>
    }
}
