//! Builds and serves the page through Trunk. `Trunk.toml` and `index.html` say what goes in.

use std::net::{Ipv4Addr, TcpListener};
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

use crate::tools::programs;
use crate::tools::rust::{Part, Rust};
use crate::{process, workspace};

pub(crate) fn build(debug: bool) -> Result<()> {
    process::run_aside(&mut trunk("build", debug)?)?;
    eprintln!("==> the site is in {}", workspace::dist().display());
    Ok(())
}

pub(crate) fn serve(port: u16, debug: bool) -> Result<ExitCode> {
    // Trunk would find this out only after the build.
    TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .with_context(|| format!("cannot listen on port {port}; choose another with `--port N`"))?;
    // A folder of its own, so that a running server and `dist` never overwrite each other.
    let folder = workspace::target().join(format!("serve-{port}"));
    std::fs::create_dir_all(&folder)?;

    let mut serve = trunk("serve", debug)?;
    serve.args(["--port", &port.to_string(), "--dist"]).arg(folder);
    eprintln!("==> building, then serving on port {port}; Ctrl-C stops it");
    process::hand_over(&mut serve)
}

fn trunk(verb: &str, debug: bool) -> Result<Command> {
    let rust = Rust::with(&[Part::Wasm])?;
    let mut helpers = vec![programs::wasm_bindgen()?];
    if !debug {
        helpers.push(programs::wasm_opt()?);
    }
    // `--offline` keeps Trunk from downloading tools of its own, but it also reaches Cargo.
    process::run(rust.cargo()?.arg("fetch"))?;
    let mut command = rust.command(programs::trunk()?, &helpers)?;
    command.args([verb, "--offline", "--skip-version-check"]).args((!debug).then_some("--release"));
    // The convention is any non-empty value, but Trunk refuses all except `true` and `false`.
    if let Some(value) = std::env::var_os("NO_COLOR") {
        command.env("NO_COLOR", (!value.is_empty()).to_string());
    }
    Ok(command)
}
