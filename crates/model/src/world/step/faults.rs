//! What a crash, a start or a broken connection does to the queues, and to an actor's peers.

use std::sync::Arc;

use offerlab_resources::Name;

use super::{Step, edit};
use crate::effects::{Input, Signal};
use crate::provider::Provider;
use crate::{Actor, AgentFault, Crash, Fact, Fault, Link, MasterFault, ProviderFault, Read};
use crate::{SchedulerFault, Timer, World};

impl Step<'_> {
    pub(super) fn strike(&mut self, fault: Fault, command: Input) {
        let actor = fault.actor();
        match fault {
            Fault::Scheduler(name, kind) => self.strike_scheduler(name, kind, command),
            Fault::Master(MasterFault::Crash) | Fault::Agent(_, AgentFault::Crash) => {
                self.crash(actor, Crash::Killed)
            }
            Fault::Master(_) => {
                self.crash(actor, Crash::Killed);
                self.start_master();
            }
            Fault::Agent(name, AgentFault::Start { new_id } | AgentFault::Restart { new_id }) => {
                self.crash(actor, Crash::Killed);
                self.start_agent(name, new_id);
            }
            Fault::Agent(_, AgentFault::BreakLink) => self.break_link(Actor::Master, actor),
            Fault::Agent(_, AgentFault::BreakLinkToMaster) => {
                self.lose(|link| link == Link::new(actor, Actor::Master))
            }
            Fault::Agent(_, AgentFault::BreakLinkFromMaster) => {
                self.lose(|link| link == Link::new(Actor::Master, actor));
                self.signal(Actor::Master, Signal::Closed(actor));
            }
            Fault::Agent(_, AgentFault::Redetect) => self.signal(actor, Signal::MasterDetected),
            Fault::Agent(name, AgentFault::Partition) => {
                self.world.partitioned.insert(name, ());
                self.lose(|link| link.agent_of_master() == Some(name));
                self.signal(Actor::Master, Signal::Silent(actor));
                self.signal(actor, Signal::Silent(Actor::Master));
            }
            Fault::Agent(peer, AgentFault::Heal) => {
                self.read(Read::Actor(actor));
                self.world.partitioned.remove(&peer);
                if self.world.is_up(actor) {
                    self.signal(Actor::Master, Signal::Audible { peer, restarted: false });
                }
            }
            Fault::Provider(
                name,
                ProviderFault::BreakLink | ProviderFault::Disconnect | ProviderFault::Restart,
            ) => {
                if let Some(agent) = self.world.provider(name).map(|provider| provider.config.agent)
                {
                    self.break_link(Actor::Agent(agent), actor);
                }
                self.give(actor, command);
            }
            Fault::Agent(..) | Fault::Provider(..) => self.give(actor, command),
        }
    }

    fn strike_scheduler(&mut self, name: Name, fault: SchedulerFault, command: Input) {
        use SchedulerFault::*;
        let actor = Actor::Scheduler(name);
        let is_driver = self.world.scheduler(name).is_some_and(|s| s.info.api.is_driver());
        match fault {
            LoseMaster | Redetect | Abort | Stop { .. } | Uninstall => self.give(actor, command),
            BreakLink if is_driver => self.break_link(Actor::Master, actor),
            BreakLink | Restart | Disconnect => {
                if fault == Restart {
                    self.note(actor, Fact::Crashed(Crash::Killed));
                    self.note(actor, Fact::Started);
                }
                self.hang_up(actor, Actor::Master);
                self.signal(actor, Signal::Closed(Actor::Master));
                self.give(actor, command);
                if self.world.is_up(Actor::Master) {
                    self.signal(actor, Signal::MasterDetected);
                }
            }
        }
    }

    pub(super) fn start_master(&mut self) {
        self.give(Actor::Master, Input::Start { new_id: false });
        self.signal_masters_peers(Signal::MasterDetected);
    }

    fn signal_masters_peers(&mut self, signal: Signal) {
        let schedulers = self.world.schedulers.keys().map(|&name| Actor::Scheduler(name));
        let peers: Vec<_> =
            schedulers.chain(self.world.agents.keys().map(|&name| Actor::Agent(name))).collect();
        peers.into_iter().for_each(|peer| self.signal(peer, signal));
    }

    pub(super) fn start_agent(&mut self, name: Name, new_id: bool) {
        let actor = Actor::Agent(name);
        let id = |world: &World| world.agent(name).map(|agent| agent.stored.id);
        let old_id = id(self.world);
        self.give(actor, Input::Start { new_id });
        if id(self.world) != old_id {
            // A provider's state is kept under its agent's id.
            let fresh: Vec<_> = self
                .world
                .providers_of(name)
                .map(|p| Provider { quirks: p.quirks, ..Provider::new(p.config.clone()) })
                .collect();
            for provider in fresh {
                self.read(Read::Actor(Actor::Provider(provider.config.name)));
                Arc::make_mut(&mut self.world.providers)
                    .insert(provider.config.name, Arc::new(provider));
            }
            self.lose(|link| link.touches(actor));
        }
        if self.world.is_up(actor) && self.world.is_up(Actor::Master) {
            if !self.world.is_partitioned(name) {
                self.signal(Actor::Master, Signal::Audible { peer: name, restarted: true });
            }
            self.signal(actor, Signal::MasterDetected);
        }
    }

    fn crash(&mut self, actor: Actor, cause: Crash) {
        if self.world.is_up(actor) {
            self.bury(actor, cause);
        }
    }

    /// Discards an actor's memory, timers and connections, and tells its peers.
    pub(super) fn bury(&mut self, actor: Actor, cause: Crash) {
        self.read(Read::Actor(actor));
        self.note(actor, Fact::Crashed(cause));
        let dies = |&(owner, timer): &_| owner == actor && timer != Timer::ExecutorRecovery;
        let timers: Vec<_> = self.world.timers().filter(dies).collect();
        timers.into_iter().for_each(|(_, timer)| self.disarm(actor, timer));
        self.lose(|link| link.to == actor || (link.from == actor && !link.late));
        match actor {
            Actor::Scheduler(_) => {}
            Actor::Master => {
                Arc::make_mut(&mut self.world.master).books = None;
                self.signal_masters_peers(Signal::Closed(actor));
            }
            Actor::Agent(name) => {
                edit(&mut self.world.agents, name).into_iter().for_each(|agent| agent.crash());
                // A start that aborts never reaches the executors, so their wait goes on.
                if self.world.agent(name).is_some_and(|a| a.stored.workload.has_running_executor())
                    && self.world.timers.get(&(actor, Timer::ExecutorRecovery)).is_none()
                {
                    self.arm(actor, Timer::ExecutorRecovery);
                }
                let providers: Vec<_> =
                    self.world.providers_of(name).map(|p| p.config.name).collect();
                for provider in providers.into_iter().map(Actor::Provider) {
                    match self.world.design.has_external_providers() {
                        true => self.signal(provider, Signal::Closed(actor)),
                        false => self.crash(provider, Crash::WithAgent),
                    }
                }
                self.signal(Actor::Master, Signal::Silent(actor));
                if !self.world.is_partitioned(name) {
                    self.signal(Actor::Master, Signal::Closed(actor));
                }
            }
            Actor::Provider(name) => {
                edit(&mut self.world.providers, name).into_iter().for_each(Provider::crash);
            }
        }
    }

    /// Closes both directions. Neither an agent nor a driver acts on losing its socket.
    pub(super) fn break_link(&mut self, server: Actor, client: Actor) {
        self.lose(|link| !link.late && link.touches(server) && link.touches(client));
        self.signal(server, Signal::Closed(client));
    }

    /// The client has left, so it misses whatever the server has to say about that.
    pub(super) fn hang_up(&mut self, client: Actor, server: Actor) {
        self.break_link(server, client);
        self.lose(|link| link == Link::new(server, client));
    }
}
