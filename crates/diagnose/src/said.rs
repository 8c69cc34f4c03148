//! What one line of a log says. Nothing is copied or interned, since most lines are not kept.

mod agent;
mod master;

use offerlab_model::{OperationState, OperationType, TaskState};

use crate::glog::Glog;

/// Whose log a line belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Master,
    Agent,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Said<'a> {
    // Either.
    Started,
    Aborted(&'a str),
    /// With the agent's own resources, where the line has them.
    Registered(Option<&'a str>),
    Reregistered,
    OperationStatus {
        id: &'a str,
        uuid: &'a str,
        state: OperationState,
    },
    TaskStatus {
        task: &'a str,
        state: TaskState,
    },
    Kill(&'a str),
    /// Asked about the operation, its owner answers that it does not know it.
    Disowned {
        uuid: &'a str,
    },

    // The master.
    Subscribing {
        name: &'a str,
        checkpoints: bool,
        capabilities: &'a str,
    },
    FrameworkAdded,
    FrameworkTimedOut,
    /// With its id.
    FrameworkLeft(&'a str),
    FrameworkRemoved(&'a str),
    /// An operator asks for an operation. The line has neither its agent nor its resources.
    Requested(OperationType),
    MarkedGone,
    NotCheckpointing,
    Disconnected,
    Unreachable(&'a str),
    /// The agent's total after a report of its own, unless that brought no news.
    Reported(Option<&'a str>),
    Accept,
    InvalidOffers(&'a str),
    /// `detail` starts with the resources.
    Operation {
        kind: OperationType,
        detail: &'a str,
    },
    Refused {
        kind: &'a str,
        why: &'a str,
    },
    Sent {
        id: &'a str,
        uuid: &'a str,
    },
    /// Every reservation and volume, which is how an old master sends an operation.
    SentWholeSet(&'a str),
    Acknowledged {
        uuid: &'a str,
    },
    /// The agent's report lacks the operation, so the master asks about it.
    Asked {
        uuid: &'a str,
    },
    ExecutorAdded {
        id: &'a str,
        resources: &'a str,
    },
    TaskAdded {
        task: &'a str,
        resources: &'a str,
    },
    Launched {
        task: &'a str,
        resources: &'a str,
    },
    /// The ids have commas between them.
    GroupLaunched(&'a str),
    /// A status that the master makes itself.
    Verdict {
        task: &'a str,
        state: TaskState,
        why: &'a str,
    },
    /// The agent has come back without the task.
    Missing(&'a str),

    // An agent.
    Configured(&'a str),
    Checkpointed {
        before: &'a str,
        after: &'a str,
    },
    ProviderState {
        provider: &'a str,
        total: &'a str,
    },
    ProviderLeft(&'a str),
    /// The ids have commas between them.
    Assigned(&'a str),
    Admitted(&'a str),
    UnknownResource {
        resource: &'a str,
    },
}

impl<'a> Said<'a> {
    pub(crate) fn read(line: &Glog<'a>) -> Option<(Side, Self)> {
        let (side, read): (_, fn(&'a str) -> Option<Self>) = match line.source {
            "master.cpp" | "hierarchical.cpp" => (Side::Master, master::read),
            "slave.cpp" => (Side::Agent, agent::read),
            // An agent has this file too, so an abort there says nothing of the master.
            "http.cpp" => return Some((Side::Master, master::operator_call(line.message)?)),
            _ => return None,
        };
        let said =
            if line.level == b'F' { Some(Self::Aborted(line.message)) } else { read(line.message) };
        Some((side, said?))
    }

    /// The tasks that it names.
    pub(crate) fn tasks(self) -> impl Iterator<Item = &'a str> {
        use Said::*;
        let (one, list) = match self {
            Kill(task) | Missing(task) => (task, ""),
            TaskStatus { task, .. } | TaskAdded { task, .. } | Launched { task, .. } => (task, ""),
            Verdict { task, .. } => (task, ""),
            GroupLaunched(list) | Assigned(list) | Admitted(list) => ("", list),
            _ => ("", ""),
        };
        std::iter::once(one).chain(list.split(", ")).filter(|task| !task.is_empty())
    }

    pub(crate) fn uuid(self) -> Option<&'a str> {
        use Said::*;
        match self {
            Sent { uuid, .. } | OperationStatus { uuid, .. } => Some(uuid),
            Acknowledged { uuid } | Asked { uuid } | Disowned { uuid } => Some(uuid),
            _ => None,
        }
    }
}

/// The id of the agent that a message of the master's names.
pub(crate) fn agent_of(message: &str) -> Option<&str> {
    let is_id = |word: &&str| word.rsplit_once("-S").is_some_and(|(_, n)| n.parse::<u64>().is_ok());
    let words = message.rmatch_indices("gent ").map(|(at, lead)| word(&message[at + lead.len()..]));
    words.map(|word| word.trim_matches('\'')).find(is_id)
}

/// The host that a message of the master's gives for its agent.
pub(crate) fn host_of(message: &str) -> Option<&str> {
    between(after(message, " at slave(")?, " (", ")")
}

pub(crate) fn framework_of(message: &str) -> Option<&str> {
    message
        .strip_prefix("Framework ")
        .filter(|it| it.ends_with(" disconnected"))
        .or(after(message, " framework "))
        .map(word)
}

pub(crate) fn framework_name_of(message: &str) -> Option<&str> {
    let (_, rest) = after(message, " framework ")?.split_once(' ')?;
    Some(rest.strip_prefix('(')?.split_once(')')?.0)
}

fn word(text: &str) -> &str {
    text.split([' ', ':', ';']).next().unwrap_or_default()
}

pub(crate) fn after<'a>(text: &'a str, lead: &str) -> Option<&'a str> {
    text.split_once(lead).map(|(_, rest)| rest)
}

pub(crate) fn between<'a>(text: &'a str, lead: &str, end: &str) -> Option<&'a str> {
    after(text, lead)?.split_once(end).map(|(inside, _)| inside)
}

/// From `TASK_FAILED (…) for task t1 of framework …`.
fn task_status(text: &str) -> Option<(&str, TaskState)> {
    let task = between(text, " for task ", " of framework ")?;
    let task = task.split_once(" in health state ").map_or(task, |(task, _)| task);
    Some((task, TaskState::from_name(word(text))?))
}

/// From `'r1' (uuid: …) … status update state: OPERATION_FAILED)`.
fn operation_status(text: &str) -> Option<Said<'_>> {
    Some(Said::OperationStatus {
        id: between(text, "'", "' (uuid").unwrap_or_default(),
        uuid: between(text, "(uuid: ", ")")?,
        state: OperationState::from_name(between(text, "status update state: ", ")")?)?,
    })
}

/// How a kind of message begins, and what reads the rest of it.
type Form<'a> = (&'static str, fn(&'a str) -> Option<Said<'a>>);

fn first_form<'a>(forms: &[Form<'a>], message: &'a str) -> Option<Said<'a>> {
    forms.iter().find_map(|(opening, read)| read(message.strip_prefix(opening)?))
}
