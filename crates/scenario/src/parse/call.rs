//! A scheduler's calls.

use std::collections::BTreeSet;

use offerlab_model::Millis;
use offerlab_resources::Name;

use super::step::ordinal;
use super::words::{Parsed, Words};
use crate::names::{UNKNOWN, offer_number};
use crate::{AgentChoice, CallSpec, Restatement};

pub(super) const CALLS: [&str; 10] = [
    "accept",
    "decline",
    "suppress",
    "revive",
    "kill",
    "reconcile",
    "acknowledge",
    "subscribe",
    "update-framework",
    "teardown",
];

const AGENT_OPTIONS: &[&str] = &["on", "no-agent", "provider"];

impl Words<'_> {
    /// `None` if the next word is no call.
    pub(super) fn call(&mut self) -> Parsed<Option<CallSpec>> {
        let Some(verb) = CALLS.into_iter().find(|verb| self.eat(verb)) else { return Ok(None) };
        Ok(Some(match verb {
            "accept" => {
                let (offers, refuse) = self.offers_and_filter()?;
                if offers.is_empty() {
                    return Err(
                        self.error("an ACCEPT names its offers", "Add one, as in `accept o1`.")
                    );
                }
                CallSpec::Accept { offers, refuse, operations: Vec::new() }
            }
            "decline" => self
                .offers_and_filter()
                .map(|(offers, refuse)| CallSpec::Decline { offers, refuse })?,
            "suppress" => CallSpec::Suppress(self.names_until(&[])?.into_iter().collect()),
            "revive" => CallSpec::Revive(self.names_until(&[])?.into_iter().collect()),
            "kill" => CallSpec::Kill {
                task: self.name("a task")?,
                agent: self.agent_choice(&AGENT_OPTIONS[..2])?.0,
            },
            "reconcile"
                if self.choose("something to reconcile", &["tasks", "operations"])? == "tasks" =>
            {
                let tasks = self.queried()?;
                CallSpec::ReconcileTasks { tasks, agent: self.agent_choice(&AGENT_OPTIONS[..2])?.0 }
            }
            "reconcile" => {
                let (operations, (agent, provider)) =
                    (self.queried()?, self.agent_choice(AGENT_OPTIONS)?);
                CallSpec::ReconcileOperations { operations, agent, provider }
            }
            "acknowledge" => {
                let subject = self.name("a task or an operation")?;
                let nth = self.peek().and_then(ordinal);
                nth.map(|_| self.word("")).transpose()?;
                CallSpec::Acknowledge { subject, nth: nth.unwrap_or(1) }
            }
            "subscribe" => CallSpec::Subscribe(self.restatement()?),
            "update-framework" => CallSpec::UpdateFramework(self.restatement()?),
            _ => CallSpec::Teardown,
        }))
    }

    /// The first name is taken whatever it is, so that a task may be called `on`.
    fn queried(&mut self) -> Parsed<Vec<Name>> {
        let first = self.peek().map_or(Ok(Vec::new()), |_| self.names("a name"))?;
        Ok([first, self.names_until(AGENT_OPTIONS)?].concat())
    }

    fn offers_and_filter(&mut self) -> Parsed<(Vec<Name>, Option<Millis>)> {
        let mut offers = Vec::new();
        while self.peek().is_some_and(|word| word != "refuse") {
            offers.extend(self.names("an offer")?);
            let is_offer = |name: &Name| *name == UNKNOWN || offer_number(name).is_some();
            if !offers.iter().all(is_offer) {
                let help = "Offers are o1, o2 and so on. A filter is written `refuse 5s`, and each operation has a line of its own.";
                return Err(self.error("this is not the name of an offer", help));
            }
        }
        Ok((offers, self.eat("refuse").then(|| self.duration()).transpose()?))
    }

    fn agent_choice(&mut self, options: &[&'static str]) -> Parsed<(AgentChoice, Option<Name>)> {
        let (mut agent, mut provider) = (AgentChoice::Remembered, None);
        while let Some(option) = self.option(options)? {
            match option {
                "on" => agent = AgentChoice::Named(self.agent_id()?),
                "no-agent" => agent = AgentChoice::Omitted,
                _ => provider = Some(self.name("a provider")?),
            }
        }
        Ok((agent, provider))
    }

    fn restatement(&mut self) -> Parsed<Restatement> {
        let mut stated = Restatement::default();
        while let Some(option) = self.option(&["role", "suppressed", "with"])? {
            match option {
                "role" if self.eat("none") => stated.roles = Some(BTreeSet::new()),
                "role" => stated.roles = Some(self.roles()?),
                "suppressed" => stated.suppressed = self.roles()?,
                _ => stated.traits = Some(self.traits()?),
            }
        }
        self.allow_roles(stated.roles.as_ref().map_or(0, |roles| roles.len()))?;
        Ok(stated)
    }
}
