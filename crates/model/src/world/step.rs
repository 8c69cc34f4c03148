//! One action, carried through to the actors, queues and timers that it touches.

mod faults;

use std::sync::Arc;

use offerlab_resources::Name;

use super::{Read, Trace, Wire, World};
use crate::effects::{Effects, Input, Output, Signal};
use crate::scheduler::Scheduler;
use crate::token::Topic;
use crate::{Action, Actor, Call, Cluster, Event, Fact, Lane, Link, Map, Mentions, Message};
use crate::{Lanes, OperatorCall, Purpose, Tally, Timer, Token};

/// For one actor. Rules can answer SUBSCRIBED with SUBSCRIBE, and so never come to rest.
const MOST_BOOT_DELIVERIES: usize = 1_000;

pub(super) struct Step<'a> {
    world: &'a mut World,
    tokens: Tokens<'a>,
    events: Vec<Event>,
    trace: Option<&'a mut Trace>,
}

/// Draws tokens that neither the world before the step nor its action mentions.
struct Tokens<'a> {
    before: World,
    action: Option<&'a Action>,
    tally: Option<&'a mut Tally>,
    mentions: Option<Mentions>,
}

impl Tokens<'_> {
    fn draw(&mut self, drawer: Actor, purpose: Purpose, topic: Topic) -> (Lane, Token) {
        let world = &self.before;
        let place = |name| {
            let mut owners = world.agents.keys().chain(world.providers.keys());
            owners.position(|owner| *owner == name)
        };
        let own_place = || match drawer {
            Actor::Agent(name) | Actor::Provider(name) => place(name),
            Actor::Master | Actor::Scheduler(_) => None,
        };
        let lane = match (world.lanes, topic) {
            (None, _) => Lane::ALL,
            (Some(Lanes::ByDrawer), _) => Lane::of_drawer(own_place(), purpose),
            // Rules try the offers that they keep in the order of their ids, which must not be by agent.
            _ if purpose == Purpose::Offer
                && world.schedulers().any(Scheduler::may_keep_offers) =>
            {
                Lane::of(0, purpose, topic)
            }
            (_, Topic::Agent(name)) => Lane::of(place(name).unwrap_or(0), purpose, topic),
            _ => Lane::of(own_place().unwrap_or(0), purpose, topic),
        };
        let mentions = self.mentions.get_or_insert_with(|| match &mut self.tally {
            Some(tally) => tally.mentions(world).with(&self.action),
            None => Mentions::of(&(world, self.action)),
        });
        (lane, mentions.draw(lane))
    }
}

impl<'a> Step<'a> {
    pub(super) fn new(
        world: &'a mut World,
        action: Option<&'a Action>,
        trace: Option<&'a mut Trace>,
    ) -> Self {
        let tokens = Tokens { before: world.clone(), action, tally: None, mentions: None };
        Self { world, tokens, events: Vec::new(), trace }
    }

    pub(super) fn with_tally(mut self, tally: &'a mut Tally) -> Self {
        self.tokens.tally = Some(tally);
        self
    }

    pub(super) fn boot(mut self, cluster: &Cluster) -> Vec<Event> {
        self.start_master();
        for framework in &cluster.frameworks {
            self.give(Actor::Scheduler(framework.info.name), Input::Start { new_id: false });
        }
        for framework in cluster.frameworks.iter().filter(|framework| !framework.offline) {
            let (info, suppressed) = (framework.info.clone(), framework.suppressed.clone());
            let subscribe =
                Action::Call { framework: info.name, call: Call::Subscribe { info, suppressed } };
            self.give(Actor::Scheduler(framework.info.name), Input::Command(&subscribe));
            self.drain(|link| link.touches(Actor::Scheduler(framework.info.name)));
        }
        for agent in &cluster.agents {
            self.start_agent(agent.name, false);
            self.drain(|link| {
                ![link.from, link.to].iter().any(|it| matches!(it, Actor::Scheduler(_)))
            });
        }
        self.events
    }

    fn drain(&mut self, is_own: impl Fn(&Link) -> bool) {
        for _ in 0..MOST_BOOT_DELIVERIES {
            let Some(link) = self.world.busy_links().into_iter().find(&is_own) else { return };
            self.deliver(link, 0);
        }
    }

