//! Every lesson can be done, and says what the engine says.
#![cfg(test)]

use std::sync::LazyLock;

use offerlab_content::{Lesson, Library};
use offerlab_explain::story::{Topic, why};
use offerlab_scenario::{Run, parse_condition};
use offerlab_web::Study;

static LIBRARY: LazyLock<Library> =
    LazyLock::new(|| offerlab_content::library("..".as_ref()).unwrap());

fn study(lesson: &'static Lesson) -> Study {
    Study::new(lesson).unwrap_or_else(|errors| panic!("{}: {}", lesson.name, errors[0]))
}

/// From its file, since the page leaves the `expect` lines out.
fn solution(lesson: &Lesson) -> Run {
    Run::open(
        &std::fs::read_to_string(format!("lessons/{}/solution.offerlab", lesson.name)).unwrap(),
    )
    .unwrap()
}

/// Takes the steps that the page suggests, and says whether they meet every goal.
fn follow_suggestions(study: &Study, run: &mut Run) -> bool {
    for _ in 0..100 {
        let assessment = study.assess(run.history());
        match assessment.next {
            Some(step) => run.act(&step).unwrap(),
            None => return assessment.current().is_none(),
        }
    }
    false
}

#[test]
fn every_folder_is_a_lesson_with_a_prediction_and_hints() {
    let folders = std::fs::read_dir("lessons")
        .unwrap()
        .filter(|entry| entry.as_ref().unwrap().path().is_dir());
    assert_eq!(folders.count(), LIBRARY.lessons.len());
    assert!(LIBRARY.lessons.len() >= 12);
    for lesson in &LIBRARY.lessons {
        assert!(lesson.choices.len() >= 2 && !lesson.goals.is_empty(), "{}", lesson.name);
        assert_eq!(
            lesson.choices.iter().filter(|choice| choice.is_right).count(),
            1,
            "{}",
            lesson.name
        );
        assert!(lesson.goals.iter().all(|goal| goal.hints.len() >= 2), "{}", lesson.name);
    }
}

#[test]
fn no_start_meets_a_goal_and_every_solution_meets_them_all() {
    for lesson in &LIBRARY.lessons {
        let (study, solution) = (study(lesson), solution(lesson));
        let start = study.assess(study.start.history());
        assert!(
            !start.met.contains(&true) && start.dead_end.is_none(),
            "{}: {start:?}",
            lesson.name
        );
        assert_eq!(
            solution.history()[study.start.position()].world,
            study.start.now().world,
            "{}",
            lesson.name
        );
        assert_eq!(study.assess(solution.history()).current(), None, "{}", lesson.name);
        let checks = &solution.branch().checks;
        assert!(
            solution.problems().chain(study.start.problems()).next().is_none(),
            "{}",
            lesson.name
        );
        assert!(
            !checks.is_empty() && checks.iter().all(|check| check.failure.is_none()),
            "{}: {checks:?}",
            lesson.name
        );
    }
}

#[test]
fn only_the_right_answer_holds_once_the_goals_are_met() {
    for lesson in &LIBRARY.lessons {
        let study = study(lesson);
        let mut shown = study.start.clone();
        assert!(follow_suggestions(&study, &mut shown), "{}", lesson.name);
        for (run, choice) in [&solution(lesson), &shown]
            .into_iter()
            .flat_map(|run| lesson.choices.iter().map(move |c| (run, c)))
        {
            let holds = parse_condition(&choice.claim.condition, run.cluster())
                .unwrap()
                .holds(run.history());
            assert_eq!(holds, choice.is_right, "{}: {}", lesson.name, choice.claim.text);
        }
    }
}

#[test]
fn after_any_wrong_turn_the_reader_finishes_or_is_shown_a_way_back_that_works() {
    for lesson in &LIBRARY.lessons {
        let (study, mut run) = (study(lesson), solution(lesson));
        for step in study.start.position()..run.branch().len() {
            run.go_to(0, step);
            let drop = offerlab_explain::state::chips(run.now()).pop().map(|chip| chip.drop);
            for turn in [None, drop] {
                let mut strayed = run.clone();
                turn.iter().for_each(|step| strayed.act(step).unwrap());
                while let Some(delivery) = strayed.now().next_delivery() {
                    strayed.act(&delivery).unwrap();
                }
                if let Some(dead_end) = study.assess(strayed.history()).dead_end {
                    strayed.go_to(strayed.branch_index(), dead_end.way_back);
                }
                assert!(
                    follow_suggestions(&study, &mut strayed),
                    "{}, step {step}, {turn:?}",
                    lesson.name
                );
            }
        }
    }
}

