//! An ACCEPT or an operator's call, with what a log records of each operation.

use offerlab_model::Operation;
use offerlab_resources::Name;
use serde_json::Value as Json;

use super::{Act, Entry, Plan, Sending, Subject, role_in};
use crate::import::classify::operators_operation;
use crate::import::item::{self, Item, Kind, LoggedOutcome, members, text};
use crate::v1::read;

impl Plan {
    pub(super) fn send(&mut self, item: &Item) {
        let body = item::body(&item.json);
        let ids: Vec<_> = members(&body["offer_ids"]).iter().filter_map(text).collect();
        let offer = ids.iter().find_map(|id| self.offers.get(*id)).copied();
        let mut operations = match item.kind {
            Kind::OperatorCall => vec![operators_operation(&item.json)],
            _ => item.operations().to_vec(),
        };
        let named = item.logged.agent.as_deref().or(text(&body["agent_id"])).or_else(|| {
            item.operations().iter().flat_map(item::tasks).find_map(|task| text(&task["agent_id"]))
        });
        let agent = offer.map_or_else(|| self.cast.agent(named), |(agent, ..)| agent);
        let framework = (item.kind == Kind::Call).then(|| self.cast.sender(item));
        let role = offer.and_then(|(.., role)| role).or_else(|| role_in(body));
        let is_stale = item.logged.refusal.is_some()
            || ids.iter().any(|id| self.spent.contains(&Name::new(id)));
        self.spent.extend(&ids.iter().map(|id| Name::new(id)).collect::<Vec<_>>());
        self.cast.agents[agent].is_used = true;
        let mut entries = Vec::new();
        for json in &mut operations {
            let is_implied =
                |other: &str| framework.is_none() || role.is_some_and(|own| own == other);
            self.cast.localise(json, agent, &is_implied);
            entries.push(self.entry(json));
        }
        for (position, outcome) in &item.logged.outcomes {
            entries.get_mut(*position).into_iter().for_each(|entry| entry.record(outcome));
        }
        if let Some(why) = &item.logged.refusal {
            for subject in entries.iter_mut().flat_map(|entry| &mut entry.subjects) {
                subject.refusal.get_or_insert_with(|| why.clone());
            }
        }
        let (refuse, is_repaired) = (read::refuse_time(&body["filters"]), item.is_repaired);
        self.acts.push(Act::Send(Sending {
            framework,
            agent,
            role,
            refuse,
            is_stale,
            is_repaired,
            entries,
        }));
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
        Entry {
            operation: operation.filter(|_| kind != "LAUNCH" || !subjects.is_empty()),
            kind,
            subjects,
        }
    }
}

impl Entry {
    fn record(&mut self, outcome: &LoggedOutcome) {
        for subject in &mut self.subjects {
            match outcome {
                LoggedOutcome::Applied => subject.is_applied = true,
                LoggedOutcome::Dropped(why) => subject.refusal = Some(why.clone()),
                LoggedOutcome::Reached(state) if subject.states.last() == Some(state) => {}
                LoggedOutcome::Reached(state) => subject.states.push(state.clone()),
                LoggedOutcome::Task(task) => *subject = Subject::new(Name::new(task), true),
            }
        }
    }
}

impl Subject {
    fn new(name: Name, is_task: bool) -> Self {
        Self { name, is_task, is_applied: false, refusal: None, states: Vec::new() }
    }
}