    pub(super) fn take(mut self, action: &Action) -> Vec<Event> {
        let command = Input::Command(action);
        match *action {
            Action::Deliver { link, position } => self.deliver(link, position),
            Action::Drop { link, position } => {
                if let Some(message) = self.dequeue(link, position) {
                    self.note(link.from, Fact::Lost { link, message });
                }
            }
            Action::Delay { link, position } => {
                if let (Some(message), Some(agent)) =
                    (self.dequeue(link, position), link.agent_of_master())
                {
                    self.enqueue(Link { late: true, ..link }, message, false);
                    self.break_link(Actor::Master, Actor::Agent(agent));
                }
            }
            Action::Duplicate { link, position } => {
                if let Some(queue) = self.world.queues.get_mut(&link)
                    && let Some(message) = queue.get(position).cloned()
                {
                    queue.insert(position, message.clone());
                    self.note(link.from, Fact::Sent { link, message });
                }
            }
            Action::Visit(visit) => {
                if visit.is_instead {
                    self.unsend_offers();
                }
                self.give(Actor::Master, command);
            }
            Action::Call { framework, .. } | Action::Acknowledge { framework, .. } => {
                self.give(Actor::Scheduler(framework), command);
            }
            Action::Continue { agent, .. }
            | Action::Resume { agent, .. }
            | Action::EndTask { agent, .. } => self.give(Actor::Agent(agent), command),
            Action::Fire { actor, timer } => {
                self.world.timers.remove(&(actor, timer));
                self.give(actor, Input::Timer(timer));
            }
            Action::Operator(OperatorCall::MarkProviderGone(name)) => {
                if let Some(agent) = self.world.provider(name).map(|provider| provider.config.agent)
                {
                    self.give(Actor::Agent(agent), command);
                }
            }
            Action::Allocate | Action::Operator(_) => self.give(Actor::Master, command),
            Action::Fault(fault) => self.strike(fault, command),
        }
        self.events
    }

    /// Undoes the offers in flight. Its trace fits only the queues that it was made with.
    pub(super) fn unsend_offers(&mut self) {
        let unseen = self.world.unseen_offers();
        let is_kept =
            |m: &&Arc<Message>| !matches!(&***m, Message::Offer(o) if unseen.contains(&o.id));
        for (&link, queue) in std::mem::take(&mut self.world.queues).iter() {
            self.trace.iter_mut().for_each(|trace| trace.wire.push(Wire::Cut(link)));
            queue.iter().filter(is_kept).for_each(|kept| self.enqueue(link, kept.clone(), false));
        }
        unseen.into_iter().for_each(|offer| self.signal(Actor::Master, Signal::Unsent(offer)));
    }

    fn lose(&mut self, cut: impl Fn(Link) -> bool) {
        if let Some(trace) = &mut self.trace {
            trace
                .wire
                .extend(self.world.links().into_iter().filter(|&link| cut(link)).map(Wire::Cut));
        }
        for link in self.world.busy_links().into_iter().filter(|&link| cut(link)) {
            for message in self.world.queues.remove(&link).iter().flat_map(|queue| queue.iter()) {
                self.note(link.from, Fact::Lost { link, message: message.clone() });
            }
        }
    }

    fn deliver(&mut self, link: Link, position: usize) {
        let overtakes = position > 0 && position < self.world.deliverable(link);
        let ahead = self.world.queue(link).front().filter(|_| overtakes).cloned();
        if let Some(message) = self.dequeue(link, position) {
            self.read(Read::Actor(link.to));
            if let Actor::Scheduler(name) = link.to
                && self.world.scheduler(name).is_some_and(|s| s.discards(&message))
            {
                return self.note(link.to, Fact::Discarded { link, message });
            }
            self.note(link.to, Fact::Received { link, message: message.clone() });
            let input = match (link.from, ahead.as_deref(), &*message) {
                (
                    Actor::Scheduler(framework),
                    Some(Message::Call(Call::Accept(accept))),
                    Message::Call(call),
                ) => Input::Overtaking { framework, accept, call },
                _ => Input::Message { from: link.from, message: &message },
            };
            self.give(link.to, input);
        }
    }

