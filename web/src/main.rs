//! Mounts the app into the page's body.

fn main() {
    yew::Renderer::<offerlab_web::App>::new().render();
}
