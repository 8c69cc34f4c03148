//! How the releases of Mesos differ, in words.

use offerlab_model::{Difference, Release};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DifferenceWords {
    /// The ticket or the commit of the change.
    pub ticket: &'static str,
    /// The first release that does otherwise. `None` means that none does, and only the source.
    pub changed_in: Option<&'static str>,
    /// What a release with the difference does, as a clause.
    pub what: &'static str,
}

impl DifferenceWords {
    pub fn url(self) -> String {
        match self.ticket.strip_prefix("commit ") {
            Some(commit) => format!("https://github.com/apache/mesos/commit/{commit}"),
            None => format!("https://issues.apache.org/jira/browse/{}", self.ticket),
        }
    }

    /// As [`Self::change`], for a release whose series got the change later than an older one did.
    pub fn change_after(self, release: Release, difference: Difference) -> String {
        let mut earlier = Release::released().take_while(|it| *it < release);
        let was_changed =
            earlier.any(|it| it.has(difference)) && earlier.any(|it| !it.has(difference));
        match Release::released().find(|it| was_changed && *it > release && !it.has(difference)) {
            Some(next) => Self { changed_in: Some(next.as_str()), ..self }.change(),
            None => self.change(),
        }
    }

    /// Such as `changed in 1.8.0, MESOS-9472`.
    pub fn change(self) -> String {
        match self.changed_in {
            Some(release) => format!("changed in {release}, {}", self.ticket),
            None => format!("changed in no release, {}", self.ticket),
        }
    }
}

