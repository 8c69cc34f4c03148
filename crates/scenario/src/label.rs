//! The words by which steps name a message: what it carries, not its type on the wire.

use offerlab_model::{Call, Link, Message, Timer};
use offerlab_resources::Name;

use crate::{MessageRef, Names};

/// Such as `RESERVE r1` or `web TASK_RUNNING`. Stored runs depend on these words.
pub fn label(message: &Message, names: &Names) -> Vec<Name> {
    let (kind, subject) = match message {
        Message::TaskUpdate(update) => return vec![update.task.id, update.state.as_str().into()],
        Message::OperationUpdate(update) => {
            let name = update.id.or(update.operation.map(|uuid| names.of(uuid)));
            return name.into_iter().chain([update.status.state.as_str().into()]).collect();
        }
        Message::Call(
            Call::Accept(offerlab_model::Accept { offers, .. }) | Call::Decline { offers, .. },
        ) => {
            let kind = if matches!(message, Message::Call(Call::Accept(_))) {
                "ACCEPT"
            } else {
                "DECLINE"
            };
            return [kind.into()]
                .into_iter()
                .chain(offers.iter().map(|&id| names.of(id)))
                .collect();
        }
        Message::Call(Call::Kill(query)) => ("KILL", Some(query.task)),
        Message::Call(
            Call::Acknowledge { task: name, .. } | Call::AcknowledgeOperation { id: name, .. },
        ) => ("ACKNOWLEDGE", Some(*name)),
        Message::Call(Call::Deactivate) => ("DEACTIVATE", None),
        Message::Call(call) => (call.wire_name(), None),
        Message::Offer(offer) => ("OFFER", Some(names.of(offer.id))),
        Message::Rescind(offer) => ("RESCIND", Some(names.of(*offer))),
        Message::Failure { agent, executor } => ("FAILURE", Some(executor.unwrap_or(agent.name))),
        Message::Error(_) => ("ERROR", None),
        Message::Subscribed => ("SUBSCRIBED", None),
        Message::ApplyOperation { submission, .. } => {
            (submission.operation.operation_type().as_str(), Some(submission.operation.name))
        }
        // With its cause, so that a step which names the operation works under either protocol.
        Message::CheckpointResources { cause, .. } => {
            let cause = cause.iter().map(|cause| &cause.operation);
            let cause = cause.flat_map(|one| [one.operation_type().as_str().into(), one.name]);
            return ["CHECKPOINT".into()].into_iter().chain(cause).collect();
        }
        Message::AcknowledgeOperation { operation, .. } => {
            ("ACKNOWLEDGE", Some(names.of(*operation)))
        }
        Message::ReconcileOperations { .. } => ("RECONCILE_OPERATIONS", None),
        Message::Launch(launch) if launch.is_group() => {
            ("LAUNCH_GROUP", launch.executor.as_ref().map(|e| e.key.id))
        }
        Message::Launch(launch) => ("LAUNCH", launch.tasks.first().map(|task| task.key.id)),
        Message::Kill(task) => ("KILL", Some(task.id)),
        Message::AcknowledgeTask { task, .. } => ("ACKNOWLEDGE", Some(task.id)),
        Message::Registered { again, .. } => {
            (if *again { "REREGISTERED" } else { "REGISTERED" }, None)
        }
        Message::Ping { .. } => ("PING", None),
        Message::UpdateFramework(info) => ("UPDATE_FRAMEWORK", Some(info.name)),
        Message::ShutdownFramework(framework) => ("SHUTDOWN", Some(*framework)),
        Message::Shutdown => ("SHUTDOWN", None),
        Message::Register(registration) => {
            (if registration.again { "REREGISTER" } else { "REGISTER" }, None)
        }
        Message::UpdateAgent(_) => ("UPDATE_AGENT", None),
        Message::ExecutorExited(executor) => ("EXITED", Some(executor.id)),
        Message::Subscribe => ("SUBSCRIBE", None),
        Message::UpdateState(_) => ("UPDATE_STATE", None),
        Message::Publish { .. } => ("PUBLISH", None),
        Message::Published { ok, .. } => (if *ok { "PUBLISHED" } else { "PUBLISH_FAILED" }, None),
    };
    [kind.into()].into_iter().chain(subject).collect()
}

/// Such as `deadline 1` or `resend r1`. Stored runs depend on these words too.
pub(crate) fn timer_label(timer: Timer, names: &Names) -> Vec<Name> {
    let (kind, subject) = match timer {
        Timer::FilterExpiry { .. } => ("filter", None),
        Timer::OfferTimeout { offer, .. } => ("offer-timeout", Some(names.of(offer))),
        Timer::FailoverTimeout { framework, .. } => ("failover-timeout", Some(framework)),
        Timer::AgentPingTimeout(agent) => ("ping-timeout", Some(agent)),
        Timer::MasterPingTimeout => ("ping-timeout", None),
        Timer::ExecutorRecovery => ("executor-timeout", None),
        Timer::AgentReregisterTimeout(agent) => ("reregister-timeout", Some(agent)),
        Timer::NextPing(agent) => ("ping", Some(agent)),
        Timer::RecoveryTimeout => ("recovery-timeout", None),
        Timer::OrphanGrace(agent) => ("orphan-timeout", Some(agent)),
        Timer::RetryRegistration | Timer::RetrySubscription => ("register", None),
        Timer::RetryTaskUpdate(task) => ("resend", Some(task.id)),
        Timer::RetryOperationUpdate(operation) => ("resend", Some(names.of(operation))),
        Timer::Deadline { instance, .. } => {
            ("deadline", Some(Name::new(&(instance + 1).to_string())))
        }
    };
    [kind.into()].into_iter().chain(subject).collect()
}

impl MessageRef {
    /// Each word must be in the label, or be the message's name on the wire.
    pub(crate) fn matches(&self, link: Link, message: &Message, names: &Names) -> bool {
        self.link == link && {
            let label = label(message, names);
            self.words.iter().all(|word| label.contains(word) || *word == message.wire_name(link))
        }
    }
}
