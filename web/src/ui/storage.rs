//! The browser's storage. Where that is blocked or full, what was written lasts until a reload.

use std::cell::RefCell;
use std::collections::BTreeMap;

use gloo::utils::window;
use serde::Serialize;
use serde::de::DeserializeOwned;
use yew::prelude::*;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Storage {
    /// Until the tab is closed.
    Tab,
    /// For every tab, and every later visit.
    Lasting,
}

thread_local! {
    static REFUSED: RefCell<BTreeMap<(Storage, String), String>> = RefCell::default();
}

impl Storage {
    // Not gloo's wrapper, which panics where storage is blocked.
    fn area(self) -> Option<web_sys::Storage> {
        match self {
            Self::Tab => window().session_storage().ok()?,
            Self::Lasting => window().local_storage().ok()?,
        }
    }

    pub(crate) fn text(self, key: &str) -> Option<String> {
        let refused = REFUSED.with_borrow(|all| all.get(&(self, key.to_owned())).cloned());
        refused.or_else(|| self.area()?.get_item(key).ok()?)
    }

    /// Says whether the text will outlast a reload.
    pub(crate) fn set_text(self, key: &str, text: String) -> bool {
        REFUSED.with_borrow_mut(|all| all.remove(&(self, key.to_owned())));
        let is_stored = self.area().is_some_and(|area| area.set_item(key, &text).is_ok());
        if !is_stored {
            // An older value must not come back after a reload.
            self.remove(key);
            REFUSED.with_borrow_mut(|all| all.insert((self, key.to_owned()), text));
        }
        is_stored
    }

    pub(crate) fn remove(self, key: &str) {
        REFUSED.with_borrow_mut(|all| all.remove(&(self, key.to_owned())));
        if let Some(area) = self.area() {
            area.remove_item(key).ok();
        }
    }

    /// Makes room for another value. This one lasts until a reload.
    pub(crate) fn move_to_memory(self, key: &str) {
        if let Some(text) = self.text(key) {
            self.remove(key);
            REFUSED.with_borrow_mut(|all| all.insert((self, key.to_owned()), text));
        }
    }

    pub(crate) fn get<T: DeserializeOwned>(self, key: &str) -> Option<T> {
        serde_json::from_str(&self.text(key)?).ok()
    }

    pub(crate) fn set(self, key: &str, value: &impl Serialize) -> bool {
        serde_json::to_string(value).is_ok_and(|json| self.set_text(key, json))
    }
}

/// State that outlasts its component, and a reload of this tab.
#[hook]
pub(crate) fn use_tab_state<T>(key: &'static str) -> (T, Callback<T>)
where
    T: Clone + Default + Serialize + DeserializeOwned + 'static,
{
    let state = use_state(|| Storage::Tab.get::<T>(key).unwrap_or_default());
    let setter = state.setter();
    let set = use_callback((), move |value: T, ()| {
        Storage::Tab.set(key, &value);
        setter.set(value);
    });
    ((*state).clone(), set)
}
