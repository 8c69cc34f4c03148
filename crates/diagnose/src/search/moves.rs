//! What is worth trying in a state, without a fault.

mod faults;
mod providers;

use offerlab_model::{
    Action, Actor, AgentFault, Fault, Link, MasterFault, Message, ProviderFault, TaskKey,
    TaskState, TaskUpdate, Timer, Uuid, World,
};
use offerlab_resources::Name;

use super::{Happening, State, calls, monitor};
use crate::evidence::{AGENT, Evidence, LoggedCall, Mark};

pub(super) enum Move {
    Free(Action),
    Fault(Vec<Happening>, Vec<Action>),
    /// A fault that a line states. Every run has it, so it does not count in comparing them.
    Stated(Happening, Action),
    Call(LoggedCall),
    /// A report that changes nothing, such as an estimate of oversubscription, needs no cause.
    PassReport,
}

impl Move {
    pub(super) fn is_costly(&self) -> bool {
        matches!(self, Self::Fault(..))
    }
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
    let State { world, place } = state;
    let is_at_rest = || {
        world.busy_links().is_empty()
            && (place.watches_agent(evidence) || world.launch_waits().next().is_none())
    };
    is_past_last_line(evidence, state) && (evidence.is_cut || is_at_rest())
}

/// The search takes the last free move first, so the likeliest come last.
pub(super) fn of(evidence: &Evidence, state: &State) -> Vec<Move> {
    let State { world, place } = state;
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
    // The agent's moves can wait while the master has its next status at hand. Trying each of them
    // both before and after that status would only multiply the states.
    let may_wait = outlook.has_next_status();
    if !may_wait {
        outlook.faults();
    }
    outlook.pass_report();
    if !may_wait {
        outlook.repairs();
        outlook.retries();
        outlook.agents_moves();
    }
    outlook.deliveries_to_master();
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

fn is_about_task(message: &Message, task: TaskKey) -> bool {
    matches!(*message, Message::TaskUpdate(TaskUpdate { task: it, .. }) | Message::AcknowledgeTask { task: it, .. } if it == task)
}

fn is_about_operation(message: &Message, uuid: Uuid) -> bool {
    match message {
        Message::OperationUpdate(update) => update.operation == Some(uuid),
        Message::AcknowledgeOperation { operation, .. } => *operation == uuid,
        _ => false,
    }
}

impl Outlook<'_> {
    fn free(&mut self, action: Action) {
        self.moves.push(Move::Free(action));
    }

    fn downward(&self) -> Link {
        Link::new(Actor::Master, Actor::Agent(self.agent))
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
                .is_some_and(|total| monitor::agrees(self.evidence, &next.mark, &total))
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

    fn running(&self, id: Name) -> Option<TaskKey> {
        self.world.agent(self.agent)?.running_tasks().find(|task| task.id == id)
    }

    /// Fires a timer only if it brings about the next line. A retry while the answer is on its way
    /// would only add another answer, without end.
    fn retries(&mut self) {
        let is_returning = self.is_in_flight(|it| {
            matches!(it, Message::Ping { .. } | Message::Register(_) | Message::Registered { .. })
        });
        for (actor, timer) in self.world.timers() {
            let is_due = match (timer, self.at_master) {
                (Timer::NextPing(_) | Timer::RetryRegistration | Timer::MasterPingTimeout, _) => {
                    self.awaits_return() && !is_returning && !self.world.is_partitioned(self.agent)
                }
                (
                    Timer::AgentPingTimeout(_)
                    | Timer::AgentReregisterTimeout(_)
                    | Timer::RecoveryTimeout,
                    next,
                ) => next == Some(&Mark::Unreachable),
                (Timer::RetryTaskUpdate(task), Some(Mark::Task(id, _))) => {
                    task.id == *id && !self.is_in_flight(|it| is_about_task(it, task))
                }
                (Timer::RetryOperationUpdate(uuid), Some(Mark::Operation(name, _))) => {
                    operation_named(self.world, uuid) == Some(*name)
                        && !self.is_in_flight(|it| is_about_operation(it, uuid))
                }
                _ => false,
            };
            if is_due {
                self.free(Action::Fire { actor, timer });
            }
        }
    }

    fn agents_moves(&mut self) {
        let upward = self.upward();
        for link in self.world.busy_links().into_iter().rev().filter(|it| *it != upward) {
            for position in (0..self.world.deliverable(link)).rev() {
                let delivery = Action::Deliver { link, position };
                // `settle` leaves an acknowledgement only if it aborts the agent. That takes a close
                // race, so without the agent's log it is no likelier than any other disconnection.
                let is_race = !self.watches_agent()
                    && self
                        .world
                        .queue(link)
                        .get(position)
                        .is_some_and(|it| it.is_acknowledgement());
                self.moves.push(match is_race {
                    true => Move::Fault(Vec::new(), vec![delivery]),
                    false => Move::Free(delivery),
                });
            }
        }
        self.world.launch_waits().for_each(|action| self.free(action));
    }

    fn is_next_status(&self, message: &Message) -> bool {
        match (message, self.at_master) {
            (Message::TaskUpdate(update), Some(next)) => {
                *next == Mark::Task(update.task.id, update.state)
            }
            (Message::OperationUpdate(update), Some(&Mark::Operation(name, state))) => {
                update.status.state == state && operation_of(self.world, message) == Some(name)
            }
            _ => false,
        }
    }

    fn has_next_status(&self) -> bool {
        let queue = self.world.queue(self.upward()).iter();
        queue
            .take_while(|it| !matches!(***it, Message::Register(_)))
            .any(|it| self.is_next_status(it))
    }

    /// Statuses leave an agent through several of its actors, so they keep no order among
    /// themselves or with its reports. Nothing passes a registration.
    fn deliveries_to_master(&mut self) {
        let (link, is_watched) = (self.upward(), self.state.place.watches_master(self.evidence));
        let mut has_report = false;
        for (position, message) in self.world.queue(link).iter().enumerate() {
            let is_registration = matches!(**message, Message::Register(_));
            let is_first_report = matches!(**message, Message::UpdateAgent(_))
                && !std::mem::replace(&mut has_report, true);
            let may_pass = is_registration || is_first_report || self.is_next_status(message);
            if position == 0 || is_watched && may_pass {
                self.free(Action::Deliver { link, position });
            }
            if is_registration {
                break;
            }
        }
    }
}
