//! Which framework a panel is about.

use std::rc::Rc;

use offerlab_model::{Actor, Cluster};
use offerlab_resources::Name;
use yew::prelude::*;

use super::{Action, use_dispatch};
use crate::ui::Select;

#[derive(PartialEq, Properties)]
pub(crate) struct FrameworkPickerProps {
    pub(crate) label: &'static str,
    pub(crate) cluster: Rc<Cluster>,
    pub(crate) framework: Name,
}

#[component]
pub(crate) fn FrameworkPicker(
    FrameworkPickerProps { label, cluster, framework }: &FrameworkPickerProps,
) -> Html {
    let names: Vec<_> = cluster.frameworks.iter().map(|one| one.info.name).collect();
    let options: Vec<_> = names.iter().map(ToString::to_string).collect();
    let selected = names.iter().position(|name| name == framework);
    let on_pick = use_dispatch().calling(move |dispatch, at: usize| {
        dispatch.send(Action::Show(Actor::Scheduler(names[at])))
    });
    html! {
        <div class="setting">
            <span>{ label }</span>
            <Select name="Framework" {options} {selected} {on_pick} shown={html! { <code>{ framework.as_str() }</code> }} />
        </div>
    }
}
