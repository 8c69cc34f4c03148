//! The cards, chips, fates and stalls at telling moments, and over random runs.
#![cfg(test)]

use offerlab_explain::state::*;
use offerlab_model::{Action, Actor};
use offerlab_resources::Name;
use offerlab_scenario::{Moment, Run, Step};

const SHOP: &str = "framework shop role shop principal ops partition-aware checkpoint";
const PLAIN: &str = "agent a1 cpus:4;mem:8192;disk:102400";
const PROVIDED: &str = "agent a1 cpus:4;mem:8192\nprovider p1 on a1 disk:102400";
const ON_DISK: &str = "shop accept o1
    reserve r1 disk@p1:61440
    launch web cpus:1;mem:2048;disk@p1:40960 from r1";
const ON_CPUS: &str = "shop accept o1
    reserve r1 cpus:2;mem:4096
    launch web cpus:1;mem:2048 from r1";

/// Steps may also be separated by ` | `.
fn run(cluster: &str, steps: &[&str]) -> Run {
    let steps = steps.join("\n").replace(" | ", "\n");
    let run = Run::open(&format!("offerlab 1\n{cluster}\n{SHOP}\nsettle\n{steps}\n")).unwrap();
    assert_eq!(run.problems().next(), None);
    run
}

fn cards_of(run: &Run) -> Vec<Card> {
    cards(run.cluster(), run.history(), "a1".into())
}

/// One row's caption in each card, after a `!` where it is false.
fn captions(run: &Run, row: usize) -> Vec<String> {
    let caption = |bar: &Bar| format!("{}{}", if bar.is_wrong { "!" } else { "" }, bar.caption);
    cards_of(run).iter().map(|card| caption(&card.bars[row])).collect()
}

fn strip(run: &Run) -> Vec<String> {
    let line = |fate: &Fate| {
        let stages: Vec<_> = fate.stages.iter().map(|stage| stage.text.as_str()).collect();
        format!("{}: {} / {} ({})", fate.label, stages.join(" > "), fate.told, fate.told_detail)
    };
    fates(run.history()).iter().map(line).collect()
}

fn buttons(run: &Run) -> Vec<String> {
    stalls(run.history()).into_iter().filter_map(|stall| Some(stall.action?.0)).collect()
}

#[test]
fn a_failed_reserve_is_false_only_once_it_has_failed() {
    let armed = "p1 fail next operation | deliver shop -> master | deliver master -> a1";
    let hoped = "60 of 100 GB speculated";
    let before = run(PROVIDED, &[ON_DISK, armed]);
    assert_eq!(captions(&before, 2), [hoped, hoped, hoped, "100 GB unreserved"]);
    assert_eq!(cards_of(&before)[3].armed, ["will fail its next operation"]);

    let failed = run(PROVIDED, &[ON_DISK, armed, "deliver master -> shop | deliver a1 -> p1"]);
    let wrong = "!60 of 100 GB falsely reserved";
    assert_eq!(captions(&failed, 2), [wrong, wrong, wrong, "100 GB unreserved"]);
    let cards = cards_of(&failed);
    let disk = &cards[1].bars[2];
    assert_eq!(disk.segments, [Segment { kind: SegmentKind::False, at: 0.0, width: 60.0 }]);
    assert_eq!((disk.tasks[0].at, disk.tasks[0].width), (0.0, 40.0));
    assert_eq!(cards[1].badges[1].kind, BadgeKind::Stale);
    assert_eq!((cards[3].badges[0].kind, &*cards[3].trail), (BadgeKind::New, "new, was v1"));
    assert_eq!(
        strip(&failed),
        [
            "RESERVE r1: speculated > failed at p1 / Nothing yet (FAILED is 3 deliveries away)",
            "LAUNCH web: staging > on its way to a1 / Nothing yet (no update has been sent)",
        ]
    );
    let chips = chips(failed.now());
    let labels: Vec<_> = chips.iter().map(|chip| chip.label.as_str()).collect();
    assert_eq!(labels, ["LAUNCH web", "r1 FAILED", "UPDATE_STATE"]);
    assert_eq!(chips[0].badge.as_ref().unwrap().kind, BadgeKind::Stale);
    assert!(chips.iter().all(|chip| chip.behind.is_none()));
    let offer = failed.now().world.schedulers().next().unwrap().offers.values().next().unwrap();
    assert_eq!(false_part(failed.history(), offer).to_string(), "disk@p1(shop,ops):20480");

    let end = run(PROVIDED, &[ON_DISK, armed, "settle except master -> a1 | settle"]);
    assert_eq!(captions(&end, 2), ["100 GB unreserved"; 4]);
    assert_eq!(
        strip(&end),
        [
            "RESERVE r1: speculated > failed at p1 > rolled back / OPERATION_FAILED ()",
            "LAUNCH web: staging > dropped at a1 / TASK_DROPPED (REASON_INVALID_OFFERS)",
        ]
    );
}

