//! From the master's lines to its sightings.

use std::collections::HashMap;
use std::rc::Rc;

use offerlab_model::{ExecutorInfo, Operation, OperationKind, OperationType, TaskInfo, TaskState};
use offerlab_resources::{DiskType, Name, Resource};

use super::schedulers::Schedulers;
use super::{Cast, Inventory, LoggedCall, Mark, Order, Sighting, Strand};
use super::{operator, said, stand_ins, stored};
use crate::said::{self, Said};
use crate::survey::{Cite, Excerpt, Kept};

/// The master's own sightings, and its allocator's. Reports up to `set_up` are part of the start.
pub(super) fn read(
    Excerpt { master: lines, agent, .. }: &Excerpt,
    cast: &mut Cast,
    inventory: &Inventory,
    set_up: Option<Cite>,
) -> Result<(Strand, Strand), Cite> {
    let master = Strand { is_watched: true, ..Strand::default() };
    let (stored, mut schedulers) = (stored::by_uuid(agent, cast), Schedulers::default());
    let (accept, executor, added, request, whole_set) = Default::default();
    let mut reader = Reader { cast, master, accept, executor, added, stored, request, whole_set };
    reader.begin(lines);
    let mut reports = Strand::default();
    let mut is_set_up = set_up.is_none();
    let mut all = said(lines).peekable();
    while let Some((said, message, line)) = all.next() {
        let next = all.peek().map(|&(said, message, _)| (said, message));
        if let Some(call) = schedulers.read(said, next, reader.cast) {
            reader.master.push(Mark::Call(call), line);
        }
        match said {
            Said::Reported(total) if is_set_up => {
                let total =
                    total.map(|text| reader.cast.resources(text).ok_or(line.cite)).transpose()?;
                let mark = Mark::Report(total.map(|total| inventory.outlines(&total)));
                reports.sightings.push(Sighting {
                    mark,
                    cite: line.cite,
                    time: line.time,
                    after: reader.master.sightings.len(),
                });
            }
            _ => reader.read(said, message, line).ok_or(line.cite)?,
        }
        is_set_up |= set_up == Some(line.cite);
    }
    // A log that was filtered down to `master.cpp` has none of the allocator's lines.
    reports.is_watched =
        set_up.is_some() || reports.has(|mark| matches!(mark, Mark::Report(Some(_))));
    let is_back = reader.master.has(|mark| matches!(mark, Mark::Reregistered(_)));
    if !reports.is_watched && is_back {
        reports.sightings.clear();
    }
    Ok((reader.master, reports))
}

struct Reader<'a> {
    cast: &'a mut Cast,
    master: Strand,
    /// Where among the sightings the latest ACCEPT is.
    accept: Option<usize>,
    /// What has been logged of the launch to come.
    executor: Option<ExecutorInfo>,
    added: Vec<(String, Vec<Resource>)>,
    /// The operations that the agent's log shows it store, by uuid.
    stored: HashMap<&'a str, OperationKind>,
    /// An operator's request, whose operation the next line sends.
    request: Option<(OperationType, &'a Kept)>,
    whole_set: Option<&'a str>,
}

impl<'a> Reader<'a> {
    /// Adds what must have come before lines that begin in the middle.
    fn begin(&mut self, lines: &[Kept]) {
        let Some(first) = lines.first() else { return };
        let mut launched = Vec::new();
        for (said, message, line) in said(lines) {
            match said {
                Said::Launched { .. } | Said::GroupLaunched(_) => launched.extend(said.tasks()),
                Said::Missing(task) if !launched.contains(&task) => {
                    launched.push(task);
                    let dated = Kept { time: first.time, ..line.clone() };
                    let call = stand_ins::earlier_launch(task, message, &dated, self.cast);
                    self.master.push(call, line);
                }
                _ => {}
            }
        }
        let mut connections = said(lines).filter(|(said, ..)| {
            matches!(
                said,
                Said::Registered(_)
                    | Said::Disconnected
                    | Said::Unreachable(_)
                    | Said::Started
                    | Said::Accept
                    | Said::Reregistered
                    | Said::Configured(_)
            )
        });
        if let Some((Said::Reregistered, _, line)) = connections.next() {
            // Only a master with no record of the agent logs its resources when it comes back.
            let is_new = matches!(connections.next(), Some((Said::Configured(_), ..)));
            self.master.push(if is_new { Mark::Started } else { Mark::Disconnected }, line);
        }
    }

