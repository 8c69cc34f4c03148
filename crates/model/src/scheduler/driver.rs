//! The V0 scheduler driver (`SchedulerProcess`), which stands between a scheduler and the master.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::Name;

use super::{Connection, Scheduler};
use crate::design::DriverMemory;
use crate::effects::{Effects, Input, Signal};
use crate::{
    Accept, Action, Actor, Call, Crash, Difference, Fact, Fault, Impossible, Message, OperationKind,
};
use crate::{Reason, SchedulerFault, TaskKey, TaskState, TaskUpdate, Timer};

/// All of it is in memory, and dies with the scheduler's process.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Driver {
    /// The roles that each SUBSCRIBE names.
    pub suppressed: BTreeSet<Name>,
    /// `sendUpdateFrameworkOnConnect`.
    pub owes_update: bool,
    /// It has ended, but its process lives on, so the master sees no socket close.
    pub ending: Option<Ending>,
    /// `abort` leaves `connected` as it is, and a later `stop` reads it.
    pub aborted_connected: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    Aborted,
    Stopped,
}

impl Scheduler {
    /// What the driver believes, which decides whether its last word goes out.
    pub fn is_driver_connected(&self) -> bool {
        self.connection == Connection::Subscribed || self.driver.aborted_connected
    }

    /// `MesosSchedulerDriver::stop` also takes a driver that has aborted.
    pub(super) fn can_stop(&self) -> bool {
        self.connection != Connection::Offline || self.driver.ending == Some(Ending::Aborted)
    }

    /// A running driver takes calls whether or not it is connected.
    pub(crate) fn check_driver_call(&self, call: &Call) -> Result<(), Impossible> {
        match (call, self.connection == Connection::Offline) {
            (Call::ReconcileOperations(_), _) => Err(Impossible::NotOnDriver),
            (Call::Teardown, _) if self.can_stop() => Ok(()),
            (Call::Subscribe { .. }, false) => Err(Impossible::DriverRunning),
            (Call::Subscribe { .. }, true) | (_, false) => Ok(()),
            (_, true) => Err(Impossible::DriverEnded),
        }
    }

    pub(super) fn drive(&mut self, input: Input, out: &mut Effects) {
        let is_running = self.connection != Connection::Offline;
        match input {
            Input::Message { message: Message::Subscribed, .. } => self.registered(out),
            Input::Message { message: Message::Error(_), .. } => self.abort(out),
            Input::Message { message, .. } => self.receive(message, out),
            Input::Command(Action::Call { call, .. }) => self.call_driver(call, out),
            Input::Command(Action::Fault(Fault::Scheduler(_, fault))) => match *fault {
                SchedulerFault::Abort => self.abort(out),
                SchedulerFault::Stop { failover } => self.stop(failover, out),
                SchedulerFault::LoseMaster => self.lose_master(out),
                SchedulerFault::Redetect => self.detect_master(out),
                SchedulerFault::Disconnect => self.exit(out),
                SchedulerFault::Restart => {
                    self.exit(out);
                    self.connection = Connection::Searching;
                }
                // It has no handler for a broken socket.
                SchedulerFault::BreakLink => {}
                SchedulerFault::Uninstall => {}
            },
            Input::Signal(Signal::Closed(_)) if is_running => self.lose_master(out),
            Input::Signal(Signal::MasterDetected) if is_running => self.detect_master(out),
            Input::Timer(Timer::RetryRegistration) => self.register(out),
            _ => {}
        }
    }

    fn lose_master(&mut self, out: &mut Effects) {
        if std::mem::replace(&mut self.connection, Connection::Searching) == Connection::Subscribed
        {
            out.fact(Fact::LostMaster);
        }
        self.owed.clear();
        out.disarm(Timer::RetryRegistration);
    }

    /// `detected`: the scheduler's own code has no part in re-registering.
    fn detect_master(&mut self, out: &mut Effects) {
        self.lose_master(out);
        self.register(out);
    }

    /// `doReliableRegistration`.
    fn register(&mut self, out: &mut Effects) {
        self.connection = Connection::Subscribing;
        let (info, suppressed) = (self.info.clone(), self.driver.suppressed.clone());
        let subscribe = Message::Call(Call::Subscribe { info, suppressed });
        out.send_reliably(Actor::Master, subscribe, Timer::RetryRegistration);
    }

