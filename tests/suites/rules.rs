//! A scheduler's rules, trigger by trigger and action by action.

mod diagnostics;
mod reasons;
mod text;
mod told;
mod uninstall;

use offerlab_model::Fact;
use offerlab_scenario::Run;

/// `FLAGS` stands for further options of the framework.
const HEAD: &str = "offerlab 1
agent a1 cpus:4;mem:4096;disk:4096
provider p1 on a1 disk:1024 scripted
framework shop role shop principal ops partition-aware checkpoint FLAGS
rules shop
goal running
";

/// Launches once, and declines the rest.
const LAUNCHES: &str = "
in A on offer has cpus:1
  accept
    launch web cpus:1;mem:64
  goto B
on offer
  decline refuse 1h
";

fn scenario(flags: &str, rules: &str, steps: &str) -> String {
    format!("{}{rules}\nend\n{steps}\n", HEAD.replace("FLAGS", flags))
}

/// The rules `LAUNCHES` and `more`, over the states A, B and C.
fn launching(declarations: &str, more: &str) -> String {
    format!("state A\nstate B\nstate C\n{declarations}{LAUNCHES}{more}")
}

#[track_caller]
fn holds_with(flags: &str, rules: &str, steps: &str) -> Run {
    let text = scenario(flags, rules, steps);
    assert_eq!(crate::scenarios::faults(&text), [""; 0], "{text}");
    Run::open(&text).unwrap()
}

#[track_caller]
fn holds(rules: &str, steps: &str) -> Run {
    holds_with("", rules, steps)
}

/// The instance of each rule that has fired, of those whose heading includes `words`.
fn fired(run: &Run, words: &str) -> Vec<usize> {
    let events = run.history().iter().flat_map(|moment| moment.events());
    let instances = events.filter_map(|(event, _)| match event.fact {
        Fact::Ruled { heading, instance, .. } if heading.contains(words) => Some(instance + 1),
        _ => None,
    });
    instances.collect()
}

#[test]
fn the_first_rule_that_fits_an_offer_wins() {
    let rules = "state A\nstate B\nstate C
        in A on offer has cpus:5\n goto C
        in A on offer has cpus:1 and lacks mem:1\n goto C
        in A on offer has reservation\n goto C
        in A on offer has disk@p1:1024 and lacks volume\n goto B
        in A on offer\n goto C";
    holds(rules, "settle\nexpect shop in B");
}

#[test]
fn a_held_offer_gets_another_look() {
    let rules = "state A deadline 10s\nstate B
        in A on deadline\n goto B
        in B on offer\n accept\n launch web cpus:4;mem:4096";
    holds(
        rules,
        "settle\nexpect offers shop has cpus:4\nwait 10s
        expect in-flight shop -> master ACCEPT o1\nsettle\nexpect task web runs",
    );
}

#[test]
fn a_decline_filters_for_a_second_at_least() {
    for answer in ["decline refuse 0s", "accept refuse 0s"] {
        holds(
            &format!("state A\non offer\n{answer}"),
            "settle\nwait 999ms\nexpect shop filtered\nwait 1ms
            expect in-flight master -> shop OFFER o2",
        );
    }
}

#[test]
fn a_task_trigger_picks_by_id_and_state() {
    for (trigger, end, state) in [
        ("web ended", "finish", "C"),
        ("web failed", "finish", "B"),
        ("web failed", "fail", "C"),
        ("* TASK_KILLED, TASK_FAILED", "fail", "C"),
        ("db", "fail", "B"),
        ("stray", "fail", "B"),
    ] {
        holds(
            &launching("", &format!("on task {trigger}\n goto C")),
            &format!("settle\nexpect shop in B\na1 {end} task web\nsettle\nexpect shop in {state}"),
        );
    }
}

#[test]
fn an_operation_trigger_picks_by_id_and_state() {
    let rules = "state A\nstate B\nstate Good\nstate Bad\nids id
        in A on offer\n new id\n accept\n reserve r$id disk@p1:64\n goto B
        on operation r2\n goto A
        on operation r$id failed\n goto Bad
        on operation r$id ended\n goto Good";
    holds(rules, "settle\nexpect operation r1 applied and shop in Good");
    holds(rules, "p1 fail next operation\nsettle\nexpect shop in Bad");
}

