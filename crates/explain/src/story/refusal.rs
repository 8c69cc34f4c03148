//! The rule that a refused operation or task broke.

use offerlab_model::{Defect, Refusal};
use offerlab_resources::{Flaw, Malformed, Name, Reservation, Resource, Resources};
use offerlab_scenario::Names;

use super::line::{Slots, join};
use super::provider::described;
use crate::amount;

/// Which rule was broken, in one sentence.
pub fn refusal(refusal: &Refusal, names: &Names) -> String {
    let mut slots = Slots::default();
    slots.set("rule", &rule(refusal, names));
    slots.fill("{Rule}.")
}

/// The same as a clause, to follow a colon.
pub(super) fn rule(refusal: &Refusal, names: &Names) -> String {
    use Refusal::*;
    let mut slots = Slots::default();
    let mut with = |a: &str, b: &str, text: &'static str| {
        slots.set("a", &a);
        slots.set("b", &b);
        text
    };
    let text = match refusal {
        NoOffers => "an ACCEPT must name at least one offer",
        OfferListedTwice(id) => with(&names.of(*id), "", "offer {a} is listed twice"),
        OfferNotOutstanding(id) if names.of(*id) == "unknown" => "the master never made that offer",
        OfferNotOutstanding(id) => {
            with(&names.of(*id), "", "offer {a} has already been used or taken back")
        }
        OfferOfAnotherFramework(id) => {
            with(&names.of(*id), "", "offer {a} was made to another framework")
        }
        OffersOfSeveralRoles => "the offers of one ACCEPT must all be for the same role",
        OffersOfSeveralAgents => "the offers of one ACCEPT must all be on the same agent",
        Malformed(flaw) => malformed(flaw, &mut with),
        FractionalGpus => "only whole gpus can be used",
        VolumeNotReserved => "a persistent volume must be on reserved disk",
        VolumeWithoutMount => "a persistent volume must say where it is mounted in the container",
        InvalidId(id) if id.is_empty() => "the persistence id of a volume cannot be empty",
        InvalidId(id) => {
            with(id, "", "the id \"{a}\" is not allowed, since an id must work as a directory name")
        }
        NoResources => "it must name some resources, in amounts above zero",
        NotOffered { wanted, left } => return shortfall(wanted, left),
        AgentLacks(offerlab_model::AgentCapability::OperationFeedback) => {
            "an id needs an agent with AGENT_OPERATION_FEEDBACK, which none has before Mesos 1.8"
        }
        AgentLacks(capability) => {
            with(capability.as_str(), "", "it needs the capability {a}, which this agent lacks")
        }
        UnknownOperationType => "this release has no such operation",
        IdUnsupported => "this release allows no operation id",
        DestroyOfRawDisk => "this release cannot destroy a RAW disk",
        SeveralOwners => {
            "one operation cannot mix resources of different owners, such as the \
                          agent's cpus and a provider's disk"
        }
        NotDynamicallyReserved => {
            "each resource in it must carry a dynamic reservation, since a static one is fixed by \
             the agent's configuration"
        }
        WrongRole { reserved, offered } => {
            with(reserved, offered, "it reserves for role {a}, but the offer was made to role {b}")
        }
        RoleNotSubscribed(role) => with(role, "", "the framework is not subscribed to role {a}"),
        WrongReservationPrincipal { given, framework } => with(
            framework,
            or_none(*given),
            "a reservation must name the framework's principal, {a}, and this one names {b}",
        ),
        WrongVolumePrincipal { given, framework } => with(
            framework,
            or_none(*given),
            "a volume must name the framework's principal, {a}, and this one names {b}",
        ),
        UnreserveOfVolume => {
            "disk that holds a volume cannot be unreserved until DESTROY has removed the volume"
        }
        NotAVolume => "it works only on persistent volumes, and this resource is not one",
        ReadOnlyVolume => "it cannot work on a volume that is marked read-only",
        DuplicateVolumeId(id) => {
            with(id, "", "a volume id is unique within a role on one agent, and {a} is taken")
        }
        NeedsSharedResources => {
            "only a framework with the capability SHARED_RESOURCES can create a shared volume"
        }
        UnknownVolume(id) => {
            with(id, "", "the master knows no volume {a} of this size and reservation on the agent")
        }
        VolumeInUse(id) => with(id, "", "volume {a} is still in use"),
        SharedCopyRemains => "a shared volume cannot be destroyed while another copy of it is held",
        ResizeOnProvider => "a volume on a provider's disk cannot be resized",
        ResizeOfShared => "a shared volume cannot be resized",
        ResizeOfMount => {
            "a volume that fills a whole disk, such as a MOUNT disk, cannot be \
                          resized"
        }
        ResizeByZero => "a volume must grow or shrink by more than zero",
        AdditionOfAnotherKind => {
            "a volume can grow only by disk with the same reservation and source as its own"
        }
        ShrinkToNothing => "a volume must shrink by less than its size",
        NotAProviderDisk => "it works only on a provider's RAW, MOUNT or BLOCK disk",
        SourceNotRaw => "CREATE_DISK can start only from RAW disk",
        TargetNotMountOrBlock => "CREATE_DISK can make only a MOUNT or a BLOCK disk",
        ProfileMissingOrTwice => {
            "CREATE_DISK needs exactly one profile, either on the RAW disk or as its target"
        }
        DiskWithoutId => "DESTROY_DISK needs a disk that has an id, and a storage pool has none",
        DestroyDiskOfVolume => {
            "a disk that holds a volume cannot be destroyed until DESTROY has removed the volume"
        }
        NotAnOperatorCall => "here an operator can only reserve, unreserve, create and destroy",
        UnknownAgent => "that agent is not registered with the master",
        IdOnLaunch => {
            "a launch cannot have an operation id, since its tasks have statuses of \
                       their own"
        }
        TaskIdInUse(id) => with(
            id,
            "",
            "the task id {a} is taken until that task has ended and its last status \
                          is acknowledged",
        ),
        WrongAgent => "the task names another agent than its offer does",
        Defective(defect) => demand(*defect),
        ExecutorDiffers(id) => {
            with(id, "", "executor {a} must be described the same way by every task that uses it")
        }
        ExecutorWithSharedVolume => "an executor's own resources cannot include a shared volume",
        ExecutorTooSmall => "a group's executor needs at least 0.01 cpus, 32 MB mem and some disk",
        Overlap => {
            "the tasks and the executor of one launch cannot claim the same port or set \
                    item"
        }
    };
    slots.fill(text)
}

