//! The budget covers the fault menus: each entry is a repair, or a fault of exactly one kind.

use std::collections::{BTreeMap, BTreeSet};

use offerlab_check::{Move, Node, Problem};
use offerlab_scenario::plan::FaultKind;

use super::open;

/// It passes through the states in which the menus differ.
const TOUR: &str = "offerlab 1
agent a1 cpus:4;mem:8192
provider p1 on a1 disk:1024
framework shop role shop principal ops partition-aware checkpoint
framework tool role tool v0-driver suppressed tool
design versions=failure-counter
CHECKS
hold launches
settle
p1 hold next operation
shop accept o1
  reserve r1 cpus:1
  reserve r2 disk@p1:256
  launch web cpus:1;mem:64;disk@p1:256
settle
p1 finish operation r2
a1 continue launch web
a1 continue launch web
settle
shop accept o2
  reserve r3 disk@p1:256
settle
p1 publish blindly
p1 start reconciling
p1 disconnect
tool lose master
a1 break volumes
a1 partition
a1 crash
master crash
";

#[derive(Default)]
struct Survey {
    /// Actions, as they print for debugging.
    in_menus: BTreeSet<String>,
    free: BTreeSet<String>,
    kinds: BTreeMap<String, BTreeSet<FaultKind>>,
}

impl Survey {
    fn take(&mut self, allowed: FaultKind) {
        let line = format!("check faults 1 of {}", allowed.as_str());
        let mut run = open(&TOUR.replace("CHECKS", &line));
        for position in 0..=run.position() {
            run.go_to(0, position);
            let problem = Problem::new(&run, Vec::new()).unwrap();
            let node = Node::start(&run, &problem);
            for actor in node.world.actors() {
                let menu = [node.world.disturbances(actor), node.world.resizes(actor)].concat();
                self.in_menus.extend(menu.iter().map(|action| format!("{action:?}")));
            }
            for one in node.moves(&problem) {
                let action = format!("{:?}", one.action);
                if one.is_fault {
                    let later = node.after(&problem, &one).unwrap().moves(&problem);
                    let broken = one.action.endangers().and_then(|(c, _)| node.world.break_of(c));
                    let is_paid_for =
                        |next: &Move| !next.is_fault || Some(&next.action) == broken.as_ref();
                    assert!(later.iter().all(is_paid_for), "{action} costs nothing");
                    self.kinds.entry(action).or_default().insert(allowed);
                } else {
                    self.free.insert(action);
                }
            }
        }
    }
}

#[test]
fn every_kind_has_a_fault_and_every_fault_has_one_kind() {
    let mut survey = Survey::default();
    FaultKind::ALL.iter().for_each(|&kind| survey.take(kind));
    let Survey { in_menus, free, kinds } = survey;
    let reached: BTreeSet<_> = kinds.values().flatten().copied().collect();
    assert_eq!(Vec::from_iter(reached), FaultKind::ALL);
    for (action, kinds) in &kinds {
        assert_eq!(kinds.len(), 1, "{action}: {kinds:?}");
    }
    let is_left_out = |action: &&String| !kinds.contains_key(*action) && !free.contains(*action);
    assert_eq!(Vec::from_iter(in_menus.iter().filter(is_left_out)), [""; 0]);
    assert!(in_menus.len() >= 50, "the tour has lost its way: {in_menus:#?}");
}

#[test]
fn the_manual_names_every_kind() {
    let manual = std::fs::read_to_string(crate::repository("docs/checking.md")).unwrap();
    for kind in FaultKind::ALL {
        assert!(manual.contains(&format!("| `{}` |", kind.as_str())), "{kind:?}");
    }
}
