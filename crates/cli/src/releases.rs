//! `offerlab check --mesos all`: one table of verdicts by release.

use std::io;
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use offerlab_check::{Options, Report, Verdict};
use offerlab_model::Release;
use offerlab_scenario::{Run, UnknownRelease, parse_release};

use crate::check::{checker, mark, search, status};
use crate::input::Input;
use crate::terminal::{self, Out};

const LEGEND: &str = "ok holds, FAIL is violated, ? is not finished, and -- is not checked. For the \
    counterexamples of one release, give its version to --mesos.";
const MOST_NAME_WIDTH: usize = 40;

#[derive(Clone, Copy)]
pub(crate) enum Releases {
    One(Release),
    All,
}

impl Releases {
    pub(crate) fn parse(text: &str) -> Result<Self, UnknownRelease> {
        if text.eq_ignore_ascii_case("all") {
            Ok(Self::All)
        } else {
            parse_release(text).map(Self::One)
        }
    }
}

/// One release, with its report or the reason why it has none.
struct Column(Release, Result<Report, String>);

impl Column {
    fn verdict(&self) -> Verdict {
        self.1.as_ref().map_or(Verdict::NotChecked, |report| report.verdict)
    }

    /// What a verdict of a property does not say.
    fn remarks(&self) -> Vec<String> {
        let report = match &self.1 {
            Ok(report) => report,
            Err(cause) => return vec![format!("Not checked. {cause}")],
        };
        let failed = report.failed_expectations.iter();
        let failed = failed.map(|it| format!("`{}` does not hold: {}.", it.text, it.found));
        let unfired =
            report.unfired_rules.iter().map(|it| format!("The rule `{}` never fired.", it.text));
        let unchecked = report.not_checked.iter().map(|it| format!("Not checked. {it}"));
        let open = report.findings.iter().find(|it| it.counts && it.verdict == Verdict::Unfinished);
        let open = open.map(|it| format!("{}.", it.summary));
        failed.chain(unfired).chain(unchecked).chain(open).collect()
    }
}

pub(crate) fn check_all(
    input: &Input,
    options: Options,
    stop: &Arc<AtomicBool>,
    time: Option<Duration>,
) -> Result<ExitCode, String> {
    let own = crate::open(input)?;
    let mut columns = Vec::new();
    let (end, count) = (time.map(|time| Instant::now() + time), Release::released().count() as u32);
    for (left, release) in (1..=count).rev().zip(Release::released()) {
        let (now, label) = (Instant::now(), format!("{release}: "));
        let until = end.map(|end| now + end.saturating_duration_since(now) / left);
        let run = crate::open_on(input, Some(release))?;
        let outcome = match run.problems().next() {
            Some(it) => Err(format!("Line {} is not possible: {}.", it.line, it.message)),
            None => Ok(search(checker(input, &run, options, stop)?, &label, until, |_| Ok(()))?),
        };
        columns.push(Column(release, outcome));
    }
    if columns.iter().all(|column| column.1.is_err()) {
        crate::check_complete(input, &own)?;
    }
    terminal::print(|out| write(out, &own, &columns))?;
    Ok(status(columns.iter().map(Column::verdict).max().unwrap_or(Verdict::NotChecked)))
}

fn write(out: &mut Out, run: &Run, columns: &[Column]) -> io::Result<()> {
    out.line(run.title().unwrap_or("Untitled scenario"))?;
    let first = columns.iter().find_map(|column| column.1.as_ref().ok());
    first.iter().try_for_each(|report| out.paragraph("", &format!("Bounds: {}", report.bounds)))?;
    let findings = first.into_iter().flat_map(|report| &report.findings);
    let names: Vec<_> = findings.filter(|it| it.counts).map(|it| it.name.as_str()).collect();
    let width = names.iter().map(|name| name.chars().count()).max().unwrap_or(0);
    let width = width.clamp("Verdict".len(), MOST_NAME_WIDTH);
    let mut row = |name: &str, cell: &dyn Fn(&Column) -> &'static str| {
        let cells: String = columns.iter().map(|column| format!("  {:<6}", cell(column))).collect();
        let is_long = name.chars().count() > width;
        if is_long {
            out.line(name)?;
        }
        out.line(&format!("{:<width$}{cells}", if is_long { "" } else { name }))
    };
    row("", &|_| "")?;
    row("Mesos", &|column| column.0.as_str())?;
    for name in names {
        row(name, &|column| {
            let mut findings = column.1.iter().flat_map(|report| &report.findings);
            mark(findings.find(|it| it.name == name).map_or(Verdict::NotChecked, |it| it.verdict))
        })?;
    }
    if run.branches().iter().any(|branch| !branch.checks.is_empty()) {
        row("expect", &|column| match &column.1 {
            Ok(report) if report.failed_expectations.is_empty() => mark(Verdict::Holds),
            Ok(_) => mark(Verdict::Violated),
            Err(_) => mark(Verdict::NotChecked),
        })?;
    }
    row("Verdict", &|column| mark(column.verdict()))?;
    out.line("")?;
    out.paragraph("", LEGEND)?;
    for alike in columns.chunk_by(|a, b| a.remarks() == b.remarks()) {
        let releases: Vec<_> = alike.iter().map(|column| column.0.as_str()).collect();
        for remark in alike[0].remarks() {
            out.line("")?;
            out.paragraph("", &format!("{}: {remark}", releases.join(", ")))?;
        }
    }
    Ok(())
}
