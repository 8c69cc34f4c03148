//! A keyboard user keeps their place when the control that they are on vanishes.

use wasm_bindgen::JsCast;
use web_sys::{Element, HtmlElement};

use crate::browser;

/// The elements around a control, innermost first.
#[derive(Default)]
pub(crate) struct Trail(Vec<Element>);

impl Trail {
    /// Empty for a pointer, whose user would only see the page jump.
    pub(crate) fn of_keyboard_focus() -> Self {
        let mut trail = Vec::new();
        let mut next = browser::element(":focus-visible").map(Element::from);
        while let Some(element) = next {
            next = element.parent_element();
            trail.push(element);
        }
        Self(trail)
    }

    /// If the focus is lost, gives it to the nearest control that is left.
    pub(crate) fn restore(self) {
        for around in self.0.iter().take_while(|_| is_lost()) {
            if let Ok(Some(heir)) = around.query_selector("button:enabled, a[href]") {
                heir.unchecked_into::<HtmlElement>().focus().ok();
            }
        }
    }
}

/// A control that has just been hidden keeps the focus only until the next frame.
pub(crate) fn is_lost() -> bool {
    browser::element(":focus:not(:disabled)").is_none_or(|control| control.offset_width() == 0)
}
