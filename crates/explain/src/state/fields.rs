//! A message's contents, under the names of Mesos's protobuf fields.

use std::collections::BTreeSet;
use std::fmt::Display;

use offerlab_model::{Actor, Call, Launch, Link, Message, Millis, Operation, OperationKind};
use offerlab_model::{OperationRecord, OperationUpdate, ProviderReport, Registration};
use offerlab_model::{Portion, SchedulerError, Task, TaskState, TaskUpdate, Token};
use offerlab_resources::{Name, Scalar, notation::List};
use offerlab_scenario::Names;

/// The longest list of roles or filters that is shown in full.
pub(super) const MOST: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: String,
    /// A repeated field has one line for each member.
    pub value: String,
}

/// Fields as they are collected.
#[derive(Default)]
pub(super) struct Sheet(pub(super) Vec<Field>);

impl Sheet {
    /// Adds a field, or a line to the last one if it has this name.
    pub(super) fn put(&mut self, name: &str, value: &dyn Display) {
        match self.0.last_mut().filter(|last| last.name == name) {
            Some(last) => last.value += &format!("\n{value}"),
            None => self.0.push(Field { name: name.to_owned(), value: value.to_string() }),
        }
    }

    fn maybe(&mut self, name: &str, value: Option<impl Display>) {
        value.into_iter().for_each(|value| self.put(name, &value));
    }

    pub(super) fn names(&mut self, name: &str, values: &BTreeSet<Name>) {
        values.iter().take(MOST).for_each(|value| self.put(name, value));
        self.more(name, values.len());
    }

    /// Ends a list of `count` members, of which only the first were put.
    pub(super) fn more(&mut self, name: &str, count: usize) {
        if count > MOST {
            self.put(name, &format_args!("and {} more", count - MOST));
        }
    }

    /// `owner` may be empty. There is no such field in the design without versions.
    pub(super) fn version(
        &mut self,
        name: &str,
        owner: &dyn Display,
        version: Token,
        names: &Names,
    ) {
        if version != Token::NO_VERSION {
            self.put(name, &format!("{owner} {}", names.of(version)).trim_start());
        }
    }

    pub(super) fn record(&mut self, name: &str, record: &OperationRecord) {
        let operation = &record.submission.operation;
        let (kind, state) = (operation.operation_type(), record.latest.state);
        self.put(name, &format_args!("{kind} {}: {state}", operation.name));
    }

    pub(super) fn task(&mut self, name: &str, task: &Task, state: TaskState) {
        self.put(name, &format_args!("{}: {state}, {}", task.key.id, task.resources));
    }

    fn status_uuid(&mut self, uuid: Option<Token>) {
        let words = uuid.map_or("none: sent once", |_| "set: resent until it is acknowledged");
        self.put("uuid", &words);
    }

    fn answer(&mut self, offers: &[Token], refuse: Option<Millis>, names: &Names) {
        offers.iter().for_each(|&offer| self.put("offer_ids", &names.of(offer)));
        let seconds = refuse.map(|refuse| Scalar::from_thousandths(refuse.0).to_string());
        self.put("filters.refuse_seconds", &seconds.as_deref().unwrap_or("5, the default"));
    }

    fn operation(&mut self, operation: &Operation) {
        use OperationKind::*;
        let name = format!("{} {}", operation.operation_type(), operation.name);
        let mut line =
            |field: &str, value: &dyn Display| self.put(&name, &format_args!("{field}: {value}"));
        match operation.id() {
            Some(id) => line("id", &id),
            None if operation.operation_type().is_launch() => {}
            None => line("id", &"none"),
        }
        match &operation.kind {
            Reserve(list) | Unreserve(list) => line("resources", &List(list)),
            Create(list) | Destroy(list) => line("volumes", &List(list)),
            GrowVolume { volume, addition } => {
                line("volume", volume);
                line("addition", addition);
            }
            ShrinkVolume { volume, subtract } => {
                line("volume", volume);
                line("subtract", subtract);
            }
            CreateDisk { source, target, profile } => {
                line("source", source);
                line("target_type", &target.as_str());
                profile.iter().for_each(|profile| line("target_profile", profile));
            }
            DestroyDisk { source } => line("source", source),
            LaunchGroup { executor, .. } => {
                line("executor", &format_args!("{} {}", executor.id, List(&executor.resources)));
            }
            Launch(_) => {}
        }
        for task in operation.tasks() {
            line("task", &format_args!("{} {}", task.id, List(&task.resources)));
            task.agent.iter().for_each(|agent| line("agent_id", agent));
            if let Some(executor) = &task.executor {
                line("executor", &format_args!("{} {}", executor.id, List(&executor.resources)));
            }
        }
    }

