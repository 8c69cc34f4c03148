//! A fold over a history that follows every operation and task. It builds no text.

mod entry;

use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

use offerlab_model::{Action, Actor, Call, Event, Fact, Launch, Link, Map, Message, Operation};
use offerlab_model::{OperationState, OperatorCall, Refusal, Submission, TaskKey};
use offerlab_model::{Portion, TaskState, Uuid};
use offerlab_resources::Name;
use offerlab_scenario::{History, Names};

pub(super) use entry::{Entry, Progress};

use super::label::owner;
use crate::checkpoint::Checkpoint;

#[derive(Clone, Default)]
pub(super) struct Ledger {
    pub(super) entries: Vec<Entry>,
    /// The latest entry with each uuid, task id and operation id.
    pub(super) uuids: Map<Uuid, usize>,
    pub(super) tasks: Map<TaskKey, usize>,
    ids: Map<TaskKey, usize>,
    /// The calls and the statuses between schedulers and master, and the entries they are about.
    pub(super) in_flight: Vec<(Arc<Message>, Range<usize>)>,
    /// When a holder last had its copy of an owner's total replaced.
    pub(super) overwritten: Map<(Actor, Actor), usize>,
    time: usize,
    /// When each whole set was sent, and the one that has just arrived.
    sets: Vec<(Arc<Message>, usize)>,
    arrived_set: usize,
    /// The operation for which that set was sent.
    set_cause: Option<Uuid>,
    /// Within a turn: the entries that the master is judging, and the one it has just refused.
    judging: Range<usize>,
    refused: Option<usize>,
}

impl Ledger {
    pub(super) fn of(history: &History) -> Rc<Self> {
        thread_local!(static LATEST: Checkpoint<Ledger> = Checkpoint::default());
        LATEST.with(|checkpoint| checkpoint.fold(history, Self::take_in))
    }

    fn take_in(&mut self, history: &History) {
        for turn in history.iter().flat_map(|moment| &moment.turns) {
            match &turn.action {
                Action::Operator(OperatorCall::Apply { operation, .. }) => {
                    self.judging = self.open(None, std::slice::from_ref(operation));
                }
                Action::Call { framework, call: Call::Accept(accept) }
                    if !turn.events.iter().any(|event| {
                        matches!(event.fact, Fact::Sent { .. }) && event.actor != Actor::Master
                    }) =>
                {
                    self.judging = self.open(Some(*framework), &accept.operations);
                    let unsent = &mut self.entries[self.judging.clone()];
                    let is_fatal = turn.events.iter().any(|it| matches!(it.fact, Fact::Crashed(_)));
                    for entry in unsent {
                        (entry.progress, entry.is_fatal) = (Progress::NeverSent, is_fatal);
                    }
                }
                // Offers and acknowledgements change no fate, unless they cause an abort.
                Action::Allocate | Action::Visit(_) | Action::Acknowledge { .. } => continue,
                Action::Deliver { link, .. }
                    if turn.automatic
                        && !matches!(link.to, Actor::Agent(_))
                        && !turn.events.iter().any(|it| matches!(it.fact, Fact::Crashed(_))) =>
                {
                    continue;
                }
                _ => {}
            }
            turn.events.iter().for_each(|event| self.note(event, &turn.names));
            for entry in &mut self.entries[std::mem::take(&mut self.judging)] {
                if entry.progress == Progress::Sent {
                    entry.progress = Progress::CallIgnored;
                }
            }
        }
    }

