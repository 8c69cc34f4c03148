//! Takes the secrets out of reservation labels, before anything is made of a paste.

use std::collections::{BTreeSet, HashMap};

use serde_json::{Map, Value as Json};

use super::item::Item;
use super::notes::Notes;
use super::private::each_message;
use crate::secrets::is_secret;

const STEM: &str = "stand-in-";
const NOTE: &str = "Labels that may hold a secret were given stand-ins for their values: {}.";

/// Equal values get the same stand-in, and others do not, so every comparison comes out as before.
pub(super) fn put_into(items: &mut [Item], notes: &mut Notes) {
    let mut taken = BTreeSet::new();
    for item in items.iter_mut() {
        each_label(&mut item.json, &mut |_, value| {
            taken.extend(value.strip_prefix(STEM).and_then(|it| it.parse::<usize>().ok()));
        });
    }
    let (mut free, mut by_value) = ((1..).filter(|it| !taken.contains(it)), HashMap::new());
    let mut printed = BTreeSet::new();
    for item in items.iter_mut() {
        each_label(&mut item.json, &mut |key, value| {
            let is_stand_in =
                value.strip_prefix(STEM).is_some_and(|it| it.parse::<usize>().is_ok());
            if !is_stand_in && !value.is_empty() && is_secret(key, value) {
                let number = *by_value.entry(value.clone()).or_insert_with(|| free.next());
                let stand_in = format!("{STEM}{}", number.unwrap_or_default());
                printed.insert((format!("{key}: {value}"), format!("{key}: {stand_in}")));
                notes.repairs.example(item.at, NOTE, key);
                *value = stand_in;
            }
        });
    }
    // The master's messages print labels too. The longest come first, as one may begin another.
    for item in items.iter_mut().filter(|_| !printed.is_empty()) {
        each_message(&mut item.json, &mut |fields| {
            if let Some(Json::String(message)) = fields.get_mut("message") {
                printed.iter().rev().for_each(|(old, new)| *message = message.replace(old, new));
            }
        });
    }
}

fn each_label(json: &mut Json, act: &mut dyn FnMut(&str, &mut String)) {
    each_message(json, &mut |fields: &mut Map<String, Json>| {
        let labels = fields.get_mut("labels").and_then(Json::as_array_mut);
        for label in labels.into_iter().flatten() {
            let key = label["key"].as_str().unwrap_or_default().to_owned();
            if let Some(Json::String(value)) = label.get_mut("value") {
                act(&key, value);
            }
        }
    });
}
