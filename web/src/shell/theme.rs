//! Light or dark: the user's choice, or else the system's.

use gloo::utils::{document_element, window};
use yew::prelude::*;

use crate::ui::storage::Storage;

const KEY: &str = "offerlab.theme";

#[derive(Clone, PartialEq)]
pub(super) struct Theme {
    pub(super) is_dark: bool,
    pub(super) toggle: Callback<MouseEvent>,
}

fn name(is_dark: bool) -> &'static str {
    if is_dark { "dark" } else { "light" }
}

#[hook]
pub(super) fn use_theme() -> Theme {
    let state = use_state(|| match Storage::Lasting.text(KEY) {
        Some(theme) => theme == name(true),
        None => {
            matches!(window().match_media("(prefers-color-scheme: dark)"), Ok(Some(it)) if it.matches())
        }
    });
    let (is_dark, setter) = (*state, state.setter());
    use_effect_with(is_dark, |&is_dark| {
        _ = document_element().set_attribute("data-theme", name(is_dark))
    });
    let toggle = use_callback(is_dark, move |_, &is_dark| {
        Storage::Lasting.set_text(KEY, name(!is_dark).to_owned());
        setter.set(!is_dark);
    });
    Theme { is_dark, toggle }
}
