//! The v1 messages that a paste holds, in order.

use offerlab_explain::{amount, count};
use offerlab_resources::Resources;
use serde_json::{Value as Json, json};

use crate::v1::read;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Call,
    Event,
    OperatorCall,
    Offer,
    Agent,
    Framework,
    Resources,
    /// What the master had left for a task that did not fit.
    Available,
    /// What a scheduler logs that it cannot find in an offer.
    Need,
    /// What the master logs of a framework's offers or its connection.
    News,
}

pub(super) struct Item {
    pub(super) at: usize,
    pub(super) kind: Kind,
    pub(super) json: Json,
    /// Mesos would not take it as it was pasted.
    pub(super) is_repaired: bool,
    /// `...` stands for a part of it.
    pub(super) is_cut: bool,
    /// It is an ACCEPT that is being pieced together, and may take more operations.
    pub(super) is_open: bool,
    /// It counts only if the paste holds nothing better.
    pub(super) is_loose: bool,
    /// An agent of which only sums are known, or resources that are all of an agent.
    pub(super) is_overall: bool,
    pub(super) logged: Logged,
}

/// What a master's log says of an ACCEPT, beyond the call itself.
#[derive(Default)]
pub(super) struct Logged {
    /// The call is known only from the log.
    pub(super) is_its_source: bool,
    /// The call was pasted, and the log's lines on it have been added.
    pub(super) is_joined: bool,
    pub(super) agent: Option<String>,
    /// For a status.
    pub(super) framework_id: Option<String>,
    /// The framework's name, and its principal.
    pub(super) framework: Option<String>,
    pub(super) principal: Option<String>,
    /// By the position of the operation.
    pub(super) outcomes: Vec<(usize, LoggedOutcome)>,
    /// Why the offers were invalid.
    pub(super) refusal: Option<String>,
}

pub(super) enum LoggedOutcome {
    Applied,
    /// One task of a pasted launch.
    Sent(String),
    Dropped(String),
    /// The status of an operation that has no id.
    Reached(String),
    /// A task that the master refused. The log has no more of its LAUNCH.
    Task(String),
}

impl Kind {
    pub(super) fn name(self) -> &'static str {
        match self {
            Self::Call => "scheduler.Call",
            Self::Event => "scheduler.Event",
            Self::OperatorCall => "master.Call",
            Self::Offer => "Offer",
            Self::Agent => "master.Response.GetAgents.Agent",
            Self::Framework => "FrameworkInfo",
            Self::Resources => "Resource[]",
            Self::Available => "available",
            Self::Need => "need",
            Self::News => "news",
        }
    }
}

/// An id's text, or a plain string.
pub(super) fn text(json: &Json) -> Option<&str> {
    json.as_str().or(json["value"].as_str())
}

pub(super) fn members(json: &Json) -> &[Json] {
    json.as_array().map_or(&[], Vec::as_slice)
}

pub(super) fn resources(list: &Json) -> Resources {
    members(list).iter().filter_map(|json| read::exact_resource(json).ok()).collect()
}

/// The field that a call's, an event's or an operation's `type` selects.
pub(super) fn body(json: &Json) -> &Json {
    &json[json["type"].as_str().unwrap_or_default().to_ascii_lowercase()]
}

pub(super) fn tasks(operation: &Json) -> &[Json] {
    match operation["launch"].is_null() {
        true => members(&operation["launch_group"]["task_group"]["tasks"]),
        false => members(&operation["launch"]["task_infos"]),
    }
}

impl Item {
    pub(super) fn new(at: usize, kind: Kind, json: Json) -> Self {
        let (is_repaired, is_cut, is_open, is_loose, is_overall, logged) = Default::default();
        Self { at, kind, json, is_repaired, is_cut, is_open, is_loose, is_overall, logged }
    }

    /// An ACCEPT whose operations are still to come.
    pub(super) fn open_accept(at: usize) -> Self {
        let call = json!({"type": "ACCEPT", "accept": {"offer_ids": [], "operations": []}});
        Self { is_open: true, ..Self::new(at, Kind::Call, call) }
    }

