//! Measures the search against stateright. `cargo xtask bench` runs it; docs/performance.md has the method.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};
use std::{env, fs, thread};

use anyhow::{Context, Result, anyhow, ensure};
use offerlab_check::{Checker, Options, Problem, Question, Search, Verdict};
use offerlab_scenario::Run;
use offerlab_tests::baseline;
use offerlab_tests::long_runs::{busy, flood};
use serde_json::{Value, json};

/// Shipped checks, each searched to exhaustion for the properties that count in it.
const GRAPHS: [&str; 3] =
    ["strategies/confirm-each-step", "strategies/deadline-and-sweep", "strategies/wait-for-offer"];
/// These are checked as a user would, for the scheduler's properties, here and in the browser.
const CHECKS: [&str; 4] = [
    "web/scenarios/strategies/deadline-and-sweep",
    "web/scenarios/strategies/confirm-each-step",
    "tests/scale/db-3-nodes-roomy-no-fault",
    "tests/scale/db-3-nodes-1-fault",
];
/// Each scenario of `tests/scale` gets so long, with the default memory and all cores.
const SCALE_TIME: Duration = Duration::from_secs(300);
const SCALE_BYTES: usize = 2_000_000_000;

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    match arguments[..] {
        ["--one", "check", file] => println!("{}", within_limits(Path::new(file))?),
        ["--one", engine, file] => println!("{}", measure(engine, Path::new(file))?),
        ["--scale"] => println!("{}", scale()?),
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

/// `path` is from the root of the repository.
fn scenario(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{path}.offerlab"))
}

fn open(file: &Path, more_lines: &str) -> Result<Run> {
    let text =
        fs::read_to_string(file).with_context(|| format!("cannot read {}", file.display()))?;
    Run::open(&(text + more_lines)).map_err(|errors| anyhow!("{errors:?}"))
}

fn check(name: &str) -> Result<Value> {
    let run = open(&scenario(name), "check scheduler\n")?;
    let (text, start) = (run.text(), Instant::now());
    let report = Checker::new(run, Options::default())?.finish();
    Ok(
        json!({ "name": name, "text": text, "states": report.states, "seconds": start.elapsed().as_secs_f64() }),
    )
}

/// Each engine has a process of its own, so that its peak memory is its own.
fn apart(engine: &str, file: &Path) -> Result<Value> {
    eprintln!("==> {}: {engine}", file.file_stem().unwrap_or_default().display());
    let output = Command::new(env::current_exe()?).args(["--one", engine]).arg(file).output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(serde_json::from_slice(&output.stdout)?)
}

fn compare(name: &str) -> Result<Value> {
    let run = |engine| apart(engine, &scenario(&format!("web/scenarios/{name}")));
    let (plain, reduced, default) = (run("plain")?, run("reduced")?, run("default")?);
    let (baseline, parallel) = (run("stateright")?, run("stateright-parallel")?);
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
        "default_seconds": default["seconds"],
        "threads": cores(),
        "stateright_parallel_seconds": parallel["seconds"],
        "stateright_states": baseline["states"],
        "stateright_seconds": baseline["seconds"],
        "stateright_peak_bytes": baseline["peak_bytes"],
        "speedup": ratio(&baseline["seconds"], &plain["seconds"]),
        "reduced_speedup": ratio(&baseline["seconds"], &reduced["seconds"]),
        "default_speedup": ratio(&parallel["seconds"], &default["seconds"]),
        "threads_speedup": ratio(&reduced["seconds"], &default["seconds"]),
    }))
}

fn measure(engine: &str, file: &Path) -> Result<Value> {
    let run = open(file, "")?;
    let problem = Problem::new(&run, Question::of(&run).0)?;
    let start = Instant::now();
    let baseline = |threads| (baseline::census(&run, &problem, threads).states, start.elapsed());
    let (states, time) = match engine {
        "stateright" => baseline(1),
        "stateright-parallel" => baseline(cores()),
        _ => {
            let options = Options {
                reductions: engine != "plain",
                threads: if engine == "default" { cores() } else { 1 },
                most_bytes: usize::MAX,
                ..Options::default()
            };
            let mut search = Search::new(&run, problem.clone(), options);
            while search.advance(1 << 16) {}
            ensure!(search.is_exhausted(), "the search did not finish");
            (search.states(), start.elapsed())
        }
    };
    Ok(json!({ "states": states, "seconds": time.as_secs_f64(), "peak_bytes": peak_bytes() }))
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

fn scale() -> Result<Value> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("scale");
    let files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path()));
    let files = files.collect::<Result<BTreeSet<_>>>()?;
    files.iter().map(|file| apart("check", file)).collect()
}

fn within_limits(file: &Path) -> Result<Value> {
    let name = file.file_stem().unwrap_or_default().to_string_lossy();
    let options = Options { threads: cores(), most_bytes: SCALE_BYTES, ..Options::default() };
    let (stop, start) = (Arc::new(AtomicBool::new(false)), Instant::now());
    let checker = Checker::new(open(file, "")?, options)?.stopped_by(stop.clone());
    thread::spawn(move || {
        thread::sleep(SCALE_TIME);
        stop.store(true, Ordering::Relaxed);
    });
    let report = checker.finish();
    let count = |verdict| report.findings.iter().filter(|it| it.verdict == verdict).count();
    Ok(json!({
        "name": name,
        "states": report.states,
        "seconds": start.elapsed().as_secs_f64(),
        "peak_bytes": peak_bytes(),
        "violated": count(Verdict::Violated),
        "hold": count(Verdict::Holds),
        "unfinished": count(Verdict::Unfinished),
        "unfinished_round": report.round.map(|round| round.bound),
    }))
}

/// The whole process's peak resident memory, where Linux tells it.
fn peak_bytes() -> Option<u64> {
    let status = fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.trim().strip_suffix(" kB")?.parse::<u64>().ok().map(|kilobytes| kilobytes * 1024)
}
