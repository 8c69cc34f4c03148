//! The builder lays resources out as a grid: what a resource is across, and its pool down.

use offerlab_resources::{Name, Reservation, Resource, Value, Volume};
use serde::{Deserialize, Serialize};

use crate::run::Column;

/// How resources are reserved, and which volume they are.
#[derive(Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Pool {
    pub(crate) reservations: Vec<Reservation>,
    pub(crate) volume: Option<Volume>,
}

impl Pool {
    pub(crate) fn of(resource: &Resource) -> Self {
        Self { reservations: resource.reservations.clone(), volume: resource.volume }
    }

    /// The distinct pools, unreserved first.
    pub(crate) fn all<'a>(resources: impl Iterator<Item = &'a Resource>) -> Vec<Self> {
        let mut pools = vec![Self::default()];
        for pool in resources.map(Self::of) {
            if !pools.contains(&pool) {
                pools.push(pool);
            }
        }
        pools
    }

    pub(crate) fn resource(&self, column: Column, value: Value) -> Resource {
        let Column { name, provider, source, .. } = column;
        Resource {
            provider,
            source,
            reservations: self.reservations.clone(),
            volume: self.volume,
            ..Resource::new(name, value)
        }
    }

    /// Says only how it differs from a reservation for this role and principal.
    pub(crate) fn label(&self, role: Option<Name>, principal: Option<Name>) -> String {
        let Some(top) = self.reservations.last() else {
            return self
                .volume
                .map_or("Unreserved".to_owned(), |volume| format!("Volume {}", volume.id));
        };
        let mut label = match (self.volume, top) {
            (Some(volume), _) => return format!("Volume {}", volume.id),
            (_, Reservation::Static { .. }) => "Static",
            _ if self.reservations.len() > 1 => "Refined",
            _ => "Reserved",
        }
        .to_owned();
        if Some(top.role()) != role {
            label += &format!(" for {}", top.role());
        }
        if let Reservation::Dynamic { principal: by, labels, .. } = top {
            if *by != principal {
                label += &format!(" by {}", by.map_or("nobody", Name::as_str));
            }
            labels.iter().for_each(|(key, value)| label += &format!(", {key}={value}"));
        }
        label
    }
}
