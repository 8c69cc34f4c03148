//! Gives each status in a paste to the task or operation that it is about.

use offerlab_model::OperationKind;
use offerlab_resources::Name;
use offerlab_scenario::{AgentChoice, CallSpec, TaskVerb};

use super::validate::EMPTY_ID;
use super::{Act, BadOffers, Omen, Plan, Sending, Subject};
use crate::import::front::told;
use crate::import::item::{self, Item};
use crate::import::limits::CALLS;
use crate::import::message;
use crate::v1::read;

/// A status, as far as it tells one launch of an id from another.
struct Status<'a> {
    name: Name,
    is_task: bool,
    state: &'a str,
    /// The master's message, if this status is its refusal.
    refusal: Option<String>,
    message: Option<&'a str>,
}

impl Status<'_> {
    /// A task that has started was not refused, and one that was refused does not start.
    fn may_be_of(&self, subject: &Subject) -> bool {
        (subject.name, subject.is_task) == (self.name, self.is_task)
            && match self.refusal {
                Some(_) => !subject.was_taken(),
                None => {
                    subject.refusal.is_none() || subject.states.iter().all(|it| it == self.state)
                }
            }
    }

    /// Returns whether it is news.
    fn give_to(&self, subject: &mut Subject) -> bool {
        if subject.refusal.as_ref().is_none_or(|old| old.is_empty() || old.starts_with("REASON_")) {
            subject.refusal = self.refusal.clone().or(subject.refusal.take());
        }
        let is_news = subject.reach(self.state);
        if is_news || subject.message.is_none() {
            subject.message = self.message.map(str::to_owned);
        }
        is_news
    }
}

impl Plan {
    /// It belongs to the latest task or operation of its name and framework.
    pub(super) fn status(&mut self, event: &Item) {
        let json = &item::body(&event.json)["status"];
        let task = read::optional(&json["task_id"]).map(nameable);
        let Some(state) = json["state"].as_str() else { return };
        let Some(name) = task.or(read::optional(&json["operation_id"])) else {
            let failure = told::failure(state);
            return self
                .omens
                .extend(failure.map(|it| Omen::of("A status with no id has", it.as_str())));
        };
        let message = json["message"].as_str().or(json["reason"].as_str());
        let is_void = json["reason"] == "REASON_INVALID_OFFERS"
            || matches!(state, "TASK_LOST" | "TASK_DROPPED")
                && message.is_some_and(message::is_about_offers);
        let refusal = match message.unwrap_or_default() {
            words if is_void && !message::is_about_offers(words) => {
                Some(format!("REASON_INVALID_OFFERS: {words}"))
            }
            words => (is_void || state.ends_with("_ERROR")).then(|| words.to_owned()),
        };
        let status = Status { name, is_task: task.is_some(), state, refusal, message };
        let owner = event.logged.framework_id.as_deref();
        let parties = &self.cast.frameworks;
        let found = self.acts.iter_mut().rev().find_map(|act| {
            let Act::Send(sending) = act else { return None };
            let own = parties[sending.framework?].id.as_deref();
            own.zip(owner).is_none_or(|(a, b)| a == b).then_some(())?;
            sending.receive(&status, is_void).map(|news| (sending.agent, sending.framework, news))
        });
        let Some((agent, Some(framework), (is_news, has_started))) = found else {
            return self.stray(&status);
        };
        if !is_news {
            return;
        }
        let party = &mut self.cast.frameworks[framework];
        party.has_lost_task |= state == "TASK_LOST";
        if let Some((principal, _)) = status.refusal.as_deref().and_then(message::principals) {
            party.principal = Some(principal);
        }
        let is_removed = party.standing.has_timed_out;
        let kills = |act: &Act| matches!(act, Act::Call { call: CallSpec::Kill { task, .. }, .. } if *task == name);
        let verb = match state {
            "TASK_KILLED" if !is_removed && !self.acts.iter().any(kills) => {
                self.assume("A task that ends as TASK_KILLED is given a KILL.".to_owned());
                let call = CallSpec::Kill { task: name, agent: AgentChoice::Remembered };
                return self.acts.push(Act::Call { framework, call, agents: Vec::new() });
            }
            "TASK_FINISHED" => TaskVerb::Finish,
            "TASK_FAILED" if has_started || json["source"] != "SOURCE_MASTER" => TaskVerb::Fail,
            _ => return,
        };
        self.acts.push(Act::End { agent, framework, task: name, verb });
    }

