//! A framework's line in the scenario: as the paste describes it, and guessed where it does not.

use std::collections::BTreeSet;

use offerlab_model::scheduler::Api;
use offerlab_model::{AgentConfig, FrameworkConfig, FrameworkInfo, Operation, OperationKind};
use offerlab_resources::{Name, Resource, Resources, is_valid_role};

use super::invent::SPARE;
use super::{Act, Plan, Sending, Setting};
use crate::import::Options;
use crate::import::item::members;
use crate::import::limits::ROLES;
use crate::import::notes::{Notes, excerpt};

/// For a framework whose role the paste does not give.
pub(super) const INVENTED_ROLE: &str = "demo";

impl Setting {
    /// Its line in the scenario, and what was assumed for that.
    pub(super) fn framework(
        &mut self,
        plan: &mut Plan,
        at: usize,
        everything: &Resources,
        (options, notes): (&Options, &Notes),
    ) -> (FrameworkConfig, Vec<String>) {
        let own = |sending: &&Sending| sending.framework == Some(at);
        let sent: Vec<_> =
            plan.sendings().filter(own).flat_map(Sending::operations).cloned().collect();
        let party = &plan.cast.frameworks[at];
        let (name, mut guesses) = (party.name, Vec::new());
        let mut roles = party.roles.clone();
        roles.extend(plan.cast.agents.iter().filter_map(|host| host.role));
        let mut stated: BTreeSet<_> =
            plan.sendings().filter(own).filter_map(|it| it.role).collect();
        stated.extend(&roles);
        let (wished, mut remarks) = (options.role.as_deref().map(Name::new), Vec::new());
        let given = wished.filter(|role| stated.is_empty() || stated.contains(role));
        roles.extend(given);
        for act in &mut plan.acts {
            if let Act::Send(sending) = act
                && sending.framework == Some(at)
            {
                let used = sending.operations().flat_map(Operation::resources);
                let fits = |role: &Name| roles.is_empty() || roles.contains(role);
                let reserved =
                    used.filter_map(|it| it.role()).max_by_key(|role| role.len()).filter(fits);
                sending.role = sending.role.or(given).or(reserved).or(roles.first().copied());
            }
        }
        let is_stated = !roles.is_empty();
        roles.extend(&plan.sendings().filter(own).filter_map(|it| it.role).collect::<Vec<_>>());
        if roles.is_empty() && (party.standing.has_had_offer || party.info.is_null()) {
            roles = everything.iter().filter_map(Resource::role).collect();
        }
        roles.retain(|role| is_valid_role(role));
        if roles.is_empty() {
            roles.insert(Name::new(INVENTED_ROLE));
        }
        let all_roles = if is_stated { roles.clone() } else { [Name::new(INVENTED_ROLE)].into() };
        if roles.len() > ROLES {
            self.left_out
                .push(format!("from the run, the roles of {name} after the first {ROLES}"));
        }
        let roles: BTreeSet<_> = roles.into_iter().take(ROLES).collect();
        if !is_stated {
            guesses.push(format!(
                "role {}",
                roles.iter().map(|it| it.as_str()).collect::<Vec<_>>().join(", ")
            ));
        }
        let is_described = !party.info["roles"].is_null() || !party.info["role"].is_null();
        let offered = options.principal.as_deref().map(Name::new);
        let stated = party.principal.or(offered.filter(|_| !is_described));
        for (what, unused) in [
            ("role", wished.filter(|_| given.is_none())),
            ("principal", offered.filter(|_| stated != offered)),
        ] {
            remarks.extend(unused.map(|it| {
                format!(
                    "The paste has its own word on the {what} of {name}, so `{}` is not used.",
                    excerpt(&it)
                )
            }));
        }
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
            api: Api::new(false, has("MULTI_ROLE", !party.omits_roles) || roles.len() > 1),
            failover_timeout: party
                .failover_time()
                .unwrap_or(FrameworkInfo::DEFAULT_FAILOVER_TIMEOUT),
            checkpoint: party.info["checkpoint"].as_bool().unwrap_or(!is_described),
            partition_aware: has("PARTITION_AWARE", !party.has_lost_task),
            shared_resources: has("SHARED_RESOURCES", mentioned.iter().any(Resource::is_shared)),
            reservation_refinement: has(
                "RESERVATION_REFINEMENT",
                notes.has_new_format
                    || !notes.has_old_format
                    || mentioned.iter().any(|it| it.reservations.len() > 1),
            ),
            gpu_resources: has("GPU_RESOURCES", mentioned.iter().any(|it| it.name == "gpus")),
            // Mesos offers disk or ports alone only beside an earlier offer, which the paste may lack.
            min_offer: party.standing.min_offer.clone().or_else(|| {
                self.cluster.agents.iter().any(is_small).then(|| vec![Resources::new()])
            }),
            ..FrameworkInfo::new(name, roles)
        };
        if capabilities.is_null() && !is_described {
            guesses.push("the capabilities that it needs".to_owned());
        }
        if !guesses.is_empty() {
            remarks.push(format!("Framework {name} is given {}.", guesses.join(" and ")));
        }
        let gpu_resources = has("GPU_RESOURCES", true);
        self.infos.push(FrameworkInfo {
            name: party.label(),
            roles: party.standing.stated_roles.clone().unwrap_or(all_roles),
            min_offer: party.standing.min_offer.clone(),
            gpu_resources,
            ..info.clone()
        });
        let suppressed = &party.standing.first_suppressed & &info.roles;
        let party = &mut plan.cast.frameworks[at];
        party.is_principal_known = is_described || stated.is_some();
        party.has_given_role = given.is_some();
        party.roles.extend(given);
        let offline = !self.converted.is_empty();
        (FrameworkConfig { offline, suppressed, ..FrameworkConfig::new(info) }, remarks)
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
