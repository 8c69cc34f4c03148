//! The browser's history, and the desk that each of its entries stands for.
//!
//! An entry's state is only an id. The desk is in the tab's storage under that id, since storage
//! can still be written once the browser has left the entry, or is leaving the page.

use std::collections::BTreeMap;

use gloo::utils::window;
use js_sys::Date;
use wasm_bindgen::JsValue;

use super::saved::Saved;
use super::{Desk, Mode};
use crate::ui::storage::Storage;

/// The ids that have a desk in storage, the latest saved last.
const INDEX: &str = "offerlab.entries";
/// For each bookmark, the id of its entry.
const BOOKMARKS: &str = "offerlab.bookmarks";
/// Browsers keep about so many entries for a tab.
const MOST_ENTRIES: usize = 50;

type Id = u64;

/// Where a mode's link returns to.
pub(super) enum Bookmark<'a> {
    /// The playground and Check share a run.
    Playground,
    Tutorial,
    Lesson(&'a str),
}

pub(super) struct Journal {
    entry: Id,
    left: Option<Id>,
    /// The browser has been told to go back, and has not arrived yet.
    is_going_back: bool,
}

pub(super) fn fragment() -> String {
    window().location().hash().unwrap_or_default()
}

fn entry_of_browser() -> Option<Id> {
    window().history().ok()?.state().ok()?.as_f64().map(|id| id as Id)
}

fn key(entry: Id) -> String {
    format!("offerlab.entry.{entry}")
}

impl Bookmark<'_> {
    fn key(&self) -> String {
        match self {
            Self::Playground => "playground".to_owned(),
            Self::Tutorial => "learn".to_owned(),
            Self::Lesson(name) => format!("learn/{name}"),
        }
    }

    /// The entry that has the desk as the user last left it there.
    pub(super) fn entry(&self) -> Option<Id> {
        bookmarks().remove(&self.key())
    }
}

fn bookmarks() -> BTreeMap<String, Id> {
    Storage::Tab.get(BOOKMARKS).unwrap_or_default()
}

pub(super) fn recall(entry: Id) -> Option<Saved> {
    Storage::Tab.get(&key(entry))
}

impl Journal {
    pub(super) fn new() -> Self {
        Self { entry: 0, left: None, is_going_back: false }
    }

    /// The entry that was on show before this one.
    pub(super) fn left(&self) -> Option<Id> {
        self.left
    }

    pub(super) fn has_browser_moved(&self) -> bool {
        entry_of_browser() != Some(self.entry)
    }

    /// Takes up the entry that the browser is at. One that is new has no desk yet.
    pub(super) fn arrive(&mut self) -> Option<Saved> {
        (self.left, self.is_going_back) = (Some(self.entry), false);
        match entry_of_browser() {
            Some(entry) => self.entry = entry,
            None => self.start_entry(web_sys::History::replace_state),
        }
        recall(self.entry)
    }

    pub(super) fn push(&mut self) {
        self.left = Some(self.entry);
        self.start_entry(web_sys::History::push_state);
    }

    fn start_entry(&mut self, write: fn(&web_sys::History, &JsValue, &str) -> Result<(), JsValue>) {
        self.entry = (Date::now() as Id).max(self.entry + 1);
        if let Ok(history) = window().history() {
            write(&history, &(self.entry as f64).into(), "").ok();
        }
    }

    /// A key that is held down asks again before the browser has arrived.
    pub(super) fn go_back(&mut self, entries: u32) {
        if let (Ok(history), false) =
            (window().history(), std::mem::replace(&mut self.is_going_back, true))
        {
            history.go_with_delta(-(entries as i32)).ok();
        }
    }

    /// Stores the desk. With `shows`, its address goes into the address bar too.
    pub(super) fn save(&self, desk: &Desk, shows: bool) {
        let saved = Saved::of(desk);
        let address = saved.fragment();
        let is_shown = address.trim_start_matches('#') == fragment().trim_start_matches('#');
        if let (true, false, Ok(history)) =
            (shows && !self.has_browser_moved(), is_shown, window().history())
        {
            history.replace_state_with_url(&(self.entry as f64).into(), "", Some(&address)).ok();
        }
        let own = match desk.mode {
            Mode::Learn(lesson) => vec![Bookmark::Tutorial, Bookmark::Lesson(&lesson.name)],
            _ => vec![Bookmark::Playground],
        };
        let mut bookmarks = bookmarks();
        bookmarks.extend(own.iter().map(|bookmark| (bookmark.key(), self.entry)));
        let undone = desk.notice.as_ref().and_then(|notice| notice.undo?.entry);
        self.store(&saved, &bookmarks.values().copied().chain(undone).collect::<Vec<_>>());
        Storage::Tab.set(BOOKMARKS, &bookmarks);
    }

    /// The page still leads to the `wanted` entries, however old they are.
    fn store(&self, saved: &Saved, wanted: &[Id]) {
        let mut index: Vec<Id> = Storage::Tab.get(INDEX).unwrap_or_default();
        index.retain(|&entry| entry != self.entry);
        let too_old = ..index.len().saturating_sub(MOST_ENTRIES);
        for entry in index.extract_if(too_old, |entry| !wanted.contains(entry)) {
            Storage::Tab.remove(&key(entry));
        }
        // When storage is full, the oldest entries make room, and stay in memory.
        let mut older = index.iter();
        while !Storage::Tab.set(&key(self.entry), saved)
            && let Some(&oldest) = older.next()
        {
            Storage::Tab.move_to_memory(&key(oldest));
        }
        index.push(self.entry);
        Storage::Tab.set(INDEX, &index);
    }
}
