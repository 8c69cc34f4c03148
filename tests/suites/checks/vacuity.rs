//! A check that tests nothing is refused or is "not checked", and a true one still holds.

use offerlab_check::{Checker, Finding, Options, Random, Report, Unsearchable, Verdict};
use offerlab_model::{Design, Fact};
use offerlab_scenario::{Run, label, parse_design, parse_plan};

use super::{check, check_with, open};

const DATABASE: &str = "offerlab 1
agent a1 cpus:4;mem:8192;disk:10240
framework db role db principal ops partition-aware checkpoint
rules db
  goal running on volume
  state New
  state Up
  state Down
  ids run
  in New on offer has cpus:1;mem:512;disk:1024
    new run
    accept refuse 0s
      reserve r cpus:1;mem:512;disk:1024 labels owner=db no-id
      create c disk:1024 from r volume data no-id
      launch node$run cpus:1;mem:512;disk:1024 from c,r
    goto Up
  in Down on offer has volume data and has reservation cpus:1;mem:512 labels owner=db
    new run
    accept refuse 0s
      launch node$run cpus:1;mem:512;disk:1024 from offer
    goto Up
  in Up on task node$run ended
    revive
    goto Down
  on offer
    decline refuse 1h
end
";
const FIRST_CHECK_LINE: usize = 28;

fn asking(question: &str, faults: &str) -> String {
    format!("{DATABASE}check {question}\ncheck faults {faults}\ncheck no-volume-lost\n")
}

/// That of a condition if there is one, since conditions come after the properties.
fn last_finding(report: &Report) -> &Finding {
    report.findings.last().unwrap()
}

#[track_caller]
fn assert_not_checked(text: &str, cause: &str) {
    let report = check(text);
    let finding = last_finding(&report);
    assert_eq!([report.verdict, finding.verdict], [Verdict::NotChecked; 2], "{text}{report:#?}");
    assert!(finding.summary.contains(cause), "{}", finding.summary);
}

#[test]
fn what_the_text_shows_to_be_wrong_opens_but_is_refused_at_its_word() {
    for (condition, word, help) in [
        ("sent master -> a1 LANCH", "LANCH", "`LAUNCH`"),
        ("sent master -> a1 launch", "launch", "`LAUNCH`"),
        ("sent db -> master LAUNCH", "LAUNCH", "ACCEPT"),
        ("sent master -> a1 RunTasksMessage", "RunTasksMessage", "`RunTaskMessage`"),
        ("delivered master -> db node1 TASK_FAILD", "TASK_FAILD", "`TASK_FAILED`"),
        ("sent master -> a1 RESERVE CREATE", "CREATE", "one kind"),
        ("sent db -> master ACCEPT node1", "node1", "one kind"),
        ("sent db -> master KILL OR task node1 runs", "OR", "`or`"),
        ("sent db -> master KILL && quiet", "&&", "`and`"),
        ("sent db -> master KILL (0)", "(0)", "Remove"),
        ("lost late db -> master ACCEPT", "late", "Remove"),
        ("sent master -> a1 LAUNCH web$run", "web$run", "`web1`"),
        ("sent master -> a1 LAUNCH node$run", "node$run", "`node1`"),
        ("db suppressed bd", "bd", "`db`"),
        ("db suppressed db OR quiet", "OR", "`or`"),
        ("db aborted", "aborted", "v0-driver"),
        ("task node$run runs", "node$run", "`node1`"),
        ("operation r$run failed", "r$run", "`r1`"),
        ("agent a1 has cpu:1", "cpu", "`cpus`"),
        ("agent a1 has cpus:0", "has", "above 0"),
        ("agent a1 has disk@p1:1", "p1", "Declare"),
        ("master a1 has cpus(bd,ops):1", "bd", "`db`"),
        ("master a1 has cpus(db,ops,id=$run):1", "$run", "`1`"),
        ("offers db reserved", "offers", "`master a1 reserved`"),
        ("agent a1 has disk(db,ops)[volume=data$run]:1024", "data$run", "`data1`"),
    ] {
        let text = asking(&format!("never {condition}"), "0");
        let Err(Unsearchable::Conditions(errors)) = Checker::new(open(&text), Options::default())
        else {
            panic!("`{condition}` was not refused");
        };
        let [error] = &errors[..] else { panic!("{errors:?}") };
        let line = text.lines().nth(FIRST_CHECK_LINE - 1).unwrap();
        let marked = &line[error.column - 1..][..error.length];
        assert_eq!((error.line, marked), (FIRST_CHECK_LINE, word), "{condition}: {error}");
        assert!(error.help.contains(help), "{condition}: {error}");
    }
}

