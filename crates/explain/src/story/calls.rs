//! A scheduler's calls: as they leave, and as the master takes them.

use offerlab_model::{Call, Fact, Message, SchedulerError};

use super::line::{Line, plain, quiet, span, wrong};
use super::scene::Scene;
use super::source::*;
use super::{accept, belief, ignored};

pub(super) fn sent(s: &mut Scene) -> Line {
    let Some(&message @ Message::Call(call)) = s.sent.first() else {
        return quiet(CALL, "sends nothing", "{Who} had nothing to send.");
    };
    s.about(message);
    let (site, why) = match call {
        Call::Deactivate => (DEACTIVATE, "{Who} asked the master to deactivate it."),
        Call::Accept(accept) if !accept.operations.is_empty() => {
            let names: Vec<_> = accept.operations.iter().map(|one| one.name).collect();
            s.slots.list("ops", &names);
            (
                ACCEPT,
                "{Who} sent {msg}, asking for {ops}. Nothing changes until the call reaches \
                      the master, whose HTTP 202 will be only a receipt, not a verdict.",
            )
        }
        Call::Accept(_) => (
            DECLINE,
            "{Who} sent {msg} with no operations. That gives the resources back, just as \
                       a DECLINE does.",
        ),
        Call::Decline { .. } => (
            DECLINE,
            "{Who} sent {msg} to give the resources back. Nobody else can be offered \
                       them until the call reaches the master.",
        ),
        Call::Subscribe { .. } => (
            SUBSCRIBE,
            "{Who} asked the master for a new connection. Offers and statuses reach a \
                         scheduler only while it is subscribed.",
        ),
        Call::Acknowledge { .. } | Call::AcknowledgeOperation { .. } => {
            return quiet(
                ACKNOWLEDGE,
                "sends {msg}",
                "{Who} acknowledged the status of {name}. The status is sent again and again until \
                 this reaches the agent or provider that made it.",
            );
        }
        Call::UpdateFramework { .. } => (
            UPDATE_FRAMEWORK,
            "{Who} sent its roles again, with those for which it wants no offers. Both lists will \
             replace the master's.",
        ),
        Call::Teardown => {
            (TEARDOWN, "{Who} asked the master to remove it for good. It stops listening at once.")
        }
        Call::Suppress(_) => (
            SUPPRESS,
            "{Who} asked the master to stop making it offers. One that is already on \
                        its way will still arrive.",
        ),
        Call::Revive(_) => (
            REVIVE,
            "{Who} asked for offers again. That will lift its suppression, and the \
                      filters left by what it declined.",
        ),
        Call::Kill(_) => (
            KILL,
            "{Who} asked for task {name} to be killed. Only a later status can confirm that \
                    it was.",
        ),
        Call::Reconcile(_) => (
            RECONCILE,
            "{Who} asked what has become of its tasks. This is how a scheduler catches \
                         up on statuses that it has missed.",
        ),
        Call::ReconcileOperations(_) => (
            RECONCILE_OPERATIONS,
            "{Who} asked what has become of its operations. The answer will be what the master \
             believes, which need not be what the owner did.",
        ),
    };
    plain(site, "sends {msg}", why)
}

