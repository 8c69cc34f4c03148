//! The faults that the importer tries, and how each is struck.

use offerlab_model::{Action, Actor, AgentFault, Fault, Link, Message, ProviderFault};
use offerlab_resources::Name;
use offerlab_scenario::Step;

use super::Staged;

const MOST_DELIVERIES: usize = 10_000;

/// A fault that may explain why a log departs from the run with none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::import) struct Mishap {
    /// The ACCEPT, among the plan's acts, and the operation or task that it strikes before.
    pub(in crate::import) act: usize,
    pub(in crate::import) subject: Name,
    pub(in crate::import) kind: MishapKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::import) enum MishapKind {
    /// With `is_launch_late`, the failure reaches the agent ahead of the launch.
    ProviderFails {
        is_launch_late: bool,
    },
    AgentRestarts,
    LinkBreaks,
}

impl MishapKind {
    pub(in crate::import) const ALL: [Self; 4] = [
        Self::ProviderFails { is_launch_late: false },
        Self::ProviderFails { is_launch_late: true },
        Self::AgentRestarts,
        Self::LinkBreaks,
    ];
}

impl Staged {
    /// Delivers up to the subject's message, injects the fault, and holds launches back if it says so.
    pub(super) fn strike(&mut self, Mishap { subject, kind, .. }: Mishap) {
        let mut has_struck = false;
        for _ in 0..MOST_DELIVERIES {
            let now = self.run.now().clone();
            let links = now.world.busy_links();
            let head = |link: Link| now.world.queue(link).front().map(|message| &**message);
            let is_late = |link| {
                kind == MishapKind::ProviderFails { is_launch_late: true }
                    && matches!(head(link), Some(Message::Launch(_)))
            };
            let Some(link) = links.into_iter().find(|&link| !is_late(link)) else { return };
            let is_subject = match head(link) {
                Some(Message::ApplyOperation { submission, .. }) => {
                    submission.operation.name == subject
                }
                Some(Message::Launch(launch)) => {
                    launch.tasks.iter().any(|task| task.key.id == subject)
                }
                _ => false,
            };
            let fault = match (kind, link.to) {
                (MishapKind::ProviderFails { .. }, Actor::Provider(name)) => {
                    Some(Fault::Provider(name, ProviderFault::FailNext { silently: false }))
                }
                (MishapKind::AgentRestarts, Actor::Agent(name)) => {
                    Some(Fault::Agent(name, AgentFault::Restart { new_id: false }))
                }
                (MishapKind::LinkBreaks, Actor::Agent(name)) => {
                    Some(Fault::Agent(name, AgentFault::BreakLink))
                }
                _ => None,
            };
            let step = match fault.filter(|_| is_subject && !has_struck) {
                Some(fault) => Some(Step::Fault { fault, operation: None }),
                None => now.describe(&Action::Deliver { link, position: 0 }),
            };
            has_struck |= matches!(step, Some(Step::Fault { .. }));
            let is_done = has_struck && kind != MishapKind::ProviderFails { is_launch_late: true };
            if step.is_none_or(|step| self.run.act(&step).is_err()) || is_done {
                return;
            }
        }
    }
}
