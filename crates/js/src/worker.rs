//! The search worker's protocol: scenario text and options in, plain objects out.
//!
//! `worker.js` drives this and gives the types. `web/src/search.rs` is the other end.

mod exchange;

use js_sys::{Array, Object, Reflect};
use offerlab_check::{Checker, Ending, Finding, Options, Random, Witness};
use offerlab_scenario::Run;
use wasm_bindgen::prelude::*;

pub use exchange::Exchange;

use crate::STATES_PER_SLICE;

#[wasm_bindgen]
pub struct Search(Checker);

#[wasm_bindgen]
impl Search {
    /// From the scenario's cursor. With `runs` above zero, it makes random runs in place of a search.
    #[wasm_bindgen(constructor)]
    pub fn new(text: &str, megabytes: usize, runs: u32, seed: u32) -> Result<Self, JsValue> {
        explain_panics();
        let run = open(text)?;
        let options = Options {
            most_bytes: megabytes.saturating_mul(1_000_000),
            random: (runs > 0).then_some(Random { runs: runs.into(), seed: seed.into() }),
            ..Options::default()
        };
        Ok(Self(Checker::new(run, options).map_err(|why| format!("{why}."))?))
    }

    /// Does a little work. Returns whether there is more.
    pub fn advance(&mut self) -> bool {
        self.0.advance(STATES_PER_SLICE)
    }

    pub fn report(&self) -> JsValue {
        let report = self.0.report();
        object(&[
            ("findings", report.findings.iter().map(finding).collect::<Array>().into()),
            ("endings", report.endings.iter().map(ending).collect::<Array>().into()),
            ("hasAllEndings", report.has_all_endings.into()),
            ("bounds", report.bounds.into()),
            ("states", report.states.into()),
            ("depth", report.depth.into()),
            ("isDone", report.is_done.into()),
        ])
    }
}

/// Otherwise JavaScript hears only "unreachable".
fn explain_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}

fn open(text: &str) -> Result<Run, String> {
    Run::open(text).map_err(|errors| errors.first().map(ToString::to_string).unwrap_or_default())
}

fn finding(finding: &Finding) -> JsValue {
    object(&[
        ("name", finding.name.as_str().into()),
        ("title", finding.title.as_str().into()),
        ("counts", finding.counts.into()),
        ("verdict", finding.verdict.as_str().into()),
        ("summary", finding.summary.as_str().into()),
        ("witness", finding.witness.as_ref().map(witness).into()),
    ])
}

fn ending(ending: &Ending) -> JsValue {
    object(&[
        ("lines", ending.lines.iter().map(JsValue::from).collect::<Array>().into()),
        ("witness", ending.witness.as_ref().map(witness).into()),
    ])
}

fn witness(witness: &Witness) -> JsValue {
    object(&[
        ("text", witness.text.as_str().into()),
        ("step", witness.step.into()),
        ("steps", witness.steps.into()),
        ("isShortest", witness.is_shortest.into()),
        ("why", witness.why.as_str().into()),
    ])
}

fn object(fields: &[(&str, JsValue)]) -> JsValue {
    let object = Object::new();
    for (key, value) in fields {
        Reflect::set(&object, &(*key).into(), value).ok();
    }
    object.into()
}
