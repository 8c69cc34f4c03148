//! The offers in a paste, and what they mean for an ACCEPT that names them.

use offerlab_model::{Operation, TaskInfo};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::{CallSpec, TaskVerb, UNKNOWN_OFFER};
use serde_json::Value as Json;

use super::invent::needs;
use super::shares::Share;
use super::{Act, Plan, Sending, role_in};
use crate::import::item::{Item, members, text};
use crate::import::message;
use crate::import::notes::{Notes, excerpt};
use crate::v1::read;

#[derive(Clone)]
pub(super) struct Offer {
    pub(super) agent: usize,
    framework: usize,
    pub(super) role: Option<Name>,
    pub(super) executors: Vec<Name>,
    /// `...` stands for a part of it.
    pub(super) is_cut: bool,
    resources: Json,
    /// The same, as the model holds them.
    held: Resources,
    /// How many acts came before it.
    after: usize,
}

/// What is wrong with an ACCEPT's offers, so that the master refuses all of it.
#[derive(Clone, Copy)]
pub(in crate::import) enum BadOffers {
    Spent,
    ListedTwice,
    AlsoFrom(usize),
    Other,
}

impl BadOffers {
    /// What a run can show of the master's message.
    pub(super) fn of(message: &str) -> Self {
        if message.contains("Duplicate") { Self::ListedTwice } else { Self::Spent }
    }
}

impl Plan {
    pub(super) fn offer(&mut self, offer: &Json, item: &Item, notes: &mut Notes) {
        let agent = self.cast.agent(text(&offer["agent_id"]));
        let framework = self.cast.framework(text(&offer["framework_id"]), None);
        let (id, resources) = (text(&offer["id"]).unwrap_or_default(), &offer["resources"]);
        let role = read::optional(&offer["allocation_info"]["role"]).or(role_in(resources));
        self.cast.frameworks[framework].roles.extend(&role);
        self.cast.frameworks[framework].standing.get_offer(Some(agent), role);
        let (held, after) = (self.resources(agent, resources, item.at, notes), self.acts.len());
        let pasted = Offer {
            agent,
            framework,
            role,
            executors: members(&offer["executor_ids"]).iter().filter_map(read::optional).collect(),
            is_cut: item.is_cut,
            resources: resources.clone(),
            held: held.clone(),
            after,
        };
        if let Some(wish) = self.open_wish.take() {
            self.wishes[wish].offers.push(held.clone());
        }
        if self.offers.insert(id.to_owned(), pasted).is_none() {
            self.cast.agents[agent].learn_offer(Name::new(id), held, &self.spent);
        }
    }

    /// The master rescinds the offers of an agent that it loses.
    pub(super) fn lose_agent(&mut self, id: Option<&str>) {
        let lost =
            self.offers.iter().filter(|(_, it)| self.cast.agents[it.agent].id.as_deref() == id);
        self.spent.extend(lost.map(|(offer, _)| Name::new(offer)));
    }

    fn offers_in_order(&self) -> Vec<(&String, &Offer)> {
        let mut all: Vec<_> = self.offers.iter().collect();
        all.sort_by_key(|&(id, offer)| (offer.after, id));
        all
    }

    /// What each offer of the paste holds, and each list of resources that stands for one.
    pub(in crate::import) fn offered(&self) -> Vec<Resources> {
        let lists = self.cast.agents.iter().filter(|host| host.is_offer);
        let offers = self.offers_in_order().into_iter().map(|(_, offer)| offer.held.clone());
        offers.chain(lists.filter_map(|host| host.total.clone())).collect()
    }

    pub(in crate::import) fn has_cut_offer(&self) -> bool {
        self.offers.values().any(|offer| offer.is_cut)
    }

    /// The offers that nobody has answered, each with its agent.
    pub(super) fn outstanding(&self) -> Vec<(usize, Share)> {
        let all = self.offers_in_order().into_iter();
        let share = |(_, offer): (_, &Offer)| {
            let (framework, resources) = (Some(offer.framework), offer.held.clone());
            (
                offer.agent,
                Share { framework, role: offer.role, task: None, is_offer: true, resources },
            )
        };
        all.filter(|(id, _)| !self.spent.contains(&Name::new(id))).map(share).collect()
    }

