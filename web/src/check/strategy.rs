//! Picking a scheduler to check from those that ship with the page.

use offerlab_content::Entry;
use offerlab_resources::Name;
use offerlab_scenario::plan::Plan;
use offerlab_scenario::{Run, parse_condition};
use yew::prelude::*;

use crate::run::{
    Action, Desk, Dispatch, FrameworkPicker, Shelf, Tab, has_own_title, rules, shelf_notice,
    use_dispatch,
};
use crate::ui::{Button, Section, Select, Shared};

/// The scenario as it was before a strategy was picked for it.
pub(super) const OWN_KEY: &str = "own-scenario";
/// The strategy that a newcomer is offered.
const FIRST: &str = "strategies/wait-for-offer";

#[derive(Clone, Copy)]
enum Choice {
    Shipped(&'static Entry),
    NoRules,
    Own,
}

#[derive(PartialEq, Properties)]
pub(super) struct StrategyProps {
    pub(super) desk: Shared<Desk>,
    pub(super) shelf: Shelf,
    pub(super) is_suggested: bool,
}

#[component]
pub(super) fn Strategy(StrategyProps { desk, shelf, is_suggested }: &StrategyProps) -> Html {
    let (dispatch, cluster) = (use_dispatch(), desk.subject().cluster());
    let framework = desk.spotlight.framework(cluster);
    let source = rules::of(desk.subject(), framework).map(|rules| rules.source.as_str());
    let shipped = || {
        shelf
            .library()
            .into_iter()
            .flat_map(|it| &it.gallery)
            .filter(|it| it.name.starts_with("strategies/"))
    };
    let mut choices: Vec<_> = shipped().map(Choice::Shipped).chain([Choice::NoRules]).collect();
    let known = choices.iter().position(|choice| source == choice.source());
    if known.is_none() || desk.drafts.get::<String>(OWN_KEY).is_some() {
        choices.push(Choice::Own);
    }
    let options: Vec<_> = choices.iter().map(|choice| choice.title().to_owned()).collect();
    let selected = known.unwrap_or(choices.len() - 1);
    let on_pick =
        dispatch.calling(move |dispatch, at: usize| pick(dispatch, framework, choices[at]));
    let first = shipped().find(|entry| entry.name == FIRST).filter(|_| source.is_none());
    let control = html! { <Button class="link small push" onclick={dispatch.on(Action::ShowTab(Tab::Rules))}>{ "Edit" }</Button> };
    html! {
        <Section title="Scheduler strategy" {control}>
            <div class="settings">
                if cluster.frameworks.len() > 1 {
                    <FrameworkPicker label="Of framework" {cluster} {framework} />
                }
                <Select name="Scheduler strategy" {options} {selected} {on_pick} />
                { shelf_notice(*shelf, &dispatch) }
                if let Some(first) = first {
                    <div class="row">
                        <Button class={classes!("btn", is_suggested.then_some("next"))}
                            onclick={dispatch.calling(move |dispatch, _| pick(dispatch, framework, Choice::Shipped(first)))}>
                            { "Use strategy A" }
                        </Button>
                        <p class="muted small grow">{ "Or pick or write another." }</p>
                    </div>
                }
            </div>
        </Section>
    }
}

impl Choice {
    fn title(self) -> &'static str {
        match self {
            Self::Shipped(entry) => &entry.title,
            Self::NoRules => "No rules",
            Self::Own => "As in this scenario",
        }
    }

    fn source(self) -> Option<&'static str> {
        if let Self::Shipped(entry) = self { Some(rules::source(&entry.text)) } else { None }
    }
}

fn pick(dispatch: &Dispatch, framework: Name, choice: Choice) {
    let desk = dispatch.desk();
    let (old, own) = (desk.subject(), desk.drafts.get::<String>(OWN_KEY));
    let picked = match choice {
        Choice::Own => own.as_ref().and_then(|text| Run::open(text).ok()).map(|run| (run, None)),
        _ => with_strategy(old, framework, choice),
    };
    let Some((mut run, loss)) = picked else { return };
    dispatch.checkpoint();
    let has_typed_rules =
        desk.drafts.get::<crate::run::Typed>(&rules::draft_key(framework)).is_some();
    dispatch.forget(&rules::draft_key(framework));
    if let Choice::Own = choice {
        dispatch.forget(OWN_KEY);
    } else {
        dispatch.keep(OWN_KEY, &own.unwrap_or_else(|| old.text()));
        let own_title = old.title().filter(|_| has_own_title(old, dispatch.shelf().library()));
        run.set_title(own_title.unwrap_or(if choice.source().is_some() {
            choice.title()
        } else {
            rules::STOCK_TITLE
        }));
        run.set_description(&own_title.map(|_| old.description()).unwrap_or_default());
    }
    dispatch.send(Action::Revise(Shared::new(run)));
    let typed = has_typed_rules.then_some("These rules take the place of those that you typed.");
    if let Some(words) = loss.or(typed).or(rules::loss_of_steps(old)) {
        dispatch.offer_undo(words);
    }
}

/// The run with the strategy's rules, and what of the old one had to go.
fn with_strategy(
    old: &Run,
    framework: Name,
    choice: Choice,
) -> Option<(Run, Option<&'static str>)> {
    let bare = Plan { claims: Vec::new(), ..old.plan().clone() };
    let on = |run: &Run, framework| {
        let with = |plan| rules::replace(run, framework, choice.source(), plan).ok();
        with(old.plan()).or_else(|| with(&bare))
    };
    match (on(old, framework), choice) {
        (here, Choice::Shipped(entry)) if !here.as_ref().is_some_and(runs_a_task) => {
            // A verdict on another release than the user's would mislead.
            let home = Run::open_on(&entry.text, Some(old.cluster().design.release)).ok()?;
            let run = on(&home, home.cluster().frameworks.first()?.info.name)?;
            let words = match runs_a_task(&run) {
                true => "This strategy runs no task on your cluster, so it is on its own.",
                false => {
                    "This strategy runs no task on this release of Mesos, even on its own cluster."
                }
            };
            Some((run, Some(words)))
        }
        (here, _) => here.map(|run| {
            let loss = (run.plan() != old.plan())
                .then_some("Your own properties name what these rules lack, so they are left out.");
            (run, loss)
        }),
    }
}

/// Whether a task runs when nothing goes wrong. If not, a search would only say the obvious.
fn runs_a_task(run: &Run) -> bool {
    let mut run = run.clone();
    run.run_to_end().is_ok()
        && parse_condition("ever task * runs", run.cluster())
            .is_ok_and(|runs| runs.holds(run.history()))
}
