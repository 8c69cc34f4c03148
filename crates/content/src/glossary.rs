//! Reads the terms that explain themselves in the page.

use std::path::Path;

use crate::source::{Source, SourceError};
use crate::terms::Term;

/// Reads lines of the form `- **form**, **form**: Definition.` from the page's folder.
pub fn glossary(web: &Path) -> Result<Vec<Term>, SourceError> {
    let source = Source::read(web, "lessons/glossary.md".to_owned())?;
    // A `Term` borrows for ever, so that the page can hold the glossary as a constant.
    let text = source.text.clone().leak();
    let items = text.lines().filter_map(|line| line.strip_prefix("- "));
    items
        .map(|item| term(item).ok_or_else(|| source.error(format!("no definition in `{item}`"))))
        .collect()
}

fn term(item: &'static str) -> Option<Term> {
    let (forms, definition) = item.split_once("**: ")?;
    let forms: Vec<_> = forms.split(',').map(|form| form.trim_matches([' ', '*'])).collect();
    Some(Term { forms: forms.leak(), definition })
}
