//! The properties. Those that need the past keep a little of it here, where no actor can see it.

pub(crate) mod endings;
pub(crate) mod holdings;
mod launches;
mod operations;
pub(crate) mod outline;
pub(crate) mod owners;
pub(crate) mod rest;
mod scheduler;
pub(crate) mod tasks;
mod tests;

use offerlab_model::{Event, Tally, World};
use offerlab_scenario::plan::{Mode, Property};
use offerlab_scenario::{History, Observer, Run};

use crate::{Problem, Question};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Monitor {
    scheduler: scheduler::Past,
    holdings: holdings::Past,
    tasks: tasks::Past,
    operations: operations::Past,
    launches: launches::Past,
    pub(crate) endings: endings::Past,
    /// One for each claim that is asked.
    observers: Vec<Observer>,
}

/// What the monitor consulted during a step, besides the events and the actors that moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Input {
    Monitor,
    /// A part of the monitor whose changes matter in order with those of other actors.
    Shared,
    /// The outline of every agent and provider.
    Owners,
    Everything,
}

/// One step, as the properties see it.
///
/// `space` reuses the verdict for other states that agree on the inputs. So a property must not
/// count lost or repeated messages, and must reach other actors only through `owners`.
pub(crate) struct Scene<'a> {
    problem: &'a Problem,
    before: &'a World,
    after: &'a World,
    monitor: &'a mut Monitor,
    inputs: Vec<Input>,
    hits: u64,
}

impl<'a> Scene<'a> {
    pub(crate) fn new(
        problem: &'a Problem,
        before: &'a World,
        after: &'a World,
        monitor: &'a mut Monitor,
    ) -> Self {
        Self { problem, before, after, monitor, inputs: Vec::new(), hits: 0 }
    }

    /// Returns the properties that the step violated, and what that depended on.
    pub(crate) fn see(mut self, events: &[Event]) -> (u64, Vec<Input>) {
        self.see_properties(events);
        let (problem, before) = (self.problem, self.before);
        for (at, (_, claim)) in problem.asked_claims().enumerate() {
            if claim.condition.names_messages() {
                self.consult(Input::Everything);
            }
            if claim.condition.counts(events, before) {
                claim.condition.see(&mut self.past().observers[at], events, before);
            }
        }
        (self.hits, self.inputs)
    }

    fn see_properties(&mut self, events: &[Event]) {
        for (at, event) in events.iter().enumerate() {
            self.watch_scheduler(event);
            self.watch_holdings(event);
            self.watch_tasks(event, &events[..at]);
            self.watch_operations(event, &events[..at]);
            self.watch_launches(event, &events[..at]);
            self.watch_endings(event);
        }
    }

    fn consult(&mut self, input: Input) {
        if !self.inputs.contains(&input) {
            self.inputs.push(input);
        }
    }

    fn past(&mut self) -> &mut Monitor {
        self.consult(Input::Shared);
        self.notes()
    }

    /// For what a scheduler's step may note at any time before its call has arrived.
    fn notes(&mut self) -> &mut Monitor {
        self.consult(Input::Monitor);
        self.monitor
    }

    /// The world after the step, to look at the total of any agent or provider.
    fn owners(&mut self) -> &'a World {
        self.consult(Input::Owners);
        self.after
    }

    fn asks(&self, property: Property) -> bool {
        self.problem.asks(property)
    }

    fn require(&mut self, property: Property, holds: bool) {
        self.hits |= bit_if(self.problem, property, || !holds);
    }
}

fn bit_if(problem: &Problem, property: Property, is_so: impl FnOnce() -> bool) -> u64 {
    if problem.asks(property) && is_so() { Question::Property(property).bit() } else { 0 }
}

impl Monitor {
    /// With only the conditions aware of what has happened so far.
    pub(crate) fn observing(start: &History, problem: &Problem) -> Self {
        let observers = problem.asked_claims().map(|(_, claim)| claim.condition.observer(start));
        Self { observers: observers.collect(), ..Self::default() }
    }

    /// With all that happened before the cursor taken in.
    pub(crate) fn after(run: &Run, problem: &Problem) -> Self {
        let history = run.history();
        let mut monitor = Self::observing(history, problem);
        monitor.scheduler.start(run.cluster(), problem);
        let mut tally = Tally::default();
        for (earlier, moment) in history.iter().zip(&history[1..]) {
            let mut world = earlier.world.clone();
            for turn in &moment.turns {
                let before = world.clone();
                if world.play(&turn.action, &mut tally).is_ok() {
                    monitor.endings.follow_latest(&turn.action);
                    Scene::new(problem, &before, &world, &mut monitor).see_properties(&turn.events);
                }
            }
        }
        monitor
    }

    /// The questions that this state bears on. See [`outline::Sight`] for what it reads.
    pub(crate) fn look(&mut self, problem: &Problem, world: &World) -> u64 {
        let mut hits = self.scheduler.look(problem, world, &self.holdings)
            | self.holdings.look(problem, world)
            | tasks::look(problem, world)
            | self.operations.look(problem, world)
            | self.launches.look(problem, world);
        for ((question, claim), observer) in problem.asked_claims().zip(&mut self.observers) {
            if claim.condition.look(observer, world) != (claim.mode == Mode::Always) {
                hits |= question.bit();
            }
        }
        hits
    }
}
