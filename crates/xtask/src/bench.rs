//! Runs the native benchmark, the same checks in the site's own worker, and the page's benchmark.

use std::fs;

use anyhow::{Context, Result};
use serde_json::{Map, Value, json};

use crate::host::Host;
use crate::tab::Tab;
use crate::tools::browser::Browser;
use crate::{process, site, size, suites, visit, workspace};

/// From the worker's creation, so with the time that it takes to load.
const CHECK: &str = "
    const script = document.querySelector('meta[name=offerlab-search]').content;
    const start = performance.now(), worker = new Worker(script), result = {};
    const seconds = () => (performance.now() - start) / 1000;
    return new Promise((resolve, reject) => {
        worker.onerror = () => reject('the worker did not load');
        worker.onmessage = ({ data }) => {
            if (data.error) return reject(data.error);
            if (data.findings.some((one) => one.verdict === 'violated')) result.first ??= seconds();
            if (data.isDone) resolve({ ...result, seconds: seconds(), states: data.states });
        };
        worker.postMessage({ text: arguments[0], megabytes: 1000, runs: 0, seed: 0 });
    }).finally(() => worker.terminate());";

pub(crate) fn run(json: bool) -> Result<()> {
    let browser = Browser::chromium()?;
    site::dist(false)?;
    eprintln!("==> measuring natively");
    let arguments = ["run", "--quiet", "--release", "-p", "offerlab-tests", "--bin", "bench"];
    let mut figures: Value =
        serde_json::from_str(&process::read(process::command("cargo").args(arguments))?)?;

    eprintln!("==> measuring in Chromium");
    let (host, tab) = (Host::start(workspace::dist())?, Tab::start(&browser)?);
    tab.open(&host.address())?;
    for check in figures["checks"].as_array_mut().context("the benchmark lists no checks")? {
        let text = check.as_object_mut().and_then(|check| check.remove("text")).unwrap_or_default();
        let measured = tab.run(CHECK, &[text.as_str().unwrap_or_default()])?;
        check["browser_states"] = measured["states"].clone();
        check["browser_seconds"] = measured["seconds"].clone();
        check["browser_first_counterexample_seconds"] = measured["first"].clone();
    }
    drop(tab);

    let runs = workspace::target().join("long-runs.json");
    fs::write(
        &runs,
        process::read(process::command("cargo").args(arguments).args(["--", "--runs"]))?,
    )?;
    let page = process::read(suites::node(&browser, &host)?.arg("bench.js").arg(runs))?;
    for (key, rows) in serde_json::from_str::<Map<_, _>>(&page)? {
        figures[key] = rows;
    }
    let fetched = visit::first_visit(&Host::start(workspace::dist())?, &Tab::start(&browser)?)?;
    figures["size"] = json!([{ "name": "first visit", "gzipped_bytes": size::gzipped(&workspace::dist(), &fetched)? }]);
    if json {
        println!("{figures}");
    } else {
        figures.as_object().into_iter().flatten().for_each(|(_, rows)| print_rows(rows));
    }
    Ok(())
}

fn print_rows(rows: &Value) {
    for row in rows.as_array().into_iter().flatten().filter_map(Value::as_object) {
        println!("{}", row["name"].as_str().unwrap_or_default());
        for (key, value) in row {
            match value.as_f64() {
                Some(figure) if value.is_f64() => println!("  {key:<38}{figure:>14.2}"),
                Some(count) => println!("  {key:<38}{count:>14}"),
                None => {}
            }
        }
    }
}
