//! The builder's one ledger: its columns line up from the offer to the last remainder.

use offerlab_explain::story::OperationPreview;
use offerlab_model::OperationType;
use offerlab_resources::{Name, Resource, Resources};
use offerlab_scenario::Run;
use yew::prelude::*;

use super::draft::{Draft, Pool};
use crate::run::Column;
use crate::ui::Icon;

#[derive(PartialEq)]
pub(super) struct Grid {
    /// Three columns fit side by side, or two wide ones. The rest continue in blocks below.
    pub(super) blocks: Vec<Vec<Column>>,
    /// Every pool that is on offer or that an operation makes.
    pub(super) pools: Vec<Pool>,
    pub(super) operation_types: &'static [OperationType],
    /// An operator has none.
    pub(super) role: Option<Name>,
    principal: Option<Name>,
    /// Who owns what no provider does.
    agent: &'static str,
}

impl Grid {
    pub(super) fn new(draft: &Draft, previews: &[OperationPreview], run: &Run) -> Self {
        let (source, offered) = (&draft.sources[0], draft.offered());
        let mut pools = Pool::all(offered.iter().chain(previews.iter().flat_map(|it| &it.left)));
        for operation in &draft.operations {
            let in_use =
                operation.parts.iter().flat_map(|part| &part.lines).map(|line| line.pool.clone());
            for pool in in_use.chain(operation.product()) {
                if !pools.contains(&pool) {
                    pools.push(pool);
                }
            }
        }
        let (wide, plain): (Vec<_>, Vec<_>) =
            draft.columns(run).into_iter().partition(|column| column.is_wide());
        let is_one_agent = draft.sources.iter().all(|other| other.agent == source.agent);
        Self {
            blocks: plain.chunks(3).chain(wide.chunks(2)).map(<[Column]>::to_vec).collect(),
            pools,
            operation_types: source.operation_types(),
            role: source.role(),
            principal: source.principal,
            agent: if is_one_agent { source.agent.as_str() } else { "several" },
        }
    }

    pub(super) fn label(&self, pool: &Pool) -> String {
        pool.label(self.role, self.principal)
    }

    pub(super) fn owner(&self, column: Column) -> &'static str {
        column.provider.map_or(self.agent, Name::as_str)
    }

    /// What each column is. Its owner is named too, unless `is_brief` and the offer's table is enough.
    pub(super) fn headings(
        &self,
        columns: &[Column],
        corner: Option<Html>,
        is_brief: bool,
    ) -> Html {
        row(columns, corner.unwrap_or_else(|| html! { <span /> }), &|column| {
            let disk =
                column.source.and_then(|disk| disk.id).map_or(String::new(), |id| format!("{id} "));
            let owner = (!is_brief || self.blocks.len() > 1)
                .then(|| format!("{disk}of {}", self.owner(column)));
            html! { <span class="unit" title={owner.clone()}>{ column.heading() }<small>{ owner }</small></span> }
        })
    }

    pub(super) fn offered(&self, resources: &Resources, falsely: &Resources) -> Html {
        self.table(&Pool::all(resources.iter()), None, &|pool, column| {
            let figure = figure(resources, pool, column);
            match find(falsely, pool, column) {
                Some(_) => html! { <span class="warn" title="Its owner does not have this">{ Icon::WARN.small() }{ figure }</span> },
                None => html! { <span>{ figure }</span> },
            }
        })
    }

    /// What an operation leaves, with its changes marked.
    pub(super) fn remainder(&self, before: &Resources, left: &Resources) -> Html {
        self.table(&Pool::all(before.iter().chain(left)), Some(" left"), &|pool, column| {
            let is_changed = find(before, pool, column) != find(left, pool, column);
            html! { <span class={is_changed.then_some("changed")}>{ figure(left, pool, column) }</span> }
        })
    }

    /// With a `suffix` for its labels, it follows a table whose headings serve for it too.
    fn table(
        &self,
        pools: &[Pool],
        suffix: Option<&str>,
        cell: &dyn Fn(&Pool, Column) -> Html,
    ) -> Html {
        let block = |columns: &Vec<Column>| {
            let rows = pools.iter().map(|pool| {
                let label = self.label(pool) + suffix.unwrap_or_default();
                row(columns, html! { <span title={label.clone()}>{ label }</span> }, &|column| {
                    cell(pool, column)
                })
            });
            let has_headings = suffix.is_none() || self.blocks.len() > 1;
            html! { <>{ has_headings.then(|| self.headings(columns, None, false)) }{ for rows }</> }
        };
        html! { <div class="ledger">{ for self.blocks.iter().map(block) }</div> }
    }
}

/// One row of a block: a label, and a cell for each column.
pub(super) fn row(columns: &[Column], label: Html, cell: &dyn Fn(Column) -> Html) -> Html {
    let class = match columns.len() {
        _ if columns.iter().any(|column| column.is_wide()) => "ledger-row wide",
        3 => "ledger-row three",
        _ => "ledger-row",
    };
    html! { <div {class}>{ label }{ for columns.iter().copied().map(cell) }</div> }
}

fn figure(resources: &Resources, pool: &Pool, column: Column) -> String {
    find(resources, pool, column).map_or("0".to_owned(), |resource| column.show(&resource.value))
}

fn find<'a>(resources: &'a Resources, pool: &Pool, column: Column) -> Option<&'a Resource> {
    resources.iter().find(|resource| Column::of(resource) == column && Pool::of(resource) == *pool)
}
