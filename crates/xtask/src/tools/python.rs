//! Python, which is a system package, and environments with pinned packages in `.tools/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use super::conda;
use crate::{process, workspace};

/// A dependency of pymesos does not build on a later one.
const OLD_VERSION: &str = "3.10";

pub(crate) struct Python(PathBuf);

impl Python {
    /// With the linter, the type checker and the one client that every test run uses.
    pub(crate) fn with_tools() -> Result<Self> {
        Self::environment("python", "requirements.txt", || {
            which::which("python3")
                .ok()
                .context("`python3` is not on PATH. Install Python 3.10 or later, with venv")
        })
    }

    pub(crate) fn with_clients() -> Result<Self> {
        Self::environment("python-clients", "clients/requirements.txt", || {
            let name = format!("python{OLD_VERSION}");
            let runs =
                |path: &PathBuf| process::read(process::command(path).arg("--version")).is_ok();
            if let Some(path) =
                which::which(&name).into_iter().chain([conda::bin().join(&name)]).find(runs)
            {
                return Ok(path);
            }
            conda::install(&[&format!("python={OLD_VERSION}")]).with_context(|| {
                format!("could not get {name}. Put it on PATH. The last attempt")
            })?;
            Ok(conda::bin().join(name))
        })
    }

    /// It is made afresh whenever its list of packages has changed.
    fn environment(name: &str, list: &str, base: impl FnOnce() -> Result<PathBuf>) -> Result<Self> {
        let (folder, list) = (workspace::tools(name), workspace::programs().join(list));
        let (python, installed) =
            (Self(folder.join("bin/python")), folder.join("requirements.txt"));
        if fs::read(&installed).ok() != Some(fs::read(&list)?) {
            process::run_aside(
                process::command(base()?).args(["-m", "venv", "--clear"]).arg(&folder),
            )?;
            process::run_aside(
                python
                    .module("pip")
                    .args(["install", "--quiet", "--disable-pip-version-check", "-r"])
                    .arg(&list),
            )?;
            fs::copy(list, installed)?;
        }
        Ok(python)
    }

    pub(crate) fn path(&self) -> &Path {
        &self.0
    }

    pub(crate) fn module(&self, name: &str) -> Command {
        let mut command = process::command(&self.0);
        command.args(["-m", name]);
        command
    }
}
