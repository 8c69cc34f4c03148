//! One resource, and what makes two of them the same kind.

use serde::{Deserialize, Serialize};

use crate::well_formed::is_subrole;
use crate::{Metadata, Name, Scalar, Value};

/// One entry of a reservation stack.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Reservation {
    /// Set by the agent's configuration.
    Static { role: Name },
    /// Made by RESERVE. Build it with [`Reservation::dynamic`], which sorts the labels.
    Dynamic {
        role: Name,
        principal: Option<Name>,
        labels: Vec<(Name, Name)>,
        /// Its `labels` are there and hold nothing, which for Mesos differs from having none.
        #[serde(default)]
        has_empty_labels: bool,
    },
}

impl Reservation {
    pub fn dynamic(role: Name, principal: Option<Name>, mut labels: Vec<(Name, Name)>) -> Self {
        labels.sort_unstable();
        Self::Dynamic { role, principal, labels, has_empty_labels: false }
    }

    pub fn with_empty_labels(role: Name, principal: Option<Name>) -> Self {
        Self::Dynamic { role, principal, labels: Vec::new(), has_empty_labels: true }
    }

    pub fn has_empty_labels(&self) -> bool {
        matches!(self, Self::Dynamic { has_empty_labels: true, .. })
    }

    pub fn role(&self) -> Name {
        match self {
            Self::Static { role } | Self::Dynamic { role, .. } => *role,
        }
    }

    pub fn principal(&self) -> Option<Name> {
        match self {
            Self::Static { .. } => None,
            Self::Dynamic { principal, .. } => *principal,
        }
    }

    pub fn is_dynamic(&self) -> bool {
        matches!(self, Self::Dynamic { .. })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum DiskType {
    Path,
    Mount,
    Block,
    Raw,
}

impl DiskType {
    pub const ALL: [Self; 4] = [Self::Path, Self::Mount, Self::Block, Self::Raw];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Path => "PATH",
            Self::Mount => "MOUNT",
            Self::Block => "BLOCK",
            Self::Raw => "RAW",
        }
    }

    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.as_str() == name)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DiskSource {
    pub kind: DiskType,
    pub id: Option<Name>,
    pub profile: Option<Name>,
    pub root: Option<Name>,
    pub vendor: Option<Name>,
    pub metadata: Option<Metadata>,
}

impl DiskSource {
    pub fn new(kind: DiskType) -> Self {
        Self { kind, id: None, profile: None, root: None, vendor: None, metadata: None }
    }
}

/// A persistent volume. Only `id` and `shared` are part of a resource's kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Volume {
    pub id: Name,
    pub shared: bool,
    pub principal: Option<Name>,
    pub mode: Mode,
}

/// How a volume is mounted into a container.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Mode {
    ReadWrite,
    ReadOnly,
    /// `DiskInfo.volume` is left out, which the master refuses.
    Unmounted,
}

impl Volume {
    pub fn new(id: Name) -> Self {
        Self { id, shared: false, principal: None, mode: Mode::ReadWrite }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Resource {
    pub name: Name,
    /// The resource provider that owns it, or `None` for the agent itself.
    pub provider: Option<Name>,
    pub source: Option<DiskSource>,
    /// Bottom of the stack first. Empty means unreserved.
    pub reservations: Vec<Reservation>,
    pub volume: Option<Volume>,
    /// The role it is allocated to, where a call spells that out.
    pub allocation: Option<Name>,
    pub value: Value,
}

impl Resource {
    /// An unreserved resource of the agent's own.
    pub fn new(name: Name, value: Value) -> Self {
        let reservations = Vec::new();
        Self {
            name,
            provider: None,
            source: None,
            reservations,
            volume: None,
            allocation: None,
            value,
        }
    }

    /// The role at the top of the reservation stack.
    pub fn role(&self) -> Option<Name> {
        self.reservations.last().map(Reservation::role)
    }

    pub fn is_reserved(&self) -> bool {
        !self.reservations.is_empty()
    }

    pub fn is_dynamically_reserved(&self) -> bool {
        self.reservations.last().is_some_and(Reservation::is_dynamic)
    }

    pub fn is_shared(&self) -> bool {
        self.volume.is_some_and(|volume| volume.shared)
    }

    pub fn disk_type(&self) -> Option<DiskType> {
        self.source.map(|source| source.kind)
    }

    /// Whether an operation made it what it is: a dynamic reservation or a volume.
    pub fn is_converted(&self) -> bool {
        self.is_dynamically_reserved() || self.volume.is_some()
    }

    /// Whether the agent must store it (`needCheckpointing`).
    pub fn needs_checkpoint(&self) -> bool {
        self.provider.is_none() && self.is_converted()
    }

    /// Whether it can be offered to `role`: unreserved, or reserved to it or an ancestor.
    pub fn is_allocatable_to(&self, role: Name) -> bool {
        self.role().is_none_or(|own| own == role || is_subrole(&role, &own))
    }

    /// Whether it only ever moves as a whole.
    pub fn is_indivisible(&self) -> bool {
        self.volume.is_some()
            || self.source.is_some_and(|source| match source.kind {
                DiskType::Path => false,
                DiskType::Mount | DiskType::Block => true,
                DiskType::Raw => source.id.is_some(),
            })
    }

    /// Whether it is of that kind, or is a volume on a disk of that kind.
    pub fn is_made_of(&self, kind: &Self) -> bool {
        self.same_kind(kind) || self.bare().same_kind(kind)
    }

    /// Equal in everything but amount (`compareResourceMetadata`).
    pub fn same_kind(&self, other: &Self) -> bool {
        let identity = |volume: Volume| (volume.id, volume.shared);
        self.name == other.name
            && self.provider == other.provider
            && self.source == other.source
            && self.reservations == other.reservations
            && self.volume.map(identity) == other.volume.map(identity)
            && self.allocation == other.allocation
            && self.value.same_type(&other.value)
    }

    pub fn quantity(&self) -> Scalar {
        self.value.quantity()
    }

    /// How many reservations and labels it has.
    pub fn marks(&self) -> usize {
        let with_labels = |reservation: &Reservation| match reservation {
            Reservation::Static { .. } => 1,
            Reservation::Dynamic { labels, .. } => 1 + labels.len(),
        };
        self.reservations.iter().map(with_labels).sum()
    }

    #[must_use]
    pub fn with_value(&self, value: Value) -> Self {
        Self { value, ..self.clone() }
    }

    #[must_use]
    pub fn pushed(&self, reservation: Reservation) -> Self {
        let mut reserved = self.clone();
        reserved.reservations.push(reservation);
        reserved
    }

    /// Without the top reservation.
    #[must_use]
    pub fn popped(&self) -> Self {
        let mut popped = self.clone();
        popped.reservations.pop();
        popped
    }

    /// The disk underneath a persistent volume.
    #[must_use]
    pub fn bare(&self) -> Self {
        Self { volume: None, ..self.clone() }
    }

    /// As it was configured: no volume, no dynamic reservation.
    #[must_use]
    pub fn plain(&self) -> Self {
        let mut plain = self.bare();
        plain.reservations.retain(|reservation| !reservation.is_dynamic());
        plain
    }
}
