//! The fault budget.

use offerlab_scenario::limits;
use offerlab_scenario::plan::{FaultKind, Plan};
use yew::prelude::*;

use super::plan::{allow, changing};
use crate::run::use_dispatch;
use crate::ui::{Icon, Section};

const COMMON: [FaultKind; 3] = [FaultKind::Lost, FaultKind::Restart, FaultKind::Provider];
const ADDING_UP: &str = "The numbers add up. “Any kind” includes restarts and every other fault but a deliberate removal.";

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

#[derive(PartialEq, Properties)]
pub(super) struct BudgetProps {
    pub(super) plan: Plan,
    pub(super) is_expanded: bool,
    pub(super) on_expand: Callback<bool>,
}

#[component]
pub(super) fn Budget(props: &BudgetProps) -> Html {
    let (dispatch, allowances, is_expanded) =
        (use_dispatch(), props.plan.allowances(), props.is_expanded);
    let mut rows = vec![Vec::new()];
    rows.extend(COMMON.map(|kind| vec![kind]));
    let others = FaultKind::ALL.iter().filter(|_| is_expanded).map(|&kind| vec![kind]);
    // What the scenario allows is never hidden.
    for kinds in others.chain(allowances.iter().map(|one| one.kinds.clone())) {
        if !rows.contains(&kinds) {
            rows.push(kinds);
        }
    }
    let steppers = rows.into_iter().map(|kinds| {
        let names: Vec<_> = kinds.iter().map(|&kind| name(kind)).collect();
        let label = if names.is_empty() { "Any kind".to_owned() } else { names.join(" or ") };
        let count = allowances.iter().find(|one| one.kinds == kinds).map_or(0, |one| one.count);
        stepper(&label, count, changing(&dispatch, move |plan, count| allow(plan, &kinds, count)))
    });
    let retries = changing(&dispatch, |plan, count| plan.retries = Some(count));
    let total: usize = allowances.iter().map(|one| usize::from(one.count)).sum();
    let control = html! {
        <button type="button" class="link small push" aria-expanded={is_expanded.to_string()}
            onclick={props.on_expand.reform(move |_| !is_expanded)}>{ if is_expanded { "Less" } else { "Change" } }</button>
    };
    html! {
        <Section title="Fault budget" aside={format!("at most {total} in one run")} {control}>
            <div class="steppers">
                { for steppers }
                { is_expanded.then(|| stepper("Retries with a new id", props.plan.retries(), retries)) }
            </div>
            <p class="muted small advice">{ ADDING_UP }</p>
            if is_expanded {
                <p class="muted small advice">
                    { format!("Retries count from the search's start. The scheduler gets {} more to show that it can recover.", Plan::SPARE_RETRIES) }
                </p>
            }
        </Section>
    }
}

fn stepper(label: &str, count: u8, on_set: Callback<u8>) -> Html {
    // Never disabled, which would take the keyboard's focus away.
    let button = |word, icon: Icon, to: Option<u8>| {
        let onclick = to.map(|to| on_set.reform(move |_| to));
        html! {
            <button type="button" aria-label={format!("{label}: {word}")} aria-disabled={to.is_none().then_some("true")}
                data-repeats="" {onclick}>{ icon.small() }</button>
        }
    };
    html! {
        <div>
            <span class="muted small" aria-hidden="true">{ label }</span>
            <div class="stepper">
                { button("fewer", Icon::MINUS, count.checked_sub(1)) }
                <output aria-atomic="true"><span class="unseen">{ format!("{label}: ") }</span>{ count }</output>
                { button("more", Icon::PLUS, (count < limits::FAULTS).then(|| count + 1)) }
            </div>
        </div>
    }
}