    /// As `validation::offer::validate`, with the reason in the paste's own ids.
    pub(super) fn bad_offers(
        &self,
        call: &Item,
        ids: &[&str],
        sender: usize,
    ) -> Option<(BadOffers, String)> {
        if let Some(why) = &call.logged.refusal {
            return Some((BadOffers::of(why), message::of_offers(why)));
        } else if ids.is_empty() && !call.is_open && !call.json["framework_id"].is_null() {
            return Some((BadOffers::Other, "The ACCEPT names no offer.".to_owned()));
        }
        let first = ids.iter().find_map(|id| self.offers.get(*id));
        let has_all = self.cast.frameworks[sender].standing.has_stream
            && self.offers.values().any(|offer| offer.framework == sender);
        let same_agent = |a: usize, b: usize| self.cast.agents[a].id == self.cast.agents[b].id;
        ids.iter().enumerate().find_map(|(at, id)| {
            let (flaw, words) = match self.offers.get(*id).zip(first) {
                _ if ids[..at].contains(id) => (BadOffers::ListedTwice, "is listed twice"),
                _ if self.spent.contains(&Name::new(id)) => {
                    (BadOffers::Spent, "has already been used, declined or rescinded")
                }
                _ if *id == UNKNOWN_OFFER && first.is_none() => {
                    (BadOffers::Other, "is an id that no master issues")
                }
                _ if has_all && !call.logged.is_its_source && !self.offers.contains_key(*id) => {
                    (BadOffers::Other, "is not among the offers since SUBSCRIBED")
                }
                Some((offer, _)) if offer.framework != sender => {
                    (BadOffers::Other, "was made to another framework")
                }
                Some((offer, first)) if offer.role.zip(first.role).is_some_and(|(a, b)| a != b) => {
                    (BadOffers::Other, "is for another role than the first offer")
                }
                Some((offer, first)) if !same_agent(offer.agent, first.agent) => {
                    (BadOffers::AlsoFrom(offer.agent), "is from another agent than the first offer")
                }
                _ => return None,
            };
            Some((flaw, format!("Offer {} {words}, so the whole call is refused.", excerpt(id))))
        })
    }

    /// Gives the agent just what these offers hold. Returns whether the run can still do that.
    pub(super) fn can_offer(&mut self, ids: &[&str], sending: &Sending) -> bool {
        let (agent, mut offered, mut after) = (sending.agent, Resources::new(), 0);
        for id in ids {
            let Some(offer) = self.offers.get(*id) else {
                if self.cast.agents[agent].offered.is_some() {
                    self.assume(format!(
                        "Offer {} is not in the paste. In the run, it is all that {} has left.",
                        excerpt(id),
                        self.cast.agents[agent].name
                    ));
                }
                return true;
            };
            let (resources, position) = (offer.resources.clone(), offer.after);
            offered += &self.resources(agent, &resources, 0, &mut Notes::default());
            after = after.max(position);
        }
        if ids.is_empty() {
            return true;
        } else if !self.cast.agents[agent].is_used {
            self.cast.agents[agent].offered = Some(offered);
            return true;
        }
        self.make_room(agent, &offered, after);
        let (left, _) = self.left_on(agent);
        let fits = |mut rest: Resources| -> Vec<_> {
            sending.operations().map(|operation| apply(&mut rest, operation)).collect()
        };
        left.contains(&offered) && fits(left) == fits(offered)
    }

    /// An offer of what an earlier task held shows that the task has ended.
    fn make_room(&mut self, agent: usize, offered: &Resources, after: usize) {
        let (mut left, mut running) = self.left_on(agent);
        let held = |task: &TaskInfo| task.resources.iter().collect::<Resources>();
        running.retain(|(act, ..)| *act < after);
        running.sort_by_key(|(.., task)| !(&left + &held(task)).matches(offered));
        let mut ended = Vec::new();
        for (_, framework, task) in running {
            if !left.contains(offered) {
                left += &held(task);
                ended.push((framework, task.id));
            }
        }
        for (framework, task) in ended.into_iter().filter(|_| left.contains(offered)) {
            self.assume(format!(
                "A later offer holds what task {} had, so that task is taken to have ended.",
                excerpt(&task)
            ));
            self.acts.push(Act::End { agent, framework, task, verb: TaskVerb::Finish });
        }
    }

    /// What the run will have to offer from an agent after the acts so far, and the tasks that
    /// run there, each with its act and its framework.
    fn left_on(&self, agent: usize) -> (Resources, Vec<(usize, usize, &TaskInfo)>) {
        let host = &self.cast.agents[agent];
        let mut left = host.offered.clone().or(host.total.clone()).unwrap_or_default();
        let mut running = Vec::new();
        for (at, act) in self.acts.iter().enumerate() {
            match act {
                Act::Send(sending) if sending.agent == agent && sending.bad_offers.is_none() => {
                    let applied = sending.operations().filter(|it| apply(&mut left, it));
                    let by = sending.framework.unwrap_or_default();
                    running.extend(applied.flat_map(Operation::tasks).map(|task| (at, by, task)));
                }
                Act::End { task, framework, .. }
                | Act::Call { call: CallSpec::Kill { task, .. }, framework, .. } => {
                    for (.., ended) in
                        running.extract_if(.., |it| (it.1, it.2.id) == (*framework, *task))
                    {
                        left += &ended.resources.iter().collect::<Resources>();
                    }
                }
                _ => {}
            }
        }
        (left, running)
    }
}

/// Returns whether the operation fits.
fn apply(left: &mut Resources, operation: &Operation) -> bool {
    let needed = needs(operation);
    let fits = left.contains(&needed) && operation.tasks().iter().all(|it| it.defect.is_none());
    if fits {
        *left -= &needed;
        *left += &operation.converted();
    }
    fits
}
