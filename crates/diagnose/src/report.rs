//! From a finished survey to the diagnosis.

use offerlab_explain::count;
use offerlab_model::Release;
use offerlab_wire::{Claim, Diagnosis, Example, Runs, Trouble};

use crate::citations::Citations;
use crate::evidence::Evidence;
use crate::records::records;
use crate::replay;
use crate::runs::Teller;
use crate::search::{Happening, search};
use crate::survey::{Excerpt, File, Kept, Survey};

pub(crate) fn diagnosis(survey: &Survey, excerpt: Option<&Excerpt>, release: Release) -> Diagnosis {
    let citations = Citations::of(&survey.files);
    let read = survey.files.iter().map(describe).collect();
    let mut diagnosis =
        Diagnosis { read, troubles: troubles(survey, &citations), ..Diagnosis::default() };
    for File { name, repeated_lines, .. } in survey.files.iter().filter(|it| it.repeated_lines > 0)
    {
        let lines = count(*repeated_lines, "line");
        diagnosis
            .omissions
            .push(format!("{name} repeats {lines} of an earlier file. Each counts once."));
    }
    if survey.filter.is_set() {
        let narrowed = "The logs are narrowed, and what went wrong in other lines is not listed.";
        diagnosis.omissions.push(narrowed.to_owned());
    }
    let Some(excerpt) = excerpt else { return diagnosis };
    diagnosis.focus = focus(excerpt, &citations);
    diagnosis.records = records(excerpt, &survey.filter.asked.task, &citations);
    for file in &excerpt.other_files {
        diagnosis.omissions.push(format!(
            "{file} is not known to be this agent's log, so only the summary covers it."
        ));
    }
    let masters = survey.files.iter().filter(|it| it.has_master && !it.has_agent);
    for File { name, .. } in masters.filter(|_| excerpt.master.is_empty()) {
        diagnosis.omissions.push(format!(
            "No line of {name} is known to be about this agent's trouble, so only the summary covers it."
        ));
    }
    if excerpt.is_part {
        diagnosis.omissions.push(
            "The summary covers all that was asked for. The rest is about one stretch of one agent's \
             lines, so narrow the logs to look into another."
                .to_owned(),
        );
    }
    let unsearched = |headline: String, unexplained: Option<Claim>| Runs {
        headline,
        unexplained,
        ..Runs::default()
    };
    match Evidence::of(survey, excerpt, release) {
        Err(cite) => {
            let claim =
                citations.claim("The resources on this line cannot be read.".to_owned(), [cite]);
            diagnosis.runs = unsearched("No search was made.".to_owned(), Some(claim));
        }
        Ok(evidence) => {
            if let Err(why) = explain(evidence, excerpt, &citations, &mut diagnosis) {
                diagnosis.runs = unsearched(
                    format!("No search was made, since the lines make no scenario: {why}."),
                    None,
                );
            }
        }
    }
    diagnosis
}

fn explain(
    mut evidence: Evidence,
    excerpt: &Excerpt,
    citations: &Citations,
    diagnosis: &mut Diagnosis,
) -> Result<(), String> {
    let start = replay::start(&evidence)?;
    let world = replay::world(&start);
    let mut found = search(&evidence, &world);
    if !evidence.is_whole && evidence.has_totals() && found.unexplained.is_some() {
        evidence = evidence.without_totals();
        found = search(&evidence, &world);
    }
    let teller = Teller { evidence: &evidence, excerpt, citations };
    diagnosis.runs = teller.runs(&found);
    let listed: Vec<_> = found.explanations.listed.iter().map(|it| (it, teller.note(it))).collect();
    let (scenario, branches) = replay::scenario(&start, &evidence, &listed);
    diagnosis.scenario = scenario;
    if branches < listed.len() {
        diagnosis.omissions.push(format!(
            "The scenario lacks {} that its text cannot hold.",
            count(listed.len() - branches, "run")
        ));
    }
    diagnosis.assumptions.clone_from(&evidence.assumptions);
    diagnosis.assumptions.extend(blind_spots(excerpt).map(str::to_owned));
    if found.faults > 0 {
        diagnosis
            .assumptions
            .push("A line that was filtered out of the log can look like a fault.".to_owned());
    }
    let mut happenings = listed.iter().flat_map(|it| &it.0.happenings);
    let has_loss = happenings.any(|it| matches!(it, Happening::Lost(..)));
    if has_loss && !evidence.is_cut {
        diagnosis.assumptions.push(
            "A message that has not arrived by the last line counts as lost. It may only be late."
                .to_owned(),
        );
    }
    Ok(())
}

/// The fewest faults are not all the faults, least of all where one log is missing.
fn blind_spots(excerpt: &Excerpt) -> impl Iterator<Item = &'static str> {
    let spots = [
        (
            true,
            "A fault that these lines do not need is not found, so more may have gone wrong. One \
             fault can hide another, as a broken connection hides a message that was lost before it.",
        ),
        (
            excerpt.agent.is_empty(),
            "Without the agent's log, only a status shows that a message got to the agent, and \
             nothing shows why the agent disconnected.",
        ),
        (
            excerpt.master.is_empty(),
            "Without the master's log, nothing shows a lost launch, KILL, status or report, or a \
             lost operation that nothing later needed.",
        ),
    ];
    spots.into_iter().filter_map(|(applies, spot)| applies.then_some(spot))
}

fn describe(file: &File) -> String {
    let kind = match (file.has_master, file.has_agent) {
        (true, true) => "the lines of a master and an agent",
        (true, false) => "a master's log",
        (false, true) => "an agent's log",
        (false, false) => "nothing that a master or an agent logs about offers",
    };
    format!("{} has {}: {kind}.", file.name, count(file.lines, "line"))
}

fn troubles(survey: &Survey, citations: &Citations) -> Vec<Trouble> {
    let mut all = Vec::new();
    for group in &survey.tally.0 {
        let examples = group.examples.iter().map(|case| Example {
            claim: citations.claim(case.text.clone(), case.cites.iter().copied()),
            narrowing: case.narrowing.clone(),
        });
        all.push(Trouble {
            cause: group.cause.clone(),
            count: group.count,
            examples: examples.collect(),
        });
    }
    all.sort_by_key(|it| std::cmp::Reverse(it.count));
    all
}

fn focus(excerpt: &Excerpt, citations: &Citations) -> String {
    let span = |lines: &Vec<Kept>| {
        Some(format!(
            "{} to {}",
            citations.line(lines.first()?.cite),
            citations.line(lines.last()?.cite)
        ))
    };
    let spans: Vec<_> = [&excerpt.master, &excerpt.agent].into_iter().filter_map(span).collect();
    let agent = match &*excerpt.agent_id {
        "" => "The agent".to_owned(),
        id => format!("Agent {id}"),
    };
    format!("{agent}, from {}", spans.join(" and from "))
}
