//! An ACCEPT or an operator's call, with what a log records of each operation.

use offerlab_model::Operation;
use offerlab_resources::Name;
use serde_json::Value as Json;

use super::validate::{Findings, Validator};
use super::{Act, Entry, Plan, Sending, Subject, role_in};
use crate::import::classify::operators_operation;
use crate::import::item::{self, Item, Kind, LoggedOutcome, members, text};
use crate::import::notes::{Notes, excerpt};
use crate::v1::read;

impl Plan {
    pub(super) fn send(&mut self, item: &Item, notes: &mut Notes) {
        let body = item::body(&item.json);
        let ids: Vec<_> = members(&body["offer_ids"]).iter().filter_map(text).collect();
        let offer = ids.iter().find_map(|id| self.offers.get(*id));
        let role = offer.and_then(|offer| offer.role).or_else(|| role_in(body));
        let named = item.logged.agent.as_deref().or(text(&body["agent_id"])).or_else(|| {
            item.operations().iter().flat_map(item::tasks).find_map(|task| text(&task["agent_id"]))
        });
        let agent = offer.map(|offer| offer.agent).unwrap_or_else(|| self.cast.agent(named));
        let framework = (item.kind == Kind::Call).then(|| self.cast.sender(item));
        framework.into_iter().for_each(|framework| self.come_back(framework));
        let missing_offer = ids.iter().find(|id| !self.offers.contains_key(**id));
        let mut sending = Sending {
            framework,
            agent,
            role,
            refuse: read::refuse_time(&body["filters"]),
            bad_offers: framework.and_then(|sender| self.bad_offers(item, &ids, sender)),
            is_repaired: item.is_repaired,
            is_logged: item.logged.is_its_source,
            offer_ids: ids.iter().map(|id| Name::new(id)).collect(),
            is_cut: item.is_cut,
            has_cut_offer: ids.iter().filter_map(|id| self.offers.get(*id)).any(|it| it.is_cut),
            missing_offer: missing_offer.map(|id| excerpt(id)),
            entries: Vec::new(),
        };
        let (unnamed, operations) = (self.unnamed, self.validated(item, &sending, notes));
        sending.entries = self.entries(item, &operations, &sending);
        if sending.bad_offers.is_none() && !self.can_offer(&ids, &sending) {
            (sending.agent, self.unnamed) = (self.cast.stand_in(agent), unnamed);
            self.assume(format!(
                "Offer {} is not what the run would have left on {}, so agent {} stands in.",
                excerpt(&ids.join(", ")),
                self.cast.agents[agent].name,
                self.cast.agents[sending.agent].name
            ));
            sending.entries = self.entries(item, &operations, &sending);
            self.can_offer(&ids, &sending);
        }
        if item.is_pasted_accept() && sending.entries.is_empty() {
            self.assume("An ACCEPT with no `operations` only declines its offers.".to_owned());
        }
        self.spent.extend(&sending.offer_ids);
        self.answer(&sending.offer_ids.iter().copied().collect());
        if let Some(party) = framework.map(|at| &mut self.cast.frameworks[at]) {
            party.standing.has_had_offer = true;
            party.standing.filter(Some(sending.agent), sending.refuse);
            party.omits_roles |= !sending.is_logged && role.is_none();
        }
        self.cast.agents[sending.agent].is_used = true;
        self.acts.push(Act::Send(sending));
    }