#[test]
fn no_message_that_a_run_sends_is_refused() {
    let folders = ["web/scenarios", "tests/scenarios"].map(crate::repository);
    let files = folders.iter().flat_map(|folder| std::fs::read_dir(folder).unwrap());
    let files = files.map(|entry| entry.unwrap().path());
    let mut seen = std::collections::BTreeSet::new();
    let whole_set = parse_design("agent-protocol=whole-set", Design::SHIPPED).unwrap();
    for path in files.filter(|path| path.extension().is_some_and(|it| it == "offerlab")) {
        let shipped = Run::open(&std::fs::read_to_string(&path).unwrap()).unwrap();
        for mut run in [shipped.under(whole_set).run, shipped] {
            run.go_to(0, usize::MAX);
            let moments = run.history().to_vec();
            for (event, names) in moments.iter().flat_map(|moment| moment.events()) {
                let Fact::Sent { link, message } = &event.fact else { continue };
                let (label, wire) = (label(message, names), message.wire_name(*link));
                let is_about_offers = ["OFFERS", "RESCIND", "ACCEPT", "DECLINE"].contains(&wire);
                let words = label.iter().take(if is_about_offers { 1 } else { usize::MAX });
                let words: Vec<_> = words.map(|word| word.as_str()).collect();
                let name = |actor| format!("{actor}").rsplit(' ').next().unwrap().to_owned();
                let (from, to) = (name(link.from), name(link.to));
                let line = format!("check never sent {from} -> {to} {wire} {}", words.join(" "));
                if seen.insert(line.clone()) {
                    run.set_plan(parse_plan(&line, run.cluster()).unwrap());
                    assert_eq!(run.condition_errors(), [], "{line} in {path:?}");
                }
            }
        }
    }
    assert!(seen.len() > 50, "{seen:#?}");
}

#[test]
fn a_condition_on_something_that_never_exists_is_not_checked() {
    for (question, cause) in [
        ("never task nod1 runs", "no task `nod1`"),
        ("never task node2 TASK_FAILED", "no task `node2`"),
        ("always task nod1 heard nothing", "no task `nod1`"),
        ("eventually task node1 runs or task nod2 runs", "no task `nod2`"),
        ("possible task nod1 runs", "no task `nod1`"),
        ("possible not task nod1 runs", "no task `nod1`"),
        ("never operation r1 failed", "no operation `r1`"),
        ("never operation node1 failed", "no operation `node1`"),
        ("never operation r OPERATION_FAILED", "no operation `r` has an id"),
        ("never agent a1 has cpus(db,ops):1", "`cpus(db,ops,owner=db):1`"),
        ("never agent a1 has cpus(db):1", "`cpus(db):1`"),
        ("never master a1 has cpus(db,opz,owner=db):1", "opz"),
        ("never master a1 has disk(db,ops,owner=db)[volume=dat]:1024", "volume=dat]"),
        ("never agent a1 has disk(db,ops,owner=db)[volume=data]:512", ":512`"),
        ("never sent master -> a1 KILL nod1", "`nod1`"),
        ("never sent master -> a1 LAUNCH r", "about `r`"),
        ("never sent master -> db OPERATION_FINISHED r", "about `r`"),
        ("never operator answered 409", "no operator"),
    ] {
        assert_not_checked(&asking(question, "0"), cause);
    }
}

#[test]
fn a_name_that_exists_only_beyond_the_bound_on_retries_does_not_count() {
    let text = asking("never task node3 runs\ncheck retries 1", "1 of task");
    let report = check(&text);
    assert_eq!(last_finding(&report).verdict, Verdict::NotChecked, "{report:#?}");
}

#[test]
fn a_true_condition_on_real_names_holds() {
    for (question, faults) in [
        ("never task node1 runs and task node2 runs", "1 of task"),
        ("possible task node2 runs", "1 of task"),
        ("never task * TASK_ERROR", "0"),
        ("never operation r refused or operation c failed", "0"),
        ("always operation r heard nothing", "0"),
        ("never agent a1 has cpus(db,ops,owner=db):2", "0"),
        ("eventually agent a1 has disk(db,ops,owner=db)[volume=data]:1024", "0"),
        ("never sent db -> master KILL node1 or sent db -> master TEARDOWN", "0"),
        ("never db in Down or db suppressed db or a1 aborted", "0"),
    ] {
        let report = check(&asking(question, faults));
        assert_eq!(report.verdict, Verdict::Holds, "{question}: {report:#?}");
    }
}

#[test]
fn a_counterexample_stands_whatever_else_was_missed() {
    let report = check(&asking("never task node1 runs or task nod2 runs", "1 of provider"));
    assert_eq!([report.verdict, last_finding(&report).verdict], [Verdict::Violated; 2]);
}

#[test]
fn each_kind_of_fault_that_is_named_must_occur() {
    assert_not_checked(&asking("no-leak", "1 of task, capacity"), "no `capacity` fault");
    let unused = asking("no-leak", "1 of provider")
        .replace("framework", "provider p1 on a1 disk:64\nframework");
    assert_not_checked(&unused, "no `provider` fault");
    assert_not_checked(&asking("possible task node1 runs", "1 of quirk"), "no `quirk` fault");
}

