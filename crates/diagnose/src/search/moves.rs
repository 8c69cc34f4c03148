//! What is worth trying in a state, without a fault.

mod faults;

use offerlab_model::{
    Action, Actor, AgentFault, Fault, Link, MasterFault, Message, ProviderFault, TaskState, Timer,
    Uuid, World,
};
use offerlab_resources::Name;

use super::{Happening, State, calls, monitor};
use crate::evidence::{AGENT, Evidence, LoggedCall, Mark};

pub(super) enum Move {
    Free(Vec<Action>),
    Fault(Vec<Happening>, Vec<Action>),
    Call(LoggedCall),
    /// A report that changes nothing, such as an estimate of oversubscription, needs no cause.
    PassReport,
}

/// A state, with what each log has next.
struct Outlook<'a> {
    evidence: &'a Evidence,
    state: &'a State,
    world: &'a World,
    agent: Name,
    /// `None` also where that log is not there.
    at_master: Option<&'a Mark>,
    at_agent: Option<&'a Mark>,
    moves: Vec<Move>,
}

fn is_past_last_line(evidence: &Evidence, state: &State) -> bool {
    let strands = [&evidence.master, &evidence.reports, &evidence.agent];
    state.place.progress() == strands.iter().map(|it| it.sightings.len()).sum::<usize>()
}

/// Where a log simply ends, whatever was on its way must have arrived or been lost.
pub(super) fn is_end(evidence: &Evidence, state: &State) -> bool {
    let State { world, place, .. } = state;
    let is_at_rest = || {
        world.busy_links().is_empty()
            && (place.watches_agent(evidence) || world.launch_waits().next().is_none())
    };
    is_past_last_line(evidence, state) && (evidence.is_cut || is_at_rest())
}

/// The search takes the last free move first, so the likeliest come last.
pub(super) fn of(evidence: &Evidence, state: &State) -> Vec<Move> {
    let State { world, place, .. } = state;
    let (agent, mut moves) = (Name::new(AGENT), Vec::new());
    let next = place.at_master(evidence).map(|it| &it.mark);
    if let Some(Mark::Call(call)) = next {
        // Nothing else that the master does can come first, and the rest need not.
        let is_only = evidence.master.is_watched;
        if is_only || world.queue(Link::new(Actor::Master, Actor::Agent(agent))).is_empty() {
            moves.extend(calls::readings(evidence, world, call).into_iter().rev().map(Move::Call));
        }
        if is_only {
            return moves;
        }
    }
    let at_master = next.filter(|_| evidence.master.is_watched);
    let at_agent = place.at_agent(evidence).map(|it| &it.mark);
    let mut outlook = Outlook { evidence, state, world, agent, at_master, at_agent, moves };
    outlook.faults();
    outlook.pass_report();
    outlook.repairs();
    outlook.retries();
    outlook.deliveries();
    outlook.moves
}

/// The operation that a status is about, by the name that anyone has for it.
pub(super) fn operation_of(world: &World, message: &Message) -> Option<Name> {
    let Message::OperationUpdate(update) = message else { return None };
    operation_named(world, update.operation?)
}

fn operation_named(world: &World, uuid: Uuid) -> Option<Name> {
    let booked = world.master().books.iter().flat_map(|books| books.agents.values());
    let booked = booked.map(|agent| &agent.operations);
    let at_agents = world.agents().filter_map(|agent| Some(&agent.memory.as_ref()?.operations));
    let mut tables =
        booked.chain(at_agents).chain(world.providers().map(|it| &it.stored.operations));
    tables.find_map(|table| table.get(&uuid)).map(|record| record.submission.operation.name)
}

