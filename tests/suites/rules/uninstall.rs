//! The request to uninstall, and TEARDOWN.

use offerlab_scenario::Run;

use super::{fired, launching, scenario};
use crate::scenarios::faults;

fn removable(declarations: &str, actions: &str, steps: &str) -> String {
    let rules = launching(declarations, &format!("on uninstall\n{actions}\n goto C"));
    scenario("", &rules, steps).replace("goal running", "goal running then uninstalled")
}

#[track_caller]
fn hearers(text: &str) -> Vec<usize> {
    assert_eq!(faults(text), [""; 0], "{text}");
    fired(&Run::open(text).unwrap(), "uninstall")
}

#[test]
fn teardown_ends_the_tasks() {
    let steps = "settle\nexpect task web runs\nshop uninstall\nsettle
        expect shop in C and not task web runs";
    assert_eq!(hearers(&removable("", "teardown", steps)), [1]);
}

#[test]
fn the_request_waits_for_a_subscription() {
    let steps =
        "settle\nshop break link\nshop uninstall\nexpect shop in B\nsettle\nexpect shop in C";
    assert_eq!(hearers(&removable("", "", steps)), [1]);
}

#[test]
fn a_process_that_has_forgotten_the_request_hears_it_again() {
    let steps = "settle\nshop uninstall\nshop restart\nsettle\nexpect shop in C";
    assert_eq!(hearers(&removable("", "", steps)), [1, 1]);
    assert_eq!(hearers(&removable("stored state", "", steps)), [1]);
}

#[test]
fn an_uninstall_that_cannot_work_is_refused() {
    for (text, message) in [
        (scenario("", &launching("", "on uninstall"), ""), "allows for no uninstall"),
        (scenario("", &launching("", ""), "shop uninstall"), "no rules for an uninstall"),
        (removable("", "teardown\nrevive", ""), "after TEARDOWN"),
    ] {
        assert!(faults(&text)[0].contains(message), "{:?}", faults(&text));
    }
}