/// What Mesos asks of the part of a task that has this defect.
fn demand(defect: Defect) -> &'static str {
    match defect {
        Defect::KillPolicy => "a task's kill_policy.grace_period cannot be negative",
        Defect::CompletionTime => "a task's max_completion_time cannot be negative",
        Defect::Check => {
            "a check needs a type, the command, http or tcp of that type, and no negative time"
        }
        Defect::HealthCheck => {
            "a health check needs a type, the command, http or tcp of that type, a path that \
             starts with /, and no negative time"
        }
        Defect::Environment => {
            "an environment variable needs the value or the secret that its type names, and not \
             both"
        }
        Defect::Container => {
            "a DOCKER container needs its docker field and no parameter called name, and each \
             volume needs exactly one of host_path, image and source"
        }
        Defect::Limits => {
            "limits are for cpus and mem only, cannot be below what the task asks for, and in a \
             group need share_cgroups to be false"
        }
        Defect::ShareCgroups => {
            "share_cgroups can be false only in a group, and must be the same for all its tasks"
        }
        Defect::CommandOrExecutor => "a task needs either a command or an executor, and not both",
        Defect::ExecutorType => {
            "a group's executor must have a type, and the executor of a single task must be CUSTOM"
        }
        Defect::ExecutorCommand => {
            "a CUSTOM executor needs a command, and the DEFAULT one can have neither a command \
             nor an image"
        }
        Defect::ExecutorFramework => {
            "an executor's framework_id must be that of the caller, and in a group it cannot be \
             left out"
        }
        Defect::ExecutorGracePeriod => "an executor's shutdown_grace_period cannot be negative",
        Defect::ExecutorChanged => {
            "every task that uses an executor must describe it the same way, its command included"
        }
        Defect::GroupContainer => {
            "a group cannot use a DOCKER container, and a task with a network of its own cannot \
             have an HTTP or TCP health check"
        }
    }
}

fn or_none(name: Option<Name>) -> &'static str {
    name.map_or("none", Name::as_str)
}

fn malformed(
    flaw: &Malformed,
    with: &mut dyn FnMut(&str, &str, &'static str) -> &'static str,
) -> &'static str {
    match flaw {
        Malformed::EmptyName => "every resource needs a name",
        Malformed::Amount(Flaw::Scalar) => {
            "an amount must be zero, or a finite number of at least 0.001"
        }
        Malformed::Amount(Flaw::Ranges) => {
            "ranges must run from low to high, and must not overlap, nor may a set repeat an item"
        }
        Malformed::Amount(Flaw::Disk) => {
            "a resource's disk field cannot be empty, a volume must be persistent and have no \
             host_path, and a source must suit its type"
        }
        Malformed::Amount(Flaw::Foreign) => {
            "a resource must be spelled as its offer spelled it, down to revocable, \
             its allocation and each field of its reservation and its disk"
        }
        Malformed::Amount(Flaw::Source) => "a scheduler's RESERVE cannot have a source",
        Malformed::DiskInfoOnOtherResource => "only disk can have a source or hold a volume",
        Malformed::BadRole(role) => {
            with(role, "", "nothing can be reserved for a role named \"{a}\"")
        }
        Malformed::StaticRefinement => "a reservation on top of another must be dynamic",
        Malformed::NotASubrole { role, parent } => with(
            role,
            parent,
            "what is reserved for {b} can be reserved again only for a role below it, and {a} is \
             not one",
        ),
    }
}

