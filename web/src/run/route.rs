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
    /// `#learn`.
    Tutorial,
    /// `#learn/NAME`, perhaps followed by `/v1=` and the reader's run so far.
    Lesson(String, Option<Result<String, LinkError>>),
    /// `#check`, perhaps followed by `/v1=`. A run that a search has found has `/BRANCH.STEP`
    /// between the two, for where that search began.
    Check(Option<Result<String, LinkError>>, Option<(usize, usize)>),
    /// `#guide`, or `#guide/ANCHOR`.
    Guide(String),
}

impl Route {
    /// Whether it cannot be shown without the lessons, the gallery or the guide.
    pub(super) fn needs_library(&self) -> bool {
        !matches!(self, Self::Welcome | Self::Link(_))
    }

    pub(crate) fn parse(fragment: &str) -> Self {
        let path = &link::repaired(fragment.strip_prefix('#').unwrap_or(fragment));
        match path.split_once('/').unwrap_or((path, "")) {
            ("", "") => Self::Welcome,
            ("scenario", name) => Self::Scenario(name.to_owned()),
            ("learn", "") => Self::Tutorial,
            ("learn", rest) => match rest.split_once('/').filter(|(_, run)| !run.is_empty()) {
                Some((name, run)) => Self::Lesson(name.to_owned(), Some(link::decode(run))),
                None => Self::Lesson(rest.trim_end_matches('/').to_owned(), None),
            },
            ("check", "") => Self::Check(None, None),
            ("check", rest) => {
                let found = rest.split_once('/').and_then(|(place, run)| {
                    let (branch, step) = place.split_once('.')?;
                    Some((run, (branch.parse().ok()?, step.parse().ok()?)))
                });
                let run = found.map_or(rest, |(run, _)| run);
                Self::Check(Some(link::decode(run)), found.map(|(_, from)| from))
            }
            ("guide", anchor) => Self::Guide(anchor.to_owned()),
            _ => Self::Link(link::decode(&["#", path].concat())),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Route;

    #[test]
    fn a_gallery_name_may_have_a_folder() {
        let name = "designs/driver-flood".to_owned();
        assert_eq!(Route::parse("#scenario/designs/driver-flood"), Route::Scenario(name));
    }

    #[test]
    fn punctuation_and_wrapping_do_not_change_a_route() {
        for (mangled, plain) in [
            ("#learn).", "#learn"),
            ("#guide%2Fvers%0A%3E%20ions%E2%80%9D", "#guide/versions"),
            ("#check/,", "#check"),
            ("#scenario/a-%E2%80%8Bb\\-c=%0Ad?utm_source=x", "#scenario/a-b-cd"),
        ] {
            assert_eq!(Route::parse(mangled), Route::parse(plain));
        }
        assert_eq!(Route::parse("#s=a%20b%2520."), Route::Link(Ok("a b%20.".to_owned())));
    }
}
