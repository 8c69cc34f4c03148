//! A RESERVE over several owners, in the design that allows one. Each owner gets a part.

use std::sync::Arc;

use offerlab_resources::Name;

use super::Running;
use crate::effects::MayCrash;
use crate::token::holds_tokens;
use crate::{Actor, Fact, FailCause, Message, Operation, OperationKind, OperationRecord};
use crate::{OperationState, OperationStatus, Portion, Purpose, Submission, Uuid, Version};

/// What the agent remembers until every part has ended.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Split {
    pub open: Vec<Uuid>,
    /// The first part that did not finish.
    pub failed: Option<Name>,
}

holds_tokens!(Split { open, failed: _ });

impl Running<'_, '_> {
    pub(super) fn split(
        &mut self,
        whole: &Arc<Submission>,
        stamps: &[(Option<Name>, Version)],
    ) -> MayCrash {
        let mut parts = Vec::new();
        for &(provider, _) in stamps {
            let owner = provider.unwrap_or(self.config.name);
            let name = Name::new(&format!("{}.{owner}", whole.operation.name));
            let mut resources = whole.operation.resources();
            resources.retain(|resource| resource.provider == provider);
            parts.push(Arc::new(Submission {
                uuid: self.out.draw(Purpose::Operation(name)),
                agent: whole.agent,
                provider,
                sender: None,
                operation: Operation {
                    name,
                    has_id: false,
                    kind: OperationKind::Reserve(resources),
                },
                portion: Portion::PartOf(whole.uuid),
            }));
        }
        self.out.fact(Fact::Split { whole: whole.clone(), parts: parts.clone() });
        self.add_operation(OperationRecord::pending(whole.clone()))?;
        let open = parts.iter().map(|part| part.uuid).collect();
        self.memory.splits.insert(whole.uuid, Split { open, failed: None });
        parts.iter().zip(stamps).try_for_each(|(part, stamp)| self.apply_operation(part, stamp.1))
    }

    /// The master knows no part, so the agent acknowledges its status.
    pub(super) fn acknowledge_part(&mut self, part: &Submission, status: Option<Uuid>) -> MayCrash {
        if let (Some(name), Some(status)) = (part.provider, status) {
            let (operation, provider) = (part.uuid, part.provider);
            let message = Message::AcknowledgeOperation { operation, status, provider };
            self.out.send(Actor::Provider(name), message);
        }
        self.remove_operation(part.uuid)
    }

    /// The whole has finished only if every part has. A part that finished is never undone.
    pub(super) fn part_ended(&mut self, part: &Submission, finished: bool) -> MayCrash {
        let Portion::PartOf(uuid) = part.portion else { return Ok(()) };
        let splits = &mut self.memory.splits;
        let Some(split) = splits.get_mut(&uuid).filter(|s| s.open.contains(&part.uuid)) else {
            return Ok(());
        };
        split.open.retain(|open| *open != part.uuid);
        split.failed = split.failed.or((!finished).then_some(part.operation.name));
        if !split.open.is_empty() {
            return Ok(());
        }
        let failed = splits.remove(&uuid).and_then(|split| split.failed);
        let Some(record) = self.memory.operations.get_mut(&uuid) else { return Ok(()) };
        let state = failed.map_or(OperationState::Finished, |_| OperationState::Failed);
        record.record(&OperationStatus::reliable(state, self.out.draw(Purpose::Status)));
        let submission = record.submission.clone();
        self.checkpoint(None)?;
        self.operation_ended(&submission, failed.is_none());
        self.out.fact(match failed {
            Some(part) => Fact::Failed { submission, cause: FailCause::Part(part) },
            None => Fact::Applied(submission),
        });
        self.send_own_status(uuid);
        Ok(())
    }
}
