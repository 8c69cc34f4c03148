//! What a scheduler with state needs: the right amounts, and one task on its own volume.

use offerlab_check::Verdict::{self, Holds, Violated};

use super::{asking, assert_tells, check, counterexample, gallery, open};

/// It reserves, creates and launches in one ACCEPT, and launches again on its volume.
pub(super) const DATABASE: &str = "offerlab 1
agent a1 cpus:4;mem:8192;disk:10240
framework db role db principal ops partition-aware checkpoint
rules db
  goal running on volume
  state New
  state Up
  state Down
  ids id, run
  in New on offer has cpus:1;disk:1024
    new id
    new run
    accept refuse 0s
      reserve r$id cpus:1;disk:1024 labels id=$id no-id
      create c$id disk:1024 from r$id volume data$id no-id
      launch node$run cpus:1;disk:1024 from c$id,r$id
    goto Up
  in Down on offer has volume data$id and has reservation cpus:1 labels id=$id
    new run
    accept refuse 0s
      launch node$run cpus:1;disk:1024 from offer
    goto Up
  in Up on task node$run ended
    revive
    goto Down
  on offer
    decline refuse 1h
end
";

#[track_caller]
pub(super) fn changed(text: &str, from: &str, to: &str) -> String {
    assert!(text.contains(from), "{from}");
    text.replace(from, to)
}

fn verdict(text: &str, property: &str, faults: &str) -> Verdict {
    check(&asking(text, &format!("check {property}\ncheck faults {faults}"))).findings[0].verdict
}

#[test]
fn a_sound_database_has_every_property() {
    let report = check(&asking(DATABASE, "check scheduler\ncheck faults 1 of task"));
    assert_eq!((report.verdict, report.findings.len()), (Holds, 8), "{report:#?}");
}

#[test]
fn the_unused_part_of_a_reservation_is_a_leak() {
    for more in ["cpus:1.5;disk:1024", "cpus:1;disk:2048"] {
        let text = changed(DATABASE, "r$id cpus:1;disk:1024", &format!("r$id {more}"));
        assert_eq!(verdict(&text, "no-leak", "0"), Violated, "{more}");
        assert_eq!(verdict(&text, "no-double-reservation", "0"), Holds, "{more}");
    }
}

#[test]
fn what_an_operator_reserved_excuses_no_more_than_its_amount() {
    let text = changed(DATABASE, "checkpoint", "checkpoint offline")
        + "operator on a1 reserve op cpus:2 role db\nsettle\ndb subscribe\n";
    assert_eq!(verdict(&text, "not-stuck", "0"), Holds);
    assert_eq!(verdict(&text, "no-leak", "0"), Holds);
    assert_eq!(verdict(&text, "no-double-reservation", "0"), Holds);
    let greedy = changed(&text, "r$id cpus:1;", "r$id cpus:1.5;");
    assert_eq!(verdict(&greedy, "no-leak", "0"), Violated);
}

#[test]
fn other_labels_do_not_hide_a_second_reservation() {
    let report = check(&asking(DATABASE, "check no-double-reservation\ncheck faults 1 of restart"));
    let end = "agent a1 has cpus(db,ops,id=1):1 and agent a1 has cpus(db,ops,id=2):1";
    assert_tells(counterexample(&report), &["db restart"], end);
}

#[test]
fn a_second_reservation_on_another_agent_counts() {
    let small = "agent a1 cpus:1;disk:1024\nagent a2 cpus:1;disk:1024";
    let text = changed(DATABASE, "agent a1 cpus:4;mem:8192;disk:10240", small);
    let text = text.replace("disk:1024\nagent", "mem:64;disk:1024\nagent");
    let text = text.replace("disk:1024\nframework", "mem:64;disk:1024\nframework");
    let text = text + "settle\ndb restart\n";
    for property in ["no-double-reservation", "no-extra-task", "same-volume"] {
        assert_eq!(verdict(&text, property, "0"), Violated, "{property}");
    }
}

#[test]
fn an_attempt_that_is_swept_up_is_no_double_reservation() {
    let case = |name| verdict(&gallery(name), "no-double-reservation", "1 of timer");
    assert_eq!(case("bugs/bare-reservation-kept-fixed"), Holds);
    assert_eq!(case("bugs/bare-reservation-kept"), Violated);
}

