//! Nothing is called applied without grounds, and what a paste records comes first.

use offerlab_interop::export::{self, Format};
use offerlab_interop::import::OperationOutcome::{Applied, Failed, Refused, Unknown};
use offerlab_interop::import::Options;
use offerlab_model::Defect;
use offerlab_scenario::Run;
use serde_json::{Value as Json, json};

use super::{outcomes, read, report, sample, steps, try_with};

fn cpus(amount: i32) -> Json {
    json!({"name": "cpus", "type": "SCALAR", "scalar": {"value": amount}})
}

fn offer(resource: Json) -> String {
    let id = |id| json!({"value": id});
    json!({"id": id("O1"), "framework_id": id("f"), "agent_id": id("S1"), "allocation_info": {"role": "db"}, "resources": [resource]}).to_string()
}

fn accept(operation: Json) -> String {
    let accept = json!({"offer_ids": [{"value": "O1"}], "operations": [operation]});
    json!({"type": "ACCEPT", "framework_id": {"value": "f"}, "accept": accept}).to_string()
}

/// A sound task, with these fields added.
fn launch(fields: Json) -> String {
    let mut task = json!({"name": "w", "task_id": {"value": "web-1"}, "agent_id": {"value": "S1"}, "resources": [cpus(1)], "command": {"value": "x"}});
    task.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
    accept(json!({"type": "LAUNCH", "launch": {"task_infos": [task]}}))
}

#[test]
fn a_task_is_validated_as_the_master_does() {
    let http = json!({"port": 80, "path": "/"});
    for (fields, outcome) in [
        (json!({}), Applied),
        (json!({"health_check": {"http": http}}), Applied),
        (json!({"health_check": {"type": "TCP", "http": http}}), Refused),
        (json!({"check": {"type": "HTTP", "http": {"port": 80, "path": "up"}}}), Refused),
        (json!({"max_completion_time": {"nanoseconds": "-5"}}), Refused),
        (json!({"limits": {"cpus": {"value": "Infinity"}}}), Applied),
        (json!({"limits": {"cpus": {"value": 0.5}}}), Refused),
        (json!({"command": {"environment": {"variables": [{"name": "A"}]}}}), Refused),
        (json!({"container": {"type": "DOCKER"}}), Refused),
        (json!({"executor": {"executor_id": {"value": "e"}, "command": {}}}), Refused),
        (json!({"task_id": {"value": "a/b"}}), Refused),
        (json!({"task_id": {"value": ""}}), Refused),
        (json!({"resources": [cpus(-1)]}), Refused),
    ] {
        let imported = read(&(offer(cpus(4)) + &launch(fields.clone())));
        assert_eq!((outcomes(&imported), imported.objections), (vec![outcome], vec![]), "{fields}");
    }
    let portless = read(&launch(json!({"health_check": {"type": "HTTP", "http": {}}})));
    assert!(portless.objections[0].text.contains("`http.port`"), "{:?}", portless.objections);
}

