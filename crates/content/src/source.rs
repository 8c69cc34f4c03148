//! Reads the repository's files, and says which one is at fault.

use std::fmt;
use std::path::Path;

#[derive(Debug, PartialEq, Eq)]
pub struct SourceError {
    path: String,
    problem: String,
}

impl fmt::Display for SourceError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.path, self.problem)
    }
}

impl std::error::Error for SourceError {}

pub(crate) struct Source {
    /// From the repository's root, with forward slashes.
    pub(crate) path: String,
    pub(crate) text: String,
}

/// A name in an `index.txt`, and the `# Heading` that it stands under.
pub(crate) struct Listing {
    pub(crate) name: String,
    pub(crate) heading: String,
}

impl Source {
    pub(crate) fn read(root: &Path, path: String) -> Result<Self, SourceError> {
        match std::fs::read_to_string(root.join(&path)) {
            Ok(text) => Ok(Self { path, text: text.replace("\r\n", "\n") }),
            Err(error) => Err(SourceError { path, problem: error.to_string() }),
        }
    }

    pub(crate) fn error(&self, problem: impl Into<String>) -> SourceError {
        SourceError { path: self.path.clone(), problem: problem.into() }
    }

    /// The rest of the first line that starts with `prefix`.
    pub(crate) fn line_after(&self, prefix: &str) -> Result<&str, SourceError> {
        let found = self.text.lines().find_map(|line| line.strip_prefix(prefix));
        found.ok_or_else(|| self.error(format!("no line starts with `{}`", prefix.trim())))
    }
}

pub(crate) fn read_index(root: &Path, folder: &str) -> Result<Vec<Listing>, SourceError> {
    let index = Source::read(root, format!("{folder}/index.txt"))?;
    let (mut heading, mut listings) = ("", Vec::new());
    for line in index.text.lines().map(str::trim).filter(|line| !line.is_empty()) {
        match line.strip_prefix("# ") {
            Some(text) => heading = text,
            None => listings.push(Listing { name: line.to_owned(), heading: heading.to_owned() }),
        }
    }
    Ok(listings)
}
