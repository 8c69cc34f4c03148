//! A state of the search and its successors, stated plainly. `space` must give the same graph.

use offerlab_model::{Action, Impossible, Lanes, Read, Trace, World};
use offerlab_scenario::Run;

use crate::budget::Budget;
use crate::coverage::Sighting;
use crate::monitor::{Input, Monitor, Scene, rest};
use crate::moves::{Cost, Cue, Handling, Move, Situation};
use crate::problem::most_retries;
use crate::{Problem, errands};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Node {
    pub world: World,
    pub(crate) budget: Budget,
    pub(crate) monitor: Monitor,
    /// A bit for each question that this state, or the step into it, bears on: see [`crate::Shape`].
    pub hits: u64,
}

/// What a step depended on and found, for `space` to remember.
pub(crate) struct Record {
    pub(crate) trace: Trace,
    pub(crate) inputs: Vec<Input>,
    /// Before the monitor has looked at the new state.
    pub(crate) monitor: Monitor,
    pub(crate) hits: u64,
    pub(crate) sighting: Sighting,
    /// Whether a property could tell it from the same step, taken before those of other actors.
    pub(crate) is_timed: bool,
    pub(crate) is_errand: bool,
}

impl Node {
    /// The moment at the run's cursor.
    pub fn start(run: &Run, problem: &Problem) -> Self {
        let (world, budget) = (run.now().world.clone(), Budget::new(&problem.allowances));
        let mut node = Self { world, budget, monitor: Monitor::after(run, problem), hits: 0 };
        node.world.make_recur(Lanes::ByOwner);
        node.budget.debts = problem.debts_after(run.history());
        node.budget.is_opening = !problem.openings.is_empty();
        node.look(problem);
        node
    }

    /// The most that any scheduler has retried.
    pub fn retries(&self) -> usize {
        most_retries(&self.world)
    }

    /// Deliveries come first, in the order of `settle`, and faults last.
    pub fn moves(&self, problem: &Problem) -> Vec<Move> {
        let (world, budget) = (&self.world, Budget { is_opening: false, ..self.budget });
        let links = world.busy_links();
        let local: Vec<_> =
            problem.actors.iter().map(|&actor| problem.local_moves(world, actor)).collect();
        let is_calm =
            links.is_empty() && local.iter().flatten().all(|(_, terms)| terms.cost != Cost::Prompt);
        let mut moves = Vec::new();
        for (&actor, local) in problem.actors.iter().zip(local) {
            let inbound = links.iter().filter(|link| link.to == actor);
            let cue = inbound.fold(0, |cue, &link| cue | Cue::of(link, &world.queue(link)[0]).0);
            let outbound = links.iter().filter(|link| link.from == actor);
            let cue = outbound.fold(cue, |cue, &link| cue | Cue::of_sender(link).0);
            let now = Situation { budget, is_calm, cue: Cue(cue) };
            moves.extend(local.into_iter().filter_map(|(action, terms)| {
                terms.settle(now, problem).map(|(budget, is_fault)| Move {
                    action,
                    is_fault,
                    budget,
                })
            }));
        }
        let mut deliveries = Vec::new();
        for link in links {
            for position in 0..world.deliverable(link) {
                deliveries.push(Move {
                    action: Handling::Deliver.action(link, position),
                    is_fault: false,
                    budget,
                });
                for (handling, terms) in problem.mishaps(world, link) {
                    let cue = Cue::of(link, &world.queue(link)[position]);
                    let price = terms.settle(Situation { budget, is_calm, cue }, problem);
                    let action = handling.action(link, position);
                    moves.extend(price.map(|(budget, is_fault)| Move { action, is_fault, budget }));
                }
            }
        }
        let openings = problem.openings.iter().filter(|_| self.budget.is_opening).cloned();
        deliveries.extend(openings.map(|action| Move { action, is_fault: false, budget }));
        moves.sort_by_key(|one| one.is_fault);
        [deliveries, moves].concat()
    }

    pub fn after(&self, problem: &Problem, chosen: &Move) -> Result<Self, Impossible> {
        let mut next = Self { budget: chosen.budget, ..self.clone() };
        let events = next.world.apply(&chosen.action)?;
        next.hits = Scene::new(problem, &self.world, &next.world, &mut next.monitor).see(&events).0;
        next.look(problem);
        Ok(next)
    }

    /// The world after an action, and what that depended on.
    pub(crate) fn record(
        &self,
        problem: &Problem,
        action: &Action,
    ) -> Result<(World, Record), Impossible> {
        let (mut world, mut monitor) = (self.world.clone(), self.monitor.clone());
        let (events, trace) = world.trace(action)?;
        let (hits, inputs) = Scene::new(problem, &self.world, &world, &mut monitor).see(&events);
        let errand = errands::errand(&self.world, action);
        let sighting = Sighting::of(problem, (&self.world, &world), action, &events, errand);
        let can_time = |read: &Read| matches!(*read, Read::Actor(actor) if problem.can_time(actor, &events, [&self.world, &world]));
        let is_timed = inputs.contains(&Input::Shared) || trace.reads.iter().any(can_time);
        let is_errand = errand.is_some();
        Ok((world, Record { trace, inputs, monitor, hits, sighting, is_timed, is_errand }))
    }

    fn look(&mut self, problem: &Problem) {
        self.hits |= self.monitor.look(problem, &self.world);
        self.hits |= rest::look(problem, &self.world, self.budget);
    }
}
