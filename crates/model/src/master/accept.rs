//! ACCEPT: operations run in order against what is left of the offers, and nothing is undone.

use std::borrow::Cow;
use std::sync::Arc;

use offerlab_resources::{Conversion, ConversionError, DiskType, Name, Resource, Resources};

use super::Running;
use super::validate_conversion::{Caller, validate};
use crate::effects::MayCrash;
use crate::{
    Accept, AgentCapability, Crash, Difference, Fact, FrameworkInfo, Message, Millis, Offer,
    OfferId, Operation,
};
use crate::{OperationKind, OperationState, OperationType, OperationUpdate, Reason, Refusal};
use crate::{RescindCause, TaskState};

/// The state of one call as its operations run (`Master::_accept`).
pub(super) struct Tab {
    pub(super) framework: Arc<FrameworkInfo>,
    /// The offers of the call, summed.
    pub(super) offer: Offer,
    /// What the allocator counts as held for this call, once the operations so far are applied.
    pub(super) held: Resources,
    pub(super) left: Resources,
    /// The shared volumes that a LAUNCH may use. Only CREATE and DESTROY refresh them.
    pub(super) shared: Resources,
    /// The results of GROW_VOLUME and SHRINK_VOLUME, which the same call cannot use.
    resized: Resources,
    /// The tasks that were killed while the call awaited authorization.
    pub(super) killed: Vec<Name>,
}

impl Running<'_, '_> {
    pub(super) fn accept(&mut self, framework: Name, accept: &Accept) -> MayCrash {
        let Some(info) = self.books.frameworks.get(&framework).map(|record| record.info.clone())
        else {
            return Ok(());
        };
        let mut accept = Cow::Borrowed(accept);
        if accept.operations.iter().any(|operation| operation.has_id)
            && self.out.differs(Difference::IgnoresOperationIds)
        {
            accept.to_mut().operations.iter_mut().for_each(|operation| operation.has_id = false);
        }
        let accept = &*accept;
        let offer = match self.sum_offers(framework, &accept.offers) {
            Ok(offer) => offer,
            Err(refusal) => {
                self.refuse_call(&info, accept, refusal);
                return Ok(());
            }
        };
        accept.offers.iter().for_each(|&id| drop(self.take_offer(id)));
        let offered = offer.resources.clone();
        let shared = offered.filter(Resource::is_shared);
        let killed = self.killed_early(framework, offer.id);
        if let Some(record) = self.books.framework_mut(framework).filter(|_| !killed.is_empty()) {
            record.killed_early.clear();
        }
        let mut tab = Tab {
            framework: info,
            killed,
            offer,
            held: offered.clone(),
            left: offered,
            shared,
            resized: Resources::new(),
        };

        // Mesos screens every operation before it runs any, so these errors come first.
        let screened: Vec<_> = accept
            .operations
            .iter()
            .enumerate()
            .map(|(position, operation)| {
                let refusal = self.screen(&tab, operation).err();
                refusal.map(|refusal| self.refuse(&tab, position, operation, refusal)).is_none()
            })
            .collect();
        for (position, operation) in accept.operations.iter().enumerate() {
            if screened[position] {
                self.run(&mut tab, position, operation)?;
            }
            self.out.fact(Fact::Judged { position, left: tab.left.clone() });
        }
        self.close(&tab, accept);
        Ok(())
    }

    /// `validation::offer::validate`.
    pub(super) fn sum_offers(&self, framework: Name, ids: &[OfferId]) -> Result<Offer, Refusal> {
        if let Some(at) = (0..ids.len()).find(|&at| ids[..at].contains(&ids[at])) {
            return Err(Refusal::OfferListedTwice(ids[at]));
        }
        let offers =
            ids.iter().map(|id| self.books.offers.get(id).ok_or(Refusal::OfferNotOutstanding(*id)));
        let offers = offers.collect::<Result<Vec<_>, _>>()?;
        let first = offers.first().ok_or(Refusal::NoOffers)?;
        if let Some(foreign) = offers.iter().find(|offer| offer.framework != framework) {
            Err(Refusal::OfferOfAnotherFramework(foreign.id))
        } else if offers.iter().any(|offer| offer.role != first.role) {
            Err(Refusal::OffersOfSeveralRoles)
        } else if offers.iter().any(|offer| offer.agent != first.agent) {
            Err(Refusal::OffersOfSeveralAgents)
        } else {
            Ok(Offer {
                resources: offers.iter().flat_map(|offer| &offer.resources).collect(),
                ..Offer::clone(first)
            })
        }
    }

