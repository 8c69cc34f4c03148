//! The walk through the space. Threads expand a batch of states, and the results are then taken in
//! one after the other, so the walk is the same for any number of threads.

mod endings;
mod expand;
mod frontier;
mod hopes;
mod judge;
mod nearest;
mod probe;
mod random;
mod shrink;
mod steps;
mod ways;

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use offerlab_model::{Action, World};
use offerlab_scenario::Run;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::coverage::Coverage;
use crate::space::{Choice, Rows, Scope, Space, Twins};
use crate::{Node, Options, Problem, Question};
use expand::{Chunk, Edge, Target};
use frontier::Frontier;
use steps::Notes;
use ways::{Origin, Ways};

const BATCH_STATES: usize = 8192;

/// A run that answers a question: a counterexample, or an example of what is possible.
#[derive(Clone, Debug)]
pub struct Found {
    pub question: Question,
    pub actions: Vec<Action>,
    pub is_shortest: bool,
    /// For an ending, what the scheduler has seen.
    pub view: Vec<String>,
}

/// Which runs were not followed, because a scheduler retried too often in them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Cut {
    #[default]
    None,
    AfterFaults,
    /// Even one with no fault, so the scheduler's ordinary work is not covered.
    WithoutFault,
}

pub struct Search {
    space: Space,
    /// Also the states that only a probe has met. The start is 0.
    rows: Rows,
    frontier: Frontier,
    ways: Ways,
    /// The states to expand again, now that a hazard is known to lie ahead of them.
    stale: VecDeque<u32>,
    is_reduced: bool,
    twins: Twins,
    pool: Option<ThreadPool>,
    most_bytes: usize,
    /// While it is there, even a long probe heeds it.
    stop: Option<Arc<AtomicBool>>,
    /// The quiet states of this round, which are judged at its end.
    quiet: VecDeque<u32>,
    open: Vec<Question>,
    found: Vec<Found>,
    marks: probe::Marks,
    halt: Option<Halt>,
    cut: Cut,
    coverage: Coverage,
}

/// Why a search has ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Halt {
    Exhausted,
    Stopped,
    OutOfMemory,
    /// Timers or messages pile up without end.
    Overgrown,
}

impl Search {
    /// From the run's cursor.
    pub fn new(run: &Run, problem: Problem, options: Options) -> Self {
        let twins = if options.reductions { Twins::of(run, &problem) } else { Twins::default() };
        let mut start = Node::start(run, &problem);
        start.budget.twins = twins.among(u32::MAX);
        let open = problem.questions.clone();
        let space = Space::new(problem, &start);
        let rows = Rows::starting_with(&space.row(&start));
        // Where there are no threads to be had, the caller's does the work.
        let pool = || ThreadPoolBuilder::new().num_threads(options.threads).build().ok();
        Self {
            space,
            rows,
            frontier: Frontier::new(),
            ways: Ways::default(),
            stale: VecDeque::new(),
            is_reduced: options.reductions,
            twins,
            pool: (options.threads > 1).then(pool).flatten(),
            most_bytes: options.most_bytes,
            stop: None,
            quiet: VecDeque::new(),
            open,
            found: Vec::new(),
            marks: probe::Marks::default(),
            halt: None,
            cut: Cut::None,
            coverage: Coverage::before(run),
        }
    }

    pub(crate) fn is_reduced(&self) -> bool {
        self.is_reduced
    }

    pub fn problem(&self) -> &Problem {
        &self.space.problem
    }

    pub fn found(&self) -> &[Found] {
        &self.found
    }

    /// How many states have been reached.
    pub fn states(&self) -> usize {
        self.frontier.reached
    }

    /// The states reached in which nothing is in flight. The reductions skip none that matters.
    pub fn quiet_worlds(&self) -> impl Iterator<Item = World> {
        let reached = (0..self.rows.len() as u32).filter(|&id| self.frontier.has_reached(id));
        let quiet = reached.map(|id| self.rows.get(id)).filter(|row| self.space.is_quiet(row));
        quiet.map(|row| self.space.node(&row).world)
    }

    /// Every run with fewer departures than this has been judged. Without reductions, each action is one.
    pub fn rounds(&self) -> usize {
        self.frontier.round
    }

    /// How many runs of the present round are done, and how many it has.
    pub(crate) fn runs(&self) -> (usize, usize) {
        self.frontier.runs()
    }

    /// Every state within the bounds has been judged.
    pub fn is_exhausted(&self) -> bool {
        self.halt == Some(Halt::Exhausted)
    }

