//! The search for the runs with the fewest faults that agree with the evidence.
//!
//! A state is a world and a place in each log. A move that makes an actor do anything but what its
//! log has next is pruned. States are taken in the order of their faults, so the first to reach the
//! end of the logs have the fewest.

mod calls;
mod happening;
mod monitor;
mod moves;
mod play;

use std::collections::{BTreeSet, HashMap, HashSet, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use offerlab_model::{Action, World};

pub(crate) use happening::{Happening, Parcel};

use crate::evidence::Evidence;
use crate::survey::Cite;
use monitor::Place;
use play::Play;

pub(crate) const MOST_STATES: usize = 150_000;
/// How many faults are tried, beyond those that the lines before it need, to explain one line.
pub(crate) const FAULTS_FOR_A_LINE: u32 = 3;

#[derive(Clone)]
struct State {
    world: World,
    place: Place,
    /// How many faults it has. One fault may lose several messages.
    cost: u32,
    faults: BTreeSet<Happening>,
    effects: BTreeSet<Happening>,
}

/// One run that agrees with the lines.
pub(crate) struct Explanation {
    pub(crate) faults: BTreeSet<Happening>,
    /// What came of them, as far as it tells why.
    pub(crate) effects: BTreeSet<Happening>,
    /// The index of each move among those of its state.
    path: Vec<usize>,
}

pub(crate) enum Ending {
    Explained,
    Unexplained(Cite),
    /// It reached [`MOST_STATES`], with this line still to explain.
    Stopped(Option<Cite>),
}

pub(crate) struct Found {
    pub(crate) ending: Ending,
    pub(crate) faults: u32,
    /// Of all the lines, or else of as many as any run explains.
    pub(crate) explanations: Vec<Explanation>,
}

fn digest(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// The states that are furthest into the logs, of which only the cheapest count.
#[derive(Default)]
struct Furthest {
    progress: usize,
    cost: u32,
    next_line: Option<Cite>,
    ends: HashMap<(BTreeSet<Happening>, BTreeSet<Happening>), usize>,
}

pub(crate) fn search(evidence: &Evidence, world: &World) -> Found {
    // Each node has its parent, and the move from there.
    let mut nodes = vec![(0, 0)];
    let mut queue = VecDeque::from([(0, start(world))]);
    let (mut seen, mut cheapest) = (HashSet::new(), HashMap::new());
    let mut furthest = Furthest::default();
    let (mut is_explained, mut is_stopped) = (false, false);
    while let Some((node, state)) = queue.pop_front() {
        if state.cost > furthest.cost + if is_explained { 0 } else { FAULTS_FOR_A_LINE } {
            break;
        }
        let position = digest((&state.world, state.place));
        if *cheapest.entry(position).or_insert(state.cost) < state.cost
            || !seen.insert(digest((position, &state.faults, &state.effects)))
        {
            continue;
        }
        is_stopped = seen.len() > MOST_STATES;
        if is_stopped {
            break;
        }
        let is_end = moves::is_end(evidence, &state);
        is_explained |= is_end;
        furthest.note(evidence, &state, node, is_end);
        for (index, step) in moves::of(evidence, &state).into_iter().enumerate().filter(|_| !is_end)
        {
            let Some(Play { state: next, .. }) = Play::new(evidence, state.clone()).make(&step)
            else {
                continue;
            };
            nodes.push((node, index));
            match next.cost == state.cost {
                true => queue.push_front((nodes.len() - 1, next)),
                false => queue.push_back((nodes.len() - 1, next)),
            }
        }
    }
    let mut explanations: Vec<_> = furthest
        .ends
        .into_iter()
        .map(|((faults, effects), end)| {
            let steps = std::iter::successors(Some(end), |&node| Some(nodes[node].0))
                .take_while(|node| *node != 0);
            let mut path: Vec<_> = steps.map(|node| nodes[node].1).collect();
            path.reverse();
            Explanation { faults, effects, path }
        })
        .collect();
    explanations.sort_by(|a, b| (&a.faults, &a.effects).cmp(&(&b.faults, &b.effects)));
    let ending = match furthest.next_line {
        _ if is_explained && !is_stopped => Ending::Explained,
        Some(line) if !is_stopped => Ending::Unexplained(line),
        line => Ending::Stopped(line),
    };
    Found { ending, faults: furthest.cost, explanations }
}

impl Furthest {
    fn note(&mut self, evidence: &Evidence, state: &State, node: usize, is_end: bool) {
        let progress = state.place.progress() + usize::from(is_end);
        if progress > self.progress || self.ends.is_empty() {
            let next_line = state.place.next_line(evidence);
            *self = Self { progress, cost: state.cost, next_line, ends: HashMap::new() };
        }
        if (progress, state.cost) == (self.progress, self.cost) {
            self.ends.entry((state.faults.clone(), state.effects.clone())).or_insert(node);
        }
    }
}

fn start(world: &World) -> State {
    let (faults, effects) = Default::default();
    State { world: world.clone(), place: Place::default(), cost: 0, faults, effects }
}

impl Explanation {
    /// The actions of the run, from the world that was searched.
    pub(crate) fn actions(&self, evidence: &Evidence, world: &World) -> Option<Vec<Action>> {
        let mut play = Play::new(evidence, start(world));
        for &index in &self.path {
            let step = moves::of(evidence, &play.state).into_iter().nth(index)?;
            play = play.make(&step)?;
        }
        Some(play.actions)
    }
}
