//! What has existed in some runs, to tell a condition that is false from one that is about nothing.

use std::collections::BTreeSet;

use offerlab_model::{
    Actor, Call, Event, Fact, Message, Operation, OperationKind, OperationType, World,
};
use offerlab_resources::{Name, Resource, Resources, Scalar, Value};

use super::labels::{self, Topic};
use super::{Condition, OperationFact, Relation, Test, Told};
use crate::diagnostic::excerpt;
use crate::{History, MessageRef, Subject};

const MOST_LISTED: usize = 6;

/// Names, each with its framework. An operator's operation has none.
type Owned = BTreeSet<(Option<Name>, Name)>;

/// Something exists once a call has asked for it, even if the call is lost or refused.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Census {
    tasks: Owned,
    executors: Owned,
    /// A launch can be refused, but has none of the other fates of an operation.
    launches: Owned,
    operations: Owned,
    operation_ids: Owned,
    operation_types: BTreeSet<(Name, OperationType)>,
    /// What a KILL or a reconciliation named. It gets a status even if it never existed.
    queried: Owned,
    /// One of each kind, with no amount if it is a number that can be divided.
    pub(super) resources: BTreeSet<Resource>,
    pub has_operator_call: bool,
}

impl Census {
    pub fn of(history: &History) -> Self {
        let mut census = Self::default();
        for moment in history {
            moment.events().for_each(|(event, _)| census.see(event));
            for actor in moment.world.actors() {
                census.see_holdings(&moment.world, actor);
            }
        }
        census
    }

    pub fn see(&mut self, Event { actor, fact }: &Event) {
        match (*actor, fact) {
            (Actor::Scheduler(name), Fact::Sent { message, .. })
                if let Message::Call(call) = &**message =>
            {
                self.see_call(name, call)
            }
            (Actor::Scheduler(name), Fact::NotSent { call, .. }) => self.see_call(name, call),
            (_, Fact::Speculated(submission) | Fact::Applied(submission)) => {
                self.see_operation(submission.framework(), &submission.operation)
            }
            (_, Fact::OperatorAnswered { .. }) => self.has_operator_call = true,
            _ => {}
        }
    }

    /// Takes in what an owner has. The master and the offers hold nothing that no owner or call had.
    pub fn see_holdings(&mut self, world: &World, actor: Actor) {
        let total = match actor {
            Actor::Agent(name) => {
                world.agent(name).and_then(|it| Some(it.memory.as_ref()?.total()))
            }
            Actor::Provider(name) => world.provider(name).map(|it| it.stored.total.clone()),
            Actor::Master | Actor::Scheduler(_) => None,
        };
        self.resources.extend(total.iter().flatten().map(kind));
    }

    pub fn merge(&mut self, other: &Self) {
        self.tasks.extend(&other.tasks);
        self.executors.extend(&other.executors);
        self.launches.extend(&other.launches);
        self.operations.extend(&other.operations);
        self.operation_ids.extend(&other.operation_ids);
        self.operation_types.extend(&other.operation_types);
        self.queried.extend(&other.queried);
        self.resources.extend(other.resources.iter().cloned());
        self.has_operator_call |= other.has_operator_call;
    }

    fn see_call(&mut self, framework: Name, call: &Call) {
        let owner = Some(framework);
        match call {
            Call::Accept(accept) => {
                accept.operations.iter().for_each(|one| self.see_operation(owner, one))
            }
            Call::Kill(query) => self.queried.extend([(owner, query.task)]),
            Call::Reconcile(all) => self.queried.extend(all.iter().map(|it| (owner, it.task))),
            Call::ReconcileOperations(all) => {
                self.queried.extend(all.iter().map(|it| (owner, it.id)))
            }
            _ => {}
        }
    }

    fn see_operation(&mut self, owner: Option<Name>, operation: &Operation) {
        let is_launch = operation.operation_type().is_launch();
        let own = if is_launch { &mut self.launches } else { &mut self.operations };
        own.insert((owner, operation.name));
        self.operation_types.insert((operation.name, operation.operation_type()));
        self.operation_ids.extend(operation.id().map(|id| (owner, id)));
        for task in operation.tasks() {
            self.tasks.insert((owner, task.id));
            self.executors.insert((owner, task.executor.as_ref().map_or(task.id, |it| it.id)));
        }
        if let OperationKind::LaunchGroup { executor, .. } = &operation.kind {
            self.executors.insert((owner, executor.id));
        }
        self.resources.extend(operation.converted().iter().map(kind));
    }

    /// Whether a task, an executor or an operation has had this name.
    pub(super) fn has_name(&self, name: Name) -> bool {
        let all = [&self.tasks, &self.executors, &self.launches, &self.operations, &self.queried];
        all.into_iter().flatten().any(|(_, own)| *own == name)
    }

    /// A clause for each thing that the condition names and that has not existed.
    pub fn missing(&self, condition: &Condition, world: &World) -> Vec<String> {
        let mut missing = Vec::new();
        for clause in condition.tests().filter_map(|test| self.lacks(test, world)) {
            if !missing.contains(&clause) {
                missing.push(clause);
            }
        }
        missing
    }