/// What [`fields`] describes, in its order.
const FIELD_NAMES: [&str; 9] = [
    "owner",
    "disk source",
    "disk.source.metadata",
    "role",
    "static or dynamic",
    "principal",
    "labels",
    "volume",
    "allocation role",
];

/// Each field in which the nearest thing that is left differs: its name, as wanted, and as left.
pub fn differences(wanted: &Resource, left: &Resources) -> Vec<(&'static str, String, String)> {
    let pairs = nearest(wanted, left).map(|other| differing(wanted, other)).unwrap_or_default();
    pairs.into_iter().map(|(at, own, other)| (FIELD_NAMES[at], own, other)).collect()
}

fn differing(wanted: &Resource, other: &Resource) -> Vec<(usize, String, String)> {
    let pairs = fields(wanted).into_iter().zip(fields(other)).enumerate();
    pairs.filter(|(_, (own, other))| own != other).map(|(at, (a, b))| (at, a, b)).collect()
}

fn nearest<'a>(wanted: &Resource, left: &'a Resources) -> Option<&'a Resource> {
    left.iter().filter(|other| other.name == wanted.name).min_by_key(|other| {
        let is_foreign = (other.provider != wanted.provider, other.role() != wanted.role());
        (is_foreign, differing(wanted, other).len(), other.quantity() < wanted.quantity())
    })
}

/// Compares what was wanted with the nearest thing that is left, and names the field that differs.
fn shortfall(wanted: &Resource, left: &Resources) -> String {
    let mut slots = Slots::default();
    slots.set("want", &amount::one(wanted));
    slots.set("whole", &described(wanted));
    let Some(nearest) = nearest(wanted, left) else {
        return slots.fill("it needs {want}, and none is left");
    };
    slots.set("have", &amount::one(nearest));
    let text = match differing(wanted, nearest).first() {
        Some((_, own, theirs)) => {
            slots.set("a", own);
            slots.set("b", theirs);
            "it needs {want} {a}, but what is left is {b}"
        }
        None if nearest.value == wanted.value => "it needs {whole} more than once",
        None if nearest.is_indivisible() => {
            "it asks for {want}, but that disk or volume can only be taken whole, as {have}"
        }
        None => "it needs {whole}, but the amount left is {have}",
    };
    slots.fill(text)
}

/// Everything that makes a resource's kind, in words, the most telling first.
fn fields(resource: &Resource) -> [String; 9] {
    let or = |prefix: &str, value: Option<String>, otherwise: &str| {
        value.map_or(otherwise.to_owned(), |value| [prefix, &value].concat())
    };
    let each = |part: &dyn Fn(&Reservation) -> Vec<Name>| {
        let parts: Vec<_> = resource.reservations.iter().flat_map(part).collect();
        (!parts.is_empty()).then(|| join(&parts, ", "))
    };
    let source = resource.source.map(|source| {
        let details = [source.id, source.profile, source.root, source.vendor];
        let details = details.into_iter().flatten().map(Name::as_str);
        [source.kind.as_str()].into_iter().chain(details).collect::<Vec<_>>().join(" ")
    });
    let metadata = resource.source.and_then(|source| source.metadata).map(|it| format!("{{{it}}}"));
    let has_empty_labels = resource.reservations.iter().any(Reservation::has_empty_labels);
    let no_labels =
        if has_empty_labels { "reserved with empty labels" } else { "reserved without labels" };
    let labels = |entry: &Reservation| match entry {
        Reservation::Dynamic { labels, .. } => labels
            .iter()
            .map(|(key, value)| Name::new(&[key.as_str(), "=", value.as_str()].concat()))
            .collect(),
        Reservation::Static { .. } => Vec::new(),
    };
    let manner = |entry: &Reservation| {
        vec![Name::new(if entry.is_dynamic() { "dynamically" } else { "statically" })]
    };
    let volume = resource
        .volume
        .map(|volume| [volume.id.as_str(), if volume.shared { " (shared)" } else { "" }].concat());
    [
        or(
            "owned by provider ",
            resource.provider.map(|name| name.to_string()),
            "owned by the agent",
        ),
        or("from the disk source ", source, "without a disk source"),
        or("with the disk metadata ", metadata, "without disk metadata"),
        or("reserved for role ", each(&|entry| vec![entry.role()]), "unreserved"),
        or("reserved ", each(&manner), "unreserved"),
        or(
            "reserved by principal ",
            each(&|entry| entry.principal().into_iter().collect()),
            "reserved with no principal",
        ),
        or("reserved with the labels ", each(&labels), no_labels),
        or("in volume ", volume, "not in a volume"),
        or(
            "allocated to role ",
            resource.allocation.map(|name| name.to_string()),
            "allocated to the offer's role",
        ),
    ]
}
