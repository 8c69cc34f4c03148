//! Uses the release site in a browser, to see what it fetches and that its deferred code works.

use std::collections::BTreeSet;
use std::path::Path;

use anyhow::{Context, Result, ensure};

use crate::host::Host;
use crate::tab::Tab;
use crate::tools::browser::Browser;

/// Each way into deferred code: what to click on a fresh page, and then where it says what.
const DEFERRED: &[(&[&str], &str, &str)] = &[
    (&["Calls"], ".panel", "RECONCILE_OPERATIONS"),
    (&["Cluster", "Remove Provider p1"], ".panel", "Start a run"),
    (&["Mesos ", "Keys"], "dialog", "Play or pause"),
    (&["Agent a1: what it stores"], "dialog", "survives a crash"),
    (&["Send ACCEPT", "ACCEPT"], "dialog", "Deliver"),
    (&["Design", "blind"], ".departure", "Publish: blind"),
    (&["Compare"], "dialog", "First design"),
    (&["Reserve"], "dialog", "Speculation that fails"),
    (&["Learn", "All lessons"], "dialog", "Lessons"),
    (
        &["Check", "Edit", "Use these rules", "Done", "Start search", "Open counterexample"],
        ".callout",
        "Violated",
    ),
    (&["Send ACCEPT", "Every ending"], ".endings", "Ending 2"),
    (&["Import", "An ACCEPT"], "[data-list=verdicts]", "refused"),
    (&["Send ACCEPT", "Share", "Export or embed"], ".preview", "offer_ids"),
    (&["View as JSON"], ".preview", "offer_ids"),
    (&["Guide"], ".guide h2", ""),
];

/// Each way in through scenario text: what follows `CLUSTER`, and then where the page says what.
const DEFERRED_TEXT: &[(&str, &str, &str)] = &[
    ("\ndesign publish=blind\nsettle", ".departure", "Publish: blind"),
    (" v0-driver\nsettle\nshop abort", "main", "Aborted"),
    (" single-role\nsettle\nshop stop", "main", "Stopped"),
    (
        "\nrules shop\n goal running\n state Idle\n on offer\n  decline refuse 1h\nend\nsettle",
        "main",
        "DECLINE",
    ),
    ("\nsettle\nshop reconcile operations r1\nsettle", "main", "RECONCILE_OPERATIONS"),
    ("\ncheck no-agent-abort\nsettle", "main", "OFFER"),
    ("\nsettle\nexpect not a1 aborted", "main", "OFFER"),
];

const CLUSTER: &str = "offerlab 1\ntitle Probe\nagent a1 cpus:4;mem:8192\nframework shop role shop";

const TYPE: &str = "const editor = document.querySelector('#text');
    editor.value = arguments[0];
    editor.dispatchEvent(new InputEvent('input', { bubbles: true }))";

const COUNT_BLOCKING_FETCHES: &str = "return performance.getEntriesByType('resource')
    .filter((entry) => entry.initiatorType === 'xmlhttprequest').length";

/// Returns the files that a first visit fetches.
pub(crate) fn check(dist: &Path, browser: &Browser) -> Result<BTreeSet<String>> {
    eprintln!("==> visiting the site");
    let (host, tab) = (Host::start(dist.to_owned())?, Tab::start(browser)?);
    let fetched = first_visit(&host, &tab).context("on a first visit")?;
    for feature in DEFERRED {
        gate(&host, &tab, feature).with_context(|| format!("after clicking {:?}", feature.0))?;
    }
    for feature in DEFERRED_TEXT {
        text_gate(&host, &tab, feature)
            .with_context(|| format!("with the text {:?}", feature.0))?;
    }
    embedded(&host, &tab).context("under ?embed")?;
    failed_typing(&host, &tab).context("when typed text needs code that cannot be fetched")?;
    failed_fetch(&host, &tab).context("when the deferred code cannot be fetched")?;
    safety_net(&host, &tab).context("when deferred code is called early")?;
    Ok(fetched)
}

pub(crate) fn first_visit(host: &Host, tab: &Tab) -> Result<BTreeSet<String>> {
    tab.open(&host.address())?;
    main_job(tab)?;
    let link = tab.run("return document.querySelector('dialog .url').value", &[])?;
    tab.open(link.as_str().context("Share shows no link")?)?;
    tab.click(&["Back", "Step", "Text"])?;
    tab.expect(".transport", "Branch B")?;

    let fetched = host.asked();
    let early = fetched.iter().find(|file| {
        file.starts_with("deferred") || file.starts_with("search") || *file == "library.txt"
    });
    ensure!(
        early.is_none(),
        "the page fetched {}. Is a module in web/deferred.txt needed for the main job?",
        early.map_or("", String::as_str)
    );
    Ok(fetched)
}

