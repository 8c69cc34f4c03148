//! `validation::operation`, for everything but launches.

use offerlab_resources::{DiskType, Mode, Name, Resource, Resources, Scalar, Value, is_valid_id};

use super::AgentRecord;
use crate::design::TwoProviders;
use crate::{AgentCapability, Design, FrameworkInfo, Operation, OperationKind, Refusal};

#[derive(Clone, Copy)]
pub(super) enum Caller<'a> {
    Framework { info: &'a FrameworkInfo, role: Name },
    Operator,
}

impl Caller<'_> {
    /// A framework that has a principal must repeat it.
    fn mismatch(self, given: Option<Name>) -> Option<Name> {
        let Self::Framework { info, .. } = self else { return None };
        info.principal.filter(|&own| given != Some(own))
    }
}

pub(super) fn require(condition: bool, otherwise: Refusal) -> Result<(), Refusal> {
    if condition { Ok(()) } else { Err(otherwise) }
}

pub(super) fn validate(
    operation: &Operation,
    agent: &AgentRecord,
    caller: Caller,
    design: Design,
) -> Result<(), Refusal> {
    use OperationKind::*;
    let may_span =
        design.two_providers == TwoProviders::Split && matches!(operation.kind, Reserve(_));
    if let Reserve(list) | Unreserve(list) | Create(list) | Destroy(list) = &operation.kind {
        validate_resources(list)?;
        let first = list.first().ok_or(Refusal::NoResources)?;
        require(
            may_span || list.iter().all(|resource| resource.provider == first.provider),
            Refusal::SeveralOwners,
        )?;
    }
    match &operation.kind {
        Reserve(list) => {
            list.iter().try_for_each(|resource| validate_reserve(resource, agent, caller))
        }
        Unreserve(list) => list.iter().try_for_each(|resource| {
            require(resource.is_dynamically_reserved(), Refusal::NotDynamicallyReserved)?;
            require(resource.volume.is_none(), Refusal::UnreserveOfVolume)
        }),
        Create(volumes) => validate_create(volumes, agent, caller),
        Destroy(volumes) => volumes
            .iter()
            .filter(|volume| !volume.value.is_empty())
            .try_for_each(|volume| validate_destroy(volume, agent)),
        GrowVolume { volume, addition } => {
            validate_resize(volume, addition.quantity(), agent)?;
            require(volume.bare().same_kind(addition), Refusal::AdditionOfAnotherKind)
        }
        ShrinkVolume { volume, subtract } => {
            validate_resize(volume, *subtract, agent)?;
            require(*subtract < volume.quantity(), Refusal::ShrinkToNothing)
        }
        CreateDisk { source, target, profile } => {
            validate_provider_disk(source)?;
            require(source.disk_type() == Some(DiskType::Raw), Refusal::SourceNotRaw)?;
            require(
                matches!(target, DiskType::Mount | DiskType::Block),
                Refusal::TargetNotMountOrBlock,
            )?;
            let own = source.source.and_then(|disk| disk.profile);
            require(own.is_some() != profile.is_some(), Refusal::ProfileMissingOrTwice)
        }
        DestroyDisk { source } => {
            validate_provider_disk(source)?;
            require(
                source.disk_type().is_some_and(|kind| kind != DiskType::Path),
                Refusal::NotAProviderDisk,
            )?;
            require(source.source.is_some_and(|disk| disk.id.is_some()), Refusal::DiskWithoutId)?;
            require(source.volume.is_none(), Refusal::DestroyDiskOfVolume)
        }
        Launch(_) | LaunchGroup { .. } => Err(Refusal::NotAnOperatorCall),
    }?;
    // A zero amount passes in any other operation, and then aborts the master.
    let needs_amount = !operation.is_speculative() || matches!(operation.kind, Destroy(_));
    require(!(needs_amount && operation.consumed().is_empty()), Refusal::NoResources)
}

/// `validation::resource::validate`.
pub(super) fn validate_resources(resources: &[Resource]) -> Result<(), Refusal> {
    resources.iter().try_for_each(Resource::check).map_err(Refusal::Malformed)?;
    let gpus = resources.iter().filter(|r| r.name == "gpus" && matches!(r.value, Value::Scalar(_)));
    require(
        gpus.map(Resource::quantity).sum::<Scalar>().thousandths() % 1000 == 0,
        Refusal::FractionalGpus,
    )?;
    for resource in resources {
        let Some(volume) = resource.volume else { continue };
        require(resource.is_reserved(), Refusal::VolumeNotReserved)?;
        require(volume.mode != Mode::Unmounted, Refusal::VolumeWithoutMount)?;
        require(is_valid_id(&volume.id), Refusal::InvalidId(volume.id))?;
    }
    Ok(())
}

