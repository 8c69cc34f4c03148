//! Whether a lost message breaks its connection. The search and the playground share this rule.

use super::World;
use crate::{Action, Actor, AgentFault, Call, Fault, Link, ProviderFault, SchedulerFault};

/// What becomes of a connection that has lost a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Break {
    /// It may break at any time, or never.
    Possible,
    /// It breaks sooner or later.
    Certain,
}

impl Link {
    /// Whose connection a loss on this link puts in doubt. A connection goes by its client.
    pub fn after_loss(self) -> Option<(Actor, Break)> {
        match (self.from, self.to) {
            _ if self.late => None,
            // It travels on a socket of its own, which can close without the master minding.
            (client, Actor::Master) => Some((client, Break::Possible)),
            (client @ Actor::Provider(_), _) | (_, client) => Some((client, Break::Certain)),
        }
    }
}

impl Action {
    /// The connection that is in doubt after this action.
    pub fn endangers(&self) -> Option<(Actor, Break)> {
        match *self {
            Self::Drop { link, .. } => link.after_loss(),
            Self::Fault(Fault::Agent(name, AgentFault::Partition)) => {
                Some((Actor::Agent(name), Break::Certain))
            }
            _ => None,
        }
    }
}

impl World {
    /// The action that breaks a client's connection, if it has one now.
    pub fn break_of(&self, client: Actor) -> Option<Action> {
        let fault = match client {
            Actor::Master => return None,
            Actor::Scheduler(name) => Fault::Scheduler(name, SchedulerFault::BreakLink),
            Actor::Agent(name) => Fault::Agent(name, AgentFault::BreakLink),
            Actor::Provider(name) => Fault::Provider(name, ProviderFault::BreakLink),
        };
        Some(Action::Fault(fault)).filter(|action| self.check(action).is_ok())
    }

    /// Whether a client's old connection is gone after this action, so that no break is to come.
    ///
    /// A start counts, because the process may have aborted by itself.
    pub fn ends_connection(&self, action: &Action, client: Actor) -> bool {
        let fault = match *action {
            Action::Fault(fault) => fault,
            Action::Delay { link, .. } => return link.touches(client) && client != Actor::Master,
            Action::Call { framework, call: Call::Subscribe { .. } } => {
                return client == Actor::Scheduler(framework);
            }
            _ => return false,
        };
        let is_own = fault.actor() == client;
        match fault {
            Fault::Master(_) => matches!(client, Actor::Scheduler(_) | Actor::Agent(_)),
            Fault::Agent(
                agent,
                AgentFault::Crash | AgentFault::Start { .. } | AgentFault::Restart { .. },
            ) => {
                is_own || self.providers_of(agent).any(|p| Actor::Provider(p.config.name) == client)
            }
            Fault::Agent(_, AgentFault::BreakLink | AgentFault::BreakLinkFromMaster)
            | Fault::Scheduler(
                _,
                SchedulerFault::BreakLink | SchedulerFault::Restart | SchedulerFault::Disconnect,
            )
            | Fault::Provider(
                _,
                ProviderFault::BreakLink | ProviderFault::Restart | ProviderFault::Disconnect,
            ) => is_own,
            _ => false,
        }
    }
}