    /// `None` if the line holds resources that cannot be read.
    fn read(&mut self, said: Said<'a>, message: &str, line: &'a Kept) -> Option<()> {
        let request = self.request.take();
        let task = said.tasks().next().and_then(|task| self.cast.task(task, line));
        let operation = said.uuid().and_then(|uuid| self.cast.operations.get(uuid)).copied();
        let framework = said::framework_of(message).unwrap_or_default();
        let mark = match said {
            Said::Started => Some(Mark::Started),
            Said::Aborted(_) => Some(Mark::Aborted),
            Said::Unreachable(_) => Some(Mark::Unreachable),
            Said::Disconnected => Some(Mark::Disconnected).filter(|_| self.is_connected()),
            Said::Reregistered => {
                let is_retry = matches!(
                    self.master.sightings.last(),
                    Some(Sighting { mark: Mark::Reregistered(_), .. })
                );
                Some(Mark::Reregistered(Vec::new())).filter(|_| !is_retry)
            }
            Said::OperationStatus { state, .. } => {
                operation.map(|name| Mark::Operation(name, state))
            }
            // How long an executor takes to start is not modelled.
            Said::TaskStatus { state: TaskState::Starting, .. } => {
                task.map(|key| Mark::Task(key.id, TaskState::Running))
            }
            Said::TaskStatus { state, .. } => task.map(|key| Mark::Task(key.id, state)),
            Said::Kill(_) => task.map(|key| Mark::Call(LoggedCall::Kill(key))),
            Said::Acknowledged { .. } => {
                operation.map(|name| Mark::Call(LoggedCall::Acknowledge(name)))
            }
            Said::MarkedGone => Some(Mark::Call(LoggedCall::MarkGone)),
            Said::Requested(kind) => {
                self.request = Some((kind, line));
                None
            }
            Said::Sent { uuid, .. } if request.is_some() => {
                let known = self.stored.remove(uuid);
                let name = self.operate(request?, known)?;
                self.cast.identify(uuid, name);
                None
            }
            Said::SentWholeSet(set) => {
                let before = self.whole_set.replace(set);
                let known = before.and_then(|before| stored::change(before, set, self.cast));
                _ = request.and_then(|request| self.operate(request, known));
                None
            }
            Said::Missing(_) => {
                let mut marks = self.master.sightings.iter_mut().rev().map(|it| &mut it.mark);
                if let Some(Mark::Reregistered(missing)) =
                    marks.find(|it| matches!(it, Mark::Reregistered(_)))
                {
                    missing.extend(task.map(|key| key.id).filter(|id| !missing.contains(id)));
                    missing.sort_unstable();
                }
                None
            }
            Said::Accept => {
                (self.accept, self.executor) = (None, None);
                None
            }
            _ => return self.read_accept(said, framework, message, line),
        };
        mark.into_iter().for_each(|mark| self.master.push(mark, line));
        Some(())
    }

    /// Unless the operation is `known`, it has no resources until `operator::fill_in` finds some.
    fn operate(
        &mut self,
        (kind, line): (OperationType, &Kept),
        known: Option<OperationKind>,
    ) -> Option<Name> {
        let name = self.cast.name(kind, "", line);
        let kind = known.or_else(|| operator::conversion(kind, Vec::new()))?;
        let order =
            Order { sender: None, operations: vec![Operation { name, has_id: false, kind }] };
        self.master.push(Mark::Call(LoggedCall::Order(Rc::new(order))), line);
        Some(name)
    }

    fn is_connected(&self) -> bool {
        let news = self.master.sightings.iter().rev().find_map(|it| match it.mark {
            Mark::Disconnected | Mark::Unreachable => Some(false),
            Mark::Reregistered(_) => Some(true),
            _ => None,
        });
        news.unwrap_or(true)
    }

