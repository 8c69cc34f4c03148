//! Who holds which part of an agent, by the master's state.

use std::collections::HashMap;

use offerlab_model::Operation;
use offerlab_resources::{Name, Resource, Resources, Value};
use serde_json::Value as Json;

use super::{Act, Omen, Plan};
use crate::import::item::{self, Item, Kind, members, text};
use crate::import::notes::excerpt;
use crate::import::private;
use crate::v1::read;

#[derive(Clone)]
pub(in crate::import) struct Share {
    /// `None` for what the agent counts, and no listed framework does.
    pub(in crate::import) framework: Option<usize>,
    pub(in crate::import) role: Option<Name>,
    pub(in crate::import) task: Option<Name>,
    pub(in crate::import) is_offer: bool,
    pub(in crate::import) resources: Resources,
}

/// Where two states list a framework the later stands, or its tasks would count twice.
pub(super) fn without_earlier_states(items: &[Item]) -> Vec<&Item> {
    // `/state-summary` has no roles and no tasks, and so does not replace a `/state`.
    let listing = |item: &Item| {
        let is_listed =
            item.kind == Kind::Framework && item.json[private::KEY]["claims"].is_array();
        let id = text(&item.json["id"]).filter(|_| is_listed)?;
        Some((id.to_owned(), item.json["roles"].is_array()))
    };
    let latest: HashMap<_, _> = items.iter().filter_map(|it| Some((listing(it)?, it.at))).collect();
    items.iter().filter(|it| listing(it).is_none_or(|key| latest[&key] == it.at)).collect()
}

impl Plan {
    /// Once every agent and call is known, wherever they stand in the paste.
    pub(super) fn share_out(&mut self, items: &[&Item]) {
        let mut claims = vec![Vec::new(); self.cast.agents.len()];
        let ids = self.cast.agents.iter().enumerate().filter(|(_, host)| host.total.is_some());
        let agents: HashMap<_, _> =
            ids.filter_map(|(at, host)| Some((host.id.clone()?, at))).collect();
        for item in items.iter().filter(|item| item.kind == Kind::Framework) {
            self.doubt_ended(&item.json[private::KEY]["ended"]);
            for claim in members(&item.json[private::KEY]["claims"]) {
                let Some(&agent) = text(&claim["agent_id"]).and_then(|id| agents.get(id)) else {
                    continue;
                };
                let framework = self.cast.framework(text(&item.json["id"]), None);
                let party = &mut self.cast.frameworks[framework];
                party.standing.has_had_offer |= claim["is_offer"] == true;
                claims[agent].push((
                    Share {
                        framework: Some(framework),
                        role: read::optional(&claim["role"]).or(party.roles.first().copied()),
                        task: read::optional(&claim["task_id"]),
                        is_offer: claim["is_offer"] == true,
                        resources: item::resources(&claim["resources"]),
                    },
                    claim["state"].as_str(),
                ));
            }
        }
        for (agent, share) in self.outstanding() {
            claims[agent].push((share, None));
        }
        for (agent, claims) in claims.into_iter().enumerate() {
            self.divide(agent, claims);
        }
    }

    /// A state has only sums for tasks and offers, so each is given a part of what the agent has.
    fn divide(&mut self, agent: usize, claims: Vec<(Share, Option<&str>)>) {
        let host = &self.cast.agents[agent];
        let Some(mut free) = host.total.clone() else { return };
        let (mut shares, counted) = (Vec::new(), [host.held.clone(), host.on_offer.clone()]);
        let has_sums = host.has_sums;
        for (is_offer, counted) in [false, true].into_iter().zip(counted) {
            let is_exact = !has_sums && !counted.is_empty();
            let mut pool = if is_exact { counted.clone() } else { free.clone() };
            let mut rest = amounts(&counted);
            for (share, state) in claims.iter().filter(|(share, _)| share.is_offer == is_offer) {
                rest -= &amounts(&share.resources);
                let resources = carve(&mut pool, &share.resources, share.role);
                free -= &resources;
                if !self.confirm(agent, share, *state) {
                    shares.push(Share { resources, ..share.clone() });
                }
            }
            let resources = carve(&mut pool, &rest, None);
            free -= &resources;
            shares.push(Share { framework: None, role: None, task: None, is_offer, resources });
        }
        shares.retain(|share| !share.resources.is_empty());
        self.cast.agents[agent].shares = shares;
    }

    /// A state does not say which launch of an id it was that ended so.
    fn doubt_ended(&mut self, ended: &Json) {
        for act in &mut self.acts {
            let Act::Send(sending) = act else { continue };
            for task in
                sending.entries.iter_mut().flat_map(|it| &mut it.subjects).filter(|it| it.is_task)
            {
                if let Some(state) = ended[task.name.as_str()].as_str() {
                    task.doubt =
                        Some(Omen::of("The state has a task of this id in", &excerpt(state)).doubt);
                }
            }
        }
    }

    /// A task that the paste both sends and lists has passed the master. Returns whether it is one.
    fn confirm(&mut self, agent: usize, share: &Share, state: Option<&str>) -> bool {
        let Some((id, state)) = share.task.zip(state) else { return false };
        for act in &mut self.acts {
            let Act::Send(sending) = act else { continue };
            for entry in sending.entries.iter_mut().filter(|_| sending.framework == share.framework)
            {
                let tasks =
                    entry.operation.iter().flat_map(Operation::tasks).zip(&mut entry.subjects);
                for (task, subject) in
                    tasks.filter(|(task, it)| task.id == id && it.refusal.is_none())
                {
                    if sending.agent == agent
                        && amounts(&task.resources.iter().collect()) == amounts(&share.resources)
                    {
                        subject.is_applied = true;
                        subject.reach(state);
                        return true;
                    }
                    subject.doubt = Some(NAMESAKE.to_owned());
                }
            }
        }
        false
    }
}

const NAMESAKE: &str = "The state lists another task of this id. If that still ran, this one is \
    refused as a duplicate. Paste the statuses that follow the call.";

fn amounts(resources: &Resources) -> Resources {
    resources.iter().map(|it| Resource::new(it.name, it.value.clone())).collect()
}

/// Takes these amounts from the pool: first the role's own, then the unreserved, then any.
fn carve(pool: &mut Resources, wanted: &Resources, role: Option<Name>) -> Resources {
    let mut taken = Resources::new();
    for amount in wanted {
        let mut kinds: Vec<_> = pool.iter().filter(|it| it.name == amount.name).cloned().collect();
        kinds.sort_by_key(|it| {
            let is_it = amount.is_reserved() && it.same_kind(amount);
            (!is_it, it.role() != role, it.is_reserved(), it.is_indivisible())
        });
        let mut left = Resources::from(&Resource::new(amount.name, amount.value.clone()));
        for kind in kinds {
            let whole = Resources::from(&Resource::new(kind.name, kind.value.clone()));
            let common = whole.intersection(&left);
            let value: Option<Value> = common.iter().next().map(|it| it.value.clone());
            if let Some(value) = value.filter(|it| !kind.is_indivisible() || *it == kind.value) {
                let part = kind.with_value(value);
                pool.remove(&part);
                taken.insert(&part);
                left -= &common;
            }
        }
    }
    taken
}
