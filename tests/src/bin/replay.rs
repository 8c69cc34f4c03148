//! `cargo xtask replay FILE.jsonl`: prints what the model observes in each case.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};

fn main() -> ExitCode {
    match run() {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(2),
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(2)
        }
    }
}

/// Says whether every case could be replayed. One that cannot does not stop the rest.
fn run() -> Result<bool> {
    let path = std::env::args().nth(1).context("usage: cargo xtask replay FILE.jsonl")?;
    let text = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let mut complete = true;
    for (index, line) in text.trim_start_matches('\u{feff}').lines().enumerate() {
        if line.trim().is_empty() {
            continue;
        }
        let case = serde_json::from_str(line).context("this line is not one JSON case");
        match case.and_then(|case| offerlab_tests::replay(&case)) {
            Ok(observed) => writeln!(std::io::stdout(), "{observed}")?,
            Err(error) => {
                eprintln!("{path}:{}: {error:#}", index + 1);
                complete = false;
            }
        }
    }
    Ok(complete)
}