    fn registered(&mut self, out: &mut Effects) {
        self.receive(&Message::Subscribed, out);
        if std::mem::take(&mut self.driver.owes_update) {
            let (roles, suppressed) = (self.info.roles.clone(), self.driver.suppressed.clone());
            out.send(
                Actor::Master,
                Message::Call(Call::UpdateFramework { roles, suppressed, traits: None }),
            );
        }
    }

    pub(super) fn call_driver(&mut self, call: &Call, out: &mut Effects) {
        let is_remembered = self.remember(call, out.design.driver);
        if matches!(call, Call::Suppress(_)) && out.design.driver == DriverMemory::Forgets {
            out.differs(Difference::DriverForgets);
        }
        match call {
            Call::Subscribe { .. } => {
                self.note_call(call, out.design);
                (self.driver.ending, self.driver.aborted_connected) = (None, false);
                self.register(out);
            }
            Call::Teardown => self.stop(false, out),
            _ if self.connection != Connection::Subscribed => {
                self.driver.owes_update |= is_remembered;
                out.fact(Fact::NotSent { call: Arc::new(call.clone()), is_remembered });
                self.note_call(call, out.design);
                if let Call::Accept(accept) = call {
                    self.drop_tasks(accept, out);
                }
            }
            Call::Accept(accept)
                if accept.operations.iter().any(|one| one.has_id)
                    && !out.differs(Difference::DriverPassesIds) =>
            {
                out.fact(Fact::Crashed(Crash::OperationIdOnDriver));
                self.exit(out);
                out.close(Actor::Master);
            }
            _ => self.call(call.clone(), out),
        }
    }

    /// Updates the stored set, and says whether the call is one that it keeps.
    fn remember(&mut self, call: &Call, memory: DriverMemory) -> bool {
        let stored = &mut self.driver.suppressed;
        match call {
            _ if memory == DriverMemory::Forgets => return false,
            Call::Subscribe { suppressed, .. } | Call::UpdateFramework { suppressed, .. } => {
                *stored = suppressed.clone()
            }
            Call::Suppress(roles) if !roles.is_empty() => stored.extend(roles),
            Call::Suppress(_) if memory == DriverMemory::NamedRoles => return false,
            // It copies `FrameworkInfo.roles`, which is empty where the singular `role` is used.
            Call::Suppress(_) if !self.info.api.is_multi_role() => *stored = BTreeSet::new(),
            Call::Suppress(_) => *stored = self.info.roles.clone(),
            Call::Revive(roles) => stored.retain(|role| !roles.is_empty() && !roles.contains(role)),
            _ => return false,
        }
        true
    }

    /// Only the tasks of a LAUNCH are answered. Task groups and other operations vanish.
    fn drop_tasks(&self, accept: &Accept, out: &mut Effects) {
        let (framework, state) = (self.info.name, self.info.or_lost(TaskState::Dropped));
        for operation in &accept.operations {
            let OperationKind::Launch(tasks) = &operation.kind else { continue };
            for task in tasks {
                let key = TaskKey { framework, id: task.id };
                let update = TaskUpdate::from_master(key, None, state, Reason::MasterDisconnected);
                out.fact(Fact::MadeUp(Arc::new(Message::TaskUpdate(update))));
            }
        }
    }

    fn abort(&mut self, out: &mut Effects) {
        self.end(Ending::Aborted, Some(Call::Deactivate), out);
    }

    fn stop(&mut self, failover: bool, out: &mut Effects) {
        self.end(Ending::Stopped, (!failover).then_some(Call::Teardown), out);
    }

    /// The last word goes out only if the driver is connected.
    fn end(&mut self, ending: Ending, last_word: Option<Call>, out: &mut Effects) {
        let is_connected = self.is_driver_connected();
        if let Some(call) = last_word.filter(|_| is_connected) {
            out.send(Actor::Master, Message::Call(call));
        }
        self.exit(out);
        self.driver.ending = Some(ending);
        self.driver.aborted_connected = is_connected && ending == Ending::Aborted;
        out.fact(Fact::DriverEnded(ending));
    }

    fn exit(&mut self, out: &mut Effects) {
        out.disarm(Timer::RetryRegistration);
        self.leave(Connection::Offline);
    }
}
