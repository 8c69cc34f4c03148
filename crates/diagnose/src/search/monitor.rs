//! Compares what the model does with what the logs have next.

use offerlab_model::{
    Actor, Crash, DropCause, Event, Fact, Message, OperationState, Removal, TaskState, World,
};
use offerlab_resources::{Name, Resources};

use super::happening::name_of;
use crate::evidence::{AGENT, Evidence, Mark, Sighting, Strand, Totals};

/// How many of the master's later lines may stand before the allocator's line about a report.
const ALLOCATOR_LAG: usize = 4;

/// How many sightings of each strand have been explained.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Place {
    pub(super) master: usize,
    pub(super) reports: usize,
    pub(super) agent: usize,
    /// How many of those sightings state a fault outright.
    pub(super) stated_faults: u32,
}

impl Place {
    pub(super) fn progress(self) -> usize {
        self.master + self.reports + self.agent
    }

    /// The master's next sighting, unless a report comes first.
    pub(super) fn at_master(self, evidence: &Evidence) -> Option<&Sighting> {
        let is_due =
            evidence.reports.sightings.get(self.reports).is_some_and(|it| it.after <= self.master);
        evidence.master.sightings.get(self.master).filter(|_| !is_due)
    }

    pub(super) fn at_report(self, evidence: &Evidence) -> Option<&Sighting> {
        evidence
            .reports
            .sightings
            .get(self.reports)
            .filter(|it| it.after <= self.master + ALLOCATOR_LAG)
    }

    pub(super) fn at_agent(self, evidence: &Evidence) -> Option<&Sighting> {
        evidence.agent.sightings.get(self.agent)
    }

    pub(super) fn next_line(self, evidence: &Evidence) -> Option<&Sighting> {
        let master = self.at_master(evidence).or(self.at_report(evidence));
        let master =
            master.filter(|_| evidence.master.is_watched || self.at_agent(evidence).is_none());
        master.into_iter().chain(self.at_agent(evidence)).min_by_key(|it| it.time)
    }

    /// How many sightings before the next line are explained. One log can run ahead of a line in
    /// the other that nothing explains, but only on faults that are made up to replace it.
    pub(super) fn progress_in_order(self, evidence: &Evidence) -> usize {
        let Some(next) = self.next_line(evidence) else { return self.progress() };
        let Evidence { master, reports, agent, .. } = evidence;
        let of_master =
            master.sightings[..self.master].iter().chain(&reports.sightings[..self.reports]);
        let ahead = match self.at_agent(evidence).is_some_and(|it| it.cite == next.cite) {
            true => of_master.filter(|it| it.time > next.time).count(),
            false => agent.sightings[..self.agent].iter().filter(|it| it.time > next.time).count(),
        };
        self.progress() - ahead
    }

    pub(super) fn watches_master(self, evidence: &Evidence) -> bool {
        watches(&evidence.master, self.master)
    }

    pub(super) fn watches_agent(self, evidence: &Evidence) -> bool {
        watches(&evidence.agent, self.agent)
    }

    /// The place after a step with these events, unless the logs contradict them.
    pub(super) fn after(
        mut self,
        evidence: &Evidence,
        events: &[Event],
        world: &World,
    ) -> Option<Self> {
        if events.iter().any(|it| is_disowned(&it.fact, evidence)) {
            return None;
        }
        if self.watches_master(evidence) {
            let mut marks: Vec<_> =
                events.iter().filter_map(|it| master_mark(it, events)).collect();
            while self
                .at_master(evidence)
                .is_some_and(|next| take(evidence, &mut marks, &next.mark))
            {
                self.master += 1;
            }
            if !marks.iter().all(|mark| is_excused(evidence, &evidence.master, self.master, mark)) {
                return None;
            }
            if events.iter().any(is_report)
                && let Some(total) = total(evidence, world)
            {
                match self.at_report(evidence) {
                    Some(next) if agrees(evidence, &next.mark, &total) => self.reports += 1,
                    _ if evidence.reports.is_watched => return None,
                    _ => {}
                }
            }
        }
        if self.watches_agent(evidence) {
            let mut marks: Vec<_> =
                events.iter().filter_map(|it| agent_mark(it, evidence)).collect();
            let premature = events.iter().find_map(premature_finish);
            marks.extend(premature.clone());
            while self.at_agent(evidence).is_some_and(|next| take(evidence, &mut marks, &next.mark))
            {
                self.agent += 1;
            }
            marks.retain(|mark| Some(mark) != premature.as_ref());
            if !marks.iter().all(|mark| is_excused(evidence, &evidence.agent, self.agent, mark)) {
                return None;
            }
        }
        Some(self)
    }
}

/// Whether an owner deals with an operation that it says it never had.
fn is_disowned(fact: &Fact, evidence: &Evidence) -> bool {
    matches!(fact, Fact::Dropped { submission, cause: DropCause::VersionMismatch { .. } }
        if evidence.disowned.contains(&submission.operation.name))
}

fn watches(strand: &Strand, at: usize) -> bool {
    strand.is_watched && !(strand.ends_early && at == strand.sightings.len())
}

