//! The agents and frameworks of `/slaves`, `/state`, GET_AGENTS and GET_STATE.

use serde_json::{Value as Json, json};

use super::printed;
use crate::import::item::{Item, Kind};
use crate::import::limits::MEMBERS;
use crate::import::normalise::Normaliser;
use crate::import::notes::{Flaw, Reading};
use crate::import::tree::{Node, Shape};
use crate::import::{private, schema};

const FORM: &str = "cluster state";
const LIVE: [&str; 4] = ["TASK_STAGING", "TASK_STARTING", "TASK_RUNNING", "TASK_KILLING"];

/// Whether a key holds what has ended, or what an agent's own entry already counts.
pub(in crate::import) fn is_past(key: &str) -> bool {
    ["completed_", "recovered_", "unregistered_", "orphan_"]
        .iter()
        .any(|past| key.starts_with(past))
        || matches!(key, "flags" | "get_tasks" | "get_executors")
}

pub(in crate::import) fn is_agent(node: &Node) -> bool {
    let has_summary = node.get("resources").is_some_and(|all| all.has("cpus") || all.has("mem"));
    node.has("agent_info") || node.has("hostname") && has_summary && !node.has("name")
}

pub(in crate::import) fn is_framework(node: &Node) -> bool {
    let has_plain_id = node.get("id").is_some_and(|id| id.as_str().is_some());
    has_plain_id && node.has("name") && ["used_resources", "tasks"].iter().any(|key| node.has(key))
}

pub(in crate::import) fn lists_no_agent(node: &Node) -> bool {
    node.has("frameworks") && node.get("agents").is_some_and(|all| all.members().is_empty())
}

/// GET_STATE says beside a `FrameworkInfo` how the framework stands. `inner` came from the node.
pub(in crate::import) fn note_standing(node: &Node, inner: &mut [Item]) {
    if node.has("framework_info")
        && node.has("active")
        && let Some(framework) = inner.iter_mut().find(|item| item.kind == Kind::Framework)
    {
        framework.json[private::KEY] = json!({"is_away": is_away(node)});
    }
}

fn is_away(framework: &Node) -> bool {
    ["active", "connected"].iter().any(|key| flag(framework, key) == Some(false))
}

pub(in crate::import) fn agent(node: &Node, reader: &mut Normaliser) -> Reading<Item> {
    reader.notes.form(FORM);
    let info = node.get("agent_info").unwrap_or(node);
    let id = info.get("id").and_then(|id| id.get("value").unwrap_or(id).as_str());
    let by_role = |key| node.get(key).map_or(&[][..], Node::fields);
    let mut total = Vec::new();
    if node.has("agent_info") {
        total = list(node.get("total_resources").or(info.get("resources")), reader)?;
    } else {
        let has_details = node.has("reserved_resources_full");
        for (_, reserved) in by_role("reserved_resources_full") {
            total.extend(list(Some(reserved), reader)?);
        }
        for (role, reserved) in by_role("reserved_resources").iter().filter(|_| !has_details) {
            let text = "Without `reserved_resources_full`, principals, labels and volumes are \
                        unknown. The reservations were read as static.";
            reader.notes.repairs.add(reserved.at, text);
            total.extend(summary(reserved, role)?);
        }
        match (node.get("unreserved_resources_full"), node.get("unreserved_resources")) {
            (Some(full), _) => total.extend(list(Some(full), reader)?),
            (None, Some(unreserved)) => total.extend(summary(unreserved, "*")?),
            (None, None) if total.is_empty() => {
                total = summary(node.get("resources").unwrap_or(node), "*")?
            }
            (None, None) => {}
        }
    }
    let mut has_sums = false;
    let mut part = |full: &str, other: &str| match node.get(full).or(node.get(other)) {
        Some(sums @ Node { shape: Shape::Map(_), .. }) if !sums.has("name") => {
            has_sums = true;
            summary(sums, "*")
        }
        resources => list(resources, reader),
    };
    let used = match node.has("allocated_resources") {
        true => part("allocated_resources", "")?,
        false => part("used_resources_full", "used_resources")?,
    };
    let offered = part("offered_resources_full", "offered_resources")?;
    let json = json!({
        "agent_info": {"id": {"value": id}, "hostname": info.get("hostname").and_then(Node::as_str)},
        "active": flag(node, "active") != Some(false) && flag(node, "deactivated") != Some(true),
        "total_resources": total,
        "allocated_resources": used,
        "offered_resources": offered,
    });
    Ok(Item { is_overall: has_sums, ..Item::new(node.at, Kind::Agent, json) })
}

