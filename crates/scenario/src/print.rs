//! Writing scenario text. Whatever is written here reads back as the same thing.

mod cluster;
mod operation;

use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};

use offerlab_model::{Fault, Millis, ProviderFault};
use offerlab_resources::notation::Escaped;
use offerlab_resources::{Name, Scalar};

pub use cluster::{Named, Settings, new_scenario};
pub use operation::Written;

use crate::script::{Marker, Statement};
use crate::{AgentChoice, CallSpec, MessageRef, Restatement, Step, Subject, Verb, phrases};

/// A span of time in the largest unit that divides it: `90s`, `10m`, `7d`.
pub struct Duration(pub Millis);

pub(crate) const UNITS: [(&str, u64); 5] =
    [("d", 86_400_000), ("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)];

impl Display for Duration {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Millis(millis) = self.0;
        match UNITS[..3].iter().find(|(_, size)| millis > 0 && millis.is_multiple_of(*size)) {
            Some((unit, size)) => write!(f, "{}{unit}", millis / size),
            None => write!(f, "{}s", Scalar::from_thousandths(millis)),
        }
    }
}

/// Names with a space between them.
pub(crate) struct Words<'a>(pub(crate) &'a [Name]);

impl Display for Words<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&joined(self.0, " "))
    }
}

fn joined<'a>(names: impl IntoIterator<Item = &'a Name>, separator: &str) -> String {
    names.into_iter().map(|&name| Escaped(name).to_string()).collect::<Vec<_>>().join(separator)
}

/// ` keyword value`, or nothing.
fn option(keyword: &str, value: Option<impl Display>) -> String {
    value.map_or(String::new(), |value| format!(" {keyword} {value}"))
}

/// ` word`, or nothing.
fn flag(word: &str, set: bool) -> String {
    if set && !word.is_empty() { format!(" {word}") } else { String::new() }
}

/// ` a,b`, or nothing.
fn list<'a>(names: impl IntoIterator<Item = &'a Name>) -> String {
    flag(&joined(names, ","), true)
}

fn roles(keyword: &str, roles: &BTreeSet<Name>) -> String {
    option(keyword, (!roles.is_empty()).then(|| joined(roles, ",")))
}

fn new_roles(roles: &Option<BTreeSet<Name>>) -> String {
    let list = roles.as_ref().map(|roles| match &*joined(roles, ",") {
        "" => "none".to_owned(),
        // A role that is really called `none` must not read back as the keyword.
        "none" => "%6Eone".to_owned(),
        list => list.to_owned(),
    });
    option("role", list)
}

pub(crate) fn statement(statement: &Statement) -> String {
    match statement {
        Statement::Title(title) => format!("title {title}"),
        Statement::Description(line) => format!("description {line}"),
        Statement::Step(step) => step.to_string(),
        Statement::Settle(held) => {
            let held: Vec<_> = held.iter().map(MessageRef::to_string).collect();
            format!("settle{}", option("except", (!held.is_empty()).then(|| held.join(", "))))
        }
        Statement::Marker { ahead, marker } => {
            let offset = |needed: bool| flag(&format!("+{ahead}"), needed || *ahead > 0);
            match marker {
                Marker::Note(text) => format!("note{} {text}", offset(text.starts_with('+'))),
                Marker::Fork(branch) => format!("fork{} {}", offset(false), Escaped(*branch)),
                Marker::Search => format!("search{} from here", offset(false)),
                Marker::Found(it) => {
                    let kind = if it.is_violation { "violation" } else { "example" };
                    format!(
                        "found{}{} {kind} {}",
                        offset(false),
                        flag("shortest", it.is_shortest),
                        it.title
                    )
                }
                Marker::Cursor(branch) => {
                    format!("cursor{}{}", offset(false), option("on", branch.map(Escaped)))
                }
            }
        }
        // Nothing creates these; they keep the text that they were read from.
        Statement::Declaration
        | Statement::Searched(_)
        | Statement::Design
        | Statement::Release
        | Statement::Rival(_)
        | Statement::Check
        | Statement::Expect(_) => String::new(),
    }
}

impl Display for MessageRef {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let late = if self.link.late { "late " } else { "" };
        let (words, nth) = (
            flag(&Words(&self.words).to_string(), true),
            flag(&format!("({})", self.nth), self.nth > 1),
        );
        write!(f, "{late}{} -> {}{words}{nth}", self.link.from, self.link.to)
    }
}

impl Display for Subject {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", Escaped(self.name), option("of", self.framework))
    }
}

