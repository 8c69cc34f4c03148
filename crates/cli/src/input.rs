//! From an argument to a scenario's text.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use offerlab_scenario::limits::TEXT_BYTES;
use offerlab_scenario::link::{self, LinkError, Recognised};

use crate::terminal::{error, printable};

pub(crate) struct Input {
    /// What diagnostics call it.
    pub(crate) origin: String,
    pub(crate) text: String,
}

pub(crate) fn read(argument: &OsStr) -> Result<Input, String> {
    let is_file = argument == "-" || Path::new(argument).exists();
    let (origin, text) = if !is_file
        && let Recognised::Link(decoded) = link::recognise(&argument.to_string_lossy())
    {
        ("<link>".to_owned(), decoded.map_err(|why| refusal(&argument.to_string_lossy(), why))?)
    } else {
        let (origin, bytes) = bytes(argument, "a scenario", TEXT_BYTES)?;
        let text = text_of(&origin, &bytes)?;
        (origin, text)
    };
    Ok(Input { origin, text: text.replace("\r\n", "\n").replace('\r', "\n") })
}

fn refusal(link: &str, problem: LinkError) -> String {
    match problem {
        LinkError::NoScenario if link.contains("#scenario/") => error(
            "This link names a scenario of the page's gallery, which the command does not hold. \
             Open it in the page, and use the link from Share.",
        ),
        _ => error(&problem.to_string()),
    }
}

/// What diagnostics call a file or standard input, and its content. `most` is a limit on UTF-8.
pub(crate) fn bytes(
    argument: &OsStr,
    what: &str,
    most: usize,
) -> Result<(String, Vec<u8>), String> {
    let (name, source): (_, io::Result<Box<dyn Read>>) = match argument == "-" {
        true => ("<stdin>".to_owned(), Ok(Box::new(io::stdin()))),
        false => (
            printable(&argument.to_string_lossy()),
            File::open(argument).map(|file| Box::new(file) as _),
        ),
    };
    let (mut bytes, most_in_utf16) = (Vec::new(), 2 * most + 2);
    source
        .and_then(|source| source.take(most_in_utf16 as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| error(&format!("cannot read {name}: {cause}")))?;
    if bytes.len() > most_in_utf16 {
        return Err(error(&format!("{name} is too long: {what} is limited to {most} bytes")));
    }
    Ok((name, bytes))
}

fn text_of(name: &str, bytes: &[u8]) -> Result<String, String> {
    let (text, encoding, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    if is_damaged {
        let line =
            text.split(char::REPLACEMENT_CHARACTER).next().unwrap_or_default().split('\n').count();
        return Err(error(&format!(
            "line {line} of {name} is not {} text. Save it as UTF-8.",
            encoding.name()
        )));
    }
    // A link can be too long for a command line, so a file may hold one instead of a scenario.
    match link::recognise(&text) {
        Recognised::Link(decoded) => decoded.map_err(|why| refusal(&text, why)),
        Recognised::Scenario | Recognised::Other => Ok(text.into_owned()),
    }
}
