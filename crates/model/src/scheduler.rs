//! A scheduler, on the v1 HTTP API or the V0 driver. Its calls come from outside, or from its rules.

mod driver;

use std::collections::BTreeSet;
use std::sync::Arc;

pub use driver::{Driver, Ending};

use crate::action::needs;
use crate::effects::{Effects, Input, Signal};
use crate::master::bad_role;
use crate::token::holds_tokens;
use crate::{
    Action, Actor, Call, Design, Difference, Fault, FrameworkInfo, Map, Message, Offer, OfferId,
};
use crate::{FrameworkConfig, Impossible, Millis, SchedulerError, SchedulerFault, Timer, rules};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Api {
    Http,
    Driver,
    /// These two lack MULTI_ROLE, so their `FrameworkInfo` has the singular `role`, and no `roles`.
    SingleRoleHttp,
    SingleRoleDriver,
}

impl Api {
    pub fn new(is_driver: bool, is_multi_role: bool) -> Self {
        match (is_driver, is_multi_role) {
            (false, true) => Self::Http,
            (true, true) => Self::Driver,
            (false, false) => Self::SingleRoleHttp,
            (true, false) => Self::SingleRoleDriver,
        }
    }

    pub fn is_driver(self) -> bool {
        matches!(self, Self::Driver | Self::SingleRoleDriver)
    }

