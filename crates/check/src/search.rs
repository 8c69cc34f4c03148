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

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use offerlab_model::Action;
use offerlab_scenario::Run;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::coverage::Coverage;
use crate::space::{Choice, Rows, Scope, Space, Twins};
use crate::{Node, Options, Problem, Question};
use expand::{Chunk, Notes, Target};
use frontier::Frontier;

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
    /// With reductions, a bit for each actor on which no other has been seen to intrude.
    trusted: Option<u32>,
    /// Since the walk began, one of them has lost that trust.
    is_stale: bool,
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
            trusted: options.reductions.then(|| space.hurried_actors()),
            space,
            rows,
            frontier: Frontier::new(),
            is_stale: false,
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
        self.trusted.is_some()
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
            let batch = self.frontier.take(count.min(BATCH_STATES));
            count -= batch.len().max(1);
            if !batch.is_empty() {
                self.expand_all(&batch).into_iter().for_each(|chunk| self.take_in(chunk));
            } else if let Some(id) = self.quiet.pop_front() {
                self.judge_quiet(id);
            } else if !self.frontier.begin_round() {
                self.halt = Some(Halt::Exhausted);
                break;
            }
            if std::mem::take(&mut self.is_stale) {
                (self.frontier, self.quiet) = (Frontier::new(), VecDeque::new());
            }
            self.halt = self.halt.or(self.limit());
        }
        self.halt.is_none()
    }

    fn take_in(&mut self, Chunk { states, departures, bytes, notes }: Chunk) {
        self.take_notes(notes);
        let mut departures = departures.into_iter();
        for state in states {
            let mut reach = |target, is_usual| {
                let next = match target {
                    Target::Known(id) => id,
                    Target::New(row) => self.rows.add(&row, &bytes),
                };
                self.frontier.reach(next, state.id, is_usual);
                next
            };
            let usual = state.usual.map(|target| reach(target, true));
            departures.by_ref().take(state.departures).for_each(|target| _ = reach(target, false));
            let leads_on = usual.is_some_and(|next| self.frontier.lead_on(state.id, next));
            // Its parents are those of a walk that is about to begin again.
            if !self.is_stale && self.halt.is_none() {
                self.judge(state.id, state.hits, leads_on);
            }
            self.quiet.extend(state.is_quiet.then_some(state.id));
        }
    }

    fn take_notes(&mut self, notes: Notes) {
        self.cut = self.cut.max(notes.cut);
        self.distrust(notes.intruded);
        for taken in notes.taken {
            self.coverage.note(taken, self.space.sighting(taken.sighting));
        }
    }

    /// Returns whether that is news, so that all that rests on the trust must be done again.
    fn distrust(&mut self, actors: u32) -> bool {
        let Some(trusted) = self.trusted.as_mut().filter(|it| **it & actors != 0) else {
            return false;
        };
        *trusted &= !actors;
        (self.is_stale, self.marks) = (true, probe::Marks::default());
        true
    }

    /// The limit that has been reached, if any.
    fn limit(&mut self) -> Option<Halt> {
        self.space.settle();
        let own = self.frontier.bytes() + self.marks.bytes() + self.rows.bytes();
        if self.space.is_overgrown() {
            Some(Halt::Overgrown)
        } else if own + self.space.bytes() > self.most_bytes || self.rows.len() > i32::MAX as usize
        {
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

    /// The actions by which the search reached a state.
    fn path_to(&self, mut id: u32) -> Vec<Action> {
        let (mut actions, mut choices) = (Vec::new(), Vec::new());
        while id != 0 {
            let (parent, row, mut way) = (self.frontier.parent(id), self.rows.get(id), None);
            let from = self.rows.get(parent);
            self.each_successor(&from, &mut choices, &mut Notes::default(), |steps, next, _| {
                way = way.take().or_else(|| (*next == row).then(|| steps.to_vec()));
            });
            actions.extend(way.into_iter().flatten().rev().map(|it| self.space.action(it)));
            id = parent;
        }
        actions.reverse();
        actions
    }
}