    fn signal(&mut self, actor: Actor, signal: Signal) {
        self.give(actor, Input::Signal(signal));
    }

    /// Runs one handler of one actor to completion, then carries out what it asked for.
    fn give(&mut self, actor: Actor, input: Input) {
        self.read(Read::Actor(actor));
        let mut draw = |purpose, topic| {
            let (lane, token) = self.tokens.draw(actor, purpose, topic);
            self.trace.iter_mut().for_each(|trace| trace.reads.push(Read::Drew(lane, token)));
            token
        };
        let mut out = Effects::new(self.world.design, self.world.lanes.is_some(), &mut draw);
        let world = &mut *self.world;
        let mut outcome = Ok(());
        match actor {
            Actor::Master => outcome = Arc::make_mut(&mut world.master).handle(input, &mut out),
            Actor::Agent(name) => {
                if let Some(agent) = edit(&mut world.agents, name) {
                    outcome = agent.handle(input, &mut out);
                }
            }
            Actor::Scheduler(name) => {
                edit(&mut world.schedulers, name)
                    .into_iter()
                    .for_each(|s| s.handle(input, &mut out));
            }
            Actor::Provider(name) => {
                edit(&mut world.providers, name)
                    .into_iter()
                    .for_each(|p| p.handle(input, &mut out));
            }
        }
        for output in out.into_outputs() {
            match output {
                Output::Send { to, message, retry } => {
                    self.send(Link::new(actor, to), message, retry)
                }
                Output::Arm(timer) => self.arm(actor, timer),
                Output::Disarm(timer) => self.disarm(actor, timer),
                Output::Signal(to, signal) => self.signal(to, signal),
                Output::Close(peer) => self.hang_up(actor, peer),
                Output::Fact(fact) => self.note(actor, fact),
            }
        }
        if let Err(cause) = outcome {
            self.bury(actor, cause);
        }
    }

    fn arm(&mut self, actor: Actor, timer: Timer) {
        self.world.timers.insert((actor, timer), ());
        self.note(actor, Fact::Armed(timer));
    }

    fn disarm(&mut self, actor: Actor, timer: Timer) {
        if self.world.timers.remove(&(actor, timer)).is_some() {
            self.note(actor, Fact::Disarmed(timer));
        }
    }

    fn send(&mut self, link: Link, message: Arc<Message>, retry: bool) {
        let is_new = !(retry && self.world.queue(link).contains(&message));
        if is_new {
            self.note(link.from, Fact::Sent { link, message: message.clone() });
        }
        let cut_off = link.agent_of_master().is_some_and(|agent| self.world.is_partitioned(agent));
        if !cut_off && self.world.is_up(link.to) {
            self.enqueue(link, message, retry);
        } else if is_new {
            self.note(link.from, Fact::Lost { link, message });
        }
    }

    fn enqueue(&mut self, link: Link, message: Arc<Message>, once: bool) {
        if let Some(trace) = &mut self.trace {
            trace.wire.push(Wire::Push { link, message: message.clone(), once });
        }
        if !(once && self.world.queue(link).contains(&message)) {
            self.world.queues.entry(link).or_default().push_back(message);
        }
    }

    fn read(&mut self, read: Read) {
        if let Some(trace) = self.trace.as_mut().filter(|trace| !trace.reads.contains(&read)) {
            trace.reads.push(read);
        }
    }

    fn dequeue(&mut self, link: Link, position: usize) -> Option<Arc<Message>> {
        let queue = self.world.queues.get_mut(&link)?;
        let message = (position < queue.len()).then(|| queue.remove(position));
        if queue.is_empty() {
            self.world.queues.remove(&link);
        }
        message
    }

    fn note(&mut self, actor: Actor, fact: Fact) {
        self.events.push(Event { actor, fact });
    }
}

fn edit<T: Clone>(actors: &mut Arc<Map<Name, Arc<T>>>, name: Name) -> Option<&mut T> {
    Arc::make_mut(actors).get_mut(&name).map(Arc::make_mut)
}
