//! The agent, with its resource provider manager and its status update managers.

mod checkpoint;
mod executors;
mod launch;
mod operations;
mod providers;
mod queue;
mod registration;
mod split;
mod updates;
mod versions;
mod workload;

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, Resources};

pub use checkpoint::{ResourceState, Target};
pub use queue::{Wait, Waiting, Work};
pub use split::Split;
pub use workload::{Container, Publish, Stream, Workload};

use crate::design::AgentProtocol;
use crate::effects::{Effects, Input, MayCrash, Signal};
use crate::token::holds_tokens;
use crate::{Action, Actor, AgentConfig, AgentFault, AgentId, CheckpointFault, Crash, Fault, Map};
use crate::{AgentCapability, Design, Difference};
use crate::{Message, OperationRecord, OperatorCall, TaskKey, TaskState, Timer, Uuid, Version};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Agent {
    pub config: Arc<AgentConfig>,
    /// The providers that it starts once it has registered.
    pub local_providers: Vec<Name>,
    pub stored: Stored,
    /// `None` while it is down.
    pub memory: Option<Memory>,
    pub quirks: Quirks,
}

holds_tokens!(Agent { config: _, local_providers: _, stored, memory, quirks: _ });

/// Its work directory.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Stored {
    pub id: AgentId,
    /// Whether a master has confirmed the id.
    pub registered: bool,
    /// It was shut down as gone, and must come back under a new id.
    pub retired: bool,
    pub committed: Option<ResourceState>,
    /// A checkpoint that a crash interrupted.
    pub target: Option<Target>,
    /// The providers in its registry.
    pub providers: BTreeSet<Name>,
    /// While it is down, the tasks of the frameworks that checkpoint.
    pub workload: Workload,
}

holds_tokens!(Stored {
    id: _,
    registered: _,
    retired: _,
    committed,
    target,
    providers: _,
    workload,
});

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Memory {
    /// RUNNING as opposed to DISCONNECTED. Statuses are held back unless this is set.
    pub registered: bool,
    pub misses_pings: bool,
    /// Drawn at start, and in shipped Mesos never stored or changed.
    pub version: Version,
    /// The total of its own resources.
    pub own: Resources,
    /// What it takes to be on disk.
    pub checkpointed: ResourceState,
    pub providers: Map<Name, ProviderCopy>,
    pub operations: Map<Uuid, OperationRecord>,
    pub splits: Map<Uuid, Split>,
    pub workload: Workload,
}

holds_tokens!(Memory {
    registered: _,
    misses_pings: _,
    version,
    own: _,
    checkpointed,
    providers,
    operations,
    splits,
    workload,
});

/// The agent's picture of a provider that has subscribed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ProviderCopy {
    pub total: Resources,
    /// `None` until its first UPDATE_STATE.
    pub version: Option<Version>,
    pub operations: Map<Uuid, ()>,
    /// It has disconnected, on a release whose agent then keeps the record.
    pub is_away: bool,
}

holds_tokens!(ProviderCopy { total: _, version, operations, is_away: _ });

/// The faults that are in force. They outlast restarts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Quirks {
    pub checkpoint: Option<CheckpointFault>,
    pub volumes_broken: bool,
    pub reports_starting: bool,
    pub reports_starting_once: bool,
    pub fails_tasks_on_failed_publish: bool,
}

impl Quirks {
    pub fn will_report_starting(&self) -> bool {
        self.reports_starting || self.reports_starting_once
    }
}

impl Memory {
    pub fn is_subscribed(&self, provider: Name) -> bool {
        self.providers.get(&provider).is_some_and(|copy| !copy.is_away)
    }

    /// Its own resources, and its copy of each provider's.
    pub fn total(&self) -> Resources {
        self.own.iter().chain(self.providers.values().flat_map(|copy| &copy.total)).collect()
    }
}

/// An agent that is up, during one input.
struct Running<'a, 'b> {
    config: &'a Arc<AgentConfig>,
    local_providers: &'a [Name],
    stored: &'a mut Stored,
    memory: &'a mut Memory,
    quirks: &'a mut Quirks,
    out: &'a mut Effects<'b>,
}

impl Agent {
    pub(crate) fn new(mut config: AgentConfig, local_providers: Vec<Name>, design: Design) -> Self {
        use AgentCapability::{OperationFeedback, ResizeVolume, ResourceProvider};
        let opts_in = design.has(Difference::ProvidersOptIn) && !local_providers.is_empty();
        if design.agent_protocol == AgentProtocol::WholeSet && !opts_in {
            // The other two came with `ApplyOperationMessage`, and depend on it.
            config.lacks.extend([OperationFeedback, ResizeVolume, ResourceProvider]);
        } else if design.has(Difference::NoAgentFeedback) {
            config.lacks.push(OperationFeedback);
        }
        let stored = Stored {
            id: AgentId::first(config.name),
            registered: false,
            retired: false,
            committed: None,
            target: None,
            providers: BTreeSet::new(),
            workload: Workload::default(),
        };
        Self {
            config: Arc::new(config),
            local_providers,
            stored,
            memory: None,
            quirks: Quirks::default(),
        }
    }

    /// The launches and operations that have not taken effect, in order of arrival.
    pub fn pending(&self) -> &[Waiting] {
        self.memory.as_ref().map_or(&[], |memory| &memory.workload.pending)
    }

    /// The first task of each launch that is in one of its waits.
    pub(crate) fn waiting_tasks(&self) -> impl Iterator<Item = TaskKey> {
        let waiting = self.pending().iter().filter(|one| one.wait != Wait::Turn);
        waiting.filter_map(|one| Some(one.launch()?.tasks.first()?.key))
    }

