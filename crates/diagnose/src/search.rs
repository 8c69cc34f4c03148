//! The search for the runs with the fewest faults that agree with the evidence.
//!
//! A state is a world and a place in each log. A move that makes an actor do anything but what its
//! log has next is pruned. States are taken in the order of their faults, so the first to reach the
//! end of the logs have the fewest. Each is taken once, and `graph` keeps the ways that led to it.

mod calls;
mod graph;
mod happening;
mod monitor;
mod moves;
mod play;

use std::cmp::Reverse;
use std::collections::HashMap;
use std::hash::BuildHasher;

use foldhash::quality::FixedState;
use offerlab_model::{Action, World};

pub(crate) use graph::{Explanation, Explanations};
pub(crate) use happening::{Happening, Parcel};

use crate::evidence::Evidence;
use crate::survey::Cite;
use graph::{Edge, Graph, Node};
use monitor::Place;
use moves::Move;
use play::Play;

/// The bound on one search. It counts work and not time, so every machine gives the same answer.
const MOST_WORK: usize = 8_000_000;
/// The work of one step of the model. Each operation, task and resource adds one.
const WORK_OF_STEP: usize = 20;
/// How many faults are tried, beyond those that the lines before it need, to explain one line.
pub(crate) const FAULTS_FOR_A_LINE: u32 = 3;

#[derive(Clone)]
struct State {
    world: World,
    place: Place,
}

pub(crate) struct Found {
    /// The first line that no run gets past.
    pub(crate) unexplained: Option<Cite>,
    /// Whether it ran out of work.
    pub(crate) is_stopped: bool,
    /// Whether it tried every run with as few faults as the explanations have.
    pub(crate) has_all: bool,
    /// One fault may lose several messages.
    pub(crate) faults: u32,
    /// Of all the lines, or else of as many as any run explains.
    pub(crate) explanations: Explanations,
}

/// The states that are furthest into the logs, of which only the cheapest count.
#[derive(Default)]
struct Furthest {
    progress: usize,
    cost: u32,
    stated_faults: u32,
    /// `None` once a run explains them all.
    next_line: Option<Cite>,
    nodes: Vec<Node>,
}

/// A move that is still to be made.
struct Untried {
    from: Node,
    state: State,
    choice: usize,
    step: Move,
}

struct Search<'a> {
    evidence: &'a Evidence,
    graph: Graph,
    /// By the digest of each state, with its cost.
    seen: HashMap<u64, (Node, u32)>,
    /// How many faults the states in hand have, apart from those that a line states.
    cost: u32,
    free: Vec<Untried>,
    costly: Vec<Untried>,
    furthest: Furthest,
    is_explained: bool,
}

pub(crate) fn search(evidence: &Evidence, world: &World) -> Found {
    let (graph, seen, free, costly, furthest) = Default::default();
    let mut search =
        Search { evidence, graph, seen, cost: 0, free, costly, furthest, is_explained: false };
    search.reach(start(world), None);
    let is_stopped = !search.run(MOST_WORK / (WORK_OF_STEP + evidence.size()));
    let Search { graph, cost, furthest, .. } = search;
    Found {
        unexplained: furthest.next_line,
        is_stopped,
        has_all: !is_stopped || furthest.cost < cost,
        faults: furthest.cost + furthest.stated_faults,
        explanations: graph.explanations(&furthest.nodes),
    }
}

impl Search<'_> {
    /// Returns whether it came to an end within so many steps of the model.
    fn run(&mut self, mut steps: usize) -> bool {
        loop {
            while let Some(Untried { from, state, choice, step }) = self.free.pop() {
                if steps == 0 {
                    return false;
                }
                let mut play = Play::new(self.evidence, state);
                let is_made = play.make(&step).is_some();
                steps = steps.saturating_sub(1 + play.actions.len());
                if is_made {
                    let Play { state, faults, effects, .. } = play;
                    self.reach(state, Some(Edge { from, choice, faults, effects }));
                }
            }
            let has_given_up = self.cost == self.furthest.cost + FAULTS_FOR_A_LINE;
            if self.is_explained || has_given_up || self.costly.is_empty() {
                return true;
            }
            self.cost += 1;
            self.free = std::mem::take(&mut self.costly);
            // Those that are furthest into the logs go first, in case the work runs out.
            self.free.sort_by_key(|it| it.state.place.progress());
        }
    }

    fn reach(&mut self, state: State, edge: Option<Edge>) {
        let digest = FixedState::default().hash_one((&state.world, state.place));
        if let Some(&(node, cost)) = self.seen.get(&digest) {
            edge.filter(|_| cost == self.cost).into_iter().for_each(|it| self.graph.join(node, it));
            return;
        }
        let node = self.graph.add(edge);
        self.seen.insert(digest, (node, self.cost));
        let is_end = moves::is_end(self.evidence, &state);
        self.is_explained |= is_end;
        self.note_progress(node, state.place, is_end);
        if is_end {
            return;
        }
        for (choice, step) in moves::of(self.evidence, &state).into_iter().enumerate() {
            let list = if step.is_costly() { &mut self.costly } else { &mut self.free };
            list.push(Untried { from: node, state: state.clone(), choice, step });
        }
    }

    fn note_progress(&mut self, node: Node, place: Place, is_end: bool) {
        let progress = place.progress_in_order(self.evidence) + usize::from(is_end);
        let (cost, stated_faults) = (self.cost, place.stated_faults);
        let best = &self.furthest;
        let rank = (progress, Reverse(cost), Reverse(stated_faults));
        let order = rank.cmp(&(best.progress, Reverse(best.cost), Reverse(best.stated_faults)));
        if order.is_gt() || best.nodes.is_empty() {
            // Past the last line, what remains to be explained is that the log ends there.
            let next_line =
                place.next_line(self.evidence).map(|it| it.cite).or(self.evidence.last_line);
            let next_line = next_line.filter(|_| !is_end);
            self.furthest =
                Furthest { progress, cost, stated_faults, next_line, nodes: vec![node] };
        } else if order.is_eq() {
            self.furthest.nodes.push(node);
        }
    }
}

fn start(world: &World) -> State {
    State { world: world.clone(), place: Place::default() }
}

impl Explanation {
    /// The actions of the run, from the world that was searched.
    pub(crate) fn actions(&self, evidence: &Evidence, world: &World) -> Option<Vec<Action>> {
        let mut play = Play::new(evidence, start(world));
        for &choice in self.choices.as_ref()? {
            let step = moves::of(evidence, &play.state).into_iter().nth(choice)?;
            play.make(&step)?;
        }
        Some(play.actions)
    }
}
