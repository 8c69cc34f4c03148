//! The search against slower ways to the same answers.

use std::collections::HashMap;

use offerlab_check::{Checker, Node, Options, Problem, Question, Search, Shape, Verdict};
use offerlab_scenario::plan::{Allowance, FaultKind, Plan, Property};
use offerlab_scenario::{Run, parse_condition};
use offerlab_tests::baseline;

use crate::scenarios::files_under;

/// As the search: how many more retries a scheduler may take to recover.
const SPARE_RETRIES: usize = 2;

fn open(name: &str) -> Run {
    let path = crate::repository(&format!("web/scenarios/{name}.offerlab"));
    Run::open(&std::fs::read_to_string(path).unwrap()).unwrap()
}

/// Every property that applies, under one fault of these kinds.
fn asking_all(mut run: Run, kinds: &[FaultKind]) -> (Run, Problem) {
    let faults = vec![Allowance { count: 1, kinds: kinds.to_vec() }];
    let claims = run.plan().claims.clone();
    run.set_plan(Plan {
        properties: Property::ALL.to_vec(),
        faults,
        claims,
        retries: Some(1),
        endings: false,
    });
    let problem = Problem::new(&run, Question::of(&run).0).unwrap();
    (run, problem)
}

/// `None` if there are more than `most` states.
fn exhaust(run: &Run, problem: &Problem, most: usize) -> Option<Search> {
    let options = Options { reductions: false, most_bytes: usize::MAX, ..Options::default() };
    let mut search = Search::new(run, problem.clone(), options);
    while search.advance(200) && search.states() <= most {}
    search.is_exhausted().then_some(search)
}

fn answered(search: &Search, keep: impl Fn(Question) -> bool) -> Vec<Question> {
    let is_found =
        |question: &Question| search.found().iter().any(|found| found.question == *question);
    search.problem().questions.iter().copied().filter(is_found).filter(|&q| keep(q)).collect()
}

/// Just after the first ACCEPT, where a scripted run has the most ahead of it.
pub(crate) fn at_first_accept(mut run: Run) -> Run {
    let is_accept = |step: &str| step.split_whitespace().nth(1) == Some("accept");
    let mut moments = run.branches()[0].moments().iter();
    let at =
        moments.position(|moment| moment.step.as_ref().is_some_and(|s| is_accept(&s.to_string())));
    run.go_to(0, at.unwrap_or(run.position()));
    run
}

fn assert_agrees_with_stateright(name: &str, run: &Run, problem: &Problem) {
    let search = exhaust(run, problem, 3_000_000).unwrap_or_else(|| panic!("{name} is too big"));
    let answered = answered(&search, |question| baseline::is_of_one_state(problem, question));
    assert_eq!(
        baseline::Census { states: search.states(), answered },
        baseline::census(run, problem, 1),
        "{name}"
    );
}

#[test]
fn each_kind_of_fault_gives_the_graph_that_stateright_finds() {
    let cluster = "offerlab 1\nagent a1 cpus:2\nprovider p1 on a1 disk:100\nframework shop role shop checkpoint\nsettle\n";
    let calls =
        ["reserve r1 disk@p1:50\nlaunch web cpus:1;disk@p1:50 from r1", "reserve r1 cpus:1"];
    for &kind in FaultKind::ALL {
        let calls = if crate::is_thorough() || matches!(kind, FaultKind::Disk) {
            &calls[..]
        } else {
            &calls[..1]
        };
        for call in calls {
            let run = Run::open(&format!(
                "{cluster}shop accept o1 refuse 1h\n{call}\ndeliver shop -> master\n"
            ))
            .unwrap();
            let (run, problem) = asking_all(run, &[kind]);
            assert_agrees_with_stateright(&format!("{kind:?}: {call}"), &run, &problem);
        }
    }
}

