//! For each property, and each kind of condition, a check that it fails and one that it passes.

use offerlab_check::Verdict;
use offerlab_scenario::plan::{Mode, Property};

use super::stateful::DATABASE;
use super::{asking, check, gallery, open};

const RESERVE: &str = "reserve r1 cpus:1";
const LAUNCH: &str = "launch web cpus:1;mem:64";
const RESERVE_DISK: &str = "reserve r1 disk@p1:512";
const LAUNCH_ON_DISK: &str = "launch web cpus:1;mem:64;disk@p1:512";
const NEXT_ACCEPT: &str = "settle\nshop revive\nsettle\nshop accept o2 refuse 1h";

/// A scenario with `CHECKS` where its `check` lines go, and the faults to allow in it.
type Case = (String, &'static str);

/// An ACCEPT with these lines is on its way.
fn sent(design: &str, lines: &[&str]) -> String {
    let lines = lines.join("\n");
    let provider = if lines.contains("@p1") { "provider p1 on a1 disk:1024" } else { "" };
    format!(
        "offerlab 1\nagent a1 cpus:4;mem:8192;disk:1024\n{provider}
        framework shop role shop principal ops partition-aware checkpoint
        {design}\nCHECKS\nsettle\nshop accept o1 refuse 1h\n{lines}\n"
    )
}

fn faults(lines: &[&str], breaking: &'static str, harmless: &'static str) -> (Option<Case>, Case) {
    (Some((sent("", lines), breaking)), (sent("", lines), harmless))
}

fn design(line: &str, lines: &[&str], faults: &'static str) -> (Option<Case>, Case) {
    (Some((sent(line, lines), faults)), (sent("", lines), faults))
}

fn bug(name: &str, faults: &'static str) -> (Option<Case>, Case) {
    let case = |suffix| (asking(&gallery(&format!("bugs/{name}{suffix}")), "CHECKS"), faults);
    (Some(case("")), case("-fixed"))
}

fn pair(name: &str, breaking: &'static str, harmless: &'static str) -> (Option<Case>, Case) {
    let text = asking(&gallery(name), "CHECKS");
    (Some((text.clone(), breaking)), (text, harmless))
}

fn driver(design: &str) -> Case {
    let text = format!(
        "offerlab 1\nagent a1 cpus:4;mem:8192\nframework shop role shop v0-driver
        {design}\nCHECKS\nsettle\nshop suppress\n"
    );
    (text, "1 of link")
}

/// No run of the model breaks the two that have no failing case. The monitor's own tests do.
fn cases(property: Property) -> (Option<Case>, Case) {
    use Property::*;
    match property {
        NotStuck => bug("offer-timed-out", "1 of timer"),
        NoLeak => bug("bare-reservation-kept", "1 of timer"),
        NoDoubleReservation => pair("strategies/wait-for-offer", "1 of restart", "1 of lost"),
        NoVolumeLost => bug("volume-given-up", "1 of link"),
        NotStarved => bug("suppressed-after-failure", "1 of task"),
        OneTaskPerVolume => {
            let text = asking(DATABASE, "CHECKS");
            (Some((text.clone(), "1 of late")), (text, "1 of task"))
        }
        NoExtraTask | SameVolume => {
            let text = asking(DATABASE, "CHECKS");
            (Some((text.clone(), "1 of restart")), (text, "1 of task"))
        }
        TasksUseStoredResources => {
            let launch = format!("{LAUNCH_ON_DISK} from r1");
            design("design publish=blind", &[RESERVE_DISK, &launch], "1 of provider")
        }
        LaunchFollowsOperations => {
            let lines =
                [RESERVE, NEXT_ACCEPT, "unreserve u1 cpus:1 from r1", "launch web cpus:4;mem:64"];
            faults(&lines, "1 of lost", "1 of task")
        }
        TasksFitReservations => {
            let (first, second) = (format!("{LAUNCH} from r1"), "launch api cpus:1;mem:64 from r2");
            faults(&[RESERVE, &first, NEXT_ACCEPT, "reserve r2 cpus:1", second], "1 of lost", "0")
        }
        FinishedMeansStored => faults(&[RESERVE], "1 of disk", "1 of restart"),
        AppliedOnce => (None, (sent("", &[RESERVE]), "1 of restart")),
        FailedStaysFailed => faults(&[RESERVE], "1 of late", "1 of lost"),
        NoStaleOperation => {
            let lines = [RESERVE_DISK, "reserve r2 disk@p1:256"];
            design("design versions=predicted-counter", &lines, "1 of lost")
        }
        NoAgentAbort => {
            let lines = ["reserve r1 disk:512", "create c1 disk:512 from r1 volume data"];
            faults(&lines, "1 of lost", "0")
        }
        ProviderTotalsAgree => faults(&[RESERVE_DISK], "1 of capacity", "1 of provider"),
        AgentTotalsAgree => faults(&[RESERVE], "1 of link", "1 of disk"),
        LaunchesKeepOrder => {
            let lines = [
                "launch web cpus:1;mem:64 executor e1 cpus:0.1;mem:32",
                "launch api cpus:1;mem:64 executor e1 cpus:0.1;mem:32",
                "shop kill api",
            ];
            (None, (sent("", &lines), "0"))
        }
        OffersAreReal => (Some((sent("", &[RESERVE]), "0")), (sent("", &[LAUNCH]), "1 of task")),
        SuppressionSurvives => (Some(driver("design driver=forgets")), driver("")),
        NoNeedlessDrop => faults(&[LAUNCH_ON_DISK], "1 of capacity", "1 of task"),
        OperationsAnswered => faults(&[RESERVE], "1 of restart", "1 of lost"),
        StatusesAcknowledged => faults(&[RESERVE_DISK], "1 of capacity", "1 of provider"),
        TasksAnswered => faults(&[LAUNCH], "1 of restart", "1 of lost"),
    }
}

#[track_caller]
fn assert_verdict(what: &str, (text, faults): Case, expected: Verdict) {
    let report = check(&text.replace("CHECKS", &format!("check {what}\ncheck faults {faults}")));
    let finding = &report.findings[0];
    assert_eq!((finding.name.as_str(), finding.verdict), (what, expected), "faults {faults}");
    let has_run = (expected == Verdict::Holds) == what.starts_with("possible");
    let replayed = finding.witness.as_ref().map(|witness| open(&witness.text));
    assert_eq!(replayed.is_some(), has_run, "{what}");
}

#[test]
fn every_property_can_fail() {
    for &property in Property::ALL {
        if let Some(case) = cases(property).0 {
            assert_verdict(property.as_str(), case, Verdict::Violated);
        }
    }
}

#[test]
fn every_property_can_hold() {
    for &property in Property::ALL {
        assert_verdict(property.as_str(), cases(property).1, Verdict::Holds);
    }
}

#[test]
fn every_kind_of_condition_can_fail_and_hold() {
    let (one, none) = ("1 of provider", "0");
    for &mode in Mode::ALL {
        let (condition, failing, holding) = match mode {
            Mode::Always => ("not operation r1 failed", one, none),
            Mode::Never => ("operation r1 OPERATION_FAILED", one, none),
            Mode::Eventually => ("operation r1 OPERATION_FINISHED", one, none),
            Mode::Possible => ("operation r1 OPERATION_FAILED", none, one),
        };
        let (what, text) = (format!("{} {condition}", mode.as_str()), sent("", &[RESERVE_DISK]));
        assert_verdict(&what, (text.clone(), failing), Verdict::Violated);
        assert_verdict(&what, (text, holding), Verdict::Holds);
    }
}

#[test]
fn the_manual_names_every_property() {
    let manual = std::fs::read_to_string(crate::repository("docs/checking.md")).unwrap();
    for property in Property::ALL {
        assert!(manual.contains(&format!("| `{}` |", property.as_str())), "{property:?}");
    }
}
