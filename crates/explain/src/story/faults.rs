//! Faults that the user injects, and their repair.

use offerlab_model::{
    AgentFault, CheckpointFault, Fact, Fault, MasterFault, OperatorCall, ProviderFault,
    SchedulerFault,
};
use offerlab_resources::Name;

use super::line::{Line, Mood, injected, plain, wrong};
use super::scene::Scene;
use super::source::*;
use super::{launch, provider};
use crate::amount::size;

pub(super) fn strikes(s: &mut Scene, fault: Fault) -> Line {
    match fault {
        Fault::Scheduler(name, fault) => {
            let is_removed = has!(s.own, Fact::FrameworkRemoved(_));
            s.either(
                "then",
                is_removed,
                "Its failover timeout is zero, so the master removed it at once and has its tasks \
                 stopped",
                "The master takes back its offers and clears its filters, but its tasks run on",
            );
            let is_program = s.before.scheduler(name).is_some_and(|it| it.is_program);
            match fault {
                SchedulerFault::BreakLink if is_program => injected(
                    FRAMEWORK_LEFT,
                    "stream cut",
                    "The event stream of {who} was cut, with whatever was on it. {then}.",
                ),
                SchedulerFault::Restart if is_program => injected(
                    FRAMEWORK_LEFT,
                    "restarts",
                    "{Who} was killed and started again, with only what it had stored. {then}.",
                ),
                _ if is_program => injected(
                    FRAMEWORK_LEFT,
                    "disconnects",
                    "{Who} closed its event stream. {then}.",
                ),
                SchedulerFault::BreakLink => injected(
                    FRAMEWORK_LEFT,
                    "link breaks",
                    "The connection of {who} broke, with whatever was on it, and it subscribes \
                     again. {then}.",
                ),
                SchedulerFault::Restart => injected(
                    FRAMEWORK_LEFT,
                    "restarts",
                    "{Who} died, and a new process subscribes under the same framework id. {then}.",
                ),
                // The faults that only a driver has are told with it.
                _ => injected(
                    FRAMEWORK_LEFT,
                    "disconnects",
                    "{Who} closed its connection, and stays away until it is told to subscribe. \
                     {then}.",
                ),
            }
        }
        Fault::Master(MasterFault::Crash) => injected(
            FAILOVER,
            "crashes",
            "The master died, and its offers, tasks and speculated operations went with it. Only \
             its list of agents is stored, and tasks run on without it.",
        ),
        Fault::Master(MasterFault::Restart) => injected(
            FAILOVER,
            "fails over",
            "A new master took over, and knows only which agents exist. It rebuilds the rest as \
             they re-register, so speculation that never reached an agent is gone.",
        ),
        Fault::Master(MasterFault::Start) => plain(
            FAILOVER,
            "starts",
            "A new master started, and knows only which agents exist. It rebuilds the rest as \
             agents and schedulers register again.",
        ),
        Fault::Agent(name, fault) => of_agent(s, name, fault),
        Fault::Provider(name, fault) => of_provider(s, name, fault),
    }
}

