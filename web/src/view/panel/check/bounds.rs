//! The fault budget, and the other limits of a search.

use offerlab_scenario::limits;
use offerlab_scenario::plan::FaultKind;
use yew::prelude::*;

use super::{edit, part};
use crate::state::{PlanEdit, Setting};
use crate::view::View;
use crate::view::controls::{Input, on_text};
use crate::view::icon::Icon;
use crate::view::markup::{Attributes, div, fragment, group, list, paragraph, span, tag, text};

const COMMON: [FaultKind; 3] = [FaultKind::Lost, FaultKind::Restart, FaultKind::Provider];

const ADDING_UP: &str = "The numbers add up. “Any kind” includes restarts and every other fault \
                         but a deliberate removal.";

fn name(kind: FaultKind) -> &'static str {
    match kind {
        FaultKind::Lost => "Lost messages",
        FaultKind::Late => "Late messages",
        FaultKind::Link => "Broken connections",
        FaultKind::Restart => "Restarts",
        FaultKind::Provider => "Provider faults",
        FaultKind::Capacity => "Provider updates",
        FaultKind::Disk => "Disk faults",
        FaultKind::Task => "Tasks that end",
        FaultKind::Timer => "Early timers",
        FaultKind::Operator => "Deliberate removals",
        FaultKind::Quirk => "Provider quirks",
    }
}

impl View<'_> {
    pub(super) fn budget(&self) -> Html {
        let (plan, is_expanded) =
            (self.state.subject().plan(), self.state.checking.form.is_expanded);
        let allowances = plan.allowances();
        let mut rows = vec![Vec::new()];
        rows.extend(COMMON.map(|kind| vec![kind]));
        let others = FaultKind::ALL.iter().filter(|_| is_expanded).map(|&kind| vec![kind]);
        // What the scenario allows is never hidden.
        for kinds in others.chain(allowances.iter().map(|one| one.kinds.clone())) {
            if !rows.contains(&kinds) {
                rows.push(kinds);
            }
        }
        let steppers = rows.iter().map(|kinds| {
            let names: Vec<_> = kinds.iter().map(|&kind| name(kind)).collect();
            let label = if names.is_empty() { "Any kind".to_owned() } else { names.join(" or ") };
            let count =
                allowances.iter().find(|one| one.kinds == *kinds).map_or(0, |one| one.count);
            self.stepper(&label, count, &|count| PlanEdit::Faults(kinds.clone(), count))
        });
        let retries = is_expanded
            .then(|| self.stepper("Retries with a new id", plan.retries(), &PlanEdit::Retries));
        let label = if is_expanded { "Less" } else { "Change" };
        let more = self.send.button("link small push", label, edit(PlanEdit::ToggleExpanded));
        let more = more.attr("aria-expanded", if is_expanded { "true" } else { "false" });
        let steppers = group("steppers", steppers.chain(retries));
        let total: usize = allowances.iter().map(|one| usize::from(one.count)).sum();
        let about = paragraph("muted small advice", ADDING_UP);
        part("Fault budget", &format!("at most {total} in one run"), more, &[steppers, about])
    }

    fn stepper(&self, label: &str, count: u8, set: &dyn Fn(u8) -> PlanEdit) -> Html {
        let button = |word, icon: Icon, to: Option<u8>| {
            let name = format!("{label}: {word}");
            // Never disabled, which would take the keyboard's focus away.
            let message = edit(set(to.unwrap_or(count)));
            self.send
                .named_button("", &name, icon.small(), Some(message))
                .attr("aria-disabled", if to.is_none() { "true" } else { "" })
        };
        let parts = [
            button("fewer", Icon::MINUS, count.checked_sub(1)),
            tag("output", "", &[text(&count.to_string())]).attr("aria-label", label),
            button("more", Icon::PLUS, (count < limits::FAULTS).then(|| count + 1)),
        ];
        div("", &[span("muted small", label), div("stepper", &parts)])
    }

    /// What "Change" brings out below the budget.
    pub(super) fn choices(&self) -> Html {
        let is_random = self.state.checking.form.is_random;
        let random = is_random.then(|| {
            fragment(&[self.number("Runs", Setting::Runs), self.number("Seed", Setting::Seed)])
        });
        let label = "Make random runs, where a search is too big to finish";
        let effort = [
            self.number("Memory limit, MB", Setting::Megabytes),
            self.send.checkbox(label, is_random, edit(PlanEdit::ToggleRandom)),
            list(random),
        ];
        fragment(&[
            self.property_choices(),
            part("The search", "", Html::default(), &[div("settings", &effort)]),
        ])
    }

    fn number(&self, label: &str, setting: Setting) -> Html {
        let (value, number) = self.state.checking.form.setting(setting, self.state.width);
        let input = Input { value, is_faulty: number.is_none(), ..Input::default() };
        let (least, most) = setting.range();
        let error = number.is_none().then(|| {
            paragraph("warn small", &format!("Write a whole number from {least} to {most}."))
        });
        let on_text = on_text(move |text| edit(PlanEdit::Set(setting, text)));
        fragment(&[self.send.labelled(label, input, on_text), list(error)])
    }
}
