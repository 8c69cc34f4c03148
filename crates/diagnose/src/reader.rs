//! Takes files a piece at a time, and tells whole logs from a paste.

use std::collections::HashSet;

use offerlab_interop::import::PASTE_BYTES;
use offerlab_wire::Narrowing;

use crate::lines::{Lines, Sink};
use crate::narrowing::Filter;
use crate::survey::{File, Survey};
use crate::{Logs, wrapping};

/// A log with more lines is no paste, whatever it holds.
const LINES_OF_PASTE: usize = 200;

pub struct Reader {
    content: Content,
    lines: Option<Lines>,
    /// Sentences about files that could not be unpacked to their end.
    damage: Vec<String>,
    /// Where each file begins in the text.
    starts: Vec<usize>,
}

struct Content {
    survey: Survey,
    /// All the text, for as long as it may be a paste.
    text: Option<String>,
}

/// What the files have turned out to be.
pub enum Input {
    /// For `offerlab_interop::import`.
    Paste(String),
    Logs(Box<Logs>),
}

impl Sink for Content {
    fn text(&mut self, piece: &str) {
        self.text.take_if(|text| text.len() + piece.len() > PASTE_BYTES);
        self.text.iter_mut().for_each(|text| *text += piece);
    }

    fn line(&mut self, line: &str) {
        self.survey.read(&wrapping::bare(line));
    }
}

impl Reader {
    /// The error is a sentence about a time that cannot be read.
    pub fn new(narrowing: Narrowing) -> Result<Self, String> {
        let content =
            Content { survey: Survey::new(Filter::new(narrowing)?), text: Some(String::new()) };
        Ok(Self { content, lines: None, damage: Vec::new(), starts: Vec::new() })
    }

    /// Starts the next file, which may be gzipped.
    pub fn begin(&mut self, name: &str) {
        self.end_file();
        if !self.content.survey.files.is_empty() {
            self.content.text("\n");
        }
        self.starts.extend(self.content.text.as_ref().map(String::len));
        self.content.survey.begin(name);
        self.lines = Some(Lines::new());
    }

    pub fn feed(&mut self, bytes: &[u8]) {
        if let Some(Err(cause)) = self.lines.as_mut().map(|it| it.feed(bytes, &mut self.content)) {
            self.lines = None;
            self.note_damage(&cause);
        }
    }

    /// Whether it is too long for a paste, with no line of a log so far. Such input may never end.
    pub fn is_hopeless(&self) -> bool {
        self.content.text.is_none() && self.content.survey.files.iter().all(|it| it.glog_lines == 0)
    }

    fn end_file(&mut self) {
        if let Some(Err(cause)) = self.lines.take().map(|it| it.finish(&mut self.content)) {
            self.note_damage(&cause);
        }
    }

    fn note_damage(&mut self, cause: &std::io::Error) {
        self.damage.extend(self.content.survey.files.last().map(|File { name, lines, .. }| {
            format!("{name} is damaged or cut short after line {lines}, and the rest was not read: {cause}.")
        }));
    }

    /// The error is a sentence.
    pub fn finish(mut self) -> Result<Input, String> {
        self.end_file();
        let Self { content: Content { survey, text }, damage, starts, .. } = self;
        let files = &survey.files;
        let sum = |of: fn(&File) -> usize| files.iter().map(of).sum::<usize>();
        let has_log = files.iter().any(|it| it.has_master || it.has_agent);
        let is_mixed = sum(|it| it.foreign_lines) > 0;
        let is_for_logs = survey.filter.is_set()
            || files.iter().any(|it| it.needs_search)
            || sum(|it| it.glog_lines) > LINES_OF_PASTE
            || !is_mixed && files.len() > 1;
        let reversed = files.iter().find(|it| it.direction < 0 && it.glog_lines > LINES_OF_PASTE);
        if let Some(File { name, .. }) = reversed {
            return Err(format!("{name} has its newest line first. Turn it round, as `tac` does."));
        }
        if let Some(File { name, .. }) = files.iter().find(|it| it.is_out_of_order) {
            return Err(format!(
                "{name} has lines of its own, and then lines that an earlier file had. Name it \
                 first. An INFO log holds all of its WARNING and ERROR logs."
            ));
        }
        let has_log = has_log && files.iter().all(|it| it.direction >= 0);
        match text {
            _ if has_log && (is_for_logs || text.is_none() || !damage.is_empty()) => {
                Ok(Input::Logs(Box::new(Logs { survey, text, is_mixed, damage })))
            }
            _ if !damage.is_empty() => Err(damage.join(" ")),
            _ if survey.filter.is_set() => {
                Err("Only the log of a master or an agent can be narrowed, and this is neither."
                    .to_owned())
            }
            Some(text) => match copy_among(&text, &starts).and_then(|at| files.get(at)) {
                Some(File { name, .. }) => {
                    Err(format!("{name} is the same as an earlier file. Give each file once."))
                }
                None => Ok(Input::Paste(text)),
            },
            None => Err(format!(
                "This is not the log of a master or an agent, and for anything else the limit is {} MB.",
                PASTE_BYTES / 1_000_000
            )),
        }
    }
}

/// The first file that repeats an earlier one. Its calls would look as if they were sent twice.
fn copy_among(text: &str, starts: &[usize]) -> Option<usize> {
    let ends = starts.iter().skip(1).copied().chain([text.len()]);
    let mut files = starts.iter().zip(ends).map(|(&start, end)| text[start..end].trim());
    let mut seen = HashSet::new();
    files.position(|file| !file.is_empty() && !seen.insert(file))
}
