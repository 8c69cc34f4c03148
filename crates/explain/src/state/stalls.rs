//! Why nothing moves, and what would unblock it.

mod breaks;
mod providers;

use offerlab_model::agent::Agent;
use offerlab_model::design::Publishing;
use offerlab_model::scheduler::Connection;
use offerlab_model::{Action, Actor, AgentFault, Fault, MasterFault, ProviderFault, Timer};
use offerlab_resources::Name;
use offerlab_scenario::{CallSpec, History, Moment, Step};

use super::belief::disagreement;
use super::cards::has_aborted;
use super::label::owner;
use super::time::upcoming;
use super::told::kept_by_owner;
use super::{by_hand, rules, variants, withheld};

#[derive(Clone, Debug, PartialEq)]
pub struct Stall {
    pub reason: String,
    pub remedy: String,
    /// A button that unblocks it.
    pub action: Option<(String, Step)>,
    pub is_wrong: bool,
}

pub(super) type Button = Option<(String, Step)>;

/// The stalls found so far.
pub(super) struct Stalls<'a> {
    pub(super) now: &'a Moment,
    found: Vec<Stall>,
}

/// The most important first. There are none while a message is in flight.
pub fn stalls(history: &History) -> Vec<Stall> {
    let Some(now) = history.last().filter(|now| now.world.busy_links().is_empty()) else {
        return Vec::new();
    };
    let (world, mut stalls) = (&now.world, Stalls { now, found: Vec::new() });
    if !world.is_up(Actor::Master) {
        let verb = if has_aborted(history, Actor::Master) { "has aborted" } else { "is down" };
        let start = stalls.fault("Start the master".to_owned(), Fault::Master(MasterFault::Start));
        stalls.wrong(
            format!("The master {verb}."),
            "Everyone registers again once it is up.",
            start,
        );
    }
    world.agents().for_each(|agent| stalls.absent_agent(history, agent));
    stalls.absent_schedulers();
    stalls.providers();
    world.agents().for_each(|agent| stalls.disagreement(agent.config.name));
    stalls.held();
    stalls.retries();
    stalls.lost();
    // Why an offer is withheld matters more than that rules wait for one.
    let has_rules = world.schedulers().any(|scheduler| scheduler.rules.is_some());
    if has_rules {
        rules::waits(&mut stalls, false);
    }
    withheld::explain(&mut stalls);
    if has_rules {
        rules::waits(&mut stalls, true);
    }
    stalls.breaks();
    stalls.found
}

