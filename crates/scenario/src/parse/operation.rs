//! The lines under an ACCEPT.

use offerlab_model::{AgentId, Defect};
use offerlab_resources::{DiskType, Name, Resource, notation};

use super::words::{Parsed, Words};
use crate::{Addition, OperationBody, OperationSpec, Principal, Selection, TaskSpec, limits};

pub(super) const VERBS: &[&str] = &[
    "reserve",
    "unreserve",
    "create",
    "destroy",
    "grow",
    "shrink",
    "create-disk",
    "destroy-disk",
    "launch",
    "launch-group",
    "task",
];

/// Every option that some operation takes.
#[derive(Default)]
struct Options {
    from: Vec<Name>,
    no_id: bool,
    id: Option<Name>,
    verbatim: bool,
    role: Option<Name>,
    principal: Principal,
    labels: Vec<(Name, Name)>,
    volume: Option<Name>,
    shared: bool,
    by: Option<Addition>,
    target: Option<DiskType>,
    profile: Option<Name>,
    agent: Option<AgentId>,
    executor: Option<(Name, Vec<Resource>)>,
    defect: Option<Defect>,
}

fn options_of(verb: &str) -> &'static [&'static str] {
    match verb {
        "reserve" => &["from", "no-id", "role", "principal", "no-principal", "labels", "verbatim"],
        "create" => &["from", "no-id", "volume", "principal", "no-principal", "shared", "verbatim"],
        "grow" | "shrink" => &["from", "no-id", "by"],
        "create-disk" => &["from", "no-id", "as", "profile"],
        "launch" => &["from", "id", "on", "executor", "invalid"],
        "launch-group" => &["from", "id"],
        "task" => &["from", "on", "executor", "invalid"],
        _ => &["from", "no-id"],
    }
}

