//! The guide and the other pages of the manual, in a dialog that has an address of its own.

use gloo::events::EventListener;
use gloo::timers::callback::Timeout;
use gloo::utils::document;
use serde::{Deserialize, Serialize};
use wasm_bindgen::JsCast;
use web_sys::HtmlElement;
use yew::prelude::*;

use crate::run::{Dispatch, GuidePlace, use_dispatch};
use crate::ui::{Dialog, browser, prose};

const KEY: &str = "guide";
const SCROLLER: &str = "dialog.manual";
const REMEMBER_AFTER_MS: u32 = 200;

/// How far the reader has scrolled, since they came by this path.
#[derive(Serialize, Deserialize)]
struct Bookmark {
    path: String,
    top: i32,
}

fn remember(dispatch: &Dispatch) {
    if let (Some(place), Some(scroller)) = (&dispatch.desk().guide, browser::element(SCROLLER)) {
        dispatch.keep(KEY, &Bookmark { path: place.path.clone(), top: scroller.scroll_top() });
    }
}

/// Goes to the anchor's heading, or to `top` if the reader has been here before.
fn turn_to(anchor: &str, top: Option<i32>) {
    let heading = document()
        .get_element_by_id(&format!("guide-{anchor}"))
        .map(JsCast::unchecked_into::<HtmlElement>);
    if let Some(target) = heading.clone().or_else(|| browser::element(".guide h2")) {
        target.set_tab_index(-1);
        browser::focus_in_place(&target);
    }
    match (top, heading, browser::element(SCROLLER)) {
        (None, Some(heading), _) => heading.scroll_into_view(),
        (top, _, scroller) => scroller.iter().for_each(|it| it.set_scroll_top(top.unwrap_or(0))),
    }
}

#[derive(PartialEq, Properties)]
pub(crate) struct GuideProps {
    pub(crate) place: GuidePlace,
}

#[component]
pub(crate) fn Guide(GuideProps { place }: &GuideProps) -> Html {
    let dispatch = use_dispatch();
    let pages = dispatch.shelf().library().map_or(&[][..], |library| &library.pages);
    let Some(page) =
        pages.iter().find(|page| page.name == place.page_and_anchor().0).or(pages.first())
    else {
        return Html::default();
    };
    let tabs = pages.iter().enumerate().map(|(index, other)| {
        let (label, href) = match index {
            0 => ("Guide", "#guide".to_owned()),
            _ => (other.title.as_str(), format!("#guide/{}.md", other.name)),
        };
        html! { <a {href} aria-current={(other.name == page.name).then_some("page")}>{ label }</a> }
    });
    let onclick = dispatch.calling(|dispatch, click: MouseEvent| {
        let Some(fragment) = browser::followed_fragment(&click) else { return };
        let desk = dispatch.desk();
        match &desk.guide {
            // The address stays as it is, so nothing else would scroll.
            Some(place) if fragment == desk.fragment() => turn_to(place.page_and_anchor().1, None),
            _ => remember(dispatch),
        }
    });
    let on_close = dispatch.calling(|dispatch, ()| {
        dispatch.forget(KEY);
        dispatch.close_guide();
    });
    html! {
        <Dialog title="Guide" class="manual" is_routed=true {on_close}>
            <div class="guide" {onclick}>
                <nav aria-label="Pages of the manual">{ for tabs }</nav>
                { prose(&page.html) }
            </div>
            <KeptPlace place={place.clone()} />
        </Dialog>
    }
}

/// Draws nothing. It scrolls to the reader's place, and takes note as they move on.
#[component]
fn KeptPlace(GuideProps { place }: &GuideProps) -> Html {
    let dispatch = use_dispatch();
    use_effect_with(place.clone(), move |place| {
        let bookmark =
            dispatch.desk().drafts.get::<Bookmark>(KEY).filter(|it| it.path == place.path);
        let anchor = place.page_and_anchor().1.to_owned();
        // The dialog opens only after its content's effects have run.
        let turn = Timeout::new(0, move || turn_to(&anchor, bookmark.map(|it| it.top)));
        let mut pause = None;
        let on_scroll = browser::element(SCROLLER).map(|scroller| {
            EventListener::new(&scroller, "scroll", move |_| {
                let dispatch = dispatch.clone();
                pause.replace(Timeout::new(REMEMBER_AFTER_MS, move || remember(&dispatch)));
            })
        });
        move || drop((turn, on_scroll))
    });
    Html::default()
}
