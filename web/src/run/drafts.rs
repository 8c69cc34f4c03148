//! What features keep beside a run, which no link holds.
//!
//! Each feature owns the type and the key of its draft. Drafts belong to an entry of the browser's
//! history, so they come back with it after a reload, Back or Forward.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

/// How the key begins for what the user has typed, as against what the page merely remembers.
const TYPED: &str = "typed/";

/// The keys of two forms, which Share must say are not in a link.
pub(crate) const ACCEPT_DRAFT: &str = "typed/accept";
pub(crate) const CLUSTER_DRAFT: &str = "typed/cluster";

/// JSON, by key.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Drafts(BTreeMap<String, Rc<str>>);

impl Drafts {
    pub(crate) fn get<T: DeserializeOwned>(&self, key: &str) -> Option<T> {
        serde_json::from_str(self.0.get(key)?).ok()
    }

    pub(super) fn set(&mut self, key: String, json: Option<Rc<str>>) {
        match json {
            Some(json) => self.0.insert(key, json),
            None => self.0.remove(&key),
        };
    }

    pub(crate) fn has(&self, key: &str) -> bool {
        self.0.contains_key(key)
    }

    pub(crate) fn has_typing(&self) -> bool {
        self.0.keys().any(|key| key.starts_with(TYPED))
    }
}

/// The draft, which is read again only when it has changed.
#[hook]
pub(crate) fn use_draft<T>(drafts: &Drafts, key: &str) -> Rc<Option<T>>
where
    T: DeserializeOwned + 'static,
{
    use_memo(drafts.0.get(key).cloned(), |json| serde_json::from_str(json.as_ref()?).ok())
}

/// For a draft to tell whether what it was made from has changed, without keeping a copy of that.
pub(crate) fn digest(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
