#![cfg(test)]
//! `logs/` holds what real masters and agents wrote, with lines that nothing reads taken out of
//! most. `unknown-volume` is made up. Each test has the faults that the recording was given.

#[path = "logs/mistakes.rs"]
mod mistakes;
#[path = "logs/runs.rs"]
mod runs;

use std::io::Read;

use offerlab_diagnose::{Input, Reader};
use offerlab_interop::import::Options;
use offerlab_model::Release;
use offerlab_scenario::Run;
use offerlab_wire::{Claim, Diagnosis, Narrowing, OperationOutcome};

fn packed(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/logs/{name}.log.gz", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn text(name: &str) -> String {
    let mut text = String::new();
    flate2::read::GzDecoder::new(&*packed(name)).read_to_string(&mut text).unwrap();
    text
}

/// In pieces that split lines, and the head of a gzipped file.
fn read(files: &[&[u8]], narrowing: Narrowing) -> Result<Input, String> {
    let mut reader = Reader::new(narrowing)?;
    for (at, bytes) in files.iter().enumerate() {
        reader.begin(&format!("file{}", at + 1));
        let (head, rest) = bytes.split_at(1);
        std::iter::once(head).chain(rest.chunks(777)).for_each(|piece| reader.feed(piece));
    }
    reader.finish()
}

fn narrowed(files: &[&[u8]], narrowing: Narrowing) -> Result<Diagnosis, String> {
    let Input::Logs(logs) = read(files, narrowing)? else { panic!("taken for a paste") };
    let diagnosis = logs.diagnose(&Options::default(), Release::LATEST)?.0;
    assert_eq!(Run::open(&diagnosis.scenario).unwrap().problems().next(), None);
    Ok(diagnosis)
}

fn diagnose(files: &[&[u8]]) -> Diagnosis {
    narrowed(files, Narrowing::default()).unwrap()
}

fn both(case: &str) -> Diagnosis {
    diagnose(&[&packed(&format!("{case}.master")), &packed(&format!("{case}.agent"))])
}

fn texts(claims: &[Claim]) -> String {
    claims.iter().map(|claim| &*claim.text).collect::<Vec<_>>().join(" ")
}

fn outcome(diagnosis: &Diagnosis, operation: &str) -> OperationOutcome {
    diagnosis.records.iter().find(|it| it.operation == operation).unwrap().outcome
}

/// A master's log of launches on ten agents. The task with the number `refused` asks for too much.
fn busy_log(launches: usize, refused: usize) -> String {
    let mut log = String::new();
    for n in 0..launches {
        let agent = format!("agent M-S{0} at slave(1)@192.0.2.{0}:5051 (node{0})", n % 10);
        let task = format!("task t{n} of framework M-0001");
        let mut lines = vec![format!(
            "Processing ACCEPT call for offers: [ M-O{n} ] on {agent} for framework M-0001 (shop)"
        )];
        let status = |state| format!("Status update {state} for {task} from {agent}");
        if n == refused {
            lines.push(format!(
                "Sending status update TASK_ERROR for {task} 'Total resources mem(allocated: web):5120 \
                 required by task and its executor is more than available mem(allocated: web):3900'"
            ));
        } else {
            lines.push(format!(
                "Launching {task} (shop) with resources mem(allocated: web):64 on {agent}"
            ));
            lines.extend([status("TASK_RUNNING"), status("TASK_FINISHED")]);
        }
        let time = format!("16:{:02}:{:02}.000000", n / 60, n % 60);
        log.extend(lines.iter().map(|line| format!("I0418 {time} 7 master.cpp:1] {line}\n")));
    }
    log
}

