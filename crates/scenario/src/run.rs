//! A scenario that has been replayed: its branches, and a cursor in one of them.

mod branch;
mod lines;
mod redesign;
mod release;
mod review;
mod searching;
mod text;

use std::rc::Rc;

use offerlab_model::{Cluster, Design, Release};
use offerlab_resources::Name;

pub use branch::{Branch, Check};
pub use redesign::Redesigned;
pub use searching::Discovery;

use branch::Problem;

use crate::blame::blame;
use crate::budget::Budget;
use crate::parse::read_back::read_back;
use crate::plan::Plan;
use crate::resolve::Obstacle;
use crate::script::{Entry, Marker, Statement};
use crate::{Diagnostic, History, Moment, Step, limits, parse};

#[derive(Clone, Debug)]
pub struct Run {
    cluster: Rc<Cluster>,
    plan: Rc<Plan>,
    /// Never empty. A branch comes after the one that it leaves.
    branches: Vec<Branch>,
    branch: usize,
    position: usize,
    /// The comments and blank lines at the end of the text.
    tail: String,
}

impl Run {
    /// Replays a scenario. A step that is not possible ends its branch: see [`Run::problems`].
    pub fn open(text: &str) -> Result<Self, Vec<Diagnostic>> {
        Self::open_on(text, None)
    }

    /// The same, as if its `mesos` line named this release.
    pub fn open_on(text: &str, release: Option<Release>) -> Result<Self, Vec<Diagnostic>> {
        let run = Self::open_for_programs(text, release)?;
        if run.cluster.frameworks.is_empty() {
            let help = "Add a line such as `framework shop role shop`.";
            return Err(vec![Diagnostic::at_line(1, "the cluster has no framework", help)]);
        }
        Ok(run)
    }

    /// The same for a cluster that real schedulers will join, which needs no framework of its own.
    pub fn open_for_programs(
        text: &str,
        release: Option<Release>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let mut script = parse::parse(text)?;
        if let Some(release) = release.filter(|it| *it != script.cluster.design.release) {
            script.cluster.design = Design::of(release).with_all(&script.settings);
            release::restate(&mut script.sections[0].1, release);
        }
        let start = Rc::new(Moment::start(&script.cluster));
        let mut run = Self {
            cluster: Rc::new(script.cluster),
            plan: Rc::new(script.plan),
            branches: Vec::new(),
            branch: 0,
            position: 0,
            tail: script.tail,
        };
        for (name, entries) in script.sections {
            let mut branch = run.begin_branch(name, &start);
            let budget = Budget::beside(&run.branches, branch.len(), branch.last());
            for entry in entries {
                let had_problem = branch.problem.is_some();
                branch.replay(entry, budget);
                if !had_problem {
                    run.blame_earlier_word(&mut branch);
                }
            }
            run.branches.push(branch);
        }
        (run.branch, run.position) = run.marked_cursor().unwrap_or((0, run.branches[0].len()));
        Ok(run)
    }

    /// If the branch's last line has failed, moves its problem to the likely cause.
    fn blame_earlier_word(&self, branch: &mut Branch) {
        let Some(problem) = &branch.problem else { return };
        let (mut entries, mut origin) = (Vec::new(), branch.origin);
        entries.extend(branch.lines.iter().rev().map(|placed| &*placed.entry));
        let mut shared = usize::MAX;
        while let Some((index, step)) = origin {
            shared = shared.min(step);
            let lines = self.branches[index].lines.iter().rev();
            let before = lines.filter(|placed| placed.steps.is_some_and(|(_, end)| end <= shared));
            entries.extend(before.map(|placed| &*placed.entry));
            origin = self.branches[index].origin;
        }
        entries.reverse();
        if let Some(diagnostic) = blame(&self.cluster, &entries, &problem.diagnostic) {
            branch.problem = Some(Problem { opened_line: diagnostic.line, diagnostic });
        }
    }