    /// Every offer named is used up, even a good one, and even another framework's.
    fn refuse_call(&mut self, info: &FrameworkInfo, accept: &Accept, refusal: Refusal) {
        self.out.fact(Fact::CallRefused(refusal.clone()));
        self.discard_offers(|offer| accept.offers.contains(&offer.id));
        let verdict = (info.or_lost(TaskState::Dropped), Reason::InvalidOffers);
        for (position, operation) in accept.operations.iter().enumerate() {
            for task in operation.tasks() {
                self.refuse_task(info.name, position, task, verdict, refusal.clone());
            }
            self.refuse_conversion(info.name, position, operation, refusal.clone());
        }
    }

    /// The first pass of `Master::accept`.
    fn screen(&mut self, tab: &Tab, operation: &Operation) -> Result<(), Refusal> {
        if introduction(operation).is_some_and(|lack| self.out.differs(lack)) {
            return Err(Refusal::UnknownOperationType);
        }
        operation.resources().iter().try_for_each(Resource::check).map_err(Refusal::Malformed)?;
        let feedback = AgentCapability::OperationFeedback;
        let no_feedback =
            self.books.agent(tab.offer.agent).is_some_and(|a| a.config.lacks.contains(&feedback));
        match operation.id() {
            Some(_) if operation.operation_type().is_launch() => Err(Refusal::IdOnLaunch),
            Some(_) if self.out.differs(Difference::RefusesOperationIds) => {
                Err(Refusal::IdUnsupported)
            }
            Some(_) if no_feedback && operation.provider().is_none() => {
                self.out.differs(Difference::NoAgentFeedback);
                Err(Refusal::AgentLacks(feedback))
            }
            _ => Ok(()),
        }
    }

    fn run(&mut self, tab: &mut Tab, position: usize, operation: &Operation) -> MayCrash {
        // From here on, no allocation role stands for the role of the offer.
        let mut operation = operation.clone();
        operation.edit_resources(|resource| {
            resource.allocation = resource.allocation.filter(|role| *role != tab.offer.role)
        });
        let verdict = match &operation.kind {
            OperationKind::Launch(tasks) => {
                tasks.iter().for_each(|task| self.launch_task(tab, position, task));
                return Ok(());
            }
            OperationKind::LaunchGroup { executor, tasks } => {
                self.launch_group(tab, position, executor, tasks)
            }
            _ => self.convert_offer(tab, &operation),
        };
        self.failed_check.clone()?;
        match verdict {
            Err(refusal) => self.refuse(tab, position, &operation, refusal),
            Ok(()) if operation.operation_type().is_launch() => {}
            Ok(()) => self.submit(
                tab.offer.agent.name,
                Some((tab.framework.name, tab.offer.role)),
                operation,
            )?,
        }
        Ok(())
    }

    /// Validates an operation that is not a launch, and applies it to what is left of the offer.
    fn convert_offer(&mut self, tab: &mut Tab, operation: &Operation) -> Result<(), Refusal> {
        let agent = self.books.agent(tab.offer.agent).ok_or(Refusal::UnknownAgent)?;
        validate(
            operation,
            agent,
            Caller::Framework { info: &tab.framework, role: tab.offer.role },
            self.out.design,
        )?;
        match &operation.kind {
            OperationKind::Destroy(volumes) => self.rescind_volumes(&tab.offer, volumes),
            OperationKind::DestroyDisk { source }
                if source.disk_type() == Some(DiskType::Raw)
                    && self.out.differs(Difference::NoRawDestroy) =>
            {
                return Err(Refusal::DestroyOfRawDisk);
            }
            _ => {}
        }
        let conversions = operation.conversions();
        let kind = operation.operation_type();
        let is_resize = matches!(kind, OperationType::GrowVolume | OperationType::ShrinkVolume);
        let take_only =
            [Conversion { consumed: operation.consumed(), converted: Resources::new() }];
        let effect =
            if kind.is_speculative() && !is_resize { &conversions[..] } else { &take_only };
        let left = convert(&tab.left, effect)?;
        tab.held = convert(&tab.held, &conversions)?;
        tab.left = left;
        if let OperationKind::Create(volumes) = &operation.kind
            && let Some(id) = repeated_volume(volumes)
        {
            self.abort(Crash::SharedVolumeTwice(id));
        }
        if is_resize {
            tab.resized += &operation.converted();
        } else if matches!(kind, OperationType::Create | OperationType::Destroy) {
            tab.shared = tab.left.filter(Resource::is_shared);
        }
        Ok(())
    }

