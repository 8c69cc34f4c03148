//! ACCEPTs that were sent to a real Mesos 1.11.0, against what it did with them.

use offerlab_interop::export::{self, Format};
use offerlab_interop::import::Import;
use offerlab_interop::import::OperationOutcome::{Applied, Unknown};
use offerlab_scenario::Run;
use serde_json::{Value as Json, json};

use super::{outcomes, read};

/// Mesos decides these, and the import says that it cannot.
const UNDECIDED: [&str; 2] = ["revocable cpus", "an executor that only a refused task had"];

/// Each case, with the import of its SUBSCRIBE, its offer and its ACCEPT.
fn cases() -> Vec<(Json, Import)> {
    let text =
        std::fs::read_to_string(crate::repository("tests/corpus/validation/1.11.0.jsonl")).unwrap();
    let mut lines = text.lines().map(|line| line.parse::<Json>().unwrap());
    let start = lines.next().unwrap();
    let import = |case: Json| {
        let accept = json!({"offer_ids": [{"value": "O1"}], "operations": case["operations"]});
        let call = json!({"framework_id": {"value": "F1"}, "type": "ACCEPT", "accept": accept});
        (case, read(&format!("{}\n{}\n{call}", start["subscribe"], start["offer"])))
    };
    lines.map(import).collect()
}

#[test]
fn each_verdict_is_what_mesos_did() {
    let cases = cases();
    assert_eq!(cases.len(), 189);
    for (case, imported) in cases {
        let (name, answer, outcomes) = (&case["case"], &case["answer"], outcomes(&imported));
        let objects = |words| imported.objections.iter().any(|it| it.text.contains(words));
        let agrees = match answer.as_str() {
            Some("bad request") => {
                objects("400 Bad Request") && imported.verdicts.iter().all(|it| it.repaired)
            }
            Some(_) => !outcomes.contains(&Applied),
            _ if UNDECIDED.iter().any(|it| name == it) => outcomes.last() == Some(&Unknown),
            _ if objects("would refuse the resource") => *answer == json!(["refused"]),
            _ => json!(outcomes) == *answer && imported.objections.is_empty(),
        };
        assert!(agrees, "{name}: {answer}\n{:#?}\n{:?}", imported.verdicts, imported.objections);
    }
}

#[test]
fn disk_metadata_and_empty_labels_are_exported_as_they_were_sent() {
    let is_kept = |name: &str| {
        name.contains("path disk") && !name.contains("root") || name.contains("empty labels")
    };
    let kept: Vec<_> =
        cases().into_iter().filter(|(case, _)| is_kept(case["case"].as_str().unwrap())).collect();
    assert_eq!(kept.len(), 10);
    for (case, imported) in kept {
        let run = Run::open(&imported.scenario).unwrap();
        let [events, call] = [Format::Events, Format::Accept]
            .map(|it| export::export(&run, it, &Default::default()).unwrap());
        let first_offer = events.lines().find(|line| line.contains("OFFERS")).unwrap();
        let again = read(&format!("{first_offer}\n{call}"));
        assert_eq!(json!(outcomes(&again)), case["answer"], "{}", case["case"]);
        let again = Run::open(&again.scenario).unwrap();
        assert_eq!(export::export(&again, Format::Accept, &Default::default()).unwrap(), call);
    }
}
