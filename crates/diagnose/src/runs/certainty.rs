//! Which of the things that every run has are safe to state.
//!
//! The runs have the fewest faults, and the truth may have one more. So what they share is stated
//! only if one more fault could not well have written the same lines.

use offerlab_model::{Actor, Operation};

use crate::evidence::{Evidence, LoggedCall, Mark};
use crate::search::{Happening, Parcel};

pub(super) fn is_doubtful(happening: Happening, evidence: &Evidence) -> bool {
    use Happening::*;
    let is_killed = |name| {
        evidence.has(|it| matches!(it, Mark::Call(LoggedCall::Kill(task)) if task.id == name))
    };
    let is_on_provider = |name| {
        let is_it = |it: &Operation| {
            it.name == name && !it.operation_type().is_launch() && it.provider().is_some()
        };
        evidence.has(|mark| matches!(mark, Mark::Call(call) if call.operations().iter().any(is_it)))
    };
    let is_settled =
        |name| evidence.master.has(|mark| matches!(*mark, Mark::Operation(it, _) if it == name));
    match happening {
        // Neither log says why a provider failed.
        ProviderLacksInput(_) => true,
        // What an agent misses may have gone wrong before its lines begin.
        Lost(Parcel::Work(_), _) if !evidence.is_whole && !evidence.master.is_watched => true,
        // An agent passes an operation on to its provider without a line.
        Lost(Parcel::Work(name), Actor::Agent(_)) if is_on_provider(name) => true,
        // The master has had one, and whether there were more depends on when it was acknowledged.
        Lost(Parcel::Status(name), _) if is_settled(name) => true,
        _ if evidence.agent.is_watched => false,
        // A master sees them all as the same disconnection.
        LinkBreaks(_) | AgentDies(_) | CheckpointFails(..) => true,
        AbortsOn(actor, _) => actor != Actor::Master,
        AbortsOnAcknowledgement(_) => true,
        // Only the agent logs that it sent one, which may hang on why it disconnected.
        Lost(Parcel::Report(_) | Parcel::Other(_), _) => true,
        // Only the agent logs why it drops a launch, or that it had the launch at all.
        StaleLaunch(_) | UnstoredResources(_) => true,
        // A lost message looks like a lost answer.
        Lost(Parcel::Work(name), _) => !evidence.has_news_of(name),
        Lost(Parcel::Kill(name) | Parcel::Status(name), _) => is_killed(name),
        // Where the master had to ask, OPERATION_DROPPED may also mean that the operation was lost.
        StaleOperation(name) => evidence.asked_about.contains(&name),
        _ => false,
    }
}