    fn call(&mut self, call: &Call, names: &Names) {
        match call {
            Call::Deactivate => {}
            Call::Subscribe { info, suppressed } => {
                self.names("framework_info.roles", &info.roles);
                self.maybe("framework_info.principal", info.principal);
                self.put("framework_info.checkpoint", &info.checkpoint);
                let timeout = Scalar::from_thousandths(info.failover_timeout.0);
                self.put("framework_info.failover_timeout", &timeout);
                for (has, capability) in [
                    (info.partition_aware, "PARTITION_AWARE"),
                    (info.shared_resources, "SHARED_RESOURCES"),
                    (info.reservation_refinement, "RESERVATION_REFINEMENT"),
                    (info.gpu_resources, "GPU_RESOURCES"),
                ] {
                    self.maybe("framework_info.capabilities", has.then_some(capability));
                }
                self.names("suppressed_roles", suppressed);
            }
            Call::UpdateFramework { roles, suppressed, .. } => {
                self.names("framework_info.roles", roles);
                self.names("suppressed_roles", suppressed);
            }
            Call::Teardown => {}
            Call::Accept(accept) => {
                self.answer(&accept.offers, accept.refuse, names);
                accept.operations.iter().for_each(|operation| self.operation(operation));
            }
            Call::Decline { offers, refuse } => self.answer(offers, *refuse, names),
            Call::Suppress(roles) | Call::Revive(roles) => {
                self.names("roles", roles);
                self.maybe("roles", roles.is_empty().then_some("none, which means all"));
            }
            Call::Kill(query) => {
                self.put("task_id", &query.task);
                self.maybe("agent_id", query.agent);
            }
            Call::Reconcile(queries) => {
                queries.iter().for_each(|query| self.put("tasks", &query.task));
                self.maybe("tasks", queries.is_empty().then_some("none, which means all"));
            }
            Call::ReconcileOperations(queries) => {
                queries.iter().for_each(|query| self.put("operations", &query.id));
                self.maybe("operations", queries.is_empty().then_some("none, which means all"));
            }
            Call::Acknowledge { agent, task, .. } => {
                self.put("agent_id", agent);
                self.put("task_id", task);
            }
            Call::AcknowledgeOperation { agent, provider, id, .. } => {
                self.put("agent_id", agent);
                self.maybe("resource_provider_id", *provider);
                self.put("operation_id", id);
            }
        }
    }

    fn task_update(&mut self, update: &TaskUpdate) {
        self.put("task_id", &update.task.id);
        self.put("state", &update.state);
        self.maybe("reason", update.reason);
        self.put("source", &update.source);
        self.maybe("agent_id", update.agent);
        self.maybe("latest_state", update.latest);
        self.status_uuid(update.uuid);
    }

    fn operation_update(&mut self, link: Link, update: &OperationUpdate, names: &Names) {
        // A scheduler never sees the master's own id for an operation.
        let uuid = update.operation.filter(|_| !matches!(link.to, Actor::Scheduler(_)));
        let converted = &update.status.converted;
        self.maybe("operation_id", update.id);
        self.maybe("operation_uuid", uuid.map(|uuid| names.of(uuid)));
        self.put("state", &update.status.state);
        if !converted.is_empty() {
            self.put("converted_resources", converted);
        }
        self.maybe("agent_id", update.agent);
        self.maybe("resource_provider_id", update.provider);
        update.status.version.iter().for_each(|&count| self.version("version", &"", count, names));
        self.status_uuid(update.status.uuid);
    }

    fn launch(&mut self, link: Link, launch: &Launch, names: &Names) {
        self.put("framework", &launch.framework.name);
        let field = if launch.is_group() { "task_group" } else { "task" };
        for task in &launch.tasks {
            self.put(field, &format_args!("{} {}", task.key.id, task.resources));
        }
        if let Some(executor) = &launch.executor {
            self.put("executor", &format_args!("{} {}", executor.key.id, executor.resources));
        }
        self.put("launch_executor", &launch.launch_executor);
        for (provider, &version) in launch.versions.iter() {
            let owner = provider.map_or(link.to, Actor::Provider);
            self.version("resource_version_uuids", &owner, version, names);
        }
    }

    fn registration(&mut self, registration: &Registration, names: &Names) {
        self.maybe("slave.id", registration.again.then_some(registration.id));
        self.put("slave.resources", &registration.config.resources);
        self.put("checkpointed_resources", &registration.checkpointed);
        self.version("resource_version_uuid", &"", registration.version, names);
        registration.frameworks.iter().for_each(|info| self.put("frameworks", &info.name));
        registration.tasks.iter().for_each(|known| self.task("tasks", &known.task, known.state));
        registration.executors.iter().for_each(|known| self.put("executor_infos", &known.key.id));
    }

