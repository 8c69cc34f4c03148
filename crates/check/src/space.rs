//! The graph of [`Node`]s as rows of integers. Most steps are a few table look-ups.
//!
//! A row has a slot for each actor and each link, then the budget, the monitor and the hits. Each
//! value is an index into a table that holds the thing itself, so equal rows are equal states.

mod choices;
mod pieces;
mod rows;
mod steps;

use std::rc::Rc;

use offerlab_model::{Actor, World};

pub(crate) use choices::{Choice, Scope};
pub(crate) use rows::Rows;

use crate::budget::Budget;
use crate::coverage::Sightings;
use crate::{Node, Problem};
use pieces::Pieces;

/// How many timers of one actor, or messages on one link, may pile up beyond those at the start.
const MOST_GROWTH: usize = 100;

type Hasher = foldhash::fast::FixedState;
pub(crate) type Table<K, V> = hashbrown::HashMap<K, V, Hasher>;

pub(crate) struct Space {
    pub(crate) problem: Rc<Problem>,
    pub(crate) sightings: Sightings,
    /// Any world of the cluster, to assemble others from.
    template: World,
    pieces: Pieces,
    choices: choices::Memo,
    steps: steps::Memo,
    first_pile: usize,
    /// Where the slots of each kind begin.
    links_at: usize,
    budget_at: usize,
}

impl Space {
    pub(crate) fn new(problem: Rc<Problem>, start: &Node) -> Self {
        let links_at = problem.actors.len();
        let queued = start.world.busy_links().into_iter().map(|link| start.world.queue(link).len());
        Self {
            template: start.world.clone(),
            first_pile: start.world.timers().count() + queued.sum::<usize>(),
            pieces: Pieces::new(start.world.design()),
            choices: choices::Memo::new(&problem, &start.world),
            sightings: Sightings::default(),
            steps: steps::Memo::new(&problem),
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

    pub(crate) fn row(&mut self, node: &Node) -> Vec<u32> {
        let (problem, pieces, world) = (&self.problem, &mut self.pieces, &node.world);
        let mut row: Vec<_> =
            (0..self.links_at).map(|slot| pieces.part(problem, world, slot)).collect();
        row.extend(problem.links.iter().map(|&link| pieces.queue_of(world.queue(link))));
        row.extend([pieces.budgets.id(node.budget), pieces.monitors.id(node.monitor.clone())]);
        row.push(pieces.hits.id(node.hits));
        row
    }

    pub(crate) fn node(&self, row: &[u32]) -> Node {
        let pieces = &self.pieces;
        let parts = row[..self.links_at].iter().map(|&id| &pieces.parts[id]);
        let queues =
            self.problem.links.iter().zip(self.queues(row)).filter(|(_, id)| **id != pieces::EMPTY);
        Node {
            world: self
                .template
                .assemble(parts, queues.map(|(&link, &id)| (link, pieces.messages_of(id)))),
            budget: pieces.budgets[row[self.budget_at]],
            monitor: pieces.monitors[row[self.monitor_at()]].clone(),
            hits: self.hits(row),
        }
    }

    fn queues<'a>(&self, row: &'a [u32]) -> &'a [u32] {
        &row[self.links_at..self.budget_at]
    }

    pub(crate) fn hits(&self, row: &[u32]) -> u64 {
        self.pieces.hits[row[self.hits_at()]]
    }

    pub(crate) fn is_quiet(&self, row: &[u32]) -> bool {
        self.queues(row).iter().all(|&queue| queue == pieces::EMPTY)
    }

    /// As [`Node::retries`].
    pub(crate) fn retries(&self, row: &[u32]) -> usize {
        row[..self.links_at].iter().map(|&id| self.pieces.facts(id).retries).max().unwrap_or(0)
    }

    pub(crate) fn is_master_up(&self, row: &[u32]) -> bool {
        self.pieces.facts(row[self.problem.slot(Actor::Master)]).outages == 0
    }

    /// Who is down or cut off.
    fn outages(&self, row: &[u32]) -> u64 {
        row[..self.links_at].iter().fold(0, |all, &id| all | self.pieces.facts(id).outages)
    }

    pub(crate) fn has_spent_a_fault(&self, row: &[u32]) -> bool {
        self.pieces.budgets[row[self.budget_at]].left != Budget::new(&self.problem.allowances).left
    }

    pub(crate) fn certain_debts(&self, row: &[u32]) -> u32 {
        self.pieces.budgets[row[self.budget_at]].debts.certain
    }

    pub(crate) fn is_overgrown(&self) -> bool {
        self.pieces.largest_pile > self.first_pile + MOST_GROWTH
    }

    /// An estimate of the memory in use.
    pub(crate) fn bytes(&self) -> usize {
        self.pieces.bytes() + self.steps.bytes()
    }
}