#[test]
fn both_logs_give_the_faults_of_a_recording() {
    let cases: [(&str, &str, &[&str]); 10] = [
        ("master-fails-over", "1.8.1", &["The master fails over"]),
        ("lost-create-aborts", "1.8.1", &["`CREATE` does not reach the agent", "aborts the agent"]),
        ("resize-and-restart", "1.8.1", &["change of its own", "process dies"]),
        (
            "lost-reserves-and-break",
            "1.9.0",
            &["o2` does not reach", "o3` does not reach", "breaks"],
        ),
        ("provider-fails", "1.9.0", &["The provider fails", "change of its own"]),
        ("lost-report", "1.9.0", &["change of its own", "`UpdateSlaveMessage` does not reach"]),
        ("lost-status", "1.9.0", &["A status of"]),
        ("lost-launch", "1.11.0", &["`LAUNCH t2` does not reach the agent"]),
        ("abort-at-every-start", "1.11.0", &["`RESERVE o1` does not reach", "aborts the agent"]),
        ("connection-breaks", "1.11.0", &["the agent breaks"]),
    ];
    for (case, release, faults) in cases {
        let Diagnosis { runs, scenario, .. } = both(case);
        assert!(scenario.contains(&format!("\nmesos {release}\n")), "{case}");
        assert!(runs.unexplained.is_none() && scenario.contains("Run1"), "{case}: {runs:?}");
        assert!(faults.iter().all(|it| texts(&runs.shared).contains(it)), "{case}: {runs:?}");
        assert!(runs.shared.iter().all(|claim| !claim.lines.is_empty()), "{case}: {runs:?}");
    }
}

#[test]
fn no_fault_is_found_where_there_was_none() {
    for case in ["no-fault", "1.4.3", "1.7.3"] {
        let [master, agent] = ["master", "agent"].map(|side| packed(&format!("{case}.{side}")));
        for files in [&[&*master, &*agent][..], &[&*agent, &*master], &[&*master], &[&*agent]] {
            assert_eq!(
                diagnose(files).runs.headline,
                "A run with no fault agrees with these lines."
            );
        }
    }
}

#[test]
fn an_operation_is_applied_only_if_a_line_says_so() {
    assert_eq!(
        outcome(&diagnose(&[&packed("1.4.3.master")]), "RESERVE"),
        OperationOutcome::Unknown
    );
    assert_eq!(outcome(&both("1.4.3"), "RESERVE"), OperationOutcome::Applied);
    assert_eq!(outcome(&both("lost-launch"), "LAUNCH t2"), OperationOutcome::Unknown);
    assert_eq!(outcome(&both("abort-at-every-start"), "CREATE o2"), OperationOutcome::Unknown);
    let aborted = diagnose(&[&packed("agent-checkpoint-fails.master")]);
    assert_eq!(outcome(&aborted, "RESERVE reserve-1"), OperationOutcome::Failed);
}

#[test]
fn what_the_masters_log_leaves_open_is_put_to_the_agents() {
    let runs = diagnose(&[&packed("agent-checkpoint-fails.master")]).runs;
    let alternatives: Vec<_> = runs.alternatives.iter().map(|it| texts(it)).collect();
    for fault in ["breaks", "dies", "cannot store `RESERVE reserve-1`"] {
        assert!(alternatives.iter().any(|it| it.contains(fault)), "{alternatives:?}");
    }
    assert!(runs.advice[0].starts_with("The agent's log"));
    assert!(both("connection-breaks").runs.alternatives.is_empty());
}

#[test]
fn a_failure_at_the_provider_needs_no_restart() {
    let runs = diagnose(&[&packed("provider-reserve-fails-launch-dropped.master")]).runs;
    assert_eq!(
        runs.shared[0].to_string(),
        "The provider fails `RESERVE reserve-1` (line 79, line 91)."
    );
    // The scheduler disconnects at the end of the recording.
    assert!(runs.headline.starts_with("One run with 2 faults"));
    assert!(texts(&runs.shared).ends_with("The scheduler of `f1` disconnects."));
}

#[test]
fn a_window_is_explained_without_its_start() {
    let diagnosis = diagnose(&[&packed("incident-window-only.master")]);
    let claim = &diagnosis.records[0].claim;
    assert!(claim.text.contains("did not know the task when it came back"));
    assert_eq!(claim.lines, ["line 13", "line 20"]);
    assert_eq!(diagnosis.runs.alternatives.len(), 3);
}

#[test]
fn an_agents_log_alone_says_why_it_dropped_a_launch() {
    let diagnosis = diagnose(&[&packed("unknown-volume.agent")]);
    assert_eq!(outcome(&diagnosis, "LAUNCH cellar-1"), OperationOutcome::Failed);
    assert!(diagnosis.troubles[0].examples[0].claim.text.contains("[cellar-data:data]"));
    assert!(texts(&diagnosis.runs.shared).contains("`CREATE` does not reach the agent"));
}

