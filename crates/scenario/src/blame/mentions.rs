//! The names in an entry that the reader takes on trust, and where they stand.

use offerlab_resources::Name;
use offerlab_resources::notation::unescape;

use crate::Diagnostic;
use crate::script::{Entry, Statement};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Resource,
    Provider,
    Role,
    Agent,
    /// An operation, after `from`.
    Product,
}

#[derive(Clone, Copy)]
pub(super) struct Mention<'a> {
    pub(super) kind: Kind,
    pub(super) name: Name,
    /// It is among an agent's or a provider's own resources.
    pub(super) is_declared: bool,
    line: usize,
    source: &'a str,
    /// Its bytes in `source`.
    start: usize,
    end: usize,
}

impl Mention<'_> {
    /// With no words yet.
    pub(super) fn place(&self) -> Diagnostic {
        Diagnostic {
            column: self.source[..self.start].chars().count() + 1,
            length: self.source[self.start..self.end].chars().count(),
            ..Diagnostic::at_line(self.line, "", "")
        }
    }
}

/// The entry has been read without error, so the word before a name says what kind it is.
pub(super) fn mentions(entry: &Entry) -> Vec<Mention<'_>> {
    let is_step = matches!(entry.statement, Statement::Step(_));
    let mut found = Vec::new();
    for (source, line) in entry.text.lines().zip(entry.line..) {
        let first = source.split_whitespace().next().unwrap_or_default();
        // Free text, and lines that mention nothing which they do not declare.
        if !is_step && matches!(first, "name" | "framework" | "branch" | "weight") {
            continue;
        }
        let is_declared = !is_step && matches!(first, "agent" | "provider");
        let mut note = |kind, (start, text): Piece| {
            // Rules fill in a `$`.
            if !text.is_empty() && !text.contains('$') {
                let (name, end) = (unescape(text), start + text.len());
                found.push(Mention { kind, name, is_declared, line, source, start, end });
            }
        };
        let mut before = "";
        let words = split((0, source), char::is_whitespace).filter(|(_, word)| !word.is_empty());
        for word in words.take_while(|(_, word)| !word.starts_with('#')) {
            let kind = match before {
                "labels" => None,
                _ if word.1.contains(':') => {
                    split(word, |c| c == ';').for_each(|item| resource(item, &mut note));
                    None
                }
                "role" | "suppress" | "revive" => Some(Kind::Role),
                "on" if is_step => Some(Kind::Agent),
                "provider" if is_step => Some(Kind::Provider),
                "from" => Some(Kind::Product),
                _ => None,
            };
            if let Some(kind) = kind {
                split(word, |c| c == ',').for_each(|name| note(kind, up_to(name, &['~'])));
            }
            before = word.1;
        }
    }
    found
}

/// Some text, and the byte of its line at which it starts.
type Piece<'a> = (usize, &'a str);

/// `disk@p1(eng)(eng/web,ops)[MOUNT]:64`.
fn resource<'a>(item: Piece<'a>, note: &mut impl FnMut(Kind, Piece<'a>)) {
    if !item.1.contains(':') {
        return;
    }
    let mut parts = split(up_to(item, &['[', ':']), |c| c == '(');
    let head = parts.next().into_iter().flat_map(|head| split(head, |c| c == '@'));
    head.zip([Kind::Resource, Kind::Provider]).for_each(|(name, kind)| note(kind, name));
    parts.for_each(|reservation| note(Kind::Role, up_to(reservation, &[',', ')'])));
}

fn up_to<'a>((start, text): Piece<'a>, ends: &[char]) -> Piece<'a> {
    (start, text.split(ends).next().unwrap_or_default())
}

fn split((mut next, text): Piece<'_>, is_gap: fn(char) -> bool) -> impl Iterator<Item = Piece<'_>> {
    text.split_inclusive(is_gap).map(move |part| {
        let start = next;
        next += part.len();
        (start, part.trim_end_matches(is_gap))
    })
}
