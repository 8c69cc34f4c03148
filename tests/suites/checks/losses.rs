//! The one rule for lost messages, in the search, its counterexamples and the playground.

use offerlab_check::Verdict;
use offerlab_explain::state::stalls;

use super::{assert_tells, check, counterexample, open};

/// It asks about its task when the deadline passes, and does `remedy` if the master knows none.
fn launcher(remedy: &str, rest: &str) -> String {
    format!(
        "offerlab 1
agent a1 cpus:4;mem:8192
framework shop role shop principal ops partition-aware checkpoint
rules shop
  goal running
  state Wanting
  state Launched deadline 30s
  in Wanting on offer has cpus:1;mem:512
    accept refuse 0s
      launch web cpus:1;mem:512
    goto Launched
  in Launched on task web ended, TASK_UNKNOWN
    {remedy}
    goto Wanting
  in Launched on deadline
    reconcile task web
  on offer
    decline refuse 1h
end
check not-stuck
{rest}
"
    )
}

const LOST_ACCEPT: &str = "check faults 0\ndeliver master -> shop\ndrop shop -> master ACCEPT";

#[test]
fn a_scheduler_cannot_count_on_a_lost_call_breaking_its_stream() {
    let report = check(&launcher("revive", "check faults 1 of lost"));
    let witness = counterexample(&report);
    assert_tells(witness, &["drop shop -> master ACCEPT"], "not task web runs");
    assert!(!witness.text.contains("break link"), "{}", witness.text);
    assert_eq!(check(&launcher("revive", LOST_ACCEPT)).verdict, Verdict::Violated);
}

#[test]
fn subscribing_again_brings_back_the_offer_of_a_lost_call() {
    let report = check(&launcher("revive\nsubscribe", "check faults 1 of lost"));
    assert_eq!(report.verdict, Verdict::Holds, "{report:#?}");
}

#[test]
fn a_lost_call_can_also_break_the_stream() {
    let lines = format!("check possible in-flight shop -> master SUBSCRIBE\n{LOST_ACCEPT}");
    let report = check(&launcher("revive", &lines));
    let example = report.findings[1].witness.as_ref().unwrap();
    assert_tells(example, &["shop break link"], "not task web runs");
}

/// After a lost RESERVE each launch is dropped, and the next one follows at once.
#[test]
fn a_break_that_must_come_does_not_wait_for_the_messages_to_stop() {
    let text = "offerlab 1
agent a1 cpus:4;mem:8192
framework shop role shop principal ops partition-aware checkpoint
rules shop
  goal running on reservation
  state Wanting
  state Launched
  in Wanting on offer has reservation cpus:1;mem:512
    accept refuse 0s
      launch web cpus:1;mem:512 from offer
    goto Launched
  in Wanting on offer has cpus:4
    accept refuse 0s
      reserve r cpus:1;mem:512 no-id
  on task web ended
    revive
    goto Wanting
  on offer
    decline refuse 1h
end
check eventually agent a1 reserved or not master a1 reserved
check faults 0
deliver master -> shop
deliver shop -> master
drop master -> a1 RESERVE
";
    let report = check(text);
    let claim = report.findings.iter().find(|one| one.name.starts_with("eventually")).unwrap();
    assert_eq!(claim.verdict, Verdict::Holds, "{claim:#?}");
}

#[test]
fn a_hang_is_shown_with_the_break_that_must_come() {
    let steps = "check faults 0\ndeliver master -> shop\ndeliver shop -> master\ndrop master -> a1";
    let text = launcher("revive", steps).replace("ended, TASK_UNKNOWN", "TASK_FINISHED");
    assert_tells(counterexample(&check(&text)), &["a1 break link"], "not task web runs");
}

#[test]
fn the_playground_offers_the_break_until_it_has_come() {
    let offered = |steps: &str| {
        let run = open(&launcher("revive", steps));
        let buttons = stalls(run.history()).into_iter().filter_map(|stall| stall.action);
        buttons.filter(|(_, step)| step.to_string() == "shop break link").count()
    };
    assert_eq!(offered("settle"), 0);
    assert_eq!(offered(LOST_ACCEPT), 1);
    assert_eq!(offered("drop master -> shop OFFER"), 1);
    assert_eq!(offered("drop master -> shop OFFER\nshop restart\nsettle"), 0);
}
