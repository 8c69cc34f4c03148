//! The scenarios that ship with the page.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::source::{Listing, Source, SourceError, read_index};

pub(crate) const FOLDER: &str = "web/scenarios";

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entry {
    /// As in `#scenario/NAME`.
    pub name: String,
    pub group: String,
    pub title: String,
    /// The first line of its description.
    pub summary: String,
    pub text: String,
}

pub(crate) fn read(root: &Path) -> Result<Vec<Entry>, SourceError> {
    read_index(root, FOLDER)?.into_iter().map(|listing| entry(root, listing)).collect()
}

fn entry(root: &Path, Listing { name, heading }: Listing) -> Result<Entry, SourceError> {
    let source = Source::read(root, format!("{FOLDER}/{name}.offerlab"))?;
    Ok(Entry {
        name,
        group: heading,
        title: source.line_after("title ")?.to_owned(),
        summary: source.line_after("description ")?.to_owned(),
        text: source.text,
    })
}
