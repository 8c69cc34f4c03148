//! The agents and frameworks of `/slaves`, `/state`, GET_AGENTS and GET_STATE.

use serde_json::{Value as Json, json};

use super::printed;
use crate::import::item::{Item, Kind};
use crate::import::limits::MEMBERS;
use crate::import::normalise::Normaliser;
use crate::import::notes::{Flaw, Reading};
use crate::import::schema;
use crate::import::tree::{Node, Shape};

const FORM: &str = "cluster state";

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

pub(in crate::import) fn agent(node: &Node, reader: &mut Normaliser) -> Reading<Item> {
    reader.notes.form(FORM);
    let info = node.get("agent_info").unwrap_or(node);
    let id = info.get("id").and_then(|id| id.get("value").unwrap_or(id).as_str());
    let used = node.get("allocated_resources").or(node.get("used_resources_full"));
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
    let used = match (used, node.get("used_resources")) {
        (None, Some(sums)) => summary(sums, "*")?,
        _ => list(used, reader)?,
    };
    let json = json!({
        "agent_info": {"id": {"value": id}, "hostname": info.get("hostname").and_then(Node::as_str)},
        "total_resources": total,
        "allocated_resources": used,
    });
    Ok(Item::new(node.at, Kind::Agent, json))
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
pub(in crate::import) fn framework(node: &Node) -> Item {
    let texts = |key| node.get(key).map_or(&[][..], Node::members).iter().filter_map(Node::as_str);
    let is_true = |flag: &Node| matches!(&flag.shape, Shape::Word(word) if word == "true");
    let mut json = json!({
        "id": {"value": texts("id").next()},
        "name": texts("name").next(),
        "roles": texts("roles").chain(texts("role")).collect::<Vec<_>>(),
        "checkpoint": node.get("checkpoint").is_some_and(is_true),
        "capabilities": texts("capabilities").map(|kind| json!({"type": kind})).collect::<Vec<_>>(),
    });
    if let Some(principal) = texts("principal").next() {
        json["principal"] = principal.into();
    }
    Item::new(node.at, Kind::Framework, json)
}
