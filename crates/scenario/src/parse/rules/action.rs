//! The lines under a rule.

use offerlab_model::rules::{Act, Footing, OFFER, RESERVATION, Rule, Trigger};
use offerlab_model::spec::{Defaults, OperationSpec, Unexpandable};
use offerlab_resources::{Name, Resource, Resources, Scalar, Value};

use super::{Block, RULE_STARTS};
use crate::parse::operation::VERBS;
use crate::parse::words::{Parsed, Words};

const ACTIONS: &[&str] = &[
    "accept",
    "release",
    "decline",
    "suppress",
    "revive",
    "unsuppress",
    "subscribe",
    "teardown",
    "reconcile tasks",
    "reconcile task",
    "reconcile operations",
    "reconcile operation",
    "kill",
    "acknowledge",
    "new",
    "forget",
    "goto",
];

impl Block {
    pub(super) fn action(&mut self, words: &mut Words) -> Parsed<()> {
        let Some(mut rule) = self.program.rules.pop() else { return Ok(()) };
        let start = *words;
        let outcome = match words.peek() {
            Some(verb) if VERBS.contains(&verb) || verb == "release" => {
                self.operation(words, &mut rule)
            }
            _ => self.plain_action(words, &rule).map(|act| rule.actions.push(act)),
        };
        self.program.rules.push(rule);
        outcome.and_then(|()| self.check_variables(words, &start))?;
        self.check_size(words)
    }

    fn plain_action(&self, words: &mut Words, rule: &Rule) -> Parsed<Act> {
        let verb = words.choose("an action", &[ACTIONS, VERBS, RULE_STARTS, &["end"]].concat())?;
        let needs = |words: &Words, holds: bool, what: &str| match holds {
            true => Ok(()),
            false => Err(words.error(format!("`{verb}` needs {what}"), "Move it, or remove it.")),
        };
        if rule.actions.contains(&Act::Subscribe) && !["new", "forget", "goto"].contains(&verb) {
            let help = "Move this line above `subscribe`, or into a rule `on subscribed`.";
            return Err(words.error("no call can be made until SUBSCRIBED arrives", help));
        }
        if rule.actions.contains(&Act::Teardown) && !["new", "forget", "goto"].contains(&verb) {
            let help = "Move this line above `teardown`.";
            return Err(words.error("no call can be made after TEARDOWN", help));
        }
        let is_on_task = matches!(rule.trigger, Trigger::Task(..));
        Ok(match verb {
            "accept" | "decline" => {
                let is_open = matches!(rule.trigger, Trigger::Offer(_)) && !rule.answers_offer();
                needs(words, is_open, "an offer that the rule has not answered yet")?;
                let refuse = words.option(&["refuse"])?.map(|_| words.duration()).transpose()?;
                match verb {
                    "accept" => Act::Accept { refuse, releases: false, operations: Vec::new() },
                    _ => Act::Decline { refuse },
                }
            }
            "suppress" => Act::Suppress,
            "revive" => Act::Revive,
            "unsuppress" => Act::Unsuppress,
            "subscribe" | "reconcile operations" | "reconcile operation"
                if self.is_driver(words) =>
            {
                return Err(
                    words.error(format!("a V0 driver cannot `{verb}`"), "Remove this line.")
                );
            }
            "subscribe" => Act::Subscribe,
            "teardown" => Act::Teardown,
            "reconcile tasks" => Act::ReconcileTask(None),
            "reconcile task" => Act::ReconcileTask(Some(words.name("a task's id")?)),
            "reconcile operations" => Act::ReconcileOperation(None),
            "reconcile operation" => {
                Act::ReconcileOperation(Some(words.name("an operation's id")?))
            }
            "kill" if is_on_task && words.peek().is_none() => Act::Kill(None),
            "kill" => Act::Kill(Some(words.name("a task's id")?)),
            "acknowledge" => {
                needs(words, self.program.acknowledges_by_rule, "the line `acknowledge by rule`")?;
                let is_on_status = is_on_task || matches!(rule.trigger, Trigger::Operation(..));
                needs(words, is_on_status, "a rule about a status").map(|()| Act::Acknowledge)?
            }
            "goto" => {
                words.name("a state").and_then(|name| self.state(words, name)).map(Act::Goto)?
            }
            _ => {
                let variable = words.name("an id").and_then(|name| self.variable(words, name))?;
                if verb == "new" { Act::New(variable) } else { Act::Forget(variable) }
            }
        })
    }

    fn is_driver(&self, words: &Words) -> bool {
        let mut frameworks = words.cluster.frameworks.iter();
        frameworks.any(|f| f.info.name == self.framework && f.info.api.is_driver())
    }

    fn operation(&self, words: &mut Words, rule: &mut Rule) -> Parsed<()> {
        let finds_something = matches!(&rule.trigger, Trigger::Offer(clauses)
            if clauses.iter().any(|(has, wanted)| *has && wanted.kind != Footing::Anything));
        let Some(Act::Accept { releases, operations, .. }) = rule.actions.last_mut() else {
            return Err(
                words.error_ahead("an operation belongs to an ACCEPT", "Put `accept` above it.")
            );
        };
        let (start, help) = (*words, "Begin the rule `on offer has reservation` or `has volume`.");
        if words.eat("release") {
            *releases = true;
            return match finds_something {
                true if operations.is_empty() => Ok(()),
                true => Err(words.error("`release` comes first in its ACCEPT", "Move it up.")),
                false => Err(words.error("the trigger finds nothing to release", help)),
            };
        }
        words.extend_accept(operations)?;
        let Some((last, earlier)) = operations.split_last() else { return Ok(()) };
        let line = words.spanning(&start);
        match unknown_source(last, earlier, finds_something) {
            Some(name) if name == OFFER || name == RESERVATION => {
                Err(line.error(format!("the trigger finds nothing for `from {name}`"), help))
            }
            Some(name) => Err(line.error(
                format!("`from {name}` names no operation above it in this ACCEPT"),
                "Write `from offer` for what an earlier ACCEPT made.",
            )),
            None if self.program.instances > 1 && has_fixed_id(last) => Err(line.error(
                "the instances would share this id",
                "Put `$instance`, or one of the `ids`, in it.",
            )),
            None => Ok(()),
        }
    }
}

fn unknown_source(
    spec: &OperationSpec,
    earlier: &[OperationSpec],
    offer_is_known: bool,
) -> Option<Name> {
    let anything = Resources::from(&Resource::new("cpus".into(), Value::Scalar(Scalar::whole(1))));
    let product = |name: Name| {
        let is_above = earlier.iter().any(|one| one.name == name && one.tasks().is_empty());
        (is_above || ((name == OFFER || name == RESERVATION) && offer_is_known))
            .then(|| anything.clone())
    };
    match spec.expand(&Defaults { role: Some("*".into()), principal: None, product: &product }) {
        Err(Unexpandable::NoProduct(name)) => Some(name),
        _ => None,
    }
}

fn has_fixed_id(spec: &OperationSpec) -> bool {
    let mut ids = spec.tasks().iter().map(|task| task.id).chain(spec.has_id.then_some(spec.name));
    ids.any(|id| !id.contains('$'))
}
