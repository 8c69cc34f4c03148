//! What has become of each operation and task, beside what its scheduler has been told.

use offerlab_model::{
    Actor, Message, OperationKind, OperationState, Submission, TaskKey, TaskState, World,
};
use offerlab_resources::{Name, Resource};
use offerlab_scenario::History;

use super::belief::Belief;
use super::label::{bare, owner};
use super::ledger::{Entry, Ledger, Progress};
use super::told::{kept_by_owner, status_in_flight, told};
use crate::amount;

const MOST: usize = 60;

#[derive(Clone, Debug, PartialEq)]
pub struct Fate {
    pub label: String,
    pub detail: String,
    /// What has happened, in at most three stages.
    pub stages: Vec<Stage>,
    pub told: String,
    pub told_detail: String,
    /// The rule that a refused one broke.
    pub explanation: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub text: String,
    pub kind: StageKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StageKind {
    Past,
    Current,
    Done,
    Open,
    Bad,
}

/// Open and failed ones first, otherwise in order. Beyond sixty, the newest of each kind lead, and
/// the oldest give way.
pub fn fates(history: &History) -> Vec<Fate> {
    newest_fates(history, MOST)
}

/// As [`fates`], with none left out.
pub fn all_fates(history: &History) -> Vec<Fate> {
    newest_fates(history, usize::MAX)
}

/// As [`fates`], with a bound of the caller's.
pub fn newest_fates(history: &History, most: usize) -> Vec<Fate> {
    let Some(now) = history.last() else { return Vec::new() };
    let (ledger, mut fates) = (Ledger::of(history), Vec::new());
    for settled in [false, true] {
        let newest = (0..ledger.entries.len()).rev();
        let chosen = newest.filter(|&at| is_settled(&ledger.entries[at]) == settled);
        let mut chosen: Vec<_> = chosen.take(most - fates.len()).collect();
        if ledger.entries.len() <= most {
            chosen.reverse();
        }
        fates.extend(chosen.into_iter().map(|at| fate(&now.world, &ledger, at)));
    }
    fates
}

/// Whether it went well, and its scheduler knows all that it ever will.
fn is_settled(entry: &Entry) -> bool {
    use TaskState::{Finished, Killed, Running};
    match (entry.progress, entry.told.as_deref()) {
        (
            Progress::Reached(state @ (Running | Finished | Killed)),
            Some(Message::TaskUpdate(told)),
        ) => told.state == state,
        (Progress::Ended(OperationState::Finished), told) => {
            told.is_some() || !entry.operation.has_id || entry.framework.is_none()
        }
        _ => false,
    }
}

fn fate(world: &World, ledger: &Ledger, at: usize) -> Fate {
    let entry = &ledger.entries[at];
    let operation = &entry.operation;
    let (name, resources) = match entry.task.as_deref() {
        Some(task) => (task.id, task.resources.iter().collect()),
        None if operation.is_speculative() => (operation.name, operation.converted()),
        None => (operation.name, operation.consumed()),
    };
    let resized = |volume: &Resource, to| {
        format!("{} to {}", amount::size("disk", volume.quantity()), amount::size("disk", to))
    };
    let mut detail = match &operation.kind {
        OperationKind::GrowVolume { volume, addition } => {
            resized(volume, volume.quantity() + addition.quantity())
        }
        OperationKind::ShrinkVolume { volume, subtract } => {
            resized(volume, volume.quantity() - *subtract)
        }
        _ => amount::summary(&resources),
    };
    match entry.framework {
        None => detail += ", by an operator",
        Some(_) if entry.task.is_none() && !operation.has_id => detail += ", no id",
        Some(_) => {}
    }
    if let Some(framework) = entry.framework.filter(|_| world.schedulers().count() > 1) {
        detail += &format!(", by {framework}");
    }
    let (told, told_detail) = told(world, ledger, at);
    Fate {
        label: format!("{} {name}", operation.operation_type()),
        detail,
        stages: stages(world, ledger, at),
        told,
        told_detail,
        explanation: entry
            .refusal
            .as_ref()
            .map(|(refusal, names)| crate::story::refusal(refusal, names)),
    }
}

fn stages(world: &World, ledger: &Ledger, at: usize) -> Vec<Stage> {
    use StageKind::*;
    let entry = &ledger.entries[at];
    let provider = entry
        .submission
        .as_deref()
        .and_then(|submission| submission.provider)
        .filter(|_| !entry.is_stopped_by_agent);
    let place = entry.agent.map_or(Actor::Master, |agent| owner(agent, provider));
    let first = match entry.agent {
        None if entry.progress == Progress::NeverSent => "called",
        None => "sent",
        Some(_) if entry.task.is_some() => "staging",
        Some(_) if entry.operation.is_speculative() => "speculated",
        Some(_) => "set aside",
    };
    let ended = |state| format!("{} at {place}", bare(state).to_ascii_lowercase());
    let (text, kind) = match entry.progress {
        Progress::Sent => ("on its way to the master".to_owned(), Open),
        Progress::NeverSent => ("never sent by the driver".to_owned(), Bad),
        Progress::CallLost => ("lost with its ACCEPT".to_owned(), Bad),
        Progress::CallIgnored => ("ignored by the master".to_owned(), Bad),
        Progress::Refused => ("refused by the master".to_owned(), Bad),
        Progress::Towards(actor) => (format!("on its way to {actor}"), Open),
        Progress::LostBefore(actor) => (format!("lost before {actor}"), Bad),
        Progress::Interrupted => (format!("{place} went down"), Bad),
        Progress::Queued => {
            let agent = entry.agent.map_or(place, Actor::Agent);
            match entry.submission.as_deref().and_then(|it| queued(world, it)) {
                Some(words) => (format!("{words} {agent}"), Open),
                None => (format!("{agent} went down"), Bad),
            }
        }
        Progress::Unstored => (format!("not stored by {place}"), Bad),
        Progress::Ended(_) if entry.is_carried => ("carried by a later set".to_owned(), Done),
        Progress::Held
            if entry.submission.as_deref().is_some_and(|it| kept_by_owner(world, it).is_some()) =>
        {
            (format!("held by {place}"), Open)
        }
        Progress::Held | Progress::Forgotten => (format!("forgotten by {place}"), Bad),
        Progress::Ended(state @ OperationState::Finished) => (ended(state.as_str()), Done),
        Progress::Ended(state) => (ended(state.as_str()), Bad),
        Progress::Reached(state @ (TaskState::Finished | TaskState::Killed)) => {
            (ended(state.as_str()), Done)
        }
        // TASK_LOST is only the older word for it.
        Progress::Reached(TaskState::Lost) => (format!("given up at {place}"), Bad),
        Progress::Reached(state) if state.is_terminal() => (ended(state.as_str()), Bad),
        _ if !is_on_agent(world, ledger, at) => (format!("gone from {place}"), Bad),
        Progress::Waiting => (format!("waiting at {place}"), Open),
        Progress::Reached(TaskState::Running) => (format!("running on {place}"), Done),
        Progress::Reached(_) if !world.is_up(place) => (format!("{place} went down"), Bad),
        Progress::Reached(_) => ("waiting for a publish".to_owned(), Open),
    };
    let first = Stage { text: first.to_owned(), kind: if kind == Open { Current } else { Past } };
    let mut stages = vec![first, Stage { text, kind }];
    let sequel = match entry.submission.as_deref() {
        Some(submission) if kind != Open => operation_sequel(world, ledger, entry, submission),
        None if kind != Open => task_sequel(world, ledger, at, kind),
        _ => None,
    };
    if let Some((text, kind)) = sequel {
        // One warning to a row: the one that still matters.
        if kind == Bad {
            stages[1].kind = Current;
        }
        stages.push(Stage { text, kind });
    }
    stages
}

/// Why an operation that the agent has taken has yet to end, if the agent still has it.
pub(super) fn queued(world: &World, submission: &Submission) -> Option<&'static str> {
    let memory = world.agent(submission.agent.name)?.memory.as_ref()?;
    let waits = memory.workload.pending.iter().any(|one| one.is_operation(submission.uuid));
    let is_split = memory.splits.contains_key(&submission.uuid);
    waits.then_some("waiting at").or(is_split.then_some("split by"))
}

