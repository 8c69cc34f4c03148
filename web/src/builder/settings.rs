//! An operation's fields other than its amounts.

use offerlab_model::OperationType;
use offerlab_resources::DiskType;
use yew::prelude::*;

use super::draft::{DraftOperation, OperationEdit, Setting};
use super::operation::{OnEdit, making};
use crate::ui::{Button, Checkbox, Icon, Select, TextField};

pub(super) fn field(
    operation: &DraftOperation,
    label: &'static str,
    setting: Setting,
    placeholder: &'static str,
    on_edit: &OnEdit,
) -> Html {
    html! {
        <TextField {label} class="id" value={operation.setting(setting).to_owned()} {placeholder}
            is_number={setting == Setting::By} is_faulty={operation.flaw(setting).is_some()}
            on_input={on_edit.reform(move |text| OperationEdit::Set(setting, text))} />
    }
}

/// What the operation cannot do without, and then what its options button reveals.
pub(super) fn all(operation: &DraftOperation, on_edit: &OnEdit) -> Html {
    use OperationType::*;
    let field =
        |label, setting, placeholder| field(operation, label, setting, placeholder, on_edit);
    let needed = match operation.kind {
        Create => vec![field("Volume id", Setting::Volume, "")],
        GrowVolume | ShrinkVolume => vec![field("By GB", Setting::By, "0")],
        CreateDisk => {
            vec![target(operation, on_edit), field("Target profile", Setting::Profile, "none")]
        }
        LaunchGroup => vec![more_parts(operation, on_edit)],
        _ => Vec::new(),
    };
    let principal = || field("Principal", Setting::Principal, "none");
    let id = || field("Operation id", Setting::Id, "none");
    let options = match operation.kind {
        _ if !operation.shows_options => Vec::new(),
        Reserve => vec![
            field("Role", Setting::Role, ""),
            principal(),
            field("Labels", Setting::Labels, "key=value"),
        ],
        Create => {
            let on_toggle = making(on_edit, OperationEdit::ToggleShared);
            vec![
                principal(),
                html! { <Checkbox label="Shared" checked={operation.shared} {on_toggle} /> },
            ]
        }
        Launch => vec![more_parts(operation, on_edit), id()],
        LaunchGroup => vec![id()],
        _ => Vec::new(),
    };
    html! { <div class="settings">{ for needed }{ for options }</div> }
}

fn more_parts(operation: &DraftOperation, on_edit: &OnEdit) -> Html {
    html! {
        <div class="row">
            <Button class="btn sm" onclick={making(on_edit, OperationEdit::AddTask)}>{ Icon::PLUS.with("Task") }</Button>
            if !operation.parts.iter().any(|part| part.is_executor) {
                <Button class="btn sm" onclick={making(on_edit, OperationEdit::AddExecutor)}>
                    { Icon::PLUS.with("Custom executor") }
                </Button>
            }
        </div>
    }
}

fn target(operation: &DraftOperation, on_edit: &OnEdit) -> Html {
    html! {
        <div class="setting">
            <span>{ "Target type" }</span>
            <Select name="Target type" options={DiskType::ALL.map(|kind| kind.as_str().to_owned()).to_vec()}
                selected={DiskType::ALL.iter().position(|&kind| kind == operation.target)}
                on_pick={on_edit.reform(|at: usize| OperationEdit::Target(DiskType::ALL[at]))} />
        </div>
    }
}
