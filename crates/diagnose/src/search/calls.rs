//! Has the model's schedulers and its operator make the calls that the log shows.

use std::collections::BTreeSet;
use std::rc::Rc;

use offerlab_model::scheduler::Connection;
use offerlab_model::{
    Accept, Action, Actor, AgentId, Call, Fault, Millis, Operation, OperationKind, OperatorCall,
    SchedulerFault, TaskQuery, Timer, World,
};
use offerlab_resources::{DiskType, Name, Resource};

use super::{Happening, Play};
use crate::evidence::{AGENT, Evidence, LoggedCall, Order, SOME_PROVIDER};
use crate::survey::Cite;

/// A bound on the readings of one ACCEPT that are tried.
const MOST_READINGS: usize = 16;

impl Play<'_> {
    pub(super) fn call(&mut self, call: &LoggedCall, cite: Cite) -> Option<()> {
        let agent = AgentId::first(Name::new(AGENT));
        match *call {
            LoggedCall::Order(ref order) => self.order(order),
            LoggedCall::AnyOf(ref orders) => self.order(orders.first()?),
            LoggedCall::Kill(task) => {
                self.bring_back(task.framework)?;
                self.send(
                    task.framework,
                    Call::Kill(TaskQuery { task: task.id, agent: Some(agent) }),
                )
            }
            LoggedCall::Leave(framework) => {
                let leave = Action::Fault(Fault::Scheduler(framework, SchedulerFault::Disconnect));
                self.strike(Happening::SchedulerLeaves(framework, cite), leave)
            }
            LoggedCall::Subscribe(framework) => {
                if !self.is_away(framework) {
                    self.effects.insert(Happening::SchedulerFailsOver(framework, cite));
                }
                self.subscribe(framework)
            }
            LoggedCall::Remove(framework) => self.remove(framework),
            // The master logs the request even where it has nothing to do.
            LoggedCall::MarkGone => {
                let action = Action::Operator(OperatorCall::MarkAgentGone(agent));
                self.effects.insert(Happening::MarkedGone(cite));
                if self.state.world.check(&action).is_ok() { self.act(action) } else { Some(()) }
            }
            // The model owes none for a retry that it did not make.
            LoggedCall::Acknowledge(name) => {
                let owed = self.state.world.schedulers().find_map(|scheduler| {
                    let is_it = |it: &&Call| matches!(it, Call::AcknowledgeOperation { id, .. } if *id == name);
                    let status = scheduler.owed.iter().find(is_it)?.acknowledges()?;
                    Some(Action::Acknowledge { framework: scheduler.info.name, status })
                });
                owed.map_or(Some(()), |action| self.act(action))
            }
        }
    }

    fn send(&mut self, framework: Name, call: Call) -> Option<()> {
        self.act(Action::Call { framework, call })?;
        self.settle()
    }

    fn is_away(&self, framework: Name) -> bool {
        self.state.world.scheduler(framework).is_some_and(|it| it.connection == Connection::Offline)
    }

    fn subscribe(&mut self, framework: Name) -> Option<()> {
        let info = self.state.world.scheduler(framework)?.info.clone();
        self.send(framework, Call::Subscribe { info, suppressed: BTreeSet::new() })
    }

    /// A call shows that its scheduler is back, even if no line has said so.
    fn bring_back(&mut self, framework: Name) -> Option<()> {
        if self.is_away(framework) { self.subscribe(framework) } else { Some(()) }
    }

    fn remove(&mut self, framework: Name) -> Option<()> {
        let is_its = |&(_, timer): &(Actor, Timer)| matches!(timer, Timer::FailoverTimeout { framework: it, .. } if it == framework);
        let timeout = self.state.world.timers().find(is_its);
        match timeout {
            Some((actor, timer)) => self.act(Action::Fire { actor, timer }),
            None => self.bring_back(framework).and_then(|()| self.send(framework, Call::Teardown)),
        }
    }

    fn order(&mut self, Order { sender, operations }: &Order) -> Option<()> {
        match sender {
            Some((framework, role)) => self.accept(framework, role, operations),
            None => operations.iter().cloned().try_for_each(|operation| {
                self.act(Action::Operator(OperatorCall::Apply {
                    agent: Name::new(AGENT),
                    operation,
                }))
            }),
        }
    }

    /// The log does not say what was on offer, so the framework is offered all that is free.
    fn accept(&mut self, framework: &Name, role: &Name, operations: &[Operation]) -> Option<()> {
        self.bring_back(*framework)?;
        let records = self.state.world.master().books.as_ref()?.frameworks.clone();
        for (&name, record) in records.iter().filter(|(_, record)| record.connected) {
            let is_rival =
                |it: &&Name| (name, **it) != (*framework, *role) && !record.suppressed.contains(it);
            let rivals: BTreeSet<_> = record.info.roles.iter().filter(is_rival).copied().collect();
            if !rivals.is_empty() {
                self.send(name, Call::Suppress(rivals))?;
            }
        }
        let own = records.get(framework)?;
        if own.suppressed.contains(role) || !own.filters.is_empty() {
            self.send(*framework, Call::Revive([*role].into()))?;
        }
        self.act(Action::Allocate)?;
        self.settle()?;
        let offers = self.state.world.scheduler(*framework)?.offers.keys().copied().collect();
        let accept = Accept { offers, operations: operations.to_vec(), refuse: Some(Millis(0)) };
        self.send(*framework, Call::Accept(accept))
    }
}

