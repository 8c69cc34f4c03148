//! Drives the ordinary engine through the steps of one case, as the recording's proxy did.

use std::collections::BTreeSet;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use offerlab_interop::v1::read;
use offerlab_model::{
    Accept, Action, Actor, AgentFault, AgentId, Call, Cluster, Fact, Fault, Link,
};
use offerlab_model::{MasterFault, Message, Millis, Offer, ProviderFault, TaskQuery, Uuid, World};
use offerlab_resources::Name;
use serde_json::{Map, Value as Json, json};

use crate::ledger::ledger;
use crate::v1::{self, each, name};

/// Runs a case, and returns `{"name", "see"}`. It never looks at the recorded `see`.
pub fn replay(case: &Json) -> Result<Json> {
    let case_name = name(case, "name")?;
    let cluster = v1::cluster(case).with_context(|| format!("{case_name}: cluster"))?;
    let (world, _) = World::boot(&cluster);
    let mut proxy = Proxy {
        cluster: &cluster,
        world,
        held: BTreeSet::new(),
        seen: BTreeSet::new(),
        news: Vec::new(),
    };
    let mut observations = Vec::new();
    for (index, step) in
        case["steps"].as_array().context("\"steps\" is not a list")?.iter().enumerate()
    {
        let observed =
            proxy.step(step).and_then(|()| proxy.settle()).and_then(|()| proxy.observe());
        observations.push(observed.with_context(|| format!("{case_name}: step {}", index + 1))?);
    }
    Ok(json!({ "name": &*case_name, "see": observations }))
}

#[derive(Clone)]
struct Proxy<'a> {
    cluster: &'a Cluster,
    world: World,
    held: BTreeSet<Link>,
    /// The uuids of the statuses that have reached the framework.
    seen: BTreeSet<Uuid>,
    /// What is new to the framework in this step.
    news: Vec<Arc<Message>>,
}

