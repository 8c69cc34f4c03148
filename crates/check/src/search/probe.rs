//! Whether a target can still be reached with no further fault.
//!
//! A depth-first probe stops at the first target, or at a state that is known to lead to one. If
//! it runs out of states instead, that proves a hang, long before the whole graph is known.

use super::Search;
use crate::Question;
use crate::space::{Choice, Haste, Hazards, Row, Scope, Table, Threat};
use offerlab_scenario::plan::Plan;

const STEPS_BETWEEN_LIMITS: usize = 256;

enum End {
    Answer(bool),
    Limit,
    /// It has met these, and must begin again with less haste.
    Hazards(Hazards),
}

/// For each question's target and each state, whether it can be reached, if that is known.
#[derive(Default)]
pub(super) struct Marks {
    known: Vec<Vec<Option<bool>>>,
    /// The hazards that may lie ahead of a state from which some target is out of reach.
    hazards: Table<u32, Hazards>,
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
    row: Row,
    wary_of: Hazards,
    needs_quiet: bool,
    /// The question, if some free moves do not count for it.
    picky: Option<Question>,
}

impl Marks {
    pub(super) fn bytes(&self) -> usize {
        self.known.iter().map(Vec::len).sum::<usize>() + self.hazards.allocation_size()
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
    /// `None` if a limit was reached first.
    pub(super) fn can_reach(&mut self, question: Question, id: u32) -> Option<bool> {
        let (target, problem) = (question.bit().trailing_zeros() as usize, &self.space.problem);
        let needs_quiet = problem.needs_quiet(question);
        let picky = problem.has_vain_hopes(question).then_some(question);
        // The end of its usual steps answers for every state on the way.
        let end = self.frontier.end(id);
        if end != id && self.can_reach(question, end)? {
            return Some(true);
        }
        let mut wary_of = Hazards::NONE;
        loop {
            if let Some(known) = self.marks.get(target, id) {
                return Some(known);
            }
            let mut walk = Walk { wary_of, needs_quiet, picky, ..Walk::default() };
            match self.probe(&mut walk, target, id) {
                End::Answer(it) => {
                    walk.unsettled.iter().for_each(|&id| self.marks.set(target, id, it))
                }
                End::Limit => return None,
                End::Hazards(met) => wary_of |= met,
            }
        }
    }

    fn probe(&mut self, walk: &mut Walk, target: usize, start: u32) -> End {
        if self.enter(walk, target, start) {
            return End::Answer(true);
        }
        let most_retries = self.space.problem.retries + Plan::SPARE_RETRIES;
        let (wary_of, changes_looks) = (walk.wary_of, walk.needs_quiet);
        let haste = Haste { wary_of, most_retries, threat: Threat::Nothing, changes_looks };
        let haste = self.is_reduced.then_some(haste);
        let is_news = |met| haste.is_some() && !wary_of.covers(met);
        for steps in 1.. {
            let Some(&(id, first_choice)) = walk.path.last() else { break };
            if steps % STEPS_BETWEEN_LIMITS == 0
                && let Some(limit) = self.limit()
            {
                self.halt = Some(limit);
                return End::Limit;
            }
            let has_more = walk.choices.len() > first_choice;
            let Some(choice) = walk.choices.pop_if(|_| has_more) else {
                self.leave(walk, target, id);
                continue;
            };
            if walk.picky.is_some_and(|question| self.is_vain_hope(question, choice)) {
                continue;
            }
            let mut outcome = self.space.step(&walk.row, choice);
            let met = self.space.hazards(&walk.row, choice, &outcome, Threat::Nothing);
            if is_news(met) {
                return End::Hazards(met);
            } else if self.space.retries(&outcome.row) > most_retries {
                continue;
            } else if let Some(haste) = haste {
                self.space.hurry(None, &mut outcome.row, haste, |_, _| ());
            }
            let next = self.rows.id(&outcome.row);
            let end = self.frontier.end(next);
            let is_on_course = self.marks.get(target, end).filter(|can_reach| *can_reach);
            match is_on_course.or(self.marks.get(target, next)) {
                Some(true) => return End::Answer(true),
                Some(false) => match self.marks.hazards.get(&next) {
                    Some(&met) if is_news(met) => return End::Hazards(met),
                    _ => {}
                },
                None => match walk.places.get(&next).copied() {
                    Some(place) => {
                        walk.roots.truncate(walk.roots.partition_point(|&root| root <= place))
                    }
                    None if self.enter(walk, target, next) => return End::Answer(true),
                    None => {}
                },
            }
        }
        End::Answer(false)
    }

    /// Returns whether the state is a target.
    fn enter(&mut self, walk: &mut Walk, target: usize, id: u32) -> bool {
        walk.places.insert(id, walk.unsettled.len());
        walk.roots.push(walk.unsettled.len());
        walk.unsettled.push(id);
        walk.row = self.rows.get(id);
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
                if walk.wary_of != Hazards::NONE {
                    *self.marks.hazards.entry(member).or_default() |= walk.wary_of;
                }
            }
        }
        walk.path.last().into_iter().for_each(|&(id, _)| walk.row = self.rows.get(id));
    }
}
