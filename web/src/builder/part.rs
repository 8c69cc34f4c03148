//! The amounts that an operation, a task or an executor takes.

use offerlab_model::OperationType;
use offerlab_resources::Resource;
use yew::prelude::*;

use super::draft::{Line, OperationEdit, Part, Pool, Setting};
use super::ledger::row;
use super::operation::{OnEdit, Shown, making};
use crate::run::Column;
use crate::ui::{Button, Icon, IconButton, Select, TextField};

pub(super) fn id_field(at: usize, part: &Part, on_edit: &OnEdit) -> Html {
    html! {
        <TextField label={if part.is_executor { "executor" } else { "task" }} class="id"
            value={part.id.clone()} is_faulty={part.name().is_err()}
            on_input={on_edit.reform(move |id| OperationEdit::NamePart(at, id))} />
    }
}

pub(super) fn amounts(shown: &Shown, at: usize, on_edit: &OnEdit) -> Html {
    let (Shown { operation, grid, .. }, part) = (shown, &shown.operation.parts[at]);
    let can_go = match part.is_executor {
        true => operation.kind == OperationType::Launch,
        false => operation.parts.iter().filter(|part| !part.is_executor).count() > 1,
    };
    let unused = grid.pools.iter().find(|&pool| part.lines.iter().all(|line| line.pool != *pool));
    let add_line = unused.filter(|_| operation.kind.is_launch() || operation.shows_options).map(|pool| {
        let onclick = making(on_edit, OperationEdit::AddLine(at, pool.clone()));
        html! { <Button class="link small" {onclick}>{ format!("+ {}", grid.label(pool)) }</Button> }
    });
    let role = (operation.kind == OperationType::Reserve).then(
        || html! { <span>{ format!("For role {}", operation.setting(Setting::Role)) }</span> },
    );
    let mut corner = add_line.or(role);
    let blocks = grid.blocks.iter().map(|columns| {
        let lines = (0..part.lines.len()).map(|number| {
            let cell = |column| cell(shown, (at, number), column, on_edit);
            row(columns, pool_select(shown, (at, number), on_edit), &cell)
        });
        html! { <>{ grid.headings(columns, corner.take(), true) }{ for lines }</> }
    });
    html! {
        <div class="part">
            if operation.kind.is_launch() && shown.only_task().is_none() {
                <div class="part-head">
                    { id_field(at, part, on_edit) }
                    if can_go {
                        <IconButton icon={Icon::CLOSE} name={format!("Remove {}", part.id)}
                            onclick={making(on_edit, OperationEdit::RemovePart(at))} />
                    }
                </div>
            }
            <div class="ledger">{ for blocks }</div>
        </div>
    }
}

fn pool_select(shown: &Shown, (at, number): (usize, usize), on_edit: &OnEdit) -> Html {
    let (grid, lines) = (shown.grid.clone(), &shown.operation.parts[at].lines);
    let own = &lines[number].pool;
    let remove = (lines.len() > 1).then(|| "Remove this line".to_owned());
    let options: Vec<_> = grid.pools.iter().map(|pool| grid.label(pool)).chain(remove).collect();
    let selected = grid.pools.iter().position(|pool| pool == own);
    let words = match grid.label(own) {
        plain if !plain.contains(' ') => format!("From {}", plain.to_ascii_lowercase()),
        detailed => detailed,
    };
    let on_pick = on_edit.reform(move |picked: usize| match grid.pools.get(picked) {
        Some(pool) => OperationEdit::Pool(at, number, pool.clone()),
        None => OperationEdit::RemoveLine(at, number),
    });
    let name = format!("What line {} of operation {} takes from", number + 1, shown.index + 1);
    html! { <Select class="source" {name} {options} {selected} {on_pick} shown={Html::from(words)} /> }
}

fn cell(shown: &Shown, (at, number): (usize, usize), column: Column, on_edit: &OnEdit) -> Html {
    let line @ Line { pool, .. } = &shown.operation.parts[at].lines[number];
    let value = line.amount(column);
    let is_blamed = |culprit: &Resource| {
        let is_only_line = shown.operation.parts.iter().all(|part| part.lines.len() == 1);
        Column::of(culprit) == column
            && !value.is_empty()
            && (is_only_line || Pool::of(culprit) == *pool)
    };
    let culprit =
        shown.preview.as_ref().and_then(|(_, preview)| preview.notice.as_ref()?.culprit.as_ref());
    html! {
        <TextField name={format!("{} {} of {}", shown.grid.label(pool), column.heading(), shown.grid.owner(column))}
            class={if culprit.is_some_and(is_blamed) { "bad" } else { "" }} value={value.to_owned()}
            placeholder={if column.is_scalar() { "0" } else { "none" }}
            is_number={column.is_scalar()} is_faulty={column.read(value).is_err()}
            on_input={on_edit.reform(move |text| OperationEdit::Amount(at, number, column, text))} />
    }
}
