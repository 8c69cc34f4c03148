//! How a provider admits, completes and reports operations.

use std::sync::Arc;

use offerlab_resources::{
    Conversion, ConversionError, DiskSource, DiskType, Name, Resource, Resources,
};

use super::Provider;
use crate::design::{ProviderCheckpoint, Versions};
use crate::effects::{Effects, Signal};
use crate::{Design, DropCause, Fact, FailCause, Ignored, Message, Operation, OperationKind};
use crate::{OperationRecord, OperationState, OperationStatus, OperationUpdate, ProviderFault};
use crate::{Purpose, Submission, Timer, Uuid, Version};

impl Provider {
    /// `StorageLocalResourceProviderProcess::applyOperation`.
    pub(super) fn admit(
        &mut self,
        submission: &Arc<Submission>,
        stamped: Version,
        out: &mut Effects,
    ) {
        let mut record = OperationRecord::pending(submission.clone());
        if let Some(cause) = self.drop_cause(&submission.operation, stamped, out.design.versions) {
            // `dropOperation` keeps no history, draws no version and sends no UPDATE_STATE.
            record.latest =
                OperationStatus::reliable(OperationState::Dropped, out.draw(Purpose::Status));
            self.stored.operations.insert(submission.uuid, record);
            out.fact(Fact::Dropped { submission: submission.clone(), cause });
            self.send_status(submission.uuid, out);
            // No later UPDATE_STATE is on its way to undo this speculation.
            let is_current = self.version().is_some_and(|current| current == stamped);
            if out.design.is_guarded() && is_current && submission.operation.is_speculative() {
                self.send_state(out);
            }
            return;
        }
        let fault = self.quirks.next.take();
        if fault == Some(ProviderFault::FailCheckpoint) {
            return self.fail_checkpoint(record, out);
        }
        self.stored.operations.insert(submission.uuid, record);
        match fault {
            Some(ProviderFault::HoldNext) => out.fact(Fact::Holding(submission.clone())),
            Some(ProviderFault::FailNext { silently }) => {
                self.complete(submission.uuid, Some(FailCause::Injected), silently, out)
            }
            _ => self.complete(submission.uuid, None, false, out),
        }
    }

    /// `checkpointResourceProviderState` fails.
    fn fail_checkpoint(&mut self, record: OperationRecord, out: &mut Effects) {
        match out.design.provider_checkpoint {
            ProviderCheckpoint::Abort => {
                out.signal(self.agent(), Signal::ProviderFailed(self.config.name))
            }
            ProviderCheckpoint::StreamId => {
                out.fact(Fact::StreamClosed(record.submission));
                out.close(self.agent());
                self.leave(out);
                self.subscribe(out);
            }
            ProviderCheckpoint::NoRemedy | ProviderCheckpoint::RescindLaunch => {
                let uuid = record.submission.uuid;
                self.stored.operations.insert(uuid, record);
                self.complete(uuid, Some(FailCause::Checkpoint), false, out);
            }
        }
    }

    /// Why the provider would drop this operation on arrival, if it would.
    pub fn drop_cause(
        &self,
        operation: &Operation,
        stamped: Version,
        versions: Versions,
    ) -> Option<DropCause> {
        let Some(current) = self.version() else { return Some(DropCause::NotReady) };
        if self.is_reconciling() && touches_pools(operation) {
            return Some(DropCause::Reconciling);
        }
        // An agent-wide stamp means nothing to one provider.
        let is_fresh = versions == Versions::Maximum || versions.accepts(stamped, current);
        (!is_fresh).then_some(DropCause::VersionMismatch { stamped, current })
    }

    /// Whether this is a CREATE that cannot succeed, since a provider makes volumes only on MOUNT disks.
    pub fn needs_mount_disk(operation: &Operation) -> bool {
        let unfit = |volume: &Resource| volume.disk_type() != Some(DiskType::Mount);
        matches!(&operation.kind, OperationKind::Create(volumes) if volumes.iter().any(unfit))
    }

    /// `applyCreate` asserts that a disk has an id before it looks at the type, and a pool has none.
    /// The designs that keep an agent alive, with a guard or a provider outside it, fail the CREATE.
    fn aborts_on(&self, operation: &Operation, design: Design) -> bool {
        let OperationKind::Create(volumes) = &operation.kind else { return false };
        let unfit = volumes.iter().find(|volume| volume.disk_type() != Some(DiskType::Mount));
        unfit.is_some_and(|volume| volume.source.is_none_or(|disk| disk.id.is_none()))
            && !(self.config.scripted || design.is_guarded() || design.has_external_providers())
    }

    /// Takes the agent down if running this operation would. It stays pending, so the provider
    /// runs it again whenever it subscribes (`reconcileOperationStatuses`).
    pub(super) fn trips_over(&self, record: &OperationRecord, out: &mut Effects) -> bool {
        let operation = &record.submission.operation;
        let aborts = !record.is_terminal() && self.aborts_on(operation, out.design);
        if aborts {
            out.signal(self.agent(), Signal::CreateOnPool(operation.name));
        }
        aborts
    }

