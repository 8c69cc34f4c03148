//! The calls behind an agent's lines, where there is no log of the master.

use std::collections::HashSet;

use offerlab_model::{Operation, OperationKind, OperationState, TaskState};
use offerlab_resources::{Name, Resource, Resources};

use super::stored::changes;
use super::{Cast, Inventory, LoggedCall, Mark, Strand, said, stand_ins};
use crate::said::{self, Said};
use crate::survey::{Cite, Kept};

type Line<'a> = (Said<'a>, &'a str, &'a Kept);

pub(super) fn read(
    lines: &[Kept],
    cast: &mut Cast,
    inventory: &mut Inventory,
) -> Result<Strand, Cite> {
    cast.assumptions.push(
        "An agent logs no ACCEPT. The operations are worked out from what it stored or missed. The \
         tasks' other resources are stand-ins, and so are the operations that went wrong on a \
         provider. Those that went well there are left out."
            .to_owned(),
    );
    let all: Vec<_> = said(lines).collect();
    let sender = all.iter().find(|it| said::framework_of(it.1).is_some()).map_or("", |it| it.1);
    let sender = stand_ins::framework(sender, cast);
    let (strand, stored, missed, statuses, has_failed, is_starting) = Default::default();
    let mut calls = Calls {
        cast,
        inventory,
        sender,
        strand,
        stored,
        missed,
        statuses,
        has_failed,
        is_starting,
    };
    for (at, &line) in all.iter().enumerate() {
        let before = at.checked_sub(1).map(|at| all[at].0);
        calls.read(before, line, &all[at + 1..]).ok_or(line.2.cite)?;
    }
    Ok(calls.strand)
}

struct Calls<'a> {
    cast: &'a mut Cast,
    inventory: &'a mut Inventory,
    /// An agent does not log whose operation changed its resources.
    sender: Name,
    strand: Strand,
    stored: Resources,
    /// What the master has, since the agent last registered, from operations that never came.
    missed: Resources,
    /// The uuids of the operations that have had a status.
    statuses: HashSet<&'a str>,
    /// Whether a provider has turned down an operation since the agent last registered.
    has_failed: bool,
    is_starting: bool,
}

impl<'a> Calls<'a> {
    /// `None` if the line holds resources that cannot be read.
    fn read(
        &mut self,
        before: Option<Said>,
        (said, message, line): Line<'a>,
        sequel: &[Line],
    ) -> Option<()> {
        match said {
            Said::Started => self.is_starting = true,
            Said::Registered(_) | Said::Reregistered => {
                (self.missed, self.has_failed, self.is_starting) = Default::default();
            }
            Said::OperationStatus { id, uuid, state } => {
                let is_bad = matches!(state, OperationState::Failed | OperationState::Dropped);
                if self.statuses.insert(uuid) && is_bad {
                    self.turned_down(id, uuid, line);
                }
            }
            Said::Checkpointed { before: old, after } => {
                self.stored = self.set(after)?;
                let kinds = changes(&self.set(old)?, &self.stored);
                let count = kinds.len();
                for (at, kind) in kinds.into_iter().enumerate() {
                    // The status before the line is that of the last operation.
                    let (id, uuid) = match before {
                        Some(Said::OperationStatus { id, uuid, .. }) if at + 1 == count => {
                            (id, Some(uuid))
                        }
                        _ => ("", None),
                    };
                    let name = self.convert(kind, id, line);
                    uuid.into_iter().for_each(|uuid| self.cast.identify(uuid, name));
                }
            }
            Said::Assigned(_) => self.launch((said, message, line), sequel)?,
            // At a start, it aborts on an operation that came earlier.
            Said::Aborted(why) if !self.is_starting => {
                let lacking = said::after(why, " does not contain ").and_then(|it| self.set(it));
                lacking.into_iter().for_each(|lacking| self.abort(&lacking, before, line));
            }
            Said::Kill(task) => {
                let kill = self.cast.task(task, line).map(|key| Mark::Call(LoggedCall::Kill(key)));
                kill.into_iter().for_each(|kill| self.strand.push(kill, line));
            }
            _ => {}
        }
        Some(())
    }

    fn set(&self, text: &str) -> Option<Resources> {
        let list = self.cast.resources(text)?;
        Some(list.into_iter().map(|it| Resource { allocation: None, ..it }).collect())
    }

    /// A call that is one of `kinds`, which the log cannot tell apart.
    fn send(&mut self, framework: Name, name: Name, kinds: Vec<OperationKind>, line: &Kept) {
        let operations = kinds.into_iter().map(|kind| Operation { name, has_id: false, kind });
        let orders = operations.map(|it| stand_ins::order(framework, it, self.cast));
        let call = LoggedCall::any_of(orders);
        self.strand.push(Mark::Call(call), line);
    }

