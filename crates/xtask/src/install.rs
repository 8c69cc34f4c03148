//! Installs Offerlab in each documented way, outside the checkout, and runs one scenario in each.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use flate2::read::GzDecoder;

use crate::tools::node::Node;
use crate::workspace::{self, VERSION};
use crate::{packages, paths, process, suites};

const SCENARIO: &str = "provider-fails-reserve";
const OUTCOME: [&str; 2] = ["OPERATION_FAILED", "TASK_DROPPED"];
const CONSUMER: &str = include_str!("../js/consumer.mts");

pub(crate) fn check() -> Result<()> {
    let node = Node::with_tools()?;
    packages::dist()?;
    let link = in_empty_folder("the site's archive", |folder| site(folder, &node))?;
    in_empty_folder("the npm tarball", |folder| npm(folder, &node, &link))?;
    let mut live = suites::script(&node, "live.test.js");
    process::run(live.env("OFFERLAB", packages::command()).env("OFFERLAB_HAS_PAGE", "1"))
        .context("with the command that has the page")?;
    in_empty_folder("the CLI from git", |folder| cli_from_git(folder, &link))?;
    in_empty_folder("the CLI from its packages", |folder| cli_from_packages(folder, &link))
}

fn in_empty_folder<T>(what: &str, attempt: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    eprintln!("==> trying {what}");
    attempt(tempfile::tempdir()?.path()).with_context(|| format!("with {what}"))
}

/// Returns the link that Share gives, which is how the scenario reaches someone with no checkout.
fn site(folder: &Path, node: &Node) -> Result<String> {
    unpack(&packages::site_archive(), folder)?;
    let site = folder.join(packages::site_name());
    paths::ensure_hidden(&site)?;
    let mut share = suites::script(node, "share-link.js");
    process::read(share.arg(SCENARIO).args(OUTCOME).env("OFFERLAB_SITE", site))
}

fn npm(folder: &Path, node: &Node, link: &str) -> Result<()> {
    // Without it, npm would install into any project above this folder.
    fs::write(folder.join("package.json"), "{}")?;
    process::run(node.npm(folder).arg("install").arg(packages::npm_tarball()))?;
    paths::ensure_hidden(&folder.join("node_modules/offerlab/wasm"))?;

    let example = process::read(node.node(folder).arg("node_modules/offerlab/examples/run.js"))?;
    says(&example, &OUTCOME)?;

    fs::write(folder.join("consumer.mts"), CONSUMER)?;
    process::run(node.tsc(folder).args(["--strict", "--module", "nodenext", "consumer.mts"]))?;
    let script = "import { statuses } from './consumer.mjs';
        console.log(await statuses(process.argv[1]));";
    let mut run = node.node(folder);
    says(&process::read(run.args(["--input-type=module", "--eval", script, link]))?, &OUTCOME)
}

/// Git has only what is committed.
fn cli_from_git(folder: &Path, link: &str) -> Result<()> {
    let url = format!("file://{}", workspace::root().display());
    process::run(cargo_install(folder).args(["--git", &url, "offerlab"]))?;
    run_cli(folder, link)
}

fn cli_from_packages(folder: &Path, link: &str) -> Result<()> {
    let mut patch = "[patch.crates-io]\n".to_owned();
    for (name, archive) in package_workspace()? {
        unpack(&archive, folder)?;
        patch += &format!("{name}.path = {:?}\n", folder.join(format!("{name}-{VERSION}")));
    }
    fs::write(folder.join("patch.toml"), &patch)?;
    let cli = format!("offerlab-{VERSION}");
    process::run(cargo_install(folder).args(["--config", "patch.toml", "--path", &cli]))?;
    run_cli(folder, link)?;

    // In place of Cargo's verification: no other package may need a file from outside it either.
    let members = format!("[workspace]\nresolver = '3'\nmembers = ['*-{VERSION}']\n");
    fs::write(folder.join("Cargo.toml"), members + &patch)?;
    fs::copy(workspace::root().join("Cargo.lock"), folder.join("Cargo.lock"))?;
    process::run(cargo(folder, "check").arg("--workspace"))
}

/// Each package's name and archive. Cargo's own verification keeps the libraries that it first
/// unpacked under a version, so it would judge every later commit against those.
fn package_workspace() -> Result<Vec<(String, PathBuf)>> {
    let packaged = workspace::target().join("package");
    fs::remove_dir_all(&packaged).ok();
    let arguments = ["package", "--quiet", "--workspace", "--allow-dirty", "--no-verify"];
    process::run(process::command("cargo").args(arguments))?;
    let mut packages = Vec::new();
    for entry in fs::read_dir(&packaged)? {
        let file = entry?.file_name().to_string_lossy().into_owned();
        if let Some(name) = file.strip_suffix(&format!("-{VERSION}.crate")) {
            packages.push((name.to_owned(), packaged.join(&file)));
        }
    }
    Ok(packages)
}

/// With the dependencies of the last run, which saves minutes.
fn cargo(folder: &Path, verb: &str) -> Command {
    let mut cargo = process::command_in(folder, "cargo");
    cargo.args([verb, "--quiet", "--target-dir"]).arg(workspace::target().join("install"));
    cargo
}

fn cargo_install(folder: &Path) -> Command {
    let mut install = cargo(folder, "install");
    install.args(["--debug", "--root"]).arg(folder);
    install
}

fn run_cli(folder: &Path, link: &str) -> Result<()> {
    let file = format!("{SCENARIO}.offerlab");
    fs::copy(workspace::root().join("web/scenarios").join(&file), folder.join(&file))?;
    for scenario in [&file, link] {
        let mut offerlab = process::command_in(folder, folder.join("bin/offerlab"));
        let story = process::read(offerlab.args(["run", scenario]))?;
        says(&story, &OUTCOME)?;
        says(&story, &["rolled back", "expectations hold"])?;
    }
    Ok(())
}

fn says(output: &str, phrases: &[&str]) -> Result<()> {
    for phrase in phrases {
        ensure!(output.contains(phrase), "the run does not say `{phrase}`:\n{output}");
    }
    Ok(())
}

fn unpack(archive: &Path, folder: &Path) -> Result<()> {
    File::open(archive)
        .and_then(|file| {
            let mut archive = tar::Archive::new(GzDecoder::new(file));
            // A package's files all have one old date, and Cargo goes by dates to see a change.
            archive.set_preserve_mtime(false);
            archive.unpack(folder)
        })
        .with_context(|| format!("could not unpack {}", archive.display()))
}
