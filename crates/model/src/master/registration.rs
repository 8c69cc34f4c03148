//! Agents registering and re-registering: the rollback for an agent's own resources.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use offerlab_resources::{Name, Resources};

use super::{AgentRecord, Books, Running, Standing, TaskRecord};
use crate::effects::MayCrash;
use crate::{Actor, Crash, Difference, Fact, Message, Reason, Registration, Removal, ReportedTask};
use crate::{TaskUpdate, Timer};

impl Running<'_, '_> {
    pub(super) fn register(&mut self, registration: &Registration) -> MayCrash {
        let Registration { id, again, .. } = *registration;
        let agent = Actor::Agent(id.name);
        let total = registration.config.resources.with_checkpointed(&registration.checkpointed);
        let Some(total) = total.filter(|_| self.registry.standing(id) != Some(Standing::Gone))
        else {
            self.out.send(agent, Message::Shutdown);
            return Ok(());
        };
        let known =
            registration.frameworks.iter().filter_map(|f| self.books.frameworks.get(&f.name));
        let known_frameworks: Vec<_> = known.map(|record| record.info.clone()).collect();
        registration.frameworks.iter().for_each(|info| self.recover_framework(info));
        match self.books.agents.get(&id.name).cloned() {
            Some(known) if known.id == id && again => {
                self.reregister(&known, registration, total)?
            }
            Some(known) if known.connected && known.id == id => {
                self.out.send(agent, Message::Registered { again, missing: Vec::new() });
            }
            _ => {
                self.remove_agent(id.name, Removal::Replaced);
                self.admit(registration, total)?;
            }
        }
        for info in registration
            .frameworks
            .iter()
            .filter(|f| self.books.removed_frameworks.contains(&f.name))
        {
            self.out.send(agent, Message::ShutdownFramework(info.name));
        }
        // `Master::updateSlaveFrameworks`.
        for info in known_frameworks {
            self.out.send(agent, Message::UpdateFramework(info));
        }
        Ok(())
    }

    /// `Master::___reregisterSlave`: the agent wins, unless it takes whole sets. Provider resources
    /// drop out until its next report.
    fn reregister(
        &mut self,
        known: &AgentRecord,
        registration: &Registration,
        total: Resources,
    ) -> MayCrash {
        let (name, agent) = (known.id.name, Actor::Agent(known.id.name));
        self.out.fact(Fact::AgentRegistered { agent: known.id, known: true });
        let master_wins = known.config.takes_whole_sets();
        let before = known.owned_by(None);
        let total = if master_wins { before.clone() } else { total };
        if !master_wins {
            self.out.fact(Fact::Overwrote { owner: agent, before, after: total.clone() });
        }
        if let Some(record) = self.books.agent_mut(name) {
            record.total = total;
            record.version = registration.version;
            record.connected = true;
            record.answers_pings = true;
            // The wait for an orphan's framework counts from the latest re-registration.
            record.orphans_may_wait = true;
            if !record.orphans.is_empty() {
                self.out.arm(Timer::OrphanGrace(name));
            }
        }
        self.stop_watching(name);

        // `reconcileKnownSlave`. Tasks that only the agent lists are neither adopted nor killed.
        let reported: BTreeMap<_, _> =
            registration.tasks.iter().rev().map(|it| (it.task.key, it)).collect();
        let listed = |key| reported.get(&key);
        let unlisted = known.tasks.keys().filter(|&&key| listed(key).is_none());
        let mut missing = Vec::new();
        for &key in unlisted {
            let Some(framework) = self.books.frameworks.get(&key.framework) else { continue };
            if framework.recovered {
                return Err(Crash::MissingTaskOfRecoveredFramework(key));
            }
            missing.push((framework.info.clone(), key.id));
        }
        self.out.send(agent, Message::Registered { again: true, missing });
        if master_wins {
            let resources = known.checkpointed();
            if resources != registration.checkpointed {
                self.out.differs(Difference::WholeSets);
            }
            self.out.send(agent, Message::CheckpointResources { resources, cause: None });
        }
        let executors: BTreeSet<_> = registration.executors.iter().map(|it| it.key).collect();
        for &key in known.executors.keys().filter(|key| !executors.contains(key)) {
            self.remove_executor(name, key);
        }
        for (&key, _) in known.tasks.iter().filter(|(_, record)| record.kill_requested) {
            if listed(key).is_some_and(|reported| !reported.state.is_terminal()) {
                self.out.send(agent, Message::Kill(key));
            }
        }
        Ok(())
    }

    /// `Master::__reregisterSlave` and `__registerSlave`: the record is built from the message alone.
    fn admit(&mut self, registration: &Registration, total: Resources) -> MayCrash {
        let Registration { id, again, version, .. } = *registration;
        let standing = self.registry.agents.insert(id, Standing::Admitted);
        let unaware = registration.frameworks.iter().filter(|info| !info.partition_aware);
        let mut unwelcome: Vec<_> = unaware.map(|info| info.name).collect();
        unwelcome.retain(|_| {
            standing == Some(Standing::Unreachable)
                && self.out.differs(Difference::ShutsDownReturningTasks)
        });
        let is_adopted = |books: &Books, framework: Name| {
            books.frameworks.contains_key(&framework) && !unwelcome.contains(&framework)
        };
        self.out.fact(Fact::AgentRegistered { agent: id, known: false });
        self.take_unreachable_tasks(id);
        let mut agent = AgentRecord::new(id, registration.config.clone(), total, version);
        agent.orphans_may_wait = again;
        for ReportedTask { task, state, forwarded } in registration.tasks.iter().cloned() {
            let key = task.key;
            if !is_adopted(self.books, key.framework) {
                continue;
            }
            if agent.tasks.contains_key(&key) || self.books.task(key).is_some() {
                return Err(Crash::DuplicateTask(key));
            }
            if !state.is_terminal() {
                agent.hold((key.framework, task.role), &task.resources);
                agent.start_using(task.role, &task.resources);
            }
            agent.tasks.insert(
                key,
                TaskRecord { task, state, forwarded, kill_requested: false, builds_on: Vec::new() },
            );
            if standing != Some(Standing::Admitted)
                && !self.out.differs(Difference::ResendsNoTaskStates)
            {
                let update =
                    TaskUpdate::from_master(key, Some(id), state, Reason::AgentReregistered);
                self.tell(key.framework, Message::TaskUpdate(update));
            }
        }
        for executor in
            registration.executors.iter().filter(|e| is_adopted(self.books, e.key.framework))
        {
            agent.hold((executor.key.framework, executor.role), &executor.resources);
            agent.start_using(executor.role, &executor.resources);
            agent.executors.insert(executor.key, executor.clone());
        }
        // `trackAllocatedResources` counts what an agent brings as it counts an offer.
        for &(framework, role) in agent.held.keys() {
            self.books.allocations.count(framework, role);
        }
        if self.out.recurs {
            self.books.allocations.rank();
        }
        self.books.agents.insert(id.name, Arc::new(agent));
        self.end_recovery_if_complete();
        self.out.send(Actor::Agent(id.name), Message::Registered { again, missing: Vec::new() });
        for framework in unwelcome {
            self.out.send(Actor::Agent(id.name), Message::ShutdownFramework(framework));
        }
        Ok(())
    }
}
