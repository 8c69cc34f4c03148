//! Draws each change before the next event can come.
//!
//! After a slow drawing Yew waits for a timer, and browsers serve input before timers. A second
//! event would then reach callbacks that hold the form as it was before the first, and undo that.

use std::pin::pin;
use std::task::{Context, Waker};

use yew::prelude::*;

use super::use_event;

pub(crate) fn draw_promptly() {
    wasm_bindgen_futures::spawn_local(async {
        // The first poll draws. Two flushes that were awaited would wake each other for ever.
        _ = pin!(yew::scheduler::flush()).poll(&mut Context::from_waker(Waker::noop()));
    });
}

/// For the root. It covers the state that components keep for themselves.
#[hook]
pub(crate) fn use_prompt_drawing() {
    let draw = Callback::from(|_| draw_promptly());
    use_event("click", draw.clone());
    use_event("input", draw.clone());
    use_event("change", draw);
}
