//! Links: making one, and opening good and bad ones.

use offerlab_scenario::link;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, assert_says};

#[wasm_bindgen_test]
async fn a_failed_reserve_is_built_in_the_form_shared_and_opened_afresh() {
    let page = Page::open("").await;
    page.clicks(&["Remove operation 2", "Remove operation 1", "Add operation", "RESERVE"]).await;
    page.type_in("", "Unreserved disk", "50").await;
    page.clicks(&[
        "Add operation",
        "LAUNCH",
        "Send ACCEPT",
        "Faults of Provider p1",
        "Fail the next operation",
    ])
    .await;
    page.clicks(&[
        "Deliver ACCEPT",
        "Deliver OFFER",
        "Deliver RESERVE r1 from master",
        "Deliver RESERVE r1 from a1",
    ])
    .await;
    assert_says(&page.text(".card:nth-child(2)"), "50 of 100 GB falsely reserved");
    page.clicks(&["Deliver UPDATE_STATE", "Run to end"]).await;
    for told in ["OPERATION_FAILED", "TASK_DROPPED", "REASON_INVALID_OFFERS"] {
        assert_says(&page.text(".fates"), told);
    }
    assert_says(&page.text(".history"), "RESCIND o2");

    // A second branch, left in the middle of a `settle`.
    page.clicks(&["Go to step 8", "Drop LAUNCH", "Run to end", "Back", "Back", "Share"]).await;
    assert_says(&page.text("dialog"), "Nobody else can open this address");
    page.type_in("", "Description", "Look at <b>this</b>").await;
    page.type_in("", "Step", "<img src=x> is only text").await;
    let url = page.value("Link");
    page.click("Close").await;
    let stage = page.stage();
    assert_says(&stage, "Branch B");
    drop(page);

    let page = Page::open(&url[url.find('#').unwrap()..]).await;
    assert_eq!(page.stage(), stage);
    assert_says(&page.text(".banner"), "Look at <b>this</b>");
    assert_says(&page.text(".why"), "<img src=x> is only text");
    assert!(page.all("img, .banner b").is_empty());
    page.click("Watch from the start").await;
    assert_says(&page.text(".position"), "Step 0 of");
    page.clicks(&["Pause", "Branch A leaves"]).await;
    assert_says(&page.text(".fates"), "TASK_DROPPED");
}

#[wasm_bindgen_test]
async fn the_address_bar_follows_the_run() {
    let page = Page::open("").await;
    page.clicks(&["Send ACCEPT", "Step", "Step"]).await;
    let location = gloo::utils::window().location();
    let text = page.scenario().await;
    page.until(|| link::decode(&location.hash().unwrap()).as_ref() == Ok(&text)).await;
    let stage = page.stage();
    drop(page);
    assert_eq!(Page::open(&location.hash().unwrap()).await.stage(), stage);
}

#[wasm_bindgen_test]
async fn a_bad_link_says_what_is_wrong_with_it() {
    let good = link::encode(crate::page::library().gallery[0].text);
    let damaged = format!("{}AAAA", &good[..good.len() - 4]);
    for (fragment, cause) in [
        (&good[..60], "cut short"),
        (&damaged, "damaged"),
        ("#v2=abc", "newer version"),
        ("#s=hello", "line 1"),
    ] {
        assert_says(&Page::open(fragment).await.text("[role=alert]"), cause);
    }
}

#[wasm_bindgen_test]
async fn a_link_pasted_into_the_open_page_replaces_the_run() {
    let page = Page::open("").await;
    let text =
        "offerlab%201%0Atitle%20By%20hand%0Aagent%20big%20cpus:64%0Aframework%20f%20role%20r";
    gloo::utils::window().location().set_hash(&format!("s={text}")).unwrap();
    page.until(|| page.text(".scenario") == "By hand").await;
    assert_says(&page.text(".cards"), "Agent big");
}
