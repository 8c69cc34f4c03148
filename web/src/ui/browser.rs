//! Small requests to the browser. Each shrugs off a refusal.

use gloo::timers::callback::Timeout;
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::{
    Element, Event, FocusOptions, HtmlElement, MouseEvent, ScrollIntoViewOptions,
    ScrollLogicalPosition,
};

/// The page's address without its query and its fragment.
pub(crate) fn page_address() -> String {
    let address = window().location().href().unwrap_or_default();
    address.split(['#', '?']).next().unwrap_or_default().to_owned()
}

/// Whether the address has `?embed`.
pub(crate) fn is_embedded() -> bool {
    let query = window().location().search().unwrap_or_default();
    query.split(['?', '&']).any(|part| part.split('=').next() == Some("embed"))
}

/// Whether the address means this machine, wherever it is opened.
pub(crate) fn is_loopback() -> bool {
    let host = window().location().hostname().unwrap_or_default();
    host.starts_with("127.")
        || host.ends_with(".localhost")
        || matches!(&*host, "" | "localhost" | "[::1]" | "0.0.0.0")
}

pub(crate) fn width() -> u32 {
    window().inner_width().ok().and_then(|width| width.as_f64()).unwrap_or_default() as u32
}

pub(crate) fn element(selector: &str) -> Option<HtmlElement> {
    document().query_selector(selector).ok()??.dyn_into().ok()
}

/// The content of a `meta` element. Trunk writes the addresses of the site's files into some.
pub(crate) fn meta(name: &str) -> Option<String> {
    element(&format!("meta[name={name}]"))?.get_attribute("content")
}

/// The nearest match of the selector, from the event's target outward.
pub(crate) fn closest(event: &Event, selector: &str) -> Option<Element> {
    event.target()?.dyn_into::<Element>().ok()?.closest(selector).ok()?
}

/// Where a click goes, if it is on a link within this page and not meant for a new tab.
pub(crate) fn followed_fragment(click: &MouseEvent) -> Option<String> {
    let is_plain = !(click.ctrl_key() || click.meta_key() || click.shift_key() || click.alt_key());
    closest(click, "a[href^='#']").filter(|_| is_plain)?.get_attribute("href")
}

/// Scrolls the control into view too.
pub(crate) fn focus(selector: &str) {
    if let Some(control) = element(selector) {
        control.focus().ok();
    }
}

/// The same, once the page has been drawn anew.
pub(crate) fn focus_soon(selector: &'static str) {
    Timeout::new(0, || focus(selector)).forget();
}

pub(crate) fn focus_in_place(control: &HtmlElement) {
    let options = FocusOptions::new();
    options.set_prevent_scroll(true);
    control.focus_with_options(&options).ok();
}

/// Scrolls no further than it takes to see the first match.
pub(crate) fn reveal(selector: &str) {
    let options = ScrollIntoViewOptions::new();
    options.set_block(ScrollLogicalPosition::Nearest);
    if let Some(target) = element(selector) {
        target.scroll_into_view_with_scroll_into_view_options(&options);
    }
}
