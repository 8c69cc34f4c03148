//! A condition for a search, which has no history to fold over: it keeps just enough of the past.

use offerlab_model::{Event, Millis, World};

use super::evaluate::{Present, Seen, Watch};
use super::{Condition, Holder, Test, Told, When};
use crate::names::offer_number;
use crate::{History, Names};

/// It takes finitely many values, so that states recur.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Observer {
    /// For each clause, whether it has ever been so, and what each of its tests has seen.
    clauses: Vec<(bool, Vec<Seen>)>,
}

impl Condition {
    pub(super) fn tests(&self) -> impl Iterator<Item = &Test> {
        self.clauses.iter().flat_map(|clause| &clause.tests).map(|(_, test)| test)
    }

    /// Why a search cannot ask this, if it cannot.
    pub(crate) fn unsearchable(&self) -> Option<&'static str> {
        let is_offer = |word: &str| offer_number(word).is_some();
        const NUMBERS: &str = "a search does not number its offers";
        self.tests().find_map(|test| match test {
            Test::Clock(_) => Some("a search has no clock"),
            Test::Rescinded(_) | Test::Books(Holder::Offer(_), _) => Some(NUMBERS),
            Test::Message(_, wanted) if wanted.words.iter().any(|w| is_offer(w)) => Some(NUMBERS),
            _ => None,
        })
    }

    /// Whether it depends on what is in the queues, and not only on the actors.
    pub fn reads_queues(&self) -> bool {
        self.tests().any(|test| matches!(test, Test::Message(..) | Test::Quiet))
    }

    /// Whether it picks out messages, whose labels draw on the whole world.
    pub fn names_messages(&self) -> bool {
        self.tests().any(|test| matches!(test, Test::Message(..)))
    }

    pub fn observer(&self, history: &History) -> Observer {
        let clauses = self.clauses.iter().map(|clause| {
            let was_so = clause.when != When::Now && clause.first_step(history, 0).is_some();
            (
                was_so,
                clause.tests.iter().map(|(_, test)| bounded(Watch::over(test, history))).collect(),
            )
        });
        Observer { clauses: clauses.collect() }
    }

    /// Takes in one action of the model. `world` is the one before it.
    pub fn see(&self, observer: &mut Observer, events: &[Event], world: &World) {
        let names = self.names(world);
        let seen = observer.clauses.iter_mut().flat_map(|(_, seen)| seen);
        for (test, seen) in self.tests().zip(seen) {
            let mut watch = Watch { test, seen: std::mem::take(seen) };
            events.iter().for_each(|event| watch.see_event(event, &names));
            *seen = bounded(watch);
        }
    }

    /// Whether it holds now. It must be asked after every action, for `ever` and `never`.
    pub fn look(&self, observer: &mut Observer, world: &World) -> bool {
        let (names, mut holds) = (self.names(world), false);
        let now = Present { world, names: &names, time: Millis(0) };
        for (clause, (was_so, seen)) in self.clauses.iter().zip(&mut observer.clauses) {
            let is_so = clause.tests.iter().zip(seen).all(|((wanted, test), seen)| {
                Watch { test, seen: seen.clone() }.holds(now) == *wanted
            });
            *was_so |= is_so && clause.when != When::Now;
            holds |= match clause.when {
                When::Now => is_so,
                When::Ever => *was_so,
                When::Never => !*was_so,
            };
        }
        holds
    }

    pub(super) fn names(&self, world: &World) -> Names {
        if self.names_messages() { Names::of_operations(world) } else { Names::default() }
    }
}

fn bounded(Watch { test, mut seen }: Watch) -> Seen {
    match test {
        Test::Task(_, Told::Exactly(all)) | Test::Operation(_, Told::Exactly(all)) => {
            seen.heard.truncate(all.len() + 1)
        }
        _ => _ = seen.heard.drain(..seen.heard.len().saturating_sub(1)),
    }
    seen.count = seen.count.min(match test {
        Test::Message(_, wanted) => wanted.nth,
        Test::Rescinds(count) => count.saturating_add(1),
        Test::OperatorAnswered(_) => usize::MAX,
        _ => 1,
    });
    Seen { caller: None, ..seen }
}
