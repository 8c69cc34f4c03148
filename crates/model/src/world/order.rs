//! Where messages on one link can take effect in another order than they were sent in.

use std::sync::Arc;

use crate::{Call, Design, Difference, Message, OperationState, Queue, Reason, Source};

/// How many messages at the head of a queue could arrive next.
pub fn deliverable(queue: &Queue, design: Design) -> usize {
    let mut behind = queue.iter().map(Arc::as_ref);
    let Some(first) = behind.next() else { return 0 };
    1 + match first {
        // The two leave through different actors of the provider.
        Message::OperationUpdate(update)
            if update.status.state == OperationState::Failed && !update.is_listed =>
        {
            behind.take(1).filter(|next| matches!(next, Message::UpdateState(_))).count()
        }
        Message::Call(Call::Accept(_)) if design.has(Difference::CallsOvertakeAccept) => {
            usize::from(behind.map_while(matters_to_accept).any(|matters| matters))
        }
        _ => behind.take_while(|next| are_one_batch(first, next)).count(),
    }
}

/// Whether the head of a queue arrives next, whatever is sent behind it.
pub fn is_next_for_sure(queue: &Queue, design: Design) -> bool {
    let (Some(first), second) = (queue.front(), queue.get(1)) else { return false };
    match &**first {
        Message::Call(Call::Accept(_)) => !design.has(Difference::CallsOvertakeAccept),
        Message::OperationUpdate(update)
            if update.status.state == OperationState::Failed && !update.is_listed =>
        {
            second.is_some_and(|next| !matches!(**next, Message::UpdateState(_)))
        }
        _ => !is_in_batch(first) || second.is_some_and(|next| !are_one_batch(first, next)),
    }
}

/// For a call that can overtake an ACCEPT, whether it then does something else.
fn matters_to_accept(message: &Message) -> Option<bool> {
    let Message::Call(call) = message else { return None };
    match call {
        Call::Accept(_) | Call::Subscribe { .. } | Call::UpdateFramework { .. } => None,
        Call::Deactivate => None,
        Call::Decline { .. } | Call::Suppress(_) => Some(false),
        Call::Acknowledge { .. } | Call::AcknowledgeOperation { .. } => Some(false),
        Call::Kill(_) | Call::Revive(_) | Call::Teardown => Some(true),
        Call::Reconcile(_) | Call::ReconcileOperations(_) => Some(true),
    }
}

/// Whether the master sends it as it walks a hash table, whose order is arbitrary.
fn is_in_batch(message: &Message) -> bool {
    use Reason::{AgentDisconnected, AgentRemoved, AgentRemovedByOperator, AgentReregistered};
    match message {
        Message::TaskUpdate(update) if update.source == Source::Master => matches!(
            update.reason,
            Some(AgentDisconnected | AgentRemoved | AgentRemovedByOperator | AgentReregistered)
        ),
        Message::OperationUpdate(update) => update.is_listed,
        _ => matches!(message, Message::Rescind(_) | Message::Failure { executor: None, .. }),
    }
}

fn are_one_batch(head: &Message, next: &Message) -> bool {
    match (head, next) {
        (Message::Rescind(_), Message::Rescind(_))
        | (Message::Failure { executor: None, .. }, Message::Failure { executor: None, .. }) => {
            true
        }
        (Message::OperationUpdate(first), Message::OperationUpdate(next)) => {
            first.is_listed && next.is_listed && first.operation != next.operation
        }
        (Message::TaskUpdate(first), Message::TaskUpdate(next)) => {
            is_in_batch(head)
                && first.task != next.task
                && (first.agent, first.reason) == (next.agent, next.reason)
        }
        _ => false,
    }
}
