//! The scenario's text, in step with the clicks.

use offerlab_scenario::{Check, Diagnostic};
use yew::prelude::*;

use crate::state::{Effect, Msg};
use crate::view::View;
use crate::view::controls::{OnText, on_text};
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, code, count, div, fragment, group, notice, paragraph, span, tag, text,
};

const MOST_CHECKS: usize = 50;

impl View<'_> {
    pub(super) fn text_editor(&self) -> Html {
        let (run, typed) = (&self.state.run, self.state.typed.as_ref());
        let source = typed.map_or_else(|| run.text(), |typed| typed.text.clone());
        let errors = typed.map_or(&[][..], |typed| &typed.errors);
        let faults: Vec<_> =
            if errors.is_empty() { run.problems().collect() } else { errors.iter().collect() };
        let discard = (!errors.is_empty()).then(|| {
            let state = match typed.is_some_and(|typed| typed.is_behind) {
 true => "Your latest clicks are not in this text. Once it is correct it replaces the run, and the browser's Back returns to them.",
 false => "The last good run stays on screen.", };
let button = self.send.button("btn sm", "Discard my edits", Msg::DiscardTyping);
            div(
                "row",
                &[paragraph("muted small grow", state), button],
            )
        });
        let findings = [
            group("boxed", faults.iter().map(|fault| self.diagnostic(fault))),
            discard.unwrap_or_else(|| self.checks()),
        ];
        fragment(&[
            self.editor("Scenario text", &source, &faults, on_text(Msg::Type)),
            div("findings", &findings).attr("role", "status"),
        ])
    }

    /// A text area with line numbers, and each fault marked in place.
    pub(super) fn editor(
        &self,
        name: &'static str,
        source: &str,
        faults: &[&Diagnostic],
        on_text: OnText,
    ) -> Html {
        let lines = source.split('\n').count();
        let width = source.lines().map(str::len).max().unwrap_or(0);
        let numbers: String = (1..=lines).map(|line| format!("{line}\n")).collect();
        let marks = faults.iter().map(|fault| {
            tag("i", "fault-mark", &[]).attr(
                "style",
                &format!(
                    "--line:{};--column:{};--length:{}",
                    fault.line,
                    fault.column,
                    fault.length.max(1)
                ),
            )
        });
        let area = html! {
            <textarea id="text" aria-label={name} value={source.to_owned()} wrap="off" spellcheck="false" autocapitalize="off"
                aria-invalid={(!faults.is_empty()).then_some("true")} oninput={self.send.typing(on_text)} />
        };
        let sheet = div("sheet", &[group("", marks), area])
            .attr("style", &format!("--lines:{lines};--width:{width}"));
        div("editor", &[tag("pre", "", &[text(&numbers)]).attr("aria-hidden", "true"), sheet])
    }

    pub(super) fn diagnostic(
        &self,
        Diagnostic { line, column, length, message, help }: &Diagnostic,
    ) -> Html {
        let select = Msg::Do(Effect::SelectText {
            area: "#text",
            line: *line,
            column: *column,
            length: *length,
        });
        notice(
            &format!("Line {line}, column {column}:"),
            &format!("{message}. {help} "),
            self.send.button("link", "Go there", select),
        )
    }

    fn checks(&self) -> Html {
        let all: Vec<_> =
            self.state.run.branches().iter().flat_map(|branch| &branch.checks).collect();
        let failed: Vec<_> = all.iter().filter(|check| check.failure.is_some()).collect();
        let failure = |Check { text, failure, .. }: &Check| {
            tag(
                "p",
                "small",
                &[
                    code(text),
                    span("warn", &format!(" fails: {}.", failure.as_deref().unwrap_or_default())),
                ],
            )
        };
        let summary = (!all.is_empty()).then(|| {
            let icon = if failed.is_empty() { Icon::CHECK } else { Icon::WARN };
            div(
                "row",
                &[icon.with(&format!(
                    "{} of {} met",
                    all.len() - failed.len(),
                    count(all.len(), "expectation")
                ))],
            )
        });
        group(
            "settings",
            summary
                .into_iter()
                .chain(failed.into_iter().take(MOST_CHECKS).map(|check| failure(check))),
        )
    }
}
