//! Choosing the rule for an event, and carrying out its actions.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use super::{Act, Instance, Memory, Rule, Trigger, Uninstall, Whose, accept};
use crate::effects::{Effects, Input};
use crate::scheduler::{Connection, Scheduler};
use crate::timer::ALLOCATION_INTERVAL;
use crate::{Accept, Action, Call, Fact, Fault, Message, Millis, Offer, OperationQuery};
use crate::{SchedulerFault, TaskQuery, Timer};

/// A rule that applies, to whom, and what it is about.
struct Match<'a> {
    rule: &'a Rule,
    instance: usize,
    message: Option<&'a Message>,
    found: Resources,
}

struct Reaction<'a, 'b> {
    scheduler: &'a mut Scheduler,
    memory: &'a mut Memory,
    out: &'a mut Effects<'b>,
}

impl Scheduler {
    /// Whether it has rules, and they can leave an offer unanswered.
    pub(crate) fn may_keep_offers(&self) -> bool {
        self.rules.as_ref().is_some_and(|memory| {
            let mut rules = memory.rules.rules.iter();
            let decisive = rules.find(|rule| match &rule.trigger {
                Trigger::Offer(clauses) => {
                    !rule.answers_offer() || (clauses.is_empty() && rule.states.is_empty())
                }
                _ => false,
            });
            decisive.is_none_or(|rule| !rule.answers_offer())
        })
    }

    /// Runs after the scheduler has taken the input as any other would.
    pub(crate) fn follow_rules(&mut self, input: Input, out: &mut Effects) {
        let Some(mut memory) = self.rules.take() else { return };
        Reaction { scheduler: self, memory: &mut memory, out }.react(input);
        self.rules = Some(memory);
    }
}

impl Reaction<'_, '_> {
    fn react(&mut self, input: Input) {
        let rules = self.memory.rules.clone();
        match input {
            Input::Start { .. } => self.each_instance(|this, at| this.set_deadline(at, true)),
            Input::Command(Action::Fault(Fault::Scheduler(_, fault))) => match fault {
                SchedulerFault::Restart => self.lose_process(),
                SchedulerFault::Disconnect if self.scheduler.info.api.is_driver() => {
                    self.lose_process()
                }
                SchedulerFault::Uninstall => {
                    self.memory.uninstall = Uninstall::Asked;
                    self.out.fact(Fact::UninstallAsked);
                }
                _ => return,
            },
            Input::Timer(Timer::Deadline { instance, .. }) => {
                self.set_deadline(instance, true);
                // It could make no call now, so it waits for the deadline to come round again.
                if self.is_subscribed() {
                    self.first(&rules.rules, Some(instance), None);
                }
            }
            Input::Message { message, .. } if self.is_subscribed() => match message {
                Message::Subscribed | Message::Rescind(_) | Message::Failure { .. } => {
                    self.each_instance(|this, at| this.first(&rules.rules, Some(at), Some(message)))
                }
                _ => {
                    if !rules.acknowledges_by_rule {
                        self.acknowledge();
                    }
                    self.first(&rules.rules, None, Some(message));
                    self.scheduler.owed.clear();
                }
            },
            _ => return,
        }
        if self.is_subscribed() && self.memory.uninstall == Uninstall::Asked {
            self.memory.uninstall = Uninstall::Heard;
            self.each_instance(|this, at| this.hear_of_uninstall(&rules.rules, at));
        }
        while self.is_subscribed() && self.answer_a_held_offer(&rules.rules) {}
        self.memory.has_torn_down &= self.scheduler.connection == Connection::Offline;
        if self.memory.has_torn_down {
            self.each_instance(|this, at| this.set_deadline(at, false));
        }
    }

    fn hear_of_uninstall(&mut self, rules: &[Rule], instance: usize) {
        let state = self.memory.instances[instance].state;
        let applies = |rule: &&Rule| rule.trigger == Trigger::Uninstall && rule.applies_in(state);
        if let Some(rule) = rules.iter().find(applies) {
            self.follow(&Match { rule, instance, message: None, found: Resources::new() });
        }
    }

