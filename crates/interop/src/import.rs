//! From whatever was pasted to a scenario.
//!
//! `scan` finds the payloads and hands each to a front end. These all end in v1 JSON, which
//! `v1::read` takes to the model's terms. `plan` works out who is there and what they do, `stage`
//! plays that, `verdict` reports on each operation, and `answers` on offers that do not come or fit.

/// A regular expression that is compiled once.
macro_rules! pattern {
    ($source:expr) => {{
        static PATTERN: std::sync::LazyLock<regex_lite::Regex> =
            std::sync::LazyLock::new(|| $crate::import::compile($source));
        &*PATTERN
    }};
}

mod answers;
mod classify;
mod front;
mod item;
mod limits;
mod message;
mod normalise;
mod notes;
mod order;
mod plan;
mod private;
mod report;
mod resource;
mod scan;
mod schema;
mod source;
mod stage;
mod stand_ins;
mod tree;
mod verdict;
pub mod version;

use offerlab_explain::count;
use offerlab_resources::is_valid_role;
use offerlab_scenario::Run;

pub use limits::PASTE_BYTES;
pub use offerlab_wire::{OperationOutcome, OperationVerdict, Remark};
pub use report::{Import, ImportError, Options, Understood};

pub use stage::rebuilding;

use notes::{Flaw, excerpt};
use plan::{Omen, Plan, Setting};
use scan::Found;
use source::Source;
use stage::{Mishap, MishapKind, Staged};

/// How many ACCEPTs that depart from their log are searched for a fault that would explain it.
const MOST_MISHAPS: usize = 5;

#[expect(clippy::expect_used, reason = "each source is a literal, which the tests compile")]
fn compile(source: &str) -> regex_lite::Regex {
    regex_lite::Regex::new(source).expect("a valid pattern")
}

/// A file's text: UTF-8, or what its byte order mark says.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// The list that Mesos printed at the start of `text`, as v1 JSON.
pub fn printed_resources(text: &str) -> Option<Vec<serde_json::Value>> {
    front::printed::list(text, 0).ok().map(|(resources, _)| resources)
}

pub fn import(paste: &str, options: &Options) -> Result<Import, ImportError> {
    let refuse = |message: String| Err(ImportError { line: 1, column: 1, message });
    if paste.len() > PASTE_BYTES {
        return refuse(format!(
            "a paste is limited to {PASTE_BYTES} bytes. Cut it to the part that matters."
        ));
    } else if pattern!(r"\A\s*offerlab \d+\s").is_match(paste) {
        return refuse("this is a scenario already, and needs no import.".to_owned());
    } else if let Some(role) = options.role.as_deref().filter(|role| !is_valid_role(role)) {
        return refuse(format!(
            "`{}`, given as the scheduler's role, is not a valid role.",
            excerpt(role)
        ));
    }
    let mended = source::mended(paste);
    let (source, mut found) = read(mended.as_deref().unwrap_or(paste))?;
    found.notes.release = found.notes.release.or(source.version.clone());
    if mended.is_some() {
        found.notes.repairs.add(0, "What Markdown had changed, such as each `*`, was put back.");
    }
    stand_ins::put_into(&mut found.items, &mut found.notes);
    order::arrange(&mut found.items);
    let mut plan = Plan::of(&found.items, &mut found.notes);
    plan.omens.extend(found.omens.iter().map(|(at, words)| Omen::on_line(source.line(*at), words)));
    let setting = plan::setting(&mut plan, options, &found.notes);
    let first = found.items.first().map_or(0, |item| item.at);
    let (staged, verdicts, added) = play(&plan, &setting).map_err(|cause| {
        source.error(Flaw::new(first, format!("it was read, but makes no scenario: {cause}.")))
    })?;
    found.items.retain(|item| item.kind != item::Kind::News || item.json["name"].is_string());
    found.items.sort_by_key(|item| item.at);
    let understood = found.items.into_iter().map(|mut item| {
        private::strip(&mut item.json);
        Understood {
            line: source.line(item.at),
            summary: item.summary(),
            kind: item.kind.name(),
            json: item.json,
            agent_id: item.logged.agent,
        }
    });
    Ok(Import {
        answers: answers::answers(&plan, &setting, &verdict::unfit(&plan, &staged)),
        forms: found.notes.forms.into_iter().map(str::to_owned).collect(),
        understood: understood.collect(),
        repairs: found.notes.repairs.finish(&source),
        skips: found.notes.skips.finish(&source),
        objections: found.notes.objections.finish(&source),
        assumptions: [setting.assumptions, plan.assumptions, added].concat(),
        verdicts,
        scenario: staged.run.text(),
    })
}

