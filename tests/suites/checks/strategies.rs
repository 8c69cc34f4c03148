//! What the manual says of the strategies.

use offerlab_check::{Options, Verdict};
use offerlab_scenario::plan::{FaultKind, Property};

use super::stateful::changed;
use super::{asking, assert_finds, check, check_with, gallery};

const OURS: &str = "strategies/confirm-each-step";

/// One operation cannot span two owners, so this reserves only the provider's disk.
fn on_a_provider(text: &str) -> String {
    let text = changed(text, "disk:1024 ", "disk@p1[MOUNT,id=m1]:1024 ");
    let text = changed(&text, ";disk:1024\n", ";disk@p1[MOUNT,id=m1]:1024\n");
    let text = changed(&text, ";disk:10240", "\nprovider p1 on a1 disk[MOUNT,id=m1]:1024");
    let text = changed(&text, "r$id cpus:1.1;mem:544;", "r$id ");
    changed(&text, "has reservation cpus:1.1;mem:544 labels id=$id", "has cpus:1.1;mem:544")
}

#[test]
fn our_strategy_survives_any_one_fault() {
    for &kind in FaultKind::ALL {
        let text = match kind {
            FaultKind::Provider | FaultKind::Capacity | FaultKind::Quirk => {
                on_a_provider(&gallery(OURS))
            }
            _ => gallery(OURS),
        };
        let lines = format!("check scheduler\ncheck faults 1 of {}", kind.as_str());
        if kind == FaultKind::Quirk {
            // This search is too large to finish here.
            let most_states = if crate::is_thorough() { 400_000 } else { 20_000 };
            let options = Options { most_states, ..Options::default() };
            let report = check_with(&asking(&text, &lines), options);
            assert!(report.findings.iter().all(|one| one.witness.is_none()), "{report:#?}");
            continue;
        }
        let report = check(&asking(&text, &lines));
        let expected = (Verdict::Holds, Property::OF_SCHEDULER.len());
        assert_eq!((report.verdict, report.findings.len()), expected, "{kind:?}: {report:#?}");
    }
}

#[test]
fn without_its_executor_id_it_puts_two_tasks_on_one_volume() {
    let steps = ["delay master -> a1 LAUNCH web1", "deliver master -> a1 LAUNCH web2"];
    assert_finds("checks/two-tasks-one-volume", &steps, "task web1 runs and task web2 runs");
}

#[test]
fn the_manual_lists_what_one_fault_can_violate() {
    let manual = std::fs::read_to_string(crate::repository("docs/checking.md")).unwrap();
    let all = super::STRATEGIES;
    for name in if crate::is_thorough() { &all[..] } else { &all[all.len() - 1..] } {
        let link = format!("strategies/{name}.offerlab) |");
        let row = manual.lines().find(|line| line.contains(&link)).unwrap();
        let text = asking(&gallery(&format!("strategies/{name}")), "check scheduler");
        for finding in check(&text).findings {
            let is_listed = row.contains(&format!("`{}`", finding.name));
            assert_eq!(finding.verdict == Verdict::Violated, is_listed, "{name}: {}", finding.name);
        }
    }
}
