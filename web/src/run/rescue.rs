//! The way to `rescue.js`, which offers the scenario's text if the page should stop.

use wasm_bindgen::prelude::*;

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = offerlabRescue)]
    pub(super) fn keep(text: &str);
    #[wasm_bindgen(js_namespace = offerlabRescue)]
    fn stop(cause: &str);
}

/// Makes a panic say so on the page.
pub fn report_panics() {
    yew::set_custom_panic_hook(Box::new(|panic| stop(&panic.to_string())));
}
