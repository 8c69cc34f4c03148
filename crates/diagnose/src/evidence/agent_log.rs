//! From an agent's lines to its sightings.

use offerlab_model::TaskState;

use super::{Cast, Inventory, Mark, Strand, said};
use crate::said::Said;
use crate::survey::Kept;

pub(super) fn read(lines: &[Kept], cast: &Cast, inventory: &Inventory) -> Strand {
    let mut agent = Strand { is_watched: !lines.is_empty(), ..Strand::default() };
    // Only the starts before its first registration are no restarts.
    let is_of_start = |said| {
        use Said::*;
        matches!(said, Started | Configured(_) | Aborted(_) | ProviderState { .. })
    };
    let mut has_joined = !said(lines).any(|(said, ..)| matches!(said, Said::Registered(_)))
        && !said(lines).all(|(said, ..)| is_of_start(said));
    let (mut introduced, mut waiting) = (Vec::new(), Vec::new());
    for (said, _, line) in said(lines) {
        let task = said.tasks().filter_map(|task| cast.task(task, line)).map(|key| key.id).min();
        let provider = |id: &str| cast.providers.get(id).copied();
        let mark = match said {
            Said::Started => Some(Mark::Started).filter(|_| has_joined),
            Said::Aborted(why) if why.to_lowercase().contains("failed to checkpoint") => {
                Some(Mark::CannotStore)
            }
            Said::Aborted(_) => Some(Mark::Aborted),
            Said::Reregistered => Some(Mark::Reregistered(Vec::new())),
            Said::OperationStatus { uuid, state, .. } => {
                cast.operations.get(uuid).map(|name| Mark::Operation(*name, state))
            }
            Said::Assigned(_) => {
                waiting.extend(task);
                task.map(Mark::Assigned)
            }
            Said::Admitted(_) => {
                waiting.retain(|it| Some(*it) != task);
                task.map(Mark::Admitted)
            }
            Said::TaskStatus { state: TaskState::Dropped | TaskState::Lost, .. } => {
                task.filter(|task| waiting.contains(task)).map(Mark::Rejected)
            }
            Said::Kill(_) => task.map(Mark::KillHeard),
            // A provider's first report is part of the start.
            Said::ProviderState { provider: id, .. } if !introduced.contains(&id) => {
                introduced.push(id);
                None
            }
            Said::ProviderState { provider: id, total } => {
                let total = cast.resources(total).map(|total| inventory.outlines(&total));
                provider(id).zip(total).map(|(name, total)| Mark::ProviderState(name, total))
            }
            Said::ProviderLeft(id) => provider(id).map(Mark::ProviderLeft),
            _ => None,
        };
        has_joined |= matches!(said, Said::Registered(_));
        if let Some(Mark::Rejected(task)) = mark {
            waiting.retain(|it| *it != task);
        }
        mark.into_iter().for_each(|mark| agent.push(mark, line));
    }
    agent
}
