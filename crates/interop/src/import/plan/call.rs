//! A scheduler's calls other than ACCEPT.

use offerlab_resources::Name;
use offerlab_scenario::{AgentChoice, CallSpec};
use serde_json::Value as Json;

use super::{Act, Plan, standing};
use crate::import::item::{self, Item, members, text};
use crate::import::notes::Notes;
use crate::v1::read;

impl Plan {
    pub(super) fn call(&mut self, item: &Item, kind: &str, notes: &mut Notes) {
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