#[test]
fn instances_must_not_swap_their_volumes() {
    let two = changed(DATABASE, "  state New", "  instances 2\n  state New");
    let steps = "settle\na1 fail task node2\n";
    assert_eq!(verdict(&(two.clone() + steps), "same-volume", "0"), Holds);
    // The first instance waits, so the second is offered both volumes.
    let careless = changed(&two, "has volume data$id and", "has volume data1 and");
    let careless = changed(&careless, "  in Up on task", "  on task node1 ended\n  in Up on task");
    let steps = "settle\na1 fail task node1\nsettle\na1 fail task node2\n";
    assert_eq!(
        verdict(
            &(changed(&careless, "cpus:1 labels id=$id", "cpus:1 labels id=1") + steps),
            "same-volume",
            "0"
        ),
        Violated
    );
}

#[test]
fn a_volume_on_an_agent_that_is_gone_may_be_replaced() {
    let text =
        changed(DATABASE, "framework db", "agent a2 cpus:4;mem:8192;disk:10240\nframework db");
    let text = changed(&text, "    goto Down", "    goto New") + "settle\n";
    let gone = text.clone() + "operator mark a1 gone\n";
    assert_eq!(verdict(&gone, "same-volume", "0"), Holds);
    assert_eq!(verdict(&text, "same-volume", "1 of task"), Violated);
}

#[test]
fn a_task_group_counts_as_one_task() {
    let second = "from c$id,r$id\n        task helper$run cpus:0.5;mem:32\n";
    let text = changed(&gallery("strategies/all-at-once"), "from c$id,r$id\n", second);
    assert_eq!(verdict(&text, "no-extra-task", "0"), Holds);
    assert_eq!(verdict(&text, "same-volume", "0"), Holds);
    assert_eq!(verdict(&text, "not-stuck", "0"), Holds);
}

#[test]
fn waiting_a_minute_or_more_for_its_own_filter_is_starving() {
    let text =
        std::fs::read_to_string(crate::repository("web/lessons/challenge-starved/start.offerlab"))
            .unwrap();
    for (time, expected) in [("59m", Violated), ("1m", Violated), ("5s", Holds)] {
        let text = changed(&text, "refuse 14d", &format!("refuse {time}"));
        assert_eq!(verdict(&text, "not-starved", "1 of task"), expected, "{time}");
        assert_eq!(verdict(&text, "not-stuck", "1 of task"), Holds, "{time}");
        let revives = changed(&text, "    goto Wanting", "    revive\n    goto Wanting");
        assert_eq!(verdict(&revives, "not-starved", "1 of task"), Holds, "{time}");
    }
}

/// `DATABASE`, with rules for an uninstall.
fn removable() -> String {
    let rules = "  in New on uninstall\n    teardown
  on uninstall\n    kill node$run\n    revive\n    goto Removing
  in Removing on offer has volume data$id and has reservation cpus:1 labels id=$id
    accept\n      release\n    teardown
  in Removing on task node$run ended\n    revive
  on offer\n";
    let text = changed(DATABASE, "on volume\n", "on volume then uninstalled\n");
    changed(&changed(&text, "  ids", "  state Removing\n  ids"), "  on offer\n", rules)
}

#[test]
fn a_clean_uninstall_has_every_property() {
    for text in [removable(), changed(&removable(), "checkpoint", "checkpoint v0-driver")] {
        let report = check(&asking(&text, "check scheduler\ncheck faults 0"));
        assert_eq!(report.verdict, Holds, "{report:#?}");
    }
}

#[test]
fn an_uninstall_must_release_everything_and_tear_down() {
    for (from, to) in [("      release\n", ""), ("release\n    teardown", "release")] {
        let report =
            check(&asking(&changed(&removable(), from, to), "check not-stuck\ncheck faults 0"));
        assert_tells(counterexample(&report), &["db uninstall"], "db in Removing");
    }
}

#[test]
fn an_uninstall_rescues_no_scheduler_that_is_stuck() {
    let text = changed(&removable(), "in New on offer has cpus:1", "in New on offer has cpus:9");
    assert_eq!(verdict(&text, "not-stuck", "0"), Violated);
}

#[test]
fn a_scheduler_that_never_rests_is_stuck_and_its_loop_is_told_once() {
    let text = gallery("strategies/confirm-each-step");
    let text = changed(&text, "disk:10240", "disk:10240 without AGENT_OPERATION_FEEDBACK");
    let text = asking(&text[..text.find("expect").unwrap()], "check not-stuck\ncheck faults 0");
    assert!(open(&text).branch().is_restless);
    let report = check(&text);
    let witness = counterexample(&report);
    assert!(witness.why.ends_with("then repeat."), "{}", witness.why);
    let run = open(&witness.text);
    let steps = run.branch().moments().iter().flat_map(|moment| &moment.step);
    let errors = steps.filter(|step| step.to_string().contains("OPERATION_ERROR"));
    assert_eq!(errors.count(), 1, "{}", witness.text);
}
