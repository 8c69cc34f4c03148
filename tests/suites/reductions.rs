//! Neither the reductions nor the number of threads change what a search finds.

use std::collections::BTreeSet;

use offerlab_check::{Checker, Options, Problem, Question, Report, Search, Verdict};
use offerlab_scenario::Run;
use offerlab_scenario::plan::{Allowance, Plan, Property};

use crate::generate::scheduler;
use crate::scenarios::files_under;
use crate::search::at_first_accept;

fn report(run: &Run, options: Options) -> Report {
    Checker::new(run.clone(), options).unwrap().finish()
}

/// Whether no further search could change a verdict.
fn is_final(report: &Report) -> bool {
    let is_open = report.findings.iter().any(|it| it.verdict == Verdict::Unfinished);
    report.round.is_none() || !(is_open || report.has_all_endings.is_some())
}

/// How many states each search took, unless the plain one did not end within `most_states`.
fn compare(run: &Run, most_states: usize) -> Option<(usize, usize)> {
    // One probe can meet any number of states.
    let most_bytes = most_states.saturating_mul(1_000);
    let plain =
        report(run, Options { reductions: false, most_states, most_bytes, ..Options::default() });
    if !is_final(&plain) {
        return None;
    }
    let reduced = report(run, Options::default());
    let outcome = |report: &Report| {
        let verdicts: Vec<_> = report
            .findings
            .iter()
            .map(|it| (it.name.clone(), it.verdict, it.witness.is_some()))
            .collect();
        (verdicts, report.endings.iter().map(|it| it.lines.clone()).collect::<BTreeSet<_>>())
    };
    assert_eq!(outcome(&plain), outcome(&reduced), "plain, and reduced:\n{}", run.text());
    Some((plain.states, reduced.states))
}

/// Without the properties that are listed apart, whose short search does not end.
fn with_one_search(mut run: Run) -> Run {
    if run.plan().properties.is_empty() {
        let has_rules = run.cluster().frameworks.iter().any(|it| it.rules.is_some());
        let own = if has_rules { Property::OF_SCHEDULER } else { Property::OF_MESOS };
        run.set_plan(Plan { properties: own.to_vec(), ..run.plan().clone() });
    }
    run
}

/// One that is too big to finish under its faults is compared under none.
#[test]
fn reductions_change_no_verdict_in_the_gallery() {
    let most = if crate::is_thorough() { 1_000_000 } else { 1_500 };
    let mut left_out = Vec::new();
    for (path, text) in files_under("web/scenarios") {
        let mut run = with_one_search(at_first_accept(Run::open(&text).unwrap()));
        if compare(&run, most).is_none() {
            let faults = vec![Allowance { count: 0, kinds: Vec::new() }];
            run.set_plan(Plan { faults, ..run.plan().clone() });
            println!("compared under no fault: {}", path.display());
            left_out.extend(compare(&run, most).is_none().then_some(path));
        }
    }
    assert!(left_out.len() <= if crate::is_thorough() { 4 } else { 25 }, "{left_out:#?}");
}

