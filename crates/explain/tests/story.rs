#![cfg(test)]

use std::rc::Rc;

use offerlab_explain::Tone;
use offerlab_explain::story::{Preview, Shape, Topic, preview, row, why};
use offerlab_model::{Action, Actor, MESOS_COMMIT};
use offerlab_resources::Scalar;
use offerlab_scenario::CallSpec::{Accept, Decline};
use offerlab_scenario::{History, Moment, Run, Step};

const CLUSTER: &str = "offerlab 1
agent a1 cpus:4;mem:8192;disk:10240
provider p1 on a1 disk:102400
framework shop role shop principal ops partition-aware checkpoint
settle
";
const ACCEPT: &str = "shop accept o1
  reserve r1 disk@p1:61440
  launch web cpus:1;mem:2048;disk@p1:40960 from r1
";

fn open(steps: &str) -> Run {
    let run = Run::open(&[CLUSTER, steps].concat()).unwrap();
    assert_eq!(run.problems().next(), None);
    run
}

/// Previews the last step of the text, from the moment before it.
fn preview_of(steps: &str) -> Preview {
    let run = open(steps);
    let (last, before) = run.history().split_last().unwrap();
    preview(before, last.step.as_ref().unwrap()).unwrap()
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(text.contains(part), "no `{part}` in: {text}"));
}

#[test]
fn an_accept_is_speculated_and_offered_at_once() {
    let run = open(&format!("{ACCEPT}deliver shop -> master ACCEPT"));
    assert_eq!(row(run.history()).effect, "speculates r1; books web");
    let why = why(run.history());
    assert_has(&why.text, &["Provider p1 owns the 60 GB disk", "offer o2 already includes"]);
    assert_eq!((why.actor, why.topic), (Actor::Master, Topic::Speculation));
    let url = why.source.unwrap().url;
    assert!(url.ends_with(&format!("{MESOS_COMMIT}/src/master/master.cpp#L11698")));
}

#[test]
fn an_injected_failure_strikes_and_the_launch_is_stale() {
    let steps = format!(
        "{ACCEPT}p1 fail next operation\ndeliver shop -> master ACCEPT\ndeliver master -> a1 RESERVE\ndeliver a1 -> p1 RESERVE\n"
    );
    let failed = row(open(&steps).history());
    assert_eq!(
        (failed.effect.as_str(), failed.tone, failed.is_fault),
        ("fails r1, now v2", Tone::Injected, true)
    );
    assert!(
        matches!(failed.shape, Shape::Arrow { label, detail, .. } if label == "RESERVE r1" && detail == "disk, p1 v1")
    );

    let run = open(&format!("{steps}settle except master -> a1\ndeliver master -> a1 LAUNCH"));
    assert_eq!(row(run.history()).tone, Tone::Wrong);
    assert_has(
        &why(run.history()).text,
        &["version v1 of p1", "now has v2", "TASK_DROPPED REASON_INVALID_OFFERS"],
    );
}

#[test]
fn a_refusal_names_the_rule_and_who_hears() {
    for (option, heard) in [("no-id", "never told"), ("", "OPERATION_ERROR")] {
        let run = open(&format!(
            "shop accept o1\nreserve r1 cpus:1 no-principal {option}\ndeliver shop -> master ACCEPT"
        ));
        assert_has(&why(run.history()).text, &["refused RESERVE r1", "principal, ops", heard]);
    }
}

#[test]
fn an_acknowledgement_that_aborts_the_agent_is_the_story() {
    let run = open(
        "shop accept o1\nreserve r1 disk@p1:1024\nsettle except master -> shop r1\np1 disconnect\ndeliver master -> shop r1",
    );
    assert_eq!(row(run.history()).effect, "a1 aborts");
    let why = why(run.history());
    assert_has(&why.text, &["Agent a1 aborted", "lost track of p1", "acknowledgement"]);
    assert_eq!(
        (why.source.unwrap().function, why.topic),
        ("Slave::removeOperation", Topic::Aborts)
    );
}

