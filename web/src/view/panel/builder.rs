//! The ACCEPT builder, with its live preview.

use std::rc::Rc;

use offerlab_explain::state::false_part;
use offerlab_explain::story::{Notice, OperationPreview, preview};
use offerlab_resources::Resources;
use offerlab_scenario::{CallSpec, Moment, Step};
use yew::prelude::*;

use crate::draft::{Edit, Source, Standing};
use crate::state::{Msg, Overlay};
use crate::view::controls::{Input, on_text};
use crate::view::icon::Icon;
use crate::view::markup::{
    code, div, fragment, group, list, notice, paragraph, section, span, tag, text,
};
use crate::view::{Suggestion, View};

const MOST_OTHER_OFFERS: usize = 6;

impl View<'_> {
    /// The panel's body and its foot.
    pub(super) fn builder(&self) -> (Html, Option<Html>) {
        let sources = Source::all(&self.state.run);
        let Some(source) = self.draft.sources.first() else {
            let advice = "The form returns when an offer reaches a scheduler. Until then you can choose an old offer, to see what Mesos makes of it.";
            return (
                section(
                    "Offer",
                    "",
                    fragment(&[
                        self.source_select(&sources),
                        paragraph("muted advice", advice),
                        self.redo_button(),
                    ]),
                ),
                None,
            );
        };
        let (warning, previews) = self.previews();
        let grid = self.grid(source, &previews);
        let mut left = self.draft.offered();
        let offer = fragment(&[
            self.source_select(&sources),
            div("offer", &[grid.amounts(&left, None, &self.false_resources())]),
            self.other_offers(&sources),
            group("boxed", warning.map(|warning| self.warning(&warning, Html::default()))),
        ]);
        let operations = self.draft.operations.iter().enumerate().map(|(index, operation)| {
            let preview = previews.get(index);
            let before = std::mem::replace(
                &mut left,
                preview.map(|preview| preview.left.clone()).unwrap_or_default(),
            );
            self.operation(&grid, index, operation, preview.map(|preview| (&before, preview)))
        });
        let add = self.send.button(
            "btn add",
            Icon::PLUS.with("Add operation"),
            Msg::Open(Overlay::AddOperation),
        );
        let reset = self
            .draft
            .is_edited
            .then(|| self.send.button("link small", "Reset the form", Msg::ResetDraft));
        let operations = fragment(&[tag("ol", "ops", &[list(operations)]), add]);
        let is_operator = source.standing == Standing::Operator;
        let json = (!is_operator)
            .then(|| self.send.button("link small", "View as JSON", Msg::Open(Overlay::DraftJson)));
        let body = fragment(&[
            div(
                "titled",
                &[section(if is_operator { "Agent" } else { "Offer" }, "", offer), list(json)],
            ),
            section("Operations", "run in order, with no undo", operations),
            list((!is_operator).then(|| self.filter_field())),
            group("", reset),
        ]);
        (body, Some(self.builder_foot(is_operator)))
    }

    fn redo_button(&self) -> Html {
        let is_accept = |moment: &Rc<Moment>| {
            matches!(moment.step, Some(Step::Call { call: CallSpec::Accept { .. }, .. }))
        };
        let sent = self.state.run.history().iter().rposition(is_accept);
        group(
            "advice",
            sent.map(|step| {
                self.send.button(
                    "btn",
                    Icon::BACK.with("Go back and change the ACCEPT"),
                    Msg::GoTo(step - 1),
                )
            }),
        )
    }

    /// The engine's verdict on the whole call and on each operation, while every field can be read.
    fn previews(&self) -> (Option<Notice>, Vec<OperationPreview>) {
        let run = &self.state.run;
        let recorded = run.next_step().filter(|_| self.draft.is_recorded);
        let (mut call, mut operations, mut history) = (None, Vec::new(), None::<Vec<_>>);
        let steps =
            recorded.map_or_else(|| self.draft.steps().unwrap_or_default(), |step| vec![step]);
        for (index, step) in steps.iter().enumerate() {
            match preview(history.as_deref().unwrap_or(run.history()), step) {
                Ok(preview) => {
                    call = call.or(preview.call);
                    operations.extend(preview.operations);
                }
                Err(obstacle) => {
                    let (headline, text) =
                        ("This cannot be sent now:".to_owned(), format!("{}.", obstacle.message));
                    return (
                        Some(Notice {
                            headline,
                            text,
                            hindsight: false,
                            culprit: None,
                            mixes_owners: false,
                        }),
                        operations,
                    );
                }
            }
            // An operator's calls are separate steps, each of which sees the one before.
            if index + 1 < steps.len() {
                let history = history.get_or_insert_with(|| run.history().to_vec());
                history.extend(Moment::after(history, step).map(Into::into));
            }
        }
        (call, operations)
    }

    fn false_resources(&self) -> Resources {
        let offers = self.draft.sources.iter().filter_map(|source| source.offer.as_ref());
        offers.fold(Resources::new(), |sum, (_, offer)| {
            &sum + &false_part(self.state.run.history(), offer)
        })
    }

    pub(super) fn warning(&self, warning: &Notice, action: Html) -> Html {
        let hindsight =
            if warning.hindsight { " A real scheduler could not know this yet." } else { "" };
        notice(&warning.headline, &format!("{}{hindsight}", warning.text), action)
    }

    fn describe(&self, source: &Source) -> (&'static str, String) {
        let Some((name, offer)) = &source.offer else {
            return ("operator", format!("on agent {}, with no offer", source.agent));
        };
        let to = if self.state.run.cluster().frameworks.len() > 1 {
            format!("to {} ", offer.framework)
        } else {
            String::new()
        };
        let stale = if source.standing == Standing::Stale { "(stale) " } else { "" };
        (name.as_str(), format!("{stale}{to}on agent {}, for role {}", offer.agent, offer.role))
    }

    fn source_select(&self, sources: &[Source]) -> Html {
        let chosen = self.draft.sources.first();
        let (name, words) =
            chosen.map_or(("", "None in hand".to_owned()), |source| self.describe(source));
        let options = sources.iter().map(|source| {
            let (name, words) = self.describe(source);
            (format!("{name} {words}"), Msg::EditDraft(Edit::Use(source.clone())))
        });
        let selected =
            sources.iter().position(|source| chosen.is_some_and(|chosen| chosen.is(source)));
        self.send.select(
            "field",
            "Offer",
            fragment(&[code(name), span("muted", &words)]),
            options.collect(),
            selected,
        )
    }

    /// Several offers can go into one call.
    fn other_offers(&self, sources: &[Source]) -> Html {
        let Some(first) = self.draft.sources.first().filter(|first| first.offer.is_some()) else {
            return Html::default();
        };
        let is_added = |source: &Source| self.draft.sources.iter().any(|own| own.is(source));
        let others = sources.iter().filter(|source| {
            !source.is(first)
                && source.framework() == first.framework()
                && (source.standing == Standing::Held || is_added(source))
        });
        group(
            "checks",
            others.take(MOST_OTHER_OFFERS).map(|source| {
                let label = format!(
                    "Add {} on {}: {}",
                    self.describe(source).0,
                    source.agent,
                    offerlab_explain::amount::summary(&source.resources)
                );
                self.send.checkbox(
                    &label,
                    is_added(source),
                    Msg::EditDraft(Edit::Toggle(source.clone())),
                )
            }),
        )
    }

    fn filter_field(&self) -> Html {
        let error = self.draft.filter().err();
        let input = Input {
            class: "seconds",
            value: &self.draft.refuse,
            is_faulty: error.is_some(),
            ..Input::default()
        };
        let field = self.send.input(input, on_text(|text| Msg::EditDraft(Edit::Refuse(text))));
        div(
            "",
            &[
                tag(
                    "label",
                    "row muted",
                    &[text("Decline what is left for"), field, text("seconds")],
                ),
                list(error.map(|error| paragraph("warn small advice", &error))),
            ],
        )
    }

    fn builder_foot(&self, is_operator: bool) -> Html {
        let class =
            if self.suggestion == Suggestion::Send { "btn next grow" } else { "btn action grow" };
        let declines = self.suggests_call(&CallSpec::Decline { offers: Vec::new(), refuse: None });
        let decline = (!is_operator).then(|| {
            self.send.named_button(
                if declines { "btn next" } else { "btn" },
                "",
                "Decline offer".into(),
                self.draft.decline().map(Msg::Act),
            )
        });
        fragment(&[
            self.send.button(
                class,
                if is_operator { "Send as operator" } else { "Send ACCEPT" },
                Msg::Send,
            ),
            list(decline),
        ])
    }
}
