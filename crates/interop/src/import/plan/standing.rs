//! How a framework stands with the master: connected, suppressed, filtered, or holding offers.

use std::collections::BTreeSet;

use offerlab_model::Millis;
use offerlab_resources::{Name, Resources};
use offerlab_scenario::{CallSpec, Restatement};
use serde_json::Value as Json;

use super::{Act, Plan};
use crate::import::item::{Item, members, text};
use crate::import::notes::Notes;
use crate::v1::{framework, read};

/// A shorter filter is no reason to wonder where the offers are.
const LONG_FILTER: Millis = Millis::seconds(60);

#[derive(Default)]
pub(in crate::import) struct Standing {
    /// What its first SUBSCRIBE suppresses.
    pub(super) first_suppressed: BTreeSet<Name>,
    /// An empty set stands for all its roles.
    pub(in crate::import) suppressed: Option<BTreeSet<Name>>,
    /// Each with its agent, if the paste gives that.
    pub(in crate::import) filters: Vec<(Option<usize>, Millis)>,
    pub(in crate::import) has_had_offer: bool,
    /// The offers that a log sends it, and has no answer to.
    pub(in crate::import) unanswered: BTreeSet<Name>,
    /// The paste has its SUBSCRIBED event, and so should have every offer since.
    pub(super) has_stream: bool,
    /// The roles of its latest SUBSCRIBE or UPDATE_FRAMEWORK.
    pub(super) stated_roles: Option<BTreeSet<Name>>,
    /// Its own least offer, from its `offer_filters`.
    pub(in crate::import) min_offer: Option<Vec<Resources>>,
    /// A sentence on why the master does not have it as a subscriber.
    pub(in crate::import) rejection: Option<String>,
    pub(in crate::import) is_away: bool,
    pub(in crate::import) has_timed_out: bool,
    pub(in crate::import) has_torn_down: bool,
}

impl Standing {
    pub(super) fn suppress(&mut self, roles: &BTreeSet<Name>) {
        match &mut self.suppressed {
            Some(own) if !roles.is_empty() => own.extend(roles),
            _ => self.suppressed = Some(roles.clone()),
        }
    }

    pub(super) fn revive(&mut self, roles: &BTreeSet<Name>, all: &BTreeSet<Name>) {
        let left = self
            .suppressed
            .take()
            .map(|own| if own.is_empty() { all - roles } else { &own - roles });
        self.suppressed = left.filter(|left| !left.is_empty() && !roles.is_empty());
        self.filters.clear();
    }

    /// An offer shows that whatever held offers back no longer does.
    pub(super) fn get_offer(&mut self, agent: Option<usize>, role: Option<Name>) {
        self.has_had_offer = true;
        self.filters.retain(|(own, _)| own.zip(agent).is_some_and(|(a, b)| a != b));
        self.suppressed.take_if(|own| own.is_empty() || role.is_some_and(|it| own.contains(&it)));
    }

    pub(super) fn filter(&mut self, agent: Option<usize>, refuse: Option<Millis>) {
        self.filters.retain(|(own, _)| *own != agent);
        self.filters.extend(refuse.filter(|time| *time >= LONG_FILTER).map(|time| (agent, time)));
    }
}

pub(super) fn names(list: &Json) -> BTreeSet<Name> {
    members(list).iter().filter_map(read::optional).collect()
}

impl Plan {
    /// A SUBSCRIBE or an UPDATE_FRAMEWORK, in which a field that is left out has Mesos's default.
    pub(super) fn subscribe(&mut self, body: &Json, at: usize, notes: &mut Notes) {
        let stated = framework::read(body, Name::new(""));
        if let Err(why) = &stated {
            notes.objections.add(at, &format!("{why}, so the master would refuse the framework."));
        }
        let mut info = body["framework_info"].clone();
        if !info.is_object() {
            return;
        }
        info["failover_timeout"] = info["failover_timeout"].as_f64().unwrap_or(0.0).into();
        if info["role"].is_null() && info["roles"].is_null() {
            match members(&info["capabilities"]).iter().any(|it| it["type"] == "MULTI_ROLE") {
                true => info["roles"] = Json::Array(Vec::new()),
                false => info["role"] = "*".into(),
            }
        }
        let (framework, roles) = (self.cast.describe(&info), names(&body["suppressed_roles"]));
        let has_acted = self.acts.iter().any(|act| act.framework() == Some(framework));
        let standing = &mut self.cast.frameworks[framework].standing;
        standing.suppressed = Some(roles.clone()).filter(|roles| !roles.is_empty());
        standing.rejection =
            stated.as_ref().err().map(|why| format!("The master refuses its subscription. {why}."));
        if let Ok((info, _)) = stated {
            standing.min_offer = info.min_offer;
            let earlier = standing.stated_roles.replace(info.roles.clone());
            if earlier.is_some_and(|earlier| earlier != info.roles) {
                let update =
                    Restatement { roles: Some(info.roles), suppressed: roles, traits: None };
                return self.act(framework, CallSpec::UpdateFramework(update));
            }
        }
        match has_acted {
            false => standing.first_suppressed = roles,
            true if roles.is_empty() => {}
            true => self.act(framework, CallSpec::Suppress(roles)),
        }
    }

    fn act(&mut self, framework: usize, call: CallSpec) {
        self.acts.push(Act::Call { framework, call, agents: Vec::new() });
    }

    /// A framework that calls, or gets an offer, has subscribed again.
    pub(super) fn come_back(&mut self, framework: usize) {
        let standing = &mut self.cast.frameworks[framework].standing;
        if !standing.has_timed_out && std::mem::take(&mut standing.is_away) {
            self.act(framework, CallSpec::RESUBSCRIBE);
        }
    }

    pub(super) fn answer(&mut self, offers: &BTreeSet<Name>) {
        for party in &mut self.cast.frameworks {
            party.standing.unanswered.retain(|offer| !offers.contains(offer));
        }
    }

    pub(super) fn news(&mut self, item: &Item) {
        let json = &item.json;
        let (offers, roles) = (names(&json["offer_ids"]), names(&json["roles"]));
        if json["news"] == "OFFER_REMOVED" {
            return self.answer(&offers);
        }
        let framework = self.cast.framework(text(&json["framework_id"]), text(&json["name"]));
        let party = &mut self.cast.frameworks[framework];
        party.roles.extend(&roles);
        match json["news"].as_str().unwrap_or_default() {
            "OFFERED" => {
                party.standing.get_offer(None, None);
                party.standing.unanswered.extend(offers);
                self.come_back(framework);
            }
            "SUPPRESSED" if party.standing.suppressed.is_some() => {
                party.standing.suppressed = Some(roles);
            }
            "SUPPRESSED" => {
                party.standing.suppress(&roles);
                self.act(framework, CallSpec::Suppress(roles));
            }
            "REVIVED" => party.standing.revive(&roles, &party.roles),
            news => {
                party.standing.unanswered.clear();
                party.failover_timeout =
                    json["failover_timeout"].as_f64().or(party.failover_timeout);
                party.standing.has_timed_out |= news == "TIMED_OUT";
                if !std::mem::replace(&mut party.standing.is_away, true) {
                    self.acts.push(Act::Leave { framework });
                }
                self.acts.extend((news == "TIMED_OUT").then_some(Act::TimeOut { framework }));
            }
        }
    }
}
