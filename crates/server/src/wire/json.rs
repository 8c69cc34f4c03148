//! Mesos's JSON, which is laxer than protobuf's own mapping (`protobuf::parse` in stout).

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use prost_reflect::{Cardinality, FieldDescriptor, Kind, MessageDescriptor};
use serde_json::{Map, Value as Json};

use super::Encoding;

/// Keeps the fields that the message has, each in the one spelling of its type.
///
/// `origin` matters for an enum's number: in JSON it is an error, and in protobuf an unknown value.
pub(super) fn conform(
    json: Json,
    message: &MessageDescriptor,
    origin: Encoding,
) -> Result<Json, String> {
    let Json::Object(mut given) = json else {
        return Err(format!("a {} must be an object", message.name()));
    };
    let mut kept = Map::new();
    for field in message.fields() {
        let value = given.remove(field.name()).unwrap_or_default();
        let value = whole_field(value, &field, origin)
            .map_err(|why| format!("in '{}', {why}", field.name()))?;
        match value {
            Some(value) => drop(kept.insert(field.name().to_owned(), value)),
            None if field.cardinality() == Cardinality::Required => {
                return Err(format!("the required field '{}' is missing", field.name()));
            }
            None => {}
        }
    }
    Ok(kept.into())
}

fn whole_field(
    json: Json,
    field: &FieldDescriptor,
    origin: Encoding,
) -> Result<Option<Json>, String> {
    let kind = field.kind();
    let items = match (json, kind.as_message().filter(|_| field.is_map())) {
        (Json::Null, _) => return Ok(None),
        (Json::Object(entries), Some(entry)) => {
            let (kind, mut kept) = (entry.map_entry_value_field().kind(), Map::new());
            for (key, value) in entries {
                kept.extend(one(value, &kind, origin)?.map(|value| (key, value)));
            }
            return Ok((!kept.is_empty()).then(|| kept.into()));
        }
        (Json::Array(entries), Some(_)) => {
            let pair =
                |mut it: Json| Some((it["key"].as_str()?.to_owned(), it.get_mut("value")?.take()));
            return whole_field(
                Json::Object(entries.into_iter().filter_map(pair).collect()),
                field,
                origin,
            );
        }
        (Json::Array(items), _) if field.is_list() => items,
        (lone, _) if field.is_list() => vec![lone],
        (single, _) => return one(single, &kind, origin),
    };
    let items = items.into_iter().filter(|item| !item.is_null());
    let kept: Vec<_> =
        items.filter_map(|item| one(item, &kind, origin).transpose()).collect::<Result<_, _>>()?;
    Ok((!kept.is_empty()).then(|| kept.into()))
}

/// `None` is a value that its enum does not have.
fn one(json: Json, kind: &Kind, origin: Encoding) -> Result<Option<Json>, String> {
    let wrong = |what: &str| format!("the value must be {what}");
    Ok(Some(match (kind, json) {
        (Kind::Message(message), json) => conform(json, message, origin)?,
        (Kind::Enum(values), Json::String(name)) => {
            return Ok(values.get_value_by_name(&name).map(|_| name.into()));
        }
        (Kind::Enum(_), _) if origin == Encoding::Protobuf => return Ok(None),
        (Kind::Bytes, Json::String(text)) => {
            BASE64_STANDARD.encode(lax_base64(&text).ok_or_else(|| wrong("base64"))?).into()
        }
        (Kind::String, text @ Json::String(_)) => text,
        (Kind::String | Kind::Bytes | Kind::Enum(_), _) => return Err(wrong("a string")),
        (Kind::Bool, json) => {
            spelled(&json).parse::<bool>().map_err(|_| wrong("true or false"))?.into()
        }
        (_, json) => number(&spelled(&json), kind).ok_or_else(|| wrong("a number"))?,
    }))
}

/// Numbers and booleans may come as strings.
fn spelled(json: &Json) -> String {
    json.as_str().map_or_else(|| json.to_string(), str::to_owned)
}

fn number(text: &str, kind: &Kind) -> Option<Json> {
    let real: f64 = text.parse().ok()?;
    Some(match kind {
        // JSON has neither, and these are refused or capped wherever those would be.
        Kind::Double if real.is_nan() => (-1.0).into(),
        Kind::Double => real.clamp(f64::MIN, f64::MAX).into(),
        Kind::Uint32 | Kind::Uint64 => text.parse().unwrap_or(real as i64 as u64).into(),
        _ => text.parse().unwrap_or(real as i64).into(),
    })
}

/// Mesos passes over line ends and missing padding, which Python's `encodebytes` relies on.
fn lax_base64(text: &str) -> Option<Vec<u8>> {
    let digits = text.replace(|c: char| c.is_ascii_whitespace() || c == '=', "");
    base64::prelude::BASE64_STANDARD_NO_PAD.decode(digits).ok()
}
