//! Playing a challenge's break again, against the repaired rules.
//!
//! A search has no clock, so it passes a scheduler that recovers after 59 minutes. This does not.

use offerlab_explain::state::{menu, timers};
use offerlab_model::{Actor, Millis};
use offerlab_scenario::{History, Run, Step, Verb, parse_condition};

use super::way::nameless;

/// Rules that never rest must not keep the page busy.
const MOST_STEPS: usize = 400;

/// The run in which `repaired` meets the faults of `broken`, if its task does not then run in time.
pub(super) fn relapse(repaired: &Run, broken: &History, patience: Millis) -> Option<Run> {
    let mut run = repaired.clone();
    for step in broken.iter().filter_map(|moment| moment.step.as_ref()) {
        repeat(&mut run, step);
    }
    let runs = parse_condition("task * runs", run.cluster()).ok()?;
    let deadline = run.now().clock.now.0 + patience.0;
    while run.position() < MOST_STEPS {
        if deliver(&mut run) {
            continue;
        } else if runs.holds(run.history()) {
            return None;
        }
        let is_in_time = run.now().clock.next().is_some_and(|(due, ..)| due.0 <= deadline);
        let wait = timers(run.now()).into_iter().next().filter(|_| is_in_time);
        if wait.is_none_or(|timer| run.act(&timer.step).is_err()) {
            break;
        }
    }
    Some(run)
}

fn deliver(run: &mut Run) -> bool {
    run.position() < MOST_STEPS
        && run.now().next_delivery().is_some_and(|step| run.act(&step).is_ok())
}

/// The repair may send other messages, under other names. A fault waits until it fits.
fn repeat(run: &mut Run, step: &Step) {
    match step {
        Step::Message { verb: Verb::Deliver, .. } => _ = take_like(run, step),
        Step::Wait(_) => {
            while deliver(run) {}
            take_like(run, step);
        }
        _ => while !take_like(run, step) && deliver(run) {},
    }
}

fn take_like(run: &mut Run, step: &Step) -> bool {
    let with_any_task = match *step {
        Step::Task { agent, verb, .. } => {
            let mut steps = menu(run.now(), Actor::Agent(agent)).into_iter().map(|item| item.step);
            steps.find(|other| matches!(*other, Step::Task { verb: own, .. } if own == verb))
        }
        _ => None,
    };
    [step.clone(), nameless(step)]
        .into_iter()
        .chain(with_any_task)
        .any(|step| run.act(&step).is_ok())
}