fn of_agent(s: &mut Scene, name: Name, fault: AgentFault) -> Line {
    let lost = collect!(s.own, Fact::TaskRecorded { task, .. } => task.id);
    s.slots.list("lost", &lost);
    let rescinds = s.rescinds();
    s.either("and", rescinds, "rescinded {rescinded}", "stopped offering it");
    s.either("too", lost.is_empty(), "", ", and wrote off {lost} for lack of checkpointing");
    let noticed = has!(s.own, Fact::AgentDisconnected(_));
    s.either(
        "then",
        noticed,
        "The master saw the connection close and {and}{too}",
        "The master learns nothing new from this",
    );
    s.drew_version();
    match fault {
        AgentFault::Crash => injected(
            AGENT_LEFT,
            "crashes",
            "{Who} died with its providers, and keeps only what it had written to disk. {then}.",
        ),
        AgentFault::Start { new_id } | AgentFault::Restart { new_id } => {
            let id = |world: &offerlab_model::World| world.agent(name).map(|agent| agent.stored.id);
            let is_restart = matches!(fault, AgentFault::Restart { .. });
            let mood = if is_restart { injected } else { plain };
            s.either("start", is_restart, "restart", "start");
            if new_id || id(s.before) != id(&s.now.world) {
                mood(
                    RECOVER,
                    "{start}s with a new id",
                    "{Who} {start}ed under a new id, so it registers as a stranger. The machine \
                     keeps its own reservations and volumes, but no task, operation or provider \
                     state.",
                )
            } else {
                s.either("now", s.now.world.is_up(s.actor), ", now {new}", "");
                mood(
                    RECOVER,
                    "{start}s{now}",
                    "{Who} {start}ed from what it had written to disk, and drew version {new}. It \
                     will drop any launch stamped before this, and the master adopts its stored \
                     resources when it re-registers.",
                )
            }
        }
        AgentFault::BreakLink => injected(
            AGENT_LEFT,
            "link breaks",
            "The connection between the master and {who} broke, and whatever was on it is lost. \
             {then}.",
        ),
        AgentFault::BreakLinkToMaster => injected(
            AGENT_LEFT,
            "link to the master breaks",
            "The socket on which {who} sends to the master closed, and whatever was on it is lost. \
             Neither side takes notice, and the next message opens a new one.",
        ),
        AgentFault::BreakLinkFromMaster => injected(
            AGENT_LEFT,
            "link from the master breaks",
            "The socket on which the master sends to {who} closed, so the master takes the agent \
             for disconnected. What the agent has sent still arrives.",
        ),
        AgentFault::ReportStarting => plain(
            TASK_STATUS,
            "will report TASK_STARTING",
            "From now on the executors on {who} send TASK_STARTING before TASK_RUNNING, as those \
             of Mesos do. The second waits until the first is acknowledged.",
        ),
        AgentFault::ReportStartingOnce => plain(
            TASK_STATUS,
            "will report TASK_STARTING",
            "The next task on {who} gets TASK_STARTING before TASK_RUNNING, as with the executors \
             of Mesos. The second waits until the first is acknowledged.",
        ),
        AgentFault::FailTasksOnFailedPublish => plain(
            ASK_PUBLISH,
            "will fail tasks on a failed publish",
            "A failed publish makes {who} destroy the executor. From now on the executor wins the \
             race, and reports TASK_FAILED for the tasks that were running.",
        ),
        AgentFault::Redetect => injected(
            DETECT,
            "re-registers",
            "{Who} detected the master afresh and registers again, although no connection broke. \
             The master will adopt its stored resources, but rescinds no offer for that.",
        ),
        AgentFault::Partition => injected(
            UNREACHABLE,
            "is cut off",
            "Nothing passes between the master and {who} now, and neither sees a connection close. \
             The master goes on as before until its pings have gone unanswered for 75 seconds.",
        ),
        AgentFault::Heal => plain(
            PING,
            "is reachable again",
            "Messages pass between the master and {who} again. Those sent in the meantime are \
             lost, and only statuses and registrations are retried.",
        ),
        AgentFault::Checkpoint(CheckpointFault::WriteFails) => injected(
            CHECKPOINT,
            "will fail its next checkpoint",
            "The next time {who} stores an operation on its own resources, the write will fail. An \
             agent aborts on that, instead of failing the operation.",
        ),
        AgentFault::Checkpoint(point) => {
            let when = match point {
                CheckpointFault::AfterTarget => "after writing the result to a temporary file",
                CheckpointFault::BeforeVolumes => "before it makes or removes volume directories",
                CheckpointFault::BeforeCommit => "just before it renames the checkpoint into place",
                CheckpointFault::AfterCommit => {
                    "with the result stored, before it sends the status"
                }
                _ => "just after noting it as pending",
            };
            s.slots.set("when", &when);
            injected(
                CHECKPOINT,
                "will die in its next checkpoint",
                "In the next operation on its own resources, {who} will die {when}. What is on \
                 disk by then decides whether the operation survives.",
            )
        }
        AgentFault::BreakVolumes(true) => injected(
            VOLUMES,
            "volume directories break",
            "{Who} can no longer make or remove a volume's directory. A CREATE or DESTROY of its \
             own disk will abort it, as will every start until the repair.",
        ),
        AgentFault::BreakVolumes(false) => plain(
            VOLUMES,
            "volume directories work",
            "{Who} can make and remove volume directories again. A start can now finish any \
             checkpoint that was stuck on one.",
        ),
        AgentFault::FailGarbageWait(task) => {
            s.slots.set("name", &task.id);
            Line { mood: Mood::Injected, ..launch::continues(s, task) }
        }
    }
}

