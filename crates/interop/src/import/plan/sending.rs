//! An ACCEPT or an operator's call, with what a log records of each operation.

use offerlab_model::Operation;
use offerlab_resources::Name;
use serde_json::Value as Json;

use super::{Act, Entry, Plan, Sending, Subject, role_in};
use crate::import::classify::operators_operation;
use crate::import::item::{self, Item, Kind, LoggedOutcome, members, text};
use crate::import::notes::excerpt;
use crate::v1::read;

impl Plan {
    pub(super) fn send(&mut self, item: &Item) {
        let body = item::body(&item.json);
        let ids: Vec<_> = members(&body["offer_ids"]).iter().filter_map(text).collect();
        let offer = ids.iter().find_map(|id| self.offers.get(*id));
        let role = offer.and_then(|offer| offer.role).or_else(|| role_in(body));
        let named = item.logged.agent.as_deref().or(text(&body["agent_id"])).or_else(|| {
            item.operations().iter().flat_map(item::tasks).find_map(|task| text(&task["agent_id"]))
        });
        let agent = offer.map(|offer| offer.agent).unwrap_or_else(|| self.cast.agent(named));
        let framework = (item.kind == Kind::Call).then(|| self.cast.sender(item));
        let mut sending = Sending {
            framework,
            agent,
            role,
            refuse: read::refuse_time(&body["filters"]),
            bad_offers: framework.and_then(|sender| self.bad_offers(item, &ids, sender)),
            is_repaired: item.is_repaired,
            entries: Vec::new(),
        };
        let unnamed = self.unnamed;
        sending.entries = self.entries(item, &sending);
        if sending.bad_offers.is_none() && !self.can_offer(&ids, &sending) {
            (sending.agent, self.unnamed) = (self.cast.stand_in(agent), unnamed);
            self.assume(format!(
                "Offer {} is not what the run would have left on {}, so agent {} stands in.",
                excerpt(&ids.join(", ")),
                self.cast.agents[agent].name,
                self.cast.agents[sending.agent].name
            ));
            sending.entries = self.entries(item, &sending);
            self.can_offer(&ids, &sending);
        }
        self.spent.extend(ids.iter().map(|id| Name::new(id)));
        self.cast.agents[sending.agent].is_used = true;
        self.acts.push(Act::Send(sending));
    }

    fn entries(&mut self, item: &Item, sending: &Sending) -> Vec<Entry> {
        let operations = match item.kind {
            Kind::OperatorCall => vec![operators_operation(&item.json)],
            _ => item.operations().to_vec(),
        };
        let is_implied =
            |role: &str| sending.framework.is_none() || sending.role.is_some_and(|own| own == role);
        let mut entries = Vec::new();
        for mut json in operations {
            self.cast.localise(&mut json, sending.agent, &is_implied);
            entries.push(self.entry(&json));
        }
        for (position, outcome) in &item.logged.outcomes {
            entries.get_mut(*position).into_iter().for_each(|entry| entry.record(outcome));
        }
        if let Some(why) = &item.logged.refusal {
            for subject in entries.iter_mut().flat_map(|entry| &mut entry.subjects) {
                subject.refusal.get_or_insert_with(|| why.clone());
            }
        }
        entries
    }

    fn entry(&mut self, json: &Json) -> Entry {
        let kind = json["type"].as_str().unwrap_or_default().to_owned();
        let mut operation = read::operation(json).ok();
        let tasks = operation.as_ref().map_or(&[][..], Operation::tasks);
        let mut subjects: Vec<_> = tasks.iter().map(|task| Subject::new(task.id, true)).collect();
        if !kind.starts_with("LAUNCH") || operation.is_none() {
            let name = read::optional(&json["id"]).unwrap_or_else(|| {
                self.unnamed += 1;
                Name::new(&format!("op{}", self.unnamed))
            });
            operation.iter_mut().for_each(|operation| operation.name = name);
            subjects.push(Subject::new(name, false));
        }
        // A scenario has no way to write a LAUNCH of nothing, which the master treats as a decline.
        let (is_empty, is_revocable) =
            (kind == "LAUNCH" && subjects.is_empty(), is_revocable(json));
        let operation = operation.filter(|_| !is_empty && !is_revocable);
        Entry { kind, operation, is_revocable, subjects }
    }
}

impl Entry {
    fn record(&mut self, outcome: &LoggedOutcome) {
        for subject in &mut self.subjects {
            match outcome {
                LoggedOutcome::Applied => subject.is_applied = true,
                LoggedOutcome::Dropped(why) => subject.refusal = Some(why.clone()),
                LoggedOutcome::Reached(state) => _ = subject.reach(state),
                LoggedOutcome::Task(task) => *subject = Subject::new(Name::new(task), true),
            }
        }
    }
}

impl Subject {
    pub(super) fn new(name: Name, is_task: bool) -> Self {
        Self { name, is_task, is_applied: false, refusal: None, states: Vec::new() }
    }

    /// Returns whether the state is news.
    pub(super) fn reach(&mut self, state: &str) -> bool {
        let is_news = self.states.last().is_none_or(|last| last != state);
        self.states.extend(is_news.then(|| state.to_owned()));
        is_news
    }

    pub(in crate::import) fn has_started(&self) -> bool {
        self.states.iter().any(|state| state == "TASK_RUNNING" || state == "TASK_STARTING")
    }
}

fn is_revocable(json: &Json) -> bool {
    match json {
        Json::Array(members) => members.iter().any(is_revocable),
        Json::Object(fields) => {
            fields.contains_key("revocable") || fields.values().any(is_revocable)
        }
        _ => false,
    }
}
