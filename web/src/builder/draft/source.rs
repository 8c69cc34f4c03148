//! What a draft can draw on: an offer, or for an operator a whole agent.

use std::sync::Arc;

use offerlab_model::{Fact, Message, Offer, OperationType};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::Run;
use serde::{Deserialize, Serialize};

use super::Draft;
use crate::run::Column;

/// How far back to look for offers that are no longer good, and how many to list.
const STALE_STEPS: usize = 200;
const STALE_OFFERS: usize = 4;

#[derive(Clone, PartialEq)]
pub(crate) struct Source {
    /// The offer and its name. An operator has none.
    pub(crate) offer: Option<(Name, Arc<Offer>)>,
    pub(crate) agent: Name,
    pub(crate) principal: Option<Name>,
    pub(crate) resources: Resources,
    pub(crate) standing: Standing,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Standing {
    Held,
    /// Rescinded, or already answered.
    Stale,
    Operator,
}

/// Operations that were written for one source suit any other of the same party.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Party {
    framework: Option<Name>,
    role: Option<Name>,
    agent: Name,
}

impl Source {
    pub(crate) fn name(&self) -> Option<Name> {
        self.offer.as_ref().map(|(name, _)| *name)
    }

    pub(crate) fn framework(&self) -> Option<Name> {
        self.offer.as_ref().map(|(_, offer)| offer.framework)
    }

    pub(crate) fn role(&self) -> Option<Name> {
        self.offer.as_ref().map(|(_, offer)| offer.role)
    }

    /// The operations that can be sent with it. An operator has endpoints for the first four.
    pub(crate) fn operation_types(&self) -> &'static [OperationType] {
        if self.offer.is_some() { OperationType::ALL } else { &OperationType::ALL[..4] }
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        (self.name(), self.agent) == (other.name(), other.agent)
    }

    pub(crate) fn party(&self) -> Party {
        Party { framework: self.framework(), role: self.role(), agent: self.agent }
    }

    /// The offers in hand, oldest first; then the last few stale ones; then the agents.
    pub(crate) fn all(run: &Run) -> Vec<Self> {
        let (world, names) = (&run.now().world, &run.now().names);
        let of_offer = |name: Name, offer: &Arc<Offer>, standing| Self {
            offer: Some((name, offer.clone())),
            agent: offer.agent.name,
            principal: world
                .scheduler(offer.framework)
                .and_then(|scheduler| scheduler.info.principal),
            resources: offer.resources.clone(),
            standing,
        };
        let held = world.schedulers().flat_map(|scheduler| scheduler.offers.values());
        let mut sources: Vec<_> =
            held.map(|offer| of_offer(names.of(offer.id), offer, Standing::Held)).collect();
        sources.sort_by_key(|source| source.name().map(|name| (name.len(), name)));

        let most = sources.len() + STALE_OFFERS;
        for (event, names) in
            run.history().iter().rev().take(STALE_STEPS).flat_map(|moment| moment.events())
        {
            if let Fact::Received { message, .. } = &event.fact
                && let Message::Offer(offer) = &**message
                && sources.len() < most
                && sources.iter().all(|known| known.name() != Some(names.of(offer.id)))
            {
                sources.push(of_offer(names.of(offer.id), offer, Standing::Stale));
            }
        }
        for (&agent, record) in world.master().books.iter().flat_map(|books| books.agents.iter()) {
            sources.push(Self {
                offer: None,
                agent,
                principal: None,
                resources: record.total.clone(),
                standing: Standing::Operator,
            });
        }
        sources
    }
}

impl Draft {
    pub(crate) fn offered(&self) -> Resources {
        self.sources.iter().flat_map(|source| &source.resources).collect()
    }

    /// What is on offer, what the agent has, and whatever the operations name.
    pub(crate) fn columns(&self, run: &Run) -> Vec<Column> {
        let books = run.now().world.master().books.as_ref();
        let total = self
            .sources
            .first()
            .and_then(|source| books?.agents.get(&source.agent))
            .into_iter()
            .flat_map(|a| &a.total);
        let lines = self
            .operations
            .iter()
            .flat_map(|operation| &operation.parts)
            .flat_map(|part| &part.lines);
        let named = lines.flat_map(|line| &line.amounts).map(|(column, _)| *column);
        let offered = self.sources.iter().flat_map(|source| &source.resources);
        let mut columns: Vec<_> = offered.chain(total).map(Column::of).chain(named).collect();
        columns.sort();
        columns.dedup();
        columns
    }
}
