//! Buttons.

use yew::prelude::*;

use super::Icon;

/// The class that makes a button the one filled button of the screen, or else outlines it.
pub(crate) fn filled_if(is_suggested: bool) -> &'static str {
    if is_suggested { "next" } else { "action" }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ButtonProps {
    #[prop_or_else(|| classes!("btn"))]
    pub(crate) class: Classes,
    /// Read out in place of its content, and shown as its tooltip.
    #[prop_or_default]
    pub(crate) name: Option<AttrValue>,
    #[prop_or_default]
    pub(crate) disabled: bool,
    #[prop_or_default]
    pub(crate) opens_dialog: bool,
    /// Whether people press it in quick succession. Other buttons ignore a double click's second half.
    #[prop_or_default]
    pub(crate) repeats: bool,
    pub(crate) onclick: Callback<MouseEvent>,
    pub(crate) children: Html,
}

#[component]
pub(crate) fn Button(props: &ButtonProps) -> Html {
    html! {
        <button type="button" class={props.class.clone()} disabled={props.disabled}
            aria-label={props.name.clone()} title={props.name.clone()}
            aria-haspopup={props.opens_dialog.then_some("dialog")}
            data-repeats={props.repeats.then_some("")} onclick={&props.onclick}>
            { props.children.clone() }
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct IconButtonProps {
    pub(crate) icon: Icon,
    pub(crate) name: AttrValue,
    #[prop_or_default]
    pub(crate) disabled: bool,
    pub(crate) onclick: Callback<MouseEvent>,
}

#[component]
pub(crate) fn IconButton(
    IconButtonProps { icon, name, disabled, onclick }: &IconButtonProps,
) -> Html {
    html! {
        <button type="button" class="btn quiet icon sm" aria-label={name} title={name}
            disabled={*disabled} {onclick}>
            { icon.html() }
        </button>
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct ToggleProps {
    pub(crate) pressed: bool,
    #[prop_or_default]
    pub(crate) title: Option<AttrValue>,
    pub(crate) onclick: Callback<MouseEvent>,
    pub(crate) children: Html,
}

/// One of a row of buttons, of which one is in force.
#[component]
pub(crate) fn Toggle(ToggleProps { pressed, title, onclick, children }: &ToggleProps) -> Html {
    html! {
        <button type="button" aria-pressed={pressed.to_string()} title={title.clone()} {onclick}>
            { children.clone() }
        </button>
    }
}
