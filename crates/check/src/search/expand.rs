//! The successors of states. This only reads the search, so many threads do it at once.

use rayon::prelude::*;

use super::{Cut, Search};
use crate::coverage::Taken;
use crate::space::{Choice, Haste, Outcome, Packed, Row, Scope, Threat, Urge};

/// What one thread takes at a time.
const CHUNK_STATES: usize = 64;

pub(super) enum Target {
    Known(u32),
    /// It was not among the rows when the batch began.
    New(Packed),
}

pub(super) struct Expansion {
    pub(super) id: u32,
    pub(super) hits: u64,
    pub(super) is_quiet: bool,
    pub(super) usual: Option<Target>,
    /// How many of the chunk's departures are its own.
    pub(super) departures: usize,
}

#[derive(Default)]
pub(super) struct Chunk {
    pub(super) states: Vec<Expansion>,
    pub(super) departures: Vec<Target>,
    pub(super) bytes: Vec<u8>,
    pub(super) notes: Notes,
}

/// What the steps have shown besides their states.
#[derive(Default)]
pub(super) struct Notes {
    pub(super) cut: Cut,
    pub(super) intruded: u32,
    /// Those that the coverage lacks.
    pub(super) taken: Vec<Taken>,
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
        let (mut chunk, mut choices) = (Chunk::default(), Vec::new());
        let Chunk { states, departures, bytes, notes } = &mut chunk;
        for &id in ids {
            let (row, before, mut usual) = (self.rows.get(id), departures.len(), None);
            self.each_successor(&row, &mut choices, notes, |_, next, is_usual| {
                let packed = Packed::new(next, bytes);
                let target = match self.rows.find(&packed, bytes) {
                    Some(known) => {
                        bytes.truncate(packed.place.start);
                        Target::Known(known)
                    }
                    None => Target::New(packed),
                };
                match target {
                    _ if is_usual => usual = Some(target),
                    Target::Known(known) if self.frontier.has_reached(known) => {}
                    _ => departures.push(target),
                }
            });
            let (hits, is_quiet) = (self.space.hits(&row), self.space.is_quiet(&row));
            states.push(Expansion {
                id,
                hits,
                is_quiet,
                usual,
                departures: departures.len() - before,
            });
        }
        chunk
    }

    fn haste(&self) -> Option<Haste> {
        let (trusted, most_retries) = (self.trusted?, self.space.problem.retries);
        Some(Haste { trusted, most_retries, threat: Threat::Faults, changes_looks: true })
    }

    /// Shows `visit` the steps to each successor, its row, and whether it is the usual one.
    pub(super) fn each_successor(
        &self,
        row: &[u32],
        choices: &mut Vec<Choice>,
        notes: &mut Notes,
        mut visit: impl FnMut(&[Choice], &Row, bool),
    ) {
        let (space, haste) = (&self.space, self.haste());
        choices.clear();
        space.choices(row, Scope::All, choices);
        // A step that would be eager but for the faults to come is the usual one.
        let lead = haste.filter(|_| !space.budget(row).is_spent());
        let lead =
            lead.and_then(|haste| space.eager_step(row, Haste { threat: Threat::Breaks, ..haste }));
        let usual = lead.or_else(|| haste.and_then(|_| self.usual(choices)));
        let (count, follows_fault) = (choices.len(), space.has_spent_a_fault(row));
        for at in 0..count {
            let is_usual = Some(choices[at]) == usual;
            let Some(choice) = space.among_twins(row, choices[at], &self.twins) else { continue };
            let mut outcome = space.step(row, choice);
            let (is_spent, is_faulty) = (
                space.budget(&outcome.row).is_spent(),
                follows_fault || (choice.is_fault() && space.has_spent_a_fault(&outcome.row)),
            );
            if space.retries(&outcome.row) > space.problem.retries {
                let cut = if is_faulty { Cut::AfterFaults } else { Cut::WithoutFault };
                notes.cut = notes.cut.max(cut);
                continue;
            }
            notes.intruded |= space.intruded(row, choice, &outcome, Threat::Faults);
            self.note(notes, choice, &outcome, follows_fault);
            // The last fault can wait for an eager step that it does not touch.
            if is_spent && lead.is_some_and(|lead| outcome.touched & lead.mover() == 0) {
                continue;
            }
            choices.truncate(count);
            choices.push(choice);
            if let Some(haste) = haste {
                space.hurry(row, &mut outcome.row, haste, |choice, outcome| {
                    self.note(notes, choice, outcome, is_faulty);
                    choices.push(choice);
                });
            }
            visit(&choices[count..], &outcome.row, is_usual);
        }
    }

    /// The step that playing would take. Every recovery may count on it.
    fn usual(&self, choices: &[Choice]) -> Option<Choice> {
        let is_sure = |it: &Choice| {
            it.urge < Urge::Timer || (it.urge == Urge::Timer && !self.is_slow_filter(*it))
        };
        choices.iter().copied().filter(is_sure).min_by_key(|it| it.urge)
    }

    pub(super) fn note(
        &self,
        notes: &mut Notes,
        choice: Choice,
        step: &Outcome,
        follows_fault: bool,
    ) {
        let Some(sighting) = step.sighting else { return };
        let taken = Taken { sighting, is_fault: choice.is_fault(), follows_fault };
        if !self.coverage.has(taken) && !notes.taken.contains(&taken) {
            notes.taken.push(taken);
        }
    }
}
