//! The operations that a rule puts in an ACCEPT.

use offerlab_resources::{Name, Reservation, Resource, Resources};

use super::{Instance, OFFER, Program, RESERVATION};
use crate::spec::{Defaults, OperationSpec};
use crate::{Operation, OperationKind};

impl Instance {
    /// `found` is what the trigger matched. An operation that cannot be built is left out.
    pub(super) fn operations(
        &self,
        program: &Program,
        specs: &[OperationSpec],
        (role, principal): (Name, Option<Name>),
        found: &Resources,
    ) -> Vec<Operation> {
        let mut built: Vec<Operation> = Vec::new();
        for spec in specs {
            let product = |name: Name| match built.iter().rev().find(|earlier| earlier.name == name)
            {
                Some(earlier) => Some(earlier.converted()),
                None if name == RESERVATION => Some(found.iter().map(Resource::bare).collect()),
                None => (name == OFFER).then(|| found.clone()),
            };
            let operation =
                spec.expand(&Defaults { role: Some(role), principal, product: &product });
            built.extend(operation.ok());
        }
        built.iter_mut().for_each(|operation| self.fill_operation(program, operation));
        built
    }

    fn fill_operation(&self, program: &Program, operation: &mut Operation) {
        let fill = |name: &mut Name| *name = self.fill(program, *name);
        fill(&mut operation.name);
        operation.edit_resources(|resource| {
            resource.volume.iter_mut().for_each(|volume| fill(&mut volume.id));
            for reservation in &mut resource.reservations {
                if let Reservation::Dynamic { labels, .. } = reservation {
                    labels.iter_mut().for_each(|(_, value)| fill(value));
                }
            }
        });
        let tasks = match &mut operation.kind {
            OperationKind::Launch(tasks) => tasks,
            OperationKind::LaunchGroup { executor, tasks } => {
                fill(&mut executor.id);
                tasks
            }
            _ => return,
        };
        for task in tasks {
            fill(&mut task.id);
            task.executor.iter_mut().for_each(|executor| fill(&mut executor.id));
        }
    }
}

/// Destroys the volumes among `found` and unreserves all of it, owner by owner and with no ids.
pub(super) fn release(found: &Resources) -> Vec<Operation> {
    let mut owners: Vec<_> = Vec::new();
    let mut operations = Vec::new();
    for owner in found.iter().map(|resource| resource.provider) {
        if owners.contains(&owner) {
            continue;
        }
        owners.push(owner);
        let owned = found.filter(|resource| resource.provider == owner);
        let volumes = owned.filter(|resource| resource.volume.is_some());
        let bare: Resources = owned.iter().map(Resource::bare).collect();
        let reserved = bare.filter(Resource::is_dynamically_reserved);
        let mut add = |name: &str, kind: fn(Vec<Resource>) -> OperationKind, all: Resources| {
            if !all.is_empty() {
                let kind = kind(all.as_slice().to_vec());
                operations.push(Operation { name: name.into(), has_id: false, kind });
            }
        };
        add("wipe", OperationKind::Destroy, volumes);
        add("release", OperationKind::Unreserve, reserved);
    }
    operations
}
