//! The words that a run's author adds to its text.

use std::rc::Rc;

use offerlab_model::Design;

use super::Run;
use super::branch::Placed;
use crate::limits;
use crate::plan::Plan;
use crate::script::{Marker, Statement};

impl Run {
    fn statements(&self) -> impl Iterator<Item = &Statement> {
        self.branches.iter().flat_map(|branch| &branch.lines).map(|line| &line.entry.statement)
    }

    pub fn title(&self) -> Option<&str> {
        self.statements().find_map(|statement| match statement {
            Statement::Title(title) if !title.is_empty() => Some(title.as_str()),
            _ => None,
        })
    }

    /// The `description` lines, joined by line ends.
    pub fn description(&self) -> String {
        let lines = self.statements().filter_map(|statement| match statement {
            Statement::Description(line) => Some(line.as_str()),
            _ => None,
        });
        lines.collect::<Vec<_>>().join("\n")
    }

    /// The design that this one is argued against. With no `rival` line, its release as it shipped.
    pub fn rival(&self) -> Design {
        let stated = self.statements().find_map(|statement| match statement {
            Statement::Rival(Some(changes)) => Some(changes.applied_to(self.cluster.design)),
            _ => None,
        });
        stated.unwrap_or(self.cluster.design.shipped())
    }

    pub fn set_title(&mut self, title: &str) {
        let statements = lines_of(title).take(1).map(Statement::Title).collect();
        self.replace(|statement| matches!(statement, Statement::Title(_)), statements);
    }

    pub fn set_description(&mut self, description: &str) {
        let statements = lines_of(description).map(Statement::Description).collect();
        self.replace(|statement| matches!(statement, Statement::Description(_)), statements);
    }

    /// Replaces the `check` lines. The new ones go below the declarations.
    pub fn set_plan(&mut self, plan: Plan) {
        self.replace(|statement| matches!(statement, Statement::Check), Vec::new());
        let mut placed = Placed::at_start(Statement::Check);
        Rc::make_mut(&mut placed.entry).text = plan.to_string();
        let lines = &mut self.branches[0].lines;
        lines
            .insert(lines.iter().take_while(|line| line.entry.statement.is_head()).count(), placed);
        self.plan = Rc::new(plan);
        self.renumber();
    }

    /// Puts the new lines below the first line and the title.
    fn replace(&mut self, is_old: fn(&Statement) -> bool, statements: Vec<Statement>) {
        for lines in self.branches.iter_mut().map(|branch| &mut branch.lines) {
            lines.iter_mut().filter(|line| is_old(&line.entry.statement)).for_each(Placed::erase);
            lines.retain(|line| !line.entry.text.is_empty() || !line.entry.lead.is_empty());
        }
        let lines = &mut self.branches[0].lines;
        let at = 1 + usize::from(matches!(
            lines.get(1).map(|line| &line.entry.statement),
            Some(Statement::Title(_))
        ));
        lines.splice(at..at, statements.into_iter().map(Placed::at_start));
        self.renumber();
    }

    /// The author's notes on the steps of the current branch, in order.
    pub fn notes(&self) -> Vec<(usize, &str)> {
        let (mut notes, mut next) = (Vec::new(), Some((self.branch, usize::MAX)));
        while let Some((index, last)) = next {
            let own = self.branches[index].markers().filter_map(|(step, marker)| match marker {
                Marker::Note(text) => Some((step.filter(|&step| step <= last)?, text.as_str())),
                _ => None,
            });
            notes.splice(0..0, own);
            next = self.branches[index].origin.map(|(parent, step)| (parent, step.min(last)));
        }
        notes.sort_by_key(|(step, _)| *step);
        notes
    }

    /// Replaces the notes on a step of the current branch. Empty text removes them.
    pub fn set_note(&mut self, step: usize, text: &str) {
        let (step, mut next) = (step.min(self.branch().len()), Some(self.branch));
        let owner = self.owner(step);
        while let Some(index) = next {
            let branch = &mut self.branches[index];
            for at in 0..branch.lines.len() {
                let line = &branch.lines[at];
                if matches!(line.marker(), Some(Marker::Note(_)))
                    && branch.step_of(line) == Some(step)
                {
                    branch.lines[at].erase();
                }
            }
            next = branch.origin.map(|(parent, _)| parent).filter(|_| index != owner);
        }
        lines_of(text).for_each(|line| self.branches[owner].mark(step, Marker::Note(line)));
        self.renumber();
    }
}

/// Free text as lines that are sure to read back.
pub(super) fn lines_of(text: &str) -> impl Iterator<Item = String> {
    let lines = text
        .split(['\n', '\r'])
        .map(|line| line.chars().take(limits::LINE_BYTES / 5).collect::<String>());
    lines.map(|line| line.trim().to_owned()).filter(|line| !line.is_empty())
}