/// Within one step the order is that of Mesos's hash tables, so any will do.
fn take(evidence: &Evidence, marks: &mut Vec<Mark>, wanted: &Mark) -> bool {
    let is_it = |mark: &Mark| match (mark, wanted) {
        (Mark::ProviderState(a, total), Mark::ProviderState(b, logged)) => {
            a == b && evidence.agree(total, logged)
        }
        _ => mark == wanted,
    };
    marks.iter().position(is_it).map(|at| marks.remove(at)).is_some()
}

/// Whether the log may lack this mark here.
pub(super) fn is_excused(evidence: &Evidence, strand: &Strand, at: usize, mark: &Mark) -> bool {
    let is_repeat = || strand.sightings[..at].iter().any(|it| it.mark == *mark);
    match *mark {
        Mark::Task(task, TaskState::Running) => {
            // A real executor takes a while to start, so a KILL can come first.
            let is_killed_first = !strand.has(|it| it == mark)
                && strand.has(|it| *it == Mark::Task(task, TaskState::Killed));
            is_repeat() || is_killed_first || evidence.earlier_tasks.contains(&task)
        }
        Mark::Task(..) => is_repeat(),
        Mark::Operation(name, _) => is_repeat() || !evidence.logs_statuses_of.contains(&name),
        Mark::Assigned(task) | Mark::Admitted(task) => evidence.earlier_tasks.contains(&task),
        Mark::ProviderState(..) => evidence.totals == Totals::Nothing,
        _ => false,
    }
}

/// The master's total for the agent, as a log would show it.
pub(super) fn total(evidence: &Evidence, world: &World) -> Option<Resources> {
    let record = world.master().books.as_ref()?.agents.get(&Name::new(AGENT))?;
    Some(evidence.inventory.outlines(&record.total))
}

pub(super) fn agrees(evidence: &Evidence, report: &Mark, total: &Resources) -> bool {
    matches!(report, Mark::Report(logged) if logged.as_ref().is_none_or(|it| evidence.agree(total, it)))
}

fn is_report(Event { actor, fact }: &Event) -> bool {
    *actor == Actor::Master
        && match fact {
            Fact::Received { message, .. } => matches!(**message, Message::UpdateAgent(_)),
            Fact::AgentRegistered { known, .. } => *known,
            _ => false,
        }
}

fn master_mark(Event { actor, fact }: &Event, step: &[Event]) -> Option<Mark> {
    Some(match fact {
        _ if *actor != Actor::Master => return None,
        Fact::Started => Mark::Started,
        Fact::Crashed(crash) if crash.is_abort() => Mark::Aborted,
        Fact::AgentDisconnected(_) => Mark::Disconnected,
        Fact::AgentRemoved { cause: Removal::Unreachable, .. } => Mark::Unreachable,
        Fact::Recorded { submission, state } => Mark::Operation(submission.operation.name, *state),
        Fact::Received { message, .. } => match &**message {
            Message::TaskUpdate(update) => Mark::Task(update.task.id, update.state),
            Message::Register(_) => Mark::Reregistered(missing_tasks(step)),
            _ => return None,
        },
        _ => return None,
    })
}

fn missing_tasks(step: &[Event]) -> Vec<Name> {
    let mut tasks = Vec::new();
    for event in step {
        if let Fact::Sent { message, .. } = &event.fact
            && let Message::Registered { missing, .. } = &**message
        {
            tasks.extend(missing.iter().map(|(_, task)| *task));
        }
    }
    tasks.sort_unstable();
    tasks
}

/// An agent may log that an operation has finished, and then abort on applying it.
fn premature_finish(event: &Event) -> Option<Mark> {
    let Fact::Crashed(Crash::MissingInput { submission, .. }) = &event.fact else { return None };
    Some(Mark::Operation(submission.operation.name, OperationState::Finished))
}

fn agent_mark(Event { actor, fact }: &Event, evidence: &Evidence) -> Option<Mark> {
    Some(match fact {
        _ if !matches!(actor, Actor::Agent(_)) => return None,
        Fact::Started => Mark::Started,
        Fact::Crashed(Crash::Checkpoint(_)) => Mark::CannotStore,
        Fact::Crashed(crash) if crash.is_abort() => Mark::Aborted,
        Fact::Resumed => Mark::Reregistered(Vec::new()),
        Fact::Applied(submission) => {
            Mark::Operation(submission.operation.name, OperationState::Finished)
        }
        Fact::Recorded { submission, state } => Mark::Operation(submission.operation.name, *state),
        Fact::LaunchAdmitted(launch) => Mark::Admitted(name_of(launch)),
        Fact::LaunchRejected { launch, .. } => Mark::Rejected(name_of(launch)),
        Fact::Overwrote { owner: Actor::Provider(name), after, .. } => {
            Mark::ProviderState(*name, evidence.inventory.outlines(after))
        }
        Fact::ProviderRemoved(name) => Mark::ProviderLeft(*name),
        Fact::Received { message, .. } => match &**message {
            Message::Launch(launch) => Mark::Assigned(name_of(launch)),
            Message::Kill(task) => Mark::KillHeard(task.id),
            _ => return None,
        },
        _ => return None,
    })
}
