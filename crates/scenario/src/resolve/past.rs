//! Looking back for what a step names. The looking counts as work, since it may go far, and so
//! does copying what it finds.

use std::cell::Cell;
use std::rc::Rc;

use super::Obstacle;
use crate::{History, Moment, Turn, budget, limits};

/// This many turns are looked at for one unit of work.
const TURNS_PER_UNIT: usize = 16;

pub(crate) struct Past<'a> {
    history: &'a History,
    looked_at: Cell<usize>,
}

impl<'a> Past<'a> {
    pub(crate) fn of(history: &'a History) -> Self {
        Self { history, looked_at: Cell::new(0) }
    }

    /// Those of the latest step first. They end early once a whole scenario's work is spent.
    pub(super) fn turns(&self) -> impl Iterator<Item = &'a Turn> {
        let is_affordable = |moment: &&Rc<Moment>| {
            self.looked_at.update(|count| count.saturating_add(moment.turns.len().max(1)));
            self.work() < limits::WORK
        };
        self.history.iter().rev().take_while(is_affordable).flat_map(|moment| &moment.turns)
    }

    pub(super) fn charge(&self, work: usize) -> Result<(), Obstacle> {
        self.looked_at.update(|count| count.saturating_add(work.saturating_mul(TURNS_PER_UNIT)));
        budget::allows_work(self.work(), limits::WORK)
    }

    pub(crate) fn work(&self) -> usize {
        self.looked_at.get() / TURNS_PER_UNIT
    }
}
