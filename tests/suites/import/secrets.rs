//! No secret in a label reaches a report or a link.

use offerlab_interop::import::OperationOutcome::{Applied, Refused};
use serde_json::json;

use super::grounds::{launch, offer, reserved};
use super::{outcomes, read, report};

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
fn no_secret_stays_in_a_label_wherever_it_is_written() {
    let printed = "cpus(reservations: [(DYNAMIC,db,ops,{token: ab, hunter2})]):1";
    let labels = |key| json!({"labels": [{"key": key, "value": "hunter2"}]});
    let source = json!({"type": "MOUNT", "metadata": labels("secret")});
    for paste in [
        printed.to_owned(),
        format!("12:00:01 WARN web-1 TASK_ERROR Task uses invalid resources: {printed}"),
        format!("Dropping UNRESERVE offer operation from framework f (f): {printed} is bad"),
        format!("Dropping RESERVE offer operation from framework f (f): {}", labels("pwd")),
        offer(reserved(json!({"labels": labels("ssh_key")}))),
        offer(reserved(json!({"labels": labels("token")}))).replace("\"hunter2\"", "hunter2"),
        offer(reserved(json!({"labels": {"labels": [{"key": "pg://ann:hunter2@db"}]}}))),
        offer(json!({"name": "disk", "scalar": {"value": 9}, "disk": {"source": source}})),
    ] {
        let report = serde_json::to_string(&read(&paste)).unwrap();
        assert!(!report.contains("hunter") && report.contains("stand-in-1"), "{paste}\n{report}");
    }
}
