use std::cmp::Ordering;
use std::collections::HashMap;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::{LazyLock, Mutex, PoisonError};
use std::{fmt, ptr};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

static NAMES: LazyLock<Mutex<HashMap<&str, Name>>> = LazyLock::new(Mutex::default);

/// An interned string: free to copy and compare, and ordered by its text.
// One word, since names fill most of what the model copies.
#[derive(Clone, Copy)]
pub struct Name(&'static Entry);

struct Entry {
    /// The first bytes of the text, which settle most comparisons at once.
    head: u64,
    text: &'static str,
}

impl Name {
    pub fn new(text: &str) -> Self {
        let mut names = NAMES.lock().unwrap_or_else(PoisonError::into_inner);
        names.get(text).copied().unwrap_or_else(|| {
            let text: &'static str = Box::leak(Box::<str>::from(text));
            let mut head = [0; 8];
            head.iter_mut().zip(text.bytes()).for_each(|(slot, byte)| *slot = byte);
            let name = Self(Box::leak(Box::new(Entry { head: u64::from_be_bytes(head), text })));
            names.insert(text, name);
            name
        })
    }

    pub fn as_str(self) -> &'static str {
        self.0.text
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        ptr::hash(self.0, state);
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        let by_text =
            || if self == other { Ordering::Equal } else { self.0.text.cmp(other.0.text) };
        self.0.head.cmp(&other.0.head).then_with(by_text)
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        Self::new(text)
    }
}

impl Deref for Name {
    type Target = str;

    fn deref(&self) -> &str {
        self.as_str()
    }
}

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.as_str() == *other
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self)
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self.as_str(), f)
    }
}

impl Serialize for Name {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self)
    }
}

impl<'de> Deserialize<'de> for Name {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer).map(|text| Self::new(&text))
    }
}