#[test]
fn a_fault_that_mesos_would_not_commit_says_so() {
    for fault in ["fail next operation silently", "hold next operation", "publish blindly"] {
        assert_has(&why(open(&format!("p1 {fault}")).history()).text, &["storage provider never"]);
    }
}

#[test]
fn what_was_not_offered_is_named_by_its_field() {
    for (resources, field) in [
        ("cpus(shop,ops):5", "the amount left is 4 cpus"),
        ("cpus(shop):1", "reserved statically, but what is left is reserved dynamically"),
        ("cpus(shop,eve):1", "principal eve"),
        ("cpus(web,ops):1", "role web"),
        ("cpus(shop,ops,k=v):1", "labels k=v"),
        ("cpus@p1(shop,ops):1", "owned by provider p1"),
        ("disk[MOUNT]:1", "disk source MOUNT"),
        ("gpus:1", "none is left"),
    ] {
        let preview =
            preview_of(&format!("shop accept o1\nreserve r1 cpus:4\nlaunch web {resources}"));
        let notice = preview.operations[1].notice.clone().unwrap();
        assert_eq!(notice.headline, "The master will refuse web.");
        assert_has(&notice.text, &[field, "TASK_ERROR"]);
        assert!(notice.culprit.is_some() && !notice.hindsight);
    }
}

#[test]
fn a_good_call_previews_what_is_left_and_no_warning() {
    let preview = preview_of(ACCEPT);
    assert!(preview.call.is_none() && preview.operations.iter().all(|one| one.notice.is_none()));
    let disk: Vec<_> = preview.operations.iter().map(|one| one.left.quantity("disk")).collect();
    assert_eq!(disk, [Scalar::whole(112_640), Scalar::whole(71_680)]);
    let mixed = preview_of("shop accept o1\nreserve r1 cpus:1;disk@p1:1");
    assert!(mixed.operations[0].notice.as_ref().unwrap().mixes_owners);
}

#[test]
fn the_preview_sees_with_hindsight() {
    let failed = format!("{ACCEPT}p1 fail next operation\nsettle except p1 -> a1\n");
    let launch = "shop accept o2\nlaunch api cpus:1;disk@p1:20480 from r1";
    let doomed = preview_of(&format!("{failed}{launch}")).operations[0].notice.clone().unwrap();
    assert_eq!(doomed.headline, "Valid, but api will not start.");
    assert_has(&doomed.text, &["comes from r1"]);
    assert!(doomed.hindsight && doomed.culprit.is_some());

    let stale = preview_of(&format!("{failed}settle except master -> shop\n{launch}"));
    assert!(stale.call.unwrap().hindsight);
    assert_eq!(stale.operations[0].left.quantity("cpus"), Scalar::whole(2));

    let lost = "shop accept o1\nreserve r1 disk:1024\ndeliver shop -> master ACCEPT\ndrop master -> a1 RESERVE\nsettle\n";
    let fatal =
        preview_of(&format!("{lost}shop accept o2\ncreate c1 disk:1024 from r1 volume data"));
    assert_eq!(
        fatal.operations[0].notice.as_ref().unwrap().headline,
        "Valid, but agent a1 will abort."
    );
}

/// Calls to try at any moment. `OFFER` stands for an offer, and `$` for a number.
const CALLS: &[&str] = &[
    "shop accept OFFER\nreserve r$ disk@p1:1024\nlaunch t$ cpus:0.1;disk@p1:512 from r$",
    "shop accept OFFER\nreserve r$ disk:512 no-id\ncreate c$ disk:512 from r$ volume v$\nlaunch t$ cpus:0.1;disk:512 from c$",
    "shop accept OFFER\nreserve r$ disk@p1:512\ncreate c$ disk@p1:512 from r$ volume v$",
    "shop accept OFFER\nreserve r$ cpus:0.5\nunreserve u$ cpus:0.5 from r$\nlaunch t$ cpus:9",
    "shop accept OFFER\nlaunch-group e1 cpus:0.1;mem:32;disk:1\ntask t$ cpus:0.1;disk@p1:1\ntask s$ cpus:0.1",
    "shop accept OFFER\ncreate-disk k$ disk@p2[RAW,profile=fast]:64 as MOUNT",
    "shop accept OFFER refuse 0s\nlaunch web cpus:0.1",
    "shop accept OFFER",
    "shop decline OFFER",
    "shop kill web",
    "shop reconcile tasks",
    "shop reconcile tasks web",
    "shop reconcile operations",
    "shop reconcile operations r1 on a1 provider p1",
    "shop suppress",
    "shop revive",
    "shop revive other",
    "shop subscribe",
    "shop update-framework role shop,eng",
    "batch teardown",
    "operator on a1 reserve r$ cpus:1 role shop",
    "p1 grow 1024",
    "wait 80s",
    "hold launches",
    "release launches",
    "hold acknowledgements",
    "release acknowledgements",
    "hold allocation",
    "release allocation",
];

