//! Seeded random runs, for a space that is too big to finish. They can find faults, never rule them out.

use fastrand::Rng;

use super::{Notes, Search};
use crate::space::Scope;

const MOST_ACTIONS: usize = 200;
/// Each run has its own rate of faults, from one move in so many to one in the other.
const FAULT_ODDS: std::ops::Range<u32> = 3..40;

impl Search {
    pub(crate) fn random_run(&mut self, seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let (odds, mut choices) = (rng.u32(FAULT_ODDS), Vec::new());
        let (mut id, mut actions, mut notes) = (0, Vec::new(), Notes::default());
        while actions.len() < MOST_ACTIONS && self.halt.is_none() {
            for question in self.open.clone() {
                if self.is_answered_at(question, id) {
                    self.close(question, actions.clone(), false);
                }
            }
            let row = self.rows.get(id);
            choices.clear();
            self.space.choices(&row, Scope::All, &mut choices);
            let (free, faults) =
                choices.split_at(choices.partition_point(|choice| !choice.is_fault()));
            let pool = if free.is_empty() || (!faults.is_empty() && rng.u32(..odds) == 0) {
                faults
            } else {
                free
            };
            // `u32`, so that a seed means the same on every platform.
            let Some(&choice) = pool.get(rng.u32(..pool.len().max(1) as u32) as usize) else {
                break;
            };
            actions.push(self.space.action(choice));
            let outcome = self.space.step(&row, choice);
            id = self.rows.id(&outcome.row);
            if self.space.retries(&outcome.row) > self.space.problem.retries {
                break;
            }
            self.note(&mut notes, choice, &outcome, self.space.has_spent_a_fault(&row));
        }
        self.take_notes(notes);
        self.halt = self.halt.or(self.limit());
    }

    /// How many distinct states have been met, in any way.
    pub(crate) fn states_met(&self) -> usize {
        self.rows.len()
    }
}
