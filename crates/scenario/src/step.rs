//! One step as it is written. Steps name what they act on, so they outlive changes to the model.

use std::collections::BTreeSet;

use offerlab_model::{Actor, AgentId, Cluster, Fault, FrameworkInfo, Link, Millis, Visit};
use offerlab_resources::Name;

use crate::parse::read_back::read_back;
use crate::{Obstacle, OperationSpec};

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

impl Step {
    /// The step that the text of this one stands for, or why the text could not hold it.
    pub fn read_back(&self, cluster: &Cluster) -> Result<Self, Obstacle> {
        read_back(self, cluster)
    }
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
    Subscribe(Restatement),
    UpdateFramework(Restatement),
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
    /// The `nth` oldest status of this task or operation, from 1, that is not yet acknowledged.
    Acknowledge {
        subject: Name,
        nth: usize,
    },
}

/// What a framework says of itself. Whatever is `None` stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Restatement {
    pub roles: Option<BTreeSet<Name>>,
    pub suppressed: BTreeSet<Name>,
    /// Only what [`FrameworkInfo::with_traits_of`] takes from it counts.
    pub traits: Option<FrameworkInfo>,
}

impl CallSpec {
    /// A SUBSCRIBE with the same roles, none of them suppressed.
    pub const RESUBSCRIBE: Self =
        Self::Subscribe(Restatement { roles: None, suppressed: BTreeSet::new(), traits: None });
}

/// The agent id that a call names.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AgentChoice {
    /// That of the offer on which the task or operation was sent, if it ever was.
    Remembered,
    Named(AgentId),
    Omitted,
}
