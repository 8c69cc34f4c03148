//! What `cargo xtask test` runs, cheapest first. It stops at the first failure.

use std::ffi::OsString;

use anyhow::Result;

use crate::process;
use crate::tools::browser::Browser;
use crate::tools::programs;
use crate::tools::rust::{Part, Rust, WASM};
use crate::{install, javascript, site, size, suites, visit, worker, workspace};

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
    Site,
    Firefox,
    Install,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Plan {
    pub(crate) only: Option<Check>,
    pub(crate) thorough: bool,
    pub(crate) cargo_args: Vec<OsString>,
}

pub(crate) fn run(plan: &Plan) -> Result<()> {
    let mut every =
        vec![Check::Lint, Check::Native, Check::Js, Check::Browser, Check::Size, Check::Site];
    if plan.thorough {
        every.extend([Check::Firefox, Check::Install]);
    }
    let mut is_built = false;
    let mut build_site =
        || if std::mem::replace(&mut is_built, true) { Ok(()) } else { site::dist(false) };
    for check in plan.only.as_ref().map_or(&every[..], std::slice::from_ref) {
        match check {
            Check::Lint => lint()?,
            Check::Native => native(plan)?,
            Check::Js => javascript::test()?,
            Check::Browser => browser(plan, &Browser::chromium()?)?,
            Check::Size => {
                let (browser, dist) = (Browser::chromium()?, workspace::dist());
                build_site()?;
                size::check(&dist, &visit::check(&dist, &browser)?)?;
            }
            Check::Site => {
                let browser = Browser::chromium()?;
                build_site()?;
                suites::test(&browser, plan.thorough)?;
            }
            Check::Firefox => {
                let firefox = Browser::firefox()?;
                browser(plan, &firefox)?;
                build_site()?;
                suites::test(&firefox, false)?;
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

fn browser(plan: &Plan, browser: &Browser) -> Result<()> {
    let rust = Rust::with(&[Part::Wasm])?;
    let wasm_bindgen = programs::wasm_bindgen()?;
    // The test runner serves what is under `web`.
    let script = worker::write(&workspace::root().join("web").join(WORKER_FOLDER))?;
    let mut cargo = rust.command("cargo", &[&wasm_bindgen])?;
    cargo.env("OFFERLAB_SEARCH_WORKER", format!("/{WORKER_FOLDER}/{script}"));
    browser.configure(&mut cargo)?;
    process::run(cargo.arg("test").args(WEB).args(&plan.cargo_args))
}
