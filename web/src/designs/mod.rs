//! The releases of Mesos and the designs that it debated: their pickers, the strip that names a
//! departure, and Compare.

mod compare;
mod flip;
mod releases;
mod rivals;
mod sides;
mod strip;
mod switches;

pub(crate) use compare::{Compare, opening_pair};
pub(crate) use releases::Releases;
pub(crate) use strip::Departure;
pub(crate) use switches::Switches;

use yew::prelude::*;

/// A link to a run of the gallery that shows a design at work.
fn example(words: &'static str, scenario: &str) -> Html {
    html! { <a href={format!("#scenario/designs/{scenario}")}>{ words }</a> }
}
