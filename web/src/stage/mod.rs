//! The run itself: cards, diagram, operations and transport.

mod bar;
mod card;
mod cards;
mod chip;
mod fates;
mod flight;
mod history;
mod inspect;
mod key;
mod layout;
mod menus;
mod now;
mod player;
mod popup;
mod row;
mod scrubber;
mod situation;
mod transport;
mod waits;
mod why;

use std::rc::Rc;

use offerlab_explain::story;
use offerlab_model::Actor;
use offerlab_scenario::Step;
use yew::prelude::*;

pub(crate) use now::Advice;
pub(crate) use player::Player;
pub(crate) use situation::Situation;

use crate::run::{Desk, Suggestion};
use crate::ui::{Shared, use_keys};
use cards::Cards;
use fates::FateStrip;
use flight::Flight;
use history::History;
use key::Key;
use layout::Layout;
use now::Now;
use popup::{Popup, use_popups};
use transport::Transport;
use why::WhyBox;

#[derive(PartialEq, Properties)]
pub(crate) struct StageProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) situation: Shared<Situation>,
    pub(crate) suggestion: Suggestion,
    /// What Step takes.
    pub(crate) next_step: Option<Step>,
    /// The pixels that the panel leaves.
    pub(crate) room: u32,
    pub(crate) is_phone: bool,
    /// For the Now line, in place of the stage's own.
    pub(crate) advice: Option<Advice>,
    /// Above the run.
    pub(crate) banners: Html,
    /// What a search says of the run, below Why.
    pub(crate) callout: Html,
    /// The way back to a panel that is folded away.
    pub(crate) panel_button: Html,
    /// Beside the headings of the list of operations.
    pub(crate) fates_link: Html,
}

#[component]
pub(crate) fn Stage(props: &StageProps) -> Html {
    let StageProps { desk, situation, suggestion, .. } = props;
    let (run, lead) = (&desk.run, desk.lead());
    let layout = layout::use_layout(run, desk.spotlight, props.room, props.is_phone);
    let why = use_memo(run.clone(), |run| story::why(run.history()));
    let (open, popup) = use_popups(run, suggestion);
    use_keys(Callback::from({
        let (open, actor) = (open.clone(), why.actor);
        move |key: String| {
            key.eq_ignore_ascii_case("f").then(|| open.now(Popup::Faults(actor))).is_some()
        }
    }));

    let decisive = lead.filter(|lead| lead.is_violation).map(|lead| lead.witness.step);
    // At the end of a found run the last step explains nothing, and the diagram needs the room.
    let is_aftermath = lead.is_some_and(|lead| lead.witness.step < run.position())
        && run.position() == run.branch().len();
    let said = lead.map(|lead| AttrValue::from(lead.witness.why.clone()));
    let aside = situation.without_stall_buttons(suggestion);
    let (roomy_button, compact_button) = match layout.is_compact {
        true => (Html::default(), props.panel_button.clone()),
        false => (props.panel_button.clone(), Html::default()),
    };
    html! {
        <main class={layout.class()} data-heir=".picture .btn.next|.picture">
            { props.banners.clone() }
            <Key {run} spotlight={desk.spotlight} has_rails={layout.has_rails()} panel_button={roomy_button} />
            <Picture layout={&layout} cards={html! {
                <Cards {run} layout={&layout} moved={why.actor} suggestion={aside.clone()} open={&open} />
            }}>
                <History {run} layout={&layout} {decisive} open={&open} />
                <WhyBox {run} why={&why} layout={&layout} is_unseen={is_aftermath} {said} />
                { props.callout.clone() }
                <Now {run} {situation} suggestion={suggestion.clone()} advice={props.advice.clone()} />
                <Flight {run} {situation} layout={&layout} suggestion={suggestion.clone()} open={&open} />
            </Picture>
            <FateStrip {run} is_compact={layout.is_compact} link={props.fates_link.clone()}
                panel_button={compact_button} open={&open} />
            <Transport {run} next_step={props.next_step.clone()} is_playing={desk.playing.is_some()}
                suggestion={aside} is_compact={layout.is_compact} {open} />
            { popup }
        </main>
    }
}

#[derive(PartialEq, Properties)]
struct PictureProps {
    layout: Rc<Layout>,
    cards: Html,
    /// What flows down the lifelines.
    children: Html,
}

#[component]
fn Picture(PictureProps { layout, cards, children }: &PictureProps) -> Html {
    let lifelines = use_memo(layout.clone(), |layout| {
        let lifeline =
            |&(actor, _): &(Actor, bool)| html! { <i class="lifeline" style={layout.at(actor)} /> };
        html! { <div>{ for layout.columns.iter().map(lifeline) }</div> }
    });
    html! {
        <section class="picture" style={layout.style()} aria-label="The run" tabindex="-1">
            { cards.clone() }
            <div class="flow">{ (*lifelines).clone() }{ children.clone() }</div>
        </section>
    }
}
