//! Shows a term's definition while the term is hovered or focused. It bypasses the app's state,
//! so that moving the pointer redraws nothing else.

use gloo::events::EventListener;
use gloo::utils::{document, document_element};
use wasm_bindgen::JsCast;
use web_sys::{Element, Event};

use crate::browser;
use crate::learn::GLOSSARY;

const ID: &str = "tooltip";

pub(crate) fn listen() -> Vec<EventListener> {
    let events = ["mouseover", "focusin", "keydown", "wheel"];
    events.map(|kind| EventListener::new(&document(), kind, |event| _ = update(event))).into()
}

fn update(event: &Event) -> Option<()> {
    let target = event.target()?.dyn_into::<Element>().ok()?;
    if target.id() == ID {
        return None;
    }
    browser::element(&format!("#{ID}")).into_iter().for_each(|old| old.remove());
    let term = target
        .closest(".term")
        .ok()?
        .filter(|_| matches!(&*event.type_(), "mouseover" | "focusin"))?;
    let definition =
        GLOSSARY.get(term.get_attribute("data-term")?.parse::<usize>().ok()?)?.definition;
    term.set_attribute("aria-description", definition).ok()?;

    let bounds = term.get_bounding_client_rect();
    let (left, top, bottom) = (bounds.left() as i32, bounds.top() as i32, bounds.bottom() as i32);
    let tooltip = document().create_element("div").ok()?;
    tooltip.set_id(ID);
    tooltip.set_class_name(if bottom + 120 > document_element().client_height() {
        "upward"
    } else {
        ""
    });
    tooltip.set_attribute("role", "tooltip").ok()?;
    tooltip
        .set_attribute("style", &format!("--left:{left}px;--top:{top}px;--bottom:{bottom}px"))
        .ok()?;
    tooltip.set_text_content(Some(&definition.replace('`', "")));
    // An open dialog covers everything outside it.
    term.closest("dialog, main, aside").ok()??.append_child(&tooltip).ok().map(drop)
}
