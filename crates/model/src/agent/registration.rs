//! Finding the master, and registering with it.

use std::sync::Arc;

use offerlab_resources::Name;

use super::Running;
use crate::effects::Signal;
use crate::{
    Actor, Difference, Fact, FrameworkInfo, Message, Reason, Registration, ReportedTask, TaskKey,
    TaskState, Timer,
};

impl Running<'_, '_> {
    /// Becomes DISCONNECTED, which pauses every status stream.
    pub(super) fn lose_master(&mut self) {
        if std::mem::take(&mut self.memory.registered) {
            self.out.fact(Fact::LostMaster);
        }
        self.pings_resume();
        self.out.disarm(Timer::RetryRegistration);
        self.memory
            .workload
            .streams
            .keys()
            .for_each(|&task| self.out.disarm(Timer::RetryTaskUpdate(task)));
        self.memory
            .operations
            .keys()
            .for_each(|&uuid| self.out.disarm(Timer::RetryOperationUpdate(uuid)));
    }

    /// `Slave::detected`.
    pub(super) fn detect_master(&mut self) {
        self.lose_master();
        self.register();
    }

    /// `Slave::doReliableRegistration`. Each attempt is built afresh.
    pub(super) fn register(&mut self) {
        let workload = &self.memory.workload;
        let pending = workload.launches().flat_map(|launch| &launch.tasks);
        let pending = pending.map(|task| ReportedTask {
            task: task.clone(),
            state: TaskState::Staging,
            forwarded: None,
        });
        let live = workload.containers.values().filter(|container| !container.exited);
        let registration = Registration {
            id: self.stored.id,
            again: self.stored.registered,
            config: self.config.clone(),
            checkpointed: self.memory.checkpointed.resources.clone(),
            version: self.memory.version,
            frameworks: workload.frameworks.values().cloned().collect(),
            tasks: pending.chain(workload.tasks().cloned()).collect(),
            executors: live.filter_map(|container| container.executor.clone()).collect(),
        };
        self.out.send_reliably(
            Actor::Master,
            Message::Register(Arc::new(registration)),
            Timer::RetryRegistration,
        );
    }

    /// `Slave::registered` and `reregistered`.
    pub(super) fn registered(&mut self, missing: &[(Arc<FrameworkInfo>, Name)]) {
        let resumes = !std::mem::replace(&mut self.memory.registered, true);
        self.stored.registered = true;
        self.out.disarm(Timer::RetryRegistration);
        self.pings_resume();
        // The streams resume in actors of their own, so this report leaves before any status.
        self.report();
        if resumes {
            self.out.fact(Fact::Resumed);
            self.resume_task_updates();
            let operations: Vec<_> = self.memory.operations.keys().copied().collect();
            operations.into_iter().for_each(|uuid| self.send_own_status(uuid));
            for &name in self.local_providers {
                if !self.out.differs(Difference::NoProviders) {
                    self.out.signal(Actor::Provider(name), Signal::StartProvider);
                }
            }
        }
        for (framework, id) in missing {
            let task = TaskKey { framework: framework.name, id: *id };
            if !self.memory.workload.has_task(task) {
                self.update_task(
                    task,
                    framework.or_lost(TaskState::Dropped),
                    Some(Reason::Reconciliation),
                );
            }
        }
    }

    /// `Slave::ping`.
    pub(super) fn ping(&mut self, connected: bool) {
        self.pings_resume();
        if !connected && self.memory.registered {
            self.detect_master();
        }
    }

    pub(super) fn pings_stop(&mut self) {
        if self.memory.registered && !std::mem::replace(&mut self.memory.misses_pings, true) {
            self.out.arm(Timer::MasterPingTimeout);
        }
    }

    fn pings_resume(&mut self) {
        self.memory.misses_pings = false;
        self.out.disarm(Timer::MasterPingTimeout);
    }
}
