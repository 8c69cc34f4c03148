//! The rules that an operation or a task can break at the master.

use offerlab_resources::{Malformed, Name, Resource, Resources};

use crate::{AgentCapability, Defect, OfferId};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Refusal {
    // The offers of the call.
    NoOffers,
    OfferListedTwice(OfferId),
    OfferNotOutstanding(OfferId),
    OfferOfAnotherFramework(OfferId),
    OffersOfSeveralRoles,
    OffersOfSeveralAgents,

    // Any resource.
    Malformed(Malformed),
    FractionalGpus,
    VolumeNotReserved,
    VolumeWithoutMount,
    /// A task, executor or persistence id that Mesos does not allow.
    InvalidId(Name),
    NoResources,
    /// `wanted` is not among what was `left` of the offer at this point of the call.
    NotOffered {
        wanted: Box<Resource>,
        left: Resources,
    },
    AgentLacks(AgentCapability),

    // What a release lacks.
    UnknownOperationType,
    IdUnsupported,
    DestroyOfRawDisk,

    // Conversions.
    SeveralOwners,
    NotDynamicallyReserved,
    /// The reservation is not for the role of the offer.
    WrongRole {
        reserved: Name,
        offered: Name,
    },
    RoleNotSubscribed(Name),
    WrongReservationPrincipal {
        given: Option<Name>,
        framework: Name,
    },
    WrongVolumePrincipal {
        given: Option<Name>,
        framework: Name,
    },
    UnreserveOfVolume,
    NotAVolume,
    ReadOnlyVolume,
    DuplicateVolumeId(Name),
    NeedsSharedResources,
    UnknownVolume(Name),
    VolumeInUse(Name),
    SharedCopyRemains,
    ResizeOnProvider,
    ResizeOfShared,
    ResizeOfMount,
    ResizeByZero,
    AdditionOfAnotherKind,
    ShrinkToNothing,
    NotAProviderDisk,
    SourceNotRaw,
    TargetNotMountOrBlock,
    /// CREATE_DISK needs a profile on the source or a target profile, and not both.
    ProfileMissingOrTwice,
    DiskWithoutId,
    DestroyDiskOfVolume,
    /// An operator may only reserve, unreserve, create and destroy.
    NotAnOperatorCall,
    UnknownAgent,

    // Launches.
    IdOnLaunch,
    TaskIdInUse(Name),
    WrongAgent,
    Defective(Defect),
    /// An executor with this id already runs, and was described differently.
    ExecutorDiffers(Name),
    ExecutorWithSharedVolume,
    /// A group's executor needs 0.01 cpus, 32 MB of mem and some disk.
    ExecutorTooSmall,
    /// Two members claim the same port or set item.
    Overlap,
}
