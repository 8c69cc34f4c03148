//! Why a scheduler that is subscribed gets no offer.

use std::collections::BTreeSet;

use offerlab_model::master::{AgentRecord, Books, FrameworkRecord, Withheld};
use offerlab_model::{Action, Actor, scheduler::Connection};
use offerlab_resources::Name;
use offerlab_scenario::{CallSpec, Step};

use super::stalls::{Button, Stalls};
use super::variants;
use crate::amount;

pub(super) fn explain(stalls: &mut Stalls) {
    let Some(books) = &stalls.now.world.master().books else { return };
    lost_offers(stalls, books);
    // What a wait or a call would release comes before what others hold.
    for is_free in [true, false] {
        for agent in books.agents.values().filter(|a| a.available().is_empty() != is_free) {
            for framework in books.frameworks.values() {
                let mut last = None;
                for &role in &framework.info.roles {
                    if stalls.is_full() {
                        return;
                    }
                    if let Err(why) = books.candidate(agent, framework, role) {
                        // These two read the same for each of what may be thousands of roles.
                        let kind = Some(std::mem::discriminant(&why));
                        if kind != last
                            || !matches!(why, Withheld::Filtered(_) | Withheld::Suppressed)
                        {
                            withheld(stalls, books, agent, framework, role, why);
                        }
                        last = kind;
                    }
                }
            }
        }
    }
}

fn call(stalls: &Stalls, label: String, framework: Name, call: CallSpec) -> Button {
    let scheduler = stalls.now.world.scheduler(framework)?;
    (scheduler.connection == Connection::Subscribed)
        .then_some((label, Step::Call { framework, call }))
}

/// Offers that the master counts as outstanding, and their scheduler does not hold.
fn lost_offers(stalls: &mut Stalls, books: &Books) {
    let now = stalls.now;
    for offer in books.offers.values() {
        let framework = offer.framework;
        if let Some(scheduler) =
            now.world.scheduler(framework).filter(|s| !s.offers.contains_key(&offer.id))
        {
            let subscribe = CallSpec::RESUBSCRIBE;
            let action = match scheduler.info.api.is_driver() {
                true => variants::redetect(stalls, scheduler),
                false => call(stalls, "SUBSCRIBE".to_owned(), framework, subscribe),
            };
            stalls.add(
                format!(
                    "The master still awaits {framework}'s answer to {}.",
                    now.names.of(offer.id)
                ),
                "The offer or the answer was lost. Subscribing again frees it.",
                action,
            );
        }
    }
}

fn withheld(
    stalls: &mut Stalls,
    books: &Books,
    agent: &AgentRecord,
    framework: &FrameworkRecord,
    role: Name,
    why: Withheld,
) {
    let (name, host) = (framework.info.name, agent.id.name);
    let has_offer = books.offers.values().any(|offer| offer.framework == name);
    let revive =
        || call(stalls, "REVIVE".to_owned(), name, CallSpec::Revive(BTreeSet::from([role])));
    let (reason, remedy, action) = match why {
        Withheld::NotSubscribed | Withheld::AgentDisconnected => return,
        Withheld::Filtered(filter) => (
            format!("What {name} left unused on {host} is filtered out of its offers."),
            match super::time::upcoming(stalls.now, Actor::Master, filter.timer()) {
                Some(expiry) => {
                    format!("The filter expires in {}, or a REVIVE clears it.", expiry.after)
                }
                None => "A REVIVE clears the filter.".to_owned(),
            },
            stalls.wait(Actor::Master, filter.timer()).or_else(revive),
        ),
        Withheld::BelowMinimum(free) => (
            format!(
                "What is free on {host}, {}, is too little to be offered.",
                amount::summary(&free)
            ),
            match framework.info.min_offer {
                Some(_) => format!("More must come free to reach {name}'s own minimum."),
                None => "An offer needs 0.01 cpus or 32 MB of mem.".to_owned(),
            },
            decline(stalls, books, host, &|_| true).or_else(|| finish(stalls, host)),
        ),
        _ if has_offer && (why != Withheld::Suppressed || agent.available().is_empty()) => return,
        Withheld::Suppressed if framework.suppressed.len() > 1 => (
            format!(
                "Scheduler {name} has suppressed offers for {} roles.",
                framework.suppressed.len()
            ),
            "They resume with a REVIVE.".to_owned(),
            call(stalls, "REVIVE".to_owned(), name, CallSpec::Revive(BTreeSet::new())),
        ),
        Withheld::Suppressed => (
            format!("Scheduler {name} has suppressed offers for role {role}."),
            "They resume with a REVIVE.".to_owned(),
            revive(),
        ),
        Withheld::GpuAgent => (
            format!("Agent {host} has GPUs, and {name} lacks GPU_RESOURCES."),
            "Give the framework that capability in the cluster.".to_owned(),
            None,
        ),
        Withheld::AgentLacksHierarchicalRole => (
            format!("Agent {host} lacks HIERARCHICAL_ROLE, which role {role} needs."),
            "Give the agent that capability in the cluster.".to_owned(),
            None,
        ),
        Withheld::NothingAvailable => held_elsewhere(stalls, books, agent, name, role),
    };
    stalls.add(reason, &remedy, action);
}

fn held_elsewhere(
    stalls: &Stalls,
    books: &Books,
    agent: &AgentRecord,
    name: Name,
    role: Name,
) -> (String, String, Button) {
    let host = agent.id.name;
    let usable = |resources: &offerlab_resources::Resources| {
        resources.iter().any(|resource| resource.is_allocatable_to(role))
    };
    let mut offers = books.offers.values();
    if let Some(offer) = offers.find(|offer| offer.agent == agent.id && usable(&offer.resources)) {
        return (
            format!("What {name} could use on {host} is on offer to {}.", offer.framework),
            "It comes free when that offer is answered.".to_owned(),
            decline(stalls, books, host, &|id| id == offer.id),
        );
    }
    let (reason, remedy, action) = if usable(&agent.used()) {
        ("in use", "It comes free when a task or a disk operation ends.", finish(stalls, host))
    } else if usable(&agent.total) {
        (
            "out of its reach",
            "It lacks a capability, or the allocator still counts it as held.",
            None,
        )
    } else {
        ("reserved for other roles", "Only an UNRESERVE frees a dynamic reservation.", None)
    };
    (format!("For {name}, everything on {host} is {reason}."), remedy.to_owned(), action)
}

fn decline(
    stalls: &Stalls,
    books: &Books,
    host: Name,
    which: &dyn Fn(offerlab_model::OfferId) -> bool,
) -> Button {
    let now = stalls.now;
    let offer = books.offers.values().find(|offer| {
        let holder = now.world.scheduler(offer.framework);
        offer.agent.name == host
            && which(offer.id)
            && holder.is_some_and(|s| s.offers.contains_key(&offer.id))
    })?;
    let name = now.names.of(offer.id);
    let decline = CallSpec::Decline { offers: vec![name], refuse: None };
    call(stalls, format!("DECLINE {name}"), offer.framework, decline)
}

fn finish(stalls: &Stalls, agent: Name) -> Button {
    let task = stalls.now.world.agent(agent)?.running_tasks().next()?;
    stalls.button(format!("Finish {}", task.id), &Action::EndTask { agent, task, failed: false })
}
