//! The decisive sentence and fate under each setting of each switch, and for the V0 driver.
#![cfg(test)]

use offerlab_explain::state::*;
use offerlab_explain::story::{Shape, Topic, row, why};
use offerlab_model::Actor;
use offerlab_scenario::Run;

const CLUSTER: &str = "agent a1 cpus:4;mem:8192;disk:1024 | provider p1 on a1 disk:4096
    provider p2 on a1 disk:4096 | framework shop role shop principal ops partition-aware checkpoint";
const ON_DISK: &str =
    "shop accept o1 | reserve r1 disk@p1:1024 | launch web cpus:1;disk@p1:512 from r1";
const TWICE: &str = "shop accept o1 | reserve r1 disk@p1:1024 | reserve r2 disk@p1:512";
/// The framework's last task has ended, so its directory awaits collection.
const RACE: &str = "shop accept o1 refuse 0s | launch old cpus:1 | settle | a1 finish task old
    settle | hold operations | shop accept o2 | reserve r1 cpus:1 | launch web cpus:1 from r1 | settle";
const TEAMS: &str = "agent a1 cpus:4;mem:8192
    framework shop numbered-roles team 500 v0-driver idle 1h";

/// Lines may also be separated by ` | `.
fn open(parts: &[&str]) -> Run {
    let run =
        Run::open(&format!("offerlab 1\n{}\n", parts.join("\n").replace(" | ", "\n"))).unwrap();
    assert_eq!(run.problems().next(), None);
    run
}

fn under(design: &str, steps: &[&str]) -> Run {
    open(&[CLUSTER, &format!("design {design}"), "settle", &steps.join("\n")])
}

fn driven(steps: &str) -> Run {
    open(&[&format!("{CLUSTER} v0-driver"), "settle", steps])
}

/// Some step is told with these words, under this topic.
#[track_caller]
fn assert_told(run: &Run, topic: Topic, words: &str) {
    let all: Vec<_> = (1..=run.history().len()).map(|end| why(&run.history()[..end])).collect();
    let texts: Vec<_> = all.iter().map(|why| &why.text).collect();
    let Some(why) = all.iter().find(|why| why.text.contains(words)) else {
        panic!("no `{words}` in {texts:#?}")
    };
    assert_eq!((why.topic, why.source.is_none()), (topic, topic == Topic::Designs));
}

#[track_caller]
fn assert_design(run: &Run, words: &str) {
    assert_told(run, Topic::Designs, words);
}

#[track_caller]
fn assert_fate(run: &Run, words: &str) {
    let line = |fate: Fate| {
        let stages: Vec<_> = fate.stages.into_iter().map(|stage| stage.text).collect();
        format!("{}: {} / {} ({})", fate.label, stages.join(" > "), fate.told, fate.told_detail)
    };
    let lines: Vec<_> = fates(run.history()).into_iter().map(line).collect();
    assert!(lines.iter().any(|line| line.contains(words)), "no `{words}` in {lines:#?}");
}

fn card(run: &Run, actor: Actor) -> Card {
    let all = cards(run.cluster(), run.history(), "a1".into());
    all.into_iter().find(|card| card.actor == actor).unwrap()
}

fn is_wrong(run: &Run) -> bool {
    is_anyone_wrong(run.history(), "a1".into())
}

#[test]
fn without_versions_a_report_erases_what_it_crosses() {
    let steps = "deliver shop -> master | deliver master -> a1 | p1 update state | settle";
    let run = under("versions=none", &["shop accept o1 | reserve r1 disk@p1:1024", steps]);
    assert_design(&run, "an operation that crossed the report still runs");
    assert_fate(&run, "finished at p1 > erased at the master");
    assert!(card(&run, Actor::Master).badges.is_empty());
}

#[test]
fn a_counter_rejects_a_pipeline() {
    let run = under("versions=counter", &[TWICE, "settle"]);
    assert_design(&run, "reject each other with no fault at all");
    assert_fate(&run, "RESERVE r2: speculated > dropped at p1");
}

#[test]
fn a_predicted_counter_takes_a_failure_for_a_success() {
    let run = under("versions=predicted-counter", &[TWICE, "deliver shop -> master"]);
    let master = card(&run, Actor::Master);
    assert_eq!((master.badges[1].name.as_str(), master.badges[1].kind), ("#2", BadgeKind::Current));
    assert_eq!(master.trail, "predicted");
    let run = under("versions=predicted-counter", &["p1 fail next operation", TWICE, "settle"]);
    assert_design(&run, "the master predicts #1 for a success too");
    assert_design(&run, "cannot tell whether r1 succeeded");
}

