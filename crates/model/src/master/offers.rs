//! Taking offers back, and the calls that steer their flow: DECLINE, SUPPRESS and REVIVE.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use super::{Filter, Running};
use crate::timer::ALLOCATION_INTERVAL;
use crate::token::Topic;
use crate::{
    Difference, Fact, Ignored, Message, Millis, Offer, OfferId, Purpose, RescindCause, Timer, Token,
};

/// `Filters.refuse_seconds` when a call leaves it out.
pub(super) const DEFAULT_FILTER: Millis = Millis::seconds(5);
const LONGEST_FILTER: Millis = Millis::seconds(365 * 24 * 3600);

impl Running<'_, '_> {
    /// Removes an offer from the master. The allocator still counts its resources as held.
    pub(super) fn take_offer(&mut self, id: OfferId) -> Option<Arc<Offer>> {
        let offer = self.books.offers.remove(&id)?;
        if let Some(after) = self.config.offer_timeout {
            self.out.disarm(Timer::OfferTimeout { offer: id, after });
        }
        Some(offer)
    }

    fn take_back(&mut self, which: impl Fn(&Offer) -> bool) -> Vec<Arc<Offer>> {
        let offers: Vec<_> =
            self.books.offers.values().filter(|offer| which(offer)).cloned().collect();
        for offer in &offers {
            self.take_offer(offer.id);
            self.recover(offer.agent.name, (offer.framework, offer.role), &offer.resources);
        }
        offers
    }

    pub(super) fn rescind(&mut self, cause: RescindCause, which: impl Fn(&Offer) -> bool) {
        for offer in self.take_back(which) {
            self.tell(offer.framework, Message::Rescind(offer.id));
            self.out.fact(Fact::Rescinded { offer, cause });
        }
    }

    /// Takes offers back without a word and without a filter.
    pub(super) fn discard_offers(&mut self, which: impl Fn(&Offer) -> bool) {
        self.take_back(which).into_iter().for_each(|offer| self.out.fact(Fact::Recovered(offer)));
    }

    /// `Master::decline`, which does not check whose offers they are.
    pub(super) fn decline(&mut self, ids: &[OfferId], refuse: Option<Millis>) {
        for &id in ids {
            match self.books.offers.get(&id).cloned() {
                Some(offer) => {
                    self.discard_offers(|other| other.id == id);
                    self.add_filter(&offer, offer.resources.clone(), refuse);
                }
                None => self.out.ignore(Ignored::UnknownOffer(id)),
            }
        }
    }

    /// Keeps `resources` from the framework and role of `offer` for a while.
    pub(super) fn add_filter(
        &mut self,
        offer: &Offer,
        resources: Resources,
        refuse: Option<Millis>,
    ) {
        let refuse = refuse.unwrap_or(DEFAULT_FILTER);
        if refuse == Millis(0) || resources.is_empty() {
            return;
        }
        let (framework, role, agent) = (offer.framework, offer.role, offer.agent.name);
        let Some(record) = self.books.framework_mut(framework) else { return };
        let duration = refuse.clamp(ALLOCATION_INTERVAL, LONGEST_FILTER);
        let id = self.out.draw_for(Purpose::Filter, Topic::Agent(agent));
        let filter = Filter { id, duration, resources };
        self.out.arm(filter.timer());
        let mut filters = record.filters.get(&(role, agent)).cloned().unwrap_or_default();
        filters.push(Arc::new(filter));
        record.filters.insert((role, agent), filters);
        self.out.fact(Fact::Filtered { framework, role, agent, duration });
    }

    pub(super) fn expire_filter(&mut self, id: Token) {
        for framework in self.books.frameworks.keys().copied().collect::<Vec<_>>() {
            self.clear_filters(framework, |_, _, filter| filter.id == id);
        }
    }

    /// `which` is given the role, the agent and the filter.
    pub(super) fn clear_filters(
        &mut self,
        framework: Name,
        which: impl Fn(Name, Name, &Filter) -> bool,
    ) {
        let Some(record) = self.books.framework_mut(framework) else { return };
        let mut count = 0;
        for (&(role, agent), filters) in record.filters.clone().iter() {
            if !filters.iter().any(|filter| which(role, agent, filter)) {
                continue;
            }
            let mut kept = filters.clone();
            for filter in kept.extract_if(.., |filter| which(role, agent, filter)) {
                self.out.disarm(filter.timer());
                count += 1;
            }
            match kept.is_empty() {
                true => _ = record.filters.remove(&(role, agent)),
                false => _ = record.filters.insert((role, agent), kept),
            }
        }
        if count > 0 {
            self.out.fact(Fact::FiltersCleared { framework, count });
        }
    }

    pub(super) fn suppress(&mut self, framework: Name, roles: &BTreeSet<Name>) {
        let Some(roles) = self.named_roles(framework, roles) else { return };
        self.books
            .framework_mut(framework)
            .into_iter()
            .for_each(|record| record.suppressed.extend(&roles));
        self.out.fact(Fact::Suppressed { framework, roles });
    }

    pub(super) fn revive(&mut self, framework: Name, roles: &BTreeSet<Name>) {
        let Some(roles) = self.named_roles(framework, roles) else { return };
        let mut filters = self.books.frameworks.get(&framework).into_iter();
        if filters.any(|it| it.filters.keys().any(|(role, _)| !roles.contains(role)))
            && self.out.differs(Difference::ReviveClearsEveryRole)
        {
            self.clear_filters(framework, |_, _, _| true);
        }
        self.revive_roles(framework, roles);
    }

    /// `HierarchicalAllocatorProcess::reviveRoles`.
    pub(super) fn revive_roles(&mut self, framework: Name, roles: BTreeSet<Name>) {
        if let Some(record) = self.books.framework_mut(framework) {
            record.suppressed.retain(|role| !roles.contains(role));
        }
        self.clear_filters(framework, |role, _, _| roles.contains(&role));
        self.out.fact(Fact::Revived { framework, roles });
    }

    /// The roles that a SUPPRESS or REVIVE means, unless one of them voids the call.
    fn named_roles(&mut self, framework: Name, named: &BTreeSet<Name>) -> Option<BTreeSet<Name>> {
        let own = &self.books.frameworks.get(&framework)?.info.roles;
        if let Some(&stranger) = (named - own).first() {
            self.out.ignore(Ignored::BadRole(stranger));
            return None;
        }
        Some(if named.is_empty() { own } else { named }.clone())
    }
}
