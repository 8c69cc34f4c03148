//! A mistake in a scenario is reported at its word, with what to try.

use offerlab_scenario::{Diagnostic, Run, limits};

use crate::scenarios::files_under;

const HEAD: &str = "offerlab 1
agent a1 cpus:4;mem:4096
provider p1 on a1 disk:1024
framework shop role shop
";

fn errors(text: &str) -> Vec<Diagnostic> {
    Run::open(text).map_or_else(|errors| errors, |run| run.problems().cloned().collect())
}

/// `marked` follows the head, with `«` and `»` around the place of its one mistake.
#[track_caller]
fn assert_reported(marked: &str, help: &str) {
    let text = format!("{HEAD}{marked}");
    let (before, rest) = text.split_once('«').unwrap();
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    let length = rest.split('»').next().unwrap().chars().count();
    let [error] = &errors(&text.replace(['«', '»'], ""))[..] else { panic!("{marked}: not one") };
    assert_eq!((error.line, error.column, error.length), (line, column, length), "{error}");
    assert!(error.help.contains(help), "{error}");
}

#[test]
fn a_misspelt_word_gets_the_nearest_one() {
    assert_reported("«setle»", "Did you mean `settle`?");
    assert_reported("«shpo» revive", "Did you mean `shop`?");
    assert_reported("shop «acept» o1\n  reserve r1 cpus:1", "Did you mean `accept`?");
    assert_reported("p1 «fail» next operaton", "Did you mean `fail next operation`?");
    assert_reported("deliver master -> «a2»", "Did you mean `a1`?");
    assert_reported("framework db role db «checkpiont»", "Did you mean `checkpoint`?");
    assert_reported("expect task web «RUNNING»", "Did you mean `TASK_RUNNING`?");
    assert_reported(
        "expect task naïve TASK_LOST «REASON_INVALID_OFFER»",
        "`REASON_INVALID_OFFERS`",
    );
    assert_reported(
        "hold «everything»",
        "Write one of: allocation, acknowledgements, launches, operations.",
    );
}

#[test]
fn a_kind_of_actor_that_the_cluster_lacks_is_named() {
    let errors = errors("offerlab 1\nprovider p1 on a1 disk:1024");
    assert_eq!(errors[0].help, "Declare an agent first: the cluster has none so far.");
}

#[test]
fn a_bad_value_is_pointed_at() {
    assert_reported("agent a2 cpus:4;«mem:lots»;disk:1", "Resources look like");
    assert_reported("agent a2 «cpus:-1»", "Resources look like");
    assert_reported("agent a2 «cpus(db,ops):1»", "static reservation");
    assert_reported("agent «a1» cpus:1", "Choose another.");
    assert_reported("framework db role «-db»", "A role is");
    assert_reported("wait «soon»", "such as 500ms");
    assert_reported("wait «9999d»", "such as 500ms");
    assert_reported("shop accept «first»", "Offers are o1, o2");
    assert_reported("deliver shop -> «a1»", "talk to the master");
}

#[test]
fn something_missing_or_misplaced_is_pointed_at() {
    assert_reported("wait«»", "Add a time");
    assert_reported("allocate a1 «now»", "Remove it");
    assert_reported("framework db«»", "Add `role db`.");
    assert_reported("settle\n«agent» a2 cpus:1", "Move this line up.");
    assert_reported("settle\n  «reserve» r1 cpus:1", "`shop accept o1`");
    assert_reported("shop accept o1\n  launch «cpus:1»", "`launch web ...`");
    assert_reported("shop accept o1\n  create c1 disk:1«»", "`volume data`");
    assert_reported("shop accept o1\n  «task» web cpus:1", "`launch-group`");
    assert_reported("branch «B»", "Put `fork B` above");
    assert_reported("«»fork B", "Add `branch B`");
}

#[test]
fn a_step_that_is_not_possible_says_what_is() {
    assert_reported("«shop accept o1»", "`settle` delivers");
    assert_reported("settle\n«shop accept o7»", "shop holds o1.");
    assert_reported("  «drop master -> shop RESCIND»  # why", "That link holds: OFFER o1.");
    assert_reported("a1 crash\n«a1 break link»", "Add `a1 start`");
    assert_reported(
        "shop revive\nshop suppress\n«deliver shop -> master SUPPRESS»",
        "REVIVE first",
    );
}

