//! `offerlab check`: a verdict on each property, and each counterexample with its link.

use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};
use std::{io, thread};

use indicatif::{ProgressBar, ProgressFinish};
use offerlab_check::{Checker, Finding, Options, Random, Report, Unsearchable, Verdict, Witness};
use offerlab_explain::count;
use offerlab_scenario::{Diagnostic, Run, link};

use crate::input::Input;
use crate::releases::{self, Releases};
use crate::terminal::{self, Out};
use crate::{limit, report};

const VIOLATED: u8 = 1;
const NOT_FINISHED: u8 = 3;
const NOT_CHECKED: u8 = 4;
const STATES_BETWEEN_UPDATES: usize = 20_000;
pub(crate) const INDENT: &str = "      ";

#[derive(clap::Args)]
pub(crate) struct Flags {
    /// Check on this release, whatever the `mesos` line says. `all` gives a table of verdicts
    #[arg(long, value_name = "VERSION|all", value_parser = Releases::parse)]
    pub(crate) mesos: Option<Releases>,
    /// End with the results so far after this long, such as 90s or 5m. So does Ctrl-C
    #[arg(long, value_name = "TIME", value_parser = limit::time)]
    pub(crate) time_limit: Option<Duration>,
    /// Search on this many threads, which changes no result [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Give up at about this much memory
    #[arg(long, value_name = "MB", default_value_t = 2000)]
    max_memory: usize,
    /// Give up after about this many states
    #[arg(long, value_name = "N")]
    max_states: Option<usize>,
    /// Try every ordering, even those that cannot matter, so that each counterexample is a shortest one
    #[arg(long)]
    no_reductions: bool,
    /// Make this many random runs in place of the search. They never show that a property holds
    #[arg(long, value_name = "RUNS", group = "seeded")]
    random: Option<u64>,
    /// The seed of the first random run, or of the order in which a program gets several faults
    #[arg(long, value_name = "N", default_value_t = 1, requires = "seeded")]
    pub(crate) seed: u64,
    /// The page's address, for the links. Without it, only their `#v1=` part is printed
    #[arg(long, value_name = "URL")]
    pub(crate) base: Option<String>,
}

impl Flags {
    pub(crate) fn options(&self) -> Options {
        let cores = || thread::available_parallelism().map_or(1, usize::from);
        Options {
            reductions: !self.no_reductions,
            threads: self.threads.map_or_else(cores, usize::from),
            most_bytes: self.max_memory.saturating_mul(1_000_000),
            most_states: self.max_states.unwrap_or(usize::MAX),
            random: self.random.map(|runs| Random { runs, seed: self.seed }),
        }
    }
}

pub(crate) fn check(input: &Input, flags: &Flags) -> Result<ExitCode, String> {
    let (options, stop) = (flags.options(), limit::stop_flag(flags.time_limit)?);
    let release = match flags.mesos {
        Some(Releases::All) => return releases::check_all(input, options, &stop, flags.time_limit),
        Some(Releases::One(release)) => Some(release),
        None => None,
    };
    let mut run = crate::open_on(input, release)?;
    crate::check_complete(input, &run)?;
    run.go_to_search_start();
    let (checker, page) =
        (checker(input, &run, options, &stop)?, crate::page(flags.base.as_deref()));
    terminal::print(|out| heading(out, &run, &checker.report()))?;
    let show = |finding: &Finding| terminal::print(|out| entry(out, &run, finding, page));
    let report = search(checker, "", None, show)?;
    terminal::print(|out| conclusion(out, &run, &report, page))?;
    Ok(status(report.verdict))
}

pub(crate) fn condition_errors(input: &Input, run: &Run, errors: &[Diagnostic]) -> String {
    terminal::diagnostics(&Input { origin: input.origin.clone(), text: run.text() }, errors.iter())
}

pub(crate) fn checker(
    input: &Input,
    run: &Run,
    options: Options,
    stop: &Arc<AtomicBool>,
) -> Result<Checker, String> {
    match Checker::new(run.clone(), options) {
        Ok(checker) => Ok(checker.stopped_by(stop.clone())),
        Err(Unsearchable::Conditions(errors)) => Err(condition_errors(input, run, &errors)),
        Err(why) => Err(terminal::error(&why.to_string())),
    }
}

/// Nothing that the search may still find can change it.
fn is_violation(finding: &Finding) -> bool {
    finding.counts && !finding.is_question && finding.verdict == Verdict::Violated
}

/// Gives `show` each violation as it is found, and gives up at about `until`.
pub(crate) fn search(
    mut checker: Checker,
    label: &str,
    until: Option<Instant>,
    show: impl Fn(&Finding) -> Result<(), String>,
) -> Result<Report, String> {
    // It draws only on a terminal.
    let bar = ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
    bar.set_style(terminal::progress_style());
    let mut shown = Vec::new();
    loop {
        let has_more = checker.advance(STATES_BETWEEN_UPDATES);
        let report = checker.report();
        for (at, finding) in report.findings.iter().enumerate() {
            if is_violation(finding) && !shown.contains(&at) {
                shown.push(at);
                bar.suspend(|| show(finding))?;
            }
        }
        if !has_more || until.is_some_and(|it| Instant::now() >= it) {
            return Ok(report);
        }
        let mut message = format!("{label}{}", count(report.states, "state"));
        if let Some(round) = report.round {
            bar.set_length(round.runs as u64);
            bar.set_position(round.done as u64);
            message += &format!(", trying {}", round.bound);
        }
        bar.set_message(message);
    }
}

