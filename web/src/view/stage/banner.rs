//! What the reader must know before looking at the run.

use yew::prelude::*;

use crate::state::{Banner, Msg, Panel};
use crate::view::View;
use crate::view::icon::Icon;
use crate::view::markup::{Attributes, count, div, fragment, list, paragraph, quoted, tag};

impl View<'_> {
    pub(in crate::view) fn banners(&self) -> Html {
        let (run, send) = (&self.state.run, self.send);
        let dismiss = send.icon_button(Icon::CLOSE, "Dismiss", Msg::DismissBanner);
        let banner = self.state.banner.as_ref().map(|banner| match banner {
            Banner::Error(text) | Banner::Skipped(text) => alert(text, dismiss),
            Banner::Introduction { seen } => {
                let length = || format!("This run has {}.", count(run.branch().len(), "step"));
                let text =
                    Some(run.description()).filter(|text| !text.is_empty()).unwrap_or_else(length);
                let watch = send.button(
                    "btn sm",
                    Icon::REPLAY.with("Watch from the start"),
                    Msg::WatchFromStart,
                );
                div(
                    if *seen { "banner seen" } else { "banner" },
                    &[paragraph("", &text), watch, dismiss],
                )
            }
        });
        let problem = run.problems().next().map(|problem| {
            let text = format!(
                "The run stops before line {} of its text: {}. {}",
                problem.line, problem.message, problem.help
            );
            alert(&text, send.button("btn sm", "Show the text", Msg::ShowPanel(Panel::Text)))
        });
        fragment(&[list(banner), list(problem)])
    }
}

fn alert(text: &str, button: Html) -> Html {
    div("banner bad", &[Icon::WARN.html(), tag("p", "", &[quoted(text)]), button])
        .attr("role", "alert")
}
