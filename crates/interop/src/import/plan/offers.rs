//! The offers in a paste, and what they mean for an ACCEPT that names them.

use offerlab_model::Operation;
use offerlab_resources::{Name, Resources};
use offerlab_scenario::CallSpec;
use serde_json::Value as Json;

use super::invent::needs;
use super::{Act, Plan, Sending, role_in};
use crate::import::item::{Item, text};
use crate::import::notes::{Notes, excerpt};
use crate::v1::read;

#[derive(Clone)]
pub(super) struct Offer {
    pub(super) agent: usize,
    framework: usize,
    pub(super) role: Option<Name>,
    resources: Json,
}

/// What is wrong with an ACCEPT's offers, so that the master refuses all of it.
#[derive(Clone, Copy)]
pub(in crate::import) enum BadOffers {
    Spent,
    ListedTwice,
    AlsoFrom(usize),
    Other,
}

impl Plan {
    pub(super) fn offer(&mut self, offer: &Json, at: usize, notes: &mut Notes) {
        let agent = self.cast.agent(text(&offer["agent_id"]));
        let framework = self.cast.framework(text(&offer["framework_id"]), None);
        let (id, resources) = (text(&offer["id"]).unwrap_or_default(), &offer["resources"]);
        let role = read::optional(&offer["allocation_info"]["role"]).or(role_in(resources));
        self.cast.frameworks[framework].roles.extend(&role);
        let pasted = Offer { agent, framework, role, resources: resources.clone() };
        let resources = self.resources(agent, resources, at, notes);
        if self.offers.insert(id.to_owned(), pasted).is_none() {
            self.cast.agents[agent].learn_offer(Name::new(id), resources, &self.spent);
        }
    }

    /// As `validation::offer::validate`, with the reason in the paste's own ids.
    pub(super) fn bad_offers(
        &self,
        call: &Item,
        ids: &[&str],
        sender: usize,
    ) -> Option<(BadOffers, String)> {
        if let Some(why) = &call.logged.refusal {
            return Some((
                BadOffers::Spent,
                format!("The master found its offers invalid: {why}."),
            ));
        } else if ids.is_empty() && !call.is_open && !call.json["framework_id"].is_null() {
            return Some((BadOffers::Other, "The ACCEPT names no offer.".to_owned()));
        }
        let first = ids.iter().find_map(|id| self.offers.get(*id));
        let same_agent = |a: usize, b: usize| self.cast.agents[a].id == self.cast.agents[b].id;
        ids.iter().enumerate().find_map(|(at, id)| {
            let (flaw, words) = match self.offers.get(*id).zip(first) {
                _ if ids[..at].contains(id) => (BadOffers::ListedTwice, "is listed twice"),
                _ if self.spent.contains(&Name::new(id)) => {
                    (BadOffers::Spent, "has already been used, declined or rescinded")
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
        let (agent, mut offered) = (sending.agent, Resources::new());
        for id in ids {
            let Some(offer) = self.offers.get(*id).cloned() else {
                if self.cast.agents[agent].offered.is_some() {
                    self.assume(format!(
                        "Offer {} is not in the paste. It is taken to be all that {} has left.",
                        excerpt(id),
                        self.cast.agents[agent].name
                    ));
                }
                return true;
            };
            offered += &self.resources(agent, &offer.resources, 0, &mut Notes::default());
        }
        if ids.is_empty() {
            return true;
        } else if !self.cast.agents[agent].is_used {
            self.cast.agents[agent].offered = Some(offered);
            return true;
        }
        let left = self.left_on(agent);
        let fits = |mut rest: Resources| -> Vec<_> {
            sending.operations().map(|operation| apply(&mut rest, operation)).collect()
        };
        left.contains(&offered) && fits(left) == fits(offered)
    }

    /// What the run will have to offer from an agent after the acts so far.
    fn left_on(&self, agent: usize) -> Resources {
        let host = &self.cast.agents[agent];
        let mut left = host.offered.clone().or(host.total.clone()).unwrap_or_default();
        let mut running = Vec::new();
        for act in &self.acts {
            match act {
                Act::Send(sending) if sending.agent == agent && sending.bad_offers.is_none() => {
                    let applied = sending.operations().filter(|it| apply(&mut left, it));
                    running.extend(applied.flat_map(Operation::tasks));
                }
                Act::End { task, .. } | Act::Call { call: CallSpec::Kill { task, .. }, .. } => {
                    for ended in running.extract_if(.., |it| it.id == *task) {
                        left += &ended.resources.iter().collect::<Resources>();
                    }
                }
                _ => {}
            }
        }
        left
    }
}

/// Returns whether the operation fits.
fn apply(left: &mut Resources, operation: &Operation) -> bool {
    let needed = needs(operation);
    let fits = left.contains(&needed);
    if fits {
        *left -= &needed;
        *left += &operation.converted();
    }
    fits
}
