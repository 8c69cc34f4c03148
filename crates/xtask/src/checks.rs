//! What `cargo xtask test` runs, cheapest first. It stops at the first failure.

use std::ffi::OsString;

use anyhow::Result;

use crate::process;
use crate::tools::browser::Browser;
use crate::tools::programs;
use crate::tools::rust::{Part, Rust, WASM};
use crate::{install, javascript, site, size, visit, worker, workspace};

const WEB: [&str; 4] = ["-p", "offerlab-web", "--target", WASM];
const DENY_WARNINGS: [&str; 4] = ["--all-targets", "--", "-D", "warnings"];
const WORKER_FOLDER: &str = "tests/worker";
const THOROUGH_CASES: &str = "10000";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Check {
    Lint,
    Native,
    Js,
    Browser,
    Size,
    Install,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Plan {
    pub(crate) only: Option<Check>,
    pub(crate) thorough: bool,
    pub(crate) cargo_args: Vec<OsString>,
}

pub(crate) fn run(plan: &Plan) -> Result<()> {
    let mut every = vec![Check::Lint, Check::Native, Check::Js, Check::Browser, Check::Size];
    every.extend(plan.thorough.then_some(Check::Install));
    for check in plan.only.as_ref().map_or(&every[..], std::slice::from_ref) {
        match check {
            Check::Lint => lint()?,
            Check::Native => native(plan)?,
            Check::Js => javascript::test()?,
            Check::Browser => browser(plan)?,
            Check::Size => {
                let (browser, dist) = (Browser::find()?, workspace::dist());
                site::dist(false)?;
                size::check(&dist, &visit::check(&dist, &browser)?)?;
            }
            Check::Install => install::check()?,
        }
    }
    eprintln!("==> passed");
    Ok(())
}

fn lint() -> Result<()> {
    let rust = Rust::with(&[Part::Rustfmt, Part::Clippy])?;
    process::run(rust.cargo()?.args(["fmt", "--all", "--check"]))?;
    process::run(rust.cargo()?.args(["clippy", "--workspace"]).args(DENY_WARNINGS))?;
    let rust = Rust::with(&[Part::Wasm, Part::Clippy])?;
    process::run(rust.cargo()?.arg("clippy").args(WEB).args(DENY_WARNINGS))?;
    javascript::lint()
}

fn native(plan: &Plan) -> Result<()> {
    // With no package named, Cargo tests the whole workspace; the caller may name one.
    process::run(process::command("cargo").arg("test").args(&plan.cargo_args))?;
    if plan.thorough {
        let cases = std::env::var_os("PROPTEST_CASES").unwrap_or(THOROUGH_CASES.into());
        process::run(
            process::command("cargo")
                .args(["test", "--release"])
                .args(&plan.cargo_args)
                .env("OFFERLAB_THOROUGH", "1")
                .env("PROPTEST_CASES", cases),
        )?;
    }
    Ok(())
}

fn browser(plan: &Plan) -> Result<()> {
    // First, since xtask cannot fetch it: say so before minutes of compiling.
    let browser = Browser::find()?;
    let rust = Rust::with(&[Part::Wasm])?;
    let wasm_bindgen = programs::wasm_bindgen()?;
    // The test runner serves what is under `web`.
    let script = worker::write(&workspace::root().join("web").join(WORKER_FOLDER))?;
    let mut cargo = rust.command("cargo", &[&wasm_bindgen])?;
    cargo.env("OFFERLAB_SEARCH_WORKER", format!("/{WORKER_FOLDER}/{script}"));
    browser.configure(&mut cargo)?;
    process::run(cargo.arg("test").args(WEB).args(&plan.cargo_args))
}
