//! The checks under `tests/programs`, which point real programs at the command.

use std::ffi::OsString;
use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::tools::node::Node;
use crate::tools::python::Python;
use crate::{process, workspace};

/// Where Debian's packages put their sources.
const GO_PATH: &str = "/usr/share/gocode";

pub(crate) fn lint() -> Result<()> {
    let python = Python::with_tools()?;
    process::run(python.module("ruff").args(["check", "--quiet"]))?;
    process::run(python.module("ruff").args(["format", "--check", "--quiet"]))?;
    process::run(python.module("mypy").args([
        "--strict",
        "--cache-dir",
        "target/mypy",
        "examples/python",
        "tests/programs/bench.py",
    ]))
}

/// The command as the native tests build it, so that nothing is compiled twice.
pub(crate) fn debug_command() -> Result<PathBuf> {
    process::run(process::command("cargo").args(["test", "--quiet", "--no-run"]))?;
    Ok(workspace::target().join("debug/offerlab"))
}

fn release_command() -> Result<PathBuf> {
    process::run(process::command("cargo").args([
        "build",
        "--quiet",
        "--release",
        "-p",
        "offerlab",
    ]))?;
    Ok(workspace::target().join("release/offerlab"))
}

fn unittest(python: &Python, pattern: &str, offerlab: PathBuf) -> Command {
    let mut command = python.module("unittest");
    command.args(["discover", "--verbose", "--pattern", pattern]);
    command.current_dir(workspace::programs()).env("OFFERLAB", offerlab);
    command
}

pub(crate) fn test(args: &[OsString]) -> Result<()> {
    process::run(unittest(&Python::with_tools()?, "test_*.py", debug_command()?).args(args))
}

/// The other clients, and what takes minutes.
pub(crate) fn test_slowly(args: &[OsString]) -> Result<()> {
    let (folder, sources) = (workspace::tools("clients"), workspace::programs().join("clients"));
    fs::create_dir_all(&folder)?;
    fs::copy(sources.join("package.json"), folder.join("package.json"))?;
    process::run_aside(Node::find()?.npm(&folder).args([
        "install",
        "--silent",
        "--prefer-offline",
    ]))?;
    let go = |verb: &str| {
        let mut go = process::command_in(&folder, "go");
        go.arg(verb).arg(sources.join("with_mesos_go.go"));
        process::run(go.envs([("GO111MODULE", "off"), ("GOPATH", GO_PATH)]))
    };
    go("vet")
        .and_then(|()| go("build"))
        .context("on Debian, install golang-go and golang-github-mesos-mesos-go-dev")?;
    let mut tests = unittest(&Python::with_clients()?, "slow_*.py", release_command()?);
    process::run(
        tests
            .env("OFFERLAB_CLIENTS", &folder)
            .env("NODE_PATH", folder.join("node_modules"))
            .args(args),
    )
}

pub(crate) fn bench(json: bool) -> Result<()> {
    let mut bench = process::command(Python::with_tools()?.path());
    bench
        .arg(workspace::programs().join("bench.py"))
        .arg(release_command()?)
        .args(json.then_some("--json"));
    process::run(&mut bench)
}
