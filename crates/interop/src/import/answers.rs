//! "Why no offers?" and "why is my task waiting?", from all of a paste and not only from its run.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use offerlab_explain::offers::{self, Cause, Holding, Lasting, Need, Survey, listed, misfit};
use offerlab_explain::state::span;
use offerlab_model::master::{AgentRecord, Books, FrameworkRecord};
use offerlab_model::{AgentConfig, AgentId, FrameworkInfo, Operation, Token};
use offerlab_resources::{Name, Resource, Resources};

use super::limits::SURVEYS;
use super::notes::excerpt;
use super::plan::{Act, Host, Party, Plan, Setting};

/// What was left out comes first, then the tasks that wait, then the frameworks.
pub(super) fn answers(plan: &Plan, setting: &Setting, unfit: &[Name]) -> Vec<String> {
    let hosts = hosts(plan);
    let books = books(plan, &hosts);
    let (mut left_out, mut work) = ([&plan.left_out[..], &setting.left_out].concat(), 0);
    let (mut starved, mut served) = (Vec::new(), Vec::new());
    for (at, (party, info)) in plan.cast.frameworks.iter().zip(&setting.infos).enumerate() {
        work += books.agents.len() * info.roles.len();
        if work > SURVEYS {
            left_out
                .push(format!("the question of offers for the frameworks after the first {at}"));
            break;
        }
        let has_sent = plan.sendings().any(|sending| sending.framework == Some(at));
        let survey = (party.is_asked_about() && !has_sent && !books.agents.is_empty())
            .then(|| survey(plan, &hosts, &books, party, info));
        let is_starved =
            survey.as_ref().is_none_or(|it| it.open.is_empty()) && !party.standing.has_had_offer;
        if is_starved { &mut starved } else { &mut served }
            .extend(of_party(plan, &hosts, party, survey));
    }
    let left_out = left_out.into_iter().map(|what| format!("Left out: {what}."));
    left_out.chain(waiting(plan, &hosts, unfit)).chain(starved).chain(served).collect()
}

/// The agents whose totals the paste gives, by the names that their users know.
type Hosts<'a> = BTreeMap<Name, &'a Host>;

fn hosts(plan: &Plan) -> Hosts<'_> {
    let known = || plan.cast.agents.iter().filter(|host| host.total.is_some() && !host.is_offer);
    let mut counts = BTreeMap::<_, usize>::new();
    known().for_each(|host| *counts.entry(host.hostname).or_default() += 1);
    let label = |host: &Host| {
        let hostname = host.hostname.filter(|_| counts.get(&host.hostname) == Some(&1));
        hostname.or(host.id.as_deref().map(Name::new)).unwrap_or(host.name)
    };
    known().map(|host| (label(host), host)).collect()
}

fn books(plan: &Plan, hosts: &Hosts) -> Books {
    let mut books = Books::default();
    for (&name, host) in hosts {
        let total = host.total.clone().unwrap_or_default();
        let config = Arc::new(AgentConfig::new(name, total.clone()));
        let mut agent = AgentRecord::new(AgentId::first(name), config, total, Token::ZERO);
        agent.connected = !host.is_away;
        let held = holdings(plan, host).iter().flat_map(|it| &it.resources).collect();
        agent.held.insert((name, name), held);
        books.agents.insert(name, Arc::new(agent));
    }
    books
}

fn holdings(plan: &Plan, host: &Host) -> Vec<Holding> {
    let holding = |framework: Option<usize>, is_offer, resources| Holding {
        holder: framework.map(|at| plan.cast.frameworks[at].label()),
        is_offer,
        resources,
    };
    let shares =
        host.shares.iter().map(|it| holding(it.framework, it.is_offer, it.resources.clone()));
    let mut all: Vec<_> = shares.collect();
    for sending in plan.sendings().filter(|it| plan.cast.agents[it.agent].name == host.name) {
        for entry in &sending.entries {
            let tasks = entry.operation.iter().flat_map(Operation::tasks).zip(&entry.subjects);
            let live = tasks.filter(|(_, it)| it.was_taken() && !it.has_ended());
            all.extend(
                live.map(|(it, _)| {
                    holding(sending.framework, false, it.resources.iter().collect())
                }),
            );
        }
    }
    all
}