impl Proxy<'_> {
    fn step(&mut self, step: &Json) -> Result<()> {
        let agent = |fault| {
            Ok::<_, anyhow::Error>(Action::Fault(Fault::Agent(name(step, "agent")?, fault)))
        };
        let provider = |fault| {
            Ok::<_, anyhow::Error>(Action::Fault(Fault::Provider(name(step, "provider")?, fault)))
        };
        match &*name(step, "do")? {
            "accept" => self.accept(step),
            "kill" => {
                let agent = Some(AgentId::first(name(step, "agent")?));
                self.call(
                    name(step, "framework")?,
                    Call::Kill(TaskQuery { task: name(step, "task")?, agent }),
                )
            }
            "reconcile_operations" => {
                let queries = each(&step["operations"], v1::operation_query)?;
                self.call(name(step, "framework")?, Call::ReconcileOperations(queries))
            }
            "hold" => self.link(step).map(|link| _ = self.held.insert(link)),
            "release" => self.link(step).map(|link| _ = self.held.remove(&link)),
            "deliver" => self
                .find(step)
                .and_then(|(link, position)| self.apply(&Action::Deliver { link, position })),
            "drop" => self
                .find(step)
                .and_then(|(link, position)| self.apply(&Action::Drop { link, position })),
            "fail_next" => self.ensure(&provider(ProviderFault::FailNext { silently: false })?),
            "resize" => {
                let by = step["by"].as_f64();
                let change =
                    if by < Some(0.0) { ProviderFault::Shrink } else { ProviderFault::Grow };
                self.apply(&provider(change(v1::scalar(by.map(f64::abs))?))?)
            }
            "disconnect" => {
                let actor = Actor::Provider(name(step, "provider")?);
                self.held.retain(|link| !link.touches(actor));
                self.ensure(&provider(ProviderFault::Disconnect)?)
            }
            "reconnect" => {
                self.held.retain(|link| !link.touches(Actor::Master));
                self.ensure(&agent(AgentFault::BreakLink)?)
            }
            "redetect" => self.ensure(&agent(AgentFault::Redetect)?),
            "restart" if step["process"] == "master" => {
                self.ensure(&Action::Fault(Fault::Master(MasterFault::Crash)))?;
                self.held.retain(|link| !link.touches(Actor::Master));
                self.apply(&Action::Fault(Fault::Master(MasterFault::Start)))
            }
            "restart" => self.restart_agent(name(step, "process")?),
            other => bail!("unknown verb {other}"),
        }
    }

    fn restart_agent(&mut self, agent: Name) -> Result<()> {
        self.ensure(&Action::Fault(Fault::Agent(agent, AgentFault::Crash)))?;
        self.held.retain(|link| !link.touches(Actor::Agent(agent)));
        self.settle()?;
        self.apply(&Action::Fault(Fault::Agent(agent, AgentFault::Start { new_id: false })))?;
        let providers =
            self.world.providers_of(agent).map(|provider| Actor::Provider(provider.config.name));
        let subscriptions: Vec<_> =
            providers.map(|provider| Link::new(provider, Actor::Agent(agent))).collect();
        self.held.extend(&subscriptions);
        for link in subscriptions {
            self.settle()?;
            self.held.remove(&link);
        }
        Ok(())
    }

    fn accept(&mut self, step: &Json) -> Result<()> {
        let framework = name(step, "framework")?;
        let offer = self
            .offer(framework, name(step, "role")?)?
            .context("the role has no offer to accept")?;
        let operations = read::each(step, "operations", read::operation)?;
        self.call(
            framework,
            Call::Accept(Accept { offers: vec![offer.id], operations, refuse: Some(Millis(0)) }),
        )
    }

    /// Gets the offer of one role, with all others suppressed.
    fn offer(&mut self, framework: Name, role: Name) -> Result<Option<Arc<Offer>>> {
        self.call(framework, Call::Suppress(Default::default()))?;
        self.call(framework, Call::Revive([role].into()))?;
        self.settle()?;
        self.ensure(&Action::Allocate)?;
        self.settle()?;
        Ok(self
            .world
            .scheduler(framework)
            .and_then(|scheduler| scheduler.offers.values().next().cloned()))
    }

    /// A call to a master that has aborted goes nowhere.
    fn call(&mut self, framework: Name, call: Call) -> Result<()> {
        self.world
            .scheduler(framework)
            .with_context(|| format!("unknown framework {framework}"))?;
        self.ensure(&Action::Call { framework, call })
    }

    fn link(&self, step: &Json) -> Result<Link> {
        let text = name(step, "link")?;
        let actor =
            |name: &str| self.cluster.actors().into_iter().find(|actor| actor.to_string() == name);
        let link =
            text.split_once('>').and_then(|(from, to)| Some(Link::new(actor(from)?, actor(to)?)));
        link.with_context(|| format!("unknown link {text}"))
    }

    fn find(&self, step: &Json) -> Result<(Link, usize)> {
        let (link, wanted) = (self.link(step)?, name(step, "message")?);
        let position =
            self.world.queue(link).iter().position(|message| message.wire_name(link) == &*wanted);
        Ok((link, position.with_context(|| format!("no {wanted} is waiting"))?))
    }

    /// Takes an action unless it has nothing to act on, such as a fault on a process that is down.
    fn ensure(&mut self, action: &Action) -> Result<()> {
        if self.world.check(action).is_ok() { self.apply(action) } else { Ok(()) }
    }

    fn apply(&mut self, action: &Action) -> Result<()> {
        for event in
            self.world.apply(action).map_err(|why| anyhow!("the model cannot do this: {why:?}"))?
        {
            match (event.actor, event.fact) {
                (_, Fact::Drew { token, .. }) => _ = self.seen.remove(&token),
                (actor, Fact::Crashed(_)) => self.held.retain(|link| !link.touches(actor)),
                // No proxy stood before the framework, so it heard the last words of a master too.
                (_, Fact::Received { link, message } | Fact::Lost { link, message })
                    if matches!(link.to, Actor::Scheduler(_)) =>
                {
                    let is_new = message.status_uuid().is_none_or(|uuid| self.seen.insert(uuid));
                    self.news.extend(is_new.then_some(message));
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn settle(&mut self) -> Result<()> {
        while let Some(action) = self.next_action() {
            self.apply(&action)?;
        }
        Ok(())
    }

    /// Acknowledgements pass whatever is held. A real scheduler is slower to send one than Mesos is
    /// to deliver what is already on its way.
    fn next_action(&self) -> Option<Action> {
        let deliveries = self.world.busy_links().into_iter().filter_map(|link| {
            let passes =
                |message: &Arc<Message>| message.is_acknowledgement() || !self.held.contains(&link);
            let position = self.world.queue(link).iter().position(passes)?;
            let is_slow = self.world.queue(link)[position].is_acknowledgement();
            let is_past_master = !matches!(link.from, Actor::Scheduler(_));
            Some((
                u8::from(is_slow) + u8::from(is_slow && is_past_master),
                Action::Deliver { link, position },
            ))
        });
        let waits = self.world.launch_waits().map(|action| (0, action));
        let owed = self.world.acknowledgements().map(|action| (1, action));
        waits
            .chain(deliveries)
            .chain(owed)
            .min_by_key(|(delay, _)| *delay)
            .map(|(_, action)| action)
    }

    fn observe(&mut self) -> Result<Json> {
        let (mut tasks, mut operations) = (Map::new(), Map::new());
        for message in std::mem::take(&mut self.news) {
            let (list, id, entry) = match &*message {
                Message::TaskUpdate(update) => {
                    let entry = json!([
                        update.state.as_str(),
                        update.reason.map(|r| r.as_str()),
                        update.source.as_str()
                    ]);
                    (&mut tasks, Some(update.task.id), entry)
                }
                Message::OperationUpdate(update) => {
                    (&mut operations, update.id, json!(update.status.state.as_str()))
                }
                _ => continue,
            };
            if let Some(Json::Array(entries)) = id.map(|id| list.entry(&*id).or_insert(json!([]))) {
                entries.push(entry);
            }
        }
        let mut offered = Map::new();
        for info in self.cluster.frameworks.iter().map(|framework| &framework.info) {
            for &role in &info.roles {
                let offer = self.clone().offer(info.name, role)?;
                offered.insert(
                    role.to_string(),
                    offer.map_or(json!({}), |offer| ledger(&offer.resources)),
                );
            }
        }
        let booked = |name: Name| {
            let record = self.world.master().books.as_ref().and_then(|it| it.agents.get(&name));
            (name.to_string(), json!(record.map(|agent| ledger(&agent.total))))
        };
        let master: Map<_, _> = self.cluster.agents.iter().map(|it| booked(it.name)).collect();
        let totals = self
            .world
            .agents()
            .map(|agent| (agent.config.name, agent.memory.as_ref().map(|m| ledger(&m.total()))));
        let agent: Map<_, _> =
            totals.map(|(name, total)| (name.to_string(), json!(total))).collect();
        let up: Vec<_> = self
            .cluster
            .actors()
            .into_iter()
            .filter(|&actor| self.is_up(actor))
            .map(|a| a.to_string())
            .collect();
        Ok(
            json!({ "tasks": tasks, "operations": operations, "offered": offered, "master": master, "agent": agent, "up": up }),
        )
    }

    /// A provider counts as up only while it is subscribed.
    fn is_up(&self, actor: Actor) -> bool {
        match actor {
            Actor::Scheduler(_) => false,
            Actor::Provider(name) => {
                self.world.provider(name).is_some_and(|provider| provider.version().is_some())
            }
            _ => self.world.is_up(actor),
        }
    }
}
