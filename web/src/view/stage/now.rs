//! Why the last step went as it did, and what to do now.

use offerlab_explain::story::{Shape, Why, row};
use yew::prelude::*;

use crate::view::markup::{
    Attributes, bold, div, explained, external_link, group, heading, link, list, span, tag, text,
};
use crate::view::{Suggestion, View};

impl View<'_> {
    /// Unseen, it has nothing that takes the focus.
    pub(in crate::view) fn why(&self, why: &Why, is_unseen: bool) -> Html {
        let run = &self.state.run;
        // The callout has these words.
        let said = self.state.lead().map(|lead| lead.witness.why.as_str());
        let notes = run.notes().into_iter();
        let notes = notes.filter(|&(step, note)| step == run.position() && Some(note) != said);
        let source = why.source.as_ref().map(|source| {
            tag("span", "", &[external_link("Mesos source", &source.url)])
                .attr("title", source.function)
        });
        let step = span("unseen", &format!("Step {}. ", run.position()));
        let notes = notes.map(|(_, note)| tag("p", "note", &[bold("Note "), text(note)]));
        let words = div(
            "words",
            &[
                tag(
                    "p",
                    "",
                    &[step, if is_unseen { text(&why.text) } else { explained(&why.text) }],
                ),
                list(notes),
            ],
        )
        .attr("aria-live", "polite")
        .attr("aria-atomic", "true");
        let guide = link("In the guide", &["#guide/", why.topic.anchor()].concat());
        let notch =
            tag("i", "notch", &[]).attr("style", &format!("--x:{}", self.layout.x(why.actor)));
        div(
            if is_unseen { "unseen" } else { "why-row" },
            &[
                notch,
                group(
                    "why",
                    [
                        heading("Why"),
                        words,
                        list((!is_unseen).then(|| div("links wide-only", &[guide, list(source)]))),
                    ],
                ),
            ],
        )
    }

    pub(super) fn now(&self) -> Html {
        let of_lesson = self.state.attempt.as_ref().and_then(|it| self.lesson_advice(it));
        let (advice, detail) = of_lesson.unwrap_or_else(|| self.advice());
        div(
            "now",
            &[
                tag(
                    "p",
                    "",
                    &[
                        tag("b", "tag", &[text("Now")]),
                        bold(advice),
                        text(" "),
                        span("muted", &detail),
                    ],
                ),
                self.hold_buttons(),
            ],
        )
    }

    fn advice(&self) -> (&'static str, String) {
        let run = &self.state.run;
        let choices = self.chips.iter().filter(|chip| chip.behind.is_none()).count();
        let has_sent =
            run.history().iter().skip(1).any(|moment| {
                !matches!(moment.step, Some(offerlab_scenario::Step::Message { .. }))
            });
        match (&self.suggestion, self.chips.len()) {
            (Suggestion::PickStrategy, _) => {
                ("Pick a strategy.", "The search needs a scheduler to check.".to_owned())
            }
            (Suggestion::Search, _) => {
                ("Start the search.", "It tries every ordering from here.".to_owned())
            }
            (Suggestion::Replay, _) => {
                ("The search found this run.", "Replay it, or step through it.".to_owned())
            }
            (Suggestion::Step, _) => ("Press Step.", self.next_in_run().unwrap_or_default()),
            (Suggestion::Send, _) if self.draft.is_recorded || !has_sent => {
                ("Send the ACCEPT.", "It is ready in the builder.".to_owned())
            }
            (Suggestion::Send, 0) => (
                "Nothing is in flight.",
                "Send another ACCEPT, or go back and add a fault.".to_owned(),
            ),
            (Suggestion::Take(step), _) if self.is_wait(step) => (
                "Continue what waits on the agent.",
                if self.waiters.len() > 1 { "The order is yours." } else { "" }.to_owned(),
            ),
            (_, 0) => ("Nothing is in flight.", String::new()),
            (_, 1) => ("Deliver the message.", "Or drop it, or add a fault first.".to_owned()),
            (_, all) if choices == 1 => (
                "Deliver a message.",
                format!("{all} are in flight. They arrive in order, or not at all."),
            ),
            (_, all) => {
                ("Deliver a message.", format!("{all} are in flight, and the order matters."))
            }
        }
    }

    fn next_in_run(&self) -> Option<String> {
        let run = &self.state.run;
        let next = row(run.branch().moments().get(..run.position() + 2)?);
        Some(match next.shape {
            Shape::Arrow { label, lost, .. } => {
                format!("Next in this run, {label} is {}.", if lost { "lost" } else { "delivered" })
            }
            Shape::Act { label } | Shape::Fault { label } => {
                format!("Next in this run, at {}: {label}.", next.actor)
            }
        })
    }
}