#[test]
fn a_status_is_the_verdict_in_any_words_and_any_order() {
    let why = "Task uses invalid check: CheckInfo must specify 'type'";
    for (status, outcome) in [
        (
            format!("Sending status update TASK_ERROR for task web-1 of framework f '{why}'"),
            Refused,
        ),
        (format!("12:00:01 INFO task web-1 is in state TASK_ERROR: {why}"), Refused),
        (format!(r#"level=warn task_id=web-1 state=TASK_ERROR msg="{why}""#), Refused),
        (json!({"msg": "ended", "task": "web-1", "status": "TASK_ERROR"}).to_string(), Refused),
        (format!("All we get is this: {why}"), Refused),
        ("Task uses more resources cpus(*):1 than available mem(*):64".to_owned(), Refused),
        ("12:00:01 INFO web-1 TASK_LOST REASON_INVALID_OFFERS".to_owned(), Refused),
        ("12:00:01 INFO web-1 -> TASK_GONE".to_owned(), Failed),
        ("And then there is a TASK_ERROR.".to_owned(), Unknown),
        ("Why is task web-1 not TASK_FAILED?".to_owned(), Applied),
    ] {
        let (offer, call) = (offer(cpus(4)), launch(json!({})));
        for parts in [[&offer, &call, &status], [&status, &call, &offer], [&call, &status, &offer]]
        {
            let imported = read(&parts.map(String::as_str).join("\n"));
            assert_eq!(outcomes(&imported), [outcome], "{parts:#?}\n{:?}", imported.verdicts);
        }
    }
}

#[test]
fn without_its_offer_only_a_record_says_that_a_task_started() {
    let call = launch(json!({}));
    for (after, outcome) in [
        ("", Unknown),
        ("We never see task web-1 reach TASK_RUNNING.", Unknown),
        ("12:00:01 INFO task web-1 is in state TASK_RUNNING", Applied),
    ] {
        assert_eq!(outcomes(&read(&format!("{call}\n{after}"))), [outcome], "{after}");
    }
}

#[test]
fn a_call_and_its_log_are_one_call() {
    let log = "Processing ACCEPT call for offers: [ O1 ] on agent S1 at s (h) for framework f (f)\n\
               Launching task web-1 of framework f (f) with resources cpus(*):1 on agent S1 at s (h)";
    assert_eq!(outcomes(&read(&format!("{}\n{log}", launch(json!({}))))), [Applied]);
}

fn reserved(reservation: Json) -> Json {
    let mut resource = cpus(1);
    (resource["role"], resource["reservation"]) = ("db".into(), reservation);
    resource
}

#[test]
fn a_form_fills_in_only_what_the_paste_lacks() {
    let call = accept(json!({"type": "RESERVE", "reserve": {"resources": [reserved(json!({}))]}}));
    let paste = offer(cpus(4)) + &call;
    let given =
        Options { role: Some("other".into()), principal: Some("ops".into()), release: None };
    assert_eq!(outcomes(&read(&paste)), [Unknown]);
    assert_eq!(outcomes(&try_with(&paste, &given).unwrap()), [Refused]);
    let info = json!({"user": "u", "name": "f", "role": "db"});
    let subscribe = json!({"type": "SUBSCRIBE", "subscribe": {"framework_info": info}});
    assert_eq!(outcomes(&try_with(&format!("{paste}{subscribe}"), &given).unwrap()), [Applied]);
}

#[test]
fn a_dropped_create_is_in_the_run() {
    let log = sample("master-log.log");
    assert!(steps(&read(&log)).iter().any(|line| line.starts_with("create ")));
    let other = read(&log.replace("Create volume operation attempted", "Insufficient disk"));
    assert!(other.scenario.contains("note This call also had a CREATE"), "{}", other.scenario);
}

#[test]
fn a_secret_label_becomes_a_stand_in_that_compares_as_it_did() {
    let labelled =
        |key, value| reserved(json!({"labels": {"labels": [{"key": key, "value": value}]}}));
    for (key, offered, wanted, outcome) in [
        ("db_password", "hunter2", "hunter2", Applied),
        ("db_password", "hunter2", "hunter3", Refused),
        ("db_password", "hunter2", "stand-in-1", Refused),
        ("dsn", "pg://ann:hunter2@db", "pg://ann:hunter2@db", Applied),
    ] {
        let imported = read(
            &(offer(labelled(key, offered))
                + &launch(json!({"resources": [labelled(key, wanted)]}))),
        );
        assert_eq!(outcomes(&imported), [outcome], "{wanted}");
        assert!(!serde_json::to_string(&imported).unwrap().contains("hunter"), "{imported:?}");
    }
    let executors = read(&report("executor-info-not-compatible.log"));
    assert!(!serde_json::to_string(&executors).unwrap().contains("picker-1"));
}

#[test]
fn an_invalid_call_exports_as_one_and_imports_back() {
    let exported = |text: &str| {
        export::export(&Run::open(text).unwrap(), Format::Accept, &Default::default()).unwrap()
    };
    let own = [
        Defect::KillPolicy,
        Defect::CompletionTime,
        Defect::Check,
        Defect::HealthCheck,
        Defect::Environment,
        Defect::Container,
        Defect::Limits,
        Defect::ShareCgroups,
    ];
    let tasks = own.map(|defect| format!("launch t cpus:1 invalid {}", defect.as_str()));
    let amounts = [
        "launch t cpus:invalid-amount",
        "launch t disk:invalid-disk",
        "launch t ports:invalid-ranges",
    ];
    for line in tasks.iter().map(String::as_str).chain(amounts) {
        let call = exported(&format!(
            "offerlab 1\nagent a1 cpus:4\nframework f role db\nsettle\nf accept o1\n  {line}\n"
        ));
        let imported = read(&call);
        assert_eq!(outcomes(&imported), [Refused], "{line}");
        assert_eq!(exported(&imported.scenario), call, "{line}");
    }
}
