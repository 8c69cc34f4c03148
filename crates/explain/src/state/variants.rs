//! What cards, menus and stalls say of a V0 driver, and under a design other than the shipped one.

use std::collections::BTreeSet;

use offerlab_model::design::{AgentProtocol, ProviderCheckpoint, Publishing, Versions};
use offerlab_model::scheduler::{Connection, Ending, Scheduler};
use offerlab_model::{
    Action, Actor, AgentFault, Design, Fault, ProviderFault, SchedulerFault, Timer, World,
};
use offerlab_resources::Name;
use offerlab_scenario::{CallSpec, Moment, Step};

use super::cards::{Badge, BadgeKind};
use super::stalls::{Button, Stalls};

/// A hint for a fault whose shipped one would be false.
#[rustfmt::skip]
pub(super) fn design_hint(design: Design, fault: Fault) -> Option<&'static str> {
    use {ProviderFault::*, Versions as V};
    let (versions, is_whole_set) = (design.versions, design.agent_protocol == AgentProtocol::WholeSet);
    Some(match fault {
        Fault::Agent(_, fault) => match fault {
            AgentFault::Crash if design.has_external_providers() =>
                "It stays down until you start it. Its providers live on.",
            AgentFault::Redetect if is_whole_set => "The master sends it the whole set again.",
            AgentFault::Restart { new_id: false } if versions == V::None =>
                "It returns with what it has stored.",
            AgentFault::Restart { new_id: false } if versions.are_counters() =>
                "Its count starts again at #0.",
            _ => return None,
        },
        Fault::Provider(_, fault) => match (fault, versions) {
            (FailCheckpoint, _) => match design.provider_checkpoint {
                ProviderCheckpoint::Abort => return None,
                ProviderCheckpoint::NoRemedy => "The operation fails. Its agent lives on.",
                ProviderCheckpoint::StreamId => "It closes its stream, and subscribes again.",
                ProviderCheckpoint::RescindLaunch => "The master kills tasks built on it, as after any failure.",
            },
            (PublishBlindly(false), _) if design.publish != Publishing::Checked =>
                "It follows the design's rule again.",
            (Restart, V::StoredFailureCounter) => "Its count is stored, and goes on.",
            (Restart, _) if versions.are_counters() => "Its count starts again at #0.",
            (Reconnect, V::None) => "It subscribes, and reports its total.",
            (UpdateState, V::None) => "The same total, which overwrites every copy.",
            (Grow(_) | Shrink(_), V::None) => "Operations on their way still run.",
            (Grow(_) | Shrink(_), V::Maximum | V::PredictedCounter) =>
                "Its count goes up, which a stamp may not show.",
            _ => return None,
        },
        _ => return None,
    })
}

/// A label and a hint.
#[rustfmt::skip]
pub(super) fn driver_words(fault: SchedulerFault) -> (&'static str, &'static str) {
    use SchedulerFault::*;
    match fault {
        Redetect => ("Re-register", "The driver hears of a leader, and subscribes by itself."),
        LoseMaster => ("Lose the master", "Calls are lost until it re-registers."),
        BreakLink => ("Break the connection", "The driver does not notice, until an ERROR aborts it."),
        Abort => ("Abort the driver", "If connected, it is deactivated. Its tasks run on."),
        Stop { failover: true } => ("Stop with failover", "The master is not told. Its tasks run on."),
        Stop { failover: false } => ("Stop without failover", "If connected, it tears the framework down."),
        Restart => ("Restart", "A new process starts a driver that remembers nothing."),
        Uninstall => ("Uninstall", "A user asks it to remove its tasks and all that it reserved."),
        Disconnect => ("Exit", "Its process stays away until you subscribe it."),
    }
}

pub(super) fn driver_status(scheduler: &Scheduler) -> Option<&'static str> {
    Some(match (scheduler.driver.ending, scheduler.connection) {
        (Some(Ending::Aborted), _) => "Aborted",
        (Some(Ending::Stopped), _) => "Stopped",
        (_, Connection::Offline) => "Not running",
        (_, Connection::Searching) => "Disconnected",
        (_, Connection::Subscribing) => "Subscribing",
        (_, Connection::Subscribed) => return None,
    })
}

/// What it would name as suppressed if it re-registered now.
pub(super) fn driver_memory(scheduler: &Scheduler) -> String {
    let roles = &scheduler.driver.suppressed;
    match (roles.iter().next(), roles.len()) {
        (None, _) => String::new(),
        (Some(role), 1) => format!("remembers {role} as suppressed"),
        (_, count) => format!("remembers {count} roles as suppressed"),
    }
}

/// A running driver cannot be told to subscribe.
pub(super) fn redetect(stalls: &Stalls, scheduler: &Scheduler) -> Button {
    let name = scheduler.info.name;
    let fault = Action::Fault(Fault::Scheduler(name, SchedulerFault::Redetect));
    stalls.button(format!("Re-register {name}"), &fault)
}

pub(super) fn absent_driver(stalls: &mut Stalls, scheduler: &Scheduler) {
    let framework = scheduler.info.name;
    let (state, remedy, action) = match scheduler.connection {
        Connection::Offline => {
            let call = CallSpec::RESUBSCRIBE;
            let start = ("Start a driver".to_owned(), Step::Call { framework, call });
            ("is not running", "Only a new driver can subscribe.", Some(start))
        }
        Connection::Subscribing => {
            let retry = stalls.wait(Actor::Scheduler(framework), Timer::RetryRegistration);
            ("is not registered", "It keeps trying.", retry)
        }
        Connection::Searching | Connection::Subscribed => (
            "is disconnected",
            "It re-registers only when it hears of a leader.",
            redetect(stalls, scheduler),
        ),
    };
    stalls.add(format!("The driver of {framework} {state}."), remedy, action);
}

/// `web`, `batch, web` or `500 roles`.
pub(crate) fn role_list(roles: &BTreeSet<Name>) -> String {
    match roles.len() {
        0..=2 => roles.iter().map(|role| role.as_str()).collect::<Vec<_>>().join(", "),
        count => crate::count(count, "role"),
    }
}

/// The roles that the master has suppressed, if any.
pub(super) fn suppression(world: &World) -> Option<String> {
    let frameworks = &world.master().books.as_ref()?.frameworks;
    let mut quiet = frameworks.iter().filter(|(_, record)| !record.suppressed.is_empty());
    let (name, first) = quiet.next()?;
    Some(match (frameworks.len(), quiet.count()) {
        (1, _) => format!("suppressed: {}", role_list(&first.suppressed)),
        (_, 0) => format!("suppressed: {} of {name}", role_list(&first.suppressed)),
        (_, more) => format!("suppressed: roles of {} frameworks", more + 1),
    })
}

/// Under `versions=maximum`, the one number that the master stamps or an agent checks.
pub(super) fn maximum(now: &Moment, holder: Actor, agent: Name) -> Option<Badge> {
    let memory = now.world.agent(agent)?.memory.as_ref();
    let checked = memory.and_then(|memory| memory.version_for(None, Versions::Maximum));
    let own = match holder {
        Actor::Master => {
            now.world.master().books.as_ref()?.agents.get(&agent)?.stamp(None, Versions::Maximum)
        }
        _ => checked,
    }?;
    let kind = if Some(own) < checked { BadgeKind::Stale } else { BadgeKind::Current };
    Some(Badge { owner: Some(Name::new("max")), name: now.names.of(own), kind })
}
