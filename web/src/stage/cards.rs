//! The row of cards, one for each actor.

use std::rc::Rc;

use offerlab_explain::state::{Card, cards, menu};
use offerlab_model::Actor;
use offerlab_scenario::{Run, Step};
use yew::prelude::*;

use super::card::{OpenCard, warning};
use super::layout::Layout;
use super::popup::Opener;
use crate::run::{Action, Suggestion, use_dispatch};
use crate::ui::{Button, Icon, Shared};

#[derive(PartialEq, Properties)]
pub(super) struct CardsProps {
    pub(super) run: Shared<Run>,
    pub(super) layout: Rc<Layout>,
    /// Who took the latest step.
    pub(super) moved: Actor,
    #[prop_or_default]
    pub(super) suggestion: Suggestion,
    pub(super) open: Opener,
}

#[component]
pub(super) fn Cards(CardsProps { run, layout, moved, suggestion, open }: &CardsProps) -> Html {
    let is_suggested = |actor| match suggestion {
        Suggestion::Take(Step::Message { .. }) => false,
        Suggestion::Take(step) => menu(run.now(), actor).iter().any(|item| item.step == *step),
        _ => false,
    };
    let cards = cards(run.cluster(), run.history(), layout.agent).into_iter();
    let columns = cards.zip(&layout.columns).map(|(card, &(actor, is_open))| match is_open {
        true => html! {
            <OpenCard {card} density={layout.density()} has_moved={actor == *moved}
                is_suggested={is_suggested(actor)} {open} />
        },
        false => html! { <Rail {card} has_moved={actor == *moved} /> },
    });
    html! { <div class="cards">{ for columns }</div> }
}

#[derive(PartialEq, Properties)]
struct RailProps {
    card: Card,
    has_moved: bool,
}

/// A card that is shut.
#[component]
fn Rail(RailProps { card, has_moved }: &RailProps) -> Html {
    let onclick = use_dispatch().on(Action::Show(card.actor));
    let status = card.status.as_ref().map_or(String::new(), |status| format!(": {status}"));
    html! {
        <Button class={classes!("rail", has_moved.then_some("acted"))} name={format!("Open {}{status}", card.title)} {onclick}>
            <span>{ card.actor.to_string() }</span>
            { card.is_wrong.then(warning) }
            { card.status.as_ref().map(|_| Icon::BOLT.small()) }
        </Button>
    }
}
