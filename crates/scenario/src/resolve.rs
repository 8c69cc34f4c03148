//! From a written step to an action of the model, and back.

mod call;
mod past;

use std::fmt;

use offerlab_model::agent::Waiting;
use offerlab_model::spec::Defaults;
use offerlab_model::{
    Action, Actor, AgentFault, Call, Fault, Impossible, Link, OperatorCall, TaskKey, Timer, Token,
};
use offerlab_resources::Name;

pub(crate) use past::Past;

use crate::label::timer_label;
use crate::print::Words;
use crate::{CallSpec, MessageRef, Moment, Step, Subject, TaskVerb, Verb, label, phrases};

/// Why a step cannot be taken, and what to try.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Obstacle {
    pub message: String,
    pub help: String,
    /// The step itself may be possible, but the scenario has passed one of its limits.
    pub(crate) is_limit: bool,
}

impl Obstacle {
    pub(crate) fn new(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { message: message.into(), help: help.into(), is_limit: false }
    }

    pub(crate) fn limit(message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { is_limit: true, ..Self::new(message, help) }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {}", self.message, self.help)
    }
}

impl From<Impossible> for Obstacle {
    fn from(why: Impossible) -> Self {
        const REMOVE: &str = "Remove this step, or move it to where it is possible.";
        match why {
            Impossible::NoSuchActor(actor) => {
                Self::new(format!("the cluster has no {actor}"), "Declare it first.")
            }
            Impossible::NoSuchMessage => Self::new("that message is not in flight", REMOVE),
            Impossible::CannotBeLate => Self::new(
                "only a message on an open connection between master and agent can be delayed",
                "Use `drop` to lose it.",
            ),
            Impossible::NotRetried => Self::new(
                "nobody sends that message twice",
                "Only a registration, a SUBSCRIBE and a status with a uuid are retried, by their first sender.",
            ),
            Impossible::NotNextInLine => Self::new(
                "the allocator would make no such offer now",
                "The agent must have something to offer, and no other framework may be ahead in line. \
                 Put `hold allocation` earlier, or add `instead` while offers are in flight.",
            ),
            Impossible::Down(actor @ Actor::Provider(_)) => {
                Self::new(format!("{actor} is down"), "It starts once its agent has registered.")
            }
            Impossible::Down(actor) => Self::new(
                format!("{actor} is down"),
                format!("Add `{actor} start` before this step."),
            ),
            Impossible::AlreadyUp(actor) => Self::new(
                format!("{actor} is already up"),
                format!("Did you mean `{actor} restart`?"),
            ),
            Impossible::NotConnected(actor) => Self::new(
                format!("{actor} is not subscribed"),
                "Let it subscribe, and deliver SUBSCRIBED, before this step.",
            ),
            Impossible::NoChange => Self::new("this would change nothing here", REMOVE),
            Impossible::NothingToAcknowledge => Self::new(
                "the scheduler has no such status to acknowledge",
                "It acknowledges by itself unless `hold acknowledgements` comes first.",
            ),
            Impossible::NoSuchTask => Self::new("the agent has no such task in that state", REMOVE),
            Impossible::NoSuchOperation => Self::new(
                "no such operation is pending there",
                "A provider keeps one pending after `hold next operation`, and an agent under \
                 `design operations-wait=yes` after `hold operations`.",
            ),
            Impossible::NeedsDriver => Self::new(
                "only a V0 driver can do this",
                "Add `v0-driver` to the framework's line.",
            ),
            Impossible::NotOnDriver => Self::new(
                "a V0 driver cannot reconcile operations",
                "It has no operation feedback: look at the offers that follow.",
            ),
            Impossible::NoUninstall => Self::new(
                "this scheduler has no rules for an uninstall",
                "Give it rules whose goal ends in `then uninstalled`.",
            ),
            Impossible::NotInRelease(release) => Self::new(
                format!("an operator cannot do this on Mesos {release}"),
                "An agent can be marked gone from 1.5, and a provider from 1.8.",
            ),
            Impossible::DriverRunning => Self::new(
                "a running driver subscribes by itself",
                "Use `redetect` to make it re-register.",
            ),
            Impossible::DriverEnded => {
                Self::new("the driver is not running", "Use `restart` or `subscribe` to start one.")
            }
            Impossible::NoSuchTimer => Self::new("that timer is not armed", REMOVE),
        }
    }
}

