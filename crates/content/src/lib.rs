//! Packs the manual, the gallery and the lessons into the one file that the page fetches on demand.
//!
//! This crate is internal to Offerlab. Its API may change in any release.

mod gallery;
mod glossary;
mod headings;
mod lessons;
mod links;
mod markdown;
mod pages;
mod source;
pub mod terms;

use std::path::Path;

use serde::{Deserialize, Serialize};

pub use gallery::Entry;
pub use glossary::glossary;
pub use lessons::{Choice, Claim, Goal, Lesson};
pub use pages::Page;
pub use source::SourceError;

use links::Site;
use markdown::Renderer;

pub const FILE_NAME: &str = "library.json";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Library {
    /// The guide comes first.
    pub pages: Vec<Page>,
    pub gallery: Vec<Entry>,
    pub lessons: Vec<Lesson>,
}

/// Reads the library from the repository at `root`.
///
/// A link to a page, a heading or a gallery scenario that does not exist is an error.
pub fn library(root: &Path) -> Result<Library, SourceError> {
    let gallery = gallery::read(root)?;
    let manual = pages::read(root)?;
    let site = Site::new(root, &manual, &gallery);
    let renderer = Renderer { site: &site, glossary: &glossary(&root.join("web"))? };
    let pages = manual.iter().map(|page| page.render(&renderer)).collect::<Result<_, _>>()?;
    let lessons = lessons::read(root, &renderer)?;
    Ok(Library { pages, gallery, lessons })
}
