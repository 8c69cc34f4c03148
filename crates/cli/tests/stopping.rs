//! A search that is cut short says what it has found and how far it has come.
#![cfg(test)]

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

/// It has violations near its start, and far more states than any test could wait for.
const ENDLESS: &str =
    concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/scale/recommended-2-faults.offerlab");

fn check(flags: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offerlab"));
    command.args(["check", ENDLESS]).args(flags).stdout(Stdio::piped()).spawn().unwrap()
}

#[test]
fn a_time_limit_never_gives_a_pass() {
    for flags in [&["--time-limit", "1ms"][..], &["--time-limit", "300ms", "--mesos", "all"]] {
        let output = check(flags).wait_with_output().unwrap();
        let text = String::from_utf8(output.stdout).unwrap();
        assert!(matches!(output.status.code(), Some(1 | 3)), "{text}");
        assert!(text.contains("Not finished") && !text.contains("Holds"), "{text}");
    }
}

#[cfg(unix)]
#[test]
fn a_violation_is_printed_at_once_and_ctrl_c_ends_with_the_rest() {
    use rustix::process::{Pid, Signal, kill_process};

    let mut child = check(&["--threads", "2"]);
    let mut out = BufReader::new(child.stdout.take().unwrap());
    assert!(out.by_ref().lines().any(|line| line.unwrap().starts_with("FAIL")));
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    let mut rest = String::new();
    out.read_to_string(&mut rest).unwrap();
    assert!(rest.contains("Not finished: no violation with"), "{rest}");
    assert_eq!(child.wait().unwrap().code(), Some(1));
}
