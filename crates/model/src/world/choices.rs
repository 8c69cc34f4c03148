//! What can happen next, and whether a given action can.

use offerlab_resources::{Name, Scalar, Value};

use super::{World, deliverable};
use crate::action::needs;
use crate::scheduler::Connection;
use crate::{
    Action, Actor, AgentFault, Call, CheckpointFault, Difference, Fault, Impossible, Link,
};
use crate::{MasterFault, Message, OperatorCall, ProviderFault, SchedulerFault};

/// Whether the sender repeats this message until it is answered.
pub fn is_retried(link: Link, message: &Message) -> bool {
    match (link.from, message) {
        _ if link.late => false,
        (Actor::Agent(_), Message::TaskUpdate(update)) => update.uuid.is_some(),
        (Actor::Agent(_), Message::OperationUpdate(update)) if update.provider.is_some() => false,
        (Actor::Agent(_) | Actor::Provider(_), Message::OperationUpdate(update)) => {
            update.status.uuid.is_some()
        }
        (_, Message::Register(_) | Message::Subscribe | Message::Call(Call::Subscribe { .. })) => {
            true
        }
        _ => false,
    }
}

impl World {
    /// Everything that can happen next, but for what needs an argument: calls and amounts.
    pub fn actions(&self) -> Vec<Action> {
        let mut actions = Vec::new();
        for link in self.busy_links() {
            for position in 0..self.deliverable(link) {
                actions
                    .extend([Action::Deliver { link, position }, Action::Drop { link, position }]);
                actions.extend(
                    Some(Action::Delay { link, position }).filter(|a| self.check(a).is_ok()),
                );
            }
        }
        actions.extend(self.operation_waits().chain(self.launch_waits()));
        actions.extend(self.acknowledgements().chain(self.allocation()));
        actions.extend(self.timers().map(|(actor, timer)| Action::Fire { actor, timer }));
        for actor in self.actors() {
            actions.extend(self.disturbances(actor));
        }
        actions
    }

    /// As [`deliverable`].
    pub fn deliverable(&self, link: Link) -> usize {
        deliverable(self.queue(link), self.design)
    }

    pub fn launch_waits(&self) -> impl Iterator<Item = Action> {
        self.agents().flat_map(|agent| {
            agent.waiting_tasks().map(|task| Action::Continue { agent: agent.config.name, task })
        })
    }

    pub fn operation_waits(&self) -> impl Iterator<Item = Action> {
        self.agents().flat_map(|agent| {
            let resume = |operation| Action::Resume { agent: agent.config.name, operation };
            agent.waiting_operations().map(resume)
        })
    }

    pub fn acknowledgements(&self) -> impl Iterator<Item = Action> {
        let subscribed = self.schedulers().filter(|s| s.connection == Connection::Subscribed);
        subscribed.flat_map(|scheduler| {
            let statuses = scheduler.owed.iter().filter_map(Call::acknowledges);
            statuses.map(|status| Action::Acknowledge { framework: scheduler.info.name, status })
        })
    }

    /// A run of the allocator, if it would offer anything.
    pub fn allocation(&self) -> Option<Action> {
        self.master.books.as_ref()?.has_something_to_offer().then_some(Action::Allocate)
    }

    /// The faults, repairs and other outside events that can strike one actor now.
    pub fn disturbances(&self, actor: Actor) -> Vec<Action> {
        let mut actions = match actor {
            Actor::Scheduler(name) => {
                let faults = [
                    SchedulerFault::BreakLink,
                    SchedulerFault::Restart,
                    SchedulerFault::Disconnect,
                    SchedulerFault::Redetect,
                    SchedulerFault::LoseMaster,
                    SchedulerFault::Abort,
                    SchedulerFault::Stop { failover: true },
                    SchedulerFault::Stop { failover: false },
                    SchedulerFault::Uninstall,
                ];
                faults.map(|fault| Action::Fault(Fault::Scheduler(name, fault))).to_vec()
            }
            Actor::Master => [MasterFault::Start, MasterFault::Restart, MasterFault::Crash]
                .map(|fault| Action::Fault(Fault::Master(fault)))
                .to_vec(),
            Actor::Agent(name) => self.agent_disturbances(name),
            Actor::Provider(name) => self.provider_disturbances(name),
        };
        actions.retain(|action| self.check(action).is_ok());
        actions
    }

