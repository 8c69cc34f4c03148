//! An agent hears from the master or from one of its providers.

use offerlab_model::{
    Actor, Fact, Message, OperationState, OperationUpdate, ProviderReport, Submission, Version,
};
use offerlab_resources::Name;

use super::line::{Line, plain, quiet, wrong};
use super::scene::Scene;
use super::source::*;
use super::{belief, ignored, launch, provider};

pub(super) fn receives(s: &mut Scene, agent: Name, from: Actor, message: &Message) -> Line {
    s.slots.set("sender", &from);
    match message {
        Message::UpdateFramework(_) => return updates_framework(s),
        Message::Launch(_) => return launch::arrives(s),
        Message::ReconcileOperations { .. } if !s.sent.is_empty() => return reconciles(s),
        Message::Published { ok, .. } if !s.sent.is_empty() || !has!(s.own, Fact::Ignored(_)) => {
            return launch::published(s, *ok);
        }
        _ => {}
    }
    if let Some(line) = ignored::tell(s) {
        return line;
    }
    match message {
        Message::ApplyOperation { submission, version } => applies(s, agent, submission, *version),
        Message::OperationUpdate(update) => relays(s, update),
        Message::UpdateState(report) => overwrites(s, report),
        Message::Kill(_) => launch::killed(s),
        Message::Subscribe => plain(
            PROVIDER_LINK,
            "tracks {sender}",
            "{Who} accepted {from}. It counts none of that provider's resources until an \
             UPDATE_STATE brings its total< and version>.",
        ),
        Message::AcknowledgeOperation { provider: Some(_), .. } => quiet(
            AGENT_ACKNOWLEDGE,
            "passes it on",
            "{Who} passed the acknowledgement for {name} on to the provider. It deletes its own \
             record of an operation that has ended, without waiting.",
        ),
        Message::AcknowledgeOperation { .. } => quiet(
            AGENT_ACKNOWLEDGE,
            "forgets {name}",
            "{Who} now knows that the status of {name} has arrived. It stops sending it, and keeps \
             only the operation's result.",
        ),
        Message::AcknowledgeTask { .. } => {
            s.either(
                "next",
                s.sent.is_empty(),
                "",
                " It sends that task's next status, which was waiting behind it.",
            );
            quiet(
                AGENT_ACKNOWLEDGE_TASK,
                "stops resending",
                "{Who} now knows that the status of {name} has arrived, and stops sending \
                 it.{next}",
            )
        }
        Message::Registered { again, .. } => {
            let reports = has!(s.sent, Message::UpdateAgent(_));
            if !reports && launch::changed(s) {
                wrong(
                    REREGISTERED,
                    "drops {tasks}",
                    "The master asked about task {tasks}, which {who} does not have, so the agent \
                     reports {state}.",
                )
            } else if !reports {
                plain(
                    if *again { REREGISTERED } else { REGISTERED },
                    "is registered",
                    "{Who} is registered, so it sends any statuses that it held back.",
                )
            } else if launch::changed(s) {
                wrong(
                    REREGISTERED,
                    "drops {tasks}",
                    "The master asked about task {tasks}, which {who} does not have, so the agent \
                     reports {state}. It also sends its <versions and >operations, for the master to \
                     compare.",
                )
            } else {
                plain(
                    if *again { REREGISTERED } else { REGISTERED },
                    "reports its state",
                    "{Who} is registered, so it reports its <versions and >operations. It also sends \
                     any statuses that it held back, and starts any provider that is not running.",
                )
            }
        }
        Message::Ping { .. } if has!(s.own, Fact::LostMaster) => plain(
            PING,
            "re-registers",
            "This ping says that the master counts {who} as disconnected. The agent had not \
             noticed, and now registers again.",
        ),
        Message::Ping { .. } => quiet(
            PING,
            "",
            "A ping from the master reached {who}, and changed nothing that it believes.",
        ),
        Message::ShutdownFramework(_) => plain(
            SHUTDOWN_FRAMEWORK,
            "stops the tasks of {name}",
            "Framework {name} has been removed, so {who} stopped its tasks and sends no status for \
             them. Its reservations and volumes stay.",
        ),
        _ => quiet(AGENT_RECONCILE, "", "{Who} found nothing in {msg} to act on."),
    }
}

fn updates_framework(s: &mut Scene) -> Line {
    if has!(s.own, Fact::Armed(_)) {
        quiet(
            AGENT_UPDATE_FRAMEWORK,
            "resends task statuses",
            "{Who} heard about framework {name}, and resends every unacknowledged task status at \
             once. The statuses of operations still wait for their timers.",
        )
    } else {
        quiet(
            AGENT_UPDATE_FRAMEWORK,
            "",
            "{Who} heard about framework {name}, and has no task status that it can resend now.",
        )
    }
}