#[rustfmt::skip]
pub fn words(difference: Difference) -> DifferenceWords {
    use Difference::*;
    let (ticket, changed_in, what) = match difference {
        WholeSets => ("MESOS-8647", "1.6.0",
            "the master sends an agent all its reservations and volumes, and again when it re-registers, so a lost operation takes effect late"),
        NoProviders => ("MESOS-7235", "1.5.0",
            "there are no resource providers, so none ever starts"),
        ProvidersOptIn => ("MESOS-8647", "1.6.0",
            "only an agent that is set up for providers takes single operations"),
        NoResizing => ("MESOS-4965", "1.6.0",
            "there is no GROW_VOLUME or SHRINK_VOLUME, and the master passes over them in silence"),
        NoDiskOperations => ("MESOS-9066", "1.7.0",
            "there is no CREATE_DISK or DESTROY_DISK, and the master passes over them in silence"),
        NoRawDestroy => ("MESOS-9540", "1.7.3",
            "DESTROY_DISK does not take a RAW disk"),
        IgnoresOperationIds => ("MESOS-8054", "1.5.0",
            "operations have no ids, so the master ignores an id and sends no status"),
        RefusesOperationIds => ("MESOS-8054", "1.6.0",
            "any id gets an operation refused, and the scheduler is not told"),
        NoAgentFeedback => ("MESOS-9472", "1.8.0",
            "only an operation on a provider's resources may have an id"),
        NoOperationReconciliation => ("MESOS-8054", "1.6.0",
            "there is no RECONCILE_OPERATIONS"),
        ReconcilesInResponse => ("MESOS-9648", "1.8.0",
            "the answers to RECONCILE_OPERATIONS come in the HTTP response, and the agent is never asked"),
        StoresNoOperations => ("MESOS-9356", "1.8.0",
            "the agent stores no operations: it sends a status once, and a restart replays nothing"),
        MasterKeepsProviders => ("MESOS-9384", "1.8.0",
            "the master keeps a provider that a report leaves out, and its operations too"),
        AgentKeepsProviders => ("MESOS-9384", "1.8.0",
            "the agent keeps a provider that has left, with no resources, and answers nothing for it"),
        FilterCoversConverted => ("MESOS-9616", "1.7.3",
            "the filter of an ACCEPT also covers what it has converted, so the result is not offered until the filter ends"),
        ReviveClearsEveryRole => ("MESOS-9856", "1.7.3",
            "a REVIVE for one role clears the filters of every role"),
        NoUpdateFramework => ("MESOS-7258", "1.9.0",
            "there is no UPDATE_FRAMEWORK, so roles change only by subscribing again"),
        UnsuppressKeepsFilters => ("MESOS-9932", "1.9.0",
            "a role that stops being suppressed without a REVIVE keeps its filters"),
        IgnoresSuppressedRoles => ("MESOS-8200", "1.5.0",
            "the master ignores the suppressed roles of a SUBSCRIBE over HTTP"),
        DriverForgets => ("MESOS-9793", "1.9.0",
            "the V0 driver forgets suppression when it re-registers"),
        DriverPassesIds => ("MESOS-8054", "1.6.0",
            "the V0 driver passes an operation's id on, and does not abort"),
        CallsOvertakeAccept => ("MESOS-10056", "1.10.0",
            "an ACCEPT waits for authorization even with no ACLs, and a later call can overtake it"),
        RoleChangeAborts => ("MESOS-9870", "1.7.3",
            "dropping or adding a role that is suppressed aborts the master"),
        RoleInUseSurvives => ("MESOS-9870", "1.7.0",
            "a suppressed role can be dropped safely while the framework has a task or an offer in it"),
        OverlapAbortsAtOnce => ("MESOS-9619", "1.5.0",
            "two tasks of a group that claim one port abort the master at once, and not later as up to 1.7.2"),
        IgnoresUnknownStatuses => ("MESOS-9648", "1.8.0",
            "the master passes on no status of an operation that it does not know"),
        UnknownStatusAborts => ("commit 31ceed8dc", "1.9.0",
            "a status that names no framework aborts a master that has forgotten its operation"),
        ReturningExecutorAborts => ("MESOS-9667", "1.8.0",
            "an agent aborts at its start if an HTTP executor that holds provider resources subscribes again"),
        ReusedTaskIdAborts => ("MESOS-9657", "",
            "a command task that reuses the id of a live executor aborts the agent"),
        KeepsStaleAgentVersion => ("MESOS-7187", "",
            "only registration sets the master's copy of the agent's version, so a stale copy gets every launch dropped"),
        StoresBeforeVolumes => ("MESOS-9875", "1.9.0",
            "the agent stores an operation as finished before it touches volumes, and reports it so after a restart"),
        PublishesGroupLate => ("MESOS-9925", "1.7.3",
            "a task group's resources are first published once its executor has started, so a refusal ends in TASK_GONE and not TASK_FAILED"),
        SilentOnLostAgent => ("MESOS-8783", "1.8.0",
            "the scheduler gets no status for the operations of an agent that is removed"),
        CannotMarkProviderGone => ("MESOS-8403", "1.8.0",
            "an operator cannot mark a provider gone"),
        CannotMarkAgentGone => ("MESOS-7443", "1.5.0",
            "an operator cannot mark an agent gone"),
        NoOrphans => ("MESOS-9542", "1.8.0",
            "a disk operation that finishes without its framework aborts the master"),
        AllowsOverlap => ("MESOS-9619", "1.7.3",
            "the master lets two members of a launch claim one port, and aborts when both have given it back"),
        DepartedFrameworkAborts => ("MESOS-9609", "1.11.0",
            "removing an agent aborts the master if a departed framework without checkpointing had only an executor there"),
        UnknownInPlaceOfGone => ("commit a8b7cc900", "1.5.0",
            "a task that a registered agent does not have is TASK_UNKNOWN, and not TASK_GONE"),
        ResendsNoTaskStates => ("MESOS-6406", "1.5.0",
            "the scheduler is not told the states of the tasks on an agent that returns"),
        ShutsDownReturningTasks => ("MESOS-7215", "1.5.0",
            "an unreachable agent that returns must stop the tasks of frameworks that are not partition-aware"),
        AgentDecidesOnExecutors => ("MESOS-1720", "1.5.1",
            "the agent alone decides whether a launch joins a running executor, and does not report one that never starts"),
    };
    DifferenceWords { ticket, changed_in: Some(changed_in).filter(|it| !it.is_empty()), what }
}

/// `Mesos 1.7.3`, or the commit.
pub fn title(release: Release) -> String {
    format!("Mesos {release}")
}

/// What `release` does and `other` does not.
pub fn only_on(release: Release, other: Release) -> impl Iterator<Item = Difference> {
    Difference::ALL.iter().copied().filter(move |&it| release.has(it) && !other.has(it))
}
