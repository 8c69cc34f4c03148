//! The clock, and the timers that would move it.

use offerlab_model::{Actor, Millis, Timer};
use offerlab_resources::Scalar;
use offerlab_scenario::{Moment, Step, limits};

#[derive(Clone, Debug, PartialEq)]
pub struct Upcoming {
    pub after: String,
    pub label: String,
    pub step: Step,
}

/// `0.0 s`, `75.0 s`, `10 min` or `1 h 5 min`.
pub fn clock(time: Millis) -> String {
    match time.0 {
        millis @ ..120_000 => format!("{}.{} s", millis / 1000, millis % 1000 / 100),
        _ => span(time),
    }
}

/// `5 s`, or from two minutes on the two largest units.
pub fn span(Millis(millis): Millis) -> String {
    const UNITS: [(u64, &str); 4] = [(86_400, "d"), (3600, "h"), (60, "min"), (1, "s")];
    let seconds = millis / 1000;
    match UNITS.windows(2).find(|pair| seconds >= pair[0].0.max(120)) {
        Some(&[(large, unit), (small, lesser)]) => match seconds % large / small {
            0 => format!("{} {unit}", seconds / large),
            rest => format!("{} {unit} {rest} {lesser}", seconds / large),
        },
        _ => format!("{} s", Scalar::from_thousandths(millis)),
    }
}

/// The armed timers, the next first. One that lies beyond the limit of a single wait is left out.
pub fn timers(now: &Moment) -> Vec<Upcoming> {
    let timers = now.clock.timers().into_iter();
    timers.filter_map(|(_, actor, timer)| upcoming(now, actor, timer)).collect()
}

pub(crate) fn upcoming(now: &Moment, actor: Actor, timer: Timer) -> Option<Upcoming> {
    let due = now.clock.due(actor, timer)?;
    let wait = Millis(due.0.saturating_sub(now.clock.now.0));
    let is_next = now.clock.next().is_some_and(|(next, ..)| next == due);
    (is_next || firings(now, wait) <= limits::TIMERS_PER_WAIT as u64).then(|| Upcoming {
        after: span(wait),
        label: label(now, actor, timer),
        step: Step::Wait(wait),
    })
}

/// At most how many timers fire in a wait, with the retries that they set off.
fn firings(now: &Moment, wait: Millis) -> u64 {
    let world = &now.world;
    let every = |period: Millis| wait.0 / period.0.max(1);
    let clients: usize = world.schedulers().map(|scheduler| scheduler.info.roles.len()).sum();
    let offers = (clients * world.agents().count()) as u64;
    let timeouts = world.master().config.offer_timeout.map_or(0, every).saturating_mul(offers);
    world.timers().fold(timeouts, |count, (_, timer)| {
        count.saturating_add(match timer {
            Timer::RetrySubscription | Timer::Deadline { .. } => 1 + every(timer.delay(0)),
            // Pings end when the agent is removed, and it then starts to re-register.
            Timer::NextPing(_) => 1 + every(timer.delay(0)).min(40),
            Timer::AgentPingTimeout(_)
            | Timer::AgentReregisterTimeout(_)
            | Timer::MasterPingTimeout
            | Timer::RetryRegistration => 8 + every(Timer::RetryRegistration.delay(u32::MAX)),
            Timer::RetryTaskUpdate(_) | Timer::RetryOperationUpdate(_) => {
                8 + every(timer.delay(u32::MAX))
            }
            _ => 1,
        })
    })
}

fn label(now: &Moment, actor: Actor, timer: Timer) -> String {
    match timer {
        Timer::FilterExpiry { filter, .. } => {
            let books = now.world.master().books.iter();
            for (framework, record) in books.flat_map(|books| books.frameworks.iter()) {
                for ((_, agent), filters) in record.filters.iter() {
                    if filters.iter().any(|known| known.id == filter) {
                        return format!("{framework}'s filter on {agent} expires");
                    }
                }
            }
            "a filter expires".to_owned()
        }
        Timer::OfferTimeout { offer, .. } => format!("offer {} times out", now.names.of(offer)),
        Timer::FailoverTimeout { framework, .. } => format!("the master tears {framework} down"),
        Timer::AgentPingTimeout(agent) => {
            format!("{agent} misses its fifth ping, and is unreachable")
        }
        Timer::AgentReregisterTimeout(agent) => format!("the master stops waiting for {agent}"),
        Timer::NextPing(agent) => format!("the master pings {agent}"),
        Timer::RecoveryTimeout => "agents that are not back become unreachable".to_owned(),
        Timer::OrphanGrace(agent) => {
            format!("the master adopts the orphaned operations on {agent}")
        }
        Timer::MasterPingTimeout => format!("{actor} misses the master's pings, and re-registers"),
        Timer::ExecutorRecovery => format!("the executors on {actor} stop waiting for it"),
        Timer::RetryRegistration => format!("{actor} tries to register again"),
        Timer::RetryTaskUpdate(task) => format!("{actor} resends the status of {}", task.id),
        Timer::RetryOperationUpdate(uuid) => {
            format!("{actor} resends the status of {}", now.names.of(uuid))
        }
        Timer::Deadline { instance, .. } => {
            super::rules::deadline_label(now, actor, instance).unwrap_or_default()
        }
        Timer::RetrySubscription => format!("{actor} tries to subscribe again"),
    }
}
