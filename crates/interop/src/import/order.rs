//! Puts the parts of a paste in the order in which they happened, as far as their ids tell.

use std::collections::{HashMap, HashSet};

use serde_json::json;

use super::front::told::UNNAMED;
use super::item::{self, Item, Kind, LoggedOutcome, members, text};

pub(super) fn arrange(items: &mut Vec<Item>) {
    if items.iter().any(|item| item.is_pasted_accept() || item.kind == Kind::OperatorCall) {
        name_the_only_task(items);
        join_logged_to_pasted(items);
        sort(items);
    }
}

/// A message with no task in it is about the one task that the paste sends.
fn name_the_only_task(items: &mut [Item]) {
    let pasted = items.iter().filter(|item| item.is_pasted_accept());
    let names: HashSet<_> = pasted.flat_map(Item::task_ids).map(str::to_owned).collect();
    let Some(name) = names.iter().next().filter(|_| names.len() == 1) else { return };
    for item in items {
        for place in ["/update/status/task_id", "/task_id"] {
            if let Some(id) = item.json.pointer_mut(place).filter(|id| text(id) == Some(UNNAMED)) {
                *id = json!({"value": name});
            }
        }
        for (_, outcome) in &mut item.logged.outcomes {
            if let LoggedOutcome::Task(task) = outcome
                && task == UNNAMED
            {
                task.clone_from(name);
            }
        }
    }
}

/// The log's lines on a call that was pasted too are its record, and not a second call.
fn join_logged_to_pasted(items: &mut Vec<Item>) {
    let pasted: Vec<_> = (0..items.len()).filter(|&at| items[at].is_pasted_accept()).collect();
    let mut joined = HashSet::new();
    for at in 0..items.len() {
        if items[at].is_logged_accept()
            && let Some(&own) = pasted.iter().find(|&&own| is_same_call(&items[own], &items[at]))
        {
            let logged = std::mem::replace(&mut items[at], Item::open_accept(0));
            record(&mut items[own], logged);
            joined.insert(at);
        }
    }
    let mut at = 0..;
    items.retain(|_| at.next().is_some_and(|at| !joined.contains(&at)));
}

fn is_same_call(pasted: &Item, logged: &Item) -> bool {
    let (own, other) = (pasted.offer_ids(), logged.offer_ids());
    let sends = |name: &str| pasted.task_ids().any(|own| own == name);
    let has = |(at, outcome): &(usize, LoggedOutcome)| match (outcome, logged.operations().get(*at))
    {
        (LoggedOutcome::Task(task), _) => sends(task),
        (_, Some(operation)) => {
            let mut tasks = item::tasks(operation).iter().filter_map(|it| text(&it["task_id"]));
            tasks.all(sends) && pasted.operations().iter().any(|it| it["type"] == operation["type"])
        }
        _ => false,
    };
    match own.is_empty() || other.is_empty() {
        true => !logged.logged.outcomes.is_empty() && logged.logged.outcomes.iter().all(has),
        false => own == other && !(pasted.logged.is_joined && logged.logged.refusal.is_some()),
    }
}

fn record(pasted: &mut Item, mut logged: Item) {
    let mut places = HashMap::new();
    for (at, outcome) in std::mem::take(&mut logged.logged.outcomes) {
        let Some(operation) = logged.operations().get(at) else { continue };
        let launched = item::tasks(operation).iter().filter_map(|task| text(&task["task_id"]));
        let launched: Vec<_> = launched.collect();
        let mut alike = pasted.operations().iter().enumerate().filter(|(place, own)| {
            let has =
                |task: &serde_json::Value| text(&task["task_id"]) == launched.first().copied();
            own["type"] == operation["type"]
                && match launched.is_empty() {
                    true => places.iter().all(|(other, taken)| taken != place || *other == at),
                    false => item::tasks(own).iter().any(has),
                }
        });
        let Some((place, _)) = alike.next() else { continue };
        places.insert(at, place);
        let outcomes = &mut pasted.logged.outcomes;
        match outcome {
            // Its status follows, and says all.
            LoggedOutcome::Task(_) => {}
            _ if launched.is_empty() => outcomes.push((place, outcome)),
            _ => {
                outcomes.extend(launched.iter().map(|&it| (place, LoggedOutcome::Sent(it.into()))))
            }
        }
    }
    let (own, other) = (&mut pasted.logged, logged.logged);
    own.is_joined = true;
    own.agent = own.agent.take().or(other.agent);
    own.framework = own.framework.take().or(other.framework);
    own.principal = own.principal.take().or(other.principal);
    own.refusal = own.refusal.take().or(other.refusal);
}

