//! The real app, mounted in a headless browser and used as a person would use it.
#![cfg(target_arch = "wasm32")]
// Clippy takes `wasm_bindgen_test` functions for tests only under this.
#![cfg(test)]

mod building;
mod checking;
mod designing;
mod editing;
mod exporting;
mod importing;
mod learning;
mod page;
mod sharing;

wasm_bindgen_test::wasm_bindgen_test_configure!(run_in_browser);
