//! Turns a link between the repository's files into an address in the page.

use std::path::Path;

use crate::gallery::{self, Entry};
use crate::headings::anchors;
use crate::pages::{GUIDE, PageSource};

pub(crate) enum Target {
    /// A fragment that the page understands.
    Route(String),
    External(String),
    /// A file of the repository that the site does not have.
    Unpublished,
}

/// All that a link can lead to.
pub(crate) struct Site<'a> {
    root: &'a Path,
    pages: Vec<(&'a PageSource, Vec<String>)>,
    gallery: &'a [Entry],
}

impl<'a> Site<'a> {
    pub(crate) fn new(root: &'a Path, pages: &'a [PageSource], gallery: &'a [Entry]) -> Self {
        let pages = pages.iter().map(|page| (page, anchors(&page.source.text))).collect();
        Self { root, pages, gallery }
    }

    /// Where `link` leads when it stands in the file `from`.
    pub(crate) fn target(&self, link: &str, from: &str) -> Result<Target, String> {
        if link.starts_with("https://") || link.starts_with("http://") {
            return Ok(Target::External(link.to_owned()));
        }
        let (relative, anchor) = link.split_once('#').unwrap_or((link, ""));
        self.file_target(&resolve(relative, from), anchor)
            .map_err(|missing| format!("the link to `{link}` names a missing {missing}"))
    }

    /// The error says what is missing.
    fn file_target(&self, path: &str, anchor: &str) -> Result<Target, &'static str> {
        if let Some((page, anchors)) = self.pages.iter().find(|(page, _)| page.source.path == path)
        {
            let exists = anchor.is_empty() || anchors.iter().any(|known| known == anchor);
            exists.then(|| Target::Route(page_route(page.name, anchor))).ok_or("heading")
        } else if let Some(name) = gallery_name(path) {
            let exists = self.gallery.iter().any(|entry| entry.name == name);
            exists.then(|| Target::Route(format!("#scenario/{name}"))).ok_or("gallery scenario")
        } else if path.starts_with("docs/") && !self.root.join(path).exists() {
            Err("page")
        } else {
            Ok(Target::Unpublished)
        }
    }
}

/// No anchor has a dot, so `.md` tells another page from a section of the guide.
fn page_route(name: &str, anchor: &str) -> String {
    let page = if name == GUIDE { "#guide".to_owned() } else { format!("#guide/{name}.md") };
    if anchor.is_empty() { page } else { format!("{page}/{anchor}") }
}

fn gallery_name(path: &str) -> Option<&str> {
    path.strip_prefix(gallery::FOLDER)?.strip_prefix('/')?.strip_suffix(".offerlab")
}

/// The path from the repository's root. An empty `relative` is the file `from` itself.
fn resolve(relative: &str, from: &str) -> String {
    if relative.is_empty() {
        return from.to_owned();
    }
    let mut parts: Vec<_> = from.split('/').collect();
    parts.pop();
    for part in relative.split('/') {
        match part {
            "." => {}
            ".." => _ = parts.pop(),
            name => parts.push(name),
        }
    }
    parts.join("/")
}
