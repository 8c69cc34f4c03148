//! What follows `on`.

use offerlab_model::rules::{Footing, Trigger, Wanted, Whose};
use offerlab_model::{OperationState, Reason, TaskState};
use offerlab_resources::Name;

use super::Block;
use crate::parse::words::{Parsed, Words};

const TRIGGERS: &[&str] =
    &["offer", "task", "operation", "rescind", "deadline", "subscribed", "agent lost", "uninstall"];
const REASON: &str = "REASON_";

impl Block {
    pub(super) fn trigger(&self, words: &mut Words, states: &[usize]) -> Parsed<Trigger> {
        let all = &self.program.states;
        Ok(match words.choose("a trigger", TRIGGERS)? {
            "offer" => Trigger::Offer(words.offer_clauses()?),
            "task" => {
                let whose = words.whose("a task")?;
                let states = words.statuses(TaskState::ALL, TaskState::as_str, |state| {
                    (state.is_terminal(), state == TaskState::Finished)
                });
                Trigger::Task(whose, states?, words.reasons()?)
            }
            "operation" => {
                let whose = words.whose("an operation")?;
                let states = words.statuses(OperationState::ALL, OperationState::as_str, |state| {
                    (state.is_terminal(), state == OperationState::Finished)
                });
                let states = states?;
                if words.peek().is_some() {
                    let help = "Remove it. Only a task's status has one.";
                    return Err(words.error_ahead("an operation's status has no reason", help));
                }
                Trigger::Operation(whose, states)
            }
            "rescind" => Trigger::Rescind,
            "deadline" if all.iter().all(|state| state.deadline.is_none()) => {
                let help = "Give one to a state, as in `state Waiting deadline 20s`.";
                return Err(words.error("no state has a deadline", help));
            }
            "deadline"
                if !states.is_empty() && states.iter().all(|&at| all[at].deadline.is_none()) =>
            {
                let name = all[states[0]].name;
                let help = format!("Give it one, as in `state {name} deadline 20s`.");
                return Err(words.error(format!("state {name} has no deadline"), help));
            }
            "deadline" => Trigger::Deadline,
            "uninstall" if !self.program.goal.uninstalls => {
                let help = "End the goal with `then uninstalled`.";
                return Err(words.error("the goal allows for no uninstall", help));
            }
            "uninstall" => Trigger::Uninstall,
            "subscribed" => Trigger::Subscribed,
            _ => Trigger::AgentLost,
        })
    }
}

impl Words<'_> {
    fn whose(&mut self, what: &str) -> Parsed<Whose> {
        let name = self.name(&format!("the id of {what}, `stray` or `*`"))?;
        if ["TASK_", "OPERATION_", REASON].iter().any(|prefix| name.starts_with(prefix)) {
            return Err(self.error("an id comes before the states", "Write one, or `*` for any."));
        }
        Ok(match name.as_str() {
            "*" => Whose::Any,
            "stray" => Whose::Stray,
            _ => Whose::Named(name),
        })
    }

    /// `ended` is any terminal state, and `failed` any of those but the one that `judge` calls a success.
    fn statuses<T: Copy>(
        &mut self,
        all: &[T],
        as_str: fn(T) -> &'static str,
        judge: fn(T) -> (bool, bool),
    ) -> Parsed<Vec<T>> {
        let (mut known, mut states) = (vec!["ended", "failed"], Vec::new());
        known.extend(all.iter().map(|&state| as_str(state)));
        let mut names = Vec::new();
        while self.peek().is_some_and(|word| !word.starts_with(REASON)) {
            names.extend(self.names("a state")?);
        }
        for name in names {
            if name.starts_with(REASON) {
                let help = "Remove the comma before it. For either one, write two rules.";
                return Err(self.error("a reason narrows the states, and is not one of them", help));
            }
            let is_meant = |&state: &T| match (name.as_str(), judge(state)) {
                ("ended", (has_ended, _)) => has_ended,
                ("failed", (has_ended, succeeded)) => has_ended && !succeeded,
                (word, _) => word == as_str(state),
            };
            if !all.iter().any(is_meant) {
                return Err(self.unknown(name, "a state of this kind", &known));
            }
            states.extend(all.iter().copied().filter(is_meant));
        }
        Ok(states)
    }

    fn reasons(&mut self) -> Parsed<Vec<Reason>> {
        match self.peek() {
            Some(_) => self.several("a reason", Reason::ALL, Reason::as_str),
            None => Ok(Vec::new()),
        }
    }

    fn offer_clauses(&mut self) -> Parsed<Vec<(bool, Wanted)>> {
        let mut clauses = Vec::new();
        while self.peek().is_some() {
            if !clauses.is_empty() {
                self.choose("`and`", &["and"])?;
            }
            let has = self.choose("`has` or `lacks`", &["has", "lacks"])? == "has";
            clauses.push((has, self.wanted()?));
        }
        Ok(clauses)
    }

    fn wanted(&mut self) -> Parsed<Wanted> {
        let mut wanted = Wanted { is_stray: self.eat("stray"), ..Wanted::default() };
        let has_amounts = |words: &Self| words.peek().is_some_and(|word| word.contains(':'));
        if wanted.is_stray || !has_amounts(self) {
            let what = "`reservation`, `volume`, or resources such as cpus:1";
            let is_volume = self.choose(what, &["reservation", "volume"])? == "volume";
            wanted.kind = if is_volume { Footing::Volume } else { Footing::Reservation };
            let is_id = |word: &str| !["labels", "and"].contains(&word) && !word.contains(':');
            if is_volume && self.peek().is_some_and(is_id) {
                wanted.volume = Some::<Name>(self.name("")?);
            }
        }
        if has_amounts(self) {
            wanted.amounts = self.resources()?.into_iter().collect();
        }
        if wanted.kind != Footing::Anything && self.eat("labels") {
            wanted.labels = self.labels()?;
        }
        Ok(wanted)
    }
}
