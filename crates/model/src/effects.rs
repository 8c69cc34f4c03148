//! An actor's only way out: what it sends, arms and reports during one input.

use std::sync::Arc;

use offerlab_resources::Name;

use crate::design::Versions;
use crate::token::Topic;
use crate::{
    Actor, Crash, Design, Difference, Fact, Ignored, Message, Purpose, Timer, Token, Version,
};

/// An `Err` kills the actor.
pub(crate) type MayCrash = Result<(), Crash>;

/// News that reaches an actor without a message: sockets, leader detection, a shared process.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Signal {
    /// The connection to this peer closed.
    Closed(Actor),
    /// Pings to or from this peer no longer get through.
    Silent(Actor),
    /// They get through again. `restarted` means that the peer will speak first.
    Audible {
        peer: Name,
        restarted: bool,
    },
    MasterDetected,
    /// This offer is to count as never made.
    Unsent(crate::OfferId),
    /// The agent starts its providers, or has let one go for good.
    StartProvider,
    RemoveProvider,
    /// A provider takes down the agent that it runs in.
    ProviderFailed(Name),
    /// It does the same over the CREATE with this name.
    CreateOnPool(Name),
}

pub(crate) enum Output {
    Send {
        to: Actor,
        message: Arc<Message>,
        retry: bool,
    },
    Arm(Timer),
    Disarm(Timer),
    Signal(Actor, Signal),
    /// A scheduler or a provider closes its connection to this peer.
    Close(Actor),
    Fact(Fact),
}

pub(crate) struct Effects<'a> {
    pub(crate) design: Design,
    /// See `World::make_recur`.
    pub(crate) recurs: bool,
    outputs: Vec<Output>,
    fresh_token: &'a mut dyn FnMut(Purpose, Topic) -> Token,
}

impl<'a> Effects<'a> {
    pub(crate) fn new(
        design: Design,
        recurs: bool,
        fresh_token: &'a mut dyn FnMut(Purpose, Topic) -> Token,
    ) -> Self {
        Self { design, recurs, outputs: Vec::new(), fresh_token }
    }

    pub(crate) fn into_outputs(self) -> Vec<Output> {
        self.outputs
    }

    pub(crate) fn send(&mut self, to: Actor, message: Message) {
        self.outputs.push(Output::Send { to, message: Arc::new(message), retry: false });
    }

    /// Sends unless a copy is still queued, and arms the timer that will send it again.
    pub(crate) fn send_reliably(&mut self, to: Actor, message: Message, retry: Timer) {
        self.outputs.push(Output::Send { to, message: Arc::new(message), retry: true });
        self.arm(retry);
    }

    pub(crate) fn arm(&mut self, timer: Timer) {
        self.outputs.push(Output::Arm(timer));
    }

    pub(crate) fn disarm(&mut self, timer: Timer) {
        self.outputs.push(Output::Disarm(timer));
    }

    pub(crate) fn signal(&mut self, to: Actor, signal: Signal) {
        self.outputs.push(Output::Signal(to, signal));
    }

    pub(crate) fn close(&mut self, peer: Actor) {
        self.outputs.push(Output::Close(peer));
    }

    /// An owner's next version. `last` is the one that it remembers, which only a counter needs.
    pub(crate) fn next_version(&mut self, last: Option<Version>) -> Version {
        let token = match self.design.versions {
            Versions::Uuid => return self.draw(Purpose::Version),
            Versions::None => Token::NO_VERSION,
            _ => last.map_or(Token::ZERO, Token::plus_one),
        };
        self.fact(Fact::Drew { token, purpose: Purpose::Version });
        token
    }

    pub(crate) fn fact(&mut self, fact: Fact) {
        self.outputs.push(Output::Fact(fact));
    }

    /// Whether the release has this difference. Ask only where the answer changes what happens,
    /// since a yes is reported as the cause of that.
    pub(crate) fn differs(&mut self, difference: Difference) -> bool {
        let has_it = self.design.has(difference);
        if has_it {
            self.fact(Fact::Because(difference));
        }
        has_it
    }

    pub(crate) fn ignore(&mut self, why: Ignored) {
        self.fact(Fact::Ignored(why));
    }

    pub(crate) fn draw(&mut self, purpose: Purpose) -> Token {
        self.draw_for(purpose, Topic::Any)
    }

    pub(crate) fn draw_for(&mut self, purpose: Purpose, topic: Topic) -> Token {
        let token = (self.fresh_token)(purpose, topic);
        self.fact(Fact::Drew { token, purpose });
        token
    }
}

/// What an actor can be given.
#[derive(Clone, Copy)]
pub(crate) enum Input<'a> {
    Message {
        from: Actor,
        message: &'a Message,
    },
    /// The master takes a call while the ACCEPT before it still awaits authorization.
    Overtaking {
        framework: Name,
        accept: &'a crate::Accept,
        call: &'a crate::Call,
    },
    Timer(Timer),
    Signal(Signal),
    /// An action that is aimed at this actor, and has been checked.
    Command(&'a crate::Action),
    Start {
        new_id: bool,
    },
}
