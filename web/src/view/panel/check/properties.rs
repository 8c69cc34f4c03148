//! Which properties to check, and the user's own.

use offerlab_scenario::plan::{Mode, Property};
use yew::prelude::*;

use super::{edit, part};
use crate::state::{PlanEdit, chosen_properties};
use crate::view::View;
use crate::view::controls::{Input, on_text};
use crate::view::icon::Icon;
use crate::view::markup::{
    Attributes, code, div, group, list, notice, paragraph, quoted, span, tag, text,
};

const EXAMPLES: &str =
    "A condition as in `expect`: `task * TASK_DROPPED`, or `quiet and not agreement`.";

impl View<'_> {
    pub(super) fn property_choices(&self) -> Html {
        let chosen = chosen_properties(self.state.subject().plan());
        let boxes = |properties: &[Property]| {
            let one = |&property: &Property| {
                let toggle = edit(PlanEdit::Toggle(property));
                self.send.checkbox(property.title(), chosen.contains(&property), toggle)
            };
            group("checks", properties.iter().map(one))
        };
        let apart = "Of Mesos. Until you change a box, they are all checked and listed apart.";
        let content = [
            boxes(Property::OF_SCHEDULER),
            paragraph("muted small advice", apart),
            boxes(Property::OF_MESOS),
        ];
        part("Properties that count", "", Html::default(), &content)
    }

    pub(super) fn own_properties(&self) -> Html {
        let (send, form, plan) =
            (self.send, &self.state.checking.form, self.state.subject().plan());
        let claims = plan.claims.iter().enumerate().map(|(index, claim)| {
            let remove = edit(PlanEdit::RemoveClaim(index));
            let remove = send.icon_button(Icon::CLOSE, &format!("Remove {}", claim.text), remove);
            let words = [span("muted", claim.mode.title()), text(" "), code(&claim.text)];
            div("row", &[tag("p", "grow", &words), remove])
        });
        let mode = form.mode.unwrap_or(Mode::Never);
        let modes =
            Mode::ALL.iter().map(|&one| (one.title().to_owned(), edit(PlanEdit::Mode(one))));
        let selected = Mode::ALL.iter().position(|&one| one == mode);
        let mode =
            send.select("field", "Kind of property", text(mode.title()), modes.collect(), selected);
        let input = Input {
            class: "id",
            name: "Condition",
            value: &form.claim,
            placeholder: "condition",
            is_faulty: form.error.is_some(),
        };
        let input = send.input(input, on_text(|text| edit(PlanEdit::Claim(text))));
        let onsubmit = send.0.reform(|event: SubmitEvent| {
            event.prevent_default();
            edit(PlanEdit::AddClaim)
        });
        let fields = [mode, input, tag("button", "btn", &[text("Add")])];
        let error = form.error.iter().map(|error| notice("Not added:", error, Html::default()));
        let endings = edit(PlanEdit::Endings(!plan.endings));
        let content = [
            list(claims),
            html! { <form class="row claim" {onsubmit}>{ list(fields) }</form> },
            group("boxed", error).attr("role", "alert"),
            tag("p", "muted small", &[quoted(EXAMPLES)]),
            send.checkbox("List every way the ACCEPT can end", plan.endings, endings),
        ];
        part("Your own properties", "", Html::default(), &[div("settings", &content)])
    }
}
