//! From what a scheduler receives in the model to what its stream carries.

use std::collections::HashMap;
use std::net::IpAddr;

use offerlab_explain::story::refusal;
use offerlab_interop::v1::write::id;
use offerlab_model::{
    Actor, Fact, Message, OperationState, OperationUpdate, Reason, Release, SchedulerError,
};
use offerlab_model::{Source, TaskState, TaskUpdate};
use offerlab_resources::Name;
use offerlab_scenario::Moment;
use serde_json::{Value as Json, json};

use crate::{Output, Session};

const AGENT_PORT: u16 = 5051;
/// Beyond this many, the reasons whose statuses were lost on the way are dropped.
const MOST_REFUSALS: usize = 10_000;

/// What real events have, and the model does not.
#[derive(Default)]
pub(crate) struct Trimmings {
    /// By its name in the model, each offer that was delivered and the id that it had then.
    offers: HashMap<&'static str, (Name, String)>,
    /// Why the master refused a task or an operation, by framework and id.
    refusals: HashMap<(Name, Name), String>,
    /// Statuses that go into an HTTP response.
    pub(crate) responses: Vec<Json>,
}

impl Trimmings {
    pub(crate) fn offer_named(&self, id: &str) -> Option<Name> {
        let (name, own) = self.offers.get(id.split('-').next()?)?;
        (own == id).then_some(*name)
    }

    fn note_refusals(&mut self, moment: &Moment) {
        if self.refusals.len() > MOST_REFUSALS {
            self.refusals.clear();
        }
        let mut caller = None;
        for (event, names) in moment.events() {
            let (subject, why) = match &event.fact {
                Fact::Received { link, .. } => {
                    caller = if let Actor::Scheduler(name) = link.from { Some(name) } else { None };
                    continue;
                }
                Fact::TaskRefused { update, refusal, .. } => (update.task.id, refusal),
                Fact::Refused { operation, refusal, is_told: true, .. } => {
                    (operation.name, refusal)
                }
                _ => continue,
            };
            self.refusals.extend(caller.map(|caller| ((caller, subject), refusal(why, names))));
        }
    }

    fn trim_task(&mut self, status: &mut Json, update: &TaskUpdate, start: f64, address: &str) {
        let refused = self.refusals.remove(&(update.task.framework, update.task.id));
        let plain = update.reason.map(|reason| match reason {
            Reason::Reconciliation => "Reconciliation: the state that is on record".to_owned(),
            _ => reason.as_str().trim_start_matches("REASON_").replace('_', " ").to_lowercase(),
        });
        if let Some(message) = refused.filter(|_| update.source == Source::Master).or(plain) {
            status["message"] = message.into();
        }
        if update.source == Source::Executor
            || matches!(update.state, TaskState::Starting | TaskState::Running)
        {
            let network =
                json!({ "ip_addresses": [{ "protocol": "IPv4", "ip_address": address }] });
            status["container_status"] = json!({ "network_infos": [network] });
        }
        let time = start + status["timestamp"].as_f64().unwrap_or_default();
        status["timestamp"] = time.into();
        if let Some(since) = status.pointer_mut("/unreachable_time/nanoseconds") {
            *since = ((time * 1e9) as i64).into();
        }
    }

    fn trim_operation(&mut self, status: &mut Json, update: &OperationUpdate, framework: Name) {
        let state = update.status.state;
        let refused = update.id.and_then(|id| self.refusals.remove(&(framework, id)));
        if !matches!(state, OperationState::Finished | OperationState::Pending) {
            let word = state.as_str().trim_start_matches("OPERATION_").replace('_', " ");
            let plain = || format!("The operation's state is {}", word.to_lowercase());
            status["message"] = refused.unwrap_or_else(plain).into();
        }
    }
}

