//! What each scheduler receives in a run, as v1 `scheduler.Event`s.

use std::collections::BTreeMap;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use offerlab_model::scheduler::Connection;
use offerlab_model::{
    Accept, Actor, AgentId, Call, Event, Fact, FrameworkInfo, Message, Millis, OperationState,
    OperationUpdate, Purpose, Reason, SchedulerError, Source, Submission, TaskKey, TaskState,
    TaskUpdate, Uuid,
};
use offerlab_resources::Name;
use offerlab_scenario::{Moment, Names};
use serde_json::{Value as Json, json};

use super::write::{self, Spelling, id, message, seconds, tagged};

/// A random UUID's version and variant bits. Mesos refuses an acknowledgement without them.
const UUID_BITS: u128 = 0x0000_0000_0000_4000_8000_0000_0000_0000;
pub const HEARTBEAT_SECONDS: u32 = 15;
/// What an agent reports of an executor whose exit status it does not know.
const UNKNOWN_EXIT: i32 = -1;

/// Reads a run's moments in order, and keeps what events say that the model's messages do not.
#[derive(Clone, Debug, Default)]
pub struct Transcriber {
    /// The model reuses its tokens, so each status gets a serial number as it is made.
    statuses: BTreeMap<Uuid, (u64, Millis)>,
    statuses_made: u64,
    /// The task or operation of each status that a framework has received, by its uuid in base64.
    received: BTreeMap<(Name, String), Name>,
    executor_of_task: BTreeMap<TaskKey, Name>,
    /// The agent that each task's `TaskInfo` named, which the master repeats when it refuses one.
    agent_of_task: BTreeMap<TaskKey, AgentId>,
    /// By each offer's name, its agent and the framework's executors there.
    offers: BTreeMap<Name, (AgentId, Vec<Name>)>,
    submissions: BTreeMap<Uuid, Arc<Submission>>,
    /// By framework and operation id, for statuses that name no uuid of the master's.
    latest_submissions: BTreeMap<(Name, Name), Arc<Submission>>,
}

impl Transcriber {
    /// The events of the next moment, each with the framework that receives it.
    pub fn read(&mut self, moment: &Moment) -> Vec<(Name, Json)> {
        let events = self.read_with_messages(moment).into_iter();
        events.map(|(framework, _, event)| (framework, event)).collect()
    }

    /// The same, with the message that each event stands for.
    pub fn read_with_messages(&mut self, moment: &Moment) -> Vec<(Name, Arc<Message>, Json)> {
        let mut events = Vec::new();
        if moment.step.is_none() {
            let subscribed_already =
                moment.world.schedulers().filter(|one| one.connection == Connection::Subscribed);
            events.extend(
                subscribed_already.map(|one| {
                    (one.info.name, Arc::new(Message::Subscribed), subscribed(&one.info))
                }),
            );
        }
        for (event, names) in moment.events() {
            self.note(event, names, moment);
            if let Actor::Scheduler(name) = event.actor
                && let Fact::Received { message, .. } | Fact::MadeUp(message) = &event.fact
                && let Some(scheduler) = moment.world.scheduler(name)
            {
                let subject = match &**message {
                    Message::TaskUpdate(update) => Some(update.task.id),
                    Message::OperationUpdate(update) => update.id,
                    _ => None,
                };
                let uuid = message.status_uuid().and_then(|uuid| self.uuid(uuid));
                self.received.extend(uuid.map(|uuid| (name, uuid)).zip(subject));
                let json = self.event(message, &scheduler.info, names, moment.clock.now);
                events.extend(json.map(|json| (name, message.clone(), json)));
            }
        }
        events
    }

    /// Keeps a run that goes on for ever in bounded memory. [`Self::subject`] then knows no status.
    pub fn forget_subjects(&mut self) {
        self.received.clear();
    }

    /// The uuid that events give this status, in base64.
    pub fn uuid(&self, status: Uuid) -> Option<String> {
        let (serial, _) = self.statuses.get(&status)?;
        Some(BASE64_STANDARD.encode((UUID_BITS | u128::from(*serial)).to_be_bytes()))
    }

    /// The task or operation whose status reached the framework with this uuid.
    pub fn subject(&self, framework: Name, uuid: &str) -> Option<Name> {
        self.received.get(&(framework, uuid.to_owned())).copied()
    }

    fn note(&mut self, event: &Event, names: &Names, moment: &Moment) {
        match &event.fact {
            Fact::Drew { token, purpose: Purpose::Status } => {
                self.statuses_made += 1;
                self.statuses.insert(*token, (self.statuses_made, moment.clock.now));
            }
            Fact::Offered(offer) => {
                let books = moment.world.master().books.as_ref();
                let agent = books.and_then(|books| books.agents.get(&offer.agent.name));
                let all = agent.into_iter().flat_map(|agent| agent.executors.keys());
                let own = all.filter(|key| key.framework == offer.framework).map(|key| key.id);
                self.offers.insert(names.of(offer.id), (offer.agent, own.collect()));
            }
            Fact::Sent { message, .. } => match &**message {
                Message::Call(Call::Accept(accept)) => {
                    if let Actor::Scheduler(framework) = event.actor {
                        self.note_tasks(framework, accept, names, moment);
                    }
                }
                Message::Launch(launch) => {
                    for task in &launch.tasks {
                        let executor = launch.executor.as_ref().map_or(task.key, |own| own.key);
                        self.executor_of_task.insert(task.key, executor.id);
                    }
                }
                Message::ApplyOperation { submission, .. } => {
                    self.submissions.insert(submission.uuid, submission.clone());
                    if let Some(key) = submission.framework().zip(submission.operation.id()) {
                        self.latest_submissions.insert(key, submission.clone());
                    }
                }
                _ => {}
            },
            _ => {}
        }
    }

