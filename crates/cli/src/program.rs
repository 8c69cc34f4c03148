//! `offerlab check FILE -- COMMAND`: the faults that a real program does not survive.

mod junit;
mod report;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish};
use offerlab_check::Verdict as Status;
use offerlab_server::explore::{self, Failure, Progress, Report, Setup, Strike, Verdict};
use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

use crate::check;
use crate::input::Input;
use crate::limit::time;
use crate::releases::Releases;
use crate::terminal::{self, error};
use report::Writer;

const DEFAULT_PATIENCE: Duration = Duration::from_secs(12);

#[derive(clap::Args)]
#[group(id = "of_program")]
#[command(next_help_heading = "With a program")]
pub(crate) struct Flags {
    /// Write the results to this file too, as JUnit XML
    #[arg(long, value_name = "FILE", requires = "command")]
    junit: Option<PathBuf>,
    /// How long the program may do nothing before it counts as stuck [default: 12s]
    #[arg(long, value_name = "TIME", value_parser = time, requires = "command")]
    patience: Option<Duration>,
    /// How many tasks must run or finish. By default, as many as without a fault
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), requires = "command")]
    tasks: Option<u16>,
    /// Let each task finish, for a program that runs batch jobs
    #[arg(long, requires = "command")]
    finish_tasks: bool,
    /// Start the program again whenever it fails, as a supervisor would
    #[arg(long, requires = "command")]
    restart: bool,
    /// Run at most this many copies of the program at once
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..), requires = "command")]
    jobs: Option<u16>,
    /// Try only this fault, as a finding prints it. Repeat it for several, or give `none`
    #[arg(long, value_name = "FAULT @ POINT", value_parser = strike, requires = "command")]
    inject: Vec<Injection>,
    /// The program. `{master}` becomes host:port, and `{state}` a folder that outlasts a restart
    #[arg(last = true, group = "seeded", conflicts_with_all = ["random", "max_states", "max_memory", "no_reductions", "threads"])]
    command: Vec<OsString>,
}

#[derive(Clone)]
struct Injection(Option<Strike>);

fn strike(text: &str) -> Result<Injection, &'static str> {
    if text == "none" { Ok(Injection(None)) } else { text.parse().map(Some).map(Injection) }
}

impl Flags {
    pub(crate) fn has_command(&self) -> bool {
        !self.command.is_empty()
    }
}

pub(crate) fn check(
    scenario: &OsStr,
    input: &Input,
    common: &check::Flags,
    flags: &Flags,
) -> Result<ExitCode, String> {
    let release = match common.mesos {
        Some(Releases::All) => {
            return Err(error(
                "a program is checked on one release at a time. Give --mesos a version.",
            ));
        }
        Some(Releases::One(release)) => Some(release),
        None => None,
    };
    let run = crate::open_for_programs(input, release)?;
    if let errors @ [_, ..] = &run.condition_errors()[..] {
        return Err(check::condition_errors(input, &run, errors));
    } else if let Some(failed) =
        run.branches().iter().flat_map(|it| &it.checks).find(|it| it.failure.is_some())
    {
        return Err(error(&format!("line {} does not hold: {}", failed.opened_line, failed.text)));
    }
    // Now, and not after a search of an hour.
    let junit = flags.junit.as_deref().map(junit::create).transpose()?;
    let interrupt = Arc::new(AtomicBool::new(false));
    for signal in [SIGINT, SIGTERM, SIGHUP] {
        signal_hook::flag::register(signal, interrupt.clone())
            .map_err(|cause| error(&cause.to_string()))?;
    }
    let only: Vec<_> = flags.inject.iter().filter_map(|it| it.0.clone()).collect();
    let setup = Setup {
        text: &input.text,
        release,
        command: &flags.command,
        patience: flags.patience.unwrap_or(DEFAULT_PATIENCE),
        tasks: flags.tasks.map(usize::from),
        finishes_tasks: flags.finish_tasks,
        is_supervised: flags.restart,
        jobs: flags.jobs.map(usize::from),
        time_limit: common.time_limit,
        seed: common.seed,
        only: (!flags.inject.is_empty()).then_some(&only),
        interrupt: &interrupt,
    };
    let result = with_progress(&setup);
    let writer =
        Writer { run: &run, setup: &setup, scenario, page: crate::page(common.base.as_deref()) };
    junit.map(|file| junit::write(file, &input.origin, &writer, &result)).transpose()?;
    match &result {
        Ok(report) => terminal::print(|out| writer.report(out, report))
            .map(|()| check::status(status(report, &setup))),
        Err(failure) => {
            let status = match failure {
                Failure::NoTask { .. } | Failure::Restless { .. } => Status::NotChecked,
                Failure::CutShort => Status::Unfinished,
                _ => {
                    return Err(terminal::render(|out| writer.failure(out, failure))
                        .trim_end()
                        .to_owned());
                }
            };
            terminal::print(|out| writer.failure(out, failure)).map(|()| check::status(status))
        }
    }
}

/// The bar is drawn only on a terminal.
fn with_progress(setup: &Setup) -> Result<Report, Failure> {
    let bar = ProgressBar::no_length()
        .with_finish(ProgressFinish::AndClear)
        .with_message("Running without faults");
    bar.set_style(terminal::progress_style());
    bar.enable_steady_tick(Duration::from_millis(250));
    explore::explore(setup, |Progress { done, planned, found }| {
        bar.set_length(planned as u64);
        bar.set_position(done as u64);
        bar.set_message(format!("{done} of {planned} plans of faults, {found} found"));
    })
}

/// Whether a fault that was asked for by name was never injected.
fn has_gap(report: &Report, setup: &Setup) -> bool {
    (setup.only.is_some() && report.coverage.missed > 0) || !report.coverage.idle_kinds.is_empty()
}

fn status(report: &Report, setup: &Setup) -> Status {
    let any = |is_it: fn(&Verdict) -> bool| {
        report.properties.iter().any(|property| is_it(&property.verdict))
    };
    if any(|it| matches!(it, Verdict::Violated(_))) {
        Status::Violated
    } else if report.is_cut_short
        || report.coverage.unstarted > 0
        || any(|it| matches!(it, Verdict::Unconfirmed(_)))
    {
        Status::Unfinished
    } else if has_gap(report, setup) || any(|it| matches!(it, Verdict::NotChecked(_))) {
        Status::NotChecked
    } else {
        Status::Holds
    }
}
