//! Logs as people really hand them over: twice, wrapped, cut short, or of two clusters.

use offerlab_diagnose::Input;
use offerlab_interop::import::{Import, Options};
use offerlab_model::Release;
use offerlab_wire::{Diagnosis, Narrowing, OperationOutcome};
use serde_json::json;

use super::{both, busy_log, diagnose, narrowed, packed, read, text, texts};

fn of_texts(files: &[&str]) -> Diagnosis {
    diagnose(&files.iter().map(|it| it.as_bytes()).collect::<Vec<_>>())
}

fn with_paste(log: &[u8]) -> (Diagnosis, Option<Import>) {
    let Ok(Input::Logs(logs)) = read(&[log], Narrowing::default()) else { panic!("no log") };
    logs.diagnose(&Options::default(), Release::LATEST).unwrap()
}

fn refusal(files: [&str; 2]) -> String {
    read(&files.map(str::as_bytes), Narrowing::default()).err().unwrap()
}

/// Without the citations, which name the files.
fn gist(Diagnosis { troubles, records, runs, .. }: &Diagnosis) -> String {
    let troubles: Vec<_> = troubles.iter().map(|it| (&it.cause, it.count)).collect();
    let records: Vec<_> = records.iter().map(|it| (&it.operation, &it.claim.text)).collect();
    format!("{troubles:?} {records:?} {} {}", runs.headline, texts(&runs.shared))
}

#[test]
fn a_line_that_two_files_have_counts_once() {
    let [master, agent] = ["master", "agent"].map(|it| text(&format!("connection-breaks.{it}")));
    let half: String = master.split_inclusive('\n').take(master.lines().count() / 2).collect();
    for files in [[&*master, &master, &agent], [&master, &agent, &agent], [&half, &master, &agent]]
    {
        let diagnosis = of_texts(&files);
        assert_eq!(gist(&diagnosis), gist(&both("connection-breaks")));
        assert!(diagnosis.omissions[0].contains("repeats"), "{:?}", diagnosis.omissions);
    }
}

#[test]
fn warnings_before_their_whole_log_and_a_paste_given_twice_are_refused() {
    let log = text("losses-then-breaks.master");
    let warnings: String = log.split_inclusive('\n').filter(|it| it.starts_with('W')).collect();
    assert!(refusal([&warnings, &log]).contains("Name it first"));
    assert_eq!(gist(&of_texts(&[&log, &warnings])), gist(&of_texts(&[&log])));
    assert!(refusal(["cpus:4"; 2]).contains("Give each file once"));
}

#[test]
fn a_log_is_the_same_in_json_records_or_in_colour() {
    let log = text("losses-then-breaks.master");
    let wrappers: [fn(&str) -> String; 3] = [
        |line| json!({"log": format!("{line}\n"), "stream": "stderr"}).to_string(),
        |line| json!({"host": "m1", "text": line}).to_string(),
        |line| format!("\u{1b}[0;33m{line}\u{1b}[m"),
    ];
    for wrap in wrappers {
        let wrapped: String = log.lines().map(|line| wrap(line) + "\n").collect();
        assert_eq!(gist(&of_texts(&[&wrapped])), gist(&of_texts(&[&log])));
    }
}

#[test]
fn a_log_that_ends_just_before_an_abort_applies_nothing() {
    let log = text("abort-at-every-start.agent");
    let status = log.find("Updating the state of operation").unwrap();
    let end = status + log[status..].find('\n').unwrap();
    for end in [end, end + 10] {
        let records = of_texts(&[&log[..end]]).records;
        assert!(records.iter().all(|it| it.outcome != OperationOutcome::Applied), "{records:?}");
    }
}

#[test]
fn an_agent_that_has_only_started_has_not_died() {
    let log = text("no-fault.agent");
    let runs = of_texts(&[&log[..log.find("Registered with master").unwrap()]]).runs;
    assert_eq!(runs.headline, "A run with no fault agrees with these lines.");
}

#[test]
fn half_a_line_of_a_damaged_file_is_not_read() {
    let (bytes, log) = (packed("losses-then-breaks.master"), text("losses-then-breaks.master"));
    let whole = of_texts(&[&log]).troubles;
    for end in (bytes.len() / 4..bytes.len() / 2).step_by(5) {
        let cut = with_paste(&bytes[..end]).0;
        assert!(cut.troubles.iter().all(|own| whole.iter().any(|it| it.cause == own.cause)));
    }
}

#[test]
fn the_logs_of_two_clusters_are_not_joined() {
    let (master, agent) = (text("1.7.3.master"), text("unknown-volume.agent"));
    let Diagnosis { records, omissions, .. } = of_texts(&[&master, &agent]);
    assert_eq!(records.iter().map(|it| &*it.operation).collect::<Vec<_>>(), ["LAUNCH cellar-1"]);
    assert!(omissions[0].starts_with("No line of file1"), "{omissions:?}");
}

#[test]
fn the_masters_release_decides_where_the_agents_differs() {
    let unversioned = |name| text(name).replace("Version: ", "");
    let diagnosis = of_texts(&[&unversioned("1.7.3.master"), &unversioned("1.4.3.agent")]);
    assert!(diagnosis.scenario.contains("\nmesos 1.7.3\n"), "{:?}", diagnosis.read);
}

#[test]
fn a_narrowed_summary_says_that_it_is() {
    let narrowing = Narrowing { task: "t1".to_owned(), ..Narrowing::default() };
    let diagnosis = narrowed(&[busy_log(10, 5).as_bytes()], narrowing).unwrap();
    assert!(diagnosis.troubles.is_empty() && diagnosis.omissions[0].contains("are narrowed"));
}

#[test]
fn a_whole_log_with_no_work_says_why_no_offer_comes() {
    let log = |messages: &[&str]| -> String {
        messages.iter().map(|it| format!("I0418 16:00:00.000000 7 master.cpp:1] {it}\n")).collect()
    };
    let messages = [
        "Elected as the leading master!",
        "Registered agent M-S1 at slave(1)@192.0.2.1:5051 (node1) with cpus:4; mem:1024; gpus:1",
        "Subscribing framework 'shop' with checkpointing enabled and capabilities [  ]",
        "Adding framework M-0001 (shop) with roles {  } suppressed",
    ];
    let answers = with_paste(log(&messages).as_bytes()).1.unwrap().answers;
    assert!(answers[0].contains("GPU_RESOURCES"), "{answers:?}");
    assert!(with_paste(log(&messages[..1]).as_bytes()).0.omissions[0].contains("no scenario"));
}
