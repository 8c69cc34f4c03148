//! Import, with the real worker.

use gloo::utils::window;
use js_sys::{Function, Uint8Array};
use offerlab_scenario::link;
use wasm_bindgen_test::wasm_bindgen_test;

use crate::checking::{open, open_with, until_it_says};
use crate::page::{Page, assert_says};

const ACCEPT: &str = include_str!("../../pastes/accept.json");
const SCENARIO: &str =
    "offerlab 1\ntitle <b>Mine</b>\nagent a1 cpus:4;mem:8192\nframework shop role shop\nsettle\n";

async fn importing() -> Page {
    let page = open("").await;
    page.click("Import").await;
    page
}

async fn paste(page: &Page, text: &str) {
    page.type_in("", "Paste", text).await;
    page.settle().await;
}

async fn drop_file(page: &Page, bytes: &[u8]) {
    let script = "const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([bytes], 'call.txt'));
        this.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true, cancelable: true }))";
    let drop = Function::new_with_args("bytes", script);
    drop.call1(&page.all(".import")[0], &Uint8Array::from(bytes)).unwrap();
    page.settle().await;
}

#[wasm_bindgen_test]
async fn a_call_that_can_be_read_is_judged_apart_and_loads_without_its_command() {
    let page = importing().await;
    paste(&page, &ACCEPT.replace("./serve", "./serve --key hunter2").replace("]}}\n", "]}},\n"))
        .await;
    assert_says(&page.text("[data-part=read]:not(.bad)"), "Read as");
    assert_says(&page.text("[data-list=understood] pre"), "\"reservations\"");
    assert_says(&page.text("[data-list=repairs]"), "comma");
    assert_says(&page.text("[data-part=judged].bad h3"), "Mesos would");
    let verdicts = page.text("[data-list=verdicts] .ver");
    assert_eq!(verdicts, "applied once repaired\nrefused once repaired");
    assert!(!page.all("[data-list=assumptions] li").is_empty());

    page.click("Load").await;
    assert!(page.all("dialog[open]").is_empty());
    assert_says(&page.text(".fates"), "web");
    let scenario = link::decode(&window().location().hash().unwrap()).unwrap();
    assert!(scenario.contains("web") && !scenario.contains("hunter2"), "{scenario}");
}

#[wasm_bindgen_test]
async fn every_example_can_be_loaded() {
    for example in ["An ACCEPT", "An operator's"] {
        let page = importing().await;
        page.click(example).await;
        assert!(!page.all("[data-list=verdicts] li").is_empty(), "{}", page.text(".reading"));
        let before = page.stage();
        page.click("Load").await;
        assert_ne!(page.stage(), before);
    }
}

#[wasm_bindgen_test]
async fn what_cannot_be_read_has_its_place_and_changes_nothing() {
    let page = importing().await;
    let (before, text) = (page.stage(), SCENARIO.replace("settle", "<i>settle</i>"));
    paste(&page, SCENARIO).await;
    paste(&page, &text).await;
    assert_says(&page.text(".finding.bad"), "Line 5, column 1");
    assert_eq!(page.text(".excerpt"), "<i>settle</i>\n^");
    assert_eq!(page.text(".import-foot .btn:disabled"), "Load");
    page.clicks(&["Close", "Import"]).await;
    assert_eq!((page.stage(), page.value("Paste")), (before, text));
}

#[wasm_bindgen_test]
async fn a_scenario_or_a_link_simply_opens() {
    for text in [SCENARIO.to_owned(), format!("https://a.example/lab/{}", link::encode(SCENARIO))] {
        let page = importing().await;
        paste(&page, &text).await;
        assert_says(&page.text(".finding h3"), ": <b>Mine</b>");
        page.click("Load").await;
        assert_eq!(page.text(".scenario"), "<b>Mine</b>");
    }
    let page = importing().await;
    paste(&page, &link::encode(SCENARIO)[..30]).await;
    assert_says(&page.text(".finding.bad"), "cut short");
    paste(&page, "https://a.example/#scenario/provider-fails-reserve").await;
    page.follow("Load").await;
    until_it_says(&page, ".scenario", "provider").await;
}

#[wasm_bindgen_test]
async fn a_dropped_file_may_be_utf_16_and_leaves_the_box_as_it_was() {
    let page = importing().await;
    paste(&page, "kept").await;
    let text = format!("\u{feff}{SCENARIO}");
    drop_file(&page, &text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).await;
    assert_says(&page.text(".finding h3"), "Mine");
    page.click_in(".attachment .btn", "Remove").await;
    assert_eq!(page.value("Paste"), "kept");

    drop_file(&page, &vec![b' '; 16_000_001]).await;
    assert_says(&page.text(".finding.bad"), "the limit is 16 MB");
}

#[wasm_bindgen_test]
async fn a_long_list_is_shown_a_piece_at_a_time() {
    let page = importing().await;
    paste(&page, &ACCEPT.repeat(9)).await;
    assert_eq!(page.all("[data-list=understood] li").len(), 6);
    page.click_in("[data-list=understood] button", "Show 3 more").await;
    assert_eq!(page.all("[data-list=understood] li").len(), 9);
}

#[wasm_bindgen_test]
async fn a_worker_that_cannot_be_loaded_says_so() {
    let page = open_with("", "/no-such-worker.js").await;
    page.click("Import").await;
    paste(&page, ACCEPT).await;
    until_it_says(&page, ".finding.bad", "could not be loaded").await;
    assert_eq!(page.value("Paste"), ACCEPT);
}