/// Agents and offers go before the call that uses them, and a failure after the call that failed.
fn sort(items: &mut Vec<Item>) {
    let is_call = |item: &Item| item.is_pasted_accept() || item.kind == Kind::OperatorCall;
    let first_call = items.iter().position(is_call).unwrap_or_default();
    let has_offer_before = items[..first_call].iter().any(|item| !item.offers().is_empty());
    let is_bare = items[first_call].offer_ids().is_empty() && !has_offer_before;
    let (mut users, mut senders, mut last_status) =
        (HashMap::new(), HashMap::new(), HashMap::new());
    for (at, item) in items.iter().enumerate() {
        if item.is_pasted_accept() {
            item.offer_ids().into_iter().for_each(|id| _ = users.entry(id).or_insert(at));
            let operations = item.operations().iter().filter_map(|it| text(&it["id"]));
            item.task_ids().chain(operations).for_each(|id| _ = senders.entry(id).or_insert(at));
        }
        last_status.extend(item.subject().map(|name| (name, at)));
    }
    let place = |(at, item): (usize, &Item)| {
        let offers = item.offers().iter().filter_map(|offer| users.get(text(&offer["id"])?));
        let is_scenery = item.kind == Kind::Agent || is_bare && !item.offers().is_empty();
        let user = offers.min().copied().or(is_scenery.then_some(first_call));
        let state = item::body(&item.json)["status"]["state"].as_str().unwrap_or_default();
        let is_failure = !matches!(state, "TASK_STAGING" | "TASK_STARTING" | "TASK_RUNNING");
        let sender = item.subject().filter(|_| is_failure).and_then(|name| {
            senders.get(name).filter(|&sender| last_status.get(name) < Some(sender))
        });
        // The master rescinds no offer that it has seen used.
        let rescinded = text(&item.json["rescind"]["offer_id"]).and_then(|id| users.get(id));
        match (user.filter(|&user| user < at), rescinded.filter(|&&user| user < at), sender) {
            (Some(user), ..) => (user, 0),
            (_, Some(&user), _) => (user, 1),
            (.., Some(&sender)) => (sender, 3),
            _ => (at, 2),
        }
    };
    let places: Vec<_> = items.iter().enumerate().map(place).collect();
    let mut placed: Vec<_> = places.into_iter().zip(items.drain(..)).collect();
    placed.sort_by_key(|(place, _)| *place);
    items.extend(placed.into_iter().map(|(_, item)| item));
}

impl Item {
    fn is_logged_accept(&self) -> bool {
        self.kind == Kind::Call && self.json["type"] == "ACCEPT" && self.logged.is_its_source
    }

    fn offers(&self) -> &[serde_json::Value] {
        match self.kind {
            Kind::Offer => std::slice::from_ref(&self.json),
            _ => members(&self.json["offers"]["offers"]),
        }
    }

    /// The task or operation that a status is about.
    fn subject(&self) -> Option<&str> {
        let status = match self.kind {
            Kind::Available => &self.json,
            _ => &item::body(&self.json)["status"],
        };
        text(&status["task_id"]).or(text(&status["operation_id"]))
    }
}