pub(super) fn received(s: &mut Scene, call: &Call) -> Line {
    // A call about several things may ignore one and still act on the others.
    let acted = !s.sent.is_empty() || has!(s.own, Fact::Recovered(_));
    if !acted && let Some(line) = ignored::tell(s) {
        return line;
    }
    match call {
        Call::Accept(accept) => accept::judged(s, accept),
        Call::Deactivate => {
            plain(DEACTIVATE, "deactivates it", "The master stops making offers to {from}.")
        }
        Call::Decline { .. } => declined(s),
        Call::Subscribe { .. } => subscribed(s),
        Call::Acknowledge { .. } => quiet(
            ACKNOWLEDGE_TASK,
            "passes it on",
            "The master passed the acknowledgement for {name} on to the agent. Once a task's final \
             status is acknowledged, the master forgets the task.",
        ),
        Call::AcknowledgeOperation { .. } => quiet(
            ACKNOWLEDGE,
            "forgets {name}, passes it on",
            "The master passed the acknowledgement on and deleted its record of {name}. Asked \
             about it from now on, it answers OPERATION_UNKNOWN.",
        ),
        Call::UpdateFramework { .. } => {
            let rescinds = s.rescinds();
            s.either(
                "then",
                rescinds,
                "It rescinded {rescinded}, made for a role that is now gone",
                "A role that is no longer suppressed loses its filters too",
            );
            plain(
                UPDATE_FRAMEWORK,
                "updates the framework",
                "The master replaced the roles of {from}, and its set of suppressed ones. {then}.",
            )
        }
        Call::Teardown => plain(
            TEARDOWN,
            "removes the framework",
            "The master removed {from} for good, freed what its tasks held and told every agent to \
             stop them. Its reservations and volumes stay.",
        ),
        Call::Suppress(_) => {
            let roles = collect!(s.own, Fact::Suppressed { roles, .. } => roles);
            let roles: Vec<_> = roles.into_iter().flatten().copied().collect();
            s.slots.list("roles", &roles);
            let which = ["any role", "role {roles}", "roles {roles}"][roles.len().min(2)];
            s.slots.phrase("which", which);
            plain(
                SUPPRESS,
                "stops offering",
                "The master will make {from} no offers for {which} until it revives. The \
                 offers that it already holds stay valid.",
            )
        }
        Call::Revive(named) => {
            let offers = belief::offers(s);
            s.slots.list("roles", &named.iter().copied().collect::<Vec<_>>());
            let which = ["", ", for role {roles} only", ", for roles {roles} only"];
            s.slots.phrase("which", which[named.len().min(2)]);
            s.either("then", offers, "{Offered}", "No new offer follows yet");
            plain(
                REVIVE,
                "clears filters",
                "The master lifted any suppression of {from} and cleared its filters{which}. {then}.",
            )
        }
        Call::Kill(_) if has!(s.sent, Message::Kill(_)) => quiet(
            KILL,
            "passes it on",
            "The master passed the KILL on to the agent. Task {name} keeps its state and its \
             resources until the agent reports.",
        ),
        Call::Kill(_) => plain(
            KILL,
            "knows no {name}",
            "The master knows no task {name}, so it has nothing to kill. It answers with a status, \
             as if the scheduler had asked to reconcile that task.",
        ),
        Call::ReconcileOperations(_) if has!(s.sent, Message::ReconcileOperations { .. }) => quiet(
            RECONCILE_OPERATIONS,
            "asks the agent",
            "The master knows neither the operation nor the provider that the scheduler named. \
             Only then does it pass the question on to the agent.",
        ),
        Call::Reconcile(_) | Call::ReconcileOperations(_) => {
            s.sent.first().copied().into_iter().for_each(|answer| s.about(answer));
            s.slots.set("more", &s.sent.len());
            s.either("rest", s.sent.len() > 1, " (one of {more} answers)", "");
            let site =
                if matches!(call, Call::Reconcile(_)) { RECONCILE } else { RECONCILE_OPERATIONS };
            quiet(
                site,
                "answers from its books",
                "The master answered {state} for {name}{rest} from its own books. It does not ask \
                 the agent, so reconciling repairs nothing that was lost on the way there.",
            )
        }
    }
}

pub(super) fn declined(s: &mut Scene) -> Line {
    let filtered = find!(s.own, Fact::Filtered { framework, role, agent, duration } => (*framework, *role, *agent, *duration));
    if let Some((framework, role, agent, duration)) = filtered {
        s.slots.set("time", &span(duration));
        let offers = collect!(s.all, Fact::Offered(offer) => offer);
        let again =
            offers.iter().find(|offer| (offer.framework, offer.agent.name) == (framework, agent));
        again.into_iter().for_each(|offer| s.slots.set("again", &s.now.names.of(offer.id)));
        again.into_iter().for_each(|offer| s.slots.set("role", &offer.role));
        let then = match again {
            Some(offer) if offer.role != role => {
                "But a filter covers one role, so {again}, for role {role}, is already on its way"
            }
            Some(_) => {
                "But it holds back only the same or less, and {again}, which has more, is already \
                 on its way"
            }
            None => "Other frameworks can be offered them at once",
        };
        s.slots.phrase("then", then);
        plain(
            DECLINE,
            "filters it for {time}",
            "The master took the resources back, and set a filter against {from} for {time}. {then}.",
        )
    } else if matches!(s.message, Some((_, Message::Call(Call::Decline { offers, .. })))
        if offers.is_empty())
    {
        quiet(
            DECLINE,
            "has nothing to take back",
            "This DECLINE names no offer, so the master changed nothing.",
        )
    } else {
        plain(
            DECLINE,
            "takes it back, no filter",
            "The master took the resources back and set no filter. It can offer them again at \
             once, even to {from}.",
        )
    }
}

fn subscribed(s: &mut Scene) -> Line {
    match find!(s.sent, Message::Error(error) => error) {
        Some(SchedulerError::Removed) => wrong(
            SUBSCRIBE,
            "refuses: torn down",
            "The master has already removed {from}, and a removed framework's id cannot be used \
             again. The scheduler gets an ERROR.",
        ),
        Some(SchedulerError::InvalidRoles) => wrong(
            SUBSCRIBE,
            "refuses: bad role",
            "The master refused the subscription, because a role is invalid, or is suppressed \
             without being one of the framework's own. The scheduler gets an ERROR.",
        ),
        Some(SchedulerError::FailedOver | SchedulerError::Disconnected) => plain(
            SUBSCRIBE,
            "replaces the connection",
            "{From} was still connected, so the master ended the old connection with an ERROR. It \
             took back every outstanding offer, with no RESCIND.",
        ),
        None => plain(
            SUBSCRIBE,
            "subscribes it",
            "The master accepted {from} and can make it offers. It does not replay the events that \
             the scheduler missed: that takes reconciliation.",
        ),
    }
}
