//! Everything that can happen to a world.

use offerlab_resources::{Name, Scalar};

use crate::token::holds_tokens;
use crate::{Actor, AgentId, Call, Link, Operation, TaskKey, Timer, Uuid, Visit};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Action {
    /// `position` counts from the head of the link's queue.
    Deliver {
        link: Link,
        position: usize,
    },
    /// Loses one message. The connection stays up for now: see [`Link::after_loss`].
    Drop {
        link: Link,
        position: usize,
    },
    /// Breaks the connection between master and agent, and leaves this message to arrive late.
    Delay {
        link: Link,
        position: usize,
    },
    /// The sender's retry comes early, and queues right behind this message.
    Duplicate {
        link: Link,
        position: usize,
    },
    Call {
        framework: Name,
        call: Call,
    },
    /// The scheduler acknowledges a status that it has received.
    Acknowledge {
        framework: Name,
        status: Uuid,
    },
    /// One run of the allocator, in which names decide the order of the agents and every tie.
    Allocate,
    Visit(Visit),
    /// A launch on the agent gets past the wait that it is in.
    Continue {
        agent: Name,
        task: TaskKey,
    },
    /// An operation gets past its wait on the agent, in the design where it has one.
    Resume {
        agent: Name,
        operation: Uuid,
    },
    /// A running task exits by itself.
    EndTask {
        agent: Name,
        task: TaskKey,
        failed: bool,
    },
    Fire {
        actor: Actor,
        timer: Timer,
    },
    Operator(OperatorCall),
    Fault(Fault),
}

