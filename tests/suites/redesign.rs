//! Replaying a run under another design.

use offerlab_model::{Design, Switch};
use offerlab_scenario::{Run, parse_design};

const SCENARIO: &str = "offerlab 1
title Branches and words
agent a1 cpus:4;mem:8192
provider p1 on a1 disk:102400
# Above the design.
design queue=agent # Beside the design.
framework shop role shop principal ops partition-aware checkpoint

settle
shop accept o1 # Beside a step.
  reserve r1 disk@p1:61440
  launch web cpus:1;mem:2048;disk@p1:40960 from r1
note The ACCEPT is on its way.
fork B
p1 fail next operation
settle except p1 -> a1 PUBLISH_FAILED
deliver p1 -> a1 PUBLISH_FAILED
fork +1 C
settle

branch B
settle
note All is well.

branch C
a1 restart
# The end.
";

fn design(settings: &str) -> Design {
    parse_design(settings, Design::SHIPPED).unwrap()
}

#[track_caller]
fn assert_reopens(run: &Run) {
    let text = run.text();
    let again = Run::open(&text).unwrap_or_else(|errors| panic!("{errors:?} in\n{text}"));
    assert_eq!(again.problems().count(), 0, "{text}");
    assert_eq!((again.cluster(), again.text()), (run.cluster(), text.clone()));
    assert_eq!((again.branch_index(), again.position()), (run.branch_index(), run.position()));
    assert_eq!(again.branches().len(), run.branches().len());
    for (a, b) in again.branches().iter().zip(run.branches()) {
        assert!(a.len() == b.len() && a.last().world == b.last().world, "{text}");
    }
}

#[test]
fn branches_notes_and_comments_survive_every_setting() {
    let mut run = Run::open(SCENARIO).unwrap();
    run.go_to(1, usize::MAX);
    for &switch in Switch::ALL {
        for setting in 0..switch.settings().len() {
            let wanted = Design::SHIPPED.with(switch, setting);
            let new = run.under(wanted).run;
            assert_eq!((new.cluster().design, new.branches().len()), (wanted, 3));
            let end = new.branch().len();
            let label =
                if wanted == run.cluster().design { "" } else { "(Written for queue=agent) " };
            let notes =
                ["The ACCEPT is on its way.", "All is well."].map(|note| [label, note].concat());
            assert_eq!(new.notes(), [(2, &*notes[0]), (end, &*notes[1])]);
            for comment in ["Above the design", "Beside the design", "Beside a step", "The end"] {
                assert!(new.text().contains(&format!("# {comment}.\n")), "{}", new.text());
            }
            assert_reopens(&new);
        }
    }
}

#[test]
fn a_step_that_is_not_possible_becomes_a_comment_and_is_reported_in_each_branch_that_has_it() {
    let new = Run::open(SCENARIO).unwrap().under(design("publish=blind"));
    let skipped: Vec<Vec<_>> =
        new.skipped.iter().map(|all| all.iter().map(|(_, s)| s.to_string()).collect()).collect();
    let step = "deliver p1 -> a1 PUBLISH_FAILED";
    assert_eq!(skipped, [vec![step], vec![], vec![step]]);
    assert!(new.run.text().contains(&format!("\n# {step}\n")));
}

#[test]
fn the_gallery_reopens_under_other_designs() {
    let designs = ["versions=none publish=barrier", "agent-protocol=whole-set guarded-agent=on"];
    let index = std::fs::read_to_string(crate::repository("web/scenarios/index.txt")).unwrap();
    for name in index.lines().filter(|line| !line.is_empty() && !line.starts_with('#')) {
        let path = crate::repository(&format!("web/scenarios/{name}.offerlab"));
        let run = Run::open(&std::fs::read_to_string(path).unwrap()).unwrap();
        let same = run.under(run.cluster().design);
        assert!(same.skipped.iter().all(Vec::is_empty), "{name}");
        assert!(same.run.branch().last().world == run.branch().last().world, "{name}");
        if run.branch().len() < 200 {
            designs.iter().for_each(|settings| assert_reopens(&run.under(design(settings)).run));
        }
    }
}

const CLUSTER: &str = "offerlab 1\nagent a1 cpus:4\nframework shop role shop\n";

#[test]
fn words_keep_the_design_they_were_written_for_through_links_and_further_flips() {
    let text = format!("{CLUSTER}title T\ndescription D\nsettle\n# Above.\nnote N\n");
    let flip = |text: &str, to| Run::open(text).unwrap().under(to).run;
    let run = flip(&flip(&text, design("versions=none")).text(), design("queue=agent"));
    assert_eq!(run.title(), Some("(Written for shipped Mesos) T"));
    assert_eq!(run.description(), "(Written for shipped Mesos) D");
    assert_eq!(run.notes(), [(1, "(Written for shipped Mesos) N")]);
    assert_eq!(flip(&run.text(), Design::SHIPPED).text(), text);
    let longest = format!("{CLUSTER}note {}\n", "é".repeat(49_997));
    assert_reopens(&flip(&longest, design("queue=agent")));
}

#[test]
fn a_rival_changes_the_design_and_stays_the_same_design_across_a_flip() {
    let open = |lines: &str| Run::open(&format!("{CLUSTER}{lines}"));
    let run = open("rival queue=framework\ndesign publish=blind queue=agent\n").unwrap();
    let rival = design("publish=blind queue=framework");
    assert_eq!(run.rival(), rival);
    for (to, wanted) in [(Design::SHIPPED, rival), (rival, run.cluster().design)] {
        let new = run.under(to).run;
        assert_eq!([new.rival(), Run::open(&new.text()).unwrap().rival()], [wanted; 2]);
    }
    for lines in ["design queue=agent\n", "design queue=agent\nrival shipped\n"] {
        assert_eq!(open(lines).unwrap().rival(), Design::SHIPPED);
    }
    let actor = open("framework rival role b\nrival queue=agent\nrival suppress\n").unwrap();
    assert_eq!((actor.rival(), actor.branch().len()), (design("queue=agent"), 1));
    for (lines, message) in [
        ("rival shipped\nrival queue=agent\n", "a scenario has only one rival"),
        ("rival queue=agent queue=framework\n", "`queue` has two settings"),
        ("rival queue=fast\n", "`fast` is not a setting of queue"),
    ] {
        assert_eq!(open(lines).unwrap_err()[0].message, message);
    }
}