/// The key of a task, unless a later launch has taken it over.
pub(super) fn live_key(ledger: &Ledger, at: usize) -> Option<TaskKey> {
    let entry = &ledger.entries[at];
    let key = TaskKey { framework: entry.framework?, id: entry.task.as_deref()?.id };
    (ledger.tasks.get(&key) == Some(&at)).then_some(key)
}

pub(super) fn is_on_agent(world: &World, ledger: &Ledger, at: usize) -> bool {
    let agent = ledger.entries[at].agent.and_then(|name| world.agent(name));
    agent.zip(live_key(ledger, at)).is_some_and(|(agent, key)| {
        let workload = agent.memory.as_ref().map_or(&agent.stored.workload, |m| &m.workload);
        workload.records_of(key).any(|known| !known.state.is_terminal())
            || workload.launches().any(|launch| launch.has_task(key))
    })
}

/// Where the master's books differ from what became of a task.
fn task_sequel(
    world: &World,
    ledger: &Ledger,
    at: usize,
    kind: StageKind,
) -> Option<(String, StageKind)> {
    let (key, books) = (live_key(ledger, at)?, world.master().books.as_ref()?);
    let agent = ledger.entries[at].agent?;
    let is_booked = books.task(key).is_some_and(|(_, record)| !record.state.is_terminal());
    let runs = kind == StageKind::Done && is_on_agent(world, ledger, at);
    let words = match (runs, is_booked) {
        _ if is_reporting(world, agent) => return None,
        (true, false) => "unknown to the master",
        (false, true) if status_in_flight(world, ledger, at).is_none() => "still booked",
        _ => return None,
    };
    Some((words.to_owned(), StageKind::Bad))
}

