//! Streams the files of an import, and prints the diagnosis of those that are logs.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};

use indicatif::{ProgressBar, ProgressFinish};
use offerlab_diagnose::{Input, Reader};
use offerlab_wire::{Diagnosis, Narrowing, Runs};

use crate::terminal::{Out, error, printable};

const PIECE_BYTES: usize = 64 * 1024;
/// Less is read before a bar could be seen.
const BYTES_FOR_A_BAR: u64 = 1_000_000;

/// What diagnostics call the files, and what they hold.
pub(super) fn read(files: &[OsString], narrowing: Narrowing) -> Result<(String, Input), String> {
    let mut reader = Reader::new(narrowing).map_err(|why| error(&printable(&why)))?;
    let size = files.iter().filter_map(|file| fs::metadata(file).ok()).map(|it| it.len()).sum();
    // It draws only on a terminal.
    let bar = if size < BYTES_FOR_A_BAR { ProgressBar::hidden() } else { ProgressBar::new(size) };
    let (bar, mut names) = (bar.with_finish(ProgressFinish::AndClear), Vec::new());
    for file in files {
        let (name, source): (_, io::Result<Box<dyn Read>>) = match file == "-" {
            true => ("<stdin>".to_owned(), Ok(Box::new(io::stdin()))),
            false => {
                (printable(&file.to_string_lossy()), File::open(file).map(|it| Box::new(it) as _))
            }
        };
        reader.begin(&name);
        source
            .and_then(|source| pour(bar.wrap_read(source), &mut reader))
            .map_err(|cause| error(&format!("cannot read {name}: {cause}")))?;
        names.push(name);
    }
    let origin = names.join(" and ");
    let input = reader.finish().map_err(|why| error(&format!("{origin}: {why}")))?;
    Ok((origin, input))
}

fn pour(mut source: impl Read, reader: &mut Reader) -> io::Result<()> {
    let mut piece = vec![0; PIECE_BYTES];
    while !reader.is_hopeless() {
        match source.read(&mut piece) {
            Ok(0) => break,
            Ok(length) => reader.feed(&piece[..length]),
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            Err(cause) => return Err(cause),
        }
    }
    Ok(())
}

pub(super) fn report(out: &mut Out, diagnosis: &Diagnosis) -> io::Result<()> {
    section(out, "Read", &diagnosis.read)?;
    section(out, "Left out", &diagnosis.omissions)?;
    heading(out, "What went wrong")?;
    if diagnosis.troubles.is_empty() {
        out.paragraph("  ", "No line reports a refusal, a failure or a lost connection.")?;
    }
    for trouble in &diagnosis.troubles {
        out.paragraph("  ", &format!("{} × {}", trouble.count, trouble.cause))?;
        for example in &trouble.examples {
            let place = match &*example.narrowing.agent {
                "" => String::new(),
                agent => format!(" The agent is {agent}."),
            };
            out.paragraph("      ", &format!("{}{place}", example.claim))?;
        }
    }
    if !diagnosis.focus.is_empty() {
        heading(out, &diagnosis.focus)?;
        for record in &diagnosis.records {
            out.line(&format!("  {}: {}", record.operation, super::word(record.outcome)))?;
            out.paragraph("      ", &record.claim.to_string())?;
        }
        runs(out, &diagnosis.runs)?;
    }
    section(out, "Assumed", &diagnosis.assumptions)
}

fn runs(out: &mut Out, runs: &Runs) -> io::Result<()> {
    section(out, "What could have written this", &[&runs.headline])?;
    runs.unexplained.iter().try_for_each(|claim| out.paragraph("  ", &claim.to_string()))?;
    section(
        out,
        if runs.alternatives.len() <= 1 { "In that run" } else { "In all of them" },
        &runs.shared,
    )?;
    for (at, claims) in runs.alternatives.iter().enumerate() {
        section(out, &format!("Run{} has", at + 1), claims)?;
    }
    section(out, "What would tell them apart", &runs.advice)
}

fn heading(out: &mut Out, text: &str) -> io::Result<()> {
    out.line("")?;
    out.line(text)
}

fn section(out: &mut Out, title: &str, lines: &[impl ToString]) -> io::Result<()> {
    if !lines.is_empty() {
        heading(out, title)?;
    }
    lines.iter().try_for_each(|line| out.paragraph("  ", &line.to_string()))
}
