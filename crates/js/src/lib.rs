//! Offerlab for JavaScript. It is a wasm module apart from the page, and is built for speed.
//!
//! This crate is internal to Offerlab. Only `npm/index.d.ts` is promised.

mod api;
mod worker;

pub use api::{ApiRun, ApiSearch, api_import, api_import_bytes};
pub use worker::{Intake, Search, answer};

/// Few enough that a slice of a search takes milliseconds.
const STATES_PER_SLICE: usize = 500;

/// Otherwise JavaScript hears only "unreachable".
fn explain_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
