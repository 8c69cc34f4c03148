//! The resources of an operator's calls, which a master does not log.

use std::collections::HashMap;
use std::rc::Rc;

use offerlab_model::{Operation, OperationKind, OperationType};
use offerlab_resources::{Name, Resource, Resources};

use super::{Inventory, LoggedCall, Mark, Order, Strand, needs, stand_ins};

/// Gives each call that has no resources the least that later calls need of it, or else stand-ins.
/// Returns whether there was such a call.
pub(super) fn fill_in(master: &mut Strand, inventory: &mut Inventory) -> bool {
    let provided = inventory.providers.iter().flat_map(|(_, list)| list);
    let free = inventory.own.iter().chain(provided).collect();
    let mut ledger = Ledger { inventory, free, calls: Vec::new(), used: HashMap::new() };
    for (at, sighting) in master.sightings.iter().enumerate() {
        match &sighting.mark {
            Mark::Call(LoggedCall::Order(order)) => {
                order.operations.iter().for_each(|operation| ledger.take(at, operation));
            }
            Mark::Task(task, state) if state.is_terminal() => {
                ledger.free += &ledger.used.remove(task).unwrap_or_default();
            }
            _ => {}
        }
    }
    let calls = ledger.calls;
    let has_any = !calls.is_empty();
    for Unknown { at, name, kind, resources } in calls {
        let order = |kind| Order {
            sender: None,
            operations: vec![Operation { name, has_id: false, kind }],
        };
        let call = match conversion(kind, resources.as_slice().to_vec()) {
            Some(kind) if !resources.is_empty() => LoggedCall::Order(Rc::new(order(kind))),
            _ => {
                let sources = inventory.add_stand_ins().into_iter();
                LoggedCall::any_of(sources.map(|it| order(stand_ins::reserve(&it))))
            }
        };
        master.sightings[at].mark = Mark::Call(call);
    }
    has_any
}

/// The operations that an operator can ask for.
pub(super) fn conversion(kind: OperationType, list: Vec<Resource>) -> Option<OperationKind> {
    Some(match kind {
        OperationType::Reserve => OperationKind::Reserve(list),
        OperationType::Unreserve => OperationKind::Unreserve(list),
        OperationType::Create => OperationKind::Create(list),
        OperationType::Destroy => OperationKind::Destroy(list),
        _ => return None,
    })
}

struct Unknown {
    /// Its place among the sightings.
    at: usize,
    name: Name,
    kind: OperationType,
    resources: Resources,
}

/// What the master would have free, if every operation took effect.
struct Ledger<'a> {
    inventory: &'a Inventory,
    free: Resources,
    calls: Vec<Unknown>,
    used: HashMap<Name, Resources>,
}

impl Ledger<'_> {
    fn owned<'a>(&self, all: impl IntoIterator<Item = &'a Resource>) -> Resources {
        let owned = |it: &Resource| Resource {
            provider: self.inventory.owner_of(it),
            allocation: None,
            ..it.clone()
        };
        all.into_iter().map(owned).collect()
    }

    fn take(&mut self, at: usize, operation: &Operation) {
        if operation.resources().is_empty() {
            let (name, kind) = (operation.name, operation.operation_type());
            return self.calls.push(Unknown { at, name, kind, resources: Resources::new() });
        }
        for need in &self.owned(&needs(operation)) {
            self.supply(need, self.calls.len());
            if !(need.is_shared() && operation.operation_type().is_launch()) {
                self.free.remove(need);
            }
        }
        self.free += &self.owned(&operation.converted());
        for task in operation.tasks() {
            self.used.insert(task.id, self.owned(&task.resources).filter(|it| !it.is_shared()));
        }
    }

    /// Puts what is missing of `need` down to the latest fitting call among the first `calls`.
    fn supply(&mut self, need: &Resource, calls: usize) {
        let Some(missing) = (&Resources::from(need) - &self.free).iter().next().cloned() else {
            return;
        };
        let volume = self.free.iter().find(|it| it.volume.is_some() && it.bare().same_kind(need));
        let reserved =
            self.free.iter().find(|it| it.is_dynamically_reserved() && it.popped().same_kind(need));
        let part = reserved.and_then(|all| {
            let wanted = Resources::from(&all.with_value(missing.value.clone()));
            wanted.intersection(&Resources::from(all)).iter().next().cloned()
        });
        let is_volume = missing.volume.is_some();
        // Each is a kind of call, with its input and its output.
        let ways = [
            is_volume.then(|| (OperationType::Create, missing.bare(), missing.clone())),
            volume.map(|it| (OperationType::Destroy, it.clone(), it.bare())),
            (!is_volume && missing.is_dynamically_reserved())
                .then(|| (OperationType::Reserve, missing.popped(), missing.clone())),
            part.map(|it| (OperationType::Unreserve, it.clone(), it.popped())),
        ];
        for (kind, input, output) in ways.into_iter().flatten() {
            let fits = |call: &Unknown| {
                call.kind == kind && call.resources.iter().all(|it| it.provider == need.provider)
            };
            let Some(at) = self.calls[..calls].iter().rposition(fits) else { continue };
            self.supply(&input, at);
            let names_output = matches!(kind, OperationType::Create | OperationType::Reserve);
            self.calls[at].resources.insert(if names_output { &output } else { &input });
            self.free.remove(&input);
            self.free.insert(&output);
            return;
        }
    }
}