    fn report(&mut self, prefix: &str, total: &str, report: &ProviderReport, names: &Names) {
        self.put(&format!("{prefix}{total}"), &report.total);
        self.version(&format!("{prefix}resource_version_uuid"), &"", report.version, names);
        let operations = format!("{prefix}operations");
        report.operations.iter().for_each(|record| self.record(&operations, record));
    }
}

/// Resources are in the scenario's notation.
pub fn fields(link: Link, message: &Message, names: &Names) -> Vec<Field> {
    let mut sheet = Sheet::default();
    match message {
        Message::Call(call) => {
            sheet.put("framework_id", &link.from);
            sheet.call(call, names);
        }
        Message::Offer(offer) => {
            sheet.put("id", &names.of(offer.id));
            sheet.put("agent_id", &offer.agent);
            sheet.put("allocation_info.role", &offer.role);
            offer.resources.iter().for_each(|resource| sheet.put("resources", resource));
        }
        Message::Rescind(offer) => sheet.put("offer_id", &names.of(*offer)),
        Message::Failure { agent, executor } => {
            sheet.put("agent_id", agent);
            sheet.maybe("executor_id", *executor);
        }
        Message::Error(error) => {
            let words = match error {
                SchedulerError::FailedOver => "The framework has subscribed on another connection.",
                SchedulerError::Disconnected => "The framework's connection has closed.",
                SchedulerError::Removed => "The framework has been torn down.",
                SchedulerError::InvalidRoles => "The roles are not valid.",
            };
            sheet.put("message", &words);
        }
        Message::Subscribed => {
            let to_scheduler = link.from == Actor::Master;
            sheet.put(if to_scheduler { "framework_id" } else { "provider_id" }, &link.to);
        }
        Message::TaskUpdate(update) => sheet.task_update(update),
        Message::OperationUpdate(update) => sheet.operation_update(link, update, names),
        Message::ApplyOperation { submission, version } => {
            let owner = submission.provider.unwrap_or(submission.agent.name);
            sheet.maybe("framework_id", submission.framework());
            sheet.operation(&submission.operation);
            sheet.put("operation_uuid", &names.of(submission.uuid));
            match &submission.portion {
                Portion::Spanning(stamps) => {
                    for &(provider, stamp) in stamps {
                        sheet.version(
                            "resource_version_uuid",
                            &provider.unwrap_or(owner),
                            stamp,
                            names,
                        );
                    }
                }
                _ => sheet.version("resource_version_uuid", &owner, *version, names),
            }
        }
        Message::AcknowledgeOperation { operation, provider, .. } => {
            sheet.put("operation_uuid", &names.of(*operation));
            sheet.maybe("resource_provider_id", *provider);
        }
        Message::ReconcileOperations { framework, operations } => {
            sheet.maybe("framework_id", *framework);
            for asked in operations {
                sheet.maybe("operations", asked.id.or(asked.uuid.map(|uuid| names.of(uuid))));
            }
        }
        Message::Launch(launch) => sheet.launch(link, launch, names),
        Message::Kill(key) | Message::AcknowledgeTask { task: key, .. } => {
            sheet.put("framework_id", &key.framework);
            sheet.put("task_id", &key.id);
        }
        Message::ExecutorExited(key) => {
            sheet.put("framework_id", &key.framework);
            sheet.put("executor_id", &key.id);
        }
        Message::Registered { missing, .. } => {
            sheet.put("slave_id", &link.to);
            missing.iter().for_each(|(_, task)| sheet.put("reconciliations", task));
        }
        Message::Ping { connected } => sheet.put("connected", connected),
        Message::UpdateFramework(info) => sheet.put("framework_id", &info.name),
        Message::ShutdownFramework(framework) => sheet.put("framework_id", framework),
        Message::Shutdown => sheet.put("message", &"The master will not have this agent."),
        Message::Register(registration) => sheet.registration(registration, names),
        Message::UpdateAgent(report) => {
            sheet.version("resource_version_uuid", &"", report.version, names);
            report.operations.iter().for_each(|record| sheet.record("operations", record));
            for (provider, report) in report.providers.iter() {
                sheet.report(&format!("{provider}: "), "total_resources", report, names);
            }
        }
        Message::Subscribe => sheet.put("resource_provider_info.name", &link.from),
        Message::UpdateState(report) => sheet.report("", "resources", report, names),
        Message::Publish { resources, stamp, .. } => {
            sheet.put("resources", resources);
            stamp.iter().for_each(|&stamp| sheet.version("version", &"", stamp, names));
        }
        Message::CheckpointResources { resources, .. } => sheet.put("resources", resources),
        Message::Published { ok, .. } => sheet.put("status", &if *ok { "OK" } else { "FAILED" }),
    }
    sheet.0
}
