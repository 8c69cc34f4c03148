//! What cannot be read gets a place and a cause, and nothing panics.

use offerlab_interop::import::{Options, PASTE_BYTES};

use super::{read, refusal, sample, samples, try_with};
use crate::generate::Dice;
use crate::mutations::mutate;

#[test]
fn what_cannot_be_read_gets_its_place_and_cause() {
    let cpus = |amount| format!("\n{{\"name\": \"cpus\", \"scalar\": {{\"value\": {amount}}}}}");
    for (paste, line, cause) in [
        (String::new(), 1, "nothing to read"),
        ("Dear all,".to_owned(), 1, "nothing here is a Mesos call"),
        (
            sample("accept-lowercamel.json").lines().take(9).collect::<Vec<_>>().join("\n"),
            9,
            "cut?",
        ),
        ("curl -d @call.json http://master".to_owned(), 1, "Paste the body"),
        (cpus("-1"), 2, "negative"),
        (cpus("NaN"), 2, "finite"),
        (cpus("1e300"), 2, "above the limit"),
        (cpus("1,5"), 2, "comma"),
        (cpus("\"1,5\""), 2, "comma"),
        (cpus("1").replace("cpus", ""), 2, "name is empty"),
        ("cpus:-1".to_owned(), 1, "negative"),
        ("mem:64;cpus:1,5".to_owned(), 1, "comma"),
        ("ports:[9-1]".to_owned(), 1, "low to high"),
    ] {
        let error = refusal(&paste);
        assert!(error.line == line && error.message.contains(cause), "{paste}\n{error}");
    }
}

#[test]
fn a_passed_limit_is_named() {
    for (paste, limit) in [
        ("[".repeat(100_000), "nesting is limited to 64"),
        (r#"{"a":"#.repeat(100_000), "nesting is limited to 64"),
        ("resources { ".repeat(100_000), "nesting is limited to 64"),
        (" ".repeat(PASTE_BYTES + 1), "limited to 16000000 bytes"),
        ("cpus:1;".repeat(2000), "limited to 1000 resources"),
    ] {
        assert!(refusal(&paste).message.contains(limit), "{}", refusal(&paste));
    }
}

#[test]
fn a_broken_message_among_good_ones_is_skipped_with_its_cause() {
    let good = sample("python-offer-repr.txt");
    let imported = read(&format!("{{\"type\": \"ACCEPT\", \"accept\": 7}}\n{good}"));
    assert_eq!(imported.understood.len(), 1);
    assert!(imported.skips[0].text.contains("`accept` is `7`"), "{:?}", imported.skips);
}

#[test]
fn mutated_samples_are_read_or_refused() {
    let (samples, mut refused, cases) = (samples(), 0, crate::cases(1000));
    let mut unplayable = Vec::new();
    for seed in 0..cases {
        let mut dice = Dice(seed);
        let (mut paste, donor) =
            (dice.pick(&samples).unwrap().1.clone(), dice.pick(&samples).unwrap());
        for _ in 0..=dice.below(4) {
            paste = mutate(&mut dice, &paste, &donor.1);
        }
        if let Err(error) = try_with(&paste, &Options::default()) {
            assert!(error.line <= paste.split(['\n', '\r']).count(), "seed {seed}: {error}");
            if error.message.contains("makes no scenario") {
                unplayable.push(format!("seed {seed}: {error}"));
            }
            refused += 1;
        }
    }
    assert_eq!(unplayable, [""; 0]);
    assert!((cases / 10..cases * 9 / 10).contains(&refused), "{refused} of {cases}");
}

#[test]
fn a_resource_allocated_to_a_second_role_is_refused_by_mesos_and_not_by_the_import() {
    let resource = |name, role| {
        format!(
            r#"{{"name":"{name}","scalar":{{"value":64}},"allocation_info":{{"role":"{role}"}}}}"#
        )
    };
    let (cpus, mem) = (resource("cpus", "shop"), resource("mem", "shpo"));
    let imported = read(&format!(r#"{{"task_id":{{"value":"web"}},"resources":[{cpus},{mem}]}}"#));
    let verdicts = serde_json::to_value(&imported.verdicts).unwrap();
    assert_eq!(verdicts[0]["outcome"], "refused", "{verdicts}");
}

#[test]
fn a_list_of_resources_that_breaks_off_is_not_taken_for_whole() {
    for list in [
        "cpus:4; ???; mem:64",
        "cpus:4; <snip> mem:64",
        "cpus:4 x; mem:64",
        "cpus:4; me...",
        "cpus:4; mem:6...",
    ] {
        for paste in [
            list.to_owned(),
            format!("We have {list}"),
            format!("Registered agent S1 at s (h) with {list}"),
        ] {
            let cause = refusal(&paste).message;
            assert!(
                cause.contains("breaks off") || cause.contains("cut short"),
                "{paste}\n{cause}"
            );
        }
        let message = format!("Task uses more resources mem:32 than available {list}");
        for paste in [
            format!("Sending status update TASK_ERROR for task t-1 of framework f '{message}'"),
            format!(
                r#"{{"task_id":{{"value":"t-1"}},"state":"TASK_ERROR","message":"{message}"}}"#
            ),
        ] {
            let imported = read(&paste);
            assert!(
                imported.verdicts[0].why.contains("cut or damaged"),
                "{paste}\n{:?}",
                imported.verdicts
            );
        }
    }
}