    fn open(&mut self, framework: Option<Name>, operations: &[Operation]) -> Range<usize> {
        let first = self.entries.len();
        for (position, operation) in operations.iter().enumerate() {
            let shared = Rc::new(operation.clone());
            let itself = (!operation.operation_type().is_launch()).then_some(None);
            for task in operation.tasks().iter().map(Some).chain(itself) {
                let at = self.entries.len();
                match (framework, task, operation.id()) {
                    // An id stays with the task that has it until the master books another.
                    (Some(framework), Some(task), _) => {
                        self.tasks.entry(TaskKey { framework, id: task.id }).or_insert(at);
                    }
                    (Some(framework), _, Some(id)) => {
                        _ = self.ids.insert(TaskKey { framework, id }, at)
                    }
                    _ => {}
                }
                let task = task.cloned().map(Rc::new);
                self.entries.push(Entry::sent(framework, shared.clone(), task, position));
            }
        }
        first..self.entries.len()
    }

    /// The first entry of the call that has no verdict yet, and is this task or else no task.
    fn unjudged(&self, position: Option<usize>, task: Option<Name>) -> Option<usize> {
        self.judging.clone().find(|&at| {
            let entry = &self.entries[at];
            entry.progress == Progress::Sent
                && position.is_none_or(|position| entry.position == position)
                && entry.task.as_ref().map(|task| task.id) == task
        })
    }

    fn refuse(&mut self, at: Option<usize>, refusal: &Refusal, names: &Rc<Names>) {
        if let Some(entry) = at.and_then(|at| self.entries.get_mut(at)) {
            entry.progress = Progress::Refused;
            entry.refusal = Some((Rc::new(refusal.clone()), names.clone()));
        }
        self.refused = at;
    }

    fn operation(&mut self, uuid: Uuid) -> Option<&mut Entry> {
        self.entries.get_mut(*self.uuids.get(&uuid)?)
    }

    fn advance(&mut self, submission: &Submission, progress: Progress) {
        self.operation(submission.uuid).into_iter().for_each(|entry| entry.progress = progress);
    }

    /// A whole set has taken effect, and with it whatever the master had applied before sending it.
    fn carry(&mut self, agent: Actor) {
        let since = self.overwritten.get(&(Actor::Master, agent)).copied().unwrap_or(0);
        for entry in &mut self.entries {
            if matches!(entry.progress, Progress::LostBefore(_) | Progress::Interrupted)
                && entry.submission.as_ref().is_some_and(|it| {
                    owner(it.agent.name, it.provider) == agent && it.portion == Portion::Whole
                })
                && entry.speculated[0].is_some_and(|time| (since..self.arrived_set).contains(&time))
            {
                entry.progress = Progress::Ended(OperationState::Finished);
                entry.is_carried = entry.submission.as_ref().map(|it| it.uuid) != self.set_cause;
            }
        }
    }

    fn advance_task(&mut self, task: TaskKey, agent: Actor, progress: Progress) {
        let entry = self.tasks.get(&task).and_then(|&at| self.entries.get_mut(at));
        if let Some(entry) = entry.filter(|entry| entry.agent.map(Actor::Agent) == Some(agent)) {
            // A launch that never arrived is dropped in name only, and a task ends once.
            let is_over = match entry.progress {
                Progress::Reached(state) => state.is_terminal(),
                before => matches!(before, Progress::LostBefore(_)),
            };
            if !is_over || progress == Progress::Waiting {
                entry.progress = progress;
            }
        }
    }

    fn advance_launch(&mut self, launch: &Launch, agent: Actor, progress: Progress) {
        launch.tasks.iter().for_each(|task| self.advance_task(task.key, agent, progress));
    }

    /// Stops following a message, and returns the entries that it is about.
    fn land(&mut self, message: &Arc<Message>) -> Range<usize> {
        let at = self.in_flight.iter().position(|(flying, _)| Arc::ptr_eq(flying, message));
        at.map_or(0..0, |at| self.in_flight.remove(at).1)
    }

