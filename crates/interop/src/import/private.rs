//! Fields that the master validates and that may hold secrets, such as a task's command.
//!
//! They travel under one key, as far as validation, and are in no report or scenario.

use serde_json::{Map, Value as Json};

use super::notes::Notes;
use super::tree::{Node, Shape, v1_name};

/// No message of Mesos has a field of this name.
pub(super) const KEY: &str = "offerlab_private";

const LISTS: &str = "variables volumes parameters network_infos uris arguments port_mappings";
const ENUMS: &str = "type mode visibility network protocol";
const NUMBERS: &str = "nanoseconds delay_seconds grace_period_seconds interval_seconds \
    timeout_seconds port";
/// By the name of a message's field, what protobuf requires inside it.
const REQUIRED: [(&str, &str); 13] = [
    ("container", "type"),
    ("discovery", "visibility"),
    ("docker_volume", "name"),
    ("grace_period", "nanoseconds"),
    ("http", "port"),
    ("max_completion_time", "nanoseconds"),
    ("parameters", "key value"),
    ("port_mappings", "host_port container_port"),
    ("shutdown_grace_period", "nanoseconds"),
    ("tcp", "port"),
    ("uris", "value"),
    ("variables", "name"),
    ("volumes", "container_path mode"),
];

fn is_in(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|own| own == name)
}

/// Adds one such field to the `fields` of its message.
pub(super) fn keep(fields: &mut Map<String, Json>, name: &str, node: &Node, notes: &mut Notes) {
    let kept = fields.entry(KEY).or_insert(Json::Null);
    if name != "limits" {
        kept[name] = json(node, name, "", notes);
        return;
    }
    let mut limit = |resource: &str, amount: &Node| {
        let amount = amount.get("value").and_then(Node::as_str).and_then(|it| it.parse().ok());
        kept[name][resource]["value"] = amount.map(|it: f64| it.min(f64::MAX)).into();
    };
    // Protobuf text has an entry where JSON has a key.
    match node.get("key").and_then(Node::as_str).zip(node.get("value")) {
        Some((resource, amount)) => limit(resource, amount),
        None => node.fields().iter().for_each(|(resource, amount)| limit(resource, amount)),
    }
}

pub(super) fn json(node: &Node, name: &str, parent: &str, notes: &mut Notes) -> Json {
    match &node.shape {
        Shape::Null => Json::Null,
        Shape::List(members) => members.iter().map(|it| json(it, name, parent, notes)).collect(),
        Shape::Text(text) | Shape::Word(text) => match text.as_str() {
            _ if is_in(ENUMS, name) => text.to_ascii_uppercase().into(),
            _ if is_in(NUMBERS, name) => text.parse::<f64>().map_or(Json::Null, Json::from),
            "true" | "false" if name != "value" => (text == "true").into(),
            _ => text.as_str().into(),
        },
        Shape::Map(fields) => {
            require(node, name, parent, notes);
            let mut all = Map::new();
            for (key, value) in fields.iter().filter(|(_, it)| !matches!(it.shape, Shape::Null)) {
                let key = v1_name(key);
                if !is_in(LISTS, &key) {
                    all.insert(key.clone(), json(value, &key, name, notes));
                } else if let Json::Array(list) = all.entry(&key).or_insert(Json::Array(vec![])) {
                    list.extend(value.members().iter().map(|it| json(it, &key, name, notes)));
                }
            }
            all.into()
        }
    }
}

fn require(node: &Node, name: &str, parent: &str, notes: &mut Notes) {
    let required = match (parent, name) {
        ("container", "docker") => "image",
        _ => REQUIRED.iter().find(|(own, _)| *own == name).map_or("", |(_, fields)| fields),
    };
    for field in required.split_whitespace().filter(|field| !node.has(field)) {
        notes.missing(node.at, &format!("{name}.{field}"));
    }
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
