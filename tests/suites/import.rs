//! Pastes: the samples in `tests/inputs` and `tests/reports`, other spellings of each form, verdicts, and bad input.

mod answers;
mod forms;
mod grounds;
mod hostile;
mod reports;
mod samples;
mod secrets;
mod validation;
mod verdicts;

use offerlab_interop::import::{self, Import, ImportError, OperationOutcome, Options};
use offerlab_scenario::Run;
use serde_json::Value as Json;

/// Whatever is read must also make a scenario that plays.
fn try_with(paste: &str, options: &Options) -> Result<Import, ImportError> {
    let imported = import::import(paste, options)?;
    assert_eq!(Run::open(&imported.scenario).unwrap().problems().next(), None, "{paste}");
    Ok(imported)
}

fn read(paste: &str) -> Import {
    try_with(paste, &Options::default()).unwrap_or_else(|error| panic!("{error}\n{paste}"))
}

fn refusal(paste: &str) -> ImportError {
    import::import(paste, &Options::default()).map(|it| it.scenario).unwrap_err()
}

fn messages(imported: &Import) -> Vec<&Json> {
    imported.understood.iter().map(|it| &it.json).collect()
}

fn sample(name: &str) -> String {
    std::fs::read_to_string(crate::repository("tests/inputs").join(name)).unwrap()
}

fn report(name: &str) -> String {
    std::fs::read_to_string(crate::repository("tests/reports").join(name)).unwrap()
}

fn outcomes(imported: &Import) -> Vec<OperationOutcome> {
    imported.verdicts.iter().map(|verdict| verdict.outcome).collect()
}

/// Each sample's name and text, and what `expected.json` says of it.
fn samples() -> Vec<(String, String, Json)> {
    let expected: Json = sample("expected.json").parse().unwrap();
    let files = expected["files"].as_object().unwrap().iter();
    files.map(|(name, entry)| (name.clone(), sample(name), entry.clone())).collect()
}

/// The lines after `settle` that hold the calls.
fn steps(imported: &Import) -> Vec<&str> {
    let lines = imported.scenario.lines().skip_while(|line| *line != "settle");
    lines.filter(|line| !line.is_empty() && *line != "settle").map(str::trim).collect()
}
