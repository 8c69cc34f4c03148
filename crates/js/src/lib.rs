//! Offerlab for JavaScript. It is a wasm module apart from the page, and is built for speed.

mod api;
mod worker;

pub use api::{ApiRun, ApiSearch, api_import, api_import_bytes};
pub use worker::{Exchange, Search};
