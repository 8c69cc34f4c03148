//! Names and the order of declarations decide no verdict.

use offerlab_check::{Checker, Options, Verdict};
use offerlab_scenario::Run;
use proptest::prelude::*;

use super::{assert_tells, counterexample, open};

/// It takes the first offer with enough cpus, and looks at the disk only if `wanted` names some.
fn rules(framework: &str, wanted: &str, cpus: u32) -> String {
    format!(
        "rules {framework}
  goal running
  state New
  state Up
  in New on offer has {wanted}
    accept refuse 1h
      launch node cpus:{cpus};disk:1024
    goto Up
  on offer
    decline refuse 1h
end
"
    )
}

#[derive(Clone, Debug)]
struct Case {
    /// The cpus and the disk of each agent.
    agents: Vec<(u32, u32)>,
    /// For each framework, whether it looks at the disk, and the cpus of its task.
    frameworks: Vec<(bool, u32)>,
    shares_role: bool,
    /// Whether the allocator has yet to run when the search starts.
    is_offline: bool,
}

impl Case {
    /// `names` has the agents' and then the frameworks'.
    fn text(&self, names: &[&str], is_reversed: bool) -> String {
        let (agents, frameworks) = names.split_at(self.agents.len());
        let mut blocks = Vec::new();
        for (name, (cpus, disk)) in agents.iter().zip(&self.agents) {
            blocks.push(format!("agent {name} cpus:{cpus};disk:{disk}\n"));
        }
        for (name, &(is_careful, cpus)) in frameworks.iter().zip(&self.frameworks) {
            let wanted = format!("cpus:{cpus}{}", if is_careful { ";disk:1024" } else { "" });
            let role = if self.shares_role { "all" } else { name };
            let offline = if self.is_offline { " offline" } else { "" };
            let rules = rules(name, &wanted, cpus);
            blocks.push(format!("framework {name} role {role}{offline}\n{rules}"));
        }
        if is_reversed {
            blocks.reverse();
        }
        let first = frameworks[0];
        format!(
            "offerlab 1\n{}check not-stuck\ncheck eventually task node of {first} runs\ncheck faults 0\n",
            blocks.concat()
        )
    }
}

fn report(text: &str) -> offerlab_check::Report {
    Checker::new(open(text), Options::default()).unwrap().finish()
}

fn verdicts(text: &str) -> Vec<Verdict> {
    report(text).findings.iter().map(|finding| finding.verdict).collect()
}

fn case() -> impl Strategy<Value = Case> {
    let agent = (1..3u32, prop::sample::select(&[100, 2048][..]));
    let frameworks = prop::collection::vec((any::<bool>(), 1..3u32), 1..3);
    (prop::collection::vec(agent, 1..3), frameworks, any::<bool>(), any::<bool>()).prop_map(
        |(agents, frameworks, shares_role, is_offline)| Case {
            agents,
            frameworks,
            shares_role,
            is_offline,
        },
    )
}

const NAMES: [&str; 4] = ["a", "b", "y", "z"];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: crate::cases(24) as u32,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn renaming_or_reordering_actors_changes_no_verdict(
        case in case(),
        names in Just(NAMES.to_vec()).prop_shuffle(),
        is_reversed in any::<bool>(),
    ) {
        let usual = verdicts(&case.text(&NAMES, false));
        prop_assert!(!usual.contains(&Verdict::Unfinished));
        prop_assert_eq!(&usual, &verdicts(&case.text(&names, is_reversed)));
        prop_assert_eq!(&usual, &verdicts(&case.text(&["z", "y", "b", "a"], true)));
    }
}

#[test]
fn a_small_agent_can_be_offered_first_whatever_its_name() {
    for (is_offline, step) in [(true, "allocate b"), (false, "allocate b instead")] {
        let text = |is_careful| {
            let (agents, frameworks) = (vec![(2, 2048), (2, 100)], vec![(is_careful, 1)]);
            Case { agents, frameworks, shares_role: false, is_offline }.text(&NAMES, false)
        };
        assert_tells(counterexample(&report(&text(false))), &[step], "task node TASK_ERROR");
        assert_eq!(verdicts(&text(true)), [Verdict::Holds; 2]);
    }
}

#[test]
fn either_framework_can_win_a_tie() {
    for shares_role in [false, true] {
        let (agents, frameworks) = (vec![(1, 2048)], vec![(true, 1); 2]);
        let text = Case { agents, frameworks, shares_role, is_offline: false }.text(&NAMES, false);
        let witness = report(&text).findings[1].witness.clone().unwrap();
        assert_tells(&witness, &["allocate a to y instead"], "task node of y runs");
    }
}

#[test]
fn a_step_cannot_serve_a_framework_out_of_turn() {
    let cluster =
        "offerlab 1\nagent a1 cpus:1\nagent a2 cpus:1\nframework x role x\nframework y role y";
    let problems = |last: &str| {
        let text = format!("{cluster}\nhold allocation\nallocate a2 to y instead\n{last}\n");
        Run::open(&text).unwrap().problems().count()
    };
    assert_eq!(problems("allocate a1 to x"), 0);
    assert_eq!(problems("allocate a1 to y"), 1);
    assert_eq!(problems("allocate a2"), 1);
}