    /// Its operations, with a mark on each part that the master would refuse.
    fn validated(
        &mut self,
        item: &Item,
        sending: &Sending,
        notes: &mut Notes,
    ) -> Vec<(Json, Findings)> {
        let Some(framework) = sending.framework else {
            let mut operation = operators_operation(&item.json);
            if role_in(&operation).is_some() && operation["type"] == "RESERVE" {
                let text = "An operator's RESERVE cannot have `allocation_info`, so Mesos would refuse it.";
                notes.objections.add(item.at, text);
            }
            crate::import::private::restore(&mut operation);
            crate::v1::defects::mark_resources(&mut operation);
            return vec![(operation, Findings::default())];
        };
        let operations = item.operations().iter().cloned();
        if sending.is_logged {
            return operations.map(|operation| (operation, Findings::default())).collect();
        }
        let offers = item.offer_ids().into_iter().filter_map(|id| self.offers.get(id));
        let mut validator = Validator {
            listed: offers.flat_map(|offer| &offer.executors).copied().collect(),
            framework_id: self.cast.frameworks[framework].id.clone().unwrap_or_default(),
            place: (sending.agent, framework),
            executors: &mut self.executors,
            findings: Findings::default(),
        };
        let validate = |mut operation: Json| {
            let findings = validator.mark(&mut operation);
            if operation["type"] == "LAUNCH" && item::tasks(&operation).is_empty() {
                notes
                    .objections
                    .add(item.at, "A LAUNCH has no `task_infos`, so it launches nothing.");
            }
            (operation, findings)
        };
        operations.map(validate).collect()
    }

    fn entries(
        &mut self,
        item: &Item,
        operations: &[(Json, Findings)],
        sending: &Sending,
    ) -> Vec<Entry> {
        let is_implied =
            |role: &str| sending.framework.is_none() || sending.role.is_some_and(|own| own == role);
        let mut entries = Vec::new();
        for (json, findings) in operations {
            let mut json = json.clone();
            self.cast.localise(&mut json, sending.agent, &is_implied);
            entries.push(Entry { findings: findings.clone(), ..self.entry(&json, sending) });
        }
        for (position, outcome) in &item.logged.outcomes {
            entries.get_mut(*position).into_iter().for_each(|entry| entry.record(outcome));
        }
        if let Some(why) = &item.logged.refusal {
            for subject in entries.iter_mut().flat_map(|entry| &mut entry.subjects) {
                subject.refusal.get_or_insert_with(|| why.clone());
            }
        }
        for at in 0..entries.len() {
            let (earlier, rest) = entries.split_at_mut(at);
            self.reproduce(&mut rest[0], earlier, sending);
        }
        entries
    }

    fn entry(&mut self, json: &Json, sending: &Sending) -> Entry {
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
        for subject in &mut subjects {
            let is_live =
                |it: &Subject| (it.name, it.is_task) == (subject.name, true) && !it.has_ended();
            if subject.is_task && self.strays.iter().any(is_live) {
                subject.doubt = Some(
                    "The paste has a live task of this id above the call. If that came first, this \
                     one is refused as a duplicate. Paste the statuses that follow the call."
                        .to_owned(),
                );
            } else if sending.framework.is_none() && !members(&json["reserve"]["source"]).is_empty()
            {
                subject.doubt = Some("It changes a reservation, which is not modelled.".to_owned());
            }
        }
        // A scenario has no way to write a LAUNCH of nothing, which the master treats as a decline.
        let (is_empty, is_revocable) =
            (kind == "LAUNCH" && subjects.is_empty(), is_revocable(json));
        let operation = operation.filter(|_| !is_empty && !is_revocable);
        Entry {
            kind,
            operation,
            is_revocable,
            is_stand_in: false,
            findings: Findings::default(),
            subjects,
        }
    }
}

impl Entry {
    fn record(&mut self, outcome: &LoggedOutcome) {
        for subject in &mut self.subjects {
            match outcome {
                LoggedOutcome::Applied => subject.is_applied = true,
                LoggedOutcome::Sent(task) => subject.is_applied |= subject.name == task.as_str(),
                LoggedOutcome::Dropped(why) => subject.refusal = Some(why.clone()),
                LoggedOutcome::Reached(state) => _ = subject.reach(state),
                LoggedOutcome::Task(task) => *subject = Subject::new(Name::new(task), true),
            }
        }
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
