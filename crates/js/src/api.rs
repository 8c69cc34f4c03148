//! The npm package's side of the module. `npm/index.js` wraps it, and `npm/index.d.ts` is the promise.
//!
//! Arguments arrive as JSON text, so that no getter or cycle of the caller's can throw through
//! a borrowed object. Results leave as plain objects.

mod run;
mod search;
mod state;

use offerlab_interop::import;
use offerlab_model::Release;
use offerlab_scenario::parse_release;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use wasm_bindgen::prelude::*;

pub use run::ApiRun;
pub use search::ApiSearch;

type JsResult<T> = Result<T, JsError>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ImportOptions {
    mesos: Option<String>,
    role: Option<String>,
    principal: Option<String>,
}

#[wasm_bindgen(js_name = apiImport)]
pub fn api_import(text: &str, options: &str) -> JsResult<JsValue> {
    api_import_bytes(text.as_bytes(), options)
}

#[wasm_bindgen(js_name = apiImportBytes)]
pub fn api_import_bytes(bytes: &[u8], options: &str) -> JsResult<JsValue> {
    let ImportOptions { mesos, role, principal } = read_options(options)?;
    let options = import::Options { release: release(mesos)?, role, principal };
    plain(offerlab_diagnose::import_text(bytes, &options).map_err(|why| JsError::new(&why))?)
}

fn release(version: Option<String>) -> JsResult<Option<Release>> {
    Ok(version.as_deref().map(parse_release).transpose()?)
}

fn read_options<T: DeserializeOwned>(text: &str) -> JsResult<T> {
    // By way of a value, so that the error has no place in a text that the caller never saw.
    let options = serde_json::from_value(serde_json::from_str(text)?);
    options.map_err(|error| JsError::new(&format!("in the options, {error}")))
}

fn plain(mut json: Json) -> JsResult<JsValue> {
    round(&mut json);
    Ok(json.serialize(&serde_wasm_bindgen::Serializer::json_compatible())?)
}

/// Rounds integers as `JSON.parse` does. The serializer would refuse those beyond 2^53.
fn round(json: &mut Json) {
    match json {
        Json::Number(number) => *json = number.as_f64().into(),
        Json::Array(items) => items.iter_mut().for_each(round),
        Json::Object(fields) => fields.values_mut().for_each(round),
        _ => {}
    }
}
