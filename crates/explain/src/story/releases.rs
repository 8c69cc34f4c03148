//! Steps that go as they do because of the release.

use offerlab_model::{Actor, Call, Crash, Difference, Fact, Message, Release};

use super::line::{Line, injected, plain, wrong};
use super::scene::Scene;
use super::source::*;
use super::{SourceLink, Why};
use crate::release::{title, words};

/// The difference that weighs most in the step. Those of every ordinary step come last.
pub(super) fn cause(s: &Scene) -> Option<Difference> {
    use Difference::*;
    if s.now.step.is_none() {
        let lacks_providers = s.before.design().has(NoProviders);
        return s.before.providers().next().filter(|_| lacks_providers).map(|_| NoProviders);
    }
    let causes = collect!(s.all, Fact::Because(difference) => *difference);
    let is_routine = |it: &Difference| matches!(it, WholeSets | StoresNoOperations | DriverForgets);
    let is_fatal = has!(s.own, Fact::Crashed(crash) if crash.is_abort());
    match is_fatal {
        true => find!(s.own.iter().rev().copied().collect::<Vec<_>>(), Fact::Because(it) => *it),
        false => causes.into_iter().min_by_key(is_routine),
    }
}

/// The step's first sentence, and in place of its reason that of the release.
pub(super) fn why(s: &Scene, line: Line, release: Release, cause: Difference) -> Why {
    let (words, what) = (words(cause), line.why.split_inclusive(". ").next().unwrap_or_default());
    let (what, on) = (s.slots.fill(what.trim_end()), title(release));
    Why {
        text: format!("{what} On {on}, {} ({}).", words.what, words.change_after(release, cause)),
        actor: s.actor,
        source: Some(SourceLink { function: words.ticket, url: words.url() }),
        topic: Topic::Releases,
    }
}

/// A telling for a step whose usual first sentence would be false.
pub(super) fn retell(s: &mut Scene) -> Option<Line> {
    use Difference::*;
    let crash = find!(s.own, Fact::Crashed(crash) => crash);
    Some(match (cause(s)?, s.message.map(|(_, message)| message)) {
        (StoresNoOperations | StoresBeforeVolumes, _)
            if matches!(crash, Some(Crash::Checkpoint(_))) =>
        {
            injected(CHECKPOINT, "dies while storing", "{Who} died while it stored its resources.")
        }
        _ if crash.is_some() => return None,
        (IgnoresUnknownStatuses, _) => plain(
            OPERATION_STATUS,
            "ignores it",
            "The master has no record of {name}, and ignored its status.",
        ),
        (StoresBeforeVolumes, None) => injected(
            CHECKPOINT,
            "volumes break",
            "From now on {who} cannot make or remove the directory of a volume.",
        ),
        (CallsOvertakeAccept, Some(Message::Call(call))) => return overtaking(s, call),
        (AgentKeepsProviders, _) if matches!(s.actor, Actor::Provider(_)) => injected(
            PROVIDER_LINK,
            "loses its connection",
            "{Who} lost its connection to its agent.",
        ),
        (ReconcilesInResponse, _) if !s.sent.is_empty() => plain(
            RECONCILE_OPERATIONS,
            "answers in its response",
            "The master answered from its own books.",
        ),
        (ReviveClearsEveryRole, _) => plain(
            REVIVE,
            "clears every filter",
            "The master lifted the suppression that {from} named, and cleared all its filters.",
        ),
        (SilentOnLostAgent | ShutsDownReturningTasks | ResendsNoTaskStates, _) => {
            let agent = find!(s.own,
                Fact::AgentRemoved { agent, .. } | Fact::AgentRegistered { agent, .. } => agent)?;
            s.slots.set("agent", agent);
            match has!(s.own, Fact::AgentRemoved { .. }) {
                true => wrong(UNREACHABLE, "removes {agent}", "The master removed agent {agent}."),
                false => plain(READMIT, "takes it back", "The master took agent {agent} back."),
            }
        }
        _ => return None,
    })
}

fn overtaking(s: &mut Scene, call: &Call) -> Option<Line> {
    if matches!(call, Call::Accept(_)) {
        s.slots.list("tasks", &collect!(s.own, Fact::KilledEarly { task, .. } => task.id));
        return Some(wrong(
            ACCEPT,
            "does not launch {tasks}",
            "The master went on with the ACCEPT, and left out {tasks} because of the KILL.",
        ));
    }
    let then = match call {
        Call::Kill(_) if has!(s.sent, Message::TaskUpdate(it) if it.state.is_terminal()) => {
            ", and answered at once"
        }
        Call::Revive(_) => ", so the filter of that ACCEPT will undo it",
        Call::Teardown => ", so nothing in that ACCEPT will run",
        _ => "",
    };
    s.slots.phrase("then", then);
    Some(wrong(
        CHECK_OFFERS,
        "takes it ahead of the ACCEPT",
        "The master took {msg} before it had finished the ACCEPT in front of it{then}.",
    ))
}
