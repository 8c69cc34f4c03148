//! What Offerlab models, and its keys.

use offerlab_model::{MESOS_COMMIT, Release};
use yew::prelude::*;

use crate::ui::{Button, external_link};

const FACTS: [&str; 3] = [
    "The model is tested against recordings of a real master and agent. In those, the resource \
     provider was a scripted stand-in for Mesos's storage provider, and on the releases so were \
     the executors.",
    "Quota, maintenance, draining, revocable resources, ACLs and containers are not modelled. The \
     allocator runs as soon as it has something to offer, and not once a second.",
    "Everything runs in this browser, and nothing is sent anywhere.",
];

const KEYS: [(&str, &str); 10] = [
    ("← →", "Back, Step"),
    ("Space", "Play or pause"),
    ("Home End", "Go to the start, Run to end"),
    ("[ ]", "Previous, next branch"),
    ("↑ ↓", "Choose a message"),
    ("Enter X", "Deliver it, drop it"),
    ("A", "Open the builder"),
    ("Ctrl+Enter", "Send the ACCEPT, also from a field"),
    ("F", "Faults of the actor that last moved"),
    ("? Esc", "This list, close"),
];

pub(super) fn about(on_keys: Callback<MouseEvent>) -> Html {
    html! {
        <div class="prose">
            <p>
                { "Offerlab models nine releases of Apache Mesos, from 1.4.3 to 1.11.0. A scenario that names none means commit " }
                { external_link(Release::Unreleased.as_str(), &format!("https://github.com/apache/mesos/tree/{MESOS_COMMIT}")) }
                { " (August 2024, after 1.11.0)." }
            </p>
            { for FACTS.map(|fact| html! { <p>{ fact }</p> }) }
            <div class="row"><Button opens_dialog=true onclick={on_keys}>{ "Keys" }</Button></div>
        </div>
    }
}

pub(super) fn keys() -> Html {
    html! { <dl class="fields keys">{ for KEYS.map(|(keys, action)| html! { <div><dt>{ keys }</dt><dd>{ action }</dd></div> }) }</dl> }
}
