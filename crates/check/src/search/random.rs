//! Seeded random runs, for a space that is too big to finish. They can find faults, never rule them out.

use fastrand::Rng;

use super::Search;
use crate::Question;
use crate::space::Scope;

const MOST_ACTIONS: usize = 200;
/// Each run has its own rate of faults, from one move in so many to one in the other.
const FAULT_ODDS: std::ops::Range<u32> = 3..40;

impl Search {
    pub(crate) fn random_run(&mut self, seed: u64) {
        let mut rng = Rng::with_seed(seed);
        let (odds, mut choices) = (rng.u32(FAULT_ODDS), Vec::new());
        let (mut id, mut actions) = (0, Vec::new());
        while actions.len() < MOST_ACTIONS && !self.is_out_of_memory {
            for question in self.open.clone() {
                if question != Question::Endings && self.is_answered_at(question, id) {
                    self.close(question, actions.clone(), false);
                }
            }
            let row = self.rows.get(id);
            choices.clear();
            self.space.choices(&row, Scope::All, &mut choices);
            let (free, faults) =
                choices.split_at(choices.partition_point(|choice| !choice.is_fault));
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
            id = self.take(&row, choice);
            if self.space.retries(&self.rows.get(id)) > self.space.problem.retries {
                break;
            }
            let follows_fault = self.space.has_spent_a_fault(&row);
            self.coverage.note(&self.space.sightings, choice.is_fault, follows_fault);
        }
        self.check_memory();
    }

    /// How many distinct states have been met, in any way.
    pub(crate) fn states_met(&self) -> usize {
        self.rows.len()
    }
}
