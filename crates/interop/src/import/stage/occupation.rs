//! Starts the tasks, and hands out the offers, that the master's state lists.

use std::collections::BTreeSet;

use offerlab_model::{Millis, Operation, OperationKind, TaskInfo};
use offerlab_scenario::CallSpec;

use super::Staged;
use crate::import::plan::Occupation;
use crate::v1::read::spec;

impl Staged {
    pub(super) fn occupy(&mut self, all: &[Occupation]) {
        for Occupation { agent, framework, role, tasks } in all {
            let offers = self.gather(*framework, Some(*role), *agent);
            let Some((name, _)) = tasks.first().filter(|_| !offers.is_empty()) else { continue };
            let tasks = tasks.iter().map(|(id, resources)| TaskInfo {
                id: *id,
                resources: resources.as_slice().to_vec(),
                agent: None,
                executor: None,
                defect: None,
            });
            let launch = Operation {
                name: *name,
                has_id: false,
                kind: OperationKind::Launch(tasks.collect()),
            };
            let operations = vec![spec(&launch)];
            self.call(*framework, CallSpec::Accept { offers, refuse: Some(Millis(0)), operations });
        }
        // The filters that it took to get here are the run's own, and would mislead.
        let now = self.run.now().clone();
        for (&name, record) in now.world.master().books.iter().flat_map(|it| it.frameworks.iter()) {
            if !all.is_empty() && !record.filters.is_empty() {
                self.call(name, CallSpec::Revive(BTreeSet::new()));
            }
        }
    }
}
