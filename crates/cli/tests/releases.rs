#![cfg(test)]

use std::io::Write;
use std::process::{Command, Stdio};

const SCENARIO: &str = "offerlab 1
agent a1 cpus:4;mem:8192
framework shop role shop
check possible agent a1 reserved
check faults 0
settle
shop accept o1
  reserve r1 cpus:1
cursor
settle
";

fn offerlab(arguments: &[&str], input: &str) -> (i32, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offerlab"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // It reads nothing if the arguments are wrong.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    (output.status.code().unwrap(), text.split_whitespace().collect::<Vec<_>>().join(" "))
}

#[test]
fn the_flag_takes_the_place_of_the_line() {
    let text = SCENARIO.replace("agent a1 cpus", "mesos 1.9\nagent a1 cpus")
        + "expect agent a1 reserved\n";
    assert_eq!(offerlab(&["run", "-"], &text).0, 0);
    let (code, out) = offerlab(&["run", "-", "--mesos", "1.7"], &text);
    assert_eq!(code, 1);
    assert!(
        out.contains("On Mesos 1.7.3") && out.contains("changed in 1.8.0, MESOS-9472"),
        "{out}"
    );
    let (code, out) = offerlab(&["run", "-", "--mesos", "1.8.0"], &text);
    assert!(code == 2 && out.contains("The nearest is 1.8.1"), "{out}");
}

#[test]
fn a_failed_expectation_keeps_its_line_in_the_file() {
    let text = format!("{SCENARIO}expect agent a1 reserved\n");
    for command in ["run", "check"] {
        let (_, out) = offerlab(&[command, "-", "--mesos", "1.7"], &text);
        assert!(out.contains("line 11:"), "{out}");
    }
}

#[test]
fn every_release_is_checked_in_one_table() {
    let (code, out) = offerlab(&["check", "-", "--mesos", "all"], SCENARIO);
    assert_eq!(code, 1);
    assert!(out.contains("Mesos 1.4.3 1.5.3 1.6.2 1.7.2 1.7.3 1.8.1 1.9.0 1.10.0 1.11.0"), "{out}");
    assert!(out.contains("Verdict ok FAIL FAIL FAIL FAIL ok ok ok ok"), "{out}");
}

#[test]
fn a_release_that_cannot_take_the_steps_is_not_checked() {
    let text =
        SCENARIO.replace("cursor", "deliver shop -> master\ndeliver master -> a1 RESERVE\ncursor");
    let (code, out) = offerlab(&["check", "-", "--mesos", "all"], &text);
    assert_eq!(code, 4);
    assert!(out.contains("Verdict ok -- -- -- -- ok ok ok ok"), "{out}");
    assert!(
        out.contains("1.5.3, 1.6.2, 1.7.2, 1.7.3: Not checked. Line 10 is not possible"),
        "{out}"
    );
}

#[test]
fn an_import_names_its_release() {
    for (flags, line) in [(&[][..], "mesos 1.11.0"), (&["--mesos", "1.6"], "mesos 1.6.2")] {
        let (code, out) = offerlab(&[&["import", "-"], flags].concat(), "cpus:4;mem:1024");
        assert!(code == 0 && out.contains(line), "{out}");
    }
}
