//! What the reader would pass over in silence.

use serde_json::Value as Json;

use crate::v1::old_reservation;
use crate::v1::read::{Read, Unreadable};

const LISTS: &str = "capabilities item offer_ids operations range reservations resources roles \
    suppressed_roles task_infos tasks volumes";
const IDS: &str = "agent_id executor_id framework_id operation_id provider_id \
    resource_provider_id task_id";
const MESSAGES: &str = "allocation_info decline disk filters framework_info launch launch_group \
    persistence reconcile reconcile_operations reservation revive suppress task_group";
const STRINGS: &str = "principal role type";

/// Checks the type of each field that the model reads, and gives every resource a stack.
pub(super) fn settle(json: &mut Json, path: &str) -> Read<()> {
    match json {
        Json::Array(items) => {
            let mut items = items.iter_mut().enumerate();
            items.try_for_each(|(at, item)| settle(item, &format!("{path}[{at}]")))
        }
        Json::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            for (key, value) in fields.iter_mut() {
                let path = if path.is_empty() { key.clone() } else { format!("{path}.{key}") };
                if let Some(cause) = flaw(key, value) {
                    return Err(Unreadable::new(&path, cause));
                }
                settle(value, &path)?;
            }
            upgrade(json, path)
        }
        Json::String(text) if text.is_empty() && is_name(path) => {
            Err(Unreadable::new(path, "a scenario cannot hold an empty name"))
        }
        _ => Ok(()),
    }
}

/// Whether this is the path of an id, or of a role in a list.
fn is_name(path: &str) -> bool {
    let field = path.trim_end_matches(".value").trim_end_matches(|c| "[0123456789]".contains(c));
    [".id", "_id", "_ids", "roles"].iter().any(|end| field.ends_with(end))
}

fn flaw(key: &str, value: &Json) -> Option<&'static str> {
    let is_in = |keys: &str| keys.split_whitespace().any(|known| known == key);
    let is_id = value["value"].is_string();
    Some(match key {
        _ if key.contains(|c: char| c.is_ascii_uppercase()) => "write its name in snake_case",
        _ if is_in(LISTS) && !value.is_array() => "it must be a list",
        _ if is_in(IDS) && !is_id => r#"it must be like {"value": "text"}"#,
        _ if is_in(MESSAGES) && !value.is_object() => "it must be an object",
        _ if is_in(STRINGS) && !value.is_string() => "it must be a string",
        "id" if !is_id && !value.is_string() => r#"it must be like {"value": "text"}"#,
        "refuse_seconds" if !value.is_number() => "it must be a number",
        "revocable" => "revocable resources are not modelled",
        "offer_id" => "the field is `offer_ids`, a list",
        "slave_id" => "the v1 API calls it `agent_id`",
        _ => return None,
    })
}

fn upgrade(json: &mut Json, path: &str) -> Read<()> {
    if !matches!(json["type"].as_str(), Some("SCALAR" | "RANGES" | "SET")) {
        return Ok(());
    }
    let old = old_reservation::upgrade(json);
    match old.is_upgraded && old.role.is_none_or(|role| role == "*") {
        true => Err(Unreadable::new(path, "a `reservation` needs a `role`")),
        false => Ok(()),
    }
}
