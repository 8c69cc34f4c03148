//! How far one search has come, and what can be said if it ends there.

use offerlab_wire::Round;

use crate::Search;
use crate::search::{Cut, Halt};
use crate::words::count;

#[derive(Default)]
pub(crate) struct Progress {
    pub(crate) states: usize,
    pub(crate) cut: Cut,
    pub(crate) halt: Option<Halt>,
    pub(crate) random_runs: Option<u64>,
    rounds: usize,
    runs: (usize, usize),
    /// With reductions, where rounds count faults and reorderings and not actions.
    most_faults: Option<usize>,
}

impl Progress {
    pub(crate) fn follow(&mut self, search: &Search, most_faults: usize) {
        self.states =
            if self.random_runs.is_some() { search.states_met() } else { search.states() };
        (self.cut, self.halt) = (search.cut(), search.halt());
        (self.rounds, self.runs) = (search.rounds(), search.runs());
        self.most_faults = search.is_reduced().then_some(most_faults);
    }

    pub(crate) fn is_exhausted(&self) -> bool {
        self.halt == Some(Halt::Exhausted)
    }

    /// Whether every run was followed, but for those that `tolerated` allows to be cut.
    pub(crate) fn covers(&self, tolerated: Cut) -> bool {
        self.is_exhausted() && self.cut <= tolerated
    }

    /// The runs that have all been judged, as in "no violation with …".
    pub(crate) fn covered(&self) -> Option<String> {
        Some(self.runs_of(self.rounds.checked_sub(1)?))
    }

    /// The round that is under way.
    pub(crate) fn round(&self) -> Option<Round> {
        let (done, runs) = self.runs;
        (self.random_runs.is_none() && !self.is_exhausted()).then(|| Round {
            bound: self.runs_of(self.rounds),
            done,
            runs,
        })
    }

    fn runs_of(&self, round: usize) -> String {
        let Some(faults) = self.most_faults.map(|most| most.min(round)) else {
            return format!("up to {}", count(round as u64, "action", "actions"));
        };
        let reorderings = match round - faults {
            0 => "no reordering".to_owned(),
            some => format!("up to {}", count(some as u64, "reordering", "reorderings")),
        };
        match faults {
            0 => format!("no fault and {reorderings}"),
            _ => format!("{} and {reorderings}", count(faults as u64, "fault", "faults")),
        }
    }
}
