//! One line of history, and the part of the text that it comes from.

use std::rc::Rc;

use offerlab_model::{Action, Lanes};
use offerlab_resources::Name;
use offerlab_resources::notation::Escaped;

use crate::budget::{self, Budget};
use crate::resolve::Obstacle;
use crate::script::{Entry, Marker, Statement};
use crate::{Condition, Diagnostic, History, MessageRef, Moment, Step, limits};

#[derive(Clone, Debug)]
pub struct Branch {
    pub name: Name,
    /// The index of the branch that it leaves, and after which step.
    pub origin: Option<(usize, usize)>,
    pub checks: Vec<Check>,
    /// A `settle` stopped with messages in flight, because some rules never come to rest.
    pub is_restless: bool,
    /// It ends before its text does, because the scenario has passed one of its limits.
    pub passes_limit: bool,
    /// The work that went into the checks.
    pub(crate) checking: usize,
    pub(super) problem: Option<Problem>,
    /// With those that it shares with its origin.
    moments: Vec<Rc<Moment>>,
    pub(super) lines: Vec<Placed>,
    /// Its origin ends before the fork.
    unreached: bool,
}

/// Why a branch ends before its text does.
#[derive(Clone, Debug)]
pub(super) struct Problem {
    pub(super) diagnostic: Diagnostic,
    /// See [`Check::opened_line`]. It is 0 for a line that was added since.
    pub(super) opened_line: usize,
}

/// An entry, and which steps it stands for. One that the replay did not reach has none.
#[derive(Clone, Debug)]
pub(super) struct Placed {
    /// Shared, since the page copies a run for each step.
    pub(super) entry: Rc<Entry>,
    pub(super) steps: Option<(usize, usize)>,
}

/// The result of an `expect` line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Check {
    /// In [`Run::text`](crate::Run::text), as that is now.
    pub line: usize,
    /// In the text that was opened.
    pub opened_line: usize,
    /// The step after which it was checked.
    pub step: usize,
    /// The line, without its comment.
    pub text: String,
    /// What was found instead, if it does not hold.
    pub failure: Option<String>,
}

impl Branch {
    pub(super) fn trunk(name: Name, start: Rc<Moment>) -> Self {
        Self {
            name,
            origin: None,
            checks: Vec::new(),
            is_restless: false,
            passes_limit: false,
            checking: 0,
            problem: None,
            moments: vec![start],
            lines: Vec::new(),
            unreached: false,
        }
    }

    /// A branch that leaves this one, whose index is `index`, after `step`.
    pub(super) fn fork(&self, name: Name, index: usize, step: usize, reached: bool) -> Self {
        let moments = self.moments[..=step].to_vec();
        Self {
            origin: Some((index, step)),
            moments,
            unreached: !reached,
            ..Self::trunk(name, self.moments[0].clone())
        }
    }

    /// Writes the line that starts a new branch.
    pub(super) fn declare(&mut self, is_searched: bool) {
        let (word, statement) = match is_searched {
            true => (" searched 2", Statement::Searched(Lanes::ByOwner)),
            false => ("", Statement::Declaration),
        };
        let text = format!("branch {}{word}\n", Escaped(self.name));
        self.replay(Entry { lead: "\n".to_owned(), text, line: 0, statement }, Budget::default());
    }

    /// The start, and then the moment after each step.
    pub fn moments(&self) -> &History {
        &self.moments
    }

    pub fn last(&self) -> &Moment {
        &self.moments[self.len()]
    }

    /// How many steps it has.
    #[expect(clippy::len_without_is_empty, reason = "a branch always has its start")]
    pub fn len(&self) -> usize {
        self.moments.len() - 1
    }

    /// How many steps it shares with its origin.
    pub fn start(&self) -> usize {
        self.origin.map_or(0, |(_, step)| step)
    }

    /// Whether its text goes on past a step that was not possible.
    pub(crate) fn is_cut_short(&self) -> bool {
        self.unreached || self.problem.is_some()
    }

    pub(super) fn append(&mut self, entry: Entry, next: Moment) {
        self.lines.push(Placed { entry: entry.into(), steps: Some((self.len(), self.len() + 1)) });
        self.moments.push(Rc::new(next));
    }

    /// Takes over the lines of a fork from its own end.
    pub(super) fn extend(&mut self, fork: Self) {
        let added = |placed: Placed| Placed {
            entry: Entry { line: 0, ..Rc::unwrap_or_clone(placed.entry) }.into(),
            ..placed
        };
        self.lines.extend(fork.lines.into_iter().map(added));
        self.moments = fork.moments;
        self.is_restless |= fork.is_restless;
    }

