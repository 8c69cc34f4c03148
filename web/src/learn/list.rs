//! Where a lesson stands among the others, and the list of them all.

use offerlab_content::{Lesson, Library};
use yew::prelude::*;

use super::Attempt;
use super::help::doing;
use super::progress::Achievement;
use crate::run::{lesson_address, use_dispatch};
use crate::ui::{Button, Dialog, Icon, Shared};

#[derive(PartialEq, Properties)]
pub(super) struct WhereaboutsProps {
    pub(super) attempt: Shared<Attempt>,
}

#[component]
pub(super) fn Whereabouts(WhereaboutsProps { attempt }: &WhereaboutsProps) -> Html {
    let (dispatch, shows_list, lesson) = (use_dispatch(), use_state(|| false), attempt.lesson());
    let lessons = dispatch.shelf().library().map_or(&[][..], |Library { lessons, .. }| lessons);
    let pips = lessons.iter().map(|other| match other.index == lesson.index {
        true => html! { <i class="here" /> },
        false => html! { <i class={attempt.progress.is_done(other).then_some("done")} /> },
    });
    let restart = doing(&dispatch, attempt, |attempt, dispatch| {
        attempt.record.emit(Achievement::Guessed(attempt.lesson(), None));
        attempt.restore(dispatch);
    });
    let (open, close) = (shows_list.setter(), shows_list.setter());
    html! {
        <>
            <div class="row small whereabouts">
                <span class="muted">{ format!("Lesson {} of {}", lesson.index + 1, lessons.len()) }</span>
                <Button class="link push" onclick={restart}>{ "Restart" }</Button>
                <Button class="link" opens_dialog=true onclick={move |_| open.set(true)}>{ "All lessons" }</Button>
            </div>
            <div class="pips" aria-hidden="true">{ for pips }</div>
            if *shows_list {
                <Dialog title="Lessons" focus=".lessons [aria-current]" on_close={move |()| close.set(false)}>
                    <div class="items lessons">
                        { for lessons.chunk_by(|a, b| a.chapter == b.chapter).map(|it| chapter(it, attempt)) }
                    </div>
                </Dialog>
            }
        </>
    }
}

fn chapter(lessons: &[Lesson], attempt: &Attempt) -> Html {
    let items = lessons.iter().map(|lesson| {
        let is_done = attempt.progress.is_done(lesson);
        html! {
            <a class="item" href={lesson_address(lesson)} aria-current={(lesson.index == attempt.lesson().index).then_some("page")}>
                { if is_done { Icon::DONE } else { Icon::TO_DO }.html() }
                { format!("{}. {}", lesson.index + 1, lesson.title) }
                <span class="unseen">{ is_done.then_some(" (done)") }</span>
            </a>
        }
    });
    html! { <section><h3>{ &lessons[0].chapter }</h3>{ for items }</section> }
}