#[test]
fn a_good_run_ends_confirmed_and_unstalled() {
    let end = run(PROVIDED, &[ON_DISK, "settle"]);
    assert_eq!(captions(&end, 2), ["60 of 100 GB reserved"; 4]);
    assert!(cards_of(&end)[..3].iter().all(|card| card.bars[2].tasks[0].is_running));
    assert_eq!(stalls(end.history()), []);
}

#[test]
fn a_lost_reserve_stays_false_until_the_agent_reregisters() {
    let sent = run(PLAIN, &[ON_CPUS, "deliver shop -> master"]);
    assert_eq!(captions(&sent, 0), ["2 of 4 speculated", "2 of 4 speculated", "4 unreserved"]);
    let launch = chips(sent.now()).into_iter().find(|chip| chip.label == "LAUNCH web").unwrap();
    assert_eq!(launch.behind.as_deref(), Some("r1"));

    let lose = "deliver shop -> master | drop master -> a1 RESERVE | settle";
    let lost = run(PLAIN, &[ON_CPUS, lose]);
    assert!(is_anyone_wrong(lost.history(), "a1".into()));
    assert_eq!(
        strip(&lost)[0],
        "RESERVE r1: speculated > lost before a1 > still held by the master \
         / Nothing (until a1 re-registers)"
    );
    assert_eq!(buttons(&lost)[0], "Re-register a1");
    let healed = run(PLAIN, &[ON_CPUS, lose, "a1 redetect | settle"]);
    assert_eq!(captions(&healed, 0), ["4 unreserved"; 3]);
}

#[test]
fn an_aborted_agent_shows_what_it_has_stored() {
    let down = run(PLAIN, &[ON_CPUS, "a1 fail next checkpoint | settle"]);
    assert_eq!(cards_of(&down)[2].status.as_deref(), Some("Aborted"));
    assert_eq!(captions(&down, 0)[1..], ["!2 of 4 falsely reserved", "4 unreserved"]);
    assert_eq!(buttons(&down)[0], "Start a1");
}

#[test]
fn an_offer_corrects_a_silent_refusal() {
    let accept = "shop accept o1 | reserve r1 cpus:1;disk:10240 no-id
        create c1 disk:10240 from r1 volume data no-principal no-id";
    let refused = run(PLAIN, &[accept, "deliver shop -> master"]);
    assert_eq!(captions(&refused, 2)[0], "!10 GB volume does not exist");
    let end = run(PLAIN, &[accept, "settle"]);
    assert!(!cards_of(&end)[0].is_wrong);
    assert!(fates(end.history())[0].explanation.as_ref().unwrap().contains("principal"));
    assert_eq!(
        strip(&end)[0],
        "CREATE c1: sent > refused by the master / Nothing, ever (no id, so the refusal is silent)"
    );
}

