//! The Offerlab page.

use yew::prelude::*;

/// The whole page.
#[component]
pub fn App() -> Html {
    html! { <main><h1>{ "Offerlab" }</h1></main> }
}
