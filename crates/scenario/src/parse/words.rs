//! One line as a row of words, and errors that point at one.

mod values;

use offerlab_model::Cluster;
use offerlab_resources::Name;

pub(super) use values::{actor_name, find_actor};

use crate::diagnostic::{excerpt, suggest};
use crate::{Diagnostic, limits};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub(super) line: usize,
    pub(super) source: &'a str,
    pub(super) cluster: &'a Cluster,
    /// The byte range of the word that was read last.
    last: (usize, usize),
}

impl<'a> Words<'a> {
    pub(super) fn new(line: usize, source: &'a str, cluster: &'a Cluster) -> Self {
        Self { line, source, cluster, last: (0, 0) }
    }

    /// `->` and a comma before white space are words of their own, and `#` starts a comment.
    fn next_range(&self) -> Option<(usize, usize)> {
        let rest = self.source[self.last.1..].trim_start();
        let start = self.source.len() - rest.len();
        let is_arrow = |at: usize| rest[at..].starts_with("->");
        let end = rest.char_indices().find(|&(at, c)| c.is_whitespace() || is_arrow(at));
        let chunk = &rest[..end.map_or(rest.len(), |(at, _)| at)];
        let length = match chunk.len() {
            _ if rest.is_empty() || rest.starts_with('#') => return None,
            0 => 2,
            length if is_arrow(length) => length,
            _ => chunk.strip_suffix(',').filter(|word| !word.is_empty()).unwrap_or(chunk).len(),
        };
        Some((start, start + length))
    }

    pub(super) fn peek(&self) -> Option<&'a str> {
        self.next_range().map(|(start, end)| &self.source[start..end])
    }

    pub(super) fn word(&mut self, what: &str) -> Parsed<&'a str> {
        let range = self
            .next_range()
            .ok_or_else(|| self.error_ahead("the line ends too soon", format!("Add {what}.")))?;
        self.last = range;
        let word = &self.source[range.0..range.1];
        let longest =
            word.as_bytes().split(|byte| b",;:=()[]{}".contains(byte)).map(<[_]>::len).max();
        self.at_most(longest.unwrap_or(0), "a name", limits::NAME_BYTES, "bytes").map(|()| word)
    }

    /// Refuses the word that was read last if it takes `whole` past its limit.
    pub(super) fn at_most(
        &self,
        count: usize,
        whole: &str,
        limit: usize,
        unit: &str,
    ) -> Parsed<()> {
        if count <= limit {
            return Ok(());
        }
        Err(self.error(format!("{whole} is limited to {limit} {unit}"), "Remove some."))
    }

    /// Reads these words if they are next.
    pub(super) fn eat(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let found =
            phrase.split(' ').all(|word| ahead.peek() == Some(word) && ahead.word("").is_ok());
        if found {
            *self = ahead;
        }
        found
    }

    /// Reads one of `choices`.
    pub(super) fn choose(&mut self, what: &str, choices: &[&'static str]) -> Parsed<&'static str> {
        choices
            .iter()
            .copied()
            .find(|choice| self.eat(choice))
            .ok_or_else(|| self.unexpected(what, choices))
    }

    /// Reads the name of one of `values`.
    pub(super) fn one_of<T: Copy>(
        &mut self,
        what: &str,
        values: &[T],
        name: fn(T) -> &'static str,
    ) -> Parsed<T> {
        let found = values.iter().copied().find(|&value| self.eat(name(value)));
        found.ok_or_else(|| {
            self.unexpected(what, &values.iter().copied().map(name).collect::<Vec<_>>())
        })
    }

    /// The next of the options that end a line, if any is left.
    pub(super) fn option(&mut self, choices: &[&'static str]) -> Parsed<Option<&'static str>> {
        self.peek().map(|_| self.choose("an option here", choices)).transpose()
    }

    /// The rest of the line as free text, `#` and all.
    pub(super) fn rest(&mut self) -> &'a str {
        let rest = self.source[self.last.1..].trim();
        self.last = (self.last.1, self.source.len());
        rest
    }

    pub(super) fn end(&self) -> Parsed<()> {
        match self.peek() {
            Some(word) => Err(self.error_ahead(
                format!("`{}` does not belong here", excerpt(word)),
                "Remove it, or start a comment with #.",
            )),
            None => Ok(()),
        }
    }

    pub(super) fn unexpected(&self, what: &str, choices: &[&str]) -> Diagnostic {
        let message = match self.peek() {
            Some(word) => format!("`{}` is not {what}", excerpt(word)),
            None => format!("the line ends where {what} should be"),
        };
        let help = match choices {
            // Only a kind of actor can have no choices.
            [] => format!("Declare {what} first: the cluster has none so far."),
            _ => suggest(self.peek().unwrap_or_default(), choices),
        };
        self.error_ahead(message, help)
    }

    /// A name that was just read is none of `known`.
    pub(super) fn unknown(&self, name: Name, what: &str, known: &[&str]) -> Diagnostic {
        let help =
            if known.is_empty() { "Declare it first.".to_owned() } else { suggest(&name, known) };
        self.error(format!("`{}` is not {what}", excerpt(&name)), help)
    }

    /// The names of one or more of `values`.
    pub(super) fn several<T: Copy>(
        &mut self,
        what: &str,
        values: &[T],
        as_str: fn(T) -> &'static str,
    ) -> Parsed<Vec<T>> {
        let known: Vec<_> = values.iter().copied().map(as_str).collect();
        let mut found = Vec::new();
        for name in self.names(what)? {
            let value = values.iter().copied().find(|&value| name == as_str(value));
            found.push(value.ok_or_else(|| self.unknown(name, what, &known))?);
        }
        Ok(found)
    }

    /// The same place, as if everything since `start` had been one word.
    pub(super) fn spanning(&self, start: &Self) -> Self {
        let first = start.next_range().map_or(self.last.1, |(first, _)| first.min(self.last.1));
        Self { last: (first, self.last.1), ..*self }
    }

    /// What has been read since `start`.
    pub(super) fn since(&self, start: &Self) -> &'a str {
        let (from, to) = self.spanning(start).last;
        &self.source[from..to]
    }

    /// Reads a keyword that came after the first release, and so may also be an actor's name.
    pub(super) fn eat_unless_actor(&mut self, keyword: &str) -> bool {
        find_actor(self.cluster, keyword).is_none() && self.eat(keyword)
    }

    /// An error in the word that was read last.
    pub(super) fn error(&self, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        let column = self.source[..self.last.0].chars().count() + 1;
        let length = self.source[self.last.0..self.last.1].chars().count();
        Diagnostic { line: self.line, column, length, message: message.into(), help: help.into() }
    }

    /// An error in the next word, or at the end of the line.
    pub(super) fn error_ahead(
        &self,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Diagnostic {
        Self { last: self.next_range().unwrap_or((self.last.1, self.last.1)), ..*self }
            .error(message, help)
    }
}