#[test]
fn rescinds_subscriptions_and_lost_agents_are_triggers() {
    holds(
        "state A\nstate B\non rescind\n goto B",
        "settle\nexpect shop in A\np1 grow 1\nsettle\nexpect shop in B",
    );
    holds(
        &launching("", "in B on subscribed\n goto C"),
        "settle\nexpect shop in B\nmaster restart\nsettle\nexpect shop in C",
    );
    let loss = "settle\na1 partition\nwait 80s\nsettle";
    holds(&launching("", "on agent lost\n goto C"), &format!("{loss}\nexpect shop in C"));
    // It has accepted nothing there.
    holds("state A\nstate C\non agent lost\n goto C", &format!("{loss}\nexpect shop in A"));
}

#[test]
fn a_deadline_repeats_until_a_goto_ends_it() {
    let run = holds(
        "state A deadline 10s\non deadline\n revive",
        "settle\nwait 35s\nexpect in-flight shop -> master REVIVE",
    );
    assert_eq!(fired(&run, "deadline").len(), 3);
    holds(
        "state A deadline 10s\nstate B deadline 1m\nstate C
        in A on deadline\n goto B\nin B on deadline\n goto C",
        "wait 69s\nexpect shop in B\nshop fire deadline 1\nexpect shop in C and clock 70s",
    );
}

#[test]
fn no_rule_fires_until_it_is_subscribed() {
    holds(
        "state A deadline 10s\nstate B\non deadline\n goto B",
        "shop break link\ndrop shop -> master SUBSCRIBE\nwait 10s\nexpect shop in A
        settle\nexpect shop active\nwait 10s\nexpect shop in B",
    );
}

#[test]
fn each_call_is_made() {
    for (action, outcome) in [
        ("suppress", "shop suppressed"),
        ("suppress\nrevive", "not shop suppressed and delivered shop -> master REVIVE"),
        ("suppress\nunsuppress", "not shop suppressed and sent shop -> master UPDATE_FRAMEWORK"),
        ("subscribe", "delivered master -> shop SUBSCRIBED and shop active"),
        ("kill", "task web TASK_KILLED"),
        ("kill web", "task web TASK_KILLED"),
        ("reconcile task db", "task db TASK_GONE"),
        ("reconcile tasks", "task web heard TASK_RUNNING, TASK_RUNNING"),
        ("reconcile operation r9", "operation r9 OPERATION_UNKNOWN"),
        ("reconcile operations", "delivered shop -> master RECONCILE_OPERATIONS"),
    ] {
        let steps = format!("settle\nexpect {outcome}");
        holds(&launching("", &format!("in B on task web\n{action}\n goto C")), &steps);
        let idle = scenario("", &launching("", ""), &steps);
        assert_eq!(crate::scenarios::faults(&idle).len(), 1, "{outcome} holds anyway");
    }
}

#[test]
fn by_rule_only_the_chosen_statuses_are_acknowledged() {
    let (twice, once) = ("TASK_RUNNING, TASK_RUNNING", "TASK_RUNNING");
    for (declaration, rule, heard) in [
        ("", "", once),
        ("acknowledge by rule", "on task web\n acknowledge", once),
        ("acknowledge by rule", "on task web ended\n acknowledge", twice),
    ] {
        let steps = format!("settle\nwait 10s\nsettle\nexpect task web heard {heard}");
        holds(&launching(declaration, rule), &steps);
    }
}

/// Launches a task under a new id, and kills whatever it does not know.
fn forgetful(stored: &str) -> String {
    format!(
        "state A\nstate B\nids run\n{stored}
        in A on offer has cpus:1\n new run\n accept\n launch web$run cpus:1;mem:64\n goto B
        on offer\n decline refuse 1h
        on subscribed\n reconcile tasks
        on task stray TASK_RUNNING\n kill"
    )
}

