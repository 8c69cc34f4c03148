//! A cluster for a plan: as the paste describes it, and invented where it does not.

use offerlab_explain::amount;
use offerlab_model::{AgentConfig, Cluster, Design, FrameworkInfo, ProviderConfig, Release};
use offerlab_resources::{Name, Resource, Resources};
use offerlab_scenario::parse_release;

use super::invent::invent;
use super::{Plan, Sending, Subject};
use crate::import::Options;
use crate::import::limits::{AGENTS, FRAMEWORKS, OCCUPANTS, OCCUPATIONS, ROLES};
use crate::import::notes::{Notes, excerpt};

#[derive(Default)]
pub(in crate::import) struct Setting {
    pub(in crate::import) cluster: Cluster,
    /// By agent: the reservations and volumes that it starts with, which only operations can make.
    pub(in crate::import) converted: Vec<(Name, Resources)>,
    pub(in crate::import) occupations: Vec<Occupation>,
    /// The frameworks that a state lists as not connected.
    pub(in crate::import) away: Vec<Name>,
    /// Every framework of the plan with all its roles, even if the run has no room for them.
    pub(in crate::import) infos: Vec<FrameworkInfo>,
    pub(in crate::import) assumptions: Vec<String>,
    pub(in crate::import) left_out: Vec<String>,
}

/// What a framework holds of an agent at the start: these tasks, or with none an offer.
pub(in crate::import) struct Occupation {
    pub(in crate::import) agent: Name,
    pub(in crate::import) framework: Name,
    pub(in crate::import) role: Name,
    pub(in crate::import) tasks: Vec<(Name, Resources)>,
}

/// Also gives each ACCEPT its role.
pub(in crate::import) fn setting(plan: &mut Plan, options: &Options, notes: &Notes) -> Setting {
    if plan.cast.agents.is_empty() {
        plan.cast.agent(None);
    }
    if plan.cast.frameworks.is_empty() {
        plan.cast.framework(None, None);
    }
    let mut setting = Setting::default();
    setting.cluster.design = Design::of(setting.release(options, notes));
    let calls = |at: usize| plan.acts.iter().any(|act| act.framework() == Some(at));
    let frameworks = setting.choose(plan.cast.frameworks.len(), FRAMEWORKS, "frameworks", &calls);
    let is_used =
        |at: usize| plan.sendings().any(|it| it.agent == at) || plan.cast.agents[at].is_used;
    let mut everything = Resources::new();
    for at in setting.choose(plan.cast.agents.len(), AGENTS, "agents", &is_used) {
        everything += &setting.add_agent(plan, at, &frameworks);
    }
    for at in 0..plan.cast.frameworks.len() {
        let (config, remarks) = setting.framework(plan, at, &everything, (options, notes));
        if frameworks.contains(&at) {
            let party = &plan.cast.frameworks[at];
            setting.away.extend((party.is_listed && party.standing.is_away).then_some(party.name));
            setting.cluster.frameworks.push(config);
            setting.assumptions.extend(remarks);
        }
    }
    // An offer takes all that is free, so the tasks go first.
    setting.occupations.sort_by_key(|it| it.tasks.is_empty());
    setting
}

impl Setting {
    fn release(&mut self, options: &Options, notes: &Notes) -> Release {
        let chosen = options.release.unwrap_or(Release::LATEST);
        let Some(stated) = &notes.release else {
            self.assumptions
                .push(format!("The paste names no release, so it is judged on Mesos {chosen}."));
            return chosen;
        };
        let series = stated.rsplit_once('.').map_or(&**stated, |(series, _)| series);
        let release = parse_release(stated).or(parse_release(series)).unwrap_or(chosen);
        if release.as_str() != stated || options.release.is_some_and(|own| own != release) {
            let stated = excerpt(stated);
            self.assumptions
                .push(format!("The paste is from Mesos {stated}, and is judged on {release}."));
        }
        release
    }

