//! What fell due while the clock moved.

use offerlab_model::{Action, Fact, Timer};
use offerlab_scenario::Turn;

use super::belief;
use super::line::{Line, plain, quiet, span, wrong};
use super::scene::Scene;
use super::source::*;

/// One wait can fire many timers. This is the turn of the first among those that change most.
pub(super) fn weightiest(turns: &[Turn]) -> Option<usize> {
    let fired = turns.iter().enumerate().filter_map(|(index, turn)| {
        let Action::Fire { timer, .. } = turn.action else { return None };
        let is_offered = turns.get(index + 1).is_some_and(|next| next.action == Action::Allocate);
        let is_ruled = || turn.events.iter().any(|event| matches!(event.fact, Fact::Ruled { .. }));
        let rank = match timer {
            Timer::Deadline { .. } if is_ruled() => 1,
            Timer::Deadline { .. } => 5,
            Timer::FailoverTimeout { .. } | Timer::RecoveryTimeout => 0,
            Timer::AgentPingTimeout(_) | Timer::AgentReregisterTimeout(_) => 0,
            Timer::ExecutorRecovery => 0,
            Timer::MasterPingTimeout | Timer::OfferTimeout { .. } | Timer::OrphanGrace(_) => 1,
            Timer::FilterExpiry { .. } if is_offered => 2,
            Timer::FilterExpiry { .. } => 4,
            _ => 3,
        };
        Some((rank, index))
    });
    fired.min().map(|(_, index)| index)
}

pub(super) fn fires(s: &mut Scene, timer: Timer) -> Line {
    s.slots.set("time", &span(timer.delay(0)));
    let name = match timer {
        Timer::AgentPingTimeout(name)
        | Timer::AgentReregisterTimeout(name)
        | Timer::NextPing(name)
        | Timer::OrphanGrace(name)
        | Timer::FailoverTimeout { framework: name, .. } => Some(name),
        Timer::OfferTimeout { offer: token, .. } | Timer::RetryOperationUpdate(token) => {
            Some(s.names.of(token))
        }
        Timer::RetryTaskUpdate(task) => Some(task.id),
        _ => find!(s.own, Fact::FiltersCleared { framework, .. } => *framework),
    };
    s.slots.list("name", name.as_slice());
    let fate = if has!(s.own, Fact::Lost { .. }) {
        "This copy cannot get through"
    } else if s.sent.is_empty() {
        "The last copy is still in flight, and stands for this one too"
    } else {
        "It will keep trying until it is answered"
    };
    s.slots.set("fate", &fate);
    match timer {
        Timer::Deadline { .. } => {
            plain(PACING, "deadline passes", "{Who} has waited {time} in one state.")
        }
        Timer::FilterExpiry { .. } if belief::offers(s) => plain(
            EXPIRE,
            "filter expires",
            "The {time} filter on what {name} left unused has expired. {Offered}.",
        ),
        Timer::FilterExpiry { .. } => quiet(
            EXPIRE,
            "filter expires",
            "The {time} filter on what {name} left unused has expired. No new offer follows yet.",
        ),
        Timer::OfferTimeout { .. } => plain(
            OFFER_TIMEOUT,
            "rescinds {name}",
            "Offer {name} went unanswered for {time}, so the master rescinded it. Without an offer \
             timeout, a scheduler can hold an offer for ever.",
        ),
        Timer::FailoverTimeout { .. } => wrong(
            TEARDOWN,
            "removes {name}",
            "Scheduler {name} stayed away for its whole failover timeout of {time}, so the master \
             removed it and has its tasks stopped. Its reservations and volumes stay.",
        ),
        Timer::AgentPingTimeout(_) => wrong(
            UNREACHABLE,
            "{name} is unreachable",
            "Agent {name} missed five pings in a row, so the master marked it unreachable and \
             forgot its resources and operations. Its tasks may well be running still.",
        ),
        Timer::AgentReregisterTimeout(_) => wrong(
            UNREACHABLE,
            "{name} is unreachable",
            "Agent {name} did not re-register within {time}, so the master marked it unreachable \
             and forgot its resources and operations. Its tasks may well be running still.",
        ),
        Timer::RecoveryTimeout => {
            s.slots.list("name", &collect!(s.own, Fact::AgentRemoved { agent, .. } => agent.name));
            wrong(
                RECOVERY_TIMEOUT,
                "gives up on {name}",
                "The new master waited {time} for {name} to re-register, and now counts it as \
                 unreachable. It knows nothing of the tasks there, so it sends no status for them.",
            )
        }
        Timer::NextPing(_) => quiet(
            PING,
            "pings {name}",
            "The master pings agent {name} again, to say that it counts it as disconnected. \
             {fate}.",
        ),
        Timer::OrphanGrace(_) => plain(
            OPERATION_STATUS,
            "stops waiting",
            "For {time} the master has waited for the frameworks behind the operations on {name}. \
             From now on it acknowledges their statuses itself.",
        ),
        Timer::MasterPingTimeout => plain(
            PING_TIMEOUT,
            "re-registers",
            "{Who} has had no ping from the master for {time}, so it starts to register again. It \
             holds its statuses back until then.",
        ),
        Timer::ExecutorRecovery => wrong(
            EXECUTOR_GIVES_UP,
            "its executors give up",
            "{Who} has been down for {time}, so its executors stopped waiting for it and ended \
             their tasks. Nobody hears of that until the agent is back.",
        ),
        Timer::RetryRegistration => quiet(
            RETRY_REGISTER,
            "registers again",
            "{Who} has had no answer from the master, so it tries to register again. {fate}.",
        ),
        Timer::RetryTaskUpdate(_) => quiet(
            RETRY_TASK,
            "resends status of {name}",
            "Nobody has acknowledged the status of task {name}, so {who} sends it again. {fate}.",
        ),
        Timer::RetryOperationUpdate(_) => quiet(
            RETRY_STATUS,
            "resends status of {name}",
            "No acknowledgement for the status of {name} has reached {who}, so it sends it again. \
             {fate}.",
        ),
        Timer::RetrySubscription => quiet(
            PROVIDER_LINK,
            "subscribes again",
            "{Who} has had no answer from its agent, so it tries to subscribe again. {fate}.",
        ),
    }
}
