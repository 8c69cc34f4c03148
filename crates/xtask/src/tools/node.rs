//! Node.js and npm. They are system packages, so they are never fetched.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{process, workspace};

pub(crate) struct Node {
    node: PathBuf,
    npm: PathBuf,
}

impl Node {
    pub(crate) fn find() -> Result<Node> {
        let locate = |name| {
            which::which(name).ok().with_context(|| {
                format!("`{name}` is not on PATH. Install Node.js 20.19 or later, with npm")
            })
        };
        Ok(Node { node: locate("node")?, npm: locate("npm")? })
    }

    pub(crate) fn node(&self, folder: &Path) -> Command {
        process::command_in(folder, &self.node)
    }

    pub(crate) fn npm(&self, folder: &Path) -> Command {
        let mut npm = process::command_in(folder, &self.npm);
        npm.args(["--no-audit", "--no-fund", "--no-update-notifier"]);
        npm
    }

    /// Installs the tools that the workspace's `package-lock.json` pins.
    pub(crate) fn install_tools(&self) -> Result<()> {
        let mut npm = self.npm(&workspace::root());
        // Standard output is kept for results, such as the benchmark's JSON.
        process::run(npm.args(["ci", "--prefer-offline"]).stdout(std::io::stderr()))
    }

    /// The TypeScript compiler among those tools.
    pub(crate) fn tsc(&self, folder: &Path) -> Command {
        let mut tsc = self.node(folder);
        tsc.arg(workspace::root().join("node_modules/typescript/bin/tsc"));
        tsc
    }
}
