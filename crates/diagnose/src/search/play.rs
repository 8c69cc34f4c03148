//! Makes one move, and then all that follows by itself.

use offerlab_model::{Action, Actor, Call, Fact, Link, Message};

use super::moves::Move;
use super::{Happening, Parcel, State, monitor};
use crate::evidence::{Evidence, LoggedCall, Mark};

/// A bound on what follows by itself, which no world of this size comes near.
const MOST_ROUTINE: usize = 1_000;

#[derive(Clone)]
pub(super) struct Play<'a> {
    pub(super) evidence: &'a Evidence,
    pub(super) state: State,
    pub(super) actions: Vec<Action>,
}

impl<'a> Play<'a> {
    pub(super) fn new(evidence: &'a Evidence, state: State) -> Self {
        Self { evidence, state, actions: Vec::new() }
    }

    /// `None` if the move is impossible, or the logs contradict it.
    pub(super) fn make(mut self, step: &Move) -> Option<Self> {
        match step {
            Move::Free(actions) => actions.iter().try_for_each(|it| self.act(it.clone()))?,
            Move::Fault(faults, actions) => {
                actions.iter().try_for_each(|it| self.act(it.clone()))?;
                self.state.cost += 1;
                self.state.faults.extend(faults);
            }
            Move::Call(call) => {
                self.state.place.master += 1;
                self.call(call)?;
            }
            Move::PassReport => self.state.place.reports += 1,
        }
        self.settle()?;
        Some(self)
    }

    pub(super) fn act(&mut self, action: Action) -> Option<()> {
        let State { world, place, effects, .. } = &mut self.state;
        let events = world.apply(&action).ok()?;
        // The calls hold only what the real master took.
        let is_refusal = |fact: &Fact| {
            matches!(fact, Fact::Refused { .. } | Fact::TaskRefused { .. } | Fact::CallRefused(_))
        };
        if events.iter().any(|event| is_refusal(&event.fact)) {
            return None;
        }
        *place = place.after(self.evidence, &events, world)?;
        effects.extend(events.iter().filter_map(Happening::effect));
        let losses: Vec<_> = events.iter().filter_map(|it| self.lost_news(&it.fact)).collect();
        self.state.effects.extend(losses);
        self.actions.push(action);
        Some(())
    }

    /// The loss of a report or of an operation's status that the master's log would have shown.
    fn lost_news(&self, fact: &Fact) -> Option<Happening> {
        let (evidence, State { world, place, .. }) = (self.evidence, &self.state);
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
        deliveries.or_else(|| {
            let is_logged =
                self.evidence.master.has(|it| matches!(it, Mark::Call(LoggedCall::Acknowledge(_))));
            world.schedulers().find_map(|scheduler| {
                let mut owed = scheduler
                    .owed
                    .iter()
                    .filter(|it| !is_logged || matches!(it, Call::Acknowledge { .. }));
                let status = owed.find_map(Call::acknowledges)?;
                Some(Action::Acknowledge { framework: scheduler.info.name, status })
                    .filter(|it| world.check(it).is_ok())
            })
        })
    }

    fn is_routine(&self, link: Link, position: usize) -> bool {
        let (evidence, State { world, place, .. }) = (self.evidence, &self.state);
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
            Message::AcknowledgeOperation { .. } => {
                let events = world.clone().apply(&Action::Deliver { link, position });
                events.is_ok_and(|all| all.iter().all(|it| !matches!(it.fact, Fact::Crashed(_))))
            }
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
