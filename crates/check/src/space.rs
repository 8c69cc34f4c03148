//! The graph of [`Node`]s as rows of integers. Most steps are a few table look-ups.
//!
//! A row has a slot for each actor and each link, then the budget, the monitor and the hits. Each
//! value is an index into a table that holds the thing itself, so equal rows are equal states.

mod choices;
mod eager;
mod errands;
mod hazards;
mod looks;
mod pieces;
mod rows;
mod steps;
mod tables;
mod twins;

use offerlab_model::{Actor, World};
use smallvec::SmallVec;

pub(crate) use choices::{Choice, Scope, Urge};
pub(crate) use eager::{Haste, Threat};
pub(crate) use hazards::Hazards;
pub(crate) use rows::{Packed, Rows};
pub(crate) use steps::Outcome;
pub(crate) use twins::Twins;

use crate::budget::Budget;
use crate::coverage::Sighting;
use crate::{Node, Problem};
use pieces::{Hits, Pieces};
use tables::Interner;

/// How many timers of one actor, or messages on one link, may pile up beyond those at the start.
const MOST_GROWTH: usize = 100;

type Hasher = foldhash::fast::FixedState;
pub(crate) type Table<K, V> = hashbrown::HashMap<K, V, Hasher>;
/// Three agents fit without an allocation.
pub(crate) type Row = SmallVec<[u32; 26]>;

pub(crate) struct Space {
    pub(crate) problem: Problem,
    sightings: Interner<Sighting>,
    /// Any world of the cluster, to assemble others from.
    template: World,
    pieces: Pieces,
    choices: choices::Memo,
    steps: steps::Memo,
    looks: looks::Memo,
    mailboxes: Vec<eager::Mailbox>,
    licence: errands::Licence,
    first_pile: usize,
    /// Where the slots of each kind begin.
    master_at: usize,
    links_at: usize,
    budget_at: usize,
}

impl Space {
    pub(crate) fn new(problem: Problem, start: &Node) -> Self {
        let links_at = problem.actors.len();
        let queued = start.world.busy_links().into_iter().map(|link| start.world.queue(link).len());
        Self {
            template: start.world.clone(),
            first_pile: start.world.timers().count() + queued.sum::<usize>(),
            pieces: Pieces::new(start.world.design()),
            choices: choices::Memo::new(&problem, &start.world),
            sightings: Interner::default(),
            steps: steps::Memo::default(),
            looks: looks::Memo::new(&problem),
            mailboxes: eager::Mailbox::all(&problem),
            licence: errands::Licence::new(&problem, &start.world),
            master_at: problem.slot(Actor::Master),
            links_at,
            budget_at: links_at + problem.links.len(),
            problem,
        }
    }

    fn monitor_at(&self) -> usize {
        self.budget_at + 1
    }

    fn hits_at(&self) -> usize {
        self.budget_at + 2
    }

    pub(crate) fn row(&self, node: &Node) -> Row {
        let (problem, pieces, world) = (&self.problem, &self.pieces, &node.world);
        let mut row: Row =
            (0..self.links_at).map(|slot| pieces.part(problem, world, slot)).collect();
        row.extend(problem.links.iter().map(|&link| pieces.queue_of(world.queue(link))));
        row.extend([pieces.budgets.id(node.budget), pieces.monitors.id(node.monitor.clone())]);
        let lasting = node.monitor.clone().look(problem, world);
        row.push(pieces.hits.id(Hits { lasting, passing: node.hits & !lasting }));
        row
    }

    pub(crate) fn node(&self, row: &[u32]) -> Node {
        let pieces = &self.pieces;
        let parts = self.parts(row).iter().map(|&id| &pieces.parts[id]);
        let queues =
            self.problem.links.iter().zip(self.queues(row)).filter(|(_, id)| **id != pieces::EMPTY);
        Node {
            world: self
                .template
                .assemble(parts, queues.map(|(&link, &id)| (link, pieces.messages_of(id)))),
            budget: *self.budget(row),
            monitor: pieces.monitors[row[self.monitor_at()]].clone(),
            hits: self.hits(row),
        }
    }

    fn parts<'a>(&self, row: &'a [u32]) -> &'a [u32] {
        &row[..self.links_at]
    }

    fn queues<'a>(&self, row: &'a [u32]) -> &'a [u32] {
        &row[self.links_at..self.budget_at]
    }

    pub(crate) fn budget(&self, row: &[u32]) -> &Budget {
        &self.pieces.budgets[row[self.budget_at]]
    }

    pub(crate) fn hits(&self, row: &[u32]) -> u64 {
        let Hits { lasting, passing } = self.pieces.hits[row[self.hits_at()]];
        lasting | passing
    }

    pub(crate) fn sighting(&self, id: u32) -> &Sighting {
        &self.sightings[id]
    }

    pub(crate) fn is_quiet(&self, row: &[u32]) -> bool {
        self.queues(row).iter().all(|&queue| queue == pieces::EMPTY)
    }

    /// As [`Node::retries`]. Schedulers come before the master.
    pub(crate) fn retries(&self, row: &[u32]) -> usize {
        let schedulers = row[..self.master_at].iter();
        schedulers.map(|&id| self.pieces.parts.facts(id).retries).max().unwrap_or(0)
    }

    /// Who is down or cut off.
    fn outages(&self, row: &[u32]) -> u64 {
        self.parts(row).iter().fold(0, |all, &id| all | self.pieces.parts.facts(id).outages)
    }

    /// Of the actor that makes this choice.
    pub(crate) fn will_report_starting(&self, row: &[u32], choice: Choice) -> bool {
        self.pieces.parts.facts(row[usize::from(choice.actor)]).will_report_starting
    }

    pub(crate) fn has_spent_a_fault(&self, row: &[u32]) -> bool {
        self.budget(row).left != Budget::new(&self.problem.allowances).left
    }

    pub(crate) fn is_overgrown(&self) -> bool {
        self.pieces.largest_pile() > self.first_pile + MOST_GROWTH
    }

    /// Lets all threads read without a lock what has been learnt so far.
    pub(crate) fn settle(&mut self) {
        self.pieces.settle();
        self.sightings.settle();
        self.choices.settle();
        self.steps.settle();
        self.looks.settle();
    }

    /// They can be learnt again, which is worth the time only if it frees much memory.
    pub(crate) fn forget_steps_beyond(&mut self, bytes: usize) {
        if self.steps.bytes() > bytes {
            self.steps = steps::Memo::default();
        }
    }

    /// An estimate of the memory in use.
    pub(crate) fn bytes(&self) -> usize {
        self.pieces.bytes() + self.steps.bytes() + self.looks.bytes()
    }
}
