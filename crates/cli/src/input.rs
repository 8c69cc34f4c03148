//! From an argument to a scenario's text.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use offerlab_scenario::limits::TEXT_BYTES;
use offerlab_scenario::link::{self, LinkError};

use crate::terminal::{error, printable};

/// The longest text in UTF-16, with its byte order mark.
const FILE_BYTES: usize = 2 * TEXT_BYTES + 2;

pub(crate) struct Input {
    /// What diagnostics call it.
    pub(crate) origin: String,
    pub(crate) text: String,
}

pub(crate) fn read(argument: &OsStr) -> Result<Input, String> {
    let (path, words) = (Path::new(argument), argument.to_string_lossy());
    let (origin, text) = if argument == "-" {
        ("<stdin>".to_owned(), read_text("standard input", Ok(io::stdin()))?)
    } else if !path.exists() && is_link(&words) {
        ("<link>".to_owned(), decode(&words)?)
    } else {
        (printable(&words), read_text(&words, File::open(path))?)
    };
    Ok(Input { origin, text: text.replace("\r\n", "\n").replace('\r', "\n") })
}

fn is_link(text: &str) -> bool {
    text.starts_with('#')
        || text.contains("://")
        || link::decode(text) != Err(LinkError::NoScenario)
}

fn decode(link: &str) -> Result<String, String> {
    link::decode(link).map_err(|problem| error(&problem.to_string()))
}

fn read_text(name: &str, source: io::Result<impl Read>) -> Result<String, String> {
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(FILE_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| error(&format!("cannot read {name}: {cause}")))?;
    if bytes.len() > FILE_BYTES {
        return Err(error(&format!(
            "{name} is too long: a scenario is limited to {TEXT_BYTES} bytes"
        )));
    }
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(&bytes);
    if is_damaged {
        let line =
            text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
        return Err(error(&format!(
            "line {line} of {name} is not {} text. Save it as UTF-8.",
            encoding.name()
        )));
    }
    // A link can be too long for a command line, so a file may hold one instead of a scenario.
    let is_one_word = text.split_whitespace().count() == 1;
    if is_one_word && is_link(text.trim()) { decode(&text) } else { Ok(text.into_owned()) }
}
