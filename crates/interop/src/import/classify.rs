//! Which Mesos message a tree is, judged by its keys.

use serde_json::{Value as Json, json};

use super::front::{marathon, state};
use super::item::{self, Item, Kind};
use super::normalise::Normaliser;
use super::notes::{Flaw, Reading};
use super::schema::{self, Field, Message};
use super::tree::{Node, Shape};
use crate::v1::{defects, read};

/// Calls and events that need no body.
const BARE_CALLS: [&str; 5] =
    ["TEARDOWN", "REVIVE", "SUPPRESS", "RECONCILE", "RECONCILE_OPERATIONS"];

/// Adds the messages in `node`. If it is none itself, they may lie anywhere inside it.
pub(super) fn collect(node: &Node, reader: &mut Normaliser, items: &mut Vec<Item>) -> Reading<()> {
    if let Shape::List(members) = &node.shape {
        if !members.first().is_some_and(is_resource) {
            return members.iter().try_for_each(|member| collect(member, reader, items));
        }
        static LIST: Message = Message::of(&[("resources", Field::Many(&schema::RESOURCE))]);
        let mut list =
            reader.message(&Node::map(node.at, vec![("resources", node.clone())]), &LIST, "")?;
        items.push(Item::new(node.at, Kind::Resources, list["resources"].take()));
    } else if state::is_agent(node) {
        items.push(state::agent(node, reader)?);
    } else if state::is_framework(node) {
        items.push(state::framework(node)?);
    } else if let Some(app) = marathon::app(node) {
        items.push(app);
    } else if let Some(item) = message(node, reader)? {
        check(&item).map_err(|error| Flaw::new(node.at, format!("{error}.")))?;
        items.push(item);
    } else {
        if let Some(version) = node.get("version").filter(|_| node.has("agents")) {
            reader.notes.release = version.as_str().map(str::to_owned);
        }
        reader.notes.lists_no_agent |= state::lists_no_agent(node);
        let start = items.len();
        for (key, value) in node.fields() {
            if !state::is_past(key) {
                collect(value, reader, items)?;
            }
        }
        state::note_standing(node, &mut items[start..]);
    }
    Ok(())
}

fn is_resource(node: &Node) -> bool {
    let kind = node.get("type").and_then(Node::as_str).unwrap_or_default();
    let has_amount = ["scalar", "ranges", "set"].iter().any(|amount| node.has(amount));
    node.has("name") && (has_amount || matches!(kind, "SCALAR" | "RANGES" | "SET"))
}

/// Whether its `type` names a body of `schema`, or it has no `type` and holds such a body.
fn has_body(node: &Node, schema: &Message) -> bool {
    let is_body =
        |name: &str| !matches!(name, "type" | "id" | "framework_id") && schema.knows(name);
    match node.get("type").and_then(Node::as_str) {
        Some(kind) => is_body(&kind.to_ascii_lowercase()),
        None => schema.kept.iter().any(|(name, _)| {
            is_body(name) && node.get(name).is_some_and(|body| !body.fields().is_empty())
        }),
    }
}

