//! Messages and calls that had no effect, or went no further.

use offerlab_model::{Actor, Call, Fact, Ignored, Message};
use offerlab_resources::is_valid_role;

use super::line::{Line, quiet, wrong};
use super::scene::Scene;
use super::source::*;

pub(super) fn tell(s: &mut Scene) -> Option<Line> {
    let why = find!(s.own, Fact::Ignored(why) => *why)?;
    let (link, message) = s.message?;
    let at_master = s.actor == Actor::Master;
    let is_call = matches!(message, Message::Call(_));
    let is_reliable = message.status_uuid().is_some();
    s.either(
        "again",
        is_reliable,
        "It is sent again until someone acknowledges it",
        "Nobody will send it again",
    );
    Some(match why {
        Ignored::FrameworkNotSubscribed if is_call => wrong(
            CALL,
            "refuses: not subscribed",
            "The master does not count {from} as subscribed, so it refused {msg} with an HTTP \
             error. Nothing in the call ran.",
        ),
        Ignored::FrameworkNotSubscribed => wrong(
            CALL,
            "cannot tell the scheduler",
            "The master could not pass {msg} on, because the scheduler is not connected. {again}.",
        ),
        Ignored::UnknownCall => wrong(
            CALL,
            "refuses: no such call",
            "The master answered {msg} with an HTTP error, and changed nothing. It has no such call.",
        ),
        Ignored::BadRole(role)
            if is_valid_role(&role)
                && matches!(s.message, Some((_, Message::Call(Call::UpdateFramework { roles, .. }))) if roles.contains(&role)) =>
        {
            s.slots.set("role", &role);
            wrong(
                SUPPRESS,
                "ignores it: no MULTI_ROLE",
                "Without the capability MULTI_ROLE a framework has one role, so it cannot add {role}. \
                 The master discarded the whole {msg}.",
            )
        }
        Ignored::BadRole(role) => {
            s.slots.set("role", &role);
            wrong(
                SUPPRESS,
                "ignores it: bad role",
                "Role {role} is invalid or is not one of the framework's own, so the master \
                 discarded the whole {msg}. No event tells the scheduler.",
            )
        }
        Ignored::UnknownOffer(offer) => {
            s.slots.set("offer", &s.names.of(offer));
            quiet(
                DECLINE,
                "knows no {offer}",
                "Offer {offer} is no longer outstanding, so the master had nothing to take back \
                 and set no filter. The scheduler is not told.",
            )
        }
        Ignored::AgentNotRegistered if is_call => wrong(
            ACKNOWLEDGE_TASK,
            "discards it",
            "The master discarded {msg}, because the agent that it names is not registered. The \
             scheduler is not told.",
        ),
        Ignored::AgentNotRegistered if at_master => wrong(
            REGISTER,
            "discards it",
            "The master discarded {msg}, because it does not count {from} as registered. The agent \
             has to register again before it is heard.",
        ),
        Ignored::AgentNotRegistered if matches!(message, Message::ShutdownFramework(_)) => wrong(
            SHUTDOWN_FRAMEWORK,
            "ignores it: not registered",
            "{Who} is not registered just now, so it ignored the order to stop the tasks of \
             {name}.",
        ),
        Ignored::AgentNotRegistered if matches!(message, Message::AcknowledgeTask { .. }) => quiet(
            AGENT_ACKNOWLEDGE_TASK,
            "ignores it: not registered",
            "{Who} is not registered just now, so it ignored the acknowledgement. It will send the \
             status of {name} again once it is.",
        ),
        Ignored::AgentNotRegistered => wrong(
            RELAY,
            "cannot pass it on",
            "{Who} is not registered with the master just now, so it passed nothing on after \
             {msg}. {again}.",
        ),
        Ignored::AgentDisconnected if message.is_acknowledgement() => wrong(
            ACKNOWLEDGE_TASK,
            "discards it",
            "The master discarded {msg}, because the agent is disconnected. The status will be \
             sent again once the agent is back.",
        ),
        Ignored::AgentDisconnected => wrong(
            KILL,
            "keeps it for later",
            "The agent of task {name} is disconnected, so the master could not send the KILL. It \
             will if the agent re-registers with that task.",
        ),
        Ignored::AgentsRecovering => wrong(
            RECONCILE,
            "does not answer",
            "After a failover, the master says nothing about a task that it does not know while \
             its agent may yet return. The scheduler has to ask again.",
        ),
        Ignored::WrongAgent => wrong(
            KILL,
            "ignores it: wrong agent",
            "The KILL names another agent than the one that has task {name}, so the master ignored \
             it. The scheduler is not told.",
        ),
        Ignored::NothingChanged if at_master => quiet(
            UPDATE_AGENT,
            "sees nothing new",
            "The master found no new <version, >total or operation in this report from {from}. So it \
             changed nothing and rescinded nothing.",
        ),
        Ignored::NothingChanged if matches!(message, Message::Kill(_)) => quiet(
            AGENT_KILL,
            "ignores it: already ending",
            "Task {name} has ended or its executor is being shut down, so {who} ignored the KILL.",
        ),
        Ignored::NothingChanged => {
            quiet(PROVIDER_LINK, "ignores it", "{Who} was not waiting for {msg}, and ignored it.")
        }
        Ignored::NothingTracked => quiet(
            RECONCILE,
            "has nothing to report",
            "The master tracks nothing that this {msg} asks about, so it sends no answer at all. \
             The scheduler cannot tell that from a lost call.",
        ),
        Ignored::NoOperationId => quiet(
            OPERATION_STATUS,
            "tells nobody: no id",
            "Operation {name} was sent without an id, so the master keeps {state} to itself. No \
             scheduler will hear how it ended.",
        ),
        Ignored::AwaitingFramework => quiet(
            OPERATION_STATUS,
            "waits for the framework",
            "The framework that sent {name} has not subscribed to this master. The master leaves \
             {state} unacknowledged for up to 10 minutes, in case it returns.",
        ),
        Ignored::UnknownOperation if is_call => quiet(
            ACKNOWLEDGE,
            "knows no {name}",
            "The master has no record of {name}, so the acknowledgement goes no further. If the \
             owner still holds the status, it will keep sending it.",
        ),
        Ignored::UnknownOperation if at_master => quiet(
            OPERATION_STATUS,
            "knows no {name}",
            "The master has no record of {name}, and the status names no framework to pass it to. \
             It is discarded without an acknowledgement.",
        ),
        Ignored::UnknownOperation => wrong(
            AGENT_ACKNOWLEDGE,
            "knows no {name}",
            "{Who} has no record of {name}, so it discarded the acknowledgement. A provider that \
             still holds that status will keep sending it.",
        ),
        Ignored::UnknownStatus => quiet(
            ACKNOWLEDGE,
            "ignores it",
            "This acknowledgement matches no status of {name} that {who} is waiting on, so it was \
             ignored.",
        ),
        Ignored::UnknownFramework if at_master => quiet(
            OPERATION_STATUS,
            "tells nobody",
            "The framework that sent {name} is gone, so nobody hears of {state}. The master closes \
             the operation itself.",
        ),
        Ignored::UnknownFramework => quiet(
            AGENT_KILL,
            "ignores it",
            "{Who} runs nothing for this framework, so it ignored {msg}. It does not remember \
             that, so a launch that arrives later still runs.",
        ),
        Ignored::UnknownExecutor => quiet(
            EXECUTOR_EXITED,
            "knows no {name}",
            "The master has no executor {name} on its books, so there is nothing to free.",
        ),
        Ignored::UnknownPublish => quiet(
            ASK_PUBLISH,
            "no longer needs it",
            "No launch on {who} is waiting for this answer any more, so it was ignored.",
        ),
        Ignored::KnownOperation => quiet(
            AGENT_RECONCILE,
            "says nothing",
            "{Who} has a record of what it was asked about, and in that case it does not answer. \
             The operation's own status will follow.",
        ),
        Ignored::ProviderNotSubscribed if link.from == Actor::Master => wrong(
            PROVIDER_LINK,
            "cannot pass it on",
            "{Who} could not pass {msg} on, because the provider is not subscribed. Nobody is told.",
        ),
        Ignored::ProviderNotSubscribed | Ignored::ProviderGone => {
            s.slots.set("provider", &link.from);
            wrong(
                PROVIDER_LINK,
                "refuses: not subscribed",
                "{Who} does not count {provider} as subscribed, so it refused {msg}.",
            )
        }
    })
}