    pub(crate) fn waiting_operations(&self) -> impl Iterator<Item = Uuid> {
        let waiting = self.pending().iter().filter(|one| one.wait != Wait::Turn);
        waiting.filter_map(|one| Some(one.operation()?.uuid))
    }

    pub(crate) fn awaits_garbage(&self, task: TaskKey) -> bool {
        self.pending().iter().any(|one| one.wait == Wait::GarbageCollection && one.has_task(task))
    }

    pub fn running_tasks(&self) -> impl Iterator<Item = TaskKey> {
        let tasks = self.memory.iter().flat_map(|memory| memory.workload.tasks());
        tasks.filter(|task| task.state == TaskState::Running).map(|task| task.task.key)
    }

    pub(crate) fn runs(&self, task: TaskKey) -> bool {
        let mut records = self.memory.iter().flat_map(|memory| memory.workload.records_of(task));
        records.any(|record| record.state == TaskState::Running)
    }

    pub(crate) fn crash(&mut self) {
        if let Some(memory) = self.memory.take() {
            self.stored.workload = memory.workload.checkpointed();
        }
    }

    pub(crate) fn handle(&mut self, input: Input, out: &mut Effects) -> MayCrash {
        match input {
            Input::Start { new_id } => self.start(new_id, out)?,
            Input::Command(Action::Fault(Fault::Agent(_, AgentFault::Checkpoint(point)))) => {
                self.quirks.checkpoint = Some(*point);
            }
            Input::Command(Action::Fault(Fault::Agent(_, AgentFault::BreakVolumes(on)))) => {
                self.quirks.volumes_broken = *on;
            }
            Input::Timer(Timer::ExecutorRecovery) => self.stored.workload.abandon(),
            Input::Command(Action::Fault(Fault::Agent(_, AgentFault::ReportStarting))) => {
                self.quirks.reports_starting = true;
            }
            Input::Command(Action::Fault(Fault::Agent(_, AgentFault::ReportStartingOnce))) => {
                self.quirks.reports_starting_once = true;
            }
            Input::Command(Action::Fault(Fault::Agent(
                _,
                AgentFault::FailTasksOnFailedPublish,
            ))) => {
                self.quirks.fails_tasks_on_failed_publish = true;
            }
            _ => {}
        }
        let Self { config, local_providers, stored, memory: Some(memory), quirks } = self else {
            return Ok(());
        };
        let mut running = Running { config, local_providers, stored, memory, quirks, out };
        running.handle(input)?;
        running.run_ready()
    }
}

impl Running<'_, '_> {
    fn handle(&mut self, input: Input) -> MayCrash {
        match input {
            Input::Start { .. } => {
                self.recover_operations()?;
                self.recover_executors()?;
            }
            Input::Message { from: Actor::Provider(provider), message } => {
                return self.hear_provider(provider, message);
            }
            Input::Message { message, .. } => return self.hear_master(message),
            Input::Command(Action::Continue { task, .. }) => {
                self.pass_wait(|one| one.has_task(*task))
            }
            Input::Command(Action::Resume { operation, .. }) => {
                self.pass_wait(|one| one.is_operation(*operation))
            }
            Input::Command(Action::EndTask { task, failed, .. }) => {
                self.end_task(*task, if *failed { TaskState::Failed } else { TaskState::Finished });
            }
            Input::Command(Action::Fault(Fault::Agent(_, AgentFault::FailGarbageWait(task)))) => {
                self.fail_garbage_wait(*task)
            }
            Input::Command(Action::Operator(OperatorCall::MarkProviderGone(name))) => {
                return self.mark_provider_gone(*name);
            }
            Input::Signal(Signal::Closed(Actor::Provider(provider))) => {
                return self.provider_disconnected(provider);
            }
            Input::Signal(Signal::Closed(_)) => self.lose_master(),
            Input::Signal(Signal::Silent(_)) => self.pings_stop(),
            Input::Signal(Signal::ProviderFailed(provider)) => {
                return Err(Crash::ProviderCheckpoint(provider));
            }
            Input::Signal(Signal::CreateOnPool(operation)) => {
                return Err(Crash::CreateOnPool(operation));
            }
            Input::Signal(Signal::MasterDetected) | Input::Timer(Timer::MasterPingTimeout) => {
                self.detect_master()
            }
            Input::Timer(Timer::RetryRegistration) => self.register(),
            Input::Timer(Timer::RetryTaskUpdate(task)) => self.forward_task_update(task),
            Input::Timer(Timer::RetryOperationUpdate(operation)) => self.send_own_status(operation),
            _ => {}
        }
        Ok(())
    }

    fn hear_master(&mut self, message: &Message) -> MayCrash {
        match message {
            Message::ApplyOperation { submission, version } => {
                return self.receive_operation(submission, *version);
            }
            Message::CheckpointResources { resources, cause } => {
                return self.adopt_whole_set(resources, cause.as_ref());
            }
            Message::AcknowledgeOperation { operation, status, provider } => {
                return self.acknowledge_operation(*operation, *status, *provider);
            }
            Message::ReconcileOperations { framework, operations } => {
                self.reconcile_operations(*framework, operations)
            }
            Message::Launch(launch) => self.receive_launch(launch),
            Message::Kill(task) => self.kill(*task),
            Message::AcknowledgeTask { task, uuid } => self.acknowledge_task(*task, *uuid),
            Message::Registered { missing, .. } => self.registered(missing),
            Message::Ping { connected } => self.ping(*connected),
            Message::UpdateFramework(info) => self.update_framework(info),
            Message::ShutdownFramework(framework) => self.shut_down_framework(*framework),
            Message::Shutdown => {
                self.stored.retired = true;
                self.memory.workload = Workload::default();
                return Err(Crash::ShutDown);
            }
            _ => {}
        }
        Ok(())
    }
}
