//! Calls that reach the master while an ACCEPT awaits authorization, between `accept` and `_accept`.

use offerlab_resources::Name;

use super::Running;
use super::accept::Tab;
use crate::effects::MayCrash;
use crate::{
    Accept, Call, Difference, Fact, Message, OfferId, Operation, Reason, TaskInfo, TaskKey,
};
use crate::{TaskState, TaskUpdate};

impl Running<'_, '_> {
    /// The ACCEPT stays in flight. Its tasks are pending here, and nothing else of it has happened.
    pub(super) fn overtake(&mut self, framework: Name, accept: &Accept, call: &Call) -> MayCrash {
        self.out.differs(Difference::CallsOvertakeAccept);
        let Ok(offer) = self.sum_offers(framework, &accept.offers) else {
            return self.call(framework, call);
        };
        let killed = self.killed_early(framework, offer.id);
        let tasks = accept.operations.iter().flat_map(Operation::tasks).map(|task| task.id);
        let pending: Vec<_> = tasks.filter(|id| !killed.contains(id)).collect();
        let answer = |id, state, reason| {
            let task = TaskKey { framework, id };
            Message::TaskUpdate(TaskUpdate::from_master(task, Some(offer.agent), state, reason))
        };
        let staging = |id| answer(id, TaskState::Staging, Reason::Reconciliation);
        match call {
            Call::Kill(query) if pending.contains(&query.task) => {
                if let Some(record) = self.books.framework_mut(framework) {
                    record.killed_early.push((query.task, offer.id));
                }
                let update = answer(query.task, TaskState::Killed, Reason::TaskKilledDuringLaunch);
                self.tell(framework, update);
            }
            Call::Reconcile(queries) if queries.is_empty() => {
                pending.into_iter().for_each(|id| self.tell(framework, staging(id)));
                self.reconcile_tasks(framework, queries);
            }
            Call::Reconcile(queries) => {
                for query in queries {
                    match pending.contains(&query.task) {
                        true => self.tell(framework, staging(query.task)),
                        false => self.reconcile_tasks(framework, &[*query]),
                    }
                }
            }
            _ => return self.call(framework, call),
        }
        Ok(())
    }

    /// The tasks of the ACCEPT of this offer that a KILL has overtaken.
    pub(super) fn killed_early(&self, framework: Name, offer: OfferId) -> Vec<Name> {
        let all = self.books.frameworks.get(&framework).into_iter().flat_map(|it| &it.killed_early);
        all.filter(|(_, own)| *own == offer).map(|(task, _)| *task).collect()
    }

    /// Leaves out a launch that was killed. A group goes as a whole, so its other members end too.
    pub(super) fn pass_over(&mut self, tab: &Tab, position: usize, tasks: &[TaskInfo]) {
        self.out.differs(Difference::CallsOvertakeAccept);
        let (state, reason) = (TaskState::Killed, Reason::TaskKilledDuringLaunch);
        for &TaskInfo { id, .. } in tasks {
            let task = TaskKey { framework: tab.framework.name, id };
            self.out.fact(Fact::KilledEarly { position, task });
            if !tab.killed.contains(&id) {
                let update = TaskUpdate::from_master(task, Some(tab.offer.agent), state, reason);
                self.tell(task.framework, Message::TaskUpdate(update));
            }
        }
    }
}
