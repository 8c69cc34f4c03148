//! Export, View as JSON, and the player of `?embed`.

use std::time::Duration;

use gloo::utils::{document, window};
use offerlab_scenario::link;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::checking::open;
use crate::page::{Page, assert_says};

const RUN: &str = "#scenario/provider-fails-reserve";

#[wasm_bindgen_test]
async fn the_draft_is_shown_as_the_json_that_is_then_sent() {
    let page = open("").await;
    let before = page.stage();
    page.click("View as JSON").await;
    let draft = page.text(".preview");
    assert_says(&draft, "\"type\": \"RESERVE\"");
    assert_eq!(page.stage(), before);

    page.clicks(&["Close", "Export"]).await;
    assert_says(&page.text(".export [role=alert]"), "No ACCEPT has been sent");
    page.clicks(&["Close", "Send ACCEPT", "Export"]).await;
    assert_eq!(page.text(".preview"), draft);
}

#[wasm_bindgen_test]
async fn each_format_has_a_preview_and_a_file() {
    let page = open(RUN).await;
    page.clicks(&["Export", "Go to the end"]).await;
    for (format, words, ending) in [
        ("ACCEPT as JSON", "\"offer_ids\"", ".json"),
        ("curl", "/api/v1/scheduler", ".sh"),
        ("Events", "\"OFFERS\"", ".jsonl"),
        ("Mermaid", "sequenceDiagram", ".mmd"),
        ("Scenario", "offerlab 1", ".offerlab"),
        ("SVG", "", ".svg"),
    ] {
        page.click(format).await;
        assert_says(&page.text(".preview"), words);
        let name = page.all("a[href^='blob:']")[0].get_attribute("download").unwrap();
        assert!(name.ends_with(ending), "{name}");
    }
    assert_says(&page.all(".preview img")[0].get_attribute("src").unwrap(), "%3Csvg");
}

#[wasm_bindgen_test]
async fn an_earlier_accept_can_be_picked_and_stays_picked_for_curl() {
    let page = open("#scenario/retry-reserves-twice").await;
    page.clicks(&["Run to end", "Export"]).await;
    let (last, options) = (page.text(".preview"), page.text(".export option"));
    let first = options.lines().next().unwrap();
    page.choose("Which ACCEPT", first).await;
    page.settle().await;
    assert_ne!(page.text(".preview"), last);
    page.click("curl").await;
    assert_eq!(page.text(".export .select > span"), first);
}

#[wasm_bindgen_test]
async fn the_snippet_escapes_the_title() {
    let page = open("").await;
    page.click("Share").await;
    page.type_in("", "Title", "\"><script>").await;
    page.clicks(&["Export or embed", "Embed"]).await;
    assert_says(&page.text(".preview"), "?embed#v1=");
    assert_says(&page.text(".preview"), "title=\"&quot;&gt;&lt;script&gt;\"");
}

#[wasm_bindgen_test]
async fn the_player_moves_through_the_run_and_leaves_no_trace() {
    let storage = window().local_storage().unwrap().unwrap();
    storage.clear().unwrap();
    for fragment in [RUN, "#learn/reserve-is-lost", "#guide"] {
        let page = Page::open(&format!("?embed{fragment}")).await;
        let full = || page.all(".embed header a")[0].get_attribute("href").unwrap();
        assert!(full().ends_with(fragment) && !full().contains("embed"), "{}", full());
        assert!(page.all(".top, .panel, dialog[open]").is_empty());
        assert_eq!(document().active_element().unwrap().tag_name(), "BODY");
        page.press("End").await;
        page.press("f").await;
        yew::platform::time::sleep(Duration::from_millis(400)).await;
        assert!(page.all("dialog[open]").is_empty());
        assert_eq!(window().location().hash().unwrap(), fragment);
        assert_eq!(storage.length().unwrap(), 0);
        if fragment == RUN {
            assert_says(&page.text(".history"), "RESERVE");
            assert_says(&link::decode(&full()).unwrap(), "provider");
        }
    }
}
