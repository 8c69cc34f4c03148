//! From the messages of a paste to who is there and what they do, in the model's terms.

mod cast;
mod fit;
mod invent;
mod offers;
mod sending;

use std::collections::{BTreeSet, HashMap};

use offerlab_model::{Millis, Operation};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::{AgentChoice, CallSpec, TaskVerb};
use serde_json::Value as Json;

pub(super) use cast::Cast;
pub(super) use fit::{Setting, setting};
pub(super) use offers::BadOffers;

use super::item::{self, Item, Kind, members, text};
use super::limits::CALLS;
use super::notes::Notes;
use crate::v1::read;

#[derive(Default)]
pub(super) struct Plan {
    pub(super) cast: Cast,
    pub(super) acts: Vec<Act>,
    /// The tasks and operations of which the paste has statuses, and not the call.
    pub(super) strays: Vec<Subject>,
    pub(super) assumptions: Vec<String>,
    offers: HashMap<String, offers::Offer>,
    /// The offers that have been used, declined or rescinded.
    spent: BTreeSet<Name>,
    unnamed: usize,
}

pub(super) enum Act {
    Send(Sending),
    /// A DECLINE has the agents of its offers, if the paste gives them.
    Call {
        framework: usize,
        call: CallSpec,
        agents: Vec<usize>,
    },
    End {
        agent: usize,
        framework: usize,
        task: Name,
        verb: TaskVerb,
    },
}

/// An ACCEPT, or an operator's call.
pub(super) struct Sending {
    /// `None` for an operator.
    pub(super) framework: Option<usize>,
    pub(super) agent: usize,
    pub(super) role: Option<Name>,
    pub(super) refuse: Option<Millis>,
    pub(super) bad_offers: Option<(BadOffers, String)>,
    pub(super) is_repaired: bool,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) kind: String,
    /// `None` where a log gives only its fate, or it is beyond the model.
    pub(super) operation: Option<Operation>,
    pub(super) is_revocable: bool,
    /// One for each task of a launch, and otherwise just one.
    pub(super) subjects: Vec<Subject>,
}

/// An operation or a task, and what the paste records of it.
pub(super) struct Subject {
    pub(super) name: Name,
    pub(super) is_task: bool,
    pub(super) is_applied: bool,
    /// The master's reason for refusing it.
    pub(super) refusal: Option<String>,
    pub(super) states: Vec<String>,
}

impl Sending {
    pub(super) fn operations(&self) -> impl DoubleEndedIterator<Item = &Operation> {
        self.entries.iter().filter_map(|entry| entry.operation.as_ref())
    }
}

impl Plan {
    pub(super) fn of(items: &[Item], notes: &mut Notes) -> Self {
        let mut plan = Self::default();
        for item in items {
            if plan.acts.len() == CALLS {
                let text = format!("The calls from here on: a run replays the first {CALLS}.");
                notes.skips.add(item.at, &text);
                break;
            }
            plan.take(item, notes);
        }
        plan
    }

    pub(super) fn sendings(&self) -> impl Iterator<Item = &Sending> {
        self.acts.iter().filter_map(|act| match act {
            Act::Send(sending) => Some(sending),
            _ => None,
        })
    }