    /// A fifth of a provider's configured pool, up and down.
    pub fn resizes(&self, actor: Actor) -> Vec<Action> {
        let Actor::Provider(name) = actor else { return Vec::new() };
        let Some(provider) = self.provider(name) else { return Vec::new() };
        let Some(pool) = provider.config.resources.first() else { return Vec::new() };
        let Value::Scalar(size) = pool.value else { return Vec::new() };
        let fifth = Scalar::from_thousandths((size.thousandths() / 5).max(1));
        let can_shrink = provider.stored.total.holds(&pool.with_value(Value::Scalar(fifth)));
        let faults =
            [Some(ProviderFault::Grow(fifth)), can_shrink.then_some(ProviderFault::Shrink(fifth))];
        faults
            .into_iter()
            .flatten()
            .map(|fault| Action::Fault(Fault::Provider(name, fault)))
            .collect()
    }

    fn agent_disturbances(&self, name: Name) -> Vec<Action> {
        use AgentFault::*;
        let Some(agent) = self.agent(name) else { return Vec::new() };
        let mut faults =
            vec![Start { new_id: false }, Start { new_id: true }, Heal, BreakVolumes(false)];
        faults.extend([BreakLink, Restart { new_id: false }, Restart { new_id: true }, Crash]);
        faults.extend([BreakLinkToMaster, BreakLinkFromMaster, Partition, Redetect]);
        faults.extend(CheckpointFault::ALL.map(Checkpoint));
        faults.push(BreakVolumes(true));
        faults.extend(agent.waiting_tasks().map(FailGarbageWait));
        let mut actions: Vec<_> =
            faults.into_iter().map(|f| Action::Fault(Fault::Agent(name, f))).collect();
        for task in agent.running_tasks() {
            actions.extend([false, true].map(|failed| Action::EndTask {
                agent: name,
                task,
                failed,
            }));
        }
        actions.push(Action::Operator(OperatorCall::MarkAgentGone(agent.stored.id)));
        actions
    }

    fn provider_disturbances(&self, name: Name) -> Vec<Action> {
        use ProviderFault::*;
        let mut faults = vec![Reconnect];
        for &operation in self.provider(name).into_iter().flat_map(|p| p.stored.operations.keys()) {
            faults.push(Finish(operation));
            faults.extend([false, true].map(|silently| Fail { operation, silently }));
            faults.push(Forget(operation));
        }
        faults.extend([
            FailNext { silently: false },
            UpdateState,
            BreakLink,
            Disconnect,
            FailCheckpoint,
        ]);
        faults.extend([
            Reconciling(true),
            Reconciling(false),
            FailNext { silently: true },
            HoldNext,
        ]);
        faults.extend([PublishBlindly(true), PublishBlindly(false)]);
        // With UUIDs a restart is no different from a broken link.
        faults.extend(Some(Restart).filter(|_| self.design.versions.are_counters()));
        let faults = faults.into_iter().map(|fault| Action::Fault(Fault::Provider(name, fault)));
        faults.chain([Action::Operator(OperatorCall::MarkProviderGone(name))]).collect()
    }

