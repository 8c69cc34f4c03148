//! What the run's facts say of each operation and task of one call.

use offerlab_model::{Actor, Fact, Message, Refusal, TaskState};
use offerlab_resources::Name;
use offerlab_scenario::Names;

use crate::import::plan::{Act, Plan, Sending, Subject};
use crate::import::stage::Staged;

#[derive(Default)]
pub(super) struct Course<'a> {
    pub(super) is_task: bool,
    pub(super) refusal: Option<(&'a Refusal, &'a Names)>,
    /// Its owner applied it, or the task started.
    pub(super) has_run: bool,
    /// As the master knows them, and as they reach the scheduler.
    pub(super) states: Vec<&'static str>,
    pub(super) heard: Vec<String>,
    pub(super) http_status: Option<u16>,
    /// Who aborted on this call.
    pub(super) aborted: Option<Actor>,
}

/// One for each subject, in order. `None` for one that was not played.
pub(super) fn of_sending<'a>(
    plan: &Plan,
    staged: &'a Staged,
    act: usize,
    sending: &Sending,
) -> Vec<Option<Course<'a>>> {
    let (mut courses, mut position) = (Vec::new(), 0);
    for entry in &sending.entries {
        let is_played = entry.operation.is_some() && !staged.spans[act].is_empty();
        for (at, subject) in entry.subjects.iter().enumerate() {
            let mut course =
                is_played.then(|| follow(plan, staged, (act, position), sending, subject));
            let is_first = entry.subjects[..at].iter().all(|it| it.name != subject.name);
            let has_twin = entry.subjects[at + 1..].iter().any(|it| it.name == subject.name);
            course.iter_mut().for_each(|course| course.part_from_twin(is_first && has_twin));
            courses.push(course);
        }
        position += usize::from(entry.operation.is_some());
    }
    courses
}

fn follow<'a>(
    plan: &Plan,
    staged: &'a Staged,
    (act, place): (usize, usize),
    sending: &Sending,
    subject: &Subject,
) -> Course<'a> {
    let (history, span) = (staged.run.history(), &staged.spans[act]);
    let framework = sending.framework.map(|at| plan.cast.frameworks[at].name);
    let reuses = |later: &usize| {
        let Act::Send(other) = &plan.acts[*later] else { return false };
        let mut subjects = other.entries.iter().flat_map(|entry| &entry.subjects);
        other.framework == sending.framework
            && !staged.spans[*later].is_empty()
            && subjects.any(|it| it.name == subject.name)
    };
    // Only a task goes on after its call has settled.
    let end = match subject.is_task {
        true => (act + 1..plan.acts.len())
            .find(reuses)
            .map_or(history.len(), |later| staged.spans[later].start),
        false => span.end,
    };
    let is_it = |by: Option<Name>, name: Name, is_task| {
        (by, name, is_task) == (framework, subject.name, subject.is_task)
    };
    let mut course = Course { is_task: subject.is_task, ..Course::default() };
    for (at, moment) in history.iter().enumerate().take(end).skip(span.start) {
        for (event, names) in moment.events() {
            let is_own_call = span.contains(&at);
            match &event.fact {
                Fact::CallRefused(refusal) if is_own_call => {
                    course.refusal = Some((refusal, names))
                }
                Fact::Refused { position, refusal, .. } if is_own_call && *position == place => {
                    course.refusal = Some((refusal, names));
                }
                Fact::TaskRefused { position, update, refusal }
                    if is_own_call && (*position, update.task.id) == (place, subject.name) =>
                {
                    course.refusal = Some((refusal, names));
                }
                Fact::OperatorAnswered { status, refusal } if is_own_call => {
                    course.http_status = Some(*status);
                    course.refusal = refusal.as_ref().map(|refusal| (refusal, names));
                }
                Fact::Crashed(crash) if is_own_call && crash.is_abort() => {
                    course.aborted = Some(event.actor)
                }
                Fact::Applied(it) if is_it(it.framework(), it.operation.name, false) => {
                    course.has_run = true
                }
                Fact::TaskChanged { task, state: TaskState::Running, .. }
                    if is_it(Some(task.framework), task.id, true) =>
                {
                    course.has_run = true
                }
                Fact::Recorded { submission: it, state }
                    if event.actor == Actor::Master
                        && is_it(it.framework(), it.operation.name, false) =>
                {
                    course.reach(state.as_str());
                }
                Fact::Received { message, .. }
                    if Some(event.actor) == framework.map(Actor::Scheduler) =>
                {
                    match &**message {
                        Message::TaskUpdate(update) if is_it(framework, update.task.id, true) => {
                            course.hear(
                                update.state.as_str(),
                                update.reason.map(|reason| reason.as_str()),
                            );
                        }
                        Message::OperationUpdate(update)
                            if update.id.is_some_and(|id| is_it(framework, id, false)) =>
                        {
                            course.hear(update.status.state.as_str(), None);
                        }
                        _ => {}
                    }
                }
                _ => {}
            }
        }
    }
    course
}

impl Course<'_> {
    /// Tasks with one id share their updates. The first runs, and TASK_ERROR is the other's.
    fn part_from_twin(&mut self, is_first_of_two: bool) {
        self.refusal.take_if(|_| is_first_of_two && self.has_run);
        if self.is_task && self.has_run {
            let is_own = |state: &str| state.starts_with("TASK_ERROR") == self.refusal.is_some();
            self.states.retain(|state| is_own(state));
            self.heard.retain(|news| is_own(news));
        }
    }

    fn reach(&mut self, state: &'static str) {
        if self.states.last() != Some(&state) {
            self.states.push(state);
        }
    }

    fn hear(&mut self, state: &'static str, reason: Option<&str>) {
        self.reach(state);
        let news = reason.map_or(state.to_owned(), |reason| format!("{state} ({reason})"));
        if self.heard.last() != Some(&news) {
            self.heard.push(news);
        }
    }
}
