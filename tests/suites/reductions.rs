//! Neither the reductions nor the number of threads change what a search finds.

use std::collections::BTreeSet;

use offerlab_check::{Checker, Options, Problem, Question, Report, Search, Verdict};
use offerlab_model::World;
use offerlab_scenario::Run;
use offerlab_scenario::plan::{Allowance, Plan, Property};

use crate::generate::scheduler;
use crate::scenarios::files_under;
use crate::search::at_first_accept;

fn report(run: &Run, options: Options) -> Report {
    Checker::new(run.clone(), options).unwrap().finish()
}

/// The database of one node, under these faults.
fn database(faults: &str) -> Run {
    let path = crate::repository("tests/scale/db-1-node-2-faults.offerlab");
    let text = std::fs::read_to_string(path).unwrap();
    Run::open(&text.replace("faults 2", &format!("faults {faults}"))).unwrap()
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

/// What a scheduler or a property could tell of a world, whatever its agents are called.
fn outline(world: &World) -> String {
    let books = world.master().books.as_ref();
    let agents = world.agents().map(|agent| {
        let own = agent.memory.as_ref().map(|it| {
            let tasks: Vec<_> = it.workload.tasks().map(|it| (it.task.key, it.state)).collect();
            (&it.own, it.registered, tasks, it.workload.streams.len())
        });
        let booked = books.and_then(|books| books.agents.get(&agent.config.name)).map(|it| {
            let tasks: Vec<_> = it.tasks.iter().map(|(key, it)| (key, it.state)).collect();
            let named = it.operations.values().filter(|it| it.submission.operation.has_id);
            let named = named.map(|it| (it.submission.operation.name, it.latest.state.as_str()));
            (&it.total, it.available(), it.connected, tasks, named.collect::<BTreeSet<_>>())
        });
        format!("{own:?} {booked:?}")
    });
    let schedulers = world.schedulers().map(|scheduler| {
        let instances = scheduler.rules.iter().flat_map(|it| &it.instances);
        let instances: Vec<_> = instances.map(|it| (it.state, &it.values)).collect();
        format!("{:?} {instances:?} {}", scheduler.connection, scheduler.offers.len())
    });
    let mut lines: Vec<_> = agents.chain(schedulers).collect();
    lines.sort();
    lines.join("\n")
}

/// A verdict is one bit, and can be right by luck. Returns whether the plain search ended in time.
fn compare_quiet_states(run: &Run, most_states: usize) -> bool {
    let mut run = run.clone();
    run.go_to_search_start();
    let problem = Problem::new(&run, Question::of(&run).0).unwrap();
    let quiet = |reductions| {
        let most_bytes = most_states.saturating_mul(1_000);
        let options = Options { reductions, most_bytes, ..Options::default() };
        let mut search = Search::new(&run, problem.clone(), options);
        while search.advance(1_000) && search.states() <= most_states {}
        let outlines = search.quiet_worlds().map(|world| outline(&world));
        search.is_exhausted().then(|| outlines.collect::<BTreeSet<_>>())
    };
    let Some(plain) = quiet(false) else { return false };
    let reduced = quiet(true).unwrap();
    let odd = plain.symmetric_difference(&reduced).next();
    let counts = (plain.len(), reduced.len());
    assert!(odd.is_none(), "{counts:?} quiet states, as in\n{}\n{}", odd.unwrap(), run.text());
    true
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
fn reductions_skip_no_quiet_state_of_random_schedulers() {
    let (wanted, most) = if crate::is_thorough() { (300, 100_000) } else { (20, 3_000) };
    let runs = (1_000_000..).take(4 * wanted).map(|seed| Run::open(&scheduler(seed)).unwrap());
    assert_eq!(runs.filter(|run| compare_quiet_states(run, most)).take(wanted).count(), wanted);
}

#[test]
fn reductions_skip_no_quiet_state_of_a_database() {
    let thorough = ["1", "2 of lost", "2 of disk", "2 of timer", "2 of restart"];
    for faults in if crate::is_thorough() { &thorough[..] } else { &["1 of late, link"] } {
        assert!(compare_quiet_states(&database(faults), 5_000_000), "{faults}");
    }
}

#[test]
fn a_master_that_aborts_loses_the_mail_that_could_have_been_hurried() {
    let text = "offerlab 1\nagent a1 cpus:2\nframework f role r principal p\nrules f\ngoal running\n\
        state New\nstate One\nstate Two\n\
        in New on offer has cpus:2\naccept refuse 0s\nlaunch t cpus:1\ngoto One\n\
        in One on offer\naccept refuse 1h\nreserve r cpus:0\ngoto Two\n\
        on offer\ndecline refuse 1h\nend\ncheck not-stuck\ncheck faults 0\n";
    let run = Run::open(text).unwrap();
    assert_eq!(report(&run, Options::default()).verdict, Verdict::Violated);
    assert!(compare_quiet_states(&run, usize::MAX));
}

#[test]
fn reductions_change_nothing_in_the_cases_at_their_edges() {
    let files = files_under("tests/suites/reductions");
    assert!(files.len() >= 3);
    for (_, text) in files {
        let run = Run::open(&text).unwrap();
        assert!(compare(&run, usize::MAX).is_some() && compare_quiet_states(&run, usize::MAX));
    }
}

#[test]
fn the_size_of_a_slice_changes_no_report() {
    let run = database("1 of late, link");
    let mut checker = Checker::new(run.clone(), Options::default()).unwrap();
    while checker.advance(7) {}
    assert_eq!(checker.report(), report(&run, Options::default()));
}

#[test]
fn statuses_that_nobody_asked_for_cost_few_states() {
    let path = crate::repository("web/scenarios/checks/three-nodes-repaired.offerlab");
    let text = std::fs::read_to_string(path).unwrap().replace("check faults 1", "check faults 0");
    let states = |text: &str| report(&Run::open(text).unwrap(), Options::default()).states;
    let (few, many) = (states(&text), states(&(text.clone() + "check applied-once\n")));
    assert!(5 * few < many, "{few} and {many} states");
}

#[test]
fn a_search_that_is_short_of_memory_forgets_steps_and_finds_the_same() {
    let run = database("1 of link");
    let whole = report(&run, Options::default());
    let sizes = (1..).map(|it| it * 100_000);
    let mut reports =
        sizes.map(|most_bytes| report(&run, Options { most_bytes, ..Options::default() }));
    assert_eq!(reports.find(|it| it.round.is_none()), Some(whole));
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