#[test]
fn only_a_stored_counter_survives_a_restart() {
    assert_design(&under("versions=failure-counter", &["p1 restart"]), "starts again at #0");
    assert_design(
        &under("versions=stored-failure-counter", &["p1 restart"]),
        "no old stamp can match",
    );
}

#[test]
fn the_maximum_hides_a_second_provider() {
    let run = under("versions=maximum", &["p1 update state | settle | p2 update state"]);
    assert_design(&run, "highest count rises to #1");
    assert_design(&run, "which stays #1, so the change is hidden");
    let run = under(
        "versions=maximum",
        &[TWICE, "deliver shop -> master | p2 update state | deliver p2 -> a1 | settle"],
    );
    assert_design(&run, "voids healthy work on the others");
    assert_fate(&run, "RESERVE r1: speculated > dropped at a1");
}

#[test]
fn half_of_a_split_reserve_stays() {
    let accept = "p2 fail next operation | shop accept o1 | reserve r1 disk@p1:1;disk@p2:1";
    let run =
        under("two-providers=split", &[accept, "deliver shop -> master | deliver master -> a1"]);
    assert_fate(&run, "split by a1 / Nothing yet");
    let run = under("two-providers=split", &[accept, "settle"]);
    assert_design(&run, "Part r1.p2 did not finish");
    assert_design(&run, "not safe to simply retry");
    assert_fate(&run, "failed at a1 > part left reserved on p1");
}

#[test]
fn each_remedy_for_a_failed_checkpoint_is_told() {
    for (remedy, words, fate) in [
        ("no-remedy", "which it does not have", "running on a1"),
        ("stream-id", "closed its stream", "not stored by p1"),
        ("rescind-launch", "That only cleans up", "killed at a1"),
    ] {
        let design = format!("publish=blind provider-checkpoint={remedy}");
        let run = under(&design, &["p1 fail next checkpoint", ON_DISK, "settle"]);
        assert_design(&run, words);
        assert_fate(&run, fate);
    }
}

#[test]
fn a_versioned_publish_and_a_barrier_stop_the_task() {
    let steps = ["p1 hold next operation", ON_DISK, "settle | p1 fail operation r1 | settle"];
    let run = under("publish=versioned", &steps);
    assert_design(&run, "holds the publish until");
    assert_design(&run, "the request carries version v1, and it is at v2");
    let run = under("publish=barrier", &steps);
    assert_design(&run, "holds the launch of web until it knows how r1 ended");
    assert_design(&run, "it waited behind r1, which did not finish");
    assert_fate(&run, "LAUNCH web: staging > dropped at a1");
}

#[test]
fn a_launch_overtakes_unless_it_queues() {
    let run = under("operations-wait=yes", &[RACE]);
    assert_design(&run, "overtook RESERVE r1, and is dropped");
    assert_fate(&run, "RESERVE r1: speculated > waiting at a1 / Nothing yet");
    assert!(!is_wrong(&run) && stalls(run.history()).iter().all(|stall| !stall.is_wrong));
    for queue in ["framework", "agent"] {
        let run = under(
            &format!("operations-wait=yes queue={queue}"),
            &[RACE, "a1 continue operation r1"],
        );
        assert_design(&run, "waits on agent a1 behind r1");
        assert_design(&run, "The launch of web came after it, and starts");
    }
}

#[test]
fn a_later_set_carries_a_lost_one() {
    let accept = "shop accept o1 | reserve r1 cpus:1 no-id | reserve r2 mem:64 no-id
        deliver shop -> master | drop master -> a1 r1";
    assert!(!is_wrong(&under("agent-protocol=whole-set", &[accept])));
    let run = under("agent-protocol=whole-set", &[accept, "settle | a1 redetect | settle"]);
    assert_design(&run, "the last message wins");
    assert_design(&run, "the master wins");
    assert_fate(&run, "RESERVE r1: speculated > carried by a later set");
    assert_fate(&run, "RESERVE r2: speculated > finished at a1");
}

