//! What the owners on one agent have, and will have once the operations on their way arrive.

use offerlab_model::agent::{Agent, Work};
use offerlab_model::design::Versions;
use offerlab_model::{Action, Actor, AgentFault, Call, Fault, Link, Message, Offer, Operation};
use offerlab_model::{Submission, World, provider::Provider};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::History;

pub(super) struct Truth {
    /// The owners' total now, and after each further operation. Never empty.
    totals: Vec<Resources>,
    /// How many of them come from operations that have already passed the agent.
    past_agent: usize,
}

impl Truth {
    pub(super) fn of(world: &World, name: Name) -> Self {
        let mut now = world.agent(name).map(|agent| own_total(world, agent)).unwrap_or_default();
        let providers = || world.providers_of(name).filter(|provider| !provider.stored.removed);
        providers().for_each(|provider| now += &provider.stored.total);
        let mut truth = Self { totals: vec![now], past_agent: 0 };
        let versions = world.design().versions;
        let memory = world.agent(name).and_then(|agent| agent.memory.as_ref());
        // A failure draws a new version or aborts the agent, which dooms what is behind it. So
        // does a success, where it counts and is not predicted.
        let mut doomed = Vec::new();
        let mut take = |truth: &mut Self, submission: &Submission, stamp, is_past_agent: bool| {
            let (owner, operation) = (submission.provider, &submission.operation);
            let provider = owner.and_then(|name| world.provider(name));
            let agent_checks =
                versions == Versions::Maximum || (versions.count_successes() && owner.is_none());
            let at_agent = memory
                .and_then(|memory| memory.version_for(owner, versions))
                .filter(|_| agent_checks && !is_past_agent);
            if doomed.contains(&owner)
                || at_agent.is_some_and(|current| !versions.accepts(stamp, current))
                || provider.is_some_and(|it| it.drop_cause(operation, stamp, versions).is_some())
            {
                return;
            }
            let has_failed = !truth.apply(operation);
            let dooms = match versions {
                Versions::Counter => true,
                Versions::None | Versions::PredictedCounter | Versions::Maximum => {
                    has_failed && owner.is_none()
                }
                _ => has_failed,
            };
            doomed.extend(dooms.then_some(owner));
        };
        for provider in providers() {
            for held in provider.stored.operations.values().filter(|held| !held.is_terminal()) {
                truth.apply(&held.submission.operation);
            }
            for message in
                world.queue(Link::new(Actor::Agent(name), Actor::Provider(provider.config.name)))
            {
                if let Message::ApplyOperation { submission, version } = &**message {
                    take(&mut truth, submission, *version, true);
                }
            }
        }
        truth.past_agent = truth.totals.len();
        for waiting in memory.iter().flat_map(|memory| &memory.workload.pending) {
            if let Work::Operation(submission, version) = &waiting.work {
                take(&mut truth, submission, *version, false);
            }
        }
        let link = Link::new(Actor::Master, Actor::Agent(name));
        for message in world.queue(link).iter().chain(world.queue(Link { late: true, ..link })) {
            match &**message {
                Message::ApplyOperation { submission, version } => {
                    take(&mut truth, submission, *version, false)
                }
                Message::CheckpointResources { resources, .. } => {
                    let own = world
                        .agent(name)
                        .and_then(|it| it.config.resources.with_checkpointed(resources));
                    let provided =
                        truth.totals.last().map(|last| last.filter(|r| r.provider.is_some()));
                    truth.totals.extend(own.zip(provided).map(|(own, provided)| &own + &provided));
                }
                _ => {}
            }
        }
        truth
    }

    fn apply(&mut self, operation: &Operation) -> bool {
        if operation.provider().is_some() && Provider::needs_mount_disk(operation) {
            return false;
        }
        let next = self.totals.last().map(|total| total.convert(&operation.conversions()));
        next.and_then(Result::ok).map(|next| self.totals.push(next)).is_some()
    }

    pub(super) fn now(&self) -> &Resources {
        &self.totals[0]
    }

    /// The totals that an actor may believe in without being wrong, the present one first.
    pub(super) fn open_to(&self, actor: Actor) -> &[Resources] {
        match actor {
            Actor::Agent(_) => &self.totals[..self.past_agent],
            _ => &self.totals,
        }
    }
}

/// An agent's own resources. While it is down, those that it would read back.
pub(super) fn own_total(world: &World, agent: &Agent) -> Resources {
    if let Some(memory) = &agent.memory {
        return memory.own.clone();
    }
    let (name, stored) = (agent.config.name, &agent.stored);
    let mut operations = stored.committed.iter().flat_map(|state| &state.operations);
    if stored.target.is_some() || operations.any(|record| !record.is_terminal()) {
        // Only recovery knows what an interrupted checkpoint comes to. It may take two starts.
        let mut copy = world.clone();
        for _ in 0..2 {
            _ = copy.apply(&Action::Fault(Fault::Agent(name, AgentFault::Start { new_id: false })));
        }
        if let Some(memory) = copy.agent(name).and_then(|agent| agent.memory.as_ref()) {
            return memory.own.clone();
        }
    }
    let configured = &agent.config.resources;
    let committed = stored.committed.as_ref();
    committed
        .and_then(|state| configured.with_checkpointed(&state.resources))
        .unwrap_or_else(|| configured.clone())
}

/// The world once the master has judged the ACCEPTs in flight, which schedulers already count on.
pub(super) fn after_calls(world: &World) -> World {
    let mut world = world.clone();
    for link in world.busy_links() {
        let is_accept = |message: &Message| matches!(message, Message::Call(Call::Accept(_)));
        let last = world.queue(link).iter().rposition(|message| is_accept(message));
        for _ in 0..last.map_or(0, |last| last + 1) {
            _ = world.apply(&Action::Deliver { link, position: 0 });
        }
    }
    world
}

/// What in an offer its owner has refused or will never get.
pub fn false_part(history: &History, offer: &Offer) -> Resources {
    let Some(now) = history.last() else { return Resources::new() };
    let totals = Truth::of(&now.world, offer.agent.name).totals;
    let offered = offer.resources.distinct();
    totals.iter().fold(offered.clone(), |part, total| part.intersection(&(&offered - total)))
}
