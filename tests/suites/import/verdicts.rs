//! What the import says becomes of each operation.

use offerlab_interop::import::Outcome::{self, Applied, Failed, Refused};
use offerlab_interop::import::{Import, Options};
use serde_json::{Value as Json, json};

use super::{read, sample, steps, try_with};

fn outcomes(imported: &Import) -> Vec<Outcome> {
    imported.verdicts.iter().map(|verdict| verdict.outcome).collect()
}

fn resources(printed: &str) -> Json {
    read(printed).understood.remove(0).json
}

fn offer_then(offered: &str, operations: Json) -> Import {
    let id = json!({"value": "x1"});
    let offer = json!({"id": id, "agent_id": id, "allocation_info": {"role": "db/x"}, "resources": resources(offered)});
    let accept = json!({"offer_ids": [id], "operations": operations});
    read(&format!("{offer}\n{}", json!({"type": "ACCEPT", "framework_id": id, "accept": accept})))
}

fn launch(wanted: &str) -> Json {
    let task = json!({"task_id": {"value": "t"}, "resources": resources(wanted)});
    json!({"type": "LAUNCH", "launch": {"task_infos": [task]}})
}

#[test]
fn a_mismatch_names_its_field() {
    for (offered, wanted, field) in [
        ("cpus(db):1", "cpus(db/x):1", "role ("),
        ("cpus(db, ops):1", "cpus(db):1", "static or dynamic ("),
        ("cpus(db, ops):1", "cpus(db, dev):1", "principal ("),
        ("cpus(db, ops, {a: b}):1", "cpus(db, ops, {a: c}):1", "labels ("),
        ("cpus:1;disk[MOUNT:/a]:9", "cpus:1;disk:9", "disk source ("),
    ] {
        let imported = offer_then(offered, json!([launch(wanted)]));
        assert_eq!(outcomes(&imported), [Refused], "{wanted}");
        let verdict = &imported.verdicts[0];
        assert!(verdict.why.contains(&format!("differs: {field}")), "{verdict:?}");
        assert!(verdict.told.contains("TASK_ERROR"), "{verdict:?}");
        assert_eq!(outcomes(&offer_then(offered, json!([launch(offered)]))), [Applied]);
    }
}

#[test]
fn an_executor_that_does_not_fit_is_named() {
    let mut operation = launch("cpus:1;mem:64");
    operation["launch"]["task_infos"][0]["executor"] =
        json!({"executor_id": {"value": "e"}, "resources": resources("cpus:0.1;mem:32")});
    let imported = offer_then("cpus:1;mem:128", json!([operation]));
    assert!(imported.verdicts[0].why.contains("executor's overhead"), "{:?}", imported.verdicts);
}

#[test]
fn an_invented_cluster_holds_what_each_operation_starts_from() {
    let volume = |id| resources(&format!("disk(db, ops)[{id}:data]:64"));
    let create = |id| json!({"type": "CREATE", "create": {"volumes": volume(id)}});
    for operations in [
        json!([create("v1")]),
        json!([create("v1"), create("v2")]),
        json!([{"type": "DESTROY", "destroy": {"volumes": volume("v1")}}]),
        json!([{"type": "UNRESERVE", "unreserve": {"resources": resources("cpus(db, ops):1")}}]),
        json!([launch("cpus:1;disk(db, ops)[v1:data]:64;ports:[80-81]")]),
    ] {
        let imported = read(&json!({"operations": operations}).to_string());
        assert!(outcomes(&imported).iter().all(|it| *it == Applied), "{:?}", imported.verdicts);
        assert!(imported.assumptions[0].contains("invented"));
    }
    assert_eq!(outcomes(&read(&sample("operator-create-volumes.json"))), [Applied]);
}

#[test]
fn a_refusal_says_what_stays_and_who_is_told() {
    let imported = read(&sample("wrong-volume-without-principal.json"));
    assert_eq!(outcomes(&imported), [Applied, Refused, Refused]);
    let [reserve, create, task] = &imported.verdicts[..] else { panic!() };
    assert!(reserve.stays.contains("reserved for role ledger until an UNRESERVE"));
    assert!(create.told.starts_with("Never"));
    assert!(task.told.contains("TASK_ERROR"));
}

#[test]
fn the_given_principal_replaces_the_guess() {
    let options = Options { principal: Some("other".to_owned()), role: None };
    let imported = try_with(&sample("accept-reserve-create-launch.json"), &options).unwrap();
    assert_eq!(outcomes(&imported), [Refused; 3]);
}

#[test]
fn a_log_keeps_its_order_and_its_statuses() {
    let imported = read(&sample("master-log.log"));
    assert_eq!(outcomes(&imported), [Applied, Refused]);
    assert!(imported.verdicts[1].recorded.as_ref().unwrap().contains("disk.persistence"));

    let log = |state: &str| {
        let by = "framework F (db) at s@1.2.3.4:1";
        let on = "agent S1 at slave(1)@1.2.3.4:2 (h)";
        read(&format!(
            "Processing ACCEPT call for offers: [ O1 ] on {on} for {by}\n\
             Launching task t1 of {by} with resources cpus(*):1; mem(*):64 on {on}\n\
             Status update {state} (UUID: u) for task t1 of framework F from {on}\n\
             Processing SUPPRESS call for {by}\n"
        ))
    };
    let running = log("TASK_RUNNING");
    assert_eq!(steps(&running), ["db accept o1", "launch t1 cpus:1;mem:64", "db suppress"]);
    assert_eq!((outcomes(&running), running.verdicts[0].agrees), (vec![Applied], Some(true)));
    let dropped = log("TASK_DROPPED");
    assert_eq!((outcomes(&dropped), dropped.verdicts[0].agrees), (vec![Failed], Some(true)));
    assert!(dropped.assumptions.last().unwrap().contains("need a fault"));
    assert_eq!(log("TASK_GONE_BY_OPERATOR").verdicts[0].agrees, Some(false));
}
