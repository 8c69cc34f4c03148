//! What follows `expect`.

use offerlab_model::{OperationState, Reason, Source, TaskState};

use super::words::{Parsed, Words, actor_name, find_actor};
use crate::condition::{
    Clause, Condition, Holder, MessageStatus, OperationFact, Pattern, Relation, Test, Told, When,
};

pub(super) const SUBJECTS: &[&str] = &[
    "task",
    "operation",
    "offer",
    "offers",
    "master",
    "agent",
    "provider",
    "in-flight",
    "sent",
    "delivered",
    "lost",
    "rescinds",
    "quiet",
    "agreement",
    "clock",
    "operator",
];
const RELATIONS: &[&str] = &["is", "has", "reserved", "operations"];
const STATES: &[&str] =
    &["up", "down", "aborted", "suppressed", "filtered", "active", "removed", "in"];
const JOINERS: &[&str] = &["and", "or"];

impl Words<'_> {
    pub(super) fn condition(&mut self) -> Parsed<Condition> {
        let mut clauses = Vec::new();
        loop {
            let times = [("ever", When::Ever), ("never", When::Never)];
            let when = times
                .into_iter()
                .find(|(word, _)| self.eat(word))
                .map_or(When::Now, |(_, when)| when);
            let mut tests = vec![(!self.eat("not"), self.test()?)];
            while self.eat("and") {
                tests.push((!self.eat("not"), self.test()?));
            }
            clauses.push(Clause { when, tests });
            if !self.eat("or") {
                return Ok(Condition { clauses });
            }
        }
    }

    fn test(&mut self) -> Parsed<Test> {
        let mut ahead = *self;
        let is_actor = ahead.word("").is_ok_and(|word| find_actor(self.cluster, word).is_some());
        if is_actor
            && (self.peek() != Some("master")
                || ahead.peek().is_some_and(|word| STATES.contains(&word)))
        {
            return self.actor_test();
        }
        let actors: Vec<_> = self
            .cluster
            .actors()
            .into_iter()
            .map(actor_name)
            .filter(|name| !SUBJECTS.contains(name))
            .collect();
        Ok(match self.choose("something that can be expected", &[SUBJECTS, &actors].concat())? {
            "task" => match self.subject("a task")? {
                task if self.eat("runs") => Test::Runs(task),
                task => Test::Task(task, self.told(Self::task_pattern)?),
            },
            "operation" => {
                let operation = self.subject("an operation")?;
                match OperationFact::ALL.into_iter().find(|fact| self.eat(fact.as_str())) {
                    Some(fact) => Test::Happened(operation, fact),
                    None => Test::Operation(operation, self.told(Self::operation_pattern)?),
                }
            }
            "offer" => match self.name("an offer")? {
                offer if self.eat("rescinded") => Test::Rescinded(offer),
                offer => {
                    self.books(Holder::Offer(offer), &["is", "has", "reserved", "rescinded"])?
                }
            },
            "offers" => self
                .framework()
                .and_then(|name| self.books(Holder::Offers(name), &RELATIONS[..3]))?,
            "master" => {
                self.agent().and_then(|name| self.books(Holder::Master(name), RELATIONS))?
            }
            "agent" => self.agent().and_then(|name| self.books(Holder::Agent(name), RELATIONS))?,
            "provider" => {
                self.provider().and_then(|name| self.books(Holder::Provider(name), RELATIONS))?
            }
            "in-flight" => Test::Message(MessageStatus::InFlight, self.message(JOINERS)?),
            "sent" => Test::Message(MessageStatus::Sent, self.message(JOINERS)?),
            "delivered" => Test::Message(MessageStatus::Delivered, self.message(JOINERS)?),
            "lost" => Test::Message(MessageStatus::Lost, self.message(JOINERS)?),
            "rescinds" => Test::Rescinds(self.count()?),
            "quiet" => Test::Quiet,
            "agreement" => Test::Agreement,
            "clock" => Test::Clock(self.duration()?),
            _ => self
                .choose("`answered`", &["answered"])
                .and_then(|_| self.count())
                .map(Test::OperatorAnswered)?,
        })
    }

    fn actor_test(&mut self) -> Parsed<Test> {
        let actor = self.actor()?;
        if let offerlab_model::Actor::Scheduler(name) = actor {
            return Ok(match self.choose("a state of a framework", &STATES[2..])? {
                "aborted" => Test::Aborted(actor),
                "suppressed" => {
                    Test::Suppressed(name, self.names_until(JOINERS)?.into_iter().collect())
                }
                "in" => {
                    let own = self.cluster.frameworks.iter().filter(|f| f.info.name == name);
                    let states = own.flat_map(|f| &f.rules).flat_map(|rules| &rules.states);
                    let known: Vec<_> = states.map(|state| state.name.as_str()).collect();
                    Test::InState(name, self.choose("a state of its rules", &known)?.into())
                }
                "filtered" => Test::Filtered(name),
                "active" => Test::Active(name),
                _ => Test::Removed(name),
            });
        }
        Ok(match self.choose("a state of a process", &STATES[..3])? {
            "aborted" => Test::Aborted(actor),
            state => Test::Up(actor, state == "up"),
        })
    }

    fn books(&mut self, holder: Holder, relations: &[&'static str]) -> Parsed<Test> {
        let relation = match self.choose("a way to compare", relations)? {
            "is" => Relation::Is(self.resources()?.into_iter().collect()),
            "has" => Relation::Has(self.resources()?.into_iter().collect()),
            "operations" => Relation::Operations(self.count()?),
            _ => Relation::Reserved,
        };
        Ok(Test::Books(holder, relation))
    }

    fn told(&mut self, pattern: fn(&mut Self) -> Parsed<Pattern>) -> Parsed<Told> {
        if !self.eat("heard") {
            return pattern(self).map(Told::Last);
        } else if self.eat("nothing") {
            return Ok(Told::Exactly(Vec::new()));
        }
        let mut patterns = vec![pattern(self)?];
        while self.eat(",") {
            patterns.push(pattern(self)?);
        }
        Ok(Told::Exactly(patterns))
    }

    fn task_pattern(&mut self) -> Parsed<Pattern> {
        let mut words =
            vec![self.one_of("a task state", TaskState::ALL, TaskState::as_str)?.as_str()];
        while let Some(word) = self.peek().filter(|word| *word != "," && !JOINERS.contains(word)) {
            words.push(match word.starts_with("SOURCE") {
                true => self.one_of("a source", Source::ALL, Source::as_str)?.as_str(),
                false => self
                    .one_of("a reason that the model gives", Reason::ALL, Reason::as_str)?
                    .as_str(),
            });
        }
        Ok(words)
    }

    fn operation_pattern(&mut self) -> Parsed<Pattern> {
        let state = self
            .one_of("an operation state", OperationState::ALL, OperationState::as_str)?
            .as_str();
        Ok([state]
            .into_iter()
            .chain(["with-uuid", "no-uuid"].into_iter().find(|word| self.eat(word)))
            .collect())
    }
}
