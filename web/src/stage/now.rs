//! The line that says what to do now.

use offerlab_explain::story::{Shape, row};
use offerlab_scenario::{Run, Step};
use yew::prelude::*;

use super::Situation;
use super::waits::HoldButtons;
use crate::run::Suggestion;
use crate::ui::Shared;

/// What to do, and a few more words about it.
pub(crate) type Advice = (&'static str, String);

#[derive(PartialEq, Properties)]
pub(super) struct NowProps {
    pub(super) run: Shared<Run>,
    pub(super) situation: Shared<Situation>,
    pub(super) suggestion: Suggestion,
    pub(super) advice: Option<Advice>,
}

#[component]
pub(super) fn Now(NowProps { run, situation, suggestion, advice }: &NowProps) -> Html {
    let (advice, detail) = advice.clone().unwrap_or_else(|| own_advice(run, situation, suggestion));
    html! {
        <div class="now">
            <p><b class="tag">{ "Now" }</b><b>{ advice }</b>{ " " }<span class="muted">{ detail }</span></p>
            <HoldButtons {run} suggestion={suggestion.clone()} />
        </div>
    }
}

fn own_advice(run: &Run, situation: &Situation, suggestion: &Suggestion) -> Advice {
    let choices = situation.chips.iter().filter(|chip| chip.behind.is_none()).count();
    let is_first_or_recorded = || {
        let mut steps = run.history().iter().filter_map(|moment| moment.step.as_ref());
        matches!(run.next_step(), Some(Step::Call { .. }))
            || steps.all(|step| matches!(step, Step::Message { .. }))
    };
    let (advice, detail) = match (suggestion, situation.chips.len()) {
        (Suggestion::PickStrategy, _) => {
            ("Pick a strategy.", "The search needs a scheduler to check.")
        }
        (Suggestion::Search, _) => {
            ("Start the search.", "It tries every ordering within the bounds.")
        }
        (Suggestion::Replay, _) => ("The search found this run.", "Replay it, or step through it."),
        (Suggestion::Step, _) => return ("Press Step.", next_in_run(run).unwrap_or_default()),
        (Suggestion::Send, _) if is_first_or_recorded() => {
            ("Send the ACCEPT.", "It is ready in the builder.")
        }
        (Suggestion::Send, 0) => {
            ("Nothing is in flight.", "Send another ACCEPT, or go back and add a fault.")
        }
        (Suggestion::Take(step), _) if situation.is_wait(step) => (
            "Continue what waits on the agent.",
            if situation.waiters.len() > 1 { "The order is yours." } else { "" },
        ),
        (_, 0) => ("Nothing is in flight.", ""),
        (_, 1) => ("Deliver the message.", "Or drop it, or add a fault first."),
        (_, all) if choices == 1 => {
            return (
                "Deliver a message.",
                format!("{all} are in flight. They arrive in order, or not at all."),
            );
        }
        (_, all) => {
            return ("Deliver a message.", format!("{all} are in flight, and the order matters."));
        }
    };
    (advice, detail.to_owned())
}

fn next_in_run(run: &Run) -> Option<String> {
    let next = row(run.branch().moments().get(..run.position() + 2)?);
    Some(match next.shape {
        Shape::Arrow { label, lost, .. } => {
            format!("Next in this run, {label} is {}.", if lost { "lost" } else { "delivered" })
        }
        Shape::Act { label } | Shape::Fault { label } => {
            format!("Next in this run, at {}: {label}.", next.actor)
        }
    })
}