/// `now` is the last moment of `past`.
pub(crate) fn action(past: &Past, now: &Moment, step: &Step) -> Result<Action, Obstacle> {
    Ok(match step {
        Step::Message { verb, message } => message_action(now, *verb, message)?,
        Step::Call { framework, call } => call::action(past, now, *framework, call)?,
        Step::Fault { fault, operation } => {
            let mut fault = *fault;
            if let (Actor::Provider(provider), Some(name), Some(uuid)) =
                (fault.actor(), operation, phrases::target(&mut fault))
            {
                let mut records = now
                    .world
                    .provider(provider)
                    .into_iter()
                    .flat_map(|p| p.stored.operations.values());
                let record = records.find(|record| {
                    !record.is_terminal() && record.submission.operation.name == *name
                });
                *uuid = record.ok_or(Impossible::NoSuchOperation)?.submission.uuid;
            }
            Action::Fault(fault)
        }
        Step::Task { agent, verb, task } => {
            let frameworks = now.world.schedulers().map(|scheduler| scheduler.info.name);
            let keys = frameworks
                .filter(|&name| task.is(Some(name), task.name))
                .map(|framework| TaskKey { framework, id: task.name });
            let mut actions = keys.map(|key| task_action(*agent, *verb, key));
            actions.find(|action| now.world.check(action).is_ok()).ok_or(Impossible::NoSuchTask)?
        }
        Step::Resume { agent, operation } => {
            let pending = now.world.agent(*agent).into_iter().flat_map(|agent| agent.pending());
            let mut waiting = pending.filter_map(Waiting::operation);
            let found = waiting.find(|one| operation.is(one.framework(), one.operation.name));
            Action::Resume {
                agent: *agent,
                operation: found.ok_or(Impossible::NoSuchOperation)?.uuid,
            }
        }
        Step::Operator { agent, operation } => {
            let product = |name| call::product(past, None, name);
            let operation =
                operation.expand(&Defaults { role: None, principal: None, product: &product });
            Action::Operator(OperatorCall::Apply {
                agent: *agent,
                operation: operation.map_err(call::unexpandable)?,
            })
        }
        Step::MarkAgentGone(agent) => Action::Operator(OperatorCall::MarkAgentGone(*agent)),
        Step::MarkProviderGone(provider) => {
            Action::Operator(OperatorCall::MarkProviderGone(*provider))
        }
        Step::Allocate => Action::Allocate,
        Step::Visit(visit) => Action::Visit(*visit),
        Step::Fire { actor, words, nth } => {
            let mut timers = timers_called(now, *actor, words);
            let timer = timers.nth(nth.saturating_sub(1)).ok_or(Impossible::NoSuchTimer)?;
            Action::Fire { actor: *actor, timer }
        }
        Step::Wait(_) | Step::Hold(_) | Step::Release(_) => return Err(Impossible::NoChange.into()),
    })
}

fn timers_called<'a>(
    now: &'a Moment,
    actor: Actor,
    words: &'a [Name],
) -> impl Iterator<Item = Timer> {
    let own = now.world.timers().filter(move |(owner, _)| *owner == actor).map(|(_, timer)| timer);
    own.filter(|&timer| words.iter().all(|word| timer_label(timer, &now.names).contains(word)))
}

fn task_action(agent: Name, verb: TaskVerb, task: TaskKey) -> Action {
    match verb {
        TaskVerb::Finish | TaskVerb::Fail => {
            Action::EndTask { agent, task, failed: verb == TaskVerb::Fail }
        }
        TaskVerb::ContinueLaunch => Action::Continue { agent, task },
        TaskVerb::FailLaunch => {
            Action::Fault(Fault::Agent(agent, AgentFault::FailGarbageWait(task)))
        }
    }
}

/// Where in its queue the message is.
pub(crate) fn position(now: &Moment, wanted: &MessageRef) -> Option<usize> {
    let (link, queue) = (wanted.link, now.world.queue(wanted.link));
    let mut matches = queue.iter().zip(0..).filter(|(it, _)| wanted.matches(link, it, &now.names));
    matches.nth(wanted.nth.saturating_sub(1)).map(|(_, at)| at)
}

fn message_action(now: &Moment, verb: Verb, wanted: &MessageRef) -> Result<Action, Obstacle> {
    let (link, queue) = (wanted.link, now.world.queue(wanted.link));
    let words = |position: usize| Words(&label(&queue[position], &now.names)).to_string();
    let Some(position) = position(now, wanted) else {
        let waiting: Vec<_> = (0..queue.len().min(6)).map(words).collect();
        let help = match waiting.is_empty() {
            true => "Nothing is on that link at this point.".to_owned(),
            false => format!("That link holds: {}.", waiting.join(", ")),
        };
        return Err(Obstacle::new(format!("`{wanted}` is not in flight"), help));
    };
    match verb {
        Verb::Deliver if now.is_out_of_turn(link, position) => Err(Obstacle::new(
            format!("{} is behind {} on the same connection", words(position), words(0)),
            format!("Deliver or drop {} first.", words(0)),
        )),
        Verb::Deliver | Verb::DeliverEarly => Ok(Action::Deliver { link, position }),
        Verb::Drop => Ok(Action::Drop { link, position }),
        Verb::Delay => Ok(Action::Delay { link, position }),
        Verb::Duplicate => Ok(Action::Duplicate { link, position }),
    }
}