    /// The match includes the allocation role, so an offer of the volume to another role is missed.
    fn rescind_volumes(&mut self, own: &Offer, volumes: &[Resource]) {
        let offers_it = |offer: &Offer, volume: &Resource| {
            volume.allocation.unwrap_or(own.role) == offer.role
                && offer.resources.holds(&Resource { allocation: None, ..volume.clone() })
        };
        self.rescind(RescindCause::VolumeDestroyed, |offer| {
            offer.agent == own.agent && volumes.iter().any(|volume| offers_it(offer, volume))
        });
    }

    /// Settles with the allocator. What the call newly made escapes its filter.
    fn close(&mut self, tab: &Tab, accept: &Accept) {
        let Offer { framework, role, agent, resources: offered, .. } = &tab.offer;
        let unused = &tab.left + &tab.resized;
        let fresh = &unused - offered;
        let (fresh, declined) = if self.out.design.has(Difference::FilterCoversConverted) {
            if !fresh.is_empty() && accept.refuse != Some(Millis(0)) {
                self.out.differs(Difference::FilterCoversConverted);
            }
            (Resources::new(), unused)
        } else {
            // After a shrink this takes the freed disk out of the remainder, and Mesos leaks that much.
            let declined = &tab.left - &fresh;
            (fresh, declined)
        };
        self.recover(agent.name, (*framework, *role), offered);
        if let Some(agent) = self.books.agent_mut(agent.name) {
            agent.hold((*framework, *role), &(&(&tab.held - &fresh) - &declined));
        }
        self.add_filter(&tab.offer, declined, accept.refuse);
    }

    fn refuse(&mut self, tab: &Tab, position: usize, operation: &Operation, refusal: Refusal) {
        let reason = match operation.kind {
            OperationKind::LaunchGroup { .. } => Reason::TaskGroupInvalid,
            _ => Reason::TaskInvalid,
        };
        for task in operation.tasks() {
            self.refuse_task(
                tab.framework.name,
                position,
                task,
                (TaskState::Error, reason),
                refusal.clone(),
            );
        }
        self.refuse_conversion(tab.framework.name, position, operation, refusal);
    }

    /// `Master::drop`: one OPERATION_ERROR if the operation has an id, and otherwise silence.
    fn refuse_conversion(
        &mut self,
        framework: Name,
        position: usize,
        operation: &Operation,
        refusal: Refusal,
    ) {
        if operation.operation_type().is_launch() {
            return;
        }
        let design = self.out.design;
        let is_told = operation.has_id
            && !design.has(Difference::RefusesOperationIds)
            && !introduction(operation).is_some_and(|lack| design.has(lack));
        self.out.fact(Fact::Refused { position, operation: operation.clone(), refusal, is_told });
        if is_told {
            let update = OperationUpdate {
                framework: Some(framework),
                id: operation.id(),
                ..OperationUpdate::bare(OperationState::Error)
            };
            self.tell(framework, Message::OperationUpdate(update));
        }
    }
}

/// Equal shared volumes count as one in validation, but each of them has taken its own disk.
fn repeated_volume(volumes: &[Resource]) -> Option<Name> {
    let at = (0..volumes.len()).find(|&at| volumes[..at].contains(&volumes[at]))?;
    volumes[at].volume.filter(|volume| volume.shared).map(|volume| volume.id)
}

/// The difference of the releases that have no operation of this type.
fn introduction(operation: &Operation) -> Option<Difference> {
    match operation.operation_type() {
        OperationType::GrowVolume | OperationType::ShrinkVolume => Some(Difference::NoResizing),
        OperationType::CreateDisk | OperationType::DestroyDisk => {
            Some(Difference::NoDiskOperations)
        }
        _ => None,
    }
}

pub(super) fn convert(left: &Resources, conversions: &[Conversion]) -> Result<Resources, Refusal> {
    left.convert(conversions).map_err(|error| match error {
        ConversionError::Missing(wanted) => Refusal::NotOffered { wanted, left: left.clone() },
        ConversionError::CopyRemains(_) => Refusal::SharedCopyRemains,
    })
}
