//! A framework's life at the master: SUBSCRIBE, UPDATE_FRAMEWORK, disconnection and TEARDOWN.

use std::collections::BTreeSet;
use std::sync::Arc;

use offerlab_resources::{Name, is_valid_role};

use super::{FrameworkRecord, Running};
use crate::design::Unsuppress;
use crate::scheduler::Api;
use crate::shared::retain;
use crate::{
    Actor, Crash, Difference, Fact, FrameworkInfo, Ignored, Message, Millis, RescindCause,
    SchedulerError, TaskState, Timer,
};

/// A role that is invalid, one too many without MULTI_ROLE, or suppressed without being subscribed to.
pub(crate) fn bad_role(
    api: Api,
    roles: &BTreeSet<Name>,
    suppressed: &BTreeSet<Name>,
) -> Option<Name> {
    let surplus = roles.iter().nth(1).filter(|_| !api.is_multi_role());
    let invalid = roles.iter().find(|role| !is_valid_role(role));
    invalid.or(surplus).or((suppressed - roles).first()).copied()
}

impl Running<'_, '_> {
    /// `Master::_subscribe`.
    pub(super) fn subscribe(&mut self, info: &Arc<FrameworkInfo>, suppressed: &BTreeSet<Name>) {
        let (name, scheduler) = (info.name, Actor::Scheduler(info.name));
        if self.books.removed_frameworks.contains(&name) {
            return self.out.send(scheduler, Message::Error(SchedulerError::Removed));
        }
        let is_ignored = !suppressed.is_empty()
            && !info.api.is_driver()
            && self.out.differs(Difference::IgnoresSuppressedRoles);
        let suppressed = if is_ignored { &BTreeSet::new() } else { suppressed };
        if let Some(role) = bad_role(info.api, &info.roles, suppressed) {
            self.out.ignore(Ignored::BadRole(role));
            // Only the new connection closes. A subscription on an older one goes on.
            return self.out.send(scheduler, Message::Error(SchedulerError::InvalidRoles));
        }
        if info.api.is_driver() {
            // The driver may have answered them while it was disconnected, and those calls are lost.
            self.rescind(RescindCause::FrameworkLeft, |offer| offer.framework == name);
        }
        let fails_over = !info.api.is_driver() && self.books.is_connected(name);
        self.recover_framework(info);
        self.set_roles(name, &info.roles, suppressed);
        if fails_over {
            self.out.send(scheduler, Message::Error(SchedulerError::FailedOver));
            self.discard_offers(|offer| offer.framework == name);
        }
        if let Some(record) = self.books.framework_mut(name) {
            (record.connected, record.recovered, record.deactivated) = (true, false, false);
            let after = record.info.failover_timeout;
            self.out.disarm(Timer::FailoverTimeout { framework: name, after });
        }
        self.set_traits(info);
        self.out.fact(Fact::FrameworkSubscribed(name));
        self.out.send(scheduler, Message::Subscribed);
        self.send_framework_updates(name);
    }

    /// `Master::sendFrameworkUpdates`. Mesos tells every agent, and one that does not know the
    /// framework ignores it. Here only those that have its tasks on the books are told.
    fn send_framework_updates(&mut self, name: Name) {
        let Some(framework) = self.books.frameworks.get(&name) else { return };
        for (&agent, record) in self.books.agents.iter() {
            if record.tasks.keys().any(|task| task.framework == name) {
                let update = Message::UpdateFramework(framework.info.clone());
                self.out.send(Actor::Agent(agent), update);
            }
        }
    }

    /// `Master::recoverFramework`: a new record takes up the operations that agents have reported.
    pub(super) fn recover_framework(&mut self, info: &Arc<FrameworkInfo>) {
        if self.books.frameworks.contains_key(&info.name)
            || self.books.removed_frameworks.contains(&info.name)
        {
            return;
        }
        let mut framework = FrameworkRecord::new(info.clone());
        for (_, agent) in self.books.agents.iter_mut() {
            for record in agent.operations.values().cloned().collect::<Vec<_>>() {
                let submission = &record.submission;
                let Some(holder) = submission.sender.filter(|sender| sender.0 == info.name) else {
                    continue;
                };
                if let Some(id) = submission.operation.id() {
                    framework.operation_ids.insert(id, submission.uuid);
                }
                let agent = Arc::make_mut(agent);
                if agent.orphans.remove(&submission.uuid).is_some() && record.holds_source() {
                    agent.total += &submission.operation.consumed();
                    agent.hold(holder, &submission.operation.consumed());
                }
            }
        }
        self.books.allocations.enrol(&info.roles);
        self.books.frameworks.insert(info.name, Arc::new(framework));
    }

    pub(super) fn update_framework(
        &mut self,
        name: Name,
        roles: &BTreeSet<Name>,
        suppressed: &BTreeSet<Name>,
        traits: Option<&FrameworkInfo>,
    ) {
        let Some(before) = self.books.frameworks.get(&name).map(|it| it.info.clone()) else {
            return;
        };
        if let Some(role) = bad_role(traits.unwrap_or(&before).api, roles, suppressed) {
            self.out.ignore(Ignored::BadRole(role));
            return self.abort_driver(name, SchedulerError::InvalidRoles);
        }
        self.out.fact(Fact::FrameworkUpdated(name));
        self.set_roles(name, roles, suppressed);
        traits.into_iter().for_each(|traits| self.set_traits(traits));
        if self.books.frameworks.get(&name).is_some_and(|record| record.info != before) {
            self.send_framework_updates(name);
        }
    }

    fn set_traits(&mut self, restated: &FrameworkInfo) {
        if let Some(record) = self.books.framework_mut(restated.name)
            && let info = record.info.with_traits_of(restated)
            && info != *record.info
        {
            record.info = Arc::new(info);
        }
    }

