//! Text fields, checkboxes and lists to choose from.

use web_sys::{HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::Icon;

/// What the field or text area holds after this event.
pub(crate) fn typed_text(event: InputEvent) -> String {
    let of_area = || event.target_dyn_into::<HtmlTextAreaElement>().map(|area| area.value());
    let of_field = event.target_dyn_into::<HtmlInputElement>().map(|field| field.value());
    of_field.or_else(of_area).unwrap_or_default()
}

#[derive(PartialEq, Properties)]
pub(crate) struct TextFieldProps {
    /// Shown to its left.
    #[prop_or_default]
    pub(crate) label: Option<AttrValue>,
    /// Only read out, for a field that has no label.
    #[prop_or_default]
    pub(crate) name: Option<AttrValue>,
    #[prop_or_default]
    pub(crate) class: &'static str,
    pub(crate) value: AttrValue,
    #[prop_or_default]
    pub(crate) placeholder: &'static str,
    /// A phone then offers its keys for numbers.
    #[prop_or_default]
    pub(crate) is_number: bool,
    #[prop_or_default]
    pub(crate) is_faulty: bool,
    pub(crate) on_input: Callback<String>,
}

#[component]
pub(crate) fn TextField(props: &TextFieldProps) -> Html {
    let field = html! {
        <input class={classes!("field", props.class)} aria-label={props.name.clone()}
            value={&props.value} placeholder={props.placeholder}
            inputmode={props.is_number.then_some("decimal")}
            aria-invalid={props.is_faulty.then_some("true")}
            autocomplete="off" autocapitalize="off" spellcheck="false"
            oninput={props.on_input.reform(typed_text)} />
    };
    match &props.label {
        Some(label) => html! { <label class="setting"><span>{ label }</span>{ field }</label> },
        None => field,
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct CheckboxProps {
    pub(crate) label: AttrValue,
    pub(crate) checked: bool,
    #[prop_or_default]
    pub(crate) disabled: bool,
    pub(crate) on_toggle: Callback<()>,
}

#[component]
pub(crate) fn Checkbox(
    CheckboxProps { label, checked, disabled, on_toggle }: &CheckboxProps,
) -> Html {
    html! {
        <label class="check">
            <input type="checkbox" checked={*checked} disabled={*disabled}
                onchange={on_toggle.reform(|_| ())} />
            { label }
        </label>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct SelectProps {
    pub(crate) name: AttrValue,
    #[prop_or("field")]
    pub(crate) class: &'static str,
    pub(crate) options: Vec<String>,
    pub(crate) selected: Option<usize>,
    pub(crate) on_pick: Callback<usize>,
    /// What it shows, in place of the selected option's words.
    #[prop_or_default]
    pub(crate) shown: Option<Html>,
}

/// A native `select` that lies unseen over what is drawn.
#[component]
pub(crate) fn Select(props: &SelectProps) -> Html {
    let (node, redraw) = (use_node_ref(), use_force_update());
    // A `select` keeps what the user last chose, even if that choice was not taken.
    use_effect({
        let (node, index) = (node.clone(), props.selected.map_or(-1, |index| index as i32));
        move || {
            if let Some(select) = node.cast::<HtmlSelectElement>()
                && select.selected_index() != index
            {
                select.set_selected_index(index);
            }
        }
    });
    let on_pick = props.on_pick.clone();
    let onchange = move |event: Event| {
        let index = event.target_unchecked_into::<HtmlSelectElement>().selected_index();
        usize::try_from(index).into_iter().for_each(|index| on_pick.emit(index));
        redraw.force_update();
    };
    let words = || props.selected.and_then(|at| props.options.get(at)).map(Html::from);
    html! {
        <span class={classes!("select", props.class)}>
            <select ref={node} aria-label={&props.name} {onchange}>
                { for props.options.iter().map(|option| html! { <option>{ option }</option> }) }
            </select>
            <span aria-hidden="true">{ props.shown.clone().or_else(words) }</span>
            { Icon::DOWN.small() }
        </span>
    }
}