#[test]
fn the_first_line_that_no_run_explains_is_named() {
    // A task that nobody kills cannot start as TASK_KILLED.
    let log =
        text("1.7.3.master").replace("Status update TASK_STARTING", "Status update TASK_KILLED");
    let line = log.lines().position(|line| line.contains("TASK_KILLED")).unwrap() + 1;
    assert_eq!(
        diagnose(&[log.as_bytes()]).runs.unexplained.unwrap().lines,
        [format!("line {line}")]
    );
}

#[test]
fn a_refusal_near_the_end_of_a_long_log_is_found_and_explained() {
    let diagnosis = diagnose(&[busy_log(1_000, 996).as_bytes()]);
    assert_eq!(diagnosis.troubles.len(), 1);
    assert_eq!(diagnosis.troubles[0].examples[0].narrowing.task, "t996");
    assert_eq!(diagnosis.records[0].outcome, OperationOutcome::Refused);
    assert!(
        diagnosis.records[0].claim.text.contains("5 GB") && diagnosis.scenario.contains("t996")
    );
}

#[test]
fn logs_are_narrowed_by_task_agent_framework_and_time() {
    let log = busy_log(100, 63);
    let troubles = |field: fn(&mut Narrowing) -> &mut String, value: &str| {
        let mut narrowing = Narrowing::default();
        value.clone_into(field(&mut narrowing));
        narrowed(&[log.as_bytes()], narrowing).map(|it| it.troubles.len())
    };
    assert_eq!(["t63", "t6"].map(|it| troubles(|all| &mut all.task, it)), [Ok(1), Ok(0)]);
    assert_eq!(
        ["S3", "node3", "S4"].map(|it| troubles(|all| &mut all.agent, it)),
        [Ok(1), Ok(1), Ok(0)]
    );
    assert_eq!(["0001", "shop"].map(|it| troubles(|all| &mut all.framework, it)), [Ok(1), Ok(1)]);
    assert_eq!(
        ["16:01:03", "0418 16:01:04"].map(|it| troubles(|all| &mut all.since, it)),
        [Ok(1), Ok(0)]
    );
    assert_eq!(["16:01", "16:01:02"].map(|it| troubles(|all| &mut all.until, it)), [Ok(1), Ok(0)]);
    assert!(troubles(|all| &mut all.framework, "other").unwrap_err().contains("No line"));
    assert!(troubles(|all| &mut all.since, "noon").unwrap_err().contains("not a time"));
}

#[test]
fn a_gzipped_file_that_is_cut_short_says_so_first() {
    let bytes = packed("agent-checkpoint-fails.master");
    assert!(diagnose(&[&bytes[..bytes.len() - 20]]).omissions[0].contains("cut short"));
}

#[test]
fn a_secret_label_stays_out_of_the_scenario_and_still_matches() {
    let labelled =
        r#""labels":{"labels":[{"key":"password","value":"hunter2"}]},"principal":"demo","role""#;
    let log =
        text("agent-checkpoint-fails.master").replace(r#""principal":"demo","role""#, labelled);
    assert!(log.contains("hunter2"));
    let Diagnosis { scenario, runs, .. } = diagnose(&[log.as_bytes()]);
    assert!(!scenario.contains("hunter2") && scenario.contains("hidden-1"));
    assert_eq!(runs.unexplained, None);
}

#[test]
fn a_few_lines_with_no_fault_are_left_to_the_reader_of_pastes() {
    let log = busy_log(2, 1);
    assert!(
        matches!(read(&[log.as_bytes()], Narrowing::default()), Ok(Input::Paste(text)) if text == log)
    );
}

#[test]
fn a_log_is_read_from_any_line_on_and_up_to_any_line() {
    let log = text("provider-fails.master");
    let lines: Vec<_> = log.split_inclusive('\n').collect();
    for (start, end) in (1..lines.len()).step_by(3).map(|cut| lines.split_at(cut)) {
        for part in [start.concat(), end.concat()] {
            if let Ok(Input::Logs(logs)) = read(&[part.as_bytes()], Narrowing::default()) {
                let runs = logs.diagnose(&Options::default(), Release::LATEST).unwrap().0.runs;
                assert_eq!(runs.unexplained, None, "{part}");
            }
        }
    }
}
