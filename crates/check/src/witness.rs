//! From a list of actions to a run that reads as a story.

mod repeats;

use offerlab_model::{Action, Actor, Call};
use offerlab_scenario::{Automatic, CallSpec, Discovery, Moment, Run, Step};

use crate::{Found, Question, Search, Shape, Witness, words};

use Automatic::{Acknowledgements, Allocation, Launches, Operations};

const MOST_LAST_DELIVERIES: usize = 40;

/// What to leave to the reader, least first. With everything held, any list of actions can be told.
const HOLDS: [&[Automatic]; 8] = [
    &[],
    &[Allocation],
    &[Launches],
    &[Acknowledgements],
    &[Operations],
    &[Allocation, Launches],
    &[Allocation, Acknowledgements],
    &Automatic::ALL,
];

/// Replays the finding through the ordinary engine, on a new branch of `start`.
pub(crate) fn tell(search: &mut Search, start: &Run, found: &Found) -> Option<Witness> {
    let shape = search.problem().shape(found.question);
    let mut actions = found.actions.clone();
    if shape == Shape::Recovery {
        actions.extend(search.sequel(found.question, &actions));
    }
    let is_violation = found.question != Question::Endings && shape != Shape::Possibility;
    let name = if is_violation { "Counterexample" } else { "Example" };
    let mut fresh = start.clone();
    fresh.pin_search_start();
    fresh.fork(name.into(), true).ok()?;
    let script = script(&fresh, &actions)?;
    HOLDS.iter().find_map(|holds| {
        let mut run = holding(&fresh, holds)?;
        let (first, held) = (run.position(), run.now().held);
        for (step, _) in
            script.iter().filter(|(_, kind)| kind.is_none_or(|kind| held.contains(kind)))
        {
            run.act(step).ok()?;
        }
        // What happens by itself can send more than the search did. A hang is shown at rest.
        let most_deliveries = if shape == Shape::Recovery { MOST_LAST_DELIVERIES } else { 0 };
        for _ in 0..most_deliveries {
            let Some(step) = run.now().next_delivery() else { break };
            run.act(&step).ok()?;
        }
        let moments = &run.history()[first + 1..];
        let turns =
            moments.iter().enumerate().flat_map(|(at, m)| m.turns.iter().map(move |t| (at, t)));
        let (places, taken): (Vec<_>, Vec<_>) =
            turns.map(|(at, turn)| (at + 1, turn.action.clone())).unzip();
        let steps = search.confirm(found, &taken)?.checked_sub(1).map_or(0, |last| places[last]);
        let step = if steps == 0 { start.position() } else { first + steps };
        let mut why = words::why(search.problem(), found.question, &run.now().world, step);
        let after = first + steps + 1;
        if shape == Shape::Recovery
            && let Some(round) = repeats::first_round(&run.history()[after..])
        {
            let mut shorter = holding(&fresh, holds)?;
            for moment in &run.history()[first + 1..after + round.end] {
                shorter.act(moment.step.as_ref()?).ok()?;
            }
            run = shorter;
            why += &words::repeats(after + round.start, after + round.end - 1);
        }
        run.set_note(step, &why);
        let (_, title) = words::heading(search.problem(), found.question);
        run.mark_discovery(step, Discovery { title, is_violation, is_shortest: found.is_shortest });
        Some(Witness {
            text: run.text(),
            step,
            steps: step - start.position(),
            is_shortest: found.is_shortest,
            why,
        })
    })
}

fn holding(start: &Run, holds: &[Automatic]) -> Option<Run> {
    let mut run = start.clone();
    for &kind in holds.iter().filter(|&&kind| !start.now().held.contains(kind)) {
        run.act(&Step::Hold(kind)).ok()?;
    }
    Some(run)
}

/// The step for each action, and which kind of automatic action it is, if any.
fn script(start: &Run, actions: &[Action]) -> Option<Vec<(Step, Option<Automatic>)>> {
    let mut run = holding(start, &Automatic::ALL)?;
    let tell = |action| {
        let (step, kind) = (step(run.now(), action)?, kind(run.now(), action));
        run.act(&step).ok().map(|()| (step, kind))
    };
    actions.iter().map(tell).collect()
}

fn step(now: &Moment, action: &Action) -> Option<Step> {
    match *action {
        Action::Fire { actor, timer } => Some(now.fire(actor, timer)),
        Action::Call { framework, call: Call::Subscribe { .. } } => {
            Some(Step::Call { framework, call: CallSpec::RESUBSCRIBE })
        }
        _ => now.describe(action),
    }
}

fn kind(now: &Moment, action: &Action) -> Option<Automatic> {
    match *action {
        Action::Allocate => Some(Allocation),
        Action::Continue { .. } => Some(Launches),
        Action::Resume { .. } => Some(Operations),
        Action::Acknowledge { .. } => Some(Acknowledgements),
        Action::Deliver { link, position } if !matches!(link.to, Actor::Scheduler(_)) => {
            now.world.queue(link).get(position)?.is_routine().then_some(Acknowledgements)
        }
        _ => None,
    }
}