    fn lose_process(&mut self) {
        if self.memory.uninstall == Uninstall::Heard && !self.memory.rules.stores_state {
            self.memory.uninstall = Uninstall::Asked;
        }
        self.each_instance(|this, at| {
            this.set_deadline(at, false);
            this.memory.instances[at].restart(&this.memory.rules);
            this.set_deadline(at, true);
        });
    }

    fn is_subscribed(&self) -> bool {
        self.scheduler.connection == Connection::Subscribed
    }

    fn each_instance(&mut self, act: impl Fn(&mut Self, usize)) {
        (0..self.memory.instances.len()).for_each(|at| act(self, at));
    }

    /// Follows the first rule that applies. No message stands for a deadline.
    fn first(&mut self, rules: &[Rule], only: Option<usize>, message: Option<&Message>) {
        if let Some(chosen) = self.memory.choose(rules, only, message) {
            self.follow(&chosen);
        }
    }

    /// An offer that was kept gets a second look whenever something else has happened.
    fn answer_a_held_offer(&mut self, rules: &[Rule]) -> bool {
        for offer in self.scheduler.offers.values().cloned().collect::<Vec<_>>() {
            let (id, message) = (offer.id, Message::Offer(offer));
            let chosen = self.memory.choose(rules, None, Some(&message));
            if let Some(chosen) = chosen.filter(|chosen| chosen.rule.answers_offer()) {
                self.follow(&chosen);
                return self.scheduler.offers.get(&id).is_none();
            }
        }
        false
    }

    fn follow(&mut self, chosen: &Match) {
        let (rules, at) = (self.memory.rules.clone(), chosen.instance);
        let from = rules.states[self.memory.instances[at].state].name;
        let goto =
            |act: &Act| if let Act::Goto(to) = act { Some(rules.states[*to].name) } else { None };
        let to = chosen.rule.actions.iter().rev().find_map(goto).unwrap_or(from);
        self.out.fact(Fact::Ruled { heading: chosen.rule.heading, instance: at, from, to });
        for act in &chosen.rule.actions {
            match *act {
                Act::Acknowledge => self.acknowledge(),
                Act::New(variable) => {
                    self.memory.made[variable] = self.memory.made[variable].saturating_add(1);
                    self.memory.instances[at].values[variable] = self.memory.made[variable];
                }
                Act::Forget(variable) => self.memory.instances[at].values[variable] = 0,
                Act::Goto(state) => {
                    self.set_deadline(at, false);
                    self.memory.instances[at].state = state;
                    self.set_deadline(at, true);
                }
                _ if self.is_subscribed() => {
                    if let Some(call) = self.call(act, chosen) {
                        self.scheduler.make_call(call, self.out);
                    }
                    self.memory.has_torn_down = *act == Act::Teardown;
                    // A V0 driver has aborted the process, so the rest of the rule never runs.
                    if self.scheduler.connection == Connection::Offline && *act != Act::Teardown {
                        return self.lose_process();
                    }
                }
                _ => {}
            }
        }
    }

    fn call(&mut self, act: &Act, chosen: &Match) -> Option<Call> {
        let (info, rules) = (&self.scheduler.info, &self.memory.rules);
        let instance = &mut self.memory.instances[chosen.instance];
        let offer: Option<&Arc<Offer>> = match chosen.message {
            Some(Message::Offer(offer)) => Some(offer),
            _ => None,
        };
        let agent = instance.agent;
        let task = |name: Name| TaskQuery { task: instance.fill(rules, name), agent };
        Some(match act {
            Act::Accept { refuse, releases, operations: specs } => {
                let (offer, found) = (offer?, &chosen.found);
                let mut operations = if *releases { accept::release(found) } else { Vec::new() };
                let caller = (offer.role, info.principal);
                operations.extend(instance.operations(rules, specs, caller, found));
                instance.agent = if specs.is_empty() { agent } else { Some(offer.agent) };
                let least = if operations.is_empty() { ALLOCATION_INTERVAL } else { Millis(0) };
                let refuse = refuse.map(|time| time.max(least));
                Call::Accept(Accept { offers: vec![offer.id], operations, refuse })
            }
            Act::Decline { refuse } => Call::Decline {
                offers: vec![offer?.id],
                refuse: refuse.map(|time| time.max(ALLOCATION_INTERVAL)),
            },
            Act::Suppress => Call::Suppress(BTreeSet::new()),
            Act::Revive => Call::Revive(BTreeSet::new()),
            Act::Unsuppress => Call::UpdateFramework {
                roles: info.roles.clone(),
                suppressed: BTreeSet::new(),
                traits: None,
            },
            Act::Subscribe => Call::Subscribe { info: info.clone(), suppressed: BTreeSet::new() },
            Act::Teardown => Call::Teardown,
            Act::ReconcileTask(name) => Call::Reconcile(name.map(task).into_iter().collect()),
            Act::ReconcileOperation(name) => {
                let query =
                    |id| OperationQuery { id: instance.fill(rules, id), agent, provider: None };
                Call::ReconcileOperations(name.map(query).into_iter().collect())
            }
            Act::Kill(Some(name)) => Call::Kill(task(*name)),
            Act::Kill(None) => {
                let Some(Message::TaskUpdate(update)) = chosen.message else { return None };
                Call::Kill(TaskQuery { task: update.task.id, agent: update.agent })
            }
            Act::Acknowledge | Act::New(_) | Act::Forget(_) | Act::Goto(_) => return None,
        })
    }

