//! The orders that a run of the allocator can take, one agent at a time.

use offerlab_resources::Name;

use super::{Step, World};
use crate::{Action, Actor, Message, OfferId};

/// The allocator's work on one agent. Mesos shuffles the agents, and some events start a run for
/// one agent alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Visit {
    pub agent: Name,
    /// Only this framework gets an offer. It must be first in line, or tied for first.
    pub framework: Option<Name>,
    /// The offers in flight are first taken back, as if the allocator had not run yet.
    pub is_instead: bool,
}

impl World {
    /// How a run of the allocator can begin. There is none if it has no choice.
    pub fn visits(&self) -> Vec<Action> {
        self.choices_of_allocator().into_iter().map(Action::Visit).collect()
    }

    /// How else the run could have begun whose offers are still in flight.
    pub fn visits_instead(&self) -> Vec<Action> {
        let visits = self.before_offers().map(|world| world.choices_of_allocator());
        let visits = visits.filter(|visits| visits.len() > 1).into_iter().flatten();
        visits.map(|visit| Action::Visit(Visit { is_instead: true, ..visit })).collect()
    }

    fn choices_of_allocator(&self) -> Vec<Visit> {
        let weights = &self.master.config.weights;
        self.master.books.as_ref().map_or(Vec::new(), |books| books.visits(weights))
    }

    pub(super) fn can_visit(&self, visit: Visit) -> bool {
        let allows = |world: &Self| {
            let Some(books) = &world.master.books else { return false };
            let leaders = books.leaders(visit.agent, &world.master.config.weights);
            leaders.iter().any(|(name, _)| visit.framework.is_none_or(|own| own == *name))
        };
        if visit.is_instead {
            self.before_offers().as_ref().is_some_and(allows)
        } else {
            allows(self)
        }
    }

    /// The offers that are outstanding, and that no scheduler has seen.
    pub(super) fn unseen_offers(&self) -> Vec<OfferId> {
        let queues = self.queues.iter().filter(|(link, _)| link.from == Actor::Master);
        let offers = queues.flat_map(|(_, queue)| queue.iter()).filter_map(|one| match &**one {
            Message::Offer(offer) => Some(offer.id),
            _ => None,
        });
        offers.filter(|id| self.master.books.iter().any(|b| b.offers.contains_key(id))).collect()
    }

    fn before_offers(&self) -> Option<Self> {
        let mut world = self.clone();
        Step::new(&mut world, None, None).unsend_offers();
        (world.queues != self.queues).then_some(world)
    }
}
