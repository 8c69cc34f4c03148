//! `offerlab import`: a scenario from a pasted call or offer, or from logs.

mod logs;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use offerlab_diagnose::Input;
use offerlab_interop::export::escape_json;
use offerlab_interop::import::{self, Import, OperationOutcome, OperationVerdict, Options, Remark};
use offerlab_model::Release;
use offerlab_scenario::parse_release;
use offerlab_wire::Narrowing;

use crate::terminal::{self, Out};

/// More would push the answers off the screen.
const MOST_UNDERSTOOD: usize = 40;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// JSON, protobuf text, a curl command, a list of resources, or the logs of masters and agents,
    /// plain or gzipped. `-` is stdin
    #[arg(required = true, value_name = "FILE")]
    files: Vec<OsString>,
    /// Print what was understood as Mesos v1 JSON, with the repairs, skips and verdicts
    #[arg(long)]
    json: bool,
    /// The release of Mesos that the file comes from [default: a log's own, or else the latest]
    #[arg(long, value_name = "VERSION", value_parser = parse_release)]
    mesos: Option<Release>,
    /// The scheduler's role, where the file does not give it
    #[arg(long)]
    role: Option<String>,
    /// The scheduler's principal, where the file does not give it
    #[arg(long)]
    principal: Option<String>,
    /// Narrow logs to the task with this id
    #[arg(long, value_name = "ID")]
    task: Option<String>,
    /// Narrow logs to an agent: its id, the end of that such as S12, or its host
    #[arg(long, value_name = "ID")]
    agent: Option<String>,
    /// Narrow logs to a framework: its id, the end of that such as 0002, or its name
    #[arg(long, value_name = "ID")]
    framework: Option<String>,
    /// Narrow logs to the lines from this time on: 17:12, 17:12:20 or "0418 17:12:20"
    #[arg(long, value_name = "TIME")]
    since: Option<String>,
    /// Narrow logs to the lines up to and including this time
    #[arg(long, value_name = "TIME")]
    until: Option<String>,
}

pub(crate) fn import(arguments: Arguments) -> Result<ExitCode, String> {
    let Arguments { files, json, mesos: release, role, principal, .. } = arguments;
    let narrowing = Narrowing {
        task: arguments.task.unwrap_or_default(),
        agent: arguments.agent.unwrap_or_default(),
        framework: arguments.framework.unwrap_or_default(),
        since: arguments.since.unwrap_or_default(),
        until: arguments.until.unwrap_or_default(),
    };
    let options = Options { release, role, principal };
    let (origin, input) = logs::read(&files, narrowing)?;
    let refusal = |why: String| terminal::error(&terminal::printable(&why));
    match input {
        Input::Logs(logs) if json => print_json(Ok(logs.json(&options).map_err(refusal)?))?,
        Input::Logs(logs) => {
            let (diagnosis, beside) = logs.diagnose(&options, Release::LATEST).map_err(refusal)?;
            let scenario = beside.as_ref().map_or(&diagnosis.scenario, |it| &it.scenario);
            terminal::print(|out| out.document(scenario))?;
            terminal::print_aside(|out| {
                logs::report(out, &diagnosis)?;
                beside.iter().try_for_each(|imported| report(out, imported))
            })?;
        }
        Input::Paste(text) => {
            let imported = import::import(&text, &options)
                .map_err(|problem| terminal::error(&format!("{origin}, {problem}")))?;
            if json {
                print_json(serde_json::to_value(&imported))?;
            } else {
                terminal::print(|out| out.document(&imported.scenario))?;
                terminal::print_aside(|out| report(out, &imported))?;
            }
        }
    }
    Ok(ExitCode::SUCCESS)
}

fn print_json(json: serde_json::Result<serde_json::Value>) -> Result<(), String> {
    let json = json.map_err(|error| terminal::error(&error.to_string()))?;
    terminal::print(|out| out.document(&escape_json(&format!("{json:#}\n"))))
}

fn word(outcome: OperationOutcome) -> &'static str {
    match outcome {
        OperationOutcome::Applied => "applied",
        OperationOutcome::Refused => "refused",
        OperationOutcome::Failed => "failed",
        OperationOutcome::Unknown => "not known",
    }
}

fn report(out: &mut Out, imported: &Import) -> io::Result<()> {
    let placed = |line: usize, text: &str| format!("Line {line}: {text}");
    let remarks = |all: &[Remark]| all.iter().map(|it| placed(it.line, &it.text)).collect();
    let understood =
        imported.understood.iter().take(MOST_UNDERSTOOD).map(|it| placed(it.line, &it.summary));
    let more = imported.understood.len().saturating_sub(MOST_UNDERSTOOD);
    let understood =
        understood.chain((more > 0).then(|| format!("And {more} more, which `--json` lists.")));
    let sections: [(String, Vec<String>); 6] = [
        ("Answers".to_owned(), imported.answers.clone()),
        (format!("Understood, as {}", imported.forms.join(", ")), understood.collect()),
        ("Repaired".to_owned(), remarks(&imported.repairs)),
        ("Skipped".to_owned(), remarks(&imported.skips)),
        ("Mesos would not take it as it stands".to_owned(), remarks(&imported.objections)),
        ("Assumed".to_owned(), imported.assumptions.clone()),
    ];
    for (heading, lines) in sections.iter().filter(|(_, lines)| !lines.is_empty()) {
        out.line("")?;
        out.line(heading)?;
        lines.iter().try_for_each(|line| out.paragraph("  ", line))?;
    }
    imported.verdicts.iter().try_for_each(|one| verdict(out, one))
}

fn verdict(out: &mut Out, verdict: &OperationVerdict) -> io::Result<()> {
    let outcome = word(verdict.outcome);
    out.line("")?;
    let once = if verdict.repaired { ", once the call is repaired" } else { "" };
    out.line(&format!("{}: {outcome}{once}", verdict.operation))?;
    out.paragraph("  ", &verdict.why)?;
    out.paragraph("  ", &format!("Stays behind: {}", verdict.stays))?;
    out.paragraph("  ", &format!("Scheduler told: {}", verdict.told))?;
    let Some(recorded) = &verdict.recorded else { return Ok(()) };
    let agreement = match verdict.agrees {
        Some(true) => ", as in the model",
        Some(false) => ", unlike the model",
        None => "",
    };
    out.paragraph("  ", &format!("Recorded{agreement}: {recorded}"))
}
