//! The link to this run, and the author's words that go with it.

use offerlab_scenario::link;
use yew::prelude::*;

use crate::browser;
use crate::state::{Effect, Msg, Overlay, Words};
use crate::view::View;
use crate::view::controls::{Input, on_text};
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, count, div, fragment, group, notice, paragraph, section, span, tag,
};

/// Discord cuts messages here.
const CHAT_LIMIT: usize = 2000;

impl View<'_> {
    pub(super) fn share(&self) -> Html {
        let run = &self.state.run;
        let url = browser::address() + &self.state.playground_address(link::encode(&run.text()));
        let (icon, label) = if self.state.copied == Some(true) {
            (Icon::CHECK, "Copied")
        } else {
            (Icon::LINK, "Copy link")
        };
        let warnings = [
            browser::is_loopback().then_some((
                "Nobody else can open this address.",
                "It points at your own machine. Send the part from # on, which any copy of Offerlab opens.",
            )),
            (url.len() > CHAT_LIMIT).then_some(("This link is long.", "Some chat programs cut it at 2,000 characters. The scenario's text is safer there.")),
            (self.state.copied == Some(false)).then_some(("The browser would not copy it.", "Select the link, and copy it yourself.")),
        ];
        let contents = format!(
            "It holds the cluster and {}, and opens branch {} at step {}.",
            count(run.branch().len(), "step"),
            run.branch().name,
            run.position()
        );
        let description = self.words(Words::Description, run.description());
        let copy =
            self.send.button("btn next", icon.with(label), Msg::Do(Effect::Copy(url.clone())));
        let warnings = warnings
            .into_iter()
            .flatten()
            .map(|(headline, text)| notice(headline, text, Html::default()));
        let export = self.send.button("btn sm", "Export or embed", Msg::Open(Overlay::Export));
        let oninput = self.send.typing(on_text(|text| Msg::Write(Words::Description, text)));
        let link =
            html! { <input class="field url" aria-label="Link" readonly=true value={url} /> };
        let description =
            html! { <textarea class="field" rows="3" value={description} {oninput} /> };
        fragment(&[
            div("row", &[copy, link]),
            div("row", &[paragraph("muted small grow", &contents), export]),
            group("boxed", warnings).attr("role", "status"),
            self.words_field("Title", Words::Title, run.title().unwrap_or_default().to_owned()),
            tag("label", "setting", &[span("", "Description"), description]),
            section("Notes on steps", "to add one elsewhere, go to that step", self.note_fields()),
        ])
    }

    /// What is being typed, in place of the tidied text that the run keeps.
    fn words(&self, words: Words, stored: String) -> String {
        self.state
            .writing
            .clone()
            .filter(|(field, _)| *field == words)
            .map_or(stored, |(_, typed)| typed)
    }

    fn words_field(&self, label: &str, words: Words, stored: String) -> Html {
        let input = Input { value: &self.words(words, stored), ..Input::default() };
        self.send.labelled(label, input, on_text(move |text| Msg::Write(words, text)))
    }

    fn note_fields(&self) -> Html {
        let (run, notes) = (&self.state.run, self.state.run.notes());
        let emptied = self.state.writing.iter().filter_map(|(words, _)| {
            if let Words::Note(step) = words { Some(*step) } else { None }
        });
        let mut steps: Vec<_> =
            notes.iter().map(|(step, _)| *step).chain(emptied).chain([run.position()]).collect();
        tiny_sort::unstable::sort(&mut steps);
        steps.dedup();
        group(
            "settings",
            steps.into_iter().map(|step| {
                let texts: Vec<_> =
                    notes.iter().filter(|(at, _)| *at == step).map(|(_, text)| *text).collect();
                self.words_field(&format!("Step {step}"), Words::Note(step), texts.join(" "))
            }),
        )
    }
}