    fn note(&mut self, Event { actor, fact }: &Event, names: &Rc<Names>) {
        self.time += 1;
        let (actor, time, just_refused) = (*actor, self.time, self.refused.take());
        match fact {
            Fact::Sent { link, message } => self.sent(*link, message, just_refused),
            Fact::Received { message, .. } => match (&**message, actor) {
                (Message::Call(Call::Accept(_)), _) => self.judging = self.land(message),
                (Message::TaskUpdate(_) | Message::OperationUpdate(_), Actor::Scheduler(_)) => {
                    let about = self.land(message);
                    self.entries[about]
                        .iter_mut()
                        .for_each(|entry| entry.told = Some(message.clone()));
                }
                // Unless the receiver goes on to do something with it.
                (Message::ApplyOperation { submission, .. }, _) => {
                    self.advance(submission, Progress::Interrupted);
                }
                (Message::CheckpointResources { cause, .. }, _) => {
                    cause.iter().for_each(|cause| self.advance(cause, Progress::Interrupted));
                    let sent = self.sets.iter().rfind(|(set, _)| Arc::ptr_eq(set, message));
                    self.set_cause = cause.as_ref().map(|cause| cause.uuid);
                    self.arrived_set = sent.map_or(0, |&(_, time)| time);
                }
                _ => {}
            },
            Fact::Discarded { message, .. } => _ = self.land(message),
            Fact::MadeUp(message) => {
                let Message::TaskUpdate(update) = &**message else { return };
                let mut unsent = self.entries[self.judging.clone()].iter_mut();
                let entry = unsent.find(|entry| {
                    entry.told.is_none()
                        && entry.task.as_ref().is_some_and(|task| task.id == update.task.id)
                });
                entry.into_iter().for_each(|entry| entry.told = Some(message.clone()));
            }
            Fact::Adopted { .. } => self.carry(actor),
            Fact::OperationWaits { submission, .. } => self.advance(submission, Progress::Queued),
            Fact::Split { whole, parts } => {
                // A part may reuse the uuid of an operation that is long gone.
                parts.iter().for_each(|part| _ = self.uuids.remove(&part.uuid));
                self.advance(whole, Progress::Queued);
            }
            Fact::StreamClosed(submission) => self.advance(submission, Progress::Unstored),
            Fact::Lost { link, message } => {
                let (about, lost) = (self.land(message), Progress::LostBefore(link.to));
                match &**message {
                    Message::Call(_) => {
                        self.entries[about]
                            .iter_mut()
                            .for_each(|e| e.progress = Progress::CallLost);
                    }
                    Message::ApplyOperation { submission, .. } => self.advance(submission, lost),
                    Message::CheckpointResources { cause: Some(cause), .. } => {
                        self.advance(cause, lost)
                    }
                    Message::Launch(launch) => self.advance_launch(launch, link.to, lost),
                    _ => {}
                }
            }
            Fact::Refused { position, refusal, .. } => {
                self.refuse(self.unjudged(Some(*position), None), refusal, names);
            }
            Fact::TaskRefused { position, update, refusal } => {
                self.refuse(self.unjudged(Some(*position), Some(update.task.id)), refusal, names);
            }
            Fact::KilledEarly { position, task } => {
                if let Some(at) = self.unjudged(Some(*position), Some(task.id)) {
                    self.entries[at].progress = Progress::Reached(TaskState::Killed);
                }
            }
            Fact::OperatorAnswered { status, refusal } => {
                refusal.iter().for_each(|why| self.refuse(self.judging.clone().next(), why, names));
                self.entries[self.judging.clone()].iter_mut().for_each(|e| e.http_status = *status);
            }
            Fact::Booked(task) => {
                if let Some(at) = self.unjudged(None, Some(task.key.id)) {
                    // The launch that follows at once names the agent.
                    self.entries[at].progress = Progress::Towards(actor);
                    self.tasks.insert(task.key, at);
                }
            }
            Fact::Speculated(submission) | Fact::SetAside(submission) => {
                if let Some(at) = self.unjudged(None, None).filter(|_| actor == Actor::Master) {
                    self.uuids.insert(submission.uuid, at);
                }
                if let Some(entry) = self.operation(submission.uuid) {
                    (entry.agent, entry.submission) =
                        (Some(submission.agent.name), Some(submission.clone()));
                    entry.speculated[usize::from(actor != Actor::Master)] =
                        submission.operation.is_speculative().then_some(time);
                }
            }
            Fact::Applied(it) => match it.portion {
                Portion::PartOf(whole) => self
                    .operation(whole)
                    .into_iter()
                    .for_each(|entry| entry.finished_part = Some(actor)),
                _ => self.advance(it, Progress::Ended(OperationState::Finished)),
            },
            Fact::Failed { submission, .. } => {
                self.advance(submission, Progress::Ended(OperationState::Failed));
            }
            Fact::Dropped { submission, .. } => {
                self.advance(submission, Progress::Ended(OperationState::Dropped));
                if let Some(entry) = self.operation(submission.uuid) {
                    entry.is_stopped_by_agent = matches!(actor, Actor::Agent(_));
                }
            }
            Fact::Holding(submission) => self.advance(submission, Progress::Held),
            Fact::Forgot(it) if actor == owner(it.agent.name, it.provider) => {
                let held = self.operation(it.uuid).filter(|entry| entry.progress == Progress::Held);
                held.into_iter().for_each(|entry| entry.progress = Progress::Forgotten);
            }
            Fact::LaunchWaits(launch) => self.advance_launch(launch, actor, Progress::Waiting),
            Fact::LaunchAdmitted(launch) => {
                self.advance_launch(launch, actor, Progress::Reached(TaskState::Staging));
            }
            Fact::TaskChanged { task, state, .. } => {
                self.advance_task(*task, actor, Progress::Reached(*state));
            }
            Fact::Overwrote { owner, .. } => _ = self.overwritten.insert((actor, *owner), time),
            Fact::ProviderAdded(name) | Fact::ProviderRemoved(name) => {
                self.overwritten.insert((actor, Actor::Provider(*name)), time);
            }
            Fact::AgentRegistered { agent, known: false } => {
                self.overwritten.insert((actor, Actor::Agent(agent.name)), time);
            }
            _ => {}
        }
    }

