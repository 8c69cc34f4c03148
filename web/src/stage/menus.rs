//! The menus of faults, timers and branches.

use offerlab_explain::count;
use offerlab_explain::state::{self, menu};
use offerlab_explain::story::{Shape, row};
use offerlab_model::Actor;
use offerlab_scenario::{Branch, Step};
use yew::prelude::*;

use super::popup::Inside;
use super::waits::holds;
use crate::run::Action;
use crate::ui::MenuItem;

const MOST_TIMERS: usize = 30;
const MOST_NAMED: usize = 3;

fn item(inside: &Inside, label: String, hint: String, step: Step) -> Html {
    let is_suggested = inside.suggestion.takes(&step);
    html! { <MenuItem {label} {hint} {is_suggested} onclick={inside.close_and(Action::Act(step))} /> }
}

pub(super) fn faults(inside: &Inside, actor: Actor) -> Html {
    let items = menu(inside.run.now(), actor);
    let groups = items.chunk_by(|a, b| a.group == b.group).map(|group| {
        let buttons = group.iter().cloned().map(|it| item(inside, it.label, it.hint, it.step));
        html! { <><h3>{ group[0].group }</h3>{ for buttons }</> }
    });
    let holds = holds(inside.run.now()).map(|(_, label, step)| {
        let hint = match step {
            Step::Hold(_) => "Each wait on an agent becomes a step of its own.",
            _ => "They pass their waits by themselves again.",
        };
        item(inside, label, hint.to_owned(), step)
    });
    html! {
        <div class="items">
            { for groups }
            if items.is_empty() {
                <p class="muted">{ "Nothing can happen to it while it is not connected." }</p>
            }
            if let Actor::Agent(_) = actor {
                <h3>{ "Waits" }</h3>
                { for holds }
            }
        </div>
    }
}

pub(super) fn timers(inside: &Inside) -> Html {
    let timers = state::timers(inside.run.now());
    let advice = match timers.is_empty() {
        true => "No timer is running, so waiting would change nothing.",
        false => "Only timers move the clock. Jump to one:",
    };
    // Timers that fall due together are one jump.
    let items = timers.chunk_by(|a, b| a.step == b.step).take(MOST_TIMERS).map(|due| {
        let labels: Vec<_> = due.iter().map(|timer| timer.label.as_str()).collect();
        let hint = match labels.len() {
            ..=MOST_NAMED => labels.join("; "),
            all => format!("{}, and {} more", labels[0], all - 1),
        };
        item(inside, format!("In {}", due[0].after), hint, due[0].step.clone())
    });
    html! { <div class="items"><p class="muted">{ advice }</p>{ for items }</div> }
}

pub(super) fn branches(inside: &Inside) -> Html {
    let run = inside.run;
    let items = run.branches().iter().enumerate().map(|(index, branch)| {
        let shown = if index == run.branch_index() { " (shown)" } else { "" };
        let origin = branch.origin.map_or(String::new(), |(parent, step)| {
            format!(", leaves {} after step {step}{}", run.branches()[parent].name, first_step(branch))
        });
        html! {
            <MenuItem label={format!("Branch {}{shown}", branch.name)} hint={count(branch.len(), "step") + &origin}
                onclick={inside.close_and(Action::GoToBranch { branch: index, step: usize::MAX })} />
        }
    });
    html! {
        <div class="items">
            { for items }
            <p class="muted small">{ "Go back and act differently to start a branch. Nothing is lost." }</p>
        </div>
    }
}

fn first_step(branch: &Branch) -> String {
    match branch.moments().get(..branch.start() + 2).map(|history| row(history).shape) {
        Some(Shape::Arrow { label, lost: true, .. }) => format!(": {label} is lost"),
        Some(Shape::Arrow { label, .. } | Shape::Act { label } | Shape::Fault { label }) => {
            format!(": {label}")
        }
        None => String::new(),
    }
}
