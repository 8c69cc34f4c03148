//! The browser's history, and the desk that each of its entries stands for.
//!
//! An entry's state is only an id. The desk is in the tab's storage under that id, since storage
//! can still be written once the browser has left the entry, or is leaving the page.

use gloo::utils::window;
use js_sys::Date;
use wasm_bindgen::JsValue;

use super::saved::Saved;
use super::{Desk, Mode};
use crate::ui::storage::Storage;

/// The ids that have a desk in storage, the latest saved last.
const INDEX: &str = "offerlab.entries";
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
            Self::Playground => "offerlab.left.playground".to_owned(),
            Self::Tutorial => "offerlab.left.learn".to_owned(),
            Self::Lesson(name) => format!("offerlab.left.learn/{name}"),
        }
    }

    /// The desk as the user last left it there.
    pub(super) fn recall(&self) -> Option<Saved> {
        Storage::Tab.get(&key(Storage::Tab.get(&self.key())?))
    }
}

impl Journal {
    pub(super) fn new() -> Self {
        Self { entry: 0 }
    }

    pub(super) fn has_browser_moved(&self) -> bool {
        entry_of_browser() != Some(self.entry)
    }

    /// Takes up the entry that the browser is at. One that is new has no desk yet.
    pub(super) fn arrive(&mut self) -> Option<Saved> {
        match entry_of_browser() {
            Some(entry) => self.entry = entry,
            None => self.start_entry(web_sys::History::replace_state),
        }
        Storage::Tab.get(&key(self.entry))
    }

    pub(super) fn push(&mut self) {
        self.start_entry(web_sys::History::push_state);
    }

    fn start_entry(&mut self, write: fn(&web_sys::History, &JsValue, &str) -> Result<(), JsValue>) {
        self.entry = (Date::now() as Id).max(self.entry + 1);
        if let Ok(history) = window().history() {
            write(&history, &(self.entry as f64).into(), "").ok();
        }
    }

    pub(super) fn go_back(&self, entries: u32) {
        if let Ok(history) = window().history() {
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
        self.store(&saved);
        let bookmarks = match desk.mode {
            Mode::Learn(lesson) => vec![Bookmark::Tutorial, Bookmark::Lesson(&lesson.name)],
            _ => vec![Bookmark::Playground],
        };
        for bookmark in bookmarks {
            Storage::Tab.set(&bookmark.key(), &self.entry);
        }
    }

    fn store(&self, saved: &Saved) {
        let mut index: Vec<Id> = Storage::Tab.get(INDEX).unwrap_or_default();
        index.retain(|&entry| entry != self.entry);
        while index.len() >= MOST_ENTRIES {
            Storage::Tab.remove(&key(index.remove(0)));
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
