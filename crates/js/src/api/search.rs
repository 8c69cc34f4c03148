//! A search in slices.

use offerlab_check::{Checker, Options, Unsearchable};
use offerlab_scenario::{Run, parse_plan};
use serde::Deserialize;
use wasm_bindgen::prelude::*;

use super::run::placeless;
use super::{JsResult, plain, read_options};
use crate::STATES_PER_SLICE;

const DEFAULT_MEGABYTES: usize = 1_000;
/// A wasm module has 4 GB at most, and the search's own figure is an estimate.
const MOST_MEGABYTES: usize = 2_000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct SearchOptions {
    check: Option<Vec<String>>,
    max_states: Option<u64>,
    max_megabytes: Option<usize>,
}

#[wasm_bindgen]
pub struct ApiSearch {
    checker: Checker,
}

impl ApiSearch {
    pub(super) fn new(mut run: Run, options: &str) -> JsResult<Self> {
        let SearchOptions { check, max_states, max_megabytes } = read_options(options)?;
        let has_own_lines = check.is_some();
        if let Some(lines) = check {
            let text: String = lines.iter().map(|line| format!("check {line}\n")).collect();
            run.set_plan(parse_plan(&text, run.cluster()).map_err(|problem| placeless(&problem))?);
        }
        let options = Options {
            most_bytes: max_megabytes.unwrap_or(DEFAULT_MEGABYTES).min(MOST_MEGABYTES) * 1_000_000,
            most_states: max_states.and_then(|most| most.try_into().ok()).unwrap_or(usize::MAX),
            ..Options::default()
        };
        let checker = Checker::new(run, options).map_err(|why| match &why {
            // The caller has no text in which to look up a line that it gave as an option.
            Unsearchable::Conditions(errors) if has_own_lines && let [first, ..] = &errors[..] => {
                placeless(first)
            }
            _ => JsError::new(&why.sentence()),
        })?;
        Ok(Self { checker })
    }
}

#[wasm_bindgen]
impl ApiSearch {
    /// Does a little work. Returns whether there is more.
    pub fn advance(&mut self) -> bool {
        self.checker.advance(STATES_PER_SLICE)
    }

    pub fn report(&self) -> JsResult<JsValue> {
        plain(serde_json::to_value(self.checker.report())?)
    }
}
