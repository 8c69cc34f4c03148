//! The line above the cards: which agent they describe, and what their bars mean.

use offerlab_explain::state::is_anyone_wrong;
use offerlab_model::{Actor, AgentConfig};
use offerlab_scenario::Run;
use yew::prelude::*;

use super::card::warning;
use crate::run::{Action, Spotlight, use_dispatch};
use crate::ui::{Checkbox, Icon, Shared, Toggle, explained};

#[derive(PartialEq, Properties)]
pub(super) struct KeyProps {
    pub(super) run: Shared<Run>,
    pub(super) spotlight: Spotlight,
    pub(super) has_rails: bool,
    #[prop_or_default]
    pub(super) panel_button: Html,
}

#[component]
pub(super) fn Key(KeyProps { run, spotlight, has_rails, panel_button }: &KeyProps) -> Html {
    let (dispatch, cluster) = (use_dispatch(), run.cluster());
    let tab = |&AgentConfig { name, .. }: &AgentConfig| {
        html! {
            <Toggle pressed={name == spotlight.agent(cluster)} title={name.as_str()}
                onclick={dispatch.on(Action::Show(Actor::Agent(name)))}>
                <span>{ name.as_str() }</span>
                // It keeps its place, so that no tab moves when it appears.
                <span class="mark">{ is_anyone_wrong(run.history(), name).then(warning) }</span>
            </Toggle>
        }
    };
    html! {
        <div class="key">
            { panel_button.clone() }
            <h2>{ "What each actor believes" }<span class="units">{ " (reserved / total)" }</span></h2>
            if cluster.agents.len() > 1 {
                <div class="agent-tabs">{ for cluster.agents.iter().map(tab) }</div>
            }
            if *has_rails {
                <Checkbox label="Open the cards of each step" checked={spotlight.follows_action}
                    on_toggle={dispatch.on(Action::FollowSteps(!spotlight.follows_action))} />
            }
            <Legend />
        </div>
    }
}

#[component]
fn Legend() -> Html {
    let bar = |class: &'static str, mark: Option<Icon>| {
        html! { <span class="bar"><i {class}>{ mark.map(Icon::html) }</i></span> }
    };
    let entries = [
        (bar("", None), "Unreserved", ""),
        (bar("seg reserved", None), "Reserved", ", confirmed"),
        (bar("seg speculated", None), "Speculated", ""),
        (bar("seg false", Some(Icon::WARN)), "False", " belief"),
        (html! { <i class="task" /> }, "Task", " staging"),
        (html! { <i class="task running" /> }, "Running", ""),
    ];
    let entries = entries.map(|(swatch, label, more)| {
        html! { <li>{ swatch }<span>{ explained(label) }<span class="spare">{ more }</span></span></li> }
    });
    html! { <ul aria-label="Legend">{ for entries }</ul> }
}
