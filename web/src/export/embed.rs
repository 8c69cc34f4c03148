//! The snippet that puts a player of this run into another page.

use offerlab_scenario::link;
use yew::prelude::*;

use super::output::TakeAway;
use crate::run::Desk;
use crate::ui::{Shared, browser, notice};

#[derive(PartialEq, Properties)]
pub(super) struct EmbedProps {
    pub(super) desk: Shared<Desk>,
}

#[component]
pub(super) fn Embed(EmbedProps { desk }: &EmbedProps) -> Html {
    let source = format!("{}?embed{}", browser::page_address(), link::encode(&desk.run.text()));
    let snippet = format!(
        "<iframe src=\"{}\"\n  title=\"{}\"\n  width=\"800\" height=\"500\" loading=\"lazy\" \
         style=\"max-width: 100%; border: 0\"></iframe>\n",
        escaped(&source),
        escaped(desk.title())
    );
    let advice =
        "It points at your own machine. Put that of a public copy of Offerlab before `?embed`.";
    html! {
        <>
            <div class="boxed">{ browser::is_loopback().then(|| notice("Nobody else can open this address.", advice, None)) }</div>
            <div class="preview wraps" tabindex="0" role="region" aria-label="Preview"><pre>{ &snippet }</pre></div>
            <TakeAway text={snippet}>
                <a class="btn" href={source} target="_blank">{ "Try it in a new tab" }</a>
                <p class="muted small">{ format!("It opens at step {}, where you are now.", desk.run.position()) }</p>
            </TakeAway>
        </>
    }
}

/// For an attribute in double quotes.
fn escaped(words: &str) -> String {
    words.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}
