//! A scheduler's other calls, and the switches for what happens by itself.

use std::collections::BTreeMap;

use offerlab_model::AgentId;
use offerlab_model::design::OperationsWait;
use offerlab_resources::Name;
use offerlab_scenario::{
    AgentChoice, Automatic, CallSpec, Moment, Obstacle, Restatement, Run, Step,
};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::driver::driver_controls;
use crate::run::{
    Action, DEFAULT_FILTER, Desk, Dispatch, FrameworkPicker, Suggestion, names_in, read_filter,
    use_dispatch,
};
use crate::ui::{Button, Checkbox, Pane, Section, Select, Shared, TextField, filled_if, notice};

const KEY: &str = "typed/calls";
const MOST_KILL_BUTTONS: usize = 8;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
enum Field {
    /// For SUPPRESS and REVIVE.
    Roles,
    Filter,
    Tasks,
    Operations,
    /// An index into the list of choices.
    Agent,
    Provider,
    /// For UPDATE_FRAMEWORK and SUBSCRIBE.
    NewRoles,
    Suppressed,
}

/// The form, and whose calls it makes.
pub(super) struct Caller<'a> {
    dispatch: &'a Dispatch,
    run: &'a Run,
    pub(super) framework: Name,
    has_driver: bool,
    suggestion: &'a Suggestion,
    texts: BTreeMap<Field, String>,
}

#[derive(PartialEq, Properties)]
pub(crate) struct CallsPanelProps {
    pub(crate) desk: Shared<Desk>,
    pub(crate) suggestion: Suggestion,
}

#[component]
pub(crate) fn CallsPanel(CallsPanelProps { desk, suggestion }: &CallsPanelProps) -> Html {
    let (dispatch, run) = (&use_dispatch(), &desk.run);
    let framework = desk.spotlight.framework(run.cluster());
    let has_driver = run.now().world.scheduler(framework).is_some_and(|it| it.info.api.is_driver());
    let caller = Caller {
        dispatch,
        run,
        framework,
        has_driver,
        suggestion,
        texts: desk.drafts.get(KEY).unwrap_or_default(),
    };
    let obstacle = caller.obstacle(&Step::Call { framework, call: CallSpec::Teardown });
    html! {
        <Pane>
            <FrameworkPicker label="Framework" cluster={run.cluster()} {framework} />
            <Section title="Flow of offers">{ caller.flow() }</Section>
            if has_driver {
                <Section title="V0 driver">{ driver_controls(&caller) }</Section>
            }
            <Section title={if has_driver { "Tasks" } else { "Tasks and operations" }}>{ caller.questions() }</Section>
            <Section title="Subscription">{ caller.subscription() }</Section>
            <Section title="Do by hand" aside="what otherwise happens by itself">{ holds(dispatch, run.now()) }</Section>
            // Last, so that no button moves when it appears.
            <div class="boxed pinned" role="status">
                { obstacle.map(|why| notice("It cannot call now:", &format!("{}.", why.message), None)) }
            </div>
        </Pane>
    }
}