#[test]
fn rules_give_the_graph_that_stateright_finds() {
    let mut cases = vec![
        ("strategies/never-reserve", &[][..]),
        ("strategies/wait-for-offer", &[FaultKind::Lost]),
    ];
    if crate::is_thorough() {
        cases.extend(
            ["wait-for-offer", "ask-for-feedback"]
                .map(|name| (&*format!("strategies/{name}").leak(), &[][..])),
        );
        cases.push(("checks/agent-abort", &[FaultKind::Provider, FaultKind::Capacity]));
    }
    for (name, kinds) in cases {
        let (run, problem) = asking_all(open(name), kinds);
        assert_agrees_with_stateright(name, &run, &problem);
    }
}

#[test]
fn conditions_give_the_graph_that_stateright_finds() {
    for claim in [
        "possible task web1 heard TASK_RUNNING and not shop suppressed",
        "never ever lost shop -> master ACCEPT and quiet",
        "always not in-flight master -> a1 LAUNCH or shop in Idle",
    ] {
        let text = format!("{}check {claim}\n", open("strategies/never-reserve").text());
        let (run, problem) =
            asking_all(Run::open(&text).unwrap(), &[FaultKind::Lost, FaultKind::Task]);
        assert_agrees_with_stateright(claim, &run, &problem);
    }
}

/// The whole graph, with its fault-free edges.
struct Graph {
    nodes: Vec<Node>,
    /// From the start, for those within the bounds.
    depths: Vec<Option<usize>>,
    free_parents: Vec<Vec<usize>>,
}

impl Graph {
    fn of(run: &Run, problem: &Problem) -> Self {
        let start = Node::start(run, problem);
        let mut ids = HashMap::from([(start.clone(), 0)]);
        let (mut nodes, mut free_parents, mut children) =
            (vec![start], vec![Vec::new()], Vec::new());
        while let Some(node) = nodes.get(children.len()).cloned() {
            let (from, mut own) = (children.len(), Vec::new());
            for chosen in node.moves(problem) {
                let next = node.after(problem, &chosen).unwrap();
                if next.retries()
                    <= problem.retries + if chosen.is_fault { 0 } else { SPARE_RETRIES }
                {
                    let to = *ids.entry(next).or_insert_with_key(|next| {
                        nodes.push(next.clone());
                        free_parents.push(Vec::new());
                        nodes.len() - 1
                    });
                    own.push(to);
                    free_parents[to].extend((!chosen.is_fault).then_some(from));
                }
            }
            children.push(own);
        }
        let (mut depths, mut queue) =
            (vec![None; nodes.len()], std::collections::VecDeque::from([(0, 0)]));
        while let Some((id, depth)) = queue.pop_front() {
            if depths[id].is_none() && nodes[id].retries() <= problem.retries {
                depths[id] = Some(depth);
                queue.extend(children[id].iter().map(|&child| (child, depth + 1)));
            }
        }
        Self { nodes, depths, free_parents }
    }

    fn can_reach(&self, problem: &Problem, target: Question) -> Vec<bool> {
        let mut can = vec![false; self.nodes.len()];
        let mut pending: Vec<_> = (0..can.len())
            .filter(|&id| {
                self.nodes[id].hits & target.bit() != 0
                    && (!problem.needs_quiet(target)
                        || self.nodes[id].world.busy_links().is_empty())
            })
            .collect();
        while let Some(id) = pending.pop() {
            if !std::mem::replace(&mut can[id], true) {
                pending.extend(&self.free_parents[id]);
            }
        }
        can
    }
}

