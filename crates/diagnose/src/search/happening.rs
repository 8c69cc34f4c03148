//! The faults and effects by which one explanation differs from another.

use offerlab_model::{
    Actor, Crash, DropCause, Event, Fact, FailCause, Launch, LaunchRejection, Link, Message,
};
use offerlab_resources::Name;

use crate::survey::Cite;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Happening {
    // Faults. The line is the one that shows it.
    LinkBreaks(Cite),
    AgentDies(Cite),
    CheckpointFails(Name, Cite),
    MasterRestarts(Cite),
    Redetects(Cite),
    Partition(Cite),
    ProviderFails(Name),
    /// Its resources change by themselves, as the line shows, or only its version does.
    ProviderChanges(Option<Cite>),
    ProviderLeaves(Cite),
    TaskFails(Name),
    SchedulerLeaves(Name, Cite),
    /// A fault, or the effect of one.
    Lost(Parcel, Actor),

    // No faults, but they bear on the rest.
    SchedulerFailsOver(Name, Cite),
    MarkedGone(Cite),

    // Effects.
    /// The actor aborts on this operation, whose input it lacks.
    AbortsOn(Actor, Name),
    /// The agent aborts when a status of this operation is acknowledged, since it holds none.
    AbortsOnAcknowledgement(Name),
    StaleOperation(Name),
    ProviderLacksInput(Name),
    StaleLaunch(Name),
    UnstoredResources(Name),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Parcel {
    Work(Name),
    Kill(Name),
    Status(Name),
    /// With how many the master had taken before.
    Report(usize),
    Other(&'static str),
}

/// A launch goes by the first of its tasks' names.
pub(super) fn name_of(launch: &Launch) -> Name {
    launch.tasks.iter().map(|task| task.key.id).min().unwrap_or(Name::new(""))
}

impl Parcel {
    /// A status names its operation only by uuid, so the caller gives the name if it can.
    pub(super) fn of(
        link: Link,
        message: &Message,
        operation: Option<Name>,
        reports: usize,
    ) -> Self {
        match (message, operation) {
            (
                Message::ApplyOperation { submission, .. }
                | Message::CheckpointResources { cause: Some(submission), .. },
                _,
            ) => Self::Work(submission.operation.name),
            (Message::Launch(launch), _) => Self::Work(name_of(launch)),
            (Message::Kill(task), _) => Self::Kill(task.id),
            (Message::TaskUpdate(update), _) => Self::Status(update.task.id),
            (Message::OperationUpdate(_), Some(name)) => Self::Status(name),
            (Message::UpdateAgent(_), _) => Self::Report(reports),
            _ => Self::Other(message.wire_name(link)),
        }
    }
}

impl Happening {
    pub(super) fn lost_work(fact: &Fact) -> Option<Self> {
        let Fact::Lost { link, message } = fact else { return None };
        let parcel = Parcel::of(*link, message, None, 0);
        matches!(parcel, Parcel::Work(_)).then_some(Self::Lost(parcel, link.to))
    }

    pub(super) fn effect(Event { actor, fact }: &Event) -> Option<Self> {
        Some(match fact {
            Fact::Crashed(Crash::MissingInput { submission, .. }) => {
                Self::AbortsOn(*actor, submission.operation.name)
            }
            Fact::Crashed(Crash::NoStatusHistory(submission)) => {
                Self::AbortsOnAcknowledgement(submission.operation.name)
            }
            Fact::Dropped { submission, cause: DropCause::VersionMismatch { .. } } => {
                Self::StaleOperation(submission.operation.name)
            }
            Fact::Failed { submission, cause: FailCause::MissingInput(_) } => {
                Self::ProviderLacksInput(submission.operation.name)
            }
            Fact::LaunchRejected { launch, cause: LaunchRejection::VersionMismatch { .. } } => {
                Self::StaleLaunch(name_of(launch))
            }
            Fact::LaunchRejected { launch, cause: LaunchRejection::NotCheckpointed(_) } => {
                Self::UnstoredResources(name_of(launch))
            }
            _ => return None,
        })
    }
}
