//! Hints, and the way back from a wrong turn.

use offerlab_scenario::{CallSpec, Step};
use yew::prelude::*;

use super::Attempt;
use crate::run::{Action, Dispatch, Suggestion, Tab, use_dispatch};
use crate::ui::{Button, Icon, Shared, filled_if, notice, quoted};

/// A callback that does this to the attempt.
pub(super) fn doing(
    dispatch: &Dispatch,
    attempt: &Shared<Attempt>,
    work: fn(&Attempt, &Dispatch),
) -> Callback<MouseEvent> {
    let attempt = attempt.clone();
    dispatch.calling(move |dispatch, _| work(&attempt, dispatch))
}

pub(super) fn buttons(dispatch: &Dispatch, attempt: &Shared<Attempt>) -> Html {
    let has_hint = attempt.goal().is_some_and(|goal| attempt.hints().len() < goal.hints.len());
    html! {
        <>
            <Button class="btn sm" disabled={!has_hint || attempt.is_off_course() || attempt.is_replaced}
                onclick={doing(dispatch, attempt, Attempt::ask_for_hint)}>{ "Hint" }</Button>
            <Button class="btn sm" disabled={attempt.goal().is_none()}
                onclick={doing(dispatch, attempt, Attempt::show_me)}>{ "Show me" }</Button>
        </>
    }
}

/// The button that ends a wrong turn, if the reader has taken one.
pub(super) fn way_back(
    dispatch: &Dispatch,
    attempt: &Shared<Attempt>,
    class: &'static str,
) -> Option<Html> {
    let (label, onclick) = match &attempt.assessment.dead_end {
        _ if attempt.is_replaced => {
            ("Restore the lesson".to_owned(), doing(dispatch, attempt, Attempt::restore))
        }
        Some(end) if attempt.is_off_course() => {
            (format!("Go back to step {}", end.way_back), dispatch.on(Action::GoTo(end.way_back)))
        }
        _ => return None,
    };
    Some(html! { <Button {class} {onclick}>{ label }</Button> })
}

/// The form that makes the suggested call, and the label of the way to it.
pub(super) fn form_for(suggestion: &Suggestion) -> Option<(&'static str, Tab)> {
    let Suggestion::Take(Step::Call { call, .. }) = suggestion else { return None };
    Some(match call {
        CallSpec::Accept { .. } | CallSpec::Decline { .. } => ("Open the builder", Tab::Builder),
        _ => ("Open Calls", Tab::Calls),
    })
}

/// Why the reader is off course, or else the hints that they have asked for.
pub(super) fn words(attempt: &Attempt) -> Html {
    let trouble = match attempt.assessment.dead_end.as_ref().filter(|_| attempt.is_off_course()) {
        _ if attempt.is_replaced => Some((
            "This is no longer the lesson's scenario.",
            "Its goals cannot be met in it.".to_owned(),
        )),
        Some(end) => Some((
            "Off course.",
            match (end.reason, &end.dropped) {
                (Some(reason), _) => reason.to_owned(),
                (_, Some(message)) => format!("You dropped {message}, which this lesson needs."),
                _ => format!(
                    "The lesson knows no way from here to “{}”.",
                    attempt.goal().map_or("", |it| &it.claim.text)
                ),
            },
        )),
        None => None,
    };
    match trouble {
        Some((headline, why)) => {
            html! { <div class="boxed">{ notice(headline, &why, None) }</div> }
        }
        None => attempt
            .hints()
            .iter()
            .map(|hint| html! { <p class="hint">{ quoted(hint) }</p> })
            .collect(),
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ReminderProps {
    pub(crate) attempt: Shared<Attempt>,
    pub(crate) suggestion: Suggestion,
    /// The form that it stands above.
    pub(crate) tab: Tab,
}

/// The goal, for the top of a form that the reader has opened from a lesson.
#[component]
pub(crate) fn Reminder(ReminderProps { attempt, suggestion, tab }: &ReminderProps) -> Html {
    let dispatch = use_dispatch();
    let (icon, goal) = match attempt.goal().filter(|_| !attempt.memory.is_finished) {
        Some(goal) => (Icon::HERE, goal.claim.text.as_str()),
        None => (Icon::DONE, "Every goal is met."),
    };
    let back = way_back(&dispatch, attempt, "btn sm next push");
    // Both forms can decline.
    let declines =
        matches!(suggestion, Suggestion::Take(Step::Call { call: CallSpec::Decline { .. }, .. }));
    let is_here = |form| form == *tab || (declines && *tab == Tab::Calls);
    let other_form = form_for(suggestion).filter(|&(_, form)| !is_here(form));
    let is_due = *suggestion == Suggestion::ReadLesson || other_form.is_some();
    let (label, to) = other_form
        .unwrap_or((if attempt.reveals() { "Read why" } else { "To the lesson" }, Tab::Lesson));
    html! {
        <div class="lesson-help reminder">
            <div class="row">
                { buttons(&dispatch, attempt) }
                if let Some(back) = back {
                    { back }
                } else {
                    <Button class={classes!("btn", "sm", "push", filled_if(is_due))} onclick={dispatch.on(Action::ShowTab(to))}>
                        { label }
                    </Button>
                }
            </div>
            <div class="said" role="status">
                <div>
                    <p class="row goal">{ icon.html() }<b>{ quoted(goal) }</b></p>
                    { words(attempt) }
                </div>
            </div>
        </div>
    }
}