#[test]
fn the_agent_can_keep_a_reservation_that_nobody_else_has() {
    let crossed = "shop accept o1 | reserve r1 disk@p1:61440 no-id | deliver shop -> master
        p1 grow 20480 | deliver p1 -> a1 | settle";
    let (end, free) = (run(PROVIDED, &[crossed]), "120 GB unreserved");
    assert_eq!(captions(&end, 2), [free, free, "!60 of 120 GB falsely reserved", free]);
    assert!(strip(&end)[0].contains("dropped at p1 > still held by a1 / Nothing, ever"));
}

#[test]
fn a_lost_unreserve_and_a_stale_capacity_are_false_too() {
    let sent = "shop accept o1 | reserve r1 cpus:2 | settle
        shop accept o2 | unreserve u1 cpus:2 from r1 | deliver shop -> master";
    assert_eq!(captions(&run(PLAIN, &[sent]), 0)[..2], ["2 of 4 speculated free"; 2]);
    let lost = run(PLAIN, &[sent, "drop master -> a1"]);
    assert_eq!(captions(&lost, 0)[..2], ["!2 of 4 falsely free"; 2]);
    let healed =
        run(PLAIN, &[sent, "drop master -> a1 | settle | shop decline | a1 restart | settle"]);
    assert_eq!(captions(&healed, 0), ["2 of 4 reserved"; 3]);
    let grown = run(PROVIDED, &["p1 grow 20480"]);
    assert_eq!(captions(&grown, 2)[..2], ["100 GB unreserved", "!100 GB, but really 120 GB"]);
}

#[test]
fn not_having_heard_is_not_false() {
    let end = run(PLAIN, &["operator on a1 reserve r1 cpus:1 role other | settle"]);
    assert_eq!(captions(&end, 0)[..2], ["knows of no reservation", "1 of 4 reserved"]);
    assert!(strip(&end)[0].ends_with("Nothing, ever (only the operator hears: HTTP 202)"));
    let pool = "agent a1 cpus:4\nprovider p1 on a1 disk[RAW,profile=fast]:1024";
    let disk = "shop accept o1 | create-disk k1 disk@p1[RAW,profile=fast]:512 as MOUNT";
    let made = run(pool, &[disk, "settle except p1 -> a1"]);
    assert!(cards_of(&made).iter().all(|card| !card.is_wrong));
}

#[test]
fn repeated_ids_keep_their_own_fates() {
    let twice = "shop accept o1 | reserve r1 cpus:1 | reserve r1 cpus:9
        launch web cpus:1 | launch web cpus:1 | settle";
    let told: Vec<_> = fates(run(PLAIN, &[twice]).history()).into_iter().map(|f| f.told).collect();
    assert_eq!(told, ["OPERATION_ERROR", "TASK_ERROR", "OPERATION_FINISHED", "TASK_RUNNING"]);
    let lost = run(PLAIN, &[ON_CPUS, "drop shop -> master"]);
    assert!(strip(&lost).iter().all(|line| line.contains("its ACCEPT / Nothing, ever")));
}

#[test]
fn each_stall_has_its_way_out() {
    for (steps, button) in [
        ("shop decline | settle", "Wait 5 s"),
        ("shop suppress | shop decline refuse 0s | settle", "REVIVE"),
        ("shop accept o1 refuse 0s | launch web cpus:4;mem:8192 | settle", "Finish web"),
        ("shop disconnect", "SUBSCRIBE"),
        ("master crash", "Start the master"),
        ("a1 partition", "Heal a1"),
        ("p1 disconnect | settle", "Reconnect p1"),
        ("hold allocation | shop decline refuse 0s | settle", "Run the allocator"),
        ("p1 hold next operation | shop accept o1 | reserve r1 disk@p1:9 | settle", "Finish r1"),
        (
            "shop accept o1 | reserve r1 cpus:1 | settle except a1 -> master | drop a1 -> master",
            "Wait 10 s",
        ),
    ] {
        assert_eq!(buttons(&run(PROVIDED, &[steps])).first().map(|b| &**b), Some(button));
    }
    let rivals = run(&format!("{PLAIN}\nframework batch role batch"), &[]);
    assert_eq!(buttons(&rivals), ["DECLINE o1"]);
}

