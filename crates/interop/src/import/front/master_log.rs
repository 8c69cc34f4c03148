//! The lines that a master logs about agents, frameworks, calls and statuses.
//!
//! The wording is that of `master.cpp`, from the releases that said "slave" onwards.

mod frameworks;
mod operations;

use std::collections::HashMap;

use regex_lite::Captures;
use serde_json::{Value as Json, json};

use super::{printed, told};
use crate::import::item::{Item, Kind, LoggedOutcome};
use crate::import::message;
use crate::import::notes::{Notes, Reading};

pub(in crate::import) const FORM: &str = "master log";

/// How the lines that are read begin. Any prefix may stand before them.
const OPENINGS: [&str; 25] = [
    "Processing ",
    "Applying ",
    "Dropping ",
    "Launching task ",
    "Adding task ",
    "Adding executor ",
    "Adding framework ",
    "Subscribing framework ",
    "Sending ",
    "Removing offer ",
    "Removing framework ",
    "Deactivating framework ",
    "Disconnecting framework ",
    "Giving framework ",
    "Framework ",
    "Suppressed offers ",
    "Unsuppressed offers ",
    "Revived ",
    "Status update ",
    "Updating the state of operation ",
    "ACCEPT call used invalid ",
    "Registered ",
    "Re-registered ",
    "Added ",
    "Authorizing ",
];

#[derive(Default)]
pub(in crate::import) struct MasterLog {
    /// What `Subscribing framework` said, until `Adding framework` gives the id.
    subscribing: Option<Json>,
    /// The same for `Authorizing framework principal`, which comes before both.
    authorized: Option<Json>,
    subscribed_at: usize,
    /// The item and the position of the operation that was logged last, and of each uuid.
    latest: Option<(usize, usize)>,
    uuids: HashMap<String, (usize, usize)>,
    /// For the launch that is about to be logged.
    executor: Option<Json>,
    tasks: HashMap<String, Vec<Json>>,
    /// Disks that were logged as JSON, since the printed form leaves their provider out.
    provided: Vec<Json>,
}

/// One line, from its opening words.
struct Line<'a> {
    text: &'a str,
    at: usize,
    items: &'a mut Vec<Item>,
    notes: &'a mut Notes,
}

impl MasterLog {
    /// Returns whether the line was one of the master's.
    pub(in crate::import) fn read(
        &mut self,
        text: &str,
        at: usize,
        items: &mut Vec<Item>,
        notes: &mut Notes,
    ) -> Reading<bool> {
        let start = OPENINGS.iter().filter_map(|opening| text.find(opening)).min();
        let mut is_read = false;
        if let Some(start) = start {
            let line = &mut Line { text: text[start..].trim_end(), at: at + start, items, notes };
            is_read = self.operation(line)?
                || self.status(line)?
                || call(line)
                || self.agent(line)?
                || self.subscription(line)
                || frameworks::news(line);
        }
        if !is_read
            && text.contains("than available")
            && !text.contains(['"', '&'])
            && !text.contains("': '")
        {
            is_read = self.shortfall(&mut Line { text: text.trim_end(), at, items, notes })?;
        }
        if is_read {
            notes.form(FORM);
        }
        Ok(is_read)
    }

    fn agent(&mut self, line: &mut Line) -> Reading<bool> {
        let agent = pattern!(
            r"^(?:Registered|Re-registered|Added) (?:agent|slave) (\S+) .*?(?:\(([^()]*))?\) with "
        );
        let Some(found) = agent.captures(line.text) else { return Ok(false) };
        let total = self.resources(line, found[0].len())?;
        let json = json!({"agent_info": {"id": id(&found[1]), "hostname": found.get(2).map(|it| it.as_str())}, "total_resources": total});
        // The allocator's line follows the master's, and adds what was checkpointed.
        line.items.pop_if(|last| last.json["agent_info"]["id"] == json["agent_info"]["id"]);
        line.push(Kind::Agent, json);
        Ok(true)
    }

