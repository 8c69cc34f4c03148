//! Each reported bug in the gallery: the search finds it, and finds nothing once it is fixed.

use offerlab_check::Verdict;
use offerlab_scenario::Run;

use crate::checks::{check, gallery};
use crate::scenarios::files_under;

/// The names of the broken ones.
fn bugs() -> Vec<String> {
    let files = files_under("web/scenarios/bugs");
    let names = files.iter().map(|(path, _)| path.file_stem().unwrap().to_str().unwrap());
    let broken: Vec<_> =
        names.filter(|name| !name.ends_with("-fixed")).map(|name| format!("bugs/{name}")).collect();
    assert_eq!((broken.len(), files.len()), (17, 34), "docs/checking.md gives this count");
    broken
}

#[test]
fn the_search_finds_each_bug_with_a_run_that_replays() {
    for name in bugs() {
        let report = check(&gallery(&name));
        let finding = &report.findings[0];
        assert_eq!(finding.verdict, Verdict::Violated, "{name}");
        let run = Run::open(&finding.witness.as_ref().unwrap().text).unwrap();
        assert_eq!(run.problems().count(), 0, "{name}");
    }
}

#[test]
fn each_fix_passes_the_same_check() {
    for name in bugs() {
        let (broken, fixed) = (gallery(&name), gallery(&format!("{name}-fixed")));
        assert_eq!(Run::open(&broken).unwrap().plan(), Run::open(&fixed).unwrap().plan(), "{name}");
        assert_eq!(check(&fixed).verdict, Verdict::Holds, "{name}");
    }
}

#[test]
fn the_manual_lists_each_bug_and_its_fix() {
    let manual = std::fs::read_to_string(crate::repository("docs/checking.md")).unwrap();
    for name in bugs() {
        for link in [format!("{name}.offerlab)"), format!("{name}-fixed.offerlab)")] {
            assert!(manual.contains(&link), "{link}");
        }
    }
}
