//! From a version, as people write it, to a release that the model has.

use std::fmt;

use offerlab_model::Release;

use crate::diagnostic::excerpt;

/// What is known of the versions that differ from the nearest release in the model.
const KNOWN: [([u32; 3], &str); 3] = [
    ([1, 5, 0], "1.5.0 survives a command task that reuses the id of a live executor (MESOS-9657)"),
    ([1, 7, 0], "1.7.0 has no `target_profile` in CREATE_DISK (MESOS-9275)"),
    (
        [1, 8, 0],
        "in 1.8.0 a filter hides a new reservation (MESOS-9616), a REVIVE for one role clears \
         the filters of all (MESOS-9856), and dropping a suppressed role aborts the master \
         (MESOS-9870)",
    ),
];

/// A version that the model does not have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownRelease {
    pub message: String,
    pub help: String,
}

impl fmt::Display for UnknownRelease {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}. {}", self.message, self.help)
    }
}

impl std::error::Error for UnknownRelease {}

/// Reads `1.7.3`, or `1.7` for the last patch of that series.
pub fn parse_release(text: &str) -> Result<Release, UnknownRelease> {
    let text = text.trim();
    let bare = text.strip_prefix(['v', 'V']).unwrap_or(text);
    let last_patch = Release::released()
        .rfind(|it| it.as_str().rsplit_once('.').is_some_and(|(series, _)| series == bare));
    if let Some(release) = Release::from_name(bare).or(last_patch) {
        return Ok(release);
    }
    let Some(wanted) = numbers(bare) else {
        let all: Vec<_> = Release::released().map(Release::as_str).collect();
        return Err(UnknownRelease {
            message: format!("`{}` is not a version of Mesos", excerpt(text)),
            help: format!("Write one of: {}.", all.join(", ")),
        });
    };
    let nearest = nearest(wanted);
    Err(UnknownRelease {
        message: format!("Offerlab does not model Mesos {}", excerpt(bare)),
        help: format!("The nearest is {nearest}. {}", what_may_differ(wanted, nearest)),
    })
}

/// Major, minor and patch. A suffix such as `-rc1` is passed over.
fn numbers(version: &str) -> Option<[u32; 3]> {
    let parts = version.split(['-', '+']).next()?.split('.');
    match parts.map(|part| part.parse().ok()).collect::<Option<Vec<_>>>()?[..] {
        [major, minor] => Some([major, minor, 0]),
        [major, minor, patch] => Some([major, minor, patch]),
        _ => None,
    }
}

fn nearest(wanted: [u32; 3]) -> Release {
    let in_order = |[major, minor, _]: [u32; 3]| u64::from(major) << 32 | u64::from(minor);
    let distance = |release: &Release| {
        numbers(release.as_str())
            .map(|own| (in_order(own).abs_diff(in_order(wanted)), own[2].abs_diff(wanted[2])))
    };
    Release::released().min_by_key(distance).unwrap_or(Release::LATEST)
}

fn what_may_differ(wanted: [u32; 3], nearest: Release) -> String {
    let own = numbers(nearest.as_str()).unwrap_or_default();
    match KNOWN.iter().find(|(version, _)| *version == wanted) {
        Some((_, difference)) => format!("Unlike it, {difference}."),
        None if wanted[..2] < own[..2] => {
            "Older releases have no reservation refinement, and much else may differ.".to_owned()
        }
        None if wanted[..2] > own[..2] => format!(
            "Apache has released nothing later. For the source of August 2024, write {}.",
            Release::Unreleased
        ),
        None => "Patch releases carry fixes, so a bug that one of them has may be missing from \
                 the other. None that Offerlab models is known to differ."
            .to_owned(),
    }
}
