//! Schedulers that a careless definition of a property would let through.

use offerlab_check::{Checker, Options, Report, Verdict};
use offerlab_scenario::Run;

const CLUSTER: &str = "offerlab 1\nagent a1 cpus:4;mem:8192;disk:4096\nframework shop role shop\n";

/// A scheduler that does `first` with its first offer, and then is in state C.
fn check(declarations: &str, first: &str, more: &str, checks: &str) -> Report {
    let text = format!(
        "{CLUSTER}rules shop\ngoal running\nstate B\nstate C\n{declarations}\nin B on offer has cpus:1\n{first}\ngoto C\n\
         {more}\non offer\ndecline refuse 1h\nend\ncheck faults 0\n{checks}\n"
    );
    Checker::new(Run::open(&text).unwrap(), Options::default()).unwrap().finish()
}

#[test]
fn a_fault_free_run_that_the_retry_bound_cuts_proves_nothing() {
    let first = "new id\nnew id\nnew id\nnew id\naccept\nlaunch web cpus:1";
    let verdict = |checks| check("ids id", first, "", checks).findings.pop().unwrap().verdict;
    assert_eq!(verdict("check not-stuck\ncheck never task web runs"), Verdict::Unfinished);
    assert_eq!(verdict("check not-stuck\ncheck possible task web runs"), Verdict::Unfinished);
    assert_eq!(
        verdict("check not-stuck\ncheck never task web runs\ncheck retries 3"),
        Verdict::Violated
    );
}

#[test]
fn allowances_may_nest_but_not_cross() {
    let open = |lines: &str| Run::open(&format!("{CLUSTER}{lines}")).map(drop);
    assert!(open("check faults 1 of lost\ncheck faults 1 of lost, task\ncheck faults 1\n").is_ok());
    let errors = open("check faults 1 of lost, task\ncheck faults 1 of lost, timer\n").unwrap_err();
    assert_eq!(errors[0].line, 5);
}

#[test]
fn a_stuck_scheduler_leaks_what_it_holds() {
    let report = check("", "accept\nreserve r cpus:1 no-id", "", "check no-leak");
    assert_eq!(report.verdict, Verdict::Violated);
}

#[test]
fn a_spare_volume_is_a_leak() {
    let first = "accept\nreserve r disk:100\ncreate c disk:100 from r volume v1\nlaunch web disk:100 from c";
    assert_eq!(check("", first, "", "check no-leak").verdict, Verdict::Holds);
    let first = format!("{first}\nreserve s disk:100\ncreate d disk:100 from s volume v2");
    assert_eq!(check("", &first, "", "check no-leak").verdict, Verdict::Violated);
}

#[test]
fn instances_may_share_one_reservation_and_not_double_another() {
    let first = "accept refuse 0s\nreserve r mem:64 labels o=shop no-id\nreserve r cpus:1 labels i=$instance no-id";
    let verdict =
        |first: &str| check("instances 2", first, "", "check no-double-reservation").verdict;
    assert_eq!(verdict(first), Verdict::Holds);
    assert_eq!(
        verdict(&format!("{first}\nreserve r cpus:1 labels i=$instance no-id")),
        Verdict::Violated
    );
}

#[test]
fn a_task_that_is_killed_on_sight_is_not_the_goal() {
    let more = "on task web TASK_RUNNING\nkill\non task web ended\nrevive\ngoto B";
    let report = check("", "accept refuse 1h\nlaunch web cpus:1", more, "check not-stuck");
    assert_eq!(report.verdict, Verdict::Violated);
}

#[test]
fn a_state_that_grows_without_end_stops_the_search() {
    let report = check(
        "",
        "accept\nlaunch web cpus:1",
        "on task web TASK_RUNNING\nkill\nkill\nreconcile tasks\nreconcile tasks",
        "check not-stuck",
    );
    assert!(report.findings[0].summary.contains("pile up"), "{report:?}");
}

#[test]
fn a_hang_names_what_would_have_ended_it() {
    let more = "in C on offer has volume data\ndecline\ngoto B";
    let report = check("", "accept\nreserve r cpus:1", more, "check not-stuck");
    let why = &report.findings[0].witness.as_ref().unwrap().why;
    assert!(why.ends_with("shop in C, which it leaves only `on offer has volume data`."), "{why}");
}

#[test]
fn endings_tell_a_reservation_that_was_offered_from_one_that_was_not() {
    let checks = "check not-stuck\ncheck endings\ncheck faults 1 of lost";
    let report = check("", "accept refuse 0s\nreserve r cpus:1 no-id", "", checks);
    let mut endings: Vec<_> = report.endings.iter().map(|ending| ending.lines.join("; ")).collect();
    endings.sort();
    assert_eq!(
        endings,
        ["RESERVE r: no status", "RESERVE r: no status, and its result has been offered"]
    );
}

#[test]
fn a_hang_is_shown_at_rest() {
    let path = crate::repository("web/scenarios/strategies/wait-for-offer.offerlab");
    let text = std::fs::read_to_string(path).unwrap() + "check not-stuck\ncheck faults 1 of link\n";
    let text = text.replace("\nframework ", "\nprovider p1 on a1 disk:1024\nframework ");
    let report = Checker::new(Run::open(&text).unwrap(), Options::default()).unwrap().finish();
    let witness = report.findings[0].witness.as_ref().unwrap();
    assert_eq!(Run::open(&witness.text).unwrap().now().next_delivery(), None);
    assert!(
        !witness.why.contains("never stop") && !witness.why.contains("repeat"),
        "{}",
        witness.why
    );
}

#[test]
fn a_lost_volume_is_not_blamed_on_a_task_that_has_finished() {
    let path = crate::repository("web/scenarios/bugs/sweeps-anothers-volume.offerlab");
    let run = Run::open(&std::fs::read_to_string(path).unwrap()).unwrap();
    let report = Checker::new(run, Options::default()).unwrap().finish();
    let why = &report.findings[0].witness.as_ref().unwrap().why;
    assert!(why.contains("its framework still needs the data") && !why.contains("finish"), "{why}");
}

#[test]
fn a_scheduler_that_subscribes_for_ever_starts_and_is_stuck() {
    let report =
        check("", "accept\nlaunch web cpus:1", "on subscribed\nsubscribe", "check not-stuck");
    assert_eq!(report.verdict, Verdict::Violated, "{report:?}");
}