impl Outlook<'_> {
    fn free(&mut self, action: Action) {
        self.moves.push(Move::Free(vec![action]));
    }

    fn upward(&self) -> Link {
        Link::new(Actor::Agent(self.agent), Actor::Master)
    }

    fn watches_agent(&self) -> bool {
        self.state.place.watches_agent(self.evidence)
    }

    /// Whether the agent's re-registration is the next thing that the logs can show of it.
    fn awaits_return(&self) -> bool {
        let next = if self.evidence.master.is_watched { self.at_master } else { self.at_agent };
        matches!(next, Some(Mark::Reregistered(_)))
    }

    fn is_connected(&self) -> bool {
        let books = self.world.master().books.as_ref();
        books.and_then(|books| books.agents.get(&self.agent)).is_some_and(|it| it.connected)
    }

    fn is_in_flight(&self, test: impl Fn(&Message) -> bool) -> bool {
        self.world
            .busy_links()
            .into_iter()
            .any(|link| self.world.queue(link).iter().any(|it| test(it)))
    }

    fn pass_report(&mut self) {
        let next = self
            .state
            .place
            .at_report(self.evidence)
            .filter(|it| it.after <= self.state.place.master);
        if next.is_some_and(|next| {
            monitor::total(self.evidence, self.world)
                .is_some_and(|total| monitor::agrees(&next.mark, &total))
        }) {
            self.moves.push(Move::PassReport);
        }
    }

    /// What brings back an actor or a connection, or ends a task, when the log has that next.
    fn repairs(&mut self) {
        let agent = self.agent;
        let is_starting = if self.watches_agent() {
            self.at_agent == Some(&Mark::Started)
        } else {
            self.awaits_return()
        };
        if is_starting {
            self.free(Action::Fault(Fault::Agent(agent, AgentFault::Start { new_id: false })));
        }
        if self.at_master == Some(&Mark::Started) {
            self.free(Action::Fault(Fault::Master(MasterFault::Start)));
        }
        if self.awaits_return() {
            self.free(Action::Fault(Fault::Agent(agent, AgentFault::Heal)));
        }
        if let Some(&Mark::ProviderState(provider, _)) = self.at_agent {
            self.free(Action::Fault(Fault::Provider(provider, ProviderFault::Reconnect)));
        }
        if let Some(&Mark::Task(id, TaskState::Finished)) = self.at_master {
            self.running(id)
                .into_iter()
                .for_each(|task| self.free(Action::EndTask { agent, task, failed: false }));
        }
    }

    fn running(&self, id: Name) -> Option<offerlab_model::TaskKey> {
        self.world.agent(self.agent)?.running_tasks().find(|task| task.id == id)
    }

    /// Fires a timer only if it brings about the next line.
    fn retries(&mut self) {
        let is_returning = self.is_in_flight(|it| {
            matches!(it, Message::Ping { .. } | Message::Register(_) | Message::Registered { .. })
        });
        for (actor, timer) in self.world.timers() {
            let is_due = match (timer, self.at_master) {
                (Timer::NextPing(_) | Timer::RetryRegistration | Timer::MasterPingTimeout, _) => {
                    self.awaits_return() && !is_returning && !self.world.is_partitioned(self.agent)
                }
                (Timer::AgentPingTimeout(_) | Timer::AgentReregisterTimeout(_) | Timer::RecoveryTimeout, next) => next == Some(&Mark::Unreachable),
                (Timer::RetryTaskUpdate(task), Some(Mark::Task(id, _))) => {
                    task.id == *id && !self.is_in_flight(|it| matches!(it, Message::TaskUpdate(it) if it.task == task))
                }
                (Timer::RetryOperationUpdate(uuid), Some(Mark::Operation(name, _))) => {
                    operation_named(self.world, uuid) == Some(*name)
                        && !self.is_in_flight(|it| matches!(it, Message::OperationUpdate(it) if it.operation == Some(uuid)))
                }
                _ => false,
            };
            if is_due {
                self.free(Action::Fire { actor, timer });
            }
        }
    }

    fn deliveries(&mut self) {
        // Statuses leave an agent through several of its actors, so they keep no order among
        // themselves or with its reports. Nothing passes a registration.
        let (link, is_watched) = (self.upward(), self.state.place.watches_master(self.evidence));
        let queue = self.world.queue(link);
        let is_first = |position: usize, test: fn(&Message) -> bool| {
            !queue.iter().take(position).any(|it| test(it))
        };
        for (position, message) in queue.iter().enumerate().skip(1).filter(|_| is_watched) {
            let is_wanted = match (&**message, self.at_master) {
                (Message::TaskUpdate(update), Some(next)) => {
                    *next == Mark::Task(update.task.id, update.state)
                }
                (Message::OperationUpdate(_), Some(Mark::Operation(name, _))) => {
                    operation_of(self.world, message) == Some(*name)
                }
                (Message::UpdateAgent(_), _) => {
                    is_first(position, |it| matches!(it, Message::UpdateAgent(_)))
                }
                (Message::Register(_), _) => true,
                _ => false,
            };
            if is_wanted && is_first(position, |it| matches!(it, Message::Register(_))) {
                self.free(Action::Deliver { link, position });
            }
        }
        for link in self.world.busy_links().into_iter().rev() {
            for position in (0..self.world.deliverable(link)).rev() {
                self.free(Action::Deliver { link, position });
            }
        }
        self.world.launch_waits().for_each(|action| self.free(action));
    }
}
