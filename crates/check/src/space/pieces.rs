//! One copy of each distinct actor state, message, queue, budget and monitor.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use offerlab_model::{Actor, Design, Mentions, Message, Part, Queue, World};
use offerlab_model::{deliverable, is_next_for_sure};

use super::tables::{Cache, Interner};
use crate::budget::Budget;
use crate::monitor::Monitor;
use crate::monitor::outline::Outline;
use crate::{Problem, errands};

/// The id of the empty queue.
pub(super) const EMPTY: u32 = 0;

/// Rough sizes, with what each owns, for the memory cap.
const PART_BYTES: usize = 2000;
const MESSAGE_BYTES: usize = 500;
const MONITOR_BYTES: usize = 700;
const QUEUE_BYTES: usize = 200;

pub(super) struct PartFacts {
    pub(super) mentions: Mentions,
    /// Two bits for its actor: down, and cut off.
    pub(super) outages: u64,
    pub(super) retries: usize,
    pub(super) will_report_starting: bool,
    pub(super) has_cut_checkpoint: bool,
    pub(super) outline: u32,
    /// Its moves while nobody is down, once they are known.
    pub(super) moves: OnceLock<u32>,
}

pub(super) struct QueueFacts {
    pub(super) mentions: Mentions,
    pub(super) deliverable: usize,
    pub(super) is_next_for_sure: bool,
    pub(super) has_greeting: bool,
    pub(super) head: u32,
    /// What is left after taking the first message, once that is known.
    rest: OnceLock<u32>,
}

/// The two halves of [`crate::Node::hits`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Hits {
    /// From `Monitor::look`. They stay until something that it reads changes.
    pub(super) lasting: u64,
    pub(super) passing: u64,
}

#[derive(Default)]
pub(super) struct Pieces {
    design: Design,
    pub(super) parts: Interner<Part, PartFacts>,
    pub(super) messages: Interner<Arc<Message>>,
    pub(super) queues: Interner<Box<[u32]>, QueueFacts>,
    pub(super) budgets: Interner<Budget>,
    pub(super) monitors: Interner<Monitor>,
    pub(super) hits: Interner<Hits>,
    outlines: Interner<Outline>,
    appended: Cache<(u32, u32), u32>,
    /// The most timers of one actor, or messages on one link.
    largest_pile: AtomicUsize,
}

impl Pieces {
    pub(super) fn new(design: Design) -> Self {
        let pieces = Self { design, ..Self::default() };
        pieces.queue(Vec::new());
        pieces
    }

    pub(super) fn part(&self, problem: &Problem, world: &World, slot: usize) -> u32 {
        let actor = problem.actors[slot];
        let Some(part) = world.part(actor) else { return 0 };
        self.parts.id_with(part, |part| {
            let agent = if let Actor::Agent(name) = actor { world.agent(name) } else { None };
            let is_cut_off = agent.is_some_and(|it| world.is_partitioned(it.config.name));
            let memory = match actor {
                Actor::Scheduler(name) => world.scheduler(name).and_then(|s| s.rules.as_ref()),
                _ => None,
            };
            let timers = world.timers().filter(|(owner, _)| *owner == actor);
            self.largest_pile.fetch_max(timers.count(), Relaxed);
            PartFacts {
                mentions: Mentions::of(part),
                outages: (u64::from(!world.is_up(actor)) | u64::from(is_cut_off) << 1)
                    << (2 * slot),
                retries: memory.map_or(0, |memory| memory.retries()),
                will_report_starting: agent.is_some_and(|it| it.quirks.will_report_starting()),
                has_cut_checkpoint: agent.is_some_and(|it| it.stored.target.is_some()),
                outline: self.outlines.id(Outline::of(world, actor)),
                moves: OnceLock::new(),
            }
        })
    }

    fn queue(&self, messages: Vec<u32>) -> u32 {
        self.queues.id_with(messages.into(), |ids| {
            let messages: Queue = ids.iter().map(|&id| self.messages[id].clone()).collect();
            self.largest_pile.fetch_max(ids.len(), Relaxed);
            QueueFacts {
                mentions: Mentions::of(&messages),
                deliverable: deliverable(&messages, self.design),
                is_next_for_sure: is_next_for_sure(&messages, self.design),
                has_greeting: messages.iter().any(|it| errands::is_greeting(it)),
                head: ids.first().copied().unwrap_or(0),
                rest: OnceLock::new(),
            }
        })
    }

    pub(super) fn queue_of(&self, messages: &Queue) -> u32 {
        self.queue(messages.iter().map(|message| self.messages.id(message.clone())).collect())
    }

    pub(super) fn messages_of(&self, queue: u32) -> Queue {
        self.queues[queue].iter().map(|&id| self.messages[id].clone()).collect()
    }

    pub(super) fn without(&self, queue: u32, position: usize) -> u32 {
        let make = || {
            let mut messages = self.queues[queue].to_vec();
            messages.remove(position);
            self.queue(messages)
        };
        if position == 0 { *self.queues.facts(queue).rest.get_or_init(make) } else { make() }
    }

    pub(super) fn doubled(&self, queue: u32, position: usize) -> u32 {
        let mut messages = self.queues[queue].to_vec();
        messages.insert(position, messages[position]);
        self.queue(messages)
    }

    pub(super) fn with(&self, queue: u32, message: u32) -> u32 {
        let make = || self.queue([&self.queues[queue][..], &[message]].concat());
        self.appended.get_or((queue, message), make)
    }

    pub(super) fn largest_pile(&self) -> usize {
        self.largest_pile.load(Relaxed)
    }

    pub(super) fn settle(&mut self) {
        self.parts.settle();
        self.messages.settle();
        self.queues.settle();
        self.budgets.settle();
        self.monitors.settle();
        self.hits.settle();
        self.outlines.settle();
        self.appended.settle();
    }

    pub(super) fn bytes(&self) -> usize {
        self.parts.len() * PART_BYTES
            + self.messages.len() * MESSAGE_BYTES
            + (self.monitors.len() + self.outlines.len()) * MONITOR_BYTES
            + self.queues.len() * QUEUE_BYTES
            + self.appended.bytes()
    }
}
