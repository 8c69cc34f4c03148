//! Offerlab for JavaScript. It is a wasm module apart from the page, and is built for speed.

mod worker;

pub use worker::{Exchange, Search};
