//! Steps, other than a scheduler's calls.

use offerlab_model::{Actor, Fault, Link, ProviderFault, Visit};
use offerlab_resources::{Name, notation};

use super::words::{Parsed, Words, actor_name, find_actor};
use crate::diagnostic::{excerpt, suggest};
use crate::{Automatic, MessageRef, Step, Verb, phrases};

/// 2 for `(2)`.
pub(super) fn ordinal(word: &str) -> Option<usize> {
    word.strip_prefix('(')?.strip_suffix(')')?.parse().ok()
}

impl Words<'_> {
    pub(super) fn step(&mut self) -> Parsed<Step> {
        if self.peek().is_some_and(|word| find_actor(self.cluster, word).is_some()) {
            let actor = self.actor()?;
            return self.step_of(actor);
        }
        let automatic = |words: &mut Self| {
            words.one_of("something that happens by itself", &Automatic::ALL, Automatic::as_str)
        };
        let verbs = [
            ("deliver early", Verb::DeliverEarly),
            ("deliver", Verb::Deliver),
            ("drop", Verb::Drop),
            ("delay", Verb::Delay),
            ("duplicate", Verb::Duplicate),
        ];
        if let Some((_, verb)) = verbs.into_iter().find(|(phrase, _)| self.eat(phrase)) {
            Ok(Step::Message { verb, message: self.message(&[])? })
        } else if self.eat("wait") {
            self.duration().map(Step::Wait)
        } else if self.eat("allocate") {
            self.allocation()
        } else if self.eat("hold") {
            automatic(self).map(Step::Hold)
        } else if self.eat("release") {
            automatic(self).map(Step::Release)
        } else if self.eat("operator") {
            self.operator_step()
        } else {
            let actors: Vec<_> = self.cluster.actors().into_iter().map(actor_name).collect();
            Err(self.unexpected(
                "a keyword or an actor",
                &[
                    &actors,
                    super::KEYWORDS,
                    &["design", "rules", "check", "duplicate"],
                    super::operation::VERBS,
                ]
                .concat(),
            ))
        }
    }

    /// What follows `allocate`.
    fn allocation(&mut self) -> Parsed<Step> {
        if self.peek().is_none() {
            return Ok(Step::Allocate);
        }
        let agent = self.agent()?;
        let framework = if self.eat("to") { Some(self.framework()?) } else { None };
        Ok(Step::Visit(Visit { agent, framework, is_instead: self.eat("instead") }))
    }

    fn operator_step(&mut self) -> Parsed<Step> {
        if self.choose("something that an operator does", &["on", "mark"])? == "on" {
            return Ok(Step::Operator {
                agent: self.agent()?,
                operation: self.operator_operation()?,
            });
        }
        let step =
            match self.peek().and_then(|word| find_actor(self.cluster, word.split('~').next()?)) {
                Some(Actor::Provider(_)) => Step::MarkProviderGone(self.provider()?),
                Some(Actor::Agent(_)) => Step::MarkAgentGone(self.agent_id()?),
                _ => Step::MarkAgentGone(offerlab_model::AgentId::first(self.agent()?)),
            };
        self.choose("`gone`", &["gone"]).map(|_| step)
    }

    fn step_of(&mut self, actor: Actor) -> Parsed<Step> {
        if self.eat("fire") {
            let (words, nth) = self.label(&[])?;
            return Ok(Step::Fire { actor, words, nth });
        }
        let faults = phrases::faults_of(actor);
        for &(phrase, fault) in &faults {
            if let Some(operation) = self.whole_phrase(phrase) {
                return Ok(Step::Fault { fault, operation });
            }
        }
        let mut choices: Vec<_> = faults.iter().map(|(phrase, _)| *phrase).collect();
        match actor {
            Actor::Scheduler(framework) => match self.call()? {
                Some(call) => return Ok(Step::Call { framework, call }),
                None => choices.extend(super::call::CALLS),
            },
            Actor::Agent(agent) if self.eat(phrases::RESUME) => {
                return Ok(Step::Resume { agent, operation: self.subject("an operation")? });
            }
            Actor::Agent(agent) => {
                choices.push(phrases::RESUME);
                match phrases::TASK_VERBS.into_iter().find(|(phrase, _)| self.eat(phrase)) {
                    Some((_, verb)) => {
                        return Ok(Step::Task { agent, verb, task: self.subject("a task")? });
                    }
                    None => choices.extend(phrases::TASK_VERBS.map(|(phrase, _)| phrase)),
                }
            }
            Actor::Provider(name) if matches!(self.peek(), Some("grow" | "shrink")) => {
                let change = if self.word("")? == "grow" {
                    ProviderFault::Grow
                } else {
                    ProviderFault::Shrink
                };
                return Ok(Step::Fault {
                    fault: Fault::Provider(name, change(self.amount()?)),
                    operation: None,
                });
            }
            Actor::Provider(_) => choices.extend(["grow", "shrink"]),
            Actor::Master => {}
        }
        Err(self.unknown_phrase(actor, &choices))
    }

    /// Suggests by the whole phrase, or if that is far from any, by its first word.
    fn unknown_phrase(&self, actor: Actor, choices: &[&str]) -> crate::Diagnostic {
        let Some(first) = self.peek() else {
            return self.unexpected(&format!("what {actor} does"), choices);
        };
        let typed = self.clone().rest().split(" #").next().unwrap_or_default().trim_end();
        let help = Some(suggest(typed, choices))
            .filter(|help| help.ends_with('?'))
            .unwrap_or_else(|| suggest(first, choices));
        self.error_ahead(format!("{actor} cannot `{}`", excerpt(typed)), help)
    }

    /// Reads the rest of the line if it is this phrase, and returns the operation that it names.
    fn whole_phrase(&mut self, phrase: &str) -> Option<Option<Name>> {
        let (mut ahead, mut operation) = (*self, None);
        for word in phrase.split(' ') {
            match word {
                phrases::OPERATION => operation = Some(ahead.name("").ok()?),
                _ => ahead.eat(word).then_some(())?,
            }
        }
        ahead.end().ok()?;
        *self = ahead;
        Some(operation)
    }

    /// What follows `settle`.
    pub(super) fn held_links(&mut self) -> Parsed<Vec<MessageRef>> {
        let mut held = Vec::new();
        if self.option(&["except"])?.is_some() {
            held.push(self.message(&[])?);
            while self.eat(",") {
                held.push(self.message(&[])?);
            }
        }
        Ok(held)
    }

    /// `master -> a1 RESERVE r1`, up to a comma or one of `stops`.
    pub(super) fn message(&mut self, stops: &[&str]) -> Parsed<MessageRef> {
        let (late, from) = (self.eat("late"), self.actor()?);
        self.choose("an arrow", &["->"])?;
        let to = self.actor()?;
        if !self.are_joined(from, to) && !self.are_joined(to, from) {
            let help = "Schedulers and agents talk to the master, and a provider to its agent.";
            return Err(self.error(format!("no link joins {from} to {to}"), help));
        }
        let (words, nth) = self.label(stops)?;
        Ok(MessageRef { link: Link { late, from, to }, words, nth })
    }

    /// Words up to a comma or one of `stops`, and which match is meant.
    fn label(&mut self, stops: &[&str]) -> Parsed<(Vec<Name>, usize)> {
        let (mut words, mut nth) = (Vec::new(), 1);
        while self.peek().is_some_and(|word| word != "," && !stops.contains(&word)) {
            let word = self.word("")?;
            match ordinal(word) {
                Some(number) => nth = number,
                None => words.push(notation::unescape(word)),
            }
        }
        Ok((words, nth))
    }

    fn are_joined(&self, server: Actor, client: Actor) -> bool {
        match (server, client) {
            (Actor::Master, Actor::Scheduler(_) | Actor::Agent(_)) => true,
            (Actor::Agent(agent), Actor::Provider(name)) => {
                self.cluster.providers.iter().any(|p| (p.name, p.agent) == (name, agent))
            }
            _ => false,
        }
    }
}
