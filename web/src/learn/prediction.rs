//! A lesson's question, and the verdict on the reader's guess.

use yew::prelude::*;

use super::Attempt;
use crate::run::Dispatch;
use crate::ui::{Icon, Section, Shared, prose, quoted};

pub(super) fn question(dispatch: &Dispatch, attempt: &Shared<Attempt>) -> Html {
    let (lesson, guess, reveals) = (attempt.lesson(), attempt.guess(), attempt.reveals());
    let choices = lesson.choices.iter().enumerate().map(|(index, choice)| {
        let (checked, is_right) = (guess.is_some_and(|it| it.choice == index), reveals && choice.is_right);
        let attempt = attempt.clone();
        let onclick = dispatch.calling(move |dispatch, _| attempt.make_guess(&dispatch.desk().run, index));
        html! {
            <label class={classes!("choice", checked.then_some("checked"), is_right.then_some("right"))}>
                <input type="radio" name="guess" {checked} disabled={reveals} {onclick} />
                <span>{ quoted(&choice.claim.text) }</span>
                if is_right {
                    <span class="push">{ Icon::CHECK.html() }<span class="unseen">{ "The right answer" }</span></span>
                } else if reveals && checked {
                    <span class="push yours">{ "Your guess" }</span>
                }
            </label>
        }
    });
    html! {
        <Section title="Predict" aside={if reveals { "" } else { "Guess first, then find out" }}>
            <div id="question">{ Html::from_html_unchecked(lesson.question.as_str().into()) }</div>
            <div class={classes!("choices", guess.is_none().then_some("open"))} role="radiogroup" aria-labelledby="question">
                { for choices }
            </div>
        </Section>
    }
}

pub(super) fn verdict(attempt: &Attempt) -> Html {
    let lesson = attempt.lesson();
    let Some(guess) = attempt.guess() else {
        return html! { <p class="muted">{ "Every goal is met. Pick the answer that you saw, above, to read why." }</p> };
    };
    let (is_right, is_repair) = (lesson.choices[guess.choice].is_right, lesson.repair.is_some());
    let words = match (is_right, guess.is_late) {
        (true, false) => "You predicted it.",
        (true, true) => "That is what happened.",
        (false, _) if is_repair => "The break went another way than you guessed.",
        (false, _) => "It went another way.",
    };
    let is_success = is_right || is_repair;
    html! {
        <div class={classes!("verdict", is_success.then_some("right"))}>
            <p class="row">
                { if is_success { Icon::DONE } else { Icon::INFO }.html() }
                <b>{ is_repair.then_some("Your repair holds. ") }{ words }</b>
            </p>
            { prose(&lesson.afterwards) }
        </div>
    }
}
