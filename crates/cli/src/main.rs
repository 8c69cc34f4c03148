//! Offerlab in a terminal: the story of a scenario, its expectations, and links to it.

mod input;
mod report;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use offerlab_scenario::{Run, link};

use input::Input;

const FAILED_EXPECTATION: u8 = 1;
/// Clap uses the same code for bad arguments.
const BAD_INPUT: u8 = 2;

/// Runs scenarios that show how Apache Mesos applies operations speculatively.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 if all holds, 1 for a failed expectation, 2 for bad input."
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the story of a scenario, and check its `expect` lines
    Run {
        /// A scenario file, a link (the whole URL, or its `#` part in quotes), or `-` for stdin
        #[arg(value_name = "FILE|LINK")]
        scenario: OsString,
    },
    /// Print a link that opens a scenario in the page
    Link {
        /// A scenario file, a link, or `-` for stdin
        #[arg(value_name = "FILE")]
        scenario: OsString,
        /// The page's address. Without it, only the `#v1=` part is printed
        #[arg(long, value_name = "URL")]
        base: Option<String>,
    },
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run { scenario } => input::read(&scenario).and_then(|input| run(&input)),
        Command::Link { scenario, base } => {
            input::read(&scenario).and_then(|input| print_link(&input, &base.unwrap_or_default()))
        }
    };
    outcome.unwrap_or_else(|complaint| {
        terminal::complain(&complaint);
        ExitCode::from(BAD_INPUT)
    })
}

fn open(input: &Input) -> Result<Run, String> {
    Run::open(&input.text).map_err(|problems| terminal::diagnostics(input, problems.iter()))
}

/// A step that is not possible is bad input, although the run opens up to it.
fn check_complete(input: &Input, run: &Run) -> Result<(), String> {
    match run.problems().next() {
        Some(_) => Err(terminal::diagnostics(input, run.problems())),
        None => Ok(()),
    }
}

fn run(input: &Input) -> Result<ExitCode, String> {
    let mut run = open(input)?;
    terminal::print(|out| report::write(out, &mut run))?;
    check_complete(input, &run)?;
    let (_, failed) = report::tally(&run);
    Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::from(FAILED_EXPECTATION) })
}

fn print_link(input: &Input, base: &str) -> Result<ExitCode, String> {
    check_complete(input, &open(input)?)?;
    // An address copied from the page already ends in a scenario.
    let page = base.split('#').next().unwrap_or_default().trim();
    terminal::print(|out| out.line(&[page, &link::encode(&input.text)].concat()))?;
    Ok(ExitCode::SUCCESS)
}
