//! Deaths that nobody asked for at this step, and the check that failed.

use offerlab_model::{Actor, CheckpointFault, Crash, Fact, Message};

use super::line::{Line, Slots, injected, plain, wrong};
use super::provider::described;
use super::scene::Scene;
use super::source::*;

/// `None` for a death that the step itself ordered.
pub(super) fn tell(s: &mut Scene, crash: &Crash) -> Option<Line> {
    let is_acknowledgement = s.message.is_some_and(|(_, message)| message.is_acknowledgement());
    let at_master = s.actor == Actor::Master;
    let at_start = has!(s.own, Fact::Started);
    let site = match crash {
        Crash::Killed | Crash::WithAgent => return None,
        Crash::ShutDown => {
            return Some(plain(
                SHUTDOWN,
                "shuts down",
                "The master has marked {who} gone and told it to shut down, which ends its tasks. \
                 The machine can return only under a new id.",
            ));
        }
        Crash::Checkpoint(point) => return Some(checkpoint(s, *point)),
        Crash::MissingInput { .. } | Crash::UntrackedProvider(_) if at_master => MASTER_ABORT,
        Crash::MissingInput { .. } => CONVERT,
        Crash::UntrackedProvider(_)
            if matches!(s.message, Some((_, Message::ApplyOperation { .. }))) =>
        {
            ADD_OPERATION
        }
        Crash::UntrackedProvider(_) => REMOVE_OPERATION,
        Crash::NoStatusHistory(_) => NO_HISTORY,
        Crash::UnknownPendingOperation(_) => UPDATE_AGENT,
        Crash::ZeroAmount(_) => MASTER_ABORT,
        Crash::DuplicateTask(_) if matches!(s.message, Some((_, Message::Register(_)))) => {
            ADOPT_TASK
        }
        Crash::DuplicateTask(_) => ADD_TASK,
        Crash::ReleasedTwice(_) => RELEASE,
        Crash::SharedVolumeTwice(_) => ACCEPT,
        Crash::MissingTaskOfRecoveredFramework(_) => MISSING_TASK,
        Crash::OperationOnAnotherAgent(_) => MISPLACED_OPERATION,
        Crash::CreateOnPool(_) => CREATE_ON_POOL,
        Crash::RoleChange(_) => SUBSCRIBE,
        Crash::UnknownStatus | Crash::OrphanFinished(_) => OPERATION_STATUS,
        Crash::DepartedFramework(_) => UNREACHABLE,
        Crash::ReturningExecutor(_) => ASK_PUBLISH,
        Crash::ReusedTaskId(_) => CHECK_LAUNCH,
        Crash::Volumes => VOLUMES,
        Crash::OperationIdOnDriver => DRIVER_ACCEPT,
        Crash::MissingLegacyTarget => RECOVER,
        Crash::ProviderCheckpoint(_) => STORE,
    };
    cause(&mut s.slots, crash);
    let then = match crash {
        Crash::MissingLegacyTarget => {
            "The checkpoint itself is now in place, so the next start works"
        }
        Crash::Volumes => "It tries again at every start, until its disk is repaired",
        Crash::CreateOnPool(_) => {
            "The provider has stored the operation, so each start under this agent id ends this way"
        }
        _ if at_master => "All that it kept in memory is lost, as in a failover",
        _ if at_start => "The pending operation is stored, so every start ends the same way",
        _ if is_acknowledgement => "A mere acknowledgement, of {name}, was enough to set this off",
        Crash::ProviderCheckpoint(_) => {
            "A local provider runs inside the agent's process, so they die together"
        }
        _ => "An agent has no way to refuse an operation, so it dies, and its providers with it",
    };
    s.slots.phrase("then", then);
    Some(wrong(site, "{me} aborts", "{Who} aborted: {check}. {then}."))
}

