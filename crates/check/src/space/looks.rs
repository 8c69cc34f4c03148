//! [`crate::Node`]'s look at a new state, remembered by the little that it reads.

use smallvec::SmallVec;

use super::Space;
use super::pieces::Hits;
use super::tables::Cache;
use crate::Problem;
use crate::monitor::outline::Sight;
use crate::monitor::rest;

type Key = SmallVec<[u32; 8]>;

pub(super) struct Memo {
    /// By actor.
    sights: Vec<Sight>,
    reads_quiet: bool,
    /// With the queues in it, a key would be a whole state, and hardly come up again.
    reads_messages: bool,
    /// The monitor afterwards, and the hits.
    known: Cache<Key, (u32, u64)>,
}

impl Memo {
    pub(super) fn new(problem: &Problem) -> Self {
        let conditions = || problem.asked_claims().map(|(_, claim)| &claim.condition);
        Self {
            sights: problem.actors.iter().map(|&actor| problem.sight(actor)).collect(),
            reads_quiet: conditions().any(|it| it.reads_queues()),
            reads_messages: conditions().any(|it| it.names_messages()),
            known: Cache::default(),
        }
    }

    pub(super) fn settle(&mut self) {
        self.known.settle();
    }

    pub(super) fn bytes(&self) -> usize {
        self.known.bytes()
    }
}

impl Space {
    /// What the properties see of one actor.
    fn view(&self, row: &[u32], slot: usize) -> u32 {
        match self.looks.sights[slot] {
            Sight::Whole => row[slot],
            // Only owners have one, and the master's facts are seldom at hand.
            Sight::Outline if slot <= self.master_at => 0,
            Sight::Outline => self.pieces.parts.facts(row[slot]).outline,
        }
    }

    pub(super) fn looks_alike(&self, row: &[u32], next: &[u32]) -> bool {
        let is_alike = |at| row[at] == next[at] || self.view(row, at) == self.view(next, at);
        (0..self.links_at).all(is_alike)
    }

    /// Completes `next` with its hits. The look may also change its monitor.
    pub(super) fn look(&self, row: &[u32], next: &mut [u32], mut passing: u64) {
        let (memo, monitor_at) = (&self.looks, self.monitor_at());
        let before = self.pieces.hits[row[self.hits_at()]];
        let mut lasting = before.lasting;
        if memo.reads_quiet || row[monitor_at] != next[monitor_at] || !self.looks_alike(row, next) {
            let afresh = || {
                let mut node = self.node(next);
                let hits = node.monitor.look(&self.problem, &node.world);
                (self.pieces.monitors.id(node.monitor), hits)
            };
            let mut key: Key = (0..self.links_at).map(|slot| self.view(next, slot)).collect();
            key.extend([next[monitor_at], u32::from(memo.reads_quiet && self.is_quiet(next))]);
            (next[monitor_at], lasting) =
                if memo.reads_messages { afresh() } else { memo.known.get_or(key, afresh) };
        }
        if rest::is_asked(&self.problem) && self.is_quiet(next) {
            let node = self.node(next);
            passing |= rest::look(&self.problem, &node.world, node.budget);
        }
        if (Hits { lasting, passing }) != before {
            next[self.hits_at()] = self.pieces.hits.id(Hits { lasting, passing });
        }
    }

    /// Makes a row answer for the states that were skipped on the way to it.
    pub(super) fn add_hits(&self, row: &mut [u32], more: u64) {
        let Hits { lasting, passing } = self.pieces.hits[row[self.hits_at()]];
        let passing = passing | (more & !lasting);
        row[self.hits_at()] = self.pieces.hits.id(Hits { lasting, passing });
    }
}