#[test]
fn a_scheduler_that_only_declines_is_not_checked_and_its_idle_rules_are_listed() {
    let text = asking("no-leak", "0").replace("offer has cpus:1", "offer has cpus:9");
    assert_not_checked(&text, "never acts");
    let lines: Vec<_> = check(&text).unfired_rules.iter().map(|rule| rule.line).collect();
    assert_eq!(lines, [10, 17, 22]);
}

#[test]
fn a_scheduler_whose_every_accept_is_refused_is_not_checked() {
    assert_not_checked(&asking("no-leak", "0").replace("r cpus:1;", "r cpus:10;"), "is refused");
}

#[test]
fn a_condition_on_a_cluster_in_which_nobody_acts_is_not_checked() {
    let cluster = "offerlab 1\nagent a1 cpus:1;mem:64\nframework db role db\n";
    let report = check(&format!("{cluster}check never agent a1 reserved\n"));
    assert_eq!([report.verdict, report.findings[0].verdict], [Verdict::NotChecked; 2]);
}

#[test]
fn a_rule_below_its_twin_never_fires() {
    let text = asking("no-leak", "1 of task").replace("\nend\n", "\n  on offer\n    revive\nend\n");
    let lines: Vec<_> = check(&text).unfired_rules.iter().map(|rule| rule.line).collect();
    assert_eq!(lines, [27]);
}

#[test]
fn a_search_from_the_end_counts_only_if_it_is_asked_for_and_something_then_happens() {
    let at_end = |faults, mark| format!("{}settle\n{mark}", asking("no-volume-lost", faults));
    assert_not_checked(&at_end("1 of task", ""), "has done its work");
    assert_not_checked(&at_end("0", "cursor\n"), "has done its work");
    assert_not_checked(&at_end("1 of task", "db revive\n"), "has done its work");
    assert_not_checked(&at_end("1 of task", "wait 1h\n"), "has done its work");
    assert_eq!(check(&at_end("1 of task", "cursor\n")).verdict, Verdict::Holds);
}

#[test]
fn asking_in_vain_is_not_checked() {
    let cluster = "offerlab 1\nagent a1 cpus:1;mem:64\nframework db role db\ncheck faults 0\n";
    for lines in ["", "check endings", "check mesos", "check not-stuck\ncheck always a1 up"] {
        let report = check(&format!("{cluster}{lines}\n"));
        assert_eq!(report.verdict, Verdict::NotChecked, "{lines}");
        assert!(!report.not_checked.is_empty(), "{lines}");
    }
}

#[test]
fn random_runs_cannot_tell_that_something_never_exists() {
    let options = Options { random: Some(Random { runs: 3, seed: 1 }), ..Options::default() };
    for question in ["never task nod1 runs", "possible not task nod1 runs"] {
        let report = check_with(&asking(question, "0"), options);
        assert_eq!((report.verdict, &report.unfired_rules[..]), (Verdict::Unfinished, &[][..]));
        assert!(last_finding(&report).summary.contains("so far"), "{report:#?}");
    }
    let report = check_with(&asking("possible task node1 runs", "0"), options);
    assert_eq!(last_finding(&report).verdict, Verdict::Holds);
}

#[test]
fn an_operation_of_another_type_is_not_checked() {
    let text = "offerlab 1\nagent a1 cpus:1;disk(db):64\nframework db role db\n\
                check never sent master -> a1 RESERVE c\ncheck faults 0\n\
                settle\ndb accept o1\ncreate c disk(db):64 volume data\n";
    let report = check(text);
    assert_eq!(report.verdict, Verdict::NotChecked);
    let cause = "no RESERVE is called `c` (it is only ever a `CREATE`)";
    assert!(report.findings[0].summary.contains(cause), "{report:#?}");
}

#[test]
fn a_bound_that_leaves_a_fault_without_its_retry_does_not_hold() {
    let verdict = |retries| {
        let text = asking(&format!("no-extra-task\ncheck retries {retries}"), "1 of task");
        check(&text).verdict
    };
    assert_eq!([verdict(0), verdict(1)], [Verdict::Unfinished, Verdict::Holds]);
}

#[test]
fn a_deadline_that_never_fires_is_not_a_pass() {
    let text = asking("not-stuck", "0").replace("state Up\n", "state Up deadline 1h\n");
    let text = text.replace("  on offer\n", "  in Up on deadline\n    goto New\n  on offer\n");
    assert_eq!(check(&text).verdict, Verdict::NotChecked);
}

#[test]
fn a_task_may_end_while_its_first_statuses_are_on_their_way() {
    let text = asking("not-starved", "1 of task");
    assert_eq!(check(&text).verdict, Verdict::Holds);
    assert_eq!(check(&text.replace("    revive\n", "")).verdict, Verdict::Violated);
}