/// Sets the clause `check`.
pub(super) fn cause(slots: &mut Slots, crash: &Crash) {
    let clause = match crash {
        Crash::OperationIdOnDriver => "the V0 driver allows no operation id",
        Crash::MissingInput { submission, missing } => {
            slots.set("culprit", &submission.operation.name);
            slots.set("input", &described(missing));
            "it checks that it has each operation's input, and it lacks the {input} that {culprit} \
             needs"
        }
        Crash::UntrackedProvider(provider) => {
            slots.set("culprit", provider);
            "it checks that it tracks the provider of every operation, and it has lost track of \
             {culprit}"
        }
        Crash::NoStatusHistory(submission) => {
            slots.set("culprit", &submission.operation.name);
            "it checks that an acknowledged operation has a status on record, and {culprit} came \
             back from its provider with none"
        }
        Crash::UnknownPendingOperation(submission) => {
            slots.set("culprit", &submission.operation.name);
            "it checks that a known provider reports no pending operation that is new to it, and \
             {culprit} is one"
        }
        Crash::ZeroAmount(submission) => {
            slots.set("culprit", &submission.operation.name);
            "it checks that it can tell who owns an operation's input, and {culprit} has an amount \
             of zero, which nobody owns"
        }
        Crash::DuplicateTask(task) => {
            slots.set("culprit", &task.id);
            "it checks that each task that it adds has a new id, and it already has a task {culprit}"
        }
        Crash::ReleasedTwice(resource) => {
            slots.set("input", &described(resource));
            "it checks that whatever comes back is still booked, and it had booked {input} only \
             once for two users"
        }
        Crash::MissingTaskOfRecoveredFramework(task) => {
            slots.set("culprit", &task.id);
            slots.set("input", &task.framework);
            "its agent no longer lists task {culprit}, and it checks that {input} has subscribed \
             since the failover, which it has not"
        }
        Crash::OperationOnAnotherAgent(id) => {
            slots.set("culprit", id);
            "it checks that an acknowledged operation is on the agent named, and the id {culprit} \
             has been used again on another"
        }
        Crash::SharedVolumeTwice(volume) => {
            slots.set("culprit", volume);
            "its allocator checks that a CREATE loses no disk, and the two copies of shared volume \
             {culprit} count as one"
        }
        Crash::RoleChange(role) => {
            slots.set("culprit", role);
            "its allocator tried to stop or resume offers for role {culprit}, which it does not list"
        }
        Crash::UnknownStatus => "it looked for the framework of a status that names none",
        Crash::OrphanFinished(submission) => {
            slots.set("culprit", &submission.operation.name);
            "its allocator checks that it knows the framework of {culprit}, and it does not"
        }
        Crash::DepartedFramework(framework) => {
            slots.set("culprit", framework);
            "it checks that it knows each framework that the agent's record lists, and {culprit} \
             is gone"
        }
        Crash::ReturningExecutor(executor) => {
            slots.set("culprit", &executor.id);
            "it had to publish the resources of executor {culprit} before it could talk to providers"
        }
        Crash::ReusedTaskId(task) => {
            slots.set("culprit", &task.id);
            "it checks that a command task has no executor yet, and the one of the earlier \
             {culprit} is still there"
        }
        Crash::CreateOnPool(operation) => {
            slots.set("culprit", operation);
            "its provider checks that a volume's disk has an id, and {culprit} is on a storage \
             pool, while a volume fits only on a MOUNT disk, which CREATE_DISK makes"
        }
        Crash::ProviderCheckpoint(provider) => {
            slots.set("culprit", provider);
            "provider {culprit} checks that it can store each operation, and that write failed"
        }
        Crash::Volumes => {
            "it checks that it can make or remove a volume's directory, and it could not"
        }
        Crash::MissingLegacyTarget => {
            "finishing an interrupted checkpoint takes two files, and it had died before writing \
             the second"
        }
        Crash::Checkpoint(_) => {
            "the checkpoint fault that you armed strikes as it stores the operation"
        }
        Crash::Killed | Crash::WithAgent | Crash::ShutDown => "it is told to stop",
    };
    slots.phrase("check", clause);
}

fn checkpoint(s: &mut Scene, point: CheckpointFault) -> Line {
    let Actor::Agent(name) = s.actor else { return injected(CHECKPOINT, "dies", "{Who} died.") };
    let is_first = s.now.world.agent(name).is_some_and(|agent| agent.stored.committed.is_none());
    let (when, then) = match point {
        CheckpointFault::WriteFails => {
            return injected(
                CHECKPOINT,
                "cannot store {name}: aborts",
                "{Who} could not write {op} to disk, and it treats a failed checkpoint as fatal. \
                 It sends no OPERATION_FAILED, so the master counts {name} as done until the agent \
                 re-registers.",
            );
        }
        CheckpointFault::AfterPending => (
            "just after noting {op} as pending",
            "A pending CREATE or DESTROY is stored and replayed at the next start, and any other \
             operation is lost",
        ),
        CheckpointFault::AfterTarget | CheckpointFault::BeforeVolumes if is_first => (
            "midway through its first checkpoint, for {op}",
            "The next start reads the operation from the unfinished file but not its resources, \
             and reports a success that left nothing behind",
        ),
        CheckpointFault::AfterTarget => (
            "with the result of {op} in a temporary file",
            "The next start moves that file into place, so the operation takes effect after all",
        ),
        CheckpointFault::BeforeVolumes => (
            "with the result of {op} written, before it touched any volume",
            "The next start finishes the checkpoint, so the operation takes effect after all",
        ),
        CheckpointFault::BeforeCommit => (
            "just before the last rename of the checkpoint for {op}",
            "It recovers the result from the files that it had written",
        ),
        CheckpointFault::AfterCommit => (
            "with {op} safely stored, before it sent the status",
            "It sends OPERATION_FINISHED once it is back",
        ),
    };
    s.slots.phrase("when", when);
    s.slots.phrase("then", then);
    injected(CHECKPOINT, "dies while storing {name}", "{Who} died {when}. {then}.")
}
