#![cfg(test)]

use std::io::Write;
use std::process::{Command, Stdio};

const SCENARIO: &str = "offerlab 1
title Two frameworks\t
agent a1 cpus:4;mem:8192
agent a2 cpus:4;mem:8192
framework db role db
framework shop role shop
settle
db accept o1
  reserve r1 cpus:1
shop accept o2
  launch web cpus:1;mem:64
settle
";

/// Standard output, or else the complaint about bad input.
fn export(arguments: &str, input: &str) -> Result<String, String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offerlab"));
    command.arg("export").args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    // Bad arguments end it before it reads.
    let _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    match output.status.code() {
        Some(0) if output.stderr.is_empty() => Ok(text(output.stdout)),
        Some(2) if output.stdout.is_empty() => Err(text(output.stderr)),
        _ => panic!("{output:?}"),
    }
}

#[test]
fn each_format_prints_what_the_options_choose() {
    for (arguments, part) in [
        ("accept -", r#""type": "LAUNCH""#),
        ("accept - --accept 1", r#""type": "RESERVE""#),
        ("accept - --framework db", r#""type": "RESERVE""#),
        ("curl -", "'http://localhost:5050/api/v1/scheduler'"),
        ("curl - --master https://localhost:1/", "'https://localhost:1/api/v1/scheduler'"),
        ("events -", "OPERATION_FINISHED"),
        ("events - --framework shop", "TASK_RUNNING"),
        ("mermaid -", "sequenceDiagram\n  title Two frameworks\n"),
        ("svg -", "<title>Two frameworks</title>"),
    ] {
        let printed = export(arguments, SCENARIO).unwrap();
        assert!(printed.contains(part) && printed.ends_with('\n'), "{arguments}: {printed}");
    }
}

#[test]
fn a_link_gives_back_its_exact_text_even_with_a_step_that_is_not_possible() {
    let broken = format!("{SCENARIO}a1 start\n");
    let link = offerlab_scenario::link::encode(&broken);
    assert_eq!(export(&format!("scenario {link}"), ""), Ok(broken));
    assert!(export(&format!("svg {link}"), "").unwrap_err().contains("already up"));
}

#[test]
fn a_bad_choice_is_told_the_good_ones() {
    for (arguments, part) in [
        ("png -", "accept, curl, events, mermaid, svg, scenario"),
        ("accept - --accept 3", "\n  2. step 4: shop accepts o2 (LAUNCH web)"),
        ("accept - --accept 0", "there is no ACCEPT 0"),
        ("events - --framework web", "It has: db, shop."),
        ("curl - --master zk://localhost/mesos", "Write it like http://localhost:5050"),
    ] {
        let complaint = export(arguments, SCENARIO).unwrap_err();
        assert!(complaint.contains(part), "{arguments}: {complaint}");
    }
}
