//! Under any design, every step of a random run is told in a few words that fit that design.

use std::collections::BTreeMap;

use offerlab_explain::state::{self, Stall};
use offerlab_explain::story::{Shape, Topic, row, why};
use offerlab_model::design::Versions;
use offerlab_model::{Actor, Design};
use offerlab_scenario::{History, Moment, Run};

use crate::generate::Dice;

fn story_flaw(history: &History, design: Design) -> Option<(&'static str, String)> {
    let (why, row) = (why(history), row(history));
    let (Shape::Arrow { label, .. } | Shape::Act { label } | Shape::Fault { label }) = &row.shape;
    let text = format!("{label} | {} | {}", row.effect, why.text);
    let is_design = why.topic == Topic::Designs;
    let setting = if design.is_shipped() { "this release" } else { "this design" };
    let says_so =
        [setting, "shipped mesos"].iter().any(|words| text.to_lowercase().contains(words));
    let names_version = text.contains("version") && !is_design || text.contains("now no version");
    // Each rule that is quoted needs room of its own, and so does what a release does otherwise.
    let quoted = why.text.matches('“').count() + why.text.matches(". On Mesos ").count();
    let room = 320 + 130 * quoted;
    let flaws = [
        (
            ["{", "<", ">", " ,", " ."]
                .iter()
                .any(|gap| text.replace("x->y", "xy").replace("./", "").contains(gap)),
            "gap",
        ),
        (why.text.contains("  ") || !why.text.ends_with('.'), "gap"),
        (why.text.len() > room || row.effect.len() > 60, "too long"),
        // What a rule did takes the place of the sentence that names the design.
        (
            is_design && (!(says_so || text.contains("rule")) || why.source.is_some()),
            "passes a design off as Mesos",
        ),
        (design.versions == Versions::None && names_version, "names a version"),
    ];
    flaws.into_iter().find(|(is_flawed, _)| *is_flawed).map(|(_, flaw)| (flaw, text))
}

/// Draws everything, and takes each step that is on offer.
fn check_state(run: &Run, history: &History, now: &Moment) {
    let cards = state::cards(run.cluster(), history, "a1".into());
    if now.world.design().versions == Versions::None {
        let mut keepers = cards.iter().filter(|card| !matches!(card.actor, Actor::Scheduler(_)));
        assert!(keepers.all(|card| card.badges.is_empty()));
    }
    assert!(state::fates(history).iter().all(|fate| (2..=3).contains(&fate.stages.len())));
    for actor in run.cluster().actors() {
        state::details(now, actor);
        assert!(state::menu(now, actor).len() >= now.world.disturbances(actor).len());
    }
    for Stall { reason, action, .. } in state::stalls(history) {
        let obstacle = action.and_then(|(_, step)| Moment::after(history, &step).err());
        assert_eq!(obstacle, None, "the remedy for: {reason}");
    }
}

#[test]
fn every_step_is_told_under_any_design() {
    tell(Dice::cluster, crate::cases(20).max(150));
}

#[test]
fn every_step_is_told_where_a_scheduler_follows_rules() {
    tell(Dice::cluster_with_rules, crate::cases(10).max(100));
}

fn tell(cluster: fn(&mut Dice) -> String, runs: u64) {
    let mut flaws = BTreeMap::new();
    for seed in 0..runs {
        let mut dice = Dice(seed);
        let mut run = Run::open(&cluster(&mut dice)).unwrap();
        dice.advance(&mut run, 200);
        for (step, now) in run.history().iter().enumerate() {
            let history = &run.history()[..=step];
            if let Some((flaw, text)) = story_flaw(history, now.world.design()) {
                flaws
                    .entry((flaw, text.len() / 8))
                    .or_insert(format!("seed {seed}, step {step}: {text}"));
            }
            if step % 10 == 0 {
                check_state(&run, history, now);
            }
        }
    }
    assert!(flaws.is_empty(), "{flaws:#?}");
}
