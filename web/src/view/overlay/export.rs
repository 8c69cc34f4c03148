//! The Export dialog, and the builder's View as JSON.

use offerlab_scenario::link;
use yew::prelude::*;

use crate::browser;
use crate::state::{Effect, ExportMsg, Format, Msg};
use crate::view::View;
use crate::view::embed::page_address;
use crate::view::icon::Icon;
use crate::view::markup::{Attributes, div, fragment, group, list, notice, paragraph, tag, text};
use crate::worker::Fields;

/// The preview stops after so many bytes. Copy and Download have them all.
const LONGEST_PREVIEW: usize = 100_000;

/// Each format's label, what it is, and how its file's name ends.
fn formats() -> [(Format, &'static str, &'static str, &'static str); 7] {
    [
        (Format::Accept, "ACCEPT as JSON", "The call in Mesos's v1 JSON.", "-accept.json"),
        (Format::Curl, "curl", "The call as a command for a shell.", "-accept.sh"),
        (
            Format::Events,
            "Events",
            "The v1 events that the scheduler receives, as JSON Lines for its own tests.",
            "-events.jsonl",
        ),
        (Format::Mermaid, "Mermaid", "The diagram as text, for Markdown.", ".mmd"),
        (Format::Svg, "SVG", "The diagram as a picture.", ".svg"),
        (
            Format::Scenario,
            "Scenario",
            "The whole scenario, for Import or the offerlab command.",
            ".offerlab",
        ),
        (Format::Iframe, "Embed", "A compact player of this run, for a page of your own.", ""),
    ]
}

impl View<'_> {
    #[inline(never)]
    pub(super) fn export_dialog(&self) -> Html {
        let chosen = self.state.exporting.format;
        let tabs = formats().map(|(format, label, ..)| {
            self.send.tab(label.into(), format == chosen, Msg::Export(ExportMsg::Format(format)))
        });
        let (.., about, ending) = formats()[chosen as usize];
        let body = match chosen {
            Format::Iframe => self.iframe(),
            _ => fragment(&[self.picker(), self.output(ending)]),
        };
        let tabs = div("choices", &tabs).attr("role", "group").attr("aria-label", "Format");
        let reach = match chosen {
            Format::Scenario | Format::Iframe => Html::default(),
            _ => self.reach(),
        };
        div("export", &[tabs, tag("p", "muted", &[text(about), reach]), body])
    }

    /// Says so if the run goes on after the cursor.
    fn reach(&self) -> Html {
        let (position, end) = (self.state.run.position(), self.state.run.branch().len());
        list((position < end).then(|| {
            let onward = self.send.button("link", "Go to the end", Msg::Export(ExportMsg::ToEnd));
            fragment(&[
                text(&format!(" It covers the run up to step {position} of {end}. ")),
                onward,
            ])
        }))
    }

    #[inline(never)]
    pub(super) fn draft_json(&self) -> Html {
        let about =
            "The call that Send ACCEPT would make, in Mesos's v1 JSON. It has not been sent.";
        div("export", &[paragraph("muted", about), self.output("-accept.json")])
    }

    fn picker(&self) -> Html {
        let Some(Ok(output)) = &self.state.exporting.output else { return Html::default() };
        let (choices, chosen) = (output.texts("choices"), output.number("chosen"));
        let Some(shown) = choices.get(chosen).map(|label| text(label)) else {
            return Html::default();
        };
        let options = choices.into_iter().enumerate();
        let options = options.map(|(at, label)| (label, Msg::Export(ExportMsg::Choose(at))));
        let is_events = self.state.exporting.format == Format::Events;
        let name = if is_events { "Which framework" } else { "Which ACCEPT" };
        self.send.select("field", name, shown, options.collect(), Some(chosen))
    }

    fn output(&self, ending: &str) -> Html {
        let message = |headline, words: &str| {
            group("boxed", [notice(headline, words, Html::default())]).attr("role", "alert")
        };
        match &self.state.exporting.output {
            None => paragraph("muted", "Writing…").attr("aria-busy", "true"),
            Some(Err(why)) => message("The export has failed.", why),
            Some(Ok(output)) => match output.get("text").as_string() {
                None => message("There is nothing to export.", &output.text("nothing")),
                Some(words) => self.written(output, words, ending),
            },
        }
    }

    fn written(&self, output: &Fields, words: String, ending: &str) -> Html {
        let shown = match output.get("picture").as_string() {
            Some(source) => {
                let picture = tag("img", "", &[]).attr("src", &source).attr("alt", "The diagram");
                preview("div", picture)
            }
            None if words.len() > LONGEST_PREVIEW => {
                let start = &words[..words.floor_char_boundary(LONGEST_PREVIEW)];
                preview("pre", text(&format!("{start}\n… Copy and Download have the rest.")))
            }
            None => preview("pre", text(&words)),
        };
        let download = tag("a", "btn", &[Icon::IMPORT.with("Download")])
            .attr("href", &output.text("file"))
            .attr("download", &(file_stem(self.state.title()) + ending));
        let shown = shown.attr("aria-busy", if self.state.is_asking { "true" } else { "" });
        fragment(&[shown, self.take_away(words, download)])
    }

    fn iframe(&self) -> Html {
        let source = format!("{}?embed{}", page_address(), link::encode(&self.state.run.text()));
        let snippet = format!(
            "<iframe src=\"{}\"\n  title=\"{}\"\n  width=\"800\" height=\"500\" loading=\"lazy\" \
             style=\"max-width: 100%; border: 0\"></iframe>\n",
            escaped(&source),
            escaped(self.state.title())
        );
        let local = browser::is_loopback().then(|| {
            let advice = "It points at your own machine. Put that of a public copy of Offerlab before `?embed`.";
            notice("Nobody else can open this address.", advice, Html::default())
        });
        let visit = tag("a", "btn", &[text("Try it in a new tab")])
            .attr("href", &source)
            .attr("target", "_blank");
        let step = format!("It opens at step {}, where you are now.", self.state.run.position());
        fragment(&[
            group("boxed", local),
            preview("pre", text(&snippet)).attr("data-wraps", "true"),
            self.take_away(snippet, fragment(&[visit, paragraph("muted small", &step)])),
        ])
    }

    fn take_away(&self, words: String, other: Html) -> Html {
        let status = match self.state.copied {
            Some(true) => Icon::CHECK.with("Copied"),
            Some(false) => text("The browser would not copy it. Select it, and copy it yourself."),
            None => Html::default(),
        };
        let copy = self.send.button("btn next", "Copy", Msg::Do(Effect::Copy(words)));
        div("row take-away", &[copy, other, div("row", &[status]).attr("role", "status")])
    }
}

fn preview(name: &'static str, content: Html) -> Html {
    let preview = tag(name, "preview", &[content]).attr("tabindex", "0");
    preview.attr("role", "region").attr("aria-label", "Preview")
}

/// For an attribute in double quotes.
fn escaped(words: &str) -> String {
    words.replace('&', "&amp;").replace('"', "&quot;").replace('<', "&lt;").replace('>', "&gt;")
}

fn file_stem(title: &str) -> String {
    let words = title.split(|letter: char| !letter.is_ascii_alphanumeric());
    let words: Vec<_> = words.filter(|word| !word.is_empty()).take(8).collect();
    if words.is_empty() { "scenario".to_owned() } else { words.join("-").to_ascii_lowercase() }
}
