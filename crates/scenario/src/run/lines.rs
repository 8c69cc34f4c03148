//! Where each entry stands in a run's text, which changes as the cursor and other markers move.

use super::Run;
use super::branch::Placed;
use crate::script::{Marker, Statement};

/// One entry as it is written: the comments above it, a `cursor` line if one goes there, and itself.
#[derive(Default)]
struct Passage<'a> {
    lead: &'a str,
    cursor: &'a str,
    text: &'a str,
}

/// Where the text marks the cursor.
enum Cursor {
    /// The `cursor` line that it was opened with is still right.
    Kept,
    /// At the end of the trunk, it needs no line.
    Implied,
    Before {
        branch: usize,
        index: usize,
        line: String,
    },
}

impl Run {
    /// The whole scenario: every branch, and the cursor if it is not at the end of the trunk.
    pub fn text(&self) -> String {
        let cursor = self.cursor();
        let passages = self.passages(&cursor).map(|(.., passage)| passage);
        passages.flat_map(|it| [it.lead, it.cursor, it.text]).chain([&*self.tail]).collect()
    }

    fn cursor(&self) -> Cursor {
        if self.marked_cursor() == Some((self.branch, self.position)) {
            return Cursor::Kept;
        } else if self.branch == 0 && self.position == self.branch().len() {
            return Cursor::Implied;
        }
        let home = self.owner(self.position);
        let marker = Marker::Cursor((home != self.branch).then_some(self.branch().name));
        let (index, placed) = self.branches[home].place(self.position, marker);
        Cursor::Before { branch: home, index, line: placed.entry.text.clone() }
    }

    /// With the index of its branch. Each branch ends in one that has no entry.
    fn passages<'a>(
        &'a self,
        cursor: &'a Cursor,
    ) -> impl Iterator<Item = (usize, Option<&'a Placed>, Passage<'a>)> {
        let places = self.branches.iter().enumerate().flat_map(|(branch, own)| {
            (0..=own.lines.len()).map(move |index| (branch, index, own.lines.get(index)))
        });
        places.map(move |(at_branch, at_index, placed)| {
            let mut passage = Passage::default();
            if let Some(placed) = placed {
                let is_old_cursor = matches!(placed.marker(), Some(Marker::Cursor(_)))
                    && !matches!(cursor, Cursor::Kept);
                passage.lead = &placed.entry.lead;
                passage.text = if is_old_cursor { "" } else { &placed.entry.text };
            }
            if let Cursor::Before { branch, index, line } = cursor
                && (*branch, *index) == (at_branch, at_index)
            {
                passage.cursor = line;
            }
            (at_branch, placed, passage)
        })
    }

    /// Makes the lines of expectations and problems those of [`Run::text`] again.
    pub(super) fn renumber(&mut self) {
        let problems = || self.branches.iter().filter_map(|branch| branch.problem.as_ref());
        let checks = self.branches.iter().filter_map(|branch| branch.checks.last());
        let wanted = checks.map(|it| it.opened_line).chain(problems().map(|it| it.opened_line));
        let Some(last) = wanted.map(|line| if line == 0 { usize::MAX } else { line }).max() else {
            return;
        };
        // Each entry's line as it was opened and as it is now, and each branch's last `settle`.
        let (mut moves, mut settles) = (Vec::new(), vec![0; self.branches.len()]);
        let (cursor, mut line) = (self.cursor(), 1);
        let count = |text: &str| text.matches('\n').count();
        for (branch, placed, passage) in self.passages(&cursor) {
            line += count(passage.lead) + count(passage.cursor);
            match placed.map(|placed| (placed.entry.line, &placed.entry.statement)) {
                Some((0, Statement::Settle(_))) => settles[branch] = line,
                Some((0, _)) | None => {}
                Some((opened, _)) => moves.push((opened, line)),
            }
            // Steps are mostly added at the end, where they move nothing.
            if moves.last().is_some_and(|&(opened, _)| opened >= last) {
                break;
            }
            line += count(passage.text);
        }
        let moved = |line: usize| {
            let above = &moves[..moves.partition_point(|&(opened, _)| opened <= line)];
            above.last().map(|&(opened, now)| now + (line - opened))
        };
        for (branch, settle) in self.branches.iter_mut().zip(settles) {
            for check in &mut branch.checks {
                check.line = moved(check.opened_line).unwrap_or(check.line);
            }
            if let Some(problem) = &mut branch.problem {
                // Of the lines that were added since, only a `settle` can fail.
                problem.diagnostic.line = moved(problem.opened_line).unwrap_or(settle);
            }
        }
    }
}