/// A lesson, steps from its start that its verdict would misdescribe, and words of the reason given.
const WRONG_RUNS: &[(&str, &str, &str)] = &[
    (
        "reserve-and-launch",
        "shop accept o1\nreserve r1 cpus:2;mem:4096\nlaunch web cpus:1;mem:2048\nsettle\nshop kill web",
        "no reserved cpu",
    ),
    (
        "operations-in-order",
        "shop accept o1\nreserve r1 disk:40960\nlaunch db cpus:1;mem:2048\n\
         create c1 disk:40960 from r1 volume data",
        "does not use the volume",
    ),
    ("one-invalid-operation", "shop accept o1\nlaunch web cpus(shop,ops):3", "no valid RESERVE"),
    (
        "one-invalid-operation",
        "shop accept o1\nreserve r1 cpus:2\nlaunch web cpus:3 from r1\n\
         deliver shop -> master\ndrop master -> a1 RESERVE",
        "RESERVE is lost",
    ),
    (
        "before-the-agent-knows",
        "deliver shop -> master\ndrop master -> a1 RESERVE\nsettle\nshop accept o2\nlaunch web cpus:1",
        "RESERVE is lost",
    ),
    ("provider-fails", "drop master -> a1 RESERVE", "RESERVE is lost"),
    ("provider-fails", "drop master -> a1 LAUNCH", "LAUNCH is lost"),
    (
        "provider-fails",
        "p1 fail next operation\ndeliver master -> a1\ndeliver a1 -> p1\ndrop p1 -> a1 UPDATE_STATE",
        "UPDATE_STATE is lost",
    ),
    (
        "provider-fails",
        "p1 fail next operation silently\ndeliver master -> a1\ndeliver a1 -> p1",
        "silent failure",
    ),
    ("launch-outruns-failure", "drop master -> a1 RESERVE", "RESERVE is lost"),
    ("launch-outruns-failure", "deliver master -> a1\ndrop a1 -> p1 RESERVE", "RESERVE is lost"),
    (
        "suppress-and-revive",
        "shop decline o1\nshop suppress\nsettle\nwait 5s\nshop revive",
        "clock has moved",
    ),
    ("predict-the-counter", "deliver master -> a1 LAUNCH", "before the agent knew"),
    (
        "count-only-failures",
        "p1 break link\nsettle except master -> a1 LAUNCH",
        "Only a restart resets it",
    ),
    ("launch-overtakes", "deliver master -> a1\na1 continue operation r1", "nothing was overtaken"),
    ("launch-overtakes", "drop master -> a1 RESERVE", "both must arrive"),
    ("whose-queue", "a1 continue operation r1", "nothing was overtaken"),
    ("driver-forgets", "shop suppress\nsettle\nshop revive", "without one"),
    ("driver-remembers", "shop revive", "too early"),
    (
        "build-on-a-lost-reserve",
        "a1 fail next checkpoint\nshop accept o2\ncreate c1 disk:40960 from r1 volume data",
        "for another reason",
    ),
];

/// A lesson, and its start followed by `steps` and by every delivery that is left.
fn played(name: &str, steps: &str) -> (Study, Run) {
    let lesson = LIBRARY.lessons.iter().find(|lesson| lesson.name == name).unwrap();
    let start = lesson.start.split("cursor").next().unwrap();
    let run = Run::open(&format!("{start}{steps}\nsettle\n")).unwrap();
    assert!(run.problems().next().is_none(), "{name}: {steps}");
    (study(lesson), run)
}

#[test]
fn a_run_that_contradicts_the_verdict_does_not_finish_and_is_told_why() {
    for (name, steps, words) in WRONG_RUNS {
        let (study, run) = played(name, steps);
        let assessment = study.assess(run.history());
        assert!(assessment.current().is_some(), "{name}: {steps}");
        let reason = assessment.dead_end.and_then(|dead_end| dead_end.reason);
        assert!(reason.is_some_and(|text| text.contains(words)), "{name}: {steps}: {reason:?}");
    }
}

#[test]
fn asking_twice_before_the_wait_is_not_asking_after_it() {
    let ask = "shop reconcile operations r1\nsettle\n";
    let (study, mut run) = played("reconciliation", &format!("{ask}{ask}wait 1h"));
    assert_eq!(study.assess(run.history()).current(), Some(1));
    assert!(follow_suggestions(&study, &mut run));
}

#[test]
fn every_why_has_a_section_of_the_guide() {
    for topic in Topic::ALL {
        assert!(
            LIBRARY.pages[0].html.contains(&format!("id=\"guide-{}\"", topic.anchor())),
            "{}",
            topic.anchor()
        );
    }
}

#[test]
fn delivering_everything_leaves_a_held_wait_for_the_reader_to_end() {
    for name in ["launch-overtakes", "whose-queue"] {
        let (study, run) = played(name, "");
        assert_eq!(study.assess(run.history()).current(), Some(1), "{name}");
    }
}

/// A lesson, and a state or reason that its closing text names although its run does not show it.
const NAMED_AS_ADVICE: &[(&str, &str)] = &[
    ("launch-outruns-failure", "TASK_DROPPED"),
    ("status-is-lost", "OPERATION_ERROR"),
    ("reconciliation", "OPERATION_UNKNOWN"),
    ("build-on-a-lost-reserve", "OPERATION_FINISHED"),
];

#[test]
fn each_state_and_reason_in_a_closing_text_or_hint_occurs_in_its_run() {
    let mut unseen = Vec::new();
    for lesson in &LIBRARY.lessons {
        let mut runs = vec![solution(lesson)];
        if let Some(repair) = &lesson.repair {
            let steps = runs[0].history().iter().filter_map(|it| it.step.as_ref());
            let steps: String = steps.map(|step| format!("{step}\n")).collect();
            runs.push(Run::open(&format!("{repair}{steps}settle\nwait 1m\nsettle\n")).unwrap());
        }
        let steps =
            runs.iter().flat_map(|run| (1..=run.position()).map(|step| &run.history()[..=step]));
        let story: String = steps
            .map(|it| format!("{} {}", it.last().unwrap().step.as_ref().unwrap(), why(it).text))
            .collect();
        let hints = lesson.goals.iter().flat_map(|goal| &goal.hints);
        let words = hints
            .chain([&lesson.afterwards])
            .flat_map(|it| it.split(|c: char| !c.is_ascii_uppercase() && c != '_'));
        let named = words.filter(|word| {
            ["TASK_", "OPERATION_", "REASON_"].iter().any(|it| word.starts_with(it))
        });
        unseen.extend(
            named.filter(|word| !story.contains(word)).map(|word| (lesson.name.as_str(), word)),
        );
    }
    unseen.dedup();
    assert_eq!(unseen, NAMED_AS_ADVICE);
}
