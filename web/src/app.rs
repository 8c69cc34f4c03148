//! The one component: it feeds messages to the state, and keeps the browser in step with it.

use gloo::events::{EventListener, EventListenerOptions};
use gloo::timers::callback::{Interval, Timeout};
use gloo::utils::{document, window};
use wasm_bindgen::JsCast;
use web_sys::HtmlDialogElement;
use yew::prelude::*;

use crate::address::Address;
use crate::focus::Trail;
use crate::learn::Progress;
use crate::route::Route;
use crate::state::{CheckMsg, CompareMsg, Effect, Msg, State};
use crate::view::{self, Dispatch};
use crate::worker::Worker;
use crate::{browser, focus, keyboard, library, search, tooltip};

const PLAY_INTERVAL_MS: u32 = 1100;
const PROGRESS_KEY: &str = "offerlab.progress";
const THEME_KEY: &str = "offerlab.theme";

/// The whole page.
pub struct App {
    state: State,
    address: Address,
    player: Option<Interval>,
    searcher: Option<Worker>,
    /// For Import and Export, which must not wait for a search.
    converter: Option<Worker>,
    /// What must wait until the page is drawn.
    after_render: Vec<Effect>,
    focus: Trail,
    _listeners: Vec<EventListener>,
}

pub struct Message(Input);

enum Input {
    User(Msg),
    AddressChanged,
    Leave,
    Save,
}

impl Component for App {
    type Message = Message;
    type Properties = ();

    fn create(context: &Context<Self>) -> Self {
        let [keys, leaving, address, size, blur, click] = [(); 6].map(|()| context.link().clone());
        let is_embedded = browser::is_embedded();
        let may_prevent = EventListenerOptions::enable_prevent_default();
        let mut listeners = vec![
            EventListener::new_with_options(&document(), "keydown", may_prevent, move |event| {
                let message = event.dyn_ref().and_then(keyboard::shortcut);
                if let Some(message) = message.filter(|it| !is_embedded || it.is_transport()) {
                    event.prevent_default();
                    keys.send_message(Message(Input::User(message)));
                }
            }),
            EventListener::new(&window(), "pagehide", move |_| {
                leaving.send_message(Message(Input::Leave))
            }),
            // Before the address is copied or replaced, it must be up to date.
            EventListener::new(&window(), "blur", move |_| blur.send_message(Message(Input::Save))),
            EventListener::new(&document(), "click", move |event| {
                if browser::is_within(event, "a") {
                    click.send_message(Message(Input::Save));
                }
            }),
            // Browsers leave a control where it is if a sliver of it shows.
            EventListener::new(&document(), "focusin", |_| {
                browser::scroll_to(".app:not(.embed) .cards :focus-visible", false)
            }),
            EventListener::new(&window(), "hashchange", move |_| {
                address.send_message(Message(Input::AddressChanged))
            }),
            EventListener::new(&window(), "resize", move |_| {
                size.send_message(Message(Input::User(Msg::Resize(browser::width()))))
            }),
        ];
        listeners.extend(tooltip::listen());
        let progress = Progress::read(&browser::load(PROGRESS_KEY).unwrap_or_default());
        let dark =
            browser::load(THEME_KEY).map_or_else(browser::prefers_dark, |theme| theme == "dark");
        let mut app = Self {
            state: State::new(dark, browser::width(), progress),
            address: Address::read(),
            player: None,
            searcher: None,
            converter: None,
            after_render: Vec::new(),
            focus: Trail::default(),
            _listeners: listeners,
        };
        if is_embedded {
            app.state.is_embedded = true;
            app.reduce(context, Msg::Embed(browser::fragment()));
            return app;
        }
        for message in app.address.opening() {
            app.reduce(context, message);
        }
        app
    }

    fn update(&mut self, context: &Context<Self>, Message(input): Message) -> bool {
        match input {
            Input::User(message) => self.reduce(context, message),
            Input::AddressChanged => {
                self.address.follow(&self.state);
                let message = match self.state.is_embedded {
                    true => Msg::Embed(browser::fragment()),
                    false => Msg::Navigate(Route::parse(&self.address.fragment)),
                };
                self.reduce(context, message);
            }
            Input::Leave if self.state.is_embedded => return false,
            Input::Leave => {
                self.address.leave(&self.state);
                return false;
            }
            Input::Save => {
                self.address.catch_up(&self.state);
                return false;
            }
        }
        self.focus = Trail::of_keyboard_focus();
        true
    }

    fn view(&self, context: &Context<Self>) -> Html {
        view::page(
            &self.state,
            &Dispatch(context.link().callback(|message| Message(Input::User(message)))),
        )
    }

