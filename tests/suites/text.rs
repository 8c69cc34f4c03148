//! A run's text holds all of it: branches, notes, the cursor, and what could not be replayed.

use offerlab_scenario::{CallSpec, Restatement, Run, Step, new_scenario};

use crate::generate::{Dice, LARGE, SMALL};
use crate::scenarios::files_under;

const PROSE: &[&str] =
    &["plain", "+3 looks like an offset", "# not a comment", "two\nlines", "<b>ünï</b>", ""];

/// The steps of a branch, and its notes.
type Outline = (Vec<Option<Step>>, Vec<(usize, String)>);

fn outline(run: &Run, branch: usize) -> Outline {
    let mut run = run.clone();
    run.go_to(branch, usize::MAX);
    let notes = run.notes().into_iter().map(|(step, text)| (step, text.to_owned())).collect();
    (run.history().iter().map(|moment| moment.step.clone()).collect(), notes)
}

fn assert_round_trip(run: &Run) {
    let text = run.text();
    let again = Run::open(&text).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"));
    let place = |run: &Run| (run.branch().name, run.position(), run.branches().len());
    assert_eq!(place(&again), place(run), "{text}");
    assert_eq!((again.title(), again.description()), (run.title(), run.description()), "{text}");
    for branch in 0..run.branches().len() {
        assert_eq!(outline(&again, branch), outline(run, branch), "{text}");
    }
    assert_eq!(again.text(), text);
}

#[test]
fn random_editing_round_trips() {
    let broken = format!("{SMALL}settle\nfork B\na1 start\nfork C\nnote x\nbranch B\nbranch C\n");
    for seed in 0..crate::cases(40) {
        let mut dice = Dice(seed);
        let mut run = Run::open(if seed % 4 == 0 { &broken } else { SMALL }).unwrap();
        for _ in 0..12 {
            let (prose, step) = (PROSE[dice.below(PROSE.len())], dice.below(30));
            match dice.below(9) {
                0..3 => dice.advance(&mut run, 6),
                3 => run.run_to_end().unwrap(),
                4 | 5 => run.go_to(dice.below(run.branches().len()), step / 3),
                6 => run.set_note(step / 3, prose),
                7 => run.set_title(prose),
                _ => run.set_description(prose),
            }
            assert_round_trip(&run);
        }
    }
}

#[test]
fn a_file_is_kept_to_the_byte() {
    for (path, text) in [files_under("web/scenarios"), files_under("tests/rules")].concat() {
        assert_eq!(Run::open(&text).unwrap().text(), text, "{}", path.display());
    }
}

#[test]
fn a_cluster_reads_back_as_itself() {
    let cluster = Run::open(LARGE).unwrap().cluster().clone();
    assert_eq!(Run::open(&new_scenario("Again", &cluster)).unwrap().cluster(), &cluster);
}

#[test]
fn a_role_called_none_is_not_the_keyword() {
    let call = CallSpec::UpdateFramework(Restatement {
        roles: Some(["none".into()].into()),
        ..Default::default()
    });
    let mut run = Run::open(SMALL).unwrap();
    run.act(&Step::Call { framework: "shop".into(), call }).unwrap();
    assert_round_trip(&run);
}

#[test]
fn the_cursor_a_note_and_a_fork_can_be_inside_a_settle() {
    let steps = "settle\nshop accept o1\n  reserve r1 cpus:1\n";
    let mut run = Run::open(&format!("{SMALL}{steps}settle\n")).unwrap();
    run.go_to(0, 3);
    assert_eq!(run.text(), format!("{SMALL}{steps}cursor +1\nsettle\n"));
    run.set_note(3, "Speculated.");
    run.act(&Step::Allocate).unwrap();
    assert_eq!(
        run.text(),
        format!(
            "{SMALL}{steps}note +1 Speculated.\nfork +1 B\nsettle\n\nbranch B\nallocate\ncursor\n"
        )
    );
    assert_round_trip(&run);
}

#[test]
fn text_after_a_step_that_is_not_possible_is_kept() {
    let text =
        format!("{SMALL}settle\n  a1 start  # it is up\nwait 5s\nexpect quiet\n# The end.\n");
    let mut run = Run::open(&text).unwrap();
    let problem = run.problems().next().unwrap();
    assert_eq!((problem.line, problem.column, problem.length), (6, 3, 8));
    assert_eq!(
        (&*problem.message, &*problem.help),
        ("a1 is already up", "Did you mean `a1 restart`?")
    );
    assert_eq!((run.position(), run.branch().checks.len()), (1, 0));
    assert_eq!(run.text(), text);

    run.act(&Step::Allocate).unwrap();
    assert_eq!(run.branch().name, "B");
    assert!(run.text().contains("  a1 start  # it is up\nwait 5s\nexpect quiet\n"));
    assert_round_trip(&run);
}
