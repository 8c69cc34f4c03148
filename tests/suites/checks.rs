//! What the search finds in the gallery, and what it may say when it has not finished.

mod choices;
mod faults;
mod losses;
mod orders;
mod properties;
mod stateful;
mod strategies;
mod vacuity;

use offerlab_check::{Checker, Options, Random, Report, Verdict, Witness};
use offerlab_scenario::Run;

pub(crate) fn gallery(name: &str) -> String {
    std::fs::read_to_string(crate::repository(&format!("web/scenarios/{name}.offerlab"))).unwrap()
}

fn open(text: &str) -> Run {
    let run = Run::open(text).unwrap_or_else(|errors| panic!("{}\n{text}", errors[0]));
    assert_eq!(run.problems().next().map(ToString::to_string), None, "{text}");
    run
}

/// Stops before it turns to what is listed apart, which takes far longer.
fn check_with(text: &str, options: Options) -> Report {
    let mut checker = Checker::new(open(text), options).unwrap();
    let is_open = |report: Report| {
        let mut counted = report.findings.iter().filter(|finding| finding.counts);
        counted.any(|finding| finding.verdict == Verdict::Unfinished)
            || report.has_all_endings == Some(false)
    };
    while checker.advance(100) && is_open(checker.report()) {}
    checker.report()
}

pub(crate) fn check(text: &str) -> Report {
    check_with(text, Options::default())
}

/// The scenario with other `check` lines. It must have rules.
fn asking(text: &str, lines: &str) -> String {
    let kept: Vec<_> = text.lines().filter(|line| !line.starts_with("check ")).collect();
    (kept.join("\n") + "\n").replace("\nend\n", &format!("\nend\n{lines}\n"))
}

/// The run of the first finding, which must be a violation.
#[track_caller]
fn counterexample(report: &Report) -> &Witness {
    assert_eq!(report.findings[0].verdict, Verdict::Violated, "{report:?}");
    report.findings[0].witness.as_ref().unwrap()
}

/// Replays the run: it has these steps in this order, and the condition holds at its end.
#[track_caller]
fn assert_tells(witness: &Witness, steps: &[&str], condition: &str) {
    let run = open(&format!("{}\nexpect {condition}\n", witness.text));
    let taken = run.history().iter().flat_map(|moment| &moment.step);
    let taken: Vec<_> = taken.map(ToString::to_string).collect();
    let mut rest = taken.iter();
    for step in steps {
        assert!(rest.any(|own| own.starts_with(step)), "no `{step}` in its place: {taken:#?}");
    }
    let last = run.branch().checks.last().unwrap();
    assert!(last.text.ends_with(condition) && last.failure.is_none(), "{last:?}\n{taken:#?}");
}

#[track_caller]
fn assert_finds(name: &str, steps: &[&str], condition: &str) {
    let text = gallery(name);
    assert_eq!(open(&text).position(), 0, "no step is scripted");
    assert_tells(counterexample(&check(&text)), steps, condition);
}

#[test]
fn finds_the_abort_after_a_rollback() {
    let steps = [
        "p1 fail next operation",
        "deliver a1 -> p1 RESERVE r1",
        "deliver p1 -> a1 UPDATE_STATE",
        "deliver master -> a1 CREATE c1",
    ];
    assert_finds("checks/agent-abort", &steps, "a1 aborted and operation r1 failed");
}

#[test]
fn finds_the_reservation_that_only_the_agent_keeps() {
    let crossing = [
        "deliver p1 -> a1 UPDATE_STATE",
        "deliver master -> a1 RESERVE r1",
        "deliver a1 -> master UPDATE_AGENT",
    ];
    let end = "quiet and agent a1 reserved and not master a1 reserved and not provider p1 reserved";
    assert_finds("checks/only-agent-keeps", &crossing, end);
}

#[test]
fn finds_the_hang_of_strategy_a() {
    let end = "quiet and shop in Reserving and not master a1 reserved";
    assert_finds("checks/waits-for-offer", &["drop shop -> master ACCEPT"], end);
}

#[test]
fn finds_that_strategy_c_waits_for_ids_that_never_appear() {
    let steps = ["a1 break link", "deliver master -> shop web1 TASK_DROPPED"];
    assert_finds("checks/waits-for-ids", &steps, "shop in Failed and not master a1 reserved");
}

#[test]
fn finds_that_strategy_d_waits_on_an_unknown_operation() {
    let steps = ["drop shop -> master ACCEPT", "deliver shop -> master RECONCILE_OPERATIONS"];
    let end = "shop in WantAck and operation r1 OPERATION_UNKNOWN";
    assert_finds("checks/waits-on-unknown", &steps, end);
}

#[test]
fn the_guarded_agent_removes_the_abort_and_the_stray_reservation() {
    for name in ["checks/agent-abort", "checks/only-agent-keeps"] {
        let (shipped, guarded) = (gallery(name), gallery(&format!("{name}-guarded")));
        assert_eq!(open(&shipped).plan(), open(&guarded).plan());
        assert_eq!(check(&guarded).verdict, Verdict::Holds, "{name}");
        if std::env::var_os("OFFERLAB_THOROUGH").is_some() {
            let property = open(&guarded).plan().properties[0].as_str();
            let lines = format!("check {property}\ncheck faults 2 of provider, capacity");
            let two = asking(&guarded, &lines);
            assert_eq!(check(&two).verdict, Verdict::Holds, "{name}, with two faults");
        }
    }
}

