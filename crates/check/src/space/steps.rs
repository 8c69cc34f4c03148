//! [`crate::Node::after`] on a row. The model runs a step once, and the result serves every state that
//! agrees on what the step read.

use std::borrow::Cow;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use offerlab_model::{Lane, Link, Read, Wire, World};
use smallvec::SmallVec;

use super::choices::What;
use super::pieces::EMPTY;
use super::tables::{Cache, Interner};
use super::{Choice, Row, Space};
use crate::monitor::Input;
use crate::moves::Handling;
use crate::node::Record;

/// A choice, the message that it takes or else its whole queue, and who is down.
type Root = (What, u32, u64);

/// A node of a decision tree: what a step reads next, or what it does.
#[derive(Clone, Copy)]
enum Fork {
    Slot(u8),
    Outline(u8),
    /// From a lane, after so many earlier draws from it.
    Draw {
        lane: u8,
        earlier: u16,
    },
    Effect(u32),
}

#[derive(Clone, Copy)]
enum Change {
    /// Also a cut link, which gets the empty queue.
    Set {
        slot: u8,
        value: u32,
    },
    Push {
        slot: u8,
        message: u32,
        once: bool,
    },
}

#[derive(Clone)]
struct Effect {
    changes: SmallVec<[Change; 3]>,
    hits: u64,
    sighting: u32,
    touched: u32,
    is_timed: bool,
    is_errand: bool,
}

pub(crate) struct Outcome {
    pub(crate) row: Row,
    /// An action that is not possible has none, and changes nothing.
    pub(crate) sighting: Option<u32>,
    /// A bit for each actor whose state it read, or with whose mail it did more than add to it.
    pub(crate) touched: u32,
    /// Whether it matters to a property, or to the step itself, what other actors did first.
    pub(super) is_timed: bool,
    pub(super) is_errand: bool,
}

#[derive(Default)]
pub(super) struct Memo {
    roots: Cache<Root, (u32, Fork)>,
    /// By the number of a fork, and the value that was read.
    branches: Cache<(u32, u32), (u32, Fork)>,
    forks: AtomicU32,
    lanes: Interner<Lane>,
    effects: boxcar::Vec<Effect>,
}

impl Memo {
    pub(super) fn settle(&mut self) {
        self.roots.settle();
        self.branches.settle();
        self.lanes.settle();
    }

    pub(super) fn bytes(&self) -> usize {
        self.roots.bytes() + self.branches.bytes() + self.effects.count() * size_of::<Effect>()
    }

    /// Steps that have read the same so far read the same thing next, so paths form a tree.
    fn remember(&self, root: Root, path: &[(Fork, u32)], effect: &Effect) {
        let fresh = |at: usize| {
            let leaf = || Fork::Effect(self.effects.push(effect.clone()) as u32);
            (self.forks.fetch_add(1, Relaxed), path.get(at).map_or_else(leaf, |(fork, _)| *fork))
        };
        let mut number = self.roots.get_or(root, || fresh(0)).0;
        for (at, &(_, value)) in path.iter().enumerate() {
            number = self.branches.get_or((number, value), || fresh(at + 1)).0;
        }
    }
}

impl Space {
    pub(crate) fn step(&self, row: &[u32], choice: Choice) -> Outcome {
        let (pieces, mut next, mut message) = (&self.pieces, Row::from_slice(row), 0);
        next[self.budget_at] = choice.budget;
        if let What::Message { handling, link, position } = choice.what {
            let (slot, position) = (self.links_at + usize::from(link), usize::from(position));
            // What a message does ahead of its turn depends on what it overtakes.
            message = if position == 0 { pieces.queues.facts(row[slot]).head } else { row[slot] };
            next[slot] = match handling {
                Handling::Duplicate => pieces.doubled(row[slot], position),
                _ => pieces.without(row[slot], position),
            };
        }
        let root = (choice.what, message, self.outages(row));
        let known = self.recall(row, root).map(Cow::Borrowed);
        let Some(effect) = known.or_else(|| self.learn(row, choice, root).map(Cow::Owned)) else {
            let row = row.into();
            return Outcome { row, sighting: None, touched: 0, is_timed: true, is_errand: false };
        };
        let mut is_timed = effect.is_timed;
        for &change in &effect.changes {
            match change {
                Change::Set { slot, value } => next[usize::from(slot)] = value,
                Change::Push { slot, message, once } => {
                    let queue = &mut next[usize::from(slot)];
                    if once && pieces.queues[*queue].contains(&message) {
                        // It would be sent if the receiver had taken the first copy by now.
                        is_timed = true;
                    } else {
                        *queue = pieces.with(*queue, message);
                    }
                }
            }
        }
        self.look(row, &mut next, effect.hits);
        let Effect { sighting, touched, is_errand, .. } = *effect;
        Outcome { row: next, sighting: Some(sighting), touched, is_timed, is_errand }
    }

