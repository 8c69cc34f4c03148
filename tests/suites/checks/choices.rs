//! Where a run makes one fixed choice, the search tries the other too.

use offerlab_check::{Verdict, Witness};

use super::{assert_tells, check, counterexample};

const CLUSTER: &str = "offerlab 1
agent a1 cpus:4;mem:8192
provider p1 on a1 disk:1024
framework shop role shop partition-aware checkpoint
";

fn example(condition: &str, faults: &str, steps: &str) -> Option<Witness> {
    let lines = format!("check applied-once\ncheck possible {condition}\ncheck faults {faults}");
    check(&format!("{CLUSTER}{lines}\n{steps}\n")).findings[1].witness.clone()
}

#[test]
fn a_scheduler_that_does_not_acknowledge_task_starting_is_found() {
    let text = |states: &str| {
        format!(
            "{CLUSTER}rules shop
  goal running
  acknowledge by rule
  state New
  state Sent
  state Up
  in New on offer
    accept refuse 1h
      launch web cpus:1;mem:64
    goto Sent
  on task web TASK_RUNNING
    acknowledge
    goto Up
  on task web {states}
    acknowledge
end
check applied-once
check eventually shop in Up
check faults 0
"
        )
    };
    let mut report = check(&text("ended"));
    report.findings.remove(0);
    assert_tells(counterexample(&report), &["a1 report starting"], "task web TASK_STARTING");
    assert_eq!(check(&text("TASK_STARTING")).findings[1].verdict, Verdict::Holds);
}

#[test]
fn a_failed_publish_can_end_a_running_task_either_way() {
    let steps = "settle
shop accept o1 refuse 0s
  launch one cpus:1;mem:64 executor e cpus:0.1;mem:32
settle
shop accept o2 refuse 1h
  launch two cpus:1;mem:64;disk@p1:64 executor e cpus:0.1;mem:32
deliver shop -> master
deliver master -> a1";
    for state in ["TASK_GONE", "TASK_FAILED"] {
        let end = format!("task one {state}");
        assert_tells(&example(&end, "1 of link", steps).unwrap(), &["p1 break link"], &end);
    }
}

const LAUNCH: &str = "settle\nshop accept o1 refuse 1h\n  launch web cpus:1;mem:64";

#[test]
fn an_early_retry_queues_behind_its_first_copy() {
    let twice = "in-flight a1 -> master web TASK_RUNNING (2)";
    assert_tells(
        &example(twice, "1 of timer", LAUNCH).unwrap(),
        &["duplicate a1 -> master"],
        twice,
    );
    assert_eq!(example(twice, "0", LAUNCH), None);
}

#[test]
fn a_connection_can_break_one_way() {
    let both = "in-flight a1 -> master web TASK_RUNNING and in-flight master -> a1 PING";
    let steps = format!("{LAUNCH}\ndeliver shop -> master\ndeliver master -> a1");
    let lines = "check applied-once\ncheck faults 0";
    let after = |step: &str, condition: &str| {
        let run = super::open(&format!("{CLUSTER}{lines}\n{steps}\n{step}\nexpect {condition}\n"));
        run.branch().checks.last().unwrap().failure.is_none()
    };
    assert!(after("a1 break link from master", both) && !after("a1 break link", both));
    assert!(after("a1 break link to master", "quiet") && !after("a1 break link", "quiet"));
    assert_tells(
        &example(both, "1 of link", &steps).unwrap(),
        &["a1 break link from master"],
        both,
    );
}
