//! The agents, providers and frameworks that a paste mentions, and their short names.

use std::collections::{BTreeMap, BTreeSet};

use offerlab_model::Millis;
use offerlab_resources::{Name, Resources};
use offerlab_scenario::Run;
use serde_json::Value as Json;

use super::shares::Share;
use super::standing::Standing;
use crate::import::item::{Item, members, text};
use crate::import::notes::excerpt;
use crate::import::private;
use crate::v1::read;

/// An id longer than this, such as a UUID, gives way to a short name.
const LONGEST_NAME: usize = 20;

#[derive(Default)]
pub(in crate::import) struct Cast {
    pub(in crate::import) agents: Vec<Host>,
    pub(in crate::import) frameworks: Vec<Party>,
    /// The id, the name and the agent.
    pub(in crate::import) providers: Vec<(String, Name, usize)>,
    taken: BTreeSet<Name>,
}

pub(in crate::import) struct Host {
    pub(in crate::import) id: Option<String>,
    pub(in crate::import) hostname: Option<Name>,
    pub(in crate::import) name: Name,
    pub(in crate::import) total: Option<Resources>,
    /// Its total is a bare list of resources, which stands for an offer.
    pub(in crate::import) is_offer: bool,
    pub(in crate::import) is_away: bool,
    /// What a state says is on offer from it, and whether that and `held` are only sums.
    pub(super) on_offer: Resources,
    pub(super) has_sums: bool,
    pub(in crate::import) shares: Vec<Share>,
    /// What its tasks hold.
    pub(super) held: Resources,
    /// What it was offered with before the first operation.
    pub(in crate::import) offered: Option<Resources>,
    /// The offers that make that up.
    offers: BTreeSet<Name>,
    /// The role that its resources were printed as allocated to.
    pub(super) role: Option<Name>,
    /// Whether an operation has been sent to it.
    pub(super) is_used: bool,
}

pub(in crate::import) struct Party {
    pub(super) id: Option<String>,
    pub(in crate::import) name: Name,
    pub(in crate::import) roles: BTreeSet<Name>,
    pub(super) principal: Option<Name>,
    /// Its `FrameworkInfo`, as far as the paste has it.
    pub(in crate::import) info: Json,
    /// Another framework has the same `name`.
    has_namesake: bool,
    pub(super) has_lost_task: bool,
    /// In seconds.
    pub(super) failover_timeout: Option<f64>,
    /// A master's state lists it.
    pub(in crate::import) is_listed: bool,
    /// A pasted call of its own names no allocation role.
    pub(super) omits_roles: bool,
    /// The paste or the user says whether it has a principal, and which.
    pub(in crate::import) is_principal_known: bool,
    pub(super) has_given_role: bool,
    pub(in crate::import) standing: Standing,
}

impl Party {
    /// What its user calls it, which a scenario may not be able to.
    pub(in crate::import) fn label(&self) -> Name {
        let Some(name) = text(&self.info["name"]).filter(|it| !it.is_empty()).map(excerpt) else {
            return self.name;
        };
        let number =
            self.id.as_deref().filter(|_| self.has_namesake).and_then(|id| id.rsplit('-').next());
        Name::new(&number.map_or(name.clone(), |number| format!("{name} ({})", excerpt(number))))
    }

    /// Whether enough is known of it to ask why it gets no offer.
    pub(in crate::import) fn is_asked_about(&self) -> bool {
        !self.info.is_null() || self.has_given_role
    }

    pub(in crate::import) fn failover_time(&self) -> Option<Millis> {
        self.failover_timeout.map(crate::v1::framework::failover_time)
    }
}

impl Host {
    pub(super) fn learn_total(&mut self, total: Resources, held: Resources) {
        if !self.is_used {
            (self.total, self.held) = (Some(total), held);
        }
    }

    /// Offers that are outstanding together add up. Otherwise the later one stands.
    pub(super) fn learn_offer(&mut self, id: Name, resources: Resources, spent: &BTreeSet<Name>) {
        if self.is_used {
            return;
        } else if self.offers.iter().any(|earlier| spent.contains(earlier)) {
            (self.offered, self.offers) = Default::default();
        }
        *self.offered.get_or_insert_default() += &resources;
        self.offers.insert(id);
    }
}

impl Cast {
    /// With no id, the one that was mentioned last. One that has none yet takes the id.
    pub(super) fn agent(&mut self, id: Option<&str>) -> usize {
        let known = self.agents.iter().rposition(|host| id.is_none() || host.id.as_deref() == id);
        let at = known.or_else(|| self.agents.iter().rposition(|host| host.id.is_none()));
        let at = at.unwrap_or_else(|| self.new_agent(id));
        self.agents[at].id = self.agents[at].id.take().or(id.map(str::to_owned));
        at
    }

    /// For a bare list of resources.
    pub(super) fn agent_without_total(&mut self) -> usize {
        let is_bare = |host: &Host| host.total.is_none() && host.offered.is_none();
        let at = self.agents.iter().rposition(is_bare).unwrap_or_else(|| self.new_agent(None));
        // It may follow the ACCEPT that it is for.
        self.agents[at].is_used = false;
        at
    }

    /// A second agent with the same id, which takes over from the first.
    pub(super) fn stand_in(&mut self, agent: usize) -> usize {
        self.new_agent(self.agents[agent].id.clone().as_deref())
    }

    fn new_agent(&mut self, id: Option<&str>) -> usize {
        let name = self.name(id, "a", self.agents.len());
        let (total, held, offered, offers, role, is_used) = Default::default();
        let (is_offer, is_away, on_offer, has_sums, shares) = Default::default();
        let id = id.map(str::to_owned);
        self.agents.push(Host {
            id,
            name,
            total,
            held,
            offered,
            offers,
            role,
            is_used,
            is_offer,
            is_away,
            on_offer,
            has_sums,
            shares,
            hostname: None,
        });
        self.agents.len() - 1
    }

