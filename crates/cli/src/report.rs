//! The story of a run as text. It depends on the scenario alone, not on where that came from.

use std::io;

use offerlab_explain::design;
use offerlab_explain::floods::{Stretch, stretches};
use offerlab_explain::state::{self, Fate};
use offerlab_explain::story::{self, Shape, Topic};
use offerlab_model::{Design, Fact, Message, Release};
use offerlab_scenario::{Check, History, Run, Settings, Step, Verb, label};

use crate::terminal::Out;

pub(crate) const INDENT: &str = "      ";
/// For what belongs to one step of a counterexample.
pub(crate) const UNDER_STEP: &str = "             ";

/// How many expectations were checked, and how many of those failed.
pub(crate) fn tally(run: &Run) -> (usize, usize) {
    let checks = || run.branches().iter().flat_map(|branch| &branch.checks);
    (checks().count(), checks().filter(|check| check.failure.is_some()).count())
}

pub(crate) fn write(out: &mut Out, run: &mut Run, unfold: bool) -> io::Result<()> {
    out.line(run.title().unwrap_or("Untitled scenario"))?;
    run.description().lines().try_for_each(|line| out.line(line))?;
    setting(out, run.cluster().design)?;
    for index in 0..run.branches().len() {
        run.go_to(index, 0);
        branch(out, run, unfold)?;
    }
    conclusion(out, run)
}

/// The release, and the switches that are flipped.
pub(crate) fn setting(out: &mut Out, design: Design) -> io::Result<()> {
    if design.release != Release::Unreleased {
        out.line(&format!("On Mesos {}", design.release))?;
    }
    if !design.is_shipped() {
        out.line(&format!("{}: design {}", design::standing(design), Settings(design)))?;
    }
    Ok(())
}

pub(crate) fn conclusion(out: &mut Out, run: &Run) -> io::Result<()> {
    let (checked, failed) = tally(run);
    out.line("")?;
    if run.branches().iter().any(|branch| branch.is_restless) {
        out.line("The rules never come to rest, so a `settle` stopped with messages in flight.")?;
    }
    out.line(&match (checked, failed) {
        _ if run.problems().next().is_some() => {
            "Stopped at a step that is not possible.".to_owned()
        }
        (0, _) => "No expectations to check.".to_owned(),
        (1, 0) => "1 expectation holds.".to_owned(),
        (_, 0) => format!("All {checked} expectations hold."),
        (1, _) => "1 expectation failed.".to_owned(),
        _ => format!("{failed} of {checked} expectations failed."),
    })
}

/// The branch that the cursor is in, without the steps that it shares with its origin.
fn branch(out: &mut Out, run: &Run, unfold: bool) -> io::Result<()> {
    let (branch, notes) = (run.branch(), run.notes());
    out.line("")?;
    match branch.origin {
        Some((parent, step)) => {
            let parent = run.branches()[parent].name;
            out.line(&format!("Branch {}, which leaves {parent} after step {step}", branch.name))?;
        }
        None if run.branches().len() > 1 => out.line(&format!("Branch {}", branch.name))?,
        None => {}
    }
    let mut checks = branch.checks.iter().peekable();
    let mut notes = notes.iter().skip_while(|(step, _)| *step < branch.start()).peekable();
    let alone = |step| Stretch { first: step, last: step, summary: None };
    let (mut rows, steps) = (vec![alone(branch.start())], branch.start() + 1..branch.len() + 1);
    if unfold {
        rows.extend(steps.map(alone));
    } else {
        rows.extend(stretches(branch.moments(), steps, &[]));
    }
    for Stretch { first, last: step, summary } in rows {
        if let Some(summary) = summary {
            out.line(&format!("{first:>4}  to {step}: {summary} (--unfold tells each)"))?;
        } else if step > branch.start() || branch.origin.is_none() {
            let history = &branch.moments()[..=step];
            out.line(&format!("{step:>4}  {}", heading(history)))?;
            out.paragraph(INDENT, &story::why(history).text)?;
        }
        while let Some((_, note)) = notes.next_if(|(at, _)| *at <= step) {
            out.line(&format!("{INDENT}Note: {note}"))?;
        }
        while let Some(check) = checks.next_if(|check| check.step <= step) {
            expectation(out, check)?;
        }
    }
    let fates = state::all_fates(branch.moments());
    if !fates.is_empty() {
        out.line("")?;
        out.line("Operations")?;
    }
    fates.iter().try_for_each(|one| fate(out, one))
}

