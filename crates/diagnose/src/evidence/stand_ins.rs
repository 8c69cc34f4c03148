//! Calls that no line shows, but that must have been made.

use std::rc::Rc;

use offerlab_model::{ExecutorInfo, Operation, OperationKind, TaskInfo};
use offerlab_resources::{Name, Resource, Resources};

use super::{Cast, LoggedCall, Mark, Order, Strand, said};
use crate::said::{self, Said};
use crate::survey::{Cite, Kept};

/// Little enough to fit beside whatever else runs.
const TASK: &str = "mem:1";
/// The least that the master takes for the executor of a group.
const EXECUTOR: &str = "cpus:0.01;mem:32;disk:1";

fn list(text: &str) -> Vec<Resource> {
    text.parse::<Resources>().map(|all| all.as_slice().to_vec()).unwrap_or_default()
}

pub(super) fn task(id: Name, resources: Vec<Resource>) -> TaskInfo {
    TaskInfo { id, resources, agent: None, executor: None, defect: None }
}

pub(super) fn executor(first_task: Name) -> Option<ExecutorInfo> {
    Some(ExecutorInfo { id: first_task, resources: list(EXECUTOR) })
}

fn accept(framework: Name, operation: Operation, cast: &mut Cast) -> Mark {
    let role = cast.role(framework, &operation.resources());
    Mark::Call(LoggedCall::Accept(Rc::new(Order { framework, role, operations: vec![operation] })))
}

fn framework(message: &str, cast: &mut Cast) -> Name {
    cast.framework(said::framework_of(message).unwrap_or_default(), None)
}

/// The launch of a task that the master has when the lines begin.
pub(super) fn earlier_launch(id: &str, message: &str, line: &Kept, cast: &mut Cast) -> Mark {
    let framework = framework(message, cast);
    let name = cast.launch(framework, id, line);
    cast.earlier_tasks.insert(name);
    cast.assumptions
        .push(format!("`{id}` was launched before these lines, so its resources are a stand-in."));
    let kind = OperationKind::Launch(vec![task(name, list(TASK))]);
    accept(framework, Operation { name, has_id: false, kind }, cast)
}

/// The calls behind an agent's lines, where there is no log of the master.
pub(super) fn calls_behind(lines: &[Kept], cast: &mut Cast) -> Result<Strand, Cite> {
    cast.assumptions.push(
        "An agent logs no ACCEPT. The operations are worked out from what it stored or missed, \
         the tasks' other resources are stand-ins, and operations on providers are left out."
            .to_owned(),
    );
    let all: Vec<_> = said(lines).collect();
    let sender = all.iter().find(|it| said::framework_of(it.1).is_some()).map_or("", |it| it.1);
    let mut calls = Calls { sender: framework(sender, cast), strand: Strand::default(), cast };
    let (mut stored, mut latest) = (Resources::new(), None);
    for (at, &(said, message, line)) in all.iter().enumerate() {
        let resources = |text| calls.cast.resources(text).ok_or(line.cite);
        match said {
            Said::OperationStatus { id, uuid, .. } => latest = Some((id, uuid)),
            Said::Checkpointed { before, after } => {
                let before: Resources = resources(before)?.iter().collect();
                stored = resources(after)?.iter().collect();
                calls.convert(changes(&before, &stored), Origin::Stored(latest.take()), line);
            }
            Said::Assigned(_) => {
                let sequel = all[at + 1..]
                    .iter()
                    .map(|it| it.0)
                    .take_while(|it| !matches!(it, Said::Assigned(_)));
                let unknown = sequel.filter_map(|it| match it {
                    Said::UnknownResource { resource } => Some(resource),
                    _ => None,
                });
                let unknown: Vec<_> = unknown.map(resources).collect::<Result<_, _>>()?;
                let unknown: Resources = unknown
                    .iter()
                    .flatten()
                    .map(|it| Resource { allocation: None, ..it.clone() })
                    .collect();
                let reserved: Resources = unknown.iter().map(Resource::bare).collect();
                let wanted = &(&stored - &reserved) + &unknown;
                calls.convert(
                    changes(&stored, &wanted).into_iter().filter(|_| !unknown.is_empty()).collect(),
                    Origin::Missed,
                    line,
                );
                calls.launch(said, message, &unknown, line);
            }
            Said::Kill(task) => {
                let kill = calls.cast.task(task, line).map(|key| Mark::Call(LoggedCall::Kill(key)));
                kill.into_iter().for_each(|kill| calls.strand.push(kill, line));
            }
            _ => {}
        }
    }
    Ok(calls.strand)
}

