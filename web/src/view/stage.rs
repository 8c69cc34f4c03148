//! The run itself: cards, diagram, operations and transport.

mod banner;
mod cards;
mod fates;
mod flight;
mod history;
mod now;
mod transport;

use offerlab_explain::story;
use yew::prelude::*;

use super::View;

impl View<'_> {
    pub(super) fn stage(&self) -> Html {
        let why = story::why(self.state.run.history());
        let fates = offerlab_explain::state::fates(self.state.run.history());
        let lifelines = self.layout.columns.iter().map(|&(actor, _)| {
            html! { <i class="lifeline" style={format!("--x:{}", self.layout.x(actor))} /> }
        });
        html! {
            <main class="main">
                <div>{ self.banners() }</div>
                { self.key() }
                <section class="picture" style={self.layout.style()} aria-label="The run">
                    { self.cards(why.actor) }
                    <div class="flow">
                        <div>{ for lifelines }</div>
                        { self.history() }
                        { self.why(&why) }
                        { self.now() }
                        { self.flight() }
                    </div>
                </section>
                { self.fate_strip(&fates) }
                { self.transport() }
            </main>
        }
    }
}