#[test]
fn reductions_change_no_verdict_on_random_schedulers() {
    let (wanted, most) = if crate::is_thorough() { (2_000, 30_000) } else { (40, 3_000) };
    let runs = (0..4 * wanted).map(|seed| {
        let text = scheduler(seed as u64);
        Run::open(&text).unwrap_or_else(|errors| panic!("{errors:?}\n{text}"))
    });
    let sizes: Vec<_> = runs.filter_map(|run| compare(&run, most)).take(wanted).collect();
    let (plain, reduced) = sizes.iter().fold((0, 0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
    println!("{} schedulers: {plain} states, and {reduced} with reductions", sizes.len());
    assert_eq!(sizes.len(), wanted);
    assert!(reduced < plain * 3 / 4, "{reduced} of {plain} states");
}

#[test]
fn any_number_of_threads_gives_the_same_report() {
    for name in ["strategies/deadline-and-sweep", "checks/three-nodes", "checks/endings"] {
        let path = crate::repository(&format!("web/scenarios/{name}.offerlab"));
        let run = Run::open(&std::fs::read_to_string(path).unwrap()).unwrap();
        let with =
            |threads| report(&run, Options { threads, most_states: 10_000, ..Options::default() });
        let alone = with(1);
        assert!(alone.findings.iter().any(|it| it.witness.is_some()) || !alone.endings.is_empty());
        assert_eq!(alone, with(2), "{name}");
        assert_eq!(alone, with(7), "{name}");
    }
}

#[test]
fn agents_that_are_alike_cost_fewer_states_than_agents_that_are_not() {
    let states = |disks: [u32; 3]| {
        let agents = (1..).zip(disks).map(|(at, disk)| format!("agent a{at} cpus:1;disk:{disk}\n"));
        let text = format!(
            "offerlab 1\n{}framework db role db\nrules db\ngoal running\ninstances 3\nstate New\nstate Up\n\
             in New on offer has cpus:1\naccept refuse 1h\nlaunch t$instance cpus:1\ngoto Up\n\
             on offer\ndecline refuse 1h\nend\ncheck scheduler\ncheck faults 0\n",
            agents.collect::<String>()
        );
        let report = report(&Run::open(&text).unwrap(), Options::default());
        assert_eq!(report.verdict, Verdict::Holds);
        report.states
    };
    let (alike, unlike) = (states([1, 1, 1]), states([1, 2, 3]));
    assert!(3 * alike < unlike, "{alike} and {unlike} states");
}

#[test]
fn a_condition_of_ones_own_leaves_the_reductions_on() {
    let path = crate::repository("web/scenarios/strategies/confirm-each-step.offerlab");
    let text = std::fs::read_to_string(path).unwrap()
        + "check not-stuck\ncheck never task web1 runs and shop in Wanting\ncheck faults 1 of task\n";
    let (plain, reduced) = compare(&Run::open(&text).unwrap(), usize::MAX).unwrap();
    assert!(2 * reduced < plain, "{reduced} of {plain} states");
}

#[test]
fn the_first_round_is_the_run_that_playing_gives() {
    let path = crate::repository("web/scenarios/checks/three-nodes-repaired.offerlab");
    let text = std::fs::read_to_string(path).unwrap();
    let run = Run::open(&text.replace("check scheduler", "check never task node3-3 runs")).unwrap();
    let problem = Problem::new(&run, Question::of(&run).0).unwrap();
    let mut search = Search::new(&run, problem, Options::default());
    while search.found().is_empty() && search.advance(1) {}
    assert_eq!((search.found().len(), search.rounds()), (1, 0));
}

#[test]
fn the_answers_about_operations_on_two_agents_come_in_either_order() {
    for (names, first) in [(["a1", "a2"], "r1"), (["a1", "a2"], "r2"), (["a3", "a2"], "r2")] {
        let agents = names.map(|name| format!("agent {name} cpus:1\n")).concat();
        let text = format!(
            "offerlab 1\n{agents}framework f role r principal p\nrules f\ngoal running\n\
             acknowledge by rule\nstate New\nstate One\nstate Two deadline 10s\nstate Asked\n\
             state Good\nstate Bad\n\
             in New on offer has cpus:1\naccept refuse 1h\nreserve r1 cpus:1\ngoto One\n\
             in One on offer has cpus:1\naccept refuse 1h\nreserve r2 cpus:1\ngoto Two\n\
             in Two on deadline\nreconcile operations\ngoto Asked\n\
             in Asked on operation {first}\ngoto Bad\nin Asked on operation *\ngoto Good\n\
             on offer\ndecline refuse 1h\nend\ncheck no-extra-task\ncheck never f in Bad\ncheck faults 0\n"
        );
        let report = report(&Run::open(&text).unwrap(), Options::default());
        assert_eq!(report.findings[1].verdict, Verdict::Violated, "{text}");
    }
}
