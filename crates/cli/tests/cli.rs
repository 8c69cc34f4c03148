#![cfg(test)]

use std::io::Write;
use std::process::{Child, Command, Stdio};

const SCENARIO: &str = "offerlab 1
title A provider fails a RESERVE
description Café, rolled back.
agent a1 cpus:4;mem:8192
provider p1 on a1 disk:102400
framework shop role shop principal ops partition-aware checkpoint
settle
shop accept o1
  reserve r1 disk@p1:61440
  launch web cpus:1;mem:2048;disk@p1:40960 from r1
fork B
p1 fail next operation
settle except master -> a1 LAUNCH
note The LAUNCH is late.
settle
expect operation r1 OPERATION_FAILED
branch B
settle
expect task web TASK_RUNNING
";

#[derive(Debug, PartialEq)]
struct Exit {
    code: i32,
    out: String,
    err: String,
}

fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_offerlab"));
    command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command.spawn().unwrap()
}

fn finish(mut child: Child, input: &[u8]) -> Exit {
    // It stops reading an input that is too long.
    let _ = child.stdin.take().unwrap().write_all(input);
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Exit { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

fn offerlab(arguments: &[&str], input: &str) -> Exit {
    finish(spawn(arguments), input.as_bytes())
}

fn run(text: &str) -> Exit {
    offerlab(&["run", "-"], text)
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in:\n{text}"));
}

#[test]
fn tells_every_branch_in_mesos_s_words() {
    let Exit { code, out, err } = run(SCENARIO);
    assert_eq!((code, err.as_str()), (0, ""));
    assert!(out.starts_with("A provider fails a RESERVE\nCafé, rolled back.\n"));
    assert_has(
        &out,
        &[
            "web TASK_DROPPED REASON_INVALID_OFFERS",
            "r1 OPERATION_FAILED",
            "RESCIND o2",
            "Note: The LAUNCH is late.",
            "Branch B, which leaves A after step 2",
            "  ok  expect task web TASK_RUNNING",
            "Scheduler told: OPERATION_FINISHED",
            "All 2 expectations hold.",
        ],
    );
}

#[test]
fn lists_every_operation_of_a_long_run() {
    let (head, _) = SCENARIO.split_once("  reserve").unwrap();
    let operations: String = (1..=70).map(|n| format!("  reserve r{n} mem:1\n")).collect();
    let Exit { code, out, .. } = run(&format!("{head}{operations}"));
    assert_eq!((code, out.matches("Scheduler told:").count()), (0, 70));
}

#[test]
fn a_failed_expectation_exits_1_and_says_what_was_found() {
    let Exit { code, out, .. } =
        run(&SCENARIO.replace("r1 OPERATION_FAILED", "r1 OPERATION_FINISHED"));
    assert_eq!(code, 1);
    assert_has(
        &out,
        &[
            "FAIL  expect operation r1 OPERATION_FINISHED",
            "line 16: ",
            "1 of 2 expectations failed.",
        ],
    );
}

#[test]
fn bad_text_exits_2_with_a_place_and_a_suggestion() {
    let text = SCENARIO.replace("shop accept", "shop acept");
    for command in ["run", "link"] {
        let Exit { code, out, err } = offerlab(&[command, "-"], &text);
        assert_eq!((code, out.as_str()), (2, ""));
        assert_has(&err, &["<stdin>:8:6", "Did you mean `accept`?"]);
    }
}

#[test]
fn an_impossible_step_exits_2_after_the_story_so_far() {
    let text = SCENARIO.replace("p1 fail next operation", "deliver master -> a1 RESERVE r1");
    let Exit { code, out, err } = run(&text);
    assert_eq!(code, 2);
    assert_has(&out, &["sends ACCEPT o1", "Stopped at a step that is not possible."]);
    assert_has(&err, &["is not in flight", ":12:1"]);
    assert_eq!(offerlab(&["link", "-"], &text).code, 2);
}

#[test]
fn a_link_prints_exactly_what_its_file_prints() {
    let path = format!("{}/linked #1.offerlab", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, SCENARIO).unwrap();
    let (story, fragment) = (offerlab(&["run", &path], ""), offerlab(&["link", &path], "").out);
    assert!(story.code == 0 && fragment.starts_with("#v1="));
    let url = offerlab(&["link", &fragment, "--base", "https://example.org/lab/#v1=old"], "").out;
    assert_eq!(url, format!("https://example.org/lab/{fragment}"));
    for link in [fragment.trim(), url.trim()] {
        assert_eq!(offerlab(&["run", link], ""), story);
        assert_eq!(run(link), story);
    }
}

#[test]
fn what_cannot_be_opened_says_why() {
    let link = offerlab(&["link", "-"], SCENARIO).out;
    for (argument, cause) in [
        (&link[..link.len() / 2], "cut short"),
        ("#v9=abc", "newer version"),
        ("https://example.org/", "holds no scenario"),
        ("#scenario/stale-offer", "use the link from Share"),
        ("absent.offerlab", "cannot read absent.offerlab"),
    ] {
        let Exit { code, out, err } = offerlab(&["run", argument], "");
        assert_eq!((code, out.as_str()), (2, ""));
        assert_has(&err, &[cause]);
    }
    assert_has(&run(&"#\n".repeat(5_000_000)).err, &["limited to 4000000 bytes"]);
    assert_has(
        &finish(spawn(&["run", "-"]), b"offerlab 1\ntitle Caf\xe9\n").err,
        &["line 2", "UTF-8"],
    );
    assert_eq!(run("").code, 2);
}

#[test]
fn windows_files_read_the_same() {
    let windows = format!("\u{feff}{}", SCENARIO.replace('\n', "\r\n"));
    let wide =
        |order: fn(u16) -> [u8; 2]| windows.encode_utf16().flat_map(order).collect::<Vec<_>>();
    for bytes in [windows.as_bytes(), &wide(u16::to_le_bytes), &wide(u16::to_be_bytes)] {
        for command in ["run", "link"] {
            assert_eq!(finish(spawn(&[command, "-"]), bytes), offerlab(&[command, "-"], SCENARIO));
        }
    }
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let titled = SCENARIO.replace("Café", "\u{1b}[2J\u{9b}\u{202e}").replace("r1", "r%1B%0D");
    for text in [titled, format!("{SCENARIO}\u{1b}[2J\u{7} step\n")] {
        let Exit { out, err, .. } = run(&text);
        let shown = out + &err;
        assert!(shown.contains('\u{fffd}'), "{shown}");
        assert!(!shown.contains(|c: char| (c.is_control() && c != '\n') || c == '\u{202e}'));
    }
}

#[test]
fn a_closed_pipe_keeps_the_exit_status() {
    for (text, code) in [(SCENARIO.to_owned(), 0), (format!("{SCENARIO}expect a1 down\n"), 1)] {
        let mut child = spawn(&["run", "-"]);
        drop(child.stdout.take());
        let outcome = finish(child, text.as_bytes());
        assert_eq!((outcome.code, outcome.err.as_str()), (code, ""));
    }
}

#[test]
fn a_design_is_compared_in_every_branch_and_decides_the_status() {
    let Exit { code, out, err } = offerlab(&["run", "-", "--design", "versions=none"], SCENARIO);
    assert_eq!((code, err.as_str()), (0, ""));
    assert_has(
        &out,
        &[
            "First design:  shipped Mesos\nSecond design: versions=none\n",
            "Branch A\nThey part at step ",
            "* LAUNCH web ",
            "Branch B\nThey never part",
            "All 2 expectations hold.",
        ],
    );
    let text = SCENARIO.replace("operation r1 OPERATION_FAILED", "task web TASK_DROPPED");
    assert_eq!(run(&text).code, 0);
    let Exit { code, out, .. } = offerlab(&["run", "-", "--design=versions=none"], &text);
    assert_eq!(code, 1);
    assert_has(&out, &["FAIL  expect task web TASK_DROPPED\n      line 16: "]);
}

#[test]
fn settings_add_to_the_scenario_s_own_design() {
    let text = SCENARIO.replacen("settle\n", "design guarded-agent=on\nsettle\n", 1);
    assert_has(&run(&text).out, &["Not shipped Mesos: design guarded-agent=on\n"]);
    assert!(!run(SCENARIO).out.contains("shipped"));
    let arguments =
        ["run", "-", "--design", "queue=agent,publish=blind", "--design", "driver=forgets"];
    let wanted = "Second design: publish=blind queue=agent guarded-agent=on driver=forgets\n";
    assert_has(&offerlab(&arguments, &text).out, &[wanted]);
}

#[test]
fn a_bad_setting_is_bad_input_and_the_help_lists_the_good_ones() {
    for (setting, advice) in [
        ("publish=blnd", "blind"),
        ("verions=none", "versions"),
        ("", "versions=none"),
        ("versions=none,versions=counter", "two settings"),
    ] {
        let Exit { code, out, err } = offerlab(&["run", "-", "--design", setting], SCENARIO);
        assert_eq!((code, out.as_str()), (2, ""));
        assert_has(&err, &["--design", advice]);
    }
    let help = offerlab(&["run", "--help"], "").out;
    for switch in offerlab_model::Switch::ALL {
        assert_has(&help, &[switch.as_str()]);
        assert_has(&help, switch.settings());
    }
}

/// It stays suppressed when its task ends, unless `REMEDY` becomes `revive`.
const SCHEDULER: &str = "offerlab 1
agent a1 cpus:4;mem:8192
framework shop role shop
rules shop
  goal running
  state Hungry
  state Idle
  ids run
  in Hungry on offer has cpus:1;mem:512
    new run
    accept refuse 1h
      launch web$run cpus:1;mem:512
    suppress
    goto Idle
  on offer
    decline refuse 1h
  on task web$run ended
    goto Hungry
    REMEDY
end
check not-stuck
check faults 1 of task
";

fn check(flags: &[&str], remedy: &str) -> Exit {
    offerlab(&[&["check", "-"], flags].concat(), &SCHEDULER.replace("REMEDY", remedy))
}

#[test]
fn a_check_that_holds_exits_with_0_and_states_its_bounds() {
    let Exit { code, out, err } = check(&[], "revive");
    assert_eq!((code, err.as_str()), (0, ""));
    assert_has(&out, &["at most 1 fault (a task ending)", "0 violated, 1 hold"]);
}

#[test]
fn a_violation_exits_with_1_and_its_link_replays() {
    let Exit { code, out, .. } = check(&["--base", "https://example.org/lab/"], "");
    assert_eq!(code, 1);
    assert_has(&out, &["FAIL", "(not-stuck)", "the goal is out of reach"]);
    let link = out.split_whitespace().find(|word| word.starts_with("https://example.org/lab/#v1="));
    let replay = offerlab(&["run", link.unwrap()], "");
    assert_eq!((replay.code, replay.err.as_str()), (0, ""));
    assert_has(&replay.out, &["Counterexample", "SUPPRESS", "web1 TASK_"]);
    let again = offerlab(&["check", link.unwrap()], "");
    assert_eq!(again.code, 1);
    assert_has(&again.out, &["From step 0", "Violated in 6 steps"]);
}

#[test]
fn a_check_of_bad_input_exits_with_2() {
    let Exit { code, out, err } = check(&[], "goto Hungy");
    assert_eq!((code, out.as_str()), (2, ""));
    assert_has(&err, &["Hungy", "Hungry"]);
    assert_eq!(check(&["--seed", "7"], "revive").code, 2);
}

#[test]
fn a_check_that_is_not_finished_exits_with_3() {
    for flags in [["--max-states", "5"], ["--max-memory", "0"], ["--random", "10"]] {
        let Exit { code, out, .. } = check(&flags, "revive");
        assert_eq!(code, 3, "{flags:?}");
        assert_has(&out, &["Not finished", "0 hold"]);
    }
}

#[test]
fn a_flood_is_one_line_unless_it_is_unfolded() {
    let text = "offerlab 1\nagent a1 cpus:4;mem:8192\ndesign driver=forgets
framework shop numbered-roles team 40 v0-driver idle 1h\nnote +5 Inside.\nsettle\nexpect quiet\n";
    let out = run(text).out;
    assert_has(&out, &["As in an older release: design driver=forgets\n"]);
    assert_has(&out, &["   1  to 80: 40 offers, 40 declines", "Note: Inside.", "ok  expect quiet"]);
    assert!(!out.contains("DECLINE"));
    let out = offerlab(&["run", "-", "--unfold"], text).out;
    assert_eq!(out.matches("shop -> master  DECLINE").count(), 40);
}
