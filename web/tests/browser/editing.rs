//! The editor, the keys, and looking inside messages and actors.

use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, assert_says};

#[wasm_bindgen_test]
async fn text_and_clicks_follow_each_other_and_an_error_keeps_the_last_good_run() {
    let page = Page::open("").await;
    page.click("Send ACCEPT").await;
    let text = page.scenario().await + "drop shop -> master  # on purpose\n";
    page.type_in("", "Scenario text", &text).await;
    assert_eq!(page.text(".position"), "Step 3");

    let broken = format!("{text}setle\n");
    page.type_in("", "Scenario text", &broken).await;
    assert_says(&page.text(".findings"), &format!("Line {}, column 1", broken.lines().count()));
    assert_says(&page.text(".findings"), "Did you mean settle?");
    assert_eq!(page.text(".position"), "Step 3");
    page.clicks(&["Faults of Master", "Crash"]).await;
    assert_eq!(page.value("Scenario text"), broken);
    page.click("Discard my edits").await;
    assert_eq!(page.value("Scenario text"), format!("{text}master crash\n"));
}

#[wasm_bindgen_test]
async fn keys_step_choose_drop_and_change_branch() {
    let page = Page::open("").await;
    page.click("Send ACCEPT").await;
    for key in ["ArrowRight", "ArrowDown", "x", "End"] {
        page.press(key).await;
    }
    assert_says(&page.text(".arrow.lost"), "RESERVE r1");
    for key in ["Home", "x"] {
        page.press(key).await;
    }
    assert_says(&page.text(".transport"), "Branch B");
    page.press("[").await;
    assert_says(&page.text(".fates"), "TASK_FAILED");
}

#[wasm_bindgen_test]
async fn messages_show_their_fields_and_cards_what_a_crash_would_lose() {
    let page = Page::open("").await;
    page.clicks(&["Send ACCEPT", "Step", "RESERVE r1 from master"]).await;
    assert_says(&page.text("dialog"), "ApplyOperationMessage");
    assert_says(&page.text("dialog"), "disk@p1(shop,ops):61440");
    page.clicks(&["Close", "Master: what it stores"]).await;
    assert!(!page.text("dialog section:first-child").contains("shop,ops"));
    assert_says(&page.text("dialog section:last-child"), "disk@p1(shop,ops):61440");
}

#[wasm_bindgen_test]
async fn a_filter_is_explained_and_the_clock_ends_it() {
    let page = Page::open("").await;
    page.clicks(&["Decline offer", "Step"]).await;
    assert_says(&page.text(".stalls"), "5 s");
    page.clicks(&["0.0 s on the clock", "In 5 s"]).await;
    assert_eq!(
        (page.text(".clock"), page.text(".msg code")),
        ("5.0 s".to_owned(), "OFFER o2".to_owned())
    );
}

#[wasm_bindgen_test]
async fn a_larger_cluster_shuts_the_cards_of_other_agents_and_frameworks() {
    let page = Page::open("").await;
    page.clicks(&["Cluster", "Add agent", "Add agent", "Add framework", "Start a run"]).await;
    assert_eq!((page.all(".card").len(), page.text(".rail")), (4, "f1\na2\na3".to_owned()));
    page.click("Open Agent a2").await;
    assert_eq!(page.text(".rail"), "f1\na1\np1\na3");
}

#[wasm_bindgen_test]
async fn clicks_made_beside_unreadable_text_stay_in_the_browsers_history() {
    let page = Page::open("").await;
    let text = page.scenario().await;
    page.type_in("", "Scenario text", &format!("{text}setle")).await;
    page.clicks(&["Build an ACCEPT", "Send ACCEPT", "Step", "Text"]).await;
    assert_says(&page.text(".findings"), "Your latest clicks are not in this text");
    page.type_in("", "Scenario text", &format!("{text}settle")).await;
    assert_eq!(page.text(".position"), "Step 1");
    gloo::utils::history().back().unwrap();
    page.until(|| page.text(".position") == "Step 3").await;
}

#[wasm_bindgen_test]
async fn unreadable_text_survives_a_reload() {
    let page = Page::open("").await;
    let broken = page.scenario().await + "setle";
    page.type_in("", "Scenario text", &broken).await;
    gloo::utils::window().dispatch_event(&web_sys::Event::new("pagehide").unwrap()).unwrap();
    yew::scheduler::flush().await;
    drop(page);
    let page = Page::open("").await;
    gloo::utils::window().session_storage().unwrap().unwrap().clear().unwrap();
    assert_eq!(page.value("Scenario text"), broken);
}

#[wasm_bindgen_test]
async fn no_step_of_the_gallery_has_two_filled_buttons() {
    for entry in crate::page::library().gallery {
        let page = Page::open(&format!("#scenario/{}", entry.name)).await;
        while page.text(".position").contains(" of ") {
            page.click("Step").await;
            assert!(page.all(".btn.next").len() <= 1, "{}, {}", entry.name, page.text(".position"));
        }
    }
}