impl Display for Step {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Message { verb: Verb::Deliver, message } => write!(f, "deliver {message}"),
            Self::Message { verb: Verb::DeliverEarly, message } => {
                write!(f, "deliver early {message}")
            }
            Self::Message { verb: Verb::Drop, message } => write!(f, "drop {message}"),
            Self::Message { verb: Verb::Delay, message } => write!(f, "delay {message}"),
            Self::Message { verb: Verb::Duplicate, message } => write!(f, "duplicate {message}"),
            Self::Call { framework, call } => write!(f, "{framework} {call}"),
            Self::Fault { fault: Fault::Provider(name, ProviderFault::Grow(by)), .. } => {
                write!(f, "{name} grow {by}")
            }
            Self::Fault { fault: Fault::Provider(name, ProviderFault::Shrink(by)), .. } => {
                write!(f, "{name} shrink {by}")
            }
            Self::Fault { fault, operation } => {
                let phrase =
                    phrases::faults_of(fault.actor()).into_iter().find(|(_, known)| known == fault);
                let phrase = phrase
                    .map_or("", |(phrase, _)| phrase)
                    .replace(phrases::OPERATION, &joined(operation, ""));
                write!(f, "{} {phrase}", fault.actor())
            }
            Self::Task { agent, verb, task } => {
                let phrase = phrases::TASK_VERBS
                    .iter()
                    .find(|(_, known)| known == verb)
                    .map_or("", |(phrase, _)| phrase);
                write!(f, "{agent} {phrase} {task}")
            }
            Self::Resume { agent, operation } => {
                write!(f, "{agent} {} {operation}", phrases::RESUME)
            }
            Self::Operator { agent, operation } => {
                write!(f, "operator on {agent} {}", Written(operation))
            }
            Self::MarkAgentGone(agent) => write!(f, "operator mark {agent} gone"),
            Self::MarkProviderGone(provider) => write!(f, "operator mark {provider} gone"),
            Self::Allocate => f.write_str("allocate"),
            Self::Visit(visit) => {
                let (to, instead) =
                    (option("to", visit.framework), flag("instead", visit.is_instead));
                write!(f, "allocate {}{to}{instead}", visit.agent)
            }
            Self::Wait(duration) => write!(f, "wait {}", Duration(*duration)),
            Self::Fire { actor, words, nth } => {
                let nth = flag(&format!("({nth})"), *nth > 1);
                write!(f, "{actor} fire{}{nth}", flag(&Words(words).to_string(), true))
            }
            Self::Hold(kind) => write!(f, "hold {}", kind.as_str()),
            Self::Release(kind) => write!(f, "release {}", kind.as_str()),
        }
    }
}

impl Display for CallSpec {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let filter = |refuse: &Option<Millis>| option("refuse", refuse.map(Duration));
        match self {
            Self::Subscribe(stated) => write!(f, "subscribe{stated}"),
            Self::UpdateFramework(stated) => write!(f, "update-framework{stated}"),
            Self::Teardown => f.write_str("teardown"),
            Self::Accept { offers, refuse, operations } => {
                write!(f, "accept{}{}", list(offers), filter(refuse))?;
                operations.iter().try_for_each(|operation| write!(f, "\n  {}", Written(operation)))
            }
            Self::Decline { offers, refuse } => {
                write!(f, "decline{}{}", list(offers), filter(refuse))
            }
            Self::Suppress(roles) => write!(f, "suppress{}", list(roles)),
            Self::Revive(roles) => write!(f, "revive{}", list(roles)),
            Self::Kill { task, agent } => write!(f, "kill {}{agent}", Escaped(*task)),
            Self::ReconcileTasks { tasks, .. } if tasks.is_empty() => {
                f.write_str("reconcile tasks")
            }
            Self::ReconcileTasks { tasks, agent } => {
                write!(f, "reconcile tasks{}{agent}", list(tasks))
            }
            Self::ReconcileOperations { operations, .. } if operations.is_empty() => {
                f.write_str("reconcile operations")
            }
            Self::ReconcileOperations { operations, agent, provider } => {
                write!(
                    f,
                    "reconcile operations{}{agent}{}",
                    list(operations),
                    option("provider", provider.map(Escaped))
                )
            }
            Self::Acknowledge { subject, nth } => {
                write!(
                    f,
                    "acknowledge {}{}",
                    Escaped(*subject),
                    flag(&format!("({nth})"), *nth > 1)
                )
            }
        }
    }
}

impl Display for Restatement {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", new_roles(&self.roles), roles("suppressed", &self.suppressed))?;
        self.traits.iter().try_for_each(|info| {
            let single = flag("no-multi-role", !info.api.is_multi_role());
            write!(f, " with{}{single}", cluster::traits(info, false))
        })
    }
}

impl Display for AgentChoice {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self {
            Self::Remembered => Ok(()),
            Self::Named(agent) => write!(f, " on {agent}"),
            Self::Omitted => f.write_str(" no-agent"),
        }
    }
}
