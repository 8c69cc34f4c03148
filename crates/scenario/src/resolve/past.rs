//! Looking back for what a step names. The looking counts as work, since it may go far, and so
//! does copying what it finds.

use std::cell::Cell;
use std::iter::successors;

use offerlab_model::{Accept, Action, Actor, Call, Fact, Message, OperatorCall};
use offerlab_resources::Name;

use super::Obstacle;
use crate::{History, Turn, budget, limits};

/// This many operations or events are looked at for one unit of work.
const LOOKS_PER_UNIT: usize = 8;
const LOOKS_PER_TURN: usize = 4;

pub(crate) struct Past<'a> {
    history: &'a History,
    looked_at: Cell<usize>,
}

impl<'a> Past<'a> {
    pub(crate) fn of(history: &'a History) -> Self {
        Self { history, looked_at: Cell::new(0) }
    }

    /// Those of step `latest` and before, or else of all, the latest step first.
    pub(super) fn turns(&self, latest: Option<usize>) -> impl Iterator<Item = &'a Turn> {
        let steps = (0..latest.map_or(self.history.len(), |step| step + 1)).rev();
        self.turns_of(steps).map(|(_, turn)| turn)
    }

    /// The same for only the steps that sent operations, each turn with its step.
    pub(super) fn sending_turns(&self) -> impl Iterator<Item = (usize, &'a Turn)> {
        let latest_before = |end: usize| {
            let step = end.checked_sub(1)?;
            step.checked_sub(self.history[step].steps_since_operations)
        };
        let steps = successors(latest_before(self.history.len()), move |&it| latest_before(it));
        self.turns_of(steps).inspect(|(_, turn)| {
            let operations: usize = turn.accepts().map(|(_, it)| it.operations.len()).sum();
            self.look_at(turn.events.len() + operations);
        })
    }

    /// They end early once a whole scenario's work is spent.
    fn turns_of(
        &self,
        steps: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = (usize, &'a Turn)> {
        let history = self.history;
        let affordable = steps.take_while(move |&step| {
            self.look_at(history[step].turns.len().max(1) * LOOKS_PER_TURN);
            self.work() < limits::WORK
        });
        affordable.flat_map(move |step| history[step].turns.iter().map(move |turn| (step, turn)))
    }

    fn look_at(&self, things: usize) {
        self.looked_at.update(|count| count.saturating_add(things));
    }

    pub(super) fn charge(&self, work: usize) -> Result<(), Obstacle> {
        self.look_at(work.saturating_mul(LOOKS_PER_UNIT));
        budget::allows_work(self.work(), limits::WORK)
    }

    pub(crate) fn work(&self) -> usize {
        self.looked_at.get() / LOOKS_PER_UNIT
    }
}

impl Turn {
    pub(crate) fn sends_operations(&self) -> bool {
        matches!(self.action, Action::Operator(OperatorCall::Apply { .. }))
            || self.accepts().any(|(_, accept)| !accept.operations.is_empty())
    }

    /// The ACCEPTs that its step or a scheduler's rules made, the latest first.
    pub(super) fn accepts(&self) -> impl Iterator<Item = (Name, &Accept)> {
        let (by_hand, events) = match &self.action {
            Action::Call { framework, call: Call::Accept(accept) } => {
                (Some((*framework, accept)), &[][..])
            }
            _ => (None, &self.events[..]),
        };
        let by_rule = events.iter().rev().filter_map(|event| {
            let Fact::Sent { link, message } = &event.fact else { return None };
            match (link.from, &**message) {
                (Actor::Scheduler(by), Message::Call(Call::Accept(accept))) => Some((by, accept)),
                _ => None,
            }
        });
        by_rule.chain(by_hand)
    }
}