    pub fn is_multi_role(self) -> bool {
        matches!(self, Self::Http | Self::Driver)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Connection {
    /// It does not try to subscribe.
    Offline,
    /// It subscribes as soon as there is a master.
    Searching,
    Subscribing,
    Subscribed,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Scheduler {
    pub info: Arc<FrameworkInfo>,
    pub connection: Connection,
    /// While it subscribes again over HTTP, whether its earlier stream is still open.
    has_old_stream: bool,
    /// The offers that it has received, and neither answered nor seen rescinded.
    pub offers: Map<OfferId, Arc<Offer>>,
    /// The acknowledgements that it has yet to send.
    pub owed: Vec<Call>,
    /// As in [`crate::FrameworkConfig::idle`].
    pub idle: Option<Millis>,
    /// Unused on the HTTP API.
    pub driver: Driver,
    pub rules: Option<rules::Memory>,
    /// As in [`crate::FrameworkConfig::is_program`].
    pub is_program: bool,
}

holds_tokens!(Scheduler {
    info: _,
    connection: _,
    has_old_stream: _,
    offers,
    owed,
    idle: _,
    driver: _,
    rules: _,
    is_program: _
});

impl Scheduler {
    pub(crate) fn new(config: &FrameworkConfig) -> Self {
        Self {
            info: config.info.clone(),
            connection: Connection::Offline,
            has_old_stream: false,
            offers: Map::new(),
            owed: Vec::new(),
            idle: config.idle,
            driver: Driver::default(),
            rules: config.rules.clone().map(rules::Memory::new),
            is_program: config.is_program,
        }
    }

    /// Whether it throws away this message from the master.
    pub fn discards(&self, message: &Message) -> bool {
        let is_driver = self.info.api.is_driver();
        match message {
            _ if !is_driver && self.rules.is_none() => false,
            Message::Subscribed if is_driver => self.connection != Connection::Subscribing,
            Message::Subscribed | Message::Error(_) => self.connection == Connection::Offline,
            Message::OperationUpdate(_) if is_driver => true,
            _ => self.connection != Connection::Subscribed,
        }
    }

    pub(crate) fn check(&self, fault: SchedulerFault) -> Result<(), Impossible> {
        use SchedulerFault::*;
        let is_open = matches!(self.connection, Connection::Subscribing | Connection::Subscribed);
        let closed = Impossible::NotConnected(Actor::Scheduler(self.info.name));
        let is_running = self.connection != Connection::Offline;
        match (fault, self.info.api.is_driver()) {
            (Uninstall, _) => {
                let memory = self.rules.as_ref().filter(|memory| memory.rules.goal.uninstalls);
                let memory = memory.ok_or(Impossible::NoUninstall)?;
                needs(memory.uninstall == rules::Uninstall::NotAsked, Impossible::NoChange)
            }
            (BreakLink | Restart | Disconnect, false) => needs(is_open, closed),
            (_, false) => Err(Impossible::NeedsDriver),
            (Restart, _) => Ok(()),
            (Disconnect, _) => needs(is_running || self.driver.ending.is_some(), closed),
            (Stop { .. }, _) => needs(self.can_stop(), Impossible::DriverEnded),
            _ if !is_running => Err(Impossible::DriverEnded),
            (BreakLink | LoseMaster, _) => needs(is_open, closed),
            (Redetect | Abort, _) => Ok(()),
        }
    }

    pub(crate) fn handle(&mut self, input: Input, out: &mut Effects) {
        self.take(input, out);
        if self.rules.is_some() {
            self.follow_rules(input, out);
        }
    }

    /// A call that the scheduler's own rules make.
    pub(crate) fn make_call(&mut self, call: Call, out: &mut Effects) {
        if self.info.api.is_driver() { self.call_driver(&call, out) } else { self.call(call, out) }
    }

    fn take(&mut self, input: Input, out: &mut Effects) {
        match input {
            Input::Command(Action::Acknowledge { status, .. }) => {
                for call in self.owed.extract_if(.., |call| call.acknowledges() == Some(*status)) {
                    out.send(Actor::Master, Message::Call(call));
                }
            }
            _ if self.info.api.is_driver() => self.drive(input, out),
            Input::Message { message, .. } => self.receive(message, out),
            Input::Command(Action::Call { call, .. }) => self.call(call.clone(), out),
            Input::Command(Action::Fault(Fault::Scheduler(_, SchedulerFault::Disconnect))) => {
                self.leave(Connection::Offline);
            }
            Input::Signal(Signal::Closed(_)) if self.connection != Connection::Offline => {
                self.leave(if self.is_program {
                    Connection::Offline
                } else {
                    Connection::Searching
                });
            }
            Input::Signal(Signal::MasterDetected) if self.connection == Connection::Searching => {
                self.subscribe_again(out)
            }
            Input::Timer(Timer::RetryRegistration)
                if self.connection == Connection::Subscribing =>
            {
                self.subscribe_again(out)
            }
            _ => {}
        }
    }

    fn subscribe_again(&mut self, out: &mut Effects) {
        self.call(Call::Subscribe { info: self.info.clone(), suppressed: BTreeSet::new() }, out);
    }

    fn leave(&mut self, connection: Connection) {
        (self.connection, self.driver) = (connection, Driver::default());
        self.has_old_stream = false;
        self.offers.clear();
        // A program may acknowledge on one connection what it has received on another.
        if !self.is_program {
            self.owed.clear();
        }
    }

    fn call(&mut self, call: Call, out: &mut Effects) {
        self.note_call(&call, out.design);
        // Nobody is there to subscribe again by hand.
        if self.rules.is_some() && matches!(call, Call::Subscribe { .. }) {
            out.send_reliably(Actor::Master, Message::Call(call), Timer::RetryRegistration);
        } else {
            out.send(Actor::Master, Message::Call(call));
        }
    }

    fn note_call(&mut self, call: &Call, design: Design) {
        match call {
            Call::Subscribe { info, suppressed } => {
                if bad_role(info.api, &info.roles, suppressed).is_none() {
                    self.info = info.clone();
                }
                self.has_old_stream |=
                    self.connection == Connection::Subscribed && !self.info.api.is_driver();
                self.connection = Connection::Subscribing;
            }
            Call::Teardown => self.leave(Connection::Offline),
            // The master answers a bad role with 400, and changes nothing.
            Call::UpdateFramework { roles, suppressed, traits }
                if let traits = traits.as_ref().unwrap_or(&self.info)
                    && bad_role(traits.api, roles, suppressed).is_none()
                    && !design.has(Difference::NoUpdateFramework) =>
            {
                self.info = Arc::new(self.info.with_traits_of(traits));
                Arc::make_mut(&mut self.info).roles = roles.clone();
            }
            Call::Accept(crate::Accept { offers, .. }) | Call::Decline { offers, .. } => {
                self.offers.retain(|id, _| !offers.contains(id));
            }
            _ => {}
        }
    }

    fn stop_subscribing(&mut self, out: &mut Effects) {
        (self.connection, self.has_old_stream) = (Connection::Subscribed, false);
        out.disarm(Timer::RetryRegistration);
    }

    fn receive(&mut self, message: &Message, out: &mut Effects) {
        if self.connection == Connection::Offline {
            return;
        }
        match message {
            Message::Subscribed => {
                self.offers.clear();
                self.stop_subscribing(out);
            }
            Message::Error(SchedulerError::InvalidRoles)
                if self.has_old_stream || self.connection == Connection::Subscribed =>
            {
                self.stop_subscribing(out)
            }
            Message::Error(SchedulerError::Removed | SchedulerError::InvalidRoles) => {
                self.leave(Connection::Offline);
            }
            Message::Offer(offer) if self.idle.is_some() => {
                self.call(Call::Decline { offers: vec![offer.id], refuse: self.idle }, out)
            }
            Message::Offer(offer) => drop(self.offers.insert(offer.id, offer.clone())),
            Message::Rescind(offer) => drop(self.offers.remove(offer)),
            _ => {
                self.owed.extend(acknowledgement(message).filter(|call| !self.owed.contains(call)))
            }
        }
    }
}

fn acknowledgement(message: &Message) -> Option<Call> {
    match message {
        Message::TaskUpdate(update) => Some(Call::Acknowledge {
            agent: update.agent?,
            task: update.task.id,
            uuid: update.uuid?,
        }),
        Message::OperationUpdate(update) if !update.is_response => {
            Some(Call::AcknowledgeOperation {
                agent: update.agent?,
                provider: update.provider,
                id: update.id?,
                uuid: update.status.uuid?,
            })
        }
        _ => None,
    }
}
