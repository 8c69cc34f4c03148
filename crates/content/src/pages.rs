//! The pages of `docs/` that the site shows.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::markdown::Renderer;
use crate::source::{Source, SourceError};

pub(crate) const GUIDE: &str = "guide";
const NAMES: [&str; 9] = [
    GUIDE,
    "programs",
    "checking",
    "designs",
    "scenarios",
    "import-export",
    "logs",
    "javascript",
    "fidelity",
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Page {
    /// Its file's name, without `.md`.
    pub name: String,
    pub title: String,
    /// Starts with the title, as an `h2`.
    pub html: String,
}

pub(crate) struct PageSource {
    pub(crate) name: &'static str,
    pub(crate) source: Source,
}

pub(crate) fn read(root: &Path) -> Result<Vec<PageSource>, SourceError> {
    let page =
        |name| Ok(PageSource { name, source: Source::read(root, format!("docs/{name}.md"))? });
    NAMES.into_iter().map(page).collect()
}

impl PageSource {
    pub(crate) fn render(&self, renderer: &Renderer) -> Result<Page, SourceError> {
        let Self { name, source } = self;
        Ok(Page {
            name: (*name).to_owned(),
            title: source.line_after("# ")?.to_owned(),
            html: renderer.html(&source.text, &source.path).map_err(|why| source.error(why))?,
        })
    }
}
