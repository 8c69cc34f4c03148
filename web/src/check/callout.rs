//! What the stage says about a run that a search has found.

use offerlab_explain::count;
use yew::prelude::*;

use crate::run::{Action, Desk, Lead, Mode, use_dispatch};
use crate::ui::{Button, Icon, Shared, quoted};

#[derive(PartialEq, Properties)]
pub(crate) struct CalloutProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) suggests_replay: bool,
}

/// It shows from the decisive step on.
#[component]
pub(crate) fn Callout(CalloutProps { desk, suggests_replay }: &CalloutProps) -> Html {
    let (dispatch, position, end) = (use_dispatch(), desk.run.position(), desk.run.branch().len());
    let Some(Lead { title, is_violation, witness, .. }) =
        desk.lead().filter(|it| it.witness.step <= position)
    else {
        return Html::default();
    };
    let (icon, word, verb, which) = match is_violation {
        true => (Icon::WARN, "Violated", "broken", "the decisive step,"),
        false => (Icon::INFO, "Found", "reached", "step"),
    };
    let length = if witness.is_shortest {
        "No run does it in fewer actions."
    } else {
        "A shorter run may exist."
    };
    let jump = |label: String, step| {
        (step != position).then(|| html! { <><Button class="link" onclick={dispatch.on(Action::GoTo(step))}>{ label }</Button>{ " " }</> })
    };
    let onward = dispatch.calling(|dispatch, _| {
        dispatch.checkpoint();
        dispatch.send(Action::AdoptFound);
        dispatch.send(Action::Enter(Mode::Playground));
    });
    html! {
        <div class="why-row">
            <div class={classes!("why", "callout", is_violation.then_some("violated"))}>
                <p class="row">{ icon.html() }<b>{ word }</b></p>
                <div class="words" role="status">
                    <p>{ quoted(&witness.why) }</p>
                    <p class="muted small">
                        { format!("“{title}”, {verb} {} after the search's start. {length} ", count(witness.steps, "step")) }
                        { jump(format!("Go to {which} {}", witness.step), witness.step) }
                        { jump("Go to the end".to_owned(), end).filter(|_| end != witness.step) }
                        if desk.mode == Mode::Check {
                            <Button class="link" onclick={onward}>{ "Continue in Playground" }</Button>
                        }
                    </p>
                </div>
                <Button class={classes!("btn", suggests_replay.then_some("next"))} onclick={dispatch.on(Action::Replay)}>
                    { Icon::REPLAY.with("Replay from start") }
                </Button>
            </div>
        </div>
    }
}
