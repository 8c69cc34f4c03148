//! Every case recorded on real Mesos gives the same observations in the model.

use serde_json::{Value, json};

/// Spells out what a recorded observation leaves to be carried over from the one before.
fn in_full(see: &Value, previous: &Value) -> Value {
    let mut full = previous.clone();
    for field in ["tasks", "operations"] {
        full[field] = see.get(field).cloned().unwrap_or(json!({}));
    }
    for field in ["offered", "master", "agent"] {
        for (key, ledger) in see[field].as_object().into_iter().flatten() {
            full[field][key] = ledger.clone();
        }
    }
    if let Some(up) = see["up"].as_array() {
        let mut up = up.clone();
        up.sort_by_key(Value::to_string);
        full["up"] = json!(up);
    }
    full
}

fn assert_matches(file: &str, count: usize) {
    let text = std::fs::read_to_string(crate::repository("tests/corpus").join(file)).unwrap();
    assert_eq!(text.lines().count(), count);
    for line in text.lines() {
        let mut case: Value = serde_json::from_str(line).unwrap();
        let steps = case["steps"].as_array_mut().unwrap().iter_mut();
        let recorded: Vec<_> = steps.map(|step| step["see"].take()).collect();
        let observed = offerlab_tests::replay(&case).unwrap();
        let mut expected = json!({});
        for (index, see) in recorded.iter().enumerate() {
            expected = in_full(see, &expected);
            assert_eq!(
                in_full(&observed["see"][index], &json!({})),
                expected,
                "{}, step {}",
                case["name"],
                index + 1
            );
        }
    }
}

#[test]
fn random_accepts_match() {
    assert_matches("accept.jsonl", 175);
}

#[test]
fn random_faults_match() {
    assert_matches("fault.jsonl", 140);
}

#[test]
fn planned_races_match() {
    assert_matches("named.jsonl", 28);
}

#[test]
fn cases_from_releases_match() {
    let files = [("1.7.3", 16), ("1.8.1", 2), ("counterexamples", 3)];
    files
        .iter()
        .for_each(|(name, count)| assert_matches(&format!("releases/{name}.jsonl"), *count));
}

#[test]
fn random_cases_from_releases_match() {
    for release in ["1.7.3", "1.8.1", "1.9.0", "1.11.0"] {
        assert_matches(&format!("releases/random-{release}.jsonl"), 20);
    }
}
