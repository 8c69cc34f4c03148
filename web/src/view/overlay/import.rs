//! The Import dialog: the box, and the button that loads what was read.

mod files;
mod reading;

use yew::prelude::*;

use crate::state::{ImportMsg, Msg};
use crate::view::View;
use crate::view::controls::{Input, on_text};
use crate::view::markup::{Attributes, bold, div, fragment, list, paragraph, span, tag, text};

const PRIVACY: &str = "Your paste stays in this browser. Only the scenario made from it goes into \
                       the address: ids, roles, principals and reservation labels, and no \
                       command, environment or credentials.";

fn examples() -> [(&'static str, &'static str); 2] {
    [
        ("An ACCEPT whose task does not fit", include_str!("../../../pastes/accept.json")),
        ("An operator's curl command", include_str!("../../../pastes/reserve.txt")),
    ]
}

impl View<'_> {
    #[inline(never)]
    pub(super) fn import_dialog(&self) -> Html {
        let form = &self.state.importing;
        let field = |label, value, message: fn(String) -> ImportMsg| {
            let input = Input { value, placeholder: "from the paste", ..Input::default() };
            self.send.labelled(label, input, on_text(move |text| Msg::Import(message(text))))
        };
        let scheduler = [
            paragraph("muted small", "The scheduler, if the paste does not say (optional)"),
            field("Role", &form.role, ImportMsg::Role),
            field("Principal", &form.principal, ImportMsg::Principal),
        ];
        let source = [self.paste_box(), self.file_chooser(), div("settings", &scheduler)];
        let result = match &form.reading {
            _ if form.is_empty() => self.invitation(),
            Some(reading) => self.reading(reading),
            None => paragraph("muted", "Reading…"),
        };
        let result = tag("section", "reading", &[result])
            .attr("aria-label", "What was read")
            .attr("tabindex", "0")
            .attr("aria-busy", if self.state.is_asking && !form.is_empty() { "true" } else { "" });
        let status = form.reading.as_ref().filter(|_| !form.is_empty()).map(reading::headline);
        let brief = form.reading.as_ref().and_then(reading::judgement_in_brief);
        let foot = [list(brief), paragraph("muted small", PRIVACY)];
        self.drop_zone(fragment(&[
            div("paste-side", &source),
            result,
            paragraph("unseen", &status.unwrap_or_default()).attr("role", "status"),
            div("import-foot", &[div("grow", &foot), self.load_button()]),
        ]))
    }

    fn paste_box(&self) -> Html {
        let form = &self.state.importing;
        let reading = form.reading.as_ref().and_then(|reading| reading.as_ref().ok());
        let Some(attachment) = &form.attachment else {
            let is_faulty =
                reading.is_some_and(|it| !form.is_empty() && it.part("fault").is_some());
            let oninput = self.send.typing(on_text(|text| Msg::Import(ImportMsg::Type(text))));
            // Browsers keep a field's text for Back, and may send it away to check its spelling.
            return html! {
                <textarea id="paste" class="field" aria-label="Paste" value={form.text.clone()}
                    placeholder="Paste here, or drop a file" aria-invalid={is_faulty.then_some("true")}
                    autocomplete="off" autocapitalize="off" spellcheck="false" {oninput} onpaste={self.long_paste()} />
            };
        };
        let edit = reading.and_then(|it| it.get("text").as_string()).map(|text| {
            self.send.button("btn sm", "Edit as text", Msg::Import(ImportMsg::Fill(text)))
        });
        let remove = self.send.button("btn sm", "Remove", Msg::Import(ImportMsg::Attach(None)));
        let size = format!("{} kB", attachment.bytes.div_ceil(1000));
        div(
            "attachment",
            &[bold(&attachment.name), span("muted", &size), div("row", &[remove, list(edit)])],
        )
    }

    fn invitation(&self) -> Html {
        let forms = [
            "A v1 call, event or offer as JSON, bare or inside a curl command or an HTTP request",
            "Protobuf text or a Python repr, as a scheduler logs it",
            "Lines of the master's log",
            "A --resources string, or the answer of /slaves or /state",
            "An Offerlab scenario or link",
        ];
        let examples = examples().map(|(label, paste)| {
            self.send.button("btn sm", label, Msg::Import(ImportMsg::Fill(paste.to_owned())))
        });
        fragment(&[
            paragraph("lead", "Paste what you have, and see what Mesos would make of it."),
            tag("ul", "bullets", &forms.map(|form| tag("li", "", &[text(form)]))),
            paragraph("muted", "Or try an example:"),
            div("calls", &examples),
        ])
    }

    fn load_button(&self) -> Html {
        let reading = self.state.importing.reading.as_ref().filter(|_| !self.state.is_asking);
        match reading.and_then(|it| it.as_ref().ok()?.get("fragment").as_string()) {
            Some(href) => {
                html! { <a class="btn next" {href} onclick={self.send.click(Msg::Close)}>{ "Load" }</a> }
            }
            None => {
                let load = self.state.scenario_to_load().map(|_| Msg::Import(ImportMsg::Load));
                self.send.named_button("btn next", "", "Load".into(), load)
            }
        }
    }
}
