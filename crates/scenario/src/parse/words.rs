//! One line as a row of words, and the kinds of value that a word can be.

use offerlab_model::{Actor, AgentId, Cluster, Millis};
use offerlab_resources::{Name, NameSet, Resource, Scalar, notation};

use crate::diagnostic::{excerpt, suggest};
use crate::print::UNITS;
use crate::{Diagnostic, Subject, limits};

pub(super) type Parsed<T> = Result<T, Diagnostic>;

/// Ten years, so that no sum of durations comes near overflowing.
const LONGEST: u64 = 3650 * 86_400_000;

#[derive(Clone, Copy)]
pub(super) struct Words<'a> {
    pub(super) line: usize,
    pub(super) source: &'a str,
    pub(super) cluster: &'a Cluster,
    /// The byte range of the word that was read last.
    last: (usize, usize),
}

impl<'a> Words<'a> {
    pub(super) fn new(line: usize, source: &'a str, cluster: &'a Cluster) -> Self {
        Self { line, source, cluster, last: (0, 0) }
    }

    /// `->` and a comma before white space are words of their own, and `#` starts a comment.
    fn next_range(&self) -> Option<(usize, usize)> {
        let rest = self.source[self.last.1..].trim_start();
        let start = self.source.len() - rest.len();
        let is_arrow = |at: usize| rest[at..].starts_with("->");
        let end = rest.char_indices().find(|&(at, c)| c.is_whitespace() || is_arrow(at));
        let chunk = &rest[..end.map_or(rest.len(), |(at, _)| at)];
        let length = match chunk.len() {
            _ if rest.is_empty() || rest.starts_with('#') => return None,
            0 => 2,
            length if is_arrow(length) => length,
            _ => chunk.strip_suffix(',').filter(|word| !word.is_empty()).unwrap_or(chunk).len(),
        };
        Some((start, start + length))
    }

