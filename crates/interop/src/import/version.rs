//! The version of Mesos that a log or a state names.

use offerlab_model::Release;
use offerlab_scenario::parse_release;

/// The file of Mesos's source that logs it.
pub const SOURCE: &str = "main.cpp";
/// What a build of the source after the last release calls itself.
const UNRELEASED: &str = "1.12.0";

/// From the line with which a master or an agent starts.
pub fn logged(line: &str) -> Option<&str> {
    let pattern = pattern!(r"main\.cpp:\d+\] Version: (\d{1,9}\.\d{1,9}\.\d{1,9})");
    Some(pattern.captures(line.contains(SOURCE).then_some(line)?)?.get(1)?.as_str())
}

/// That release, or else the last of its series.
pub fn modelled(version: &str) -> Option<Release> {
    let series = version.rsplit_once('.').map_or(version, |(series, _)| series);
    let released = parse_release(version).or(parse_release(series)).ok();
    released.or((version == UNRELEASED).then_some(Release::Unreleased))
}