    fn stray(&mut self, status: &Status) {
        let known = self.strays.iter().rposition(|stray| status.may_be_of(stray));
        if known.is_none() && self.strays.len() == CALLS {
            return self.leave_out(format!("the tasks with no call, after the first {CALLS}"));
        } else if known.is_none() {
            self.strays.push(Subject::new(status.name, status.is_task));
        }
        let at = known.unwrap_or(self.strays.len() - 1);
        status.give_to(&mut self.strays[at]);
    }
}

fn nameable(id: Name) -> Name {
    if id.is_empty() { Name::new(EMPTY_ID) } else { id }
}

impl Sending {
    /// If the status is for this call: whether it is news, and whether its task had started.
    fn receive(&mut self, status: &Status, is_void: bool) -> Option<(bool, bool)> {
        let mut places = self.entries.iter().enumerate().flat_map(|(entry, it)| {
            let own = it.subjects.iter().enumerate().filter(|(_, it)| status.may_be_of(it));
            own.map(move |(at, _)| (entry, at))
        });
        // Of two tasks with one id, the first runs.
        let (entry, at) =
            if status.refusal.is_some() { places.next_back() } else { places.next() }?;
        let entry = &mut self.entries[entry];
        let answer = (status.give_to(&mut entry.subjects[at]), entry.subjects[at].has_started());
        let message = status.refusal.as_deref().unwrap_or_default();
        // So that the run does what the paste records.
        if let Some(OperationKind::Launch(tasks) | OperationKind::LaunchGroup { tasks, .. }) =
            entry.operation.as_mut().map(|operation| &mut operation.kind)
            && let Some(task) = tasks.get_mut(at)
        {
            task.defect = message::defect(message).or(task.defect);
        }
        if is_void && self.bad_offers.is_none() {
            self.bad_offers =
                message::explain(message, status.name).map(|why| (BadOffers::of(message), why));
        }
        Some(answer)
    }
}

impl Subject {
    pub(super) fn new(name: Name, is_task: bool) -> Self {
        let (is_applied, refusal, message, states, doubt) = Default::default();
        Self { name: nameable(name), is_task, is_applied, refusal, message, states, doubt }
    }

    /// Returns whether the state is news. Several lines may repeat one update, in any order.
    pub(super) fn reach(&mut self, state: &str) -> bool {
        let may_return =
            |last: &String| last != state && matches!(&**last, "TASK_UNREACHABLE" | "TASK_LOST");
        let is_news = !self.has_been(&[state]) || self.states.last().is_some_and(may_return);
        self.states.extend(is_news.then(|| state.to_owned()));
        is_news
    }

    fn has_been(&self, states: &[&str]) -> bool {
        self.states.iter().any(|state| states.contains(&state.as_str()))
    }

    /// Or for an operation, whether its owner has applied it.
    pub(in crate::import) fn has_started(&self) -> bool {
        self.has_been(&["TASK_STARTING", "TASK_RUNNING", "TASK_FINISHED", "OPERATION_FINISHED"])
    }

    /// Whether the paste shows that it passed the master.
    pub(in crate::import) fn was_taken(&self) -> bool {
        self.is_applied || self.has_started() || self.has_been(&["TASK_FAILED", "OPERATION_FAILED"])
    }

    pub(in crate::import) fn has_ended(&self) -> bool {
        let ends = [
            "_FINISHED",
            "_FAILED",
            "_KILLED",
            "_ERROR",
            "_LOST",
            "_DROPPED",
            "_GONE",
            "_OPERATOR",
        ];
        self.states.last().is_some_and(|last| ends.iter().any(|end| last.ends_with(end)))
    }
}
