//! Events of the whole window, and callbacks that cause no redrawing.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::utils::window;
use yew::prelude::*;

use super::browser;

/// A callback that stays equal from one drawing to the next, and does what the latest would.
#[hook]
pub(crate) fn use_stable<E: 'static>(callback: Callback<E>) -> Callback<E> {
    let latest = use_mut_ref(Callback::noop);
    latest.replace(callback);
    use_callback((), move |event, ()| {
        let callback = latest.borrow().clone();
        callback.emit(event);
    })
}

/// Calls the latest `on_event` for each event of this kind that reaches the window.
#[hook]
pub(crate) fn use_event(kind: &'static str, on_event: Callback<Event>) {
    let on_event = use_stable(on_event);
    use_effect_with(kind, move |&kind| {
        let options = EventListenerOptions::enable_prevent_default();
        let listener = EventListener::new_with_options(&window(), kind, options, move |event| {
            on_event.emit(event.clone())
        });
        move || drop(listener)
    });
}

#[hook]
pub(crate) fn use_window_width() -> u32 {
    let width = use_state_eq(browser::width);
    let setter = width.setter();
    use_event("resize", Callback::from(move |_| setter.set(browser::width())));
    *width
}
