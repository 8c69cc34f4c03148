//! Which actions the search may take, and at what price.

use offerlab_model::agent::Wait;
use offerlab_model::master::Standing;
use offerlab_model::scheduler::Connection;
use offerlab_model::{Action, Actor, AgentFault, Call, Fault, Link, Message, Millis};
use offerlab_model::{OperatorCall, ProviderFault, SchedulerFault, World};
use offerlab_scenario::History;
use offerlab_scenario::plan::FaultKind;

use crate::budget::Budget;
use crate::{Problem, faults};

/// A timer this long never fires. If a long filter could expire, no starvation would be found.
pub(crate) const PATIENCE: Millis = Millis::seconds(3600);

/// An action that a state allows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub action: Action,
    pub is_fault: bool,
    /// What is left afterwards.
    pub(crate) budget: Budget,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Cost {
    /// It happens before any timer can fall due.
    Prompt,
    /// A task that is meant to finish does so, at any time.
    Finish,
    /// It happens sooner or later, at any time.
    Repair,
    /// The same, once nothing is in flight, and only if a fault has called for it. A message is
    /// lost only with its socket, so a connection that has lost one ends up breaking.
    Owed,
    /// Free once nothing is in flight, and a fault before that.
    Timer,
    Fault(FaultKind, Cue),
}

/// What is about to reach an actor. A fault that lies in wait for that is armed only then.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct Cue(pub(crate) u8);

impl Cue {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const OPERATION: Self = Self(1);
    pub(crate) const PUBLISH: Self = Self(2);

    pub(crate) fn of(link: Link, head: &Message) -> Self {
        match head {
            Message::ApplyOperation { submission, .. }
                if submission.provider.is_some() && link.from == Actor::Master =>
            {
                Self::NONE
            }
            Message::ApplyOperation { .. } | Message::CheckpointResources { .. } => Self::OPERATION,
            Message::Publish { .. } => Self::PUBLISH,
            _ => Self::NONE,
        }
    }
}

/// The price of an action, apart from the state of the queues and the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    pub(crate) cost: Cost,
    /// The bit of the actor that it concerns, if it calls for a repair or makes one.
    debt: u32,
    /// No other actor, and no later input of its own, can tell when it happened.
    pub(crate) is_private: bool,
}

#[derive(Clone, Copy)]
pub(crate) struct Situation {
    pub(crate) budget: Budget,
    /// Nothing is in flight, and nothing is prompt.
    pub(crate) is_calm: bool,
    pub(crate) cue: Cue,
}

impl Terms {
    /// The budget afterwards, and whether this is a fault, unless it is not allowed now.
    pub(crate) fn settle(self, now: Situation, problem: &Problem) -> Option<(Budget, bool)> {
        let mut budget = now.budget;
        let kind = match self.cost {
            Cost::Prompt | Cost::Finish | Cost::Repair => return Some((budget, false)),
            Cost::Timer if now.is_calm => return Some((budget, false)),
            Cost::Owed => {
                budget.owed &= !self.debt;
                return (now.is_calm && budget != now.budget).then_some((budget, false));
            }
            Cost::Timer => FaultKind::Timer,
            Cost::Fault(_, cue) if cue.0 & now.cue.0 != cue.0 => return None,
            Cost::Fault(kind, _) => kind,
        };
        budget.owed |= self.debt;
        budget.spend(kind, &problem.allowances).map(|budget| (budget, true))
    }
}

/// What the network does with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Handling {
    Deliver,
    Drop,
    Delay,
}

impl Handling {
    pub(crate) fn action(self, link: Link, position: usize) -> Action {
        match self {
            Self::Deliver => Action::Deliver { link, position },
            Self::Drop => Action::Drop { link, position },
            Self::Delay => Action::Delay { link, position },
        }
    }
}

impl Problem {
    fn bit(&self, actor: Actor) -> u32 {
        1 << self.slot(actor)
    }

    /// Whose connection must break if a message on this link is lost.
    fn debt_of_loss(&self, link: Link) -> u32 {
        match (link.from, link.to) {
            _ if link.late => 0,
            // An agent takes no notice when its own socket to the master closes.
            (Actor::Agent(_), Actor::Master) => 0,
            (client @ (Actor::Scheduler(_) | Actor::Provider(_)), _) | (_, client) => {
                self.bit(client)
            }
        }
    }

    /// The repairs that the steps before the search call for, as if it had taken them itself.
    pub(crate) fn debts_after(&self, history: &History) -> u32 {
        let mut owed = 0;
        for (before, moment) in history.iter().zip(&history[1..]) {
            for turn in &moment.turns {
                match turn.action {
                    Action::Drop { link, .. } => owed |= self.debt_of_loss(link),
                    Action::Fault(fault) if calls_for_repair(&before.world, &turn.action) => {
                        owed |= self.bit(fault.actor())
                    }
                    Action::Fault(fault) if breaks_connection(fault) => {
                        owed &= !self.bit(fault.actor())
                    }
                    _ => {}
                }
            }
        }
        owed
    }

    /// The ways in which a message at the head of a link can go wrong.
    pub(crate) fn mishaps(&self, link: Link) -> Vec<(Handling, Terms)> {
        let debt = self.debt_of_loss(link);
        let terms =
            |kind, debt| Terms { cost: Cost::Fault(kind, Cue::NONE), debt, is_private: false };
        let mut mishaps = vec![(Handling::Drop, terms(FaultKind::Lost, debt))];
        if !link.late && link.agent_of_master().is_some() {
            mishaps.push((Handling::Delay, terms(FaultKind::Late, 0)));
        }
        mishaps
    }

