//! What the `check` lines of a scenario ask of a search.

use std::fmt::{self, Display, Formatter};

use offerlab_model::named_enum;

use crate::Condition;

named_enum!(
    /// First those of a scheduler, then those of Mesos.
    Property {
        NotStuck = "not-stuck",
        NoLeak = "no-leak",
        NoDoubleReservation = "no-double-reservation",
        NoVolumeLost = "no-volume-lost",
        NotStarved = "not-starved",
        OneTaskPerVolume = "one-task-per-volume",
        NoExtraTask = "no-extra-task",
        SameVolume = "same-volume",
        TasksUseStoredResources = "tasks-use-stored-resources",
        LaunchFollowsOperations = "launch-follows-operations",
        TasksFitReservations = "tasks-fit-reservations",
        FinishedMeansStored = "finished-means-stored",
        AppliedOnce = "applied-once",
        FailedStaysFailed = "failed-stays-failed",
        NoStaleOperation = "no-stale-operation",
        NoAgentAbort = "no-agent-abort",
        ProviderTotalsAgree = "provider-totals-agree",
        AgentTotalsAgree = "agent-totals-agree",
        LaunchesKeepOrder = "launches-keep-order",
        OffersAreReal = "offers-are-real",
        SuppressionSurvives = "suppression-survives",
        NoNeedlessDrop = "no-needless-drop",
        OperationsAnswered = "operations-answered",
        StatusesAcknowledged = "statuses-acknowledged",
        TasksAnswered = "tasks-answered",
    }
);

impl Property {
    pub const OF_SCHEDULER: &[Self] = Self::ALL.split_at(Self::TasksUseStoredResources as usize).0;
    pub const OF_MESOS: &[Self] = Self::ALL.split_at(Self::OF_SCHEDULER.len()).1;

    pub fn title(self) -> &'static str {
        match self {
            Self::NotStuck => "The scheduler never gets stuck",
            Self::NoLeak => "No reservation is leaked",
            Self::NoDoubleReservation => "Nothing is reserved twice",
            Self::NoVolumeLost => "No volume with data is destroyed",
            Self::NotStarved => "Its own filter or suppression never starves it",
            Self::OneTaskPerVolume => "No two tasks run on one volume",
            Self::NoExtraTask => "No more tasks run than there are instances",
            Self::SameVolume => "A relaunch returns to its own volume",
            Self::TasksUseStoredResources => "No task starts without its reservation",
            Self::LaunchFollowsOperations => "A task starts only after the operations it builds on",
            Self::TasksFitReservations => "Tasks use no more of a reservation than exists",
            Self::FinishedMeansStored => "OPERATION_FINISHED means that the result is stored",
            Self::AppliedOnce => "No operation is applied twice",
            Self::FailedStaysFailed => "A dropped or failed operation has no effect",
            Self::NoStaleOperation => "A provider never runs a stale operation",
            Self::NoAgentAbort => "The agent aborts only on a storage fault",
            Self::ProviderTotalsAgree => "Master, agent and provider end up agreeing",
            Self::AgentTotalsAgree => "Master and agent end up agreeing",
            Self::LaunchesKeepOrder => "Launches keep their order, their groups and their kills",
            Self::OffersAreReal => "Offers hold only what really exists",
            Self::SuppressionSurvives => "Re-registering keeps roles suppressed",
            Self::NoNeedlessDrop => "A task is dropped only for a resource that is gone",
            Self::OperationsAnswered => "Every operation with an id gets a final status",
            Self::StatusesAcknowledged => "Every status is acknowledged in the end",
            Self::TasksAnswered => "Every task runs or is reported ended",
        }
    }
}

named_enum!(
    /// Every fault is of exactly one kind.
    FaultKind {
        Lost = "lost",
        Late = "late",
        Link = "link",
        Restart = "restart",
        Provider = "provider",
        Capacity = "capacity",
        Disk = "disk",
        Task = "task",
        Timer = "timer",
        Operator = "operator",
        Quirk = "quirk",
    }
);

named_enum!(Mode {
    Always = "always",
    Never = "never",
    Eventually = "eventually",
    Possible = "possible",
});

impl Mode {
    pub fn title(self) -> &'static str {
        match self {
            Self::Always => "Always",
            Self::Never => "Never",
            Self::Eventually => "Eventually",
            Self::Possible => "Can this happen",
        }
    }
}

/// At most `count` faults in one run, of these kinds together.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Allowance {
    pub count: u8,
    pub kinds: Vec<FaultKind>,
}

impl Allowance {
    /// No kind means any accident. What an operator does on purpose must be asked for by name.
    pub fn covers(&self, kind: FaultKind) -> bool {
        self.kinds.contains(&kind) || (self.kinds.is_empty() && kind != FaultKind::Operator)
    }

    /// Whether they share a kind, although neither has all the kinds of the other.
    pub(crate) fn crosses(&self, other: &Self) -> bool {
        let any = |own, others| {
            FaultKind::ALL.iter().any(|&k| (self.covers(k), other.covers(k)) == (own, others))
        };
        any(true, true) && any(true, false) && any(false, true)
    }
}

/// A property of the user's own.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Claim {
    pub mode: Mode,
    pub condition: Condition,
    /// The condition as written.
    pub text: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Plan {
    /// If there are none, the scheduler's count and those of Mesos are listed apart.
    pub properties: Vec<Property>,
    pub claims: Vec<Claim>,
    pub faults: Vec<Allowance>,
    pub retries: Option<u8>,
    /// Whether to list the ways in which an ACCEPT can end.
    pub endings: bool,
}

impl Plan {
    /// How many more retries than the search allows a scheduler may take to recover.
    pub const SPARE_RETRIES: usize = 2;
    const DEFAULT_RETRIES: u8 = 2;

    /// By default, at least one for each fault.
    pub fn retries(&self) -> u8 {
        let faults = self.faults.iter().fold(0, |sum: u8, one| sum.saturating_add(one.count));
        self.retries.unwrap_or(faults.clamp(Self::DEFAULT_RETRIES, crate::limits::FAULTS))
    }

    /// One fault of any kind, unless the scenario says otherwise.
    pub fn allowances(&self) -> Vec<Allowance> {
        match self.faults.is_empty() {
            true => vec![Allowance { count: 1, kinds: Vec::new() }],
            false => self.faults.clone(),
        }
    }
}

/// Its `check` lines, each with its line end.
impl Display for Plan {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let list = |f: &mut Formatter, lead: &str, words: Vec<&str>| match words.is_empty() {
            true => Ok(()),
            false => write!(f, "{lead}{}", words.join(", ")),
        };
        list(f, "check ", self.properties.iter().map(|one| one.as_str()).collect())?;
        f.write_str(if self.properties.is_empty() { "" } else { "\n" })?;
        for Claim { mode, text, .. } in &self.claims {
            writeln!(f, "check {} {text}", mode.as_str())?;
        }
        for Allowance { count, kinds } in &self.faults {
            write!(f, "check faults {count}")?;
            list(f, " of ", kinds.iter().map(|kind| kind.as_str()).collect())?;
            writeln!(f)?;
        }
        self.retries.iter().try_for_each(|count| writeln!(f, "check retries {count}"))?;
        f.write_str(if self.endings { "check endings\n" } else { "" })
    }
}
