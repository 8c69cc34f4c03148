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
    /// A state from which a target is out of reach leads only to others like it. So if its usual
    /// step leads on, the state at the end of those steps is judged in its place.
    pub(super) fn judge(&mut self, id: u32, hits: u64, leads_on: bool) {
        if leads_on && hits & self.space.problem.alarms == 0 {
            return;
        }
        for question in self.open.clone() {
            let is_due = match self.space.problem.shape(question) {
                Shape::Safety | Shape::Possibility => hits & question.bit() != 0,
                Shape::Recovery => !leads_on,
                Shape::Special => false,
            };
            if is_due {
                self.close_if_answered(question, id);
            }
        }
    }

    /// Starvation and endings are matters of quiet states.
    pub(super) fn judge_quiet(&mut self, id: u32) {
        if self.open.contains(&PROMPT_GOAL) {
            self.close_if_answered(PROMPT_GOAL, id);
        }
        if self.open.contains(&Question::Endings) {
            self.note_ending(id);
        }
    }

    fn close_if_answered(&mut self, question: Question, id: u32) {
        if self.is_answered_at(question, id) {
            let actions = self.path_to(id);
            match self.is_reduced().then(|| self.nearest(question)).flatten() {
                Some(nearest) => self.close(question, nearest, true),
                None => self.close(question, actions, !self.is_reduced()),
            }
        }
    }

    pub(super) fn close(&mut self, question: Question, actions: Vec<Action>, is_shortest: bool) {
        let actions = if is_shortest { actions } else { self.shrink(question, actions) };
        self.open.retain(|open| *open != question);
        self.found.push(Found { question, actions, is_shortest, view: Vec::new() });
    }

    pub(super) fn is_answered_at(&mut self, question: Question, id: u32) -> bool {
        match self.space.problem.shape(question) {
            Shape::Recovery => self.can_reach(question, id) == Some(false),
            Shape::Safety | Shape::Possibility => {
                self.space.hits(&self.rows.get(id)) & question.bit() != 0
            }
            Shape::Special => {
                question == PROMPT_GOAL
                    && self.space.is_quiet(&self.rows.get(id))
                    && self.is_starved(id)
            }
        }
    }

    /// The goal is out of reach, or lies behind a slow filter, and a REVIVE would put that right.
    fn is_starved(&mut self, id: u32) -> bool {
        let (row, goals) = (self.rows.get(id), [GOAL, PROMPT_GOAL]);
        let goals = &goals[..1 + usize::from(self.space.problem.has_slow_filters())];
        let names: Vec<_> = self.space.problem.programs.iter().map(|(info, _)| info.name).collect();
        names.into_iter().any(|framework| {
            let revive = Action::Call { framework, call: Call::Revive(Default::default()) };
            let sent = self.space.step(&row, self.space.choice_of(&row, revive)).row;
            // To prove a goal out of reach is dear, and in vain if there is nothing to revive.
            !self.is_void(&row, &sent)
                && goals.iter().any(|&goal| {
                    self.can_reach(goal, id) == Some(false) && {
                        let revived = self.rows.id(&sent);
                        self.can_reach(goal, revived) == Some(true)
                    }
                })
        })
    }

    /// Whether a call that was sent in a quiet state changes nothing when it arrives.
    fn is_void(&self, quiet: &[u32], sent: &[u32]) -> bool {
        let mut choices = Vec::new();
        self.space.choices(sent, Scope::FaultFree, &mut choices);
        let delivery = choices.first().filter(|_| !self.space.is_quiet(sent));
        sent == quiet || delivery.is_some_and(|&it| *self.space.step(sent, it).row == *quiet)
    }
}
