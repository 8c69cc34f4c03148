//! What a run's text says about a search: where one starts, and what one has found.

use offerlab_model::Fact;

use super::Run;
use crate::plan::Plan;
use crate::script::Marker;

/// What a `found` line says of its branch.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Discovery {
    /// The property, or the question.
    pub title: String,
    /// If not, the branch is an example.
    pub is_violation: bool,
    /// Whether no run with fewer actions would do.
    pub is_shortest: bool,
}

impl Run {
    /// Whether it has rules or `check` lines.
    pub fn is_for_checking(&self) -> bool {
        *self.plan != Plan::default() || self.cluster.frameworks.iter().any(|it| it.rules.is_some())
    }

    fn marked_search_start(&self) -> Option<(usize, usize)> {
        self.marked(|marker| matches!(marker, Marker::Search))
            .map(|(branch, step, ..)| (branch, step))
    }

    /// The branch and step of the `search from here` line, or else of the cursor.
    pub fn search_start(&self) -> (usize, usize) {
        self.marked_search_start().unwrap_or((self.branch, self.position))
    }

    /// Whether a line of the text puts the start of a search where the cursor is.
    pub fn has_chosen_start(&self) -> bool {
        self.marked_search_start().or(self.marked_cursor()) == Some((self.branch, self.position))
    }

    pub fn go_to_search_start(&mut self) {
        let (branch, step) = self.search_start();
        self.go_to(branch, step);
    }

    /// Makes searches start at the cursor's moment, wherever the cursor goes from now on.
    pub fn start_search_here(&mut self) {
        self.start_search_at(self.position);
    }

    fn start_search_at(&mut self, step: usize) {
        let lines = self.branches.iter_mut().flat_map(|branch| &mut branch.lines);
        lines
            .filter(|line| matches!(line.marker(), Some(Marker::Search)))
            .for_each(|line| line.erase());
        let owner = self.owner(step);
        self.branches[owner].mark(step, Marker::Search);
        self.renumber();
    }

    /// Whether a scheduler's rules have begun their work before the cursor.
    pub fn has_followed_a_rule(&self) -> bool {
        let mut events = self.history().iter().flat_map(|moment| moment.events());
        events.any(|(event, _)| matches!(event.fact, Fact::Ruled { .. }))
    }

    /// Keeps the start of a search from following the cursor. Where a run has merely been played
    /// on, a search would miss all that can go wrong on the way, so it starts at step 0.
    pub fn pin_search_start(&mut self) {
        if self.marked_search_start().is_none() {
            let is_late = self.has_followed_a_rule() && !self.has_chosen_start();
            self.start_search_at(if is_late { 0 } else { self.position });
        }
    }

    /// What a search has found in the current branch, and the step at which it is first so.
    pub fn discovery(&self) -> Option<(usize, &Discovery)> {
        self.branch().markers().find_map(|(step, marker)| match marker {
            Marker::Found(discovery) => Some((step?, discovery)),
            _ => None,
        })
    }

    pub fn mark_discovery(&mut self, step: usize, discovery: Discovery) {
        let title = super::text::lines_of(&discovery.title).next().unwrap_or_default();
        let branch = &mut self.branches[self.branch];
        branch.mark(
            step.clamp(branch.start(), branch.len()),
            Marker::Found(Discovery { title, ..discovery }),
        );
        self.renumber();
    }
}
