//! Play: a step each second or so, until there is none or something needs the user.

use gloo::timers::callback::Timeout;
use offerlab_scenario::Step;
use yew::prelude::*;

use crate::learn::Attempt;
use crate::run::{Action, Desk, Play, use_dispatch};
use crate::ui::browser;

const INTERVAL_MS: u32 = 1100;

#[hook]
pub(super) fn use_play(desk: &Desk, next_step: Option<Step>, attempt: Option<&Attempt>) {
    let dispatch = use_dispatch();
    let next = desk.playing.map(|play| match play {
        Play::Run => (play, next_step.filter(|_| !attempt.is_some_and(Attempt::is_off_course))),
        Play::Solution => (play, attempt.and_then(Attempt::solution_step)),
    });
    use_effect_with((next, desk.run.clone()), move |(next, _)| {
        let timer = next.clone().map(|(play, step)| {
            Timeout::new(if step.is_some() { INTERVAL_MS } else { 0 }, move || {
                let step = step.filter(|_| browser::element("dialog[open]").is_none());
                dispatch.send(step.map_or(Action::Play(None), |step| Action::Tick(step, play)));
            })
        });
        move || drop(timer)
    });
}
