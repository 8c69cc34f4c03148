//! Why no offers come, by a paste and on a scheduler's card.

use offerlab_explain::offers::{brief, outlook};
use offerlab_scenario::Run;
use serde_json::{Value as Json, json};

use super::{read, report};

#[test]
fn the_loaded_run_gives_the_answer_of_the_report() {
    for (name, short) in [
        ("no-offers-from-gpu-agent.log", "out of reach"),
        ("no-offers-held-by-another-framework.json", "held by meadow"),
        ("no-offers-reserved-to-another-role.json", "reserved for edge"),
        ("no-offers-role-suppressed.txt", "suppressed"),
        ("no-offers-after-long-decline.log", "filtered"),
    ] {
        let imported = read(&report(name));
        let run = Run::open(&imported.scenario).unwrap();
        let on_card = outlook(run.now(), "orchard".into());
        assert!(
            imported.answers[0]
                .replace("node1.example", "a1")
                .contains(&on_card[0].answers[0].cause),
            "{name}: {on_card:?}"
        );
        assert_eq!(brief(run.now(), "orchard".into()).as_deref(), Some(short), "{name}");
    }
}

#[test]
fn a_cause_that_has_passed_is_not_given() {
    let by = "framework 7b20e4c6-91fa-4d35-8c07-2e6a5f3d19b8-0002 (orchard)";
    for later in
        [format!("Processing REVIVE call for {by}"), format!("Sending offers [ O2 ] to {by}")]
    {
        assert_eq!(read(&(report("no-offers-after-long-decline.log") + &later)).answers, [""; 0]);
    }
}

#[test]
fn a_state_of_500_agents_is_answered_whole() {
    let state = |free: usize| {
        let used = |at| json!({"cpus": if at == free { 5 } else { 8 }, "mem": if at == free { 512 } else { 1024 }});
        let agent = |at| json!({"id": format!("S{at}"), "hostname": "h", "resources": {"cpus": 8, "mem": 1024}, "used_resources": used(at)});
        let task = |at| json!({"id": format!("t{at}"), "slave_id": format!("S{at}"), "state": "TASK_RUNNING", "resources": used(at)});
        let framework =
            |name, tasks: Json| json!({"id": name, "name": name, "role": name, "tasks": tasks});
        let frameworks =
            [framework("idle", json!([])), framework("busy", (0..500).map(task).collect())];
        read(
            &json!({"frameworks": frameworks, "slaves": (0..500).map(agent).collect::<Json>()})
                .to_string(),
        )
        .answers
    };
    let answers = state(499);
    assert!(answers[0].starts_with("Left out: from the run, 470 of the 500 agents"), "{answers:?}");
    assert!(
        answers[1].starts_with("What is free for idle is 3 cpus, 512 MB mem, on S499."),
        "{answers:?}"
    );
    let full = &state(500)[1];
    assert!(
        full.contains("idle gets no offer")
            && full.contains("497 other agents, the work of busy uses 4000 cpus"),
        "{full}"
    );
}

#[test]
fn a_card_says_why_rules_find_no_offer_that_fits() {
    let run = |cpus| {
        let rules = format!(
            "rules shop\n  goal running\n  state New\n  on offer has cpus:{cpus}\n    accept\n      launch web cpus:{cpus}\nend"
        );
        Run::open(&format!(
            "offerlab 1\nagent a1 cpus:4\nagent a2 cpus:3\nframework shop role shop\n{rules}\n"
        ))
        .unwrap()
    };
    let waiting = outlook(run(6).now(), "shop".into()).remove(0);
    assert!(
        waiting.answers[0]
            .cause
            .contains("needs 6 cpus, but the largest possible offer has only 4")
    );
    assert_eq!(outlook(run(4).now(), "shop".into()), []);
}

#[test]
fn each_cause_is_named_from_any_paste_that_shows_it() {
    let all = json!({"cpus": 8, "mem": 512});
    let agents = |field: &str| json!([{"id": "S1", "hostname": "h", "resources": all, field: all}]);
    let holder = json!({"id": "x-0002", "name": "mill", "role": "mill", "tasks": [], "offers": [{"slave_id": "S1", "resources": all}]});
    let idle = json!({"id": "x-0001", "name": "mill", "role": "mill", "tasks": []});
    let state =
        |agents, frameworks| json!({"slaves": agents, "frameworks": frameworks}).to_string();
    let info = |role| json!({"user": "u", "name": "mill", "role": role});
    let call = |kind: &str, info: Json| {
        json!({"type": kind, kind.to_lowercase(): {"framework_info": info}}).to_string()
    };
    let (mut choosy, mut confused) = (info("mill"), info("mill"));
    choosy["offer_filters"] = json!({"mill": {"min_allocatable_resources": {"quantities": [{"quantities": {"cpus": {"value": 16}}}]}}});
    confused["roles"] = json!(["mill"]);
    let subscribe = call("SUBSCRIBE", info("mill"));
    for (paste, words) in [
        (
            state(agents("offered_resources"), json!([holder])),
            "mill has not answered what it was offered on h",
        ),
        (
            state(agents("offered_resources"), json!([idle, holder])),
            "mill (0001) could use on h is held by mill (0002)",
        ),
        (state(json!([]), json!([idle])), "The master has no agent"),
        (
            state(
                agents("used_resources"),
                json!([{"id": "f", "name": "mill", "used_resources": {}}]),
            ),
            "uses 8 cpus",
        ),
        (
            json!({"frameworks": [{"framework_info": info("mill"), "active": false}]}).to_string(),
            "not count mill as connected",
        ),
        (
            format!("MESOS_DEFAULT_ROLE=web\nMESOS_RESOURCES=cpus:4\n{subscribe}"),
            "reserved for role web",
        ),
        (
            format!(
                "--resources=cpus(mill):4\n{subscribe}{}",
                call("UPDATE_FRAMEWORK", info("web"))
            ),
            "reserved for role mill",
        ),
        (format!("--resources=cpus:4\n{}", call("SUBSCRIBE", choosy)), "mill's own minimum"),
        (call("SUBSCRIBE", confused), "refuses its subscription"),
        (
            "Adding framework f (mill)\nSending offers [ O1 ] to framework f (mill)".to_owned(),
            "mill has not answered",
        ),
        (
            "Offer [O1]. Constraints for run spec [/mill] not satisfied.".to_owned(),
            "App /mill has constraints",
        ),
        (
            format!("cpus:2;mem:512\n{}", json!({"id": "/mill", "cpus": 6, "mem": 64})),
            "needs 6 cpus, but the offer has only 2",
        ),
    ] {
        let answers = read(&paste).answers.join(" ");
        assert!(
            answers.contains(words) && !answers.contains("held by mill,"),
            "{paste}\n{answers}"
        );
    }
}

#[test]
fn of_two_states_the_later_stands() {
    let state = report("state-used-resources.json");
    let earlier = state.replace("mower-1", "mower-0").replace("true", "false");
    for first in [&state, &earlier] {
        assert_eq!(read(&format!("{first}{state}")).answers, read(&state).answers);
    }
}
