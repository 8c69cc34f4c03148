//! The world after one step, and everything that happened in that step.

use std::cell::RefCell;
use std::rc::Rc;

use offerlab_model::{Action, Actor, Break, Cluster, Event, Fact, Impossible, Map, Millis};
use offerlab_model::{Tally, World};

use crate::resolve::{self, Obstacle, Past};
use crate::{Automatic, Clock, Names, Step, budget, limits};

/// The moments of one branch up to some step. The first is the start, so it is never empty.
pub type History = [Rc<Moment>];

#[derive(Clone, Debug)]
pub struct Moment {
    /// `None` at the start.
    pub step: Option<Step>,
    pub turns: Vec<Turn>,
    pub world: World,
    pub names: Rc<Names>,
    pub clock: Clock,
    pub held: Held,
    /// The clients whose connection has lost a message, and has not broken since.
    pub breaks: Map<Actor, Break>,
    /// Of every turn since the start.
    pub(crate) work: usize,
    /// How far back the latest step is that sent operations, so that a look back can skip the rest.
    pub(crate) steps_since_operations: usize,
    /// One for the whole run.
    tally: Rc<RefCell<Tally>>,
}

/// One action of the model.
#[derive(Clone, Debug)]
pub struct Turn {
    pub action: Action,
    /// Whether it followed by itself, and is not what the step asked for.
    pub automatic: bool,
    pub events: Vec<Event>,
    /// For the tokens in this turn. A later turn of the same step may reuse them.
    pub names: Rc<Names>,
}

/// Which automatic actions are left to the scenario.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Held([bool; Automatic::ALL.len()]);

impl Held {
    pub fn contains(self, kind: Automatic) -> bool {
        self.0[kind as usize]
    }
}

impl Moment {
    /// Everyone has registered, and unless allocation is held the first offers are in flight.
    pub fn start(cluster: &Cluster) -> Self {
        let (world, events) = World::boot(cluster);
        let (turns, names, clock, held, breaks, tally) = Default::default();
        let mut moment = Self {
            step: None,
            turns,
            world,
            names,
            clock,
            held,
            breaks,
            work: 0,
            steps_since_operations: 0,
            tally,
        };
        moment.record(None, &events);
        moment.follow_up();
        moment
    }

    /// The moment that `step` leads to from the end of `history`.
    pub fn after(history: &History, step: &Step) -> Result<Self, Obstacle> {
        let last = history.last().ok_or_else(|| Obstacle::new("the run has no start", ""))?;
        let mut next = Self {
            step: Some(step.clone()),
            turns: Vec::new(),
            world: last.world.clone(),
            names: last.names.clone(),
            clock: last.clock.clone(),
            held: last.held,
            breaks: last.breaks.clone(),
            work: last.work,
            steps_since_operations: last.steps_since_operations.saturating_add(1),
            tally: last.tally.clone(),
        };
        match *step {
            Step::Hold(kind) => next.held.0[kind as usize] = true,
            Step::Release(kind) => next.held.0[kind as usize] = false,
            Step::Wait(duration) => next.wait(duration)?,
            _ => {
                let past = Past::of(history);
                let action = resolve::action(&past, last, step);
                next.work = next.work.saturating_add(past.work());
                budget::allows_work(next.work, limits::WORK)?;
                let action = action?;
                if let Action::Fire { actor, timer } = action {
                    next.clock.now =
                        last.clock.now.max(last.clock.due(actor, timer).unwrap_or_default());
                }
                next.apply(action, false)?
            }
        }
        next.follow_up();
        if next.turns.is_empty() {
            next.work = next.work.saturating_add(budget::work(&next.world, None, &[]));
        }
        if next.turns.iter().any(Turn::sends_operations) {
            next.steps_since_operations = 0;
        }
        next.turns.shrink_to_fit();
        Ok(next)
    }

    /// How much of [`limits::WORK`] the steps up to here have used.
    pub fn work(&self) -> usize {
        self.work
    }

