//! What the text alone shows to be wrong in a condition. It still parses, so that stored runs open.

use std::collections::BTreeSet;

use offerlab_model::rules::first_variable;
use offerlab_model::spec::OperationBody;
use offerlab_model::{Actor, Cluster, Link};
use offerlab_resources::{Name, Reservation, Resource};

use super::{Census, Condition, Holder, Relation, Test, labels};
use crate::diagnostic::{excerpt, nearest, suggest};
use crate::{History, MessageRef};

pub(crate) struct Mistake {
    /// The word to point at.
    pub(crate) word: String,
    pub(crate) message: String,
    pub(crate) help: String,
}

type Judged = Result<(), Mistake>;

fn mistake(word: &str, message: String, help: impl Into<String>) -> Judged {
    Err(Mistake { word: word.to_owned(), message, help: help.into() })
}

/// All that a search can meet: the cluster, its rules, and the steps before the start.
pub(crate) struct Setting<'a> {
    cluster: &'a Cluster,
    census: Census,
    /// Each framework with each role that it has had.
    roles: BTreeSet<(Name, Name)>,
}

impl<'a> Setting<'a> {
    pub(crate) fn new(cluster: &'a Cluster, history: &History) -> Self {
        let later = history.iter().flat_map(|it| it.world.schedulers()).map(|it| &it.info);
        let infos = cluster.frameworks.iter().map(|it| &it.info).chain(later);
        let roles = infos.flat_map(|info| info.roles.iter().map(|&role| (info.name, role)));
        Self { cluster, census: Census::of(history), roles: roles.collect() }
    }

    pub(crate) fn first_mistake(&self, condition: &Condition) -> Option<Mistake> {
        condition.tests().try_for_each(|test| self.test(test)).err()
    }

    fn test(&self, test: &Test) -> Judged {
        match test {
            Test::Task(subject, _)
            | Test::Operation(subject, _)
            | Test::Runs(subject)
            | Test::Happened(subject, _) => self.plain_name(subject.name),
            Test::Message(_, wanted) => self.message(wanted),
            Test::Suppressed(framework, roles) => {
                roles.iter().try_for_each(|&role| self.role_of(*framework, role))
            }
            Test::Books(_, Relation::Has(wanted)) if wanted.is_empty() => mistake(
                "has",
                "every holder has this, since it is empty or malformed".to_owned(),
                "Name an amount above 0, or write `is nothing`.",
            ),
            Test::Books(Holder::Offers(name), _) if self.has_rules(*name) => mistake(
                "offers",
                format!("{name}'s rules answer an offer as it arrives, so no state shows it"),
                "Ask about the master's copy, as in `master a1 reserved`, or about a state that \
                 the rule for such an offer goes to.",
            ),
            Test::Books(holder, Relation::Is(wanted) | Relation::Has(wanted)) => {
                wanted.iter().try_for_each(|resource| self.resource(*holder, resource))
            }
            Test::Aborted(Actor::Scheduler(name)) if !self.has_driver(*name) => mistake(
                "aborted",
                format!("{name} has no V0 driver that could abort"),
                format!("Declare it with `v0-driver`, or ask about `{name} active`."),
            ),
            _ => Ok(()),
        }
    }

    fn has_rules(&self, name: Name) -> bool {
        self.cluster.frameworks.iter().any(|it| it.info.name == name && it.rules.is_some())
    }

    fn has_driver(&self, name: Name) -> bool {
        self.cluster.frameworks.iter().any(|it| it.info.name == name && it.info.api.is_driver())
    }

    fn plain_name(&self, name: Name) -> Judged {
        if self.census.has_name(name) { Ok(()) } else { no_variable(name) }
    }

    /// Whether an actor has this name, or a step or a rule could give it to something.
    fn could_be_name(&self, word: Name) -> bool {
        let specs = self.cluster.frameworks.iter().flat_map(|it| &it.rules);
        let mut templates = specs.flat_map(|rules| rules.operations()).flat_map(|spec| {
            let tasks = spec.tasks().iter();
            let executors = tasks.clone().filter_map(|task| Some(task.executor.as_ref()?.0));
            let group = match spec.body {
                OperationBody::LaunchGroup { executor, .. } => Some(executor),
                _ => None,
            };
            tasks.map(|task| task.id).chain(executors).chain(group).chain([spec.name])
        });
        self.census.has_name(word)
            || self.cluster.agents.iter().any(|agent| agent.name == word)
            || self.cluster.frameworks.iter().any(|it| it.info.name == word)
            || templates.any(|template| fills(&template, &word))
    }

