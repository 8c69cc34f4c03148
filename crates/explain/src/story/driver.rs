//! Steps in which a V0 driver stands between a scheduler and the master.
//!
//! The telling for the HTTP API runs first, so its slots are set. `None` leaves it standing.

mod calls;
mod master;

use std::collections::BTreeSet;

use offerlab_model::design::DriverMemory;
use offerlab_model::scheduler::{Connection, Scheduler};
use offerlab_model::{Action, Call, Crash, Fact, Fault, Message, SchedulerError};
use offerlab_model::{SchedulerFault, Timer};
use offerlab_resources::Name;

use super::line::{Line, injected, plain, quiet, wrong};
use super::scene::Scene;
use super::source::*;

pub(super) fn retell(s: &mut Scene, driver: &Scheduler) -> Option<Line> {
    if has!(s.own, Fact::Crashed(Crash::OperationIdOnDriver)) {
        return Some(wrong(
            DRIVER_ACCEPT,
            "process dies: operation id",
            "{Who} gave an operation an id, and the V0 driver has no operation feedback. It aborts \
             the whole process, and sends nothing.",
        ));
    }
    match (s.action?, s.message) {
        (Action::Drop { .. }, Some((_, message))) => lost(message),
        (_, Some((_, Message::Call(call)))) => master::receives(s, call),
        (_, Some((_, message))) => receives(s, driver, message),
        (Action::Call { call, .. }, _) => calls::made(s, driver, call),
        (Action::Fault(Fault::Scheduler(_, fault)), _) => Some(struck(s, driver, *fault)),
        (Action::Fire { timer: Timer::RetryRegistration, .. }, _) => Some(quiet(
            DRIVER_REGISTER,
            "subscribes again",
            "The driver of {who} has had no answer, so it sends SUBSCRIBE again by itself. {fate}.",
        )),
        _ => None,
    }
}

/// Sets a slot to `no role`, `role a`, `roles a and b` or `500 roles`.
fn roles(s: &mut Scene, slot: &'static str, roles: &BTreeSet<Name>) {
    s.slots.list(slot, &roles.iter().copied().take(2).collect::<Vec<_>>());
    let names = s.slots.fill(&["{", slot, "}"].concat());
    match roles.len() {
        0 => s.slots.set(slot, &"no role"),
        1 => s.slots.set(slot, &format_args!("role {names}")),
        2 => s.slots.set(slot, &format_args!("roles {names}")),
        count => s.slots.set(slot, &format_args!("{count} roles")),
    }
}

fn lost(message: &Message) -> Option<Line> {
    matches!(message, Message::Subscribed | Message::Call(Call::Subscribe { .. })).then(|| {
        injected(
            DRIVER_REGISTER,
            "lost",
            "{msg} was lost on its way to {to}. A driver that is waiting to register tries again \
             by itself, within a minute.",
        )
    })
}

fn receives(s: &mut Scene, driver: &Scheduler, message: &Message) -> Option<Line> {
    if has!(s.own, Fact::Discarded { .. }) {
        let since = match (message, driver.connection) {
            (_, Connection::Offline) => "it is no longer running",
            (Message::OperationUpdate(_), _) => "it has no operation feedback",
            (Message::Subscribed, _) => "it is not waiting to register",
            _ => "it is disconnected",
        };
        s.slots.set("since", &since);
        let site = if matches!(message, Message::Offer(_)) { DRIVER_OFFERS } else { DRIVER_EVENT };
        let mood = if matches!(message, Message::Subscribed) { quiet } else { wrong };
        return Some(mood(
            site,
            "driver discards it",
            "The driver of {who} discarded {msg}, because {since}. The scheduler's own code never \
             sees it.",
        ));
    }
    Some(match message {
        Message::Subscribed if !s.sent.is_empty() => plain(
            DRIVER_REGISTERED,
            "registered, catches up",
            "The driver of {who} is registered. It sends one UPDATE_FRAMEWORK, to make up for the \
             changes to roles and suppression that it could not send.",
        ),
        Message::Subscribed => plain(
            DRIVER_REGISTERED,
            "is registered",
            "The driver of {who} is registered, and sends calls from now on. Any offer from before \
             is void.",
        ),
        Message::Error(error) => {
            let since = match error {
                SchedulerError::Removed => "has removed the framework",
                SchedulerError::InvalidRoles => "refused its roles",
                SchedulerError::FailedOver => "has taken another scheduler for the framework",
                SchedulerError::Disconnected => "counts it as disconnected",
            };
            s.slots.set("since", &since);
            wrong(
                DRIVER_ERROR,
                "driver aborts",
                "The master {since}, and any ERROR aborts a V0 driver. {Who} needs a new driver to \
                 go on.",
            )
        }
        _ => return None,
    })
}

fn struck(s: &mut Scene, driver: &Scheduler, fault: SchedulerFault) -> Line {
    let is_connected = driver.is_driver_connected();
    match fault {
        SchedulerFault::Uninstall => plain(PACING, "uninstall", "{Who} is asked to uninstall."),
        SchedulerFault::Redetect => {
            roles(s, "kept", &driver.driver.suppressed);
            let (site, why) = match s.before.design().driver {
                DriverMemory::Remembers => (
                    DRIVER_DETECT,
                    "The driver of {who} heard of a leader and re-registers, with no part for the \
                     scheduler's code. Its SUBSCRIBE names {kept} as suppressed.",
                ),
                DriverMemory::Forgets => (
                    DESIGN,
                    "The driver of {who} heard of a leader and re-registers by itself. In this \
                     design, as before Mesos 1.9, its SUBSCRIBE names no role as suppressed.",
                ),
                DriverMemory::NamedRoles => (
                    DESIGN,
                    "The driver of {who} re-registers by itself, and names {kept} as suppressed. \
                     In this design a plain suppressOffers() does not count towards that.",
                ),
            };
            injected(site, "re-registers", why)
        }
        SchedulerFault::LoseMaster => injected(
            DRIVER_DETECT,
            "loses the master",
            "The driver of {who} heard that there is no leader, though no connection broke. Until \
             it hears of one, it sends no call and discards offers and statuses.",
        ),
        SchedulerFault::Abort => {
            s.either(
                "then",
                is_connected,
                "It asks the master to deactivate the framework, whose tasks run on",
                "It is disconnected, so the master is not told",
            );
            injected(
                DRIVER_ABORT,
                "driver aborts",
                "{Who} aborted its driver, which takes no call but stop() and never re-registers. {then}.",
            )
        }
        SchedulerFault::Stop { failover } => calls::stops(s, failover, is_connected, injected),
        SchedulerFault::BreakLink => injected(
            FRAMEWORK_LEFT,
            "link breaks",
            "The connection of {who} broke, which a V0 driver does not notice. {then}.",
        ),
        SchedulerFault::Restart => injected(
            DRIVER_DETECT,
            "restarts",
            "{Who} died, and a new process starts a new driver under the same framework id. What \
             the old one remembered, suppressed roles included, is gone.",
        ),
        SchedulerFault::Disconnect => injected(
            FRAMEWORK_LEFT,
            "process exits",
            "The process of {who} exited, and stays away until it is told to subscribe. {then}.",
        ),
    }
}