impl Moment {
    /// The step that takes one of the world's own actions now. A timer's step is a `wait`.
    pub fn describe(&self, action: &Action) -> Option<Step> {
        let on_task = |agent, verb, key: TaskKey| {
            let framework = Some(key.framework).filter(|_| self.world.schedulers().count() > 1);
            Step::Task { agent, verb, task: Subject { name: key.id, framework } }
        };
        Some(match *action {
            Action::Deliver { link, position } if self.is_out_of_turn(link, position) => {
                self.on_message(Verb::DeliverEarly, link, position)?
            }
            Action::Deliver { link, position } => self.on_message(Verb::Deliver, link, position)?,
            Action::Drop { link, position } => self.on_message(Verb::Drop, link, position)?,
            Action::Delay { link, position } => self.on_message(Verb::Delay, link, position)?,
            Action::Acknowledge { framework, status } => {
                let owed = &self.world.scheduler(framework)?.owed;
                let at = owed.iter().position(|call| call.acknowledges() == Some(status))?;
                let subject = acknowledged_name(&owed[at])?;
                let alike = owed[..=at].iter().filter(|it| acknowledged_name(it) == Some(subject));
                Step::Call {
                    framework,
                    call: CallSpec::Acknowledge { subject, nth: alike.count() },
                }
            }
            Action::Allocate => Step::Allocate,
            Action::Visit(visit) => Step::Visit(visit),
            Action::Duplicate { link, position } => {
                self.on_message(Verb::Duplicate, link, position)?
            }
            Action::Continue { agent, task } => on_task(agent, TaskVerb::ContinueLaunch, task),
            Action::Resume { agent, operation } => {
                let mut pending = self.world.agent(agent)?.pending().iter();
                let waiting = pending.find(|one| one.is_operation(operation))?;
                let framework = waiting.framework().filter(|_| self.world.schedulers().count() > 1);
                Step::Resume {
                    agent,
                    operation: Subject { name: self.names.of(operation), framework },
                }
            }
            Action::EndTask { agent, task, failed } => {
                on_task(agent, if failed { TaskVerb::Fail } else { TaskVerb::Finish }, task)
            }
            Action::Fault(Fault::Agent(agent, AgentFault::FailGarbageWait(task))) => {
                on_task(agent, TaskVerb::FailLaunch, task)
            }
            Action::Fault(mut fault) => {
                let uuid =
                    phrases::target(&mut fault).map(|uuid| std::mem::replace(uuid, Token::UNKNOWN));
                Step::Fault { fault, operation: uuid.map(|uuid| self.names.of(uuid)) }
            }
            Action::Fire { actor, timer } => Step::Wait(offerlab_model::Millis(
                self.clock.due(actor, timer)?.0.saturating_sub(self.clock.now.0),
            )),
            Action::Operator(OperatorCall::MarkAgentGone(agent)) => Step::MarkAgentGone(agent),
            Action::Operator(OperatorCall::MarkProviderGone(provider)) => {
                Step::MarkProviderGone(provider)
            }
            Action::Call { .. } | Action::Operator(OperatorCall::Apply { .. }) => return None,
        })
    }

    /// The step that fires this timer alone, whether or not it is the next one due.
    pub fn fire(&self, actor: Actor, timer: Timer) -> Step {
        let words = timer_label(timer, &self.names);
        let nth =
            1 + timers_called(self, actor, &words).take_while(|other| *other != timer).count();
        Step::Fire { actor, words, nth }
    }

    fn is_out_of_turn(&self, link: Link, position: usize) -> bool {
        position > 0 && position >= self.world.deliverable(link)
    }

    fn on_message(&self, verb: Verb, link: Link, position: usize) -> Option<Step> {
        let queue = self.world.queue(link);
        let mut message =
            MessageRef { link, words: label(queue.get(position)?, &self.names), nth: 1 };
        message.nth += queue
            .iter()
            .take(position)
            .filter(|earlier| message.matches(link, earlier, &self.names))
            .count();
        Some(Step::Message { verb, message })
    }
}

fn acknowledged_name(call: &Call) -> Option<Name> {
    match call {
        Call::Acknowledge { task: name, .. } | Call::AcknowledgeOperation { id: name, .. } => {
            Some(*name)
        }
        _ => None,
    }
}