#[test]
fn a_guarded_agent_drops_where_a_shipped_one_aborts() {
    let run =
        under("guarded-agent=on", &[TWICE, "deliver shop -> master | p1 disconnect | settle"]);
    assert_design(&run, "where shipped Mesos aborts");
    let run = under(
        "guarded-agent=on",
        &[TWICE, "deliver shop -> master | p1 update state | deliver p1 -> a1 | settle"],
    );
    assert_design(&run, "leaves its copy alone");
}

#[test]
fn an_unsuppressed_role_keeps_its_filters() {
    let run = under(
        "unsuppress=keeps-filters",
        &["shop decline | shop suppress | shop update-framework | settle"],
    );
    assert_design(&run, "keeps its filters");
}

#[test]
fn a_flood_of_offers_stays_short() {
    let steps = "shop suppress | settle | shop redetect | settle";
    let run = open(&[TEAMS, steps]);
    assert_told(&run, Topic::Driver, "with 500 roles suppressed as it asked");
    assert_eq!(
        card(&run, Actor::Scheduler("shop".into())).trail,
        "remembers 500 roles as suppressed"
    );
    assert_eq!(stalls(run.history()).len(), 1);
    assert_design(
        &open(&[TEAMS, "design driver=named-roles", steps]),
        "notes only calls that name roles",
    );

    let run = open(&[TEAMS, "design driver=forgets", steps]);
    assert_design(&run, "lifted the suppression of 500 roles");
    assert_told(&run, Topic::Filters, "a filter covers one role");
    assert!(run.history().len() > 1000 && stalls(run.history()).len() == 1);
    for actor in run.cluster().actors() {
        let details = details(run.now(), actor);
        let mut fields = details.stored.iter().chain(&details.volatile);
        assert!(fields.all(|field| field.value.lines().count() <= 13));
    }
}

#[test]
fn a_disconnected_driver_sends_nothing() {
    let run = driven(
        "shop lose master | shop accept o1 | reserve r1 cpus:1 no-id | launch web cpus:1
        launch-group e1 cpus:1;mem:32;disk:1 | task api cpus:1",
    );
    assert_told(&run, Topic::Driver, "makes up TASK_DROPPED for web itself");
    assert!(why(run.history()).source.unwrap().url.ends_with("src/sched/sched.cpp#L1312"));
    assert_fate(
        &run,
        "web: called > never sent by the driver / TASK_DROPPED (made up by the driver)",
    );
    assert_fate(&run, "api: called > never sent by the driver / Nothing, ever");
    assert_eq!(stalls(run.history())[0].action.as_ref().unwrap().0, "Re-register shop");
}

#[test]
fn a_driver_shows_how_it_ended() {
    for (steps, words, status) in [
        ("shop abort | settle", "no failover timeout starts", "Aborted"),
        ("shop stop with failover", "as if it were there", "Stopped"),
        ("shop lose master | shop stop", "no TEARDOWN goes out", "Stopped"),
        ("shop break link | settle", "any ERROR aborts", "Aborted"),
        ("shop accept o1 | reserve r1 cpus:1", "aborts the whole process", "Not running"),
        (
            "shop decline | shop revive | shop lose master | settle",
            "discarded OFFER o2",
            "Disconnected",
        ),
    ] {
        let run = driven(steps);
        assert_told(&run, Topic::Driver, words);
        assert_eq!(card(&run, Actor::Scheduler("shop".into())).status.as_deref(), Some(status));
    }
}

fn story(run: &Run) -> String {
    (1..=run.history().len()).map(|end| why(&run.history()[..end]).text + "\n").collect()
}

/// Each arrow, as `LABEL (detail)`.
fn arrows(run: &Run) -> Vec<String> {
    let rows = (1..=run.history().len()).map(|end| row(&run.history()[..end]).shape);
    rows.filter_map(|shape| match shape {
        Shape::Arrow { label, detail, .. } => Some(format!("{label} ({detail})")),
        _ => None,
    })
    .collect()
}

