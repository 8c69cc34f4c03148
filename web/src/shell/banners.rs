//! What the reader must know before looking at the run.

use offerlab_explain::count;
use yew::prelude::*;

use crate::run::{Action, Desk, Tab, use_dispatch};
use crate::ui::{Button, Icon, IconButton, Shared, marked};

#[derive(PartialEq, Properties)]
pub(super) struct BannersProps {
    pub(super) desk: Shared<Desk>,
    /// It then leaves out the author's description.
    pub(super) is_brief: bool,
}

#[component]
pub(super) fn Banners(BannersProps { desk, is_brief }: &BannersProps) -> Html {
    let (dispatch, run) = (use_dispatch(), &desk.run);
    let description = (desk.shows_description && !is_brief).then(|| {
        let length = || format!("This run has {}.", count(run.branch().len(), "step"));
        Some(run.description()).filter(|text| !text.is_empty()).unwrap_or_else(length)
    });
    html! {
        <>
            if let Some(notice) = &desk.notice {
                <div class={classes!("banner", notice.is_error.then_some("bad"))} role={if notice.is_error { "alert" } else { "status" }}>
                    { notice.is_error.then(|| Icon::WARN.html()) }
                    <p tabindex="0">{ marked(&notice.words) }</p>
                    if let Some(undo) = notice.undo {
                        <Button class="btn sm" onclick={dispatch.calling(|dispatch, _| dispatch.undo())}>{ if undo.is_redo { "Redo" } else { "Undo" } }</Button>
                    }
                    <IconButton icon={Icon::CLOSE} name="Dismiss" onclick={dispatch.on(Action::Notify(None))} />
                </div>
            }
            if let Some(description) = description {
                <div class="banner description">
                    <p tabindex="0">{ description }</p>
                    <Button class="btn sm" onclick={dispatch.on(Action::Replay)}>{ Icon::REPLAY.with("Watch from the start") }</Button>
                    <IconButton icon={Icon::CLOSE} name="Dismiss the description" onclick={dispatch.on(Action::ShowDescription(false))} />
                </div>
            }
            // The Text tab says so itself, and a banner there would come and go with each key.
            if let Some(problem) = run.problems().next().filter(|_| desk.tab != Tab::Text) {
                <div class="banner bad" role="alert">
                    { Icon::WARN.html() }
                    <p tabindex="0">{ marked(&format!("The run stops before line {} of its text: {}. {}", problem.line, problem.message, problem.help)) }</p>
                    if desk.mode.tabs().contains(&Tab::Text) {
                        <Button class="btn sm" onclick={dispatch.on(Action::ShowTab(Tab::Text))}>{ "Show the text" }</Button>
                    }
                </div>
            }
            if run.branch().is_restless && desk.tab != Tab::Text {
                <div class="banner" role="status">
                    <p tabindex="0">{ marked("The rules never come to rest, so a `settle` stopped with messages in flight.") }</p>
                </div>
            }
        </>
    }
}
