//! The operations that are implied where a set of reservations and volumes changes.

use std::collections::HashMap;

use offerlab_model::OperationKind;
use offerlab_resources::{Resource, Resources};

use super::{Cast, said};
use crate::said::Said;
use crate::survey::Kept;

/// What an agent has stored just after the status of each operation, by its uuid.
pub(super) fn by_uuid<'a>(lines: &'a [Kept], cast: &Cast) -> HashMap<&'a str, OperationKind> {
    let pairs = said(lines).zip(said(lines).skip(1));
    let operations = pairs.filter_map(|((first, ..), (second, ..))| match (first, second) {
        (Said::OperationStatus { uuid, .. }, Said::Checkpointed { before, after }) => {
            Some((uuid, change(before, after, cast)?))
        }
        _ => None,
    });
    operations.collect()
}

/// The one operation between two printed sets.
pub(super) fn change(before: &str, after: &str, cast: &Cast) -> Option<OperationKind> {
    let set = |text| cast.resources(text).map(|list| list.iter().collect());
    let [only] = changes(&set(before)?, &set(after)?).try_into().ok()?;
    Some(only)
}

/// The operations that take an agent from one set of reservations and volumes to another.
pub(super) fn changes(before: &Resources, after: &Resources) -> Vec<OperationKind> {
    let volumes = |all: &Resources| all.filter(|it| it.volume.is_some());
    let reservations = |all: &Resources| {
        all.iter().map(Resource::bare).collect::<Resources>().filter(Resource::is_converted)
    };
    let (unreserved, reserved) = (
        &reservations(before) - &reservations(after),
        &reservations(after) - &reservations(before),
    );
    // A refinement replaces its parent, and undoing one brings the parent back.
    let parents = |all: &Resources| all.iter().map(Resource::popped).collect::<Resources>();
    let (unreserved, reserved) =
        (&unreserved - &parents(&reserved), &reserved - &parents(&unreserved));
    let of = |kind: fn(Vec<Resource>) -> OperationKind, all: Resources| {
        (!all.is_empty()).then(|| kind(all.as_slice().to_vec()))
    };
    let steps = [
        of(OperationKind::Destroy, &volumes(before) - &volumes(after)),
        of(OperationKind::Unreserve, unreserved),
        of(OperationKind::Reserve, reserved),
        of(OperationKind::Create, &volumes(after) - &volumes(before)),
    ];
    steps.into_iter().flatten().collect()
}
