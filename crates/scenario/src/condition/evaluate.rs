//! Evaluating one test: a fold over what has happened, and a look at the present.

use offerlab_model::scheduler::Ending;
use offerlab_model::{Actor, Event, Fact, Link, Message, Millis, World};
use offerlab_resources::{Name, Resource, Resources};

use super::{Holder, MessageStatus, OperationFact, Pattern, Relation, Test, Told};
use crate::{Duration, History, Moment, Names};

pub(super) struct Watch<'a> {
    pub(super) test: &'a Test,
    pub(super) seen: Seen,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(super) struct Seen {
    /// The statuses that the scheduler has received about the test's subject.
    pub(super) heard: Vec<Pattern>,
    /// How many events of the kind that the test asks about there have been.
    pub(super) count: usize,
    pub(super) offer: Option<Resources>,
    /// Whose call the master took last, which is the one that a refusal is about.
    pub(super) caller: Option<Name>,
}

#[derive(Clone, Copy)]
pub(super) struct Present<'a> {
    pub(super) world: &'a World,
    pub(super) names: &'a Names,
    pub(super) time: Millis,
}

impl<'a> Present<'a> {
    pub(super) fn of(moment: &'a Moment) -> Self {
        Self { world: &moment.world, names: &moment.names, time: moment.clock.now }
    }
}

impl<'a> Watch<'a> {
    pub(super) fn over(test: &'a Test, history: &History) -> Self {
        let mut watch = Self { test, seen: Seen::default() };
        history.iter().for_each(|moment| watch.see(moment));
        watch
    }

    pub(super) fn see(&mut self, moment: &Moment) {
        moment.events().for_each(|(event, names)| self.see_event(event, names));
    }

    pub(super) fn see_event(&mut self, Event { actor, fact }: &Event, names: &Names) {
        if let Fact::Received { link: Link { from: Actor::Scheduler(name), .. }, .. } = fact {
            self.seen.caller = Some(*name);
        }
        let counts = match (self.test, fact) {
            (Test::Message(MessageStatus::Sent, wanted), Fact::Sent { link, message })
            | (
                Test::Message(MessageStatus::Delivered, wanted),
                Fact::Received { link, message } | Fact::Discarded { link, message },
            )
            | (Test::Message(MessageStatus::Lost, wanted), Fact::Lost { link, message }) => {
                wanted.matches(*link, message, names)
            }
            (_, Fact::Received { message, .. } | Fact::MadeUp(message))
                if matches!(actor, Actor::Scheduler(_)) =>
            {
                self.hear(message, names)
            }
            (Test::Happened(subject, OperationFact::Refused), Fact::Refused { operation, .. }) => {
                subject.is(self.seen.caller, operation.name)
            }
            (Test::Happened(subject, OperationFact::Speculated), Fact::Speculated(submission))
            | (Test::Happened(subject, OperationFact::Applied), Fact::Applied(submission))
            | (Test::Happened(subject, OperationFact::Failed), Fact::Failed { submission, .. })
            | (Test::Happened(subject, OperationFact::Dropped), Fact::Dropped { submission, .. }) => {
                subject.is(submission.framework(), submission.operation.name)
            }
            (Test::Aborted(wanted), Fact::Crashed(cause)) => wanted == actor && cause.is_abort(),
            (Test::Aborted(wanted), Fact::DriverEnded(Ending::Aborted)) => wanted == actor,
            (Test::OperatorAnswered(_), Fact::OperatorAnswered { status, .. }) => {
                return self.seen.count = usize::from(*status);
            }
            (Test::Books(Holder::Offer(name), _), Fact::Offered(offer))
                if names.of(offer.id) == *name =>
            {
                return self.seen.offer = Some(offer.resources.clone());
            }
            _ => false,
        };
        self.seen.count += usize::from(counts);
    }

    /// Takes in a message to a scheduler, and says whether it counts.
    fn hear(&mut self, message: &Message, names: &Names) -> bool {
        match (self.test, message) {
            (Test::Task(subject, _), Message::TaskUpdate(update))
                if subject.is(Some(update.task.framework), update.task.id) =>
            {
                let words = [
                    Some(update.state.as_str()),
                    update.reason.map(|r| r.as_str()),
                    Some(update.source.as_str()),
                ];
                self.seen.heard.push(words.into_iter().flatten().collect());
            }
            (Test::Operation(subject, _), Message::OperationUpdate(update))
                if update.id.is_some_and(|id| subject.is(update.framework, id)) =>
            {
                let uuid = if update.status.uuid.is_some() { "with-uuid" } else { "no-uuid" };
                self.seen.heard.push(vec![update.status.state.as_str(), uuid]);
            }
            (Test::Rescinded(name), Message::Rescind(offer)) => return names.of(*offer) == *name,
            (Test::Rescinds(_), Message::Rescind(_)) => return true,
            _ => {}
        }
        false
    }

