//! A short breadth-first look for a counterexample with the fewest actions, once one is known.

use offerlab_model::Action;

use super::Search;
use crate::Question;
use crate::space::{Scope, Table};

/// Most mistakes show within a few actions, which this many states cover.
const MOST_STATES: usize = 1_500;

impl Search {
    /// A shortest run that answers the question, if one is near the start.
    pub(super) fn nearest(&mut self, question: Question) -> Option<Vec<Action>> {
        let (mut queue, mut ways) = (vec![0], Table::default());
        ways.insert(0, None);
        for at in 0..MOST_STATES {
            let &id = queue.get(at).filter(|_| self.halt.is_none())?;
            if self.is_answered_at(question, id) {
                let back = std::iter::successors(ways[&id], |(parent, _)| ways[parent]);
                let mut actions: Vec<_> = back.map(|(_, it)| self.space.action(it)).collect();
                actions.reverse();
                return Some(actions).filter(|_| self.halt.is_none());
            } else if queue.len() >= MOST_STATES {
                continue;
            }
            for (choice, next) in self.successors(id, Scope::All) {
                if self.space.retries(&self.rows.get(next)) <= self.space.problem.retries
                    && ways.try_insert(next, Some((id, choice))).is_ok()
                {
                    queue.push(next);
                }
            }
        }
        None
    }
}
