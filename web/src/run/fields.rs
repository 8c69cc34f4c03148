//! Names and filters, as several forms read and suggest them.

use offerlab_model::Millis;
use offerlab_resources::Name;
use offerlab_scenario::parse_duration;

/// In seconds. A call that names no filter gets Mesos's default, which is this.
pub(crate) const DEFAULT_FILTER: &str = "5";

pub(crate) fn read_filter(text: &str) -> Result<Option<Millis>, String> {
    match text.trim() {
        "" | DEFAULT_FILTER => Ok(None),
        seconds => parse_duration(seconds)
            .map(Some)
            .map_err(|error| format!("In the filter, {}.", error.message)),
    }
}

/// Names with commas or spaces between them.
pub(crate) fn names_in<Names: FromIterator<Name>>(text: &str) -> Names {
    text.split(|c: char| c == ',' || c.is_whitespace())
        .filter(|name| !name.is_empty())
        .map(Name::new)
        .collect()
}

/// The first of `stem1`, `stem2` and so on that is not taken.
pub(crate) fn unused_name(stem: &str, is_taken: &dyn Fn(&str) -> bool) -> Name {
    let mut names = (1..).map(|number: u32| format!("{stem}{number}"));
    Name::new(&names.find(|name| !is_taken(name)).unwrap_or_default())
}
