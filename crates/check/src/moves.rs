//! Which actions the search may take, and at what price.

use offerlab_model::agent::Wait;
use offerlab_model::master::Standing;
use offerlab_model::scheduler::{Connection, Scheduler};
use offerlab_model::{Action, Actor, Call, Fault, Link, Message, Millis};
use offerlab_model::{OperatorCall, ProviderFault, SchedulerFault, World, is_retried};
use offerlab_scenario::History;
use offerlab_scenario::plan::FaultKind;

use crate::budget::Budget;
use crate::debts::Dues;
use crate::{Problem, executors, faults};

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
    /// It may happen at any time and is no fault, as when a task that is meant to finish does so.
    Optional,
    /// It happens sooner or later, at any time.
    Repair,
    /// The same, but only if a fault has called for it: the actor's bit must be a certain debt.
    Owed(u32),
    /// A break that a loss has made possible. The loss has paid for it, but it may never come, so
    /// no recovery can count on it.
    Risked(u32),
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
    /// Its sender would retry it.
    const RETRIED: Self = Self(4);
    /// For the sender: an agent has a message on its way to the master.
    pub(crate) const SENT: Self = Self(8);

    pub(crate) fn of_sender(link: Link) -> Self {
        match (link.from, link.to) {
            (Actor::Agent(_), Actor::Master) if !link.late => Self::SENT,
            _ => Self::NONE,
        }
    }

    pub(crate) fn of(link: Link, head: &Message) -> Self {
        match head {
            Message::ApplyOperation { submission, .. }
                if submission.provider.is_some() && link.from == Actor::Master =>
            {
                Self::NONE
            }
            Message::ApplyOperation { .. } | Message::CheckpointResources { .. } => Self::OPERATION,
            Message::Publish { .. } => Self::PUBLISH,
            _ if is_retried(link, head) => Self::RETRIED,
            _ => Self::NONE,
        }
    }
}

/// The price of an action, apart from the state of the queues and the budget.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Terms {
    pub(crate) cost: Cost,
    dues: Dues,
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
        let debts = now.budget.debts;
        let budget = Budget { debts: debts.after(self.dues), ..now.budget };
        let kind = match self.cost {
            Cost::Prompt | Cost::Optional | Cost::Repair => return Some((budget, false)),
            Cost::Timer if now.is_calm => return Some((budget, false)),
            Cost::Owed(bit) => return (debts.certain & bit != 0).then_some((budget, false)),
            Cost::Risked(bit) => return (debts.possible & bit != 0).then_some((budget, true)),
            Cost::Timer => FaultKind::Timer,
            Cost::Fault(_, cue) if cue.0 & now.cue.0 != cue.0 => return None,
            Cost::Fault(kind, _) => kind,
        };
        budget.spend(kind, &problem.allowances).map(|budget| (budget, true))
    }
}

/// What the network does with a message.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Handling {
    Deliver,
    Drop,
    Delay,
    Duplicate,
}

impl Handling {
    pub(crate) fn action(self, link: Link, position: usize) -> Action {
        match self {
            Self::Deliver => Action::Deliver { link, position },
            Self::Drop => Action::Drop { link, position },
            Self::Delay => Action::Delay { link, position },
            Self::Duplicate => Action::Duplicate { link, position },
        }
    }
}

impl Problem {
    /// The ways in which a message at the head of a link can go wrong.
    pub(crate) fn mishaps(&self, world: &World, link: Link) -> Vec<(Handling, Terms)> {
        let mut kinds = vec![(Handling::Drop, Cost::Fault(FaultKind::Lost, Cue::NONE))];
        if !link.late && link.agent_of_master().is_some() {
            kinds.push((Handling::Delay, Cost::Fault(FaultKind::Late, Cue::NONE)));
        }
        let is_by_hand = |one: &Scheduler| one.rules.is_none() && !one.info.api.is_driver();
        if !matches!(link.from, Actor::Scheduler(name) if world.scheduler(name).is_some_and(is_by_hand))
        {
            kinds.push((Handling::Duplicate, Cost::Fault(FaultKind::Timer, Cue::RETRIED)));
        }
        let terms = |(handling, cost): (Handling, Cost)| {
            let dues = self.dues(world, &handling.action(link, 0));
            (handling, Terms { cost, dues })
        };
        kinds.into_iter().map(terms).collect()
    }

