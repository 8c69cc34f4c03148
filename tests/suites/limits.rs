//! What would take minutes or gigabytes is refused, by the name of the limit that it passes.

use offerlab_scenario::{Diagnostic, Run};

const HEAD: &str = "offerlab 1\nagent a1 cpus:4;mem:4096\nframework shop role shop\n";
const WORK: &str = "limited to 10000000 units of work";

/// The first thing that is wrong with a text, in reading it or in playing it.
fn refusal(text: &str) -> Diagnostic {
    let errors =
        Run::open(text).map_or_else(|errors| errors, |run| run.problems().cloned().collect());
    errors.into_iter().next().unwrap_or_else(|| panic!("not refused: {text:.300}"))
}

fn numbered(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).collect()
}

#[test]
fn a_passed_limit_is_named() {
    let offers = ["o1"; 30_000].join(",");
    let past = format!("settle\n{}", "wait 1ms\n".repeat(10_000));
    for (lines, limit) in [
        (numbered(100, |n| format!("agent b{n} cpus:1\n")), "limited to 100"),
        ("framework db numbered-roles team 5001".to_owned(), "limited to 5000 roles"),
        (format!("# {}", "a".repeat(100_000)), "limited to 100000 bytes"),
        (
            format!("shop accept o1\n{}", "  reserve r cpus:1\n".repeat(1001)),
            "limited to 1000 operations",
        ),
        (
            format!("shop accept o1\n  launch t cpus:1\n{}", "  task t cpus:1\n".repeat(1000)),
            "1000 operations and tasks",
        ),
        (
            format!("framework db {}", "numbered-roles team 5000 ".repeat(3000)),
            "limited to 5000 roles",
        ),
        (numbered(5001, |n| format!("weight r{n} 2\n")), "limited to 5000 roles"),
        (format!("framework db role {}a", "a/".repeat(32)), "limited to 32 levels"),
        (format!("shop update-framework role {}a", "a/".repeat(32)), "limited to 32 levels"),
        (format!("shop kill {}", "a".repeat(1001)), "limited to 1000 bytes"),
        (format!("agent a2 cpus:1;{}:1", "a".repeat(1001)), "limited to 1000 bytes"),
        (
            numbered(4, |n| {
                format!("agent b{n} zones:{{{}}}\n", numbered(1000, |n| format!("z{n},")))
            }),
            "limited to 3000 resources",
        ),
        (
            format!("shop accept o1\n  unreserve u cpus{}:1", "(a,b)".repeat(101)),
            "100 reservations and labels",
        ),
        (
            format!("shop accept o1\n  reserve r cpus:1 labels {}k=v", "k=v,".repeat(100)),
            "100 reservations and labels",
        ),
        (numbered(200, |n| format!("fork B{n}\n")), "limited to 200 branches"),
        ("wait 1ms\n".repeat(100_001), "limited to 100000 steps"),
        ("shop revive\n".repeat(20_000), WORK),
        (
            numbered(20, |n| format!("agent b{n} cpus:1\n"))
                + "framework db numbered-roles team 4999 idle 1h\nsettle",
            WORK,
        ),
        (
            "framework db numbered-roles team 4999\n".to_owned()
                + &"settle\ndb revive\n".repeat(5_000),
            WORK,
        ),
        (
            format!(
                "framework db numbered-roles team 4000 {}\nsettle\nshop decline o1 refuse 1h\n{past}",
                "min-offer cpus:9 ".repeat(99)
            ),
            WORK,
        ),
        (
            "framework db numbered-roles team 4999\n".to_owned()
                + &"settle\nmaster restart\n".repeat(500),
            WORK,
        ),
        (format!("{past}shop decline {offers}"), WORK),
        (format!("{past}expect {}", ["quiet"; 10_000].join(" or ")), WORK),
    ] {
        let refusal = refusal(&format!("{HEAD}{lines}"));
        assert!(refusal.message.contains(limit), "{limit}: {refusal}");
    }
}

#[test]
fn an_amount_that_is_none_gets_its_cause() {
    for (amount, cause) in [
        ("-1", "negative"),
        ("NaN", "not a number"),
        ("inf", "above the limit"),
        ("1e300", "above the limit"),
        ("99999999999999999999999", "above the limit"),
        ("1,5", "comma"),
    ] {
        for line in [
            format!("agent a2 cpus:{amount};mem:64"),
            format!("shop accept o1\n  launch web mem:64;cpus:{amount}"),
            format!("wait {amount}s"),
        ] {
            let refusal = refusal(&format!("{HEAD}{line}"));
            assert!(refusal.message.contains(cause), "{line}: {refusal}");
        }
    }
}
