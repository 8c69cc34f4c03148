//! One turn of a step, with what followed by itself, ready to be told.

use offerlab_model::design::Versions;
use offerlab_model::scheduler::Scheduler;
use offerlab_model::{Action, Actor, Fact, Link, Message, Submission, World};
use offerlab_resources::{Name, Resources};
use offerlab_scenario::{Moment, Names, Step, Verb};

use super::line::{Slots, quantities, who};
use crate::state::short_label;

/// What the first fact that matches gives.
macro_rules! find {
    ($facts:expr, $pattern:pat $(if $guard:expr)? => $value:expr) => {
        $facts.iter().find_map(|&fact| match fact {
            $pattern $(if $guard)? => Some($value),
            _ => None,
        })
    };
}

/// What every fact that matches gives.
macro_rules! collect {
    ($facts:expr, $pattern:pat $(if $guard:expr)? => $value:expr) => {{
        let mut found = Vec::new();
        for &fact in &$facts {
            match fact {
                $pattern $(if $guard)? => found.push($value),
                _ => {}
            }
        }
        found
    }};
}

macro_rules! has {
    ($facts:expr, $($pattern:tt)*) => { $facts.iter().any(|&fact| matches!(fact, $($pattern)*)) };
}

pub(super) struct Scene<'a> {
    /// The world before the step.
    pub(super) before: &'a World,
    pub(super) now: &'a Moment,
    pub(super) action: Option<&'a Action>,
    pub(super) names: &'a Names,
    pub(super) actor: Actor,
    /// The message that was delivered, dropped or delayed.
    pub(super) message: Option<(Link, &'a Message)>,
    /// The facts of the turn itself.
    pub(super) own: Vec<&'a Fact>,
    /// Those, and the facts of the turns after it.
    pub(super) all: Vec<&'a Fact>,
    /// What the turn itself sent.
    pub(super) sent: Vec<&'a Message>,
    pub(super) slots: Slots,
}

impl<'a> Scene<'a> {
    /// `turn` is an index into the turns of `now`. Past the end, the scene has no action.
    pub(super) fn new(before: &'a World, now: &'a Moment, turn: usize) -> Self {
        let turns = now.turns.get(turn..).unwrap_or_default();
        let all: Vec<_> = turns.iter().flat_map(|turn| &turn.events).map(|e| &e.fact).collect();
        let own = all[..turns.first().map_or(0, |turn| turn.events.len())].to_vec();
        let action = turns.first().map(|turn| &turn.action);
        let message = match action {
            Some(&Action::Drop { link, position } | &Action::Delay { link, position }) => {
                before.queue(link).get(position).map(|message| (link, &**message))
            }
            _ => {
                find!(own, Fact::Received { link, message } | Fact::Discarded { link, message } => (*link, &**message))
            }
        };
        let mut scene = Self {
            before,
            now,
            action,
            names: turns.first().map_or(&now.names, |turn| &turn.names),
            actor: Actor::Master,
            message,
            sent: collect!(own, Fact::Sent { message, .. } => &**message),
            own,
            all,
            slots: Slots::default(),
        };
        scene.slots.lacks_versions = before.design().versions == Versions::None
            || before.agents().all(|agent| agent.config.takes_whole_sets())
                && before.design().release.has(offerlab_model::Difference::NoProviders);
        scene.slots.stamps_maximum = before.design().versions == Versions::Maximum;
        scene.slots.is_release = before.design().is_shipped();
        scene.center_on(action.map_or(Actor::Master, mover));
        if let Some((link, message)) = message {
            scene.slots.set("from", &who(link.from));
            scene.slots.set("to", &who(link.to));
            scene.about(message);
        }
        scene
    }

    /// Sets `who`, as in "agent a1", and `me`, as in "a1".
    pub(super) fn center_on(&mut self, actor: Actor) {
        self.actor = actor;
        self.slots.set("who", &who(actor));
        self.slots.set("me", &actor);
    }