#[test]
fn a_hang_is_what_a_backward_search_says_and_as_near() {
    let (mut hangs, mut recoveries) = (0, 0);
    let mut cases = vec![
        ("never-reserve", FaultKind::Lost),
        ("never-reserve", FaultKind::Task),
        ("ask-for-feedback", FaultKind::Lost),
        ("confirm-each-step", FaultKind::Task),
    ];
    if crate::is_thorough() {
        cases.extend([
            ("wait-for-offer", FaultKind::Restart),
            ("confirm-each-step", FaultKind::Lost),
        ]);
    }
    for (name, kind) in cases {
        let (run, mut problem) = asking_all(open(&format!("strategies/{name}")), &[kind]);
        let questions =
            problem.questions.iter().copied().filter(|&q| problem.shape(q) == Shape::Recovery);
        problem = Problem::new(&run, questions.collect()).unwrap();
        let (graph, search) =
            (Graph::of(&run, &problem), exhaust(&run, &problem, usize::MAX).unwrap());

        for &question in &problem.questions {
            let can = graph.can_reach(&problem, question);

            let nearest =
                (0..can.len()).filter(|&id| !can[id]).filter_map(|id| graph.depths[id]).min();
            let found = search.found().iter().find(|found| found.question == question);
            assert_eq!(
                found.map(|found| found.actions.len()),
                nearest,
                "{name}, {kind:?}: {question:?}"
            );
            *(if nearest.is_some() { &mut hangs } else { &mut recoveries }) += 1;
        }
    }
    assert!(hangs >= 2 && recoveries >= 2, "{hangs} hangs and {recoveries} recoveries");
}

#[test]
fn every_counterexample_replays_through_the_ordinary_engine() {
    let mut told = 0;
    for (path, text) in files_under("web/scenarios") {
        let run = at_first_accept(Run::open(&text).unwrap());
        let options = Options { most_states: crate::cases(400) as usize, ..Options::default() };
        let mut checker = Checker::new(run.clone(), options).unwrap();
        while checker.advance(100) {}
        for finding in checker.report().findings {
            let is_question = finding.name.starts_with("possible");
            if finding.verdict == if is_question { Verdict::Holds } else { Verdict::Violated } {
                let witness = finding
                    .witness
                    .unwrap_or_else(|| panic!("{}: {}", path.display(), finding.name));
                let replayed = Run::open(&witness.text).unwrap();
                assert_eq!(replayed.problems().count(), 0, "{}", witness.text);
                assert!(replayed.position() >= witness.step && witness.step >= run.position());
                if finding.name == Property::NoAgentAbort.as_str() {
                    let aborts = |agent| {
                        parse_condition(&format!("{agent} aborted"), run.cluster()).unwrap()
                    };
                    assert!(
                        run.cluster()
                            .agents
                            .iter()
                            .any(|a| aborts(a.name).holds(replayed.history()))
                    );
                }
                told += 1;
            }
        }
    }
    assert!(told > 100, "only {told} counterexamples");
}

#[test]
fn a_search_that_runs_out_of_memory_does_not_say_holds() {
    let options = Options { most_bytes: 200_000, ..Options::default() };
    let report = Checker::new(open("strategies/confirm-each-step"), options).unwrap().finish();
    assert_eq!(report.verdict, Verdict::Unfinished);
    assert!(report.findings[0].summary.contains("out of memory"), "{}", report.findings[0].summary);
}

#[test]
fn a_message_dropped_by_hand_also_ends_in_a_broken_connection() {
    let text = open("strategies/confirm-each-step").text();
    let cluster = &text[..text.find("\nend\n").unwrap()];
    let text =
        format!("{cluster}\nend\ncheck not-stuck\ncheck faults 0\ndrop master -> shop OFFER\n");
    let report = Checker::new(Run::open(&text).unwrap(), Options::default()).unwrap().finish();
    assert_eq!(report.verdict, Verdict::Holds);
}

#[test]
fn a_check_that_could_not_fail_is_refused() {
    let run = Run::open("offerlab 1\nagent a1 cpus:1\nframework shop role shop\ncheck scheduler\n");
    let refusal = Checker::new(run.unwrap(), Options::default()).err();
    assert_eq!(refusal, Some(offerlab_check::Unsearchable::NoRules));
}