/// `validateUniquePersistenceID`: an id is unique within a reservation role.
pub(super) fn validate_volume_ids(resources: &Resources) -> Result<(), Refusal> {
    let mut seen = Vec::new();
    for resource in &resources.distinct() {
        let Some(volume) = resource.volume else { continue };
        require(
            !seen.contains(&(resource.role(), volume.id)),
            Refusal::DuplicateVolumeId(volume.id),
        )?;
        seen.push((resource.role(), volume.id));
    }
    Ok(())
}

fn validate_reserve(
    resource: &Resource,
    agent: &AgentRecord,
    caller: Caller,
) -> Result<(), Refusal> {
    let top = resource
        .reservations
        .last()
        .filter(|top| top.is_dynamic())
        .ok_or(Refusal::NotDynamicallyReserved)?;
    validate_capabilities(resource, agent)?;
    if let Some(framework) = caller.mismatch(top.principal()) {
        return Err(Refusal::WrongReservationPrincipal { given: top.principal(), framework });
    }
    let Caller::Framework { info, role } = caller else { return Ok(()) };
    let (reserved, offered) = (top.role(), resource.allocation.unwrap_or(role));
    require(reserved == offered, Refusal::WrongRole { reserved, offered })?;
    require(info.roles.contains(&reserved), Refusal::RoleNotSubscribed(reserved))
}

fn validate_create(
    volumes: &[Resource],
    agent: &AgentRecord,
    caller: Caller,
) -> Result<(), Refusal> {
    volumes.iter().try_for_each(|volume| writable_volume(volume).map(drop))?;
    // The agent's copy of a shared volume has no allocation role, so it never merges with these.
    let mut all = agent.checkpointed();
    all += &volumes.iter().map(|v| Resource { allocation: Some(v.name), ..v.clone() }).collect();
    validate_volume_ids(&all)?;
    for resource in volumes {
        let incapable = matches!(caller, Caller::Framework { info, .. } if !info.shared_resources);
        require(!(incapable && resource.is_shared()), Refusal::NeedsSharedResources)?;
        validate_capabilities(resource, agent)?;
        let given = writable_volume(resource)?.principal;
        if let Some(framework) = caller.mismatch(given) {
            return Err(Refusal::WrongVolumePrincipal { given, framework });
        }
    }
    Ok(())
}

fn validate_destroy(resource: &Resource, agent: &AgentRecord) -> Result<(), Refusal> {
    let id = writable_volume(resource)?.id;
    let resource = Resource { allocation: None, ..resource.clone() };
    require(
        resource.provider.is_some() || agent.total.holds(&resource),
        Refusal::UnknownVolume(id),
    )?;
    require(!agent.used().holds(&resource), Refusal::VolumeInUse(id))
}

fn validate_resize(volume: &Resource, by: Scalar, agent: &AgentRecord) -> Result<(), Refusal> {
    require(!by.is_zero(), Refusal::ResizeByZero)?;
    require(volume.provider.is_none(), Refusal::ResizeOnProvider)?;
    require(!writable_volume(volume)?.shared, Refusal::ResizeOfShared)?;
    require(!volume.bare().is_indivisible(), Refusal::ResizeOfMount)?;
    agent_has(agent, AgentCapability::ResizeVolume)
}

fn validate_provider_disk(source: &Resource) -> Result<(), Refusal> {
    validate_resources(std::slice::from_ref(source))?;
    require(source.provider.is_some(), Refusal::NotAProviderDisk)
}

fn writable_volume(resource: &Resource) -> Result<offerlab_resources::Volume, Refusal> {
    let volume = resource.volume.ok_or(Refusal::NotAVolume)?;
    require(volume.mode != Mode::Unmounted, Refusal::VolumeWithoutMount)?;
    require(volume.mode != Mode::ReadOnly, Refusal::ReadOnlyVolume).map(|()| volume)
}

fn validate_capabilities(resource: &Resource, agent: &AgentRecord) -> Result<(), Refusal> {
    if resource.role().is_some_and(|role| role.contains('/')) {
        agent_has(agent, AgentCapability::HierarchicalRole)?;
    }
    if resource.reservations.len() > 1 {
        agent_has(agent, AgentCapability::ReservationRefinement)?;
    }
    Ok(())
}

fn agent_has(agent: &AgentRecord, capability: AgentCapability) -> Result<(), Refusal> {
    require(!agent.config.lacks.contains(&capability), Refusal::AgentLacks(capability))
}
