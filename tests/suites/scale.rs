//! Many roles and many tasks play to the end, within the limit on work.

use std::collections::BTreeSet;

use offerlab_model::{Fact, Mentions, Tally, TaskState};
use offerlab_scenario::Run;

use crate::generate::Dice;

const AGENTS: &str = "agent a1 cpus:4;mem:8192\nagent a2 cpus:4;mem:8192\nagent a3 cpus:4;mem:8192";

fn flood(prefix: &str, roles: usize) -> String {
    format!("offerlab 1\n{AGENTS}\nframework f numbered-roles {prefix} {roles} idle 1h\nsettle\n")
}

fn lines(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(|number| line(number) + "\n").collect()
}

fn accept(operations: &str) -> String {
    format!(
        "offerlab 1\nagent a1 cpus:4000;mem:819200\n\
         framework shop role shop principal ops partition-aware checkpoint\n\
         settle\nshop accept o1\n{operations}settle\n"
    )
}

fn launches(tasks: usize) -> String {
    accept(&lines(tasks, |n| format!("  launch t{n} cpus:0.1;mem:32")))
}

fn play(text: &str) -> Run {
    let run = Run::open(text).unwrap();
    assert_eq!(run.problems().next(), None);
    assert!(run.now().world.busy_links().is_empty());
    run
}

fn facts(run: &Run) -> impl Iterator<Item = &Fact> {
    run.history().iter().flat_map(|moment| moment.events()).map(|(event, _)| &event.fact)
}

fn running(run: &Run) -> usize {
    run.now().world.agents().flat_map(|agent| agent.running_tasks()).count()
}

#[test]
fn each_of_5000_roles_is_offered_each_agent_once() {
    for prefix in ["t", "eng/t"] {
        let run = play(&flood(prefix, 5_000));
        let offers = facts(&run).filter_map(|fact| match fact {
            Fact::Offered(offer) => Some((offer.role, offer.agent)),
            _ => None,
        });
        assert_eq!(offers.collect::<BTreeSet<_>>().len(), 15_000);
        assert_eq!(run.position(), 30_000);
    }
}

#[test]
fn many_frameworks_share_the_5000_roles() {
    let frameworks = lines(50, |n| format!("framework f{n} numbered-roles t{n}x 100 idle 1h"));
    let run = play(&format!("offerlab 1\nagent a1 cpus:4;mem:8192\n{frameworks}settle\n"));
    assert_eq!(run.position(), 10_000);
}

#[test]
fn a_thousand_tasks_of_one_accept_run() {
    assert_eq!(running(&play(&launches(1_000))), 1_000);
}

#[test]
fn a_thousand_tasks_finish_and_are_forgotten() {
    let finishes = lines(1_000, |n| format!("a1 finish task t{n}"));
    let run = play(&(launches(1_000) + &finishes + "settle"));
    let is_finish =
        |fact: &&Fact| matches!(fact, Fact::TaskRecorded { state: TaskState::Finished, .. });
    assert_eq!(facts(&run).filter(is_finish).count(), 1_000);
    let mut memories = run.now().world.agents().flat_map(|agent| &agent.memory);
    assert!(memories.all(|memory| memory.workload == Default::default()));
}

#[test]
fn a_thousand_tasks_can_be_killed_one_by_one() {
    let kills = lines(1_000, |n| format!("shop kill t{n}"));
    assert_eq!(running(&play(&(launches(1_000) + &kills + "settle"))), 0);
}

#[test]
fn a_thousand_tasks_share_an_executor_and_outlast_restarts() {
    let tasks = lines(1_000, |n| format!("  launch t{n} cpus:0.1;mem:32 executor e cpus:1;mem:64"));
    let run = play(&(accept(&tasks) + "a1 restart\nsettle\nmaster restart\nsettle\n"));
    assert_eq!(running(&run), 1_000);
}

#[test]
fn a_thousand_operations_of_one_accept_are_applied() {
    let run = play(&accept(&lines(1_000, |n| format!("  reserve r{n} cpus:0.1"))));
    assert_eq!(facts(&run).filter(|fact| matches!(fact, Fact::Applied(_))).count(), 1_000);
}

#[test]
fn a_tally_finds_the_tokens_of_any_world_after_any_other() {
    let mut runs = vec![play(&launches(200)), play(&(flood("t", 100) + "wait 2h\nsettle\n"))];
    for seed in 0..crate::cases(40) {
        let mut dice = Dice(seed);
        let mut run = Run::open(&dice.cluster()).unwrap();
        dice.advance(&mut run, 60);
        runs.push(run);
    }
    let mut tally = Tally::default();
    for run in &runs {
        for moment in run.history().iter().chain(run.history().iter().rev().step_by(17)) {
            assert_eq!(tally.mentions(&moment.world), Mentions::of(&moment.world));
        }
    }
}
