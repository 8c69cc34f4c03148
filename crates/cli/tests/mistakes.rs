//! Files with a mistake in them, which `check` must not pass.
#![cfg(test)]

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

fn path(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mistakes").join(name)
}

fn offerlab(subcommand: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offerlab"));
    command.arg(subcommand);
    command
}

/// The exit code, and all that it prints as one line.
fn outcome(command: &mut Command) -> (i32, String) {
    let output = command.output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[track_caller]
fn assert_check(name: &str, code: i32, parts: &[&str]) -> String {
    let (own, text) = outcome(offerlab("check").arg(path(&format!("{name}.offerlab"))));
    assert_eq!(own, code, "{name}: {text}");
    parts.iter().for_each(|part| assert!(text.contains(part), "{name}: no `{part}` in {text}"));
    text
}

#[test]
fn a_check_that_tests_nothing_exits_with_4_and_says_why() {
    for (name, cause) in [
        (
            "fault-cannot-occur",
            "no `provider` fault can ever occur, since the cluster has no provider",
        ),
        ("idle-scheduler", "the scheduler db never acts"),
        ("nothing-checked", "Nothing of yours was checked"),
        ("reservation-without-labels", "there is `cpus(db,ops,owner=db):1`"),
        ("starts-at-the-end", "where the scheduler has done its work"),
        ("task-typo", "no task `nod2` ever exists (there is only `node1`, `node2`)"),
    ] {
        assert_check(name, 4, &["Not checked", cause]);
    }
}

#[test]
fn a_broken_scheduler_exits_with_1() {
    for name in ["agent-order", "reserves-more-than-it-uses", "two-tasks-one-volume"] {
        assert_check(name, 1, &["FAIL", "Violated"]);
    }
}

#[test]
fn a_failed_expectation_fails_the_check() {
    assert_check("expect-fails", 1, &["line 32: expect task nothing runs", "1 failed expectation"]);
}

#[test]
fn a_wrong_condition_is_refused_by_the_check_alone() {
    assert_check("variable-in-condition", 2, &[":28:18", "`$run`", "`node1`"]);
    assert_eq!(outcome(offerlab("run").arg(path("variable-in-condition.offerlab"))).0, 0);
}

#[test]
fn rules_that_never_fire_are_listed_with_their_lines() {
    let rules = "never fired within these bounds line 25: in Up on task nod$run TASK_UNREACHABLE \
                 line 27: on offer has stray reservation labels ownr=db 0 violated";
    assert_check("dead-rules", 0, &[rules]);
}

#[test]
fn one_bad_line_gives_one_error() {
    assert_eq!(assert_check("one-bad-line", 2, &[":2:7"]).matches("error:").count(), 1);
}

#[test]
fn a_wrapped_link_opens_from_a_file_and_from_standard_input() {
    let link = path("wrapped-link.txt");
    let (code, text) = outcome(offerlab("run").arg(&link));
    assert!(code == 0 && text.starts_with("A provider fails a RESERVE"), "{text}");
    assert_eq!(outcome(offerlab("run").arg("-").stdin(File::open(link).unwrap())), (code, text));
}

#[test]
fn a_run_past_a_limit_is_refused_without_its_story() {
    let (code, text) = outcome(offerlab("run").arg(path("endless-wait.offerlab")));
    assert_eq!(code, 2);
    assert!(text.starts_with("error: one wait is limited to 2000 timers"), "{text}");
}