#[test]
fn the_clock_reads_naturally() {
    let times = [0, 75_000, 600_000, 3_900_000].map(|time| clock(offerlab_model::Millis(time)));
    assert_eq!(times, ["0.0 s", "75.0 s", "10 min", "1 h 5 min"]);
}

fn check_cards(run: &Run, agent: Name) {
    let cards = cards(run.cluster(), run.history(), agent);
    let names = |card: &Card| card.bars.iter().map(|bar| bar.name.clone()).collect::<Vec<_>>();
    for card in cards.iter().filter(|card| !card.bars.is_empty()) {
        assert_eq!(names(card), names(&cards[0]));
        for bar in &card.bars {
            let mut end = 0.0;
            for segment in &bar.segments {
                assert!(segment.at >= end - 0.01 && segment.width > 0.0, "{bar:?}");
                end = segment.at + segment.width;
            }
            assert!(end <= 100.01 && !(bar.is_owner && bar.is_wrong), "{bar:?}");
            assert!(bar.tasks.iter().all(|task| task.at >= 0.0 && task.at + task.width <= 100.01));
        }
    }
    let mut copies = cards.iter().filter(|card| !matches!(card.actor, Actor::Scheduler(_)));
    let is_wrong = copies.any(|card| card.bars.iter().any(|bar| bar.is_wrong));
    assert_eq!(is_wrong, is_anyone_wrong(run.history(), agent));
}

fn offered_steps(run: &Run) -> Vec<Step> {
    let (now, mut steps) = (run.now(), Vec::new());
    for chip in chips(now) {
        fields(chip.link, &now.world.queue(chip.link)[chip.position], &now.names);
        steps.extend([chip.deliver, chip.drop].into_iter().chain(chip.delay));
    }
    for actor in run.cluster().actors() {
        details(now, actor);
        let items = menu(now, actor);
        assert!(items.len() >= now.world.disturbances(actor).len());
        steps.extend(items.into_iter().map(|item| item.step));
    }
    steps.extend(by_hand(now).into_iter().map(|item| item.step));
    steps.extend(timers(now).into_iter().map(|timer| timer.step));
    steps.extend(stalls(run.history()).into_iter().filter_map(|stall| Some(stall.action?.1)));
    steps
}

/// An ACCEPT of an offer that a scheduler holds, which may well be invalid.
fn accept(run: &Run, pick: &mut dyn FnMut(usize) -> usize) -> Option<Run> {
    let now = run.now();
    let offers: Vec<_> = now.world.schedulers().flat_map(|s| s.offers.values()).collect();
    let offer = offers.get(pick(offers.len().max(1)))?;
    let resource = &offer.resources.as_slice()[pick(offer.resources.iter().count())];
    let (n, id) = (pick(4), ["", " no-id"][pick(2)]);
    let body = match pick(6) {
        0 => format!("reserve r{n} disk@p1:1024{id}\nlaunch t{n} cpus:1;disk@p1:512 from r{n}"),
        1 => format!("reserve r{n} cpus:1;disk:64{id}\ncreate c{n} disk:64 from r{n} volume v{n}"),
        2 => format!("unreserve u{n} {resource}{id}"),
        3 => format!("reserve r{n} {resource}{id}"),
        4 => format!("launch-group e{n} cpus:0.1;mem:32;disk:1\ntask g{n} cpus:0.5"),
        _ => format!("launch t{n} {resource}"),
    };
    let call = format!("{} accept {}", offer.framework, now.names.of(offer.id));
    Some(Run::open(&format!("{}\n{call}\n{body}\n", run.text())).unwrap())
}

