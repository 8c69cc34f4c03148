//! The `mesos` line, and a scenario for each way in which a release differs.

use std::collections::BTreeSet;

use offerlab_explain::{release, story};
use offerlab_model::{Design, Difference, Release};
use offerlab_scenario::{Run, new_scenario, parse_design, parse_release};

use crate::scenarios::{faults, files_under};

const CLUSTER: &str = "agent a1 cpus:4;mem:8192\nframework shop role shop\n";
const RESERVES: &str = "settle\nshop accept o1\n  reserve r1 cpus:1\nsettle\n";

fn open(lines: &str) -> Run {
    Run::open(&format!("offerlab 1\n{lines}{CLUSTER}{RESERVES}")).unwrap()
}

#[test]
fn each_scenario_goes_otherwise_on_its_rival() {
    for folder in ["tests/rules/releases", "web/scenarios/releases"] {
        for (path, text) in files_under(folder) {
            let rival = Run::open(&text).unwrap().rival().release;
            let moved = Run::open_on(&text, Some(rival)).unwrap().text();
            assert!(!faults(&moved).is_empty(), "{} holds on {rival} too", path.display());
        }
    }
}

#[test]
fn each_difference_is_told_with_its_ticket() {
    let mut told = BTreeSet::new();
    for (_, text) in files_under("tests/rules/releases") {
        let run = Run::open(&text).unwrap();
        for moments in run.branches().iter().map(|branch| branch.moments()) {
            told.extend((0..moments.len()).map(|step| story::why(&moments[..=step]).text));
        }
    }
    // These make a step impossible, or decide no step of their own.
    let silent = [
        Difference::ProvidersOptIn,
        Difference::RoleInUseSurvives,
        Difference::CannotMarkAgentGone,
        Difference::CannotMarkProviderGone,
    ];
    for difference in Difference::ALL.iter().filter(|it| !silent.contains(it)) {
        let words = release::words(*difference);
        let says = |text: &String| text.contains(words.what) && text.contains(words.ticket);
        assert!(told.iter().any(says), "no story tells {difference:?}");
    }
}

#[test]
fn a_difference_changes_in_the_release_that_its_words_name() {
    let numbers =
        |version: &str| -> Vec<u32> { version.split('.').map(|it| it.parse().unwrap()).collect() };
    for &difference in Difference::ALL {
        let changed = release::words(difference).changed_in.map(numbers);
        let oldest = Release::released().find(|it| it.has(difference)).unwrap();
        let next = Release::released().find(|it| *it > oldest && !it.has(difference));
        assert_eq!(changed.is_some(), next.is_some(), "{difference:?}");
        if let Some((changed, next)) = changed.zip(next) {
            let last = Release::ALL[next as usize - 1];
            let between = numbers(last.as_str()) < changed && changed <= numbers(next.as_str());
            assert!(between, "{difference:?}");
        }
        assert!(!Release::Unreleased.has(difference));
    }
}

#[test]
fn a_version_is_read_as_people_write_it() {
    for (text, wanted) in
        [("1.7", "1.7.3"), ("1.7.2", "1.7.2"), ("v1.10", "1.10.0"), (" 1.4.3", "1.4.3")]
    {
        assert_eq!(parse_release(text).unwrap().as_str(), wanted);
    }
    for (text, nearest, hint) in [
        ("1.8.0", "1.8.1", "MESOS-9616"),
        ("1.7.1", "1.7.2", "Patch releases"),
        ("1.11.0-rc1", "1.11.0", "Patch releases"),
        ("1.1", "1.4.3", "Older releases"),
        ("0.28.2", "1.4.3", "Older releases"),
        ("1.12", "1.11.0", "nothing later"),
        ("2.0.0", "1.11.0", "nothing later"),
    ] {
        let help = parse_release(text).unwrap_err().help;
        assert!(help.contains(&format!("nearest is {nearest}.")) && help.contains(hint), "{help}");
    }
    assert!(parse_release("latest").unwrap_err().help.contains("1.4.3, 1.5.3"));
}

#[test]
fn a_design_line_wins_over_the_release_wherever_it_stands() {
    let wanted = parse_design("mesos=1.7.3 driver=remembers", Design::SHIPPED).unwrap();
    let (release, design) = ("mesos 1.7\n", "design driver=remembers\n");
    for lines in [[release, design], [design, release]] {
        let run = open(&lines.concat());
        assert_eq!(run.cluster().design, wanted);
        assert_eq!(Run::open(&new_scenario("t", run.cluster())).unwrap().cluster().design, wanted);
    }
    assert_eq!(open("").cluster().design, Design::SHIPPED);
}

#[test]
fn a_run_that_is_moved_says_so_in_its_text_and_moves_back() {
    for lines in ["", "title T\n", "mesos 1.9.0 # ours\nrival mesos=1.4.3\n"] {
        let run = open(lines);
        let own = run.cluster().design;
        let moved = run.under(own.on(Release::V1_7_3)).run;
        assert!(moved.text().contains("mesos 1.7.3"));
        let reopened = Run::open(&moved.text()).unwrap();
        assert_eq!(reopened.cluster().design, Design::of(Release::V1_7_3));
        assert_eq!(reopened.under(own).run.text(), run.text());
    }
}

#[test]
fn an_actor_may_be_called_mesos() {
    let text = "offerlab 1\nagent a1 cpus:1\nframework mesos role m\nmesos 1.9\nmesos revive\n";
    let run = Run::open(text).unwrap();
    assert_eq!((run.cluster().design.release, run.branch().len()), (Release::V1_9_0, 1));
}
