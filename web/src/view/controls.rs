//! Buttons and fields. Every control on the page is one of these, which keeps the wasm small.

use std::rc::Rc;

use gloo::utils::{document, document_element};
use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlInputElement, HtmlSelectElement, HtmlTextAreaElement};
use yew::prelude::*;

use super::icon::Icon;
use super::markup::{tag, text};
use crate::state::{Anchor, Msg, Overlay};

#[derive(Clone)]
pub(crate) struct Dispatch(pub(crate) Callback<Msg>);

/// What typing in a field does.
pub(super) type OnText = Rc<dyn Fn(String) -> Msg>;

pub(super) fn on_text(to_message: impl Fn(String) -> Msg + 'static) -> OnText {
    Rc::new(to_message)
}

/// A one-line text field.
#[derive(Default)]
pub(super) struct Input<'a> {
    pub(super) class: &'static str,
    /// Its accessible name, unless it is inside a `label`.
    pub(super) name: &'a str,
    pub(super) value: &'a str,
    pub(super) placeholder: &'static str,
    pub(super) is_faulty: bool,
}

impl Dispatch {
    pub(super) fn click(&self, message: Msg) -> Callback<MouseEvent> {
        let send = self.0.clone();
        Callback::from(move |event: MouseEvent| {
            let button = event
                .target_dyn_into::<Element>()
                .and_then(|target| target.closest("button").ok()?);
            send.emit(match (message.clone(), button) {
                (Msg::Open(overlay), Some(button)) if overlay.is_menu() => {
                    Msg::OpenAt(overlay, anchor(&button))
                }
                (message, _) => message,
            });
        })
    }

    /// Without a message it is disabled. A `name` is read out in place of its content.
    pub(super) fn named_button(
        &self,
        class: &'static str,
        name: &str,
        content: Html,
        message: Option<Msg>,
    ) -> Html {
        let name = (!name.is_empty()).then(|| name.to_owned());
        let opens = matches!(message, Some(Msg::Open(_))).then_some("dialog");
        html! {
            <button type="button" {class} aria-label={name.clone()} title={name} aria-haspopup={opens}
                disabled={message.is_none()} onclick={message.map(|message| self.click(message))}>{ content }</button>
        }
    }

    pub(super) fn button(
        &self,
        class: &'static str,
        content: impl Into<Html>,
        message: Msg,
    ) -> Html {
        self.named_button(class, "", content.into(), Some(message))
    }

    pub(super) fn icon_button(&self, icon: Icon, name: &str, message: Msg) -> Html {
        self.named_button("btn quiet icon sm", name, icon.html(), Some(message))
    }

    /// One of a row of buttons, of which one is in force.
    pub(super) fn tab(&self, content: Html, pressed: bool, message: Msg) -> Html {
        html! { <button type="button" aria-pressed={pressed.to_string()} onclick={self.click(message)}>{ content }</button> }
    }

    pub(super) fn typing(&self, on_text: OnText) -> Callback<InputEvent> {
        self.0.reform(move |event: InputEvent| {
            let area = || event.target_dyn_into::<HtmlTextAreaElement>().map(|area| area.value());
            on_text(
                event
                    .target_dyn_into::<HtmlInputElement>()
                    .map(|input| input.value())
                    .or_else(area)
                    .unwrap_or_default(),
            )
        })
    }

    pub(super) fn input(&self, input: Input, on_text: OnText) -> Html {
        let name = (!input.name.is_empty()).then(|| input.name.to_owned());
        html! {
            <input class={classes!("field", input.class)} aria-label={name} value={input.value.to_owned()}
                placeholder={input.placeholder} aria-invalid={input.is_faulty.then_some("true")}
                autocomplete="off" autocapitalize="off" spellcheck="false" oninput={self.typing(on_text)} />
        }
    }

    /// A field with its label to the left.
    pub(super) fn labelled(&self, label: &str, input: Input, on_text: OnText) -> Html {
        tag("label", "setting", &[tag("span", "", &[text(label)]), self.input(input, on_text)])
    }

    pub(super) fn checkbox(&self, label: &str, checked: bool, toggle: Msg) -> Html {
        html! { <label class="check"><input type="checkbox" {checked} onclick={self.click(toggle)} />{ label }</label> }
    }

    /// A native `select`, invisible, over `shown`. Choosing an option sends its message.
    pub(super) fn select(
        &self,
        class: &'static str,
        name: &str,
        shown: Html,
        options: Vec<(String, Msg)>,
        selected: Option<usize>,
    ) -> Html {
        let (labels, messages): (Vec<_>, Vec<_>) = options.into_iter().unzip();
        let send = self.0.clone();
        let onchange = move |event: Event| {
            let index = event
                .target_dyn_into::<HtmlSelectElement>()
                .and_then(|s| usize::try_from(s.selected_index()).ok());
            index
                .and_then(|index| messages.get(index))
                .into_iter()
                .for_each(|message| send.emit(message.clone()));
        };
        html! {
            <span class={classes!("select", class)}>
                <span aria-hidden="true">{ shown }</span>{ Icon::DOWN.small() }
                <select aria-label={name.to_owned()} data-index={selected.map(|index| index.to_string())} {onchange}>
                    { for labels.into_iter().map(|label| html! { <option>{ label }</option> }) }
                </select>
            </span>
        }
    }
}

/// A `select` keeps what the user last chose, whatever is rendered, so it is set by hand.
pub(crate) fn correct_selects() {
    let Ok(selects) = document().query_selector_all("select") else { return };
    for select in (0..selects.length())
        .filter_map(|at| selects.item(at)?.dyn_into::<HtmlSelectElement>().ok())
    {
        let index =
            select.get_attribute("data-index").and_then(|index| index.parse().ok()).unwrap_or(-1);
        if select.selected_index() != index {
            select.set_selected_index(index);
        }
    }
}

fn anchor(button: &Element) -> Anchor {
    let bounds = button.get_bounding_client_rect();
    let (left, top, bottom) = (bounds.left() as i32, bounds.top() as i32, bounds.bottom() as i32);
    Anchor { left, top, bottom, opens_upward: top > document_element().client_height() - bottom }
}

impl Overlay {
    /// Whether it opens beside its button, and not in the middle of the window.
    fn is_menu(self) -> bool {
        matches!(
            self,
            Self::Faults(_) | Self::Timers | Self::Branches | Self::AddOperation | Self::More
        )
    }
}