/// Reads the paste as it is and as if it had been wrapped, and keeps the best reading.
fn read(paste: &str) -> Result<(Source, Found), ImportError> {
    let mut source = Source::new(paste);
    let mut found = scan::scan(&source).map_err(|flaw| source.error(flaw))?;
    let readings = [
        (Source::unwrapped(paste), "Lines that were cut at a fixed width were joined."),
        (Source::rejoined(paste), "Log lines that were wrapped at a space were joined."),
        (Source::requoted(paste), "Strings that were wrapped at a space were joined."),
    ];
    for (joined, repair) in readings {
        if let Some(joined) = joined
            && let Ok(mut better) = scan::scan(&joined)
            && worth(&better) > worth(&found)
        {
            let at = better.items.first().map_or(0, |item| item.at);
            better.notes.repairs.add(at, repair);
            (source, found) = (joined, better);
        }
    }
    // Loose resources beside a broken message are more likely its parts than a cluster.
    let is_part = |item: &item::Item| item.is_open && item.kind == item::Kind::Resources;
    if found.items.is_empty() || !found.flaws.is_empty() && found.items.iter().all(is_part) {
        return Err(
            source.error(found.flaws.into_iter().next().unwrap_or_else(|| nothing(&source)))
        );
    }
    for Flaw { at, cause, .. } in std::mem::take(&mut found.flaws) {
        let column = source.place(at).1;
        found
            .notes
            .skips
            .add(at, &format!("A message that could not be read. At column {column}, {cause}"));
    }
    source.repairs.iter().for_each(|repair| found.notes.repairs.add(0, repair));
    note_other_text(&source, &mut found);
    Ok((source, found))
}

fn worth(found: &Found) -> usize {
    found.items.iter().map(|item| item.json.to_string().replace(' ', "").len()).sum()
}

fn nothing(source: &Source) -> Flaw {
    let text = source.text.trim_start();
    let cause = if text.is_empty() {
        "there is nothing to read."
    } else if text.contains('\0') {
        "this is binary, or UTF-16 with no byte order mark. Paste text, or save it as UTF-8."
    } else {
        "nothing here is a Mesos call, event, offer, list of resources or line of a master's log."
    };
    Flaw::new(source.text.len() - text.len(), cause)
}

/// Counts the lines that hold words and no part of a payload.
fn note_other_text(source: &Source, found: &mut Found) {
    found.spans.sort_unstable();
    let (mut spans, mut start, mut skipped) = (found.spans.iter().peekable(), 0, Vec::new());
    for line in source.text.split_inclusive('\n') {
        while spans.next_if(|&&(_, end)| end <= start).is_some() {}
        let is_read = spans.peek().is_some_and(|&&(from, _)| from < start + line.len());
        if !is_read && line.contains(char::is_alphanumeric) {
            skipped.push(start);
        }
        start += line.len();
    }
    if let Some(&first) = skipped.first() {
        let text = format!("Other text, on {} in all.", count(skipped.len(), "line"));
        found.notes.skips.add(first, &text);
    }
}

/// Stages the plan. Where the paste records other statuses, it looks for a fault that gives them.
///
/// The strings say what was added to the plan.
fn play(
    plan: &Plan,
    setting: &Setting,
) -> Result<(Staged, Vec<OperationVerdict>, Vec<String>), String> {
    let attempt = |mishaps: &[Mishap]| {
        let staged = stage::stage(plan, setting, "Imported from a paste", mishaps)?;
        Ok::<_, String>((verdict::verdicts(plan, &staged), staged))
    };
    let departs = |(.., verdict): &&(usize, _, OperationVerdict)| verdict.agrees == Some(false);
    let (unharmed, mut staged) = attempt(&[])?;
    let (mut verdicts, mut mishaps, mut next) = (unharmed.clone(), Vec::new(), 0);
    for _ in 0..MOST_MISHAPS {
        let Some(&(act, subject, _)) = verdicts
            .iter()
            .filter(departs)
            .find(|it| it.0 >= next && it.2.outcome != OperationOutcome::Refused)
        else {
            break;
        };
        let mut best = None;
        for kind in MishapKind::ALL {
            let mishap = Mishap { act, subject, kind };
            let (other, restaged) = attempt(&[&mishaps[..], &[mishap]].concat())?;
            if other.iter().filter(departs).count() < verdicts.iter().filter(departs).count() {
                (verdicts, staged, best) = (other, restaged, Some(mishap));
            }
        }
        mishaps.extend(best);
        next = act + 1;
    }
    if let Some(problem) = Run::open(&staged.run.text())
        .map_or_else(|all| all.into_iter().next(), |run| run.problems().next().cloned())
    {
        return Err(problem.message);
    }
    let verdicts = verdicts.into_iter().zip(unharmed).map(|((.., mut verdict), (.., plain))| {
        if (plain.outcome, &plain.told) != (verdict.outcome, &verdict.told) {
            verdict.why += " That is with the added fault.";
            verdict.told += &format!(" With no fault, the model says “{}”", plain.told);
        }
        verdict
    });
    let credit = |&mishap: &Mishap| {
        format!(
            "The recorded statuses need a fault, so the run has one that gives them: {}. Others \
             might give the same.",
            verdict::credit(mishap)
        )
    };
    let nudges = "To get each offer to its ACCEPT, the run adds calls of its own, such as DECLINE or REVIVE.";
    let nudges = staged.has_own_calls.then(|| nudges.to_owned());
    let verdicts = verdicts.chain(plan.strays.iter().map(verdict::of_stray)).collect();
    Ok((staged, verdicts, nudges.into_iter().chain(mishaps.iter().map(credit)).collect()))
}
