//! From the form to steps, and from an operation that was sent back to the form.

use offerlab_model::{Millis, Operation, OperationKind, OperationType};
use offerlab_resources::{Name, Reservation, Resource, Scalar, Value};
use offerlab_scenario::{
    Addition, CallSpec, OperationBody, OperationSpec, Principal, Selection, Step, TaskSpec,
    check_labels, check_name, check_role,
};

use super::{Draft, DraftOperation, Part, Setting, Source};
use crate::run::{Column, read_filter};

impl Draft {
    /// One ACCEPT, or for an operator a call for each operation. An error names the faulty field.
    pub(crate) fn steps(&self) -> Result<Vec<Step>, String> {
        let Some(source) = self.sources.first() else { return Ok(Vec::new()) };
        let operations = self
            .operations
            .iter()
            .map(|operation| operation.spec(source))
            .collect::<Result<Vec<_>, _>>()?;
        let Some(framework) = source.framework() else {
            return Ok(operations
                .into_iter()
                .map(|operation| Step::Operator { agent: source.agent, operation })
                .collect());
        };
        Ok(vec![Step::Call {
            framework,
            call: CallSpec::Accept { offers: self.offers(), refuse: self.filter()?, operations },
        }])
    }

    pub(crate) fn decline(&self) -> Option<Step> {
        let call = CallSpec::Decline { offers: self.offers(), refuse: self.filter().ok()? };
        Some(Step::Call { framework: self.sources.first()?.framework()?, call })
    }

    fn offers(&self) -> Vec<Name> {
        self.sources.iter().filter_map(Source::name).collect()
    }

    pub(crate) fn filter(&self) -> Result<Option<Millis>, String> {
        read_filter(&self.refuse)
    }
}

impl Part {
    fn selection(&self) -> Result<Selection, String> {
        let mut resources = Vec::new();
        for line in &self.lines {
            for (column, text) in &line.amounts {
                let value =
                    column.read(text).map_err(|error| format!("In {}, {error}.", column.name))?;
                resources.extend(value.map(|value| line.pool.resource(*column, value)));
            }
        }
        Ok(Selection { resources, from: Vec::new() })
    }

    pub(crate) fn name(&self) -> Result<Name, String> {
        let what = if self.is_executor { "executor" } else { "task" };
        let name = word(&self.id).ok_or_else(|| format!("The {what} needs an id."))?;
        check_name(&name).map_err(|why| format!("In the {what}'s id, {why}."))?;
        Ok(name)
    }
}

fn word(text: &str) -> Option<Name> {
    Some(text.trim()).filter(|text| !text.is_empty()).map(Name::new)
}

impl DraftOperation {
    pub(super) fn word(&self, setting: Setting) -> Option<Name> {
        word(self.setting(setting))
    }

    /// What is wrong with a setting's text, if anything.
    pub(crate) fn flaw(&self, setting: Setting) -> Option<String> {
        let (what, check): (_, fn(&str) -> _) = match setting {
            Setting::Labels => return self.labels().err(),
            Setting::By => return self.by().err(),
            Setting::Role => ("role", check_role),
            Setting::Volume => ("volume's id", check_name),
            Setting::Id => ("id", check_name),
            Setting::Principal => ("principal", check_name),
            Setting::Profile => ("profile", check_name),
        };
        let is_needed = matches!(setting, Setting::Role | Setting::Volume);
        let text =
            Some(self.setting(setting).trim()).filter(|text| is_needed || !text.is_empty())?;
        check(text).err().map(|why| format!("In the {what}, {why}."))
    }

    /// A setting that has been checked as a link's reader would check it.
    fn checked(&self, setting: Setting) -> Result<Option<Name>, String> {
        self.flaw(setting).map_or(Ok(self.word(setting)), Err)
    }