    fn message(&self, wanted: &MessageRef) -> Judged {
        let Link { from, to, late } = wanted.link;
        if late && wanted.link.agent_of_master().is_none() {
            let message = "only a message between the master and an agent can be late";
            return mistake("late", message.to_owned(), "Remove `late`.");
        } else if wanted.nth == 0 {
            return mistake("(0)", "messages are counted from 1".to_owned(), "Remove `(0)`.");
        }
        let known = labels::vocabulary(wanted.link);
        let is_fixed = |word: Name| known.contains(&word.as_str());
        for &word in wanted.words.iter().filter(|&&it| !is_fixed(it) && !self.could_be_name(it)) {
            no_joiner(word)?;
            no_variable(word)?;
            // Any other word is taken for a name, and the search tells whether something has it.
            let is_written_as_fixed = !word.contains(|c: char| c.is_lowercase() || c.is_numeric())
                || word.ends_with("Message")
                || nearest(&word, &known).is_some();
            if is_written_as_fixed {
                let shown = excerpt(&word);
                let message = format!("no message from {from} to {to} has the word `{shown}`");
                return mistake(&word, message, suggest(&word, &known));
            }
        }
        if labels::is_possible(wanted, |word| !is_fixed(word) || self.could_be_name(word)) {
            return Ok(());
        }
        mistake(
            wanted.words.last().map_or("", |word| word.as_str()),
            format!("no single message from {from} to {to} has all of these words"),
            "Give one kind of message, and a name only if its label has one, as `LAUNCH web` \
             does. Join conditions with `and` or `or`.",
        )
    }

    fn role_of(&self, framework: Name, role: Name) -> Judged {
        let own = self.roles.iter().filter(|(owner, _)| *owner == framework);
        let own: Vec<_> = own.map(|(_, role)| role.as_str()).collect();
        if own.contains(&role.as_str()) {
            return Ok(());
        }
        no_joiner(role)?;
        mistake(
            &role,
            format!("{framework} has no role `{}`", excerpt(&role)),
            suggest(&role, &own),
        )
    }

    fn resource(&self, holder: Holder, wanted: &Resource) -> Judged {
        let own = self.cluster.agents.iter().flat_map(|agent| &agent.resources);
        let declared = own.chain(self.cluster.providers.iter().flat_map(|it| &it.resources));
        let existing: Vec<_> = declared.chain(&self.census.resources).collect();
        let names = existing.iter().map(|it| it.name.as_str());
        among(wanted.name, "the cluster has no resource", names)?;
        if let Some(provider) = wanted.provider {
            let providers = self.cluster.providers.iter().map(|it| it.name.as_str());
            among(provider, "the cluster has no provider", providers)?;
        }
        if let Holder::Provider(name) = holder
            && wanted.provider != Some(name)
        {
            let help = format!("Write `{}@{name}`.", wanted.name);
            return mistake(&wanted.name, format!("{name} holds only its own resources"), help);
        } else if let Some(role) = wanted.allocation {
            let message = "what a holder has carries no allocation role".to_owned();
            return mistake("allocated", message, format!("Remove `allocated={role}`."));
        } else if existing.iter().any(|it| it.same_kind(wanted)) {
            return Ok(());
        }
        wanted.volume.iter().try_for_each(|volume| no_variable(volume.id))?;
        wanted.reservations.iter().try_for_each(|it| self.reservation(it, &existing))
    }

    fn reservation(&self, reservation: &Reservation, existing: &[&Resource]) -> Judged {
        if let Reservation::Dynamic { labels, .. } = reservation {
            labels.iter().try_for_each(|&(_, value)| no_variable(value))?;
        }
        let role = reservation.role();
        let mut programs = self.cluster.frameworks.iter().flat_map(|it| &it.rules);
        let is_part_of_role = |c: char| !c.is_whitespace() && !"(),".contains(c);
        // A rule may reserve for a role that it spells out.
        if programs.any(|it| it.source.split(|c| !is_part_of_role(c)).any(|word| role == word)) {
            return Ok(());
        }
        let held = existing.iter().flat_map(|it| &it.reservations).map(Reservation::role);
        let roles = self.roles.iter().map(|(_, role)| *role).chain(held);
        among(role, "the scenario has no role", roles.map(|role| role.as_str()))
    }
}

fn among(name: Name, lack: &str, known: impl Iterator<Item = &'static str>) -> Judged {
    let known = Vec::from_iter(known.collect::<BTreeSet<_>>());
    if known.contains(&name.as_str()) {
        return Ok(());
    }
    let help = if known.is_empty() { "Declare it.".to_owned() } else { suggest(&name, &known) };
    mistake(&name, format!("{lack} `{}`", excerpt(&name)), help)
}

fn no_variable(name: Name) -> Judged {
    let Some((before, variable, after)) = first_variable(&name) else { return Ok(()) };
    mistake(
        &name,
        format!("a condition cannot use the variable `${}`", excerpt(variable)),
        format!(
            "Write one of its values, as in `{}`. As a task or an operation, `*` stands for any.",
            excerpt(&format!("{before}1{after}"))
        ),
    )
}

/// A label and a list of roles run on to the next `and` or `or`, and swallow what looks like one.
fn no_joiner(word: Name) -> Judged {
    let help = match word.to_lowercase().as_str() {
        "or" | "|" | "||" => "Write `or`, in lower case.",
        "and" | "&" | "&&" => "Write `and`, in lower case.",
        "not" | "ever" | "never" => "Put `and` or `or` before it, and write it in lower case.",
        _ => return Ok(()),
    };
    mistake(&word, format!("`{word}` would be read as a name here"), help)
}

/// Whether some values of its variables make `word` of `template`.
fn fills(template: &str, word: &str) -> bool {
    let letters = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "");
    let (mut fixed, mut rest) = (String::new(), template);
    while let Some((before, _, after)) = first_variable(rest) {
        fixed.push_str(before);
        rest = after;
    }
    if rest == template { template == word } else { letters(&(fixed + rest)) == letters(word) }
}
