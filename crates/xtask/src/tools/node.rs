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

    /// The same, with the tools that the workspace's `package-lock.json` pins.
    pub(crate) fn with_tools() -> Result<Node> {
        let (node, root) = (Node::find()?, workspace::root());
        let changed = |file| root.join(file).metadata().and_then(|it| it.modified()).ok();
        // npm writes the first of these when it has installed everything.
        if changed("node_modules/.package-lock.json") < changed("package-lock.json") {
            let mut npm = node.npm(&root);
            process::run_aside(npm.args(["ci", "--prefer-offline"]))?;
        }
        Ok(node)
    }

    pub(crate) fn node(&self, folder: &Path) -> Command {
        process::command_in(folder, &self.node)
    }

    pub(crate) fn npm(&self, folder: &Path) -> Command {
        let mut npm = process::command_in(folder, &self.npm);
        npm.args(["--no-audit", "--no-fund", "--no-update-notifier"]);
        npm
    }

    /// Needs [`Node::with_tools`].
    pub(crate) fn tsc(&self, folder: &Path) -> Command {
        let mut tsc = self.node(folder);
        tsc.arg(workspace::root().join("node_modules/typescript/bin/tsc"));
        tsc
    }
}
