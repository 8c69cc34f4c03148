//! An exported call names its offers `o1`, `o2` and so on. Its run brings about those very offers.

use std::collections::BTreeSet;

use offerlab_model::{Millis, Operation, OperationKind, TaskInfo};
use offerlab_resources::{Name, Resource, Scalar, Value};
use offerlab_scenario::{CallSpec, Step, Subject, TaskVerb, UNKNOWN_OFFER};

use super::Staged;
use crate::import::plan::Sending;
use crate::v1::read::spec;

/// Each number that is passed over costs the run a DECLINE.
const HIGHEST_NUMBER: u32 = 200;
/// The least that the master offers by itself.
const PLACEHOLDER_MEM: u64 = 32;
const AT_ONCE: Option<Millis> = Some(Millis(0));

fn number(offer: &str) -> Option<u32> {
    offer.strip_prefix('o')?.parse().ok().filter(|number| format!("o{number}") == offer)
}

impl Staged {
    /// For a call whose offers the paste lacks. The framework holds one offer, of all of the agent.
    ///
    /// Returns what the call is to name, or `None` if those offers cannot be had.
    pub(super) fn renumber(
        &mut self,
        framework: Name,
        agent: Name,
        sending: &Sending,
    ) -> Option<Vec<Name>> {
        sending.missing_offer.as_ref()?;
        let mut issued = sending.offer_ids.iter().filter(|id| **id != UNKNOWN_OFFER);
        let wanted: BTreeSet<_> = issued.clone().map(|id| number(id)).collect::<Option<_>>()?;
        let [held] = self.held(framework, &[agent])[..] else { return None };
        // To be split, the offer must first be used.
        let lowest = number(&held)? + u32::from(wanted.len() > 1);
        if *wanted.first()? < lowest
            || *wanted.last()? > HIGHEST_NUMBER
            || self.run.cluster().agents.len() > 1
        {
            return None;
        }
        let placeholders: Vec<_> = (1..wanted.len()).map(placeholder).collect();
        if let Some(first) = placeholders.first() {
            let kind = OperationKind::Launch(placeholders.clone());
            let operations = vec![spec(&Operation { name: first.id, has_id: false, kind })];
            self.has_own_calls = true;
            self.call(
                framework,
                CallSpec::Accept { offers: vec![held], refuse: AT_ONCE, operations },
            );
        }
        let mut placeholders = placeholders.into_iter();
        for number in wanted {
            self.pass_offers(framework, agent, number);
            if let Some(task) = placeholders.next() {
                let task = Subject { name: task.id, framework: None };
                self.play(&Step::Task { agent, verb: TaskVerb::Finish, task });
            }
        }
        let held = self.held(framework, &[agent]);
        let has_all = issued.all(|id| held.contains(id));
        // Whatever the numbers came to be, a call with a bad offer must stay one.
        Some(if has_all { sending.offer_ids.clone() } else { held })
            .filter(|_| has_all || sending.bad_offers.is_none())
    }

    /// Declines the latest offer until it has this number.
    fn pass_offers(&mut self, framework: Name, agent: Name, wanted: u32) {
        for _ in 0..wanted {
            let latest = self.held(framework, &[agent]).into_iter().max_by_key(|it| number(it));
            let Some(latest) = latest.filter(|it| number(it) < Some(wanted)) else { return };
            self.has_own_calls = true;
            self.call(framework, CallSpec::Decline { offers: vec![latest], refuse: AT_ONCE });
        }
    }
}

/// A task that keeps a part of the agent out of the earlier offers.
fn placeholder(number: usize) -> TaskInfo {
    let mem = Resource::new(Name::new("mem"), Value::Scalar(Scalar::whole(PLACEHOLDER_MEM)));
    let id = Name::new(&format!("placeholder{number}"));
    TaskInfo { id, resources: vec![mem], agent: None, executor: None, defect: None }
}