impl Words<'_> {
    pub(super) fn extend_accept(&mut self, operations: &mut Vec<OperationSpec>) -> Parsed<()> {
        use OperationBody::{Launch, LaunchGroup};
        let verb = self.choose("an operation", VERBS)?;
        let count = operations.iter().map(|it| it.tasks().len().max(1)).sum::<usize>() + 1;
        self.at_most(count, "an ACCEPT", limits::OPERATIONS, "operations and tasks")?;
        let members = match operations.last_mut().map(|operation| &mut operation.body) {
            Some(Launch(tasks) | LaunchGroup { tasks, .. }) if verb == "task" => Some(tasks),
            _ if verb == "task" => {
                return Err(self.error(
                    "this task belongs to no launch",
                    "Start one with `launch` or `launch-group`.",
                ));
            }
            _ => None,
        };
        match (self.operation(verb)?, members) {
            (OperationSpec { body: Launch(more), .. }, Some(tasks)) => tasks.extend(more),
            (operation, _) => operations.push(operation),
        }
        Ok(())
    }

    pub(super) fn operator_operation(&mut self) -> Parsed<OperationSpec> {
        let verb = self.choose("something that an operator can do to resources", &VERBS[..4])?;
        self.operation(verb)
    }

    fn operation(&mut self, verb: &str) -> Parsed<OperationSpec> {
        if self.peek().is_some_and(|word| word.contains(':')) {
            let example = if verb == "launch" || verb == "task" { "web" } else { "r1" };
            return Err(self.error_ahead(
                "a name comes before the resources",
                format!("Write one, as in `{verb} {example} ...`."),
            ));
        }
        let (name, resources) = (self.name("a name")?, self.resources()?);
        if resources.len() != 1
            && matches!(verb, "grow" | "shrink" | "create-disk" | "destroy-disk")
        {
            return Err(self.error(
                format!("`{verb}` takes exactly one resource"),
                "Write an operation for each.",
            ));
        }
        let mut options = Options::default();
        while let Some(option) = self.option(options_of(verb))? {
            self.read_option(option, &mut options)?;
        }
        let is_launch = matches!(verb, "launch" | "launch-group" | "task");
        let (id, has_id) =
            (options.id, if is_launch { options.id.is_some() } else { !options.no_id });
        let selection = Selection { resources, from: std::mem::take(&mut options.from) };
        Ok(OperationSpec {
            name: id.unwrap_or(name),
            has_id,
            body: self.body(verb, name, selection, options)?,
        })
    }

    fn body(
        &self,
        verb: &str,
        name: Name,
        selection: Selection,
        options: Options,
    ) -> Parsed<OperationBody> {
        let Options { role, principal, labels, volume, shared, profile, agent, executor, .. } =
            options;
        let missing = |what: &str| {
            self.error_ahead(format!("`{verb}` is not complete"), format!("Add {what}."))
        };
        Ok(match verb {
            "reserve" if options.verbatim => OperationBody::ReserveVerbatim(selection),
            "reserve" => OperationBody::Reserve { input: selection, role, principal, labels },
            "unreserve" => OperationBody::Unreserve(selection),
            "create" if volume.is_none() && !options.verbatim => {
                return Err(missing("the volume's id, as in `volume data`"));
            }
            "create" => OperationBody::Create { input: selection, volume, principal, shared },
            "destroy" => OperationBody::Destroy(selection),
            "grow" => OperationBody::Grow {
                volume: selection,
                by: options.by.ok_or_else(|| missing("the amount, as in `by 512`"))?,
            },
            "shrink" => match options.by {
                Some(Addition::Amount(by)) => OperationBody::Shrink { volume: selection, by },
                _ => return Err(missing("the amount, as in `by 512`")),
            },
            "create-disk" => {
                let target = options.target.ok_or_else(|| missing("`as MOUNT` or `as BLOCK`"))?;
                OperationBody::CreateDisk { source: selection, target, profile }
            }
            "destroy-disk" => OperationBody::DestroyDisk(selection),
            "launch-group" => OperationBody::LaunchGroup {
                executor: name,
                resources: selection,
                tasks: Vec::new(),
            },
            _ => OperationBody::Launch(vec![TaskSpec {
                id: name,
                resources: selection,
                agent,
                executor,
                defect: options.defect,
            }]),
        })
    }

    pub(super) fn labels(&mut self) -> Parsed<Vec<(Name, Name)>> {
        let mut labels = Vec::new();
        for label in self.word("labels such as app=web,tier=gold")?.split(',') {
            let (key, value) = label.split_once('=').ok_or_else(|| {
                self.error("a label is written key=value", "Write app=web,tier=gold.")
            })?;
            labels.push((notation::unescape(key), notation::unescape(value)));
        }
        self.allow_marks(1 + labels.len()).map(|()| labels)
    }

    fn read_option(&mut self, option: &str, options: &mut Options) -> Parsed<()> {
        match option {
            "from" => options.from.extend(self.names("an earlier operation")?),
            "no-id" => options.no_id = true,
            "id" => options.id = Some(self.name("an id")?),
            "verbatim" => options.verbatim = true,
            "role" => options.role = Some(self.name("a role")?),
            "principal" => options.principal = Principal::Named(self.name("a principal")?),
            "no-principal" => options.principal = Principal::Omitted,
            "labels" => options.labels.extend(self.labels()?),
            "volume" => options.volume = Some(self.name("the volume's id")?),
            "shared" => options.shared = true,
            "by" if self.peek().is_some_and(|word| word.contains(':')) => {
                options.by = self.resources()?.pop().map(Box::new).map(Addition::Exactly)
            }
            "by" => options.by = Some(Addition::Amount(self.amount()?)),
            "as" => {
                options.target =
                    Some(self.one_of("a type of disk", &DiskType::ALL, DiskType::as_str)?)
            }
            "profile" => options.profile = Some(self.name("a profile")?),
            "invalid" => {
                options.defect =
                    Some(self.one_of("a part of a task", Defect::ALL, Defect::as_str)?)
            }
            "on" => options.agent = Some(self.agent_id()?),
            _ => options.executor = Some((self.name("the executor's id")?, self.resources()?)),
        }
        Ok(())
    }
}
