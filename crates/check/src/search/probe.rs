//! Whether a target can still be reached with no further fault.
//!
//! A depth-first probe stops at the first target, or at a state that is known to lead to one. If
//! it runs out of states instead, that proves a hang, long before the whole graph is known.

use super::Search;
use crate::Question;
use crate::space::{Choice, Scope, Table};
use offerlab_scenario::plan::Plan;

const STEPS_BETWEEN_MEMORY_CHECKS: usize = 256;

/// For each question's target and each state, whether it can be reached, if that is known.
#[derive(Default)]
pub(super) struct Marks {
    known: Vec<Vec<Option<bool>>>,
    walk: Walk,
}

/// Gabow's path-based search for strongly connected components.
#[derive(Default)]
struct Walk {
    /// The states on the path, each with where its untried choices begin.
    path: Vec<(u32, usize)>,
    choices: Vec<Choice>,
    /// The states met whose component is not complete. Each can reach the end of the path.
    unsettled: Vec<u32>,
    places: Table<u32, usize>,
    /// Where in `unsettled` each possible component begins.
    roots: Vec<usize>,
    row: Vec<u32>,
    needs_quiet: bool,
    /// The question, if some free moves do not count for it.
    picky: Option<Question>,
}

impl Marks {
    pub(super) fn bytes(&self) -> usize {
        self.known.iter().map(Vec::capacity).sum::<usize>() + self.walk.places.allocation_size()
    }

    fn get(&self, target: usize, id: u32) -> Option<bool> {
        *self.known.get(target)?.get(id as usize)?
    }

    fn set(&mut self, target: usize, id: u32, can_reach: bool) {
        if self.known.len() <= target {
            self.known.resize(target + 1, Vec::new());
        }
        let marks = &mut self.known[target];
        if marks.len() <= id as usize {
            marks.resize(id as usize + 1, None);
        }
        marks[id as usize] = Some(can_reach);
    }
}

impl Search {
    /// `None` if memory ran out first.
    pub(super) fn can_reach(&mut self, question: Question, id: u32) -> Option<bool> {
        let target = question.bit().trailing_zeros() as usize;
        self.marks.get(target, id).or_else(|| {
            let mut walk = std::mem::take(&mut self.marks.walk);
            walk.needs_quiet = self.space.problem.needs_quiet(question);
            walk.picky = self.space.problem.has_vain_hopes(question).then_some(question);
            let answer = self.probe(&mut walk, target, id);
            for id in walk.unsettled.drain(..) {
                walk.places.remove(&id);
                answer.into_iter().for_each(|answer| self.marks.set(target, id, answer));
            }
            walk.path.clear();
            walk.choices.clear();
            walk.roots.clear();
            self.marks.walk = walk;
            answer
        })
    }

    fn probe(&mut self, walk: &mut Walk, target: usize, start: u32) -> Option<bool> {
        if self.enter(walk, target, start) {
            return Some(true);
        }
        for steps in 1.. {
            let Some(&(id, first_choice)) = walk.path.last() else { break };
            if steps % STEPS_BETWEEN_MEMORY_CHECKS == 0 {
                self.check_memory();
            }
            if self.is_out_of_memory {
                return None;
            } else if walk.choices.len() == first_choice {
                self.leave(walk, target, id);
                continue;
            }
            let choice = walk.choices.pop()?;
            if walk.picky.is_some_and(|question| self.is_vain_hope(question, choice)) {
                continue;
            }
            self.space.step(&walk.row, choice, &mut self.next);
            if self.space.retries(&self.next) > self.space.problem.retries + Plan::SPARE_RETRIES {
                continue;
            }
            let next = self.rows.id(&self.next);
            match self.marks.get(target, next) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => match walk.places.get(&next).copied() {
                    Some(place) => {
                        walk.roots.truncate(walk.roots.partition_point(|&root| root <= place))
                    }
                    None if self.enter(walk, target, next) => return Some(true),
                    None => {}
                },
            }
        }
        Some(false)
    }

    /// Returns whether the state is a target.
    fn enter(&mut self, walk: &mut Walk, target: usize, id: u32) -> bool {
        walk.places.insert(id, walk.unsettled.len());
        walk.roots.push(walk.unsettled.len());
        walk.unsettled.push(id);
        self.rows.read(id, &mut walk.row);
        if self.space.hits(&walk.row) >> target & 1 == 1
            && (!walk.needs_quiet || self.space.is_quiet(&walk.row))
        {
            return true;
        }
        let first = walk.choices.len();
        walk.path.push((id, first));
        self.space.choices(&walk.row, Scope::FaultFree, &mut walk.choices);
        walk.choices[first..].reverse();
        false
    }

    /// A component that is complete has no way out to a target.
    fn leave(&mut self, walk: &mut Walk, target: usize, id: u32) {
        walk.path.pop();
        if let Some(root) = walk.roots.pop_if(|root| walk.unsettled[*root] == id) {
            for member in walk.unsettled.drain(root..) {
                walk.places.remove(&member);
                self.marks.set(target, member, false);
            }
        }
        walk.path.last().into_iter().for_each(|&(id, _)| self.rows.read(id, &mut walk.row));
    }
}
