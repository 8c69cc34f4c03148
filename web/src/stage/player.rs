//! The compact player that `?embed` shows: the run as a guest in someone else's page.

use offerlab_explain::story;
use yew::prelude::*;

use super::Picture;
use super::cards::Cards;
use super::history::History;
use super::key::Key;
use super::layout::use_layout;
use super::popup::use_popups;
use super::transport::Transport;
use super::why::WhyBox;
use crate::run::{Desk, Suggestion};
use crate::ui::{Shared, browser};

#[derive(PartialEq, Properties)]
pub(crate) struct PlayerProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) room: u32,
    pub(crate) banners: Html,
}

#[component]
pub(crate) fn Player(PlayerProps { desk, room, banners }: &PlayerProps) -> Html {
    let run = &desk.run;
    let layout = use_layout(run, desk.spotlight, *room, false);
    let why = use_memo(run.clone(), |run| story::why(run.history()));
    let (open, popup) = use_popups(run, &Suggestion::Step);
    // There is no diagram yet, so its room is free.
    let description =
        Some(run.description()).filter(|words| run.position() == 0 && !words.is_empty());
    html! {
        <div class="app embed">
            <main class={layout.class()} data-heir=".buttons .btn:enabled">
                <header>
                    <h1 title={desk.title().to_owned()}>{ desk.title() }</h1>
                    <a href={browser::page_address() + &desk.fragment()} target="_blank" rel="noreferrer"
                        aria-label="Open in Offerlab, in a new tab">{ "Open in Offerlab" }</a>
                </header>
                { banners.clone() }
                <Key {run} spotlight={desk.spotlight} has_rails=false />
                <Picture layout={&layout} cards={html! {
                    <Cards {run} layout={&layout} moved={why.actor} open={&open} />
                }}>
                    if let Some(description) = description {
                        <p class="description">{ description }</p>
                    }
                    <History {run} layout={&layout} open={&open} />
                    <WhyBox {run} why={&why} layout={&layout} />
                </Picture>
                <Transport {run} next_step={desk.next_step()} is_playing={desk.playing.is_some()}
                    suggestion={Suggestion::Step} is_compact={layout.is_compact} {open} />
                { popup }
            </main>
        </div>
    }
}
