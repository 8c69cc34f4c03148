//! The distinct ways in which an ACCEPT can end.

use std::collections::BTreeSet;

use super::{Found, Search};
use crate::Question;
use crate::monitor::rest::is_at_rest;
use crate::space::Scope;

impl Search {
    /// What the scheduler has seen is an ending if nothing but a further fault can change it.
    pub(super) fn note_ending(&mut self, id: u32) {
        let Some(view) = self.view_at_rest(id) else { return };
        if self.found.iter().all(|found| found.view != view) && self.is_final(id, &view) {
            let (actions, is_shortest) = (self.path_to(id), !self.is_reduced());
            self.found.push(Found { question: Question::Endings, actions, is_shortest, view });
        }
    }

    pub(super) fn view_at_rest(&self, id: u32) -> Option<Vec<String>> {
        let row = self.rows.get(id);
        let node = self.space.is_quiet(&row).then(|| self.space.node(&row))?;
        node.monitor
            .endings
            .view(&node.world)
            .filter(|_| is_at_rest(&self.space.problem, &node.world, node.budget))
    }

    fn is_final(&mut self, start: u32, view: &[String]) -> bool {
        let (mut seen, mut pending) = (BTreeSet::from([start]), vec![start]);
        while let Some(id) = pending.pop() {
            self.halt = self.halt.or(self.limit());
            if self.halt.is_some() || self.view_at_rest(id).is_some_and(|later| later != view) {
                return false;
            } else if self.space.retries(&self.rows.get(id)) <= self.space.problem.retries {
                let successors = self.successors(id, Scope::FaultFree).into_iter();
                pending.extend(successors.map(|(_, next)| next).filter(|&next| seen.insert(next)));
            }
        }
        true
    }
}
