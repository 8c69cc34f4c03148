//! The same scenario under another design, followed as closely as that design allows.

mod wording;

use std::rc::Rc;

use offerlab_model::{Action, Cluster, Design, Map};

use super::branch::Placed;
use super::{Branch, Run, release};
use crate::budget::Budget;
use crate::script::{Entry, Marker, Statement};
use crate::{Moment, Step, Verb, print, resolve};

/// A run, and what it could not repeat of the one that it was made from.
#[derive(Clone, Debug)]
pub struct Redesigned {
    pub run: Run,
    /// By branch: each step that was not possible, after how many steps. The text keeps it as a comment.
    pub skipped: Vec<Vec<(usize, Step)>>,
}

impl Run {
    /// Replays every branch under `design`.
    ///
    /// Another design sends other messages. So a delivery first takes along whatever is ahead of
    /// its message, and wherever this run had nothing in flight, the new one settles too.
    /// The author's words are labelled with the design that they were written for.
    pub fn under(&self, design: Design) -> Redesigned {
        let cluster = Rc::new(Cluster { design, ..Cluster::clone(&self.cluster) });
        let start = Rc::new(Moment::start(&cluster));
        let mut run = Self { cluster, branches: Vec::new(), ..self.clone() };
        let mut skipped: Vec<Vec<_>> = Vec::new();
        // For each fork, how many skipped steps stand above it in the text.
        let mut above = Map::new();
        for old in &self.branches {
            let mut branch = run.begin_branch(old.name, &start);
            let inherited = branch.origin.map(|(parent, _)| skipped[parent].clone());
            let mut missed = inherited.unwrap_or_default();
            let before = missed.partition_point(|(at, _)| *at < branch.start());
            missed.truncate(before.max(above.get(&old.name).copied().unwrap_or(0)));
            let budget = Budget::beside(&run.branches, branch.len(), branch.last());
            let mut setting = (old.origin.is_none() && !design.is_shipped()).then_some(design);
            let head = old.lines.iter().take_while(|it| it.entry.statement.is_head());
            let mut head: Vec<_> = head.map(|placed| Entry::clone(&placed.entry)).collect();
            let steps = &old.lines[head.len()..];
            if old.origin.is_none() && design.release != self.cluster.design.release {
                release::restate(&mut head, design.release);
            }
            let head: Vec<_> = head.into_iter().map(Placed::of_head).collect();
            for placed in head.iter().chain(steps) {
                // Below the last declaration, where it cannot come after a step.
                let is_head = placed.entry.statement.is_head();
                if let Some(design) = setting.take_if(|_| !is_head) {
                    branch.replay(design_line(design), budget);
                }
                if let Some(Marker::Fork(name)) = placed.marker() {
                    above.insert(*name, missed.len());
                }
                let entry = wording::carried(&placed.entry, self, design);
                missed.extend(branch.follow(entry, placed, old, budget));
            }
            setting.into_iter().for_each(|design| branch.replay(design_line(design), budget));
            run.branches.push(branch);
            skipped.push(missed);
        }
        let is_at_end = self.position == self.branch().len();
        run.go_to(self.branch, if is_at_end { usize::MAX } else { self.position });
        Redesigned { run, skipped }
    }
}

fn design_line(design: Design) -> Entry {
    let text = format!("design {}\n", print::Settings(design));
    Entry { lead: String::new(), text, line: 0, statement: Statement::Design }
}

impl Branch {
    /// Repeats one line of `old` as `entry`, and returns its step if that is not possible here.
    fn follow(
        &mut self,
        mut entry: Entry,
        placed: &Placed,
        old: &Self,
        budget: Budget,
    ) -> Option<(usize, Step)> {
        let step = match &placed.entry.statement {
            Statement::Step(step) => step,
            // What a search has found under one design says nothing of another.
            Statement::Design
            | Statement::Marker { marker: Marker::Cursor(_) | Marker::Found(_), .. } => {
                let comment = entry.text.find(" #").map_or("", |at| &entry.text[at + 1..]);
                (entry.text, entry.statement) = (comment.to_owned(), Statement::Declaration);
                self.replay(entry, budget);
                return None;
            }
            _ => {
                self.replay(entry, budget);
                return None;
            }
        };
        while let Some(ahead) = self.in_the_way_of(step).filter(|_| !self.is_cut_short()) {
            self.replay(Entry::new(Statement::Step(ahead)), budget);
        }
        let missed = Moment::after(self.moments(), step).is_err();
        if missed {
            entry.text = entry.text.lines().map(|line| format!("# {line}\n")).collect();
            entry.text.insert_str(0, "# Not possible under this design:\n");
            entry.statement = Statement::Declaration;
        }
        let at = self.len();
        self.replay(entry, budget);
        let was_quiet = |(_, end): (usize, usize)| old.moments()[end].next_delivery().is_none();
        if placed.steps.is_some_and(was_quiet) && self.last().next_delivery().is_some() {
            self.replay(Entry::new(Statement::Settle(Vec::new())), budget);
        }
        missed.then(|| (at, step.clone()))
    }

    /// The delivery that must come before this one can.
    fn in_the_way_of(&self, step: &Step) -> Option<Step> {
        let Step::Message { verb: Verb::Deliver, message } = step else { return None };
        let (now, link) = (self.last(), message.link);
        resolve::position(now, message).filter(|&at| at >= now.world.deliverable(link))?;
        now.describe(&Action::Deliver { link, position: 0 })
    }
}
