//! What the import says becomes of each operation.

use offerlab_interop::import::OperationOutcome::{Applied, Failed, Refused, Unknown};
use offerlab_interop::import::{Import, Options};
use offerlab_model::Fact;
use serde_json::{Value as Json, json};

use super::{outcomes, read, sample, steps, try_with};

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
    let task = json!({"task_id": {"value": "t"}, "resources": resources(wanted), "command": {}});
    json!({"type": "LAUNCH", "launch": {"task_infos": [task]}})
}

#[test]
fn a_mismatch_names_its_field() {
    for (offered, wanted, field) in [
        ("cpus(db):1", "cpus(db/x):1", "role ("),
        ("cpus:0.5;cpus(db):4", "cpus:1", "role ("),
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
    let task = &mut operation["launch"]["task_infos"][0];
    task["executor"] = json!({"executor_id": {"value": "e"}, "resources": resources("cpus:0.1;mem:32"), "command": task["command"].take()});
    let imported = offer_then("cpus:1;mem:128", json!([operation]));
    assert!(imported.verdicts[0].why.contains("executor's overhead"), "{:?}", imported.verdicts);
}

#[test]
fn an_invented_cluster_plays_each_operation_and_approves_none() {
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
        assert!(outcomes(&imported).iter().all(|it| *it == Unknown), "{:?}", imported.verdicts);
        let run = offerlab_scenario::Run::open(&imported.scenario).unwrap();
        let mut facts = run.history().iter().flat_map(|moment| moment.events());
        assert!(
            !facts
                .any(|(it, _)| matches!(it.fact, Fact::Refused { .. } | Fact::TaskRefused { .. }))
        );
        assert!(imported.assumptions.iter().any(|it| it.contains("invented")));
        assert!(imported.assumptions.iter().any(|it| it.contains("judged on Mesos 1.11.0")));
    }
    assert_eq!(outcomes(&read(&sample("operator-create-volumes.json"))), [Unknown]);
}

#[test]
fn a_refusal_says_what_stays_and_who_is_told() {
    let offer = "cpus:4;mem:4096;disk:9000\n".to_owned();
    let imported = read(&(offer + &sample("wrong-volume-without-principal.json")));
    assert_eq!(outcomes(&imported), [Applied, Refused, Refused]);
    let [reserve, create, task] = &imported.verdicts[..] else { panic!() };
    assert!(reserve.stays.contains("reserved for role ledger until an UNRESERVE"));
    assert!(create.told.starts_with("Never"));
    assert!(task.told.contains("TASK_ERROR"));
}

