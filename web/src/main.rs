//! Mounts the app into the page.

fn main() {
    offerlab_web::report_panics();
    if let Some(root) = gloo::utils::document().get_element_by_id("offerlab") {
        yew::Renderer::<offerlab_web::App>::with_root(root).render();
    }
}