    fn take(&mut self, item: &Item, notes: &mut Notes) {
        let (json, body) = (&item.json, item::body(&item.json));
        match (item.kind, json["type"].as_str().unwrap_or_default()) {
            (Kind::Agent, _) => {
                let agent = self.cast.agent(text(&json["agent_info"]["id"]));
                let total = self.resources(agent, &json["total_resources"], item.at, notes);
                let used = self.resources(agent, &json["allocated_resources"], item.at, notes);
                self.cast.agents[agent].learn_total(total, used);
            }
            (Kind::Resources, _) => {
                let agent = self.cast.agent_without_total();
                let total = self.resources(agent, json, item.at, notes);
                self.cast.agents[agent].learn_total(total, Resources::new());
                self.cast.agents[agent].role = role_in(json);
            }
            (Kind::Available, _) => self.available(item, notes),
            (Kind::Framework, _) => _ = self.cast.describe(json),
            (Kind::Offer, _) => self.offer(json, item.at, notes),
            (Kind::OperatorCall, _) | (Kind::Call, "ACCEPT") => self.send(item),
            (Kind::Call, kind) => self.call(item, kind, notes),
            (Kind::Event, "OFFERS") => {
                members(&body["offers"]).iter().for_each(|offer| self.offer(offer, item.at, notes));
            }
            (Kind::Event, "RESCIND") => self.spent.extend(&read::optional(&body["offer_id"])),
            (Kind::Event, "SUBSCRIBED") => {
                _ = self.cast.framework(text(&body["framework_id"]), None)
            }
            (Kind::Event, "UPDATE" | "UPDATE_OPERATION_STATUS") => self.status(&body["status"]),
            (Kind::Event, _) => {}
        }
    }

    /// As the model holds them: with its names for providers, and no allocation role.
    fn resources(&mut self, agent: usize, list: &Json, at: usize, notes: &mut Notes) -> Resources {
        let (firm, revocable): (Vec<_>, Vec<_>) =
            members(list).iter().cloned().partition(|resource| resource["revocable"].is_null());
        if !revocable.is_empty() {
            notes.skips.add(at, "Revocable resources, which are not modelled.");
        }
        let mut list = Json::Array(firm);
        self.cast.localise(&mut list, agent, &|_| true);
        item::resources(&list)
    }

    fn assume(&mut self, assumption: String) {
        if !self.assumptions.contains(&assumption) {
            self.assumptions.push(assumption);
        }
    }

    /// What was left for a task tells what its ACCEPT was offered.
    fn available(&mut self, item: &Item, notes: &mut Notes) {
        let Some(task) = read::optional(&item.json["task_id"]) else { return };
        let has_task = |operation: &Operation| operation.tasks().iter().any(|it| it.id == task);
        let Some(sending) = self.sendings().filter(|it| it.operations().any(has_task)).last()
        else {
            return;
        };
        let earlier: Vec<_> =
            sending.operations().take_while(|it| !has_task(it)).cloned().collect();
        let agent = sending.agent;
        let is_first = self.sendings().filter(|other| other.agent == agent).count() == 1;
        let mut offered = self.resources(agent, &item.json["resources"], item.at, notes);
        for operation in earlier.iter().rev() {
            offered -= &operation.converted();
            offered += &invent::needs(operation);
        }
        let host = &mut self.cast.agents[agent];
        if is_first {
            host.offered = Some(offered);
        }
    }

    fn call(&mut self, item: &Item, kind: &str, notes: &mut Notes) {
        let body = item::body(&item.json);
        if kind == "SUBSCRIBE" {
            self.cast.describe(&body["framework_info"]);
            return;
        }
        let framework = self.cast.sender(item);
        let roles: BTreeSet<Name> =
            members(&body["roles"]).iter().filter_map(read::optional).collect();
        self.cast.frameworks[framework].roles.extend(&roles);
        let names = |list: &Json, field: &str| -> Vec<Name> {
            members(list).iter().filter_map(|it| read::optional(&it[field])).collect()
        };
        let declined = members(&body["offer_ids"]).iter().filter_map(text);
        let agents: Vec<_> = declined.filter_map(|id| Some(self.offers.get(id)?.agent)).collect();
        let agent = AgentChoice::Remembered;
        let call = match (kind, read::optional(&body["task_id"])) {
            ("DECLINE", _) => {
                self.spent.extend(&names(&body["offer_ids"], "value"));
                CallSpec::Decline {
                    offers: Vec::new(),
                    refuse: read::refuse_time(&body["filters"]),
                }
            }
            ("KILL", Some(task)) => CallSpec::Kill { task, agent },
            ("SUPPRESS", _) => CallSpec::Suppress(roles),
            ("REVIVE", _) => CallSpec::Revive(roles),
            ("TEARDOWN", _) => CallSpec::Teardown,
            ("RECONCILE", _) => {
                CallSpec::ReconcileTasks { tasks: names(&body["tasks"], "task_id"), agent }
            }
            ("RECONCILE_OPERATIONS", _) => {
                let operations = names(&body["operations"], "operation_id");
                CallSpec::ReconcileOperations { operations, agent, provider: None }
            }
            // The run acknowledges each status by itself.
            ("ACKNOWLEDGE" | "ACKNOWLEDGE_OPERATION_STATUS", _) => return,
            _ => return notes.skips.example(item.at, "Calls that are not replayed: {}.", kind),
        };
        // A busy log is mostly declines, of which the last says all.
        let is_decline =
            |act: &Act| matches!(act, Act::Call { call: CallSpec::Decline { .. }, .. });
        let mut recent = self.acts.iter().rev().take_while(|act| is_decline(act));
        let is_own = |act: &Act| matches!(act, Act::Call { framework: by, agents: on, .. } if (*by, on) == (framework, &agents));
        if let Some(back) = recent.position(is_own).filter(|_| kind == "DECLINE") {
            self.acts.remove(self.acts.len() - 1 - back);
        }
        self.acts.push(Act::Call { framework, call, agents });
    }

