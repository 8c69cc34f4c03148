//! What the search finds, what it leaves open, and where it stops.

use offerlab_diagnose::Input;
use offerlab_wire::{Claim, Diagnosis, Narrowing, OperationOutcome};

use super::{both, busy_log, diagnose, narrowed, outcome, packed, read, texts};

fn alone(log: &str) -> Diagnosis {
    diagnose(&[&packed(log)])
}

#[test]
fn a_kill_behind_a_launch_is_no_fault_and_the_search_ends() {
    for diagnosis in [both("kill-behind-launch"), alone("kill-behind-launch.master")] {
        assert_eq!(diagnosis.runs.headline, "A run with no fault agrees with these lines.");
    }
}

#[test]
fn a_search_that_stops_says_how_far_it_got_and_what_would_help() {
    let Diagnosis { runs, records, .. } = alone("many-faults.master");
    assert!(runs.headline.starts_with("The search stopped"), "{runs:?}");
    assert!(runs.unexplained.as_ref().is_some_and(|it| !it.lines.is_empty()));
    assert!(runs.advice[0].starts_with("The agent's log"));
    assert!(records.iter().any(|it| it.outcome == OperationOutcome::Failed));
    assert!(runs.shared.is_empty() && !runs.alternatives.is_empty());
    assert_eq!(both("many-faults").runs.unexplained, None);
}

#[test]
fn many_launches_at_once_are_searched_to_the_end() {
    let log = busy_log(400, usize::MAX);
    let mut lines: Vec<_> = log.split_inclusive('\n').filter(|it| it.contains("M-S0 ")).collect();
    lines.sort_by_key(|it| ["TASK_RUNNING", "TASK_FINISHED"].map(|state| !it.contains(state)));
    lines.sort_by_key(|it| it.contains("Status update"));
    lines.retain(|it| !(it.contains("Status update") && it.contains(" t200 ")));
    let narrowing = Narrowing { agent: "S0".to_owned(), ..Narrowing::default() };
    let runs = narrowed(&[lines.concat().as_bytes()], narrowing).unwrap().runs;
    assert!(runs.headline.starts_with("2 runs with 1 fault each"), "{runs:?}");
    assert!(runs.alternatives.iter().all(|it| texts(it).contains("t200")), "{runs:?}");
}

#[test]
fn work_with_no_status_may_never_have_arrived() {
    let runs = alone("lost-reserve-and-launch.master").runs;
    let is_true = |run: &Vec<Claim>| {
        ["o2` does not reach the agent", "t2` does not reach the agent"]
            .iter()
            .all(|it| texts(run).contains(it))
    };
    assert!(runs.shared.is_empty() && runs.alternatives.iter().any(is_true), "{runs:?}");
}

#[test]
fn an_operation_that_its_provider_disowns_was_lost_unless_it_had_a_status() {
    let lost: Vec<_> =
        both("lost-behind-resize").runs.alternatives.iter().map(|it| texts(it)).collect();
    assert_eq!(
        lost,
        ["agent", "provider"].map(|it| format!("`RESERVE o1` does not reach the {it}."))
    );
    let runs = both("stale-then-disowned").runs;
    assert!(runs.unexplained.is_none() && !texts(&runs.shared).contains("not reach"), "{runs:?}");
}

#[test]
fn one_log_does_not_deny_what_it_cannot_show() {
    let Diagnosis { runs, assumptions, .. } = alone("lost-launch.agent");
    assert_eq!(runs.headline, "A run with no fault agrees with these lines.");
    assert!(assumptions.iter().any(|it| it.contains("nothing shows a lost launch")));
}

#[test]
fn an_agents_log_alone_covers_its_providers_and_its_aborts() {
    let cases = [
        ("provider-fails", "The provider fails"),
        ("provider-fails", "change of its own"),
        ("lost-create-aborts", "aborts the agent"),
        ("abort-at-every-start", "An earlier operation does not reach the agent"),
        ("volume-missed-twice", "`CREATE` does not reach the agent"),
    ];
    for (case, fault) in cases {
        let runs = alone(&format!("{case}.agent")).runs;
        assert!(
            runs.unexplained.is_none() && texts(&runs.shared).contains(fault),
            "{case}: {runs:?}"
        );
    }
}

#[test]
fn an_operators_calls_are_replayed() {
    for diagnosis in [both("operator-makes-volumes"), alone("operator-makes-volumes.master")] {
        assert_eq!(diagnosis.runs.headline, "A run with no fault agrees with these lines.");
        assert_eq!(outcome(&diagnosis, "CREATE"), OperationOutcome::Applied);
        assert!(
            diagnosis.scenario.contains("operator on a1 create create1 disk(db,alice)[volume=v1")
        );
    }
    let Diagnosis { runs, scenario, .. } = alone("failover-and-gone.master");
    assert!(texts(&runs.shared).contains("marks the agent as gone") && runs.unexplained.is_none());
    assert!(scenario.contains("f1 subscribe\n") && scenario.contains("operator mark a1 gone"));
}

#[test]
fn a_scheduler_that_leaves_and_comes_back_is_replayed() {
    let Diagnosis { runs, scenario, troubles, .. } = both("scheduler-leaves");
    assert!(runs.headline.starts_with("One run with 2 faults"), "{runs:?}");
    assert!(texts(&runs.shared).contains("The scheduler of `f1` disconnects"));
    assert_eq!(scenario.matches("f1 subscribe\n").count(), 2);
    assert_eq!((&*troubles[0].cause, troubles[0].count), ("A framework disconnected", 2));
}

#[test]
fn a_few_lines_in_which_an_agent_loses_a_task_are_searched() {
    let log = busy_log(1, 1).replace("TASK_RUNNING", "TASK_LOST");
    assert!(matches!(read(&[log.as_bytes()], Narrowing::default()), Ok(Input::Logs(_))));
}

#[test]
fn an_abort_that_no_line_shows_is_only_one_of_the_ways_to_disconnect() {
    let runs = alone("restart-after-stale-reserve.master").runs;
    for fault in ["process dies", "acknowledgement of `RESERVE o1` aborts the agent"] {
        assert!(runs.alternatives.iter().any(|it| texts(it).contains(fault)), "{runs:?}");
    }
}

#[test]
fn nothing_is_claimed_of_the_lines_after_one_that_cannot_be_explained() {
    // The agent aborts on an operator's CREATE, whose resources no line gives.
    let runs = both("operator-create-aborts").runs;
    assert!(runs.unexplained.is_some() && runs.alternatives.is_empty(), "{runs:?}");
}

#[test]
fn what_one_more_fault_could_replace_is_not_stated() {
    let cases = [
        (both("unknown-failure"), "lacks"),
        (both("lost-at-provider"), "o1` does not reach the agent"),
        (both("early-acknowledgement"), "A status of"),
        (alone("lost-at-provider.master"), "The agent drops"),
        (alone("lost-launches-and-break.master"), "dies"),
        (alone("losses-then-breaks.master"), "UpdateSlaveMessage"),
    ];
    for (Diagnosis { runs, .. }, guess) in cases {
        assert!(!texts(&runs.shared).contains(guess), "{runs:?}");
        assert!(texts(&runs.alternatives[0]).contains(guess), "{runs:?}");
    }
}
