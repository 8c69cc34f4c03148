use offerlab_model::MESOS_COMMIT;
use yew::prelude::*;

use crate::keyboard::KEYS;
use crate::state::{Msg, Overlay};
use crate::view::View;
use crate::view::controls::{external_link, group, paragraph};
use crate::view::top_bar::commit;

impl View<'_> {
    pub(super) fn about(&self) -> Html {
        let source =
            external_link(commit(), format!("https://github.com/apache/mesos/tree/{MESOS_COMMIT}"));
        html! {
            <div class="prose">
                <p>{ "Offerlab models Apache Mesos at commit " }{ source }{ " (August 2024, after 1.11.0): its master, allocator, agents and resource providers, as a scheduler meets them." }</p>
                { paragraph("", "The model is tested against recordings of a real master and agent. In those, the resource provider was a scripted stand-in for Mesos's storage provider.") }
                { paragraph("", "Quota, maintenance, draining, revocable resources, ACLs and containers are not modelled. The allocator runs as soon as it has something to offer, and not once a second.") }
                { paragraph("", "Everything runs in this browser, and nothing is sent anywhere.") }
                { group("row", [self.send.button("btn", "Keys", Msg::Open(Overlay::Keys))]) }
            </div>
        }
    }
}

pub(super) fn keys() -> Html {
    html! { <dl class="fields keys">for (keys, action) in KEYS { <div><dt>{ keys }</dt><dd>{ action }</dd></div> }</dl> }
}
