//! Every label that a message on a link can have. A test holds this to what runs really send.

use offerlab_model::{Actor, Link, OperationState, OperationType, TaskState};
use offerlab_resources::Name;

use crate::MessageRef;

/// What the one name in a label stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Topic {
    Task,
    Operation,
    Executor,
    Agent,
    Framework,
}

/// One kind of message: the fixed words of its label with its name on the wire, and its topics.
type Form = (Vec<&'static str>, &'static [Topic]);

const TASK: &[Topic] = &[Topic::Task];
const OPERATION: &[Topic] = &[Topic::Operation];
const EXECUTOR: &[Topic] = &[Topic::Executor];

fn forms(link: Link) -> Vec<Form> {
    let mut forms: Vec<Form> = Vec::new();
    let mut add = |words: &'static str, topics: &'static [Topic]| {
        forms.push((words.split(' ').collect(), topics))
    };
    let (mut task_statuses, mut operation_statuses, mut operations) = (None, None, &[][..]);
    match (link.from, link.to) {
        (Actor::Scheduler(_), _) => {
            let calls = "SUBSCRIBE UPDATE_FRAMEWORK TEARDOWN ACCEPT DECLINE SUPPRESS REVIVE \
                         RECONCILE RECONCILE_OPERATIONS";
            calls.split(' ').for_each(|call| add(call, &[]));
            add("DEACTIVATE DeactivateFrameworkMessage", &[]);
            add("KILL", TASK);
            add("ACKNOWLEDGE", TASK);
            add("ACKNOWLEDGE ACKNOWLEDGE_OPERATION_STATUS", OPERATION);
        }
        (_, Actor::Scheduler(_)) => {
            add("OFFER OFFERS", &[]);
            "RESCIND ERROR SUBSCRIBED".split(' ').for_each(|event| add(event, &[]));
            add("FAILURE", &[Topic::Agent, Topic::Executor]);
            (task_statuses, operation_statuses) = (Some("UPDATE"), Some("UPDATE_OPERATION_STATUS"));
        }
        (Actor::Master, _) => {
            add("LAUNCH RunTaskMessage", TASK);
            add("LAUNCH_GROUP RunTaskGroupMessage", EXECUTOR);
            add("KILL KillTaskMessage", TASK);
            add("ACKNOWLEDGE StatusUpdateAcknowledgementMessage", TASK);
            add("ACKNOWLEDGE AcknowledgeOperationStatusMessage", OPERATION);
            add("RECONCILE_OPERATIONS ReconcileOperationsMessage", &[]);
            add("REGISTERED SlaveRegisteredMessage", &[]);
            add("REREGISTERED SlaveReregisteredMessage", &[]);
            add("PING PingSlaveMessage", &[]);
            add("UPDATE_FRAMEWORK UpdateFrameworkMessage", &[Topic::Framework]);
            add("SHUTDOWN ShutdownFrameworkMessage", &[Topic::Framework]);
            add("SHUTDOWN ShutdownMessage", &[]);
            operations = &["ApplyOperationMessage", "CHECKPOINT CheckpointResourcesMessage"];
        }
        (_, Actor::Master) => {
            add("REGISTER RegisterSlaveMessage", &[]);
            add("REREGISTER ReregisterSlaveMessage", &[]);
            add("UPDATE_AGENT UpdateSlaveMessage", &[]);
            add("EXITED ExitedExecutorMessage", EXECUTOR);
            task_statuses = Some("StatusUpdateMessage");
            operation_statuses = Some("UpdateOperationStatusMessage");
        }
        (_, Actor::Provider(_)) => {
            add("SUBSCRIBED", &[]);
            add("PUBLISH PUBLISH_RESOURCES", &[]);
            add("RECONCILE_OPERATIONS", &[]);
            add("ACKNOWLEDGE ACKNOWLEDGE_OPERATION_STATUS", OPERATION);
            operations = &["APPLY_OPERATION"];
        }
        _ => {
            add("SUBSCRIBE", &[]);
            add("UPDATE_STATE", &[]);
            add("PUBLISHED UPDATE_PUBLISH_RESOURCES_STATUS", &[]);
            add("PUBLISH_FAILED UPDATE_PUBLISH_RESOURCES_STATUS", &[]);
            operation_statuses = Some("UPDATE_OPERATION_STATUS");
        }
    }
    for carrier in operations {
        let kinds = OperationType::ALL.iter().filter(|kind| !kind.is_launch());
        let words = |kind: &OperationType| carrier.split(' ').chain([kind.as_str()]).collect();
        forms.extend(kinds.map(|kind| (words(kind), OPERATION)));
    }
    if let Some(wire) = task_statuses {
        forms.extend(TaskState::ALL.iter().map(|state| (vec![state.as_str(), wire], TASK)));
    }
    if let Some(wire) = operation_statuses {
        forms.extend(OperationState::ALL.iter().map(|it| (vec![it.as_str(), wire], OPERATION)));
    }
    forms
}

/// The fixed words of all the messages on a link.
pub(super) fn vocabulary(link: Link) -> Vec<&'static str> {
    let mut words = Vec::new();
    for word in forms(link).into_iter().flat_map(|(words, _)| words) {
        words.extend(Some(word).filter(|word| !words.contains(word)));
    }
    words
}

/// For each kind of message that could have all these words, the name among them and its topics.
fn readings(wanted: &MessageRef) -> impl Iterator<Item = Option<(Name, &'static [Topic])>> {
    forms(wanted.link).into_iter().filter_map(|(fixed, topics)| {
        let mut names = wanted.words.iter().filter(|word| !fixed.contains(&word.as_str()));
        match names.next() {
            None => Some(None),
            Some(name) if topics.is_empty() || names.any(|other| other != name) => None,
            Some(name) => Some(Some((*name, topics))),
        }
    })
}

/// Whether one message could have all these words, if `is_name` tells which can be names.
pub(super) fn is_possible(wanted: &MessageRef, is_name: impl Fn(Name) -> bool) -> bool {
    readings(wanted).any(|reading| reading.is_none_or(|(name, _)| is_name(name)))
}

/// The name among the words, if there is one, and what it may stand for.
pub(super) fn topic(wanted: &MessageRef) -> Option<(Name, Vec<Topic>)> {
    let all: Vec<_> = readings(wanted).collect::<Option<_>>()?;
    let (name, _) = *all.first()?;
    let own = all.iter().filter(|(other, _)| *other == name);
    Some((name, own.flat_map(|(_, topics)| *topics).copied().collect()))
}
