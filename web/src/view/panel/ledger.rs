//! The builder's one ledger: its columns line up from the offer to the last remainder.

use offerlab_explain::story::OperationPreview;
use offerlab_resources::{Name, Resource, Resources};
use yew::prelude::*;

use crate::draft::{Column, Pool, Source};
use crate::view::View;
use crate::view::icon::Icon;
use crate::view::markup::{Attributes, div, group, list, span, tag, text};

pub(super) struct Grid<'a> {
    pub(super) source: &'a Source,
    /// Three columns fit side by side, or two wide ones. The rest continue in blocks below.
    pub(super) blocks: Vec<Vec<Column>>,
    /// Who owns what no provider does.
    agent: &'static str,
    /// Every pool that is on offer or that an operation makes.
    pub(super) pools: Vec<Pool>,
}

impl View<'_> {
    pub(super) fn grid<'a>(&self, source: &'a Source, previews: &[OperationPreview]) -> Grid<'a> {
        let offered = self.draft.offered();
        let mut pools =
            Pool::all(offered.iter().chain(previews.iter().flat_map(|preview| &preview.left)));
        for operation in &self.draft.operations {
            let in_use =
                operation.parts.iter().flat_map(|part| &part.lines).map(|line| line.pool.clone());
            for pool in in_use.chain(operation.product()) {
                if !pools.contains(&pool) {
                    pools.push(pool);
                }
            }
        }
        let (wide, plain): (Vec<_>, Vec<_>) =
            self.draft.columns(&self.state.run).into_iter().partition(|column| column.is_wide());
        let blocks = plain.chunks(3).chain(wide.chunks(2)).map(<[Column]>::to_vec).collect();
        let one_agent = self.draft.sources.iter().all(|other| other.agent == source.agent);
        Grid {
            source,
            blocks,
            agent: if one_agent { source.agent.as_str() } else { "several" },
            pools,
        }
    }
}

impl Grid<'_> {
    pub(super) fn label(&self, pool: &Pool) -> String {
        pool.label(self.source.role(), self.source.principal)
    }

    pub(super) fn owner(&self, column: Column) -> &'static str {
        column.provider.map_or(self.agent, Name::as_str)
    }

    /// One row of a block: a label, and a cell for each column.
    pub(super) fn row(
        &self,
        columns: &[Column],
        label: Html,
        cell: &dyn Fn(Column) -> Html,
    ) -> Html {
        let class = if columns.iter().any(|column| column.is_wide()) {
            "ledger-row wide"
        } else {
            "ledger-row"
        };
        div(class, &[label, list(columns.iter().copied().map(cell))])
    }

    /// What each column is. Its owner is named too, unless `brief` and the offer's table is enough.
    pub(super) fn headings(&self, columns: &[Column], corner: Html, brief: bool) -> Html {
        self.row(columns, corner, &|column| {
            let disk =
                column.source.and_then(|disk| disk.id).map_or(String::new(), |id| format!("{id} "));
            let detail = if brief && self.blocks.len() == 1 {
                String::new()
            } else {
                format!("{disk}of {}", self.owner(column))
            };
            tag("span", "unit", &[text(&column.heading()), tag("small", "", &[text(&detail)])])
        })
    }

    /// With `before`, it is a remainder: it has no headings, and marks what changed.
    pub(super) fn amounts(
        &self,
        now: &Resources,
        before: Option<&Resources>,
        falsely: &Resources,
    ) -> Html {
        let pools = Pool::all(before.into_iter().flatten().chain(now));
        let is_split = self.blocks.len() > 1;
        let mut rows = Vec::new();
        for columns in &self.blocks {
            rows.extend(
                (before.is_none() || is_split).then(|| self.headings(columns, span("", ""), false)),
            );
            for pool in &pools {
                let cell = |column: Column| {
                    let amount = find(now, pool, column);
                    let figure =
                        amount.map_or("0".to_owned(), |resource| column.show(&resource.value));
                    match find(falsely, pool, column) {
                        Some(_) => tag("span", "warn", &[Icon::WARN.small(), text(&figure)])
                            .attr("title", "Its owner does not have this"),
                        None if before
                            .is_some_and(|before| find(before, pool, column) != amount) =>
                        {
                            span("changed", &figure)
                        }
                        None => span("", &figure),
                    }
                };
                let label =
                    format!("{}{}", self.label(pool), if before.is_some() { " left" } else { "" });
                rows.push(self.row(columns, span("", &label), &cell));
            }
        }
        group("ledger", rows)
    }
}

fn find<'a>(resources: &'a Resources, pool: &Pool, column: Column) -> Option<&'a Resource> {
    resources.iter().find(|resource| Column::of(resource) == column && Pool::of(resource) == *pool)
}
