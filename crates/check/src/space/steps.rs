//! [`crate::Node::after`] on a row. The model runs a step once, and the result serves every state that
//! agrees on what the step read.

use std::ops::Range;

use offerlab_model::{Actor, Lane, Mentions, Read, Wire};

use super::choices::What;
use super::pieces::EMPTY;
use super::{Choice, Space, Table};
use crate::Problem;
use crate::monitor::{Input, rest};
use crate::moves::Handling;

/// A node of a decision tree: what a step reads next, or what it does.
#[derive(Clone, Copy)]
enum Fork {
    Slot(u8),
    Draw(u8),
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

struct Effect {
    changes: Range<u32>,
    /// An index into the table of hits.
    hits: u32,
    sighting: u32,
}

pub(super) struct Memo {
    /// By choice, the message that it takes or else its whole queue, and who is down.
    roots: Table<(What, u32, u64), (u32, Fork)>,
    /// By the number of a fork, and the value that was read.
    branches: Table<(u32, u32), (u32, Fork)>,
    forks: u32,
    lanes: Vec<Lane>,
    effects: Vec<Effect>,
    changes: Vec<Change>,
    /// The slots that `Monitor::look` reads, and its results by their values.
    looked_at: Vec<usize>,
    looks: Table<Box<[u32]>, (u32, u64)>,
    owners: Vec<usize>,
    /// Scratch space.
    key: Vec<u32>,
    mentions: Mentions,
}

impl Memo {
    pub(super) fn new(problem: &Problem) -> Self {
        let is_owner =
            |slot: &usize| matches!(problem.actors[*slot], Actor::Agent(_) | Actor::Provider(_));
        let (actors, slots) = (problem.actors.len(), problem.actors.len() + problem.links.len());
        let owners: Vec<_> = (0..actors).filter(is_owner).collect();
        let mut looked_at =
            match problem.asked_claims().map(|(_, c)| c.condition.reads_queues()).max() {
                None => owners.clone(),
                Some(reads_queues) => (0..if reads_queues { slots } else { actors }).collect(),
            };
        looked_at.push(slots + 1);
        Self {
            roots: Table::default(),
            branches: Table::default(),
            forks: 0,
            lanes: Vec::new(),
            effects: Vec::new(),
            changes: Vec::new(),
            looked_at,
            looks: Table::default(),
            owners,
            key: Vec::new(),
            mentions: Mentions::default(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.roots.allocation_size()
            + self.branches.allocation_size()
            + self.looks.allocation_size()
            + self.looks.len() * 4 * self.looked_at.len()
            + self.effects.capacity() * size_of::<Effect>()
            + self.changes.capacity() * size_of::<Change>()
    }
}

impl Space {
    /// Writes to `next` the row that `choice` leads to. An action that is not possible changes nothing.
    pub(crate) fn step(&mut self, row: &[u32], choice: Choice, next: &mut Vec<u32>) {
        next.clear();
        next.extend_from_slice(row);
        next[self.budget_at] = choice.budget;
        let mut message = 0;
        if let What::Message { handling, link, position } = choice.what {
            let (slot, position) = (self.links_at + usize::from(link), usize::from(position));
            // What a message does ahead of its turn depends on what it overtakes.
            message = if position == 0 { self.pieces.queues[row[slot]][0] } else { row[slot] };
            next[slot] = match handling {
                Handling::Duplicate => self.pieces.doubled(row[slot], position),
                _ => self.pieces.without(row[slot], position),
            };
        }
        let root = (choice.what, message, self.outages(row));
        let known = self.recall(row, root);
        let Some((effect, is_kept)) =
            known.map(|e| (e, true)).or_else(|| self.learn(row, choice, root))
        else {
            self.sightings.latest = None;
            return next.copy_from_slice(row);
        };
        let Effect { changes, hits, sighting } = &self.steps.effects[effect as usize];
        self.sightings.latest = Some(*sighting);
        let (changes, hits) =
            (changes.start as usize..changes.end as usize, self.pieces.hits[*hits]);
        for &change in &self.steps.changes[changes.clone()] {
            match change {
                Change::Set { slot, value } => next[usize::from(slot)] = value,
                Change::Push { slot, message, once } => {
                    let queue = &mut next[usize::from(slot)];
                    if !(once && self.pieces.queues[*queue].contains(&message)) {
                        *queue = self.pieces.with(*queue, message);
                    }
                }
            }
        }
        if !is_kept {
            self.steps.effects.pop();
            self.steps.changes.truncate(changes.start);
        }
        let hits = hits | self.look(next);
        if hits != self.hits(row) {
            next[self.hits_at()] = self.pieces.hits.id(hits);
        }
    }

    fn recall(&mut self, row: &[u32], root: (What, u32, u64)) -> Option<u32> {
        let memo = &mut self.steps;
        let (mut number, mut fork) = *memo.roots.get(&root)?;
        let mut has_mentions = false;
        loop {
            let value = match fork {
                Fork::Effect(effect) => return Some(effect),
                Fork::Slot(slot) => row[usize::from(slot)],
                Fork::Draw(lane) => {
                    if !std::mem::replace(&mut has_mentions, true) {
                        let (parts, queues) = row[..self.budget_at].split_at(self.links_at);
                        memo.mentions.clear();
                        parts
                            .iter()
                            .for_each(|&id| memo.mentions.add(&self.pieces.facts(id).mentions));
                        for &queue in queues.iter().filter(|&&queue| queue != EMPTY) {
                            memo.mentions.add(&self.pieces.queue_facts(queue).mentions);
                        }
                    }
                    memo.mentions.draw(memo.lanes[usize::from(lane)]).index()
                }
            };
            (number, fork) = *memo.branches.get(&(number, value))?;
        }
    }

    /// Runs the model. Returns the effect, and whether it is worth keeping.
    fn learn(
        &mut self,
        row: &[u32],
        choice: Choice,
        root: (What, u32, u64),
    ) -> Option<(u32, bool)> {
        let problem = self.problem.clone();
        let (world, record) = self.node(row).record(&problem, &self.action(choice)).ok()?;
        let (monitor_at, links_at) = (self.monitor_at(), self.links_at);
        let (memo, pieces) = (&mut self.steps, &mut self.pieces);
        let (mut path, start) = (Vec::new(), memo.changes.len() as u32);
        let read = |slot: usize| (Fork::Slot(slot as u8), row[slot]);
        let mut set =
            |slot: usize, value| memo.changes.push(Change::Set { slot: slot as u8, value });
        for &one in &record.trace.reads {
            match one {
                Read::Actor(actor) => {
                    let slot = problem.slot(actor);
                    path.push(read(slot));
                    set(slot, pieces.part(&problem, &world, slot));
                }
                Read::Drew(lane, token) => {
                    let known = memo.lanes.iter().position(|known| *known == lane);
                    let at = known.unwrap_or(memo.lanes.len());
                    memo.lanes.extend(known.is_none().then_some(lane));
                    path.push((Fork::Draw(at as u8), token.index()));
                }
            }
        }
        if record.inputs.contains(&Input::Monitor) {
            set(monitor_at, pieces.monitors.id(record.monitor));
        }
        for input in &record.inputs {
            match input {
                Input::Monitor => path.push(read(monitor_at)),
                Input::Owners => path.extend(memo.owners.iter().map(|&slot| read(slot))),
                Input::Everything => {}
            }
        }
        let slot = |link| {
            (links_at + problem.links.iter().position(|known| *known == link).unwrap_or(0)) as u8
        };
        memo.changes.extend(record.trace.wire.into_iter().map(|wire| match wire {
            Wire::Cut(link) => Change::Set { slot: slot(link), value: EMPTY },
            Wire::Push { link, message, once } => {
                Change::Push { slot: slot(link), message: pieces.messages.id(message), once }
            }
        }));
        let (effect, changes) = (memo.effects.len() as u32, start..memo.changes.len() as u32);
        let sighting = self.sightings.id(record.sighting);
        memo.effects.push(Effect { changes, hits: pieces.hits.id(record.hits), sighting });
        let is_kept = !record.inputs.contains(&Input::Everything);
        if is_kept {
            memo.remember(root, &path, effect);
        }
        Some((effect, is_kept))
    }

    /// [`crate::Node`]'s look at a new state, which may change its monitor.
    fn look(&mut self, row: &mut [u32]) -> u64 {
        let memo = &mut self.steps;
        memo.key.clear();
        memo.key.extend(memo.looked_at.iter().map(|&slot| row[slot]));
        let (monitor, mut hits) = memo.looks.get(&memo.key[..]).copied().unwrap_or_else(|| {
            let mut node = self.node(row);
            let hits = node.monitor.look(&self.problem, &node.world);
            let result = (self.pieces.monitors.id(node.monitor), hits);
            // With the queues in it, a key is a whole state, and would hardly come up again.
            if self.steps.key.len() <= self.links_at + 1 {
                self.steps.looks.insert(self.steps.key[..].into(), result);
            }
            result
        });
        row[self.monitor_at()] = monitor;
        if rest::is_asked(&self.problem) && self.is_quiet(row) {
            let node = self.node(row);
            hits |= rest::look(&self.problem, &node.world, node.budget);
        }
        hits
    }
}

impl Memo {
    /// Steps that have read the same so far read the same thing next, so paths form a tree.
    fn remember(&mut self, root: (What, u32, u64), path: &[(Fork, u32)], effect: u32) {
        let fork = |at: usize| path.get(at).map_or(Fork::Effect(effect), |(fork, _)| *fork);
        let forks = &mut self.forks;
        let mut fresh = |at| {
            *forks += 1;
            (*forks, fork(at))
        };
        let mut number = self.roots.entry(root).or_insert_with(|| fresh(0)).0;
        for (at, &(_, value)) in path.iter().enumerate() {
            number = self.branches.entry((number, value)).or_insert_with(|| fresh(at + 1)).0;
        }
    }
}
