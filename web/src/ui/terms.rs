//! Terms that explain themselves while they are hovered or focused.

use gloo::utils::document;
use offerlab_content::terms::{Term, pieces};
use web_sys::Element;
use yew::prelude::*;

use super::{Anchor, browser, use_event};

const GLOSSARY: &[Term] = include!(concat!(env!("OUT_DIR"), "/glossary.rs"));

/// The words, with the first use of each of the glossary's terms marked.
pub(crate) fn explained(words: &str) -> Html {
    let pieces = pieces(words, GLOSSARY, &mut Vec::new()).into_iter();
    pieces
        .filter(|(piece, _)| !piece.is_empty())
        .map(|(piece, term)| match term {
            Some(index) => html! {
                <span class="term" tabindex="0" data-term={index.to_string()}>{ piece }</span>
            },
            None => piece.into(),
        })
        .collect()
}

fn definition(term: &Element) -> Option<String> {
    let index: usize = term.get_attribute("data-term")?.parse().ok()?;
    Some(GLOSSARY.get(index)?.definition.replace('`', ""))
}

/// One serves the whole page, since the lessons and the guide bring their terms as plain HTML.
#[component]
pub(crate) fn Tooltip() -> Html {
    let term = use_state_eq(|| None::<Element>);
    let setter = term.setter();
    let follow = Callback::from(move |event: Event| {
        if browser::closest(&event, "#tooltip").is_none() {
            let is_arrival = matches!(&*event.type_(), "mouseover" | "focusin");
            setter.set(browser::closest(&event, ".term").filter(|_| is_arrival));
        }
    });
    use_event("mouseover", follow.clone());
    use_event("focusin", follow.clone());
    use_event("keydown", follow.clone());
    use_event("click", follow.clone());
    use_effect_with((), move |()| {
        let on_wheel = gloo::events::EventListener::new(&document(), "wheel", move |event| {
            follow.emit(event.clone())
        });
        move || drop(on_wheel)
    });
    term.as_ref().and_then(tooltip).unwrap_or_default()
}

fn tooltip(term: &Element) -> Option<Html> {
    let (definition, anchor) = (definition(term)?, Anchor::of(term));
    term.set_attribute("aria-description", &definition).ok()?;
    let class = anchor.has_more_room_above().then_some("upward");
    let tooltip = html! {
        <div id="tooltip" role="tooltip" {class} style={anchor.style()}>{ definition }</div>
    };
    // An open dialog covers everything outside it.
    Some(create_portal(tooltip, term.closest("dialog, .root").ok()??))
}