    /// The branch and position that the `cursor` line of the opened text stands for.
    fn marked_cursor(&self) -> Option<(usize, usize)> {
        let (home, step, _, Marker::Cursor(named)) =
            self.marked(|marker| matches!(marker, Marker::Cursor(_)))?
        else {
            return None;
        };
        let branch = self.branches.iter().position(|it| Some(it.name) == named).unwrap_or(home);
        Some((branch, step.min(self.branches[branch].len())))
    }

    /// A branch with no lines yet, at its `fork` if it has one.
    fn begin_branch(&self, name: Name, start: &Rc<Moment>) -> Branch {
        match self.marked(|marker| matches!(marker, Marker::Fork(fork) if *fork == name)) {
            Some((parent, step, reached, _)) => {
                self.branches[parent].fork(name, parent, step, reached)
            }
            None => Branch::trunk(name, start.clone()),
        }
    }

    /// The branch and step of the first such marker, and whether the replay got that far.
    fn marked(&self, which: impl Fn(&Marker) -> bool) -> Option<(usize, usize, bool, Marker)> {
        self.branches.iter().enumerate().find_map(|(index, branch)| {
            let (step, marker) = branch.markers().find(|(_, marker)| which(marker))?;
            Some((index, step.unwrap_or(branch.len()), step.is_some(), marker.clone()))
        })
    }

    /// For steps from the cursor.
    fn budget(&self) -> Budget {
        Budget::beside(&self.branches, self.position, self.now())
    }

    pub fn cluster(&self) -> &Rc<Cluster> {
        &self.cluster
    }

    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    pub fn branches(&self) -> &[Branch] {
        &self.branches
    }

    /// The index of the branch that the cursor is in.
    pub fn branch_index(&self) -> usize {
        self.branch
    }

    pub fn branch(&self) -> &Branch {
        &self.branches[self.branch]
    }

    /// How many steps lie before the cursor.
    pub fn position(&self) -> usize {
        self.position
    }

    /// The moments up to the cursor.
    pub fn history(&self) -> &History {
        &self.branch().moments()[..=self.position]
    }

    pub fn now(&self) -> &Rc<Moment> {
        &self.branch().moments()[self.position]
    }

