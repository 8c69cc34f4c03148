//! The strip that says how the scenario departs from shipped Mesos.

use offerlab_explain::design::{departures, standing};
use offerlab_model::Design;
use yew::prelude::*;

use super::flip::flip;
use crate::run::{Overlay, use_dispatch};
use crate::ui::{Button, Icon};

#[derive(PartialEq, Properties)]
pub(crate) struct DepartureProps {
    pub(crate) design: Design,
    /// A lesson keeps its design.
    #[prop_or_default]
    pub(crate) can_return: bool,
    /// Without it, the strip has only words.
    #[prop_or_default]
    pub(crate) open: Option<Callback<Overlay>>,
}

#[component]
pub(crate) fn Departure(&DepartureProps { design, can_return, ref open }: &DepartureProps) -> Html {
    let dispatch = use_dispatch();
    if design.is_shipped() {
        return Html::default();
    }
    let words = html! { <>{ Icon::SWITCHES.html() }<span><b>{ standing(design) }{ ". " }</b>{ departures(design) }</span></> };
    let Some(open) = open else { return html! { <div class="departure">{ words }</div> } };
    html! {
        <div class="departure" role="group" aria-label="Departures from shipped Mesos">
            <Button class="words" opens_dialog=true onclick={open.reform(|_| Overlay::Design)}>{ words }</Button>
            // A phone has room for one button, and the Design dialog has both.
            <Button class={classes!("btn", "sm", can_return.then_some("wide-only"))} opens_dialog=true
                onclick={open.reform(|_| Overlay::Compare)}>{ "Compare" }</Button>
            if can_return {
                <Button class="btn sm" onclick={dispatch.calling(move |dispatch, _| flip(dispatch, design.shipped()))}>{ "Return to shipped" }</Button>
            }
        </div>
    }
}
