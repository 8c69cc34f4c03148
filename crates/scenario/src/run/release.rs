//! The `mesos` line of a scenario that is moved to another release.

use offerlab_model::Release;

use crate::script::{Entry, Statement};

/// Rewrites the line among these entries of the trunk, or adds one below the title.
pub(super) fn restate(entries: &mut Vec<Entry>, release: Release) {
    let old = entries.iter().position(|entry| matches!(entry.statement, Statement::Release));
    let at = old.unwrap_or_else(|| {
        let is_title =
            |it: &&Entry| matches!(it.statement, Statement::Title(_) | Statement::Description(_));
        let at = 1 + entries.iter().skip(1).take_while(is_title).count();
        entries.insert(at, Entry::new(Statement::Release));
        at
    });
    let entry = &mut entries[at];
    let comment = entry.text.find(" #").map_or("\n", |at| &entry.text[at..]);
    (entry.text, entry.statement) = match release {
        Release::Unreleased => (comment.trim_start().to_owned(), Statement::Declaration),
        _ => (format!("mesos {release}{comment}"), Statement::Release),
    };
}
