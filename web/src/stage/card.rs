//! What one actor believes.

use offerlab_explain::state::{Badge, BadgeKind, Card};
use offerlab_model::Actor;
use yew::prelude::*;

use super::bar::ResourceBar;
use super::layout::Density;
use super::popup::{Opener, Popup};
use crate::ui::{Button, Icon, explained};

#[derive(PartialEq, Properties)]
pub(super) struct OpenCardProps {
    pub(super) card: Card,
    pub(super) density: Density,
    pub(super) has_moved: bool,
    /// Whether the suggested step is in its menu of faults.
    pub(super) is_suggested: bool,
    pub(super) open: Opener,
}

#[component]
pub(super) fn OpenCard(props: &OpenCardProps) -> Html {
    let &OpenCardProps { ref card, density, has_moved, is_suggested, ref open } = props;
    let armed = |fault| html! { <p class="armed">{ Icon::BOLT.small() }<span>{ fault }</span></p> };
    // The badges matter more than the words around them.
    let room_for_badges = match density {
        Density::Brief => 0,
        Density::Short => 1,
        Density::Full => 2,
    };
    let has_words = card.badges.len() <= room_for_badges;
    html! {
        <article class={classes!("card", has_moved.then_some("acted"))} aria-label={card.title.clone()}>
            <Heading actor={card.actor} title={card.title.clone()} {is_suggested} {open} />
            <div class="versions">
                if let Some(status) = &card.status {
                    <span class="state bad">{ status }</span>
                } else if has_words {
                    <span class="words" title={card.lead.clone()}>{ explained(&card.lead) }</span>
                }
                { for card.badges.iter().map(badge) }
                if let Some(cause) = card.starved.as_ref().filter(|_| has_words) {
                    <span class="words trail starved">{ format!("({cause})") }</span>
                }
                if has_words && !card.trail.is_empty() {
                    <span class="words trail" title={card.trail.clone()}>{ &card.trail }</span>
                }
            </div>
            { for card.bars.iter().map(|bar| html! { <ResourceBar bar={bar.clone()} {density} /> }) }
            { for card.armed.iter().map(armed) }
        </article>
    }
}

#[derive(PartialEq, Properties)]
struct HeadingProps {
    actor: Actor,
    title: AttrValue,
    is_suggested: bool,
    open: Opener,
}

#[component]
fn Heading(HeadingProps { actor, title, is_suggested, open }: &HeadingProps) -> Html {
    html! {
        <header>
            <h3>
                <Button class="inspect" name={format!("{title}: what it stores")} opens_dialog=true
                    onclick={open.on(Popup::Details(*actor))}>{ title }</Button>
            </h3>
            <Button class={classes!("btn", "sm", if *is_suggested { "next" } else { "quiet" })}
                name={format!("Faults of {title}")} opens_dialog=true onclick={open.on(Popup::Faults(*actor))}>
                { Icon::BOLT.small() }<span class="label row">{ "Faults" }{ Icon::DOWN.small() }</span>
            </Button>
        </header>
    }
}

pub(super) fn warning() -> Html {
    html! { <span class="warn" role="img" aria-label="Someone is wrong about it">{ Icon::WARN.small() }</span> }
}

pub(super) fn badge(badge: &Badge) -> Html {
    let (class, about) = match badge.kind {
        BadgeKind::Current => ("ver", ""),
        BadgeKind::New => ("ver new", ". Drawn in this step"),
        BadgeKind::Stale => ("ver stale", ". Stale: no longer the current one"),
    };
    html! {
        <span {class} title={badge.owner.map(|owner| format!("{} of {owner}{about}", badge.name))}>
            { (badge.kind == BadgeKind::Stale).then(|| Icon::WARN.html()) }
            if let Some(owner) = badge.owner {
                <span class="owner">{ format!("{owner} ") }</span>
            }
            <span>{ badge.name.as_str() }</span>
        </span>
    }
}
