//! What the story and the cards say of a scheduler that follows rules.

use offerlab_explain::state::{self, Card, Field};
use offerlab_explain::story::{Shape, row, why};
use offerlab_model::Actor;
use offerlab_scenario::Run;

use super::{launching, scenario};

const OFFERED: &str = "deliver master -> shop OFFER";
const PAIR: &str = "instances 2\nstate A deadline 10s\nstate B\nids id, run\nstored run
    in A on deadline\n new run\n revive\n goto B\non subscribed\n reconcile tasks";

#[track_caller]
fn after(rules: &str, steps: &str) -> Run {
    let run = Run::open(&scenario("", rules, steps)).unwrap();
    assert_eq!(run.problems().next(), None);
    run
}

/// The last step's row ends in `gist`, and its story includes `words`.
#[track_caller]
fn assert_told(rules: &str, steps: &str, gist: &str, words: &str) {
    let run = after(rules, steps);
    let (row, why) = (row(run.history()), why(run.history()).text);
    let (Shape::Arrow { label, .. } | Shape::Act { label } | Shape::Fault { label }) = &row.shape;
    assert_eq!(if row.effect.is_empty() { label } else { &row.effect }, gist);
    assert!(why.contains(words), "{why}");
}

fn card(run: &Run) -> Card {
    state::cards(run.cluster(), run.history(), "a1".into()).remove(0)
}

#[test]
fn a_rule_is_told_with_what_it_sent() {
    let rules = &launching("", "");
    assert_told(
        rules,
        OFFERED,
        "now B",
        "“in A on offer has cpus:1”: it sends ACCEPT o1 (LAUNCH web; default filter), and goes \
         from A to B.",
    );
    let declines = "state A\non offer\n decline refuse 1h";
    assert_told(declines, OFFERED, "declines for 1 h", "DECLINE o1 (filter 1 h), and stays in A");
    assert_told(PAIR, "shop fire deadline 2", "deadline: #2 now B", "instance 2 follows");
    let again = "shop break link\nsettle except master -> shop\ndeliver master -> shop SUBSCRIBED";
    assert_told(PAIR, again, "reconciles (+1 rule)", "Then instance 2 follows");
}

#[test]
fn so_is_the_lack_of_a_rule() {
    assert_told("state A", OFFERED, "no rule: keeps it", "no rule applies to it in state A");
    let running = "settle except master -> shop TASK_RUNNING\ndeliver master -> shop web";
    assert_told(&launching("", ""), running, "no rule: ignores it", "TASK_RUNNING for web");
    let by_rule = launching("acknowledge by rule", "");
    assert_told(&by_rule, running, "no rule: ignores it", "does not acknowledge");
    assert_told("state A deadline 5s", "wait 5s", "deadline: no rule", "5 s deadline in state A");
}

#[test]
fn a_scheduler_that_is_away_is_told() {
    let lost = "shop break link\ndeliver shop -> master\ndrop master -> shop SUBSCRIBED";
    assert_told(PAIR, lost, "lost", "tries again");
    assert_told(PAIR, &format!("{lost}\n{OFFERED}"), "not subscribed: discards it", "never see");
    assert_told(PAIR, &format!("{lost}\nwait 2s"), "subscribes again", "SUBSCRIBE again");
    let early = format!("{lost}\nshop fire deadline 1");
    assert_told(PAIR, &early, "ahead of an earlier timer", "while it is not subscribed");
    assert_told(
        PAIR,
        "wait 10s\nshop restart",
        "restarts, back in state A",
        "stored $run, and forgot state B and $id, so it starts over in state A.",
    );
}

#[test]
fn the_card_and_the_details_show_each_instance() {
    let run = after(PAIR, "settle\nshop fire deadline 2");
    let card = card(&run);
    let badges: Vec<_> = card.badges.iter().map(|badge| badge.name.as_str()).collect();
    assert_eq!(
        (&*card.lead, badges, &*card.trail),
        ("No version; states", vec!["A", "B"], "holds o1")
    );
    let details = state::details(run.now(), Actor::Scheduler("shop".into()));
    let field = |name: &str, value: &str| Field { name: name.into(), value: value.into() };
    assert!(details.stored.contains(&field("Ids of instance 2", "$run: 1")));
    assert!(details.volatile.contains(&field("State of instance 2", "B")));
    assert!(details.volatile.contains(&field("Deadline of instance 1", "in 0 s")));
    assert_eq!(state::timers(run.now())[0].label, "shop reaches the deadline of instance 1 in A");
}

#[test]
fn an_accept_by_rule_is_believed_like_one_by_hand() {
    let accept = "reserve r1 cpus:1\nlaunch web cpus:1;mem:64 from r1";
    let rules = format!(
        "state A deadline 5s\nstate B\nstate C\nin A on deadline\n goto B
        in B on offer\n accept\n{accept}\n goto C"
    );
    for then in ["", "settle", "drop shop -> master ACCEPT"] {
        let by_rule = after(&rules, &format!("settle\nwait 5s\n{then}"));
        let by_hand = after("state A", &format!("settle\nshop accept o1\n{accept}\n{then}"));
        assert_eq!(card(&by_rule).bars, card(&by_hand).bars);
        assert_eq!(state::fates(by_rule.history()), state::fates(by_hand.history()));
    }
}

#[test]
fn a_stall_says_what_the_rules_wait_for() {
    for (rules, words) in [
        (launching("", ""), "no rule left that leads on from state B"),
        (launching("", "on task web ended\n goto A"), "Only the right status of web can"),
        (PAIR.to_owned(), "Instance 1 of shop waits in state A."),
    ] {
        let stall = state::stalls(after(&rules, "settle").history()).remove(0);
        assert!(format!("{} {}", stall.reason, stall.remedy).contains(words), "{stall:?}");
    }
}
