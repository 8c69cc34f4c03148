//! The order in which states are expanded: in rounds, each of which allows one more departure.
//!
//! A state has at most one usual step, which is free, and any other step is a departure. Where no
//! step is usual, this is a breadth-first search.

use std::collections::VecDeque;

const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Standing {
    /// At most a probe has met it.
    Unreached,
    NextRound,
    Due,
}

/// By state, as are the vectors below.
pub(super) struct Frontier {
    standings: Vec<Standing>,
    /// Some state further along its usual steps.
    onward: Vec<u32>,
    due: VecDeque<u32>,
    next_round: Vec<u32>,
    pub(super) reached: usize,
    /// How many rounds are complete.
    pub(super) round: usize,
    /// How many runs this round began with.
    runs: usize,
}

impl Frontier {
    /// At the start, which is state 0.
    pub(super) fn new() -> Self {
        Self {
            standings: vec![Standing::Due],
            onward: vec![NOWHERE],
            due: [0].into(),
            next_round: Vec::new(),
            reached: 1,
            round: 0,
            runs: 1,
        }
    }

    pub(super) fn has_reached(&self, id: u32) -> bool {
        self.standings.get(id as usize).is_some_and(|it| *it != Standing::Unreached)
    }

    /// Returns whether that is sooner than by any way so far.
    pub(super) fn reach(&mut self, id: u32, is_usual: bool) -> bool {
        let at = id as usize;
        if self.standings.len() <= at {
            self.standings.resize(at + 1, Standing::Unreached);
            self.onward.resize(at + 1, NOWHERE);
        }
        let before = self.standings[at];
        self.standings[at] = match (before, is_usual) {
            (Standing::Due, _) | (Standing::NextRound, false) => return false,
            (_, true) => {
                self.due.push_back(id);
                Standing::Due
            }
            (_, false) => {
                self.next_round.push(id);
                Standing::NextRound
            }
        };
        self.reached += usize::from(before == Standing::Unreached);
        true
    }

    /// Notes a state's usual step. Returns whether that leads on, and not round to the state itself.
    pub(super) fn lead_on(&mut self, id: u32, next: u32) -> bool {
        let end = self.end(next);
        if end != id {
            self.onward[id as usize] = end;
        }
        end != id
    }

    /// Where the usual steps from a state lead, as far as they are known.
    pub(super) fn end(&mut self, id: u32) -> u32 {
        let onward = |all: &[u32], id| all.get(id as usize).copied().filter(|&it| it != NOWHERE);
        let mut at = id;
        while let Some(next) = onward(&self.onward, at) {
            let further = onward(&self.onward, next).unwrap_or(next);
            self.onward[at as usize] = further;
            at = further;
        }
        at
    }

    /// The next states of this round.
    pub(super) fn take(&mut self, most: usize) -> Vec<u32> {
        self.due.drain(..most.min(self.due.len())).collect()
    }

    /// Returns whether there is anything in it.
    pub(super) fn begin_round(&mut self) -> bool {
        for id in std::mem::take(&mut self.next_round) {
            if std::mem::replace(&mut self.standings[id as usize], Standing::Due) != Standing::Due {
                self.due.push_back(id);
            }
        }
        (self.round, self.runs) = (self.round + 1, self.due.len());
        self.runs > 0
    }

    /// How many of this round's runs have ended or joined another, and how many there are.
    pub(super) fn runs(&self) -> (usize, usize) {
        (self.runs.saturating_sub(self.due.len()), self.runs)
    }

    pub(super) fn bytes(&self) -> usize {
        5 * self.standings.len() + 4 * (self.due.capacity() + self.next_round.len())
    }
}
