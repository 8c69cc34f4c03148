//! The designs that Mesos debated: the switches, the strip that names a departure, and Compare.

mod compare;
mod flip;
mod rivals;
mod sides;
mod strip;
mod switches;

pub(crate) use compare::Compare;
pub(crate) use strip::Departure;
pub(crate) use switches::Switches;

use yew::prelude::*;

/// A link to a run of the gallery that shows a design at work.
fn example(words: &'static str, scenario: &str) -> Html {
    html! { <a href={format!("#scenario/designs/{scenario}")}>{ words }</a> }
}
