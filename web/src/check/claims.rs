//! Which properties count, and the user's own.

use offerlab_scenario::plan::{Mode, Plan, Property};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::plan::{self, changing, chosen_properties};
use crate::run::{Desk, Dispatch, use_dispatch};
use crate::ui::{Checkbox, Icon, IconButton, Section, Select, Shared, TextField, notice, quoted};

const KEY: &str = "typed/condition";
const EXAMPLES: &str =
    "A condition as in `expect`: `task * TASK_DROPPED`, or `quiet and not agreement`.";

/// A property that has been typed, and not yet added.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Pending {
    mode: String,
    text: String,
    error: Option<String>,
}

impl Pending {
    fn of(desk: &Desk) -> Self {
        desk.drafts.get(KEY).unwrap_or_default()
    }

    /// An empty form is no work that could be lost.
    fn keep(&self, dispatch: &Dispatch) {
        match self.text.is_empty() && self.mode() == Self::default().mode() {
            true => dispatch.forget(KEY),
            false => dispatch.keep(KEY, self),
        }
    }

    fn mode(&self) -> Mode {
        Mode::from_name(&self.mode).unwrap_or(Mode::Never)
    }
}

pub(super) fn is_pending(desk: &Desk) -> bool {
    !Pending::of(desk).text.trim().is_empty()
}

/// Adds what has been typed, if anything has. False if it cannot be read.
pub(super) fn add_pending(dispatch: &Dispatch) -> bool {
    let desk = dispatch.desk();
    if !is_pending(&desk) {
        return true;
    }
    let pending = Pending::of(&desk);
    let lines =
        format!("{}check {} {}\n", desk.subject().plan(), pending.mode(), pending.text.trim());
    let error = plan::write(dispatch, &lines).err();
    match error {
        Some(_) => dispatch.keep(KEY, &Pending { error: error.clone(), ..pending }),
        None => dispatch.forget(KEY),
    }
    error.is_none()
}

#[derive(PartialEq, Properties)]
pub(super) struct PropertiesProps {
    pub(super) plan: Plan,
}

#[component]
pub(super) fn Properties(PropertiesProps { plan }: &PropertiesProps) -> Html {
    let (dispatch, chosen) = (use_dispatch(), chosen_properties(plan));
    let boxes = |properties: &[Property]| {
        let one = |&property: &Property| {
            // A plan that names none means all of the scheduler's, so the last cannot be unticked.
            html! {
                <Checkbox label={property.title()} checked={chosen.contains(&property)} disabled={chosen == [property]}
                    on_toggle={changing(&dispatch, move |plan, ()| plan::toggle(plan, property))} />
            }
        };
        html! { <div class="checks">{ for properties.iter().map(one) }</div> }
    };
    html! {
        <Section title="Properties that count" aside="at least one">
            { boxes(Property::OF_SCHEDULER) }
            <p class="muted small advice">{ "Of Mesos. Until you change a box, they are all checked and listed apart." }</p>
            { boxes(Property::OF_MESOS) }
        </Section>
    }
}

#[derive(PartialEq, Properties)]
pub(super) struct ClaimsProps {
    pub(super) desk: Shared<Desk>,
}

#[component]
pub(super) fn Claims(ClaimsProps { desk }: &ClaimsProps) -> Html {
    let (dispatch, plan, pending) = (use_dispatch(), desk.subject().plan(), Pending::of(desk));
    let claims = plan.claims.iter().map(|claim| {
        let own = claim.clone();
        let remove = changing(&dispatch, move |plan, ()| plan.claims.retain(|other| *other != own));
        let onclick = dispatch.calling(move |dispatch, _| {
            dispatch.checkpoint();
            remove.emit(());
            dispatch.offer_undo("The property is removed.");
        });
        html! {
            <div class="row">
                <p class="grow"><span class="muted">{ claim.mode.title() }</span>{ " " }<code>{ &claim.text }</code></p>
                <IconButton icon={Icon::CLOSE} name={format!("Remove {}", claim.text)} {onclick} />
            </div>
        }
    });
    let on_pick = dispatch.calling(|dispatch, at: usize| {
        Pending { mode: Mode::ALL[at].to_string(), ..Pending::of(&dispatch.desk()) }.keep(dispatch)
    });
    let on_input = dispatch.calling(|dispatch, text| {
        Pending { text, error: None, ..Pending::of(&dispatch.desk()) }.keep(dispatch)
    });
    let onsubmit = dispatch.calling(|dispatch, event: SubmitEvent| {
        event.prevent_default();
        add_pending(dispatch);
    });
    html! {
        <Section title="Your own properties">
            <div class="settings">
                <div class="settings">{ for claims }</div>
                <form class="row claim" {onsubmit}>
                    <Select name="Kind of property" options={Mode::ALL.iter().map(|it| it.title().to_owned()).collect::<Vec<_>>()}
                        selected={Mode::ALL.iter().position(|&it| it == pending.mode())} {on_pick} />
                    <TextField class="id" name="Condition" value={pending.text.clone()} placeholder="condition"
                        is_faulty={pending.error.is_some()} {on_input} />
                    <button class="btn">{ "Add" }</button>
                </form>
                <div class="boxed" role="alert">{ pending.error.map(|error| notice("Not added:", &error, None)) }</div>
                <p class="muted small">{ quoted(EXAMPLES) }</p>
                <Checkbox label="List every way the ACCEPT can end" checked={plan.endings}
                    on_toggle={changing(&dispatch, |plan, ()| plan.endings ^= true)} />
            </div>
        </Section>
    }
}
