//! A second click never does something else.
//!
//! The first click of a double click often changes what lies under the pointer. So the second
//! counts only on the same control, and only if that is meant to be pressed again and again.

use gloo::events::{EventListener, EventListenerOptions, EventListenerPhase};
use gloo::utils::window;
use wasm_bindgen::JsCast;
use web_sys::{Element, Event, HtmlElement, MouseEvent, PointerEvent};
use yew::prelude::*;

use super::browser::closest;

/// A dialog counts, since a press on its backdrop closes it.
const CONTROLS: &str = "a, button, input, label, select, summary, textarea, .dialog, dialog";
const REPEATABLE: &str = "[data-repeats], input, label, summary, textarea, .dialog";
/// Safari does not count taps, so a double tap is told by time and distance.
const DOUBLE_TAP_MS: f64 = 350.0;
const DOUBLE_TAP_PIXELS: u32 = 24;

struct Click {
    control: Option<Element>,
    at: (i32, i32),
    time: f64,
}

#[derive(Default)]
struct Guard {
    first: Option<Click>,
    is_touch: bool,
}

impl Guard {
    fn follows(&self, event: &MouseEvent, first: &Click) -> bool {
        let distance =
            event.client_x().abs_diff(first.at.0).max(event.client_y().abs_diff(first.at.1));
        let is_quick = event.time_stamp() - first.time < DOUBLE_TAP_MS;
        event.detail() > 1 || (self.is_touch && is_quick && distance < DOUBLE_TAP_PIXELS)
    }

    fn is_stray(&self, event: &MouseEvent) -> bool {
        let (Some(first), Some(control)) = (&self.first, closest(event, CONTROLS)) else {
            return false;
        };
        // A label passes its click on to its field.
        let is_same = first.control.as_ref().is_some_and(|first| {
            *first == control || (first.tag_name() == "LABEL" && first.contains(Some(&control)))
        });
        self.follows(event, first) && !(is_same && control.matches(REPEATABLE) == Ok(true))
    }

    fn hear(&mut self, event: &Event) {
        if event.type_() == "pointerdown" {
            self.is_touch =
                event.dyn_ref::<PointerEvent>().is_some_and(|it| it.pointer_type() == "touch");
            return;
        }
        // The keyboard's clicks have no count.
        let Some(event) = event.dyn_ref::<MouseEvent>().filter(|it| it.detail() > 0) else {
            return;
        };
        if self.is_stray(event) {
            event.prevent_default();
            event.stop_propagation();
        } else if event.type_() == "click" {
            let at = (event.client_x(), event.client_y());
            let control = closest(event, CONTROLS);
            self.first = Some(Click { control, at, time: event.time_stamp() });
            release_focus(event);
        }
    }
}

/// A button that kept the focus after a click would take Space and Enter from the page.
fn release_focus(event: &MouseEvent) {
    if let Some(button) = closest(event, "button:not(dialog *)") {
        button.unchecked_into::<HtmlElement>().blur().ok();
    }
}

#[hook]
pub(crate) fn use_steady_clicks() {
    let guard = use_mut_ref(Guard::default);
    use_effect_with((), move |()| {
        let options = EventListenerOptions { phase: EventListenerPhase::Capture, passive: false };
        let listeners = ["pointerdown", "mousedown", "click"].map(|kind| {
            let guard = guard.clone();
            EventListener::new_with_options(&window(), kind, options, move |event| {
                guard.borrow_mut().hear(event)
            })
        });
        move || drop(listeners)
    });
}
