//! The successors of states. This only reads the search, so many threads do it at once.

use rayon::prelude::*;

use super::steps::Step;
use super::{Notes, Search};
use crate::space::{Hazards, Packed, Urge};

/// What one thread takes at a time.
const CHUNK_STATES: usize = 16;

pub(super) enum Target {
    Known(u32),
    /// It was not among the rows when the batch began.
    New(Packed),
}

pub(super) struct Edge {
    pub(super) target: Target,
    pub(super) is_usual: bool,
    pub(super) is_timer: bool,
}

pub(super) struct Expansion {
    pub(super) id: u32,
    pub(super) hits: u64,
    pub(super) is_quiet: bool,
    /// Those of its steps, and those known to lie ahead of its successors.
    pub(super) hazards: Hazards,
    /// How many of the chunk's edges are its own.
    pub(super) edges: usize,
}

#[derive(Default)]
pub(super) struct Chunk {
    pub(super) states: Vec<Expansion>,
    pub(super) edges: Vec<Edge>,
    pub(super) bytes: Vec<u8>,
    pub(super) notes: Notes,
}

impl Search {
    /// In the order of `batch`, however many threads there are.
    pub(super) fn expand_all(&self, batch: &[u32]) -> Vec<Chunk> {
        match self.pool.as_ref().filter(|_| batch.len() > CHUNK_STATES) {
            Some(pool) => pool.install(|| {
                batch.par_chunks(CHUNK_STATES).with_max_len(1).map(|ids| self.expand(ids)).collect()
            }),
            None => vec![self.expand(batch)],
        }
    }

    fn expand(&self, ids: &[u32]) -> Chunk {
        let (space, mut chunk, mut choices) = (&self.space, Chunk::default(), Vec::new());
        let Chunk { states, edges, bytes, notes } = &mut chunk;
        for &id in ids {
            let (row, before, mut hazards) = (self.rows.get(id), edges.len(), Hazards::NONE);
            let rested = self.rested(&row);
            self.each_step(&row, self.ways.ahead(id), &mut choices, notes, |step, notes| {
                let (target, ahead) = self.target(&step, rested, bytes, notes);
                let is_timer = step.choice.urge == Urge::Timer;
                hazards |= if is_timer { Hazards::NONE } else { step.hazards | ahead };
                edges.push(Edge { target, is_usual: step.is_usual, is_timer });
            });
            let (hits, is_quiet) = (space.hits(&row), space.is_quiet(&row));
            states.push(Expansion { id, hits, is_quiet, hazards, edges: edges.len() - before });
        }
        chunk
    }

    /// The state after a step and all that may be hurried, with the hazards ahead of it.
    fn target(
        &self,
        step: &Step,
        rested: Option<&[u32]>,
        bytes: &mut Vec<u8>,
        notes: &mut Notes,
    ) -> (Target, Hazards) {
        let mut wary_of = Hazards::NONE;
        loop {
            let mut row = step.row.clone();
            let risked = self.haste(wary_of).map_or(Hazards::NONE, |haste| {
                self.space.hurry(rested, &mut row, haste, |choice, outcome| {
                    self.note(notes, choice, outcome, step.is_faulty)
                })
            });
            let packed = Packed::new(&row, bytes);
            let Some(known) = self.rows.find(&packed, bytes) else {
                return (Target::New(packed), wary_of);
            };
            bytes.truncate(packed.place.start);
            wary_of |= self.ways.ahead(known);
            if !risked.meets(self.ways.ahead(known)) {
                return (Target::Known(known), wary_of);
            }
        }
    }
}
