//! The page's Import of what may be logs, which arrive a piece at a time.

use offerlab_diagnose::{Input, Reader};
use offerlab_interop::import::Options;
use offerlab_model::Release;
use offerlab_wire::{DiagnosisRequest, ImportRequest, Reading, Reply};
use serde_wasm_bindgen::{from_value, to_value};
use wasm_bindgen::prelude::*;

use super::{OrRefusal, import, words};
use crate::explain_panics;

/// A longer file is not handed back for editing.
const MOST_EDITABLE_BYTES: usize = 100_000;
const UNOPENED: &str = "The browser could not open it. It may be a folder, or have changed since.";

#[wasm_bindgen]
pub struct Intake {
    request: DiagnosisRequest,
    /// The error is a sentence.
    reader: Result<Reader, String>,
}

#[wasm_bindgen]
impl Intake {
    /// From a `DiagnosisRequest`.
    #[wasm_bindgen(constructor)]
    pub fn new(request: JsValue) -> OrRefusal<Self> {
        explain_panics();
        let request: DiagnosisRequest = from_value(request).map_err(words)?;
        let mut reader = Reader::new(request.narrowing.clone());
        if let Ok(reader) = &mut reader
            && request.files.is_empty()
        {
            reader.begin("The paste");
            reader.feed(request.import.paste.as_bytes());
        }
        Ok(Self { request, reader })
    }

    pub fn begin(&mut self, file: usize) {
        if let (Ok(reader), Some(name)) = (&mut self.reader, self.request.files.get(file)) {
            reader.begin(name);
        }
    }

    #[wasm_bindgen(js_name = wantsMore)]
    pub fn wants_more(&self) -> bool {
        self.reader.as_ref().is_ok_and(|reader| !reader.is_hopeless())
    }

    /// With no piece, the browser could not open the file.
    pub fn feed(&mut self, piece: Option<Vec<u8>>) {
        match (&mut self.reader, piece) {
            (Ok(reader), Some(piece)) => reader.feed(&piece),
            _ => self.reader = Err(UNOPENED.to_owned()),
        }
    }

    /// The last `Reply`.
    pub fn finish(self) -> OrRefusal<JsValue> {
        let reply = self.reader.and_then(|reader| reply(reader, self.request));
        let refusal = |why| Reading { pasted: import::unreadable(why, None), file_text: None };
        to_value(&reply.unwrap_or_else(|why| Reply::Reading(refusal(why)))).map_err(words)
    }
}

fn reply(reader: Reader, request: DiagnosisRequest) -> Result<Reply, String> {
    Ok(match reader.finish()? {
        Input::Paste(paste) => {
            let is_editable = !request.files.is_empty() && paste.len() <= MOST_EDITABLE_BYTES;
            let file_text = is_editable.then(|| paste.clone());
            Reply::Reading(Reading {
                file_text,
                ..import::read_text(&ImportRequest { paste, ..request.import })
            })
        }
        Input::Logs(logs) => {
            // The page sends the release of the open run, which the log's own overrides.
            let options = import::options(&request.import);
            let fallback = options.release.unwrap_or(Release::LATEST);
            let (diagnosis, beside) =
                logs.diagnose(&Options { release: None, ..options }, fallback)?;
            let reading = |it| Box::new(Reading { pasted: import::of_import(it), file_text: None });
            Reply::Diagnosis(Box::new(diagnosis), beside.map(reading))
        }
    })
}