#[test]
fn a_name_that_means_nothing_is_blamed_for_the_step_that_waits_in_vain() {
    for (operation, help) in [
        ("reserve r1 disk@«p2»:64", "Did you mean `p1`?"),
        ("reserve r1 mem:1;«cpu»:4", "Did you mean `cpus`?"),
        ("reserve r1 «gpus»:1", "Did you mean `cpus`?"),
        ("reserve r1 «tapes»:1", "Write one of: cpus, disk, mem."),
        ("reserve r1 cpus:1 role «shpo»", "Did you mean `shop`?"),
        ("reserve r1 cpus(«shpo»,ops):1 verbatim", "Did you mean `shop`?"),
        ("launch é cpus:1 on «a2»", "Did you mean `a1`?"),
    ] {
        let accept = format!("settle\nshop accept o1\n  # Why.\n  {operation}\n");
        let wait = "deliver shop -> master ACCEPT\ndeliver master -> a1";
        assert_reported(&format!("{accept}{wait}"), help);
        assert_reported(&format!("{accept}fork B\nbranch B\n{wait}"), "is not in flight");
        // To show Mesos's refusal is no mistake.
        assert_eq!(errors(&format!("{HEAD}{accept}settle").replace(['«', '»'], "")), []);
    }
    assert_reported(
        "settle\nshop accept o1\n launch web «cpu»:1\nsettle\na1 finish task web",
        "cpus",
    );
    assert_reported("shop revive «shpo»\nsettle\nshop accept o2", "Did you mean `shop`?");
    assert_reported("settle\nshop accept o1\n  launch web cpus:1 from «r9»", "Correct the");
}

#[test]
fn so_is_one_in_a_declaration_or_in_rules() {
    assert_reported("agent a2 «cpu»:4\nsettle\nshop accept o2", "Did you mean `cpus`?");
    assert_reported("agent a2 «memory»:64\nsettle\nshop accept o2", "Did you mean `mem`?");
    assert_reported("agent a2 cpus(«shpo»):4\nsettle\nshop accept o2", "Did you mean `shop`?");
    let rules =
        "rules shop\ngoal running\nstate A\non offer has «cpu»:1\naccept\nlaunch web cpus:1";
    assert_reported(&format!("{rules}\nend\nsettle\na1 finish task web"), "Did you mean `cpus`?");
}

#[test]
fn a_call_that_the_failed_step_does_not_wait_on_is_not_blamed() {
    let refused = "settle\nshop accept o1 refuse 0s\n  launch bad cpu:1\nsettle";
    let good = format!("{refused}\nshop accept o2\n  launch web cpus:1\nsettle");
    assert_reported(&format!("{good}\n«deliver master -> a1 LAUNCH web»"), "Nothing is on");
    assert_reported(&format!("{good}\n«deliver master -> a1»"), "Nothing is on");
    assert_reported(&format!("{refused}\n«a1 start»"), "`a1 restart`");
    assert_reported("agent a2 cpu:4\n«a1 start»", "`a1 restart`");
}

#[test]
fn one_bad_line_gives_one_error() {
    let mut broken = 0;
    for (path, text) in files_under("web/scenarios") {
        let lines: Vec<_> = text.lines().collect();
        for (at, line) in lines.iter().enumerate().filter(|(_, line)| !line.is_empty()) {
            let words: Vec<_> = line.split_whitespace().collect();
            let misspelt = (1..=words.len().min(4))
                .map(|at| format!("{}x {}", words[..at].join(" "), words[at..].join(" ")));
            for bad in misspelt.chain([String::new()]) {
                // The last line is unreadable too, which spares the replay.
                let text = [&lines[..at], &[&*bad], &lines[at + 1..], &["wait"]].concat();
                let errors = Run::open(&text.join("\n")).err().unwrap();
                let own = errors.iter().filter(|error| error.line < text.len()).count();
                assert!(own <= 1, "{}, `{bad}`: {errors:#?}", path.display());
                broken += own;
            }
        }
    }
    assert!(broken > 1000, "{broken}");
}

#[test]
fn rules_with_no_end_are_not_blamed_on_the_steps_below() {
    assert_reported("«»rules shop\ngoal running\nstate A\nsettle\nwait 1s", "Add a line `end`");
}

#[test]
fn every_faulty_line_is_reported() {
    let lines = errors(&format!("{HEAD}setle\nsettle\nwait\n")).into_iter().map(|error| error.line);
    assert_eq!(Vec::from_iter(lines), [5, 7]);
}

#[test]
fn text_that_is_no_scenario_gets_one_error() {
    for (text, message) in [
        ("", "the scenario is empty"),
        ("{\n\"a\": 1\n}", "not an Offerlab scenario"),
        ("offerlab 2\nnovelty", "newer version"),
        ("offerlab 1\nframework f role f", "no agent"),
        (&"#".repeat(limits::TEXT_BYTES + 1), "limited to 4000000 bytes"),
    ] {
        let errors = errors(text);
        assert!(errors.len() == 1 && errors[0].message.contains(message), "{errors:?}");
    }
}

#[test]
fn a_byte_order_mark_and_windows_line_ends_are_read() {
    assert_eq!(errors(&format!("\u{feff}{HEAD}settle\n").replace('\n', "\r\n")), []);
}
