//! Nothing is called applied without grounds, and what a paste records comes first.

use offerlab_interop::export::{self, Format};
use offerlab_interop::import::OperationOutcome::{Applied, Failed, Refused, Unknown};
use offerlab_interop::import::Options;
use offerlab_model::{Defect, Fact};
use offerlab_scenario::Run;
use serde_json::{Value as Json, json};

use super::{outcomes, read, sample, steps, try_with};

fn cpus(amount: i32) -> Json {
    json!({"name": "cpus", "type": "SCALAR", "scalar": {"value": amount}})
}

pub(super) fn offer(resource: Json) -> String {
    let id = |id| json!({"value": id});
    json!({"id": id("O1"), "framework_id": id("f"), "agent_id": id("S1"), "allocation_info": {"role": "db"}, "resources": [resource]}).to_string()
}

fn accept(operation: Json) -> String {
    let accept = json!({"offer_ids": [{"value": "O1"}], "operations": [operation]});
    json!({"type": "ACCEPT", "framework_id": {"value": "f"}, "accept": accept}).to_string()
}

/// A sound task, with these fields added.
pub(super) fn launch(fields: Json) -> String {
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
        ("Why is task web-1 not TASK_FAILED?".to_owned(), Unknown),
        ("Task web-1 is in state TASK_LOST".to_owned(), Failed),
        ("web-1 went to TASK_FAILED straight away".to_owned(), Failed),
        ("and then I get TASK_DROPPED".to_owned(), Unknown),
        ("12:00:01 WARN task web-1 state=task_error".to_owned(), Unknown),
        ("< HTTP/1.1 403 Forbidden".to_owned(), Unknown),
        ("400 Bad Request".to_owned(), Unknown),
        ("12:00:01 task x-1 is TASK_RUNNING; task web-1 is TASK_ERROR".to_owned(), Unknown),
        ("<Response [400]>".to_owned(), Unknown),
        ("12:00:01 INFO task web-1 TASK_STAGING -> TASK_ERROR".to_owned(), Refused),
        ("the reason is REASON_TASK_INVALID".to_owned(), Unknown),
        ("Dropping ACCEPT call from framework f: it is not connected".to_owned(), Unknown),
        ("12:00:00 INFO offer O1 was rescinded".to_owned(), Unknown),
        ("12:00:00 INFO offer O7 was rescinded".to_owned(), Applied),
        (
            json!({"type": "UPDATE", "update": {"status": {"state": "TASK_ERROR"}}}).to_string(),
            Unknown,
        ),
        ("< HTTP/1.1 202 Accepted".to_owned(), Applied),
        (
            json!({"type": "ERROR", "error": {"message": "Framework failed over"}}).to_string(),
            Unknown,
        ),
        (json!({"type": "RESCIND", "rescind": {"offer_id": {"value": "O1"}}}).to_string(), Refused),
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

pub(super) fn reserved(reservation: Json) -> Json {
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
    let (head, _) = log.split_once("Create volume operation attempted").unwrap();
    for (message, refusal) in [
        ("Create volume operation attempted by principal 'ledger-sched'", "WrongVolumePrincipal"),
        ("Insufficient disk", "NotOffered"),
        ("volumes cannot be created from unreserved resources", "VolumeNotReserved"),
        ("Expecting 'volume' to be set", "VolumeWithoutMount"),
        ("Read-only persistent volume", "ReadOnlyVolume"),
        ("'a/b' contains invalid characters", "InvalidId"),
        ("ID 'v' is not unique", "DuplicateVolumeId"),
        ("Expecting 'host_path' to be unset", "Malformed(Amount(Disk"),
        ("Not authorized", "Malformed(Amount(Foreign"),
    ] {
        let imported = read(&format!("{head}{message}"));
        assert!(steps(&imported).iter().any(|line| line.starts_with("create ")), "{message}");
        let run = Run::open(&imported.scenario).unwrap();
        let mut facts = run.history().iter().flat_map(|moment| moment.events());
        let found = facts.find_map(|(event, _)| match &event.fact {
            Fact::Refused { refusal, .. } => Some(format!("{refusal:?}")),
            _ => None,
        });
        assert!(found.as_ref().is_some_and(|it| it.starts_with(refusal)), "{message}: {found:?}");
        assert_eq!(imported.scenario.contains("stands in for"), message == "Not authorized");
        assert_eq!(outcomes(&imported), [Applied, Refused], "{message}");
    }
}

#[test]
fn what_a_paste_leaves_open_is_not_decided() {
    let (whole, call) = (offer(cpus(4)), launch(json!({})));
    let task = call.parse::<Json>().unwrap()["accept"]["operations"][0].to_string();
    let executor = json!({"executor_id": {"value": "e"}, "command": {}, "resources": [cpus(4)]});
    let namesake =
        json!({"id": "web-1", "slave_id": "S1", "state": "TASK_RUNNING", "resources": {"cpus": 2}});
    let state = json!({
        "slaves": [{"id": "S1", "hostname": "h", "resources": {"cpus": 8}}],
        "frameworks": [{"id": "f", "name": "f", "role": "db", "tasks": [namesake]}],
    });
    for (paste, words) in [
        (format!("--resources=cpus:4\n{task}"), "lacks its offer"),
        (
            whole.clone() + &call.replace("\"resources\":[", "\"resources\":[..., "),
            "a part of the call",
        ),
        (
            whole.replace("}}]", "}}, ...]") + &launch(json!({"resources": [cpus(5)]})),
            "a part of its offer",
        ),
        (
            whole.replace("\"resources", r#""executor_ids":[{"value":"e"}],"resources"#)
                + &launch(json!({"command": null, "executor": executor})),
            "executor e runs already",
        ),
        (format!("{state}{whole}{call}"), "another task of this id"),
        (
            format!("{state}{whole}{call}").replace("RUNNING", "FAILED"),
            "of this id in `TASK_FAILED`",
        ),
        (
            format!(
                "{whole}{call}\n12:00:01 state: TASK_STAGING for web-1, TASK_LOST for the other"
            ),
            "`TASK_LOST`",
        ),
    ] {
        let verdict = read(&paste).verdicts.remove(0);
        assert!(verdict.outcome == Unknown && verdict.why.contains(words), "{paste}\n{verdict:?}");
    }
}

#[test]
fn an_operations_status_counts_in_a_schedulers_own_words() {
    let resources = [reserved(json!({"principal": "ops"}))];
    let call = accept(
        json!({"type": "RESERVE", "id": {"value": "r-1"}, "reserve": {"resources": resources}}),
    );
    let verdict =
        read(&format!("{}{call}\nWARN r-1 is OPERATION_ERROR: Not authorized", offer(cpus(4))))
            .verdicts
            .remove(0);
    assert!(verdict.outcome == Refused && verdict.why.contains("ACLs"), "{verdict:?}");
}

#[test]
fn a_status_finds_a_task_whose_id_is_not_one_word() {
    for id in ["ct:14:job:", "Task 1"] {
        let paste = offer(cpus(4)) + &launch(json!({"task_id": {"value": id}}));
        assert_eq!(
            outcomes(&read(&format!("{paste}\n12:00:01 WARN {id} = TASK_ERROR"))),
            [Refused]
        );
    }
}

#[test]
fn the_offers_of_a_lost_agent_are_gone() {
    let failure = json!({"type": "FAILURE", "failure": {"agent_id": {"value": "S1"}}});
    assert_eq!(
        outcomes(&read(&format!("{}{failure}{}", offer(cpus(4)), launch(json!({}))))),
        [Refused]
    );
}

#[test]
fn an_empty_task_id_is_one_task_with_its_status() {
    let paste = offer(cpus(4)) + &launch(json!({"task_id": {"value": ""}}));
    for status in [
        r#"{"task_id":{"value":""},"state":"TASK_ERROR"}"#,
        "Sending status update TASK_ERROR for task  of framework f 'ID must not be empty'",
    ] {
        let imported = read(&format!("{paste}\n{status}"));
        assert_eq!((outcomes(&imported), imported.verdicts[0].agrees), (vec![Refused], Some(true)));
    }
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

#[test]
fn a_state_that_a_task_can_reach_without_starting_is_no_proof_that_it_did() {
    let status = |state| json!({"task_id": {"value": "web-1"}, "state": state}).to_string();
    let call = offer(cpus(4)) + &launch(json!({}));
    for state in ["TASK_KILLED", "TASK_UNKNOWN", "TASK_UNREACHABLE"] {
        assert_eq!(outcomes(&read(&(call.clone() + &status(state)))), [Unknown], "{state}");
        let started = call.clone() + &status("TASK_RUNNING") + &status(state);
        assert_eq!(outcomes(&read(&started)), [Applied], "{state}");
    }
}