    /// Plans to rebuild what a state says is held of an agent. Returns what is used, and is not rebuilt.
    fn occupy(&mut self, plan: &Plan, at: usize, frameworks: &[usize]) -> Resources {
        let (host, mut rest) = (&plan.cast.agents[at], Resources::new());
        let has_calls = plan.sendings().next().is_some();
        for share in &host.shares {
            let party = share.framework.filter(|it| frameworks.contains(it) && !has_calls);
            let party = party.map(|it| &plan.cast.frameworks[it]);
            let holder = party
                .zip(share.role)
                .filter(|(party, role)| party.roles.iter().take(ROLES).any(|it| it == role));
            let task = share.task.map(|task| (task, share.resources.clone()));
            let mut is_rebuilt = false;
            if let Some((party, role)) = holder.filter(|_| share.is_offer || task.is_some()) {
                let (agent, framework) = (host.name, party.name);
                let is_it = |it: &Occupation| {
                    (it.agent, it.framework, it.role, it.tasks.is_empty())
                        == (agent, framework, role, share.is_offer)
                };
                let has_room = self.occupations.len() < OCCUPATIONS;
                is_rebuilt = true;
                match self.occupations.iter_mut().find(|it| is_it(it)) {
                    Some(known) if known.tasks.len() < OCCUPANTS => known.tasks.extend(task),
                    None if has_room => {
                        let tasks = task.into_iter().collect();
                        self.occupations.push(Occupation { agent, framework, role, tasks });
                    }
                    _ => is_rebuilt = false,
                }
            }
            if !is_rebuilt && (!share.is_offer || host.offered.is_none() && !has_calls) {
                rest += &share.resources;
            }
        }
        rest
    }

    /// At most `most`, those that act first.
    fn choose(
        &mut self,
        all: usize,
        most: usize,
        noun: &str,
        acts: &dyn Fn(usize) -> bool,
    ) -> Vec<usize> {
        let (mut chosen, idle): (Vec<_>, Vec<_>) = (0..all).partition(|&at| acts(at));
        chosen.extend(idle);
        chosen.truncate(most);
        chosen.sort_unstable();
        if all > most {
            self.left_out.push(format!(
                "from the run, {} of the {all} {noun}. It has {most}, first those that calls name. \
                 The answers below cover all {all}",
                all - most
            ));
        }
        chosen
    }

    fn add_agent(&mut self, plan: &Plan, at: usize, frameworks: &[usize]) -> Resources {
        let (host, held) = (&plan.cast.agents[at], self.occupy(plan, at, frameworks));
        let name = host.name;
        let sendings: Vec<_> = plan.sendings().filter(|sending| sending.agent == at).collect();
        let mut start = match (&host.offered, &host.total) {
            (Some(offered), total) if total.is_none() || !sendings.is_empty() => {
                self.assumptions.push(format!("Agent {name} has just what was offered from it."));
                offered.clone()
            }
            (_, Some(total)) if !held.is_empty() => {
                let sum = amount::summary(&held);
                self.assumptions
                    .push(format!("In the run, agent {name} lacks what is held of it: {sum}."));
                total - &held
            }
            (_, total) => total.clone().unwrap_or_default(),
        };
        let is_known = host.offered.is_some() || host.total.is_some();
        // A log's totals leave providers out, and it proves that what the master applied was there.
        let is_logged = |sending: &&Sending| {
            sending.entries.iter().flat_map(|it| &it.subjects).any(Subject::was_taken)
        };
        if !is_known || sendings.iter().any(is_logged) {
            let added = invent(&start, &sendings, is_known);
            let sum = amount::summary(&added);
            if !is_known {
                self.assumptions.push(format!(
                    "The paste holds no offer from agent {name}, so the run has one that is \
                     invented, and proves nothing: {sum}."
                ));
            } else if !added.is_empty() {
                self.assumptions.push(format!(
                    "Agent {name} also got {sum}, which the log uses and does not list."
                ));
            }
            start += &added;
        }
        let plain: Resources = start.distinct().iter().map(Resource::plain).collect();
        let resources = plain.filter(|resource| resource.provider.is_none());
        self.cluster.agents.push(AgentConfig::new(name, resources));
        for &(_, provider, _) in plan.cast.providers.iter().filter(|(.., agent)| *agent == at) {
            let resources = plain.filter(|it| it.provider == Some(provider)).as_slice().to_vec();
            self.cluster.providers.push(ProviderConfig {
                name: provider,
                agent: name,
                resources,
                scripted: false,
            });
        }
        let converted = start.distinct().filter(Resource::is_converted);
        if !converted.is_empty() {
            self.assumptions.push(format!(
                "An operator first makes the reservations and volumes that {name} already had."
            ));
            self.converted.push((name, converted));
        }
        start
    }
}
