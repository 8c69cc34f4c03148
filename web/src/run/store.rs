//! Holds the desk, and keeps the browser's history in step with it.

use std::cell::RefCell;
use std::rc::Rc;

use gloo::timers::callback::Timeout;
use offerlab_content::{Lesson, Library};
use offerlab_scenario::Step;
use serde::Serialize;
use yew::prelude::*;

use super::desk::Undo;
use super::journal::{Bookmark, Journal, fragment, recall};
use super::route::Route;
use super::saved::Saved;
use super::{
    Action, Desk, GuidePlace, LIVE_ADDRESS, Mode, Notice, Shelf, is_served_live, lesson_address,
    rescue,
};
use crate::ui::{PHONE_WIDTH, Shared, browser, draw_promptly, use_event};

/// Saving waits for a pause, so that it holds up no step. Safari also limits how often the address
/// may change.
const SAVE_AFTER_MS: u32 = 350;

/// What serves for an address that needs no library.
static NO_LIBRARY: Library =
    Library { pages: Vec::new(), gallery: Vec::new(), lessons: Vec::new() };

enum Destination {
    /// A link in the page, which makes a new entry.
    Link(String),
    /// The fragment of an entry that the browser has made.
    Address(String),
    Entry(Box<Saved>),
}

struct Store {
    desk: Shared<Desk>,
    /// A player keeps none, so that it leaves no trace in its host's history.
    journal: Option<Journal>,
    shelf: Shelf,
    /// What cannot be opened until the library has arrived.
    waiting: Option<Destination>,
    has_opened: bool,
    /// Whether the address bar lags behind the desk.
    is_address_stale: bool,
    /// A new entry gets its address at once.
    is_new_entry: bool,
    save_timer: Option<Timeout>,
    next_lesson: fn(&'static Library) -> Option<&'static Lesson>,
}

impl Store {
    fn save(&mut self) {
        (self.save_timer, self.is_new_entry) = (None, false);
        if let (Some(journal), true, None) = (&self.journal, self.has_opened, &self.waiting) {
            journal.save(&self.desk, std::mem::take(&mut self.is_address_stale));
            rescue::keep(&self.desk.run.text());
        }
    }

    fn checkpoint(&mut self) {
        self.save();
        self.journal.iter_mut().for_each(Journal::push);
        (self.is_new_entry, self.is_address_stale) = (true, true);
        self.desk.edit().notice.take_if(|notice| notice.undo.is_some());
    }

    fn aim_undo(&mut self) {
        let is_unaimed = |notice: &Notice| notice.undo.is_some_and(|undo| undo.entry.is_none());
        if self.desk.notice.as_ref().is_some_and(is_unaimed) {
            let entry = self.journal.as_ref().and_then(Journal::left);
            let undo = self.desk.edit().notice.iter_mut().flat_map(|notice| &mut notice.undo);
            undo.for_each(|undo| undo.entry = entry);
        }
    }

    /// It makes a new entry, so that what has been done since is not lost in its turn.
    fn undo(&mut self) {
        let Some(undo) = self.desk.notice.as_ref().and_then(|notice| notice.undo) else { return };
        let Some(mut saved) = undo.entry.and_then(recall) else { return };
        let words = if undo.is_redo { "That is done again." } else { "That is undone." };
        let undo = Some(Undo { entry: None, is_redo: !undo.is_redo });
        (saved.guide, saved.notice) = (None, Some(Notice { undo, ..Notice::undoable(words) }));
        self.checkpoint();
        self.go(Destination::Entry(Box::new(saved)));
    }

    fn go(&mut self, destination: Destination) {
        let needs_library = match &destination {
            Destination::Link(to) | Destination::Address(to) => Route::parse(to).needs_library(),
            Destination::Entry(saved) => saved.needs_library(),
        };
        if needs_library && self.shelf.library().is_none() {
            self.waiting = Some(destination);
            return;
        }
        let library = self.shelf.library().unwrap_or(&NO_LIBRARY);
        self.waiting = None;
        match destination {
            Destination::Link(to) => self.follow_link(&to, library),
            Destination::Address(to) => self.open_address(&to, library),
            Destination::Entry(saved) => self.restore(*saved, library),
        }
        (self.has_opened, self.is_new_entry) = (true, true);
    }

    fn restore(&mut self, saved: Saved, library: &'static Library) {
        self.desk = Shared::new(saved.restore(&self.desk, library));
        self.is_address_stale = true;
    }

