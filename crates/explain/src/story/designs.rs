//! Steps that go otherwise than in shipped Mesos, because of a switch.
//!
//! The shipped telling runs first, so its slots are set. `None` leaves it standing.

mod agent;
mod counters;
mod launch;
mod master;
mod provider;

use offerlab_model::design::{AgentProtocol, Publishing, Queue, TwoProviders};
use offerlab_model::{Action, Actor, Crash, Design, Fact, Message, OperationState, Reason, Source};
use offerlab_scenario::{Automatic, Step};

use super::line::{Line, injected, quiet, wrong};
use super::scene::Scene;
use super::source::*;

pub(super) fn retell(s: &mut Scene) -> Option<Line> {
    let design = s.before.design();
    if let Some(crash) = find!(s.own, Fact::Crashed(crash) if is_unasked(crash) => crash) {
        return death(s, crash, design);
    }
    match (s.action, s.message, s.actor) {
        (None, ..) => pacing(s, design),
        (Some(Action::Drop { .. }), Some((_, message)), _) => lost(message, design),
        (Some(Action::Delay { .. } | Action::Duplicate { .. } | Action::Visit(_)), ..) => None,
        (.., Actor::Master) => master::retell(s, design),
        (.., Actor::Agent(name)) => agent::retell(s, name, design),
        (.., Actor::Provider(name)) => provider::retell(s, name, design),
        (_, Some((_, Message::OperationUpdate(update))), _)
            if design.two_providers == TwoProviders::Split
                && update.provider.is_none()
                && has!(s.own, Fact::Received { .. }) =>
        {
            unfinished_whole(s, update.status.state)
        }
        (_, Some((_, Message::TaskUpdate(update))), _)
            if design.publish == Publishing::Barrier
                && has!(s.own, Fact::Received { .. })
                && (update.reason, update.source)
                    == (Some(Reason::InvalidOffers), Source::Agent) =>
        {
            Some(wrong(
                DESIGN,
                "",
                "{Who} hears {state} REASON_INVALID_OFFERS for {name}. In this design that means \
                 that the launch was stale, or waited for an operation that did not finish.",
            ))
        }
        _ => None,
    }
}

/// A scheduler hears an agent's own status, which may be that of a split RESERVE.
fn unfinished_whole(s: &Scene, state: OperationState) -> Option<Line> {
    let mut providers = s.before.agents().flat_map(|one| s.before.providers_of(one.config.name));
    let why = match state {
        // An agent reports a failure of its own only for an operation that it has split.
        OperationState::Failed => {
            "{Who} hears {state} for {name}. In this design part of it may be reserved all the \
             same, so it is not safe to simply retry."
        }
        OperationState::Dropped
            if providers.any(|one| one.stored.total.iter().any(|r| r.is_converted())) =>
        {
            "{Who} hears {state} for {name}, so it did not run as a whole. In this design a part \
             of a RESERVE over several owners may have run all the same, and stays reserved."
        }
        _ => return None,
    };
    Some(wrong(DESIGN, "", why))
}

fn is_unasked(crash: &Crash) -> bool {
    !matches!(crash, Crash::Killed | Crash::WithAgent)
}

fn pacing(s: &Scene, design: Design) -> Option<Line> {
    (s.now.step == Some(Step::Hold(Automatic::Launches)) && design.queue != Queue::Executor).then(
        || {
            quiet(
                DESIGN,
                "holds launches",
                "From now on a launch stops at each of its two waits on the agent. In this design \
                 it holds up the operations and launches behind it in its queue.",
            )
        },
    )
}

fn lost(message: &Message, design: Design) -> Option<Line> {
    let why = match message {
        Message::CheckpointResources { .. } => {
            "{msg} was lost on its way to {to}. In this design every such message has the whole \
             set, so the next one makes up for it."
        }
        Message::ApplyOperation { submission, .. } if submission.is_part() => {
            "{msg} was lost on its way to {to}. In this design the whole RESERVE stays pending \
             until this part has ended, whatever the other owners have done."
        }
        Message::UpdateState(_) if !counters::provider_checks_stamps(design) => {
            "{msg} was lost on its way to {to}. The agent and the master keep an old total, and \
             in this design the provider does not drop what they build on it."
        }
        _ => return None,
    };
    Some(injected(DESIGN, "lost", why))
}

fn death(s: &mut Scene, crash: &Crash, design: Design) -> Option<Line> {
    let Actor::Agent(_) = s.actor else { return None };
    let has_arrived = matches!(s.message, Some((_, Message::ApplyOperation { .. })));
    let why = match crash {
        Crash::Checkpoint(_) if design.agent_protocol == AgentProtocol::WholeSet => {
            "{Who} died while it stored its reservations and volumes. In this design the master \
             keeps its own set, and sends it again when the agent re-registers."
        }
        Crash::Checkpoint(_) if !has_arrived => {
            return Some(injected(
                DESIGN,
                "dies while storing",
                "{Who} died while it stored an operation that, in this design, had been waiting. \
                 What is on disk by now decides whether the operation survives.",
            ));
        }
        Crash::MissingInput { .. } if !launch::waiting_operations(s.before, s.actor).is_empty() => {
            return Some(wrong(
                DESIGN,
                "{me} aborts",
                "{Who} aborted: {check}. In this design operations can wait, and one that is in \
                 no queue overtakes them.",
            ));
        }
        Crash::MissingInput { .. } | Crash::UntrackedProvider(_)
            if design.has_external_providers() =>
        {
            return Some(wrong(
                DESIGN,
                "{me} aborts",
                "{Who} aborted: {check}. In this design its providers live on.",
            ));
        }
        _ => return None,
    };
    Some(injected(DESIGN, "dies while storing", why))
}
