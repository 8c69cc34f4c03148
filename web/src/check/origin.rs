//! Where the search starts. It stays there while the user looks around.

use yew::prelude::*;

use crate::run::{Action, Desk, use_dispatch};
use crate::ui::{Button, Shared};

#[derive(PartialEq, Properties)]
pub(super) struct OriginProps {
    pub(super) desk: Shared<Desk>,
}

#[component]
pub(super) fn Origin(OriginProps { desk }: &OriginProps) -> Html {
    let (dispatch, subject) = (use_dispatch(), desk.subject());
    let (branch, step) = subject.search_start();
    let own = &subject.branches()[branch];
    let of_branch = if own.start() < step && branch > 0 {
        format!(" of branch {}", own.name)
    } else {
        String::new()
    };
    let is_on_show = desk.found.is_none()
        && Shared(own.moments()[step].clone()) == Shared(desk.run.now().clone());
    let start = subject.clone();
    let go_there = dispatch.calling(move |dispatch, _| {
        if dispatch.desk().found.is_some() {
            dispatch.checkpoint();
            dispatch.send(Action::Revise(start.clone()));
        }
        dispatch.send(Action::GoToBranch { branch, step });
    });
    let start_at = |step| {
        dispatch.calling(move |dispatch, _| {
            dispatch.checkpoint();
            dispatch.send(Action::StartSearchAt(step));
        })
    };
    html! {
        <div class="origin small">
            <p class="muted">{ "The search starts from " }<b>{ format!("step {step}{of_branch}") }</b>{ "." }</p>
            <div class="calls">
                <Button class="btn sm" disabled={is_on_show} onclick={go_there}>{ "Go there" }</Button>
                <Button class="btn sm" disabled={is_on_show} onclick={start_at(desk.run.position())}>{ "Use the step on show" }</Button>
                <Button class="btn sm" disabled={step == 0} onclick={start_at(0)}>{ "Use step 0" }</Button>
            </div>
        </div>
    }
}
