//! What `cargo xtask test` runs. It stops at the first failure.

use std::ffi::OsString;
use std::time::Instant;

use anyhow::Result;

use crate::tools::rust::{Part, Rust};
use crate::{install, javascript, paths, process, real_programs, site, suites, workspace};

const USUAL: &[Check] = &[Check::Lint, Check::Native, Check::Programs, Check::Js, Check::Site];
const SLOW: &[Check] = &[Check::Clients, Check::Firefox, Check::Install];
const THOROUGH_CASES: &str = "10000";

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Check {
    Lint,
    Native,
    Programs,
    Clients,
    Js,
    Site,
    Firefox,
    Install,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Plan {
    pub(crate) only: Option<Check>,
    pub(crate) thorough: bool,
    pub(crate) test_args: Vec<OsString>,
}

pub(crate) fn run(plan: &Plan) -> Result<()> {
    let checks = match plan.only {
        Some(check) => vec![check],
        None if plan.thorough => [USUAL, SLOW].concat(),
        None => USUAL.to_vec(),
    };
    for check in checks {
        let start = Instant::now();
        match check {
            Check::Lint => lint()?,
            Check::Native => native(plan)?,
            Check::Programs => real_programs::test(&plan.test_args)?,
            Check::Clients => real_programs::test_slowly(&plan.test_args)?,
            Check::Js => javascript::test()?,
            Check::Site => in_browser("chromium", plan.thorough, plan)?,
            Check::Firefox => in_browser("firefox", false, plan)?,
            Check::Install => install::check()?,
        }
        eprintln!("==> {check:?} passed in {} s", start.elapsed().as_secs());
    }
    Ok(())
}

fn lint() -> Result<()> {
    let rust = Rust::with(&[Part::Rustfmt, Part::Clippy])?;
    process::run(rust.cargo()?.args(["fmt", "--all", "--check"]))?;
    let clippy = ["clippy", "--workspace", "--all-targets", "--", "-D", "warnings"];
    process::run(rust.cargo()?.args(clippy))?;
    real_programs::lint()?;
    javascript::lint()
}

fn native(plan: &Plan) -> Result<()> {
    // With no package named, Cargo tests the whole workspace; the caller may name one.
    process::run(process::command("cargo").arg("test").args(&plan.test_args))?;
    if plan.thorough {
        let cases = std::env::var_os("PROPTEST_CASES").unwrap_or(THOROUGH_CASES.into());
        process::run(
            process::command("cargo")
                .args(["test", "--release"])
                .args(&plan.test_args)
                .env("OFFERLAB_THOROUGH", "1")
                .env("PROPTEST_CASES", cases),
        )?;
    }
    Ok(())
}

fn in_browser(browser: &str, thorough: bool, plan: &Plan) -> Result<()> {
    site::build(false)?;
    paths::ensure_hidden(&workspace::dist())?;
    suites::test(browser, thorough, &plan.test_args)
}
