//! The tests that cross crates, linked as one program.
#![cfg(test)]

mod bugs;
mod checks;
mod conditions;
mod corpus;
mod designs;
mod diagnostics;
mod docs;
mod explained;
mod generate;
mod import;
mod limits;
mod lines;
mod links;
mod mutations;
mod random_runs;
mod read_back;
mod redesign;
mod reductions;
mod refusals;
mod releases;
mod rules;
mod scale;
mod scenarios;
mod search;
mod text;
mod verdicts;

use std::path::{Path, PathBuf};

/// A path within the repository.
fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}

fn is_thorough() -> bool {
    std::env::var_os("OFFERLAB_THOROUGH").is_some()
}

/// How many random cases to try: fifty times as many when `OFFERLAB_THOROUGH` is set.
fn cases(usual: u64) -> u64 {
    if is_thorough() { usual * 50 } else { usual }
}
