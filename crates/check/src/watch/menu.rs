//! The model's faults and repairs for a run that is not searched, at the prices that a search pays.

use offerlab_model::{Action, Actor, Link, World};
use offerlab_scenario::plan::{Allowance, FaultKind};

use crate::budget::Budget;
use crate::faults::cost;
use crate::moves::{Cost, Cue};

fn of_cluster(world: &World) -> impl Iterator<Item = (Actor, Action, Cost)> {
    let actors = world.actors().into_iter().filter(|actor| !matches!(actor, Actor::Scheduler(_)));
    actors.flat_map(move |actor| {
        let actions = world.disturbances(actor).into_iter().chain(world.resizes(actor));
        actions.map(move |action| {
            let cost = cost(world, &action);
            (actor, action, cost)
        })
    })
}

/// What can strike the master, an agent or a provider just before the head of `link` is delivered,
/// with the actor that it strikes. A fault that lies in wait is listed only if that message sets it off.
pub fn faults(world: &World, link: Option<Link>) -> Vec<(Actor, Action, FaultKind)> {
    let head = link.and_then(|link| Some((link, world.queue(link).front()?)));
    let cue_of = |actor| match head {
        Some((link, head)) if link.to == actor => Cue::of(link, head),
        Some((link, _)) if link.from == actor => Cue::of_sender(link),
        _ => Cue::NONE,
    };
    of_cluster(world)
        .filter_map(|(actor, action, cost)| match cost {
            Cost::Fault(kind, cue) if cue.0 & cue_of(actor).0 == cue.0 => {
                Some((actor, action, kind))
            }
            _ => None,
        })
        .collect()
}

/// What would put right all that is broken now. Causes come before the starts that they would foil.
pub fn repairs(world: &World) -> Vec<Action> {
    let repairs = of_cluster(world).filter(|(.., cost)| *cost == Cost::Repair);
    let mut repairs: Vec<_> = repairs.map(|(_, action, _)| action).collect();
    repairs.reverse();
    repairs
}

/// Whether one run may have faults of all these kinds.
pub fn fits(allowances: &[Allowance], kinds: impl IntoIterator<Item = FaultKind>) -> bool {
    let mut allowances = allowances.to_vec();
    allowances.sort_by_key(Budget::breadth);
    kinds
        .into_iter()
        .try_fold(Budget::new(&allowances), |left, kind| left.spend(kind, &allowances))
        .is_some()
}
