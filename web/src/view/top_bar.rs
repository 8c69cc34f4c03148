use yew::prelude::*;

use super::View;
use super::icon::Icon;
use super::markup::{div, fragment, span, tag, text};
use crate::state::{Msg, Overlay};

impl View<'_> {
    pub(super) fn top_bar(&self) -> Html {
        let send = self.send;
        let title = fragment(&[span("", self.state.title()), Icon::DOWN.html()]);
        let theme = if self.state.dark { Icon::SUN } else { Icon::MOON };
        let (about, more) = (Msg::Open(Overlay::About), Some(Msg::Open(Overlay::More)));
        let parts = [
            div("top-start", &[tag("h1", "brand", &[text("Offerlab")])]),
            send.button("scenario", title, Msg::Open(Overlay::Gallery)),
            send.button(
                "btn quiet wide-only",
                Icon::INFO.with(&format!("Mesos {}", commit())),
                about,
            ),
            send.button("btn quiet wide-only", Icon::LINK.with("Share"), Msg::Open(Overlay::Share)),
            send.named_button(
                "btn quiet icon wide-only",
                "Switch theme",
                theme.html(),
                Some(Msg::ToggleTheme),
            ),
            send.named_button(
                "btn quiet icon narrow-only",
                "Share and more",
                Icon::MORE.html(),
                more,
            ),
        ];
        tag("header", "top", &parts)
    }
}

pub(super) fn commit() -> &'static str {
    &offerlab_model::MESOS_COMMIT[..9]
}
