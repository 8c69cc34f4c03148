//! A keyboard user keeps their place when the control that they are on vanishes.
//!
//! The focus then goes to the nearest control that is left. An element around the control can name
//! a better one: `data-heir` holds selectors, best first, with `|` between them.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::{body, document};
use wasm_bindgen::JsCast;
use wasm_bindgen::closure::Closure;
use web_sys::{Element, HtmlElement, MutationObserver, MutationObserverInit};
use yew::prelude::*;

use super::browser;

/// The focused control and the elements around it, innermost first.
type Trail = Vec<Element>;

fn is_lost() -> bool {
    browser::element(":focus:not(:disabled)").is_none_or(|control| control.offset_width() == 0)
}

fn heirs(trail: &Trail) -> impl Iterator<Item = Element> {
    let named = trail.iter().filter_map(|around| around.get_attribute("data-heir"));
    let named = named.flat_map(|list| list.split('|').map(str::to_owned).collect::<Vec<_>>());
    let named = named.filter_map(|selector| document().query_selector(&selector).ok()?);
    let near =
        trail.iter().filter_map(|around| around.query_selector("button:enabled, a[href]").ok()?);
    named.chain(near)
}

fn restore(trail: &Trail) {
    // A page that is embedded must not take the focus from its host.
    if document().has_focus() == Ok(true) {
        for heir in heirs(trail).take_while(|_| is_lost()) {
            heir.unchecked_into::<HtmlElement>().focus().ok();
        }
    }
}

/// Watches the page only while the keyboard has the focus, so a pointer's user pays nothing for it.
fn watch() -> Option<impl FnOnce()> {
    let trail = Rc::new(RefCell::new(Trail::new()));
    let on_change = Closure::<dyn Fn()>::new({
        let trail = trail.clone();
        // A copy, since giving the focus away starts a new trail.
        move || restore(&{ trail.borrow().clone() })
    });
    let observer = MutationObserver::new(on_change.as_ref().unchecked_ref()).ok()?;
    let changes = MutationObserverInit::new();
    changes.set_subtree(true);
    changes.set_child_list(true);
    changes.set_attribute_filter(&js_sys::Array::of2(&"disabled".into(), &"class".into()));
    let on_focus = EventListener::new(&document(), "focusin", {
        let observer = observer.clone();
        move |event| {
            let control = browser::closest(event, ":focus-visible");
            match control {
                Some(_) => _ = observer.observe_with_options(&body(), &changes),
                None => observer.disconnect(),
            }
            trail.replace(std::iter::successors(control, |it| it.parent_element()).collect());
        }
    });
    let on_pointer = EventListener::new(&document(), "pointerdown", move |_| observer.disconnect());
    Some(move || drop((on_change, on_focus, on_pointer)))
}

#[hook]
pub(crate) fn use_kept_focus() {
    use_effect_with((), |()| {
        let stop = watch();
        move || stop.into_iter().for_each(|stop| stop())
    });
}