holds_tokens!(enum Action {
    Deliver { link: _, position: _ },
    Drop { link: _, position: _ },
    Delay { link: _, position: _ },
    Duplicate { link: _, position: _ },
    Call { framework: _, call },
    Acknowledge { framework: _, status },
    Allocate,
    Visit(_),
    Continue { agent: _, task: _ },
    Resume { agent: _, operation },
    EndTask { agent: _, task: _, failed: _ },
    Fire { actor: _, timer },
    Operator(_),
    Fault(fault),
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum OperatorCall {
    /// RESERVE, UNRESERVE, CREATE or DESTROY through the master's endpoints.
    Apply {
        agent: Name,
        operation: Operation,
    },
    MarkAgentGone(AgentId),
    MarkProviderGone(Name),
}

/// A fault, or its repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fault {
    Scheduler(Name, SchedulerFault),
    Master(MasterFault),
    Agent(Name, AgentFault),
    Provider(Name, ProviderFault),
}

holds_tokens!(
    enum Fault {
        Scheduler(_, _),
        Master(_),
        Agent(_, _),
        Provider(_, provider_fault),
    }
);

impl Fault {
    pub fn actor(self) -> Actor {
        match self {
            Self::Scheduler(name, _) => Actor::Scheduler(name),
            Self::Master(_) => Actor::Master,
            Self::Agent(name, _) => Actor::Agent(name),
            Self::Provider(name, _) => Actor::Provider(name),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SchedulerFault {
    /// Its connection breaks, and it subscribes again. A V0 driver does not notice.
    BreakLink,
    /// It dies, and a new process subscribes under the same framework id.
    Restart,
    /// It closes its connection and stays away until it is told to subscribe.
    Disconnect,
    /// A V0 driver hears that there is no master, although no connection broke.
    LoseMaster,
    /// It hears who the master is, and so re-registers.
    Redetect,
    Abort,
    Stop {
        failover: bool,
    },
    /// A user asks it to uninstall. That is no fault, and only rules with such a goal take it.
    Uninstall,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum MasterFault {
    Crash,
    Start,
    /// A failover: a crash, and a start from the registry.
    Restart,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum AgentFault {
    Crash,
    Start {
        new_id: bool,
    },
    Restart {
        new_id: bool,
    },
    /// Its connection to the master breaks, in both directions.
    BreakLink,
    /// Only its own socket closes. What it has sent is lost, and nobody notices.
    BreakLinkToMaster,
    /// Only the master's socket closes. The master notices, and what the agent has sent arrives.
    BreakLinkFromMaster,
    /// It starts to re-register although no connection broke.
    Redetect,
    /// Nothing passes between it and the master, and neither sees a socket close.
    Partition,
    Heal,
    /// Strikes during the next operation on the agent's own resources.
    Checkpoint(CheckpointFault),
    /// Whether making and removing volume directories fails. It outlasts restarts.
    BreakVolumes(bool),
    /// A launch that waits for garbage collection to be cancelled fails there.
    FailGarbageWait(TaskKey),
    /// From now on its executors send TASK_STARTING before TASK_RUNNING.
    ReportStarting,
    /// The same for the next launch alone. A search uses it, so that its two branches meet again.
    ReportStartingOnce,
    /// From now on an executor that a failed publish destroys first reports TASK_FAILED itself.
    FailTasksOnFailedPublish,
}

/// Where in `Slave::applyOperation` the agent dies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CheckpointFault {
    /// The first write fails, so nothing is stored.
    WriteFails,
    /// After the pending operation is checkpointed, which stores only a CREATE or a DESTROY.
    AfterPending,
    /// After the target file with the result is written.
    AfterTarget,
    /// After the legacy resources-only target is written too, before volumes are touched.
    BeforeVolumes,
    /// After the legacy target is renamed into place, before the real one is.
    BeforeCommit,
    /// With everything stored, before the status is sent.
    AfterCommit,
}

impl CheckpointFault {
    pub const ALL: [Self; 6] = [
        Self::WriteFails,
        Self::AfterPending,
        Self::AfterTarget,
        Self::BeforeVolumes,
        Self::BeforeCommit,
        Self::AfterCommit,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum ProviderFault {
    /// Fails the next operation that passes its version check. `silently` omits UPDATE_STATE.
    FailNext {
        silently: bool,
    },
    /// Leaves the next operation pending until it is finished, failed or forgotten.
    HoldNext,
    Finish(Uuid),
    Fail {
        operation: Uuid,
        silently: bool,
    },
    Forget(Uuid),
    Grow(Scalar),
    Shrink(Scalar),
    /// Sends UPDATE_STATE with nothing new but the version.
    UpdateState,
    /// Its connection breaks, and it subscribes again.
    BreakLink,
    /// It closes its connection and stays away until it reconnects or the agent restarts.
    Disconnect,
    Reconnect,
    /// It loses its memory and subscribes again, while its agent stays up.
    Restart,
    /// Whether it publishes without checking what it holds.
    PublishBlindly(bool),
    /// Whether it is reconciling its storage, during which it drops operations on its pools.
    Reconciling(bool),
    /// Its next write of an operation fails. In shipped Mesos that kills the agent that it runs in.
    FailCheckpoint,
}

holds_tokens!(enum ProviderFault {
    FailNext { silently: _ },
    HoldNext,
    Finish(uuid),
    Fail { operation, silently: _ },
    Forget(uuid),
    Grow(_),
    Shrink(_),
    UpdateState,
    BreakLink,
    Disconnect,
    Reconnect,
    Restart,
    PublishBlindly(_),
    Reconciling(_),
    FailCheckpoint,
});

/// Why an action cannot be taken. The world is left as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Impossible {
    NoSuchActor(Actor),
    NoSuchMessage,
    /// Only a message between master and agent can outlive its connection.
    CannotBeLate,
    /// Only a message that its sender retries can be in flight twice.
    NotRetried,
    /// The allocator would offer nothing there, or would serve another framework first.
    NotNextInLine,
    Down(Actor),
    AlreadyUp(Actor),
    NotConnected(Actor),
    /// The fault is already in force, or what it would repair is not broken.
    NoChange,
    NothingToAcknowledge,
    NoSuchTask,
    NoSuchOperation,
    NoSuchTimer,
    /// Only a V0 driver can do this.
    NeedsDriver,
    /// A V0 driver has no such call.
    NotOnDriver,
    /// The scheduler has no rules whose goal allows for an uninstall.
    NoUninstall,
    /// The release lacks what this needs.
    NotInRelease(crate::Release),
    DriverRunning,
    DriverEnded,
}

pub(crate) fn needs(condition: bool, otherwise: Impossible) -> Result<(), Impossible> {
    if condition { Ok(()) } else { Err(otherwise) }
}