/// Ends with Share open.
fn main_job(tab: &Tab) -> Result<()> {
    tab.click(&["Remove operation 2", "Add operation", "LAUNCH", "Send ACCEPT"])?;
    tab.click(&["Faults of Provider p1", "Fail the next operation"])?;
    tab.click(&["Deliver ACCEPT", "Step", "Back", "Run to end"])?;
    tab.expect(".fates", "OPERATION_FAILED")?;
    tab.click(&["Go to step 4", "Drop ", "Run to end", "Share"])?;
    tab.expect("dialog", "Copy link")
}

fn gate(host: &Host, tab: &Tab, &(clicks, selector, text): &(&[&str], &str, &str)) -> Result<()> {
    tab.open(&host.address())?;
    host.asked();
    tab.click(clicks)?;
    tab.expect(selector, text)?;
    fetched_without_blocking(host, tab)
}

/// Opens the scenario from a link, and then types it into a fresh page.
fn text_gate(host: &Host, tab: &Tab, &(rest, selector, text): &(&str, &str, &str)) -> Result<()> {
    let scenario = format!("{CLUSTER}{rest}\n");
    let encoded: String = scenario.bytes().map(|byte| format!("%{byte:02X}")).collect();
    for is_typed in [false, true] {
        host.asked();
        if is_typed {
            tab.open(&host.address())?;
            tab.click(&["Text"])?;
            type_text(tab, &scenario)?;
        } else {
            tab.open(&format!("{}#s={encoded}", host.address()))?;
        }
        tab.expect(".scenario", "Probe")?;
        tab.expect(selector, text)?;
        fetched_without_blocking(host, tab)?;
    }
    Ok(())
}

fn embedded(host: &Host, tab: &Tab) -> Result<()> {
    for fragment in ["", "#scenario/provider-fails-reserve"] {
        host.asked();
        tab.open(&format!("{}?embed{fragment}", host.address()))?;
        tab.expect(".embed", "Open in Offerlab")?;
        fetched_without_blocking(host, tab)?;
    }
    Ok(())
}

fn type_text(tab: &Tab, text: &str) -> Result<()> {
    tab.expect("#text", "")?;
    tab.run(TYPE, &[text]).map(drop)
}

fn fetched_without_blocking(host: &Host, tab: &Tab) -> Result<()> {
    ensure!(
        host.asked().iter().any(|file| file.starts_with("deferred") && file.ends_with(".wasm")),
        "no deferred code was fetched. Was the wasm split?"
    );
    ensure!(
        tab.run(COUNT_BLOCKING_FETCHES, &[])? == 0,
        "the page blocked to fetch its code. Add the message to web/src/state/fetching.rs"
    );
    Ok(())
}

fn failed_fetch(host: &Host, tab: &Tab) -> Result<()> {
    tab.open(&host.address())?;
    host.set_down(true);
    tab.click(&["Send ACCEPT", "Cluster"])?;
    tab.expect(".banner", "could not be fetched")?;
    host.set_down(false);
    tab.click(&["Deliver ACCEPT", "Cluster"])?;
    tab.expect(".panel", "Start a run")
}

fn failed_typing(host: &Host, tab: &Tab) -> Result<()> {
    let scenario = format!("{CLUSTER}\ndesign publish=blind\n");
    tab.open(&host.address())?;
    host.set_down(true);
    tab.click(&["Text"])?;
    type_text(tab, &scenario)?;
    tab.expect(".panel", "could not be fetched")?;
    let kept = tab.run("return document.querySelector('#text').value", &[])?;
    ensure!(kept == scenario, "the editor lost its text, and has {kept}");
    host.set_down(false);
    type_text(tab, &format!("{scenario}settle\n"))?;
    tab.expect(".departure", "Publish: blind")?;
    let style = "return getComputedStyle(document.querySelector('.departure')).display";
    ensure!(tab.run(style, &[])? == "flex", "the deferred styles were not fetched again");
    Ok(())
}

fn safety_net(host: &Host, tab: &Tab) -> Result<()> {
    tab.open(&host.address())?;
    // As if the gate had let the message through.
    tab.run("offerlabDeferred.fetch = async () => {}", &[])?;
    tab.click(&["Cluster"])?;
    tab.expect(".panel", "Start a run")?;
    ensure!(tab.run(COUNT_BLOCKING_FETCHES, &[])? == 1, "the page did not block exactly once");
    Ok(())
}