    fn sent(&mut self, link: Link, message: &Arc<Message>, just_refused: Option<usize>) {
        let about = match (&**message, link.from, link.to) {
            (Message::Call(Call::Accept(accept)), Actor::Scheduler(framework), _) => {
                let entries = self.open(Some(framework), &accept.operations);
                return self.in_flight.push((message.clone(), entries));
            }
            (Message::ApplyOperation { submission, .. }, _, to) => {
                return self.advance(submission, Progress::Towards(to));
            }
            (Message::CheckpointResources { cause, .. }, _, to) => {
                self.sets.push((message.clone(), self.time));
                return cause.iter().for_each(|cause| self.advance(cause, Progress::Towards(to)));
            }
            (Message::Launch(launch), _, Actor::Agent(agent)) => {
                for &at in launch.tasks.iter().filter_map(|task| self.tasks.get(&task.key)) {
                    let entry = &mut self.entries[at];
                    (entry.agent, entry.progress) = (Some(agent), Progress::Towards(link.to));
                }
                return;
            }
            (Message::TaskUpdate(update), _, Actor::Scheduler(_)) => self.tasks.get(&update.task),
            (Message::OperationUpdate(update), _, Actor::Scheduler(framework)) => {
                let Some(id) = update.id else { return };
                let by_uuid = update.operation.and_then(|uuid| self.uuids.get(&uuid));
                by_uuid.or_else(|| self.ids.get(&TaskKey { framework, id }))
            }
            // Recovery can complete an interrupted checkpoint, and only the status shows it.
            (Message::OperationUpdate(update), ..)
                if update.status.state == OperationState::Finished =>
            {
                let entry = update.operation.and_then(|uuid| self.operation(uuid));
                entry.into_iter().for_each(|e| e.progress = Progress::Ended(update.status.state));
                return;
            }
            _ => return,
        };
        self.in_flight
            .extend(just_refused.or(about.copied()).map(|at| (message.clone(), at..at + 1)));
    }
}
