//! Finds controls by what they say, and clicks and types.

use std::time::Duration;

use gloo::utils::{body, document, window};
use offerlab_web::App;
use offerlab_web::library::{BUILT, Library};
use wasm_bindgen::{JsCast, JsValue};
use web_sys::{
    Element, Event, EventInit, HtmlElement, HtmlInputElement, HtmlSelectElement,
    HtmlTextAreaElement,
};
use web_sys::{KeyboardEvent, KeyboardEventInit};
use yew::AppHandle;
use yew::scheduler::flush;

pub(crate) struct Page {
    root: Element,
    app: Option<AppHandle<App>>,
}

pub(crate) fn library() -> Library {
    Library::read(BUILT).unwrap()
}

/// A control's accessible name.
fn name(element: &Element) -> String {
    let label = || element.closest("label").unwrap().and_then(|label| label.text_content());
    element.get_attribute("aria-label").or_else(label).or_else(|| element.text_content()).unwrap()
}

impl Page {
    /// Mounts the app afresh at an address with this fragment.
    pub(crate) async fn open(fragment: &str) -> Self {
        Self::open_served(fragment, BUILT).await
    }

    /// The same, where every fetch is answered with `file`.
    pub(crate) async fn open_served(fragment: &str, file: &str) -> Self {
        let fetch =
            js_sys::Function::new_with_args("file", "return Promise.resolve(new Response(file))");
        js_sys::Reflect::set(
            &window(),
            &"fetch".into(),
            &fetch.bind1(&JsValue::NULL, &file.into()),
        )
        .unwrap();
        let address = window().location().pathname().unwrap() + fragment;
        window()
            .history()
            .unwrap()
            .replace_state_with_url(&JsValue::NULL, "", Some(&address))
            .unwrap();
        // Not the body itself: the test runner keeps its output there.
        let root = document().create_element("div").unwrap();
        body().append_child(&root).unwrap();
        let app = Some(yew::Renderer::<App>::with_root(root.clone()).render());
        let page = Self { root, app };
        page.settle().await;
        page
    }

    pub(crate) async fn settle(&self) {
        flush().await;
        self.until(|| self.all("[aria-busy]").is_empty()).await;
    }

    pub(crate) fn all(&self, selector: &str) -> Vec<HtmlElement> {
        let nodes = self.root.query_selector_all(selector).unwrap();
        (0..nodes.length()).map(|at| nodes.item(at).unwrap().unchecked_into()).collect()
    }

    /// The text of everything that matches, a line each.
    pub(crate) fn text(&self, selector: &str) -> String {
        self.all(selector)
            .iter()
            .map(|element| element.text_content().unwrap())
            .collect::<Vec<_>>()
            .join("\n")
    }

    /// The first match whose name starts so. While a dialog is open, nothing outside it counts.
    fn find(&self, selector: &str, start: &str) -> HtmlElement {
        let scope = if self.all("dialog[open]").is_empty() { "" } else { "dialog " };
        let candidates = self.all(&format!("{scope}{selector}"));
        let names: Vec<_> = candidates.iter().map(|element| name(element)).collect();
        let at = names.iter().position(|name| name.starts_with(start));
        candidates[at.unwrap_or_else(|| panic!("no {selector} is named {start:?}, only {names:?}"))]
            .clone()
    }

    pub(crate) async fn click_in(&self, selector: &str, start: &str) {
        self.find(&format!("{selector}:not(:disabled)"), start).click();
        self.settle().await;
    }

    pub(crate) async fn click(&self, start: &str) {
        self.click_in("button", start).await;
    }

    pub(crate) async fn clicks(&self, names: &[&str]) {
        for name in names {
            self.click(name).await;
        }
    }

    /// Clicks a link, and waits for the page to follow it.
    pub(crate) async fn follow(&self, start: &str) {
        let before = self.text(".scenario, .modes [aria-current]");
        self.click_in("a", start).await;
        self.until(|| self.text(".scenario, .modes [aria-current]") != before).await;
    }

    pub(crate) async fn until(&self, condition: impl Fn() -> bool) {
        for _ in 0..1500 {
            if condition() {
                return flush().await;
            }
            yew::platform::time::sleep(Duration::from_millis(20)).await;
        }
        panic!("the page stays at {:?}", self.stage());
    }

    pub(crate) fn value(&self, start: &str) -> String {
        let field = self.find(":is(input, textarea)", start);
        field.dyn_ref::<HtmlInputElement>().map_or_else(
            || field.unchecked_ref::<HtmlTextAreaElement>().value(),
            |input| input.value(),
        )
    }

    /// `scope` is a selector for what the field is inside.
    pub(crate) async fn type_in(&self, scope: &str, start: &str, text: &str) {
        let field = self.find(&format!("{scope} :is(input, textarea)"), start);
        js_sys::Reflect::set(&field, &"value".into(), &text.into()).unwrap();
        fire(&field, "input").await;
    }

    pub(crate) async fn choose(&self, start: &str, option: &str) {
        let select: HtmlSelectElement = self.find("select", start).unchecked_into();
        let at = (0..select.length())
            .position(|at| select.item(at).unwrap().text_content().unwrap().starts_with(option));
        select.set_selected_index(
            at.unwrap_or_else(|| panic!("{start} has no option {option}")) as i32
        );
        fire(&select, "change").await;
    }

    pub(crate) async fn press(&self, key: &str) {
        let init = KeyboardEventInit::new();
        init.set_key(key);
        init.set_bubbles(true);
        self.root
            .dispatch_event(
                &KeyboardEvent::new_with_keyboard_event_init_dict("keydown", &init).unwrap(),
            )
            .unwrap();
        flush().await;
    }

    /// The scenario as the editor shows it.
    pub(crate) async fn scenario(&self) -> String {
        self.click("Text").await;
        self.value("Scenario text")
    }

    /// All that the page says about the run.
    pub(crate) fn stage(&self) -> String {
        self.text(".cards, .history, .why, .flight, .fates, .transport")
    }
}

impl Drop for Page {
    fn drop(&mut self) {
        self.app.take().unwrap().destroy();
        self.root.remove();
    }
}

async fn fire(element: &Element, kind: &str) {
    let init = EventInit::new();
    init.set_bubbles(true);
    element.dispatch_event(&Event::new_with_event_init_dict(kind, &init).unwrap()).unwrap();
    flush().await;
}

#[track_caller]
pub(crate) fn assert_says(text: &str, wanted: &str) {
    assert!(text.contains(wanted), "{wanted:?} is not in {text:?}");
}
