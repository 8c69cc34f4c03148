//! The tests that cross crates, linked as one program.
#![cfg(test)]

mod corpus;
mod scenarios;

use std::path::{Path, PathBuf};

/// A path within the repository.
fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(path)
}
