//! From the tree to strict v1 JSON, by the schema, with a note for each liberty taken.

use serde_json::{Map, Value as Json, json};

use super::limits::MEMBERS;
use super::notes::{Flaw, Notes, Reading, excerpt};
use super::schema::{self, Field, Message};
use super::tree::{Node, Shape, snake_case, v1_name};
use super::{private, resource};

const BAD_REQUEST: &str = "Mesos would answer 400 Bad Request.";

pub(super) struct Normaliser<'a> {
    pub(super) notes: &'a mut Notes,
    /// Protobuf text repeats a key where JSON has a list.
    pub(super) is_text_format: bool,
    /// What is wrong in a call is for the master to refuse, and no reason to stop reading.
    pub(super) is_call: bool,
}

impl Normaliser<'_> {
    pub(super) fn message(&mut self, node: &Node, schema: &Message, path: &str) -> Reading<Json> {
        let is = |other: &Message| std::ptr::eq(schema, other);
        if let (Shape::List(_), [(name, Field::Many(_) | Field::Texts)]) =
            (&node.shape, schema.kept)
        {
            let text = "A list stands one level too high, as in the manual's examples: {}.";
            self.notes.repairs.example(node.at, text, &format!("{0}.{name}", last(path)));
            self.object(
                node.at,
                &format!("`{}` must be an object that holds `{name}`.", last(path)),
            );
            return self.message(&Node::map(node.at, vec![(name, node.clone())]), schema, path);
        } else if !matches!(node.shape, Shape::Map(_)) {
            return Err(wrong(node, path, "an object"));
        }
        let mut fields = Map::new();
        for (key, value) in node.fields() {
            if schema.checks(&v1_name(key)) && !matches!(value.shape, Shape::Null) {
                private::keep(&mut fields, &v1_name(key), value, self.notes);
            }
            if let Some((name, field)) = self.key(key, value, schema) {
                let path = if path.is_empty() { name.to_owned() } else { format!("{path}.{name}") };
                self.field(value, field, &path, fields.entry(name).or_insert(Json::Null))?;
            }
        }
        let mut json = Json::Object(fields);
        let is_subscribe = node.has("subscribe");
        for name in schema.required.split_whitespace() {
            if !(node.has(name) || is_subscribe && name == "framework_id") {
                let place = format!("{}.{name}", last(path));
                self.notes.missing(node.at, place.trim_start_matches('.'));
            }
        }
        let number = json["state"].as_str().and_then(|state| state.parse::<usize>().ok());
        if let Some(state) =
            number.filter(|_| node.has("task_id")).and_then(|at| schema::TASK_STATES.get(at))
        {
            json["state"] = format!("TASK_{state}").into();
        } else if is(&schema::RESOURCE) {
            resource::upgrade(&mut json, node.at, path, self.is_call, self.notes)?;
        } else if [&schema::OPERATION, &schema::CALL, &schema::EVENT, &schema::OPERATOR_CALL]
            .into_iter()
            .any(is)
        {
            self.infer_type(&mut json, node.at);
        }
        Ok(json)
    }

    fn object(&mut self, at: usize, fault: &str) {
        self.notes.objections.add(at, &format!("{fault} {BAD_REQUEST}"));
    }

    fn infer_type(&mut self, json: &mut Json, at: usize) {
        let mut keys = json.as_object().into_iter().flat_map(Map::keys);
        let body = keys.find(|key| !matches!(key.as_str(), "id" | "framework_id"));
        if let Some(kind) = body.filter(|_| json["type"].is_null()).map(|k| k.to_ascii_uppercase())
        {
            self.notes.repairs.example(at, "A missing `type` was taken from the body: {}.", &kind);
            json["type"] = kind.into();
        }
    }

    /// The field that a key means, if it is one to keep.
    fn key(&mut self, key: &str, value: &Node, schema: &Message) -> Option<(&'static str, Field)> {
        let (name, at) = (v1_name(key), value.at);
        let Notes { repairs, skips, objections, .. } = self.notes;
        if matches!(value.shape, Shape::Null) {
            return None;
        } else if !schema.knows(&name) {
            skips.example(at, "Keys that Mesos does not know there, and skips too: {}.", key);
            if schema.field(&format!("{name}s")).is_some() {
                let text = format!(
                    "Mesos skips `{name}` without a word, and acts as if it were not there. \
                     The field is `{name}s`."
                );
                objections.add(at, &text);
            }
            return None;
        }
        if snake_case(key) != key {
            repairs.example(at, "lowerCamel keys were read as snake_case: {}.", key);
            let text = "Mesos matches only snake_case keys, so it would not see {}.";
            objections.example(at, text, key);
        }
        if snake_case(key) != name {
            repairs.example(at, "The old name for an agent was read as the v1 name: {}.", key);
            let text = format!("The v1 API knows `{name}`, and skips `{key}`.");
            objections.add(at, &text);
        }
        let field = schema.field(&name);
        if schema.checks(&name) {
            let text = "Fields that may hold secrets, which are validated and not kept: {}.";
            skips.example(at, text, &name);
        } else if field.is_none() && schema::PRIVATE.contains(&name.as_str()) {
            let text = "Fields that may hold secrets, of which nothing is kept: {}.";
            skips.example(at, text, &name);
        } else if field.is_none() {
            skips.example(at, "Fields that the model has no use for: {}.", &name);
        }
        field
    }

    fn field(&mut self, node: &Node, field: Field, path: &str, slot: &mut Json) -> Reading<()> {
        let each = match field {
            Field::Texts => Field::Text,
            Field::Ids => Field::Id,
            Field::Many(schema) => Field::One(schema),
            _ => return self.single(node, field, path).map(|json| *slot = json),
        };
        if !self.is_text_format && !matches!(node.shape, Shape::List(_)) {
            let text = "One value was read as a list of one, as Mesos does: {}.";
            self.notes.repairs.example(node.at, text, last(path));
        }
        let mut members = match slot.take() {
            Json::Array(members) => members,
            _ => Vec::new(),
        };
        for member in node.members() {
            if members.len() == MEMBERS {
                let cause = format!("`{path}` is limited to {MEMBERS} members.");
                return Err(Flaw::limit(member.at, cause));
            }
            members.push(self.single(member, each, &format!("{path}[{}]", members.len()))?);
        }
        *slot = members.into();
        Ok(())
    }

    fn single(&mut self, node: &Node, field: Field, path: &str) -> Reading<Json> {
        let text = |wanted| node.as_str().ok_or_else(|| wrong(node, path, wanted));
        if matches!((field, &node.shape), (Field::Number | Field::Whole, Shape::Text(_))) {
            let text = "Numbers in quotes were read as numbers, as Mesos does: {}.";
            self.notes.repairs.example(node.at, text, last(path));
        }
        let id = node.get("value").unwrap_or(node).as_str();
        if matches!(field, Field::Id | Field::Text)
            && matches!(node.get("value").unwrap_or(node).shape, Shape::Word(_))
        {
            self.notes.mistyped(node.at, last(path), "a string");
        }
        let is_name = matches!(field, Field::Id) || ["role", "roles", "id"].contains(&last(path));
        let is_judged =
            ["task_id", "executor_id", "persistence.id"].iter().any(|it| path.ends_with(it));
        let may_be_empty = path.ends_with("framework_id")
            || path.ends_with("framework_info.id")
            || is_judged && (self.is_call || path.ends_with("task_id"));
        if id == Some("") && is_name && !may_be_empty {
            return Err(Flaw::new(node.at, format!("`{path}` is empty.")));
        }
        Ok(match field {
            Field::One(schema) => self.message(node, schema, path)?,
            Field::Id => match node.get("value").and_then(Node::as_str) {
                Some(id) => json!({"value": id}),
                None => {
                    let id = text("an id, as in {\"value\": \"…\"}")?;
                    let text = "Plain strings were read as ids: {}.";
                    self.notes.repairs.example(node.at, text, last(path));
                    self.object(node.at, "An id is an object that holds `value`, not a string.");
                    json!({"value": id})
                }
            },
            Field::Number => number(node, text("a number")?, path)?,
            Field::Whole => {
                let whole = text("a whole number")?.trim_end_matches(".0").parse::<u64>();
                whole.map_err(|_| wrong(node, path, "a whole number, from 0 up"))?.into()
            }
            Field::Flag => text("true or false")?.eq_ignore_ascii_case("true").into(),
            Field::Map => private::unchecked(node),
            Field::Choice => {
                let choice = text("the name of a value")?;
                if choice.contains(|c: char| c.is_ascii_lowercase()) {
                    self.notes.repairs.example(node.at, "Names were put in capitals: {}.", choice);
                    self.object(node.at, "The values of an enum are written in capitals.");
                }
                choice.to_ascii_uppercase().into()
            }
            _ => text("a string")?.into(),
        })
    }
}

fn number(node: &Node, text: &str, path: &str) -> Reading<Json> {
    match text.trim().parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(number.into()),
        Ok(_) => Err(wrong(node, path, "a finite number")),
        Err(_) if text.contains(',') => Err(wrong(node, path, "written with a point, not a comma")),
        Err(_) => Err(wrong(node, path, "a number")),
    }
}

fn wrong(node: &Node, path: &str, wanted: &str) -> Flaw {
    let found = match &node.shape {
        Shape::Text(text) | Shape::Word(text) => format!("`{}`", excerpt(text)),
        Shape::List(_) => "a list".to_owned(),
        Shape::Map(_) => "an object".to_owned(),
        Shape::Null => "null".to_owned(),
    };
    let place = if path.is_empty() { "this".to_owned() } else { format!("`{path}`") };
    Flaw::new(node.at, format!("{place} is {found}, and must be {wanted}."))
}

/// `resources` for `reserve.resources[2]`.
fn last(path: &str) -> &str {
    path.rsplit('.').next().and_then(|name| name.split('[').next()).unwrap_or(path)
}
