//! All output. A scenario may come from a stranger's link, so its text is never trusted here.

use std::io::{self, BufWriter, ErrorKind, IsTerminal, Write};

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use indicatif::ProgressStyle;
use offerlab_scenario::Diagnostic;

use crate::input::Input;

const WIDTH: usize = 100;
const MOST_DIAGNOSTICS: usize = 20;

/// Replaces whatever could steer a terminal or reorder a line, one character for one.
pub(crate) fn printable(text: &str) -> String {
    let safe = |c: char| match c {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}' => {
            char::REPLACEMENT_CHARACTER
        }
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(safe).collect()
}

pub(crate) struct Out<'a> {
    writer: BufWriter<Box<dyn Write + 'a>>,
    is_terminal: bool,
}

impl Out<'_> {
    pub(crate) fn line(&mut self, text: &str) -> io::Result<()> {
        writeln!(self.writer, "{}", printable(text).trim_end())
    }

    /// A file's content: exact for a file or a pipe, and made safe for a terminal.
    pub(crate) fn document(&mut self, text: &str) -> io::Result<()> {
        match self.is_terminal {
            true => text.lines().try_for_each(|line| self.line(line)),
            false => self.writer.write_all(text.as_bytes()),
        }
    }

    /// Prose, indented and broken at spaces.
    pub(crate) fn paragraph(&mut self, indent: &str, text: &str) -> io::Result<()> {
        let mut line = indent.to_owned();
        for word in text.split(' ') {
            if line.len() > indent.len() && line.chars().count() + word.chars().count() > WIDTH {
                self.line(&line)?;
                line.truncate(indent.len());
            }
            line.extend([word, " "]);
        }
        self.line(&line)
    }
}

pub(crate) fn print(write: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<(), String> {
    print_to(io::stdout(), write)
}

/// To standard error, for what must not end up in a file of the output.
pub(crate) fn print_aside(write: impl FnOnce(&mut Out) -> io::Result<()>) -> Result<(), String> {
    print_to(io::stderr(), write)
}

/// What would be printed.
pub(crate) fn render(write: impl FnOnce(&mut Out) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    // Writing to memory does not fail.
    let _ = write(&mut Out { writer: BufWriter::new(Box::new(&mut bytes)), is_terminal: false });
    String::from_utf8_lossy(&bytes).into_owned()
}

/// A reader that stops early, as `head` does, is no error and changes no exit status.
fn print_to(
    stream: impl Write + IsTerminal + 'static,
    write: impl FnOnce(&mut Out) -> io::Result<()>,
) -> Result<(), String> {
    let mut out =
        Out { is_terminal: stream.is_terminal(), writer: BufWriter::new(Box::new(stream)) };
    match write(&mut out).and_then(|()| out.writer.flush()) {
        Err(cause) if cause.kind() != ErrorKind::BrokenPipe => {
            Err(error(&format!("cannot write the output: {cause}")))
        }
        _ => Ok(()),
    }
}

pub(crate) fn complain(complaint: &str) {
    // There is nowhere left to report a failure to write this.
    let _ = writeln!(io::stderr(), "{complaint}");
}

pub(crate) fn error(message: &str) -> String {
    format!("error: {}", printable(message))
}

pub(crate) fn diagnostics<'a>(
    input: &Input,
    mut problems: impl Iterator<Item = &'a Diagnostic>,
) -> String {
    let shown = problems.by_ref().take(MOST_DIAGNOSTICS);
    let mut reports: Vec<_> = shown.map(|problem| diagnostic(input, problem)).collect();
    if let more @ 1.. = problems.count() {
        reports.push(error(&format!("and {more} more")));
    }
    reports.join("\n\n")
}

fn diagnostic(input: &Input, problem: &Diagnostic) -> String {
    let line =
        printable(input.text.lines().nth(problem.line.saturating_sub(1)).unwrap_or_default());
    let byte = |column: usize| line.char_indices().nth(column).map_or(line.len(), |(at, _)| at);
    let start = problem.column.saturating_sub(1);
    let span = byte(start)..byte(start.saturating_add(problem.length));
    let snippet = Snippet::source(&line)
        .path(&input.origin)
        .line_start(problem.line)
        .annotation(AnnotationKind::Primary.span(span));
    let report = Level::ERROR
        .primary_title(printable(&problem.message))
        .element(snippet)
        .element(Level::HELP.message(printable(&problem.help)));
    Renderer::plain().render(&[report])
}

pub(crate) fn progress_style() -> ProgressStyle {
    ProgressStyle::with_template("{elapsed:>4} {bar:10} {wide_msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar())
}
