//! Storing the agent's own reservations, volumes and operations, and reading them back.

use std::sync::Arc;

use offerlab_resources::{Name, Resource, Resources};

use super::{Agent, Memory, Running, Workload};
use crate::effects::{Effects, MayCrash};
use crate::token::holds_tokens;
use crate::{
    CheckpointFault, Crash, Difference, Fact, Map, OperationRecord, OperationType, Submission,
};

/// The contents of a checkpoint. Provider resources are never in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ResourceState {
    pub resources: Resources,
    pub operations: Vec<OperationRecord>,
}

holds_tokens!(ResourceState { resources: _, operations });

/// A checkpoint that was written but not renamed into place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Target {
    pub state: ResourceState,
    /// How far the legacy resources-only file had come.
    legacy: Legacy,
}

holds_tokens!(Target { state, legacy: _ });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Legacy {
    Absent,
    Written,
    Committed,
}

fn needs_checkpoint(record: &OperationRecord) -> bool {
    let kind = record.submission.operation.operation_type();
    record.submission.provider.is_none()
        && !record.submission.is_part()
        && (record.is_terminal() || matches!(kind, OperationType::Create | OperationType::Destroy))
}

/// Whether going from one checkpoint to the other makes or removes a volume's directory.
fn touches_volumes(old: &Resources, new: &Resources) -> bool {
    let paths = |resources: &Resources| -> Vec<(Option<Name>, Name)> {
        resources.iter().filter_map(|r| Some((r.role(), r.volume?.id))).collect()
    };
    let (old, new) = (paths(old), paths(new));
    old.len() != new.len() || old.iter().any(|path| !new.contains(path))
}

impl Running<'_, '_> {
    /// `Slave::checkpointResourceState`, dying at `fault`. Any failure is fatal to the agent.
    pub(super) fn checkpoint(&mut self, fault: Option<CheckpointFault>) -> MayCrash {
        let stores_operations = !self.out.design.has(Difference::StoresNoOperations);
        let state = ResourceState {
            resources: self.memory.own.filter(Resource::needs_checkpoint),
            operations: self
                .memory
                .operations
                .values()
                .filter(|record| stores_operations && needs_checkpoint(record))
                .cloned()
                .collect(),
        };
        if state == self.memory.checkpointed {
            return Ok(());
        }
        let broken = self.quirks.volumes_broken
            && touches_volumes(&self.memory.checkpointed.resources, &state.resources);
        let (legacy, crash) = match fault {
            Some(point @ CheckpointFault::WriteFails) => return Err(self.spend(point)),
            Some(point @ CheckpointFault::AfterTarget) => (Legacy::Absent, self.spend(point)),
            Some(point @ CheckpointFault::BeforeVolumes) => (Legacy::Written, self.spend(point)),
            _ if broken => (Legacy::Written, Crash::Volumes),
            Some(point @ CheckpointFault::BeforeCommit) => (Legacy::Committed, self.spend(point)),
            _ => {
                self.commit(state);
                return Ok(());
            }
        };
        match legacy {
            _ if self.out.differs(Difference::StoresBeforeVolumes) => self.commit(state),
            // Such a release has only the file of resources.
            Legacy::Committed if !stores_operations => self.commit(state),
            _ if !stores_operations => {
                self.stored.target = Some(Target { state, legacy: Legacy::Written })
            }
            _ => self.stored.target = Some(Target { state, legacy }),
        }
        Err(crash)
    }

    fn commit(&mut self, state: ResourceState) {
        (self.stored.committed, self.stored.target) = (Some(state.clone()), None);
        self.memory.checkpointed = state;
    }

    /// `Slave::checkpointResourcesMessage`: no record, no status, and the last message wins.
    pub(super) fn adopt_whole_set(
        &mut self,
        resources: &Resources,
        cause: Option<&Arc<Submission>>,
    ) -> MayCrash {
        let Some(after) = self.config.resources.with_checkpointed(resources) else { return Ok(()) };
        let before = std::mem::replace(&mut self.memory.own, after.clone());
        let fault = self.quirks.checkpoint.filter(|_| before != after);
        if let Some(point @ CheckpointFault::AfterPending) = fault {
            return Err(self.spend(point));
        }
        self.checkpoint(fault)?;
        self.out.fact(Fact::Adopted { before, after });
        cause.into_iter().for_each(|submission| self.out.fact(Fact::Applied(submission.clone())));
        match fault {
            Some(point @ CheckpointFault::AfterCommit) => Err(self.spend(point)),
            _ => Ok(()),
        }
    }

    /// An armed fault strikes once.
    pub(super) fn spend(&mut self, point: CheckpointFault) -> Crash {
        self.quirks.checkpoint = None;
        Crash::Checkpoint(point)
    }
}

impl Agent {
    /// `Slave::recover`, as far as the resources.
    pub(super) fn start(&mut self, new_id: bool, out: &mut Effects) -> MayCrash {
        out.fact(Fact::Started);
        let mut state = self.read_checkpoint()?;
        let stored = &mut self.stored;
        if new_id || stored.retired {
            // Reservations and volumes belong to the machine; everything else to the old id.
            stored.id.generation = stored.id.generation.saturating_add(1);
            (stored.registered, stored.retired) = (false, false);
            stored.providers = Default::default();
            stored.workload = Workload::default();
            state.operations.clear();
            stored.committed.iter_mut().for_each(|committed| committed.operations.clear());
        }
        let configured = &self.config.resources;
        self.memory = Some(Memory {
            registered: false,
            misses_pings: false,
            version: out.next_version(None),
            splits: Map::new(),
            own: configured
                .with_checkpointed(&state.resources)
                .unwrap_or_else(|| configured.clone()),
            providers: Map::new(),
            operations: state
                .operations
                .iter()
                .map(|record| (record.submission.uuid, record.clone()))
                .collect(),
            checkpointed: state,
            workload: std::mem::take(&mut stored.workload),
        });
        Ok(())
    }

    /// `ResourcesState::recover`: an interrupted checkpoint is rolled forward.
    fn read_checkpoint(&mut self) -> Result<ResourceState, Crash> {
        let stored = &mut self.stored;
        let Some(Target { state, legacy }) = stored.target.clone() else {
            return Ok(stored.committed.clone().unwrap_or_default());
        };
        let Some(committed) = &stored.committed else {
            // With nothing ever committed, Mesos reads the target's operations but not its resources.
            let resources =
                if legacy == Legacy::Committed { state.resources } else { Resources::new() };
            return Ok(ResourceState { resources, operations: state.operations });
        };
        if self.quirks.volumes_broken && touches_volumes(&committed.resources, &state.resources) {
            return Err(Crash::Volumes);
        }
        (stored.committed, stored.target) = (Some(state.clone()), None);
        if legacy == Legacy::Written { Ok(state) } else { Err(Crash::MissingLegacyTarget) }
    }
}
