//! Whatever happens, the model keeps its books straight, comes to rest, and does the same again.

use std::collections::BTreeSet;
use std::fmt::Debug;

use offerlab_model::{Fact, HoldsTokens, OperationType, World};
use offerlab_resources::{Resources, Value};
use offerlab_scenario::{Moment, Run};

use crate::generate::{Dice, LARGE, SMALL};

const STEPS: usize = 250;

/// Every collection of resources that an actor keeps.
fn collections(world: &World) -> Vec<&Resources> {
    let mut all = Vec::new();
    if let Some(books) = &world.master().books {
        all.extend(books.offers.values().map(|offer| &offer.resources));
        for agent in books.agents.values() {
            all.push(&agent.total);
            all.extend(agent.held.values().chain(agent.providers.values().map(|(total, _)| total)));
        }
    }
    for memory in world.agents().filter_map(|agent| agent.memory.as_ref()) {
        all.extend([&memory.own, &memory.checkpointed.resources]);
        all.extend(memory.providers.values().map(|copy| &copy.total));
    }
    all.extend(world.providers().map(|provider| &provider.stored.total));
    all
}

fn flaw(now: &Moment) -> Option<String> {
    let world = &now.world;
    // Amounts are unsigned, so one that went below zero would show as empty or as absurdly large.
    let mut entries = collections(world).into_iter().flatten();
    if let Some(entry) = entries.find(|r| !(1..100_000_000).contains(&r.quantity().thousandths())) {
        return Some(format!("somebody holds {entry}"));
    }
    for agent in world.agents() {
        let configured = &agent.config.resources;
        let books = world.master().books.as_ref();
        let record = books.and_then(|books| books.agents.get(&agent.config.name));
        let copies =
            [record.map(|r| r.owned_by(None)), agent.memory.as_ref().map(|m| m.own.clone())];
        for copy in copies.iter().flatten() {
            if copy.iter().map(|resource| resource.plain()).collect::<Resources>() != *configured {
                return Some(format!("conversions turned {configured} into {copy}"));
            }
        }
    }
    if let Some(books) = &world.master().books {
        for offer in books.offers.values() {
            let agent = books.agent(offer.agent).filter(|agent| agent.connected);
            let held = agent.and_then(|agent| agent.held.get(&(offer.framework, offer.role)));
            // Mesos can book a port or a whole disk once for two tasks, and then release it twice.
            let scalars = offer
                .resources
                .filter(|r| matches!(r.value, Value::Scalar(_)) && r.source.is_none());
            if !books.is_connected(offer.framework) || !held.is_some_and(|h| h.contains(&scalars)) {
                return Some(format!("the allocator has not booked {}", offer.resources));
            }
        }
    }
    let timed: BTreeSet<_> = now.clock.timers().into_iter().map(|(_, who, t)| (who, t)).collect();
    (timed != world.timers().collect()).then(|| "the clock and the world differ on timers".into())
}

/// The derived `Debug` forgets no field, even one that was declared to hold no token.
#[track_caller]
fn assert_visits_every_token(holder: &(impl HoldsTokens + Debug)) {
    let shown = format!("{holder:?}");
    let number = |rest: &str| rest.split(')').next().unwrap().parse().unwrap();
    let printed: BTreeSet<u32> = shown.split("Token(").skip(1).map(number).collect();
    let (mut visited, mut visits) = (BTreeSet::new(), 0);
    holder.visit_tokens(&mut |token| {
        visited.insert(token.index());
        visits += 1;
    });
    assert_eq!((visited, visits), (printed, shown.matches("Token(").count()), "{shown}");
}

#[test]
fn every_token_in_a_world_or_an_action_is_visited() {
    for seed in 0..crate::cases(20) {
        let mut dice = Dice(seed);
        let mut run = Run::open(&dice.cluster()).unwrap();
        dice.advance(&mut run, STEPS);
        for moment in run.history() {
            assert_visits_every_token(&moment.world);
            moment.turns.iter().for_each(|turn| assert_visits_every_token(&turn.action));
        }
    }
}

fn explore(cluster: fn(&mut Dice) -> String, runs: u64) {
    explore_until(cluster, runs, OperationType::ALL);
}

/// Each of `expected` must succeed in some run.
fn explore_until(cluster: fn(&mut Dice) -> String, runs: u64, expected: &[OperationType]) {
    let (mut succeeded, mut aborts, mut restless) = (BTreeSet::new(), 0, 0);
    for seed in 0..runs {
        let mut dice = Dice(seed);
        let mut run = Run::open(&cluster(&mut dice)).unwrap();
        dice.advance(&mut run, STEPS);
        run.run_to_end().unwrap();
        let text = run.text();
        // Rules that retry at once never rest while all that they send is dropped.
        if run.branch().is_restless {
            restless += 1;
            continue;
        }
        assert!(run.now().world.busy_links().is_empty(), "seed {seed} does not settle:\n{text}");

        let again = Run::open(&text).unwrap_or_else(|e| panic!("seed {seed}: {e:?}\n{text}"));
        assert_eq!(again.problems().next(), None, "seed {seed}:\n{text}");
        assert_eq!(again.history().len(), run.history().len(), "seed {seed}:\n{text}");
        for (step, (first, second)) in run.history().iter().zip(again.history()).enumerate() {
            assert_eq!(first.step, second.step, "seed {seed}: a step reads back as another");
            assert!(first.world == second.world, "seed {seed} differs at step {step}:\n{text}");
            assert_eq!(flaw(first), None, "seed {seed}, step {step}:\n{text}");
            for (event, _) in first.events() {
                match &event.fact {
                    Fact::Applied(done) => _ = succeeded.insert(done.operation.operation_type()),
                    Fact::LaunchAdmitted(launch) if launch.is_group() => {
                        succeeded.insert(OperationType::LaunchGroup);
                    }
                    Fact::LaunchAdmitted(_) => _ = succeeded.insert(OperationType::Launch),
                    Fact::Crashed(cause) => aborts += usize::from(cause.is_abort()),
                    _ => {}
                }
            }
        }
    }
    assert!(expected.iter().all(|kind| succeeded.contains(kind)), "too shallow: {succeeded:?}");
    assert!(restless * 20 <= runs, "{restless} of {runs} runs never settle");
    assert!(aborts > 0, "the runs are too tame");
}

#[test]
fn on_a_small_cluster() {
    explore(|_| SMALL.to_owned(), crate::cases(80));
}

#[test]
fn on_a_larger_cluster() {
    explore(|_| LARGE.to_owned(), crate::cases(100));
}

#[test]
fn with_rules() {
    use OperationType::*;
    let by_rule = [Reserve, Unreserve, Create, Destroy, Launch, LaunchGroup];
    explore_until(Dice::cluster_with_rules, crate::cases(120), &by_rule);
}

#[test]
fn under_any_design_and_with_drivers() {
    explore(Dice::cluster, crate::cases(120));
}