    fn acknowledge(&mut self) {
        for call in std::mem::take(&mut self.scheduler.owed) {
            self.scheduler.make_call(call, self.out);
        }
    }

    fn set_deadline(&mut self, instance: usize, armed: bool) {
        let state = self.memory.rules.states[self.memory.instances[instance].state];
        match state.deadline.map(|after| Timer::Deadline { instance, after }) {
            Some(timer) if armed => self.out.arm(timer),
            Some(timer) => self.out.disarm(timer),
            None => {}
        }
    }
}

impl Memory {
    /// An earlier rule wins, whichever instance it applies to.
    fn choose<'a>(
        &self,
        rules: &'a [Rule],
        only: Option<usize>,
        message: Option<&'a Message>,
    ) -> Option<Match<'a>> {
        for rule in rules {
            for (at, instance) in self.instances.iter().enumerate() {
                if rule.applies_in(instance.state)
                    && only.is_none_or(|only| only == at)
                    && let Some(found) = self.triggers(&rule.trigger, instance, message)
                {
                    return Some(Match { rule, instance: at, message, found });
                }
            }
        }
        None
    }

    fn triggers(
        &self,
        trigger: &Trigger,
        instance: &Instance,
        message: Option<&Message>,
    ) -> Option<Resources> {
        let fires = match (trigger, message) {
            (Trigger::Offer(clauses), Some(Message::Offer(offer))) => {
                return self.find(instance, clauses, &offer.resources);
            }
            (Trigger::Task(whose, states, reasons), Some(Message::TaskUpdate(update))) => {
                (states.is_empty() || states.contains(&update.state))
                    && (reasons.is_empty() || update.reason.is_some_and(|r| reasons.contains(&r)))
                    && self.is_about(*whose, instance, update.task.id)
            }
            (Trigger::Operation(whose, states), Some(Message::OperationUpdate(update))) => {
                (states.is_empty() || states.contains(&update.status.state))
                    && update.id.is_some_and(|id| self.is_about(*whose, instance, id))
            }
            (Trigger::AgentLost, Some(Message::Failure { agent, executor: None })) => {
                instance.agent == Some(*agent)
            }
            (Trigger::Rescind, Some(Message::Rescind(_)))
            | (Trigger::Subscribed, Some(Message::Subscribed))
            | (Trigger::Deadline, None) => true,
            _ => false,
        };
        fires.then(Resources::new)
    }

    fn is_about(&self, whose: Whose, instance: &Instance, id: Name) -> bool {
        let gives =
            |instance: &Instance, template: Name| instance.fill(&self.rules, template) == id;
        match whose {
            Whose::Any => true,
            Whose::Named(template) => gives(instance, template),
            Whose::Stray => !self.rules.operations().any(|spec| {
                let mut names = spec.tasks().iter().map(|task| task.id).chain([spec.name]);
                names.any(|name| self.instances.iter().any(|other| gives(other, name)))
            }),
        }
    }
}
