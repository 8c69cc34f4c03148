//! Dialogs and menus. Each is a native `dialog`, which traps the focus and gives it back.

use gloo::utils::{body, document, document_element};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlDialogElement, HtmlElement};
use yew::prelude::*;

use super::{Button, Icon, browser, use_event};

/// The box of the control that something opens beside, in pixels of the window.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Anchor {
    left: i32,
    top: i32,
    bottom: i32,
}

impl Anchor {
    pub(crate) fn of(control: &Element) -> Self {
        let bounds = control.get_bounding_client_rect();
        Self {
            left: bounds.left() as i32,
            top: bounds.top() as i32,
            bottom: bounds.bottom() as i32,
        }
    }

    pub(crate) fn of_click(event: &MouseEvent) -> Option<Self> {
        browser::closest(event, "button").as_ref().map(Self::of)
    }

    pub(super) fn style(self) -> String {
        format!("--left:{}px;--top:{}px;--bottom:{}px", self.left, self.top, self.bottom)
    }

    pub(super) fn has_more_room_above(self) -> bool {
        self.top > document_element().client_height() - self.bottom
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct DialogProps {
    pub(crate) title: AttrValue,
    #[prop_or_default]
    pub(crate) class: &'static str,
    /// With one, it is a menu beside that button.
    #[prop_or_default]
    pub(crate) anchor: Option<Anchor>,
    /// A selector for what gets the focus, in place of the first control.
    #[prop_or_default]
    pub(crate) focus: Option<&'static str>,
    /// It has an address of its own, so going to another does not close it by itself.
    #[prop_or_default]
    pub(crate) is_routed: bool,
    pub(crate) on_close: Callback<()>,
    pub(crate) children: Html,
}

/// It is open for as long as it is drawn.
#[component]
pub(crate) fn Dialog(props: &DialogProps) -> Html {
    let node = use_node_ref();
    use_effect_with((node.clone(), props.focus), |(node, focus)| {
        let (dialog, opener) = (node.cast::<HtmlDialogElement>(), document().active_element());
        if let Some(dialog) = &dialog {
            dialog.show_modal().ok();
            focus.iter().for_each(|selector| browser::focus(selector));
        }
        move || {
            dialog.iter().for_each(HtmlDialogElement::close);
            if let Some(opener) = opener {
                browser::focus_in_place(&opener.unchecked_into::<HtmlElement>());
            }
        }
    });
    let on_leave = if props.is_routed { Callback::noop() } else { props.on_close.clone() };
    use_event("popstate", on_leave.reform(|_| ()));

    // The content fills the dialog, so a press on the dialog itself is on its backdrop.
    let on_close = props.on_close.clone();
    let onmousedown = move |event: MouseEvent| {
        if event.target_dyn_into::<HtmlDialogElement>().is_some() {
            on_close.emit(());
        }
    };
    let onclick = move |event: MouseEvent| {
        if browser::followed_fragment(&event).is_some() {
            on_leave.emit(());
        }
    };
    let oncancel = props.on_close.reform(|event: Event| event.prevent_default());
    let placing =
        props.anchor.map(|it| if it.has_more_room_above() { "menu upward" } else { "menu" });
    let dialog = html! {
        <dialog ref={node} class={classes!(props.class, placing)} style={props.anchor.map(Anchor::style)}
            aria-label={&props.title} {oncancel} {onmousedown} {onclick}>
            <div class="dialog">
                <h2>{ &props.title }</h2>
                <div class="dialog-body">{ props.children.clone() }</div>
                <Button class="btn quiet icon close" name="Close" onclick={props.on_close.reform(|_| ())}>
                    { Icon::CLOSE.html() }
                </Button>
            </div>
        </dialog>
    };
    create_portal(dialog, body().into())
}

#[derive(PartialEq, Properties)]
pub(crate) struct MenuItemProps {
    pub(crate) label: AttrValue,
    #[prop_or_default]
    pub(crate) hint: AttrValue,
    #[prop_or_default]
    pub(crate) is_suggested: bool,
    pub(crate) onclick: Callback<MouseEvent>,
}

#[component]
pub(crate) fn MenuItem(
    MenuItemProps { label, hint, is_suggested, onclick }: &MenuItemProps,
) -> Html {
    html! {
        <button type="button" class={classes!("item", is_suggested.then_some("suggested"))} {onclick}>
            <span>{ label }</span>
            <span class="muted small">{ hint }</span>
        </button>
    }
}
