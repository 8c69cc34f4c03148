//! The command line.

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use lexopt::{Parser, prelude::*};

use crate::bench;
use crate::checks::{Check, Plan};

pub(crate) const USAGE: &str = "\
Usage: cargo xtask COMMAND

  serve [--port N] [--debug]   Build the site and serve it on 127.0.0.1 (port 8080)
  dist [--debug]               Write the site to dist/, and its archive, the npm tarball and the command to packages/
  test [--all]                 Run the checks; --all adds the long random runs, `clients`, `firefox` and `install`
  test --only CHECK [-- ARGS]  Run one of lint, native, programs, js, site, clients, firefox, install
  bench [--json] [--only page|search|scale|program] [--against COMMIT|FOLDER]
                               Measure the page and the search, and another build of the page beside it.
                               `program` measures the check of a real program instead
  replay FILE.jsonl            Replay a recording of real Mesos against the model
  hide-paths                   Tell Cargo to keep this machine's paths out of the wasm (Trunk runs this)

--debug uses the dev profile, which builds faster, and packs nothing.
ARGS go to `cargo test` for `native`, to `unittest` for `programs` and `clients`, and to `node --test` for `site` and `firefox`.";

#[derive(Debug, PartialEq)]
pub(crate) enum Task {
    Help,
    Serve { port: u16, debug: bool },
    Dist { debug: bool },
    Test(Plan),
    Bench(bench::Options),
    HidePaths,
    Replay { file: PathBuf },
}

pub(crate) fn parse(args: impl IntoIterator<Item = OsString>) -> Result<Task> {
    let args: Vec<_> = args.into_iter().collect();
    let mut halves = args.splitn(2, |arg| arg == "--");
    let own = halves.next().unwrap_or_default();
    let test_args = halves.next().unwrap_or_default();
    if own.iter().any(|arg| arg == "--help" || arg == "-h") {
        return Ok(Task::Help);
    }
    let Some((name, options)) = own.split_first() else { return Ok(Task::Help) };
    ensure!(name == "test" || test_args.is_empty(), "only `test` takes arguments after `--`");
    let parser = Parser::from_args(options);
    match name.to_str() {
        Some("help") => Ok(Task::Help),
        Some("serve") => serve(parser),
        Some("dist") => dist(parser),
        Some("bench") => bench(parser),
        Some("hide-paths") if options.is_empty() => Ok(Task::HidePaths),
        Some("test") => test(parser, test_args),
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

fn dist(mut parser: Parser) -> Result<Task> {
    let mut debug = false;
    while let Some(arg) = parser.next()? {
        match arg {
            Long("debug") => debug = true,
            _ => bail!(arg.unexpected()),
        }
    }
    Ok(Task::Dist { debug })
}

fn bench(mut parser: Parser) -> Result<Task> {
    let mut options = bench::Options::default();
    while let Some(arg) = parser.next()? {
        match arg {
            Long("json") => options.json = true,
            Long("only") => options.only = Some(parser.value()?.string()?),
            Long("against") => options.against = Some(parser.value()?.string()?),
            _ => bail!(arg.unexpected()),
        }
    }
    match options.only.as_deref() {
        None | Some("page") => {}
        Some("search" | "scale" | "program") => {
            ensure!(options.against.is_none(), "`--against` compares only the page")
        }
        Some(other) => bail!("unknown part `{other}`"),
    }
    Ok(Task::Bench(options))
}

fn test(mut parser: Parser, test_args: &[OsString]) -> Result<Task> {
    let mut plan = Plan { only: None, thorough: false, test_args: test_args.to_vec() };
    while let Some(arg) = parser.next()? {
        match arg {
            Long("all") => plan.thorough = true,
            Long("only") => plan.only = Some(check(&parser.value()?.string()?)?),
            _ => bail!(arg.unexpected()),
        }
    }
    ensure!(
        test_args.is_empty()
            || plan
                .only
                .is_some_and(|check| !matches!(check, Check::Lint | Check::Js | Check::Install)),
        "arguments after `--` need `--only` with `native`, `programs`, `clients`, `site` or `firefox`"
    );
    Ok(Task::Test(plan))
}

fn check(name: &str) -> Result<Check> {
    Ok(match name {
        "lint" => Check::Lint,
        "native" => Check::Native,
        "programs" => Check::Programs,
        "clients" => Check::Clients,
        "js" => Check::Js,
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
        let test_args = ["--test", "lessons", "--", "--help"].map(OsString::from).to_vec();
        assert_eq!(
            parsed("test --only native -- --test lessons -- --help").unwrap(),
            Task::Test(Plan { only: Some(Check::Native), thorough: false, test_args })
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
            "bench --only pages",
            "bench --only search --against main",
            "replay",
            "replay a b",
        ] {
            assert!(parsed(line).is_err(), "{line}");
        }
    }
}