    /// Whether [`World::apply`] would take the action.
    pub fn check(&self, action: &Action) -> Result<(), Impossible> {
        match action {
            Action::Deliver { link, position } | Action::Drop { link, position } => {
                needs(*position < self.queue(*link).len(), Impossible::NoSuchMessage)
            }
            Action::Delay { link, position } => {
                needs(*position < self.queue(*link).len(), Impossible::NoSuchMessage)?;
                needs(!link.late && link.agent_of_master().is_some(), Impossible::CannotBeLate)
            }
            Action::Duplicate { link, position } => {
                let message = self.queue(*link).get(*position).ok_or(Impossible::NoSuchMessage)?;
                needs(is_retried(*link, message), Impossible::NotRetried)
            }
            Action::Call { framework, call } => {
                self.needs_up(Actor::Scheduler(*framework))?;
                if let Some(scheduler) =
                    self.scheduler(*framework).filter(|s| s.info.api.is_driver())
                {
                    return scheduler.check_driver_call(call);
                }
                needs(*call != Call::Deactivate, Impossible::NeedsDriver)?;
                self.needs_up(Actor::Master)?;
                let subscribed = self
                    .scheduler(*framework)
                    .is_some_and(|s| s.connection == Connection::Subscribed);
                let allowed = subscribed || matches!(call, Call::Subscribe { .. });
                needs(allowed, Impossible::NotConnected(Actor::Scheduler(*framework)))
            }
            Action::Acknowledge { .. } => needs(
                self.acknowledgements().any(|owed| owed == *action),
                Impossible::NothingToAcknowledge,
            ),
            Action::Allocate => self.needs_up(Actor::Master),
            Action::Visit(visit) => {
                self.needs_up(Actor::Master)?;
                needs(self.can_visit(*visit), Impossible::NotNextInLine)
            }
            Action::Continue { .. } => {
                needs(self.launch_waits().any(|a| a == *action), Impossible::NoSuchTask)
            }
            Action::Resume { .. } => {
                needs(self.operation_waits().any(|a| a == *action), Impossible::NoSuchOperation)
            }
            Action::EndTask { agent, task, .. } => {
                needs(self.agent(*agent).is_some_and(|a| a.runs(*task)), Impossible::NoSuchTask)
            }
            Action::Fire { actor, timer } => {
                needs(self.timers.get(&(*actor, *timer)).is_some(), Impossible::NoSuchTimer)
            }
            Action::Operator(OperatorCall::Apply { .. }) => self.needs_up(Actor::Master),
            Action::Operator(OperatorCall::MarkAgentGone(agent)) => {
                self.needs_up(Actor::Master)?;
                self.needs_release_without(Difference::CannotMarkAgentGone)?;
                needs(self.master.registry.can_mark_gone(*agent), Impossible::NoChange)
            }
            Action::Operator(OperatorCall::MarkProviderGone(name)) => {
                let provider =
                    self.provider(*name).ok_or(Impossible::NoSuchActor(Actor::Provider(*name)))?;
                self.needs_up(Actor::Agent(provider.config.agent))?;
                self.needs_release_without(Difference::CannotMarkProviderGone)?;
                needs(!provider.stored.removed, Impossible::NoChange)
            }
            Action::Fault(fault) => self.check_fault(*fault),
        }
    }

    fn check_fault(&self, fault: Fault) -> Result<(), Impossible> {
        let actor = fault.actor();
        let missing = Impossible::NoSuchActor(actor);
        match fault {
            Fault::Scheduler(name, fault) => {
                self.scheduler(name).ok_or(missing)?.check(fault)?;
                let needs_master =
                    matches!(fault, SchedulerFault::Redetect | SchedulerFault::BreakLink);
                if needs_master { self.needs_up(Actor::Master) } else { Ok(()) }
            }
            Fault::Master(MasterFault::Start) => {
                needs(!self.is_up(actor), Impossible::AlreadyUp(actor))
            }
            Fault::Master(_) => self.needs_up(actor),
            Fault::Provider(name, fault) => self.provider(name).ok_or(missing)?.check(fault),
            Fault::Agent(name, fault) => {
                let agent = self.agent(name).ok_or(missing)?;
                match fault {
                    AgentFault::Start { .. } => {
                        needs(!self.is_up(actor), Impossible::AlreadyUp(actor))
                    }
                    AgentFault::Crash | AgentFault::Restart { .. } => self.needs_up(actor),
                    AgentFault::BreakLink
                    | AgentFault::BreakLinkToMaster
                    | AgentFault::BreakLinkFromMaster
                    | AgentFault::Redetect => {
                        self.needs_up(actor).and(self.needs_up(Actor::Master))
                    }
                    AgentFault::Partition => {
                        needs(!self.is_partitioned(name), Impossible::NoChange)
                    }
                    AgentFault::Heal => needs(self.is_partitioned(name), Impossible::NoChange),
                    AgentFault::Checkpoint(point) => {
                        needs(agent.quirks.checkpoint != Some(point), Impossible::NoChange)
                    }
                    AgentFault::BreakVolumes(on) => {
                        needs(agent.quirks.volumes_broken != on, Impossible::NoChange)
                    }
                    AgentFault::ReportStarting => {
                        needs(!agent.quirks.reports_starting, Impossible::NoChange)
                    }
                    AgentFault::ReportStartingOnce => {
                        needs(!agent.quirks.will_report_starting(), Impossible::NoChange)
                    }
                    AgentFault::FailTasksOnFailedPublish => {
                        needs(!agent.quirks.fails_tasks_on_failed_publish, Impossible::NoChange)
                    }
                    AgentFault::FailGarbageWait(task) => {
                        needs(agent.awaits_garbage(task), Impossible::NoSuchTask)
                    }
                }
            }
        }
    }

    fn needs_release_without(&self, difference: Difference) -> Result<(), Impossible> {
        needs(!self.design.has(difference), Impossible::NotInRelease(self.design.release))
    }

    fn needs_up(&self, actor: Actor) -> Result<(), Impossible> {
        needs(self.is_up(actor), Impossible::Down(actor))
    }
}
