//! Ready-built tools from conda-forge, for machines that have micromamba.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{process, workspace};

pub(super) fn prefix() -> PathBuf {
    workspace::tools("conda")
}

pub(super) fn bin() -> PathBuf {
    prefix().join("bin")
}

pub(super) fn install(packages: &[&str]) -> Result<()> {
    let micromamba = which::which("micromamba").ok().context("micromamba is not on PATH")?;
    // `create` would wipe what an earlier call installed.
    let verb = if prefix().join("conda-meta").is_dir() { "install" } else { "create" };
    process::run_aside(
        process::command(micromamba)
            .args([verb, "--yes", "--override-channels", "--channel", "conda-forge", "--prefix"])
            .arg(prefix())
            .args(packages),
    )
}
