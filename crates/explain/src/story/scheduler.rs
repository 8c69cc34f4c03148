//! What an event tells the scheduler that receives it.

use offerlab_model::scheduler::Connection;
use offerlab_model::{
    Message, Offer, OperationState, OperationUpdate, Reason, SchedulerError, Source, TaskState,
    TaskUpdate,
};
use offerlab_resources::{Name, Resource};

use super::belief;
use super::line::{Line, plain, quantities, quiet, wrong};
use super::scene::Scene;
use super::source::*;

pub(super) fn receives(s: &mut Scene, name: Name, message: &Message) -> Line {
    let scheduler = s.before.scheduler(name);
    if scheduler.is_some_and(|scheduler| scheduler.connection == Connection::Offline) {
        return quiet(
            CALL,
            "is not listening",
            "{Who} has closed its connection, so it never reads {msg}.",
        );
    }
    match message {
        Message::Offer(offer)
            if !s.sent.is_empty() && scheduler.is_some_and(|one| one.idle.is_some()) =>
        {
            s.slots.set("role", &offer.role);
            plain(
                DECLINE,
                "declines it",
                "{Who} has no work, so it declines offer {name} at once. That will filter these \
                 resources for role {role} only.",
            )
        }
        Message::Offer(offer) => offered(s, offer),
        Message::Rescind(id) if scheduler.is_some_and(|one| one.offers.contains_key(id)) => plain(
            RESCIND,
            "gives up {name}",
            "The master has rescinded offer {name}, so {who} can no longer use it. A RESCIND does \
             not say why.",
        ),
        Message::Rescind(_) => plain(
            RESCIND,
            "no longer holds {name}",
            "The master has rescinded offer {name}, which {who} no longer holds. An ACCEPT of it \
             that crossed this message is refused whole.",
        ),
        Message::TaskUpdate(update) => task_status(s, update),
        Message::OperationUpdate(update) => operation_status(s, update),
        Message::Failure { executor: Some(executor), .. } => {
            s.slots.set("name", executor);
            quiet(
                EXECUTOR_EXITED,
                "",
                "{Who} hears that executor {name} has exited. The event is called FAILURE even \
                 after a clean exit, and each task has a status of its own.",
            )
        }
        Message::Failure { agent, .. } => {
            s.slots.set("name", agent);
            wrong(
                UNREACHABLE,
                "hears {name} is lost",
                "{Who} hears that the master has removed agent {name}. That does not prove that \
                 its tasks have stopped.",
            )
        }
        Message::Error(SchedulerError::FailedOver) => quiet(
            SUBSCRIBE,
            "old connection ends",
            "This ERROR ends the old connection of {who}, because the framework has subscribed \
             again on a new one.",
        ),
        Message::Error(SchedulerError::Removed) => wrong(
            TEARDOWN,
            "gives up",
            "{Who} hears that the master has removed its framework. It cannot subscribe under this \
             id again.",
        ),
        Message::Error(SchedulerError::InvalidRoles)
            if s.now
                .world
                .scheduler(name)
                .is_some_and(|it| it.connection != Connection::Offline) =>
        {
            wrong(
                SUBSCRIBE,
                "keeps its old connection",
                "{Who} hears that the master refused its roles. Only the new connection closes, so \
                 it stays subscribed on the old one.",
            )
        }
        Message::Error(SchedulerError::InvalidRoles) => wrong(
            SUBSCRIBE,
            "gives up",
            "{Who} hears that the master refused its roles. It stays unsubscribed.",
        ),
        _ => plain(
            SUBSCRIBE,
            "is subscribed",
            "{Who} is subscribed, and can make calls. Any offer from an earlier connection is \
             void.",
        ),
    }
}

fn offered(s: &mut Scene, offer: &Offer) -> Line {
    s.amount(&offer.resources);
    s.slots.set("agent", &offer.agent);
    s.slots.set("role", &offer.role);
    let books = s.now.world.master().books.as_ref();
    let phantom = belief::phantom(&s.now.world, offer.agent.name, &offer.resources);
    let converted = offer.resources.filter(Resource::is_converted);
    if !books.is_some_and(|books| books.offers.contains_key(&offer.id)) {
        wrong(
            OFFER,
            "holds a void offer",
            "{Who} received offer {name}, but the master has already taken it back. The scheduler \
             cannot know that yet, and an ACCEPT of it would be refused.",
        )
    } else if !phantom.is_empty() {
        s.amount(&phantom);
        s.slots.set("kind", &belief::kind(&phantom));
        wrong(
            OFFER,
            "holds a false offer",
            "Offer {name} includes a {kind} of {amount} that its owner does not have. It looks \
             just like a real one, so {who} cannot tell.",
        )
    } else if belief::is_speculated(s, offer) {
        plain(
            SPECULATE,
            "",
            "Offer {name} includes the result of {basis}, although the master has had no \
             confirmation from {owner}. So seeing something in an offer does not prove that it \
             exists.",
        )
    } else if !converted.is_empty() {
        s.slots.set("part", &quantities(&converted));
        s.slots.set("kind", &belief::kind(&converted));
        plain(
            OFFER,
            "",
            "{Who} now holds offer {name}: {amount} on agent {agent}. It includes a \
                          {kind} of {part}.",
        )
    } else {
        plain(
            OFFER,
            "",
            "{Who} now holds offer {name}: {amount} on agent {agent}. These are set \
                          aside for it until it accepts or declines, or the master rescinds the \
                          offer.",
        )
    }
}