#[test]
fn a_restart_keeps_only_what_is_stored() {
    for (stored, outcome) in [
        ("stored state, run", "task web1 runs and not task web2 runs"),
        ("stored state", "task web1 TASK_KILLED and not task web2 runs"),
        // A new id is never one that it has had before.
        ("", "task web1 TASK_KILLED and task web2 runs"),
    ] {
        holds(&forgetful(stored), &format!("settle\nshop restart\nsettle\nexpect {outcome}"));
    }
    holds(&forgetful(""), "settle\nshop break link\nsettle\nexpect task web1 runs and shop in B");
}

#[test]
fn two_instances_have_their_own_states_and_ids() {
    let rules = "instances 2\nstate A\nstate B deadline 5s\nstate C\nids run
        in A on offer has cpus:1\n new run\n accept refuse 0s
          launch web$instance-$run cpus:1;mem:64\n goto B
        on offer\n decline refuse 1h
        on task web$instance-$run ended\n goto C
        on deadline\n reconcile task web$instance-$run";
    let run = holds(
        rules,
        "settle\nexpect task web1-1 runs and task web2-2 runs\nwait 5s\nsettle
        a1 fail task web2-2\nsettle\nexpect shop in B and shop in C\nwait 5s",
    );
    assert_eq!((fired(&run, "ended"), fired(&run, "deadline")), (vec![2], vec![1, 2, 1]));
}

#[test]
fn strays_are_swept_and_its_own_are_left() {
    for (operations, trace) in [
        ("reserve r$id cpus:1 labels id=$id", "agent a1 reserved"),
        (
            "reserve r$id disk:64 labels id=$id\ncreate c$id disk:64 from r$id volume data$id",
            "operation c1 applied",
        ),
        (
            "reserve r$id cpus:1 labels id=$id\nreserve s$id disk@p1:64 labels id=$id
            create c$id disk@p1:64 from s$id volume data$id",
            "agent a1 reserved and provider p1 reserved",
        ),
    ] {
        let rules = format!(
            "state A\nstate B deadline 10s\nstate C\nids id
            on offer has stray reservation\n accept\n release
            in A on offer\n new id\n accept refuse 0s\n{operations}\n goto B
            on offer\n decline refuse 1h
            in B on deadline\n forget id\n revive\n goto C"
        );
        let steps = format!(
            "settle\nexpect {trace} and shop in B and not operation release speculated
            wait 10s\nsettle\nexpect not agent a1 reserved and not provider p1 reserved
            expect agreement and not operation * refused"
        );
        holds(&rules, &steps);
    }
}

#[test]
fn a_driver_follows_rules_and_forgets_with_its_process() {
    holds_with(
        "v0-driver",
        &launching("", "on task web ended\n suppress\n goto C"),
        "settle\na1 fail task web\nsettle\nshop redetect\nsettle
        expect shop suppressed and shop in C\nshop disconnect\nexpect shop in A",
    );
    holds_with(
        "v0-driver",
        "state A\nstate B\nstored state\non offer\n accept\n reserve r1 cpus:1\n goto B",
        "settle\nexpect shop aborted and shop in A",
    );
}

#[test]
fn steps_by_hand_can_name_what_rules_sent() {
    let rules = "state A\nstate B\nin A on offer\n accept refuse 0s\n reserve r1 cpus:1\n goto B";
    holds(
        rules,
        "settle\nshop accept o2\n unreserve u1 cpus:1 from r1\nsettle\nexpect operation u1 applied",
    );
    // Only a query that names the agent learns that it is unreachable.
    holds(
        rules,
        "settle\na1 partition\nwait 80s\nsettle\nshop reconcile operations r1\nsettle
        expect operation r1 OPERATION_UNREACHABLE",
    );
}

#[test]
fn a_settle_stops_where_rules_never_rest() {
    let run = holds(&launching("", "on task web\n reconcile task web"), "settle\nexpect not quiet");
    assert!(run.branch().is_restless);
    assert!(!holds(&launching("", ""), "settle\nexpect quiet").branch().is_restless);
}
