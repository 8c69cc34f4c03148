//! Each form of `expect` holds when it should, and otherwise fails and says what is so instead.

use offerlab_scenario::Run;

const RUN: &str = "offerlab 1
agent a1 cpus:4;mem:4096
provider p1 on a1 disk:1024
framework shop role shop partition-aware checkpoint
framework idle role idle suppressed idle
settle
shop accept o1 refuse 0s
  reserve good cpus:1
  reserve bad disk@p1:512
  reserve late disk@p1:1
  reserve huge cpus:99
  launch web cpus:1 from good
p1 fail next operation
settle
a1 fail next checkpoint
shop accept o3 refuse 1h
  reserve fatal mem:1
settle
a1 start
settle
operator on a1 reserve none cpus:99 role shop
settle
shop decline refuse 1h
settle
wait 2s
shop reconcile tasks
";

/// A condition that holds at the end of `RUN`, one that does not, and what that one finds.
const CASES: &[(&str, &str, &str)] = &[
    ("task web TASK_RUNNING", "task web TASK_KILLED", "heard TASK_RUNNING SOURCE_EXECUTOR"),
    ("task web TASK_RUNNING SOURCE_EXECUTOR", "task web TASK_RUNNING SOURCE_AGENT", "heard"),
    ("task web of shop TASK_RUNNING", "task web of idle TASK_RUNNING", "heard nothing"),
    ("task web heard TASK_RUNNING", "task web heard TASK_RUNNING REASON_GC_ERROR", "heard"),
    ("task db heard nothing", "task web heard nothing", "heard TASK_RUNNING"),
    ("task web runs", "task db runs", "not so"),
    ("operation bad OPERATION_FAILED", "operation bad OPERATION_FINISHED", "OPERATION_FAILED"),
    (
        "operation huge OPERATION_ERROR no-uuid",
        "operation huge OPERATION_ERROR with-uuid",
        "no-uuid",
    ),
    (
        "operation huge heard OPERATION_ERROR",
        "operation huge heard OPERATION_ERROR, OPERATION_ERROR",
        "heard OPERATION_ERROR no-uuid",
    ),
    ("operation huge of shop refused", "operation huge of idle refused", "not so"),
    ("operation huge refused", "operation good refused", "not so"),
    ("operation bad speculated", "operation huge speculated", "not so"),
    ("operation good applied", "operation bad applied", "not so"),
    ("operation bad failed", "operation late failed", "not so"),
    ("operation late dropped", "operation bad dropped", "not so"),
    ("offer o2 rescinded", "offer o1 rescinded", "not so"),
    ("not rescinds 0", "rescinds 0", "it is "),
    ("offer o1 is cpus:4;mem:4096;disk@p1:1024", "offer o1 is cpus:4", "it is cpus:4;"),
    ("offer o2 reserved", "offer o99 has cpus:1", "unknown"),
    ("offers shop is nothing", "offers shop has cpus:1", "it is nothing"),
    ("master a1 has cpus(shop,):1", "master a1 has cpus(shop,):2", "cpus(shop,):1"),
    ("agent a1 reserved", "provider p1 reserved", "it is disk@p1:1024"),
    ("master a1 operations 0", "agent a1 operations 7", "it tracks"),
    ("agreement", "not agreement", "all agree"),
    ("a1 up and p1 up and master up", "a1 up and p1 down", "not so"),
    ("a1 aborted", "master aborted", "not so"),
    ("idle suppressed", "shop suppressed", "not so"),
    ("shop filtered", "idle filtered", "not so"),
    ("in-flight shop -> master RECONCILE", "in-flight shop -> master ACCEPT", "not so"),
    ("sent shop -> master ACCEPT (2)", "sent shop -> master ACCEPT (3)", "not so"),
    ("delivered shop -> master DECLINE", "delivered shop -> master RECONCILE", "not so"),
    ("not lost shop -> master ACCEPT", "lost shop -> master ACCEPT", "not so"),
    ("ever quiet", "quiet", "not so"),
    ("clock 2s", "clock 3s", "it is 2s"),
    ("operator answered 409", "operator answered 202", "it is 409"),
    ("ever a1 down", "ever a1 down and p1 up", "at no step"),
    ("never master down", "never a1 down", "it was so at step"),
    ("a1 down or clock 2s", "a1 down or clock 3s", "it is not so; it is 2s"),
];

#[test]
fn each_form_can_hold_and_can_fail() {
    for (holds, fails, finding) in CASES {
        let run = Run::open(&format!("{RUN}expect {holds}\nexpect {fails}\n")).unwrap();
        assert_eq!(run.problems().next(), None);
        let [first, second] = &run.branch().checks[..] else { panic!("{holds}") };
        assert_eq!(first.failure, None, "{holds}");
        assert!(second.failure.as_ref().is_some_and(|f| f.contains(finding)), "{second:?}");
    }
}
