//! Fields that the master validates and that may hold secrets, such as a task's command.
//!
//! They travel under one key, as far as validation, and are in no report or scenario.

mod convert;
mod parts;

use serde_json::{Map, Value as Json};

use super::notes::Notes;
use super::tree::Node;
pub(super) use convert::unchecked;

/// No message of Mesos has a field of this name.
pub(super) const KEY: &str = "offerlab_private";

/// Adds one such field to the `fields` of its message.
pub(super) fn keep(fields: &mut Map<String, Json>, name: &str, node: &Node, notes: &mut Notes) {
    let kept = fields.entry(KEY).or_insert(Json::Null);
    if name != "limits" {
        kept[name] = json(node, name, notes);
        return;
    }
    let mut limit = |resource: &str, amount: &Node| {
        let amount = amount.get("value").and_then(Node::as_str).and_then(convert::number);
        kept[name][resource]["value"] = amount.into();
    };
    // Protobuf text has an entry where JSON has a key.
    match node.get("key").and_then(Node::as_str).zip(node.get("value")) {
        Some((resource, amount)) => limit(resource, amount),
        None => node.fields().iter().for_each(|(resource, amount)| limit(resource, amount)),
    }
}

pub(super) fn json(node: &Node, name: &str, notes: &mut Notes) -> Json {
    convert::convert(node, parts::type_of(&parts::FIELDS, name), name, notes)
}

/// Puts them back in their places.
pub(super) fn restore(json: &mut Json) {
    each_message(json, &mut |fields| {
        if let Some(Json::Object(kept)) = fields.shift_remove(KEY) {
            fields.extend(kept);
        }
    });
}

/// Also cuts a status's message to its first line, since the rest can be a whole executor.
pub(super) fn strip(json: &mut Json) {
    each_message(json, &mut |fields| {
        fields.shift_remove(KEY);
        if let Some(Json::String(message)) = fields.get_mut("message") {
            *message = first_line(message).to_owned();
        }
    });
}

pub(super) fn first_line(message: &str) -> &str {
    let line = message.lines().next().unwrap_or_default();
    line.split("-----").next().unwrap_or_default().trim_end()
}

pub(super) fn each_message(json: &mut Json, act: &mut dyn FnMut(&mut Map<String, Json>)) {
    match json {
        Json::Array(members) => members.iter_mut().for_each(|it| each_message(it, act)),
        Json::Object(fields) => {
            act(fields);
            fields.values_mut().for_each(|it| each_message(it, act));
        }
        _ => {}
    }
}
