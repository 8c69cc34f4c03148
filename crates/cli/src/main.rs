//! Offerlab in a terminal: the story of a scenario, its expectations, and links to it.

mod check;
mod comparison;
mod export;
mod import;
mod input;
mod limit;
#[cfg(unix)]
mod program;
mod releases;
mod report;
mod serve;
mod terminal;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{Parser, Subcommand};
use offerlab_model::Release;
use offerlab_scenario::{Run, link, parse_design, parse_release};

use input::Input;

const FAILED_EXPECTATION: u8 = 1;
/// Clap uses the same code for bad arguments.
const BAD_INPUT: u8 = 2;
const EXIT_STATUS: &str = "Exit status: 0 if all holds, 1 for a failed expectation or a violated property, \
 2 for bad input, 3 for a check that did not finish, 4 for a check that tested nothing.";

/// Runs scenarios that show how Apache Mesos applies operations speculatively.
#[derive(Parser)]
#[command(version, after_help = EXIT_STATUS, after_long_help = long_help())]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Print the story of a scenario, and check its `expect` lines
    #[command(after_long_help = long_help())]
    Run {
        /// A scenario file, a link (the whole URL, or its `#` part in quotes), or `-` for stdin
        #[arg(value_name = "FILE|LINK")]
        scenario: OsString,
        /// Run it on this release, whatever its `mesos` line says
        #[arg(long, value_name = "VERSION", value_parser = parse_release)]
        mesos: Option<Release>,
        /// Compare it with a run under these settings, and check the `expect` lines there.
        /// Repeat it, or use commas. `mesos=1.11.0` compares with another release
        #[arg(long, value_name = "NAME=VALUE", value_delimiter = ',')]
        design: Vec<String>,
        /// Tell each step of a flood of offers, which is otherwise one line
        #[arg(long, conflicts_with = "design")]
        unfold: bool,
    },
    /// Try every ordering of a scenario, as its `check` lines say. With a command after `--`, try
    /// faults on that program
    #[command(after_help = EXIT_STATUS)]
    Check {
        /// A scenario file, a link, or `-` for stdin
        #[arg(value_name = "FILE|LINK")]
        scenario: OsString,
        #[command(flatten)]
        flags: check::Flags,
        #[cfg(unix)]
        #[command(flatten)]
        program: Box<program::Flags>,
    },
    /// Be a Mesos master for real schedulers, and show their run in the page
    Serve(serve::Arguments),
    /// Print a link that opens a scenario in the page
    Link {
        /// A scenario file, a link, or `-` for stdin
        #[arg(value_name = "FILE")]
        scenario: OsString,
        /// The page's address. Without it, only the `#v1=` part is printed
        #[arg(long, value_name = "URL")]
        base: Option<String>,
    },
    /// Print the scenario for a pasted call, offer or log. What was understood goes to stderr
    Import(import::Arguments),
    /// Print a scenario's ACCEPT, events or diagram for other tools, up to its cursor
    Export(export::Arguments),
}

fn long_help() -> String {
    format!("{}\n{EXIT_STATUS}", comparison::switches())
}

fn main() -> ExitCode {
    let outcome = match Arguments::parse().command {
        Command::Run { scenario, mesos, design, unfold } => {
            input::read(&scenario).and_then(|input| {
                let own = open_on(&input, mesos)?;
                if design.is_empty() {
                    run(&input, own, unfold)
                } else {
                    compare(&input, own, &design)
                }
            })
        }
        #[cfg(unix)]
        Command::Check { scenario, flags, program } if program.has_command() => {
            input::read(&scenario)
                .and_then(|input| program::check(&scenario, &input, &flags, &program))
        }
        Command::Check { scenario, flags, .. } => {
            input::read(&scenario).and_then(|input| check::check(&input, &flags))
        }
        Command::Link { scenario, base } => {
            input::read(&scenario).and_then(|input| print_link(&input, page(base.as_deref())))
        }
        Command::Serve(arguments) => serve::serve(arguments),
        Command::Import(arguments) => import::import(arguments),
        Command::Export(arguments) => export::export(arguments),
    };
    outcome.unwrap_or_else(|complaint| {
        terminal::complain(&complaint);
        ExitCode::from(BAD_INPUT)
    })
}

fn open(input: &Input) -> Result<Run, String> {
    open_on(input, None)
}

fn open_on(input: &Input, release: Option<Release>) -> Result<Run, String> {
    Run::open_on(&input.text, release)
        .map_err(|problems| terminal::diagnostics(input, problems.iter()))
}

/// For a cluster that real schedulers are to join.
fn open_for_programs(input: &Input, release: Option<Release>) -> Result<Run, String> {
    let run = Run::open_for_programs(&input.text, release)
        .map_err(|problems| terminal::diagnostics(input, problems.iter()))?;
    check_complete(input, &run).map(|()| run)
}

/// A step that is not possible is bad input, although the run opens up to it.
fn check_complete(input: &Input, run: &Run) -> Result<(), String> {
    match run.problems().next() {
        Some(_) => Err(terminal::diagnostics(input, run.problems())),
        None => Ok(()),
    }
}

fn run(input: &Input, mut run: Run, unfold: bool) -> Result<ExitCode, String> {
    // The report moves the cursor, and the lines of problems with it.
    let completeness = check_complete(input, &run);
    // A story that long would only delay the refusal, and bury it.
    if !run.branches().iter().any(|branch| branch.passes_limit) {
        terminal::print(|out| report::write(out, &mut run, unfold))?;
    }
    completeness.map(|()| status(&run))
}

fn compare(input: &Input, own: Run, settings: &[String]) -> Result<ExitCode, String> {
    let design = parse_design(&settings.join(","), own.cluster().design)
        .map_err(|problem| terminal::error(&format!("in --design, {}", problem.sentences())))?;
    check_complete(input, &own)?;
    let changed = own.under(design);
    terminal::print(|out| comparison::write(out, &own, &changed))?;
    let origin = format!("{} under the second design", input.origin);
    check_complete(&Input { origin, text: changed.run.text() }, &changed.run)?;
    Ok(status(&changed.run))
}

fn status(run: &Run) -> ExitCode {
    let (_, failed) = report::tally(run);
    if failed == 0 { ExitCode::SUCCESS } else { ExitCode::from(FAILED_EXPECTATION) }
}

/// An address copied from the page already ends in a scenario.
fn page(base: Option<&str>) -> &str {
    base.and_then(|base| base.split('#').next()).unwrap_or_default().trim()
}

fn print_link(input: &Input, page: &str) -> Result<ExitCode, String> {
    check_complete(input, &open(input)?)?;
    terminal::print(|out| out.line(&[page, &link::encode(&input.text)].concat()))?;
    Ok(ExitCode::SUCCESS)
}
