//! What happened in a step, in a form that can be checked or narrated.

mod causes;

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, Resource, Resources};

pub use causes::{Crash, DropCause, FailCause, Ignored, LaunchRejection, Removal, RescindCause};

use crate::agent::Wait;
use crate::scheduler::Ending;
use crate::{
    Actor, AgentId, Call, Difference, Launch, Link, Message, Millis, Offer, Operation,
    OperationState, Reason, Refusal, Submission, Task, TaskKey, TaskState, TaskUpdate, Timer,
    Token, Version,
};

/// A fact, and the actor that it is about.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Event {
    pub actor: Actor,
    pub fact: Fact,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    // Any actor.
    Received {
        link: Link,
        message: Arc<Message>,
    },
    Sent {
        link: Link,
        message: Arc<Message>,
    },
    /// Dropped, cut off with its connection, or sent where nothing listens. The actor is the sender.
    Lost {
        link: Link,
        message: Arc<Message>,
    },
    Drew {
        token: Token,
        purpose: Purpose,
    },
    Armed(Timer),
    Disarmed(Timer),
    Ignored(Ignored),
    Crashed(Crash),
    Started,
    /// What happens here is the doing of the release.
    Because(Difference),

    /// One instance of a scheduler follows a rule, which takes it from one state to another.
    Ruled {
        heading: Name,
        instance: usize,
        from: Name,
        to: Name,
    },
    /// A user asks a scheduler that follows rules to uninstall its service.
    UninstallAsked,

    // A V0 driver.
    /// In place of `Received`: the driver throws the message away. So does a scheduler that
    /// follows rules, until it has subscribed.
    Discarded {
        link: Link,
        message: Arc<Message>,
    },
    /// It is disconnected. `is_remembered` means that an UPDATE_FRAMEWORK will make up for the call.
    NotSent {
        call: Arc<Call>,
        is_remembered: bool,
    },
    /// An update that the driver gives its scheduler without having heard from the master.
    MadeUp(Arc<Message>),
    DriverEnded(Ending),

    // The master judges an ACCEPT. `position` is the operation's place in the call.
    /// `is_told` means that the scheduler gets OPERATION_ERROR.
    Refused {
        position: usize,
        operation: Operation,
        refusal: Refusal,
        is_told: bool,
    },
    TaskRefused {
        position: usize,
        update: TaskUpdate,
        refusal: Refusal,
    },
    /// The task is not launched, since a KILL has overtaken the call.
    KilledEarly {
        position: usize,
        task: TaskKey,
    },
    /// What is left of the offers after an operation, whether it was refused or not.
    Judged {
        position: usize,
        left: Resources,
    },
    /// The offers were invalid, so nothing in the call ran.
    CallRefused(Refusal),
    Booked(Arc<Task>),
    /// A CREATE_DISK or DESTROY_DISK holds its source until the provider answers.
    SetAside(Arc<Submission>),

    // The master or an agent keeps its books.
    /// Applied ahead of the owner.
    Speculated(Arc<Submission>),
    /// A status was recorded. Only for a non-speculative operation does that move resources.
    Recorded {
        submission: Arc<Submission>,
        state: OperationState,
    },
    /// The record of an operation is deleted.
    Forgot(Arc<Submission>),
    /// The copy of an owner's total is replaced by the owner's word: the only rollback there is.
    Overwrote {
        owner: Actor,
        before: Resources,
        after: Resources,
    },
    ProviderAdded(Name),
    ProviderRemoved(Name),

    // The master.
    Offered(Arc<Offer>),
    Rescinded {
        offer: Arc<Offer>,
        cause: RescindCause,
    },
    /// Taken back without a RESCIND: declined, or void with its call or connection.
    Recovered(Arc<Offer>),
    Filtered {
        framework: Name,
        role: Name,
        agent: Name,
        duration: Millis,
    },
    FiltersCleared {
        framework: Name,
        count: usize,
    },
    Suppressed {
        framework: Name,
        roles: BTreeSet<Name>,
    },
    Revived {
        framework: Name,
        roles: BTreeSet<Name>,
    },
    FrameworkSubscribed(Name),
    FrameworkUpdated(Name),
    FrameworkDisconnected(Name),
    FrameworkDeactivated(Name),
    FrameworkRemoved(Name),
    /// It kills a task that was launched on the output of an operation which has failed.
    LaunchRescinded(TaskKey),
    /// `known` means that the master still had a record of it.
    AgentRegistered {
        agent: AgentId,
        known: bool,
    },
    AgentDisconnected(AgentId),
    AgentRemoved {
        agent: AgentId,
        cause: Removal,
    },
    /// `freed` means that its resources can now be offered again.
    TaskRecorded {
        task: TaskKey,
        state: TaskState,
        freed: bool,
    },
    ExecutorRemoved(TaskKey),
    /// The HTTP status of an operator's call, and for 400 or 409 the cause.
    OperatorAnswered {
        status: u16,
        refusal: Option<Refusal>,
    },

    // The owner of an operation's resources: an agent or a provider.
    /// Applied and stored.
    Applied(Arc<Submission>),
    Failed {
        submission: Arc<Submission>,
        cause: FailCause,
    },
    Dropped {
        submission: Arc<Submission>,
        cause: DropCause,
    },
    Holding(Arc<Submission>),
    /// Asked about an operation that it does not know, it answers OPERATION_DROPPED.
    Disowned(Token),

    // An agent.
    LaunchWaits(Arc<Launch>),
    OperationWaits {
        submission: Arc<Submission>,
        wait: Wait,
    },
    /// A guarded agent leaves its copy alone, since the stamp is stale.
    PassedOver(Arc<Submission>),
    Split {
        whole: Arc<Submission>,
        parts: Vec<Arc<Submission>>,
    },
    /// It took the master's whole set in place of its own.
    Adopted {
        before: Resources,
        after: Resources,
    },
    LaunchRejected {
        launch: Arc<Launch>,
        cause: LaunchRejection,
    },
    /// The launch passed the agent's checks.
    LaunchAdmitted(Arc<Launch>),
    /// A task reached a state. `reason` is set if the agent, not the executor, put it there.
    TaskChanged {
        task: TaskKey,
        state: TaskState,
        reason: Option<Reason>,
    },
    /// It stops sending statuses until it has registered again. Also of a V0 driver.
    LostMaster,
    Resumed,
    FrameworkShutDown(Name),

    // A provider.
    Resized {
        before: Resources,
        after: Resources,
    },
    Published {
        blindly: bool,
    },
    /// A stamped publish waits for the operations before it.
    PublishWaits,
    PublishStale {
        stamped: Version,
        current: Version,
    },
    /// It could not store an operation, and closed its stream.
    StreamClosed(Arc<Submission>),
    /// `resource` is RAW or not in its total. Without one, the provider was not ready.
    PublishRefused {
        resource: Option<Box<Resource>>,
    },
}

/// What a new token stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Offer,
    /// A version of the actor that drew it.
    Version,
    /// The uuid of the operation with this name.
    Operation(Name),
    Status,
    Filter,
    Publish,
}
