//! Mounts the app into the page's body.

fn main() {
    offerlab_web::report_panics();
    yew::Renderer::<offerlab_web::App>::new().render();
}
