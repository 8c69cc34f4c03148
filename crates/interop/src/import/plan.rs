//! From the messages of a paste to who is there and what they do, in the model's terms.

mod cast;
mod fit;
mod invent;
mod offers;
mod sending;
mod shares;
mod standing;
mod status;
mod validate;

use std::collections::{BTreeSet, HashMap};

use offerlab_explain::offers::Need;
use offerlab_model::{Millis, Operation};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::{AgentChoice, CallSpec, TaskVerb};
use serde_json::Value as Json;

pub(super) use cast::{Cast, Host, Party};
pub(super) use fit::{Occupation, Setting, setting};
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
    /// What lies past a limit, as phrases.
    pub(super) left_out: Vec<String>,
    pub(super) wishes: Vec<Wish>,
    /// The line of a TASK_ERROR that is tied to no task.
    pub(super) loose_error: Option<usize>,
    /// The wish that the next offer was refused for.
    open_wish: Option<usize>,
    executors: validate::Executors,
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
    /// Its connection closes.
    Leave {
        framework: usize,
    },
    /// Its failover timeout passes.
    TimeOut {
        framework: usize,
    },
}

/// What a scheduler looks for, and the offers that it says do not have it.
pub(super) struct Wish {
    pub(super) name: Option<Name>,
    pub(super) need: Need,
    pub(super) offers: Vec<Resources>,
}

impl Act {
    fn framework(&self) -> Option<usize> {
        match self {
            Self::Send(sending) => sending.framework,
            Self::Call { framework, .. }
            | Self::End { framework, .. }
            | Self::Leave { framework }
            | Self::TimeOut { framework } => Some(*framework),
        }
    }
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
    /// Only a log has it, and so only what the master made of it.
    pub(super) is_logged: bool,
    pub(super) names_offers: bool,
    /// The first offer that it names and the paste lacks.
    pub(super) missing_offer: Option<String>,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) kind: String,
    /// `None` where a log gives only its fate, or it is beyond the model.
    pub(super) operation: Option<Operation>,
    pub(super) is_revocable: bool,
    /// What validation found, each with the word by which the model knows that defect.
    pub(super) details: Vec<(&'static str, String)>,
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
    /// That of its latest status.
    pub(super) message: Option<String>,
    pub(super) states: Vec<String>,
    /// Why the model's word that it is applied would not be enough.
    pub(super) doubt: Option<String>,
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
                plan.leave_out(format!("the calls and statuses after the first {CALLS}"));
                break;
            }
            plan.take(item, notes);
        }
        plan.left_out.append(&mut notes.left_out);
        plan.share_out(items);
        plan
    }

    fn leave_out(&mut self, what: String) {
        self.left_out.extend(Some(what).filter(|what| !self.left_out.contains(what)));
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
                let on_offer = self.resources(agent, &json["offered_resources"], item.at, notes);
                let host = &mut self.cast.agents[agent];
                host.learn_total(total, used);
                (host.on_offer, host.has_sums) = (on_offer, item.is_overall);
                host.hostname = read::optional(&json["agent_info"]["hostname"]);
                host.is_away = json["active"] == false;
            }
            (Kind::Resources, _) => {
                let agent = self.cast.agent_without_total();
                let total = self.resources(agent, json, item.at, notes);
                self.cast.agents[agent].learn_total(total, Resources::new());
                self.cast.agents[agent].role = role_in(json);
                self.cast.agents[agent].is_offer = !item.is_overall;
            }
            (Kind::Need, _) => self.wish(json),
            (Kind::News, _) => self.news(item),
            (Kind::Available, _) => self.available(item, notes),
            (Kind::Framework, _) => _ = self.cast.describe(json),
            (Kind::Offer, _) => self.offer(json, item.at, notes),
            (Kind::OperatorCall, _) | (Kind::Call, "ACCEPT") => self.send(item, notes),
            (Kind::Call, kind) => self.call(item, kind, notes),
            (Kind::Event, "OFFERS") => {
                members(&body["offers"]).iter().for_each(|offer| self.offer(offer, item.at, notes));
            }
            (Kind::Event, "RESCIND") => self.spent.extend(&read::optional(&body["offer_id"])),
            (Kind::Event, "SUBSCRIBED") => {
                let framework = self.cast.framework(text(&body["framework_id"]), None);
                self.cast.frameworks[framework].standing.has_stream = true;
            }
            (Kind::Event, "UPDATE" | "UPDATE_OPERATION_STATUS") => self.status(item),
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

    fn wish(&mut self, json: &Json) {
        let (name, resources) =
            (read::optional(&json["name"]), item::resources(&json["resources"]));
        let known =
            self.wishes.iter().position(|it| it.name == name && it.need.resources == resources);
        if known.is_none() && self.wishes.len() == CALLS {
            self.open_wish = None;
            return self.leave_out(format!("the apps after the first {CALLS}"));
        } else if known.is_none() {
            let any_ports = json["any_ports"].as_u64().unwrap_or(0) as usize;
            self.wishes.push(Wish {
                name,
                need: Need { resources, any_ports },
                offers: Vec::new(),
            });
        }
        let at = known.unwrap_or(self.wishes.len() - 1);
        self.wishes[at].offers.extend(json.get("offered").map(item::resources));
        self.open_wish = json.get("offered").is_none().then_some(at);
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
        let is_first = self.sendings().filter(|other| other.agent == agent).count() == 1
            && (sending.missing_offer.is_some() || !sending.names_offers);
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
        if matches!(kind, "SUBSCRIBE" | "UPDATE_FRAMEWORK") {
            return self.subscribe(body, item.at, notes);
        }
        let (framework, roles) = (self.cast.sender(item), standing::names(&body["roles"]));
        self.come_back(framework);
        self.cast.frameworks[framework].roles.extend(&roles);
        let names = |list: &Json, field: &str| -> Vec<Name> {
            members(list).iter().filter_map(|it| read::optional(&it[field])).collect()
        };
        let declined = members(&body["offer_ids"]).iter().filter_map(text);
        let agents: Vec<_> = declined.filter_map(|id| Some(self.offers.get(id)?.agent)).collect();
        let (agent, refuse) = (AgentChoice::Remembered, read::refuse_time(&body["filters"]));
        let only_agent = (self.cast.agents.len() == 1).then_some(0);
        let party = &mut self.cast.frameworks[framework];
        match kind {
            "DECLINE" if agents.is_empty() => party.standing.filter(only_agent, refuse),
            "DECLINE" => agents.iter().for_each(|&it| party.standing.filter(Some(it), refuse)),
            "SUPPRESS" => party.standing.suppress(&roles),
            "REVIVE" => party.standing.revive(&roles, &party.roles),
            "TEARDOWN" => party.standing.has_torn_down = true,
            _ => {}
        }
        let call = match (kind, read::optional(&body["task_id"])) {
            ("DECLINE", _) => {
                self.spent.extend(&names(&body["offer_ids"], "value"));
                self.answer(&standing::names(&body["offer_ids"]));
                CallSpec::Decline { offers: Vec::new(), refuse }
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
