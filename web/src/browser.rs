//! Everything that the page asks of the browser. Each call shrugs off a refusal.

use gloo::utils::{document, document_element, window};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsCast, JsValue};
use wasm_bindgen_futures::JsFuture;
use web_sys::{HtmlElement, HtmlTextAreaElement, ScrollIntoViewOptions, ScrollLogicalPosition};

pub(crate) fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

/// The page's address without its fragment.
pub(crate) fn address() -> String {
    window().location().href().unwrap_or_default().split('#').next().unwrap_or_default().to_owned()
}

/// Whether the address has `?embed`.
pub(crate) fn is_embedded() -> bool {
    address().split(['?', '&']).skip(1).any(|part| part.split('=').next() == Some("embed"))
}

/// Whether the address means this machine, wherever it is opened.
pub(crate) fn is_loopback() -> bool {
    let host = window().location().hostname().unwrap_or_default();
    host.starts_with("127.")
        || host.ends_with(".localhost")
        || matches!(&*host, "" | "localhost" | "[::1]" | "0.0.0.0")
}

/// With `push`, the browser's Back returns to the old fragment.
pub(crate) fn set_fragment(fragment: &str, push: bool) {
    let Ok(history) = window().history() else { return };
    let write = if push {
        web_sys::History::push_state_with_url
    } else {
        web_sys::History::replace_state_with_url
    };
    write(&history, &JsValue::NULL, "", Some(fragment)).ok();
}

pub(crate) fn load(key: &str) -> Option<String> {
    window().local_storage().ok()??.get_item(key).ok()?
}

pub(crate) fn store(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().local_storage() {
        storage.set_item(key, value).ok();
    }
}

/// What this tab noted before it was reloaded.
pub(crate) fn recall(key: &str) -> Option<String> {
    window().session_storage().ok()??.get_item(key).ok()?
}

pub(crate) fn note(key: &str, value: &str) {
    if let Ok(Some(storage)) = window().session_storage() {
        storage.set_item(key, value).ok();
    }
}

pub(crate) fn prefers_dark() -> bool {
    window()
        .match_media("(prefers-color-scheme: dark)")
        .ok()
        .flatten()
        .is_some_and(|query| query.matches())
}

pub(crate) fn set_theme(theme: &str) {
    document_element().set_attribute("data-theme", theme).ok();
}

pub(crate) fn width() -> u32 {
    document_element().client_width().unsigned_abs()
}

pub(crate) fn element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// Whether the event's target is, or is inside, a match of the selector.
pub(crate) fn is_within(event: &web_sys::Event, selector: &str) -> bool {
    let target = event.target().and_then(|target| target.dyn_into::<web_sys::Element>().ok());
    target.is_some_and(|target| matches!(target.closest(selector), Ok(Some(_))))
}

pub(crate) fn document_meta(name: &str) -> Option<String> {
    element(&format!("meta[name={name}]"))?.get_attribute("content")
}

pub(crate) fn focus(selector: &str) -> bool {
    element(selector).is_some_and(|element| element.focus().is_ok())
}

/// Scrolls an element to the top of its box, or else no further than it takes to see it.
pub(crate) fn scroll_to(selector: &str, top: bool) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(if top {
        ScrollLogicalPosition::Start
    } else {
        ScrollLogicalPosition::Nearest
    });
    element(selector)
        .into_iter()
        .for_each(|element| element.scroll_into_view_with_scroll_into_view_options(&options));
}

/// Selects `length` characters of a text area, from a line and column that count from 1.
pub(crate) fn select_text(selector: &str, line: usize, column: usize, length: usize) {
    let Some(area) = element(selector).and_then(|e| e.dyn_into::<HtmlTextAreaElement>().ok())
    else {
        return;
    };
    let text = area.value();
    let above: usize = text
        .split_inclusive('\n')
        .take(line.saturating_sub(1))
        .map(|line| line.chars().count())
        .sum();
    let offset = |count: usize| {
        text.chars()
            .take(above + column.saturating_sub(1) + count)
            .map(char::len_utf16)
            .sum::<usize>() as u32
    };
    area.set_selection_range(offset(0), offset(length)).ok();
    area.focus().ok();
}

/// Says whether it worked. Browsers offer the clipboard only to secure pages.
pub(crate) async fn copy(text: String) -> bool {
    window().is_secure_context()
        && JsFuture::from(window().navigator().clipboard().write_text(&text)).await.is_ok()
}

/// The text to offer if the page should stop.
pub(crate) fn keep_for_rescue(text: &str) {
    keep(text).ok();
}

/// Makes a panic say so on the page, and offer the scenario's text.
pub fn report_panics() {
    yew::set_custom_panic_hook(Box::new(|panic| _ = stop(&panic.to_string())));
}

pub(crate) async fn fetch(address: &str) -> Option<String> {
    let response = JsFuture::from(window().fetch_with_str(address)).await.ok()?;
    let response = response.dyn_into::<web_sys::Response>().ok().filter(web_sys::Response::ok)?;
    JsFuture::from(response.text().ok()?).await.ok()?.as_string()
}

#[wasm_bindgen]
extern "C" {
    /// In `boot.js`. The tests run without that file, so there it throws.
    #[wasm_bindgen(catch, js_namespace = offerlabDeferred, js_name = fetch)]
    fn fetch_deferred() -> Result<js_sys::Promise, JsValue>;

    /// In `rescue.js`, of which the same is true.
    #[wasm_bindgen(catch, js_namespace = offerlabRescue)]
    fn keep(text: &str) -> Result<(), JsValue>;
    #[wasm_bindgen(catch, js_namespace = offerlabRescue)]
    fn stop(cause: &str) -> Result<(), JsValue>;
}

/// Starts fetching the deferred code at once. Says whether the page now has all of its code.
pub(crate) fn fetch_code() -> impl Future<Output = bool> {
    let fetching = fetch_deferred();
    async {
        let Ok(fetching) = fetching else { return true };
        JsFuture::from(fetching).await.is_ok()
    }
}