#[test]
fn under_the_guarded_agent_a_late_operation_still_leaves_the_master_behind() {
    let lines = "check provider-totals-agree\ncheck faults 1 of late";
    let report = check(&asking(&gallery("checks/only-agent-keeps-guarded"), lines));
    let end = "operation r1 OPERATION_FINISHED and provider p1 reserved and not master a1 reserved";
    assert_tells(counterexample(&report), &["deliver late master -> a1"], end);
}

const STRATEGIES: [&str; 5] =
    ["wait-for-offer", "deadline-and-sweep", "all-at-once", "ask-for-feedback", "never-reserve"];

#[test]
fn each_borrowed_strategy_works_until_there_is_a_fault() {
    for name in STRATEGIES {
        let text = gallery(&format!("strategies/{name}"));
        let report = check(&asking(&text, "check faults 0"));
        let broken = report.findings.iter().filter(|it| it.counts && it.verdict != Verdict::Holds);
        // Its task can finish so soon that the offer comes before the status, and is declined.
        let expected: &[_] = if name == "wait-for-offer" { &["no-leak"] } else { &[] };
        assert_eq!(broken.map(|it| &it.name).collect::<Vec<_>>(), expected, "{name}");
        assert_eq!(check(&asking(&text, "check not-stuck")).verdict, Verdict::Violated, "{name}");
    }
}

#[test]
fn a_scheduler_that_does_nothing_is_stuck_from_the_start() {
    let text = "offerlab 1\nagent a1 cpus:1;mem:64\nframework shop role shop
        rules shop\ngoal running\nstate Idle\nend\ncheck faults 0\n";
    let report = check(text);
    assert_eq!((report.findings[0].name.as_str(), counterexample(&report).steps), ("not-stuck", 0));
}

#[test]
fn lists_every_ending_with_a_run_that_ends_so() {
    let text = gallery("checks/endings").replace("of provider, lost", "of provider");
    let report = check(&text);
    assert_eq!(report.has_all_endings, Some(true));
    let mut ends = Vec::new();
    for ending in &report.endings {
        let state = |line: &str| line.split([' ', ',']).nth(2).unwrap().to_owned();
        let (operation, task) = (state(&ending.lines[0]), state(&ending.lines[1]));
        let end = format!("quiet and operation r1 {operation} and task web {task}");
        assert_tells(ending.witness.as_ref().unwrap(), &[], &end);
        let was_offered = ending.lines[0].ends_with("has been offered");
        ends.push(format!("{operation} {task}{}", if was_offered { " offered" } else { "" }));
    }
    ends.sort();
    let expected = [
        "OPERATION_FAILED TASK_DROPPED",
        "OPERATION_FAILED TASK_DROPPED offered",
        "OPERATION_FAILED TASK_FAILED",
        "OPERATION_FAILED TASK_FAILED offered",
        "OPERATION_FINISHED TASK_RUNNING",
    ];
    assert_eq!(ends, expected);
}

#[test]
fn three_of_the_gallery_s_own_conditions_hold() {
    use Verdict::{Holds, Violated};
    let report = check(&gallery("checks/own-conditions"));
    let counted = report.findings.iter().filter(|finding| finding.counts);
    let verdicts: Vec<_> = counted.map(|finding| finding.verdict).collect();
    assert_eq!(verdicts, [Holds, Violated, Holds, Holds]);
}

#[test]
fn a_search_that_is_cut_off_never_says_holds() {
    let text = gallery("checks/only-agent-keeps-guarded");
    let few_states = Options { most_states: 50, ..Options::default() };
    let little_memory = Options { most_bytes: 1000, ..Options::default() };
    for options in [few_states, little_memory] {
        assert_eq!(check_with(&text, options).verdict, Verdict::Unfinished);
        assert_eq!(check_with(&gallery("checks/endings"), options).has_all_endings, Some(false));
    }
    let mut stopped = Checker::new(open(&text), Options::default()).unwrap();
    assert!(stopped.advance(10));
    assert_eq!(stopped.report().verdict, Verdict::Unfinished);
}

fn randomly(name: &str, runs: u64, seed: u64) -> Report {
    let random = Some(Random { runs, seed });
    check_with(&gallery(name), Options { random, ..Options::default() })
}

#[test]
fn random_runs_follow_their_seed_and_never_say_holds() {
    let report = |seed| randomly("checks/only-agent-keeps-guarded", 20, seed);
    assert_eq!(report(1).verdict, Verdict::Unfinished);
    assert_eq!(report(1), report(1));
    assert_ne!(report(1).states, report(1000).states);
}

#[test]
fn a_random_counterexample_shrinks_to_what_matters() {
    let shortest = counterexample(&check(&gallery("checks/agent-abort"))).steps;
    for seed in [1, 10_000] {
        let report = randomly("checks/agent-abort", 5000, seed);
        assert_eq!(report, randomly("checks/agent-abort", 5000, seed));
        let witness = counterexample(&report);
        assert!(!witness.is_shortest && witness.steps <= shortest + 2, "{}", witness.text);
        assert_tells(witness, &["p1 fail next operation"], "a1 aborted");
    }
}
