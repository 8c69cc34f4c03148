//! What a condition can notice, so that a search may reorder everything else.

use offerlab_model::{Actor, Event, Fact, Millis, World};
use offerlab_resources::Name;

use super::evaluate::{Present, Seen, Watch};
use super::{Condition, Holder, MessageStatus, Relation, Test};

impl Condition {
    /// Whether it depends on more of an actor's state than which tasks run there.
    pub fn reads(&self, actor: Actor) -> bool {
        self.tests().any(|test| test.reads(actor))
    }

    /// Whether it asks how many operations an actor has on record.
    pub fn counts_operations(&self) -> bool {
        self.tests().any(|test| matches!(test, Test::Books(_, Relation::Operations(_))))
    }

    /// Whether these events could change an observer. `world` is the one before them.
    pub fn counts(&self, events: &[Event], world: &World) -> bool {
        let names = self.names(world);
        self.tests().any(|test| {
            let mut watch = Watch::over(test, &[]);
            events.iter().for_each(|event| watch.see_event(event, &names));
            Seen { caller: None, ..watch.seen } != Seen::default()
        })
    }

    /// Whether it could tell when one actor took a step that it does not count, and that starts and
    /// ends no task.
    pub fn can_time(&self, actor: Actor, events: &[Event], worlds: [&World; 2]) -> bool {
        let has = |is_it: fn(&Fact) -> bool| events.iter().any(|event| is_it(&event.fact));
        self.tests().any(|test| match test {
            Test::Message(MessageStatus::InFlight, wanted) => wanted.link.touches(actor),
            // A step that answers a message leaves the network as busy as it was.
            Test::Quiet => {
                !has(|it| matches!(it, Fact::Sent { .. }))
                    || has(|it| matches!(it, Fact::Lost { .. }))
            }
            Test::Agreement => {
                let Actor::Agent(name) = actor else { return false };
                let [before, after] =
                    worlds.map(|world| Some(world.agent(name)?.memory.as_ref()?.total()));
                before != after
            }
            _ if test.reads(actor) => {
                let [before, after] = worlds.map(|world| {
                    let now = Present { world, names: &self.names(world), time: Millis(0) };
                    Watch::over(test, &[]).holds(now)
                });
                before != after
            }
            _ => false,
        })
    }

    /// Whether it names the agent, and so tells it from one that is just like it.
    pub fn singles_out(&self, agent: Name) -> bool {
        let actor = Actor::Agent(agent);
        self.tests().any(|test| match test {
            Test::Message(_, wanted) => {
                wanted.link.touches(actor) || wanted.words.iter().any(|it| it.contains(&*agent))
            }
            Test::Books(Holder::Agent(name) | Holder::Master(name), _) => *name == agent,
            Test::Up(named, _) | Test::Aborted(named) => *named == actor,
            _ => false,
        })
    }
}

impl Test {
    fn reads(&self, actor: Actor) -> bool {
        match *self {
            Self::Books(Holder::Offers(name), _) | Self::InState(name, _) => {
                actor == Actor::Scheduler(name)
            }
            Self::Books(Holder::Agent(name), _) => actor == Actor::Agent(name),
            Self::Books(Holder::Provider(name), _) => actor == Actor::Provider(name),
            Self::Books(Holder::Master(_), _)
            | Self::Suppressed(..)
            | Self::Filtered(_)
            | Self::Active(_)
            | Self::Removed(_) => actor == Actor::Master,
            Self::Up(named, _) => actor == named,
            Self::Agreement => !matches!(actor, Actor::Scheduler(_)),
            Self::Books(Holder::Offer(_), _)
            | Self::Task(..)
            | Self::Operation(..)
            | Self::Runs(_)
            | Self::Happened(..)
            | Self::Rescinded(_)
            | Self::Rescinds(_)
            | Self::Message(..)
            | Self::Aborted(_)
            | Self::Quiet
            | Self::Clock(_)
            | Self::OperatorAnswered(_) => false,
        }
    }
}