#[test]
fn the_given_principal_replaces_the_guess() {
    let options = Options { principal: Some("other".to_owned()), ..Options::default() };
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

/// `id agent role cpus`.
fn offer(words: &str) -> String {
    let [id, agent, role, cpus] = words.split(' ').collect::<Vec<_>>()[..] else { panic!() };
    let resources = resources(&format!("cpus(allocated: {role}):{cpus}"));
    json!({"id": {"value": id}, "framework_id": {"value": "f"}, "agent_id": {"value": agent}, "resources": resources})
        .to_string()
}

fn accept(ids: &[&str], operations: Json) -> String {
    let ids: Json = ids.iter().map(|id| json!({"value": id})).collect();
    json!({"type": "ACCEPT", "framework_id": {"value": "f"}, "accept": {"offer_ids": ids, "operations": operations}})
        .to_string()
}

fn status(state: &str) -> String {
    json!({"task_id": {"value": "t"}, "state": state}).to_string()
}

#[test]
fn an_accept_has_just_the_offers_that_it_names() {
    let offers = ["O1 S1 web 4", "O2 S1 web 4", "O3 S2 web 4", "O4 S1 db 4"].map(offer).join("\n");
    let judge =
        |ids: &[&str]| read(&format!("{offers}\n{}", accept(ids, json!([launch("cpus:7")]))));
    assert_eq!(outcomes(&judge(&["O1", "O2"])), [Applied]);
    for (ids, why) in [
        (&["O1"][..], "4 cpus"),
        (&["O1", "O1"], "O1 is listed twice"),
        (&["O1", "O3"], "O3 is from another agent"),
        (&["O1", "O4"], "O4 is for another role"),
        (&[], "names no offer"),
    ] {
        let imported = judge(ids);
        assert_eq!(outcomes(&imported), [Refused], "{ids:?}");
        assert!(imported.verdicts[0].why.contains(why), "{:?}", imported.verdicts);
    }
    let unseen = judge(&["O9"]).verdicts.remove(0);
    assert!(unseen.outcome == Unknown && unseen.why.contains("lacks offer O9"), "{unseen:?}");
}

#[test]
fn a_later_offer_wins_over_the_books_of_the_run() {
    let cycle = |id, task: &str, cpus| {
        let launch = launch("cpus:3").to_string().replace("\"t\"", task).parse::<Json>().unwrap();
        format!("{}\n{}\n", offer(&format!("{id} S1 web {cpus}")), accept(&[id], json!([launch])))
    };
    for (between, cpus, outcome, agents) in [
        (String::new(), 4, Applied, 1),
        (String::new(), 1, Refused, 1),
        (status("TASK_RUNNING") + &status("TASK_KILLED"), 4, Applied, 1),
        (status("TASK_FINISHED"), 2, Refused, 2),
    ] {
        let imported =
            read(&[cycle("O1", "\"t\"", 4), between, cycle("O2", "\"u\"", cpus)].join("\n"));
        assert_eq!(outcomes(&imported), [Applied, outcome], "{}", imported.scenario);
        assert_eq!(imported.scenario.matches("\nagent ").count(), agents, "{}", imported.scenario);
    }
}

#[test]
fn a_decline_leaves_other_agents_alone() {
    let decline = json!({"type": "DECLINE", "decline": {"offer_ids": [{"value": "O2"}]}});
    let launch = accept(&["O1"], json!([launch("cpus:1")]));
    let paste = [offer("O1 S1 web 4"), offer("O2 S2 web 4"), decline.to_string(), launch];
    assert_eq!(steps(&read(&paste.join("\n"))), ["f decline o2", "f accept o1", "launch t cpus:1"]);
}

#[test]
fn what_the_model_cannot_tell_is_not_guessed() {
    let revocable = read(&accept(&["O1"], json!([launch("cpus{REV}:1")])));
    assert_eq!(outcomes(&revocable), [Unknown]);
    assert_eq!(outcomes(&read(&status("TASK_STAGING"))), [Unknown]);
    let failed = read(&(accept(&["O1"], json!([launch("cpus:1")])) + &status("TASK_FAILED")));
    assert_eq!((outcomes(&failed), failed.verdicts[0].agrees), (vec![Failed], None));
}

#[test]
fn of_two_tasks_with_one_id_the_first_runs() {
    let mut twins = launch("cpus:1");
    let task = twins["launch"]["task_infos"][0].clone();
    twins["launch"]["task_infos"] = json!([task, task]);
    for operations in [json!([twins]), json!([launch("cpus:1"), launch("cpus:1")])] {
        let imported = read(&(offer("O1 S1 web 4") + &accept(&["O1"], operations)));
        let told: Vec<_> = imported.verdicts.iter().map(|it| (it.outcome, &*it.told)).collect();
        assert_eq!(
            told,
            [(Applied, "Yes: TASK_RUNNING."), (Refused, "Yes: TASK_ERROR (REASON_TASK_INVALID).")]
        );
    }
}

#[test]
fn what_tasks_use_is_not_on_offer() {
    let agent =
        r#"{"id": "S1", "hostname": "h", "resources": {"cpus": 4}, "used_resources": {"cpus": 3}}"#;
    assert_eq!(
        outcomes(&read(&(agent.to_owned() + &accept(&["O1"], json!([launch("cpus:2")]))))),
        [Refused]
    );
}
