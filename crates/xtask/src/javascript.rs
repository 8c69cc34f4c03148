//! The checks for JavaScript. `package.json` pins their tools.

use anyhow::{Result, ensure};

use crate::module::Module;
use crate::tools::node::Node;
use crate::{packages, process, workspace};

/// TypeScript's projects in `crates/xtask/js`, one for each set of globals.
const PROJECTS: [&str; 3] = ["page.json", "worker.json", "npm.json"];

pub(crate) fn lint() -> Result<()> {
    let (node, root) = (Node::with_tools()?, workspace::root());
    process::run(node.npm(&root).args(["run", "--silent", "eslint"]))?;

    // The projects read these, so each call into the wasm is checked against the Rust signature.
    let (module, types) = (Module::build()?, root.join("target/types"));
    module.bind(&packages::BINDINGS, &types.join("wasm"))?;
    module.bind(&["--target", "no-modules", "--out-name", "worker"], &types)?;
    let folder = root.join("crates/xtask/js");
    PROJECTS.iter().try_for_each(|project| process::run(node.tsc(&folder).args(["-p", project])))
}

pub(crate) fn test() -> Result<()> {
    let (node, package) = (Node::find()?, packages::stage_npm()?);
    // Node passes when it finds no test, and its versions disagree on how to be given a folder.
    ensure!(package.join("test").is_dir(), "the npm package has no `test` folder");
    process::run(node.node(&package).arg("--test"))
}
