//! What the master checks of an operation, beyond what the model keeps of it.

use std::collections::HashMap;

use offerlab_resources::{Flaw, Name, Resource};
use serde_json::{Value as Json, json};

use crate::import::item::{members, text};
use crate::import::{message, private};
use crate::v1::defects::{self, MARK, executor_differences};
use crate::v1::read;

/// A scenario has no empty name. Mesos refuses this one just the same.
const EMPTY_ID: &str = "empty/id";

/// The executors that earlier tasks have started, by agent, framework and id.
pub(super) type Executors = HashMap<(usize, usize, String), Json>;

pub(super) struct Validator<'a> {
    /// Empty if the paste does not give it.
    pub(super) framework_id: String,
    pub(super) place: (usize, usize),
    pub(super) executors: &'a mut Executors,
    /// What the call's offers hold, and what its operations so far have made.
    pub(super) known: Vec<Json>,
    pub(super) findings: Findings,
}

#[derive(Default)]
pub(super) struct Findings {
    /// Sentences that say more than the model can, each with the words of what it explains.
    pub(super) details: Vec<(&'static str, String)>,
    /// A task had neither a command nor an executor, and was given a command.
    pub(super) lacks_command: bool,
}

impl defects::Context for Validator<'_> {
    fn framework_id(&self) -> &str {
        &self.framework_id
    }

    fn executor_differs(&mut self, executor: &Json) -> bool {
        let id = text(&executor["executor_id"]).unwrap_or_default().to_owned();
        let first = self.executors.entry((self.place.0, self.place.1, id));
        let fields = executor_differences(first.or_insert_with(|| executor.clone()), executor);
        if !fields.is_empty() {
            let words = offerlab_model::Defect::ExecutorChanged.as_str();
            self.findings.details.push((words, message::changed_executor(executor, &fields)));
        }
        !fields.is_empty()
    }
}

impl Validator<'_> {
    /// Marks what the master would refuse.
    pub(super) fn mark(&mut self, operation: &mut Json) -> Findings {
        private::restore(operation);
        private::each_message(operation, &mut |fields| {
            for field in ["task_id", "executor_id"] {
                if let Some(id) = fields.get_mut(field).filter(|id| text(id) == Some("")) {
                    *id = json!({"value": EMPTY_ID});
                    self.findings.details.push((EMPTY_ID, format!("Its `{field}` is empty.")));
                }
            }
            if self.framework_id.is_empty() {
                let own = fields.get("framework_id").and_then(text);
                self.framework_id = own.unwrap_or_default().to_owned();
            }
        });
        let tasks = operation.pointer_mut("/launch/task_infos").and_then(Json::as_array_mut);
        tasks.into_iter().flatten().for_each(|task| self.complete(task));
        defects::mark(operation, self);
        let is_reserve = operation["type"] == "RESERVE";
        let mut made = Vec::new();
        private::each_message(operation, &mut |fields| {
            if fields.get(MARK).is_some_and(Json::is_null) && fields.contains_key("type") {
                let resource = Json::Object(fields.clone());
                if let Some(detail) = self.misspelling(&resource, is_reserve) {
                    fields.insert(MARK.to_owned(), Flaw::Foreign.as_str().into());
                    self.findings.details.push((Flaw::Foreign.as_str(), detail));
                } else if is_reserve {
                    made.push(resource);
                }
            }
        });
        self.known.append(&mut made);
        std::mem::take(&mut self.findings)
    }

    /// People leave the command out when they post a task, and want to know what else is wrong.
    fn complete(&mut self, task: &mut Json) {
        if task["command"].is_null() && task["executor"].is_null() {
            task["command"] = json!({});
            self.findings.lacks_command = true;
        }
    }

    /// Mesos compares two fields that the model does not keep.
    fn misspelling(&self, json: &Json, is_reserve: bool) -> Option<String> {
        let wanted = read::resource(json).ok()?;
        let alike = |is_alike: &dyn Fn(&Resource) -> bool| {
            let named = self.known.iter().filter(|known| known["name"] == json["name"]);
            named.filter(|it| read::resource(it).is_ok_and(|it| is_alike(&it))).collect::<Vec<_>>()
        };
        let disks = alike(&|it| it.source.is_some() && it.source == wanted.source);
        if let Some(first) =
            disks.first().filter(|_| disks.iter().all(|it| metadata(it) != metadata(json)))
        {
            let how = match (metadata(json), metadata(first)) {
                (None, _) => "the call leaves out",
                (_, None) => "the offer does not have",
                _ => "differs from the offer's",
            };
            return Some(format!(
                "Its disk is not the one on offer, because of `disk.source.metadata`, which {how}. \
                 Copy the whole `disk.source` from the offer."
            ));
        }
        let reserved = alike(&|it| it.reservations == wanted.reservations);
        let differs = |it: &&Json| empty_labels(it) != empty_labels(json);
        (!is_reserve && !reserved.is_empty() && reserved.iter().all(differs)).then(|| {
            let (own, other) = if empty_labels(json).contains(&true) {
                ("call", "offer")
            } else {
                ("offer", "call")
            };
            format!(
                "The reservation of its {} has empty `labels` in the {own}, and none in the \
                 {other}. For Mesos those are two reservations. Copy it from the offer.",
                wanted.name
            )
        })
    }
}

fn metadata(resource: &Json) -> Option<Vec<(Option<Name>, Option<Name>)>> {
    let labels = members(&resource["disk"]["source"].get("metadata")?["labels"]).iter();
    let mut labels: Vec<_> =
        labels.map(|it| (read::optional(&it["key"]), read::optional(&it["value"]))).collect();
    labels.sort_unstable();
    Some(labels)
}

/// For each reservation of the stack.
fn empty_labels(resource: &Json) -> Vec<bool> {
    let is_empty =
        |it: &Json| it.get("labels").is_some_and(|all| members(&all["labels"]).is_empty());
    members(&resource["reservations"]).iter().map(is_empty).collect()
}