    /// Adds an entry and carries it out, so long as the branch stays within `budget`.
    pub(super) fn replay(&mut self, entry: Entry, budget: Budget) {
        let before = self.len();
        let outcome = match &entry.statement {
            _ if self.is_cut_short() => Ok(()),
            &Statement::Searched(lanes) => {
                Rc::make_mut(&mut self.moments[before]).world.make_recur(lanes);
                Ok(())
            }
            Statement::Step(step) => self.take(step, budget),
            Statement::Settle(held) => self.settle(held, budget),
            Statement::Expect(condition) => self.check(condition, &entry, budget),
            _ => Ok(()),
        };
        if let Err(Obstacle { message, help, is_limit }) = outcome {
            self.passes_limit = is_limit;
            let first = entry.text.lines().next().unwrap_or_default();
            let column = first.chars().take_while(|c| c.is_whitespace()).count() + 1;
            let length = first.split(" #").next().unwrap_or_default().trim().chars().count();
            let diagnostic = Diagnostic { line: entry.line, column, length, message, help };
            self.problem = Some(Problem { diagnostic, opened_line: entry.line });
        }
        let steps = (!self.is_cut_short() || self.len() > before).then_some((before, self.len()));
        self.lines.push(Placed { entry: entry.into(), steps });
    }

    fn check(
        &mut self,
        condition: &Condition,
        entry: &Entry,
        budget: Budget,
    ) -> Result<(), Obstacle> {
        self.checking = self.checking.saturating_add(budget::checking(condition, self.last()));
        budget.allows_checks(self.checking)?;
        let failure = (!condition.holds(&self.moments)).then(|| condition.findings(&self.moments));
        let text = entry.text.split(" #").next().unwrap_or_default().trim().to_owned();
        self.checks.push(Check {
            line: entry.line,
            opened_line: entry.line,
            step: self.len(),
            text,
            failure,
        });
        Ok(())
    }

    fn take(&mut self, step: &Step, budget: Budget) -> Result<(), Obstacle> {
        budget.allows(self.len(), self.last())?;
        self.moments.push(Rc::new(Moment::after(&self.moments, step)?));
        Ok(())
    }

    fn settle(&mut self, held: &[MessageRef], budget: Budget) -> Result<(), Obstacle> {
        let start = self.len();
        loop {
            let now = self.last();
            if self.len() - start > limits::DELIVERIES_PER_SETTLE
                && now.world.schedulers().any(|scheduler| scheduler.rules.is_some())
            {
                // That is the scheduler's fault, not the text's, and a search can show it.
                self.is_restless = true;
                return Ok(());
            }
            let is_free = |&link: &_| {
                let head = now.world.queue(link).front();
                head.is_some_and(|head| {
                    !held.iter().any(|hold| hold.matches(link, head, &now.names))
                })
            };
            let link = now.world.busy_links().into_iter().find(is_free);
            match link.and_then(|link| now.describe(&Action::Deliver { link, position: 0 })) {
                Some(step) => self.take(&step, budget)?,
                None => return Ok(()),
            }
        }
    }

    /// Its markers, each with its step if the replay got there.
    pub(super) fn markers(&self) -> impl Iterator<Item = (Option<usize>, &Marker)> {
        self.lines.iter().filter_map(|placed| Some((self.step_of(placed), placed.marker()?)))
    }

    pub(super) fn step_of(&self, placed: &Placed) -> Option<usize> {
        let Statement::Marker { ahead, .. } = placed.entry.statement else { return None };
        placed.steps.map(|(step, _)| step.saturating_add(ahead).min(self.len()))
    }

    /// Where among the lines a marker for `step` goes, and that marker.
    pub(super) fn place(&self, step: usize, marker: Marker) -> (usize, Placed) {
        let index =
            self.lines.partition_point(|placed| placed.steps.is_some_and(|(_, end)| end <= step));
        let here = self
            .lines
            .get(index)
            .and_then(|placed| placed.steps)
            .map_or(step, |(start, _)| start.min(step));
        let entry = Entry::new(Statement::Marker { ahead: step - here, marker });
        (index, Placed { entry: entry.into(), steps: Some((here, here)) })
    }

    pub(super) fn mark(&mut self, step: usize, marker: Marker) {
        let (index, placed) = self.place(step, marker);
        self.lines.insert(index, placed);
    }
}

impl Placed {
    /// A line of the head of the text.
    pub(super) fn at_start(statement: Statement) -> Self {
        Self::of_head(Entry::new(statement))
    }

    pub(super) fn of_head(entry: Entry) -> Self {
        Self { entry: entry.into(), steps: Some((0, 0)) }
    }

    pub(super) fn marker(&self) -> Option<&Marker> {
        match &self.entry.statement {
            Statement::Marker { marker, .. } => Some(marker),
            _ => None,
        }
    }

    /// Removes the statement, and keeps the comments above it.
    pub(super) fn erase(&mut self) {
        let entry = Rc::make_mut(&mut self.entry);
        entry.text.clear();
        entry.statement = Statement::Declaration;
    }
}
