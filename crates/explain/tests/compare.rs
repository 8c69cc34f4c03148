#![cfg(test)]

use offerlab_explain::compare::{Comparison, candidates, compare, rival};
use offerlab_explain::floods::stretches;
use offerlab_explain::state::{by_hand, chips};
use offerlab_explain::waits::waiters;
use offerlab_explain::{design, story};
use offerlab_model::{Action, Design, Switch};
use offerlab_scenario::{Run, Settings, parse_design};

const RESERVE_AND_LAUNCH: &str = "offerlab 1
agent a1 cpus:4;mem:8192
provider p1 on a1 disk:102400
framework shop role shop principal ops partition-aware checkpoint
settle
shop accept o1
  reserve r1 disk@p1:61440
  launch web cpus:1;mem:2048;disk@p1:40960 from r1
";

const IDLE_DRIVER: &str = "offerlab 1
agent a1 cpus:4;mem:8192
framework shop numbered-roles team 20 v0-driver idle 1h
shop suppress
settle
shop redetect
settle
";

fn open(steps: &str) -> Run {
    let run = Run::open(&[RESERVE_AND_LAUNCH, steps].concat()).unwrap();
    assert_eq!(run.problems().next(), None);
    run
}

fn under(run: &Run, settings: &str) -> Run {
    run.under(parse_design(settings, Design::SHIPPED).unwrap()).run
}

fn against(run: &Run, settings: &str) -> Comparison {
    compare([run.branch().moments(), under(run, settings).branch().moments()])
}

fn values<'a>(comparison: &'a Comparison, label: &str) -> [&'a str; 2] {
    let row = comparison.outcomes.iter().find(|row| row.label == label);
    row.unwrap_or_else(|| panic!("no {label} in {comparison:?}")).values.each_ref().map(|v| &**v)
}

#[test]
fn every_setting_has_words_and_only_the_first_is_shipped() {
    for &switch in Switch::ALL {
        let settings = design::words(switch).settings;
        assert_eq!(settings.len(), switch.settings().len(), "{switch:?}");
        for (at, setting) in settings.iter().enumerate() {
            assert_eq!(setting.1 == design::Origin::Shipped, at == 0, "{}", setting.0);
        }
    }
}

#[test]
fn other_names_for_versions_are_no_parting() {
    let run = open("p1 fail next operation\nsettle except master -> a1 LAUNCH\nsettle\n");
    let comparison = against(&run, "versions=stored-failure-counter");
    assert_eq!((comparison.parting, comparison.ends_differently()), (None, false));
    assert!(comparison.verdict().starts_with("They never part"));
}

#[test]
fn a_blind_publish_parts_at_the_publish() {
    let run = open("p1 fail next operation\nsettle\n");
    let comparison = against(&run, "publish=blind");
    let [Some(step), other] = comparison.parting.unwrap() else { panic!("{comparison:?}") };
    assert_eq!(other, Some(step));
    let shape = story::row(&run.branch().moments()[..=step]).shape;
    assert!(matches!(shape, story::Shape::Arrow { label, .. } if label == "PUBLISH"));
    assert_eq!(values(&comparison, "LAUNCH web"), ["failed at a1", "running on a1"]);
    assert_eq!(values(&comparison, "Told of web")[1], "TASK_RUNNING");
    assert_eq!(values(&comparison, "Books on a1"), ["all agree"; 2]);
}

#[test]
fn an_abort_is_an_outcome() {
    let run = open("p1 fail next checkpoint\nsettle\n");
    let comparison = against(&run, "provider-checkpoint=no-remedy");
    let [shipped, outside] = values(&comparison, "Aborted");
    assert!(shipped.contains("a1") && outside == "nobody", "{comparison:?}");
}

#[test]
fn rivals_are_the_settings_that_change_the_run() {
    let run = open("p1 fail next operation\nsettle\n");
    let tried = candidates(run.cluster().design).into_iter();
    let found: Vec<_> = tried.filter_map(|(switch, design)| rival(&run, switch, design)).collect();
    let releases = found.iter().filter(|it| it.switch.is_none() && it.ends_differently);
    let releases: Vec<_> = releases.map(|it| it.design.release.as_str()).collect();
    assert!(releases.contains(&"1.4.3") && !releases.contains(&"1.11.0"), "{releases:?}");
    let names: Vec<_> = found.iter().map(|rival| Settings(rival.design).to_string()).collect();
    assert!(names.contains(&"publish=blind".to_owned()), "{names:?}");
    assert!(names.iter().all(|name| !name.starts_with("driver") && !name.starts_with("queue")));
}

#[test]
fn a_driver_that_forgets_parts_at_its_subscribe_and_its_flood_is_one_stretch() {
    let run = Run::open(IDLE_DRIVER).unwrap();
    let comparison = against(&run, "driver=forgets");
    let step = comparison.parting.unwrap()[1].unwrap();
    let flooded = under(&run, "driver=forgets");
    let history = flooded.branch().moments();
    assert_eq!(history[step].step.as_ref().unwrap().to_string(), "shop redetect");
    assert_eq!(comparison.sent_only[0], "Sent only here: SUBSCRIBE (20 suppressed roles).");
    assert_eq!(values(&comparison, "Suppressed for shop"), ["20 roles", "no role"]);

    let all = stretches(history, step..history.len(), &[]);
    let flood = all.last().unwrap();
    assert!(all.len() < 6 && flood.last == history.len() - 1, "{all:?}");
    assert!(flood.summary.as_ref().unwrap().contains(" offers, "));
    assert_eq!(stretches(history, step..history.len(), &[flood.first]).len(), history.len() - step);
}

#[test]
fn a_launch_waits_twice_and_then_for_the_barrier() {
    let run = open("hold launches\nsettle except a1 -> p1\n");
    let (mut run, mut reasons) = (under(&run, "publish=barrier"), Vec::new());
    loop {
        let waiter = waiters(run.now()).remove(0);
        reasons.push(waiter.reason);
        let Some(step) = waiter.resume else { break };
        run.act(&step).unwrap();
    }
    let wanted =
        ["to cancel garbage collection", "for authorization", "at the barrier, until r1 ends"];
    assert_eq!(reasons, wanted);
}

#[test]
fn chips_tell_namesakes_apart_as_the_scenario_does() {
    let run = open("shop revive\nshop suppress\nshop revive\n");
    let all = chips(run.now());
    assert_eq!(all.len(), 4);
    for chip in all {
        let action = Action::Deliver { link: chip.link, position: chip.position };
        assert_eq!(Some(chip.deliver), run.now().describe(&action));
    }
}

#[test]
fn a_held_operation_can_be_continued_by_hand() {
    let again = "settle\na1 finish task web\nsettle\nhold operations\nshop accept o2
  reserve r2 cpus:1\nsettle\n";
    let run = under(&open(again), "operations-wait=yes");
    let (waiter, item) = (waiters(run.now()).remove(0), by_hand(run.now()).remove(0));
    assert_eq!((waiter.label.as_str(), item.label.as_str()), ("RESERVE r2", "Continue r2"));
    assert_eq!(waiter.resume, Some(item.step));
}
