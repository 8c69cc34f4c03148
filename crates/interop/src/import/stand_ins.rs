//! Takes the secrets out of labels, before anything is made of a paste.

use std::collections::{BTreeSet, HashMap};

use regex_lite::Captures;
use serde_json::{Map, Value as Json};

use super::front::printed;
use super::item::{Item, LoggedOutcome};
use super::notes::Notes;
use super::private::each_message;
use crate::secrets::{holds_password, is_secret};

const STEM: &str = "stand-in-";
const NOTE: &str = "Labels that may hold a secret were given stand-ins for their values: {}.";

/// Equal values get the same stand-in, and others do not, so every comparison comes out as before.
#[derive(Default)]
struct StandIns {
    /// The numbers of those that the paste has already.
    taken: BTreeSet<usize>,
    last: usize,
    by_value: HashMap<String, String>,
}

pub(super) fn put_into(items: &mut [Item], notes: &mut Notes) {
    let mut stand_ins = StandIns::default();
    for item in items.iter_mut() {
        each_label(&mut item.json, &mut |key, value| {
            stand_ins.taken.extend(number(key).into_iter().chain(number(value)));
        });
    }
    for item in items {
        each_label(&mut item.json, &mut |key, value| {
            if stand_ins.hide(key, value) {
                notes.repairs.example(item.at, NOTE, key);
            }
        });
        each_message(&mut item.json, &mut |fields| {
            if let Some(Json::String(message)) = fields.get_mut("message") {
                stand_ins.hide_in(message);
            }
        });
        for (_, outcome) in &mut item.logged.outcomes {
            if let LoggedOutcome::Dropped(message) = outcome {
                stand_ins.hide_in(message);
            }
        }
    }
}

fn number(stand_in: &str) -> Option<usize> {
    stand_in.strip_prefix(STEM)?.parse().ok()
}

impl StandIns {
    fn of(&mut self, secret: &str) -> String {
        let next = || {
            self.last = (self.last + 1..).find(|it| !self.taken.contains(it)).unwrap_or_default();
            format!("{STEM}{}", self.last)
        };
        self.by_value.entry(secret.to_owned()).or_insert_with(next).clone()
    }

    /// Returns whether the label held a secret.
    fn hide(&mut self, key: &mut String, value: &mut String) -> bool {
        let hides_value = !value.is_empty() && number(value).is_none() && is_secret(key, value);
        let hides_key = holds_password(key);
        for (part, _) in [(value, hides_value), (key, hides_key)].into_iter().filter(|it| it.1) {
            *part = self.of(part);
        }
        hides_value || hides_key
    }

    /// The master's messages hold labels too: printed, or as JSON.
    fn hide_in(&mut self, message: &mut String) {
        let as_json = pattern!(r#"("key": ?"([^"]*)", ?"value": ?")((?:[^"\\]|\\.)*)"#);
        let hidden = as_json.replace_all(message, |found: &Captures| {
            let mut value = found[3].to_owned();
            self.hide(&mut found[2].to_owned(), &mut value);
            format!("{}{value}", &found[1])
        });
        let hidden =
            pattern!(r"(, ?\{)([^\n]*?)(\}\))").replace_all(&hidden, |found: &Captures| {
                let labels = printed::labels(&found[2]).into_iter().map(|(key, value)| {
                    let (mut key, mut hidden) = (key.to_owned(), value.clone().unwrap_or_default());
                    self.hide(&mut key, &mut hidden);
                    if value.is_some() { format!("{key}: {hidden}") } else { key }
                });
                format!("{}{}{}", &found[1], labels.collect::<Vec<_>>().join(", "), &found[3])
            });
        *message = hidden.into_owned();
    }
}

fn each_label(json: &mut Json, act: &mut dyn FnMut(&mut String, &mut String)) {
    each_message(json, &mut |fields: &mut Map<String, Json>| {
        let labels = fields.get_mut("labels").and_then(Json::as_array_mut);
        for label in labels.into_iter().flatten().filter_map(Json::as_object_mut) {
            let (mut key, mut value) = (&mut String::new(), &mut String::new());
            for (field, text) in label {
                match (field.as_str(), text) {
                    ("key", Json::String(text)) => key = text,
                    ("value", Json::String(text)) => value = text,
                    _ => {}
                }
            }
            act(key, value);
        }
    });
}
