//! What is wrong with a scenario's text, where, and what to try.

use std::fmt;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// Lines and columns count from 1, and columns count characters.
    pub line: usize,
    pub column: usize,
    pub length: usize,
    pub message: String,
    pub help: String,
}

impl Diagnostic {
    pub(crate) fn at_line(
        line: usize,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Self {
        Self { line, column: 1, length: 0, message: message.into(), help: help.into() }
    }

    /// The message and the help, for a reader who has no text to look the place up in.
    pub fn sentences(&self) -> String {
        format!("{}. {}", self.message, self.help)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "line {}, column {}: {}", self.line, self.column, self.sentences())
    }
}

/// Names the nearest of `choices`, or failing that lists them.
pub(crate) fn suggest(word: &str, choices: &[&str]) -> String {
    match nearest(word, choices) {
        Some(nearest) => format!("Did you mean `{nearest}`?"),
        None => format!("Write one of: {}.", choices[..choices.len().min(30)].join(", ")),
    }
}

/// The choice that `word` is likely a slip for.
pub(crate) fn nearest<'a>(word: &str, choices: &[&'a str]) -> Option<&'a str> {
    let typed = excerpt(word).to_lowercase();
    let distance = |choice: &str| {
        let choice = choice.to_lowercase();
        let is_short_form = choice.split_once('_').is_some_and(|(_, rest)| rest == typed);
        let is_long_form = (typed.as_str(), choice.as_str()) == ("memory", "mem");
        if is_short_form || is_long_form { 0 } else { strsim::osa_distance(&typed, &choice) }
    };
    let nearest = choices.iter().copied().min_by_key(|choice| distance(choice))?;
    (!word.is_empty() && distance(nearest) <= 1 + typed.len() / 4).then_some(nearest)
}

/// Enough of a user's word to recognise it by.
pub(crate) fn excerpt(word: &str) -> String {
    match word.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &word[..end]),
        None => word.to_owned(),
    }
}
