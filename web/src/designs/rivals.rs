//! The releases and settings that would change this run.

use gloo::timers::callback::Timeout;
use offerlab_explain::compare::{Rival, candidates, rival};
use offerlab_explain::design::setting_title;
use offerlab_explain::{count, release};
use offerlab_model::Design;
use offerlab_scenario::{Redesigned, Run};
use yew::prelude::*;

use super::example;
use crate::ui::{Button, Shared, Toggle};

/// Trying every setting replays the run some thirty times. Beyond these sizes the user must ask.
const QUICK_STEPS: usize = 300;
const QUICK_ROLES: usize = 30;

fn is_quick(run: &Run) -> bool {
    let steps: usize = run.branches().iter().map(|branch| branch.len()).sum();
    let roles: usize = run.cluster().frameworks.iter().map(|it| it.info.roles.len()).sum();
    steps <= QUICK_STEPS && roles <= QUICK_ROLES
}

#[derive(PartialEq, Properties)]
pub(super) struct RivalsProps {
    pub(super) first: Shared<Redesigned>,
    pub(super) chosen: Design,
    pub(super) on_pick: Callback<Design>,
}

#[component]
pub(super) fn Rivals(RivalsProps { first, chosen, on_pick }: &RivalsProps) -> Html {
    let candidates = candidates(first.run.cluster().design);
    let try_one = {
        let first = first.clone();
        move |&(switch, design): &_| rival(&first.run, switch, design)
    };
    // One entry for each candidate that has been tried, once the search has begun.
    let tried = use_state(|| {
        is_quick(&first.run).then(|| candidates.iter().map(&try_one).collect::<Vec<_>>())
    });
    let next = tried.as_ref().and_then(|tried| candidates.get(tried.len())).copied();
    use_effect_with(next, {
        let tried = tried.clone();
        move |next| {
            // The page answers between replays.
            let timer = next.map(|next| {
                Timeout::new(0, move || {
                    tried.set(Some(
                        tried.iter().flatten().copied().chain([try_one(&next)]).collect(),
                    ))
                })
            });
            move || drop(timer)
        }
    });
    let Some(results) = &*tried else {
        return html! {
            <div>
                <Button onclick={move |_| tried.set(Some(Vec::new()))}>{ "Find settings that change this run" }</Button>
                <p class="muted small">{ "It is replayed once for each setting." }</p>
            </div>
        };
    };
    let group = |title: &'static str, ends_differently: bool| {
        let rivals =
            results.iter().flatten().filter(|rival| rival.ends_differently == ends_differently);
        let buttons: Vec<_> = rivals.map(|&Rival { design, switch, .. }| {
            let title = switch.map_or(release::title(design.release), |it| setting_title(design, it));
            html! { <Toggle pressed={design == *chosen} onclick={on_pick.reform(move |_| design)}>{ title }</Toggle> }
        }).collect();
        (!buttons.is_empty())
            .then(|| html! { <><h3>{ title }</h3><div class="choices">{ for buttons }</div></> })
    };
    html! {
        <div class="rivals">
            { group("Releases and settings that change the outcome", true) }
            { group("Releases and settings that change only the steps", false) }
            if next.is_some() {
                <p class="muted">{ format!("{} left to try.", count(candidates.len() - results.len(), "setting")) }</p>
            } else if results.iter().all(Option::is_none) {
                { elsewhere() }
            }
        </div>
    }
}

/// The way on from a run that no setting changes.
fn elsewhere() -> Html {
    html! {
        <>
            <p class="muted">
                { "No release and no single setting changes this run. Most of them matter only after a fault, so \
                   inject one, or open a run in which they do and compare there." }
            </p>
            <p>{ example("A counter against a UUID", "prediction-misses-failure") }</p>
            <p>{ example("A launch that overtakes its RESERVE", "launch-overtakes-reserve") }</p>
            <p>{ example("A driver that forgets, and is flooded", "driver-flood") }</p>
            <p><a href="#guide/designs">{ "What was debated, and what shipped" }</a></p>
        </>
    }
}
