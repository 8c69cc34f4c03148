//! The ACCEPT that the builder holds, as it was typed.

mod edit;
mod pool;
mod source;
mod spec;
mod suggest;

use offerlab_model::OperationType;
use offerlab_resources::{DiskType, Name, Resource};
use serde::{Deserialize, Serialize};

pub(crate) use edit::{Edit, OperationEdit, Setting};
pub(crate) use pool::Pool;
pub(crate) use source::{Party, Source, Standing};

use crate::run::Column;

#[derive(Clone, PartialEq)]
pub(crate) struct Draft {
    /// The offers to accept. The first gives the framework, the role and the agent.
    pub(crate) sources: Vec<Source>,
    pub(crate) operations: Vec<DraftOperation>,
    /// The filter, in seconds.
    pub(crate) refuse: String,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct DraftOperation {
    #[serde(with = "type_by_name")]
    pub(crate) kind: OperationType,
    /// What the run calls it if it is sent without an id.
    pub(crate) name: Name,
    /// One for a conversion. For a launch, an executor if there is one, and then the tasks.
    pub(crate) parts: Vec<Part>,
    /// By [`Setting`].
    settings: [String; Setting::COUNT],
    pub(crate) shared: bool,
    pub(crate) target: DiskType,
    pub(crate) shows_options: bool,
    /// What it held under the types that it had before, for when one is chosen again.
    as_other_kinds: Vec<DraftOperation>,
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Part {
    pub(crate) id: String,
    pub(crate) is_executor: bool,
    pub(crate) lines: Vec<Line>,
}

/// The amounts that are taken from one pool.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(crate) struct Line {
    pub(crate) pool: Pool,
    pub(crate) amounts: Vec<(Column, String)>,
}

impl DraftOperation {
    pub(crate) fn setting(&self, setting: Setting) -> &str {
        &self.settings[setting as usize]
    }

    fn set(&mut self, setting: Setting, text: impl Into<String>) {
        self.settings[setting as usize] = text.into();
    }

    fn lines_mut(&mut self) -> impl Iterator<Item = &mut Line> {
        self.parts.iter_mut().flat_map(|part| &mut part.lines)
    }
}

impl Part {
    fn new(id: &str, is_executor: bool, resources: &[Resource]) -> Self {
        let mut lines: Vec<Line> = Vec::new();
        for resource in resources {
            let (pool, column) = (Pool::of(resource), Column::of(resource));
            let amount = (column, column.show(&resource.value));
            match lines.iter_mut().find(|line| line.pool == pool && line.amount(column).is_empty())
            {
                Some(line) => line.amounts.push(amount),
                None => lines.push(Line { pool, amounts: vec![amount] }),
            }
        }
        if lines.is_empty() {
            lines.push(Line { pool: Pool::default(), amounts: Vec::new() });
        }
        Self { id: id.to_owned(), is_executor, lines }
    }
}

impl Line {
    pub(crate) fn amount(&self, column: Column) -> &str {
        self.amounts.iter().find(|(own, _)| *own == column).map_or("", |(_, text)| text)
    }
}

/// The model has no serde, so an operation's type is kept by its name.
mod type_by_name {
    use offerlab_model::OperationType;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub(super) fn serialize<S: Serializer>(kind: &OperationType, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(kind.as_str())
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(
        from: D,
    ) -> Result<OperationType, D::Error> {
        OperationType::from_name(&String::deserialize(from)?)
            .ok_or_else(|| Error::custom("no such type"))
    }
}
