//! A `FrameworkInfo` as the master reads it, with Mesos's own defaults.

use std::collections::BTreeSet;

use offerlab_model::scheduler::Api;
use offerlab_model::{FrameworkInfo, Millis};
use offerlab_resources::{Name, Resource, Resources, Value, is_valid_id, is_valid_role};
use serde_json::Value as Json;

use super::read::optional;

/// What a `Duration` can hold.
const LONGEST_SECONDS: f64 = i64::MAX as f64 / 1e9;
/// What a scenario can hold. No run lasts long enough to tell the difference.
const TEN_YEARS: f64 = 3650.0 * 86_400.0;

/// The body of a SUBSCRIBE or an UPDATE_FRAMEWORK: the framework, and the roles that it suppresses.
///
/// The error is the master's reason to refuse it (`Master::validateFramework`).
pub fn read(body: &Json, name: Name) -> Result<(FrameworkInfo, BTreeSet<Name>), String> {
    let stated = &body["framework_info"];
    let can = |capability: &str| list(&stated["capabilities"]).any(|it| it["type"] == capability);
    let roles = roles(stated, can("MULTI_ROLE"))?;
    let suppressed: BTreeSet<_> = list(&body["suppressed_roles"]).filter_map(optional).collect();
    if let Some(role) = suppressed.difference(&roles).next() {
        return Err(format!("The suppressed role '{role}' is not one of the framework's roles"));
    }
    if stated["id"]["value"].as_str().is_some_and(|id| !id.is_empty() && !is_valid_id(id)) {
        return Err("The framework's id has a character that ids cannot have".to_owned());
    }
    let timeout = stated["failover_timeout"].as_f64().unwrap_or(0.0);
    if timeout.abs() > LONGEST_SECONDS {
        return Err("The framework's failover_timeout is out of range".to_owned());
    }
    let info = FrameworkInfo {
        api: Api::new(false, can("MULTI_ROLE")),
        principal: optional(&stated["principal"]).filter(|principal| !principal.is_empty()),
        checkpoint: stated["checkpoint"] == true,
        partition_aware: can("PARTITION_AWARE"),
        shared_resources: can("SHARED_RESOURCES"),
        reservation_refinement: can("RESERVATION_REFINEMENT"),
        gpu_resources: can("GPU_RESOURCES"),
        failover_timeout: failover_time(timeout),
        min_offer: min_offer(&stated["offer_filters"], &roles),
        ..FrameworkInfo::new(name, roles)
    };
    Ok((info, suppressed))
}

pub(crate) fn failover_time(seconds: f64) -> Millis {
    Millis((seconds.clamp(0.0, TEN_YEARS) * 1000.0).round() as u64)
}

fn list(json: &Json) -> impl Iterator<Item = &Json> {
    json.as_array().into_iter().flatten()
}

/// `validation::framework::internal::validateRoles`.
fn roles(stated: &Json, is_multi_role: bool) -> Result<BTreeSet<Name>, String> {
    let listed: Vec<_> = list(&stated["roles"]).filter_map(optional).collect();
    let roles: BTreeSet<_> = match (is_multi_role, optional(&stated["role"])) {
        (true, Some(_)) => return Err("With MULTI_ROLE, set 'roles' and not 'role'".to_owned()),
        (true, None) => listed.iter().copied().collect(),
        (false, role) if listed.is_empty() => [role.unwrap_or("*".into())].into(),
        (false, _) => return Err("Without MULTI_ROLE, set 'role' and not 'roles'".to_owned()),
    };
    match roles.iter().find(|role| !is_valid_role(role)) {
        Some(role) => Err(format!("'{role}' is not a valid role")),
        None if roles.len() < listed.len() => Err("A role is listed twice".to_owned()),
        None => Ok(roles),
    }
}

/// The model has one minimum for all of a framework's roles, so they must agree.
fn min_offer(filters: &Json, roles: &BTreeSet<Name>) -> Option<Vec<Resources>> {
    let of = |role: &Name| &filters[role.as_str()]["min_allocatable_resources"]["quantities"];
    let shared = of(roles.first()?);
    let amount = |(name, scalar): (&String, &Json)| {
        Some(Resource::new(Name::new(name), Value::from_wire_scalar(scalar["value"].as_f64()?)))
    };
    let minimum = |one: &Json| {
        let amounts = one["quantities"].as_object().into_iter().flatten().filter_map(amount);
        amounts.filter(|resource| resource.check().is_ok()).collect::<Resources>()
    };
    let minimums: Vec<_> = list(shared).map(minimum).filter(|it| !it.is_empty()).collect();
    (!minimums.is_empty() && roles.iter().all(|role| of(role) == shared)).then_some(minimums)
}
