//! The budget for what a first visit downloads.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use flate2::{Compression, write::GzEncoder};

const BUDGET_BYTES: usize = 400_000;

/// `fetched` names the files of `dist` that a browser asked for.
pub(crate) fn check(dist: &Path, fetched: &BTreeSet<String>) -> Result<()> {
    let total = gzipped(dist, fetched)?;
    for file in fetched {
        println!("{:>9}  {file}", kilobytes(gzipped_size(&dist.join(file))?));
    }
    println!("A first visit fetches {} gzipped, of {}", kilobytes(total), kilobytes(BUDGET_BYTES));
    for entry in fs::read_dir(dist)? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        if !fetched.contains(&file) {
            println!("{:>9}  {file}, on demand", kilobytes(gzipped_size(&dist.join(&file))?));
        }
    }
    ensure!(total <= BUDGET_BYTES, "the page is {} bytes over its budget", total - BUDGET_BYTES);
    Ok(())
}

pub(crate) fn gzipped(dist: &Path, files: &BTreeSet<String>) -> Result<usize> {
    files.iter().map(|file| gzipped_size(&dist.join(file))).sum()
}

/// At the default level, as a web server would compress it.
fn gzipped_size(file: &Path) -> Result<usize> {
    let bytes = fs::read(file).with_context(|| format!("could not read {}", file.display()))?;
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(&bytes)?;
    Ok(encoder.finish()?.len())
}

fn kilobytes(bytes: usize) -> String {
    format!("{:.1} kB", bytes as f64 / 1000.0)
}