impl Session {
    /// What `/version` says.
    pub fn version(&self) -> &'static str {
        match self.cluster().design.release {
            // The version that this commit was on its way to.
            Release::Unreleased => "1.12.0",
            release => release.as_str(),
        }
    }

    /// Passes on what the programs receive in the latest step.
    pub(crate) fn transcribe(&mut self) {
        let moment = self.now().clone();
        self.trimmings.note_refusals(&moment);
        self.is_allocation_urgent |= moment.events().any(|(event, _)| {
            matches!(
                event.fact,
                Fact::FrameworkSubscribed(_) | Fact::Revived { .. } | Fact::AgentRegistered { .. }
            )
        });
        for (name, message, mut event) in self.transcriber.read_with_messages(&moment) {
            if let Some(at) = self.frameworks.iter().position(|framework| framework.name == name) {
                self.trim(at, &message, &mut event, &moment);
                self.stand_ins.take_out_of(&mut event);
                self.route(at, &message, event);
            }
        }
        self.transcriber.forget_subjects();
    }

    /// From the range that is kept for documentation, so that nothing answers there.
    fn address_of(&self, agent: Option<Name>) -> String {
        let at = self.cluster().agents.iter().position(|it| Some(it.name) == agent);
        format!("192.0.2.{}", at.unwrap_or(0) + 1)
    }

    fn trim(&mut self, at: usize, message: &Message, event: &mut Json, moment: &Moment) {
        let framework = &self.frameworks[at];
        match message {
            Message::Subscribed => {
                event["subscribed"]["framework_id"] = id(&framework.id);
                event["subscribed"]["master_info"] = self.master_info();
            }
            Message::Offer(offer) => {
                let (name, agent) = (moment.names.of(offer.id), offer.agent.name);
                let own = match self.tape.laps {
                    0 => name.to_string(),
                    lap => format!("{name}-{lap}"),
                };
                let address = json!({ "hostname": *agent, "ip": self.address_of(Some(agent)), "port": AGENT_PORT });
                let json = &mut event["offers"]["offers"][0];
                (json["id"], json["framework_id"]) = (id(&own), id(&framework.id));
                json["url"] = json!({ "scheme": "http", "address": address, "path": "/slave(1)" });
                self.trimmings.offers.insert(name.as_str(), (name, own));
            }
            Message::Rescind(offer) => {
                if let Some((_, own)) = self.trimmings.offers.get(moment.names.of(*offer).as_str())
                {
                    event["rescind"]["offer_id"] = id(own);
                }
            }
            Message::TaskUpdate(update) => {
                let address = self.address_of(update.agent.map(|agent| agent.name));
                let start = self.identity.start.as_secs_f64();
                self.trimmings.trim_task(&mut event["update"]["status"], update, start, &address);
            }
            Message::OperationUpdate(update) => {
                let status = &mut event["update_operation_status"]["status"];
                self.trimmings.trim_operation(status, update, framework.name);
            }
            _ => {}
        }
    }

    fn master_info(&self) -> Json {
        let address = self.identity.address;
        let (ip, port) = (address.ip().to_string(), address.port());
        // The old field has the four bytes in the order of the network.
        let packed =
            if let IpAddr::V4(ip) = address.ip() { u32::from_le_bytes(ip.octets()) } else { 0 };
        json!({
            "id": self.identity.master_id(),
            "ip": packed,
            "port": port,
            "pid": format!("master@{address}"),
            "hostname": ip,
            "version": self.version(),
            "address": { "hostname": ip, "ip": ip, "port": port },
        })
    }

    fn route(&mut self, at: usize, message: &Message, mut event: Json) {
        let framework = &mut self.frameworks[at];
        let (stream, is_last) = match message {
            Message::OperationUpdate(update) if update.is_response => {
                return self
                    .trimmings
                    .responses
                    .push(event["update_operation_status"]["status"].take());
            }
            Message::Subscribed => {
                let old = std::mem::replace(&mut framework.stream, framework.waiting.pop_front());
                self.outputs.extend(old.map(Output::End));
                (framework.stream, false)
            }
            Message::Error(SchedulerError::FailedOver) => (framework.stream.take(), true),
            Message::Error(_) => (framework.waiting.pop_front(), true),
            _ => (framework.stream, false),
        };
        let Some(stream) = stream else { return };
        // One run of the allocator makes one event, however many agents it offers.
        if let Some(Output::Event(earlier, batch)) = self.outputs.last_mut()
            && let Some(offers) = batch.pointer_mut("/offers/offers").and_then(Json::as_array_mut)
            && let Some(offer) =
                event.pointer_mut("/offers/offers/0").filter(|_| *earlier == stream)
        {
            return offers.push(offer.take());
        }
        self.outputs.push(Output::Event(stream, event));
        self.outputs.extend(is_last.then_some(Output::End(stream)));
    }
}
