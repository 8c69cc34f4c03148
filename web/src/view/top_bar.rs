use yew::prelude::*;

use super::View;
use super::icon::Icon;
use super::markup::{Attributes, div, fragment, link, span, tag, text};
use crate::state::{CheckMsg, CompareMsg, Msg, Overlay};

impl View<'_> {
    /// Each mode returns to the run that was left in it.
    fn modes(&self) -> Html {
        let mode = |label, start: &str, is_current: bool| match is_current {
            true => span("", label).attr("aria-current", "page"),
            false => link(label, self.state.other_mode.as_deref().unwrap_or(start)),
        };
        let learning = self.state.attempt.is_some();
        let (playground, check) = match self.state.checking.is_on {
            true => (
                self.send.button("", "Playground", Msg::Check(CheckMsg::ToPlayground)),
                mode("Check", "", true),
            ),
            false => (mode("Playground", "#", !learning), link("Check", "#check")),
        };
        let guide = link("Guide", "#guide").attr("class", "wide-only");
        tag("nav", "modes", &[mode("Learn", "#learn", learning), playground, check, guide])
            .attr("aria-label", "Mode")
    }

    pub(super) fn top_bar(&self) -> Html {
        let send = self.send;
        let title = fragment(&[span("", self.state.title()), Icon::DOWN.html()]);
        let theme = if self.state.dark { Icon::SUN } else { Icon::MOON };
        let (about, more) = (Msg::Open(Overlay::About), Some(Msg::Open(Overlay::More)));
        let parts = [
            div("top-start", &[tag("h1", "brand", &[text("Offerlab")]), self.modes()]),
            send.button("scenario", title, Msg::Open(Overlay::Gallery)),
            send.button(
                "btn quiet wide-only",
                Icon::SWITCHES.with("Design"),
                Msg::Open(Overlay::Design),
            ),
            send.button(
                "btn quiet wide-only roomy-only",
                Icon::COLUMNS.with("Compare"),
                Msg::Compare(CompareMsg::Start),
            ),
            send.button(
                "btn quiet wide-only commit",
                Icon::INFO.with(&format!("Mesos {}", commit())),
                about,
            ),
            send.button(
                "btn quiet wide-only",
                Icon::IMPORT.with("Import"),
                Msg::Open(Overlay::Import),
            ),
            send.button(
                "btn quiet wide-only roomy-only",
                Icon::EXPORT.with("Export"),
                Msg::Open(Overlay::Export),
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
