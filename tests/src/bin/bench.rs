//! Measures the search against stateright. `cargo xtask bench` runs it; docs/performance.md has the method.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;
use std::{env, fs};

use anyhow::{Context, Result, anyhow, ensure};
use offerlab_check::{Checker, Options, Problem, Question, Search};
use offerlab_scenario::Run;
use offerlab_tests::baseline;
use offerlab_tests::long_runs::{busy, flood};
use serde_json::{Value, json};

/// Shipped checks, each searched to exhaustion for the properties that count in it.
const GRAPHS: [&str; 2] = ["strategies/confirm-each-step", "strategies/deadline-and-sweep"];
/// These are checked as a user would, for the scheduler's properties, here and in the browser.
const CHECKS: [&str; 6] = [
    "strategies/wait-for-offer",
    "strategies/deadline-and-sweep",
    "strategies/all-at-once",
    "strategies/ask-for-feedback",
    "strategies/never-reserve",
    "strategies/confirm-each-step",
];

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["--one", engine, file] => println!("{}", measure(engine, Path::new(file))?),
        ["--runs"] => println!("{}", runs()?),
        _ => {
            let rows = GRAPHS.iter().map(|name| compare(name)).collect::<Result<Vec<_>>>()?;
            let checks = CHECKS.iter().map(|name| check(name)).collect::<Result<Vec<_>>>()?;
            println!("{}", json!({ "search": rows, "checks": checks }));
        }
    }
    Ok(())
}

/// What `web/tests/site/bench.js` opens.
fn runs() -> Result<Value> {
    let (short, long) = (busy(1, 1, 1_000)?, busy(1, 1, 10_000)?);
    let pair = |name, small: String, large: String| json!({ "name": name, "small": small, "large": large });
    Ok(json!({
        "frames": [
            { "name": "20 steps", "text": busy(1, 1, 1)? },
            { "name": "1,000 steps", "text": short },
            { "name": "10,000 steps", "text": long },
        ],
        "pairs": [
            pair("1,000 and 10,000 steps", short, long),
            pair("9 and 90 agents, 1,000 steps", busy(9, 1, 1_000)?, busy(90, 1, 1_000)?),
            pair("50 and 500 roles, 1,000 steps", busy(1, 50, 1_000)?, busy(1, 500, 1_000)?),
            pair("a flood under 50 and 500 roles", flood(50), flood(500)),
        ],
    }))
}

fn shipped(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../web/scenarios/{name}.offerlab"))
}

fn open(file: &Path, more_lines: &str) -> Result<Run> {
    let text =
        fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    Run::open(&(text + more_lines)).map_err(|errors| anyhow!("{errors:?}"))
}

fn check(name: &str) -> Result<Value> {
    let run = open(&shipped(name), "check scheduler\n")?;
    let (text, start) = (run.text(), Instant::now());
    let report = Checker::new(run, Options::default())?.finish();
    Ok(
        json!({ "name": name, "text": text, "states": report.states, "seconds": start.elapsed().as_secs_f64() }),
    )
}

/// Each engine has a process of its own, so that its peak memory is its own.
fn compare(name: &str) -> Result<Value> {
    let file = shipped(name);
    let run = |engine: &str| -> Result<Value> {
        eprintln!("==> {name}: {engine}");
        let output =
            Command::new(env::current_exe()?).args(["--one", engine]).arg(&file).output()?;
        ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        Ok(serde_json::from_slice(&output.stdout)?)
    };
    let (plain, reduced, baseline) = (run("plain")?, run("reduced")?, run("stateright")?);
    ensure!(
        plain["states"] == baseline["states"],
        "{name}: the graphs differ: {plain} and {baseline}"
    );
    let ratio = |over: &Value, under: &Value| over.as_f64().zip(under.as_f64()).map(|(a, b)| a / b);
    Ok(json!({
        "name": name,
        "states": plain["states"],
        "seconds": plain["seconds"],
        "peak_bytes": plain["peak_bytes"],
        "bytes_per_state": ratio(&plain["peak_bytes"], &plain["states"]),
        "reduced_states": reduced["states"],
        "reduced_seconds": reduced["seconds"],
        "stateright_states": baseline["states"],
        "stateright_seconds": baseline["seconds"],
        "stateright_peak_bytes": baseline["peak_bytes"],
        "speedup": ratio(&baseline["seconds"], &plain["seconds"]),
        "reduced_speedup": ratio(&baseline["seconds"], &reduced["seconds"]),
    }))
}

fn measure(engine: &str, file: &Path) -> Result<Value> {
    let run = open(file, "")?;
    let problem = Problem::new(&run, Question::of(&run).0)?;
    let start = Instant::now();
    let (states, seconds) = if engine == "stateright" {
        (baseline::census(&run, &problem).states, start.elapsed())
    } else {
        let mut search = Search::new(&run, problem, usize::MAX);
        if engine == "reduced" {
            search.reduce();
        }
        while search.advance(1 << 16) {}
        ensure!(search.is_exhausted(), "the search did not finish");
        (search.states(), start.elapsed())
    };
    Ok(json!({ "states": states, "seconds": seconds.as_secs_f64(), "peak_bytes": peak_bytes() }))
}

/// The whole process's peak resident memory, where Linux tells it.
fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.trim().strip_suffix(" kB")?.parse::<u64>().ok().map(|kilobytes| kilobytes * 1024)
}
