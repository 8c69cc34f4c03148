//! A scheduler on the v1 HTTP API, whose calls are made from outside.

use std::sync::Arc;

use offerlab_resources::NameSet;

use crate::effects::{Effects, Input, Signal};
use crate::{Action, Actor, Call, Fault, FrameworkInfo, Map, Message, Offer, OfferId};
use crate::{SchedulerError, SchedulerFault};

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
    /// The offers that it has received, and neither answered nor seen rescinded.
    pub offers: Map<OfferId, Arc<Offer>>,
    /// The acknowledgements that it has yet to send.
    pub owed: Vec<Call>,
}

impl Scheduler {
    pub(crate) fn new(info: Arc<FrameworkInfo>) -> Self {
        Self { info, connection: Connection::Offline, offers: Map::new(), owed: Vec::new() }
    }

    pub(crate) fn handle(&mut self, input: Input, out: &mut Effects) {
        match input {
            Input::Message { message, .. } => self.receive(message),
            Input::Command(Action::Call { call, .. }) => self.call(call.clone(), out),
            Input::Command(Action::Acknowledge { status, .. }) => {
                for call in self.owed.extract_if(.., |call| call.acknowledges() == Some(*status)) {
                    out.send(Actor::Master, Message::Call(call));
                }
            }
            Input::Command(Action::Fault(Fault::Scheduler(_, SchedulerFault::Disconnect))) => {
                self.leave(Connection::Offline);
            }
            Input::Signal(Signal::Closed(_)) if self.connection != Connection::Offline => {
                self.leave(Connection::Searching);
            }
            Input::Signal(Signal::MasterDetected) if self.connection == Connection::Searching => {
                let (info, suppressed) = (self.info.clone(), NameSet::new());
                self.call(Call::Subscribe { info, suppressed }, out);
            }
            _ => {}
        }
    }

    fn leave(&mut self, connection: Connection) {
        *self = Self { connection, ..Self::new(self.info.clone()) };
    }

    fn call(&mut self, call: Call, out: &mut Effects) {
        match &call {
            Call::Subscribe { .. } => self.connection = Connection::Subscribing,
            Call::Teardown => self.leave(Connection::Offline),
            // The master answers a bad role with 400, and changes nothing.
            Call::UpdateFramework { roles, suppressed }
                if crate::master::bad_role(roles, suppressed).is_none() =>
            {
                Arc::make_mut(&mut self.info).roles = roles.clone();
            }
            Call::Accept(crate::Accept { offers, .. }) | Call::Decline { offers, .. } => {
                self.offers.retain(|id, _| !offers.contains(id));
            }
            _ => {}
        }
        out.send(Actor::Master, Message::Call(call));
    }

    fn receive(&mut self, message: &Message) {
        if self.connection == Connection::Offline {
            return;
        }
        match message {
            Message::Subscribed => {
                self.connection = Connection::Subscribed;
                self.offers.clear();
            }
            Message::Error(SchedulerError::Removed | SchedulerError::InvalidRoles) => {
                self.leave(Connection::Offline);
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
        Message::OperationUpdate(update) => Some(Call::AcknowledgeOperation {
            agent: update.agent?,
            provider: update.provider,
            id: update.id?,
            uuid: update.status.uuid?,
        }),
        _ => None,
    }
}