    pub(super) fn peek(&self) -> Option<&'a str> {
        self.next_range().map(|(start, end)| &self.source[start..end])
    }

    pub(super) fn word(&mut self, what: &str) -> Parsed<&'a str> {
        let range = self
            .next_range()
            .ok_or_else(|| self.error_ahead("the line ends too soon", format!("Add {what}.")))?;
        self.last = range;
        let word = &self.source[range.0..range.1];
        let longest =
            word.as_bytes().split(|byte| b",;:=()[]{}".contains(byte)).map(<[_]>::len).max();
        self.at_most(longest.unwrap_or(0), "a name", limits::NAME_BYTES, "bytes").map(|()| word)
    }

    /// Refuses the word that was read last if it takes `whole` past its limit.
    pub(super) fn at_most(
        &self,
        count: usize,
        whole: &str,
        limit: usize,
        unit: &str,
    ) -> Parsed<()> {
        if count <= limit {
            return Ok(());
        }
        Err(self.error(format!("{whole} is limited to {limit} {unit}"), "Remove some."))
    }

    pub(super) fn allow_marks(&self, count: usize) -> Parsed<()> {
        self.at_most(count, "a resource", limits::MARKS, "reservations and labels")
    }

    /// Reads these words if they are next.
    pub(super) fn eat(&mut self, phrase: &str) -> bool {
        let mut ahead = *self;
        let found =
            phrase.split(' ').all(|word| ahead.peek() == Some(word) && ahead.word("").is_ok());
        if found {
            *self = ahead;
        }
        found
    }

    /// Reads one of `choices`.
    pub(super) fn choose(&mut self, what: &str, choices: &[&'static str]) -> Parsed<&'static str> {
        choices
            .iter()
            .copied()
            .find(|choice| self.eat(choice))
            .ok_or_else(|| self.unexpected(what, choices))
    }

    /// Reads the name of one of `values`.
    pub(super) fn one_of<T: Copy>(
        &mut self,
        what: &str,
        values: &[T],
        name: fn(T) -> &'static str,
    ) -> Parsed<T> {
        let found = values.iter().copied().find(|&value| self.eat(name(value)));
        found.ok_or_else(|| {
            self.unexpected(what, &values.iter().copied().map(name).collect::<Vec<_>>())
        })
    }

    /// The next of the options that end a line, if any is left.
    pub(super) fn option(&mut self, choices: &[&'static str]) -> Parsed<Option<&'static str>> {
        self.peek().map(|_| self.choose("an option here", choices)).transpose()
    }

    /// The rest of the line as free text, `#` and all.
    pub(super) fn rest(&mut self) -> &'a str {
        let rest = self.source[self.last.1..].trim();
        self.last = (self.last.1, self.source.len());
        rest
    }

    pub(super) fn end(&self) -> Parsed<()> {
        match self.peek() {
            Some(word) => Err(self.error_ahead(
                format!("`{}` does not belong here", excerpt(word)),
                "Remove it, or start a comment with #.",
            )),
            None => Ok(()),
        }
    }

    pub(super) fn unexpected(&self, what: &str, choices: &[&str]) -> Diagnostic {
        let message = match self.peek() {
            Some(word) => format!("`{}` is not {what}", excerpt(word)),
            None => format!("the line ends where {what} should be"),
        };
        let help = match choices {
            // Only a kind of actor can have no choices.
            [] => format!("Declare {what} first: the cluster has none so far."),
            _ => suggest(self.peek().unwrap_or_default(), choices),
        };
        self.error_ahead(message, help)
    }

    /// A name that was just read is none of `known`.
    pub(super) fn unknown(&self, name: Name, what: &str, known: &[&str]) -> Diagnostic {
        let help =
            if known.is_empty() { "Declare it first.".to_owned() } else { suggest(&name, known) };
        self.error(format!("`{}` is not {what}", excerpt(&name)), help)
    }

    /// The names of one or more of `values`.
    pub(super) fn several<T: Copy>(
        &mut self,
        what: &str,
        values: &[T],
        as_str: fn(T) -> &'static str,
    ) -> Parsed<Vec<T>> {
        let known: Vec<_> = values.iter().copied().map(as_str).collect();
        let mut found = Vec::new();
        for name in self.names(what)? {
            let value = values.iter().copied().find(|&value| name == as_str(value));
            found.push(value.ok_or_else(|| self.unknown(name, what, &known))?);
        }
        Ok(found)
    }

    /// The same place, as if everything since `start` had been one word.
    pub(super) fn spanning(&self, start: &Self) -> Self {
        let first = start.next_range().map_or(self.last.1, |(first, _)| first.min(self.last.1));
        Self { last: (first, self.last.1), ..*self }
    }

    /// What has been read since `start`.
    pub(super) fn since(&self, start: &Self) -> &'a str {
        let (from, to) = self.spanning(start).last;
        &self.source[from..to]
    }

    /// Reads a keyword that came after the first release, and so may also be an actor's name.
    pub(super) fn eat_unless_actor(&mut self, keyword: &str) -> bool {
        find_actor(self.cluster, keyword).is_none() && self.eat(keyword)
    }

    /// An error in the word that was read last.
    pub(super) fn error(&self, message: impl Into<String>, help: impl Into<String>) -> Diagnostic {
        let column = self.source[..self.last.0].chars().count() + 1;
        let length = self.source[self.last.0..self.last.1].chars().count();
        Diagnostic { line: self.line, column, length, message: message.into(), help: help.into() }
    }

    /// An error in the next word, or at the end of the line.
    pub(super) fn error_ahead(
        &self,
        message: impl Into<String>,
        help: impl Into<String>,
    ) -> Diagnostic {
        Self { last: self.next_range().unwrap_or((self.last.1, self.last.1)), ..*self }
            .error(message, help)
    }

    pub(super) fn name(&mut self, what: &str) -> Parsed<Name> {
        self.word(what).map(notation::unescape)
    }

    /// Names with commas between them.
    pub(super) fn names(&mut self, what: &str) -> Parsed<Vec<Name>> {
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
    pub(super) fn names_until(&mut self, options: &[&str]) -> Parsed<Vec<Name>> {
        let mut names = Vec::new();
        while self.peek().is_some_and(|word| !options.contains(&word)) {
            names.extend(self.names("a name")?);
        }
        Ok(names)
    }

    pub(super) fn roles(&mut self) -> Parsed<NameSet> {
        let roles = self.names("one or more roles")?;
        roles.iter().try_for_each(|role| self.allow_levels(role))?;
        self.allow_roles(roles.len())?;
        Ok(roles.into_iter().collect())
    }

    pub(super) fn allow_roles(&self, count: usize) -> Parsed<()> {
        self.at_most(count, "a cluster", limits::ROLES, "roles")
    }

    pub(super) fn allow_levels(&self, role: &str) -> Parsed<()> {
        self.at_most(role.split('/').count(), "a role", limits::ROLE_LEVELS, "levels")
    }

    pub(super) fn subject(&mut self, what: &str) -> Parsed<Subject> {
        let name = self.name(what)?;
        Ok(Subject { name, framework: self.eat("of").then(|| self.framework()).transpose()? })
    }

    /// `+3`, or 0.
    pub(super) fn offset(&mut self) -> usize {
        let offset = self.peek().and_then(|word| word.strip_prefix('+')?.parse().ok());
        offset.filter(|_| self.word("").is_ok()).unwrap_or(0)
    }

    pub(super) fn count(&mut self) -> Parsed<usize> {
        self.word("a number")?
            .parse()
            .map_err(|_| self.error("this is not a whole number", "Write one such as 2."))
    }

    pub(super) fn amount(&mut self) -> Parsed<Scalar> {
        let amount = self.word("an amount")?.parse::<Scalar>();
        amount.map_err(|error| self.error(error.to_string(), "Write a number such as 512 or 0.5."))
    }

    pub(super) fn duration(&mut self) -> Parsed<Millis> {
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
    pub(super) fn resources(&mut self) -> Parsed<Vec<Resource>> {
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

    pub(super) fn actor(&mut self) -> Parsed<Actor> {
        self.actor_among("an actor of this cluster", Some)
    }

    pub(super) fn framework(&mut self) -> Parsed<Name> {
        self.actor_among("a framework", |actor| {
            if let Actor::Scheduler(name) = actor { Some(name) } else { None }
        })
    }

    pub(super) fn agent(&mut self) -> Parsed<Name> {
        self.actor_among(
            "an agent",
            |actor| if let Actor::Agent(name) = actor { Some(name) } else { None },
        )
    }

    pub(super) fn provider(&mut self) -> Parsed<Name> {
        self.actor_among("a provider", |actor| {
            if let Actor::Provider(name) = actor { Some(name) } else { None }
        })
    }

    /// `a1`, or `a1~2` for its second id. It need not be an agent of the cluster.
    pub(super) fn agent_id(&mut self) -> Parsed<AgentId> {
        let word = self.word("an agent")?;
        let (name, generation) = word.split_once('~').unwrap_or((word, "1"));
        let generation = generation.parse().map_err(|_| {
            self.error("this is not an agent id", "Write a1, or a1~2 for its second id.")
        })?;
        Ok(AgentId { name: Name::new(name), generation })
    }
}

pub(super) fn actor_name(actor: Actor) -> &'static str {
    match actor {
        Actor::Master => "master",
        Actor::Scheduler(name) | Actor::Agent(name) | Actor::Provider(name) => name.as_str(),
    }
}

pub(super) fn find_actor(cluster: &Cluster, word: &str) -> Option<Actor> {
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