    /// What can happen to one actor without a message. It depends on that actor and on who is up.
    pub(crate) fn local_moves(&self, world: &World, actor: Actor) -> Vec<(Action, Terms)> {
        let mut costs =
            prompt_actions(world, actor).into_iter().map(|a| (a, Cost::Prompt)).collect::<Vec<_>>();
        let (bit, revival) = (self.bit(actor), revival(world, actor, self.bit(actor)));
        costs.extend(revival.clone());
        for action in breaks(world, actor) {
            costs.extend([(action.clone(), Cost::Owed(bit)), (action, Cost::Risked(bit))]);
        }
        for (_, timer) in
            world.timers().filter(|(owner, t)| *owner == actor && t.delay(0) < PATIENCE)
        {
            costs.push((Action::Fire { actor, timer }, Cost::Timer));
        }
        if let Actor::Agent(name) = actor {
            let choices = world.agent(name).into_iter().flat_map(executors::choices);
            costs.extend(choices.map(|action| (action, Cost::Optional)));
        }
        for action in disturbances(world, actor) {
            match action {
                Action::EndTask { task, failed: false, .. }
                    if self.tasks_finish(task.framework) =>
                {
                    costs.push((action, Cost::Optional))
                }
                _ if revival.as_ref().is_some_and(|(own, _)| *own == action) => {}
                _ => costs.push((action.clone(), faults::cost(world, &action))),
            }
        }
        let terms = |(action, cost): (Action, Cost)| {
            let dues = self.dues(world, &action);
            (action, Terms { cost, dues })
        };
        costs.into_iter().map(terms).collect()
    }
}

/// The allocator runs by itself before a search begins, so the search first takes back the order
/// that names gave its offers. An order that the scenario chose stands.
pub(crate) fn openings(history: &History) -> Vec<Action> {
    let mut turns = history.iter().flat_map(|moment| &moment.turns);
    let is_chosen = turns
        .any(|turn| !turn.automatic && matches!(turn.action, Action::Allocate | Action::Visit(_)));
    history.last().filter(|_| !is_chosen).map_or(Vec::new(), |now| now.world.visits_instead())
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
        Actor::Master => world.allocation().into_iter().chain(world.visits()).collect(),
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

/// The storage provider stops when its UPDATE_STATE fails, so it may also stay away for a while.
fn breaks(world: &World, actor: Actor) -> impl Iterator<Item = Action> {
    let stop = match actor {
        Actor::Provider(name) => Some(Fault::Provider(name, ProviderFault::Disconnect)),
        _ => None,
    };
    let stop = stop.map(Action::Fault).filter(|action| world.check(action).is_ok());
    world.break_of(actor).into_iter().chain(stop)
}

/// A scheduler with rules always comes back. Another one does if the search sent it away.
fn revival(world: &World, actor: Actor, bit: u32) -> Option<(Action, Cost)> {
    let Actor::Scheduler(framework) = actor else { return None };
    let scheduler = world.scheduler(framework).filter(|s| s.connection == Connection::Offline)?;
    if scheduler.rules.as_ref().is_some_and(|memory| memory.has_torn_down) {
        return None;
    }
    let action = match scheduler.info.api.is_driver() {
        true => Action::Fault(Fault::Scheduler(framework, SchedulerFault::Restart)),
        false => {
            let call =
                Call::Subscribe { info: scheduler.info.clone(), suppressed: Default::default() };
            Action::Call { framework, call }
        }
    };
    let cost = if scheduler.rules.is_some() { Cost::Repair } else { Cost::Owed(bit) };
    world.check(&action).ok().map(|()| (action, cost))
}

/// It only takes a launch to its second wait, so nobody can tell when it happened.
pub(crate) fn is_first_wait(world: &World, action: &Action) -> bool {
    let Action::Continue { agent, task } = *action else { return false };
    let mut pending = world.agent(agent).into_iter().flat_map(|agent| agent.pending());
    let waiting = pending.find(|one| one.wait != Wait::Turn && one.has_task(task));
    waiting.is_some_and(|one| one.wait == Wait::GarbageCollection)
}
