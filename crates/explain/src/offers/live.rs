//! The two questions, asked of a scheduler in a run.

use offerlab_model::Actor;
use offerlab_model::master::{AgentRecord, Books, Filter, FrameworkRecord};
use offerlab_model::rules::{Act, Footing, Memory, Trigger};
use offerlab_resources::{Name, Resource, Resources};
use offerlab_scenario::Moment;

use super::{Answer, Cause, Holding, Lasting, Need, POSSIBLE_OFFER, Survey, misfit};
use crate::state::upcoming;

/// A card is drawn at every step, so with more roles than this the answer waits to be asked for.
const MOST_ROLES_ON_A_CARD: usize = 50;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Outlook {
    pub question: &'static str,
    pub answers: Vec<Answer>,
}

/// Why this scheduler gets no offer, and why its rules find none that fits. Empty if all is well.
pub fn outlook(now: &Moment, name: Name) -> Vec<Outlook> {
    let starved = starved(now, name).map(|it| it.answers()).unwrap_or_default();
    [("Why is its task waiting?", waiting(now, name)), ("Why no offers?", starved)]
        .into_iter()
        .filter(|(_, answers)| !answers.is_empty())
        .map(|(question, answers)| Outlook { question, answers })
        .collect()
}

/// The first of those causes, in a word or two.
pub fn brief(now: &Moment, name: Name) -> Option<String> {
    if record(now, name)?.1.info.roles.len() > MOST_ROLES_ON_A_CARD {
        None
    } else if waiting(now, name).is_empty() {
        Some(starved(now, name)?.causes.first()?.0.brief())
    } else {
        Some("nothing fits".to_owned())
    }
}

fn record(now: &Moment, name: Name) -> Option<(&Books, &FrameworkRecord)> {
    let books = now.world.master().books.as_ref()?;
    Some((books, books.frameworks.get(&name)?))
}

fn starved(now: &Moment, name: Name) -> Option<Survey> {
    let (books, framework) = record(now, name)?;
    if books.offers.values().any(|offer| offer.framework == name) {
        return None;
    }
    let mut survey = Survey::of(books, framework, &|agent| holdings(books, agent));
    for (cause, agents) in &mut survey.causes {
        let filters = framework.filters.iter().filter(|((_, on), _)| agents.first() == Some(on));
        if let Cause::Filtered(Lasting::Whole(time)) = cause
            && let Some(filter) = filters.flat_map(|it| it.1).find(|it| it.duration == *time)
        {
            *cause = timed(now, filter);
        }
    }
    survey.open.is_empty().then_some(survey)
}

/// With the time that the filter has left.
pub(crate) fn timed(now: &Moment, filter: &Filter) -> Cause {
    let expiry = upcoming(now, Actor::Master, filter.timer());
    Cause::Filtered(expiry.map_or(Lasting::Whole(filter.duration), |it| Lasting::Left(it.after)))
}

pub(crate) fn holdings(books: &Books, agent: &AgentRecord) -> Vec<Holding> {
    let mut all = Vec::new();
    for (&(holder, role), held) in agent.held.iter() {
        let offers = books.offers.values();
        let offers =
            offers.filter(|it| (it.agent, it.framework, it.role) == (agent.id, holder, role));
        let offered: Resources = offers.flat_map(|offer| &offer.resources).collect();
        // What the allocator has leaked is held, and neither offered nor used.
        let used = (held - &offered).intersection(&agent.used());
        let holding = |is_offer, resources| Holding { holder: Some(holder), is_offer, resources };
        all.extend([holding(true, offered), holding(false, used)]);
    }
    all
}

/// Rules that wait for more than any agent could offer, even if every offer came back.
fn waiting(now: &Moment, name: Name) -> Vec<Answer> {
    let memory = now.world.scheduler(name).and_then(|scheduler| scheduler.rules.as_ref());
    let Some(((books, framework), memory)) = record(now, name).zip(memory) else {
        return Vec::new();
    };
    let is_usable =
        |it: &Resource| framework.info.roles.iter().any(|&role| it.is_allocatable_to(role));
    let free = |agent: &AgentRecord| (&agent.total - &agent.used()).filter(is_usable);
    let free: Vec<_> = books.agents.values().map(|agent| free(agent)).collect();
    let mut answers = Vec::new();
    for instance in &memory.instances {
        let each = needs(memory, instance.state)
            .into_iter()
            .map(|need| misfit(&format!("Scheduler {name}"), &need?, &free, POSSIBLE_OFFER));
        // One rule that can be met is enough.
        let first = each.collect::<Option<Vec<_>>>().and_then(|all| all.into_iter().next());
        answers.extend(first.filter(|answer| !answers.contains(answer)));
    }
    answers
}

/// What each rule that would use an offer in this state asks of it. `None` if that is no amount.
fn needs(memory: &Memory, state: usize) -> Vec<Option<Need>> {
    let uses = |act: &Act| matches!(act, Act::Accept { operations, .. } if !operations.is_empty());
    let rules = memory.rules.rules.iter();
    let rules = rules.filter(|rule| rule.applies_in(state) && rule.actions.iter().any(uses));
    let clauses = rules.filter_map(|rule| match &rule.trigger {
        Trigger::Offer(clauses) => Some(clauses),
        _ => None,
    });
    let need = |clauses: &Vec<(bool, offerlab_model::rules::Wanted)>| {
        let (_, wanted) = clauses.iter().find(|(has, it)| *has && it.kind == Footing::Anything)?;
        Some(Need { resources: wanted.amounts.clone(), any_ports: 0 })
    };
    clauses.map(need).collect()
}
