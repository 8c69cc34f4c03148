//! `offerlab export`: a run, up to its cursor, in a form for other tools.

use std::ffi::OsString;
use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use offerlab_interop::export::{self, DEFAULT_MASTER, Format, Options};

use crate::{input, terminal};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// What to print
    #[arg(value_parser = formats())]
    format: Format,
    /// A scenario file, a link, or `-` for stdin
    #[arg(value_name = "FILE|LINK")]
    scenario: OsString,
    /// Whose events, or whose last ACCEPT. By default, the first framework's events and anyone's ACCEPT
    #[arg(long, value_name = "NAME")]
    framework: Option<String>,
    /// Which ACCEPT of the run, from 1. By default, the last
    #[arg(long, value_name = "N", conflicts_with = "framework")]
    accept: Option<usize>,
    /// The address in a curl command
    #[arg(long, value_name = "URL", default_value = DEFAULT_MASTER)]
    master: String,
}

fn formats() -> impl TypedValueParser<Value = Format> {
    let described = Format::ALL.iter().map(|format| {
        PossibleValue::new(format.as_str()).help(match format {
            Format::Accept => "An ACCEPT, as v1 JSON",
            Format::Curl => "The same, as a curl command",
            Format::Events => "The v1 events that a scheduler receives, as JSON Lines",
            Format::Mermaid => "The sequence diagram, as Mermaid text",
            Format::Svg => "The sequence diagram, as an SVG file",
            Format::Scenario => "The scenario's text",
        })
    });
    PossibleValuesParser::new(described).try_map(|name| Format::from_name(&name).ok_or("no format"))
}

pub(crate) fn export(arguments: Arguments) -> Result<ExitCode, String> {
    let Arguments { format, scenario, framework, accept, master } = arguments;
    let input = input::read(&scenario)?;
    let run = crate::open(&input)?;
    // The text is what it takes to mend a step that is not possible.
    if format != Format::Scenario {
        crate::check_complete(&input, &run)?;
    }
    let options = Options { framework, accept, master: Some(master) };
    let text = export::export(&run, format, &options).map_err(|error| {
        let lines: Vec<_> = format!("error: {error}").lines().map(terminal::printable).collect();
        lines.join("\n")
    })?;
    terminal::print(|out| out.document(&text))?;
    Ok(ExitCode::SUCCESS)
}
