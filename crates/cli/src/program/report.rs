//! What the check of a program prints.

use std::ffi::OsStr;
use std::io;

use offerlab_explain::count;
use offerlab_explain::floods::{Stretch, stretches};
use offerlab_scenario::{Duration, Run, link};
use offerlab_server::explore::{
    Coverage, Failure, Finding, Goal, Property, Report, Setup, Verdict,
};

use super::DEFAULT_PATIENCE;
use crate::check::INDENT;
use crate::report;
use crate::terminal::Out;

const OUTPUT_LINES: usize = 12;
const OTHERS_SHOWN: usize = 6;

pub(super) struct Writer<'a> {
    pub(super) run: &'a Run,
    pub(super) setup: &'a Setup<'a>,
    /// As the user has named it.
    pub(super) scenario: &'a OsStr,
    pub(super) page: &'a str,
}

impl Writer<'_> {
    pub(super) fn report(&self, out: &mut Out, report: &Report) -> io::Result<()> {
        self.run.title().iter().try_for_each(|title| out.line(title))?;
        report::setting(out, self.run.cluster().design)?;
        out.paragraph("", &self.goal(report))?;
        for Property { name, title, verdict } in &report.properties {
            let name = if name.contains(' ') { String::new() } else { format!(" ({name})") };
            let mark = match verdict {
                Verdict::NothingFound => continue,
                Verdict::Violated(_) => "FAIL",
                Verdict::Unconfirmed(_) => "?",
                Verdict::NotChecked(_) | Verdict::Inapplicable(_) => "--",
            };
            out.line("")?;
            out.line(&format!("{mark:>4}  {title}{name}"))?;
            self.verdict(out, verdict)?;
        }
        let clean =
            report.properties.iter().filter(|it| matches!(it.verdict, Verdict::NothingFound));
        let clean: Vec<_> = clean.map(|property| &*property.name).collect();
        out.line("")?;
        if !clean.is_empty() {
            out.paragraph("", &format!("No run violated: {}.", clean.join(", ")))?;
        }
        out.paragraph("", &self.coverage(&report.coverage))?;
        out.line("")?;
        out.paragraph("", &self.conclusion(report))
    }

    pub(super) fn verdict(&self, out: &mut Out, verdict: &Verdict) -> io::Result<()> {
        match verdict {
            Verdict::NothingFound => Ok(()),
            Verdict::NotChecked(why) => out.paragraph(INDENT, &format!("Not checked: {why}.")),
            Verdict::Inapplicable(why) => {
                out.paragraph(INDENT, &format!("It does not apply: {why}."))
            }
            Verdict::Violated(finding) => self.finding(out, finding, "A second run confirmed it."),
            Verdict::Unconfirmed(finding) => {
                self.finding(out, finding, "It was seen once, and no second run has confirmed it.")
            }
        }
    }

    fn goal(&self, report: &Report) -> String {
        let Goal { tasks, finished, is_passing, .. } = report.goal;
        let source =
            if self.setup.tasks.is_some() { "as --tasks says" } else { "as without faults" };
        let when = if is_passing { " at some time" } else { " in the end" };
        let doubt = if report.repeats_itself {
            ""
        } else {
            " The two runs without faults differed, so this is what both reached."
        };
        let state = if finished == tasks {
            "finished".to_owned()
        } else {
            format!("running or finished{when}")
        };
        format!("Goal: {} {state}, {source}.{doubt}", count(tasks, "task"))
    }

    fn finding(&self, out: &mut Out, finding: &Finding, standing: &str) -> io::Result<()> {
        let faults: Vec<_> = finding.plan.iter().map(ToString::to_string).collect();
        out.line(&match &faults[..] {
            [] => format!("{INDENT}With no fault"),
            faults => format!("{INDENT}Fault: {}", faults.join(", and then ")),
        })?;
        out.paragraph(INDENT, &format!("{} {standing}", finding.why))?;
        self.story(out, &finding.text, Some(finding))?;
        last_output(out, &finding.output)?;
        out.line(&format!("{INDENT}Repeat it: {}", self.repeat(&faults)))?;
        let others = finding.others.iter().map(|(fault, runs)| format!("{fault} ({runs})"));
        let mut others: Vec<_> = others.take(OTHERS_SHOWN).collect();
        others.extend((finding.others.len() > OTHERS_SHOWN).then(|| "and more".to_owned()));
        match others.is_empty() {
            true => Ok(()),
            false => out.paragraph(
                INDENT,
                &format!("Other runs ended so too, unconfirmed, after: {}.", others.join(", ")),
            ),
        }
    }

    fn story(&self, out: &mut Out, text: &str, finding: Option<&Finding>) -> io::Result<()> {
        if let Ok(run) = Run::open(text) {
            let (history, mut notes, decisive) =
                (run.history(), run.notes(), finding.map(|it| it.step));
            let kept: Vec<_> = notes.iter().map(|(step, _)| *step).collect();
            notes.retain(|(_, note)| finding.is_none_or(|it| it.why != *note));
            // The steps before the program's first call only set the cluster up.
            let is_call = |step: &usize| {
                matches!(history[*step].step, Some(offerlab_scenario::Step::Call { .. }))
            };
            let first = (self.run.position() + 1..history.len())
                .find(is_call)
                .unwrap_or(1)
                .min(decisive.unwrap_or(usize::MAX).max(1));
            let mut causes = report::ReleaseNotes::default();
            for Stretch { first, last, summary } in stretches(history, first..history.len(), &kept)
            {
                let mark = if Some(last) == decisive { ">" } else { " " };
                let words = summary.map_or_else(
                    || report::heading(&history[..=last]),
                    |it| format!("to {last}: {it}"),
                );
                out.line(&format!("    {mark} {first:>3}  {words}"))?;
                causes.write(out, &history[..=last])?;
                for (_, note) in notes.iter().filter(|(step, _)| *step == last) {
                    out.paragraph(report::UNDER_STEP, note)?;
                }
            }
        }
        out.line(&[INDENT, self.page, &link::encode(text)].concat())
    }

    /// The command line that tries these faults alone.
    fn repeat(&self, faults: &[String]) -> String {
        let setup = self.setup;
        let scenario = if self.scenario == "-" {
            link::encode(setup.text)
        } else {
            self.scenario.to_string_lossy().into_owned()
        };
        let mut words = vec!["offerlab".to_owned(), "check".to_owned(), scenario];
        let mut option = |name: &str, value: Option<String>| {
            words.extend(value.into_iter().flat_map(|it| [name.to_owned(), it]))
        };
        option("--mesos", setup.release.map(|release| release.to_string()));
        option("--patience", (setup.patience != DEFAULT_PATIENCE).then(|| written(setup.patience)));
        option("--tasks", setup.tasks.map(|tasks| tasks.to_string()));
        option("--jobs", setup.jobs.filter(|jobs| *jobs == 1).map(|jobs| jobs.to_string()));
        option("--inject", faults.is_empty().then(|| "none".to_owned()));
        faults.iter().for_each(|fault| option("--inject", Some(fault.clone())));
        let switches = [
            ("--finish-tasks", setup.finishes_tasks),
            ("--restart", setup.is_supervised),
            ("--", true),
        ];
        words.extend(
            switches.into_iter().filter(|(_, is_on)| *is_on).map(|(name, _)| name.to_owned()),
        );
        words.extend(setup.command.iter().map(|word| word.to_string_lossy().into_owned()));
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }

    fn coverage(&self, coverage: &Coverage) -> String {
        let plans = coverage.plans.iter().zip(1..).map(|(&(tried, all), faults)| match faults {
            1 => format!("{tried} of {all} single faults, at {}", count(coverage.points, "point")),
            2 => format!("{tried} of {all} pairs"),
            _ => format!("a sample of {} with {faults} faults", count(tried, "plan")),
        });
        let mut plans: Vec<_> = plans.collect();
        if plans.is_empty() {
            plans.push(
                if self.setup.only.is_some() { "only what --inject names" } else { "no fault" }
                    .to_owned(),
            );
        }
        let mut text = format!("Covered: {}.", plans.join("; "));
        let kinds: Vec<_> =
            coverage.kinds.iter().map(|(kind, times)| format!("{kind} {times}")).collect();
        if !kinds.is_empty() {
            text += &format!(" Faults injected, by kind: {}.", kinds.join(", "));
        }
        if coverage.missed > 0 && self.setup.only.is_none() {
            text += &format!(
                " In {} the point of a fault did not come again.",
                count(coverage.missed, "run")
            );
        }
        text + &format!(" A silent program was given {}.", written(self.setup.patience))
    }

    pub(super) fn conclusion(&self, report: &Report) -> String {
        let of = |is_it: fn(&Verdict) -> bool| {
            report.properties.iter().filter(|it| is_it(&it.verdict)).count()
        };
        let (runs, coverage) = (count(report.coverage.runs, "run"), &report.coverage);
        let mut text = match (
            of(|it| matches!(it, Verdict::Violated(_))),
            of(|it| matches!(it, Verdict::Unconfirmed(_))),
        ) {
            (0, 0) => format!("Result: nothing found in {runs}."),
            (violated, 0) => format!("Result: {violated} violated, in {runs}."),
            (violated, unconfirmed) => {
                format!("Result: {violated} violated and {unconfirmed} not confirmed, in {runs}.")
            }
        };
        if report.is_cut_short {
            text = format!("Cut short, so the plan is not done. {text}");
        }
        if self.setup.only.is_some() && coverage.missed > 0 {
            text += " Not checked: a fault was not injected, since its point never came or it does not fit there. ";
            text += &coverage.alternatives;
        }
        if coverage.unstarted > 0 {
            text += &format!(
                " The plan is not done: in {} the program made no call at all. Try fewer --jobs.",
                count(coverage.unstarted, "run")
            );
        }
        for kind in &coverage.idle_kinds {
            text += &format!(" Not checked: no fault of the kind `{kind}` fits anywhere.");
        }
        text
    }

    pub(super) fn failure(&self, out: &mut Out, failure: &Failure) -> io::Result<()> {
        match failure {
            Failure::Setup(why) => out.paragraph("", &format!("error: {why}.")),
            Failure::CutShort => {
                out.line("Cut short during the runs without faults, so nothing was checked.")
            }
            Failure::NeverSubscribed { why, output } => {
                out.paragraph("", &format!("error: the program never subscribed. {why}"))?;
                out.paragraph("", "It can find the master by {master} in its command, or in MESOS_MASTER. Each is host:port, with no http:// before it.")?;
                last_output(out, output)
            }
            Failure::Restless { text, output } => {
                out.paragraph("", "Not checked. Even without a fault the program never comes to rest, so there is no goal. With --finish-tasks, it must stop launching at some point.")?;
                self.story(out, text, None)?;
                last_output(out, output)
            }
            Failure::NoTask { text, output } => {
                out.paragraph("", "Not checked. Even without a fault the program got no task to run, so there is no goal. See whether the agents have what it needs.")?;
                self.story(out, text, None)?;
                last_output(out, output)
            }
        }
    }
}

fn written(time: std::time::Duration) -> String {
    Duration(offerlab_model::Millis(time.as_millis() as u64)).to_string()
}

fn last_output(out: &mut Out, output: &str) -> io::Result<()> {
    let lines: Vec<_> = output.trim_end().lines().collect();
    out.line(&format!(
        "{INDENT}{}",
        if lines.is_empty() {
            "The program printed nothing."
        } else {
            "The program's last output:"
        }
    ))?;
    lines[lines.len().saturating_sub(OUTPUT_LINES)..]
        .iter()
        .try_for_each(|line| out.line(&format!("{INDENT}| {line}")))
}
