//! What the master checks of an operation, beyond what the model keeps of it.

use std::collections::HashMap;

use offerlab_model::Defect;
use offerlab_resources::Name;
use serde_json::{Value as Json, json};

use crate::import::item::text;
use crate::import::{message, private};
use crate::v1::defects::{self, executor_differences};

/// A scenario has no empty name. Mesos refuses this one just the same.
pub(super) const EMPTY_ID: &str = "empty/id";

/// The executors that earlier tasks have started, by agent, framework and id.
pub(super) type Executors = HashMap<(usize, usize, Name), Executor>;

/// As its first task describes it.
pub(super) struct Executor {
    json: Json,
    shares_cgroups: Option<bool>,
    /// It ran before that task.
    is_older: bool,
}

pub(super) struct Validator<'a> {
    /// Empty if the paste does not give it.
    pub(super) framework_id: String,
    pub(super) place: (usize, usize),
    pub(super) executors: &'a mut Executors,
    /// The executors that the call's offers list.
    pub(super) listed: Vec<Name>,
    pub(super) findings: Findings,
}

#[derive(Clone, Default)]
pub(in crate::import) struct Findings {
    /// Sentences that say more than the model can, each with the words of what it explains.
    pub(in crate::import) details: Vec<(&'static str, String)>,
    /// One of its executors is described otherwise by another task.
    pub(in crate::import) is_disputed: bool,
    /// Its executors that run already by the offer, and that no earlier task of the paste has.
    pub(in crate::import) running: Vec<Name>,
}

impl defects::Context for Validator<'_> {
    fn framework_id(&self) -> &str {
        &self.framework_id
    }

    fn executor_differs(&mut self, executor: &Json) -> bool {
        let id = Name::new(text(&executor["executor_id"]).unwrap_or_default());
        let first =
            self.executors.entry((self.place.0, self.place.1, id)).or_insert_with(|| Executor {
                json: executor.clone(),
                shares_cgroups: None,
                is_older: self.listed.contains(&id),
            });
        let fields = executor_differences(&first.json, executor);
        self.findings.running.extend(first.is_older.then_some(id));
        self.findings.is_disputed |= !fields.is_empty();
        if !fields.is_empty() {
            let words = Defect::ExecutorChanged.as_str();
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
        defects::mark(operation, self);
        self.compare_cgroups(operation);
        std::mem::take(&mut self.findings)
    }

    /// All the groups of one executor must agree on `share_cgroups`.
    fn compare_cgroups(&mut self, operation: &mut Json) {
        let id = text(&operation["launch_group"]["executor"]["executor_id"]).map(Name::new);
        let first = id.and_then(|id| self.executors.get_mut(&(self.place.0, self.place.1, id)));
        let tasks =
            operation.pointer_mut("/launch_group/task_group/tasks").and_then(Json::as_array_mut);
        let Some((first, tasks)) = first.zip(tasks) else { return };
        for task in tasks.iter_mut().filter(|task| task[defects::MARK].is_null()) {
            let shares = defects::shares_cgroups(task).unwrap_or(true);
            if *first.shares_cgroups.get_or_insert(shares) != shares {
                task[defects::MARK] = Defect::ShareCgroups.as_str().into();
                self.findings.is_disputed = true;
            }
        }
    }
}