    fn status(&mut self, line: &mut Line) -> Reading<bool> {
        let task = pattern!(concat!(
            r"^(Sending s|S)tatus update (TASK_\w+)(?: \([^)]*\))? for task (.*?)",
            r"(?: in health state \w+)? of framework (\S+)(?s: '(.*?)'?$)?",
        ));
        let operation = pattern!(
            r"^Updating the state of operation '(.*)' \(uuid: ([^)]*)\).*status update state: (\w+)"
        );
        if let Some(found) = task.captures(line.text) {
            let mut status = json!({"task_id": id(&found[3]), "state": &found[2]});
            if &found[1] != "S" {
                status["source"] = "SOURCE_MASTER".into();
            }
            if let Some(message) = found.get(5) {
                status["message"] = message.as_str().into();
            }
            self.refused_task(line, &status)?;
            line.update(status, Some(&found[4]));
        } else if let Some(found) = operation.captures(line.text) {
            self.operation_status(line, &found);
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// The message of a task that did not fit, in anyone's line.
    fn shortfall(&mut self, line: &mut Line) -> Reading<bool> {
        let task = told::task(line.text, &[]).unwrap_or(told::UNNAMED);
        let start = message::start(line.text).or(line.text.find("Total resources")).unwrap_or(0);
        let status = json!({"task_id": id(task), "state": "TASK_ERROR", "message": line.text[start..].trim_end_matches('\'')});
        let is_read = self.refused_task(line, &status)?;
        if is_read {
            line.update(status, None);
        }
        Ok(is_read)
    }

    fn operation_status(&self, line: &mut Line, found: &Captures) {
        if !found[1].is_empty() {
            let status = json!({"operation_id": id(&found[1]), "state": &found[3]});
            let event = json!({"type": "UPDATE_OPERATION_STATUS", "update_operation_status": {"status": status}});
            line.push(Kind::Event, event);
        } else if let Some(&(item, position)) = self.uuids.get(&found[2])
            && let Some(item) = line.items.get_mut(item)
        {
            item.logged.outcomes.push((position, LoggedOutcome::Reached(found[3].to_owned())));
        }
    }

    /// For a status that came as an event: its message may say what the task asked for.
    pub(in crate::import) fn read_status(
        &mut self,
        event: &Item,
        items: &mut Vec<Item>,
        notes: &mut Notes,
    ) -> Reading<()> {
        let status = &event.json["update"]["status"];
        if status["message"].as_str().is_some_and(|text| text.contains("than available")) {
            self.refused_task(&mut Line { text: "", at: event.at, items, notes }, status)?;
        }
        Ok(())
    }

    /// A printed list, with the providers that its disks are known to have.
    fn printed(&self, text: &str, at: usize) -> Reading<Vec<Json>> {
        let (mut resources, _) = printed::list(text, at)?;
        for resource in resources.iter_mut().filter(|resource| resource["name"] == "disk") {
            let source = &resource["disk"]["source"];
            let is_same = |known: &&Json| match source.is_null() {
                true => {
                    !known["reservations"].is_null()
                        && known["reservations"] == resource["reservations"]
                }
                false => known["disk"]["source"]["type"] == source["type"],
            };
            let needs_one = !source["id"].is_null() || !source["profile"].is_null();
            let known =
                self.provided.iter().rev().find(is_same).map(|known| known["provider_id"].clone());
            if let Some(provider) = known.or_else(|| needs_one.then(|| self.any_provider())) {
                resource["provider_id"] = provider;
            }
        }
        Ok(resources)
    }

    fn any_provider(&self) -> Json {
        self.provided.last().map_or(id("p1"), |known| known["provider_id"].clone())
    }
}

fn call(line: &mut Line) -> bool {
    let offers = pattern!(
        r"^(?:Processing (ACCEPT|DECLINE|reply)(?: call)? for offers: |ACCEPT call used invalid offers ')\[([^\]]*)\](?:': (.*))?"
    );
    let other = pattern!(
        r"^Processing (KILL|SUPPRESS|REVIVE|TEARDOWN) call for (?:task '(.*)' of )?framework "
    );
    let mut item = if let Some(found) = offers.captures(line.text) {
        let ids: Vec<_> =
            found[2].split(',').map(str::trim).filter(|it| !it.is_empty()).map(id).collect();
        if found.get(1).is_some_and(|kind| kind.as_str() == "DECLINE") {
            let mut decline = json!({"offer_ids": ids});
            let filter = pattern!(r"with ([\d.e+]+) seconds filter").captures(line.text);
            if let Some(seconds) = filter.and_then(|found| found[1].parse::<f64>().ok()) {
                decline["filters"] = json!({"refuse_seconds": seconds});
            }
            Item::new(line.at, Kind::Call, json!({"type": "DECLINE", "decline": decline}))
        } else {
            let mut accept = Item::open_accept(line.at);
            accept.logged.is_its_source = true;
            accept.json["accept"]["offer_ids"] = ids.into();
            accept.logged.agent = agent(line.text).map(str::to_owned);
            accept.logged.refusal = found.get(3).map(|why| why.as_str().to_owned());
            accept
        }
    } else if let Some(found) = other.captures(line.text) {
        let mut call = json!({"type": &found[1]});
        if let Some(task) = found.get(2) {
            call["kill"] = json!({"task_id": id(task.as_str())});
        }
        Item::new(line.at, Kind::Call, call)
    } else {
        return false;
    };
    sign(&mut item, line.text);
    line.items.push(item);
    true
}

fn id(value: &str) -> Json {
    json!({"value": value})
}

impl Line<'_> {
    fn update(&mut self, status: Json, framework: Option<&str>) {
        let mut event = Item::new(
            self.at,
            Kind::Event,
            json!({"type": "UPDATE", "update": {"status": status}}),
        );
        event.logged.framework_id = framework.map(str::to_owned);
        self.items.push(event);
    }

    fn push(&mut self, kind: Kind, json: Json) {
        self.items.push(Item::new(self.at, kind, json));
    }
}

/// Names a line's framework as the sender of a call.
fn sign(call: &mut Item, line: &str) {
    if let Some(framework) = framework(line) {
        call.json["framework_id"] = id(framework);
        call.logged.framework = framework_name(line).map(str::to_owned);
    }
}

fn framework(line: &str) -> Option<&str> {
    line.split_once(" framework ")?.1.split([' ', ':']).next()
}

fn framework_name(line: &str) -> Option<&str> {
    let (_, rest) = line.split_once(" framework ")?.1.split_once(' ')?;
    Some(rest.strip_prefix('(')?.split_once(')')?.0)
}

fn agent(line: &str) -> Option<&str> {
    let leads = [" on agent ", " to agent ", " on slave ", " to slave "];
    leads.iter().find_map(|lead| line.split_once(lead))?.1.split(' ').next()
}
