//! The kinds of value that a word can be.

use std::collections::BTreeSet;

use offerlab_model::{Actor, AgentId, Cluster, Millis};
use offerlab_resources::{Name, Resource, Scalar, notation};

use super::{Parsed, Words};
use crate::diagnostic::excerpt;
use crate::print::UNITS;
use crate::{Subject, limits};

/// Ten years, so that no sum of durations comes near overflowing.
const LONGEST: u64 = 3650 * 86_400_000;

impl Words<'_> {
    pub(in crate::parse) fn allow_marks(&self, count: usize) -> Parsed<()> {
        self.at_most(count, "a resource", limits::MARKS, "reservations and labels")
    }

    pub(in crate::parse) fn name(&mut self, what: &str) -> Parsed<Name> {
        self.word(what).map(notation::unescape)
    }

    /// Names with commas between them.
    pub(in crate::parse) fn names(&mut self, what: &str) -> Parsed<Vec<Name>> {
        let mut names = Vec::new();
        loop {
            names.extend(
                self.word(what)?.split(',').filter(|name| !name.is_empty()).map(notation::unescape),
            );
            if !self.eat(",") {
                return Ok(names);
            }
        }
    }

    /// Names up to the end of the line or one of `options`, with or without commas.
    pub(in crate::parse) fn names_until(&mut self, options: &[&str]) -> Parsed<Vec<Name>> {
        let mut names = Vec::new();
        while self.peek().is_some_and(|word| !options.contains(&word)) {
            names.extend(self.names("a name")?);
        }
        Ok(names)
    }

    pub(in crate::parse) fn roles(&mut self) -> Parsed<BTreeSet<Name>> {
        let roles = self.names("one or more roles")?;
        roles.iter().try_for_each(|role| self.allow_levels(role))?;
        self.allow_roles(roles.len())?;
        Ok(roles.into_iter().collect())
    }

    pub(in crate::parse) fn allow_roles(&self, count: usize) -> Parsed<()> {
        self.at_most(count, "a cluster", limits::ROLES, "roles")
    }

    pub(in crate::parse) fn allow_levels(&self, role: &str) -> Parsed<()> {
        self.at_most(role.split('/').count(), "a role", limits::ROLE_LEVELS, "levels")
    }

    pub(in crate::parse) fn subject(&mut self, what: &str) -> Parsed<Subject> {
        let name = self.name(what)?;
        Ok(Subject { name, framework: self.eat("of").then(|| self.framework()).transpose()? })
    }

    /// `+3`, or 0.
    pub(in crate::parse) fn offset(&mut self) -> usize {
        let offset = self.peek().and_then(|word| word.strip_prefix('+')?.parse().ok());
        offset.filter(|_| self.word("").is_ok()).unwrap_or(0)
    }

    pub(in crate::parse) fn count(&mut self) -> Parsed<usize> {
        self.word("a number")?
            .parse()
            .map_err(|_| self.error("this is not a whole number", "Write one such as 2."))
    }

    pub(in crate::parse) fn amount(&mut self) -> Parsed<Scalar> {
        let amount = self.word("an amount")?.parse::<Scalar>();
        amount.map_err(|error| self.error(error.to_string(), "Write a number such as 512 or 0.5."))
    }

    pub(in crate::parse) fn duration(&mut self) -> Parsed<Millis> {
        const HELP: &str = "Write a time such as 500ms, 5s, 2m, 1h or 7d.";
        let word = self.word("a time such as 5s")?;
        let (number, size) = UNITS
            .iter()
            .rev()
            .find_map(|(unit, size)| Some((word.strip_suffix(unit)?, *size)))
            .unwrap_or((word, 1000));
        let amount =
            number.parse::<Scalar>().map_err(|error| self.error(error.to_string(), HELP))?;
        let millis = amount
            .thousandths()
            .checked_mul(size)
            .map(|product| product / 1000)
            .filter(|&millis| millis <= LONGEST);
        millis.map(Millis).ok_or_else(|| self.error("a time is limited to 3650d", HELP))
    }

    /// A list as `--resources` has it. White space may follow a `;` or a comma.
    pub(in crate::parse) fn resources(&mut self) -> Parsed<Vec<Resource>> {
        let mut text = self.word("resources such as cpus:1;mem:512")?.to_owned();
        let start = self.last.0;
        let opened = |word: &str| {
            let change =
                |byte| isize::from(b"[{".contains(&byte)) - isize::from(b"]}".contains(&byte));
            word.bytes().map(change).sum::<isize>()
        };
        let mut open = opened(&text);
        while self
            .peek()
            .is_some_and(|next| open > 0 || (text.ends_with(';') && next.contains(':')))
        {
            let word = self.word("")?;
            open += opened(word);
            text.push_str(word);
        }
        self.last.0 = start;
        let resources = notation::parse(&text).map_err(|error| {
            let item = text[error.offset..].split(';').next().unwrap_or_default();
            let at = start + self.source[start..self.last.1].find(item).unwrap_or(0);
            let end = if self.source[at..].starts_with(item) { at + item.len() } else { self.last.1 };
            let help = "Resources look like cpus:0.5;mem:512;ports:[31000-31009];disk@p1:1024, with mem and disk in MB.";
            Self { last: (at, end), ..*self }.error(format!("in `{}`, {}", excerpt(item), error.message), help)
        })?;
        resources.iter().try_for_each(|resource| self.allow_marks(resource.marks()))?;
        Ok(resources)
    }

    /// The actor that the next word names, among those that `select` takes.
    fn actor_among<T>(&mut self, what: &str, select: fn(Actor) -> Option<T>) -> Parsed<T> {
        let found = self.peek().and_then(|word| find_actor(self.cluster, word)).and_then(select);
        found.filter(|_| self.word("").is_ok()).ok_or_else(|| {
            let actors = self.cluster.actors().into_iter().filter(|&actor| select(actor).is_some());
            self.unexpected(what, &actors.map(actor_name).collect::<Vec<_>>())
        })
    }

    pub(in crate::parse) fn actor(&mut self) -> Parsed<Actor> {
        self.actor_among("an actor of this cluster", Some)
    }

    pub(in crate::parse) fn framework(&mut self) -> Parsed<Name> {
        self.actor_among("a framework", |actor| {
            if let Actor::Scheduler(name) = actor { Some(name) } else { None }
        })
    }

    pub(in crate::parse) fn agent(&mut self) -> Parsed<Name> {
        self.actor_among(
            "an agent",
            |actor| if let Actor::Agent(name) = actor { Some(name) } else { None },
        )
    }

    pub(in crate::parse) fn provider(&mut self) -> Parsed<Name> {
        self.actor_among("a provider", |actor| {
            if let Actor::Provider(name) = actor { Some(name) } else { None }
        })
    }

    /// `a1`, or `a1~2` for its second id. It need not be an agent of the cluster.
    pub(in crate::parse) fn agent_id(&mut self) -> Parsed<AgentId> {
        let word = self.word("an agent")?;
        let (name, generation) = word.split_once('~').unwrap_or((word, "1"));
        let generation = generation.parse().map_err(|_| {
            self.error("this is not an agent id", "Write a1, or a1~2 for its second id.")
        })?;
        Ok(AgentId { name: Name::new(name), generation })
    }
}

pub(in crate::parse) fn actor_name(actor: Actor) -> &'static str {
    match actor {
        Actor::Master => "master",
        Actor::Scheduler(name) | Actor::Agent(name) | Actor::Provider(name) => name.as_str(),
    }
}

pub(in crate::parse) fn find_actor(cluster: &Cluster, word: &str) -> Option<Actor> {
    let schedulers =
        cluster.frameworks.iter().map(|framework| Actor::Scheduler(framework.info.name));
    let agents = cluster.agents.iter().map(|agent| Actor::Agent(agent.name));
    let providers = cluster.providers.iter().map(|provider| Actor::Provider(provider.name));
    schedulers
        .chain([Actor::Master])
        .chain(agents)
        .chain(providers)
        .find(|&actor| actor_name(actor) == word)
}