fn applies(s: &mut Scene, agent: Name, submission: &Submission, stamped: Version) -> Line {
    let Some(provider) = submission.provider else {
        s.either(
            "then",
            s.sent.is_empty(),
            "It holds OPERATION_FINISHED back until it has registered again",
            "The master learns that only when OPERATION_FINISHED arrives",
        );
        return plain(
            APPLY,
            "applies {name} and stores it",
            "{Who} applied {op} and wrote the result to disk, which makes it real: the agent is \
             the owner of the {amount}. {then}.",
        );
    };
    let memory = s.before.agent(agent).and_then(|agent| agent.memory.as_ref());
    let versions = s.before.design().versions;
    let current = memory.and_then(|memory| memory.version_for(Some(provider), versions));
    let is_fresh =
        current.map_or(s.slots.lacks_versions, |current| versions.accepts(stamped, current));
    if !submission.operation.is_speculative() {
        quiet(
            APPLY,
            "passes it on",
            "{Who} passed {op} on to {owner}. Only the provider knows what it will produce, so the \
             agent's copy stays as it is.",
        )
    } else if !is_fresh {
        s.slots.set("stamp", &s.names.of(stamped));
        wrong(
            APPLY,
            "speculates with no version check",
            "{Op} carries version {stamp}, which {who} knows to be out of date, but an agent never \
             checks that. It applied {name} to its copy and passed it on, and only {owner} will \
             compare versions.",
        )
    } else {
        plain(
            APPLY,
            "speculates {name}, passes it on",
            "{Who} applied {op} to its own copy and passed it on, with no wait for an answer. Only \
             {owner}, which owns the {amount}, can make it real.",
        )
    }
}

fn relays(s: &mut Scene, update: &OperationUpdate) -> Line {
    let submission = find!(s.own, Fact::Recorded { submission, .. } => submission);
    let speculative = submission.map(|one| one.operation.is_speculative());
    match (speculative, update.status.state) {
        (None, _) => quiet(
            RELAY,
            "passes it on",
            "{Who} has no record of {name}, but passed {state} on to the master all the same.",
        ),
        (Some(false), OperationState::Finished) => plain(
            RELAY,
            "applies {name}, passes it on",
            "{Who} took the result of {name} from {from}, and passed {state} on. This kind of \
             operation is never speculated, so its copy changes only on the provider's word.",
        ),
        (_, OperationState::Finished) => plain(
            RELAY,
            "confirms {name}, passes it on",
            "{Who} noted {state} for {name} and passed it on to the master. Its copy does not \
             change, because it applied {name} in advance.",
        ),
        (Some(false), _) => quiet(
            RELAY,
            "passes it on",
            "{Who} noted {state} for {name} and passed it on to the master. Nothing was \
             speculated, so there is nothing to undo.",
        ),
        _ => plain(
            FROM_PROVIDER,
            "passes it on, undoes nothing",
            "{Who} noted {state} for {name} and passed it on to the master. A status undoes no \
             speculation: only an UPDATE_STATE from {sender} does.",
        ),
    }
}

fn overwrites(s: &mut Scene, report: &ProviderReport) -> Line {
    s.slots.set("new", &s.names.of(report.version));
    s.amount(&report.total);
    s.either(
        "tells",
        s.sent.is_empty(),
        "will tell the master once it is registered",
        "tells the master",
    );
    match find!(s.own, Fact::Overwrote { before, after, .. } => (before, after)) {
        Some((before, after)) if belief::rolls_back(s, before, after) => plain(
            FROM_PROVIDER,
            "overwrites its copy: rolled back",
            "{Who} replaced its copy with the total that {sender} reports, which rolls back the \
             {kind} of {undone}. It {tells}, and will drop a launch that uses {sender} and does \
             not carry {new}.",
        ),
        Some((before, after)) if before != after => plain(
            FROM_PROVIDER,
            "overwrites its copy",
            "{Who} replaced its copy with the total that {sender} reports at version {new}: \
             {amount}. It {tells}.",
        ),
        _ => plain(
            FROM_PROVIDER,
            "takes version {new}",
            "The total of {from} is unchanged, but its version is now {new}. {Who} {tells}, and \
             will drop a launch that uses {sender} and carries an older one.",
        ),
    }
}

fn reconciles(s: &mut Scene) -> Line {
    if let Some(line) = provider::disowns(s, AGENT_RECONCILE) {
        return line;
    }
    match find!(s.sent, answer @ Message::OperationUpdate(_) => answer) {
        Some(answer) => {
            s.about(answer);
            quiet(
                AGENT_RECONCILE,
                "answers",
                "{Who} answered {state} for {name} from its own records, without asking a \
                 provider.",
            )
        }
        None => quiet(
            AGENT_RECONCILE,
            "asks the provider",
            "The question is about a provider's operation, so {who} passed it on to that provider.",
        ),
    }
}
