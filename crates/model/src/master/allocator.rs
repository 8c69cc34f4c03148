//! One run of the hierarchical allocator, without quota (`__generateOffers`).

use std::sync::Arc;

use offerlab_resources::{Name, Resources, Scalar};

use super::drf::{Client, Order};
use super::{AgentRecord, Books, Filter, FrameworkRecord, Running};
use crate::token::Topic;
use crate::{Actor, AgentCapability, Fact, Map, Message, Offer, OfferId, Purpose, Timer, Visit};

/// Why a framework is offered nothing from an agent under one of its roles.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Withheld {
    NotSubscribed,
    AgentDisconnected,
    Suppressed,
    /// The agent has GPUs, and the framework lacks GPU_RESOURCES.
    GpuAgent,
    AgentLacksHierarchicalRole,
    /// Everything is offered, in use, or reserved for others.
    NothingAvailable,
    BelowMinimum(Resources),
    Filtered(Arc<Filter>),
}

/// The master's default `min_allocatable_resources`: either is enough.
pub(super) const MIN_CPUS: Scalar = Scalar::from_thousandths(10);
pub(super) const MIN_MEM: Scalar = Scalar::whole(32);

impl Books {
    /// What the allocator would offer if this framework and role were first in line.
    pub fn candidate(
        &self,
        agent: &AgentRecord,
        framework: &FrameworkRecord,
        role: Name,
    ) -> Result<Resources, Withheld> {
        self.choose(agent, &agent.available(), framework, role)
    }

    fn choose(
        &self,
        agent: &AgentRecord,
        available: &Resources,
        framework: &FrameworkRecord,
        role: Name,
    ) -> Result<Resources, Withheld> {
        let info = &framework.info;
        let unless = |blocked: bool, why| if blocked { Err(why) } else { Ok(()) };
        unless(!framework.connected || framework.deactivated, Withheld::NotSubscribed)?;
        unless(!agent.connected, Withheld::AgentDisconnected)?;
        unless(framework.suppressed.contains(&role), Withheld::Suppressed)?;
        unless(
            !info.gpu_resources && agent.total.iter().any(|r| r.name == "gpus"),
            Withheld::GpuAgent,
        )?;
        let flat_only = agent.config.lacks.contains(&AgentCapability::HierarchicalRole);
        unless(flat_only && role.contains('/'), Withheld::AgentLacksHierarchicalRole)?;

        let candidate = available.filter(|resource| {
            resource.is_allocatable_to(role)
                && (info.shared_resources || !resource.is_shared())
                && (info.reservation_refinement || resource.reservations.len() < 2)
        });
        // Mesos would offer shared volumes again every second; here that would never end.
        let only_shared = candidate.iter().all(|resource| resource.is_shared());
        let has_them = |offer: &Arc<Offer>| {
            offer.framework == info.name && offer.resources.contains(&candidate)
        };
        let nothing_new =
            candidate.is_empty() || (only_shared && self.offers.values().any(has_them));
        unless(nothing_new, Withheld::NothingAvailable)?;

        let reaches = |minimum: &Resources| {
            minimum.iter().all(|r| candidate.quantity(&r.name) >= r.quantity())
        };
        let big_enough = match &info.min_offer {
            Some(minimums) => minimums.is_empty() || minimums.iter().any(reaches),
            None => candidate.quantity("cpus") >= MIN_CPUS || candidate.quantity("mem") >= MIN_MEM,
        };
        if !big_enough {
            return Err(Withheld::BelowMinimum(candidate));
        }
        // One filter must cover all of it: anything extra lets the whole candidate through.
        let mut filters = framework.filters.get(&(role, agent.id.name)).into_iter().flatten();
        match filters.find(|filter| filter.resources.contains(&candidate)) {
            Some(filter) => Err(Withheld::Filtered(filter.clone())),
            None => Ok(candidate),
        }
    }

    fn takes(
        &self,
        agent: &AgentRecord,
        available: &Resources,
        framework: &FrameworkRecord,
        role: Name,
    ) -> bool {
        // A short cut that counts with hundreds of roles: what was declined is usually all there is.
        let mut filters = framework.filters.get(&(role, agent.id.name)).into_iter().flatten();
        !filters.any(|filter| filter.resources == *available)
            && self.choose(agent, available, framework, role).is_ok()
    }

