//! The launches and operations that wait on an agent, and the buttons that hold them there.

use std::rc::Rc;

use offerlab_explain::waits::Waiter;
use offerlab_model::design::OperationsWait;
use offerlab_model::{Actor, Message};
use offerlab_scenario::{Automatic, Moment, Run, Step};
use yew::prelude::*;

use super::Situation;
use super::layout::Layout;
use crate::run::{Action, Suggestion, use_dispatch};
use crate::ui::{Button, Shared, filled_if};

const MOST_WAITERS: usize = 12;

#[derive(PartialEq, Properties)]
pub(super) struct WaitsProps {
    pub(super) situation: Shared<Situation>,
    pub(super) layout: Rc<Layout>,
    pub(super) suggestion: Suggestion,
}

#[component]
pub(super) fn Waits(WaitsProps { situation, layout, suggestion }: &WaitsProps) -> Html {
    let dispatch = use_dispatch();
    let row = |Waiter { label, reason, resume, .. }: &Waiter| {
        html! {
            <li>
                <div><code>{ label }</code><span class="muted">{ format!("waits {reason}") }</span></div>
                if let Some(step) = resume {
                    <Button class={classes!("btn", "sm", filled_if(suggestion.takes(step)))}
                        name={format!("Continue {label}")}
                        onclick={dispatch.on(Action::Act(step.clone()))}>{ "Continue" }</Button>
                }
            </li>
        }
    };
    let on_agent = |waiters: &[Waiter]| {
        html! {
            <div class="waits" style={layout.at(Actor::Agent(waiters[0].agent))}>
                <p class="muted">{ format!("Waiting on {}, in order of arrival", waiters[0].agent) }</p>
                <ol>{ for waiters.iter().take(MOST_WAITERS).map(row) }</ol>
                if waiters.len() > MOST_WAITERS {
                    <p class="muted">{ format!("And {} more", waiters.len() - MOST_WAITERS) }</p>
                }
            </div>
        }
    };
    situation.waiters.chunk_by(|a, b| a.agent == b.agent).map(on_agent).collect()
}

/// Each kind of wait that this design has, with the words and the step that hold or release it.
pub(super) fn holds(now: &Moment) -> impl Iterator<Item = (Automatic, String, Step)> {
    let operations_wait = now.world.design().operations_wait == OperationsWait::Yes;
    let kinds = [Some(Automatic::Launches), operations_wait.then_some(Automatic::Operations)];
    kinds.into_iter().flatten().map(|kind| match now.held.contains(kind) {
        true => (kind, format!("Release {}", kind.as_str()), Step::Release(kind)),
        false => (kind, format!("Hold {}", kind.as_str()), Step::Hold(kind)),
    })
}

#[derive(PartialEq, Properties)]
pub(super) struct HoldButtonsProps {
    pub(super) run: Shared<Run>,
    pub(super) suggestion: Suggestion,
}

/// Beside Now, while there is something for them to hold.
#[component]
pub(super) fn HoldButtons(HoldButtonsProps { run, suggestion }: &HoldButtonsProps) -> Html {
    let (dispatch, now) = (use_dispatch(), run.now());
    let mut in_flight = now.world.busy_links().into_iter().flat_map(|link| now.world.queue(link));
    let is_launching = in_flight.any(|message| matches!(**message, Message::Launch(_)));
    let holds = holds(now).filter(|(kind, _, step)| {
        is_launching
            || *kind == Automatic::Operations
            || now.held.contains(*kind)
            || suggestion.takes(step)
    });
    let buttons = holds.map(|(_, label, step)| {
        html! {
            <Button class={classes!("btn", "sm", suggestion.takes(&step).then_some("next"))}
                onclick={dispatch.on(Action::Act(step))}>{ label }</Button>
        }
    });
    html! { <div class="holds">{ for buttons }</div> }
}
