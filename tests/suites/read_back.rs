//! A run takes no step that its own link could not bring back.

use offerlab_model::Millis;
use offerlab_scenario::{CallSpec, OperationBody, OperationSpec, Run, Selection, Step, TaskSpec};
use offerlab_scenario::{check_actor_name, check_labels, check_name, check_role};
use proptest::prelude::*;

fn offered() -> Run {
    Run::open("offerlab 1\nagent a1 cpus:4\nframework shop role shop\nsettle\n").unwrap()
}

fn launch(names: &[&str]) -> Step {
    let resources = offerlab_resources::notation::parse("cpus:1").unwrap();
    let resources = Selection { resources, from: Vec::new() };
    let task = |&name: &&str| TaskSpec {
        id: name.into(),
        resources: resources.clone(),
        agent: None,
        executor: None,
        defect: None,
    };
    let body = OperationBody::Launch(names.iter().map(task).collect());
    let operations = vec![OperationSpec { name: "unwritten".into(), has_id: false, body }];
    let call = CallSpec::Accept { offers: vec!["o1".into()], refuse: None, operations };
    Step::Call { framework: "shop".into(), call }
}

proptest! {
    #![proptest_config(ProptestConfig { failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_name_is_taken_just_if_it_reads_back(name in "(?s).{0,4}|[-#>,:% a]{0,4}|[a €]{190,260}") {
        let mut run = offered();
        let taken = run.act(&launch(&[&name]));
        prop_assert_eq!(check_name(&name).is_ok(), taken.is_ok(), "{:?}", taken);
        let again = Run::open(&run.text()).unwrap();
        prop_assert_eq!(&again.now().step, &run.now().step);
    }
}

#[test]
fn a_step_that_would_not_read_back_is_refused_and_changes_nothing() {
    for (step, why) in [
        (launch(&[&"a".repeat(1001)]), "limited to 1000 bytes"),
        (launch(&[]), "is empty"),
        (Step::Wait(Millis(u64::MAX / 2)), "limit"),
    ] {
        let mut run = offered();
        assert!(run.check_writable(&step).is_err());
        let message = run.act(&step).unwrap_err().message;
        assert!(
            message.starts_with("this cannot be written") && message.contains(why),
            "{message}"
        );
        assert_eq!(run.text(), offered().text());
    }
}

#[test]
fn roles_labels_and_actors_have_rules_of_their_own() {
    assert_eq!(check_role("eng/web"), Ok(()));
    assert!(check_role(&["a"; 33].join("/")).unwrap_err().contains("32 levels"));
    assert!(check_role("").is_err());
    assert_eq!(check_labels(&[("a,b", "c=d e"), ("empty", "")]), Ok(()));
    assert!(check_labels(&[("k", &"v".repeat(1001))]).is_err());
    assert!(check_labels(&[("k", "v"); 100]).is_err());
    let run = offered();
    for (name, is_free) in
        [("a2", true), ("🐘", true), ("a1", false), ("wait", false), ("b ", false)]
    {
        assert_eq!(check_actor_name(name, run.cluster()).is_ok(), is_free, "{name}");
    }
}