    /// As [`Cast::agent`].
    pub(super) fn framework(&mut self, id: Option<&str>, name: Option<&str>) -> usize {
        let is_it = |party: &Party| match id {
            Some(_) => party.id.as_deref() == id,
            None => name.is_none() || text(&party.info["name"]) == name,
        };
        let known = self.frameworks.iter().rposition(is_it);
        // A SUBSCRIBE has no id, and may stand below the calls that have no name.
        let is_nameless = |party: &Party| id.is_none() && party.info.is_null();
        let is_open = |party: &Party| party.id.is_none() || is_nameless(party);
        let at = known.or_else(|| self.frameworks.iter().rposition(is_open));
        let at = at.unwrap_or_else(|| {
            let name = self.name(name.or(id), "fw", self.frameworks.len());
            let (id, roles, principal, info, has_lost_task) = Default::default();
            let (failover_timeout, is_listed, omits_roles, standing) = Default::default();
            let (is_principal_known, has_given_role) = Default::default();
            self.frameworks.push(Party {
                id,
                name,
                roles,
                principal,
                info,
                has_lost_task,
                has_namesake: false,
                failover_timeout,
                is_listed,
                omits_roles,
                is_principal_known,
                has_given_role,
                standing,
            });
            self.frameworks.len() - 1
        });
        self.frameworks[at].id = self.frameworks[at].id.take().or(id.map(str::to_owned));
        at
    }

    pub(super) fn sender(&mut self, call: &Item) -> usize {
        let at = self.framework(text(&call.json["framework_id"]), call.logged.framework.as_deref());
        let party = &mut self.frameworks[at];
        party.principal = party.principal.or(call.logged.principal.as_deref().map(Name::new));
        at
    }

    pub(super) fn describe(&mut self, info: &Json) -> usize {
        let at = self.framework(text(&info["id"]).filter(|id| !id.is_empty()), text(&info["name"]));
        let party = &mut self.frameworks[at];
        let roles = members(&info["roles"]).iter().chain([&info["role"]]);
        party.roles.extend(&roles.filter_map(read::optional).collect::<Vec<_>>());
        party.principal = read::optional(&info["principal"]).or(party.principal);
        party.failover_timeout = info["failover_timeout"].as_f64().or(party.failover_timeout);
        party.is_listed |= !info[private::KEY].is_null();
        party.standing.is_away |= info[private::KEY]["is_away"] == true;
        let mut known = party.info.as_object().cloned().unwrap_or_default();
        let stated = info.as_object().into_iter().flatten().filter(|(key, _)| *key != private::KEY);
        known.extend(stated.map(|(key, value)| (key.clone(), value.clone())));
        party.info = known.into();
        at
    }

    pub(super) fn tell_namesakes_apart(&mut self) {
        let mut counts = BTreeMap::<_, usize>::new();
        self.frameworks.iter().for_each(|party| *counts.entry(party.label()).or_default() += 1);
        for party in &mut self.frameworks {
            party.has_namesake = counts.get(&party.label()) > Some(&1);
        }
    }

    /// Its own id if that can name an actor, and otherwise `a1`, `a2` and so on.
    fn name(&mut self, wish: Option<&str>, prefix: &str, count: usize) -> Name {
        let is_usable = |wish: &&str| {
            wish.len() <= LONGEST_NAME
                && wish.starts_with(|c: char| c.is_alphabetic())
                && !wish.contains(|c: char| c.is_whitespace() || c == '#')
                && Run::open(&format!("offerlab 1\nagent {wish} cpus:1\nframework {wish}2 role r"))
                    .is_ok()
        };
        let numbered = (count + 1..).map(|number| Name::new(&format!("{prefix}{number}")));
        let mut choices = wish.filter(is_usable).map(Name::new).into_iter().chain(numbered);
        choices.find(|name| self.taken.insert(*name)).unwrap_or(Name::new(prefix))
    }

    /// Puts the model's names for agents and providers, and leaves out what a scenario implies.
    pub(super) fn localise(
        &mut self,
        json: &mut Json,
        agent: usize,
        is_implied: &dyn Fn(&str) -> bool,
    ) {
        let fields = match json {
            Json::Array(all) => {
                return all.iter_mut().for_each(|it| self.localise(it, agent, is_implied));
            }
            Json::Object(fields) => fields,
            _ => return,
        };
        let role = fields.get("allocation_info").map(|info| info["role"].as_str());
        if role.is_some_and(|role| role.is_none_or(is_implied)) {
            fields.shift_remove("allocation_info");
        }
        let named = fields.shift_remove("agent_id");
        let named = named.filter(|id| text(id) != self.agents[agent].id.as_deref());
        let other = named.map(|id| self.agent(text(&id)));
        if let Some(other) = other.filter(|&other| other != agent) {
            self.agents[other].is_used = true;
            fields.insert("agent_id".to_owned(), self.agents[other].name.as_str().into());
        }
        if let Some(id) = fields.get_mut("provider_id") {
            *id = self.provider(text(id).unwrap_or_default(), agent).as_str().into();
        }
        fields.values_mut().for_each(|inner| self.localise(inner, agent, is_implied));
    }

    fn provider(&mut self, id: &str, agent: usize) -> Name {
        let known = self.providers.iter().find(|(own, _, on)| (own.as_str(), *on) == (id, agent));
        known.map(|&(_, name, _)| name).unwrap_or_else(|| {
            let name = self.name(Some(id), "p", self.providers.len());
            self.providers.push((id.to_owned(), name, agent));
            name
        })
    }
}
