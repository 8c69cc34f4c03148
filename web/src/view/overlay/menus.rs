use offerlab_explain::state::{menu, timers};
use offerlab_explain::story::{Shape, row};
use offerlab_model::{Actor, OperationType};
use offerlab_scenario::Step;
use yew::prelude::*;

use crate::draft::Edit;
use crate::route::Route;
use crate::state::{CheckMsg, CompareMsg, Msg, Overlay};
use crate::view::View;
use crate::view::markup::{count, div, fragment, group, heading, list, paragraph, span};

const MOST_TIMERS: usize = 30;
const MOST_NAMED: usize = 3;

impl View<'_> {
    pub(super) fn item(&self, label: &str, hint: &str, message: Msg) -> Html {
        let class = if matches!(&message, Msg::Act(step) if self.suggests(step)) {
            "item suggested"
        } else {
            "item"
        };
        self.send.button(class, fragment(&[span("", label), span("muted small", hint)]), message)
    }

    pub(super) fn fault_menu(&self, actor: Actor) -> Html {
        let items = menu(self.state.run.now(), actor);
        let groups = items.chunk_by(|a, b| a.group == b.group).map(|items| {
            let buttons = items
                .iter()
                .map(|item| self.item(&item.label, &item.hint, Msg::Act(item.step.clone())));
            fragment(&[heading(items[0].group), list(buttons)])
        });
        let empty = items
            .is_empty()
            .then(|| paragraph("muted", "Nothing can happen to it while it is not connected."));
        let holds = matches!(actor, Actor::Agent(_)).then(|| {
            let holds = self.wait_holds().into_iter().map(|(_, label, step)| {
                let hint = match step {
                    Step::Hold(_) => "Each wait on an agent becomes a step of its own.",
                    _ => "They pass their waits by themselves again.",
                };
                self.item(&label, hint, Msg::Act(step))
            });
            fragment(&[heading("Waits"), list(holds)])
        });
        div("items", &[list(groups), list(empty), list(holds)])
    }

    pub(super) fn timer_menu(&self) -> Html {
        let timers = timers(self.state.run.now());
        let advice = if timers.is_empty() {
            "No timer is running, so waiting would change nothing."
        } else {
            "Only timers move the clock. Jump to one:"
        };
        // Timers that fall due together are one jump.
        let items = timers.chunk_by(|a, b| a.step == b.step).take(MOST_TIMERS).map(|due| {
            let labels: Vec<_> = due.iter().map(|timer| timer.label.as_str()).collect();
            let hint = match labels.len() {
                ..=MOST_NAMED => labels.join("; "),
                all => format!("{}, and {} more", labels[0], all - 1),
            };
            self.item(&format!("In {}", due[0].after), &hint, Msg::Act(due[0].step.clone()))
        });
        group("items", [paragraph("muted", advice)].into_iter().chain(items))
    }

    pub(super) fn branch_menu(&self) -> Html {
        let run = &self.state.run;
        let items = run.branches().iter().enumerate().map(|(index, branch)| {
            let first =
                branch.moments().get(..branch.start() + 2).filter(|_| branch.origin.is_some()).map(
                    |history| match row(history).shape {
                        Shape::Arrow { label, lost: true, .. } => format!(": {label} is lost"),
                        Shape::Arrow { label, .. }
                        | Shape::Act { label }
                        | Shape::Fault { label } => format!(": {label}"),
                    },
                );
            let origin = branch.origin.map(|(parent, step)| {
                format!(", leaves {} after step {step}", run.branches()[parent].name)
            });
            let label = format!(
                "Branch {}{}",
                branch.name,
                if index == run.branch_index() { " (shown)" } else { "" }
            );
            let hint = format!(
                "{}{}{}",
                count(branch.len(), "step"),
                origin.unwrap_or_default(),
                first.unwrap_or_default()
            );
            self.item(&label, &hint, Msg::GoToBranch(index))
        });
        group(
            "items",
            items.chain([paragraph(
                "muted small",
                "Go back and act differently to start a branch. Nothing is lost.",
            )]),
        )
    }

    pub(super) fn operation_menu(&self) -> Html {
        let kinds =
            self.draft.sources.first().map_or(&[][..], |source| source.operation_types()).iter();
        group(
            "items",
            kinds.map(|&kind| {
                self.item(kind.as_str(), purpose(kind), Msg::EditDraft(Edit::Add(kind)))
            }),
        )
    }

    pub(super) fn more_menu(&self) -> Html {
        div(
            "items",
            &[
                self.item("Share", "", Msg::Open(Overlay::Share)),
                self.item("Import", "", Msg::Open(Overlay::Import)),
                self.item("Export", "", Msg::Open(Overlay::Export)),
                self.item("Check", "", Msg::Check(CheckMsg::Enter)),
                self.item("Guide", "", Msg::Navigate(Route::Guide(String::new()))),
                self.item("Design", "", Msg::Open(Overlay::Design)),
                self.item("Compare", "", Msg::Compare(CompareMsg::Start)),
                self.item("Branches", "", Msg::Open(Overlay::Branches)),
                self.item("Switch theme", "", Msg::ToggleTheme),
                self.item("What Offerlab models", "", Msg::Open(Overlay::About)),
            ],
        )
    }
}

fn purpose(kind: OperationType) -> &'static str {
    match kind {
        OperationType::Reserve => "Set resources aside for a role",
        OperationType::Unreserve => "Give a reservation up",
        OperationType::Create => "Make a persistent volume on reserved disk",
        OperationType::Destroy => "Delete a persistent volume",
        OperationType::GrowVolume => "Add reserved disk to a volume",
        OperationType::ShrinkVolume => "Take disk out of a volume",
        OperationType::CreateDisk => "Have a provider make a disk from RAW space",
        OperationType::DestroyDisk => "Have a provider take a disk back",
        OperationType::Launch => "Start a task",
        OperationType::LaunchGroup => "Start several tasks, all or none",
    }
}