    fn read_accept(
        &mut self,
        said: Said,
        framework: &str,
        message: &str,
        line: &Kept,
    ) -> Option<()> {
        let name = |cast: &mut Cast| cast.framework(framework, said::framework_name_of(message));
        let (name, kind) = match said {
            Said::ExecutorAdded { id, resources } => {
                self.executor = Some(ExecutorInfo {
                    id: Name::new(id),
                    resources: self.cast.resources(resources)?,
                });
                return Some(());
            }
            Said::TaskAdded { task, resources } => {
                self.added.push((task.to_owned(), self.cast.resources(resources)?));
                return Some(());
            }
            Said::Sent { id, uuid } => {
                self.identify(id, uuid, line);
                return Some(());
            }
            Said::Operation { kind, detail } => {
                (name(self.cast), conversion(kind, detail, self.cast)?)
            }
            Said::Launched { task, resources } => {
                let (framework, resources) = (name(self.cast), self.cast.resources(resources)?);
                let executor = self.executor.take();
                let task = TaskInfo {
                    executor,
                    ..stand_ins::task(self.cast.launch(framework, task, line), resources)
                };
                (framework, OperationKind::Launch(vec![task]))
            }
            Said::GroupLaunched(_) => {
                let framework = name(self.cast);
                (framework, self.group(framework, said, line)?)
            }
            _ => return Some(()),
        };
        self.added.clear();
        self.add(name, kind, line);
        Some(())
    }

    /// A group on an executor that runs already gets one of its own, since the log does not say
    /// which.
    fn group(&mut self, framework: Name, said: Said, line: &Kept) -> Option<OperationKind> {
        let mut tasks = Vec::new();
        for task in said.tasks() {
            let resources = self.added.iter().find(|(id, _)| id == task)?.1.clone();
            tasks.push(stand_ins::task(self.cast.launch(framework, task, line), resources));
        }
        let executor = self.executor.take().unwrap_or(stand_ins::executor(tasks.first()?.id));
        Some(OperationKind::LaunchGroup { executor, tasks })
    }

    fn add(&mut self, framework: Name, kind: OperationKind, line: &Kept) {
        let mut operation = Operation { name: Name::new(""), has_id: false, kind };
        operation.name = match &operation.kind {
            OperationKind::Launch(tasks) => tasks.first().map_or(operation.name, |task| task.id),
            OperationKind::LaunchGroup { executor, .. } => executor.id,
            _ => self.cast.name(operation.operation_type(), "", line),
        };
        let role = self.cast.role(framework, &operation.resources());
        if self.order().is_none() {
            self.accept = Some(self.master.sightings.len());
            let order = Order { sender: Some((framework, role)), operations: Vec::new() };
            self.master.push(Mark::Call(LoggedCall::Order(Rc::new(order))), line);
        }
        self.order().into_iter().for_each(|order| order.operations.push(operation.clone()));
    }

    fn order(&mut self) -> Option<&mut Order> {
        match &mut self.master.sightings.get_mut(self.accept?)?.mark {
            Mark::Call(LoggedCall::Order(order)) => Some(Rc::make_mut(order)),
            _ => None,
        }
    }

    /// The line after an operation gives its id and its uuid.
    fn identify(&mut self, id: &str, uuid: &str, line: &Kept) {
        let last = self.order().and_then(|order| order.operations.last().cloned());
        let is_new = |it: &Operation| {
            !it.operation_type().is_launch() && !self.cast.logs_statuses_of.contains(&it.name)
        };
        let Some(mut operation) = last.filter(is_new) else { return };
        if !id.is_empty() {
            let cite = self.cast.work.remove(&operation.name).map_or(line.cite, |work| work.cite);
            operation.name =
                self.cast.name(operation.operation_type(), id, &Kept { cite, ..line.clone() });
            operation.has_id = true;
        }
        self.cast.identify(uuid, operation.name);
        if let Some(last) = self.order().and_then(|order| order.operations.last_mut()) {
            *last = operation;
        }
    }
}

fn conversion(kind: OperationType, detail: &str, cast: &Cast) -> Option<OperationKind> {
    let list = cast.resources(detail)?;
    let first = |list: &[Resource]| list.first().cloned().map(Box::new);
    Some(match kind {
        OperationType::GrowVolume => {
            let addition = cast.resources(said::after(detail, " with additional resource ")?)?;
            OperationKind::GrowVolume { volume: first(&list)?, addition: first(&addition)? }
        }
        OperationType::ShrinkVolume => {
            let subtract = said::between(detail, " scalar value ", " ")?.parse().ok()?;
            OperationKind::ShrinkVolume { volume: first(&list)?, subtract }
        }
        // The log has neither the target nor its profile, so the search tries each type.
        OperationType::CreateDisk => {
            let source = first(&list)?;
            let profile = source.source?.profile.is_none().then(|| Name::new("unknown"));
            OperationKind::CreateDisk { source, target: DiskType::Mount, profile }
        }
        OperationType::DestroyDisk => OperationKind::DestroyDisk { source: first(&list)? },
        _ => operator::conversion(kind, list)?,
    })
}