fn survey(
    plan: &Plan,
    hosts: &Hosts,
    books: &Books,
    party: &Party,
    info: &FrameworkInfo,
) -> Survey {
    let mut record = FrameworkRecord::new(Arc::new(info.clone()));
    record.connected = !party.standing.is_away;
    record.suppressed = match &party.standing.suppressed {
        Some(roles) if roles.is_empty() => record.info.roles.clone(),
        roles => roles.clone().unwrap_or_default(),
    };
    let held = |agent: &AgentRecord| hosts.get(&agent.id.name).map(|host| holdings(plan, host));
    let mut survey = Survey::of(books, &record, &|agent| held(agent).unwrap_or_default());
    for (cause, _) in &mut survey.causes {
        // The role that the run has made up for it would mean nothing here.
        if let Cause::Suppressed(roles) = cause {
            roles.retain(|role| party.roles.contains(role));
        }
    }
    survey
}

fn of_party(plan: &Plan, hosts: &Hosts, party: &Party, survey: Option<Survey>) -> Option<String> {
    let (name, standing) = (party.label(), &party.standing);
    if standing.has_torn_down {
        return None;
    } else if standing.has_timed_out {
        return Some(timed_out(party));
    } else if let Some(rejection) = &standing.rejection {
        return Some(format!(
            "{} {rejection} Correct that, and subscribe again.",
            offers::no_offer(name)
        ));
    } else if plan.has_no_agent {
        let cause = "The master has no agent. Look in an agent's log for why it does not register.";
        return Some(format!("{} {cause}", offers::no_offer(name)));
    } else if party.roles.is_empty() && party.info["roles"].as_array().is_some_and(Vec::is_empty) {
        let cause = "It has MULTI_ROLE and no `roles`. Subscribe with at least one role.";
        return Some(format!("{} {cause}", offers::no_offer(name)));
    }
    let is_open = survey.as_ref().is_none_or(|survey| !survey.open.is_empty());
    let told = |cause: Cause, place: &str| cause.answer(name, place).to_string();
    let label = |host: &Host| {
        hosts.iter().find(|(_, it)| it.name == host.name).map_or(host.name, |it| *it.0)
    };
    let mut causes = Vec::new();
    if is_open {
        causes.extend(standing.is_away.then(|| told(Cause::NotSubscribed, "")));
        causes.extend(standing.suppressed.clone().map(|roles| told(Cause::Suppressed(roles), "")));
        if let Some(&(_, time)) = standing.filters.iter().max_by_key(|(_, time)| *time) {
            let filters = standing.filters.iter().filter(|(_, own)| *own == time);
            let agents: Vec<_> =
                filters.filter_map(|it| Some(label(&plan.cast.agents[it.0?]))).collect();
            let place = if agents.is_empty() {
                "the declined agent".into()
            } else {
                listed(&agents, "agent")
            };
            causes.push(told(Cause::Filtered(Lasting::Whole(time)), &place));
        }
        let holds = |other: &&Party| !other.standing.unanswered.is_empty();
        let holders: BTreeSet<_> =
            plan.cast.frameworks.iter().filter(holds).map(Party::label).collect();
        // One that has answered before may just not have got to its latest offer.
        let is_own = |at: usize| plan.cast.frameworks[at].name == party.name;
        let is_mute = holds(&party) && !plan.acts.iter().filter_map(Act::framework).any(is_own);
        if !holders.is_empty() && (!standing.has_had_offer || is_mute) && party.is_asked_about() {
            causes.push(told(Cause::Offered(holders), "the offered agents"));
        }
    }
    let mut sentences = Vec::new();
    match survey {
        // A log that shows it getting offers, and nothing in the way, leaves no question.
        Some(_) if causes.is_empty() && standing.has_had_offer && !party.is_listed => {}
        Some(survey) => {
            let headline = match standing.has_had_offer && party.is_listed && !is_open {
                true => format!("Scheduler {name} holds an offer, and gets no other."),
                false => survey.headline(),
            };
            let is_unexplained = is_open && causes.is_empty() && !standing.has_had_offer;
            sentences = if causes.is_empty() { vec![headline] } else { causes };
            sentences.extend(survey.answers().iter().map(ToString::to_string));
            if is_unexplained {
                sentences.push(UNSEEN.to_owned());
            }
            if party.roles.is_empty()
                && survey.causes.iter().any(|it| matches!(it.0, Cause::Reserved(_)))
            {
                sentences.push(
                    "That holds unless it has such a role, which the paste does not say.".into(),
                );
            }
        }
        None => sentences = causes,
    }
    (!sentences.is_empty()).then(|| sentences.join(" "))
}

