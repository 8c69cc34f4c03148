//! The lines that a run reports are those of its text, however that has changed.

use offerlab_scenario::{Run, Step, parse_design, parse_plan};

const TEXT: &str = "offerlab 1
agent a1 cpus:4;mem:4096
framework shop role shop
settle
expect not task web runs
fork B
shop accept o1
  launch web cpus:1
settle

expect task web runs

branch B
shop accept o1
  # A typo.
  launch web cpu:1
settle
expect not task web runs
a1 finish task web
";

#[track_caller]
fn assert_lines_match(run: &Run) {
    let lines = |run: &Run| {
        let checks = run.branches().iter().flat_map(|branch| &branch.checks).map(|it| it.line);
        checks.chain(run.problems().map(|problem| problem.line)).collect::<Vec<_>>()
    };
    assert!(lines(run).len() >= 3);
    assert_eq!(lines(run), lines(&Run::open(&run.text()).unwrap()), "{}", run.text());
}

#[test]
fn wherever_the_cursor_goes() {
    let marked = TEXT.replace("fork B", "cursor\nfork B");
    for text in [TEXT, &marked, &TEXT.replace("\nexpect task", "cursor\nexpect task")] {
        let mut run = Run::open(text).unwrap();
        assert_eq!(run.text(), text);
        for (branch, position) in [(0, 0), (0, 2), (1, 2), (1, 99), (0, 1), (0, 99)] {
            run.go_to(branch, position);
            assert_lines_match(&run);
        }
    }
}

#[test]
fn whatever_is_added() {
    let edits: [fn(&mut Run); 9] = [
        |run| run.act(&Step::Allocate).unwrap_or_else(|_| run.play("wait 1s").unwrap()),
        |run| run.play("shop revive\n# More.\nshop suppress").unwrap(),
        |run| run.run_to_end().unwrap(),
        |run| run.set_title("A title"),
        |run| run.set_description("One.\nTwo."),
        |run| run.set_note(1, "A note."),
        |run| run.set_plan(parse_plan("check faults 2", run.cluster()).unwrap()),
        |run| run.fork("C".into(), false).unwrap(),
        |run| *run = run.under(parse_design("versions=none", run.cluster().design).unwrap()).run,
    ];
    for position in [1, 99] {
        let mut run = Run::open(TEXT).unwrap();
        run.go_to(0, position);
        for edit in edits {
            edit(&mut run);
            assert_lines_match(&run);
        }
    }
}

#[test]
fn a_settle_that_was_added_and_never_ends_is_restless_and_reads_back() {
    let head = "offerlab 1\nagent a1 cpus:4\nframework shop role shop";
    let restless = "on offer\n accept\n launch web cpus:4\non task web\n reconcile task web";
    let rules = format!("rules shop\ngoal running\nstate A\n{restless}\nend");
    let mut run = Run::open(&format!("{head}\n{rules}\n")).unwrap();
    run.run_to_end().unwrap();
    let reopened = Run::open(&run.text()).unwrap();
    assert!(run.branch().is_restless && reopened.branch().is_restless);
    assert_eq!((reopened.problems().count(), reopened.position()), (0, run.position()));
}
