//! The protocol between Mesos's schedulers, master, agents and resource providers.
//!
//! Each actor is a function of its own state and one input. [`World`] joins them with queues:
//! [`World::actions`] lists what can happen next, and [`World::apply`] does it and returns [`Fact`]s.
//! There is no prose, clock or randomness here.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod action;
mod address;
pub mod agent;
mod call;
mod cluster;
mod defect;
pub mod design;
mod effects;
mod fact;
pub mod master;
mod message;
mod named_enum;
mod operation;
pub mod provider;
mod refusal;
mod release;
pub mod rules;
pub mod scheduler;
mod shared;
pub mod spec;
mod status;
mod timer;
mod token;
mod world;

pub use action::{
    Action, AgentFault, CheckpointFault, Fault, Impossible, MasterFault, OperatorCall,
    ProviderFault, SchedulerFault,
};
pub use address::{Actor, AgentId, Link, TaskKey};
pub use call::{Accept, Call, OperationQuery, TaskQuery};
pub use cluster::{
    AgentCapability, AgentConfig, Cluster, FrameworkConfig, FrameworkInfo, MasterConfig,
    ProviderConfig,
};
pub use defect::Defect;
pub use design::{Design, Switch};
pub use fact::{
    Crash, DropCause, Event, Fact, FailCause, Ignored, LaunchRejection, Purpose, Removal,
    RescindCause,
};
pub use message::{
    AgentReport, Executor, Launch, Message, Offer, ProviderReport, Reconciliation, Registration,
    ReportedTask, SchedulerError, Task,
};
pub use operation::{
    ExecutorInfo, Operation, OperationKind, OperationRecord, OperationType, Portion, Submission,
    TaskInfo,
};
pub use refusal::Refusal;
pub use release::{Difference, Release};
pub use shared::{Queue, SharedMap};
pub use status::{
    OperationState, OperationStatus, OperationUpdate, Reason, Source, TaskState, TaskUpdate,
};
pub use timer::{Millis, Timer};
pub use token::{HoldsTokens, Lane, Lanes, Mentions, OfferId, Tally, Token, Uuid, Version};
pub use world::{
    Break, Part, Read, Trace, Visit, Wire, World, deliverable, is_next_for_sure, is_retried,
};

/// The commit of Apache Mesos that this crate models.
pub const MESOS_COMMIT: &str = "c1b42f79d157aa900be5cbb0c1023f1479962aa7";

/// A sorted vector: canonical like a B-tree, but cheaper to copy.
pub type Map<K, V> = litemap::LiteMap<K, V>;
