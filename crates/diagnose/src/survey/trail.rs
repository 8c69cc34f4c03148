//! The lines that are kept about one agent.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::glog::{Glog, Time};
use crate::said::Said;

/// How many lines are kept before the moment in focus, and after it.
pub(crate) const LINES_AROUND: usize = 250;

/// A line of one of the files. Both count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cite {
    pub(crate) file: usize,
    pub(crate) line: usize,
}

#[derive(Clone)]
pub(crate) struct Kept {
    pub(crate) cite: Cite,
    pub(crate) time: Time,
    pub(crate) text: Rc<str>,
}

impl Kept {
    /// What it says, and its message.
    pub(crate) fn read(&self) -> Option<(Said<'_>, &str)> {
        let line = Glog::read(&self.text)?;
        Some((Said::read(&line)?.1, line.message))
    }
}

#[derive(Default)]
pub(super) struct Trail {
    recent: VecDeque<Kept>,
    /// The lines around the moment in focus, once the log has reached it.
    around_focus: Option<Around>,
    /// The last line that gave the agent's own resources.
    pub(super) configuration: Option<Kept>,
}

struct Around {
    lines: Vec<Kept>,
    room: usize,
    is_cut: bool,
}

impl Trail {
    /// Returns by how many bytes the trail has grown.
    pub(super) fn push(&mut self, line: Kept, most: usize, focus: Option<Time>) -> isize {
        if self.around_focus.is_none() && focus.is_some_and(|time| time <= line.time) {
            let lines = self.recent.iter().cloned().collect();
            self.around_focus = Some(Around { lines, room: LINES_AROUND, is_cut: false });
        }
        match &mut self.around_focus {
            Some(around) if around.room == 0 => around.is_cut = true,
            Some(around) => {
                around.room -= 1;
                around.lines.push(line.clone());
            }
            None => {}
        }
        let added = line.text.len().cast_signed();
        self.recent.push_back(line);
        added - self.shorten(most)
    }

    /// Returns how many bytes that freed.
    pub(super) fn shorten(&mut self, most: usize) -> isize {
        let excess = self.recent.len().saturating_sub(most);
        self.recent.drain(..excess).map(|line| line.text.len().cast_signed()).sum()
    }

    pub(super) fn lose_focus(&mut self) {
        self.around_focus = None;
    }

    /// The lines, and whether the log has more about the agent after them.
    pub(super) fn lines(&self) -> (Vec<Kept>, bool) {
        match &self.around_focus {
            Some(around) => (around.lines.clone(), around.is_cut),
            None => (self.recent.iter().cloned().collect(), false),
        }
    }
}
