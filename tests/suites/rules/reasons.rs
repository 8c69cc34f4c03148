//! A trigger that names the reason of a task's status.

use offerlab_scenario::Run;

use super::{fired, holds, launching, scenario};

#[test]
fn a_reason_narrows_a_trigger() {
    for (trigger, count) in [
        ("TASK_RUNNING", 2),
        ("TASK_RUNNING REASON_RECONCILIATION", 1),
        ("REASON_GC_ERROR, REASON_RECONCILIATION", 1),
        ("TASK_RUNNING REASON_GC_ERROR", 0),
        ("ended, TASK_UNKNOWN REASON_RECONCILIATION", 0),
    ] {
        let rules = launching("", &format!("on task web {trigger}\n goto C"));
        let run = holds(&rules, "settle\nshop reconcile tasks web\nsettle\nexpect quiet");
        assert_eq!(fired(&run, "on task").len(), count, "{trigger}");
    }
}

#[test]
fn a_reason_that_could_never_match_is_refused() {
    for (trigger, message) in [
        ("task web TASK_DROPPED REASON_RESOURCE_UNKNOWN", "is not a reason"),
        ("task web TASK_DROPPED,REASON_GC_ERROR", "narrows the states"),
        ("task REASON_GC_ERROR", "an id comes before"),
        ("operation * failed REASON_GC_ERROR", "has no reason"),
    ] {
        let text = scenario("", &launching("", &format!("on {trigger}\n goto C")), "");
        let problems = Run::open(&text).err().unwrap();
        assert!(problems[0].message.contains(message), "{trigger}: {}", problems[0]);
    }
}
