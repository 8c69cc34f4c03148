//! "Why no offers?" and "why is my task waiting?", for a run and for a paste alike.

mod cause;
mod live;
mod misfit;

use std::fmt;

use offerlab_model::master::{AgentRecord, Books, FrameworkRecord};
use offerlab_resources::{Name, Resources};

pub use cause::{Cause, Holding, Lasting};
pub use live::{Outlook, brief, outlook};
pub(crate) use live::{holdings, timed};
pub use misfit::{Need, POSSIBLE_OFFER, meant_resource, misfit};

use crate::{amount, count};

/// How many names a sentence lists.
const MOST_NAMES: usize = 3;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Answer {
    pub cause: String,
    pub remedy: String,
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.cause, self.remedy)
    }
}

/// What the allocator would do for one framework, over every agent.
pub struct Survey {
    framework: Name,
    /// The agents that it could be offered something from, and what.
    pub open: Vec<(Name, Resources)>,
    /// What keeps the rest from it. Each kind comes once, with its agents.
    pub causes: Vec<(Cause, Vec<Name>)>,
}

impl Survey {
    pub fn of(
        books: &Books,
        framework: &FrameworkRecord,
        holdings: &dyn Fn(&AgentRecord) -> Vec<Holding>,
    ) -> Self {
        let (roles, name) = (&framework.info.roles, framework.info.name);
        let mut survey = Self { framework: name, open: Vec::new(), causes: Vec::new() };
        for agent in books.agents.values() {
            let (mut open, mut causes, mut is_barred) = (None, Vec::new(), true);
            for &role in roles {
                match books.candidate(agent, framework, role) {
                    Ok(resources) => {
                        (open, is_barred, causes) = (Some(resources), false, Vec::new());
                        break;
                    }
                    Err(why) => {
                        let cause = Cause::of(why, framework, role);
                        is_barred &= cause.as_ref().is_some_and(Cause::bars_the_agent);
                        causes.extend(cause);
                    }
                }
            }
            if !is_barred {
                causes.extend(Cause::of_the_rest(agent, roles, &holdings(agent)));
                causes.extend((causes.is_empty() && open.is_none()).then_some(Cause::OutOfReach));
            }
            survey.open.extend(open.map(|resources| (agent.id.name, resources)));
            causes.into_iter().for_each(|cause| survey.add(cause, agent.id.name));
        }
        survey
    }

    fn add(&mut self, cause: Cause, agent: Name) {
        let kind = std::mem::discriminant(&cause);
        match self.causes.iter_mut().find(|(own, _)| std::mem::discriminant(own) == kind) {
            Some((own, agents)) => {
                own.absorb(cause);
                agents.extend(Some(agent).filter(|agent| agents.last() != Some(agent)));
            }
            None => self.causes.push((cause, vec![agent])),
        }
    }

    /// Whether it gets an offer, and if so the largest.
    pub fn headline(&self) -> String {
        let name = self.framework;
        let size = |(_, all): &&(Name, Resources)| (all.quantity("cpus"), all.quantity("mem"));
        let Some((agent, largest)) = self.open.iter().rev().max_by_key(size) else {
            return no_offer(name);
        };
        let largest = amount::summary(largest);
        match self.open.len() {
            1 => format!("What is free for {name} is {largest}, on {agent}."),
            agents => format!(
                "Something is free for {name} on {}. The most is {largest}, on {agent}.",
                count(agents, "agent")
            ),
        }
    }

    pub fn answers(&self) -> Vec<Answer> {
        let answer = |(cause, agents): &(Cause, Vec<Name>)| {
            cause.answer(self.framework, &listed(agents, "agent"))
        };
        self.causes.iter().map(answer).collect()
    }
}

pub fn no_offer(framework: Name) -> String {
    format!("Scheduler {framework} gets no offer.")
}

/// `a1`, `a1 and a2`, or `a1, a2, a3 and 497 other agents`.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a Name>, noun: &str) -> String {
    let mut names: Vec<_> = names.into_iter().map(Name::to_string).collect();
    if names.len() > MOST_NAMES + 1 {
        let others = count(names.len() - MOST_NAMES, &format!("other {noun}"));
        names.truncate(MOST_NAMES);
        names.push(others);
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => names.concat(),
    }
}
