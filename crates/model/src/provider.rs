//! A local resource provider. Left alone, it follows the rules of Mesos's storage provider.

mod operations;
mod publish;

use std::sync::Arc;

use offerlab_resources::{Resources, Scalar, Value};

use crate::action::needs;
use crate::design::Versions;
use crate::effects::{Effects, Input, Signal};
use crate::token::holds_tokens;
use crate::{Action, Actor, Fact, FailCause, Fault, Impossible, Map, Message, OperationRecord};
use crate::{ProviderConfig, ProviderFault, ProviderReport, Timer, Uuid, Version};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Provider {
    pub config: Arc<ProviderConfig>,
    pub stored: Stored,
    /// `None` while it is down.
    pub memory: Option<Memory>,
    pub scratch: Scratch,
    pub quirks: Quirks,
}

holds_tokens!(Provider { config: _, stored, memory, scratch, quirks });

/// The memory that only some designs need. A restart empties it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Scratch {
    /// A counting version, which outlasts a subscription.
    counter: Option<Version>,
    /// The stamped publishes that wait for earlier operations.
    publishes: Vec<(Uuid, Resources, Option<Version>)>,
}

holds_tokens!(Scratch { counter, publishes });

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored {
    pub total: Resources,
    /// Pending, or not yet acknowledged.
    pub operations: Map<Uuid, OperationRecord>,
    /// How many disks it has cut from its pools, which numbers the next.
    pub disks_created: u32,
    /// An operator has marked it gone.
    pub removed: bool,
    /// A counting version, in the design that stores it.
    pub counter: Option<Version>,
}

holds_tokens!(Stored { total: _, operations, disks_created: _, removed: _, counter });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Memory {
    Away,
    Subscribing,
    /// Each subscription takes a new version.
    Ready {
        version: Version,
        reconciling: bool,
    },
}

holds_tokens!(enum Memory {
    Away,
    Subscribing,
    Ready { version, reconciling: _ },
});

/// The faults that are in force. They outlast restarts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Quirks {
    /// The fault that awaits the next operation.
    pub next: Option<ProviderFault>,
    pub publishes_blindly: bool,
}

holds_tokens!(Quirks { next, publishes_blindly: _ });

impl Provider {
    pub(crate) fn new(config: Arc<ProviderConfig>) -> Self {
        let total = config.resources.iter().collect();
        let stored = Stored {
            total,
            operations: Map::new(),
            disks_created: 0,
            removed: false,
            counter: None,
        };
        Self {
            config,
            stored,
            memory: None,
            scratch: Scratch::default(),
            quirks: Quirks::default(),
        }
    }

    pub(crate) fn crash(&mut self) {
        (self.memory, self.scratch) = (None, Scratch::default());
    }

    pub fn version(&self) -> Option<Version> {
        match self.memory {
            Some(Memory::Ready { version, .. }) => Some(version),
            _ => None,
        }
    }

    pub(crate) fn is_reconciling(&self) -> bool {
        matches!(self.memory, Some(Memory::Ready { reconciling: true, .. }))
    }

    fn agent(&self) -> Actor {
        Actor::Agent(self.config.agent)
    }