    /// `Master::updateFramework`. Since 1.9 a role that stops being suppressed loses its filters.
    fn set_roles(&mut self, name: Name, roles: &BTreeSet<Name>, suppressed: &BTreeSet<Name>) {
        let holders = self.books.agents.values().flat_map(|agent| agent.held.keys());
        let in_use: BTreeSet<_> = holders.filter(|it| it.0 == name).map(|it| it.1).collect();
        self.rescind(RescindCause::RoleRemoved, |offer| {
            offer.framework == name && !roles.contains(&offer.role)
        });
        self.clear_filters(name, |role, _, _| !roles.contains(&role));
        let Some(record) = self.books.framework_mut(name) else { return };
        let before = std::mem::replace(&mut record.suppressed, suppressed.clone());
        let is_spared = |role: &&Name| {
            in_use.contains(role) && self.out.design.has(Difference::RoleInUseSurvives)
        };
        let dropped = before.difference(roles).find(|role| !is_spared(role));
        if let Some(&role) = dropped.or(suppressed.difference(&record.info.roles).next())
            && self.out.differs(Difference::RoleChangeAborts)
        {
            return self.abort(Crash::RoleChange(role));
        }
        if record.info.roles != *roles {
            let old = std::mem::replace(&mut Arc::make_mut(&mut record.info).roles, roles.clone());
            self.books.forget_departed(old.difference(roles).map(|&role| (name, role)));
            self.books.line_up();
        }
        let (silenced, mut lifted) = (suppressed - &before, &before - suppressed);
        lifted.retain(|role| roles.contains(role));
        if !silenced.is_empty() {
            self.out.fact(Fact::Suppressed { framework: name, roles: silenced });
        }
        match self.out.design.unsuppress {
            _ if lifted.is_empty() => {}
            Unsuppress::ClearsFilters => self.revive_roles(name, lifted),
            Unsuppress::KeepsFilters => {
                let mut filtered = self.books.frameworks.get(&name).into_iter();
                if filtered.any(|it| it.filters.keys().any(|(role, _)| lifted.contains(role))) {
                    self.out.differs(Difference::UnsuppressKeepsFilters);
                }
                self.out.fact(Fact::Revived { framework: name, roles: lifted })
            }
        }
    }

    /// `Master::_exited`.
    pub(super) fn disconnect_framework(&mut self, name: Name) {
        let Some(record) = self.books.framework_mut(name).filter(|record| record.connected) else {
            return;
        };
        record.connected = false;
        let after = record.info.failover_timeout;
        self.out.fact(Fact::FrameworkDisconnected(name));
        self.deactivate(name);
        match after {
            Millis(0) => self.remove_framework(name),
            _ => self.out.arm(Timer::FailoverTimeout { framework: name, after }),
        }
    }

    /// An error is how the master turns away a V0 driver, which has no HTTP response to read.
    pub(super) fn abort_driver(&mut self, name: Name, error: SchedulerError) {
        if self.books.frameworks.get(&name).is_some_and(|record| record.info.api.is_driver()) {
            self.out.send(Actor::Scheduler(name), Message::Error(error));
        }
    }

    /// `Master::deactivateFramework`. Its tasks stay, and no failover timeout starts.
    pub(super) fn deactivate_framework(&mut self, name: Name) {
        self.books.framework_mut(name).into_iter().for_each(|record| record.deactivated = true);
        self.out.fact(Fact::FrameworkDeactivated(name));
        self.rescind(RescindCause::FrameworkLeft, |offer| offer.framework == name);
        self.deactivate(name);
    }

    fn deactivate(&mut self, name: Name) {
        self.discard_offers(|offer| offer.framework == name);
        self.clear_filters(name, |_, _, _| true);
        self.books.framework_mut(name).into_iter().for_each(|record| record.killed_early.clear());
    }

    /// `Master::removeFramework`. Reservations and volumes stay.
    pub(super) fn remove_framework(&mut self, name: Name) {
        self.deactivate(name);
        let mut roles = BTreeSet::new();
        for agent in self.books.agents.values().cloned().collect::<Vec<_>>() {
            roles
                .extend(agent.held.keys().filter(|holder| holder.0 == name).map(|holder| holder.1));
            for &task in agent.tasks.keys().filter(|task| task.framework == name) {
                self.move_task(agent.id.name, task, TaskState::Killed);
            }
            for executor in agent.executors.values().filter(|e| e.key.framework == name) {
                self.recover_used(agent.id.name, (name, executor.role), &executor.resources);
            }
        }
        roles.extend(self.books.frameworks.remove(&name).iter().flat_map(|f| &f.info.roles));
        self.books.removed_frameworks.insert(name);
        self.out.fact(Fact::FrameworkRemoved(name));
        for (&agent_name, agent) in self.books.agents.iter_mut() {
            self.out.send(Actor::Agent(agent_name), Message::ShutdownFramework(name));
            let agent = Arc::make_mut(agent);
            retain(&mut agent.tasks, |key, _| key.framework != name);
            retain(&mut agent.executors, |key, _| key.framework != name);
            agent.held.retain(|(framework, _), _| *framework != name);
            let own =
                agent.operations.values().filter(|it| it.submission.framework() == Some(name));
            for record in own.cloned().collect::<Vec<_>>() {
                match record.submission.sender {
                    _ if !self.out.design.has(Difference::NoOrphans) => {
                        agent.orphan(record.submission.uuid)
                    }
                    Some(holder) if record.holds_source() => {
                        agent.hold(holder, &record.submission.operation.consumed())
                    }
                    _ => {}
                }
            }
        }
        self.books.forget_departed(roles.into_iter().map(|role| (name, role)));
        self.books.line_up();
    }
}