fn flag(node: &Node, key: &str) -> Option<bool> {
    node.get(key)?.as_str()?.parse().ok()
}

fn list(node: Option<&Node>, reader: &mut Normaliser) -> Reading<Vec<Json>> {
    let members = node.map_or(&[][..], Node::members);
    if let Some(extra) = members.get(MEMBERS) {
        return Err(Flaw::limit(extra.at, format!("a list is limited to {MEMBERS} resources.")));
    }
    members.iter().map(|member| reader.message(member, &schema::RESOURCE, "")).collect()
}

/// `{"cpus": 4.0, "gpus": 0.0, "ports": "[31000-32000]"}`.
fn summary(node: &Node, role: &str) -> Reading<Vec<Json>> {
    let mut resources = Vec::new();
    for (name, amount) in node.fields().iter().take(MEMBERS) {
        let text = format!("{name}({role}):{}", amount.as_str().unwrap_or_default());
        let (read, _) = printed::list(&text, 0).map_err(|flaw| Flaw { at: amount.at, ..flaw })?;
        resources.extend(read.into_iter().filter(|it| it["scalar"]["value"] != 0.0));
    }
    Ok(resources)
}

/// `/state` spells a `FrameworkInfo` in its own way, beside the framework's tasks.
pub(in crate::import) fn framework(node: &Node) -> Reading<Item> {
    let texts = |key| node.get(key).map_or(&[][..], Node::members).iter().filter_map(Node::as_str);
    let mut json = json!({
        "id": {"value": texts("id").next()},
        "name": texts("name").next(),
        "checkpoint": flag(node, "checkpoint") == Some(true),
        "capabilities": texts("capabilities").map(|kind| json!({"type": kind})).collect::<Vec<_>>(),
    });
    // `/state-summary` has no roles.
    if node.has("roles") || node.has("role") {
        json["roles"] = texts("roles").chain(texts("role")).collect();
    }
    if let Some(principal) = texts("principal").next() {
        json["principal"] = principal.into();
    }
    if let Some(seconds) = texts("failover_timeout").find_map(|it| it.parse::<f64>().ok()) {
        json["failover_timeout"] = seconds.into();
    }
    json[private::KEY] =
        json!({"is_away": is_away(node), "claims": claims(node)?, "ended": ended(node)});
    Ok(Item::new(node.at, Kind::Framework, json))
}

/// By id, the state of each task that has failed.
fn ended(framework: &Node) -> Json {
    let tasks = ["tasks", "completed_tasks"].into_iter().filter_map(|list| framework.get(list));
    let states = tasks.flat_map(Node::members).filter_map(|task| {
        let state = task
            .get("state")?
            .as_str()
            .filter(|it| !LIVE.contains(it) && *it != "TASK_FINISHED")?;
        Some((task.get("id")?.as_str()?, state))
    });
    states.collect()
}

/// What its live tasks, its executors and its offers hold.
fn claims(framework: &Node) -> Reading<Vec<Json>> {
    let mut claims = Vec::new();
    for list in ["tasks", "executors", "offers"] {
        for node in framework.get(list).map_or(&[][..], Node::members) {
            let text = |key| node.get(key).and_then(Node::as_str);
            if let Some(sums) = node.get("resources")
                && text("state").is_none_or(|state| LIVE.contains(&state))
            {
                let role = node.get("allocation_info").unwrap_or(node).get("role");
                claims.push(json!({
                    "agent_id": text("agent_id"),
                    "task_id": text("id").filter(|_| list == "tasks"),
                    "state": text("state"),
                    "role": role.and_then(Node::as_str),
                    "is_offer": list == "offers",
                    "resources": summary(sums, "*")?,
                }));
            }
        }
    }
    Ok(claims)
}
