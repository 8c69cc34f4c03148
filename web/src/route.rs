//! What the fragment of the page's address can say.

use offerlab_scenario::link::{self, LinkError};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// No fragment: the first visit.
    Welcome,
    /// `#v1=` or `#s=`.
    Link(Result<String, LinkError>),
    /// `#scenario/NAME`, from the gallery.
    Scenario(String),
}

impl Route {
    pub(crate) fn parse(fragment: &str) -> Self {
        let path = fragment.strip_prefix('#').unwrap_or(fragment);
        match path.split_once('/').unwrap_or((path, "")) {
            ("", "") => Self::Welcome,
            ("scenario", name) => Self::Scenario(name.to_owned()),
            _ => Self::Link(link::decode(fragment)),
        }
    }
}
