//! The Web Worker that searches, imports and exports. `offerlab_wire` describes its messages.

use gloo::events::EventListener;
use js_sys::Array;
use offerlab_wire::{Reply, Request};
use wasm_bindgen::JsCast;
use web_sys::{Blob, MessageEvent};
use yew::Callback;

use crate::ui::browser;

const NOT_LOADED: &str = "Its code could not be loaded. Check your connection, and reload.";

/// Dropping it ends its work, which gloo's worker cannot do while it is busy.
pub(crate) struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    /// `hear` gets each reply with the id of its request. A failure to start has no id.
    pub(crate) fn start(hear: Callback<(Option<u32>, Reply)>) -> Option<Self> {
        let fail = hear.reform(|()| (None, Reply::Failure(NOT_LOADED.to_owned())));
        let script = browser::meta("offerlab-search");
        let Some(worker) = script.and_then(|script| web_sys::Worker::new(&script).ok()) else {
            fail.emit(());
            return None;
        };
        let on_message = EventListener::new(&worker, "message", move |event| {
            let message = event.unchecked_ref::<MessageEvent>().data();
            hear.emit(match serde_wasm_bindgen::from_value::<(u32, Reply)>(message) {
                Ok((id, reply)) => (Some(id), reply),
                Err(error) => (None, Reply::Failure(format!("Its reply cannot be read: {error}"))),
            });
        });
        let on_error = EventListener::new(&worker, "error", move |_| fail.emit(()));
        Some(Self { worker, _listeners: [on_message, on_error] })
    }

    pub(crate) fn ask(&self, id: u32, request: &Request, files: &[Blob]) {
        if let Ok(message) = serde_wasm_bindgen::to_value(&(id, request)) {
            files.iter().for_each(|file| _ = message.unchecked_ref::<Array>().push(file));
            self.worker.post_message(&message).ok();
        }
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
