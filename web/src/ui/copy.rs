//! The clipboard.

use gloo::utils::window;
use wasm_bindgen_futures::{JsFuture, spawn_local};
use yew::prelude::*;

/// A callback that copies `text`, and whether that has worked, once it has been tried on this text.
#[hook]
pub(crate) fn use_copy(text: AttrValue) -> (Callback<MouseEvent>, Option<bool>) {
    let tried = use_state(|| None::<(AttrValue, bool)>);
    let has_worked = tried.as_ref().filter(|(copied, _)| *copied == text).map(|(_, it)| *it);
    let copy = Callback::from(move |_| {
        let (text, tried) = (text.clone(), tried.clone());
        spawn_local(async move {
            // Browsers offer the clipboard only to secure pages.
            let has_worked = window().is_secure_context()
                && JsFuture::from(window().navigator().clipboard().write_text(&text)).await.is_ok();
            tried.set(Some((text, has_worked)));
        });
    });
    (copy, has_worked)
}