#[test]
fn random_runs_draw_sanely_and_offer_only_possible_steps() {
    let cluster = format!("{PLAIN}\nprovider p1 on a1 disk:8192\nagent a2 cpus:2;ports:[1-9]");
    let cluster = format!("{cluster}\nframework batch role batch failover-timeout 1m");
    for seed in 0..16_u64 {
        let mut state = seed;
        let mut pick = |bound: usize| {
            state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
            (state >> 33) as usize % bound
        };
        let held = ["", "hold launches", "hold acknowledgements", "hold allocation"];
        let mut run = run(&cluster, &[held[seed as usize % 4]]);
        for _ in 0..80 {
            ["a1", "a2"].into_iter().for_each(|agent| check_cards(&run, agent.into()));
            assert!(fates(run.history()).iter().all(|fate| (2..=3).contains(&fate.stages.len())));
            for step in offered_steps(&run) {
                let obstacle = Moment::after(run.history(), &step).err();
                assert_eq!(obstacle, None, "{step}, after\n{}", run.text());
            }
            let (now, dice) = (run.now().clone(), pick(10));
            if let Some(next) = accept(&run, &mut pick).filter(|_| dice < 3) {
                run = next;
                continue;
            }
            let remedy = stalls(run.history()).into_iter().find_map(|stall| Some(stall.action?.1));
            let mut actions = now.world.actions();
            actions.retain(|action| !matches!(action, Action::Fire { .. }));
            let any = now.describe(&actions[pick(actions.len())]);
            run.act(&now.next_delivery().or(remedy).filter(|_| dice < 8).or(any).unwrap()).unwrap();
        }
    }
}

#[test]
fn an_agent_that_has_shut_down_runs_nothing_and_needs_a_new_id() {
    let run = run(PROVIDED, &[ON_DISK, "settle | operator mark a1 gone | settle"]);
    assert!(strip(&run).iter().all(|line| !line.contains("running")), "{:?}", strip(&run));
    assert!(cards_of(&run)[2].bars.iter().all(|bar| bar.tasks.is_empty()));
    assert!(stalls(run.history())[0].remedy.contains("only under a new id"));
}

#[test]
fn a_refused_operation_leaves_room_for_those_behind_it() {
    let accept =
        "shop accept o1 | reserve r1 disk:2048 | create c1 disk:2048 from r1 volume data | shrink s1 VOLUME by 1024
        destroy d1 VOLUME | unreserve u1 disk(shop,ops):2048 | settle";
    let accept = accept.replace("VOLUME", "disk(shop,ops)[volume=data,principal=ops]:2048");
    let run = run(&format!("{PLAIN} without RESIZE_VOLUME"), &[&accept]);
    assert!(strip(&run)[0].contains("refused by the master"));
    assert_eq!(fates(run.history())[0].detail, "2 GB to 1 GB");
    assert_eq!(captions(&run, 2)[..3], ["100 GB unreserved"; 3]);
}

#[test]
fn a_scheduler_remembers_the_size_of_a_provider_that_a_new_master_has_yet_to_hear_of() {
    let steps = "settle | master restart | settle | shop subscribe | settle | a1 redetect | settle";
    let mut run = run(PROVIDED, &[ON_DISK, steps]);
    for position in 0..=run.position() {
        run.go_to(0, position);
        assert!(!captions(&run, 2)[0].contains("of 60 GB"), "at step {position}");
    }
}

#[test]
fn a_scheduler_with_an_offer_of_another_agent_says_whose_it_lacks() {
    let head = format!("offerlab 1\n{PLAIN}\nagent a2 cpus:1\n{SHOP}");
    let run = Run::open(&format!("{head}\ndeliver master -> shop OFFER")).unwrap();
    let card = cards(run.cluster(), run.history(), "a2".into()).remove(0);
    assert_eq!(card.lead, "No version; holds offer");
    assert_eq!(card.bars[0].caption, "no offer from a2 yet");
}

#[test]
fn a_scheduler_forgets_its_last_answer_with_its_connection() {
    let mut run = run(PLAIN, &["hold allocation | shop decline o1 | settle"]);
    assert_eq!(cards_of(&run)[0].lead, "No version; declined offer");
    for (steps, status) in [("master restart", Some("Subscribing")), ("settle", None)] {
        run.play(steps).unwrap();
        let card = cards_of(&run).remove(0);
        assert_eq!((card.status.as_deref(), card.badges), (status, Vec::new()));
    }
}
