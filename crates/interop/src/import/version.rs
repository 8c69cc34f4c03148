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

#[cfg(test)]
mod tests {
    use crate::import::{Options, import};

    #[test]
    fn a_paste_takes_its_release_from_mesoss_own_line_alone() {
        let scenario = |line: &str| {
            import(&format!("{line}\ncpus:4;mem:1024"), &Options::default()).unwrap().scenario
        };
        let logged = scenario("I0418 17:00:00.100137  3107 main.cpp:240] Version: 1.7.1");
        assert!(logged.contains("\nmesos 1.7.3\n"), "{logged}");
        assert!(!scenario("Version: 1.7.1").contains("mesos 1.7"));
    }
}
