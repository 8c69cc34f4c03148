//! Each challenge can be broken in the steps that it states and no fewer, and can be repaired.
#![cfg(test)]

use std::collections::HashSet;
use std::rc::Rc;

use offerlab_check::{Checker, Options, Verdict};
use offerlab_explain::state::{chips, menu, timers};
use offerlab_scenario::plan::FaultKind;
use offerlab_scenario::{Moment, Run, Step};
use offerlab_web::Study;

fn challenges() -> Vec<Study> {
    let lessons = offerlab_content::library("..".as_ref()).unwrap().lessons.leak().iter();
    let all: Vec<_> = lessons.map(|lesson| Study::new(lesson).unwrap()).collect();
    assert!(all.iter().all(|study| study.fewest.is_some() == study.lesson.repair.is_some()));
    let challenges: Vec<_> = all.into_iter().filter(|study| study.fewest.is_some()).collect();
    assert!(challenges.len() >= 3);
    challenges
}

fn rules(scenario: &str) -> String {
    Run::open(scenario).unwrap().cluster().frameworks[0].rules.as_ref().unwrap().source.clone()
}

fn verdict(study: &Study, rules: &str) -> Verdict {
    Checker::new(study.with_repair(rules).unwrap(), Options::default()).unwrap().finish().verdict
}

const FAULT: u8 = 1;
const WAIT: u8 = 2;

/// What the page's buttons offer, with faults of the lesson's kind, and what each uses up.
fn moves(now: &Moment, kind: FaultKind, used: u8) -> Vec<(Step, u8)> {
    let mut moves = Vec::from_iter(timers(now).into_iter().map(|timer| (timer.step, WAIT)));
    for chip in chips(now) {
        moves.extend(chip.behind.is_none().then_some((chip.deliver, 0)));
        moves.extend((kind == FaultKind::Lost).then_some((chip.drop, FAULT)));
    }
    for actor in now.world.actors().into_iter().filter(|_| used & FAULT == 0) {
        let steps = menu(now, actor).into_iter().map(|item| item.step).filter(|step| match kind {
            FaultKind::Lost => false,
            FaultKind::Restart => step.to_string().contains("restart"),
            FaultKind::Task => matches!(step, Step::Task { .. }),
            _ => panic!("no moves are listed for {kind:?}"),
        });
        moves.extend(steps.map(|step| (step, FAULT)));
    }
    moves.retain(|(_, cost)| cost & used == 0);
    moves
}

/// Breadth first, over every run with at most one fault and one jump of the clock.
fn shortest(study: &Study, most: usize) -> Option<Vec<String>> {
    let kind = study.start.plan().faults[0].kinds[0];
    let (mut layer, mut seen) =
        (vec![(study.start.history().to_vec(), 0, String::new())], HashSet::new());
    for _ in 0..most {
        for (history, used, fault) in std::mem::take(&mut layer) {
            for (step, cost) in moves(history.last().unwrap(), kind, used) {
                let Ok(next) = Moment::after(&history, &step) else { continue };
                // A goal may ask which fault it was, and the world keeps no history.
                let fault = if cost == FAULT { step.to_string() } else { fault.clone() };
                let is_new =
                    seen.insert((next.world.clone(), next.clock.now.0, used | cost, fault.clone()));
                let history = [&history[..], &[Rc::new(next)]].concat();
                if study.steps_taken(&history).is_some() {
                    let steps = history.iter().filter_map(|moment| moment.step.as_ref());
                    return Some(steps.map(ToString::to_string).collect());
                } else if is_new {
                    layer.push((history, used | cost, fault));
                }
            }
        }
    }
    None
}

#[test]
fn the_stated_fewest_is_the_length_of_the_solution_and_of_the_shortest_run() {
    for study in challenges() {
        let (name, solution) = (&study.lesson.name, Run::open(&study.lesson.solution).unwrap());
        assert_eq!(study.steps_taken(solution.history()), study.fewest, "{name}");
        let steps = shortest(&study, study.fewest.unwrap());
        assert_eq!(steps.as_ref().map(Vec::len), study.fewest, "{name}: {steps:#?}");
    }
}

#[test]
fn the_given_rules_fail_and_the_repaired_ones_hold() {
    for study in challenges() {
        let lesson = study.lesson;
        assert_eq!(verdict(&study, &rules(&lesson.start)), Verdict::Violated, "{}", lesson.name);
        assert_eq!(
            verdict(&study, &rules(lesson.repair.as_ref().unwrap())),
            Verdict::Holds,
            "{}",
            lesson.name
        );
    }
}

#[test]
fn a_repair_cannot_give_up_or_change_the_check() {
    for study in challenges() {
        let given = rules(&study.lesson.start);
        let idle = format!("{}\nstate Idle\non offer\ndecline", given.lines().next().unwrap());
        assert_eq!(verdict(&study, &idle), Verdict::Violated, "{}", study.lesson.name);
        assert!(study.with_repair(&given.replace("goal running", "goal finished")).is_none());
        assert!(study.with_repair(&format!("{given}end\ncheck faults 0\n")).is_none());
    }
}

fn is_accepted(study: &Study, rules: &str) -> bool {
    verdict(study, rules) == Verdict::Holds
        && study.relapse(&study.with_repair(rules).unwrap(), None).is_none()
}

#[test]
fn the_break_beats_the_given_rules_and_not_the_repaired_ones() {
    for study in challenges() {
        let repair = rules(study.lesson.repair.as_ref().unwrap());
        assert!(is_accepted(&study, &repair), "{}", study.lesson.name);
    }
    let hang = &challenges()[0];
    assert!(hang.relapse(&hang.start, None).is_some());
}

#[test]
fn a_repair_that_only_hides_the_fault_is_refused() {
    let refusals = [
        ("challenge-twice", "mem:512 no-id", "mem:512 labels id=$run no-id"),
        (
            "challenge-twice",
            "mem:512 no-id\n      launch web$run cpus:1;mem:512 from r1\n    goto Launched",
            "mem:512 labels id=$run no-id\nlaunch web$run cpus:1;mem:512 from r1\ngoto Launched\n\
             in Wanting on offer has cpus:2;mem:1024\naccept\nlaunch big cpus:2;mem:1024",
        ),
        ("challenge-starved", "refuse 14d", "refuse 59m"),
        ("challenge-starved", "refuse 14d", "refuse 1m"),
    ];
    for (name, old, new) in refusals {
        let study = challenges().into_iter().find(|study| study.lesson.name == name).unwrap();
        let given = rules(&study.lesson.start);
        assert!(given.contains(old));
        assert!(!is_accepted(&study, &given.replace(old, new)), "{name}: {new}");
    }
}
