//! The Web Worker that runs what the page does not link. `crates/js/worker.js` is its other end.

use gloo::events::EventListener;
use js_sys::{Array, Object, Reflect};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::MessageEvent;
use yew::Callback;

use crate::browser;

const NOT_LOADED: &str = "Its code could not be loaded. Check your connection, and reload.";

/// A message from the worker, or why it has failed.
pub(crate) type Reply = Result<Fields, String>;

/// Dropping it ends its work.
pub(crate) struct Worker {
    worker: web_sys::Worker,
    _listeners: [EventListener; 2],
}

impl Worker {
    #[inline(never)]
    pub(crate) fn start(tell: Callback<Reply>) -> Option<Self> {
        let worker = Self::try_start(tell.clone());
        if worker.is_none() {
            tell.emit(Err(NOT_LOADED.to_owned()));
        }
        worker
    }

    fn try_start(tell: Callback<Reply>) -> Option<Self> {
        let script = browser::document_meta("offerlab-search")?;
        let (worker, fail) = (web_sys::Worker::new(&script).ok()?, tell.clone());
        let _listeners = [
            EventListener::new(&worker, "message", move |event| {
                let message = Fields(event.unchecked_ref::<MessageEvent>().data());
                tell.emit(message.get("error").as_string().map_or(Ok(message), Err))
            }),
            EventListener::new(&worker, "error", move |_| fail.emit(Err(NOT_LOADED.to_owned()))),
        ];
        Some(Self { worker, _listeners })
    }

    #[inline(never)]
    pub(crate) fn ask(&self, request: &Fields) {
        self.worker.post_message(&request.0).ok();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}

/// A JavaScript object. A field that it lacks reads as empty.
#[derive(Clone)]
pub(crate) struct Fields(pub(crate) JsValue);

impl Fields {
    pub(crate) fn of(fields: &[(&str, JsValue)]) -> Self {
        let object = Object::new();
        for (key, value) in fields {
            Reflect::set(&object, &(*key).into(), value).ok();
        }
        Self(object.into())
    }

    pub(crate) fn get(&self, key: &str) -> JsValue {
        Reflect::get(&self.0, &key.into()).unwrap_or_default()
    }

    pub(crate) fn part(&self, key: &str) -> Option<Self> {
        Some(self.get(key)).filter(JsValue::is_truthy).map(Self)
    }

    pub(crate) fn text(&self, key: &str) -> String {
        self.get(key).as_string().unwrap_or_default()
    }

    pub(crate) fn number(&self, key: &str) -> usize {
        self.get(key).as_f64().unwrap_or_default() as usize
    }

    pub(crate) fn list<T>(&self, key: &str, member: fn(Self) -> T) -> Vec<T> {
        let Some(list) = self.part(key) else { return Vec::new() };
        list.0.unchecked_into::<Array>().iter().map(Self).map(member).collect()
    }

    pub(crate) fn texts(&self, key: &str) -> Vec<String> {
        self.list(key, |member| member.0.as_string().unwrap_or_default())
    }
}
