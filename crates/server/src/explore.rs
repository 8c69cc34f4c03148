//! `offerlab check FILE -- COMMAND`: a real program, started afresh for each plan of faults.
//!
//! Two runs without a fault give the goal. A third gives the points at which a fault fits, and each
//! run with a fault gives the points for one more. `docs/programs.md` is the manual.

mod cases;
mod menu;
mod pool;
mod processes;
mod program;
mod search;
mod strike;
mod trial;

use std::ffi::OsString;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

pub use offerlab_check::watch::Goal;
use offerlab_model::Release;
pub use search::explore;
pub use strike::Strike;

/// What to test, and how.
pub struct Setup<'a> {
    /// The scenario.
    pub text: &'a str,
    pub release: Option<Release>,
    pub command: &'a [OsString],
    /// How long a program may do nothing, in real time, before it counts as stuck.
    pub patience: Duration,
    /// The goal, where a run without faults does not show it.
    pub tasks: Option<usize>,
    /// Whether a task finishes once everything else is at rest.
    pub finishes_tasks: bool,
    /// Whether the program is started again when it exits, as under a supervisor.
    pub is_supervised: bool,
    /// How many copies of the program may exist at once.
    pub jobs: Option<usize>,
    pub time_limit: Option<Duration>,
    pub seed: u64,
    /// One plan to try, in place of the search.
    pub only: Option<&'a [Strike]>,
    /// Once it is set, every run ends and the results so far are returned.
    pub interrupt: &'a AtomicBool,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Progress {
    pub done: usize,
    /// It grows as runs show where more faults fit.
    pub planned: usize,
    pub found: usize,
}

/// Why nothing could be searched.
#[derive(Debug)]
pub enum Failure {
    /// With a sentence that has no closing mark.
    Setup(String),
    NeverSubscribed {
        why: String,
        output: String,
    },
    /// Without a fault, no task ran.
    NoTask {
        text: String,
        output: String,
    },
    /// Without a fault, it launched tasks without end.
    Restless {
        text: String,
        output: String,
    },
    /// Before the goal was known.
    CutShort,
}

#[derive(Debug)]
pub struct Report {
    pub goal: Goal,
    /// Whether the two runs without a fault reached the same.
    pub repeats_itself: bool,
    pub properties: Vec<Property>,
    pub coverage: Coverage,
    pub is_cut_short: bool,
}

impl Report {
    /// Whether some plan of faults was never run.
    pub fn has_plans_left(&self) -> bool {
        self.is_cut_short || self.coverage.unstarted > 0
    }
}

#[derive(Debug)]
pub struct Property {
    pub name: String,
    pub title: String,
    pub verdict: Verdict,
}

#[derive(Debug)]
pub enum Verdict {
    NothingFound,
    /// With a clause that says why.
    NotChecked(String),
    /// It makes no sense for this program, and nobody has asked for it by name.
    Inapplicable(String),
    /// One run violated it, and a second run with the same faults did not, or was never made.
    Unconfirmed(Finding),
    Violated(Finding),
}

#[derive(Debug)]
pub struct Finding {
    pub plan: Vec<Strike>,
    /// The run, as a scenario that opens on its decisive step.
    pub text: String,
    pub step: usize,
    pub why: String,
    /// In real time.
    pub took: Duration,
    /// The end of what the program wrote.
    pub output: String,
    /// The first fault of each other run that violated it, with how many did.
    pub others: Vec<(String, usize)>,
}

#[derive(Debug, Default)]
pub struct Coverage {
    pub runs: usize,
    /// By number of faults, from one: how many plans were tried, and how many there are.
    pub plans: Vec<(usize, usize)>,
    /// Where a first fault fits.
    pub points: usize,
    /// Each kind that was injected, by its name in `check faults`, with how often.
    pub kinds: Vec<(&'static str, usize)>,
    /// Kinds that the scenario names, and that fit nowhere.
    pub idle_kinds: Vec<&'static str>,
    /// Plans whose point did not come again.
    pub missed: usize,
    /// What the last of those could have named instead, as a sentence.
    pub alternatives: String,
    /// Runs in which the program made no call at all.
    pub unstarted: usize,
}
