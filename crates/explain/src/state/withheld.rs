//! Why a scheduler that is subscribed gets no offer.

use std::collections::BTreeSet;

use offerlab_model::master::{AgentRecord, Books, FrameworkRecord, Withheld};
use offerlab_model::{Action, Actor, scheduler::Connection};
use offerlab_resources::Name;
use offerlab_scenario::{CallSpec, Step};

use super::stalls::{Button, Stalls};
use super::variants;
use crate::offers::{self, Cause};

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
    let revive = |roles| call(stalls, "REVIVE".to_owned(), name, CallSpec::Revive(roles));
    let roles = BTreeSet::from([role]);
    let (cause, action) = match why {
        Withheld::NotSubscribed | Withheld::AgentDisconnected => return,
        Withheld::Filtered(filter) => (
            Some(offers::timed(stalls.now, &filter)),
            stalls.wait(Actor::Master, filter.timer()).or_else(|| revive(roles)),
        ),
        Withheld::BelowMinimum(_) => (
            Cause::of(why, framework, role),
            decline(stalls, books, host, &|_| true).or_else(|| finish(stalls, host)),
        ),
        _ if has_offer && (why != Withheld::Suppressed || agent.available().is_empty()) => return,
        Withheld::Suppressed if framework.suppressed.len() > 1 => {
            (Some(Cause::Suppressed(framework.suppressed.clone())), revive(BTreeSet::new()))
        }
        Withheld::Suppressed => (Cause::of(why, framework, role), revive(roles)),
        Withheld::GpuAgent | Withheld::AgentLacksHierarchicalRole => {
            (Cause::of(why, framework, role), None)
        }
        Withheld::NothingAvailable => held_elsewhere(stalls, books, agent, role),
    };
    let answer = cause.unwrap_or(Cause::OutOfReach).answer(name, &host);
    stalls.add(answer.cause, &answer.remedy, action);
}

fn held_elsewhere(
    stalls: &Stalls,
    books: &Books,
    agent: &AgentRecord,
    role: Name,
) -> (Option<Cause>, Button) {
    let (host, holdings) = (agent.id.name, offers::holdings(books, agent));
    let cause = Cause::of_the_rest(agent, &[role].into(), &holdings).into_iter().next();
    let is_usable = |id| {
        let offer = books.offers.get(&id);
        offer.is_some_and(|offer| offer.resources.iter().any(|it| it.is_allocatable_to(role)))
    };
    let action = match cause {
        Some(Cause::Offered(_)) => decline(stalls, books, host, &is_usable),
        Some(Cause::InUse(..)) => finish(stalls, host),
        _ => None,
    };
    (cause, action)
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
