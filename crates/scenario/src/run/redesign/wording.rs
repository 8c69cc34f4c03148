//! The lines whose meaning depends on the design, as they must read under another one.

use offerlab_model::{Design, Release};

use crate::script::{Changes, Entry, Marker, Statement};
use crate::{Run, limits, print};

const LABEL: &str = "(Written for ";

/// A line of `run`, for the same scenario under `new`.
pub(super) fn carried(entry: &Entry, run: &Run, new: Design) -> Entry {
    let old = run.cluster().design;
    let statement = match &entry.statement {
        _ if old == new => return entry.clone(),
        // The argument keeps both its sides.
        Statement::Rival(_) if run.rival() == new => return rival(entry, old, new),
        Statement::Rival(_) => return rival(entry, run.rival(), new),
        Statement::Title(words) => Statement::Title(labelled(words, old, new)),
        Statement::Description(words) => Statement::Description(labelled(words, old, new)),
        Statement::Marker { ahead, marker: Marker::Note(words) } => {
            Statement::Marker { ahead: *ahead, marker: Marker::Note(labelled(words, old, new)) }
        }
        _ => return entry.clone(),
    };
    Entry { lead: entry.lead.clone(), line: entry.line, ..Entry::new(statement) }
}

fn label(design: Design) -> String {
    format!("{LABEL}{}) ", print::Named(design))
}

/// Beside a release, the commit goes by its name.
fn label_beside(design: Design, other: Design) -> String {
    match design == Design::SHIPPED && other.release != design.release {
        true => format!("{LABEL}Mesos {}) ", design.release),
        false => label(design),
    }
}

/// The label is part of the text, so it survives a link. A flip back takes it off.
fn labelled(words: &str, old: Design, new: Design) -> String {
    let own = [label(new), label_beside(new, Design::of(Release::LATEST))];
    match own.iter().find_map(|label| words.strip_prefix(label)) {
        Some(bare) => bare.to_owned(),
        None if words.is_empty() || words.starts_with(LABEL) => words.to_owned(),
        None => {
            let mut words = label_beside(old, new) + words;
            // The line must read back, with its keyword and its offset.
            while words.len() > limits::LINE_BYTES - 32 {
                words.pop();
            }
            words
        }
    }
}

fn rival(entry: &Entry, rival: Design, own: Design) -> Entry {
    let changes = (rival != own.shipped()).then(|| Changes::between(own, rival));
    let mut text = String::from(if changes.is_some() { "rival" } else { "rival shipped" });
    for Changes { release, settings } in changes.iter() {
        text.extend(release.map(|release| format!(" mesos={release}")));
        for &(switch, _) in settings {
            text.extend([" ", switch.as_str(), "=", rival.value(switch)]);
        }
    }
    text += entry.text.find(" #").map_or("\n", |at| &entry.text[at..]);
    Entry { lead: entry.lead.clone(), text, line: entry.line, statement: Statement::Rival(changes) }
}
