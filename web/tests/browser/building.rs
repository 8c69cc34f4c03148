//! The builder, and the first gallery scenarios built from nothing by clicking.

use offerlab_scenario::Run;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, assert_says};

const FIRST: &str = ".op:nth-child(1)";
const SECOND: &str = ".op:nth-child(2)";

/// The clicks so far meet what the gallery's file of this name expects at its end.
async fn assert_ends_like(page: Page, name: &str) {
    let text = crate::page::library().gallery.iter().find(|entry| entry.name == name).unwrap().text;
    let expectations: Vec<_> =
        text.lines().rev().take_while(|line| line.starts_with("expect")).collect();
    let run = Run::open(&(page.scenario().await + &expectations.join("\n"))).unwrap();
    let failures: Vec<_> =
        run.branch().checks.iter().filter(|check| check.failure.is_some()).collect();
    assert!(!run.branch().checks.is_empty() && failures.is_empty(), "{name}: {failures:?}");
}

/// A cluster with no provider, made in the cluster editor.
async fn without_provider() -> Page {
    let page = Page::open("").await;
    page.clicks(&["Cluster", "Remove Provider p1"]).await;
    page.type_in("", "disk GB", "100").await;
    page.click("Start a run").await;
    page
}

#[wasm_bindgen_test]
async fn the_first_visit_has_one_filled_button_at_every_step_of_reserve_and_launch() {
    let page = Page::open("").await;
    assert!(page.all("dialog[open], .banner").is_empty());
    assert_eq!(page.text(".btn.next"), "Send ACCEPT");
    while !page.text(".fates").contains("TASK_RUNNING") {
        assert_eq!(page.all(".btn.next").len(), 1);
        page.click_in(".btn.next", "").await;
    }
    assert_ends_like(page, "reserve-and-launch").await;
}

#[wasm_bindgen_test]
async fn the_launch_outruns_the_failure() {
    let page = Page::open("").await;
    page.clicks(&["Send ACCEPT", "Faults of Provider p1", "Fail the next operation", "Run to end"])
        .await;
    assert_ends_like(page, "launch-outruns-failure").await;
}

#[wasm_bindgen_test]
async fn a_reservation_is_offered_before_it_is_confirmed() {
    let page = without_provider().await;
    page.clicks(&["Remove operation 2", "Send ACCEPT", "Deliver ACCEPT", "Deliver OFFER o2"]).await;
    assert_says(&page.text(".card:nth-child(2)"), "2 of 4 speculated");
    page.clicks(&["Send ACCEPT", "Run to end"]).await;
    assert_ends_like(page, "offered-before-confirmed").await;
}

#[wasm_bindgen_test]
async fn a_reserve_is_lost() {
    let page = without_provider().await;
    page.clicks(&["Send ACCEPT", "Deliver ACCEPT", "Drop RESERVE r1", "Run to end"]).await;
    assert_says(&page.text(".fates"), "REASON_RESOURCES_UNKNOWN");
    assert_says(&page.text(".stalls"), "r1");
    page.clicks(&["Calls", "RECONCILE_OPERATIONS", "Run to end"]).await;
    assert_ends_like(page, "reserve-is-lost").await;
}

#[wasm_bindgen_test]
async fn a_checkpoint_fails() {
    let page = without_provider().await;
    page.clicks(&["Send ACCEPT", "Faults of Agent a1", "Fail the next checkpoint", "Run to end"])
        .await;
    assert_says(&page.text(".card:nth-child(3)"), "Aborted");
    assert_eq!(page.text(".btn.next"), "Start a1");
    page.clicks(&["Start a1", "Run to end"]).await;
    assert_ends_like(page, "checkpoint-fails").await;
}

#[wasm_bindgen_test]
async fn a_create_is_refused_in_silence() {
    let page = without_provider().await;
    page.type_in(FIRST, "Unreserved disk", "10").await;
    page.clicks(&[
        "Remove operation 2",
        "Add operation",
        "CREATE",
        "Add operation",
        "LAUNCH",
        "Options of operation 2",
    ])
    .await;
    page.type_in(SECOND, "Principal", "").await;
    page.type_in(SECOND, "id", "").await;
    page.type_in(FIRST, "id", "").await;
    page.type_in("", "task", "db").await;
    assert_says(&page.text(&format!("{SECOND} .notice")), "principal");
    page.clicks(&["Send ACCEPT", "Run to end"]).await;
    assert_ends_like(page, "create-silently-refused").await;
}

#[wasm_bindgen_test]
async fn the_preview_warns_of_a_bad_order_and_does_not_block_it() {
    let page = Page::open("").await;
    assert!(page.all(".notice").is_empty());
    page.click("Move operation 2 up").await;
    assert_says(&page.text(&format!("{FIRST} .notice")), "web");
    page.clicks(&["Send ACCEPT", "Run to end"]).await;
    assert_says(&page.text(".fates"), "TASK_ERROR");
    assert_says(&page.text(".fates"), "OPERATION_FINISHED");
}

#[wasm_bindgen_test]
async fn a_reserve_over_two_owners_can_be_split() {
    let page = Page::open("").await;
    page.type_in(FIRST, "Unreserved cpus", "2").await;
    page.click("Split it by owner").await;
    assert!(page.all(".notice").is_empty());
    page.click("Send ACCEPT").await;
    assert_says(&page.scenario().await, "reserve r1 disk@p1:61440\n  reserve r2 cpus:2\n");
}

#[wasm_bindgen_test]
async fn an_amount_that_cannot_be_read_names_its_cause_and_sends_nothing() {
    let page = Page::open("").await;
    page.type_in(SECOND, "Unreserved cpus", "1,5").await;
    assert_says(&page.text(".notice"), "comma");
    page.click("Send ACCEPT").await;
    assert_eq!((page.text(".position"), page.all(".msg").len()), ("Step 1".to_owned(), 0));
}

#[wasm_bindgen_test]
async fn an_operator_reserves_without_an_offer() {
    let page = Page::open("").await;
    page.choose("Offer", "operator").await;
    page.clicks(&["Send as operator", "Run to end"]).await;
    assert_says(&page.text(".card:nth-child(4)"), "60 of 100 GB reserved");
    assert_says(&page.text(".history"), "RESCIND o1");
}

#[wasm_bindgen_test]
async fn edits_outlast_a_change_of_sender_and_an_operator_cannot_launch() {
    let page = Page::open("").await;
    page.type_in(FIRST, "Unreserved disk", "55").await;
    page.choose("Offer", "operator").await;
    assert_eq!(page.text(".kind option"), "RESERVE\nUNRESERVE\nCREATE\nDESTROY");
    page.choose("Offer", "o1").await;
    assert_eq!(page.value("Unreserved disk"), "55");
    page.click("Reset the form").await;
    assert_eq!(page.value("Unreserved disk"), "60");
}
