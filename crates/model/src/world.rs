//! The actors, the queues between them and the armed timers.

mod breaks;
mod choices;
mod order;
mod parts;
mod step;
mod visits;

use std::sync::{Arc, LazyLock};

use offerlab_resources::Name;

use crate::agent::Agent;
use crate::master::Master;
use crate::provider::Provider;
use crate::scheduler::Scheduler;
use crate::token::holds_tokens;
use crate::{Action, Actor, Cluster, Design, Event, Impossible, Link, Map};
use crate::{FrameworkConfig, Lanes, Queue, SharedMap, Tally, Timer};
pub use breaks::Break;
pub use choices::is_retried;
pub use order::{deliverable, is_next_for_sure};
pub use parts::{Part, Read, Trace, Wire};
use step::Step;
pub use visits::Visit;

/// A whole cluster at one moment. It holds no history, and a copy shares every actor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct World {
    design: Design,
    /// See [`World::make_recur`].
    lanes: Option<Lanes>,
    schedulers: Arc<Map<Name, Arc<Scheduler>>>,
    master: Arc<Master>,
    agents: Arc<Map<Name, Arc<Agent>>>,
    providers: Arc<Map<Name, Arc<Provider>>>,
    /// No queue is empty.
    queues: Map<Link, Queue>,
    timers: SharedMap<(Actor, Timer), ()>,
    /// The agents that are cut off from the master.
    partitioned: Map<Name, ()>,
}

holds_tokens!(World {
    design: _,
    lanes: _,
    schedulers,
    master,
    agents,
    providers,
    queues,
    timers,
    partitioned: _,
});

impl World {
    /// Starts the cluster and lets everyone register. No offer has been made yet.
    pub fn boot(cluster: &Cluster) -> (Self, Vec<Event>) {
        let schedulers =
            cluster.frameworks.iter().map(|f| (f.info.name, Arc::new(Scheduler::new(f))));
        let agents = cluster.agents.iter().map(|agent| {
            let providers =
                cluster.providers.iter().filter(|provider| provider.agent == agent.name);
            let providers = providers.map(|provider| provider.name).collect();
            (agent.name, Arc::new(Agent::new(agent.clone(), providers, cluster.design)))
        });
        let providers = cluster
            .providers
            .iter()
            .map(|p| (p.name, Arc::new(Provider::new(Arc::new(p.clone())))));
        let mut world = Self {
            design: cluster.design,
            lanes: None,
            schedulers: Arc::new(schedulers.collect()),
            master: Arc::new(Master::new(cluster.master.clone())),
            agents: Arc::new(agents.collect()),
            providers: Arc::new(providers.collect()),
            queues: Map::new(),
            timers: SharedMap::default(),
            partitioned: Map::new(),
        };
        let events = Step::new(&mut world, None, None).boot(cluster);
        (world, events)
    }

    /// Takes an action, and returns what came of it in order.
    pub fn apply(&mut self, action: &Action) -> Result<Vec<Event>, Impossible> {
        self.check(action)?;
        Ok(Step::new(self, Some(action), None).take(action))
    }

    /// As [`World::apply`], but in a large world much faster, if the tally is kept between steps.
    pub fn play(&mut self, action: &Action, tally: &mut Tally) -> Result<Vec<Event>, Impossible> {
        self.check(action)?;
        Ok(Step::new(self, Some(action), None).with_tally(tally).take(action))
    }

    /// From now on, keeps no trace of the order of unrelated steps, as a search needs.
    ///
    /// Tokens are drawn in lanes, and DRF's counts are kept as ranks. Both can change how a tie is
    /// broken, so a run that came from a search must say so to be replayed.
    pub fn make_recur(&mut self, lanes: Lanes) {
        self.lanes = Some(lanes);
    }

    /// Adds a framework, as if it had been declared `offline` from the start.
    pub fn add_scheduler(&mut self, config: &FrameworkConfig) {
        Arc::make_mut(&mut self.schedulers)
            .insert(config.info.name, Arc::new(Scheduler::new(config)));
    }

    /// Leaves no trace of a framework that the master has removed, so that its name is free again.
    pub fn forget_scheduler(&mut self, name: Name) {
        Arc::make_mut(&mut self.schedulers).remove(&name);
        self.queues.retain(|link, _| !link.touches(Actor::Scheduler(name)));
        if let Some(books) = &mut Arc::make_mut(&mut self.master).books {
            books.removed_frameworks.remove(&name);
        }
    }

    pub fn design(&self) -> Design {
        self.design
    }

    pub fn master(&self) -> &Master {
        &self.master
    }

    pub fn scheduler(&self, name: Name) -> Option<&Scheduler> {
        self.schedulers.get(&name).map(Arc::as_ref)
    }

    pub fn agent(&self, name: Name) -> Option<&Agent> {
        self.agents.get(&name).map(Arc::as_ref)
    }

    pub fn provider(&self, name: Name) -> Option<&Provider> {
        self.providers.get(&name).map(Arc::as_ref)
    }

    pub fn schedulers(&self) -> impl Iterator<Item = &Scheduler> {
        self.schedulers.values().map(Arc::as_ref)
    }

    pub fn agents(&self) -> impl Iterator<Item = &Agent> {
        self.agents.values().map(Arc::as_ref)
    }

    pub fn providers(&self) -> impl Iterator<Item = &Provider> {
        self.providers.values().map(Arc::as_ref)
    }

    pub fn providers_of(&self, agent: Name) -> impl Iterator<Item = &Provider> {
        self.providers().filter(move |provider| provider.config.agent == agent)
    }

    pub fn is_up(&self, actor: Actor) -> bool {
        match actor {
            Actor::Scheduler(name) => self.scheduler(name).is_some(),
            Actor::Master => self.master.books.is_some(),
            Actor::Agent(name) => self.agent(name).is_some_and(|agent| agent.memory.is_some()),
            Actor::Provider(name) => self.provider(name).is_some_and(|p| p.memory.is_some()),
        }
    }

    pub fn is_partitioned(&self, agent: Name) -> bool {
        self.partitioned.contains_key(&agent)
    }

    /// The messages in flight on a link, the next to arrive first.
    pub fn queue(&self, link: Link) -> &Queue {
        static EMPTY: LazyLock<Queue> = LazyLock::new(Queue::new);
        self.queues.get(&link).unwrap_or(&EMPTY)
    }

    /// The links that carry a message, in the order in which they are served by default.
    pub fn busy_links(&self) -> Vec<Link> {
        let mut links: Vec<Link> = self.queues.keys().copied().collect();
        links.sort_by_key(|link| link.rank());
        links
    }

    pub fn timers(&self) -> impl Iterator<Item = (Actor, Timer)> {
        self.timers.keys().copied()
    }
}