    pub(crate) fn halt(&self) -> Option<Halt> {
        self.halt
    }

    pub(crate) fn cut(&self) -> Cut {
        self.cut
    }

    pub(crate) fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    pub(crate) fn has_open_questions(&self) -> bool {
        !self.open.is_empty()
    }

    /// Does `work`, which ends early, and for good, once `stop` is set.
    pub(crate) fn heeding<T>(
        &mut self,
        stop: &Arc<AtomicBool>,
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.stop = Some(stop.clone());
        let result = work(self);
        self.stop = None;
        result
    }

    /// Judges and expands up to `count` states, but ends with the batch that finds something.
    /// Returns whether there are more.
    pub fn advance(&mut self, mut count: usize) -> bool {
        let found = self.found.len();
        while count > 0 && self.halt.is_none() && self.found.len() == found {
            let (most, is_again) = (count.min(BATCH_STATES), !self.stale.is_empty());
            let batch = match is_again {
                true => self.stale.drain(..most.min(self.stale.len())).collect(),
                false => self.frontier.take(most),
            };
            count -= batch.len().max(1);
            if !batch.is_empty() {
                self.expand_all(&batch).into_iter().for_each(|it| self.take_in(it, is_again));
            } else if let Some(id) = self.quiet.pop_front() {
                self.judge_quiet(id);
            } else {
                self.stale = self.ways.spread().into();
                if self.stale.is_empty() && !self.frontier.begin_round() {
                    self.halt = Some(Halt::Exhausted);
                    break;
                }
            }
            self.halt = self.halt.or(self.limit());
        }
        self.halt.is_none()
    }

    fn take_in(&mut self, Chunk { states, edges, bytes, notes }: Chunk, is_again: bool) {
        self.take_notes(notes);
        let mut edges = edges.into_iter();
        for state in states {
            let mut usual = None;
            for Edge { target, is_usual, is_timer } in edges.by_ref().take(state.edges) {
                let next = match target {
                    Target::Known(id) => id,
                    Target::New(row) => self.rows.add(&row, &bytes),
                };
                let is_parent = self.frontier.reach(next, is_usual);
                let is_same = |it: Origin| (it.state, it.is_timer) == (state.id, is_timer);
                let is_known = || is_again && self.ways.origins(next).any(is_same);
                if is_parent || (self.is_reduced && !is_known()) {
                    self.ways.add(next, Origin { state: state.id, is_timer }, is_parent);
                }
                usual = usual.or(is_usual.then_some(next));
            }
            if self.is_reduced {
                self.ways.warn(state.id, state.hazards);
            }
            if !is_again && self.halt.is_none() {
                let leads_on = usual.is_some_and(|next| self.frontier.lead_on(state.id, next));
                self.judge(state.id, state.hits, leads_on);
                self.quiet.extend(state.is_quiet.then_some(state.id));
            }
        }
    }

    fn take_notes(&mut self, notes: Notes) {
        self.cut = self.cut.max(notes.cut);
        for taken in notes.taken {
            self.coverage.note(taken, self.space.sighting(taken.sighting));
        }
    }

    /// The limit that has been reached, if any.
    fn limit(&mut self) -> Option<Halt> {
        self.space.settle();
        let is_full = self.rows.len() >= i32::MAX as usize || self.ways.is_full();
        let own =
            self.frontier.bytes() + self.ways.bytes() + self.marks.bytes() + self.rows.bytes();
        if own + self.space.bytes() > self.most_bytes {
            self.space.forget_steps_beyond(self.most_bytes / 10);
        }
        if self.space.is_overgrown() {
            Some(Halt::Overgrown)
        } else if own + self.space.bytes() > self.most_bytes || is_full {
            Some(Halt::OutOfMemory)
        } else {
            self.stop.as_ref().filter(|it| it.load(Ordering::Relaxed)).map(|_| Halt::Stopped)
        }
    }

    /// Each choice in a state, with the state that it leads to.
    fn successors(&mut self, id: u32, scope: Scope) -> Vec<(Choice, u32)> {
        let (row, mut choices) = (self.rows.get(id), Vec::new());
        self.space.choices(&row, scope, &mut choices);
        choices.into_iter().map(|choice| (choice, self.take(&row, choice))).collect()
    }

    fn take(&mut self, row: &[u32], choice: Choice) -> u32 {
        self.rows.id(&self.space.step(row, choice).row)
    }
}