    pub(super) fn labels(&self) -> Result<Vec<(Name, Name)>, String> {
        let labels =
            self.setting(Setting::Labels).split(',').filter(|label| !label.trim().is_empty());
        let pairs = labels
            .map(|label| label.split_once('=').map(|(key, value)| (key.trim(), value.trim())));
        let pairs: Vec<_> = pairs.collect::<Option<_>>().ok_or("A label is written key=value.")?;
        check_labels(&pairs).map_err(|why| format!("In the labels, {why}."))?;
        Ok(pairs.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }

    fn by(&self) -> Result<Scalar, String> {
        let value = Column::scalar("disk".into())
            .read(self.setting(Setting::By))
            .map_err(|error| format!("In the change, {error}."))?;
        Ok(value.map_or(Scalar::ZERO, |value| value.quantity()))
    }

    pub(crate) fn spec(&self, source: &Source) -> Result<OperationSpec, String> {
        let id = self.checked(Setting::Id)?;
        let first = self.parts.first().ok_or("A launch needs a task.")?;
        let name = if self.kind.is_launch() && id.is_none() {
            first.name()?
        } else {
            id.unwrap_or(self.name)
        };
        Ok(OperationSpec { name, has_id: id.is_some(), body: self.body(first, source)? })
    }

    fn body(&self, first: &Part, source: &Source) -> Result<OperationBody, String> {
        let input = first.selection()?;
        let single = || {
            Some(input.clone())
                .filter(|input| input.resources.len() == 1)
                .ok_or("Give exactly one amount here.")
        };
        let principal = match self.checked(Setting::Principal)? {
            same if same == source.principal => Principal::Framework,
            other => other.map_or(Principal::Omitted, Principal::Named),
        };
        Ok(match self.kind {
            OperationType::Reserve => {
                let role = self.checked(Setting::Role)?;
                OperationBody::Reserve {
                    input,
                    role: role.filter(|_| role != source.role()),
                    principal,
                    labels: self.labels()?,
                }
            }
            OperationType::Unreserve => OperationBody::Unreserve(input),
            OperationType::Create => {
                let volume = self.checked(Setting::Volume)?;
                OperationBody::Create { input, volume, principal, shared: self.shared }
            }
            OperationType::Destroy => OperationBody::Destroy(input),
            OperationType::GrowVolume => {
                OperationBody::Grow { volume: single()?, by: Addition::Amount(self.by()?) }
            }
            OperationType::ShrinkVolume => {
                OperationBody::Shrink { volume: single()?, by: self.by()? }
            }
            OperationType::CreateDisk => OperationBody::CreateDisk {
                source: single()?,
                target: self.target,
                profile: self.checked(Setting::Profile)?,
            },
            OperationType::DestroyDisk => OperationBody::DestroyDisk(single()?),
            OperationType::Launch if first.is_executor => {
                OperationBody::Launch(self.tasks(Some((first.name()?, input.resources)))?)
            }
            OperationType::Launch => OperationBody::Launch(self.tasks(None)?),
            OperationType::LaunchGroup => OperationBody::LaunchGroup {
                executor: first.name()?,
                resources: input,
                tasks: self.tasks(None)?,
            },
        })
    }

    fn tasks(&self, executor: Option<(Name, Vec<Resource>)>) -> Result<Vec<TaskSpec>, String> {
        let task = |part: &Part| {
            Ok(TaskSpec {
                id: part.name()?,
                resources: part.selection()?,
                agent: None,
                executor: executor.clone(),
                defect: None,
            })
        };
        self.parts.iter().filter(|part| !part.is_executor).map(task).collect()
    }

    /// The form for an operation, as nearly as the form can say it.
    pub(super) fn showing(operation: &Operation, source: &Source) -> Self {
        let mut draft = Self::blank(operation.operation_type(), operation.name, source);
        let text = |name: Option<Name>| name.map_or("", Name::as_str);
        let size = |amount: Scalar| Column::scalar("disk".into()).show(&Value::Scalar(amount));
        draft.set(Setting::Id, text(operation.id()));
        let mut input = operation.resources();
        match &operation.kind {
            OperationKind::Reserve(list) => {
                if let Some(Reservation::Dynamic { role, principal, labels, .. }) =
                    list.first().and_then(|r| r.reservations.last())
                {
                    draft.set(Setting::Role, role.as_str());
                    draft.set(Setting::Principal, text(*principal));
                    draft.set(
                        Setting::Labels,
                        labels
                            .iter()
                            .map(|(key, value)| format!("{key}={value}"))
                            .collect::<Vec<_>>()
                            .join(","),
                    );
                    draft.shows_options = (Some(*role), *principal)
                        != (source.role(), source.principal)
                        || !labels.is_empty();
                }
                input = list.iter().map(Resource::popped).collect();
            }
            OperationKind::Create(list) => {
                if let Some(volume) = list.first().and_then(|disk| disk.volume) {
                    draft.set(Setting::Volume, volume.id.as_str());
                    draft.set(Setting::Principal, text(volume.principal));
                    (draft.shared, draft.shows_options) =
                        (volume.shared, volume.shared || volume.principal != source.principal);
                }
                input = list.iter().map(Resource::bare).collect();
            }
            OperationKind::GrowVolume { addition, .. } => {
                draft.set(Setting::By, size(addition.quantity()));
                input.truncate(1);
            }
            OperationKind::ShrinkVolume { subtract, .. } => draft.set(Setting::By, size(*subtract)),
            OperationKind::CreateDisk { target, profile, .. } => {
                draft.target = *target;
                draft.set(Setting::Profile, text(*profile));
            }
            _ => {}
        }
        let executor = match &operation.kind {
            OperationKind::LaunchGroup { executor, .. } => Some(executor),
            _ => operation.tasks().first().and_then(|task| task.executor.as_ref()),
        };
        draft
            .parts
            .extend(executor.map(|executor| Part::new(&executor.id, true, &executor.resources)));
        draft.parts.extend(
            operation.tasks().iter().map(|task| Part::new(&task.id, false, &task.resources)),
        );
        if draft.parts.is_empty() {
            draft.parts.push(Part::new("", false, &input));
        }
        draft
    }
}
