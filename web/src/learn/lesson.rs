//! A lesson's panel: its text, the prediction, the goals and the hints.

use offerlab_explain::count;
use offerlab_scenario::Duration;
use yew::prelude::*;

use super::list::Whereabouts;
use super::{Attempt, help, prediction};
use crate::run::{Action, Dispatch, Suggestion, Tab, lesson_address, use_dispatch};
use crate::ui::{Button, Icon, Pane, Section, Shared, browser, notice, prose, quoted};

#[derive(PartialEq, Properties)]
pub(crate) struct LessonPanelProps {
    pub(crate) attempt: Shared<Attempt>,
    pub(crate) suggestion: Suggestion,
    /// For a challenge: the buttons that start and stop its search, and what that has found.
    pub(crate) search_buttons: Html,
    pub(crate) search_results: Html,
}

#[component]
pub(crate) fn LessonPanel(props: &LessonPanelProps) -> Html {
    let (dispatch, attempt) = (use_dispatch(), &props.attempt);
    let (lesson, is_finished) = (attempt.lesson(), attempt.memory.is_finished);
    let has_help = is_finished
        || attempt.is_replaced
        || attempt.is_off_course()
        || !attempt.hints().is_empty();
    // What the lesson has just said is brought into view, and nothing else moves.
    let news =
        (has_help, is_finished, attempt.reveals(), attempt.hints().len(), attempt.is_repairing());
    use_effect_with(news, |&(has_help, is_finished, reveals, _, is_repairing)| match () {
        () if reveals => browser::reveal(".verdict > .row"),
        () if is_finished => browser::reveal(".lesson .choices"),
        () if has_help => browser::reveal(".lesson .lesson-help"),
        () if is_repairing => browser::reveal(".lesson .repair"),
        () => {}
    });
    use_effect_with(attempt.relapse.is_some(), |&has_relapse| {
        if has_relapse {
            browser::reveal(".relapse");
        }
    });
    let foot = html! {
        <>
            { primary(&dispatch, props) }
            { (!attempt.reveals()).then(|| help::buttons(&dispatch, attempt)) }
        </>
    };
    html! {
        <Pane {foot}>
            <div class="lesson">
                <section>
                    <Whereabouts {attempt} />
                    <h2>{ &lesson.title }</h2>
                    { (!attempt.reveals()).then(|| prose(&lesson.intro)) }
                </section>
                { prediction::question(&dispatch, attempt) }
                { (!attempt.reveals()).then(|| goals(attempt)) }
                <div class="lesson-help" role="status">
                    { if is_finished { prediction::verdict(attempt) } else { help::words(attempt) } }
                </div>
                { attempt.study.fewest.map(|fewest| html! { <p class="score">{ score(attempt.memory.steps, fewest) }</p> }) }
                if attempt.is_repairing() {
                    <div class="row repair">
                        <Button onclick={dispatch.on(Action::ShowTab(Tab::Rules))}>{ "Edit the rules" }</Button>
                    </div>
                    <div class="boxed relapse" role="status">{ relapse(&dispatch, attempt) }</div>
                    { props.search_results.clone() }
                }
            </div>
        </Pane>
    }
}

fn relapse(dispatch: &Dispatch, attempt: &Attempt) -> Option<Html> {
    let run = attempt.relapse.clone()?;
    let onclick = dispatch.calling(move |dispatch, _| {
        dispatch.checkpoint();
        dispatch.send(Action::Revise(run.clone()));
    });
    let words = format!(
        "The search finds nothing, but it has no clock. With the break played again, no task runs within {}. ",
        Duration(attempt.study.patience)
    );
    Some(notice(
        "The break still works.",
        &words,
        Some(html! { <Button class="link" {onclick}>{ "Open that run" }</Button> }),
    ))
}

fn goals(attempt: &Attempt) -> Html {
    let (met, current) = (&attempt.assessment.met, attempt.assessment.current());
    let goals = attempt.lesson().goals.iter().zip(met).enumerate().map(|(index, (goal, &is_met))| {
        let (class, icon, status) = match is_met {
            true => ("done", Icon::DONE, "Done: "),
            false if current == Some(index) => ("here", Icon::HERE, "Now: "),
            false => ("", Icon::TO_DO, ""),
        };
        html! { <li {class}>{ icon.html() }<span class="unseen">{ status }</span><span>{ quoted(&goal.claim.text) }</span></li> }
    });
    let aside = format!("{} of {}", met.iter().filter(|is_met| **is_met).count(), met.len());
    html! { <Section title="Goals" {aside}><ol class="goals">{ for goals }</ol></Section> }
}

fn score(steps: Option<usize>, fewest: usize) -> String {
    match steps.map(|steps| (steps, count(steps, "step"))) {
        Some((steps, taken)) if steps == fewest => {
            format!("You broke it in {taken}, the fewest for this goal and this fault.")
        }
        Some((_, taken)) => format!(
            "You broke it in {taken}. With the fault that the lesson names, the fewest is {fewest}."
        ),
        None => format!("The first goal can be met in {}.", count(fewest, "step")),
    }
}

/// The way on, at the left of the foot.
fn primary(dispatch: &Dispatch, props: &LessonPanelProps) -> Html {
    let attempt = &props.attempt;
    let next = dispatch.shelf().library().and_then(|it| it.lessons.get(attempt.lesson().index + 1));
    if attempt.reveals() {
        let (label, href) = next.map_or(("On to the playground", "#".to_owned()), |it| {
            ("Next lesson", lesson_address(it))
        });
        return html! { <a class="btn next grow" {href}>{ label }{ Icon::RIGHT.small() }</a> };
    } else if attempt.is_repairing() {
        return html! { <div class="row grow">{ props.search_buttons.clone() }</div> };
    } else if let Some(button) = help::way_back(dispatch, attempt, "btn next grow") {
        return button;
    }
    match help::form_for(&props.suggestion) {
        Some((label, tab)) => html! {
            <Button class="btn next grow" onclick={dispatch.on(Action::ShowTab(tab))}>{ label }</Button>
        },
        None => html! {
            <div class="skip grow">
                <Button class="btn action narrow-only" onclick={dispatch.on(Action::FoldPanel)}>{ "To the run" }</Button>
                if let Some(next) = next {
                    <a class="wide-only" href={lesson_address(next)}>{ format!("Skip to lesson {}", next.index + 1) }</a>
                }
            </div>
        },
    }
}
