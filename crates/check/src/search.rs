//! Breadth first through the space, so that the first answer to each question is a shortest one.

mod endings;
mod hopes;
mod judge;
mod probe;
mod random;
mod shrink;

use std::rc::Rc;

use offerlab_model::Action;
use offerlab_scenario::Run;

use crate::coverage::Coverage;
use crate::space::{Choice, Rows, Scope, Space};
use crate::{Node, Problem, Question};

const UNREACHED: u32 = u32::MAX;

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
    scope: Scope,
    most_bytes: usize,
    /// The states that have been reached, in order, and by id the one before each.
    reached: Vec<u32>,
    parents: Vec<u32>,
    /// How many of them have been expanded, and where the next level of depth begins.
    expanded: usize,
    level_end: usize,
    depth: usize,
    open: Vec<Question>,
    found: Vec<Found>,
    marks: probe::Marks,
    is_out_of_memory: bool,
    cut: Cut,
    coverage: Coverage,
    /// Scratch space.
    row: Vec<u32>,
    next: Vec<u32>,
    choices: Vec<Choice>,
}

impl Search {
    /// With no reductions, from the run's cursor. It gives up at about `most_bytes` of memory.
    pub fn new(run: &Run, problem: Problem, most_bytes: usize) -> Self {
        let start = Node::start(run, &problem);
        let open = problem.questions.clone();
        let (mut space, mut rows) = (Space::new(Rc::new(problem), &start), Rows::default());
        rows.id(&space.row(&start));
        let mut search = Self {
            space,
            rows,
            scope: Scope::All,
            // Rows are addressed with 32 bits.
            most_bytes: most_bytes.min(u32::MAX as usize),
            reached: Vec::new(),
            parents: Vec::new(),
            expanded: 0,
            level_end: 0,
            depth: 0,
            open,
            found: Vec::new(),
            marks: probe::Marks::default(),
            is_out_of_memory: false,
            cut: Cut::None,
            coverage: Coverage::before(run),
            row: Vec::new(),
            next: Vec::new(),
            choices: Vec::new(),
        };
        search.begin(Scope::All);
        search
    }

    /// Starts again, leaving out orderings that cannot matter. What is known so far is kept.
    ///
    /// The user's own conditions can tell any two orderings apart, so with those it does nothing.
    pub fn reduce(&mut self) {
        if !self.is_reduced() && self.space.problem.asked_claims().next().is_none() {
            self.begin(Scope::Reduced { trusts_master: true });
        }
    }

    pub(crate) fn is_reduced(&self) -> bool {
        self.scope != Scope::All
    }

    fn begin(&mut self, scope: Scope) {
        (self.scope, self.reached, self.parents) = (scope, vec![0], vec![0]);
        (self.expanded, self.level_end, self.depth) = (0, 1, 0);
    }

    pub fn problem(&self) -> &Problem {
        &self.space.problem
    }

    pub fn found(&self) -> &[Found] {
        &self.found
    }

    /// How many states have been reached.
    pub fn states(&self) -> usize {
        self.reached.len()
    }

    /// Every state up to this many actions from the start has been judged.
    pub fn depth(&self) -> usize {
        self.depth
    }

    /// Every state within the bounds has been judged.
    pub fn is_exhausted(&self) -> bool {
        self.expanded == self.reached.len() && !self.is_out_of_memory
    }

    pub(crate) fn is_out_of_memory(&self) -> bool {
        self.is_out_of_memory
    }

    pub(crate) fn cut(&self) -> Cut {
        self.cut
    }

    pub(crate) fn coverage(&self) -> &Coverage {
        &self.coverage
    }

    /// Whether it gave up because timers or messages pile up without end.
    pub(crate) fn is_overgrown(&self) -> bool {
        self.space.is_overgrown()
    }

    pub(crate) fn has_open_questions(&self) -> bool {
        !self.open.is_empty()
    }

    /// Judges and expands up to `count` states. Returns whether there are more.
    pub fn advance(&mut self, count: usize) -> bool {
        for _ in 0..count {
            let Some(&id) = self.reached.get(self.expanded).filter(|_| !self.is_out_of_memory)
            else {
                return false;
            };
            if self.expanded == self.level_end {
                (self.depth, self.level_end) = (self.depth + 1, self.reached.len());
            }
            self.judge(id);
            self.expanded += 1;
            self.expand(id);
            self.check_memory();
        }
        self.expanded < self.reached.len() && !self.is_out_of_memory
    }

    fn expand(&mut self, id: u32) {
        self.rows.read(id, &mut self.row);
        self.choices.clear();
        self.space.choices(&self.row, self.scope, &mut self.choices);
        let trusts_master = self.scope == (Scope::Reduced { trusts_master: true })
            && self.space.is_master_up(&self.row);
        let follows_fault = self.space.has_spent_a_fault(&self.row);
        for &choice in &self.choices {
            self.space.step(&self.row, choice, &mut self.next);
            if trusts_master && !choice.is_fault && !self.space.is_master_up(&self.next) {
                return self.begin(Scope::Reduced { trusts_master: false });
            } else if self.space.retries(&self.next) > self.space.problem.retries {
                let is_faulty = self.space.has_spent_a_fault(&self.next);
                self.cut =
                    self.cut.max(if is_faulty { Cut::AfterFaults } else { Cut::WithoutFault });
                continue;
            }
            self.coverage.note(&self.space.sightings, choice.is_fault, follows_fault);
            let next = self.rows.id(&self.next) as usize;
            if self.parents.len() <= next {
                self.parents.resize(next + 1, UNREACHED);
            }
            if self.parents[next] == UNREACHED {
                self.parents[next] = id;
                self.reached.push(next as u32);
            }
        }
    }

    fn check_memory(&mut self) {
        let own = 4 * (self.reached.capacity() + self.parents.capacity()) + self.marks.bytes();
        self.is_out_of_memory |=
            own + self.rows.bytes() + self.space.bytes() > self.most_bytes || self.is_overgrown();
    }

    /// Each choice in a state, with the state that it leads to.
    fn successors(&mut self, id: u32, scope: Scope) -> Vec<(Choice, u32)> {
        let (row, mut choices) = (self.rows.get(id), Vec::new());
        self.space.choices(&row, scope, &mut choices);
        choices.into_iter().map(|choice| (choice, self.take(&row, choice))).collect()
    }

    fn take(&mut self, row: &[u32], choice: Choice) -> u32 {
        self.space.step(row, choice, &mut self.next);
        self.rows.id(&self.next)
    }

    /// The actions by which the search first reached a state.
    fn path_to(&mut self, mut id: u32) -> Vec<Action> {
        let mut actions = Vec::new();
        while id != 0 {
            let parent = self.parents[id as usize];
            let step =
                self.successors(parent, Scope::All).into_iter().find(|(_, next)| *next == id);
            actions.extend(step.map(|(choice, _)| self.space.action(choice)));
            id = parent;
        }
        actions.reverse();
        actions
    }
}