    fn lacks(&self, test: &Test, world: &World) -> Option<String> {
        match test {
            Test::Task(subject, _) | Test::Operation(subject, _)
                if subject.name != "*" && has(&self.queried, *subject) =>
            {
                None
            }
            Test::Task(subject, _) | Test::Runs(subject) => absence("task", &self.tasks, *subject),
            Test::Happened(subject, OperationFact::Refused) if has(&self.launches, *subject) => {
                None
            }
            Test::Operation(subject, _) if has(&self.operation_ids, *subject) => None,
            Test::Operation(subject, told)
                if has(&self.operations, *subject) && *told != Told::Exactly(Vec::new()) =>
            {
                let name = excerpt(&subject.name);
                Some(format!(
                    "no operation `{name}` has an id, so the scheduler never gets a status \
                         (`operation {name} applied` and `failed` need none)"
                ))
            }
            Test::Operation(subject, _) | Test::Happened(subject, _) => {
                absence("operation", &self.operations, *subject)
            }
            Test::Books(_, Relation::Is(wanted) | Relation::Has(wanted)) => {
                wanted.iter().find_map(|resource| self.lacks_resource(resource))
            }
            Test::Message(_, wanted) => self.lacks_topic(wanted, world),
            Test::OperatorAnswered(_) if !self.has_operator_call => {
                Some("no operator ever makes a call".to_owned())
            }
            _ => None,
        }
    }

    fn lacks_resource(&self, wanted: &Resource) -> Option<String> {
        let fits = |known: &Resource| {
            known.same_kind(wanted) && (!known.is_indivisible() || known.value == wanted.value)
        };
        if self.resources.iter().any(fits) {
            return None;
        }
        let alike = self.resources.iter().filter(|known| known.name == wanted.name);
        let written = |one: &Resource| Resources::from_iter([one]).to_string();
        let kinds = alike.map(|known| match is_amount(known) {
            true => written(&known.with_value(Value::Scalar(wanted.quantity()))),
            false => written(known),
        });
        Some(format!(
            "no resource like `{}` ever exists{}",
            written(wanted),
            listing("there is", kinds)
        ))
    }

    fn lacks_topic(&self, wanted: &MessageRef, world: &World) -> Option<String> {
        let (name, topics) = labels::topic(wanted)?;
        let mut types = wanted.words.iter().filter_map(|word| OperationType::from_name(word));
        let own = self.operation_types.iter().filter(|(own, _)| *own == name);
        if let Some(kind) = types.find(|kind| !kind.is_launch() && kind.as_str() != &*name)
            && !self.operation_types.contains(&(name, kind))
            && own.clone().next().is_some()
        {
            let others = listing("it is only ever a", own.map(|(_, kind)| kind.to_string()));
            return Some(format!("no {kind} is called `{}`{others}", excerpt(&name)));
        }
        let names = |owned: &Owned| owned.iter().map(|(_, name)| *name).collect::<Vec<_>>();
        let known = topics.into_iter().flat_map(|topic| match topic {
            Topic::Task => [names(&self.tasks), names(&self.queried)].concat(),
            // Only an operation with an id gets a status.
            Topic::Operation if matches!(wanted.link.to, Actor::Scheduler(_)) => {
                [&self.operation_ids, &self.queried].map(names).concat()
            }
            Topic::Operation => {
                [&self.operations, &self.operation_ids, &self.queried].map(names).concat()
            }
            Topic::Executor => names(&self.executors),
            Topic::Agent => world.agents().map(|agent| agent.config.name).collect(),
            Topic::Framework => world.schedulers().map(|it| it.info.name).collect(),
        });
        let known: BTreeSet<_> = known.collect();
        (!known.contains(&name)).then(|| {
            let others = listing("it could be about", known.iter().map(Name::to_string));
            format!("no such message can be about `{}`{others}", excerpt(&name))
        })
    }
}

fn is_amount(resource: &Resource) -> bool {
    matches!(resource.value, Value::Scalar(_)) && !resource.is_indivisible()
}

fn kind(resource: &Resource) -> Resource {
    match is_amount(resource) {
        true => resource.with_value(Value::Scalar(Scalar::default())),
        false => resource.clone(),
    }
}

fn has(known: &Owned, subject: Subject) -> bool {
    known.iter().any(|&(framework, name)| subject.is(framework, name))
}

fn absence(what: &str, known: &Owned, subject: Subject) -> Option<String> {
    if has(known, subject) {
        return None;
    }
    let name =
        if subject.name == "*" { String::new() } else { format!(" `{}`", excerpt(&subject.name)) };
    let owner = subject.framework.map_or(String::new(), |it| format!(" of {it}"));
    let own =
        known.iter().filter(|(it, _)| subject.framework.is_none() || *it == subject.framework);
    let others = listing("there is only", own.map(|(_, name)| name.to_string()));
    Some(format!("no {what}{name}{owner} ever exists{others}"))
}

/// The first few in brackets, if there are any.
fn listing(lead: &str, items: impl Iterator<Item = String>) -> String {
    let all: BTreeSet<_> = items.collect();
    let shown: Vec<_> = all.iter().take(MOST_LISTED).map(|item| format!("`{item}`")).collect();
    match all.len() {
        0 => String::new(),
        1..=MOST_LISTED => format!(" ({lead} {})", shown.join(", ")),
        _ => format!(" ({lead} {} and others)", shown.join(", ")),
    }
}