    /// `updateOperationStatus`.
    pub(super) fn complete(
        &mut self,
        uuid: Uuid,
        failure: Option<FailCause>,
        silently: bool,
        out: &mut Effects,
    ) {
        let Some(mut record) = self.stored.operations.get(&uuid).cloned() else { return };
        if failure.is_none() && self.trips_over(&record, out) {
            return;
        }
        let submission = record.submission.clone();
        let result = failure.map_or_else(|| self.convert(&submission.operation), Err);
        let mut status =
            OperationStatus::reliable(OperationState::Finished, out.draw(Purpose::Status));
        let announce = result.is_err() && submission.operation.is_speculative() && !silently;
        match result {
            Ok(converted) => {
                status.converted = converted;
                out.fact(Fact::Applied(submission));
            }
            Err(cause) => {
                status.state = OperationState::Failed;
                out.fact(Fact::Failed { submission, cause });
            }
        }
        if out.design.versions.count_successes() && !announce {
            status.version = Some(self.change_version(out));
        }
        record.record(&status);
        self.stored.operations.insert(uuid, record);
        self.send_status(uuid, out);
        if announce {
            self.send_state(out);
        }
        self.resume_publishes(out);
    }

    /// Changes the total, and returns the product of a non-speculative operation.
    fn convert(&mut self, operation: &Operation) -> Result<Resources, FailCause> {
        let mut conversions = operation.conversions();
        let mut disks_created = self.stored.disks_created;
        let product = match &operation.kind {
            OperationKind::CreateDisk { source, target, profile } => {
                let mut disk = source.source.unwrap_or(DiskSource::new(*target));
                disk.kind = *target;
                disk.profile = disk.profile.or(*profile);
                disk.root = (*target == DiskType::Mount).then(|| Name::new("./mounts"));
                disk.id.get_or_insert_with(|| {
                    disks_created += 1;
                    Name::new(&format!("{}-d{disks_created}", self.config.name))
                });
                Resources::from(&Resource { source: Some(disk), ..*source.clone() })
            }
            OperationKind::DestroyDisk { source } => {
                // Without a profile there is no pool for the space to return to.
                let pooled = source.source.filter(|disk| disk.profile.is_some());
                let raw = pooled.map(|disk| DiskSource {
                    kind: DiskType::Raw,
                    id: None,
                    root: None,
                    metadata: None,
                    ..disk
                });
                raw.map(|disk| Resource { source: Some(disk), ..*source.clone() })
                    .into_iter()
                    .collect()
            }
            _ if Self::needs_mount_disk(operation) => return Err(FailCause::NotAMountDisk),
            _ => Resources::new(),
        };
        if !operation.is_speculative() {
            conversions
                .push(Conversion { consumed: operation.consumed(), converted: product.clone() });
        }
        self.stored.total = self.stored.total.convert(&conversions).map_err(
            |(ConversionError::Missing(input) | ConversionError::CopyRemains(input))| {
                FailCause::MissingInput(input)
            },
        )?;
        self.stored.disks_created = disks_created;
        Ok(product)
    }

    pub(super) fn send_status(&self, uuid: Uuid, out: &mut Effects) {
        let ready = self.version().is_some();
        if let Some(record) = self.stored.operations.get(&uuid).filter(|r| ready && r.is_terminal())
        {
            let message = Message::OperationUpdate(record.update());
            out.send_reliably(self.agent(), message, Timer::RetryOperationUpdate(uuid));
        }
    }

    pub(super) fn acknowledge(&mut self, uuid: Uuid, status: Uuid, out: &mut Effects) {
        match self.stored.operations.get(&uuid) {
            Some(record) if record.latest.uuid == Some(status) => {
                out.fact(Fact::Forgot(record.submission.clone()));
                out.disarm(Timer::RetryOperationUpdate(uuid));
                self.stored.operations.remove(&uuid);
            }
            _ => out.ignore(Ignored::UnknownStatus),
        }
    }

    /// `reconcileOperations`.
    pub(super) fn reconcile(&self, uuid: Uuid, out: &mut Effects) {
        if self.stored.operations.contains_key(&uuid) {
            return out.ignore(Ignored::KnownOperation);
        }
        out.fact(Fact::Disowned(uuid));
        let (operation, provider) = (Some(uuid), Some(self.config.name));
        let update = OperationUpdate {
            operation,
            provider,
            ..OperationUpdate::bare(OperationState::Dropped)
        };
        out.send(self.agent(), Message::OperationUpdate(update));
    }
}

/// The opposite of `allowsReconciliation`.
fn touches_pools(operation: &Operation) -> bool {
    match &operation.kind {
        OperationKind::Reserve(list) | OperationKind::Unreserve(list) => list
            .iter()
            .filter_map(|r| r.source)
            .any(|disk| disk.kind == DiskType::Raw && disk.profile.is_some()),
        _ => !operation.is_speculative(),
    }
}
