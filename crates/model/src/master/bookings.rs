//! The allocator's account of what is offered or in use, and its assertions about what comes back.

use offerlab_resources::{Name, Resource, Resources, Value};

use super::{AgentRecord, Running};
use crate::Crash;

/// A framework, and the role under which it holds something.
type Holder = (Name, Name);

fn ranges_and_sets(resources: &Resources) -> Resources {
    resources.filter(|resource| !matches!(resource.value, Value::Scalar(_)))
}

/// Returns the first of `resources` that the account lacked.
fn take_from<K: Ord>(
    accounts: &mut crate::Map<K, Resources>,
    key: K,
    resources: &Resources,
) -> Option<Resource> {
    let mut account = accounts.remove(&key).unwrap_or_default();
    let missing = account.first_missing(resources).cloned();
    account -= resources;
    if !account.is_empty() {
        accounts.insert(key, account);
    }
    missing
}

impl AgentRecord {
    pub(super) fn hold(&mut self, holder: Holder, resources: &Resources) {
        if !resources.is_empty() {
            *self.held.entry(holder).or_default() += resources;
        }
    }

    /// Returns the first of `resources` that was not held.
    pub(super) fn release(&mut self, holder: Holder, resources: &Resources) -> Option<Resource> {
        take_from(&mut self.held, holder, resources)
    }

    /// `transitionOfferedToAllocated`: a task or an executor starts to use these.
    pub(super) fn start_using(&mut self, role: Name, resources: &Resources) {
        let counted_once = ranges_and_sets(resources);
        if !counted_once.is_empty() {
            *self.ranges_in_use.entry(role).or_default() += &counted_once;
        }
    }
}

impl Running<'_, '_> {
    /// `HierarchicalAllocatorProcess::recoverResources`, for what was offered.
    pub(super) fn recover(&mut self, agent: Name, holder: Holder, resources: &Resources) {
        let missing = self.books.agent_mut(agent).and_then(|it| it.release(holder, resources));
        self.assert_booked(missing);
        self.books.forget_departed([holder]);
    }

    /// The same, for what a task or an executor used.
    pub(super) fn recover_used(&mut self, agent: Name, holder: Holder, resources: &Resources) {
        let missing = self.books.agent_mut(agent).and_then(|agent| {
            take_from(&mut agent.ranges_in_use, holder.1, &ranges_and_sets(resources))
        });
        self.assert_booked(missing);
        self.recover(agent, holder, resources);
    }

    fn assert_booked(&mut self, missing: Option<Resource>) {
        if let Some(resource) = missing {
            self.abort(Crash::ReleasedTwice(Box::new(resource)));
        }
    }
}
