//! An ACCEPT, pieced together from the line that the master logs for each operation.

use serde_json::{Value as Json, json};

use super::{Line, MasterLog, agent, framework, id, sign};
use crate::import::classify;
use crate::import::front::object::Parser;
use crate::import::item::{self, Item, Kind, LoggedOutcome};
use crate::import::limits::MEMBERS;
use crate::import::message;
use crate::import::normalise::Normaliser;
use crate::import::notes::{Notes, Reading};

/// How many messages back an ACCEPT may lie. Authorization lets other calls come between.
const REACH: usize = 100;

impl MasterLog {
    pub(super) fn operation(&mut self, line: &mut Line) -> Reading<bool> {
        let text = line.text;
        let converted = pattern!(
            r"^(?:Applying|Processing) ([A-Z_]+) operation (?:for resources|for volumes?|with source) "
        );
        let dropped =
            pattern!(r"^Dropping ([A-Z_]+) (?:offer )?operation from framework .*?: (.*)");
        let added = pattern!(r"^Adding (task|executor) '?(.+?)'? with resources ");
        let group = pattern!(r"^Launching task group \{ ?(.*?) ?\} of framework ");
        let task = pattern!(r"^Launching task (.+?) of framework .*? with resources ");
        if let Some(found) = converted.captures(text) {
            let operation = self.conversion(line, &found[1], found[0].len())?;
            self.add(line, operation, LoggedOutcome::Applied);
        } else if let Some(found) = dropped.captures(text) {
            let why = found[2].split("; on agent ").next().unwrap_or_default().to_owned();
            let note = "The log does not hold the resources of a dropped operation, so it cannot be replayed: {}.";
            line.notes.skips.example(line.at, note, &found[1]);
            self.add(line, json!({"type": &found[1]}), LoggedOutcome::Dropped(why));
        } else if let Some(found) = added.captures(text) {
            let resources = self.resources(line, found[0].len())?;
            if &found[1] == "task" {
                self.tasks.insert(found[2].to_owned(), resources);
            } else {
                self.executor = Some(json!({"executor_id": id(&found[2]), "resources": resources}));
            }
        } else if let Some(found) = group.captures(text) {
            let operation = self.group(line, &found[1]);
            self.add(line, operation, LoggedOutcome::Applied);
        } else if let Some(found) = task.captures(text) {
            let mut task = task_info(&found[1], self.resources(line, found[0].len())?);
            self.tasks.remove(&found[1]);
            if let Some(executor) = self.executor.take() {
                task["executor"] = executor;
            }
            self.add(line, launch(task), LoggedOutcome::Applied);
        } else if let Some(found) =
            pattern!(r"^Sending operation '(.*)' \(uuid: ([^)]*)\)").captures(text)
        {
            self.identify(line, &found[1], &found[2]);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The list that starts `offset` bytes into the line: JSON since 1.4, and printed otherwise.
    pub(super) fn resources(&mut self, line: &Line, offset: usize) -> Reading<Vec<Json>> {
        let (text, at) = (&line.text[offset..], line.at + offset);
        if !text.starts_with('[') {
            return self.printed(text, at);
        }
        let (node, mut lists) = (Parser::new(text, at).document()?, Vec::new());
        let reader =
            &mut Normaliser { notes: &mut Notes::default(), is_text_format: false, is_call: false };
        classify::collect(&node, reader, &mut lists)?;
        let resources = lists.first().map_or(&[][..], |list| item::members(&list.json)).to_vec();
        self.provided.extend(resources.iter().filter(|it| !it["provider_id"].is_null()).cloned());
        self.provided.drain(..self.provided.len().saturating_sub(REACH));
        Ok(resources)
    }

    fn conversion(&mut self, line: &mut Line, kind: &str, offset: usize) -> Reading<Json> {
        let resources = self.resources(line, offset)?;
        let first = resources.first().cloned().unwrap_or_default();
        let offset_of = |words: &str| line.text.find(words).map_or(offset, |at| at + words.len());
        let body = match kind {
            "RESERVE" | "UNRESERVE" => json!({"resources": resources}),
            "CREATE" | "DESTROY" => json!({"volumes": resources}),
            "GROW_VOLUME" => {
                let addition = self.resources(line, offset_of(" with additional resource "))?;
                json!({"volume": first, "addition": addition.first()})
            }
            "SHRINK_VOLUME" => {
                let amount = line.text[offset_of(" subtracting scalar value ")..].split(' ').next();
                let amount = amount.and_then(|amount| amount.parse::<f64>().ok());
                json!({"volume": first, "subtract": {"value": amount}})
            }
            "CREATE_DISK" => {
                let note =
                    "The log does not say what CREATE_DISK makes. It was read as a MOUNT disk.";
                line.notes.repairs.add(line.at, note);
                let mut body = json!({"source": first, "target_type": "MOUNT"});
                if body["source"]["disk"]["source"]["profile"].is_null() {
                    body["target_profile"] = "unknown".into();
                }
                body
            }
            _ => json!({"source": first}),
        };
        Ok(json!({"type": kind, kind.to_ascii_lowercase(): body}))
    }

    fn group(&mut self, line: &mut Line, names: &str) -> Json {
        let task = |name| Some(task_info(name, self.tasks.remove(name)?));
        let Some(tasks) = names.split(", ").map(task).collect::<Option<Vec<_>>>() else {
            let note = "Without its `Adding task` lines, a LAUNCH_GROUP cannot be replayed.";
            line.notes.skips.add(line.at, note);
            return json!({"type": "LAUNCH_GROUP"});
        };
        let executor = self.executor.take().unwrap_or_else(|| {
            let note = "The log does not hold a group's executor. It was given the least that Mesos allows.";
            line.notes.repairs.add(line.at, note);
            let least = self.printed("cpus:0.01;mem:32;disk:1", line.at).unwrap_or_default();
            json!({"executor_id": id("default"), "resources": least})
        });
        json!({"type": "LAUNCH_GROUP", "launch_group": {"executor": executor, "task_group": {"tasks": tasks}}})
    }

    /// An operation's id and uuid come on the line after it.
    fn identify(&mut self, line: &mut Line, name: &str, uuid: &str) {
        let Some((item, position)) = self.latest.take() else { return };
        self.uuids.insert(uuid.to_owned(), (item, position));
        let path = format!("/accept/operations/{position}");
        let operation = line.items.get_mut(item).and_then(|item| item.json.pointer_mut(&path));
        if let Some(operation) = operation.filter(|_| !name.is_empty()) {
            operation["id"] = id(name);
        }
    }

    /// A task that the master never launched is known only by its status. Returns whether this is one.
    pub(super) fn refused_task(&mut self, line: &mut Line, status: &Json) -> Reading<bool> {
        let task = item::text(&status["task_id"]).unwrap_or_default();
        let message = status["message"].as_str().unwrap_or_default();
        let is_sent = |call: &Item| call.is_pasted_accept() && call.task_ids().any(|id| id == task);
        let is_sent = line.items.iter().rev().take(REACH).any(is_sent);
        let is_void =
            || open_accept(line).is_some_and(|at| line.items[at].logged.refusal.is_some());
        if let Some((wanted, available)) = message::shortfall(message) {
            // A scheduler may print what the master has logged already.
            let is_repeat = |it: &Item| {
                it.kind == Kind::Event
                    && it.json["update"]["status"]["task_id"] == status["task_id"]
            };
            if line.items.last().is_some_and(|it| {
                is_repeat(it) && it.json["update"]["status"]["state"] == "TASK_ERROR"
            }) && !is_logged(line)
            {
                return Ok(true);
            }
            let at = |list: &str| line.at + line.text.find(list).unwrap_or(0);
            let wanted = self.printed(wanted, at(wanted))?;
            let available = self.printed(available, at(available))?;
            if !is_sent {
                self.add(
                    line,
                    launch(task_info(task, wanted)),
                    LoggedOutcome::Task(task.to_owned()),
                );
            }
            line.push(Kind::Available, json!({"task_id": id(task), "resources": available}));
        } else if is_sent {
            return Ok(false);
        } else if status["source"] == "SOURCE_MASTER"
            && (status["state"] == "TASK_ERROR" || is_void())
        {
            self.add(line, json!({"type": "LAUNCH"}), LoggedOutcome::Task(task.to_owned()));
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn add(&mut self, line: &mut Line, operation: Json, outcome: LoggedOutcome) {
        let at = open_accept(line).unwrap_or_else(|| {
            let mut accept = Item::open_accept(line.at);
            accept.logged.is_its_source = true;
            accept.logged.agent = agent(line.text).map(str::to_owned);
            line.items.push(accept);
            line.items.len() - 1
        });
        let accept = &mut line.items[at];
        if accept.json["framework_id"].is_null() {
            sign(accept, line.text);
        }
        let position = accept.add_operation(operation);
        accept.logged.outcomes.push((position, outcome));
        self.latest = Some((at, position));
    }
}

/// The latest ACCEPT that the line may belong to. One with operations ends at an agent's status.
fn open_accept(line: &Line) -> Option<usize> {
    let agrees =
        |own: Option<&str>, other: Option<&str>| own.zip(other).is_none_or(|(a, b)| a == b);
    let mut has_status = false;
    for (at, item) in line.items.iter().enumerate().rev().take(REACH) {
        has_status |=
            item.kind == Kind::Event && item.json["update"]["status"]["source"] != "SOURCE_MASTER";
        if item.logged.is_its_source
            && item.kind == Kind::Call
            && agrees(item::text(&item.json["framework_id"]), framework(line.text))
            && agrees(item.logged.agent.as_deref(), agent(line.text))
        {
            let count = item.operations().len();
            // With no `Processing ACCEPT` line, nothing says that two refused tasks were sent together.
            let is_guess = item::members(&item.json["accept"]["offer_ids"]).is_empty()
                && matches!(item.logged.outcomes.last(), Some((_, LoggedOutcome::Task(_))));
            return (count < MEMBERS && !is_guess && !(has_status && count > 0)).then_some(at);
        }
    }
    None
}

fn is_logged(line: &Line) -> bool {
    line.text.starts_with("Sending status update")
}

fn task_info(name: &str, resources: Vec<Json>) -> Json {
    json!({"name": name, "task_id": id(name), "resources": resources})
}

fn launch(task: Json) -> Json {
    json!({"type": "LAUNCH", "launch": {"task_infos": [task]}})
}
