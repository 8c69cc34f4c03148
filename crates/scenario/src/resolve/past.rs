//! Looking back for what a step names. The looking counts as work, since it may go far, and so
//! does copying what it finds.

use std::cell::Cell;
use std::rc::Rc;

use offerlab_model::{Accept, Action, Actor, Call, Fact, Message};
use offerlab_resources::Name;

use super::Obstacle;
use crate::{History, Moment, Turn, budget, limits};

/// This many turns, events and operations are looked at for one unit of work.
const LOOKS_PER_UNIT: usize = 8;

pub(crate) struct Past<'a> {
    history: &'a History,
    /// Only then can an ACCEPT come about in the course of a turn.
    has_rules: bool,
    looked_at: Cell<usize>,
}

impl<'a> Past<'a> {
    pub(crate) fn of(history: &'a History) -> Self {
        let mut schedulers = history.last().into_iter().flat_map(|now| now.world.schedulers());
        let has_rules = schedulers.any(|scheduler| scheduler.rules.is_some());
        Self { history, has_rules, looked_at: Cell::new(0) }
    }

    /// Those of the latest step first. They end early once a whole scenario's work is spent.
    pub(super) fn turns(&self) -> impl Iterator<Item = &'a Turn> {
        let is_affordable = |moment: &&Rc<Moment>| {
            self.look_at(moment.turns.len().max(1));
            self.work() < limits::WORK
        };
        self.history.iter().rev().take_while(is_affordable).flat_map(|moment| &moment.turns)
    }

    /// The ACCEPTs that a turn's step or a scheduler's rules made, the latest first.
    pub(super) fn accepts(&self, turn: &'a Turn) -> impl Iterator<Item = (Name, &'a Accept)> {
        let (by_hand, events) = match &turn.action {
            Action::Call { framework, call: Call::Accept(accept) } => {
                (Some((*framework, accept)), &[][..])
            }
            _ => (None, if self.has_rules { &turn.events[..] } else { &[] }),
        };
        self.look_at(events.len());
        let by_rule = events.iter().rev().filter_map(|event| {
            let Fact::Sent { link, message } = &event.fact else { return None };
            match (link.from, &**message) {
                (Actor::Scheduler(by), Message::Call(Call::Accept(accept))) => Some((by, accept)),
                _ => None,
            }
        });
        by_rule.chain(by_hand).inspect(|(_, accept)| self.look_at(accept.operations.len()))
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
