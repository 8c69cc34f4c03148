//! From the messages of a paste to who is there and what they do, in the model's terms.

mod call;
mod cast;
mod dropped;
mod fit;
mod framework;
mod invent;
mod offers;
mod omen;
mod sending;
mod shares;
mod standing;
mod status;
mod validate;

use std::collections::{BTreeSet, HashMap};

use offerlab_explain::offers::Need;
use offerlab_model::{Millis, Operation};
use offerlab_resources::{DiskSource, Name, Resource, Resources};
use offerlab_scenario::{CallSpec, TaskVerb};
use serde_json::Value as Json;

pub(super) use cast::{Cast, Host, Party};
pub(super) use fit::{Occupation, Setting, setting};
pub(super) use offers::BadOffers;
pub(super) use omen::Omen;

use super::item::{self, Item, Kind, members, text};
use super::limits::CALLS;
use super::notes::{Notes, excerpt};
use super::private;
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
    pub(super) omens: Vec<Omen>,
    /// The paste has a master's state, with no agent in it.
    pub(super) has_no_agent: bool,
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
    /// It is not amounts that the offers lack.
    pub(super) is_constrained: bool,
    pub(super) offers: Vec<Resources>,
}

impl Act {
    pub(super) fn framework(&self) -> Option<usize> {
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
    /// `...` stands for a part of it, or of one of its offers.
    pub(super) is_cut: bool,
    pub(super) has_cut_offer: bool,
    pub(super) offer_ids: Vec<Name>,
    /// The first offer that it names and the paste lacks.
    pub(super) missing_offer: Option<String>,
    pub(super) entries: Vec<Entry>,
}

pub(super) struct Entry {
    pub(super) kind: String,
    /// `None` where a log gives only its fate, or it is beyond the model.
    pub(super) operation: Option<Operation>,
    pub(super) is_revocable: bool,
    /// Its operation is made up, and is refused for another reason than the log gives.
    pub(super) is_stand_in: bool,
    pub(super) findings: validate::Findings,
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
        let items = shares::without_earlier_states(items);
        for item in &items {
            if plan.acts.len() == CALLS {
                let text = format!("The calls from here on: a run replays the first {CALLS}.");
                notes.skips.add(item.at, &text);
                plan.leave_out(format!("the calls and statuses after the first {CALLS}"));
                break;
            }
            plan.take(item, notes);
        }
        plan.left_out.append(&mut notes.left_out);
        plan.has_no_agent = notes.lists_no_agent && plan.cast.agents.is_empty();
        plan.cast.tell_namesakes_apart();
        plan.share_out(&items);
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
            (Kind::Offer, _) => self.offer(json, item, notes),
            (Kind::OperatorCall, _) | (Kind::Call, "ACCEPT") => self.send(item, notes),
            (Kind::Call, kind) => self.call(item, kind, notes),
            (Kind::Event, "OFFERS") => {
                members(&body["offers"]).iter().for_each(|offer| self.offer(offer, item, notes));
            }
            (Kind::Event, "RESCIND") => self.spent.extend(&read::optional(&body["offer_id"])),
            (Kind::Event, "SUBSCRIBED") => {
                let framework = self.cast.framework(text(&body["framework_id"]), None);
                let standing = &mut self.cast.frameworks[framework].standing;
                (standing.has_stream, standing.rejection) = (true, None);
            }
            (Kind::Event, "FAILURE") if body["executor_id"].is_null() => {
                self.lose_agent(text(&body["agent_id"]))
            }
            (Kind::Event, "ERROR") => {
                let framework = self.cast.framework(None, None);
                let words =
                    excerpt(private::first_line(text(&body["message"]).unwrap_or_default()));
                let rejection =
                    format!("The master has ended its subscription with an ERROR: “{words}”.");
                self.cast.frameworks[framework].standing.rejection = Some(rejection);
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
                is_constrained: json["is_constrained"] == true,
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
            && (sending.missing_offer.is_some() || sending.offer_ids.is_empty());
        let mut offered = self.resources(agent, &item.json["resources"], item.at, notes);
        let sent: Vec<_> =
            self.sendings().flat_map(Sending::operations).flat_map(Operation::resources).collect();
        offered = offered.iter().map(|printed| with_metadata(printed, &sent)).collect();
        for operation in earlier.iter().rev() {
            offered -= &operation.converted();
            offered += &invent::needs(operation);
        }
        let host = &mut self.cast.agents[agent];
        if is_first {
            host.offered = Some(offered);
        }
    }
}

/// Mesos prints a disk without its metadata, which the same disk has in a call.
fn with_metadata(printed: &Resource, sent: &[Resource]) -> Resource {
    let is_it = |it: &DiskSource| printed.source == Some(DiskSource { metadata: None, ..*it });
    let source = sent.iter().filter_map(|it| it.source).find(is_it);
    Resource { source: source.or(printed.source), ..printed.clone() }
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
