//! The master, with its allocator.

mod accept;
mod agents;
mod allocator;
mod bookings;
mod books;
mod counts;
mod drf;
mod frameworks;
mod launch;
mod offers;
mod operations;
mod operator;
mod overtaking;
mod reconcile;
mod registration;
mod tasks;
mod update_agent;
mod validate_conversion;
mod validate_task;
mod versions;

use std::sync::Arc;

use offerlab_resources::Name;

pub use allocator::Withheld;
pub use books::{AgentRecord, Books, Filter, FrameworkRecord, Registry, Standing, TaskRecord};
pub(crate) use frameworks::bad_role;

use crate::effects::{Effects, Input, MayCrash, Signal};
use crate::token::holds_tokens;
use crate::{
    Action, Actor, Call, Crash, Difference, Fact, Ignored, MasterConfig, Message, OperatorCall,
};
use crate::{Removal, RescindCause, SchedulerError, Timer};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Master {
    pub config: Arc<MasterConfig>,
    /// All that survives a failover.
    pub registry: Registry,
    /// `None` while it is down.
    pub books: Option<Books>,
}

holds_tokens!(Master { config: _, registry: _, books });

/// A master that is up, during one input.
struct Running<'a, 'b> {
    config: &'a MasterConfig,
    registry: &'a mut Registry,
    books: &'a mut Books,
    out: &'a mut Effects<'b>,
    /// The first assertion that failed in code which cannot return it. The input ends in this abort.
    failed_check: MayCrash,
}

impl Master {
    pub(crate) fn new(config: MasterConfig) -> Self {
        Self { config: Arc::new(config), registry: Registry::default(), books: None }
    }

    pub(crate) fn handle(&mut self, input: Input, out: &mut Effects) -> MayCrash {
        if let Input::Start { .. } = input {
            self.books = Some(Books::default());
            out.fact(Fact::Started);
            if self.registry.admitted().next().is_some() {
                out.arm(Timer::RecoveryTimeout);
            }
        }
        let Self { config, registry, books: Some(books) } = self else {
            return Ok(());
        };
        let mut running = Running { config, registry, books, out, failed_check: Ok(()) };
        let outcome = running.handle(input);
        running.failed_check.and(outcome)
    }
}

impl Running<'_, '_> {
    fn handle(&mut self, input: Input) -> MayCrash {
        match input {
            Input::Message { from: Actor::Scheduler(framework), message: Message::Call(call) } => {
                return self.call(framework, call);
            }
            Input::Message { from: Actor::Agent(agent), message } => {
                return self.hear_agent(agent, message);
            }
            Input::Overtaking { framework, accept, call } => {
                return self.overtake(framework, accept, call);
            }
            Input::Command(Action::Allocate) => self.allocate(),
            Input::Command(Action::Visit(visit)) => self.visit(visit.agent, visit.framework),
            Input::Signal(Signal::Unsent(offer)) => self.unmake_offer(offer),
            Input::Command(Action::Operator(OperatorCall::Apply { agent, operation })) => {
                return self.operator_operation(*agent, operation);
            }
            Input::Command(Action::Operator(OperatorCall::MarkAgentGone(id))) => {
                self.mark_gone(*id)
            }
            Input::Signal(Signal::Closed(Actor::Scheduler(framework))) => {
                if self.books.is_connected(framework) {
                    self.abort_driver(framework, SchedulerError::Disconnected);
                }
                self.disconnect_framework(framework)
            }
            Input::Signal(Signal::Closed(Actor::Agent(agent))) => self.disconnect_agent(agent),
            Input::Signal(Signal::Silent(Actor::Agent(agent))) => self.pongs_stop(agent),
            Input::Signal(Signal::Audible { peer, restarted }) => {
                self.pongs_resume(peer, restarted)
            }
            Input::Timer(timer) => self.timer(timer),
            _ => {}
        }
        Ok(())
    }

    fn call(&mut self, framework: Name, call: &Call) -> MayCrash {
        match call {
            Call::Subscribe { info, suppressed } => self.subscribe(info, suppressed),
            Call::UpdateFramework { .. } if self.out.differs(Difference::NoUpdateFramework) => {
                self.out.ignore(Ignored::UnknownCall)
            }
            Call::ReconcileOperations(_)
                if self.out.differs(Difference::NoOperationReconciliation) =>
            {
                self.out.ignore(Ignored::UnknownCall)
            }
            _ if !self.books.is_connected(framework) => {
                self.out.ignore(Ignored::FrameworkNotSubscribed);
                self.abort_driver(framework, SchedulerError::Disconnected);
            }
            Call::Deactivate => self.deactivate_framework(framework),
            Call::UpdateFramework { roles, suppressed, traits } => {
                self.update_framework(framework, roles, suppressed, traits.as_deref())
            }
            Call::Teardown => self.remove_framework(framework),
            Call::Accept(accept) => return self.accept(framework, accept),
            Call::Decline { offers, refuse } => self.decline(offers, *refuse),
            Call::Suppress(roles) => self.suppress(framework, roles),
            Call::Revive(roles) => self.revive(framework, roles),
            Call::Kill(query) => self.kill(framework, *query),
            Call::Reconcile(queries) => self.reconcile_tasks(framework, queries),
            Call::ReconcileOperations(queries) => self.reconcile_operations(framework, queries),
            Call::Acknowledge { agent, task, uuid } => {
                self.acknowledge_task(*agent, crate::TaskKey { framework, id: *task }, *uuid);
            }
            Call::AcknowledgeOperation { agent, provider, id, uuid } => {
                return self.acknowledge_operation(framework, *agent, *provider, *id, *uuid);
            }
        }
        Ok(())
    }

    fn hear_agent(&mut self, agent: Name, message: &Message) -> MayCrash {
        match message {
            Message::Register(registration) => return self.register(registration),
            Message::OperationUpdate(update) => return self.operation_update(agent, update),
            _ if !self.books.agents.contains_key(&agent) => {
                self.out.ignore(Ignored::AgentNotRegistered)
            }
            Message::UpdateAgent(report) => return self.update_agent(agent, report),
            Message::TaskUpdate(update) => self.task_update(agent, update),
            Message::ExecutorExited(executor) => self.executor_exited(agent, *executor),
            _ => {}
        }
        Ok(())
    }

    fn timer(&mut self, timer: Timer) {
        match timer {
            Timer::FilterExpiry { filter, .. } => self.expire_filter(filter),
            Timer::OfferTimeout { offer, .. } => {
                self.rescind(RescindCause::Timeout, |o| o.id == offer)
            }
            Timer::FailoverTimeout { framework, .. } => self.remove_framework(framework),
            Timer::AgentPingTimeout(agent) | Timer::AgentReregisterTimeout(agent) => {
                self.remove_agent(agent, Removal::Unreachable);
            }
            Timer::NextPing(agent) => self.ping(agent),
            Timer::RecoveryTimeout => self.give_up_on_recovered_agents(),
            Timer::OrphanGrace(agent) => {
                self.books
                    .agent_mut(agent)
                    .into_iter()
                    .for_each(|record| record.orphans_may_wait = false);
            }
            _ => {}
        }
    }

    fn abort(&mut self, cause: Crash) {
        if self.failed_check.is_ok() {
            self.failed_check = Err(cause);
        }
    }

    /// Sends an event to a framework. One that is not connected misses it.
    fn tell(&mut self, framework: Name, message: Message) {
        if self.books.is_connected(framework) {
            self.out.send(Actor::Scheduler(framework), message);
        } else {
            self.out.ignore(Ignored::FrameworkNotSubscribed);
        }
    }
}
