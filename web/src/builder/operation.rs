//! One operation of the builder.

use std::rc::Rc;

use offerlab_explain::story::OperationPreview;
use offerlab_model::OperationType;
use offerlab_resources::Resources;
use yew::prelude::*;

use super::draft::{DraftOperation, Edit, OperationEdit, Part, Setting};
use super::ledger::Grid;
use super::offer::warning;
use super::{part, settings};
use crate::ui::{Button, Icon, IconButton, Select, notice};

/// All that the form of an operation draws.
#[derive(PartialEq)]
pub(super) struct Shown {
    pub(super) index: usize,
    pub(super) is_alone: bool,
    pub(super) operation: DraftOperation,
    pub(super) grid: Rc<Grid>,
    /// Why its fields cannot be read.
    pub(super) flaw: Option<String>,
    /// What is left before it, and what the engine says of it.
    pub(super) preview: Option<(Resources, OperationPreview)>,
}

impl Shown {
    /// A launch of one task has that task's id in its header.
    pub(super) fn only_task(&self) -> Option<&Part> {
        match &self.operation.parts[..] {
            [task] if self.operation.kind == OperationType::Launch => Some(task),
            _ => None,
        }
    }
}

pub(super) type OnEdit = Callback<OperationEdit>;

/// A callback that makes this edit, whatever the event.
pub(super) fn making<E: 'static>(on_edit: &OnEdit, edit: OperationEdit) -> Callback<E> {
    on_edit.reform(move |_| edit.clone())
}

#[derive(PartialEq, Properties)]
pub(super) struct OperationFormProps {
    pub(super) shown: Rc<Shown>,
    pub(super) on_edit: Callback<Edit>,
}

#[component]
pub(super) fn OperationForm(
    OperationFormProps { shown, on_edit: on_any_edit }: &OperationFormProps,
) -> Html {
    let Shown { index, ref operation, ref grid, .. } = **shown;
    let (number, on_edit) =
        (index + 1, on_any_edit.reform(move |edit| Edit::Operation(index, edit)));
    let (arrow, direction) = if index == 0 { (Icon::LATER, "down") } else { (Icon::EARLIER, "up") };
    let reorder = on_any_edit
        .reform(move |_| Edit::Operation(index.saturating_sub(1), OperationEdit::MoveDown));
    let kinds = grid.operation_types;
    let verdict = match &shown.flaw {
        Some(flaw) => Some(notice("This cannot be sent as it is.", flaw, None)),
        None => shown.preview.as_ref().and_then(|(_, preview)| preview.notice.as_ref()).map(|it| {
            let split = || html! { <Button class="btn sm" onclick={making(&on_edit, OperationEdit::Split)}>{ "Split it by owner" }</Button> };
            warning(it, it.mixes_owners.then(split))
        }),
    };
    html! {
        <li class="op" aria-label={format!("Operation {number}")}>
            <div class="op-head">
                <IconButton icon={arrow} name={format!("Move operation {number} {direction}")}
                    disabled={shown.is_alone} onclick={reorder} />
                <span class="muted">{ number }</span>
                <Select class="kind" name={format!("Type of operation {number}")}
                    options={kinds.iter().map(ToString::to_string).collect::<Vec<_>>()}
                    selected={kinds.iter().position(|&kind| kind == operation.kind)}
                    shown={html! { <code>{ operation.kind.as_str() }</code> }}
                    on_pick={on_edit.reform(move |at: usize| OperationEdit::Kind(kinds[at]))} />
                if let Some(task) = shown.only_task() {
                    { part::id_field(0, task, &on_edit) }
                } else if operation.kind.is_launch() || grid.role.is_none() {
                    <span class="push" />
                } else {
                    { settings::field(operation, "id", Setting::Id, "none", &on_edit) }
                }
                <IconButton icon={Icon::MORE} name={format!("Options of operation {number}")}
                    onclick={making(&on_edit, OperationEdit::ToggleOptions)} />
                <IconButton icon={Icon::CLOSE} name={format!("Remove operation {number}")}
                    onclick={making(&on_edit, OperationEdit::Remove)} />
            </div>
            <div>{ for (0..operation.parts.len()).map(|at| part::amounts(shown, at, &on_edit)) }</div>
            { settings::all(operation, &on_edit) }
            if let Some((before, preview)) = &shown.preview {
                <div class="left-over">{ grid.remainder(before, &preview.left) }</div>
            }
            <div role="status">{ verdict }</div>
        </li>
    }
}
