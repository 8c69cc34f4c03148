//! Replaying a list of actions in the space: to check it, to shorten it, and to play it out.

use offerlab_model::Action;

use super::{Found, Search};
use crate::space::{Choice, Scope};
use crate::{Question, Shape};

/// Enough to show a retry or two going nowhere.
const MOST_SEQUEL_ACTIONS: usize = 60;

impl Search {
    /// Takes an action within the bounds. If it is both free and a fault, it is taken as free.
    fn follow(&mut self, id: u32, action: &Action) -> Option<u32> {
        let (row, mut choices) = (self.rows.get(id), Vec::new());
        self.space.choices(&row, Scope::All, &mut choices);
        let choice = choices.into_iter().find(|&choice| self.space.action(choice) == *action)?;
        Some(self.take(&row, choice))
    }

    /// The actions up to the first state that answers the question. Impossible ones are left out.
    fn up_to_answer(&mut self, question: Question, actions: &[Action]) -> Option<Vec<Action>> {
        let (mut states, mut taken) = (vec![0], Vec::new());
        for action in actions {
            let Some(next) = self.follow(*states.last()?, action) else { continue };
            if self.space.retries(&self.rows.get(next)) > self.space.problem.retries {
                break;
            }
            states.push(next);
            taken.push(action.clone());
        }
        // A hang lasts, so one probe from the end rules most attempts out.
        let is_hang = self.space.problem.shape(question) == Shape::Recovery;
        if is_hang && !self.is_answered_at(question, *states.last()?) {
            return None;
        }
        taken.truncate(states.into_iter().position(|id| self.is_answered_at(question, id))?);
        Some(taken)
    }

    /// Leaves out stretches of actions, ever shorter ones, until no single one can go.
    pub(super) fn shrink(&mut self, question: Question, mut actions: Vec<Action>) -> Vec<Action> {
        actions = self.up_to_answer(question, &actions).unwrap_or(actions);
        let mut span = actions.len().div_ceil(2).max(1);
        loop {
            let (mut at, before) = (0, actions.len());
            while at < actions.len() && self.halt.is_none() {
                let fewer = [&actions[..at], actions.get(at + span..).unwrap_or_default()].concat();
                match self.up_to_answer(question, &fewer) {
                    Some(shorter) => actions = shorter,
                    None => at += 1,
                }
            }
            if span == 1 && actions.len() == before {
                return actions;
            }
            span = span.div_ceil(2);
        }
    }

    /// After how many of these actions the finding is first so, if every one of them is allowed.
    pub(crate) fn confirm(&mut self, found: &Found, actions: &[Action]) -> Option<usize> {
        let mut states = vec![0];
        for action in actions {
            states.push(self.follow(*states.last()?, action)?);
        }
        match found.question {
            Question::Endings => {
                (self.view_at_rest(*states.last()?)? == found.view).then_some(actions.len())
            }
            question => states.into_iter().position(|id| self.is_answered_at(question, id)),
        }
    }

    /// A hang has to outlast a break that is still to come, so its run shows that break first.
    fn owed_break<'a>(&self, id: u32, ways: &'a [(Choice, u32)]) -> Option<&'a (Choice, u32)> {
        let owed = |id| self.space.budget(&self.rows.get(id)).debts.certain;
        ways.iter().find(|(_, next)| owed(id) & !owed(*next) != 0)
    }

    /// What happens next with no further fault, until it stops or comes round again.
    pub(crate) fn sequel(&mut self, question: Question, actions: &[Action]) -> Vec<Action> {
        let start = actions.iter().try_fold(0, |id, action| self.follow(id, action));
        let (mut seen, mut sequel) = (Vec::from_iter(start), Vec::new());
        while let Some(&id) = seen.last() {
            let mut successors = self.successors(id, Scope::FaultFree);
            successors.retain(|&(choice, _)| !self.is_vain_hope(question, choice));
            let is_quiet = self.space.is_quiet(&self.rows.get(id));
            let is_long = sequel.len() >= MOST_SEQUEL_ACTIONS * if is_quiet { 1 } else { 2 };
            let owed = self.owed_break(id, &successors);
            let fresh = owed.or(successors.iter().find(|(_, next)| !seen.contains(next)));
            // A round is played to its end, so that nothing is left in flight.
            let Some(&(choice, next)) =
                fresh.or(successors.first().filter(|_| !is_quiet)).filter(|_| !is_long)
            else {
                break;
            };
            sequel.push(self.space.action(choice));
            seen.push(next);
        }
        sequel
    }
}
