//! Timers and Mesos's default intervals. The world knows which are armed, not when they are due.

use offerlab_resources::Name;

use crate::token::holds_tokens;
use crate::{OfferId, TaskKey, Token, Uuid};

/// The shortest filter. Without one, a declined offer would come back with no time passing.
pub(crate) const ALLOCATION_INTERVAL: Millis = Millis::seconds(1);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Millis(pub u64);

impl Millis {
    pub const fn seconds(seconds: u64) -> Self {
        Self(seconds * 1000)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timer {
    // The master's.
    FilterExpiry {
        filter: Token,
        after: Millis,
    },
    OfferTimeout {
        offer: OfferId,
        after: Millis,
    },
    FailoverTimeout {
        framework: Name,
        after: Millis,
    },
    /// Five pings in a row go unanswered.
    AgentPingTimeout(Name),
    /// A disconnected agent has not re-registered.
    AgentReregisterTimeout(Name),
    /// Tell a disconnected agent so again.
    NextPing(Name),
    /// Agents in the registry have not come back after a failover.
    RecoveryTimeout,
    /// Stop waiting for the frameworks of an agent's orphaned operations.
    OrphanGrace(Name),

    // An agent's.
    MasterPingTimeout,
    /// Its executors stop waiting for it. This is the one timer that runs while its actor is down.
    ExecutorRecovery,
    /// Also of a V0 driver, and of a scheduler that follows rules.
    RetryRegistration,
    RetryTaskUpdate(TaskKey),
    /// Also a provider's.
    RetryOperationUpdate(Uuid),

    // A provider's.
    RetrySubscription,

    /// Of the state that one instance of a scheduler's rules is in.
    Deadline {
        instance: usize,
        after: Millis,
    },
}

holds_tokens!(enum Timer {
    FilterExpiry { filter, after: _ },
    OfferTimeout { offer, after: _ },
    FailoverTimeout { framework: _, after: _ },
    AgentPingTimeout(_),
    AgentReregisterTimeout(_),
    NextPing(_),
    RecoveryTimeout,
    OrphanGrace(_),
    MasterPingTimeout,
    ExecutorRecovery,
    RetryRegistration,
    RetryTaskUpdate(_),
    RetryOperationUpdate(uuid),
    RetrySubscription,
    Deadline { instance: _, after: _ },
});

impl Timer {
    /// How long it runs, after it has fired and armed itself again `repeats` times.
    pub fn delay(self, repeats: u32) -> Millis {
        let backoff = |first: u64, most: u64| Millis::seconds((first << repeats.min(16)).min(most));
        match self {
            Self::FilterExpiry { after, .. }
            | Self::OfferTimeout { after, .. }
            | Self::Deadline { after, .. }
            | Self::FailoverTimeout { after, .. } => after,
            Self::AgentPingTimeout(_) | Self::MasterPingTimeout => Millis::seconds(75),
            Self::AgentReregisterTimeout(_) | Self::RecoveryTimeout | Self::OrphanGrace(_) => {
                Millis::seconds(600)
            }
            Self::ExecutorRecovery => Millis::seconds(15 * 60),
            Self::NextPing(_) => Millis::seconds(15),
            // Mesos waits a random time up to this bound.
            Self::RetryRegistration => backoff(2, 60),
            Self::RetryTaskUpdate(_) | Self::RetryOperationUpdate(_) => backoff(10, 600),
            Self::RetrySubscription => Millis::seconds(1),
        }
    }
}
