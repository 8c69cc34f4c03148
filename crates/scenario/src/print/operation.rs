use std::fmt::{self, Display, Formatter};

use offerlab_resources::notation::{Escaped, List};

use super::{flag, joined, option};
use crate::{Addition, OperationBody, OperationSpec, Principal, Selection, TaskSpec};

impl Display for OperationSpec {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        use OperationBody::*;
        let name = Escaped(self.name);
        let launch_id = option("id", self.has_id.then_some(&name));
        let members = |f: &mut Formatter<'_>, tasks: &[TaskSpec]| {
            tasks.iter().try_for_each(|task| write!(f, "\n    task {task}"))
        };
        match &self.body {
            Reserve { input, role, principal, labels } => {
                let labels: Vec<_> = labels
                    .iter()
                    .map(|&(key, value)| format!("{}={}", Escaped(key), Escaped(value)))
                    .collect();
                let labels = option("labels", (!labels.is_empty()).then(|| labels.join(",")));
                write!(
                    f,
                    "reserve {name} {input}{}{principal}{labels}",
                    option("role", role.map(Escaped))
                )
            }
            ReserveVerbatim(resources) => write!(f, "reserve {name} {resources} verbatim"),
            Unreserve(resources) => write!(f, "unreserve {name} {resources}"),
            Create { input, volume: None, .. } => write!(f, "create {name} {input} verbatim"),
            Create { input, volume: Some(id), principal, shared } => {
                write!(
                    f,
                    "create {name} {input} volume {}{principal}{}",
                    Escaped(*id),
                    flag("shared", *shared)
                )
            }
            Destroy(volumes) => write!(f, "destroy {name} {volumes}"),
            Grow { volume, by: Addition::Amount(by) } => write!(f, "grow {name} {volume} by {by}"),
            Grow { volume, by: Addition::Exactly(by) } => write!(f, "grow {name} {volume} by {by}"),
            Shrink { volume, by } => write!(f, "shrink {name} {volume} by {by}"),
            CreateDisk { source, target, profile } => {
                write!(
                    f,
                    "create-disk {name} {source} as {}{}",
                    target.as_str(),
                    option("profile", profile.map(Escaped))
                )
            }
            DestroyDisk(source) => write!(f, "destroy-disk {name} {source}"),
            Launch(tasks) => {
                let Some((first, others)) = tasks.split_first() else { return Ok(()) };
                write!(f, "launch {first}{launch_id}")?;
                return members(f, others);
            }
            LaunchGroup { executor, resources, tasks } => {
                write!(f, "launch-group {} {resources}{launch_id}", Escaped(*executor))?;
                return members(f, tasks);
            }
        }?;
        f.write_str(&flag("no-id", !self.has_id))
    }
}

impl Display for Selection {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}{}",
            List(&self.resources),
            option("from", (!self.from.is_empty()).then(|| joined(&self.from, ",")))
        )
    }
}

impl Display for Principal {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Framework => Ok(()),
            Self::Named(name) => write!(f, " principal {}", Escaped(*name)),
            Self::Omitted => f.write_str(" no-principal"),
        }
    }
}

impl Display for TaskSpec {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let executor = self
            .executor
            .as_ref()
            .map(|(id, resources)| format!("{} {}", Escaped(*id), List(resources)));
        write!(
            f,
            "{} {}{}{}",
            Escaped(self.id),
            self.resources,
            option("on", self.agent),
            option("executor", executor)
        )
    }
}