    /// A status belongs to the latest task or operation of its name.
    fn status(&mut self, status: &Json) {
        let task = read::optional(&status["task_id"]);
        let (Some(name), Some(state)) =
            (task.or(read::optional(&status["operation_id"])), status["state"].as_str())
        else {
            return;
        };
        let found = self.acts.iter_mut().rev().find_map(|act| {
            let Act::Send(Sending { agent, framework, entries, .. }) = act else { return None };
            let mut subjects = entries.iter_mut().rev().flat_map(|entry| &mut entry.subjects);
            let subject = subjects.find(|it| (it.name, it.is_task) == (name, task.is_some()))?;
            Some((*agent, (*framework)?, subject))
        });
        let Some((agent, framework, subject)) = found else {
            return self.stray(Subject::new(name, task.is_some()), state);
        };
        if !subject.reach(state) {
            return;
        }
        let has_started = subject.has_started();
        if state == "TASK_ERROR" {
            subject.refusal = status["message"].as_str().map(str::to_owned);
        }
        self.cast.frameworks[framework].has_lost_task |= state == "TASK_LOST";
        let kills = |act: &Act| matches!(act, Act::Call { call: CallSpec::Kill { task, .. }, .. } if *task == name);
        let verb = match state {
            "TASK_KILLED" if !self.acts.iter().any(kills) => {
                self.assume("A task that ends as TASK_KILLED is given a KILL.".to_owned());
                let call = CallSpec::Kill { task: name, agent: AgentChoice::Remembered };
                return self.acts.push(Act::Call { framework, call, agents: Vec::new() });
            }
            "TASK_FINISHED" => TaskVerb::Finish,
            "TASK_FAILED" if has_started || status["source"] != "SOURCE_MASTER" => TaskVerb::Fail,
            _ => return,
        };
        self.acts.push(Act::End { agent, framework, task: name, verb });
    }

    fn stray(&mut self, subject: Subject, state: &str) {
        let is_it = |it: &Subject| (it.name, it.is_task) == (subject.name, subject.is_task);
        let at = self.strays.iter().position(is_it).unwrap_or(self.strays.len());
        if at == self.strays.len() && at < CALLS {
            self.strays.push(subject);
        }
        self.strays.get_mut(at).into_iter().for_each(|stray| _ = stray.reach(state));
    }
}

/// The role that some resource in `json` is allocated to.
fn role_in(json: &Json) -> Option<Name> {
    match json {
        Json::Array(members) => members.iter().find_map(role_in),
        Json::Object(fields) => read::optional(&json["allocation_info"]["role"])
            .or_else(|| fields.values().find_map(role_in)),
        _ => None,
    }
}
