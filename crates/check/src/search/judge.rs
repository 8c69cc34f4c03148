//! Whether a state answers a question.

use offerlab_model::{Action, Call};
use offerlab_scenario::plan::Property;

use super::{Found, Search};
use crate::space::Scope;
use crate::{Question, Shape};

const GOAL: Question = Question::Property(Property::NotStuck);
/// The same, without waiting for a slow filter to expire.
const PROMPT_GOAL: Question = Question::Property(Property::NotStarved);

impl Search {
    pub(super) fn judge(&mut self, id: u32) {
        self.rows.read(id, &mut self.row);
        let (hits, is_quiet) = (self.space.hits(&self.row), self.space.is_quiet(&self.row));
        let mut at = 0;
        while let Some(&question) = self.open.get(at) {
            if question == Question::Endings {
                if is_quiet {
                    self.note_ending(id);
                }
            } else if self.answers(question, id, hits, is_quiet) {
                let actions = self.path_to(id);
                self.close(question, actions, self.scope == Scope::All);
                continue;
            }
            at += 1;
        }
    }

    pub(super) fn close(&mut self, question: Question, actions: Vec<Action>, is_shortest: bool) {
        let actions = if is_shortest { actions } else { self.shrink(question, actions) };
        self.open.retain(|open| *open != question);
        self.found.push(Found { question, actions, is_shortest, view: Vec::new() });
    }

    pub(super) fn is_answered_at(&mut self, question: Question, id: u32) -> bool {
        let row = self.rows.get(id);
        self.answers(question, id, self.space.hits(&row), self.space.is_quiet(&row))
    }

    fn answers(&mut self, question: Question, id: u32, hits: u64, is_quiet: bool) -> bool {
        match (question, self.space.problem.shape(question)) {
            (Question::Property(Property::NotStarved), _) => is_quiet && self.is_starved(id),
            (_, Shape::Recovery) => self.can_reach(question, id) == Some(false),
            (_, Shape::Safety | Shape::Possibility) => hits & question.bit() != 0,
            (_, Shape::Special) => false,
        }
    }

    /// The goal is out of reach, or lies behind a slow filter, and a REVIVE would put that right.
    fn is_starved(&mut self, id: u32) -> bool {
        self.needs_revive(GOAL, id)
            || (self.space.problem.has_slow_filters() && self.needs_revive(PROMPT_GOAL, id))
    }

    fn needs_revive(&mut self, goal: Question, id: u32) -> bool {
        if self.can_reach(goal, id) != Some(false) {
            return false;
        }
        let (row, problem) = (self.rows.get(id), self.space.problem.clone());
        problem.programs.iter().any(|(info, _)| {
            let revive =
                Action::Call { framework: info.name, call: Call::Revive(Default::default()) };
            let choice = self.space.choice_of(&row, revive);
            let revived = self.take(&row, choice);
            self.can_reach(goal, revived) == Some(true)
        })
    }
}
