//! The labels of a disk's source.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Name;
use crate::notation::{Escaped, unescape};

/// Held as its notation, `tier=gold+zone=a`, so that a resource stays cheap to copy and compare.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Metadata(Name);

impl Metadata {
    /// The order of the labels does not count.
    pub fn new(mut labels: Vec<(Name, Name)>) -> Self {
        labels.sort_unstable();
        let written = |(key, value)| format!("{}={}", Escaped(key), Escaped(value));
        Self(Name::new(&labels.into_iter().map(written).collect::<Vec<_>>().join("+")))
    }

    pub(crate) fn parse(text: &str) -> Option<Self> {
        let labels = text.split('+').filter(|it| !it.is_empty()).map(label);
        labels.collect::<Option<_>>().map(Self::new)
    }

    pub fn labels(self) -> Vec<(Name, Name)> {
        self.0.split('+').filter_map(label).collect()
    }
}

pub(crate) fn label(text: &str) -> Option<(Name, Name)> {
    text.split_once('=').map(|(key, value)| (unescape(key), unescape(value)))
}

impl fmt::Display for Metadata {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