    fn recall(&self, row: &[u32], root: Root) -> Option<&Effect> {
        let (mut number, mut fork) = self.steps.roots.get(&root)?;
        loop {
            let value = match fork {
                Fork::Effect(effect) => return self.steps.effects.get(effect as usize),
                _ => self.read(row, fork),
            };
            (number, fork) = self.steps.branches.get(&(number, value))?;
        }
    }

    fn read(&self, row: &[u32], fork: Fork) -> u32 {
        let pieces = &self.pieces;
        match fork {
            Fork::Slot(slot) => row[usize::from(slot)],
            Fork::Outline(slot) => pieces.parts.facts(row[usize::from(slot)]).outline,
            Fork::Draw { lane, earlier } => {
                let parts = self.parts(row).iter().map(|&id| &pieces.parts.facts(id).mentions);
                let queues = self.queues(row).iter().filter(|&&id| id != EMPTY);
                let all = parts.chain(queues.map(|&id| &pieces.queues.facts(id).mentions));
                let is_free = |token: &_| !all.clone().any(|mentions| mentions.has(*token));
                let mut free = self.steps.lanes[lane.into()].tokens().filter(is_free);
                free.nth(earlier.into()).map_or(0, |token| token.index())
            }
            Fork::Effect(_) => 0,
        }
    }

    /// Runs the model.
    fn learn(&self, row: &[u32], choice: Choice, root: Root) -> Option<Effect> {
        let (world, record) = self.node(row).record(&self.problem, &self.action(choice)).ok()?;
        let path = self.path(row, &record);
        let effect = self.effect(choice, &world, record);
        path.into_iter().for_each(|path| self.steps.remember(root, &path, &effect));
        Some(effect)
    }

    /// What a step read, in order, unless that was everything.
    fn path(&self, row: &[u32], record: &Record) -> Option<Vec<(Fork, u32)>> {
        let (mut path, reads) = (Vec::new(), &record.trace.reads);
        let read = |fork| (fork, self.read(row, fork));
        for (at, &one) in reads.iter().enumerate() {
            path.push(match one {
                Read::Actor(actor) => read(Fork::Slot(self.problem.slot(actor) as u8)),
                Read::Drew(lane, token) => {
                    let is_alike = |it: &&Read| matches!(it, Read::Drew(own, _) if *own == lane);
                    let earlier = reads[..at].iter().filter(is_alike).count().try_into().ok()?;
                    (Fork::Draw { lane: self.steps.lanes.id(lane) as u8, earlier }, token.index())
                }
            });
        }
        for input in &record.inputs {
            let owners = self.master_at + 1..self.links_at;
            match input {
                Input::Monitor => path.push(read(Fork::Slot(self.monitor_at() as u8))),
                Input::Owners => path.extend(owners.map(|slot| read(Fork::Outline(slot as u8)))),
                Input::Shared => {}
                Input::Everything => return None,
            }
        }
        Some(path)
    }

    fn effect(&self, choice: Choice, world: &World, record: Record) -> Effect {
        let (problem, pieces) = (&self.problem, &self.pieces);
        let (mut changes, mut touched) = (SmallVec::new(), 0);
        let client =
            |link: Link| (problem.bit(link.from) | problem.bit(link.to)) & !(1 << self.master_at);
        if let What::Message { handling, link, .. } = choice.what
            && handling != Handling::Deliver
        {
            touched |= client(problem.links[usize::from(link)]);
        }
        for read in &record.trace.reads {
            let &Read::Actor(actor) = read else { continue };
            let slot = problem.slot(actor);
            changes
                .push(Change::Set { slot: slot as u8, value: pieces.part(problem, world, slot) });
            touched |= 1 << slot;
        }
        if record.inputs.contains(&Input::Monitor) {
            let value = pieces.monitors.id(record.monitor);
            changes.push(Change::Set { slot: self.monitor_at() as u8, value });
        }
        let slot = |link| {
            (self.links_at + problem.links.iter().position(|it| *it == link).unwrap_or(0)) as u8
        };
        for wire in record.trace.wire {
            changes.push(match wire {
                Wire::Cut(link) => {
                    touched |= problem.bit(link.from) | problem.bit(link.to);
                    Change::Set { slot: slot(link), value: EMPTY }
                }
                Wire::Push { link, message, once } => {
                    touched |= if once { client(link) } else { 0 };
                    Change::Push { slot: slot(link), message: pieces.messages.id(message), once }
                }
            });
        }
        let Record { hits, is_timed, is_errand, sighting, .. } = record;
        let sighting = self.sightings.id(sighting);
        Effect { changes, hits, sighting, touched, is_timed, is_errand }
    }
}