const WALKED: &str = "offerlab 1
agent a1 cpus:4;mem:8192;disk:10240
provider p1 on a1 disk:102400
provider p2 on a1 disk[RAW,profile=fast]:1024
framework shop role shop principal ops partition-aware checkpoint
framework batch role batch suppressed batch
offer-timeout 2m
settle
";

/// The call as a step, naming an offer that its scheduler holds now.
fn call(text: &str, number: usize, now: &Moment) -> Option<Step> {
    let text = text.replace("OFFER", "o1").replace('$', &number.to_string());
    let run = Run::open(&[WALKED, &text].concat()).unwrap();
    assert_eq!(run.problems().next(), None);
    let mut step = run.now().step.clone()?;
    if let Step::Call { framework, call: Accept { offers, .. } | Decline { offers, .. } } =
        &mut step
    {
        *offers = vec![now.names.of(*now.world.scheduler(*framework)?.offers.keys().next()?)];
    }
    Some(step)
}

#[track_caller]
fn assert_prose(text: &str) {
    assert!(text.ends_with('.') && text.matches(". ").count() <= 1, "not two sentences: {text}");
    assert!(text.len() <= 300, "too long: {text}");
    assert!(["{", "  ", " ,", " ."].iter().all(|gap| !text.contains(gap)), "has a gap: {text}");
}

fn assert_told(history: &History) {
    assert_prose(&why(history).text);
    let row = row(history);
    let (Shape::Arrow { label, .. } | Shape::Act { label } | Shape::Fault { label }) = &row.shape;
    assert!(
        !label.is_empty() && ![label, &row.effect].iter().any(|text| text.contains('{')),
        "{row:?}"
    );
    assert!(row.effect.len() <= 45 && !(row.is_fault && row.is_quiet), "{row:?}");
}

#[test]
fn each_abort_is_told_with_the_function_that_failed() {
    let rules = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/rules");
    for (file, function) in [
        ("aborts/zero-reserve-aborts-master", "apply"),
        ("launches/group-repeats-task-id", "addTask"),
        ("agents/task-id-on-two-agents", "addTask"),
        ("agents/missing-task-of-recovered-framework", "reconcileKnownSlave"),
        ("frameworks/acknowledge-reused-operation-id", "acknowledgeOperationStatus"),
        ("allocator/port-released-twice", "recoverResources"),
        ("allocator/disk-released-twice", "recoverResources"),
        ("providers/create-on-pool-aborts-agent", "applyCreate"),
    ] {
        let text = std::fs::read_to_string(rules.join(file).with_extension("offerlab")).unwrap();
        let run = Run::open(&text).unwrap();
        let history = run.branches()[0].moments();
        let mut steps = (1..=history.len()).map(|end| &history[..end]);
        steps.clone().for_each(assert_told);
        let told = steps.find_map(|h| Some(why(h)).filter(|why| why.text.contains(" aborted: ")));
        assert!(told.expect(file).source.unwrap().function.ends_with(function), "{file}");
    }
}

