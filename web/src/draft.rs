//! The ACCEPT that the builder holds, as it was typed.

mod edit;
mod grid;
mod source;
mod spec;
mod suggest;

use offerlab_model::OperationType;
use offerlab_resources::{DiskType, Name, Resource};

pub(crate) use edit::{Edit, OperationEdit, Setting};
pub(crate) use grid::{Column, Pool};
pub(crate) use source::{Source, Standing};

#[derive(Clone)]
pub(crate) struct Draft {
    /// The offers to accept. The first gives the framework, the role and the agent.
    pub(crate) sources: Vec<Source>,
    pub(crate) operations: Vec<DraftOperation>,
    /// The filter, in seconds.
    pub(crate) refuse: String,
    /// It is, unedited, the ACCEPT that this branch sends next.
    pub(crate) is_recorded: bool,
    pub(crate) is_edited: bool,
    /// The forms that were filled in for other frameworks, roles or agents.
    put_aside: Vec<Draft>,
}

#[derive(Clone)]
pub(crate) struct DraftOperation {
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
}

#[derive(Clone)]
pub(crate) struct Part {
    pub(crate) id: String,
    pub(crate) is_executor: bool,
    pub(crate) lines: Vec<Line>,
}

/// The amounts that are taken from one pool.
#[derive(Clone)]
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

/// The first of `stem1`, `stem2` and so on that is not taken.
pub(crate) fn unused(stem: &str, is_taken: &dyn Fn(&str) -> bool) -> Name {
    Name::new(
        &(1..)
            .map(|number: u32| format!("{stem}{number}"))
            .find(|name| !is_taken(name))
            .unwrap_or_default(),
    )
}
