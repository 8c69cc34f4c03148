//! One copy of each distinct actor state, message, queue, budget and monitor.

use std::hash::Hash;
use std::ops::Index;
use std::sync::Arc;

use indexmap::IndexSet;
use offerlab_model::{Actor, Design, Mentions, Message, Part, World, deliverable};

use super::{Hasher, Table};
use crate::Problem;
use crate::budget::Budget;
use crate::monitor::Monitor;

/// The id of the empty queue.
pub(super) const EMPTY: u32 = 0;

/// Rough sizes, with what each owns, for the memory cap.
const PART_BYTES: usize = 1200;
const MESSAGE_BYTES: usize = 500;
const MONITOR_BYTES: usize = 700;
const QUEUE_BYTES: usize = 150;

pub(super) struct Interner<T>(IndexSet<T, Hasher>);

impl<T: Hash + Eq> Interner<T> {
    pub(super) fn new() -> Self {
        Self(IndexSet::default())
    }

    pub(super) fn id(&mut self, value: T) -> u32 {
        self.0.insert_full(value).0 as u32
    }
}

impl<T> Index<u32> for Interner<T> {
    type Output = T;

    fn index(&self, id: u32) -> &T {
        &self.0[id as usize]
    }
}

pub(super) struct PartFacts {
    pub(super) mentions: Mentions,
    /// Two bits for its actor: down, and cut off.
    pub(super) outages: u64,
    pub(super) retries: usize,
}

pub(super) struct QueueFacts {
    pub(super) mentions: Mentions,
    pub(super) deliverable: usize,
    /// What is left after taking the first or the second message, once that is known.
    rest: [Option<u32>; 2],
}

pub(super) struct Pieces {
    design: Design,
    pub(super) parts: Interner<Part>,
    pub(super) messages: Interner<Arc<Message>>,
    pub(super) queues: Interner<Box<[u32]>>,
    pub(super) budgets: Interner<Budget>,
    pub(super) monitors: Interner<Monitor>,
    pub(super) hits: Interner<u64>,
    part_facts: Vec<PartFacts>,
    queue_facts: Vec<QueueFacts>,
    appended: Table<(u32, u32), u32>,
    /// The length of all queues together.
    queued: usize,
    /// The most timers of one actor, or messages on one link.
    pub(super) largest_pile: usize,
}

impl Pieces {
    pub(super) fn new(design: Design) -> Self {
        let mut pieces = Self {
            design,
            parts: Interner::new(),
            messages: Interner::new(),
            queues: Interner::new(),
            budgets: Interner::new(),
            monitors: Interner::new(),
            hits: Interner::new(),
            part_facts: Vec::new(),
            queue_facts: Vec::new(),
            appended: Table::default(),
            queued: 0,
            largest_pile: 0,
        };
        pieces.queue(Vec::new());
        pieces
    }

    pub(super) fn part(&mut self, problem: &Problem, world: &World, slot: usize) -> u32 {
        let actor = problem.actors[slot];
        let Some(part) = world.part(actor) else { return 0 };
        let id = self.parts.id(part);
        if id as usize == self.part_facts.len() {
            let is_cut_off = matches!(actor, Actor::Agent(name) if world.is_partitioned(name));
            let memory = match actor {
                Actor::Scheduler(name) => world.scheduler(name).and_then(|s| s.rules.as_ref()),
                _ => None,
            };
            let timers = world.timers().filter(|(owner, _)| *owner == actor);
            self.largest_pile = self.largest_pile.max(timers.count());
            self.part_facts.push(PartFacts {
                mentions: Mentions::of(&self.parts[id]),
                outages: (u64::from(!world.is_up(actor)) | u64::from(is_cut_off) << 1)
                    << (2 * slot),
                retries: memory.map_or(0, |memory| memory.retries()),
            });
        }
        id
    }

    pub(super) fn facts(&self, part: u32) -> &PartFacts {
        &self.part_facts[part as usize]
    }

    pub(super) fn queue_facts(&self, queue: u32) -> &QueueFacts {
        &self.queue_facts[queue as usize]
    }

    fn queue(&mut self, messages: Vec<u32>) -> u32 {
        let id = self.queues.id(messages.into());
        if id as usize == self.queue_facts.len() {
            let messages = self.messages_of(id);
            self.queued += messages.len();
            self.largest_pile = self.largest_pile.max(messages.len());
            let (mentions, deliverable) =
                (Mentions::of(&messages), deliverable(&messages, self.design));
            self.queue_facts.push(QueueFacts { mentions, deliverable, rest: [None; 2] });
        }
        id
    }

    pub(super) fn queue_of(&mut self, messages: &offerlab_model::Queue) -> u32 {
        let ids = messages.iter().map(|message| self.messages.id(message.clone())).collect();
        self.queue(ids)
    }

    pub(super) fn messages_of(&self, queue: u32) -> offerlab_model::Queue {
        self.queues[queue].iter().map(|&id| self.messages[id].clone()).collect()
    }

    pub(super) fn without(&mut self, queue: u32, position: usize) -> u32 {
        let known = self.queue_facts[queue as usize].rest.get(position).copied().flatten();
        known.unwrap_or_else(|| {
            let mut messages = self.queues[queue].to_vec();
            messages.remove(position);
            let rest = self.queue(messages);
            if let Some(known) = self.queue_facts[queue as usize].rest.get_mut(position) {
                *known = Some(rest);
            }
            rest
        })
    }

    pub(super) fn doubled(&mut self, queue: u32, position: usize) -> u32 {
        let mut messages = self.queues[queue].to_vec();
        messages.insert(position, messages[position]);
        self.queue(messages)
    }

    pub(super) fn with(&mut self, queue: u32, message: u32) -> u32 {
        self.appended.get(&(queue, message)).copied().unwrap_or_else(|| {
            let longer = self.queue([&self.queues[queue][..], &[message]].concat());
            self.appended.insert((queue, message), longer);
            longer
        })
    }

    pub(super) fn bytes(&self) -> usize {
        self.parts.0.len() * PART_BYTES
            + self.messages.0.len() * MESSAGE_BYTES
            + self.monitors.0.len() * MONITOR_BYTES
            + self.queues.0.len() * QUEUE_BYTES
            + self.queued * 4
    }
}