    fn note_tasks(&mut self, framework: Name, accept: &Accept, names: &Names, moment: &Moment) {
        let offer = accept.offers.iter().find_map(|&id| self.offers.get(&names.of(id)));
        let offered = offer.map_or(write::any_agent(&moment.world), |(agent, _)| *agent);
        for task in accept.operations.iter().flat_map(|operation| operation.tasks()) {
            let key = TaskKey { framework, id: task.id };
            self.agent_of_task.insert(key, task.agent.unwrap_or(offered));
        }
    }

    fn event(
        &self,
        received: &Message,
        framework: &FrameworkInfo,
        names: &Names,
        now: Millis,
    ) -> Option<Json> {
        Some(match received {
            Message::Subscribed => subscribed(framework),
            Message::Offer(offer) => {
                let name = names.of(offer.id);
                let executors = self.offers.get(&name).map_or(&[][..], |(_, all)| all);
                let offer = write::offer(offer, name, framework, executors);
                tagged("OFFERS", json!({ "offers": [offer] }))
            }
            Message::Rescind(offer) => {
                tagged("RESCIND", json!({ "offer_id": id(names.of(*offer)) }))
            }
            Message::TaskUpdate(update) => {
                tagged("UPDATE", json!({ "status": self.task_status(update, now) }))
            }
            Message::OperationUpdate(update) => {
                let status = self.operation_status(update, framework.name);
                tagged("UPDATE_OPERATION_STATUS", json!({ "status": status }))
            }
            Message::Failure { agent, executor } => {
                let failure = json!({
                    "agent_id": id(agent),
                    "executor_id": executor.map(id),
                    "status": executor.map(|_| UNKNOWN_EXIT),
                });
                tagged("FAILURE", message(failure))
            }
            Message::Error(error) => tagged("ERROR", json!({ "message": error_text(*error) })),
            _ => return None,
        })
    }

    fn task_status(&self, update: &TaskUpdate, now: Millis) -> Json {
        // A status that is resent keeps its time.
        let made = update.uuid.and_then(|uuid| self.statuses.get(&uuid));
        let time = made.map_or(now, |(_, time)| *time);
        let names_executor =
            update.source != Source::Master && update.reason != Some(Reason::Reconciliation);
        let executor = self.executor_of_task.get(&update.task).filter(|_| names_executor);
        let is_refusal = matches!(
            update.reason,
            Some(Reason::InvalidOffers | Reason::TaskInvalid | Reason::TaskGroupInvalid)
        );
        let named = self.agent_of_task.get(&update.task).copied().filter(|_| is_refusal);
        let unreachable_time = (update.state == TaskState::Unreachable)
            .then(|| json!({ "nanoseconds": time.0.saturating_mul(1_000_000) }));
        message(json!({
            "task_id": id(update.task.id),
            "state": update.state.as_str(),
            "source": update.source.as_str(),
            "reason": update.reason.map(Reason::as_str),
            "agent_id": update.agent.or(named).map(id),
            "executor_id": executor.map(id),
            "timestamp": seconds(time),
            "uuid": update.uuid.and_then(|uuid| self.uuid(uuid)),
            "unreachable_time": unreachable_time,
        }))
    }

    fn operation_status(&self, update: &OperationUpdate, framework: Name) -> Json {
        let status = &update.status;
        let submission = match update.operation {
            Some(uuid) => self.submissions.get(&uuid),
            None => update.id.and_then(|id| self.latest_submissions.get(&(framework, id))),
        };
        // Only a provider says what an operation produced. The master passes that on as it is.
        let has_product = status.state == OperationState::Finished && update.provider.is_some();
        let converted = match submission.map(|sent| &sent.operation) {
            Some(operation) if has_product && operation.is_speculative() => operation.converted(),
            _ => status.converted.clone(),
        };
        let allocation = submission.and_then(|sent| sent.sender).map(|(_, role)| role);
        let spelling = Spelling { allocation, ..Spelling::default() };
        message(json!({
            "operation_id": update.id.map(id),
            "state": status.state.as_str(),
            "converted_resources": (!converted.is_empty()).then(|| spelling.resources(&converted)),
            "uuid": status.uuid.and_then(|uuid| self.uuid(uuid)).map(id),
            "agent_id": update.agent.map(id),
            "resource_provider_id": update.provider.map(id),
        }))
    }
}

fn subscribed(framework: &FrameworkInfo) -> Json {
    let body = json!({
        "framework_id": id(framework.name),
        "heartbeat_interval_seconds": HEARTBEAT_SECONDS,
    });
    tagged("SUBSCRIBED", body)
}

/// An ERROR has no code, so clients compare the first two texts with those of Mesos.
fn error_text(error: SchedulerError) -> &'static str {
    match error {
        SchedulerError::FailedOver => "Framework failed over",
        SchedulerError::Removed => "Framework has been removed",
        SchedulerError::InvalidRoles => "The roles of this framework are not valid",
        SchedulerError::Disconnected => "The master saw this framework's connection close",
    }
}
