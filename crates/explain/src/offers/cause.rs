//! What can keep an agent's resources from a framework, and the remedy for each.

use std::collections::BTreeSet;

use offerlab_model::Millis;
use offerlab_model::master::{AgentRecord, FrameworkRecord, Withheld};
use offerlab_resources::{Name, Resource, Resources};

use super::{Answer, listed};
use crate::amount;
use crate::state::span;

/// A part of an agent that tasks use, or that is on offer.
#[derive(Clone, Debug)]
pub struct Holding {
    /// A paste may not say whose it is.
    pub holder: Option<Name>,
    pub is_offer: bool,
    pub resources: Resources,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Lasting {
    /// The filter's `refuse_seconds`.
    Whole(Millis),
    /// What is left of it, in words.
    Left(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cause {
    NotSubscribed,
    AgentAway,
    Suppressed(BTreeSet<Name>),
    Gpus,
    FlatAgent(Name),
    Filtered(Lasting),
    TooLittle {
        free: Resources,
        has_own_minimum: bool,
    },
    /// With the frameworks that hold the offers, as far as they are known.
    Offered(BTreeSet<Name>),
    InUse(BTreeSet<Name>, Resources),
    Reserved(BTreeSet<Name>),
    OutOfReach,
}

impl Cause {
    /// `None` if there is simply nothing free, which [`Cause::of_the_rest`] explains.
    pub(crate) fn of(why: Withheld, framework: &FrameworkRecord, role: Name) -> Option<Self> {
        Some(match why {
            Withheld::NotSubscribed => Self::NotSubscribed,
            Withheld::AgentDisconnected => Self::AgentAway,
            Withheld::Suppressed => Self::Suppressed([role].into()),
            Withheld::GpuAgent => Self::Gpus,
            Withheld::AgentLacksHierarchicalRole => Self::FlatAgent(role),
            Withheld::Filtered(filter) => Self::Filtered(Lasting::Whole(filter.duration)),
            Withheld::BelowMinimum(free) => {
                Self::TooLittle { free, has_own_minimum: framework.info.min_offer.is_some() }
            }
            Withheld::NothingAvailable => return None,
        })
    }

    /// Where the part of an agent has gone that is not free for these roles.
    pub(crate) fn of_the_rest(
        agent: &AgentRecord,
        roles: &BTreeSet<Name>,
        holdings: &[Holding],
    ) -> Vec<Self> {
        let is_usable = |it: &Resource| roles.iter().any(|&role| it.is_allocatable_to(role));
        let held = |is_offer| {
            let all = holdings.iter().filter(|it| it.is_offer == is_offer);
            let all: Vec<_> = all.filter(|it| it.resources.iter().any(is_usable)).collect();
            let sum = all.iter().flat_map(|it| &it.resources).filter(|it| is_usable(it));
            let amounts = sum.map(|it| Resource::new(it.name, it.value.clone()));
            // Ports of several agents make no sum.
            let amounts = amounts.filter(|it| it.name != "ports").collect();
            (!all.is_empty()).then(|| (all.iter().filter_map(|it| it.holder).collect(), amounts))
        };
        let foreign = agent.total.iter().filter(|it| !is_usable(it));
        let foreign: BTreeSet<_> = foreign.filter_map(Resource::role).collect();
        let causes = [
            held(true).map(|(holders, _)| Self::Offered(holders)),
            held(false).map(|(holders, sum)| Self::InUse(holders, sum)),
            (!foreign.is_empty()).then_some(Self::Reserved(foreign)),
        ];
        causes.into_iter().flatten().collect()
    }

    /// Whether nothing of the agent would be offered, however much were free.
    pub(super) fn bars_the_agent(&self) -> bool {
        !matches!(self, Self::Filtered(_) | Self::TooLittle { .. })
    }

    /// Takes in the same kind of cause, from another role or agent.
    pub(super) fn absorb(&mut self, other: Self) {
        match (self, other) {
            (Self::Suppressed(own), Self::Suppressed(more))
            | (Self::Offered(own), Self::Offered(more))
            | (Self::Reserved(own), Self::Reserved(more)) => own.extend(more),
            (Self::InUse(own, sum), Self::InUse(more, resources)) => {
                own.extend(more);
                *sum += &resources;
            }
            _ => {}
        }
    }

    /// A word or two, for a card.
    pub(super) fn brief(&self) -> String {
        let words = match self {
            Self::NotSubscribed => "not subscribed",
            Self::AgentAway => "agent away",
            Self::Suppressed(_) => "suppressed",
            Self::Gpus | Self::FlatAgent(_) | Self::OutOfReach => "out of reach",
            Self::Filtered(_) => "filtered",
            Self::TooLittle { .. } => "too little free",
            Self::Offered(holders) => return format!("held by {}", listed(holders, "framework")),
            Self::InUse(..) => "all in use",
            Self::Reserved(roles) => return format!("reserved for {}", listed(roles, "role")),
        };
        words.to_owned()
    }

    /// `place` names the agents.
    pub fn answer(&self, name: Name, place: &str) -> Answer {
        let (cause, remedy) = match self {
            Self::NotSubscribed => (
                format!("The master does not count {name} as connected and active."),
                "Offers resume when it subscribes again.".into(),
            ),
            Self::AgentAway => (
                format!("The master does not count {place} as connected and active."),
                "An agent is offered again once it has re-registered, or been reactivated.".into(),
            ),
            Self::Suppressed(roles) => (
                match roles.len() {
                    0 => format!("Scheduler {name} has suppressed offers."),
                    1 => format!(
                        "Scheduler {name} has suppressed offers for role {}.",
                        listed(roles, "role")
                    ),
                    all => format!("Scheduler {name} has suppressed offers for {all} roles."),
                },
                "They resume with a REVIVE.".into(),
            ),
            Self::Gpus => (
                format!("There are GPUs on {place}, and {name} lacks GPU_RESOURCES."),
                "Give the framework that capability. Without it, nothing of such an agent is \
                 offered."
                    .into(),
            ),
            Self::FlatAgent(role) => (
                format!("Role {role} needs HIERARCHICAL_ROLE, which is lacking on {place}."),
                "Give the agent that capability.".into(),
            ),
            Self::Filtered(lasting) => (
                format!("What {name} left unused on {place} is filtered out of its offers."),
                match lasting {
                    Lasting::Left(time) => {
                        format!("The filter expires in {time}, or a REVIVE clears it.")
                    }
                    Lasting::Whole(time) => format!(
                        "No offer of it comes for {}, the call's `refuse_seconds`, unless a \
                         REVIVE clears the filter or more comes free there.",
                        span(*time)
                    ),
                },
            ),
            Self::TooLittle { free, has_own_minimum } => (
                format!(
                    "What is free on {place}, {}{}, is too little to be offered.",
                    if place.contains(' ') { "such as " } else { "" },
                    amount::summary(free)
                ),
                match has_own_minimum {
                    true => format!("More must come free to reach {name}'s own minimum."),
                    false => "An offer needs 0.01 cpus or 32 MB of mem.".into(),
                },
            ),
            Self::Offered(holders) if holders.contains(&name) => (
                match holders.iter().copied().filter(|it| *it != name).collect::<BTreeSet<_>>() {
                    others if others.is_empty() => {
                        format!("Scheduler {name} has not answered what it was offered on {place}.")
                    }
                    others => format!(
                        "On {place}, there are unanswered offers to {name} itself and to {}.",
                        or_someone(&others)
                    ),
                },
                "Nothing of an offer is offered again until it is accepted or declined.".into(),
            ),
            Self::Offered(holders) => (
                format!(
                    "What {name} could use on {place} is held by {}, in an unanswered offer.",
                    or_someone(holders)
                ),
                "It comes free when that offer is answered. An offer never times out, unless the \
                 master has `--offer_timeout`."
                    .into(),
            ),
            Self::InUse(holders, sum) => (
                format!("On {place}, the work of {} uses {}.", or_someone(holders), used(sum)),
                "It comes free when a task or a disk operation ends.".into(),
            ),
            Self::Reserved(roles) => (
                format!(
                    "On {place}, what is reserved for {} {} cannot be offered to {name}.",
                    if roles.len() == 1 { "role" } else { "the roles" },
                    listed(roles, "role")
                ),
                "Subscribe with such a role, or free it: a dynamic reservation by an UNRESERVE, \
                 and a static one in the agent's `--resources`."
                    .into(),
            ),
            Self::OutOfReach => (
                format!("For {name}, everything on {place} is out of its reach."),
                "It lacks a capability, or the allocator still counts it as held.".into(),
            ),
        };
        Answer { cause, remedy }
    }
}

fn or_someone(holders: &BTreeSet<Name>) -> String {
    if holders.is_empty() { "some framework".to_owned() } else { listed(holders, "framework") }
}

fn used(sum: &Resources) -> String {
    if sum.is_empty() { "ports".to_owned() } else { amount::summary(sum) }
}