    fn rendered(&mut self, _: &Context<Self>, _: bool) {
        browser::set_theme(self.theme());
        document().set_title(&format!("{} · Offerlab", self.state.title()));
        if let Some(dialog) =
            browser::element("dialog").and_then(|e| e.dyn_into::<HtmlDialogElement>().ok())
        {
            match (self.state.overlay.is_some(), dialog.open()) {
                (true, false) => {
                    dialog.show_modal().ok();
                    // Firefox keeps how far the last overlay was scrolled.
                    dialog.set_scroll_top(0);
                }
                (false, true) => dialog.close(),
                _ => {}
            }
        }
        view::correct_selects();
        for effect in self.after_render.drain(..) {
            match effect {
                _ if self.state.is_embedded => view::keep_focus_in_player(),
                Effect::Focus(selector) => _ = browser::focus(&selector),
                Effect::ScrollTo(selector) => browser::scroll_to(selector, false),
                Effect::Reveal(selector) => {
                    browser::scroll_to(&selector, true);
                    browser::focus(&selector);
                }
                Effect::SelectText { area, line, column, length } => {
                    browser::select_text(area, line, column, length)
                }
                Effect::KeepFocus => {
                    // Its column is reversed, so this is the latest step.
                    browser::element(".history").into_iter().for_each(|it| it.set_scroll_top(0));
                    browser::scroll_to(".crowded .acted", false);
                    browser::scroll_to(".picture .btn.next", false);
                    // A control that was clicked may have vanished with its message.
                    if focus::is_lost() {
                        browser::focus(".btn.next");
                    }
                }
                _ => {}
            }
        }
        if !self.state.is_embedded {
            std::mem::take(&mut self.focus).restore();
        }
    }
}

impl App {
    fn reduce(&mut self, context: &Context<Self>, message: Msg) {
        let link = context.link();
        if self.state.puts_run_away(&message) {
            self.address.catch_up(&self.state);
        }
        if let Msg::Navigate(Route::Link(Ok(text))) = &message {
            browser::keep_for_rescue(text);
        }
        // A worker that has failed is not asked again.
        self.converter.take_if(|_| matches!(message, Msg::Converted(Err(_))));
        for effect in self.state.reduce(message) {
            match effect {
                // A player leaves no trace in its host's history.
                Effect::Save | Effect::SaveAsNew if self.state.is_embedded => {}
                Effect::Save => self.address.save_soon(link.callback(|()| Message(Input::Save))),
                Effect::SaveAsNew => self.address.save(&self.state, true),
                Effect::Copy(text) => link.send_future(async {
                    Message(Input::User(Msg::Copied(browser::copy(text).await)))
                }),
                Effect::FetchCode => link.send_future(async {
                    Message(Input::User(Msg::CodeFetched(browser::fetch_code().await)))
                }),
                Effect::FetchLibrary => link.send_future(async {
                    let code = browser::fetch_code();
                    let (file, has_code) = (browser::fetch(library::ADDRESS).await, code.await);
                    Message(Input::User(Msg::LibraryFetched(file.filter(|_| has_code))))
                }),
                Effect::Search(request) => {
                    let heard = |news| Message(Input::User(Msg::Check(CheckMsg::Heard(news))));
                    self.searcher = search::start(request, link.callback(heard));
                }
                Effect::Convert(request) => {
                    let tell = link.callback(|reply| Message(Input::User(Msg::Converted(reply))));
                    self.converter = self.converter.take().or_else(|| Worker::start(tell));
                    self.converter.iter().for_each(|worker| worker.ask(&request));
                }
                Effect::TryNextDesign => {
                    let (link, next) = (link.clone(), Msg::Compare(CompareMsg::TryNext));
                    Timeout::new(0, move || link.send_message(Message(Input::User(next)))).forget();
                }
                Effect::StoreTheme => browser::store(THEME_KEY, self.theme()),
                Effect::StoreProgress => {
                    self.state.progress.merge(&browser::load(PROGRESS_KEY).unwrap_or_default());
                    browser::store(PROGRESS_KEY, &self.state.progress.text());
                }
                later => self.after_render.push(later),
            }
        }
        self.searcher.take_if(|_| !self.state.is_searching());
        self.converter.take_if(|_| self.state.overlay.is_none());
        let link = link.clone();
        let start = || {
            Interval::new(PLAY_INTERVAL_MS, move || {
                link.send_message(Message(Input::User(Msg::Tick)))
            })
        };
        self.player = self.state.playing.then(|| self.player.take().unwrap_or_else(start));
    }

    fn theme(&self) -> &'static str {
        if self.state.dark { "dark" } else { "light" }
    }
}