    pub(super) fn operations(&self) -> &[Json] {
        members(&self.json["accept"]["operations"])
    }

    pub(super) fn is_pasted_accept(&self) -> bool {
        self.kind == Kind::Call && self.json["type"] == "ACCEPT" && !self.logged.is_its_source
    }

    pub(super) fn offer_ids(&self) -> Vec<&str> {
        members(&self.json["accept"]["offer_ids"]).iter().filter_map(text).collect()
    }

    pub(super) fn task_ids(&self) -> impl Iterator<Item = &str> {
        self.operations().iter().flat_map(tasks).filter_map(|task| text(&task["task_id"]))
    }

    /// Returns its position.
    pub(super) fn add_operation(&mut self, operation: Json) -> usize {
        self.json["accept"]["operations"]
            .as_array_mut()
            .into_iter()
            .for_each(|all| all.push(operation.clone()));
        self.operations().len().saturating_sub(1)
    }

    pub(super) fn summary(&self) -> String {
        let (json, body) = (&self.json, body(&self.json));
        let name = |json| text(json).unwrap_or("with no id");
        let sum = |list| amount::summary(&resources(list));
        let kind = json["type"].as_str().unwrap_or_default();
        match (self.kind, kind) {
            (Kind::Offer, _) => format!("Offer {}: {}", name(&json["id"]), sum(&json["resources"])),
            (Kind::Agent, _) => {
                let id = name(&json["agent_info"]["id"]);
                let part = |field: &str, words: &str| match members(&json[field]) {
                    [] => String::new(),
                    _ => format!("; {words}: {}", amount::summary(&resources(&json[field]))),
                };
                let used =
                    part("allocated_resources", "in use") + &part("offered_resources", "on offer");
                format!("Agent {id}: {}{used}", sum(&json["total_resources"]))
            }
            (Kind::Need, _) => {
                let app = text(&json["name"]).unwrap_or("an app");
                match json["is_constrained"] == true {
                    true => format!("Needed by {app}: an agent that meets its constraints"),
                    false => format!("Needed by {app}: {}", sum(&json["resources"])),
                }
            }
            (Kind::News, _) => {
                let news = name(&json["news"]).to_ascii_lowercase().replace('_', " ");
                format!("Framework {}: {news}", name(&json["name"]))
            }
            (Kind::Framework, _) => format!("Framework {}", name(&json["name"])),
            (Kind::Resources, _) => format!("Resources: {}", sum(json)),
            (Kind::Available, _) => {
                format!("Available to task {}: {}", name(&json["task_id"]), sum(&json["resources"]))
            }
            (Kind::OperatorCall, _) => {
                let list = if body["volumes"].is_null() { "resources" } else { "volumes" };
                format!("An operator's {kind}: {}", sum(&body[list]))
            }
            (_, "ACCEPT") => {
                let shown: Vec<_> = self.operations().iter().take(8).map(operation).collect();
                let more = if self.operations().len() > shown.len() { ", …" } else { "" };
                let colon = if shown.is_empty() { "" } else { ": " };
                let operations = count(self.operations().len(), "operation");
                format!("ACCEPT with {operations}{colon}{}{more}", shown.join(", "))
            }
            (_, "OFFERS") => match members(&body["offers"]) {
                [offer] => format!("OFFERS: {}", sum(&offer["resources"])),
                offers => format!("OFFERS: {}", count(offers.len(), "offer")),
            },
            (_, "UPDATE" | "UPDATE_OPERATION_STATUS") => {
                let status = &body["status"];
                let subject = text(&status["task_id"]).unwrap_or(name(&status["operation_id"]));
                format!("{} for {subject}", name(&status["state"]))
            }
            (_, "RESCIND") => format!("RESCIND {}", name(&body["offer_id"])),
            (_, "KILL") => format!("KILL {}", name(&body["task_id"])),
            _ => kind.to_owned(),
        }
    }
}

fn operation(json: &Json) -> String {
    let name = text(&json["id"]).or_else(|| text(&tasks(json).first()?["task_id"]));
    [json["type"].as_str(), name].into_iter().flatten().collect::<Vec<_>>().join(" ")
}