pub(crate) fn heading(history: &History) -> String {
    let Some((now, step)) = history.last().and_then(|now| Some((now, now.step.as_ref()?))) else {
        return "Start".to_owned();
    };
    let row = story::row(history);
    let mut heading = match row.shape {
        Shape::Arrow { link, label: short, detail, .. } => {
            let moved = now.events().find_map(|(event, names)| match &event.fact {
                Fact::Received { message, .. } | Fact::Lost { message, .. } => {
                    Some((message, names))
                }
                _ => None,
            });
            // The page shortens Mesos's names to fit an arrow. Here there is room for them.
            let (words, detail) = moved.map_or((short, detail.clone()), |(message, names)| {
                let mut words: Vec<_> =
                    label(message, names).iter().map(|word| word.as_str()).collect();
                let Message::TaskUpdate(update) = &**message else {
                    return (words.join(" "), detail);
                };
                words.extend(update.reason.map(|reason| reason.as_str()));
                (words.join(" "), update.source.to_string())
            });
            let timing = match step {
                Step::Message { verb: Verb::DeliverEarly, .. } => "early ",
                _ if link.late => "late ",
                _ => "",
            };
            let detail = if detail.is_empty() { detail } else { format!(" ({detail})") };
            format!("{timing}{} -> {}  {words}{detail}", link.from, link.to)
        }
        Shape::Act { label }
            if matches!(step, Step::Wait(_) | Step::Hold(_) | Step::Release(_)) =>
        {
            label
        }
        Shape::Act { label } => format!("{}  {label}", row.actor),
        Shape::Fault { label } => format!("fault at {}  {label}", row.actor),
    };
    if !row.effect.is_empty() {
        heading.extend([": ", &row.effect]);
    }
    heading
}

/// For a story of headings alone: says, once for each ticket, where the release decides a step.
#[derive(Default)]
pub(crate) struct ReleaseNotes(Vec<&'static str>);

impl ReleaseNotes {
    pub(crate) fn write(&mut self, out: &mut Out, history: &History) -> io::Result<()> {
        let why = story::why(history);
        match why.source.map(|source| source.function) {
            Some(ticket) if why.topic == Topic::Releases && !self.0.contains(&ticket) => {
                self.0.push(ticket);
                out.paragraph(UNDER_STEP, &why.text)
            }
            _ => Ok(()),
        }
    }
}

pub(crate) fn expectation(out: &mut Out, check: &Check) -> io::Result<()> {
    let Some(found) = &check.failure else { return out.line(&format!("  ok  {}", check.text)) };
    out.line(&format!("FAIL  {}", check.text))?;
    out.line(&format!("{INDENT}line {}: {found}", check.opened_line))
}

fn fate(out: &mut Out, fate: &Fate) -> io::Result<()> {
    let stages: Vec<_> = fate.stages.iter().map(|stage| stage.text.as_str()).collect();
    out.line(&format!("  {} ({}): {}", fate.label, fate.detail, stages.join(" -> ")))?;
    if let Some(rule) = &fate.explanation {
        out.paragraph(INDENT, rule)?;
    }
    let detail = match fate.told_detail.as_str() {
        "" => String::new(),
        reason if reason.starts_with("REASON_") => format!(" {reason}"),
        remark => format!(" ({remark})"),
    };
    out.line(&format!("{INDENT}Scheduler told: {}{detail}", fate.told))
}