    /// Sets `msg`, and whichever of `name`, `state` and `amount` the message has.
    pub(super) fn about(&mut self, message: &Message) {
        self.slots.set("msg", &short_label(message, self.names));
        let (name, state) = match message {
            Message::ApplyOperation { submission, .. } => return self.operation(submission),
            Message::Launch(launch) => {
                let tasks: Vec<_> = launch.tasks.iter().map(|task| task.key.id).collect();
                return self.slots.list("name", &tasks);
            }
            Message::Publish { resources, .. } => return self.amount(resources),
            Message::TaskUpdate(update) => (update.task.id, update.state.as_str()),
            Message::OperationUpdate(update) => {
                let name = update.id.or(update.operation.map(|uuid| self.names.of(uuid)));
                (name.unwrap_or(Name::new("an operation")), update.status.state.as_str())
            }
            Message::Offer(offer) => (self.names.of(offer.id), ""),
            Message::Rescind(id) | Message::AcknowledgeOperation { operation: id, .. } => {
                (self.names.of(*id), "")
            }
            Message::Kill(key)
            | Message::ExecutorExited(key)
            | Message::AcknowledgeTask { task: key, .. } => (key.id, ""),
            Message::UpdateFramework(info) => (info.name, ""),
            Message::ShutdownFramework(name) => (*name, ""),
            Message::Call(call) => match call {
                offerlab_model::Call::Kill(query) => (query.task, ""),
                offerlab_model::Call::Acknowledge { task: name, .. }
                | offerlab_model::Call::AcknowledgeOperation { id: name, .. } => (*name, ""),
                _ => return,
            },
            _ => return,
        };
        self.slots.set("name", &name);
        self.slots.set("state", &state);
    }

    /// Sets `op`, as in "RESERVE r1", with `name`, `owner` and `amount`.
    pub(super) fn operation(&mut self, submission: &Submission) {
        let operation = &submission.operation;
        self.slots.set("op", &[operation.operation_type().as_str(), &operation.name].join(" "));
        self.slots.set("name", &operation.name);
        self.slots.set("owner", &who(owner(submission)));
        self.amount(&operation.consumed());
    }

    pub(super) fn amount(&mut self, resources: &Resources) {
        self.slots.set("amount", &quantities(resources));
    }

    /// Sets `new` to the version that the turn drew, if it drew one.
    pub(super) fn drew_version(&mut self) -> bool {
        use offerlab_model::Purpose::Version;
        let drawn = find!(self.own, Fact::Drew { token, purpose: Version } => *token);
        drawn.inspect(|&token| self.slots.set("new", &self.names.of(token))).is_some()
    }

    /// Sets `rescinded` to the offers that the turn rescinded, if there are any.
    pub(super) fn rescinds(&mut self) -> bool {
        let offers = collect!(self.own, Fact::Rescinded { offer, .. } => self.names.of(offer.id));
        self.slots.list("rescinded", &offers);
        !offers.is_empty()
    }

    /// Sets a slot to one text or the other.
    pub(super) fn either(&mut self, slot: &'static str, first: bool, yes: &str, no: &str) {
        self.slots.phrase(slot, if first { yes } else { no });
    }

    /// The first scheduler of this kind that moves here, or whose message does.
    pub(super) fn involved(&self, is_wanted: fn(&Scheduler) -> bool) -> Option<&'a Scheduler> {
        let ends = self.message.into_iter().flat_map(|(link, _)| [link.from, link.to]);
        ends.chain([self.actor]).find_map(|actor| match actor {
            Actor::Scheduler(name) => self.before.scheduler(name).filter(|one| is_wanted(one)),
            _ => None,
        })
    }

    /// Whether a `fire` step passed over a timer that was due first.
    pub(super) fn jumps_timers(&self) -> bool {
        matches!(self.now.step, Some(Step::Fire { .. }))
            && self.now.clock.next().is_some_and(|(due, ..)| due < self.now.clock.now)
    }

    pub(super) fn jumps_queue(&self) -> bool {
        matches!(self.now.step, Some(Step::Message { verb: Verb::DeliverEarly, .. }))
    }
}

pub(super) fn owner(submission: &Submission) -> Actor {
    submission.provider.map_or(Actor::Agent(submission.agent.name), Actor::Provider)
}

fn mover(action: &Action) -> Actor {
    match *action {
        Action::Deliver { link, .. } => link.to,
        Action::Drop { link, .. } | Action::Delay { link, .. } | Action::Duplicate { link, .. } => {
            link.from
        }
        Action::Call { framework, .. } | Action::Acknowledge { framework, .. } => {
            Actor::Scheduler(framework)
        }
        Action::Continue { agent, .. }
        | Action::Resume { agent, .. }
        | Action::EndTask { agent, .. } => Actor::Agent(agent),
        Action::Fire { actor, .. } => actor,
        Action::Operator(offerlab_model::OperatorCall::MarkProviderGone(name)) => {
            Actor::Provider(name)
        }
        Action::Allocate | Action::Visit(_) | Action::Operator(_) => Actor::Master,
        Action::Fault(fault) => fault.actor(),
    }
}
