//! Errands: the few deliveries whose time cannot matter, although their receiver hears from many.
//!
//! Every step of the master reads its whole state, so this cannot be learnt from what a step reads.
//! It rests on Mesos as it shipped, and on an agent with no provider. `space::errands` adds what
//! must hold of the rest of the state.

use offerlab_model::master::AgentRecord;
use offerlab_model::{Action, Actor, Call, Difference, Link, Message, OperationRecord};
use offerlab_model::{TaskKey, World};
use offerlab_resources::Name;
use offerlab_scenario::plan::{FaultKind, Property};

use crate::{Problem, Question};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Errand {
    /// The status of an operation with no id, or its acknowledgement.
    ///
    /// The operation is speculative, so its status moves no resource, and no rule can match it. Two
    /// states that differ only in such records and messages therefore have the same future, with two
    /// exceptions. The messages give a `lost` or `late` fault the occasion to break a connection. And
    /// an acknowledgement writes a checkpoint, which matters if the last one was cut short.
    Inert,
    /// It can swap with whatever else the master does, so long as its agent stays up and registered.
    ///
    /// - The agent's report, if no operation in question has an id. Taken later, it would also ask
    ///   about the operations sent since. The agent would have those by then, and not answer.
    /// - A scheduler's acknowledgement of a task's status that is not terminal. The master only
    ///   passes it on, and the agent may still take it as late as it likes.
    Routine,
}

/// Which errand a message could be, going by the message alone, and for which agent.
pub(crate) fn candidate(link: Link, message: &Message) -> Option<(Errand, Name)> {
    match message {
        Message::OperationUpdate(update) if update.id.is_some() => None,
        Message::OperationUpdate(_) | Message::AcknowledgeOperation { .. } => {
            Some((Errand::Inert, link.agent_of_master()?))
        }
        Message::UpdateAgent(_) => Some((Errand::Routine, link.agent_of_master()?)),
        Message::Call(Call::Acknowledge { agent, .. }) => Some((Errand::Routine, agent.name)),
        _ => None,
    }
}

/// Whether a message starts an agent's registration, is part of it, or completes it.
pub(crate) fn is_greeting(message: &Message) -> bool {
    use Message::{Ping, Register, Registered, UpdateAgent};
    matches!(message, Ping { .. } | Register(_) | Registered { .. } | UpdateAgent(_))
}

/// The errand that an action runs. It reads only the message and its receiver.
pub(crate) fn errand(world: &World, action: &Action) -> Option<Errand> {
    let Action::Deliver { link, position } = *action else { return None };
    let message = world.queue(link).get(position)?;
    let (errand, name) = candidate(link, message)?;
    let is_errand = match **message {
        Message::AcknowledgeOperation { operation, .. } => {
            world.agent(name)?.memory.as_ref()?.operations.get(&operation).is_none_or(has_no_id)
        }
        _ => {
            let record = world.master().books.as_ref()?.agents.get(&name)?;
            is_errand_of_master(record, link.from, message)
        }
    };
    is_errand.then_some(errand)
}

fn has_no_id(record: &OperationRecord) -> bool {
    !record.submission.operation.has_id
}

fn is_errand_of_master(agent: &AgentRecord, sender: Actor, message: &Message) -> bool {
    match (sender, message) {
        // An agent that disowns an operation names neither its framework nor its id.
        (_, Message::OperationUpdate(update)) => {
            let record = update.operation.and_then(|uuid| agent.operations.get(&uuid));
            record.map_or(update.framework.is_some(), has_no_id)
        }
        (_, Message::UpdateAgent(report)) => {
            report.version == agent.version
                && report.operations.iter().chain(agent.operations.values()).all(has_no_id)
        }
        (Actor::Scheduler(framework), &Message::Call(Call::Acknowledge { task, uuid, .. })) => {
            agent.tasks.get(&TaskKey { framework, id: task }).is_none_or(|record| {
                record.forwarded.is_some_and(|(state, last)| last == uuid && !state.is_terminal())
            })
        }
        _ => false,
    }
}

impl Problem {
    /// Whether nothing that is asked can notice an errand.
    pub(crate) fn overlooks_errands(&self, world: &World) -> bool {
        let is_blind = |question: &Question| match *question {
            Question::Property(property) => Property::OF_SCHEDULER.contains(&property),
            Question::Claim(at) => {
                let condition = &self.claims[at].condition;
                !condition.reads_queues() && !condition.counts_operations()
            }
            Question::Endings => true,
        };
        // An agent that forgets an operation at once disowns it, and that can abort such a master.
        let design = world.design();
        design.is_shipped()
            && !design.has(Difference::StoresNoOperations)
            && self.questions.iter().all(is_blind)
    }

    /// Whether a `link` fault can always stand for the loss or the delay of an inert message.
    pub(crate) fn can_break_at_will(&self) -> bool {
        self.allowances.iter().all(|allowance| {
            let covers = |kind| allowance.covers(kind);
            covers(FaultKind::Link) || !(covers(FaultKind::Lost) || covers(FaultKind::Late))
        })
    }
}