fn task_status(s: &mut Scene, update: &TaskUpdate) -> Line {
    let by_master = update.source == Source::Master;
    let (site, meaning) = match (update.reason, update.state) {
        (None, TaskState::Starting) => {
            (TASK_STATUS, "The executor has the task, and TASK_RUNNING follows the acknowledgement")
        }
        (None, TaskState::Running) => {
            (TASK_STATUS, "The task has started, and holds its resources until it ends")
        }
        (None, TaskState::Killed) => {
            (AGENT_KILL, "The task was stopped, and any reservation or volume that it used stays")
        }
        (None, _) => {
            (TASK_ENDS, "The task has exited, and any reservation or volume that it used stays")
        }
        (Some(reason), _) => match reason {
            Reason::MasterDisconnected => {
                (DRIVER_ACCEPT, "The driver was disconnected, and sent nothing")
            }
            Reason::InvalidOffers if by_master => {
                (CHECK_OFFERS, "The master found the offers invalid, so the task never left it")
            }
            Reason::InvalidOffers => (
                CHECK_VERSION,
                "The agent saw that the launch was built on an out-of-date version of its \
                 resources, and never started it",
            ),
            Reason::ResourcesUnknown => (
                CHECK_STORED,
                "The agent has not stored a reservation or volume that the task needs",
            ),
            Reason::TaskInvalid if !by_master => {
                (CHECK_LAUNCH, "The agent still has an executor under this task's id")
            }
            Reason::TaskInvalid | Reason::TaskGroupInvalid => {
                (ACCEPT, "The master refused the launch, which undoes nothing else in that ACCEPT")
            }
            Reason::ContainerLaunchFailed => (
                ASK_PUBLISH,
                "The task passed the agent's checks, but its provider's disk could not be made \
                 ready",
            ),
            Reason::ContainerUpdateFailed => (
                ASK_PUBLISH,
                "A provider's disk could not be made ready, so the agent destroyed the whole \
                 container",
            ),
            Reason::Reconciliation if by_master => {
                (RECONCILE, "That is what the master's books say, which may lag behind the agent")
            }
            Reason::Reconciliation => {
                (REREGISTERED, "The agent re-registered, and did not have this task")
            }
            Reason::AgentDisconnected => (
                AGENT_LEFT,
                "The framework does not checkpoint, so the master wrote the task off when the \
                 agent's connection closed",
            ),
            Reason::AgentRemoved => (
                UNREACHABLE,
                "The master has removed the agent, and cannot know whether the task still runs",
            ),
            Reason::AgentRemovedByOperator => {
                (MARK_GONE, "An operator has declared that its agent will never return")
            }
            Reason::AgentReregistered => {
                (READMIT, "Its agent is back, so a task that was given up can come to life again")
            }
            Reason::AgentRestarted => {
                (RECOVER, "The agent restarted before it had handed the task to its executor")
            }
            Reason::ExecutorTerminated => {
                (TASK_ENDS, "The agent has no live executor for this task")
            }
            Reason::GcError => {
                (RUN, "The agent could not stop the deletion of a directory that the task needed")
            }
            Reason::TaskKilledDuringLaunch => {
                (AGENT_KILL, "The KILL arrived before the task had started")
            }
        },
    };
    s.slots.set("meaning", &meaning);
    s.slots.set("reason", &update.reason.map_or("", |reason| reason.as_str()));
    s.either("with", update.reason.is_some(), " {reason}", "");
    let is_well = matches!(
        update.state,
        TaskState::Staging
            | TaskState::Starting
            | TaskState::Running
            | TaskState::Finished
            | TaskState::Killed
    );
    (if is_well { plain } else { wrong })(
        site,
        "",
        "{Who} hears {state}{with} for {name}. {meaning}.",
    )
}

fn operation_status(s: &mut Scene, update: &OperationUpdate) -> Line {
    use OperationState::*;
    let state = update.status.state;
    let (site, meaning) = match state {
        Finished => {
            (OPERATION_STATUS, "This, and not an offer, is the proof that the owner applied it")
        }
        Failed => (
            OPERATION_STATUS,
            "The provider tried it and failed, so its result does not exist, whatever an offer may \
             show",
        ),
        Error => (ACCEPT, "The master refused it, so no agent ever saw it"),
        Dropped => (
            OPERATION_STATUS,
            "The owner did not run it or has no record of it, and nobody will try it again",
        ),
        Pending => (
            RECONCILE_OPERATIONS,
            "No result is known yet, and an operation that was lost looks just like a slow one",
        ),
        Unreachable => (
            UNREACHABLE,
            "The master has lost touch with the agent, which may or may not have applied it",
        ),
        GoneByOperator => (MARK_GONE, "An operator has declared that its owner will never return"),
        Recovering => (
            RECONCILE_OPERATIONS,
            "Its agent or provider is expected back, so the scheduler has to ask again later",
        ),
        Unknown => (
            RECONCILE_OPERATIONS,
            "That can mean that it never arrived, was refused, or ended and was acknowledged",
        ),
    };
    s.slots.set("meaning", &meaning);
    let is_well = matches!(state, Finished | Pending | Recovering | Unknown);
    (if is_well { plain } else { wrong })(site, "", "{Who} hears {state} for {name}. {meaning}.")
}
