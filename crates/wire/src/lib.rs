//! The plain data that passes between the page and its worker. The command and the JavaScript API
//! give the same [`Report`] of a search.
//!
//! # Talking to the worker
//!
//! The page posts an array, `[id, request]`, where `id` is a `u32` of its choice and `request` is
//! a [`Request`]. That is what `serde_wasm_bindgen::to_value(&(id, request))` makes. To import
//! files without reading them, push their `Blob`s onto the array: `[id, request, ...blobs]`.
//!
//! The worker posts `[id, reply]`, which `serde_wasm_bindgen::from_value` reads as `(u32, Reply)`.
//!
//! | Request | Replies |
//! |---|---|
//! | [`Request::Search`] | A [`Reply::Report`] at once, then several a second, until one [is done](Report::is_done). To stop a search, end the worker |
//! | [`Request::Import`] | One [`Reply::Reading`] |
//! | [`Request::Diagnose`] | Any number of [`Reply::Progress`], then a [`Reply::Diagnosis`] for logs or else a [`Reply::Reading`]. Only it takes files |
//! | [`Request::Export`] | One [`Reply::Output`] |
//!
//! Any request may end in a [`Reply::Failure`] instead. An import or an export gets no reply if a
//! later request arrives before it has begun, so that typing does not pile up work.
//!
//! In JavaScript, names are in camel case, and a variant is an object with one key:
//!
//! ```js
//! worker.postMessage([1, { search: { text, megabytes: 500 } }]);
//! worker.onmessage = ({ data: [id, { report, failure }] }) => console.log(failure ?? report.isDone);
//! ```
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod diagnosis;
mod export;
mod import;
pub mod live;
mod message;
mod search;

pub use diagnosis::{
    Claim, Diagnosis, DiagnosisRequest, Example, Narrowing, Record, Runs, Trouble,
};
pub use export::{ExportRequest, Format, Output};
pub use import::{
    ImportReport, ImportRequest, OperationOutcome, OperationVerdict, PasteFault, Pasted, Place,
    Reading, Remark, Rows, Totals, UnderstoodRow,
};
pub use message::{Reply, Request};
pub use search::{
    Ending, FailedExpectation, Finding, Random, Report, Round, SearchRequest, UnfiredRule, Verdict,
    Witness,
};