/// Whether messages are on their way that lead to an owner's word reaching the master.
pub(super) fn is_reporting(world: &World, agent: Name) -> bool {
    use Message::*;
    let links = world.busy_links().into_iter().filter(|link| link.touches(Actor::Agent(agent)));
    links.flat_map(|link| world.queue(link)).any(|message| {
        matches!(
            **message,
            UpdateState(_)
                | UpdateAgent(_)
                | Register(_)
                | Registered { .. }
                | CheckpointResources { .. }
                | Ping { connected: false }
        )
    })
}

/// What became of the speculation, once the operation itself is over.
fn operation_sequel(
    world: &World,
    ledger: &Ledger,
    entry: &Entry,
    submission: &Submission,
) -> Option<(String, StageKind)> {
    let (agent, provider) = (submission.agent.name, submission.provider);
    let (owner, product) = (owner(agent, provider), submission.operation.converted());
    let is_replaced = |holder, since| ledger.overwritten.get(&(holder, owner)) > Some(&since);
    let since = entry.speculated[0]?;
    let is_finished = entry.progress == Progress::Ended(OperationState::Finished);
    if let Some(part) = entry.finished_part.filter(|_| !is_finished) {
        return Some((format!("part left reserved on {part}"), StageKind::Bad));
    }
    let has =
        |belief: &Belief| belief.owners.contains(&provider) && belief.total.contains(&product);
    if is_finished {
        if !is_replaced(Actor::Master, since) || is_reporting(world, agent) {
            return None;
        }
        let master = Belief::of(world, Actor::Master, agent);
        let spent = master.consumed.intersection(&product);
        let is_forgotten = master.owners.contains(&provider)
            && !has(&master)
            && spent.is_empty()
            && has(&Belief::of(world, owner, agent));
        return is_forgotten.then(|| ("erased at the master".to_owned(), StageKind::Bad));
    }
    let holds = |holder, since: Option<usize>| {
        since.is_some_and(|since| !is_replaced(holder, since))
            && has(&Belief::of(world, holder, agent))
    };
    let text = match (
        holds(Actor::Master, Some(since)),
        holds(Actor::Agent(agent), entry.speculated[1]),
    ) {
        (false, false) => {
            let is_rolled_back = is_replaced(Actor::Master, since);
            return is_rolled_back.then(|| ("rolled back".to_owned(), StageKind::Current));
        }
        _ if is_reporting(world, agent) => return None,
        (true, false) => "still held by the master".to_owned(),
        (false, true) => format!("still held by {agent}"),
        (true, true) => format!("still held by master and {agent}"),
    };
    Some((text, StageKind::Bad))
}