const UNSEEN: &str = "If what is free is not offered, look in the master's log for a DECLINE or a \
    SUPPRESS, and check the role's quota.";

fn timed_out(party: &Party) -> String {
    let time =
        party.failover_time().map_or("its".to_owned(), |time| format!("{}, its", span(time)));
    format!(
        "Scheduler {} disconnected, and was not back within {time} `failover_timeout`. So the \
         master removed the framework, and killed its tasks. Subscribe with a `failover_timeout` \
         that outlasts a restart, and with the same framework id each time.",
        party.label()
    )
}

fn waiting(plan: &Plan, hosts: &Hosts, unfit: &[Name]) -> Vec<String> {
    let plain = |all: &Resources| -> Resources {
        all.iter().map(|it| Resource::new(it.name, it.value.clone())).collect()
    };
    let mut pasted = plan.offered();
    let mut noun = "offer";
    if pasted.is_empty() {
        let free = |host: &&Host| {
            let used = host.shares.iter().filter(|it| !it.is_offer).flat_map(|it| &it.resources);
            &host.total.clone().unwrap_or_default() - &used.collect()
        };
        (pasted, noun) = (hosts.values().map(free).collect(), offers::POSSIBLE_OFFER);
    }
    let mut answers = Vec::new();
    for wish in &plan.wishes {
        let who = wish.name.map_or("The app".to_owned(), |name| format!("App {}", excerpt(&name)));
        let (offers, noun) =
            if wish.offers.is_empty() { (&pasted, noun) } else { (&wish.offers, "offer") };
        // Marathon takes an amount from any reservation that it is allowed to.
        let amounts: Vec<_> = offers.iter().map(plain).collect();
        let need = wish.need.summary();
        answers.push(match misfit(&who, &wish.need, &amounts, noun) {
            _ if wish.is_constrained => format!(
                "{who} has constraints that the offer's agent does not meet. Loosen them, or add \
                 an agent with the hostname or the attributes that they ask for."
            ),
            Some(answer) => answer.to_string(),
            None if offers.is_empty() => format!(
                "{who} needs {need}, which its scheduler did not find in an offer. Paste that \
                 offer, to see what it lacks."
            ),
            None => format!(
                "{who} needs {need}, and an offer has that much. Check the app's constraints, and \
                 whether its `acceptedResourceRoles` has the role that the offer is reserved for."
            ),
        });
    }
    let only_launches =
        plan.sendings().filter(|it| it.operations().all(|it| !it.tasks().is_empty()));
    for task in only_launches.flat_map(|it| it.operations()).flat_map(Operation::tasks) {
        let need = Need { resources: task.resources.iter().collect(), any_ports: 0 };
        let who = format!("Task {}", excerpt(&task.id));
        let answer = (unfit.contains(&task.id) && !plan.has_cut_offer())
            .then(|| misfit(&who, &need, &pasted, noun));
        answers.extend(answer.flatten().map(|answer| answer.to_string()));
    }
    answers
}