#[test]
fn a_moral_follows_from_what_happened() {
    let alone = "shop accept o1 | launch web cpus:1;disk@p1:512 | settle";
    assert!(!story(&under("versions=predicted-counter", &[alone])).contains("predicted"));
    assert_design(
        &under("versions=predicted-counter", &[ON_DISK, "settle"]),
        "stamp was predicted",
    );
    let failed =
        ["p1 fail next operation", ON_DISK, "settle except master -> a1 LAUNCH"].join("\n");
    let run = under("versions=predicted-counter", &[&failed, "settle"]);
    assert_design(&run, "uses something that does not exist");
    assert!(!story(&under("versions=none", &[&failed, "settle"])).contains("may exist after all"));

    let restart = "p1 restart | settle except master -> a1 LAUNCH | settle";
    assert_design(&under("versions=failure-counter", &[&failed, restart]), "reused the number");
    let lost = "deliver shop -> master | drop master -> a1 RESERVE | settle";
    assert!(!story(&under("versions=failure-counter", &[ON_DISK, lost])).contains("reused"));
    let run = under("versions=counter", &["p1 grow 1 | deliver p1 -> a1", alone]);
    assert_design(&run, "every success, failure and change of capacity raises the count");
    assert_design(&under("publish=barrier", &[ON_DISK, lost]), "the barrier replaces that check");
}

#[test]
fn the_maximum_is_one_number_everywhere() {
    let steps = "p1 update state | deliver p1 -> a1 | shop accept o1 | reserve r1 disk@p2:1
        launch web cpus:1;disk@p2:512 | deliver shop -> master";
    let run = under("versions=maximum", &[steps]);
    let badges = |actor| {
        let words = |it: &Badge| format!("{} {} {:?}", it.owner.unwrap(), it.name, it.kind);
        card(&run, actor).badges.iter().map(words).collect::<Vec<_>>()
    };
    assert_eq!(badges(Actor::Master), ["max #0 Stale"]);
    assert_eq!(badges(Actor::Agent("a1".into())), ["max #1 Current"]);
    let run = under("versions=maximum", &[steps, "settle"]);
    for arrow in ["RESERVE r1 (disk, max #0)", "LAUNCH web (max #0)"] {
        assert!(arrows(&run).contains(&arrow.to_owned()), "{:?}", arrows(&run));
    }
    assert_design(&run, "the launch carries the maximum #0, and the agent's is now #1");
    assert_design(&run, "it carries the maximum #0, and the agent's is now #1");
    assert!(!format!("{:?}", fates(run.history())).contains("version #0"));
}

#[test]
fn roles_show_on_arrows_and_on_the_master_s_card() {
    let run = open(&["agent a1 cpus:4;mem:8192 | framework shop role web,batch v0-driver | settle
        shop suppress | shop revive web | settle | shop redetect | deliver shop -> master"]);
    let wanted = [
        "OFFER o1 (on a1, for batch)",
        "SUPPRESS (all roles)",
        "REVIVE (web)",
        "SUBSCRIBE (batch suppressed)",
    ];
    assert_eq!(arrows(&run), wanted);
    assert!(story(&run).contains("cleared its filters, for role web only."));
    assert_eq!(card(&run, Actor::Master).trail, "suppressed: batch");
}

#[test]
fn a_split_that_a_restart_cuts_short_leaves_its_part() {
    let steps = "shop accept o1 | reserve r1 disk@p1:500;disk@p2:500 | settle except a1 -> p2
        a1 restart | settle";
    let run = under("two-providers=split", &[steps]);
    assert_fate(&run, "a1 went down > part left reserved on p1");
    assert_design(&run, "may have run all the same");
}

#[test]
fn a_design_that_causes_a_refusal_or_a_failure_says_so() {
    let run = under("agent-protocol=whole-set", &["shop accept o1 | reserve r1 cpus:1 | settle"]);
    assert_design(&run, "so send the operation without an id");
    let steps = ["p1 fail next checkpoint", ON_DISK, "settle except a1 -> p1 | settle"];
    assert_design(&under("provider-checkpoint=stream-id", &steps), "the agent fails web");
    assert_fate(&under("publish=blind", &steps), "LAUNCH web: staging > a1 went down");
}

#[test]
fn rows_name_who_holds_and_all_that_follows_once() {
    let run = under("queue=framework", &["hold launches"]);
    assert_eq!(row(run.history()).actor, Actor::Agent("a1".into()));
    let steps = "hold launches | shop accept o1 | launch web cpus:1 | reserve r1 cpus:1 | settle";
    let run = under("queue=framework", &[steps, "release launches"]);
    assert_eq!(row(run.history()).effect, "starts web, then takes up r1");
    let run = driven("shop accept o1 | reserve r1 cpus:1");
    assert_eq!(row(run.history()).effect, "");
    assert_fate(&run, "Nothing, ever (an operation id killed its process)");
    assert_told(&driven("shop abort | settle | shop stop"), Topic::Driver, "it sends TEARDOWN");
}
