//! A cluster for a plan: as the paste describes it, and invented where it does not.

use std::collections::BTreeSet;

use offerlab_explain::amount;
use offerlab_model::{
    AgentConfig, Cluster, Design, FrameworkConfig, FrameworkInfo, Operation, OperationKind,
    ProviderConfig, Release,
};
use offerlab_resources::{Name, Resource, Resources, is_valid_role};

use super::invent::{SPARE, invent};
use super::{Act, Plan, Sending};
use crate::import::Options;
use crate::import::item::members;
use crate::import::limits::{AGENTS, FRAMEWORKS, ROLES};

/// For a framework whose role the paste does not give.
const INVENTED_ROLE: &str = "demo";

#[derive(Default)]
pub(in crate::import) struct Setting {
    pub(in crate::import) cluster: Cluster,
    /// By agent: the reservations and volumes that it starts with, which only operations can make.
    pub(in crate::import) converted: Vec<(Name, Resources)>,
    pub(in crate::import) assumptions: Vec<String>,
}

/// Also gives each ACCEPT its role.
pub(in crate::import) fn setting(plan: &mut Plan, options: &Options) -> Setting {
    if plan.cast.agents.is_empty() {
        plan.cast.agent(None);
    }
    if plan.cast.frameworks.is_empty() {
        plan.cast.framework(None, None);
    }
    let mut setting = Setting::default();
    setting.cluster.design = Design::of(options.release.unwrap_or(Release::LATEST));
    let is_used =
        |at: usize| plan.sendings().any(|it| it.agent == at) || plan.cast.agents[at].is_used;
    let mut everything = Resources::new();
    for at in setting.choose(plan.cast.agents.len(), AGENTS, "agents", &is_used) {
        everything += &setting.add_agent(plan, at);
    }
    let calls = |at: usize| {
        plan.acts.iter().any(|act| match act {
            Act::Send(sending) => sending.framework == Some(at),
            Act::Call { framework, .. } | Act::End { framework, .. } => *framework == at,
        })
    };
    for at in setting.choose(plan.cast.frameworks.len(), FRAMEWORKS, "frameworks", &calls) {
        setting.add_framework(plan, at, &everything, options);
    }
    setting
}