    /// What can happen to one actor without a message. It depends on that actor and on who is up.
    pub(crate) fn local_moves(&self, world: &World, actor: Actor) -> Vec<(Action, Terms)> {
        let mut costs =
            prompt_actions(world, actor).into_iter().map(|a| (a, Cost::Prompt)).collect::<Vec<_>>();
        let revival = revival(world, actor);
        costs.extend(revival.clone());
        costs.extend(break_link(world, actor).map(|action| (action, Cost::Owed)));
        for (_, timer) in
            world.timers().filter(|(owner, t)| *owner == actor && t.delay(0) < PATIENCE)
        {
            costs.push((Action::Fire { actor, timer }, Cost::Timer));
        }
        for action in disturbances(world, actor) {
            match action {
                Action::EndTask { task, failed: false, .. }
                    if self.tasks_finish(task.framework) =>
                {
                    costs.push((action, Cost::Finish))
                }
                _ if revival.as_ref().is_some_and(|(own, _)| *own == action) => {}
                _ => costs.push((action.clone(), faults::cost(world, &action))),
            }
        }
        let terms = |(action, cost): (Action, Cost)| {
            let is_in_debt = cost == Cost::Owed || calls_for_repair(world, &action);
            let debt = if is_in_debt { self.bit(actor) } else { 0 };
            let is_private = is_first_wait(world, &action);
            (action, Terms { cost, debt, is_private })
        };
        costs.into_iter().map(terms).collect()
    }
}

fn prompt_actions(world: &World, actor: Actor) -> Vec<Action> {
    let is_own = |action: &Action| match *action {
        Action::Acknowledge { framework, .. } => actor == Actor::Scheduler(framework),
        Action::Continue { agent, .. } | Action::Resume { agent, .. } => {
            actor == Actor::Agent(agent)
        }
        _ => false,
    };
    match actor {
        Actor::Master => world.allocation().into_iter().collect(),
        Actor::Scheduler(_) => world.acknowledgements().filter(is_own).collect(),
        Actor::Agent(_) => {
            world.operation_waits().chain(world.launch_waits()).filter(is_own).collect()
        }
        Actor::Provider(_) => Vec::new(),
    }
}

/// The menus list marking an agent gone under the agent, but it depends on the master alone.
fn disturbances(world: &World, actor: Actor) -> Vec<Action> {
    let mut actions = world.disturbances(actor);
    actions.retain(|action| !matches!(action, Action::Operator(OperatorCall::MarkAgentGone(_))));
    actions.extend(world.resizes(actor));
    if actor == Actor::Master && world.is_up(actor) {
        let known = world.master().registry.agents.iter().filter(|(_, s)| **s != Standing::Gone);
        actions.extend(known.map(|(&id, _)| Action::Operator(OperatorCall::MarkAgentGone(id))));
    }
    actions
}

fn break_link(world: &World, actor: Actor) -> Option<Action> {
    let fault = match actor {
        Actor::Master => return None,
        Actor::Scheduler(name) => Fault::Scheduler(name, SchedulerFault::BreakLink),
        Actor::Agent(name) => Fault::Agent(name, AgentFault::BreakLink),
        Actor::Provider(name) => Fault::Provider(name, ProviderFault::BreakLink),
    };
    Some(Action::Fault(fault)).filter(|action| world.check(action).is_ok())
}

/// A scheduler with rules always comes back. Another one does if the search sent it away.
fn revival(world: &World, actor: Actor) -> Option<(Action, Cost)> {
    let Actor::Scheduler(framework) = actor else { return None };
    let scheduler = world.scheduler(framework).filter(|s| s.connection == Connection::Offline)?;
    let action = match scheduler.info.api.is_driver() {
        true => Action::Fault(Fault::Scheduler(framework, SchedulerFault::Restart)),
        false => {
            let call =
                Call::Subscribe { info: scheduler.info.clone(), suppressed: Default::default() };
            Action::Call { framework, call }
        }
    };
    let cost = if scheduler.rules.is_some() { Cost::Repair } else { Cost::Owed };
    world.check(&action).ok().map(|()| (action, cost))
}

/// A partition loses messages, so its connection ends up breaking too.
fn calls_for_repair(world: &World, action: &Action) -> bool {
    match *action {
        Action::Fault(Fault::Agent(_, AgentFault::Partition)) => true,
        Action::Fault(Fault::Scheduler(name, SchedulerFault::Disconnect)) => {
            world.scheduler(name).is_some_and(|scheduler| scheduler.rules.is_none())
        }
        _ => false,
    }
}

fn breaks_connection(fault: Fault) -> bool {
    match fault {
        Fault::Scheduler(_, fault) => {
            matches!(fault, SchedulerFault::BreakLink | SchedulerFault::Restart)
        }
        Fault::Agent(_, fault) => {
            matches!(fault, AgentFault::BreakLink | AgentFault::Crash | AgentFault::Restart { .. })
        }
        Fault::Provider(_, fault) => {
            matches!(
                fault,
                ProviderFault::BreakLink | ProviderFault::Disconnect | ProviderFault::Restart
            )
        }
        Fault::Master(_) => false,
    }
}

/// It only takes a launch to its second wait.
fn is_first_wait(world: &World, action: &Action) -> bool {
    let Action::Continue { agent, task } = *action else { return false };
    let mut pending = world.agent(agent).into_iter().flat_map(|agent| agent.pending());
    let waiting = pending.find(|one| one.wait != Wait::Turn && one.has_task(task));
    waiting.is_some_and(|one| one.wait == Wait::GarbageCollection)
}