fn of_provider(s: &mut Scene, name: Name, fault: ProviderFault) -> Line {
    use ProviderFault::*;
    let announced = s.drew_version();
    let failed = launch::changed(s);
    s.either("too", failed, ", and fails {tasks}, which awaited a publish", "");
    match fault {
        Restart => injected(
            PROVIDER_LINK,
            "restarts",
            "{Who} restarted with only what it has stored, and subscribes again{too}.",
        ),
        FailNext { silently: false } => injected(
            FAIL,
            "will fail its next operation",
            "{Who} will fail the next operation that it runs. The master and the agent cannot know \
             that, so they will speculate as usual.",
        ),
        FailNext { silently: true } => injected(
            UNLIKE,
            "will fail its next one silently",
            "{Who} will fail its next operation and send no UPDATE_STATE, so nothing will be \
             rolled back. Mesos's storage provider never does that to a speculative operation.",
        ),
        HoldNext => injected(
            UNLIKE,
            "will sit on its next operation",
            "{Who} will leave its next operation pending until you finish, fail or forget it. \
             Mesos's storage provider never does that to a speculative operation.",
        ),
        Finish(_) | Fail { .. } => {
            provider::verdict(s).unwrap_or(plain(COMPLETE, "ends it", "{Who} ended the operation."))
        }
        Forget(uuid) => {
            s.slots.set("name", &s.names.of(uuid));
            injected(
                UNLIKE,
                "forgets {name}, now {new}",
                "{Who} forgot {name} without a status and reports its total without it, at version \
                 {new}. Mesos's storage provider never does that: it stores an operation before it \
                 runs it.",
            )
        }
        Grow(_) | Shrink(_) => {
            let pool = s.now.world.provider(name).and_then(|one| one.config.resources.first());
            let pool = pool.map_or("disk", |pool| pool.name.as_str());
            let total = find!(s.own, Fact::Resized { after, .. } => after.quantity(pool));
            let same = has!(s.own, Fact::Resized { before, after } if before == after);
            s.slots.set("pool", &pool);
            s.slots.set("size", &size(pool, total.unwrap_or_default()));
            s.either("grows", matches!(fault, Grow(_)), "grows to", "shrinks to");
            s.either("grows", same, "stays at", "{grows}");
            s.either("now", announced, ", now {new}", "");
            s.either(
                "then",
                announced,
                "It reports that under a new version, {new}, so it will drop any operation that \
                 was stamped earlier",
                "Nobody hears of it until the provider has subscribed again",
            );
            injected(
                RESIZE,
                "{pool} {grows} {size}{now}",
                "The {pool} of {who} {grows} {size}. {then}.",
            )
        }
        UpdateState => injected(
            SEND_STATE,
            "reports again, now {new}",
            "{Who} reports its total again, and every report has a new version, here {new}. It \
             will drop any operation that was stamped earlier.",
        ),
        BreakLink => injected(
            PROVIDER_LINK,
            "link breaks",
            "The connection of {who} broke, and it subscribes again. Until it has reported anew, \
             its agent counts none of its resources{too}.",
        ),
        Disconnect => injected(
            PROVIDER_LINK,
            "disconnects",
            "{Who} left, so its agent counts none of its resources{too}. An operation for it that \
             reaches the agent meanwhile will abort the agent.",
        ),
        Reconnect => plain(
            PROVIDER_LINK,
            "reconnects",
            "{Who} subscribes to its agent again. It still has its stored total and operations<, \
             but will draw a new version>.",
        ),
        PublishBlindly(true) => injected(
            UNLIKE_PUBLISH,
            "will publish blindly",
            "{Who} will publish whatever it is asked to, even a reservation that it does not have. \
             Mesos's storage provider never does that.",
        ),
        PublishBlindly(false) => plain(
            PUBLISH,
            "will check before publishing",
            "{Who} again publishes only what it really has, as Mesos's storage provider does.",
        ),
        Reconciling(true) => injected(
            RESIZE,
            "starts checking its storage",
            "{Who} is comparing its total with the storage behind it. Meanwhile it drops \
             CREATE_DISK, DESTROY_DISK and any change of reservation on a storage pool.",
        ),
        Reconciling(false) => plain(
            RESIZE,
            "stops checking its storage",
            "{Who} found its storage unchanged, so it sends no UPDATE_STATE. Any operation that it \
             dropped meanwhile stays speculated at the master and the agent.",
        ),
        FailCheckpoint => injected(
            STORE,
            "will fail its next checkpoint",
            "{Who} will fail to store its next operation. It runs inside its agent's process, so \
             that will abort the agent.",
        ),
    }
}

pub(super) fn marks_gone(s: &mut Scene, call: &OperatorCall) -> Line {
    if let OperatorCall::MarkAgentGone(agent) = call {
        s.slots.set("name", agent);
        let books = s.now.world.master().books.as_ref();
        if books.is_some_and(|books| books.gone_while_recovering.contains(agent)) {
            return injected(
                MARK_GONE,
                "marks {name} gone",
                "An operator declared agent {name} gone before it had returned to this master. \
                 Until the next failover, the master answers questions as if it might yet return.",
            );
        }
        injected(
            MARK_GONE,
            "marks {name} gone",
            "An operator declared agent {name} gone for good, so the master writes off its tasks \
             and operations. If the agent is alive, it is told to shut down.",
        )
    } else if has!(s.own, Fact::OperatorAnswered { status: 200, .. }) {
        injected(
            PROVIDER_GONE,
            "is marked gone",
            "An operator declared {who} gone for good, so its agent struck it from its registry. \
             It can never subscribe again.",
        )
    } else {
        wrong(
            PROVIDER_GONE,
            "cannot be marked gone",
            "An operator tried to declare {who} gone, but its agent still sees resources on it and \
             refused. Nothing changed.",
        )
    }
}
