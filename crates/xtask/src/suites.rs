//! Runs the JavaScript under `web/tests/site`, which uses the built site as a person would.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::tools::node::Node;
use crate::{process, real_programs, workspace};

/// `browser` is `chromium` or `firefox`. `dist/` must be up to date.
pub(crate) fn test(browser: &str, thorough: bool, args: &[OsString]) -> Result<()> {
    let mut node = Node::with_tools()?.node(&folder());
    node.env("OFFERLAB_BROWSER", browser).env("OFFERLAB_SITE", workspace::dist());
    node.env("OFFERLAB", real_programs::debug_command()?);
    node.envs(thorough.then_some(("OFFERLAB_THOROUGH", "1")));
    process::run(node.args(["--test", "--test-concurrency=2", "--test-reporter=spec"]).args(args))
}

pub(crate) fn script(node: &Node, name: &str) -> Command {
    let mut command = node.node(&workspace::root());
    command.arg(folder().join(name));
    command
}

fn folder() -> PathBuf {
    workspace::root().join("web/tests/site")
}