fn message(node: &Node, reader: &mut Normaliser) -> Reading<Option<Item>> {
    let kind = node.get("type").and_then(Node::as_str).unwrap_or_default();
    let has = |key| node.has(key);
    let mut as_one = |schema: &Message| {
        let told = [&schema::OFFER, &schema::RESOURCE, &schema::EVENT, &schema::STATUS];
        reader.is_call = !told.into_iter().any(|other| std::ptr::eq(schema, other));
        let json = reader.message(node, schema, "");
        reader.is_call = false;
        json
    };
    let item = |kind, json| Item::new(node.at, kind, json);
    let accept_of = |operation| {
        let mut accept = Item::open_accept(node.at);
        accept.add_operation(operation);
        accept
    };
    let launch_of = |launch| accept_of(json!({"type": "LAUNCH", "launch": launch}));
    // An operator's GROW_VOLUME differs from a scheduler's only in naming its agent.
    let resize = node.get("grow_volume").or(node.get("shrink_volume"));
    let is_schedulers = matches!(kind, "GROW_VOLUME" | "SHRINK_VOLUME" | "")
        && resize.is_some_and(|body| !body.has("agent_id"));
    Ok(Some(if has_body(node, &schema::OPERATOR_CALL) && !is_schedulers {
        item(Kind::OperatorCall, as_one(&schema::OPERATOR_CALL)?)
    } else if has_body(node, &schema::OPERATION) {
        accept_of(as_one(&schema::OPERATION)?)
    } else if BARE_CALLS.contains(&kind)
        || has_body(node, &schema::CALL) && (kind != "MESSAGE" || has("framework_id"))
    {
        item(Kind::Call, as_one(&schema::CALL)?)
    } else if kind == "SUBSCRIBED" && node.get("subscribed").is_some_and(|it| it.has("get_state")) {
        return Ok(None);
    } else if kind == "HEARTBEAT" || has_body(node, &schema::EVENT) {
        item(Kind::Event, as_one(&schema::EVENT)?)
    } else if has("offer_ids") || node.get("operations").is_some_and(is_operations) {
        item(Kind::Call, json!({"type": "ACCEPT", "accept": as_one(&schema::ACCEPT)?}))
    } else if has("task_infos") {
        launch_of(as_one(&schema::LAUNCH)?)
    } else if has("state") && (has("task_id") || has("operation_id")) && !has("resources") {
        let (kind, body) = match has("task_id") {
            true => ("UPDATE", "update"),
            false => ("UPDATE_OPERATION_STATUS", "update_operation_status"),
        };
        let mut event =
            item(Kind::Event, json!({"type": kind, body: {"status": as_one(&schema::STATUS)?}}));
        let owner = node.get("framework_id").and_then(|id| id.get("value").unwrap_or(id).as_str());
        event.logged.framework_id = owner.map(str::to_owned);
        event
    } else if has("task_id") && has("resources") && !has("state") {
        launch_of(json!({"task_infos": [as_one(&schema::TASK)?]}))
    } else if node
        .get("resources")
        .is_some_and(|all| all.members().first().is_some_and(is_resource))
        && (has("id") || has("agent_id") && has("hostname"))
    {
        item(Kind::Offer, as_one(&schema::OFFER)?)
    } else if is_resource(node) {
        Item { is_open: true, ..item(Kind::Resources, json!([as_one(&schema::RESOURCE)?])) }
    } else if has("user") && has("name") && (has("role") || has("roles") || has("principal")) {
        item(Kind::Framework, as_one(&schema::FRAMEWORK)?)
    } else {
        return Ok(None);
    }))
}

fn is_operations(list: &Node) -> bool {
    list.members().first().is_some_and(|first| has_body(first, &schema::OPERATION))
}

/// What the schema cannot say: that a `type` has its body, and a task its id.
fn check(item: &Item) -> read::Read<()> {
    let has_body = |json: &Json, field: &str| read::one(json, field, |_| Ok(()));
    let kind = item.json["type"].as_str().unwrap_or_default();
    // What the master would refuse in a resource is for the verdict to say.
    let marked = |mut json: Json| {
        defects::mark_resources(&mut json);
        json
    };
    match item.kind {
        Kind::Call if kind == "ACCEPT" => {
            read::one(&marked(item.json.clone()), "accept", |accept| {
                read::each(accept, "operations", read::operation)
            })
            .map(drop)
        }
        Kind::Call if schema::CALL.field(&kind.to_ascii_lowercase()).is_none() => Ok(()),
        Kind::Call if BARE_CALLS.contains(&kind) => Ok(()),
        Kind::Call => has_body(&item.json, &kind.to_ascii_lowercase()),
        Kind::OperatorCall => {
            has_body(&item.json, &kind.to_ascii_lowercase())?;
            read::operation(&marked(operators_operation(&item.json))).map(drop)
        }
        _ => Ok(()),
    }
}

/// The `Offer.Operation` that the master makes of an operator's call.
pub(super) fn operators_operation(call: &Json) -> Json {
    let kind = call["type"].as_str().unwrap_or_default();
    let kind = kind.trim_end_matches("_RESOURCES").trim_end_matches("_VOLUMES");
    json!({"type": kind, kind.to_ascii_lowercase(): item::body(call)})
}