impl Stalls<'_> {
    pub(super) fn add(&mut self, reason: String, remedy: &str, action: Button) {
        self.push(Stall { reason, remedy: remedy.to_owned(), action, is_wrong: false });
    }

    fn wrong(&mut self, reason: String, remedy: &str, action: Button) {
        self.push(Stall { reason, remedy: remedy.to_owned(), action, is_wrong: true });
    }

    /// A large cluster can be stuck in thousands of ways, of which nobody reads the last.
    pub(super) fn is_full(&self) -> bool {
        self.found.len() >= 20
    }

    fn push(&mut self, stall: Stall) {
        if !self.is_full() && self.found.iter().all(|known| known.reason != stall.reason) {
            self.found.push(stall);
        }
    }

    pub(super) fn button(&self, label: String, action: &Action) -> Button {
        self.now.world.check(action).ok()?;
        Some((label, self.now.describe(action)?))
    }

    fn fault(&self, label: String, fault: Fault) -> Button {
        self.button(label, &Action::Fault(fault))
    }

    pub(super) fn wait(&self, actor: Actor, timer: Timer) -> Button {
        upcoming(self.now, actor, timer).map(|timer| (format!("Wait {}", timer.after), timer.step))
    }

    fn reregister(&self, agent: Name) -> Button {
        self.fault(format!("Re-register {agent}"), Fault::Agent(agent, AgentFault::Redetect))
    }

    fn update_state(&self, provider: Name) -> Button {
        let fault = Fault::Provider(provider, ProviderFault::UpdateState);
        self.fault("Send UPDATE_STATE".to_owned(), fault)
    }

    fn absent_agent(&mut self, history: &History, agent: &Agent) {
        let (world, name) = (&self.now.world, agent.config.name);
        let actor = Actor::Agent(name);
        let fault = |verb, fault| self.fault(format!("{verb} {name}"), Fault::Agent(name, fault));
        if agent.stored.retired {
            let start = fault("Start", AgentFault::Start { new_id: true });
            let remedy = "It was marked gone, so it can return only under a new id.";
            return self.add(format!("Agent {name} has shut down."), remedy, start);
        }
        let Some(memory) = &agent.memory else {
            let aborted = has_aborted(history, actor);
            let (remedy, action) = match fault("Repair", AgentFault::BreakVolumes(false)) {
                Some(repair) if aborted => ("Its volumes are still broken.", Some(repair)),
                _ => (
                    "It reads its checkpoint when it starts.",
                    fault("Start", AgentFault::Start { new_id: false }),
                ),
            };
            let verb = if aborted { "has aborted" } else { "is down" };
            return self.wrong(format!("Agent {name} {verb}."), remedy, action);
        };
        if let heal @ Some(_) = fault("Heal", AgentFault::Heal) {
            let reason = format!("Agent {name} is cut off from the master.");
            let mut books = world.master().books.iter();
            let remedy = if books.any(|books| books.agent(agent.stored.id).is_some()) {
                "Heal the partition, or let the pings time out."
            } else {
                "It can register only once the partition heals."
            };
            return self.wrong(reason, remedy, heal);
        }
        let Some(books) = &world.master().books else { return };
        if !memory.registered {
            let retry =
                self.wait(actor, Timer::RetryRegistration).or_else(|| self.reregister(name));
            self.add(format!("Agent {name} is not registered."), "It keeps trying.", retry);
        } else if !books.agent(agent.stored.id).is_some_and(|record| record.connected) {
            let ping = self.wait(Actor::Master, Timer::NextPing(name));
            let timeout = ping.or_else(|| self.wait(actor, Timer::MasterPingTimeout));
            self.wrong(
                format!("Agent {name} has not noticed that the master has lost it."),
                "It re-registers once it does.",
                timeout.or_else(|| self.reregister(name)),
            );
        }
    }

    fn absent_schedulers(&mut self) {
        let world = &self.now.world;
        let Some(books) = &world.master().books else { return };
        for scheduler in world.schedulers() {
            let framework = scheduler.info.name;
            if books.removed_frameworks.contains(&framework) {
                let remedy = "Its reservations stay until someone unreserves them.";
                self.add(format!("Framework {framework} is torn down."), remedy, None);
            } else if scheduler.connection != Connection::Subscribed
                || !books.is_connected(framework)
            {
                if scheduler.info.api.is_driver() {
                    variants::absent_driver(self, scheduler);
                    continue;
                }
                let call = CallSpec::RESUBSCRIBE;
                // One that follows rules tries again by itself.
                let retry = self.wait(Actor::Scheduler(framework), Timer::RetryRegistration);
                self.add(
                    format!("Scheduler {framework} is not subscribed."),
                    "It gets no offers and no statuses until it is.",
                    retry.or(Some(("SUBSCRIBE".to_owned(), Step::Call { framework, call }))),
                );
            }
        }
    }

    fn is_in_touch(&self, agent: Name) -> bool {
        let world = &self.now.world;
        let record = world.master().books.as_ref().and_then(|books| books.agents.get(&agent));
        let memory = world.agent(agent).and_then(|agent| agent.memory.as_ref());
        record.is_some_and(|record| record.connected)
            && memory.is_some_and(|memory| memory.registered)
            && !world.is_partitioned(agent)
    }

    fn disagreement(&mut self, agent: Name) {
        let Some((actor, row)) = disagreement(&self.now.world, agent) else { return };
        let who =
            if actor == Actor::Master { "The master".to_owned() } else { crate::title(actor) };
        let reason = format!("{who} is wrong about {}'s {}.", owner(agent, row.provider), row.name);
        match row.provider {
            Some(name) => {
                self.wrong(
                    reason,
                    &format!("It stays so until {name} reports again."),
                    self.update_state(name),
                );
            }
            None => {
                let action = self.reregister(agent).filter(|_| self.is_in_touch(agent));
                self.wrong(reason, &format!("It stays so until {agent} re-registers."), action);
            }
        }
    }

    fn held(&mut self) {
        for item in by_hand(self.now) {
            let reason = match item.step {
                Step::Allocate => "Allocation is held.",
                Step::Resume { .. } => "Operations are held on the agent.",
                Step::Task { .. } => "Launches are held on the agent.",
                _ => "Acknowledgements are held.",
            };
            self.add(reason.to_owned(), &item.hint, Some((item.label, item.step)));
        }
    }

    fn retries(&mut self) {
        for (_, actor, timer) in self.now.clock.timers() {
            let name = match timer {
                _ if self.is_full() => return,
                Timer::RetryTaskUpdate(task) => task.id,
                Timer::RetryOperationUpdate(uuid) => self.now.names.of(uuid),
                _ => continue,
            };
            let wait = self.wait(actor, timer);
            let remedy = format!("{} resends it until it is.", crate::title(actor));
            self.add(format!("A status of {name} is not acknowledged."), &remedy, wait);
        }
    }

    /// What the master waits for, although no answer can come.
    fn lost(&mut self) {
        let world = &self.now.world;
        for (&agent, record) in world.master().books.iter().flat_map(|books| books.agents.iter()) {
            let memory = world.agent(agent).and_then(|agent| agent.memory.as_ref());
            let Some(memory) = memory.filter(|_| self.is_in_touch(agent)) else { continue };
            for pending in record.operations.values().filter(|record| !record.is_terminal()) {
                let submission = &pending.submission;
                let waits =
                    memory.workload.pending.iter().any(|one| one.is_operation(submission.uuid));
                if !waits && kept_by_owner(world, submission).is_none() {
                    let (name, owner) =
                        (submission.operation.name, owner(agent, submission.provider));
                    let report = submission.provider.and_then(|name| self.update_state(name));
                    self.wrong(
                        format!("{name} is pending at the master, but {owner} does not have it."),
                        &format!(
                            "There is no timeout: the master asks only when {owner} reports anew."
                        ),
                        report.or_else(|| self.reregister(agent)),
                    );
                }
            }
            let workload = &memory.workload;
            for (&key, _) in record.tasks.iter().filter(|(_, task)| !task.state.is_terminal()) {
                if workload.tasks().all(|known| known.task.key != key)
                    && workload.launches().all(|launch| !launch.has_task(key))
                    && !workload.streams.contains_key(&key)
                {
                    self.wrong(
                        format!("The master has booked {}, but {agent} does not have it.", key.id),
                        &format!("It is dropped when {agent} re-registers."),
                        self.reregister(agent),
                    );
                }
            }
            for (key, container) in workload.containers.iter() {
                for &(name, _) in container.publishes.iter().flat_map(|publish| &publish.awaited) {
                    // A stamped publish is answered once the operations before it have ended.
                    let mut records =
                        world.provider(name).into_iter().flat_map(|p| p.stored.operations.values());
                    if world.design().publish == Publishing::Versioned
                        && records.any(|record| !record.is_terminal())
                    {
                        continue;
                    }
                    let fault = Fault::Provider(name, ProviderFault::BreakLink);
                    self.wrong(
                        format!("{} waits for a publish that {name} will never answer.", key.id),
                        "There is no timeout. It fails if the connection breaks.",
                        self.fault(format!("Break {name}'s connection"), fault),
                    );
                }
            }
        }
    }
}
