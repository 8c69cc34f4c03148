//! The ways into each state, and the hazards that lie ahead of it.
//!
//! A reduction is wrong where a hazard can come before the next free timer, which no mail outlasts.
//! That shows only later, so hazards are carried back along the ways, and the states that hurried
//! towards them are expanded again.

use crate::space::Hazards;

const NONE: u32 = u32::MAX;
/// Set in an origin if the step from it is a free timer.
const TIMER: u32 = 1 << 31;

/// An entry of a list.
#[derive(Clone, Copy)]
struct Way {
    origin: u32,
    /// An index into the other ways.
    next: u32,
}

#[derive(Default)]
pub(super) struct Ways {
    /// By state, the one from its parent.
    first: Vec<Way>,
    others: Vec<Way>,
    /// By state, as far as any has some.
    ahead: Vec<Hazards>,
    /// These count only from the next [`Ways::spread`], so that the size of a batch decides nothing.
    news: Vec<(u32, Hazards)>,
}

#[derive(Clone, Copy)]
pub(super) struct Origin {
    pub(super) state: u32,
    pub(super) is_timer: bool,
}

impl Ways {
    /// With `is_parent`, it is the way by which the state is told to have been reached.
    pub(super) fn add(&mut self, id: u32, from: Origin, is_parent: bool) {
        if self.first.len() <= id as usize {
            self.first.resize(id as usize + 1, Way { origin: NONE, next: NONE });
        }
        let first = &mut self.first[id as usize];
        let mut origin = from.state | if from.is_timer { TIMER } else { 0 };
        if is_parent {
            std::mem::swap(&mut origin, &mut first.origin);
        }
        if origin != NONE {
            self.others.push(Way { origin, next: first.next });
            first.next = self.others.len() as u32 - 1;
        }
    }

    pub(super) fn origins(&self, id: u32) -> impl Iterator<Item = Origin> {
        let first = self.first.get(id as usize);
        let all = std::iter::successors(first, |way| self.others.get(way.next as usize));
        let origin = |it| Origin { state: it & !TIMER, is_timer: it & TIMER != 0 };
        all.map(|way| way.origin).filter(|&it| it != NONE).map(origin)
    }

    pub(super) fn ahead(&self, id: u32) -> Hazards {
        self.ahead.get(id as usize).copied().unwrap_or_default()
    }

    pub(super) fn warn(&mut self, id: u32, hazards: Hazards) {
        if !self.ahead(id).covers(hazards) {
            self.news.push((id, hazards));
        }
    }

    /// Carries the new hazards back. Returns the states that must be expanded again.
    pub(super) fn spread(&mut self) -> Vec<u32> {
        let (mut news, mut stale) = (std::mem::take(&mut self.news), Vec::new());
        while let Some((id, hazards)) = news.pop() {
            if self.ahead(id).covers(hazards) {
                continue;
            }
            self.ahead.resize(self.ahead.len().max(id as usize + 1), Hazards::NONE);
            self.ahead[id as usize] |= hazards;
            stale.push(id);
            for Origin { state, is_timer } in self.origins(id) {
                stale.push(state);
                news.extend((!is_timer).then_some((state, hazards)));
            }
        }
        stale.sort_unstable();
        stale.dedup();
        stale
    }

    pub(super) fn is_full(&self) -> bool {
        self.others.len() > i32::MAX as usize
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Way>() * (self.first.len() + self.others.len()) + self.ahead.len()
    }
}
