use std::fmt::{self, Display, Formatter};

use offerlab_resources::notation::{Escaped, List};

use super::{flag, joined, option};
use crate::{Addition, OperationBody, OperationSpec, Principal, Selection, TaskSpec};

/// A part of an ACCEPT as scenario text.
pub struct Written<'a, T>(pub &'a T);

impl Display for Written<'_, OperationSpec> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use OperationBody::*;
        let name = Escaped(self.0.name);
        let launch_id = option("id", self.0.has_id.then_some(&name));
        let members = |f: &mut Formatter<'_>, tasks: &[TaskSpec]| {
            tasks.iter().try_for_each(|task| write!(f, "\n    task {task}", task = Written(task)))
        };
        match &self.0.body {
            Reserve { input, role, principal, labels } => {
                let labels: Vec<_> = labels
                    .iter()
                    .map(|&(key, value)| format!("{}={}", Escaped(key), Escaped(value)))
                    .collect();
                let labels = option("labels", (!labels.is_empty()).then(|| labels.join(",")));
                write!(
                    f,
                    "reserve {name} {input}{}{principal}{labels}",
                    option("role", role.map(Escaped)),
                    input = Written(input),
                    principal = Written(principal)
                )
            }
            ReserveVerbatim(resources) => {
                write!(f, "reserve {name} {resources} verbatim", resources = Written(resources))
            }
            Unreserve(resources) => {
                write!(f, "unreserve {name} {resources}", resources = Written(resources))
            }
            Create { input, volume: None, .. } => {
                write!(f, "create {name} {input} verbatim", input = Written(input))
            }
            Create { input, volume: Some(id), principal, shared } => {
                write!(
                    f,
                    "create {name} {input} volume {}{principal}{}",
                    Escaped(*id),
                    flag("shared", *shared),
                    input = Written(input),
                    principal = Written(principal)
                )
            }
            Destroy(volumes) => write!(f, "destroy {name} {volumes}", volumes = Written(volumes)),
            Grow { volume, by: Addition::Amount(by) } => {
                write!(f, "grow {name} {volume} by {by}", volume = Written(volume))
            }
            Grow { volume, by: Addition::Exactly(by) } => {
                write!(f, "grow {name} {volume} by {by}", volume = Written(volume))
            }
            Shrink { volume, by } => {
                write!(f, "shrink {name} {volume} by {by}", volume = Written(volume))
            }
            CreateDisk { source, target, profile } => {
                write!(
                    f,
                    "create-disk {name} {source} as {}{}",
                    target.as_str(),
                    option("profile", profile.map(Escaped)),
                    source = Written(source)
                )
            }
            DestroyDisk(source) => {
                write!(f, "destroy-disk {name} {source}", source = Written(source))
            }
            Launch(tasks) => {
                let Some((first, others)) = tasks.split_first() else { return Ok(()) };
                write!(f, "launch {first}{launch_id}", first = Written(first))?;
                return members(f, others);
            }
            LaunchGroup { executor, resources, tasks } => {
                write!(
                    f,
                    "launch-group {} {resources}{launch_id}",
                    Escaped(*executor),
                    resources = Written(resources)
                )?;
                return members(f, tasks);
            }
        }?;
        f.write_str(&flag("no-id", !self.0.has_id))
    }
}

impl Display for Written<'_, Selection> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            List(&self.0.resources),
            option("from", (!self.0.from.is_empty()).then(|| joined(&self.0.from, ",")))
        )
    }
}

impl Display for Written<'_, Principal> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.0 {
            Principal::Framework => Ok(()),
            Principal::Named(name) => write!(f, " principal {}", Escaped(*name)),
            Principal::Omitted => f.write_str(" no-principal"),
        }
    }
}

impl Display for Written<'_, TaskSpec> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let executor = self
            .0
            .executor
            .as_ref()
            .map(|(id, resources)| format!("{} {}", Escaped(*id), List(resources)));
        write!(
            f,
            "{} {}{}{}{}",
            Escaped(self.0.id),
            Written(&self.0.resources),
            option("on", self.0.agent),
            option("invalid", self.0.defect),
            option("executor", executor)
        )
    }
}