    fn open_address(&mut self, to: &str, library: &'static Library) {
        let route = Route::parse(to);
        let lesson = (self.next_lesson)(library).filter(|_| route == Route::Tutorial);
        if route == Route::Check(None, None) && self.desk.mode.lesson().is_some() {
            self.return_to(Bookmark::Playground, "#", library);
        }
        let desk = self.desk.edit();
        let was_in_lesson = desk.mode.lesson().is_some();
        desk.follow(&lesson.map_or(to.to_owned(), lesson_address), library);
        // The playground's link will lead to this run now, and no longer to the one left there.
        if was_in_lesson && desk.mode.lesson().is_none() && !desk.has_error() {
            let words = "This has taken the place of your run in the playground.";
            let entry = Bookmark::Playground
                .entry()
                .filter(|&entry| recall(entry).is_some_and(|it| it.has_work()));
            let undo = entry.map(|entry| Undo { entry: Some(entry), is_redo: false });
            desk.notice = undo.map(|undo| Notice { undo: Some(undo), ..Notice::undoable(words) });
        }
        // A first visit has no entry to go back to.
        if let (Some(place), false) = (&mut desk.guide, self.has_opened) {
            place.depth = 0;
        }
        // A link that is refused stays in the address bar, for the user to mend.
        self.is_address_stale = !desk.has_error();
    }

    /// A mode's link, or a lesson's, returns to the work that was left there.
    fn follow_link(&mut self, to: &str, library: &'static Library) {
        let (route, mode) = (Route::parse(to), self.desk.mode);
        if let (Route::Guide(path), Some(place)) = (&route, &self.desk.guide) {
            let next = GuidePlace { path: path.clone(), ..place.clone() };
            if next.page_and_anchor().0 == place.page_and_anchor().0 {
                (self.desk.edit().guide, self.is_address_stale) = (Some(next), true);
                return;
            }
        }
        if let (Route::Lesson(name, None), Some(lesson), None) =
            (&route, mode.lesson(), &self.desk.guide)
            && *name == lesson.name
        {
            return self.desk.edit().apply(Action::ShowTab(mode.home()));
        }
        self.checkpoint();
        match &route {
            Route::Welcome if mode.lesson().is_none() => self.desk.edit().enter(Mode::Playground),
            Route::Welcome => {
                self.return_to(Bookmark::Playground, to, library);
                if self.desk.mode != Mode::Playground {
                    self.desk.edit().enter(Mode::Playground);
                }
            }
            Route::Tutorial => self.return_to(Bookmark::Tutorial, to, library),
            Route::Lesson(name, None) => self.return_to(Bookmark::Lesson(name), to, library),
            _ => self.open_address(to, library),
        }
        self.is_address_stale = true;
    }

    fn return_to(&mut self, bookmark: Bookmark, otherwise: &str, library: &'static Library) {
        match bookmark.entry().and_then(recall) {
            Some(mut saved) => {
                (saved.guide, saved.notice) = (None, None);
                self.restore(saved, library);
            }
            None => self.open_address(otherwise, library),
        }
    }

    /// The page has loaded, or the browser has gone to another entry.
    fn arrive(&mut self) {
        if self.journal.as_ref().is_some_and(|journal| !journal.has_browser_moved()) {
            return;
        }
        self.save();
        let destination = match self.journal.as_mut().and_then(Journal::arrive) {
            Some(saved) => Destination::Entry(Box::new(saved)),
            None => {
                self.desk.edit().notice.take_if(|notice| notice.undo.is_some());
                let is_bare = !self.has_opened && fragment().len() <= 1 && is_served_live();
                Destination::Address(if is_bare { LIVE_ADDRESS.to_owned() } else { fragment() })
            }
        };
        self.go(destination);
    }

    fn take_library(&mut self, shelf: Shelf) {
        self.shelf = shelf;
        match (self.waiting.take(), shelf) {
            (Some(destination), Shelf::Ready(_)) => self.go(destination),
            (Some(destination), _) => {
                // The entry's own desk must stay in storage, for when the library can be had.
                if let (Destination::Entry(_), Some(journal)) = (destination, &mut self.journal) {
                    journal.push();
                }
                self.desk.edit().notice = Some(Notice::error(Shelf::FAILURE));
                (self.has_opened, self.is_address_stale) = (true, false);
            }
            (None, _) => {}
        }
    }
}

/// The way to read the latest desk from a callback, and to change it.
#[derive(Clone)]
pub(crate) struct Dispatch {
    store: Rc<RefCell<Store>>,
    redraw: UseForceUpdateHandle,
}

impl PartialEq for Dispatch {
    fn eq(&self, other: &Self) -> bool {
        Rc::ptr_eq(&self.store, &other.store)
    }
}

impl Dispatch {
    pub(crate) fn desk(&self) -> Shared<Desk> {
        self.store.borrow().desk.clone()
    }

    pub(crate) fn shelf(&self) -> Shelf {
        self.store.borrow().shelf
    }

    /// Whether an address waits for the library.
    pub(crate) fn is_waiting(&self) -> bool {
        self.store.borrow().waiting.is_some()
    }

    /// False until the address that the page was loaded with has been opened.
    pub(crate) fn has_opened(&self) -> bool {
        self.store.borrow().has_opened
    }

    /// Takes effect at once, so a feature can send several in a row. The page is drawn once, afterwards.
    pub(crate) fn send(&self, action: Action) {
        self.change(|store| {
            let desk = store.desk.edit();
            // A phone's panel would hide the step.
            let folds = action.moves_cursor()
                && desk.is_panel_open == Some(true)
                && browser::width() <= PHONE_WIDTH;
            desk.is_panel_open.take_if(|_| folds);
            desk.apply(action);
            store.is_address_stale = true;
        });
    }