    /// For a run that is no longer written down: it may go on for ever, and names its offers from
    /// `o1` again.
    pub fn renew(&mut self, renumbers_offers: bool) {
        self.work = 0;
        if renumbers_offers {
            Rc::make_mut(&mut self.names).renumber_offers();
        }
    }

    pub fn events(&self) -> impl DoubleEndedIterator<Item = (&Event, &Names)> {
        self.turns.iter().flat_map(|turn| turn.events.iter().map(|event| (event, &*turn.names)))
    }

    /// The delivery that `settle` would make next.
    pub fn next_delivery(&self) -> Option<Step> {
        let link = *self.world.busy_links().first()?;
        self.describe(&Action::Deliver { link, position: 0 })
    }

    fn wait(&mut self, duration: Millis) -> Result<(), Obstacle> {
        let end = Millis(self.clock.now.0.saturating_add(duration.0));
        for _ in 0..=limits::TIMERS_PER_WAIT {
            let Some((due, actor, timer)) = self.clock.next().filter(|(due, ..)| *due <= end)
            else {
                self.clock.now = end;
                return Ok(());
            };
            budget::allows_work(self.work, limits::WORK)?;
            self.clock.now = self.clock.now.max(due);
            self.apply(Action::Fire { actor, timer }, false)?;
            self.follow_up();
        }
        let message = format!("one wait is limited to {} timers", limits::TIMERS_PER_WAIT);
        Err(Obstacle::limit(
            message,
            "Wait less long, or let the retries that keep firing get through.",
        ))
    }

    fn follow_up(&mut self) {
        while self.next_automatic().is_some_and(|action| self.apply(action, true).is_ok()) {}
        if !self.held.contains(Automatic::Allocation) {
            self.work = self.work.saturating_add(budget::finding_no_taker(&self.world));
        }
    }

    /// Stored runs depend on this order. An acknowledgement waits behind other messages.
    fn next_automatic(&self) -> Option<Action> {
        let world = &self.world;
        let is_left_to_us = |owed: &Action| {
            !matches!(owed, Action::Acknowledge { framework, .. }
                if world.scheduler(*framework).is_some_and(|it| it.is_program))
        };
        Automatic::ALL.into_iter().rev().filter(|&kind| !self.held.contains(kind)).find_map(
            |kind| match kind {
                Automatic::Operations => world.operation_waits().next(),
                Automatic::Launches => world.launch_waits().next(),
                Automatic::Acknowledgements => {
                    world.acknowledgements().find(is_left_to_us).or_else(|| {
                        let leads = |link: &_| {
                            world.queue(*link).front().is_some_and(|head| head.is_routine())
                        };
                        world
                            .busy_links()
                            .into_iter()
                            .find(leads)
                            .map(|link| Action::Deliver { link, position: 0 })
                    })
                }
                Automatic::Allocation => world.allocation(),
            },
        )
    }

    fn apply(&mut self, action: Action, automatic: bool) -> Result<(), Impossible> {
        let mut events = self.world.play(&action, &mut self.tally.borrow_mut())?;
        events.shrink_to_fit();
        self.work = self.work.saturating_add(budget::work(&self.world, Some(&action), &events));
        self.record(Some(&action), &events);
        self.breaks.retain(|&client, _| !self.world.ends_connection(&action, client));
        if let Some((client, outlook)) = action.endangers() {
            let known = self.breaks.get(&client).copied();
            self.breaks.insert(client, outlook.max(known.unwrap_or(outlook)));
        }
        self.turns.push(Turn { action, automatic, events, names: self.names.clone() });
        Ok(())
    }

    fn record(&mut self, action: Option<&Action>, events: &[Event]) {
        self.clock.record(action, events);
        for event in events {
            if let Fact::Drew { token, purpose } = event.fact {
                Rc::make_mut(&mut self.names).record(event.actor, token, purpose);
            }
        }
    }
}
