//! The plans that are still to be tried: every single fault, then every pair, then a sample.

use std::collections::{BTreeSet, HashSet, VecDeque};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::rc::Rc;

use offerlab_check::watch::fits;
use offerlab_scenario::plan::{Allowance, FaultKind};

use crate::explore::trial::Outcome;
use crate::explore::{Coverage, Progress, Setup, Strike};

/// Up to so many faults, every plan is tried. Beyond that, each plan goes on in one random way.
const EXHAUSTIVE_FAULTS: usize = 2;

/// A plan that has been run, and one more fault.
type Sequel = (Rc<[Strike]>, Strike);

pub(super) struct Agenda {
    allowances: Vec<Allowance>,
    seed: u64,
    first: Option<Vec<Strike>>,
    is_single_plan: bool,
    /// By number of faults, from one.
    waiting: Vec<VecDeque<Sequel>>,
    /// The same: how many have been tried, and how many there are.
    plans: Vec<(usize, usize)>,
    runs: usize,
    points: usize,
    missed: usize,
    unstarted: usize,
    alternatives: String,
    injected: [usize; FaultKind::ALL.len()],
    fitting: BTreeSet<&'static str>,
}

impl Agenda {
    pub(super) fn new(setup: &Setup, allowances: Vec<Allowance>) -> Self {
        Self {
            allowances,
            seed: setup.seed,
            first: Some(setup.only.unwrap_or_default().to_vec()),
            is_single_plan: setup.only.is_some(),
            waiting: Vec::new(),
            plans: Vec::new(),
            runs: 0,
            points: 0,
            missed: 0,
            unstarted: 0,
            alternatives: String::new(),
            injected: [0; _],
            fitting: BTreeSet::new(),
        }
    }

    /// With whether one more fault may follow it.
    pub(super) fn next(&mut self) -> Option<(Vec<Strike>, bool)> {
        let plan = self.first.take().or_else(|| {
            let (start, strike) = self.waiting.iter_mut().find_map(VecDeque::pop_front)?;
            Some([&*start, &[strike]].concat())
        })?;
        let most: usize = self.allowances.iter().map(|it| usize::from(it.count)).sum();
        let has_sequels = !self.is_single_plan && plan.len() < most;
        Some((plan, has_sequels))
    }

    pub(super) fn count_run(&mut self, outcome: &Outcome) {
        self.runs += 1;
        self.unstarted += usize::from(outcome.is_void);
    }

    pub(super) fn take(&mut self, plan: &[Strike], outcome: &Outcome) {
        if let Some((tried, _)) = plan.len().checked_sub(1).and_then(|at| self.plans.get_mut(at)) {
            *tried += 1;
        }
        outcome.kinds.iter().for_each(|&kind| self.injected[kind as usize] += 1);
        if outcome.kinds.len() < plan.len() && !outcome.is_void {
            self.missed += 1;
            self.alternatives.clone_from(&outcome.alternatives);
        }
        let is_allowed = |kind| fits(&self.allowances, outcome.kinds.iter().copied().chain([kind]));
        let mut sequels: Vec<_> =
            outcome.sequels.iter().filter(|(_, kind)| is_allowed(*kind)).collect();
        self.fitting.extend(sequels.iter().map(|(_, kind)| kind.as_str()));
        // The same seed gives a plan the same sequels, in whatever order the runs end.
        let mut random = fastrand::Rng::with_seed(
            BuildHasherDefault::<DefaultHasher>::default().hash_one((self.seed, plan)),
        );
        if plan.is_empty() {
            self.points =
                sequels.iter().map(|(strike, _)| &strike.point).collect::<HashSet<_>>().len();
            // A finding is the first that is seen, and a failed speculation is the one to show.
            sequels.sort_by_key(|(strike, _)| strike.fault != "drop");
        } else if plan.len() >= EXHAUSTIVE_FAULTS {
            sequels = random.choice(sequels).into_iter().collect();
        }
        if self.waiting.len() == plan.len() && !sequels.is_empty() {
            self.waiting.push(VecDeque::new());
            self.plans.push((0, 0));
        }
        let (Some(waiting), start) = (self.waiting.get_mut(plan.len()), Rc::<[Strike]>::from(plan))
        else {
            return;
        };
        self.plans[plan.len()].1 += sequels.len();
        for (strike, _) in sequels {
            waiting.push_back((start.clone(), strike.clone()));
            // There are too many pairs for most budgets, so any part of them is a fair sample.
            if !plan.is_empty() {
                waiting.swap(random.usize(..waiting.len()), waiting.len() - 1);
            }
        }
    }

    pub(super) fn progress(&self) -> Progress {
        let (done, planned) =
            self.plans.iter().fold((0, 0), |sum, level| (sum.0 + level.0, sum.1 + level.1));
        Progress { done, planned, found: 0 }
    }

    pub(super) fn coverage(self, earlier_runs: usize) -> Coverage {
        let kinds = FaultKind::ALL.iter().map(|kind| kind.as_str()).zip(self.injected);
        let named = self
            .allowances
            .iter()
            .filter(|it| it.count > 0 && !self.is_single_plan)
            .flat_map(|it| &it.kinds);
        Coverage {
            runs: earlier_runs + self.runs,
            points: self.points,
            kinds: kinds.filter(|(_, count)| *count > 0).collect(),
            idle_kinds: named
                .map(|kind| kind.as_str())
                .filter(|kind| !self.fitting.contains(kind))
                .collect(),
            missed: self.missed,
            unstarted: self.unstarted,
            alternatives: self.alternatives,
            plans: self.plans,
        }
    }
}
