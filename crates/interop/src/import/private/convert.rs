//! From the tree to JSON, as the master converts a private field. No remark quotes a value.

use serde_json::{Map, Value as Json};

use super::parts::{Type, type_of};
use crate::import::notes::Notes;
use crate::import::tree::{Node, Shape, v1_name};

/// `path` names the field in an objection.
pub(super) fn convert(node: &Node, kind: &Type, path: &str, notes: &mut Notes) -> Json {
    let is_quoted = matches!(node.shape, Shape::Text(_));
    let (wanted, json) = match (kind, node.as_str()) {
        (Type::Unchecked, _) => return unchecked(node),
        (Type::Many(each), _) => {
            return node.members().iter().map(|it| convert(it, each, path, notes)).collect();
        }
        (Type::One(required, fields), _) if matches!(node.shape, Shape::Map(_)) => {
            return message(node, required, fields, path, notes);
        }
        (Type::One(..), _) => ("an object", None),
        (Type::Text, text) => ("a string", text.filter(|_| is_quoted).map(Json::from)),
        (Type::Bytes, text) => ("base64", text.filter(|it| is_base64(it)).map(Json::from)),
        (Type::Number, text) => ("a number", text.and_then(number)),
        (Type::Flag, text) => {
            ("true or false", text.and_then(|it| it.parse::<bool>().ok()).map(Json::from))
        }
        (Type::Choice(_), text) => ("the name of a value", text.map(Json::from)),
    };
    json.unwrap_or_else(|| {
        notes.mistyped(node.at, path, wanted);
        match kind {
            Type::One(..) => Map::new().into(),
            _ => node.as_str().into(),
        }
    })
}

fn message(
    node: &Node,
    required: &str,
    fields: &[(&str, &'static Type)],
    path: &str,
    notes: &mut Notes,
) -> Json {
    let mut all = Map::new();
    for (key, value) in node.fields().iter().filter(|(_, it)| !matches!(it.shape, Shape::Null)) {
        let key = v1_name(key);
        let (kind, path) = (type_of(fields, &key), format!("{path}.{key}"));
        let mut json = convert(value, kind, &path, notes);
        if let (Type::Choice(values), Some(choice)) = (kind, value.as_str())
            && !is_in(values, choice)
        {
            if !is_in(required, &key) {
                let text = "Values that Mesos does not know, and takes for left out: {}.";
                notes.skips.example(value.at, text, &path);
                continue;
            }
            notes.mistyped(value.at, &path, &format!("one of {}", values.replace(' ', ", ")));
            json = choice.to_ascii_uppercase().into();
        }
        // Protobuf text repeats the key for each member of a list.
        match (all.get_mut(&key), json) {
            (Some(Json::Array(earlier)), Json::Array(more)) => earlier.extend(more),
            (_, json) => _ = all.insert(key, json),
        }
    }
    for field in required.split_whitespace().filter(|field| !node.has(field)) {
        notes.missing(node.at, &format!("{}.{field}", path.rsplit('.').next().unwrap_or(path)));
    }
    all.into()
}

pub(in crate::import) fn unchecked(node: &Node) -> Json {
    match &node.shape {
        Shape::Null => Json::Null,
        Shape::Text(text) => text.as_str().into(),
        Shape::Word(word) => number(word).unwrap_or(word.as_str().into()),
        Shape::List(members) => members.iter().map(unchecked).collect(),
        Shape::Map(fields) => fields.iter().map(|(key, it)| (key.clone(), unchecked(it))).collect(),
    }
}

/// JSON has no infinity, and the largest number compares as it would.
pub(super) fn number(text: &str) -> Option<Json> {
    let number = text.parse::<f64>().ok().filter(|it| !it.is_nan())?;
    Some(number.clamp(f64::MIN, f64::MAX).into())
}

fn is_base64(text: &str) -> bool {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c.is_whitespace() || "+/=".contains(c);
    text.chars().all(is_part)
}

fn is_in(names: &str, name: &str) -> bool {
    names.split_whitespace().any(|own| own == name)
}
