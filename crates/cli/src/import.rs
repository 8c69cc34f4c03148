//! `offerlab import`: a scenario from a pasted call, offer or log.

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use offerlab_interop::import::{
    self, Import, OperationOutcome, OperationVerdict, Options, PASTE_BYTES, Remark,
};
use offerlab_model::Release;
use offerlab_scenario::parse_release;

use crate::input;
use crate::terminal::{self, Out};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// JSON, protobuf text, a curl command, a list of resources or a master's log. `-` is stdin
    file: OsString,
    /// Print what was understood as Mesos v1 JSON, with the repairs, skips and verdicts
    #[arg(long)]
    json: bool,
    /// The release of Mesos that the file comes from [default: the latest]
    #[arg(long, value_name = "VERSION", value_parser = parse_release)]
    mesos: Option<Release>,
    /// The scheduler's role, where the file does not give it
    #[arg(long)]
    role: Option<String>,
    /// The scheduler's principal, where the file does not give it
    #[arg(long)]
    principal: Option<String>,
}

pub(crate) fn import(arguments: Arguments) -> Result<ExitCode, String> {
    let Arguments { file, json, mesos: release, role, principal } = arguments;
    let (origin, bytes) = input::bytes(&file, "a paste", PASTE_BYTES)?;
    let imported = import::import(&import::decode(&bytes), &Options { release, role, principal })
        .map_err(|problem| terminal::error(&format!("{origin}, {problem}")))?;
    if json {
        let text =
            serde_json::to_string_pretty(&imported).map_err(|e| terminal::error(&e.to_string()))?;
        terminal::print(|out| out.document(&(text + "\n")))?;
    } else {
        terminal::print(|out| out.document(&imported.scenario))?;
        terminal::print_aside(|out| report(out, &imported))?;
    }
    Ok(ExitCode::SUCCESS)
}

fn report(out: &mut Out, imported: &Import) -> io::Result<()> {
    let placed = |line: usize, text: &str| format!("Line {line}: {text}");
    let remarks = |all: &[Remark]| all.iter().map(|it| placed(it.line, &it.text)).collect();
    let understood = imported.understood.iter().map(|it| placed(it.line, &it.summary));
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
    let outcome = match verdict.outcome {
        OperationOutcome::Applied => "applied",
        OperationOutcome::Refused => "refused",
        OperationOutcome::Failed => "failed",
        OperationOutcome::Unknown => "not known",
    };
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
