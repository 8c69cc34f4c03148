//! Reads the cluster of a case, and what its steps hold beside v1 operations.

use anyhow::{Context, Result, anyhow};
use offerlab_interop::v1::read::{self, optional};
use offerlab_model::scheduler::Api;
use offerlab_model::{AgentConfig, AgentId, Cluster, FrameworkConfig, FrameworkInfo};
use offerlab_model::{Design, OperationQuery, ProviderConfig};
use offerlab_resources::{Name, Scalar};
use offerlab_scenario::parse_release;
use serde_json::Value as Json;

/// A string field, or an id wrapped as `{"value": ...}`.
pub(crate) fn name(json: &Json, field: &str) -> Result<Name> {
    Ok(read::name(json, field)?)
}

pub(crate) fn each<T>(json: &Json, read: impl Fn(&Json) -> Result<T>) -> Result<Vec<T>> {
    json.as_array().into_iter().flatten().map(read).collect()
}

pub(crate) fn scalar(amount: Option<f64>) -> Result<Scalar> {
    Scalar::from_f64(amount.context("an amount is missing")?).map_err(|error| anyhow!("{error}"))
}

/// A case without a `release` was recorded on the commit, with Mesos's own executors.
pub(crate) fn cluster(case: &Json) -> Result<Cluster> {
    let release = case["release"].as_str().map(parse_release).transpose()?;
    let json = &case["cluster"];
    let agents = each(&json["agents"], |agent| {
        let resources = name(agent, "resources")?.parse().map_err(|error| anyhow!("{error:?}"))?;
        // On a release, the executors were stand-ins that speak HTTP.
        let http_executors = release.is_some();
        Ok(AgentConfig { http_executors, ..AgentConfig::new(name(agent, "id")?, resources) })
    })?;
    let providers = each(&json["providers"], |provider| {
        let resources = read::each(provider, "resources", read::resource)?;
        Ok(ProviderConfig {
            name: name(provider, "id")?,
            agent: name(provider, "agent")?,
            resources,
            scripted: true,
        })
    })?;
    Ok(Cluster {
        design: release.map_or(Design::SHIPPED, Design::of),
        agents,
        providers,
        frameworks: each(&json["frameworks"], framework)?,
        ..Cluster::default()
    })
}

/// It starts with all its roles suppressed, as in the recording.
fn framework(json: &Json) -> Result<FrameworkConfig> {
    let roles = each(&json["roles"], |role| optional(role).context("a role is not a string"))?;
    let has = |capability: &str| {
        json["capabilities"].as_array().is_some_and(|all| all.iter().any(|c| c == capability))
    };
    let info = FrameworkInfo {
        api: Api::new(false, has("MULTI_ROLE")),
        principal: optional(&json["principal"]),
        checkpoint: json["checkpoint"] == true,
        partition_aware: has("PARTITION_AWARE"),
        shared_resources: has("SHARED_RESOURCES"),
        reservation_refinement: has("RESERVATION_REFINEMENT"),
        gpu_resources: has("GPU_RESOURCES"),
        ..FrameworkInfo::new(name(json, "id")?, roles.into_iter().collect())
    };
    Ok(FrameworkConfig { suppressed: info.roles.clone(), ..FrameworkConfig::new(info) })
}

pub(crate) fn operation_query(json: &Json) -> Result<OperationQuery> {
    let agent = optional(&json["agent_id"]).map(AgentId::first);
    Ok(OperationQuery {
        id: name(json, "operation_id")?,
        agent,
        provider: optional(&json["resource_provider_id"]),
    })
}