    /// A callback that sends this action.
    pub(crate) fn on<E: 'static>(&self, action: Action) -> Callback<E> {
        self.calling(move |dispatch, _| dispatch.send(action.clone()))
    }

    /// A callback that does this work.
    pub(crate) fn calling<E: 'static, T: 'static>(
        &self,
        work: impl Fn(&Self, E) -> T + 'static,
    ) -> Callback<E, T> {
        let dispatch = self.clone();
        Callback::from(move |event| work(&dispatch, event))
    }

    /// Takes the steps until one is not possible. Says whether all were.
    pub(crate) fn act(&self, steps: &[Step]) -> bool {
        steps.iter().all(|step| {
            self.send(Action::Act(step.clone()));
            !self.desk().has_error()
        })
    }

    pub(crate) fn keep(&self, key: &str, draft: &impl Serialize) {
        let json = serde_json::to_string(draft).ok();
        self.send(Action::Keep(key.to_owned(), json.map(Into::into)));
    }

    pub(crate) fn forget(&self, key: &str) {
        self.send(Action::Keep(key.to_owned(), None));
    }

    /// Starts a new entry of the history, so that Back or Undo returns to the desk as it is now.
    pub(crate) fn checkpoint(&self) {
        self.change(Store::checkpoint);
    }

    /// Says what has just replaced the user's work, and offers Undo. It follows a checkpoint.
    pub(crate) fn offer_undo(&self, words: &str) {
        self.send(Action::Notify(Some(Notice::undoable(words))));
    }

    pub(crate) fn undo(&self) {
        self.change(Store::undo);
    }

    /// Follows a link to a fragment of this page.
    pub(crate) fn follow(&self, fragment: &str) {
        self.change(|store| store.go(Destination::Link(fragment.to_owned())));
    }

    /// Leaves no entry of the guide's behind for Back to stumble on.
    pub(crate) fn close_guide(&self) {
        self.change(|store| {
            match (&mut store.journal, store.desk.guide.as_ref().map(|it| it.depth)) {
                (Some(journal), Some(depth @ 1..)) => journal.go_back(depth),
                _ => (store.desk.edit().guide, store.is_address_stale) = (None, true),
            }
        });
    }

    pub(crate) fn fetch_library(&self) {
        self.store.borrow_mut().shelf = Shelf::Fetching;
        self.redraw.force_update();
        let dispatch = self.clone();
        wasm_bindgen_futures::spawn_local(async move {
            let shelf = Shelf::fetch().await;
            dispatch.change(|store| store.take_library(shelf));
        });
    }

    fn change(&self, work: impl FnOnce(&mut Store)) {
        let mut store = self.store.borrow_mut();
        work(&mut store);
        store.aim_undo();
        drop(store);
        self.redraw.force_update();
        draw_promptly();
        if self.is_waiting() && self.shelf() == Shelf::Failed {
            self.fetch_library();
        }
    }

    fn save(&self) {
        self.store.borrow_mut().save();
    }

    fn save_soon(&self) {
        let dispatch = self.clone();
        let mut store = self.store.borrow_mut();
        match store.is_new_entry {
            true => store.save(),
            false => store.save_timer = Some(Timeout::new(SAVE_AFTER_MS, move || dispatch.save())),
        }
    }
}

/// For the root. `next_lesson` is the one that `#learn` opens.
#[hook]
pub(crate) fn use_store(next_lesson: fn(&'static Library) -> Option<&'static Lesson>) -> Dispatch {
    let store = use_mut_ref(|| {
        let mut store = Store {
            desk: Shared::new(Desk::welcome()),
            journal: (!browser::is_embedded()).then(Journal::new),
            shelf: Shelf::Fetching,
            waiting: None,
            has_opened: false,
            is_address_stale: false,
            is_new_entry: false,
            save_timer: None,
            next_lesson,
        };
        store.arrive();
        store
    });
    let dispatch = Dispatch { store, redraw: use_force_update() };
    use_effect_with(dispatch.clone(), Dispatch::fetch_library);
    use_effect_with((dispatch.clone(), dispatch.desk()), |(dispatch, _)| dispatch.save_soon());

    let arrive = dispatch.calling(|dispatch, _| dispatch.change(Store::arrive));
    use_event("popstate", arrive.clone());
    use_event("hashchange", arrive);
    // Before the page goes, and before its address can be copied.
    let save = dispatch.calling(|dispatch, _| dispatch.save());
    use_event("pagehide", save.clone());
    use_event("visibilitychange", save.clone());
    use_event("blur", save);
    dispatch
}

#[hook]
pub(crate) fn use_dispatch() -> Dispatch {
    #[expect(clippy::expect_used, reason = "the root provides it to everything")]
    use_context().expect("the root provides a Dispatch")
}
