//! One scenario under two designs, as text.

use std::io;

use offerlab_explain::compare::compare;
use offerlab_explain::{design, story};
use offerlab_model::Switch;
use offerlab_scenario::{Named, Redesigned, Run};

use crate::report::{self, INDENT};
use crate::terminal::Out;

const SIDES: [&str; 2] = ["first", "second"];

/// Every switch and setting, for `--help`.
pub(crate) fn switches() -> String {
    let mut text = "Design switches:\n  mesos: The release, as in mesos=1.7.3.\n".to_owned();
    for &switch in Switch::ALL {
        let words = design::words(switch);
        text += &format!("  {}: {}\n", switch.as_str(), words.line);
        for (value, design::SettingWords(_, origin, line)) in
            switch.settings().iter().zip(words.settings)
        {
            text += &format!("      {value:<24}{}. {line}\n", origin.as_str());
        }
    }
    text
}

pub(crate) fn write(out: &mut Out, own: &Run, changed: &Redesigned) -> io::Result<()> {
    out.line(own.title().unwrap_or("Untitled scenario"))?;
    out.line(&format!("First design:  {}", Named(own.cluster().design)))?;
    out.line(&format!("Second design: {}", Named(changed.run.cluster().design)))?;
    (0..own.branches().len()).try_for_each(|index| branch(out, own, changed, index))?;
    let mut checks = changed.run.branches().iter().flat_map(|branch| &branch.checks).peekable();
    if checks.peek().is_some() {
        out.line("")?;
        out.line("Expectations under the second design")?;
    }
    checks.try_for_each(|check| report::expectation(out, check))?;
    report::conclusion(out, &changed.run)
}

fn branch(out: &mut Out, own: &Run, changed: &Redesigned, index: usize) -> io::Result<()> {
    let sides = [own, &changed.run].map(|run| run.branches()[index].moments());
    let comparison = compare(sides);
    out.line("")?;
    if own.branches().len() > 1 {
        out.line(&format!("Branch {}", own.branches()[index].name))?;
    }
    out.line(&comparison.verdict())?;
    for (side, step) in comparison.parting.into_iter().flatten().enumerate() {
        let Some(history) = step.map(|step| &sides[side][..=step]) else {
            out.line(&format!("  {:<8}Nothing more happens.", SIDES[side]))?;
            continue;
        };
        out.line(&format!("  {:<8}{}", SIDES[side], report::heading(history)))?;
        let words = [&story::why(history).text, " ", &comparison.sent_only[side]].concat();
        out.paragraph(&[INDENT, "    "].concat(), words.trim_end())?;
    }
    for (after, step) in &changed.skipped[index] {
        let step = step.to_string();
        let step = step.lines().next().unwrap_or_default();
        out.line(&format!("Skipped under the second design, after step {after}: {step}"))?;
    }

    out.line("")?;
    let mut rows = vec![(' ', ["Outcome (* differs)", "First", "Second"])];
    for row in &comparison.outcomes {
        let mark = if row.differs() { '*' } else { ' ' };
        rows.push((mark, [&row.label, &row.values[0], &row.values[1]]));
    }
    let width = |column: usize| {
        // A format width has a limit of its own, and a name may be longer.
        rows.iter().map(|(_, row)| row[column].chars().count()).max().unwrap_or(0).min(60)
    };
    let (labels, firsts) = (width(0), width(1));
    rows.iter().try_for_each(|(mark, [label, first, second])| {
        out.line(&format!("{mark} {label:<labels$}  {first:<firsts$}  {second}"))
    })
}