impl Caller<'_> {
    fn text(&self, field: Field) -> &str {
        self.texts.get(&field).map_or("", String::as_str)
    }

    fn names<Names: FromIterator<Name>>(&self, field: Field) -> Names {
        names_in(self.text(field))
    }

    fn setter(&self, field: Field) -> Callback<String> {
        let texts = self.texts.clone();
        self.dispatch.calling(move |dispatch, text| {
            let mut texts = texts.clone();
            texts.insert(field, text);
            dispatch.keep(KEY, &texts);
        })
    }

    fn field(&self, label: &'static str, field: Field, placeholder: &'static str) -> Html {
        let is_number = field == Field::Filter;
        html! {
            <TextField {label} class="id" value={self.text(field).to_owned()} {placeholder} {is_number}
                is_faulty={is_number && read_filter(self.text(field)).is_err()} on_input={self.setter(field)} />
        }
    }

    fn obstacle(&self, step: &Step) -> Option<Obstacle> {
        self.run.check_writable(step).and_then(|()| Moment::after(self.run.history(), step)).err()
    }

    pub(super) fn button(&self, label: &str, step: Step) -> Html {
        let is_suggested =
            matches!(&step, Step::Call { call, .. } if self.suggestion.is_call_like(call));
        html! {
            <Button class={classes!("btn", "sm", filled_if(is_suggested))} disabled={self.obstacle(&step).is_some()}
                onclick={self.dispatch.on(Action::Act(step))}>{ label }</Button>
        }
    }

    /// It is labelled as this framework's API names it.
    fn call(&self, http: &str, driver: &str, call: CallSpec) -> Html {
        self.button(
            if self.has_driver { driver } else { http },
            Step::Call { framework: self.framework, call },
        )
    }

    fn flow(&self) -> Html {
        html! {
            <div class="settings">
                { self.field("Roles", Field::Roles, "all") }
                <div class="calls">
                    { self.call("SUPPRESS", "suppressOffers", CallSpec::Suppress(self.names(Field::Roles))) }
                    { self.call("REVIVE", "reviveOffers", CallSpec::Revive(self.names(Field::Roles))) }
                </div>
                { self.field("Filter, seconds", Field::Filter, DEFAULT_FILTER) }
                <div class="calls">{
                    match read_filter(self.text(Field::Filter)) {
                        Ok(refuse) => self.call("DECLINE all", "declineOffer, for all", CallSpec::Decline { offers: Vec::new(), refuse }),
                        Err(why) => html! { <p class="warn small">{ why }</p> },
                    }
                }</div>
            </div>
        }
    }

    fn questions(&self) -> Html {
        let fixed =
            [("The one it was sent to", AgentChoice::Remembered), ("None", AgentChoice::Omitted)];
        let named = self
            .run
            .cluster()
            .agents
            .iter()
            .map(|it| (it.name.as_str(), AgentChoice::Named(AgentId::first(it.name))));
        let (options, agents): (Vec<_>, Vec<_>) =
            fixed.into_iter().chain(named).map(|(label, it)| (label.to_owned(), it)).unzip();
        let selected = self
            .text(Field::Agent)
            .parse()
            .ok()
            .filter(|&at: &usize| at < agents.len())
            .unwrap_or(0);
        let (agent, tasks) = (agents[selected], self.names::<Vec<_>>(Field::Tasks));
        let killable = if tasks.is_empty() { self.tasks_at_master() } else { tasks.clone() };
        let kills = killable.into_iter().map(|task| {
            self.call(
                &format!("KILL {task}"),
                &format!("killTask {task}"),
                CallSpec::Kill { task, agent },
            )
        });
        let (operations, provider) =
            (self.names(Field::Operations), self.names::<Vec<_>>(Field::Provider).first().copied());
        html! {
            <div class="settings">
                { self.field("Task ids", Field::Tasks, "all") }
                <div class="calls">
                    { self.call("RECONCILE", "reconcileTasks", CallSpec::ReconcileTasks { tasks, agent }) }
                    { for kills }
                </div>
                if !self.has_driver {
                    { self.field("Operation ids", Field::Operations, "all") }
                    { self.field("Provider id", Field::Provider, "none") }
                    <div class="calls">
                        { self.call("RECONCILE_OPERATIONS", "", CallSpec::ReconcileOperations { operations, agent, provider }) }
                    </div>
                }
                <div class="setting">
                    <span>{ "Agent id" }</span>
                    <Select name="Agent id" {options} {selected} on_pick={self.setter(Field::Agent).reform(|at: usize| at.to_string())} />
                </div>
            </div>
        }
    }

    fn tasks_at_master(&self) -> Vec<Name> {
        let agents =
            self.run.now().world.master().books.iter().flat_map(|books| books.agents.values());
        let own = agents
            .flat_map(|agent| agent.tasks.keys())
            .filter(|key| key.framework == self.framework);
        own.map(|key| key.id).take(MOST_KILL_BUTTONS).collect()
    }

    fn subscription(&self) -> Html {
        let roles =
            (!self.text(Field::NewRoles).trim().is_empty()).then(|| self.names(Field::NewRoles));
        let restated =
            |roles| Restatement { roles, suppressed: self.names(Field::Suppressed), traits: None };
        html! {
            <div class="settings">
                { self.field("Roles", Field::NewRoles, "unchanged") }
                { self.field("Suppressed", Field::Suppressed, "none") }
                <div class="calls">
                    { self.call("UPDATE_FRAMEWORK", "updateFramework", CallSpec::UpdateFramework(restated(roles))) }
                    { self.call("SUBSCRIBE", "Start a new driver", CallSpec::Subscribe(restated(None))) }
                    { (!self.has_driver).then(|| self.call("TEARDOWN", "", CallSpec::Teardown)) }
                </div>
            </div>
        }
    }
}

fn holds(dispatch: &Dispatch, now: &Moment) -> Html {
    let operations_wait = now.world.design().operations_wait == OperationsWait::Yes;
    let kinds =
        Automatic::ALL.into_iter().filter(|&kind| kind != Automatic::Operations || operations_wait);
    let boxes = kinds.map(|kind| {
        let label = match kind {
            Automatic::Allocation => "The allocator's runs",
            Automatic::Acknowledgements => "Acknowledgements",
            Automatic::Operations => "An operation's wait on the agent",
            Automatic::Launches => "A launch's waits on the agent",
        };
        let checked = now.held.contains(kind);
        let step = if checked { Step::Release(kind) } else { Step::Hold(kind) };
        html! { <Checkbox {label} {checked} on_toggle={dispatch.on(Action::Act(step))} /> }
    });
    html! { <div class="checks">{ for boxes }</div> }
}
