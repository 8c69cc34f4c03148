//! What can happen without a fault, and yet loses mail that a reduction has taken as delivered.

use std::ops::{BitOr, BitOrAssign};

use super::{Choice, Outcome, Space, Threat, Urge};

/// It fits a byte, since the search keeps one for every state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Hazards(u8);

impl Hazards {
    pub(crate) const NONE: Self = Self(0);
    /// A step disturbs an actor other than its own and the master. An abort of the master does that.
    pub(crate) const INTRUSION: Self = Self(1 << 7);

    /// This scheduler or agent ends its own connection, by choice or by aborting. Many actors share
    /// bits, which costs only states.
    pub(super) fn hang_up(actor: usize) -> Self {
        Self(1 << (actor % 7))
    }

    /// Every set of them, the empty one first.
    pub(crate) fn all_sets() -> impl Iterator<Item = Self> {
        (0..=u8::MAX).map(Self)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn covers(self, other: Self) -> bool {
        other.0 & !self.0 == 0
    }
}

impl BitOr for Hazards {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Hazards {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

impl Space {
    /// Those that a step is. None concerns an actor that can have had no mail, or no hurried mail.
    pub(crate) fn hazards(
        &self,
        row: &[u32],
        choice: Choice,
        outcome: &Outcome,
        threat: Threat,
    ) -> Hazards {
        let is_out = |slot: usize| self.pieces.parts.facts(row[slot]).outages != 0;
        if outcome.touched.count_ones() < 2
            || choice.urge == Urge::Timer
            || self.budget(row).is_opening
            || is_out(self.master_at)
        {
            return Hazards::NONE;
        }
        let disturbed = outcome.touched & self.hurried_actors() & !self.exposed(row, threat);
        let mover = usize::from(choice.actor);
        if disturbed & !choice.mover() != 0 {
            Hazards::INTRUSION
        } else if disturbed != 0 && !is_out(mover) {
            Hazards::hang_up(mover)
        } else {
            Hazards::NONE
        }
    }
}
