//! A world taken apart, so that a search can store each piece once and remember each step.

use std::sync::Arc;

use super::{Step, World};
use crate::agent::Agent;
use crate::master::Master;
use crate::provider::Provider;
use crate::scheduler::Scheduler;
use crate::token::holds_tokens;
use crate::{Action, Actor, Event, Impossible, Lane, Link, Map, Message, Timer, Token};

/// All that a world holds about one actor.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    state: State,
    timers: Box<[Timer]>,
}

holds_tokens!(Part { state, timers });

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
enum State {
    Scheduler(Arc<Scheduler>),
    Master(Arc<Master>),
    /// With whether it is cut off from the master.
    Agent(Arc<Agent>, bool),
    Provider(Arc<Provider>),
}

holds_tokens!(
    enum State {
        Scheduler(scheduler),
        Master(master),
        Agent(agent, _),
        Provider(provider),
    }
);

/// What a step depended on, and what it did to the queues, whatever they held.
///
/// Besides its reads, a step depends only on its action, on the message that it takes and the one
/// that this overtakes, and on who is up or cut off.
#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub reads: Vec<Read>,
    pub wire: Vec<Wire>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Read {
    /// Only such an actor's part can have changed.
    Actor(Actor),
    Drew(Lane, Token),
}

#[derive(Clone, Debug)]
pub enum Wire {
    /// With `once`, not if an equal message is already queued.
    Push {
        link: Link,
        message: Arc<Message>,
        once: bool,
    },
    Cut(Link),
}

impl World {
    /// As [`World::apply`], with a trace.
    pub fn trace(&mut self, action: &Action) -> Result<(Vec<Event>, Trace), Impossible> {
        self.check(action)?;
        let mut trace = Trace::default();
        let events = Step::new(self, Some(action), Some(&mut trace)).take(action);
        Ok((events, trace))
    }

    /// Schedulers, the master, agents, providers.
    pub fn actors(&self) -> Vec<Actor> {
        let schedulers = self.schedulers.keys().map(|&name| Actor::Scheduler(name));
        let agents = self.agents.keys().map(|&name| Actor::Agent(name));
        let providers = self.providers.keys().map(|&name| Actor::Provider(name));
        schedulers.chain([Actor::Master]).chain(agents).chain(providers).collect()
    }

    /// Every link that could carry a message, in the order of [`World::busy_links`].
    pub fn links(&self) -> Vec<Link> {
        let mut links = Vec::new();
        for client in self.actors() {
            let server = match client {
                Actor::Master => continue,
                Actor::Provider(name) => {
                    self.provider(name).map_or(Actor::Master, |p| Actor::Agent(p.config.agent))
                }
                _ => Actor::Master,
            };
            for link in [Link::new(client, server), Link::new(server, client)] {
                links.push(link);
                links.extend(link.agent_of_master().map(|_| Link { late: true, ..link }));
            }
        }
        links.sort_by_key(|link| (link.rank(), *link));
        links
    }

    pub fn part(&self, actor: Actor) -> Option<Part> {
        let state = match actor {
            Actor::Scheduler(name) => State::Scheduler(self.schedulers.get(&name)?.clone()),
            Actor::Master => State::Master(self.master.clone()),
            Actor::Agent(name) => {
                State::Agent(self.agents.get(&name)?.clone(), self.is_partitioned(name))
            }
            Actor::Provider(name) => State::Provider(self.providers.get(&name)?.clone()),
        };
        let timers = self.timers().filter(|(owner, _)| *owner == actor).map(|(_, timer)| timer);
        Some(Part { state, timers: timers.collect() })
    }

    /// A world of the same cluster, with these parts and no others' timers or queues.
    pub fn assemble<'a>(
        &self,
        parts: impl Iterator<Item = &'a Part>,
        queues: impl Iterator<Item = (Link, crate::Queue)>,
    ) -> Self {
        let mut world = Self { partitioned: Map::new(), ..self.clone() };
        world.timers = Default::default();
        for part in parts {
            let actor = match &part.state {
                State::Master(master) => {
                    world.master = master.clone();
                    Actor::Master
                }
                State::Scheduler(one) => {
                    Actor::Scheduler(put(&mut world.schedulers, one.info.name, one))
                }
                State::Provider(one) => {
                    Actor::Provider(put(&mut world.providers, one.config.name, one))
                }
                State::Agent(one, is_cut_off) => {
                    if *is_cut_off {
                        world.partitioned.insert(one.config.name, ());
                    }
                    Actor::Agent(put(&mut world.agents, one.config.name, one))
                }
            };
            part.timers.iter().for_each(|&timer| _ = world.timers.insert((actor, timer), ()));
        }
        world.queues = queues.filter(|(_, queue)| !queue.is_empty()).collect();
        world
    }
}

fn put<K: Ord + Copy, T>(actors: &mut Arc<Map<K, Arc<T>>>, name: K, actor: &Arc<T>) -> K {
    Arc::make_mut(actors).insert(name, actor.clone());
    name
}
