//! What the manual says of the strategies.

use offerlab_check::{Options, Verdict};
use offerlab_scenario::plan::{FaultKind, Property};
use offerlab_scenario::{Run, parse_release};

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

/// The kinds of fault whose searches are small, and under `--all` the others too.
fn kinds_on_an_agent() -> &'static [&'static str] {
    let all = &["disk", "task", "timer", "restart", "lost", "late", "link"];
    &all[..if crate::is_thorough() { all.len() } else { 3 }]
}

fn violated_on(release: &str, name: &str, kind: &str) -> Vec<String> {
    let text = asking(&gallery(name), &format!("check scheduler\ncheck faults 1 of {kind}"));
    let run = Run::open_on(&text, Some(parse_release(release).unwrap())).unwrap();
    let failed = check(&run.text()).findings.into_iter().filter(|it| it.verdict != Verdict::Holds);
    failed.map(|finding| finding.name).collect()
}

#[test]
fn each_release_has_a_strategy_that_survives_one_fault() {
    const SILENT: &str = "strategies/without-feedback";
    for kind in kinds_on_an_agent() {
        for (release, name) in [
            ("1.5.3", SILENT),
            ("1.6.2", SILENT),
            ("1.7.3", SILENT),
            ("1.8.1", OURS),
            ("1.11.0", OURS),
        ] {
            assert_eq!(violated_on(release, name, kind), [""; 0], "{release}, {kind}");
        }
    }
    assert_eq!(violated_on("1.4.3", SILENT, "restart"), [""; 0]);
    assert_eq!(violated_on("1.4.3", SILENT, "late"), ["one-task-per-volume", "no-extra-task"]);
}
