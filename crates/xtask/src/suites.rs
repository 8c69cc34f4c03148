//! The JavaScript under `web/tests/site`, which uses the release site as a person would.

use std::process::Command;

use anyhow::Result;

use crate::host::Host;
use crate::tools::browser::Browser;
use crate::tools::node::Node;
use crate::{process, workspace};

/// `dist/` must be up to date.
pub(crate) fn test(browser: &Browser, is_thorough: bool) -> Result<()> {
    let host = Host::start(workspace::dist())?;
    let mut node = node(browser, &host)?;
    node.envs(is_thorough.then_some(("OFFERLAB_THOROUGH", "1")));
    process::run(node.args(["--test", "--test-concurrency=2", "--test-reporter=spec"]))
}

/// Node.js in that folder, told of the site and the browser.
pub(crate) fn node(browser: &Browser, host: &Host) -> Result<Command> {
    let node = Node::find()?;
    node.install_tools()?;
    let mut command = node.node(&workspace::root().join("web/tests/site"));
    command.env("OFFERLAB_SITE", host.address());
    browser.name_to(&mut command);
    Ok(command)
}
