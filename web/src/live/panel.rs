//! Where to point a scheduler, and whether the run goes on by itself.

use offerlab_explain::count;
use offerlab_wire::live::{Pace, Status};
use yew::prelude::*;

use super::Contact;
use crate::run::{Action, Desk, is_served_live, use_dispatch};
use crate::ui::{Button, Shared, Toggle, marked, notice};

#[derive(PartialEq, Properties)]
pub(crate) struct LivePanelProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) contact: Contact,
}

#[component]
pub(crate) fn LivePanel(LivePanelProps { desk, contact }: &LivePanelProps) -> Html {
    let trouble =
        |words| html! { <div class="boxed" role="alert">{ notice("", words, None) }</div> };
    let content = match contact {
        _ if !is_served_live() => {
            trouble("Only the page that `offerlab serve` serves has a live run.")
        }
        Contact::Awaited => {
            html! { <p class="muted" aria-busy="true">{ "Asking the server…" }</p> }
        }
        Contact::Lost => trouble(
            "The server does not answer. The run so far is still here, and Share gives a link to it.",
        ),
        Contact::Made(status) => {
            html! { <Controls status={status.clone()} is_looking_back={desk.run.position() < desk.run.branch().len()} /> }
        }
    };
    html! { <div class="live">{ content }</div> }
}

#[derive(PartialEq, Properties)]
struct ControlsProps {
    status: Status,
    is_looking_back: bool,
}

#[component]
fn Controls(ControlsProps { status, is_looking_back }: &ControlsProps) -> Html {
    let dispatch = use_dispatch();
    let address = gloo::utils::window().location().host().unwrap_or_default();
    let (label, meaning) = (|pace| words(pace).0, words(status.pace).1);
    let toggle = |&pace: &Pace| {
        let onclick = dispatch.on(Action::Command(pace.command().to_owned()));
        html! { <Toggle pressed={pace == status.pace} {onclick}>{ label(pace) }</Toggle> }
    };
    let presence = match status.subscribed {
        0 => format!("No scheduler is subscribed. Point yours at the master `{address}`."),
        1 => format!("1 scheduler is subscribed to the master `{address}`."),
        many => format!("{} are subscribed to the master `{address}`.", count(many, "scheduler")),
    };
    html! {
        <>
            <p role="status">{ marked(&presence) }</p>
            <div class="choices" role="group" aria-label="Pace">{ for Pace::ALL.iter().map(toggle) }</div>
            <p>{ meaning }</p>
            <p class="muted">{ "The Faults menu of a card injects a fault. That of an agent also finishes or fails a task. Share gives a link to the run so far." }</p>
            if *is_looking_back {
                <Button class="btn sm action" onclick={dispatch.on(Action::GoTo(usize::MAX))}>{ "Go to the latest step" }</Button>
            }
            if status.is_full {
                <div class="boxed">{ notice("", "The run is too long to show any further. The master goes on.", None) }</div>
            }
            if !status.remarks.is_empty() {
                <h3>{ "What the master has refused or ignored" }</h3>
                <ul>{ for status.remarks.iter().map(|remark| html! { <li>{ remark }</li> }) }</ul>
            }
        </>
    }
}

fn words(pace: Pace) -> (&'static str, &'static str) {
    match pace {
        Pace::Running => {
            ("Run", "Messages are delivered at once, and the clock follows real time.")
        }
        Pace::UntilAccept => (
            "Pause at ACCEPT",
            "The run pauses when a scheduler next sends an ACCEPT with an operation or a task.",
        ),
        Pace::Paused => {
            ("Pause", "The clock stands still. Deliver or drop the messages one at a time.")
        }
    }
}