impl Setting {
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
            self.assumptions.push(format!(
                "Of the {all} {noun}, the run has {most}: first those that calls name."
            ));
        }
        chosen
    }

    fn add_agent(&mut self, plan: &Plan, at: usize) -> Resources {
        let host = &plan.cast.agents[at];
        let name = host.name;
        let sendings: Vec<_> = plan.sendings().filter(|sending| sending.agent == at).collect();
        let mut start = match (&host.offered, &host.total) {
            (Some(offered), total) if total.is_none() || !sendings.is_empty() => {
                self.assumptions.push(format!("Agent {name} has just what was offered from it."));
                offered.clone()
            }
            (_, Some(total)) if !sendings.is_empty() && !host.held.is_empty() => {
                let held = amount::summary(&host.held);
                self.assumptions
                    .push(format!("Agent {name} lacks what its running tasks hold: {held}."));
                total - &host.held
            }
            (_, total) => total.clone().unwrap_or_default(),
        };
        let is_known = host.offered.is_some() || host.total.is_some();
        // A log's totals leave providers out, and it proves that what the master applied was there.
        let is_logged = |sending: &&Sending| {
            sending.entries.iter().flat_map(|it| &it.subjects).any(|it| it.is_applied)
        };
        if !is_known || sendings.iter().any(is_logged) {
            let added = invent(&start, &sendings, is_known);
            let sum = amount::summary(&added);
            if !is_known {
                self.assumptions.push(format!(
                    "The paste holds no offer from agent {name}, so it is invented to fit, with a \
                     little to spare: {sum}."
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

    fn add_framework(
        &mut self,
        plan: &mut Plan,
        at: usize,
        everything: &Resources,
        options: &Options,
    ) {
        let own = |sending: &&Sending| sending.framework == Some(at);
        let sent: Vec<_> =
            plan.sendings().filter(own).flat_map(Sending::operations).cloned().collect();
        let party = &plan.cast.frameworks[at];
        let (name, mut guesses) = (party.name, Vec::new());
        let given = options.role.as_deref().map(Name::new);
        let mut roles = given.map_or(party.roles.clone(), |role| [role].into_iter().collect());
        roles.extend(&plan.cast.agents.iter().filter_map(|host| host.role).collect::<Vec<_>>());
        for act in &mut plan.acts {
            if let Act::Send(sending) = act
                && sending.framework == Some(at)
            {
                let used = sending.operations().flat_map(Operation::resources);
                let fits = |role: &Name| roles.is_empty() || roles.contains(role);
                let reserved =
                    used.filter_map(|it| it.role()).max_by_key(|role| role.len()).filter(fits);
                sending.role = given.or(sending.role).or(reserved).or(roles.first().copied());
            }
        }
        let is_stated = !roles.is_empty();
        roles.extend(&plan.sendings().filter(own).filter_map(|it| it.role).collect::<Vec<_>>());
        if roles.is_empty() {
            roles = everything.iter().filter_map(Resource::role).collect();
        }
        let mut roles: BTreeSet<Name> =
            roles.iter().copied().filter(|role| is_valid_role(role)).take(ROLES).collect();
        if roles.is_empty() {
            roles.insert(Name::new(INVENTED_ROLE));
        }
        if !is_stated {
            guesses.push(format!(
                "role {}",
                roles.iter().map(|it| it.as_str()).collect::<Vec<_>>().join(", ")
            ));
        }
        let is_described = !party.info["user"].is_null()
            || !party.info["roles"].is_null()
            || !party.info["role"].is_null();
        let stated = options.principal.as_deref().map(Name::new).or(party.principal);
        let principal =
            stated.or_else(|| guess_principal(&sent, everything).filter(|_| !is_described));
        if let (None, false, Some(principal)) = (stated, is_described, principal) {
            guesses.push(format!("principal {principal}"));
        }
        let capabilities = &party.info["capabilities"];
        let has = |kind: &str, is_needed: bool| match capabilities.is_null() && !is_described {
            true => is_needed,
            false => members(capabilities).iter().any(|it| it["type"] == kind),
        };
        let mentioned: Vec<_> =
            sent.iter().flat_map(Operation::resources).chain(everything.iter().cloned()).collect();
        let is_small = |agent: &AgentConfig| {
            SPARE.iter().all(|(name, _)| agent.resources.quantity(name).is_zero())
        };
        let info = FrameworkInfo {
            principal,
            checkpoint: party.info["checkpoint"].as_bool().unwrap_or(!is_described),
            partition_aware: has("PARTITION_AWARE", !party.has_lost_task),
            shared_resources: has("SHARED_RESOURCES", mentioned.iter().any(Resource::is_shared)),
            reservation_refinement: has("RESERVATION_REFINEMENT", true),
            gpu_resources: has("GPU_RESOURCES", mentioned.iter().any(|it| it.name == "gpus")),
            // Mesos offers disk or ports alone only beside an earlier offer, which the paste may lack.
            min_offer: self.cluster.agents.iter().any(is_small).then(|| vec![Resources::new()]),
            ..FrameworkInfo::new(name, roles)
        };
        if capabilities.is_null() && !is_described {
            guesses.push("the capabilities that it needs".to_owned());
        }
        if !guesses.is_empty() {
            self.assumptions.push(format!("Framework {name} is given {}.", guesses.join(" and ")));
        }
        let offline = !self.converted.is_empty();
        self.cluster.frameworks.push(FrameworkConfig { offline, ..FrameworkConfig::new(info) });
    }
}

/// The one that it reserves or creates with, or else the one behind the reservations it is offered.
fn guess_principal(sent: &[Operation], everything: &Resources) -> Option<Name> {
    let of_reservation = |resource: &Resource| resource.reservations.last()?.principal();
    let own = sent.iter().find_map(|operation| match &operation.kind {
        OperationKind::Reserve(all) => all.iter().find_map(of_reservation),
        OperationKind::Create(all) => all.iter().find_map(|volume| volume.volume?.principal),
        _ => None,
    });
    own.or_else(|| everything.iter().find_map(of_reservation).filter(|_| sent.is_empty()))
}
