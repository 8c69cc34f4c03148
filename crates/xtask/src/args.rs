//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use lexopt::{Parser, prelude::*};

use crate::checks::{Check, Plan};

pub(crate) const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [--port N] [--debug]   Build the site and serve it on 127.0.0.1 (port 8080)
  dist [--debug]               Write the site to dist/, and its archive and the npm tarball to packages/
  test [--all]                 Run the checks; --all adds the long random runs, `firefox` and `install`
  test --only CHECK [-- ARGS]  Run one of lint, native, js, browser, size, site, firefox, install
  bench [--json]               Measure the page and the search (some minutes)
  replay FILE.jsonl            Replay a recording of real Mesos against the model

--debug uses the dev profile, which builds faster, and packs nothing. ARGS go to `cargo test`.";

#[derive(Debug, PartialEq)]
pub(crate) enum Task {
    Help,
    Serve { port: u16, debug: bool },
    Dist { debug: bool },
    Test(Plan),
    Bench { json: bool },
    Replay { file: PathBuf },
}

pub(crate) fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Task> {
    let args: Vec<_> = args.into_iter().collect();
    let mut halves = args.splitn(2, |arg| arg == "--");
    let own = halves.next().unwrap_or_default();
    let cargo_args = halves.next().unwrap_or_default();
    if own.iter().any(|arg| arg == "--help" || arg == "-h") {
        return Ok(Task::Help);
    }
    let Some((name, options)) = own.split_first() else { return Ok(Task::Help) };
    ensure!(name == "test" || cargo_args.is_empty(), "only `test` takes arguments after `--`");
    let parser = Parser::from_args(options);
    match name.to_str() {
        Some("help") => Ok(Task::Help),
        Some("serve") => serve(parser),
        Some("dist") => flag(parser, "debug").map(|debug| Task::Dist { debug }),
        Some("bench") => flag(parser, "json").map(|json| Task::Bench { json }),
        Some("test") => test(parser, cargo_args),
        Some("replay") => replay(parser),
        _ => bail!("unknown command `{}`", name.display()),
    }
}

fn serve(mut parser: Parser) -> Result<Task> {
    let (mut port, mut debug) = (8080, false);
    while let Some(arg) = parser.next()? {
        match arg {
            Long("port") => port = parser.value()?.parse()?,
            Long("debug") => debug = true,
            _ => bail!(arg.unexpected()),
        }
    }
    Ok(Task::Serve { port, debug })
}

/// Whether the command's only option is given.
fn flag(mut parser: Parser, name: &str) -> Result<bool> {
    let mut is_set = false;
    while let Some(arg) = parser.next()? {
        match arg {
            Long(given) if given == name => is_set = true,
            _ => bail!(arg.unexpected()),
        }
    }
    Ok(is_set)
}

fn test(mut parser: Parser, cargo_args: &[OsString]) -> Result<Task> {
    let mut plan = Plan { only: None, thorough: false, cargo_args: cargo_args.to_vec() };
    while let Some(arg) = parser.next()? {
        match arg {
            Long("all") => plan.thorough = true,
            Long("only") => plan.only = Some(check(&parser.value()?.string()?)?),
            _ => bail!(arg.unexpected()),
        }
    }
    ensure!(
        cargo_args.is_empty() || matches!(plan.only, Some(Check::Native | Check::Browser)),
        "arguments after `--` need `--only native` or `--only browser`"
    );
    Ok(Task::Test(plan))
}

fn check(name: &str) -> Result<Check> {
    Ok(match name {
        "lint" => Check::Lint,
        "native" => Check::Native,
        "js" => Check::Js,
        "browser" => Check::Browser,
        "size" => Check::Size,
        "site" => Check::Site,
        "firefox" => Check::Firefox,
        "install" => Check::Install,
        _ => bail!("unknown check `{name}`"),
    })
}

fn replay(mut parser: Parser) -> Result<Task> {
    let mut file = None;
    while let Some(arg) = parser.next()? {
        match arg {
            Value(path) if file.is_none() => file = Some(path.into()),
            _ => bail!(arg.unexpected()),
        }
    }
    Ok(Task::Replay { file: file.context("`replay` needs a file")? })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parsed(line: &str) -> Result<Task> {
        parse(line.split_whitespace().map(OsString::from))
    }

    #[test]
    fn everything_after_the_first_dashes_goes_to_cargo() {
        let cargo_args = ["--test", "mount", "--", "--help"].map(OsString::from).to_vec();
        assert_eq!(
            parsed("test --only browser -- --test mount -- --help").unwrap(),
            Task::Test(Plan { only: Some(Check::Browser), thorough: false, cargo_args })
        );
    }

    #[test]
    fn a_mistake_is_refused_rather_than_ignored() {
        for line in [
            "tset",
            "test --only browsr",
            "test -- filter",
            "serve --port 70000",
            "dist --port 1",
            "replay",
            "replay a b",
        ] {
            assert!(parsed(line).is_err(), "{line}");
        }
    }
}