/// The calls that would all be logged as this one. A log names neither the type that a
/// CREATE_DISK makes nor, in print, a disk's provider.
pub(super) fn readings(evidence: &Evidence, world: &World, call: &LoggedCall) -> Vec<LoggedCall> {
    let order = match call {
        LoggedCall::Order(order) => order,
        LoggedCall::AnyOf(orders) => {
            return orders.iter().map(|it| LoggedCall::Order(Rc::new(it.clone()))).collect();
        }
        _ => return vec![call.clone()],
    };
    let books = world.master().books.iter();
    let total: Vec<_> =
        books.flat_map(|books| books.agents.values()).flat_map(|it| it.total.iter()).collect();
    let source = |it: &Resource| evidence.inventory.outline(it).source;
    let mut readings = vec![order.operations.clone()];
    for at in 0..order.operations.len() {
        let mut unsure = order.operations[at].resources();
        unsure.retain(|it| it.provider.is_some());
        let unsure: BTreeSet<_> =
            unsure.iter().map(|it| ((it.provider, it.source), source(it))).collect();
        for (logged, outline) in unsure {
            let fits = |it: &&&Resource| {
                it.provider.is_some()
                    && source(it) == outline
                    && logged
                        .0
                        .is_some_and(|name| name == SOME_PROVIDER || Some(name) == it.provider)
            };
            let disks: BTreeSet<_> =
                total.iter().filter(fits).map(|it| (it.provider, it.source)).collect();
            readings = vary(&readings, at, disks, |operation, disk| {
                operation.edit_resources(|it| {
                    if (it.provider, it.source) == logged {
                        (it.provider, it.source) = disk;
                    }
                });
            });
        }
        if matches!(order.operations[at].kind, OperationKind::CreateDisk { .. }) {
            readings =
                vary(&readings, at, [DiskType::Mount, DiskType::Block], |operation, kind| {
                    if let OperationKind::CreateDisk { target, .. } = &mut operation.kind {
                        *target = kind;
                    }
                });
        }
    }
    let call = |operations| LoggedCall::Order(Rc::new(Order { sender: order.sender, operations }));
    readings.into_iter().map(call).collect()
}

/// Each reading, with each choice made in its operation at `at`.
fn vary<T>(
    readings: &[Vec<Operation>],
    at: usize,
    choices: impl IntoIterator<Item = T>,
    choose: impl Fn(&mut Operation, T),
) -> Vec<Vec<Operation>>
where
    T: Copy,
{
    let pairs = choices.into_iter().flat_map(|choice| readings.iter().map(move |it| (it, choice)));
    let chosen = pairs.take(MOST_READINGS).map(|(reading, choice)| {
        let mut reading = reading.clone();
        choose(&mut reading[at], choice);
        reading
    });
    chosen.collect()
}
