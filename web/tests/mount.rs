//! The app mounts in a real browser.
#![cfg(target_arch = "wasm32")]
// Clippy takes `wasm_bindgen_test` functions for tests only under this.
#![cfg(test)]

use gloo::utils::{body, document};
use wasm_bindgen_test::{wasm_bindgen_test, wasm_bindgen_test_configure};

wasm_bindgen_test_configure!(run_in_browser);

#[wasm_bindgen_test]
async fn the_app_mounts() {
    // Not the body itself: the test runner keeps its output there.
    let root = document().create_element("div").unwrap();
    body().append_child(&root).unwrap();
    let app = yew::Renderer::<offerlab_web::App>::with_root(root.clone()).render();
    yew::platform::time::sleep(std::time::Duration::ZERO).await;

    assert_eq!(root.text_content().unwrap(), "Offerlab");
    app.destroy();
}
