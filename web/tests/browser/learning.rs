//! The tutorial, the guide and the gallery.

use gloo::utils::window;
use js_sys::{Function, Object, Reflect};
use wasm_bindgen_test::wasm_bindgen_test;

use crate::page::{Page, assert_says};

async fn as_newcomer(fragment: &str) -> Page {
    window().local_storage().unwrap().unwrap().clear().unwrap();
    Page::open(fragment).await
}

/// Presses the one filled button until the lesson gives its verdict.
async fn follow_filled_buttons(page: &Page) {
    for _ in 0..40 {
        if !page.all(".verdict").is_empty() {
            return;
        }
        assert_eq!(page.all(".btn.next").len(), 1, "at {}", page.text(".now"));
        page.click_in(".btn.next", "").await;
    }
    panic!("no verdict");
}

#[wasm_bindgen_test]
async fn the_first_chapter_is_finished_by_clicking_and_stays_finished() {
    let page = as_newcomer("").await;
    page.follow("Learn").await;
    let lessons = crate::page::library().lessons;
    let chapter: Vec<_> =
        lessons.iter().filter(|lesson| lesson.chapter == lessons[0].chapter).collect();
    for lesson in &chapter {
        assert_eq!(page.text(".lesson h2"), lesson.title);
        let right = lesson.choices.iter().find(|choice| choice.is_right).unwrap();
        page.click_in(".choice input", right.claim.text).await;
        // The two lessons whose ACCEPT the reader must change.
        match lesson.name {
            "reserve-and-launch" => {
                page.clicks(&["Open the builder", "Add operation", "LAUNCH"]).await
            }
            "operations-in-order" => {
                page.clicks(&["Open the builder", "Move operation 3 up"]).await
            }
            _ => {}
        }
        follow_filled_buttons(&page).await;
        assert_says(&page.text(".verdict"), "You predicted it");
        page.follow("Next lesson").await;
    }
    drop(page);
    let page = Page::open("#learn").await;
    assert_eq!(page.all(".pips .done").len(), chapter.len());
    assert_eq!(page.text(".lesson h2"), lessons[chapter.len()].title);
}

#[wasm_bindgen_test]
async fn a_reader_who_misses_a_goal_is_told_and_taken_back() {
    let page = as_newcomer("#learn/reserve-is-lost").await;
    page.click_in(".choice input", "").await;
    page.clicks(&["Hint", "Another hint"]).await;
    assert_eq!(page.all(".hint").len(), 2);
    page.clicks(&["Deliver ACCEPT", "Deliver RESERVE"]).await;
    assert_says(&page.text(".lesson-help"), "Off course");
    assert_says(&page.text(".btn.next"), "Go back to step");
    follow_filled_buttons(&page).await;
    assert_says(&page.text(".transport"), "Branch B");
}

#[wasm_bindgen_test]
async fn show_me_plays_the_solution_where_storage_is_blocked() {
    let (original, blocked) =
        (Object::get_own_property_descriptor(&window(), &"localStorage".into()), Object::new());
    Reflect::set(
        &blocked,
        &"get".into(),
        &Function::new_no_args("throw new DOMException('blocked', 'SecurityError')"),
    )
    .unwrap();
    Object::define_property(&window(), &"localStorage".into(), &blocked);
    assert!(window().local_storage().is_err());

    let page = Page::open("#learn/one-invalid-operation").await;
    page.click_in(".choice input", "The master refuses").await;
    page.click("Show me").await;
    page.until(|| !page.all(".verdict").is_empty()).await;
    assert_says(&page.text(".verdict"), "It went another way");
    page.follow("Next lesson").await;
    assert_eq!(page.all(".pips .done").len(), 1);
    Object::define_property(&window(), &"localStorage".into(), &original.into());
}

#[wasm_bindgen_test]
async fn each_mode_keeps_its_run_while_the_other_is_shown() {
    let page = as_newcomer("").await;
    page.clicks(&["Send ACCEPT", "Step"]).await;
    page.follow("Learn").await;
    page.click("Step").await;
    page.follow("Playground").await;
    assert_eq!(page.text(".position"), "Step 3");
    page.follow("Learn").await;
    assert_eq!((page.text(".position"), page.all(".goals .done").len()), ("Step 1".to_owned(), 1));
}

#[wasm_bindgen_test]
async fn a_term_explains_itself_and_the_why_leads_to_the_guide_and_on_to_a_scenario() {
    let page = Page::open("").await;
    page.all(".why .term")[0].focus().unwrap();
    assert!(page.text("[role=tooltip]").ends_with('.'));
    page.click_in("a", "In the guide").await;
    page.until(|| !page.all(".guide").is_empty()).await;
    assert_eq!(page.text("dialog :focus"), "Offers");
    let address = page.all("dialog td a[href^='#scenario/']")[0].text_content().unwrap();
    page.follow(&address).await;
    assert_says(&page.text(".position"), "Step 0 of");
}

#[wasm_bindgen_test]
async fn the_gallery_is_searched_by_what_a_run_expects() {
    let page = Page::open("").await;
    page.click_in(".scenario", "").await;
    let all = page.all(".gallery .item").len();
    page.type_in("", "Search", "reason_container_launch_failed outruns").await;
    assert!(all > 7 && page.all(".gallery .item").len() < 3);
    page.click("The launch outruns the failure").await;
    page.click("Run to end").await;
    assert_says(&page.text(".fates"), "TASK_FAILED");
}

#[wasm_bindgen_test]
async fn a_library_that_cannot_be_fetched_or_a_lesson_that_it_lacks_is_reported() {
    let page = Page::open_served("#learn", "<html>Not found</html>").await;
    assert_says(&page.text(".banner"), "could not be fetched");
    drop(page);
    assert_says(&Page::open("#learn/nope").await.text(".banner"), "does not have");
}

#[wasm_bindgen_test]
async fn a_flawed_accept_waits_in_the_builder_and_is_no_step_of_the_run() {
    let page = as_newcomer("#learn/operations-in-order").await;
    assert_eq!(page.text(".position"), "Step 1");
}

#[wasm_bindgen_test]
async fn a_drop_that_closes_the_way_is_named_at_once() {
    let page = as_newcomer("#learn/first-task").await;
    page.click_in(".choice input", "").await;
    page.clicks(&["Deliver OFFER", "Open the builder", "Send ACCEPT", "Drop ACCEPT"]).await;
    assert_says(&page.text(".lesson-help"), "ACCEPT");
    assert_says(&page.text(".btn.next"), "Go back to step");
}

#[wasm_bindgen_test]
async fn a_reload_with_the_guide_open_keeps_the_run_behind_it() {
    let page = Page::open("").await;
    page.clicks(&["Send ACCEPT", "Step"]).await;
    page.click_in("a", "Guide").await;
    page.until(|| !page.all(".guide").is_empty()).await;
    window().dispatch_event(&web_sys::Event::new("pagehide").unwrap()).unwrap();
    page.until(|| true).await;
    drop(page);
    let page = Page::open("#guide").await;
    assert_eq!((page.text(".position"), page.all(".guide").len()), ("Step 3".to_owned(), 1));
    window().session_storage().unwrap().unwrap().clear().unwrap();
}