    pub(crate) fn check(&self, fault: ProviderFault) -> Result<(), Impossible> {
        use ProviderFault::*;
        let me = Actor::Provider(self.config.name);

        match fault {
            FailNext { .. } | HoldNext | FailCheckpoint => {
                return needs(self.quirks.next != Some(fault), Impossible::NoChange);
            }
            PublishBlindly(on) => {
                return needs(self.quirks.publishes_blindly != on, Impossible::NoChange);
            }
            // Its storage can change while it is down.
            Grow(_) | Shrink(_) => return Ok(()),
            _ => needs(self.memory.is_some(), Impossible::Down(me))?,
        }
        match fault {
            Reconnect => needs(
                self.memory == Some(Memory::Away) && !self.stored.removed,
                Impossible::NoChange,
            ),
            Restart => needs(!self.stored.removed, Impossible::NoChange),
            Disconnect | BreakLink => {
                needs(self.memory != Some(Memory::Away), Impossible::NotConnected(me))
            }
            _ if self.version().is_none() => Err(Impossible::NotConnected(me)),
            Reconciling(on) => needs(self.is_reconciling() != on, Impossible::NoChange),
            Finish(operation) | Fail { operation, .. } | Forget(operation) => {
                let record = self.stored.operations.get(&operation);
                needs(
                    record.is_some_and(|record| !record.is_terminal()),
                    Impossible::NoSuchOperation,
                )
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn handle(&mut self, input: Input, out: &mut Effects) {
        match input {
            Input::Message { message, .. } => self.receive(message, out),
            Input::Command(Action::Fault(Fault::Provider(_, fault))) => self.inject(*fault, out),
            Input::Signal(Signal::StartProvider)
                if self.memory.is_none() && !self.stored.removed =>
            {
                out.fact(Fact::Started);
                self.subscribe(out);
            }
            // One that runs outside its agent waits for the agent to come back.
            Input::Signal(Signal::Closed(_)) if self.memory.is_some() && !self.stored.removed => {
                self.leave(out);
                self.memory = Some(Memory::Subscribing);
            }
            Input::Signal(Signal::StartProvider)
                if self.memory == Some(Memory::Subscribing)
                    && out.design.has_external_providers() =>
            {
                self.subscribe(out)
            }
            Input::Signal(Signal::RemoveProvider) => {
                self.stored.removed = true;
                self.leave(out);
            }
            Input::Timer(Timer::RetrySubscription) => self.subscribe(out),
            Input::Timer(Timer::RetryOperationUpdate(operation)) => {
                self.send_status(operation, out)
            }
            _ => {}
        }
    }

    fn receive(&mut self, message: &Message, out: &mut Effects) {
        match message {
            Message::Subscribed if self.memory == Some(Memory::Subscribing) => {
                out.disarm(Timer::RetrySubscription);
                if self.stored.operations.values().any(|record| self.trips_over(record, out)) {
                    return;
                }
                self.send_state(out);
                self.stored
                    .operations
                    .keys()
                    .for_each(|&operation| self.send_status(operation, out));
            }
            Message::ApplyOperation { submission, version } => {
                self.admit(submission, *version, out)
            }
            Message::AcknowledgeOperation { operation, status, .. } => {
                self.acknowledge(*operation, *status, out);
            }
            Message::ReconcileOperations { operations, .. } => {
                operations
                    .iter()
                    .filter_map(|asked| asked.uuid)
                    .for_each(|uuid| self.reconcile(uuid, out));
            }
            Message::Publish { request, resources, stamp } => {
                self.publish(*request, resources, *stamp, out)
            }
            _ => out.ignore(crate::Ignored::NothingChanged),
        }
    }

    fn inject(&mut self, fault: ProviderFault, out: &mut Effects) {
        use ProviderFault::*;
        match fault {
            FailNext { .. } | HoldNext | FailCheckpoint => self.quirks.next = Some(fault),
            PublishBlindly(on) => self.quirks.publishes_blindly = on,
            Finish(operation) => self.complete(operation, None, false, out),
            Fail { operation, silently } => {
                self.complete(operation, Some(FailCause::Injected), silently, out)
            }
            Forget(operation) => {
                if let Some(record) = self.stored.operations.remove(&operation) {
                    out.fact(Fact::Forgot(record.submission));
                }
                self.send_state(out);
                self.resume_publishes(out);
            }
            Grow(amount) => self.resize(amount, Resources::insert, out),
            Shrink(amount) => self.resize(amount, Resources::remove, out),
            UpdateState => self.send_state(out),
            Disconnect => self.leave(out),
            BreakLink | Reconnect => {
                self.leave(out);
                self.subscribe(out);
            }
            Restart => {
                out.fact(Fact::Started);
                self.leave(out);
                self.crash();
                self.subscribe(out);
            }
            Reconciling(on) => {
                if let Some(Memory::Ready { reconciling, .. }) = &mut self.memory {
                    *reconciling = on;
                }
            }
        }
    }

    fn subscribe(&mut self, out: &mut Effects) {
        self.memory = Some(Memory::Subscribing);
        out.send_reliably(self.agent(), Message::Subscribe, Timer::RetrySubscription);
    }

    fn leave(&mut self, out: &mut Effects) {
        self.memory = self.memory.and(Some(Memory::Away));
        self.scratch.publishes.clear();
        out.disarm(Timer::RetrySubscription);
        for &operation in self.stored.operations.keys() {
            out.disarm(Timer::RetryOperationUpdate(operation));
        }
    }

    fn change_version(&mut self, out: &mut Effects) -> Version {
        let counter = match out.design.versions {
            Versions::StoredFailureCounter => &mut self.stored.counter,
            _ => &mut self.scratch.counter,
        };
        let version = out.next_version(*counter);
        *counter = Some(version).filter(|_| out.design.versions.are_counters());
        self.memory = Some(Memory::Ready { version, reconciling: self.is_reconciling() });
        version
    }

    /// `sendResourceProviderStateUpdate`: every UPDATE_STATE carries a new version.
    fn send_state(&mut self, out: &mut Effects) {
        let version = self.change_version(out);
        let operations = self.stored.operations.values().cloned().collect();
        let report = ProviderReport { total: self.stored.total.clone(), version, operations };
        out.send(self.agent(), Message::UpdateState(Arc::new(report)));
    }

    fn resize(
        &mut self,
        amount: Scalar,
        change: fn(&mut Resources, &offerlab_resources::Resource),
        out: &mut Effects,
    ) {
        let before = self.stored.total.clone();
        if let Some(pool) = self.config.resources.first() {
            change(&mut self.stored.total, &pool.with_value(Value::Scalar(amount)));
        }
        out.fact(Fact::Resized { before, after: self.stored.total.clone() });
        if self.version().is_some() {
            self.send_state(out);
        }
    }
}
