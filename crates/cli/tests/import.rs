#![cfg(test)]

use std::process::Command;

/// The exit code, standard output and standard error.
fn import(sample: &str, flags: &[&str]) -> (i32, String, String) {
    let path = format!("{}/../../tests/inputs/{sample}", env!("CARGO_MANIFEST_DIR"));
    let mut command = Command::new(env!("CARGO_BIN_EXE_offerlab"));
    let output = command.args(["import", &path]).args(flags).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

#[test]
fn the_scenario_is_printed_apart_from_the_report() {
    let (code, scenario, report) = import("accept-lowercamel.json", &[]);
    assert_eq!(code, 0);
    assert_eq!(offerlab_scenario::Run::open(&scenario).unwrap().problems().next(), None);
    assert!(report.contains("LAUNCH render-0: not known, once the call is repaired"), "{report}");
}

#[test]
fn the_report_begins_with_its_answers() {
    let (_, _, report) = import("../reports/no-offers-from-gpu-agent.log", &[]);
    assert!(report.starts_with("\nAnswers\n  Scheduler orchard gets no offer."), "{report}");
}

#[test]
fn json_has_the_v1_messages_with_the_repairs_and_skips() {
    let (code, out, err) = import("operation-doc-style.txt", &["--json"]);
    let json: serde_json::Value = out.parse().unwrap();
    assert_eq!((code, &*err), (0, ""));
    let stack = "/understood/0/json/accept/operations/0/reserve/resources/0/reservations/0/role";
    assert_eq!(json.pointer(stack).unwrap(), "billing");
    assert_eq!((&json["repairs"][0]["line"], &json["skips"][0]["line"]), (&2.into(), &12.into()));
}

#[test]
fn what_cannot_be_read_is_bad_input() {
    let (code, out, err) = import("wrong-empty-role.txt", &[]);
    assert_eq!((code, &*out), (2, ""));
    assert!(err.contains("line 1, column 14") && err.contains("empty role"), "{err}");
}

/// The path leads to them both from the samples and from this crate, where tests run.
fn import_logs(names: &[&str], flags: &[&str]) -> (i32, String, String) {
    let path = |name| format!("../../crates/diagnose/tests/logs/{name}.log.gz");
    let others: Vec<_> = names[1..].iter().map(path).collect();
    let others = others.iter().map(String::as_str);
    import(&path(&names[0]), &others.chain(flags.iter().copied()).collect::<Vec<_>>())
}

#[test]
fn gzipped_logs_are_read_together_and_cited_by_name() {
    let (code, scenario, report) =
        import_logs(&["lost-create-aborts.master", "lost-create-aborts.agent"], &[]);
    assert_eq!(code, 0);
    assert!(
        scenario.contains("mesos 1.8.1") && scenario.contains("drop master -> a1"),
        "{scenario}"
    );
    assert!(
        report.contains("1 × An agent aborted")
            && report.contains("lost-create-aborts.agent.log.gz:"),
        "{report}"
    );
}

#[test]
fn the_json_of_a_log_has_the_fields_of_a_paste_and_a_diagnosis() {
    let (_, out, _) = import_logs(&["agent-checkpoint-fails.master"], &["--json", "--task", "t1"]);
    let json: serde_json::Value = out.parse().unwrap();
    assert_eq!(json["verdicts"][0]["outcome"], "failed");
    assert!(json["understood"][0]["line"].is_u64());
    assert_eq!(json["diagnosis"]["troubles"].as_array().unwrap().len(), 1);
}

#[test]
fn only_logs_can_be_narrowed() {
    let (code, _, err) = import("accept-lowercamel.json", &["--task", "render-0"]);
    assert!(code == 2 && err.contains("can be narrowed"), "{err}");
}

#[test]
fn json_escapes_what_would_turn_text_round() {
    let path = format!("{}/turned.json", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(&path, r#"{"task_id":{"value":"a\u202eb"},"state":"TASK_LOST"}"#).unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_offerlab"));
    let out = command.args(["import", "--json", &path]).output().unwrap().stdout;
    let out = String::from_utf8(out).unwrap();
    assert!(out.contains(r"a\u202eb") && !out.contains('\u{202e}'), "{out}");
}