    fn convert(&mut self, kind: OperationKind, id: &str, line: &Kept) -> Name {
        let operation = Operation { name: Name::new(""), has_id: false, kind };
        let name = self.cast.name(operation.operation_type(), id, line);
        self.send(self.sender, name, vec![operation.kind], line);
        name
    }

    /// The operations that would have made these, had they reached the agent.
    fn missed(&mut self, lacking: &Resources) -> Vec<OperationKind> {
        if self.missed.contains(lacking) {
            return Vec::new();
        }
        self.missed += lacking;
        let disks: Resources = lacking.iter().map(Resource::bare).collect();
        changes(&self.stored, &(&(&self.stored - &disks) + lacking))
    }

    /// One for each provider. Only a provider turns down an operation.
    fn pools(&mut self) -> Vec<Resource> {
        self.inventory.add_stand_ins().into_iter().filter(|it| it.provider.is_some()).collect()
    }

    /// Only a speculative operation that fails is followed by a report.
    fn turned_down(&mut self, id: &str, uuid: &str, line: &Kept) {
        self.inventory.need_provider();
        let name = self.cast.name_unknown(id, "an operation", line);
        self.cast.identify(uuid, name);
        let pools = self.pools();
        let kinds =
            pools.iter().flat_map(|it| [stand_ins::reserve(it), stand_ins::create_disk(it)]);
        self.send(self.sender, name, kinds.collect(), line);
        self.has_failed = true;
    }

    /// The line names what an operation lacked, but neither that operation nor what would have made it.
    fn abort(&mut self, lacking: &Resources, before: Option<Said>, line: &Kept) {
        let Some(input) = lacking.iter().find(|it| it.is_converted() && !self.stored.holds(it))
        else {
            return;
        };
        let (earlier, consumers): (Vec<Vec<_>>, Vec<_>) = if input.provider.is_some() {
            self.inventory.need_provider();
            let pools = self.pools();
            let reserve =
                (!self.has_failed).then(|| pools.iter().map(stand_ins::reserve).collect());
            (reserve.into_iter().collect(), pools.iter().map(stand_ins::unreserve).collect())
        } else {
            let missed = self.missed(&Resources::from(input));
            (missed.into_iter().map(|kind| vec![kind]).collect(), stand_ins::consumers(input))
        };
        for kinds in earlier {
            let name = self.cast.name_unknown("", "an earlier operation", line);
            self.cast.logs_statuses_of.insert(name);
            self.send(self.sender, name, kinds, line);
        }
        // Some releases log that the operation has finished, and then abort on applying it.
        let status = match before {
            Some(Said::OperationStatus { id, uuid, state: OperationState::Finished })
                if input.provider.is_none() && !self.cast.operations.contains_key(uuid) =>
            {
                Some((id, uuid))
            }
            _ => None,
        };
        let name = self.cast.name_unknown(status.map_or("", |it| it.0), "an operation", line);
        status.into_iter().for_each(|(_, uuid)| self.cast.identify(uuid, name));
        self.send(self.sender, name, consumers, line);
    }

    fn launch(&mut self, (said, message, line): Line, sequel: &[Line]) -> Option<()> {
        let (mut unknown, mut is_dropped) = (None, false);
        let is_own = |task| said.tasks().any(|it| it == task);
        for (later, ..) in sequel {
            match *later {
                Said::UnknownResource { resource } => unknown = Some(resource),
                Said::TaskStatus { task, state } if is_own(task) => {
                    is_dropped = matches!(state, TaskState::Dropped | TaskState::Lost);
                    break;
                }
                Said::Admitted(_) if later.tasks().any(is_own) => break,
                Said::Started => break,
                // That line was about the task of this status.
                Said::TaskStatus { .. } => unknown = None,
                _ => {}
            }
        }
        let mut uses = vec![Vec::new()];
        if let Some(unknown) = unknown.filter(|_| is_dropped) {
            let unknown = self.set(unknown)?;
            for kind in self.missed(&unknown) {
                let name = self.convert(kind, "", line);
                self.cast.logs_statuses_of.insert(name);
            }
            uses = vec![unknown.as_slice().to_vec()];
        } else if is_dropped && !self.inventory.providers.is_empty() {
            // The agent does not log that a version was stale, or whose.
            uses.extend(self.pools().into_iter().map(|pool| vec![pool]));
        }
        let framework = stand_ins::framework(message, self.cast);
        let names: Vec<_> = said.tasks().map(|id| self.cast.launch(framework, id, line)).collect();
        let is_group = message.contains("task group");
        let kinds =
            uses.iter().filter_map(|uses| stand_ins::launch(&names, uses, is_group)).collect();
        if let Some(&name) = names.first() {
            self.send(framework, name, kinds, line);
        }
        Some(())
    }
}
