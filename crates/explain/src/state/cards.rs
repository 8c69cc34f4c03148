//! The cards: what each actor believes.

use offerlab_model::design::Versions;
use offerlab_model::scheduler::Connection;
use offerlab_model::{Actor, CheckpointFault, Cluster, Fact, ProviderFault, Version, World};
use offerlab_model::{Purpose, provider};
use offerlab_resources::{Name, Scalar};
use offerlab_scenario::{History, Moment};

use super::assumptions::Assumptions;
use super::bars::Bar;
use super::belief::{Belief, Row, disagreement, reserved};
use super::label::owner;
use super::truth::{Truth, after_calls};
use super::{rules, variants};

#[derive(Clone, Debug, PartialEq)]
pub struct Card {
    pub actor: Actor,
    pub title: String,
    /// Set unless it is up and connected.
    pub status: Option<String>,
    /// The words before the badges.
    pub lead: String,
    pub badges: Vec<Badge>,
    /// The words after them.
    pub trail: String,
    /// For a scheduler, why it gets no offer that it can use, in a word or two.
    pub starved: Option<String>,
    /// The faults in force.
    pub armed: Vec<String>,
    /// The same rows in every card that has any.
    pub bars: Vec<Bar>,
    /// About any agent.
    pub is_wrong: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Badge {
    /// `None` for an offer, and for the state of a scheduler with one instance.
    pub owner: Option<Name>,
    pub name: Name,
    pub kind: BadgeKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BadgeKind {
    Current,
    /// Drawn in this step.
    New,
    Stale,
}

impl Badge {
    pub(super) fn version(
        now: &Moment,
        agent: Name,
        provider: Option<Name>,
        copy: Version,
    ) -> Self {
        // A prediction runs ahead of its owner, and so does the highest count of several.
        let runs_ahead =
            matches!(now.world.design().versions, Versions::PredictedCounter | Versions::Maximum);
        let is_current = version(&now.world, owner(agent, provider))
            .is_some_and(|own| own == copy || (runs_ahead && own < copy));
        let kind = if is_current { BadgeKind::Current } else { BadgeKind::Stale };
        Self { owner: provider.or(Some(agent)), name: now.names.of(copy), kind }
    }
}

fn version(world: &World, owner: Actor) -> Option<Version> {
    match owner {
        Actor::Agent(name) => Some(world.agent(name)?.memory.as_ref()?.version),
        Actor::Provider(name) => world.provider(name)?.version(),
        _ => None,
    }
}

/// One card for each actor. Their bars describe `agent`.
pub fn cards(cluster: &Cluster, history: &History, agent: Name) -> Vec<Card> {
    let Some(now) = history.last() else { return Vec::new() };
    let (world, assumptions) = (&now.world, Assumptions::of(history));
    let mut cards = Vec::new();
    for actor in cluster.actors() {
        let is_alone = matches!(actor, Actor::Scheduler(_)) && cluster.frameworks.len() == 1;
        let mut card = Card {
            actor,
            title: if is_alone { "Scheduler".to_owned() } else { crate::title(actor) },
            status: status(history, world, actor).map(str::to_owned),
            lead: String::new(),
            badges: Vec::new(),
            trail: String::new(),
            starved: None,
            armed: armed(world, actor),
            bars: Vec::new(),
            is_wrong: false,
        };
        match actor {
            Actor::Scheduler(name) => card.show_offers(now, name, &assumptions),
            _ => card.show_versions(history, now, agent),
        }
        cards.push(card);
    }
    let ahead = after_calls(world);
    for config in &cluster.agents {
        let (name, rows) = (config.name, Row::all(world, config.name));
        let (truth, coming) = (Truth::of(world, name), Truth::of(&ahead, name));
        let scales = scales(world, name, &rows, &truth);
        for card in &mut cards {
            let (belief, truth) = match card.actor {
                Actor::Scheduler(own) => (assumptions.belief(own, name, &rows), &coming),
                Actor::Agent(own) if own != name => continue,
                Actor::Provider(own) if rows.iter().all(|row| row.provider != Some(own)) => {
                    continue;
                }
                actor => (Belief::of(world, actor, name), &truth),
            };
            card.is_wrong |= belief.is_wrong(card.actor, &rows, truth);
            if name == agent {
                let untracked = match card.actor {
                    Actor::Scheduler(own) if assumptions.has_had_offer(own, name) => {
                        "none offered yet".to_owned()
                    }
                    Actor::Scheduler(_) if cluster.agents.len() > 1 => {
                        format!("no offer from {name} yet")
                    }
                    Actor::Scheduler(_) => "no offer yet".to_owned(),
                    _ => "not tracked".to_owned(),
                };
                card.show_bars(agent, &belief, truth, &rows, &scales, &untracked);
            }
        }
    }
    cards
}

/// Whether the master or the agent believes something false of this agent's resources.
pub fn is_anyone_wrong(history: &History, agent: Name) -> bool {
    history.last().is_some_and(|now| disagreement(&now.world, agent).is_some())
}

/// For each row, the largest capacity in anyone's books.
fn scales(world: &World, agent: Name, rows: &[Row], truth: &Truth) -> Vec<Scalar> {
    let [master, copy] = [Actor::Master, Actor::Agent(agent)].map(|a| Belief::of(world, a, agent));
    let scale = |row: &Row| {
        row.amount(truth.now()).max(row.amount(&master.total)).max(row.amount(&copy.total))
    };
    rows.iter().map(scale).collect()
}

impl Card {
    fn show_bars(
        &mut self,
        agent: Name,
        belief: &Belief,
        truth: &Truth,
        rows: &[Row],
        scales: &[Scalar],
        untracked: &str,
    ) {
        let is_scheduler = matches!(self.actor, Actor::Scheduler(_));
        for (&row, &scale) in rows.iter().zip(scales) {
            let owner = owner(agent, row.provider);
            let is_alone = rows.iter().filter(|other| other.name == row.name).count() == 1;
            let mut bar = Bar {
                name: if is_alone { row.name.to_string() } else { format!("{} {owner}", row.name) },
                is_owner: owner == self.actor,
                caption: untracked.to_owned(),
                ..Bar::default()
            };
            if let Some(judged) = belief.judge(self.actor, row, truth) {
                bar.fill(row, &judged, &belief.tasks, scale);
                // Offers show a scheduler only part of an agent, so it claims nothing of the rest.
                let is_reserved = || !row.amount(&reserved(truth.now())).is_zero();
                if is_scheduler && bar.segments.is_empty() && is_reserved() {
                    bar.caption = "knows of no reservation".to_owned();
                }
            }
            self.bars.push(bar);
        }
    }

    fn show_offers(&mut self, now: &Moment, framework: Name, assumptions: &Assumptions) {
        let books = now.world.master().books.as_ref();
        for id in now.world.scheduler(framework).iter().flat_map(|s| s.offers.keys()) {
            let is_valid = books.is_some_and(|books| books.offers.contains_key(id));
            let kind = if is_valid { BadgeKind::Current } else { BadgeKind::Stale };
            self.badges.push(Badge { owner: None, name: now.names.of(*id), kind });
        }
        self.badges.sort_by_key(|badge| (badge.name.len(), badge.name));
        // An old answer says nothing of a scheduler that has lost its connection since.
        let answer = assumptions.answers.get(&framework).filter(|_| self.status.is_none());
        self.lead = match (self.badges.len(), answer) {
            (0, Some(&(verb, name))) => {
                self.badges.push(Badge { owner: None, name, kind: BadgeKind::Current });
                format!("No version; {verb} offer")
            }
            (0, None) => "No version; holds no offer".to_owned(),
            (1, _) => "No version; holds offer".to_owned(),
            _ => "No version; holds offers".to_owned(),
        };
        if self.status.is_none() {
            self.starved = crate::offers::brief(now, framework);
        }
        if let Some(driver) = now.world.scheduler(framework).filter(|s| s.info.api.is_driver()) {
            self.trail = variants::driver_memory(driver);
        }
        if let Some(scheduler) = now.world.scheduler(framework)
            && let Some(memory) = &scheduler.rules
        {
            rules::show_states(self, memory, !scheduler.offers.is_empty());
        }
    }

    fn show_versions(&mut self, history: &History, now: &Moment, chosen: Name) {
        let world = &now.world;
        let mut is_ahead = false;
        let mut show = |agent, provider, copy: Option<Version>| {
            let copy = copy.filter(|&copy| copy != Version::NO_VERSION);
            is_ahead |= version(world, owner(agent, provider)).is_some_and(|own| Some(own) < copy);
            self.badges.extend(copy.map(|copy| Badge::version(now, agent, provider, copy)));
        };
        match self.actor {
            Actor::Agent(name) => {
                show(name, None, version(world, self.actor));
                let memory = world.agent(name).and_then(|agent| agent.memory.as_ref());
                for (&provider, copy) in memory.iter().flat_map(|memory| memory.providers.iter()) {
                    show(name, Some(provider), copy.version);
                }
            }
            Actor::Provider(name) => show(chosen, Some(name), version(world, self.actor)),
            _ => {
                if let Some(record) =
                    world.master().books.as_ref().and_then(|b| b.agents.get(&chosen))
                {
                    show(chosen, None, Some(record.version));
                    for (&provider, &(_, copy)) in record.providers.iter() {
                        show(chosen, Some(provider), Some(copy));
                    }
                }
            }
        }
        let has_maximum = world.design().versions == Versions::Maximum;
        let highest = match self.actor {
            Actor::Agent(name) if has_maximum => variants::maximum(now, self.actor, name),
            Actor::Master if has_maximum => variants::maximum(now, self.actor, chosen),
            _ => None,
        };
        if let Some(highest) = highest {
            self.badges = vec![highest];
        }
        self.lead = ["No version", "Version", "Versions"][self.badges.len().min(2)].to_owned();
        if is_ahead
            && self.actor == Actor::Master
            && world.design().versions == Versions::PredictedCounter
        {
            self.trail = "predicted".to_owned();
        }
        if let (Actor::Master, Some(roles)) = (self.actor, variants::suppression(world)) {
            self.trail.extend([if self.trail.is_empty() { "" } else { "; " }, &roles]);
        }
        let drew = now.events().any(|(event, _)| {
            event.actor == self.actor
                && matches!(event.fact, Fact::Drew { purpose: Purpose::Version, .. })
        });
        if let (true, Some(own), [.., before, _]) = (drew, self.badges.first_mut(), history) {
            own.kind = BadgeKind::New;
            self.trail = match version(&before.world, self.actor) {
                Some(old) => format!("new, was {}", before.names.of(old)),
                None => "new".to_owned(),
            };
        }
    }
}

/// Whether Mesos itself gave up, the last time that this actor went down.
pub(super) fn has_aborted(history: &History, actor: Actor) -> bool {
    let mut events = history.iter().rev().flat_map(|moment| moment.events().rev());
    let last = events.find_map(|(event, _)| match &event.fact {
        Fact::Crashed(crash) if event.actor == actor => Some(crash.is_abort()),
        _ => None,
    });
    last == Some(true)
}

fn status(history: &History, world: &World, actor: Actor) -> Option<&'static str> {
    Some(match actor {
        Actor::Provider(name) if world.provider(name)?.stored.removed => "Gone",
        _ if !world.is_up(actor) && has_aborted(history, actor) => "Aborted",
        _ if !world.is_up(actor) => "Down",
        Actor::Master => return None,
        Actor::Scheduler(name) if world.scheduler(name)?.info.api.is_driver() => {
            variants::driver_status(world.scheduler(name)?)?
        }
        Actor::Scheduler(name) => match world.scheduler(name)?.connection {
            Connection::Subscribed => return None,
            Connection::Subscribing => "Subscribing",
            Connection::Offline | Connection::Searching => "Not subscribed",
        },
        Actor::Agent(name) if world.is_partitioned(name) => "Cut off",
        Actor::Agent(name) => {
            let agent = world.agent(name)?;
            let record = world.master().books.as_ref().and_then(|b| b.agent(agent.stored.id));
            match agent.memory.as_ref()?.registered {
                true if record.is_some_and(|record| record.connected) => return None,
                false if !world.is_up(Actor::Master) => "No master",
                false if agent.stored.registered => "Re-registering",
                false => "Registering",
                true => "Disconnected",
            }
        }
        Actor::Provider(name) => match world.provider(name)?.memory? {
            provider::Memory::Away => "Not subscribed",
            provider::Memory::Subscribing => "Subscribing",
            provider::Memory::Ready { reconciling: true, .. } => "Reconciling",
            provider::Memory::Ready { .. } => return None,
        },
    })
}

fn armed(world: &World, actor: Actor) -> Vec<String> {
    let mut armed = [None, None];
    if let Actor::Agent(name) = actor
        && let Some(agent) = world.agent(name)
    {
        armed[0] = agent.quirks.checkpoint.map(|point| match point {
            CheckpointFault::WriteFails => "will fail its next checkpoint",
            _ => "will crash in its next checkpoint",
        });
        armed[1] = agent.quirks.volumes_broken.then_some("cannot make or remove volumes");
    } else if let Actor::Provider(name) = actor
        && let Some(provider) = world.provider(name)
    {
        armed[0] = provider.quirks.next.map(|fault| match fault {
            ProviderFault::FailNext { silently: false } => "will fail its next operation",
            ProviderFault::FailNext { .. } => "will silently fail its next operation",
            ProviderFault::HoldNext => "will hold its next operation",
            _ => "will fail its next checkpoint",
        });
        armed[1] = provider.quirks.publishes_blindly.then_some("publishes blindly");
    }
    armed.into_iter().flatten().map(str::to_owned).collect()
}