pub(crate) fn status(verdict: Verdict) -> ExitCode {
    match verdict {
        Verdict::Holds => ExitCode::SUCCESS,
        Verdict::Violated => ExitCode::from(VIOLATED),
        Verdict::Unfinished => ExitCode::from(NOT_FINISHED),
        Verdict::NotChecked => ExitCode::from(NOT_CHECKED),
    }
}

fn heading(out: &mut Out, run: &Run, report: &Report) -> io::Result<()> {
    out.line(run.title().unwrap_or("Untitled scenario"))?;
    report::setting(out, run.cluster().design)?;
    out.paragraph("", &format!("From step {}. Bounds: {}", run.position(), report.bounds))
}

fn entry(out: &mut Out, run: &Run, finding: &Finding, page: &str) -> io::Result<()> {
    out.line("")?;
    verdict(out, finding)?;
    finding.witness.iter().try_for_each(|witness| story(out, run, witness, page))
}

/// All but the violations, which have been printed by now.
fn conclusion(out: &mut Out, run: &Run, report: &Report, page: &str) -> io::Result<()> {
    let (counted, apart): (Vec<_>, Vec<_>) =
        report.findings.iter().partition(|finding| finding.counts);
    let mut rest = counted.iter().filter(|finding| !is_violation(finding));
    rest.try_for_each(|finding| entry(out, run, finding, page))?;
    if let Some(is_complete) = report.has_all_endings {
        out.line("")?;
        out.line(match (report.endings.len(), is_complete) {
            (0, true) => "No ACCEPT has been sent, so there are no endings to list.",
            (_, true) => "Every way in which the ACCEPT can end, as the scheduler sees it",
            _ => "Some ways in which the ACCEPT can end. The search did not finish, so there may be more",
        })?;
    }
    for (index, ending) in report.endings.iter().enumerate() {
        out.line("")?;
        out.line(&format!("{:>4}  {}", index + 1, ending.lines.join("; ")))?;
        ending.witness.iter().try_for_each(|witness| address(out, witness, page))?;
    }
    if !apart.is_empty() {
        out.line("")?;
        out.line("Mesos itself, which does not count here")?;
    }
    for finding in apart {
        verdict(out, finding)?;
        finding.witness.iter().try_for_each(|witness| address(out, witness, page))?;
    }
    remarks(out, run, report)?;
    tally(report, &counted).iter().try_for_each(|line| out.line("").and_then(|()| out.line(line)))
}

/// What concerns the check as a whole.
fn remarks(out: &mut Out, run: &Run, report: &Report) -> io::Result<()> {
    if !report.unfired_rules.is_empty() {
        out.line("")?;
        out.line("Rules that never fired within these bounds")?;
    }
    for rule in &report.unfired_rules {
        out.line(&format!("{INDENT}line {}: {}", rule.line, rule.text))?;
    }
    for failed in &report.failed_expectations {
        out.line("")?;
        // `--mesos` may have added a line to the text.
        let mut checks = run.branches().iter().flat_map(|branch| &branch.checks);
        let line =
            checks.find(|it| it.line == failed.line).map_or(failed.line, |it| it.opened_line);
        out.line(&format!("FAIL  line {line}: {}", failed.text))?;
        out.paragraph(INDENT, &format!("The expectation does not hold: {}.", failed.found))?;
    }
    for cause in &report.not_checked {
        out.line("")?;
        out.paragraph("", &format!("Not checked. {cause}"))?;
    }
    Ok(())
}

fn tally(report: &Report, counted: &[&Finding]) -> Option<String> {
    let of = |wanted| counted.iter().filter(|finding| finding.verdict == wanted).count();
    let mut parts = match (counted, report.has_all_endings) {
        ([], None) => return None,
        ([], _) => vec![format!("{} endings", report.endings.len())],
        _ => vec![
            format!("{} violated", of(Verdict::Violated)),
            format!("{} hold", of(Verdict::Holds)),
            format!("{} not finished", of(Verdict::Unfinished)),
        ],
    };
    if let unchecked @ 1.. = of(Verdict::NotChecked) {
        parts.push(format!("{unchecked} not checked"));
    }
    if let failed @ 1.. = report.failed_expectations.len() {
        parts.push(count(failed, "failed expectation"));
    }
    Some(format!("{}, in {}.", parts.join(", "), count(report.states, "state")))
}

pub(crate) fn mark(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Holds => "ok",
        Verdict::Violated => "FAIL",
        Verdict::Unfinished => "?",
        Verdict::NotChecked => "--",
    }
}

fn verdict(out: &mut Out, finding: &Finding) -> io::Result<()> {
    let mark = mark(finding.verdict);
    let name =
        if finding.name.contains(' ') { String::new() } else { format!(" ({})", finding.name) };
    out.line(&format!("{mark:>4}  {}{name}", finding.title))?;
    out.paragraph(INDENT, &finding.summary)
}

fn story(out: &mut Out, start: &Run, witness: &Witness, page: &str) -> io::Result<()> {
    out.paragraph(INDENT, &witness.why)?;
    if let Ok(run) = Run::open(&witness.text) {
        let mut causes = report::ReleaseNotes::default();
        for step in start.position() + 1..=run.position() {
            let mark = if step == witness.step { ">" } else { " " };
            out.line(&format!(
                "    {mark} {step:>3}  {}",
                report::heading(&run.history()[..=step])
            ))?;
            causes.write(out, &run.history()[..=step])?;
        }
    }
    address(out, witness, page)
}

fn address(out: &mut Out, witness: &Witness, page: &str) -> io::Result<()> {
    out.line(&[INDENT, page, &link::encode(&witness.text)].concat())
}
