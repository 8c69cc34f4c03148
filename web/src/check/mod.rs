//! The Check mode: what to search, the search itself, and what it has found.

mod bounds;
mod callout;
mod claims;
mod origin;
mod plan;
mod results;
mod rules;
mod search;
mod settings;
mod strategy;

use offerlab_scenario::Run;
use offerlab_scenario::plan::Property;
use yew::prelude::*;

pub(crate) use callout::Callout;
use origin::Origin;
pub(crate) use plan::list_endings;
pub(crate) use results::Results;
pub(crate) use rules::RulesPanel;
pub(crate) use search::{Search, SearchButtons, Underway, use_search};

use crate::run::{Desk, Shelf, Suggestion, Tab};
use crate::ui::{Button, Dialog, Pane, Shared};
use bounds::Budget;
use claims::{Claims, Properties};
use results::Tallied;
use settings::Effort;
use strategy::Strategy;

const NOT_MODELLED: [&str; 5] = [
    "A verdict is about the model, from the step at which the search began, within its bounds.",
    "Time is only an order. A timer fires once nothing is in flight; to fire earlier, it needs a \
     fault of the budget. A timer or filter of an hour or more never expires.",
    "A scheduler does only what its rules say. One without rules sends nothing new. Your \
     scheduler's code, its threads and its storage are not checked.",
    "Quota, maintenance, draining, revocable resources, ACLs and containers are not modelled.",
    "Random runs can find a violation. They never show that a property holds.",
];

/// What to do next about a search, if that is what the user is at.
pub(crate) fn suggestion(desk: &Desk, search: &Search, is_repairing: bool) -> Option<Suggestion> {
    if let Some(lead) = desk.lead() {
        let has_happened = lead.witness.step <= desk.run.position();
        return Some(if has_happened { Suggestion::Replay } else { Suggestion::Step });
    }
    let is_checking = is_repairing || matches!(desk.tab, Tab::Search | Tab::Rules);
    (is_checking && desk.found.is_none()).then(|| match () {
        () if search.is_running() => Suggestion::Nothing,
        () if desk.tab == Tab::Search && has_nothing_to_check(&desk.run) => {
            Suggestion::PickStrategy
        }
        () if search.is_due() => Suggestion::Search,
        () => Suggestion::Nothing,
    })
}

fn has_nothing_to_check(run: &Run) -> bool {
    let plan = run.plan();
    run.cluster().frameworks.iter().all(|one| one.rules.is_none())
        && plan.properties.iter().all(|one| Property::OF_SCHEDULER.contains(one))
        && plan.claims.is_empty()
        && !plan.endings
}

#[derive(PartialEq, Properties)]
pub(crate) struct SearchPanelProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) shelf: Shelf,
    pub(crate) search: Search,
    pub(crate) suggestion: Suggestion,
}

#[component]
pub(crate) fn SearchPanel(
    SearchPanelProps { desk, shelf, search, suggestion }: &SearchPanelProps,
) -> Html {
    let (is_expanded, shows_limits) = (use_state(|| false), use_state(|| false));
    let (plan, open, close) = (desk.subject().plan(), shows_limits.setter(), shows_limits.setter());
    let foot = html! {
        <>
            <SearchButtons search={search.clone()} is_suggested={*suggestion == Suggestion::Search} />
            <Button class="link small push" opens_dialog=true onclick={move |_| open.set(true)}>{ "What is not modelled" }</Button>
        </>
    };
    // A setting that cannot be read is never hidden.
    let (expand, is_expanded) =
        (is_expanded.setter(), *is_expanded || !search.settings.is_readable());
    html! {
        <Pane {foot}>
            <div class="checker">
                <section><h2>{ "Try every ordering" }</h2><Origin {desk} /></section>
                <Strategy {desk} shelf={*shelf} is_suggested={*suggestion == Suggestion::PickStrategy} />
                <Budget plan={plan.clone()} {is_expanded} on_expand={move |is_expanded| expand.set(is_expanded)} />
                if is_expanded {
                    <Properties plan={plan.clone()} />
                    <Effort settings={search.settings.clone()} on_change={&search.on_settings} />
                }
                <Results {desk} search={search.clone()} />
                <Claims {desk} />
                if let Some(job) = &search.job {
                    <Tallied {job} counts=false shown={desk.lead().map(|lead| lead.witness.clone())} />
                }
            </div>
            if *shows_limits {
                <Dialog title="What is not modelled" on_close={move |()| close.set(false)}>
                    <div class="prose">{ for NOT_MODELLED.map(|fact| html! { <p>{ fact }</p> }) }</div>
                </Dialog>
            }
        </Pane>
    }
}
