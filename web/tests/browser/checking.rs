//! The Check mode and the challenges, with the real worker.

use gloo::utils::{document, head, window};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, assert_says};

/// `cargo xtask test` builds it.
const WORKER: Option<&str> = option_env!("OFFERLAB_SEARCH_WORKER");

pub(crate) async fn open_with(fragment: &str, worker: &str) -> Page {
    // The test runner's `Worker` runs the script from a blob, where relative addresses mean nothing.
    js_sys::eval("Worker = Worker.prototype.constructor").unwrap();
    let old = document().query_selector("meta[name=offerlab-search]").unwrap();
    let meta = old.unwrap_or_else(|| document().create_element("meta").unwrap());
    meta.set_attribute("name", "offerlab-search").unwrap();
    meta.set_attribute("content", worker).unwrap();
    head().append_child(&meta).unwrap();
    Page::open(fragment).await
}

pub(crate) async fn open(fragment: &str) -> Page {
    open_with(fragment, WORKER.unwrap_or("not built")).await
}

pub(crate) async fn until_it_says(page: &Page, selector: &str, words: &str) {
    page.until(|| page.text(selector).contains(words)).await;
}

async fn search(page: &Page) {
    page.click("Start search").await;
    until_it_says(page, ".progress", "Search ended").await;
}

#[wasm_bindgen_test]
async fn a_violation_opens_without_moving_the_search_and_survives_a_reload() {
    let page = open("#check").await;
    for label in ["Use strategy A", "Start search"] {
        assert_eq!(page.text(".panel .btn.next"), label);
        page.click(label).await;
    }
    until_it_says(&page, ".verdicts .violated", "never gets stuck").await;
    page.click("Open counterexample: The scheduler never gets stuck").await;
    assert_says(&page.text(".callout"), "Violated");
    let end = page.text(".position");
    assert_eq!(end.split(' ').nth(1), end.split(' ').next_back(), "{end}");
    assert_eq!(page.all(".step.decisive:not(.latest)").len(), 1);
    page.click("Go to the decisive step").await;
    assert_eq!(page.all(".step.decisive.latest").len(), 1);
    page.click("Go to the end").await;
    assert_eq!(page.text(".position"), end);
    assert_eq!(page.text(".btn.next"), "Replay from start");
    assert_says(&page.text(".origin"), "still starts from step 0");
    assert!(page.all(".outcome.stale").is_empty());

    let (fragment, position) = (window().location().hash().unwrap(), page.text(".position"));
    page.click("Restarts: more").await;
    assert_says(&page.text(".outcome.stale"), "Out of date");
    assert_says(&page.text(".checker"), "at most 1 in one run");
    page.click("Any kind: more").await;
    assert_says(&page.text(".checker"), "at most 2 in one run");
    assert_says(&page.scenario().await, "check faults 1 of restart\ncheck faults 1\n");
    drop(page);
    let page = open(&fragment).await;
    assert_eq!(page.text(".position"), position);
    assert_says(&page.text(".origin"), "still starts from step 0");
}

#[wasm_bindgen_test]
async fn a_stopped_search_never_says_that_a_property_holds() {
    let page = open("#check").await;
    page.choose("Scheduler strategy", "Our strategy").await;
    page.clicks(&["Any kind: more"; 4]).await;
    page.click("Start search").await;
    until_it_says(&page, ".verdicts", "up to depth").await;
    page.click("Stop search").await;
    assert_says(&page.text(".progress"), "Stopped");
    assert_says(&page.text(".verdicts"), "Not finished");
    assert!(page.all(".verdicts .holds").is_empty());
}

#[wasm_bindgen_test]
async fn a_verdict_that_holds_has_its_bounds_and_a_bad_condition_is_refused() {
    let page = open("#check").await;
    page.choose("Scheduler strategy", "Our strategy").await;
    page.click("Any kind: fewer").await;
    page.type_in(".claim", "Condition", "a1 abortd").await;
    page.click("Add").await;
    assert_says(&page.text(".checker [role=alert]"), "Did you mean aborted?");
    page.type_in(".claim", "Condition", "a1 aborted").await;
    page.click("Add").await;
    search(&page).await;
    assert_says(&page.text(".verdicts .holds"), "Never: a1 aborted");
    assert_says(&page.text(".verdicts .holds"), "never gets stuck");
    assert_says(&page.text(".bounds"), "no fault");
}

#[wasm_bindgen_test]
async fn the_endings_of_an_accept_are_listed_from_the_playground() {
    let page = open("").await;
    page.clicks(&["Send ACCEPT", "Every ending"]).await;
    until_it_says(&page, ".endings", "Ending 2").await;
    page.clicks(&["Stop search", "Any kind: fewer"]).await;
    assert_says(&page.text(".outcome"), "there may be more");
    search(&page).await;
    assert_says(&page.text(".outcome"), "All of them within the bounds");
    assert_says(&page.text(".endings"), "TASK_RUNNING");
    page.click("Open the run").await;
    assert_says(&page.text(".callout"), "Found");
    page.click("Continue in Playground").await;
    assert_eq!(page.text(".modes [aria-current]"), "Playground");
}

#[wasm_bindgen_test]
async fn a_worker_that_cannot_be_loaded_says_so() {
    let page = open_with("#check", "/no-such-worker.js").await;
    page.click("Start search").await;
    until_it_says(&page, ".progress", "could not be loaded").await;
}

#[wasm_bindgen_test]
async fn a_challenge_is_broken_by_hand_and_done_once_the_search_finds_nothing() {
    window().local_storage().unwrap().unwrap().clear().unwrap();
    let page = open("#learn/challenge-hang").await;
    page.click_in(".choice input", "Nothing").await;
    page.clicks(&["Deliver OFFER", "Drop ACCEPT"]).await;
    assert_says(&page.text(".score"), "You broke it in 2 steps");
    search(&page).await;
    page.click("Open counterexample").await;
    assert_says(&page.text(".callout"), "Violated");
    assert!(page.all(".verdict").is_empty());

    page.click("Edit the rules").await;
    let given = page.value("Rules");
    page.type_in("", "Rules", &given.replace("goto Wanting", "goto Wantin")).await;
    assert_says(&page.text(".findings"), "Line 11, column 10");
    page.click("Show me").await;
    search(&page).await;
    assert_says(&page.text(".verdict"), "You predicted it");
}

#[wasm_bindgen_test]
async fn the_retries_shown_follow_the_fault_budget_as_the_search_does() {
    let page = open("#check").await;
    page.clicks(&["Any kind: more"; 3]).await;
    page.click("Change").await;
    assert_eq!(page.text("output[aria-label^=Retries]"), "4");
}
