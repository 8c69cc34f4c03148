//! The Rust side of the page's worker. `worker.js` drives it, and `offerlab-wire` has the protocol.

mod diagnose;
mod export;
mod import;

use offerlab_check::{Checker, Options};
use offerlab_scenario::Run;
use offerlab_wire::{Reply, Request, SearchRequest};
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

pub use diagnose::Intake;

use crate::{STATES_PER_SLICE, explain_panics};

/// Errors are strings, by which `worker.js` tells a refusal from a crash.
type OrRefusal<T> = Result<T, String>;

#[wasm_bindgen]
pub struct Search(Checker);

#[wasm_bindgen]
impl Search {
    /// From a `SearchRequest`.
    #[wasm_bindgen(constructor)]
    pub fn new(request: JsValue) -> OrRefusal<Self> {
        explain_panics();
        let SearchRequest { text, megabytes, random } = from_value(request).map_err(words)?;
        let most_bytes = megabytes.saturating_mul(1_000_000);
        let options = Options { most_bytes, random, ..Options::default() };
        Ok(Self(Checker::new(open(&text)?, options).map_err(|why| why.sentence())?))
    }

    /// Does a little work. Returns whether there is more.
    pub fn advance(&mut self) -> bool {
        self.0.advance(STATES_PER_SLICE)
    }

    /// The `Reply` that says how far it has come.
    pub fn reply(&self) -> OrRefusal<JsValue> {
        to_value(&Reply::Report(self.0.report())).map_err(words)
    }
}

/// The `Reply` to an import or an export.
#[wasm_bindgen]
pub fn answer(request: JsValue) -> OrRefusal<JsValue> {
    explain_panics();
    let reply = match from_value(request).map_err(words)? {
        Request::Import(request) => Reply::Reading(import::read_text(&request)),
        Request::Export(request) => Reply::Output(export::write(&request)?),
        Request::Search(_) | Request::Diagnose(_) => {
            return Err("it has more than one reply.".to_owned());
        }
    };
    to_value(&reply).map_err(words)
}

fn open(text: &str) -> OrRefusal<Run> {
    Run::open(text).map_err(|errors| errors.first().map(ToString::to_string).unwrap_or_default())
}

fn words(error: serde_wasm_bindgen::Error) -> String {
    error.to_string()
}
