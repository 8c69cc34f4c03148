//! The builder's one ledger: its columns line up from the offer to the last remainder.

use offerlab_explain::story::OperationPreview;
use offerlab_resources::{Resource, Resources};
use yew::prelude::*;

use crate::draft::{Column, Pool, Source};
use crate::view::View;
use crate::view::icon::Icon;
use crate::view::markup::{Attributes, group, span, tag, text};

/// More columns than this continue in another block below.
pub(super) const COLUMNS_PER_BLOCK: usize = 3;

pub(super) struct Grid<'a> {
    pub(super) source: &'a Source,
    pub(super) columns: Vec<Column>,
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
        Grid { source, columns: self.draft.columns(&self.state.run), pools }
    }
}

impl Grid<'_> {
    pub(super) fn label(&self, pool: &Pool) -> String {
        pool.label(self.source.role(), self.source.principal)
    }

    /// A block's first row: what each column is, and who owns it.
    pub(super) fn headings(&self, columns: &[Column], corner: Html) -> Html {
        let heading = |column: &Column| {
            let owner = column.provider.unwrap_or(self.source.agent);
            tag(
                "span",
                "unit",
                &[span("", &column.heading()), tag("small", "", &[text(&format!("of {owner}"))])],
            )
            .attr("title", &format!("{}, owned by {owner}", column.heading()))
        };
        group("ledger-row", [corner].into_iter().chain(columns.iter().map(heading)))
    }

    /// With `before`, it is a remainder: it has no headings, and marks what changed.
    pub(super) fn amounts(
        &self,
        now: &Resources,
        before: Option<&Resources>,
        falsely: &Resources,
    ) -> Html {
        let pools = Pool::all(before.into_iter().flatten().chain(now));
        let is_split = self.columns.len() > COLUMNS_PER_BLOCK;
        let mut rows = Vec::new();
        for columns in self.columns.chunks(COLUMNS_PER_BLOCK) {
            rows.extend(
                (before.is_none() || is_split).then(|| self.headings(columns, span("", ""))),
            );
            for pool in &pools {
                let cell = |&column: &Column| {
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
                rows.push(group(
                    "ledger-row",
                    [span("", &label)].into_iter().chain(columns.iter().map(cell)),
                ));
            }
        }
        group("ledger", rows)
    }
}

fn find<'a>(resources: &'a Resources, pool: &Pool, column: Column) -> Option<&'a Resource> {
    resources.iter().find(|resource| Column::of(resource) == column && Pool::of(resource) == *pool)
}