#[test]
fn every_step_of_a_random_walk_is_told() {
    let start = Run::open(WALKED).unwrap();
    for seed in 1..=60_u64 {
        let mut state = seed;
        let mut below = |bound: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        };
        let mut history = start.history().to_vec();
        assert_told(&history[..1]);
        for number in 0..150 {
            let now = history.last().unwrap().clone();
            let mut actions = now.world.actions();
            let step = match below(20) {
                0..=10 if now.next_delivery().is_some() => {
                    actions.retain(|action| matches!(action, Action::Deliver { .. }));
                    now.describe(&actions[below(actions.len())])
                }
                0..=13 => call(CALLS[below(7)], number, &now),
                14..=16 => call(CALLS[below(CALLS.len())], number, &now),
                _ => now.describe(&actions[below(actions.len())]),
            };
            let Some(step) = step else { continue };
            let Ok(next) = Moment::after(&history, &step) else { continue };
            let preview = preview(&history, &step).unwrap();
            let notices = preview.operations.into_iter().filter_map(|one| one.notice);
            for notice in notices.chain(preview.call) {
                assert_prose(&notice.headline);
                assert_prose(&notice.text);
            }
            history.push(Rc::new(next));
            assert_told(&history);
        }
    }
}

#[test]
fn an_empty_history_is_no_panic() {
    assert!(why(&[]).text.is_empty() && row(&[]).is_quiet);
    assert!(preview(&[], &Step::Allocate).is_err());
}

#[test]
fn what_a_scheduler_can_see_in_its_offer_is_no_hindsight() {
    let preview = preview_of(
        "shop accept o1
           reserve r1 disk@p1:1024
           create c1 disk@p1:1024 from r1 volume data",
    );
    let notice = preview.operations[1].notice.as_ref().unwrap();
    assert_has(&notice.text, &["only on a MOUNT disk", "CREATE_DISK"]);
    assert!(!notice.hindsight);
}

#[test]
fn a_call_that_aborts_the_master_says_so_beforehand() {
    let notice = preview_of("shop accept o1\nreserve r1 cpus:0").call.unwrap();
    assert_has(&notice.headline, &["master will abort"]);
    assert_has(&notice.text, &["r1", "zero"]);
    assert!(!notice.hindsight);
}

#[test]
fn an_offer_tells_raw_disk_from_mount_disk() {
    let disks = "disk@p1[RAW,profile=fast]:2048;disk@p1[MOUNT,id=m1,profile=fast]:1024";
    let run = Run::open(&CLUSTER.replace("disk:102400", disks)).unwrap();
    assert_has(&why(run.history()).text, &["10 GB disk, 2 GB RAW disk and 1 GB MOUNT disk"]);
}

#[test]
fn a_refusal_compares_with_what_is_reserved_for_the_same_role() {
    let steps = "shop accept o1\n reserve r1 cpus:2\n launch web cpus(shop):1;mem:64";
    let notice = preview_of(steps).operations[1].notice.clone().unwrap();
    assert_has(&notice.text, &["reserved statically, but what is left is reserved dynamically"]);
}

#[test]
fn a_filter_does_not_hold_back_a_larger_offer() {
    let run = open(&format!(
        "{}settle\nshop kill web\nsettle\nshop decline o2\ndeliver shop -> master",
        "shop accept o1 refuse 0s\n launch web cpus:0.001;mem:1\n"
    ));
    assert_has(&why(run.history()).text, &["o3, which has more, is already on its way"]);
}

#[test]
fn a_volume_of_nothing_is_told_where_its_disk_would_come_from() {
    let text = |preview: Preview| preview.operations.last().unwrap().notice.clone().unwrap().text;
    let create = "create c1 nothing volume data";
    for sent in ["shop accept o1\n", "operator on a1 "] {
        let advice = text(preview_of(&format!("{sent}{create}")));
        assert_has(&advice, &["needs reserved disk", "RESERVE some disk first"]);
    }
    let beside_disk = preview_of(&format!("shop accept o1\n reserve r1 disk:64\n {create}"));
    assert_has(&text(beside_disk), &["must name some resources"]);

    let head = "offerlab 1\nagent a1 cpus:1\nframework shop role shop\nsettle";
    let run = Run::open(&format!("{head}\nshop accept o1\n{create}")).unwrap();
    let (last, before) = run.history().split_last().unwrap();
    let diskless = preview(before, last.step.as_ref().unwrap()).unwrap();
    assert_has(&text(diskless), &["agent a1 has no disk at all"]);
}
