//! What reading has to tell the user, each kind of thing once.

use super::Remark;
use super::source::Source;

/// How many examples a remark names, and how many remarks of one sort are kept.
const EXAMPLES: usize = 8;
const REMARKS: usize = 100;

/// Why something could not be read. `at` is a byte offset into the paste.
#[derive(Clone, Debug)]
pub(super) struct Flaw {
    pub(super) at: usize,
    pub(super) cause: String,
    /// A limit was passed, so reading stops at once.
    pub(super) is_fatal: bool,
}

pub(super) type Reading<T> = Result<T, Flaw>;

impl Flaw {
    pub(super) fn new(at: usize, cause: impl Into<String>) -> Self {
        Self { at, cause: cause.into(), is_fatal: false }
    }

    pub(super) fn limit(at: usize, cause: String) -> Self {
        Self { at, cause, is_fatal: true }
    }
}

#[derive(Default)]
pub(super) struct Notes {
    pub(super) forms: Vec<&'static str>,
    pub(super) repairs: Remarks,
    pub(super) skips: Remarks,
    pub(super) objections: Remarks,
    /// The version of Mesos that the paste names.
    pub(super) release: Option<String>,
    /// Whether some resource has `role`, and whether some has `reservations` instead.
    pub(super) has_old_format: bool,
    pub(super) has_new_format: bool,
    /// `...` stands for a part of the message.
    pub(super) is_cut: bool,
    /// A master's state has an empty list of agents.
    pub(super) lists_no_agent: bool,
    /// What lies past a limit, as a phrase.
    pub(super) left_out: Vec<String>,
}

#[derive(Default)]
pub(super) struct Remarks(Vec<Note>);

struct Note {
    at: usize,
    text: String,
    examples: Vec<String>,
}

impl Notes {
    pub(super) fn form(&mut self, form: &'static str) {
        if !self.forms.contains(&form) {
            self.forms.push(form);
        }
    }

    pub(super) fn missing(&mut self, at: usize, field: &str) {
        let text = "Required fields are missing: {}. Mesos would answer 400 Bad Request.";
        self.objections.example(at, text, field);
    }

    pub(super) fn mistyped(&mut self, at: usize, field: &str, wanted: &str) {
        let text = format!("{{}} must be {wanted}. Mesos would answer 400 Bad Request.");
        self.objections.example(at, &text, field);
    }

    /// Only what is sent to Mesos as it stands can meet an objection.
    pub(super) fn absorb(&mut self, other: Self, is_sent: bool) {
        other.forms.into_iter().for_each(|form| self.form(form));
        self.repairs.absorb(other.repairs);
        self.skips.absorb(other.skips);
        self.release = self.release.take().or(other.release);
        self.is_cut |= other.is_cut;
        self.lists_no_agent |= other.lists_no_agent;
        self.has_old_format |= other.has_old_format;
        self.has_new_format |= other.has_new_format;
        if is_sent {
            self.objections.absorb(other.objections);
        }
    }
}

impl Remarks {
    pub(super) fn add(&mut self, at: usize, text: &str) {
        self.note(at, text);
    }

    /// The examples given for one text take the place of its `{}`.
    pub(super) fn example(&mut self, at: usize, text: &str, example: &str) {
        let example = excerpt(example);
        if let Some(Note { examples, .. }) = self.note(at, text)
            && examples.len() <= EXAMPLES
            && !examples.contains(&example)
        {
            examples.push(example);
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(super) fn retain(&mut self, words: &str) {
        self.0.retain(|note| note.text.contains(words));
    }

    pub(super) fn reword(&mut self, from: &str, to: &str) {
        self.0.iter_mut().for_each(|note| note.text = note.text.replacen(from, to, 1));
    }

    fn note(&mut self, at: usize, text: &str) -> Option<&mut Note> {
        if self.0.len() < REMARKS && self.0.iter().all(|note| note.text != text) {
            self.0.push(Note { at, text: text.to_owned(), examples: Vec::new() });
        }
        self.0.iter_mut().find(|note| note.text == text)
    }

    fn absorb(&mut self, other: Self) {
        for Note { at, text, examples } in other.0 {
            self.add(at, &text);
            examples.iter().for_each(|example| self.example(at, &text, example));
        }
    }

    pub(super) fn finish(mut self, source: &Source) -> Vec<Remark> {
        self.0.sort_by_key(|note| note.at);
        let remark = |Note { at, text, examples }| {
            let named: Vec<_> = examples.iter().take(EXAMPLES).map(|e| format!("`{e}`")).collect();
            let more = if examples.len() > EXAMPLES { " and more" } else { "" };
            let text = match named.is_empty() {
                true => text,
                false => text.replacen("{}", &(named.join(", ") + more), 1),
            };
            Remark { line: source.line(at), text }
        };
        self.0.into_iter().map(remark).collect()
    }
}

/// Enough of a user's word to recognise it by.
pub(super) fn excerpt(word: &str) -> String {
    match word.char_indices().nth(80) {
        Some((end, _)) => format!("{}…", &word[..end]),
        None => word.to_owned(),
    }
}
