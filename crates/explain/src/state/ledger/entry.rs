//! What is known of one operation or task.

use std::rc::Rc;
use std::sync::Arc;

use offerlab_model::{Actor, Message, Operation, OperationState, Refusal};
use offerlab_model::{Submission, TaskInfo, TaskState};
use offerlab_resources::Name;
use offerlab_scenario::Names;

/// How far an operation or a task has come.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::state) enum Progress {
    /// The call is in flight.
    Sent,
    /// A V0 driver kept the call back.
    NeverSent,
    CallLost,
    CallIgnored,
    Refused,
    Towards(Actor),
    LostBefore(Actor),
    /// It arrived, and the agent went down over it.
    Interrupted,
    /// It waits on the agent, for its turn or for its parts.
    Queued,
    /// The provider could not store it, and closed its stream.
    Unstored,
    Held,
    Forgotten,
    Ended(OperationState),
    /// A launch waits for the agent's checks.
    Waiting,
    Reached(TaskState),
}

#[derive(Clone)]
pub(in crate::state) struct Entry {
    /// `None` for an operator.
    pub(in crate::state) framework: Option<Name>,
    pub(in crate::state) operation: Rc<Operation>,
    pub(in crate::state) task: Option<Rc<TaskInfo>>,
    pub(super) position: usize,
    pub(in crate::state) progress: Progress,
    /// Known once the master has sent it on.
    pub(in crate::state) agent: Option<Name>,
    pub(in crate::state) submission: Option<Arc<Submission>>,
    pub(in crate::state) refusal: Option<(Rc<Refusal>, Rc<Names>)>,
    /// When the master and the agent speculated it, counted in events.
    pub(in crate::state) speculated: [Option<usize>; 2],
    /// The last status that reached the scheduler.
    pub(in crate::state) told: Option<Arc<Message>>,
    pub(in crate::state) http_status: u16,
    /// Its own whole set never took effect, but a later one did.
    pub(in crate::state) is_carried: bool,
    /// The agent dropped it, whoever owns its resources.
    pub(in crate::state) is_stopped_by_agent: bool,
    /// The owner of a part that finished, if it was split.
    pub(in crate::state) finished_part: Option<Actor>,
    /// Its ACCEPT killed the process of a V0 driver.
    pub(in crate::state) is_fatal: bool,
}

impl Entry {
    pub(super) fn sent(
        framework: Option<Name>,
        operation: Rc<Operation>,
        task: Option<Rc<TaskInfo>>,
        position: usize,
    ) -> Self {
        Self {
            framework,
            operation,
            task,
            position,
            progress: Progress::Sent,
            agent: None,
            submission: None,
            refusal: None,
            speculated: [None; 2],
            told: None,
            http_status: 0,
            is_carried: false,
            is_stopped_by_agent: false,
            finished_part: None,
            is_fatal: false,
        }
    }
}