    pub(super) fn holds(&self, now: Present) -> bool {
        let world = now.world;
        let fits =
            |status: &Pattern, pattern: &Pattern| pattern.iter().all(|word| status.contains(word));
        let framework =
            |name| world.master().books.as_ref().and_then(|books| books.frameworks.get(name));
        match self.test {
            Test::Task(_, told) | Test::Operation(_, told) => match told {
                Told::Last(pattern) => {
                    self.seen.heard.last().is_some_and(|status| fits(status, pattern))
                }
                Told::Exactly(all) => {
                    all.len() == self.seen.heard.len()
                        && self.seen.heard.iter().zip(all).all(|(s, p)| fits(s, p))
                }
            },
            Test::Runs(task) => world
                .agents()
                .flat_map(|a| a.running_tasks())
                .any(|key| task.is(Some(key.framework), key.id)),
            Test::Message(MessageStatus::InFlight, wanted) => {
                world
                    .queue(wanted.link)
                    .iter()
                    .filter(|m| wanted.matches(wanted.link, m, now.names))
                    .count()
                    >= wanted.nth
            }
            Test::Message(_, wanted) => self.seen.count >= wanted.nth,
            Test::Happened(..) | Test::Rescinded(_) | Test::Aborted(_) => self.seen.count > 0,
            Test::Rescinds(count) | Test::OperatorAnswered(count) => self.seen.count == *count,
            Test::Books(holder, relation) => {
                self.books(*holder, world).is_some_and(|(total, operations)| match relation {
                    Relation::Is(wanted) => total.matches(wanted),
                    Relation::Has(wanted) => total.contains(wanted),
                    Relation::Reserved => total.iter().any(Resource::is_dynamically_reserved),
                    Relation::Operations(count) => operations == *count,
                })
            }
            Test::Up(actor, up) => world.is_up(*actor) == *up,
            Test::Suppressed(name, roles) => framework(name).is_some_and(|record| {
                !record.suppressed.is_empty() && (roles.is_empty() || record.suppressed == *roles)
            }),
            Test::Active(name) => framework(name).is_some_and(|f| f.connected && !f.deactivated),
            Test::Removed(name) => {
                let books = world.master().books.as_ref();
                books.is_some_and(|books| books.removed_frameworks.contains(name))
            }
            Test::Filtered(name) => {
                framework(name).is_some_and(|record| !record.filters.is_empty())
            }
            Test::InState(name, state) => {
                let memory = world.scheduler(*name).and_then(|scheduler| scheduler.rules.as_ref());
                memory.is_some_and(|m| {
                    m.instances.iter().any(|i| m.rules.states[i.state].name == *state)
                })
            }
            Test::Quiet => world.busy_links().is_empty(),
            Test::Agreement => self.disagreement(world).is_none(),
            Test::Clock(time) => now.time == *time,
        }
    }

    /// A holder's total and how many operations it tracks, unless it is down or unknown.
    fn books(&self, holder: Holder, world: &World) -> Option<(Resources, usize)> {
        match holder {
            Holder::Offer(_) => Some((self.seen.offer.clone()?, 0)),
            Holder::Offers(name) => Some((
                world.scheduler(name)?.offers.values().flat_map(|offer| &offer.resources).collect(),
                0,
            )),
            Holder::Master(name) => world
                .master()
                .books
                .as_ref()?
                .agents
                .get(&name)
                .map(|a| (a.total.clone(), a.operations.len())),
            Holder::Agent(name) => world
                .agent(name)?
                .memory
                .as_ref()
                .map(|memory| (memory.total(), memory.operations.len())),
            Holder::Provider(name) => {
                world.provider(name).map(|p| (p.stored.total.clone(), p.stored.operations.len()))
            }
        }
    }

    fn disagreement(&self, world: &World) -> Option<String> {
        world.agents().find_map(|agent| {
            let name = agent.config.name;
            let (Some((master, _)), Some(memory)) =
                (self.books(Holder::Master(name), world), &agent.memory)
            else {
                return Some(format!("{name} is down or not registered"));
            };
            let owned: Resources = memory
                .own
                .iter()
                .chain(world.providers_of(name).flat_map(|p| &p.stored.total))
                .collect();
            let copies = [("the master".to_owned(), master), (name.to_string(), memory.total())];
            let (who, copy) = copies.into_iter().find(|(_, copy)| !copy.matches(&owned))?;
            Some(format!("{who} has {copy}, and the owners have {owned}"))
        })
    }

    pub(super) fn finding(&self, now: Present) -> String {
        match self.test {
            Test::Task(..) | Test::Operation(..) if self.seen.heard.is_empty() => {
                "the scheduler has heard nothing about it".to_owned()
            }
            Test::Task(..) | Test::Operation(..) => {
                format!(
                    "the scheduler heard {}",
                    self.seen
                        .heard
                        .iter()
                        .map(|words| words.join(" "))
                        .collect::<Vec<_>>()
                        .join(", ")
                )
            }
            Test::Books(holder, relation) => match (self.books(*holder, now.world), relation) {
                (None, _) => "it is down or unknown at this point".to_owned(),
                (Some((_, operations)), Relation::Operations(_)) => {
                    format!("it tracks {operations}")
                }
                (Some((total, _)), _) => format!("it is {total}"),
            },
            Test::Rescinds(_) | Test::OperatorAnswered(_) => format!("it is {}", self.seen.count),
            Test::Clock(_) => format!("it is {}", Duration(now.time)),
            Test::Agreement => {
                self.disagreement(now.world).unwrap_or_else(|| "all agree".to_owned())
            }
            _ if self.holds(now) => "it is so".to_owned(),
            _ => "it is not so".to_owned(),
        }
    }
}
