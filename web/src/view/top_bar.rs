use yew::prelude::*;

use super::View;
use super::controls::span;
use super::icon::Icon;
use crate::state::{Msg, Overlay};

impl View<'_> {
    pub(super) fn top_bar(&self) -> Html {
        let send = self.send;
        let title = html! { <>{ span("", self.state.title()) }{ Icon::DOWN.html() }</> };
        let theme = if self.state.dark { Icon::SUN } else { Icon::MOON };
        html! {
            <header class="top">
                <div class="top-start"><h1 class="brand">{ "Offerlab" }</h1></div>
                { send.button("scenario", title, Msg::Open(Overlay::Gallery)) }
                { send.button("btn quiet wide-only", Icon::INFO.with(&format!("Mesos {}", commit())), Msg::Open(Overlay::About)) }
                { send.button("btn quiet wide-only", Icon::LINK.with("Share"), Msg::Open(Overlay::Share)) }
                { send.named_button("btn quiet icon wide-only", "Switch theme", theme.html(), Some(Msg::ToggleTheme)) }
                { send.named_button("btn quiet icon narrow-only", "Share and more", Icon::MORE.html(), Some(Msg::Open(Overlay::More))) }
            </header>
        }
    }
}

pub(super) fn commit() -> &'static str {
    &offerlab_model::MESOS_COMMIT[..9]
}
