//! Makes one move, and then all that follows by itself.

use std::collections::BTreeSet;

use offerlab_model::{Action, Actor, Call, Fact, Link, Message, TaskState};

use super::moves::Move;
use super::{Happening, Parcel, State, monitor};
use crate::evidence::{Evidence, LoggedCall, Mark};

/// A bound on what follows by itself, which no world of this size comes near.
const MOST_ROUTINE: usize = 1_000;

pub(super) struct Play<'a> {
    pub(super) evidence: &'a Evidence,
    pub(super) state: State,
    pub(super) actions: Vec<Action>,
    /// With the operations and launches that they lose.
    pub(super) faults: BTreeSet<Happening>,
    /// What else came of them, as far as it tells why.
    pub(super) effects: BTreeSet<Happening>,
}

impl<'a> Play<'a> {
    pub(super) fn new(evidence: &'a Evidence, state: State) -> Self {
        let (actions, faults, effects) = Default::default();
        Self { evidence, state, actions, faults, effects }
    }

    /// `None` if the move is impossible, or the logs contradict it.
    pub(super) fn make(&mut self, step: &Move) -> Option<()> {
        match step {
            Move::Free(action) => self.act(action.clone())?,
            Move::Fault(faults, actions) => {
                actions.iter().try_for_each(|it| self.act(it.clone()))?;
                self.faults.extend(faults);
            }
            Move::Stated(fault, action) => self.strike(*fault, action.clone())?,
            Move::Call(call) => {
                let cite = self.state.place.at_master(self.evidence)?.cite;
                self.state.place.master += 1;
                self.call(call, cite)?;
            }
            Move::PassReport => self.state.place.reports += 1,
        }
        self.settle()
    }

    /// A fault that a line states.
    pub(super) fn strike(&mut self, fault: Happening, action: Action) -> Option<()> {
        self.state.place.stated_faults += 1;
        self.faults.insert(fault);
        self.act(action)
    }

    pub(super) fn act(&mut self, action: Action) -> Option<()> {
        let State { world, place } = &mut self.state;
        let events = world.apply(&action).ok()?;
        // The calls hold only what the real master took.
        let is_refusal = |fact: &Fact| {
            matches!(
                fact,
                Fact::Refused { .. }
                    | Fact::TaskRefused { .. }
                    | Fact::CallRefused(_)
                    | Fact::OperatorAnswered { refusal: Some(_), .. }
            )
        };
        if events.iter().any(|event| is_refusal(&event.fact)) {
            return None;
        }
        *place = place.after(self.evidence, &events, world)?;
        for event in &events {
            self.faults.extend(Happening::lost_work(&event.fact));
            self.effects.extend(Happening::effect(event).or_else(|| self.lost_news(&event.fact)));
        }
        self.actions.push(action);
        Some(())
    }

    /// The loss of a report or of an operation's status that the master's log would have shown.
    fn lost_news(&self, fact: &Fact) -> Option<Happening> {
        let (evidence, State { world, place }) = (self.evidence, &self.state);
        let Fact::Lost { link, message } = fact else { return None };
        let name = super::moves::operation_of(world, message);
        let is_news = match &**message {
            Message::UpdateAgent(_) => evidence.reports.is_watched,
            Message::OperationUpdate(update) => {
                let mark = Mark::Operation(name?, update.status.state);
                !monitor::is_excused(evidence, &evidence.master, place.master, &mark)
            }
            _ => false,
        };
        (is_news && link.to == Actor::Master && evidence.master.is_watched)
            .then(|| Happening::Lost(Parcel::of(*link, message, name, place.reports), link.to))
    }

    /// Takes the actions whose timing makes no difference to any line.
    pub(super) fn settle(&mut self) -> Option<()> {
        for _ in 0..MOST_ROUTINE {
            let Some(action) = self.routine() else { break };
            self.act(action)?;
        }
        Some(())
    }

    fn routine(&self) -> Option<Action> {
        let world = &self.state.world;
        let deliveries = world.busy_links().into_iter().find_map(|link| {
            let is_barrier =
                |it: &Message| matches!(it, Message::Register(_) | Message::UpdateAgent(_));
            let reach = match link.agent_of_master().filter(|_| link.to == Actor::Master) {
                Some(_) => world.queue(link).iter().take_while(|it| !is_barrier(it)).count(),
                None => 1,
            };
            let position = (0..reach).find(|&position| self.is_routine(link, position))?;
            Some(Action::Deliver { link, position })
        });
        deliveries.or_else(|| world.launch_waits().find(|it| self.is_sure_to_start(it))).or_else(
            || {
                let is_logged = self
                    .evidence
                    .master
                    .has(|it| matches!(it, Mark::Call(LoggedCall::Acknowledge(_))));
                world.schedulers().find_map(|scheduler| {
                    let mut owed = scheduler
                        .owed
                        .iter()
                        .filter(|it| !is_logged || matches!(it, Call::Acknowledge { .. }));
                    let status = owed.find_map(Call::acknowledges)?;
                    Some(Action::Acknowledge { framework: scheduler.info.name, status })
                        .filter(|it| world.check(it).is_ok())
                })
            },
        )
    }

    /// A launch whose task is known to start gains nothing by waiting, unless the agent's log
    /// shows when it goes on.
    fn is_sure_to_start(&self, wait: &Action) -> bool {
        let (evidence, place) = (self.evidence, self.state.place);
        let Action::Continue { task, .. } = wait else { return false };
        let starts = match evidence.master.is_watched {
            true => Mark::Task(task.id, TaskState::Running),
            false => Mark::Admitted(task.id),
        };
        let is_logged = |fact: &Fact| {
            matches!(fact, Fact::LaunchAdmitted(_) | Fact::LaunchRejected { .. } | Fact::Crashed(_))
        };
        evidence.has(|mark| *mark == starts)
            && (!place.watches_agent(evidence) || self.brings_none(wait, is_logged))
    }

    fn brings_none(&self, action: &Action, test: impl Fn(&Fact) -> bool) -> bool {
        let events = self.state.world.clone().apply(action);
        events.is_ok_and(|all| all.iter().all(|it| !test(&it.fact)))
    }

    fn is_routine(&self, link: Link, position: usize) -> bool {
        let (evidence, State { world, place }) = (self.evidence, &self.state);
        let Some(message) = world.queue(link).get(position) else { return false };
        if matches!((link.from, link.to), (Actor::Scheduler(_), _) | (_, Actor::Scheduler(_))) {
            return true;
        }
        let is_old_news = |mark: Mark| {
            place.at_master(evidence).is_none_or(|next| next.mark != mark)
                && monitor::is_excused(evidence, &evidence.master, place.master, &mark)
        };
        match &**message {
            // One can abort the agent, and then it matters when.
            Message::AcknowledgeOperation { .. } => self
                .brings_none(&Action::Deliver { link, position }, |it| {
                    matches!(it, Fact::Crashed(_))
                }),
            Message::ExecutorExited(_) => true,
            Message::TaskUpdate(update) => {
                let is_first = |it: &Message| !matches!(it, Message::TaskUpdate(other) if other.task == update.task);
                world.queue(link).iter().take(position).all(|it| is_first(it))
                    && (!place.watches_master(evidence)
                        || is_old_news(Mark::Task(update.task.id, update.state)))
            }
            Message::OperationUpdate(update) if link.to == Actor::Master => {
                let name = super::moves::operation_of(world, message);
                !place.watches_master(evidence)
                    || name
                        .is_none_or(|name| is_old_news(Mark::Operation(name, update.status.state)))
            }
            message => message.is_routine(),
        }
    }
}