#[derive(Clone, Copy, PartialEq)]
enum Origin<'a> {
    /// The agent has stored the result. A status before that may give an id and a uuid.
    Stored(Option<(&'a str, &'a str)>),
    /// A task needs the result, and the agent would have logged it.
    Missed,
}

struct Calls<'a> {
    cast: &'a mut Cast,
    /// An agent does not log whose operation changed its resources.
    sender: Name,
    strand: Strand,
}

impl Calls<'_> {
    /// The id and the uuid go to the last of the operations.
    fn convert(&mut self, kinds: Vec<OperationKind>, origin: Origin, line: &Kept) {
        let count = kinds.len();
        for (at, kind) in kinds.into_iter().enumerate() {
            let (id, uuid) = match origin {
                Origin::Stored(Some(ids)) if at + 1 == count => ids,
                _ => ("", ""),
            };
            let mut operation = Operation { name: Name::new(""), has_id: false, kind };
            operation.name = self.cast.name(operation.operation_type(), id, line);
            if !uuid.is_empty() || origin == Origin::Missed {
                let key = if uuid.is_empty() { &operation.name } else { uuid };
                self.cast.operations.insert(key.to_owned(), operation.name);
            }
            self.strand.push(accept(self.sender, operation, self.cast), line);
        }
    }

    fn launch(&mut self, said: Said, message: &str, uses: &Resources, line: &Kept) {
        let framework = framework(message, self.cast);
        let names = said.tasks().map(|id| self.cast.launch(framework, id, line));
        let mut tasks: Vec<_> = names.map(|name| task(name, list(TASK))).collect();
        let Some(first) = tasks.first_mut() else { return };
        first.resources.extend(uses.iter().cloned());
        let name = first.id;
        let kind = match executor(name).filter(|_| message.contains("task group")) {
            Some(executor) => OperationKind::LaunchGroup { executor, tasks },
            None => OperationKind::Launch(tasks),
        };
        self.strand
            .push(accept(framework, Operation { name, has_id: false, kind }, self.cast), line);
    }
}

/// The operations that take an agent from one set of reservations and volumes to another.
fn changes(before: &Resources, after: &Resources) -> Vec<OperationKind> {
    let volumes = |all: &Resources| all.filter(|it| it.volume.is_some());
    let reservations = |all: &Resources| {
        all.iter().map(Resource::bare).collect::<Resources>().filter(Resource::is_converted)
    };
    let (unreserved, reserved) = (
        &reservations(before) - &reservations(after),
        &reservations(after) - &reservations(before),
    );
    // A refinement replaces its parent, and undoing one brings the parent back.
    let parents = |all: &Resources| all.iter().map(Resource::popped).collect::<Resources>();
    let (unreserved, reserved) =
        (&unreserved - &parents(&reserved), &reserved - &parents(&unreserved));
    let of = |kind: fn(Vec<Resource>) -> OperationKind, all: Resources| {
        (!all.is_empty()).then(|| kind(all.as_slice().to_vec()))
    };
    let steps = [
        of(OperationKind::Destroy, &volumes(before) - &volumes(after)),
        of(OperationKind::Unreserve, unreserved),
        of(OperationKind::Reserve, reserved),
        of(OperationKind::Create, &volumes(after) - &volumes(before)),
    ];
    steps.into_iter().flatten().collect()
}
