//! A message that is dropped or delayed, and whether anything makes up for it.

use offerlab_model::{Actor, Call, Link, Message};

use super::line::{Line, injected};
use super::scene::Scene;
use super::source::*;

pub(super) fn delayed() -> Line {
    injected(
        AGENT_LEFT,
        "link breaks, {msg} is late",
        "The connection between {from} and {to} broke, with {msg} still on its way. Mesos keeps \
         order only within one connection, so it can arrive after newer messages.",
    )
}

pub(super) fn dropped(s: &mut Scene, link: Link, message: &Message) -> Line {
    let (site, then) = match message {
        _ if message.is_acknowledgement() => (
            RETRY_STATUS,
            "An agent or provider that still holds the status of {name} will send it again",
        ),
        Message::ApplyOperation { submission, .. } if !submission.operation.is_speculative() => (
            SPECULATE,
            "Nobody will send it again, so the {amount} stays set aside until the \
                         master next compares operations with the agent",
        ),
        Message::ApplyOperation { .. } if link.from == Actor::Master => (
            SPECULATE,
            "Nobody will send it again, and the master has already applied it: it can \
                         go on offering a result that {owner} never made",
        ),
        Message::ApplyOperation { .. } => (
            APPLY,
            "Nobody will send it again, so the master and the agent count it as done until \
                     the provider's next UPDATE_STATE",
        ),
        Message::Launch(_) => (
            ACCEPT,
            "Nobody will send it again, so the master keeps {name} booked as TASK_STAGING \
                      until the agent re-registers",
        ),
        Message::Offer(_) => (
            OFFER,
            "The master still counts it as outstanding, so nobody else is offered those \
                     resources until it is rescinded or the scheduler subscribes again",
        ),
        Message::Rescind(_) => (
            RESCIND,
            "The scheduler has no way to know that {name} is void, and an ACCEPT of it \
                       will be refused whole",
        ),
        Message::Call(Call::Accept(_) | Call::Decline { .. }) => (
            CHECK_OFFERS,
            "The scheduler has given the offer up, but the master still counts it as outstanding, \
             so its resources are stuck",
        ),
        Message::Call(Call::Subscribe { .. }) => (
            SUBSCRIBE,
            "The scheduler waits for an answer that will not come, and has to \
                         subscribe again",
        ),
        Message::Call(_) => {
            (CALL, "Mesos retries no call, so it is up to the scheduler to send it again")
        }
        Message::TaskUpdate(update) if is_kept(s, update) => {
            (RETRY_TASK, "The agent keeps this status, and sends it again until it is acknowledged")
        }
        Message::TaskUpdate(_) => (
            RECONCILE,
            "Nobody keeps this status to send again, so the scheduler will never get \
                         it",
        ),
        Message::OperationUpdate(update) if update.status.uuid.is_some() => (
            RETRY_STATUS,
            "The owner of the resources keeps a status, and sends it again until it is \
             acknowledged",
        ),
        Message::OperationUpdate(_) => (
            RECONCILE_OPERATIONS,
            "This status has no uuid, so nobody awaits an acknowledgement or sends it again",
        ),
        Message::UpdateState(_) => (
            SEND_STATE,
            "The agent and the master keep an old total and version, so the provider \
                          will drop their operations; Mesos's storage provider would stop itself \
                          if this call failed",
        ),
        Message::UpdateAgent(_) => (
            UPDATE_AGENT,
            "It is not sent again, so the master keeps its old totals< and versions> until the agent \
             has another reason to report",
        ),
        Message::Publish { .. } | Message::Published { .. } => (
            ASK_PUBLISH,
            "Publishing has no retry and no timeout, so the task waits until the provider \
             disconnects or the agent restarts",
        ),
        Message::Register(_) | Message::Registered { .. } => (
            RETRY_REGISTER,
            "An agent that is not registered keeps trying, and waits longer each time",
        ),
        Message::Subscribe => {
            (PROVIDER_LINK, "A provider that is not subscribed tries again every second")
        }
        Message::Subscribed if link.from == Actor::Master => (
            SUBSCRIBE,
            "The master counts the scheduler as subscribed, but the scheduler makes no \
                         call until it subscribes again",
        ),
        Message::Subscribed => {
            (PROVIDER_LINK, "A provider that is not subscribed tries again every second")
        }
        Message::Kill(_) => (
            KILL,
            "The master sends a KILL again only if the agent re-registers, so the scheduler \
                    has to repeat it",
        ),
        Message::Ping { .. } => {
            (PING, "The master pings every 15 seconds, so the agent will get the same news later")
        }
        Message::ReconcileOperations { .. } => (
            AGENT_RECONCILE,
            "The question is not repeated on a timer, so the operations stay as they are",
        ),
        Message::ExecutorExited(_) => (
            EXECUTOR_EXITED,
            "The master keeps the resources of {name} booked until the agent re-registers",
        ),
        Message::UpdateFramework(_) => (
            AGENT_UPDATE_FRAMEWORK,
            "Any task status that {name} has missed now waits for its next retry",
        ),
        Message::ShutdownFramework(_) => (
            SHUTDOWN_FRAMEWORK,
            "Any tasks of {name} run on there, although the master has freed their resources",
        ),
        Message::Shutdown => {
            (SHUTDOWN, "The agent runs on until it next tries to register, and is told again")
        }
        _ => (CALL, "The master sends this event only once"),
    };
    s.slots.phrase("then", then);
    injected(site, "lost", "{msg} was lost on its way to {to}. {then}.")
}

/// An agent closes its streams for a framework that has nothing left on it.
fn is_kept(s: &Scene, update: &offerlab_model::TaskUpdate) -> bool {
    let agent = update.agent.and_then(|id| s.now.world.agent(id.name)?.memory.as_ref());
    update.uuid.is_some()
        && agent.is_some_and(|agent| agent.workload.streams.contains_key(&update.task))
}
