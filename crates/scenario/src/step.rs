//! One step as it is written. Steps name what they act on, so they outlive changes to the model.

use std::collections::BTreeSet;

use offerlab_model::{Actor, AgentId, Fault, Link, Millis, Visit};
use offerlab_resources::Name;

use crate::OperationSpec;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Step {
    Message {
        verb: Verb,
        message: MessageRef,
    },
    Call {
        framework: Name,
        call: CallSpec,
    },
    /// `operation` stands in for the uuid in a fault that is aimed at one.
    Fault {
        fault: Fault,
        operation: Option<Name>,
    },
    Task {
        agent: Name,
        verb: TaskVerb,
        task: Subject,
    },
    /// An operation gets past its wait on the agent.
    Resume {
        agent: Name,
        operation: Subject,
    },
    Operator {
        agent: Name,
        operation: OperationSpec,
    },
    MarkAgentGone(AgentId),
    MarkProviderGone(Name),
    Allocate,
    Visit(Visit),
    /// Moves the clock, and fires the timers that fall due.
    Wait(Millis),
    /// Fires the `nth` of an actor's timers that have these words, and no other.
    Fire {
        actor: Actor,
        words: Vec<Name>,
        nth: usize,
    },
    Hold(Automatic),
    Release(Automatic),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verb {
    Deliver,
    /// Ahead of the messages in front of it, which no real connection allows.
    DeliverEarly,
    Drop,
    Delay,
    Duplicate,
}

/// The `nth` message on a link, from 1, whose label has these words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct MessageRef {
    pub link: Link,
    pub words: Vec<Name>,
    pub nth: usize,
}

/// A task or an operation, or in a condition `*` for any. The framework is needed only where two use the same name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subject {
    pub name: Name,
    pub framework: Option<Name>,
}

impl Subject {
    pub(crate) fn is(self, framework: Option<Name>, name: Name) -> bool {
        (self.name == name || self.name == "*")
            && self.framework.is_none_or(|own| Some(own) == framework)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TaskVerb {
    Finish,
    Fail,
    ContinueLaunch,
    FailLaunch,
}

/// What happens by itself after each step, unless the scenario holds it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Automatic {
    Allocation,
    Acknowledgements,
    Launches,
    /// Their wait on the agent, in the design where they have one.
    Operations,
}

impl Automatic {
    pub const ALL: [Self; 4] =
        [Self::Allocation, Self::Acknowledgements, Self::Launches, Self::Operations];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Allocation => "allocation",
            Self::Acknowledgements => "acknowledgements",
            Self::Launches => "launches",
            Self::Operations => "operations",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CallSpec {
    /// Without `roles`, this and the next keep the ones that the framework has.
    Subscribe {
        roles: Option<BTreeSet<Name>>,
        suppressed: BTreeSet<Name>,
    },
    UpdateFramework {
        roles: Option<BTreeSet<Name>>,
        suppressed: BTreeSet<Name>,
    },
    Teardown,
    Accept {
        offers: Vec<Name>,
        refuse: Option<Millis>,
        operations: Vec<OperationSpec>,
    },
    /// No offer means every one that the scheduler holds.
    Decline {
        offers: Vec<Name>,
        refuse: Option<Millis>,
    },
    Suppress(BTreeSet<Name>),
    Revive(BTreeSet<Name>),
    Kill {
        task: Name,
        agent: AgentChoice,
    },
    ReconcileTasks {
        tasks: Vec<Name>,
        agent: AgentChoice,
    },
    ReconcileOperations {
        operations: Vec<Name>,
        agent: AgentChoice,
        provider: Option<Name>,
    },
    /// The oldest status of this task or operation that is not yet acknowledged.
    Acknowledge(Name),
}

impl CallSpec {
    /// A SUBSCRIBE with the same roles, none of them suppressed.
    pub const RESUBSCRIBE: Self = Self::Subscribe { roles: None, suppressed: BTreeSet::new() };
}

/// The agent id that a call names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentChoice {
    /// That of the offer on which the task or operation was sent, if it ever was.
    Remembered,
    Named(AgentId),
    Omitted,
}
