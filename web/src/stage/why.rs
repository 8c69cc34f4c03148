//! Why the last step went as it did.

use std::rc::Rc;

use offerlab_explain::story::Why;
use offerlab_scenario::Run;
use yew::prelude::*;

use super::layout::Layout;
use crate::ui::{Shared, explained, external_link};

#[derive(PartialEq, Properties)]
pub(super) struct WhyBoxProps {
    pub(super) run: Shared<Run>,
    pub(super) why: Rc<Why>,
    pub(super) layout: Rc<Layout>,
    /// It is then only read out, and has nothing that takes the focus.
    #[prop_or_default]
    pub(super) is_unseen: bool,
    /// A note with these words is left out, since they stand elsewhere.
    #[prop_or_default]
    pub(super) said: Option<AttrValue>,
}

#[component]
pub(super) fn WhyBox(WhyBoxProps { run, why, layout, is_unseen, said }: &WhyBoxProps) -> Html {
    let notes = run.notes().into_iter();
    let notes =
        notes.filter(|&(step, note)| step == run.position() && Some(note) != said.as_deref());
    html! {
        <div class={if *is_unseen { "unseen" } else { "why-row" }}>
            <i class="notch" style={layout.at(why.actor)} />
            <div class="why">
                <h3>{ "Why" }</h3>
                <div class="words" aria-live="polite" aria-atomic="true">
                    <p>
                        <span class="unseen">{ format!("Step {}. ", run.position()) }</span>
                        { if *is_unseen { why.text.as_str().into() } else { explained(&why.text) } }
                    </p>
                    { for notes.map(|(_, note)| html! { <p class="note"><b>{ "Note " }</b>{ note }</p> }) }
                </div>
                if !is_unseen {
                    <div class="links">
                        <a href={format!("#guide/{}", why.topic.anchor())}>{ "In the guide" }</a>
                        if let Some(source) = &why.source {
                            <span title={source.function}>{ external_link("Mesos source", &source.url) }</span>
                        }
                    </div>
                }
            </div>
        </div>
    }
}
