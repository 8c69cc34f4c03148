//! Pastes in the shapes that people post, each with its right answer.

use offerlab_interop::import::OperationOutcome::{self, Applied, Refused};

use super::{outcomes, read, report};

/// The file, the outcomes, and what the answers, the verdicts or the scenario must say.
const REPORTS: &[(&str, &[OperationOutcome], &[&str])] = &[
    ("accept-above-its-offer.txt", &[Refused], &["6 GB mem", "3900 MB mem"]),
    ("accept-names-another-offer.json", &[Refused], &["O57 is not among the offers"]),
    ("accept-then-task-error-log-line.txt", &[Refused], &["A health check needs"]),
    ("accept-then-task-error-own-json.txt", &[Refused], &["grace_period cannot be negative"]),
    ("cpu-for-cpus.json", &[Refused], &["custom resource", "`cpus`"]),
    (
        "disconnect-with-zero-failover.log",
        &[Applied],
        &["within 0 s", "killed its tasks", "task has ended"],
    ),
    ("empty-persistence-id.json", &[Refused], &["persistence id of a volume cannot be empty"]),
    ("executor-info-not-compatible.log", &[Refused], &["Executor picker", "in `command`."]),
    ("executor-with-wrong-framework-id.json", &[Refused], &["framework_id must be that of"]),
    ("go-printed-offer.log", &[], &["agent a1 cpus:3.5;mem:2750\n"]),
    ("go-status-duplicate-offer.log", &[Refused], &["press-21", "O140 twice"]),
    ("group-executor-without-framework-id.json", &[Refused], &["cannot be left out"]),
    ("group-executor-without-type.json", &[Refused], &["must have a type"]),
    (
        "marathon-needs-a-low-port.log",
        &[],
        &["needs ports [8444-8444], but the offer has only ports [31000-32000]"],
    ),
    (
        "marathon-needs-more-memory.log",
        &[],
        &["needs 4 GB mem, but the offer has only 2750 MB mem."],
    ),
    ("marathon-offer-has-no-ports.log", &[], &["needs 1 port, but the offer has no `ports`"]),
    ("marathon-ports-not-offered-multiline.log", &[], &["needs ports [7400-7401], but"]),
    (
        "marathon-printed-resources.log",
        &[],
        &["cpus:4;disk:18200;mem:2750;ports:[31000-31499,31502-32000]"],
    ),
    ("markdown-ate-the-stars.txt", &[Refused], &["needs 4 GB", "amount left is 2750 MB"]),
    ("no-offers-after-long-decline.log", &[], &["filtered out", "for 1 d", "REVIVE"]),
    ("no-offers-from-gpu-agent.log", &[], &["gets no offer", "lacks GPU_RESOURCES"]),
    ("no-offers-held-by-another-framework.json", &[], &["orchard gets no offer", "held by meadow"]),
    ("no-offers-reserved-to-another-role.json", &[], &["gets no offer", "reserved for role edge"]),
    ("no-offers-role-suppressed.txt", &[], &["gets no offer", "suppressed orchard"]),
    ("offer-no-longer-valid.log", &[Refused], &["O70 had already been used"]),
    ("offers-in-java-list.log", &[], &["a1 cpus:3.5;mem:2750", "a2 cpus:1.5;mem:7300"]),
    ("one-agent-offered-three-times.jsonl", &[Applied; 3], &["a1 finish task crush-1"]),
    (
        "one-executor-id-two-commands.json",
        &[Applied, Refused],
        &["Executor picker", "in `command`."],
    ),
    ("ranges-with-two-dots.log", &[], &["a1 cpus:4;disk:18200;mem:2750;ports:[31000-31499]"]),
    ("relaunch-with-duplicate-task-id.log", &[Applied, Refused], &["second launch is a duplicate"]),
    ("reserve-with-source.json", &[Refused], &["cannot have a source"]),
    ("reserve-without-principal.txt", &[Refused], &["principal, orchard-sched"]),
    ("resources-wrapped-at-semicolon.log", &[Refused], &["needs 4 GB", "amount left is 2750 MB"]),
    (
        "state-used-resources.json",
        &[],
        &["orchard is 0.5 cpus, 800 MB mem", "meadow uses 7.5 cpus", "launch mower-1"],
    ),
    ("subscribe-with-failover-timeout.json", &[Applied], &["failover-timeout 45s"]),
    ("task-adds-empty-labels.json", &[Refused], &["the call has it reserved with empty labels"]),
    (
        "task-larger-than-every-offer.txt",
        &[Refused],
        &["6 cpus, but the largest offer has only 4 cpus"],
    ),
    (
        "task-omits-disk-source-metadata.json",
        &[Refused],
        &["disk.source.metadata (the call has it without disk metadata"],
    ),
    ("task-with-empty-disk-info.json", &[Refused], &["disk field cannot be empty"]),
    (
        "two-frameworks-same-task-id.log",
        &[Applied; 2],
        &[
            "fail task job-0 of orchard",
            "job-0 of orchard The task starts on a1. It then ends as TASK_FAILED",
        ],
    ),
    (
        "unreserved-task-on-role-only-agent.log",
        &[Refused],
        &["LAUNCH vat-0", "reserved for role heavy"],
    ),
    ("volume-with-host-path.json", &[Refused], &["no host_path"]),
];

#[test]
fn each_report_gets_its_answer() {
    assert_eq!(
        REPORTS.len(),
        std::fs::read_dir(crate::repository("tests/reports")).unwrap().count()
    );
    for (name, expected, phrases) in REPORTS {
        let imported = read(&report(name));
        let verdicts = imported
            .verdicts
            .iter()
            .map(|it| format!("{} {} {}\n", it.operation, it.why, it.stays));
        let said =
            [imported.answers.join("\n"), verdicts.collect(), imported.scenario.clone()].join("\n");
        assert_eq!(outcomes(&imported), *expected, "{name}\n{said}");
        for phrase in *phrases {
            assert!(said.contains(phrase), "{name} lacks {phrase}:\n{said}");
        }
        assert!(imported.verdicts.iter().all(|it| it.agrees != Some(false)), "{name}");
    }
}

#[test]
fn wrapping_and_markdown_change_no_answer() {
    let wrapped = |paste: &str| {
        let (mut text, mut width) = (String::new(), 0);
        for word in paste.split(' ') {
            let is_full = width + word.len() > 100;
            text.extend([if is_full { "\n" } else { " " }, word]);
            width = word.len() + if is_full { 0 } else { width + 1 };
        }
        text.trim_start().to_owned()
    };
    let shortfall = report("markdown-ate-the-stars.txt").replace("(_)", "(*)");
    for (paste, other) in [
        (&shortfall, wrapped(&shortfall)),
        (&shortfall, shortfall.replace("(*)", "()")),
        (&shortfall, shortfall.replace('*', "\\*").replace('_', "\\_")),
        (
            &report("marathon-needs-more-memory.log"),
            wrapped(&report("marathon-needs-more-memory.log")),
        ),
        (&report("cpu-for-cpus.json"), report("cpu-for-cpus.json").replace('"', "&quot;")),
    ] {
        let (plain, other) = (read(paste), read(&other));
        assert_eq!((other.answers, other.verdicts), (plain.answers, plain.verdicts), "{paste}");
    }
}