    /// The frameworks and roles that would take something from this agent. The last roles are the
    /// last to be served, so starting with them finds a taker soonest.
    fn takers<'a>(
        &'a self,
        agent: &'a AgentRecord,
        available: &'a Resources,
    ) -> impl Iterator<Item = Client> {
        let frameworks = self.frameworks.values().filter(|_| !available.is_empty());
        let clients =
            frameworks.flat_map(|f| f.info.roles.iter().rev().map(move |&role| (f, role)));
        let takers = clients.filter(move |(f, role)| self.takes(agent, available, f, *role));
        takers.map(|(framework, role)| (framework.info.name, role))
    }

    /// Who gets what from an agent in one run, in order.
    ///
    /// Whoever refuses some resources also refuses a part of them. So it is enough to find the first
    /// taker, who usually takes all there is, and to ask the others only about the rest.
    fn share_out(
        &self,
        agent: &AgentRecord,
        weights: &Map<Name, Scalar>,
    ) -> Vec<(Client, Resources)> {
        let mut available = agent.available();
        let few: Vec<_> = self.takers(agent, &available).take(2).collect();
        if few.len() < 2 {
            return self.serve(agent, &mut available, few);
        }
        let order = Order::new(self, weights);
        let first = order.first(&|(name, role)| {
            self.frameworks.get(&name).is_some_and(|f| self.takes(agent, &available, f, role))
        });
        let mut shares = self.serve(agent, &mut available, first);
        let mut rest: Vec<_> = self.takers(agent, &available).collect();
        order.sort(&mut rest);
        shares.extend(self.serve(agent, &mut available, rest));
        shares
    }

    fn serve(
        &self,
        agent: &AgentRecord,
        available: &mut Resources,
        clients: impl IntoIterator<Item = Client>,
    ) -> Vec<(Client, Resources)> {
        let share = |(name, role)| {
            let resources =
                self.choose(agent, available, self.frameworks.get(&name)?, role).ok()?;
            *available -= &resources;
            Some(((name, role), resources))
        };
        clients.into_iter().filter_map(share).collect()
    }

    pub(crate) fn has_something_to_offer(&self) -> bool {
        self.agents.values().any(|agent| self.takers(agent, &agent.available()).next().is_some())
    }

    /// Each framework that could be served first on this agent, with its role.
    pub(crate) fn leaders(&self, agent: Name, weights: &Map<Name, Scalar>) -> Vec<(Name, Name)> {
        let Some(agent) = self.agents.get(&agent) else { return Vec::new() };
        let takers: Vec<_> = self.takers(agent, &agent.available()).collect();
        if takers.len() < 2 { takers } else { Order::new(self, weights).leaders(takers) }
    }

    /// Where frameworks compete, a visit makes one offer, so that the next tie is a choice too.
    pub(crate) fn visits(&self, weights: &Map<Name, Scalar>) -> Vec<Visit> {
        let mut visits = Vec::new();
        if self.agents.len() < 2 && self.frameworks.len() < 2 {
            return visits;
        }
        for (&name, agent) in self.agents.iter() {
            let visit = |framework| Visit { agent: name, framework, is_instead: false };
            let available = agent.available();
            let mut takers = self.takers(agent, &available);
            let Some((first, _)) = takers.next() else { continue };
            if takers.any(|(other, _)| other != first) {
                visits.extend(self.leaders(name, weights).iter().map(|one| visit(Some(one.0))));
            } else {
                visits.push(visit(None));
            }
        }
        if let [Visit { framework: None, .. }] = visits[..] { Vec::new() } else { visits }
    }
}

impl Running<'_, '_> {
    /// Mesos visits the agents in random order; here they go by name.
    pub(super) fn allocate(&mut self) {
        for agent in self.books.agents.keys().copied().collect::<Vec<_>>() {
            self.visit(agent, None);
        }
    }

    pub(super) fn visit(&mut self, name: Name, only: Option<Name>) {
        let (books, weights) = (&*self.books, &self.config.weights);
        let Some(record) = books.agents.get(&name) else { return };
        let shares = match only {
            None => books.share_out(record, weights),
            Some(only) => {
                let leader = books.leaders(name, weights).into_iter().find(|one| one.0 == only);
                books.serve(record, &mut record.available(), leader)
            }
        };
        let agent = record.id;
        for ((framework, role), resources) in shares {
            let id = self.out.draw_for(Purpose::Offer, Topic::Agent(name));
            self.make_offer(Arc::new(Offer { id, framework, role, agent, resources }));
        }
    }

    pub(super) fn unmake_offer(&mut self, id: OfferId) {
        if let Some(offer) = self.books.offers.get(&id).cloned() {
            self.books.allocations.uncount(offer.framework, offer.role);
            self.discard_offers(|other| other.id == id);
        }
    }

    fn make_offer(&mut self, offer: Arc<Offer>) {
        if let Some(agent) = self.books.agent_mut(offer.agent.name) {
            agent.hold((offer.framework, offer.role), &offer.resources);
        }
        self.books.allocations.count(offer.framework, offer.role);
        if self.out.recurs {
            self.books.allocations.rank();
        }
        if let Some(after) = self.config.offer_timeout {
            self.out.arm(Timer::OfferTimeout { offer: offer.id, after });
        }
        self.books.offers.insert(offer.id, offer.clone());
        self.out.fact(Fact::Offered(offer.clone()));
        self.out.send(Actor::Scheduler(offer.framework), Message::Offer(offer));
    }
}