    /// Why branches end before their text does. Their lines are those of [`Run::text`].
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.branches.iter().filter_map(|branch| Some(&branch.problem.as_ref()?.diagnostic))
    }

    /// Moves the cursor, as near as there is a branch and a step.
    pub fn go_to(&mut self, branch: usize, position: usize) {
        self.branch = branch.min(self.branches.len() - 1);
        self.position = position.min(self.branch().len());
        self.renumber();
    }

    /// The next step of this branch, or past its end the next delivery.
    pub fn next_step(&self) -> Option<Step> {
        match self.branch().moments().get(self.position + 1) {
            Some(next) => next.step.clone(),
            None => self.now().next_delivery(),
        }
    }

    /// Refuses a step that the text could not hold, as [`Run::act`] would.
    pub fn check_writable(&self, step: &Step) -> Result<(), Obstacle> {
        read_back(step, &self.cluster).map(drop)
    }

    /// Takes a step at the cursor. In the past, a step that was not taken before starts a branch.
    pub fn act(&mut self, step: &Step) -> Result<(), Obstacle> {
        let step = &read_back(step, &self.cluster)?;
        let takes_it = |&index: &usize| {
            let moments = self.branches[index].moments().get(self.position..).unwrap_or_default();
            matches!(moments, [now, next, ..] if Rc::ptr_eq(now, self.now()) && next.step.as_ref() == Some(step))
        };
        match [self.branch].into_iter().chain(0..self.branches.len()).find(takes_it) {
            Some(branch) => self.go_to(branch, self.position + 1),
            None => {
                let next = Moment::after(self.history(), step)?;
                self.writable_branch()?.append(Entry::new(Statement::Step(step.clone())), next);
                self.position += 1;
                self.renumber();
            }
        }
        Ok(())
    }

    /// Takes the steps and `settle` lines of this text at the cursor: all of them, or none.
    pub fn play(&mut self, text: &str) -> Result<(), Diagnostic> {
        let mut trial = self.branch().fork(self.branch().name, self.branch, self.position, true);
        let budget = self.budget();
        for entry in parse::sequel(text, &self.cluster)?.0 {
            if !matches!(entry.statement, Statement::Step(_) | Statement::Settle(_)) {
                let help = "Put it in the scenario's own text.";
                return Err(Diagnostic::at_line(entry.line, "this is not a step", help));
            }
            trial.replay(entry, budget);
            if let Some(Problem { diagnostic, .. }) = &trial.problem {
                // Only these lines, since the others are not in the text that the caller gave.
                let entries: Vec<_> = trial.lines.iter().map(|placed| &*placed.entry).collect();
                return Err(
                    blame(&self.cluster, &entries, diagnostic).unwrap_or(diagnostic.clone())
                );
            }
        }
        if trial.len() > self.position {
            let branch = self.writable_branch();
            branch.map_err(|why| Diagnostic::at_line(1, why.message, why.help))?.extend(trial);
            self.go_to(self.branch, usize::MAX);
        }
        Ok(())
    }

    /// Goes to the end of the branch, or from its end delivers until nothing is in flight.
    pub fn run_to_end(&mut self) -> Result<(), Obstacle> {
        if self.position == self.branch().len() && self.now().next_delivery().is_some() {
            let budget = self.budget();
            self.writable_branch()?.replay(Entry::new(Statement::Settle(Vec::new())), budget);
        }
        self.go_to(self.branch, usize::MAX);
        Ok(())
    }

    /// The branch that ends at the cursor: this one, or else a new one.
    fn writable_branch(&mut self) -> Result<&mut Branch, Obstacle> {
        self.budget().allows(self.position, self.now())?;
        if self.position < self.branch().len() || self.branch().is_cut_short() {
            self.fork(self.unused_name(), false)?;
        }
        Ok(&mut self.branches[self.branch])
    }

    /// Starts a branch at the cursor, and goes there. If `name` is taken, it gets a letter instead.
    ///
    /// `is_searched` says that its steps come from a search: see `World::make_recur`.
    pub fn fork(&mut self, name: Name, is_searched: bool) -> Result<(), Obstacle> {
        if self.branches.len() >= limits::BRANCHES {
            let message = format!("a scenario is limited to {} branches", limits::BRANCHES);
            return Err(Obstacle::new(message, "Remove some from its text."));
        }
        let is_taken = self.branches.iter().any(|branch| branch.name == name);
        let (name, parent) =
            (if is_taken { self.unused_name() } else { name }, self.owner(self.position));
        self.branches[parent].mark(self.position, Marker::Fork(name));
        let mut branch = self.branches[parent].fork(name, parent, self.position, true);
        branch.declare(is_searched);
        self.branch = self.branches.len();
        self.branches.push(branch);
        self.renumber();
        Ok(())
    }

    /// The branch in whose text a step of the current branch stands.
    fn owner(&self, step: usize) -> usize {
        let mut index = self.branch;
        while let Some((parent, _)) =
            self.branches[index].origin.filter(|(_, start)| step <= *start)
        {
            index = parent;
        }
        index
    }

    /// B to Z, then A2 and so on.
    fn unused_name(&self) -> Name {
        let names = (0..).map(|n: u32| {
            let letter = char::from(b'A' + (n % 26) as u8);
            Name::new(&if n < 26 { letter.to_string() } else { format!("{letter}{}", n / 26 + 1) })
        });
        let mut unused =
            names.filter(|name| self.branches.iter().all(|branch| branch.name != *name));
        unused.next().unwrap_or(self.branch().name)
    }
}
