//! The faults that a run may still suffer, and the repairs that earlier ones call for.

use offerlab_scenario::limits::CHECK_LINES;
use offerlab_scenario::plan::{Allowance, FaultKind};

use crate::debts::Debts;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Budget {
    /// Of each allowance.
    pub(crate) left: [u8; CHECK_LINES],
    pub(crate) debts: Debts,
    /// No move has been made, and there are `Problem::openings`.
    pub(crate) is_opening: bool,
    /// A bit for each agent that no move has yet told from its twins. Only a reduced search has any.
    pub(crate) twins: u32,
}

impl Budget {
    pub(crate) fn new(allowances: &[Allowance]) -> Self {
        let mut budget = Self::default();
        budget.left.iter_mut().zip(allowances).for_each(|(left, one)| *left = one.count);
        budget
    }

    /// The order in which [`Budget::spend`] needs the allowances.
    pub(crate) fn breadth(allowance: &Allowance) -> usize {
        if allowance.kinds.is_empty() { usize::MAX } else { allowance.kinds.len() }
    }

    /// Nothing more can go wrong, except as the result of an earlier fault.
    pub(crate) fn is_spent(self) -> bool {
        self.left == [0; CHECK_LINES]
    }

    /// Draws on the first allowance that covers the kind, so the narrowest must come first. That
    /// is never the wrong one, since two allowances are either apart or one within the other.
    pub(crate) fn spend(mut self, kind: FaultKind, allowances: &[Allowance]) -> Option<Self> {
        let mut all = self.left.iter_mut().zip(allowances);
        *all.find(|(left, one)| **left > 0 && one.covers(kind))?.0 -= 1;
        Some(self)
    }
}
