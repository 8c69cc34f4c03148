//! What the fragment of the page's address can say.

use offerlab_model::Design;
use offerlab_scenario::link::{self, LinkError};
use offerlab_scenario::parse_design;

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
    /// The run of the server that the page comes from.
    Live,
    /// `#learn/NAME`, perhaps followed by `/v1=` and the reader's run so far.
    Lesson(String, Option<Result<String, LinkError>>),
    /// `#check`, perhaps followed by `/v1=`. A run that a search has found has `/BRANCH.STEP`
    /// between the two, for where that search began.
    Check(Option<Result<String, LinkError>>, Option<(usize, usize)>),
    /// `#guide`, or `#guide/ANCHOR`.
    Guide(String),
    /// `#compare/FIRST/SECOND/`, and then the rest of any other fragment.
    Compare(Result<[Design; 2], String>, String),
}

/// A side of `#compare`, such as `1.7.3` or `1.11.0,versions:none`. No `=` may come before `v1=`.
fn side(design: Design) -> String {
    let settings = design.departures().map(|it| format!(",{}:{}", it.as_str(), design.value(it)));
    design.release.to_string() + &settings.collect::<String>()
}

fn read_side(side: &str) -> Result<Design, String> {
    parse_design(&format!("mesos={}", side.replace(':', "=")), Design::SHIPPED)
        .map_err(|why| why.sentences())
}

/// The fragment that opens Compare over the run of `fragment`.
pub(crate) fn comparing([first, second]: [Design; 2], fragment: &str) -> String {
    format!("#compare/{}/{}/{}", side(first), side(second), fragment.trim_start_matches('#'))
}

impl Route {
    /// Whether it cannot be shown without the lessons, the gallery or the guide.
    pub(super) fn needs_library(&self) -> bool {
        match self {
            Self::Compare(_, rest) => Self::parse(rest).needs_library(),
            _ => !matches!(self, Self::Welcome | Self::Live | Self::Link(_)),
        }
    }

    pub(crate) fn parse(fragment: &str) -> Self {
        let path = &link::repaired(fragment.strip_prefix('#').unwrap_or(fragment));
        match path.split_once('/').unwrap_or((path, "")) {
            ("", "") => Self::Welcome,
            ("scenario", name) => Self::Scenario(name.to_owned()),
            ("live", "") => Self::Live,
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
            ("compare", rest) if let Some(route) = Self::comparison(rest) => route,
            _ => Self::Link(link::decode(&["#", path].concat())),
        }
    }

    fn comparison(path: &str) -> Option<Self> {
        let mut parts = path.splitn(3, '/');
        let (first, second) = (read_side(parts.next()?), read_side(parts.next()?));
        let pair = first.and_then(|first| Ok([first, second?]));
        let rest = parts.next().unwrap_or_default();
        (!rest.starts_with("compare")).then(|| Self::Compare(pair, format!("#{rest}")))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compared_pair_reads_back() {
        let side = |text| parse_design(text, Design::SHIPPED).unwrap();
        let pair = [side("mesos=1.7.3"), side("versions=none queue=agent")];
        let fragment = comparing(pair, "#scenario/filters");
        assert_eq!(fragment, "#compare/1.7.3/c1b42f79d,versions:none,queue:agent/scenario/filters");
        assert_eq!(
            Route::parse(&fragment),
            Route::Compare(Ok(pair), "#scenario/filters".to_owned())
        );
    }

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
