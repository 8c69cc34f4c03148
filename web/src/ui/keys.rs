//! Shortcuts. Each feature listens for its own.

use wasm_bindgen::JsCast;
use yew::prelude::*;

use super::{browser, draw_promptly, use_event};

/// The key, unless it belongs to a dialog, a field or the focused control.
fn shortcut(event: &KeyboardEvent) -> Option<String> {
    let within = |selector| browser::closest(event, selector).is_some();
    let (key, is_command) = (event.key(), event.ctrl_key() || event.meta_key());
    if browser::element("dialog[open]").is_some() || event.default_prevented() {
        return None;
    } else if is_command && key == "Enter" {
        return Some("Ctrl+Enter".to_owned());
    }
    let is_typing =
        within("input:not([type=radio], [type=checkbox], [type=range]), select, textarea");
    let is_taken = match &*key {
        " " | "Enter" => within("button, a, summary, input:not([type=range]), [tabindex='0']"),
        "ArrowLeft" | "ArrowRight" => within("[type=radio], [type=range]"),
        "ArrowUp" | "ArrowDown" | "Home" | "End" => within("[type=radio], [type=range], .scrolls"),
        _ => false,
    };
    (!is_command && !event.alt_key() && !is_typing && !is_taken).then_some(key)
}

/// `on_key` says whether it has used the key. Ctrl or Cmd with Enter is `Ctrl+Enter`.
#[hook]
pub(crate) fn use_keys(on_key: Callback<String, bool>) {
    use_event(
        "keydown",
        Callback::from(move |event: Event| {
            if event.dyn_ref().and_then(shortcut).is_some_and(|key| on_key.emit(key)) {
                event.prevent_default();
                draw_promptly();
            }
        }),
    );
}
