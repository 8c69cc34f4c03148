//! Every call but SUBSCRIBE, from its checks in `Master::Http::scheduler` to its steps.

use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use offerlab_interop::v1::{call, defects, read};
use offerlab_model::scheduler::Connection;
use offerlab_model::{Action, Actor, Call, Difference, Link, OperationType, TaskKey};
use offerlab_resources::Name;
use offerlab_scenario::{AgentChoice, CallSpec, Obstacle, Step, UNKNOWN_OFFER};
use serde_json::{Value as Json, json};

use crate::{Rejection, Session};

/// So many operations without an id get names of their own, and then the names come round again.
const OPERATION_NAMES: u64 = 999;

/// How a call that is not refused is answered.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// 202.
    Accepted,
    /// 200, with no body.
    Done,
    /// 200, with this `scheduler.Response`.
    Response(Json),
}

pub(crate) fn unmodelled(obstacle: Obstacle) -> Rejection {
    Rejection::new(501, format!("Offerlab cannot model this: {}", obstacle.message))
}

impl Session {
    /// `call` has every field that the schema requires, each of its type.
    pub fn call(&mut self, mut call: Json, stream_id: Option<&str>) -> Result<Reply, Rejection> {
        let kind = call["type"].as_str().unwrap_or_default().to_owned();
        let (at, design) = (self.sender(&call, &kind, stream_id)?, self.now().world.design());
        let framework = self.frameworks[at].name;
        let steps = match &*kind {
            "UPDATE_FRAMEWORK" => {
                return self.update_framework(at, &call["update_framework"]).map(|()| Reply::Done);
            }
            "UNKNOWN" => return Err(Rejection::new(501, "The call's type is UNKNOWN")),
            "RECONCILE_OPERATIONS" if design.has(Difference::NoOperationReconciliation) => {
                return Err(Rejection::new(403, "This release cannot reconcile operations"));
            }
            // There are no inverse offers or executors' messages, and Mesos ignores a REQUEST too.
            "ACCEPT_INVERSE_OFFERS" | "DECLINE_INVERSE_OFFERS" | "MESSAGE" | "REQUEST" => {
                Vec::new()
            }
            _ => {
                let now = self.now().clone();
                self.stand_ins.put_into(&mut call, &now.world);
                self.steps(at, &kind, call)?
            }
        };
        steps.iter().try_for_each(|step| self.take(step)).map_err(unmodelled)?;
        if kind == "RECONCILE_OPERATIONS" && design.has(Difference::ReconcilesInResponse) {
            return Ok(self.respond(framework));
        }
        Ok(Reply::Accepted)
    }

    /// The index of the framework, if it may make this call.
    fn sender(&self, call: &Json, kind: &str, stream_id: Option<&str>) -> Result<usize, Rejection> {
        self.needs_master()?;
        let world = &self.now().world;
        let lack = match kind {
            "UPDATE_FRAMEWORK" => Some(Difference::NoUpdateFramework),
            "RECONCILE_OPERATIONS" | "ACKNOWLEDGE_OPERATION_STATUS" => {
                Some(Difference::IgnoresOperationIds)
            }
            _ => None,
        };
        if lack.is_some_and(|lack| world.design().has(lack)) {
            return Err(Rejection::new(
                400,
                format!("Mesos {} has no {kind}", world.design().release),
            ));
        }
        let is_on_books =
            |name| world.master().books.iter().any(|it| it.frameworks.contains_key(&name));
        let at = self.frameworks.iter().position(|framework| {
            call["framework_id"]["value"] == *framework.id
                && (is_on_books(framework.name) || !framework.waiting.is_empty())
        });
        let at =
            at.ok_or_else(|| Rejection::new(400, "The master has no framework with this id"))?;
        let framework = &self.frameworks[at];
        if world.scheduler(framework.name).is_none_or(|it| it.connection != Connection::Subscribed)
        {
            return Err(Rejection::new(403, "The framework is not subscribed"));
        }
        match (stream_id, framework.latest_stream()) {
            (None, _) => Err(Rejection::new(
                400,
                "Every call but SUBSCRIBE needs the header Mesos-Stream-Id",
            )),
            (Some(given), Some(own)) if given == self.stream_id(own) => Ok(at),
            _ => Err(Rejection::new(
                400,
                "The Mesos-Stream-Id is not that of the framework's latest stream",
            )),
        }
    }

    fn steps(&mut self, at: usize, kind: &str, mut call: Json) -> Result<Vec<Step>, Rejection> {
        let framework = self.frameworks[at].name;
        match kind {
            "ACKNOWLEDGE" | "ACKNOWLEDGE_OPERATION_STATUS" => {
                let body = &call[kind.to_ascii_lowercase()];
                return Ok(self.acknowledgement(framework, body).into_iter().collect());
            }
            "SHUTDOWN" => return Ok(self.shutdown(framework, &call["shutdown"])),
            "ACCEPT" => self.prepare_accept(at, &mut call["accept"]),
            "DECLINE" => {
                let offers = self.offers_in(&call["decline"]).flatten().map(Name::as_str).collect();
                call["decline"]["offer_ids"] = offers;
            }
            _ => {}
        }
        let world = &self.now().world;
        let Some(scheduler) = world.scheduler(framework) else { return Ok(Vec::new()) };
        let mut steps = call::steps_of(&scheduler.info, &call, world, &self.transcriber)
            .map_err(|why| Rejection::new(501, format!("Offerlab cannot model this: {why}")))?;
        if let [Step::Call { call: CallSpec::Accept { operations, .. }, .. }] = &mut steps[..] {
            for operation in operations.iter_mut().filter(|it| !it.has_id && it.tasks().is_empty())
            {
                operation.name = Name::new(&format!("op{}", self.counts[2] % OPERATION_NAMES + 1));
                self.counts[2] += 1;
            }
        }
        Ok(steps)
    }

    /// The name of each offer that a call lists, if a step can name it.
    fn offers_in<'a>(&'a self, body: &'a Json) -> impl Iterator<Item = Option<Name>> {
        body["offer_ids"].as_array().into_iter().flatten().map(|id| {
            let name = self.trimmings.offer_named(id["value"].as_str()?)?;
            self.tape.remembers_offer(name).then_some(name)
        })
    }

    fn prepare_accept(&mut self, at: usize, accept: &mut Json) {
        let offers: Vec<_> = self.offers_in(accept).collect();
        let now = self.now().clone();
        let books = now.world.master().books.as_ref();
        let outstanding = books.into_iter().flat_map(|books| books.offers.values());
        let mut named = outstanding.filter(|offer| offers.contains(&Some(now.names.of(offer.id))));
        let agent = named.next().map_or("".into(), |offer| offer.agent.name);
        // An ACCEPT with no offer fares as one with an offer that nobody knows.
        let names = offers.iter().copied().chain(offers.is_empty().then_some(None));
        accept["offer_ids"] = names.map(|name| name.map_or(UNKNOWN_OFFER, Name::as_str)).collect();
        self.executors.retain(|&(framework, agent, id), _| {
            let record = books.and_then(|books| books.agents.get(&agent));
            record.is_some_and(|it| it.executors.contains_key(&TaskKey { framework, id }))
        });
        let framework = &self.frameworks[at];
        let mut caller = Caller {
            id: &framework.id,
            place: (framework.name, agent),
            executors: &mut self.executors,
        };
        if let Some(operations) = accept.get_mut("operations").and_then(Json::as_array_mut) {
            let count = operations.len();
            operations.retain(does_something);
            if operations.len() < count {
                self.remarks.push(
                    "An operation was passed over: it has no type, no body or no task.".to_owned(),
                );
            }
            operations.iter_mut().for_each(|operation| defects::mark(operation, &mut caller));
        }
    }

    /// None for a status that was never sent as this call describes it, or is already acknowledged.
    fn acknowledgement(&self, framework: Name, body: &Json) -> Option<Step> {
        let is_it = |owed: &&Call| {
            let (agent, subject, provider, uuid) = match **owed {
                Call::Acknowledge { agent, task, uuid } => (agent, ("task_id", task), None, uuid),
                Call::AcknowledgeOperation { agent, provider, id, uuid } => {
                    (agent, ("operation_id", id), provider, uuid)
                }
                _ => return false,
            };
            self.transcriber.uuid(uuid).as_deref() == body["uuid"].as_str()
                && body["agent_id"]["value"] == agent.to_string()
                && read::optional(&body[subject.0]) == Some(subject.1)
                && read::optional(&body["resource_provider_id"]) == provider
        };
        let status =
            self.now().world.scheduler(framework)?.owed.iter().find(is_it)?.acknowledges()?;
        self.now().describe(&Action::Acknowledge { framework, status })
    }

    /// The model has no such call. An executor that is shut down kills its tasks, and so does this.
    fn shutdown(&self, framework: Name, body: &Json) -> Vec<Step> {
        let key = read::optional(&body["executor_id"]).map(|id| TaskKey { framework, id });
        let agents = self
            .now()
            .world
            .agents()
            .filter(|it| body["agent_id"]["value"] == it.stored.id.to_string());
        let container =
            agents.flat_map(|it| &it.memory).find_map(|it| it.workload.containers.get(&key?));
        let tasks =
            container.into_iter().flat_map(|it| &it.tasks).filter(|it| !it.state.is_terminal());
        let kill = |task| CallSpec::Kill { task, agent: AgentChoice::Omitted };
        tasks.map(|it| Step::Call { framework, call: kill(it.task.key.id) }).collect()
    }

    /// On releases that answer RECONCILE_OPERATIONS in the response, which cannot wait for anyone.
    fn respond(&mut self, framework: Name) -> Reply {
        let scheduler = Actor::Scheduler(framework);
        for link in [Link::new(scheduler, Actor::Master), Link::new(Actor::Master, scheduler)] {
            while self.deliver(link) {}
        }
        let statuses = std::mem::take(&mut self.trimmings.responses);
        let body = json!({ "operation_statuses": statuses });
        Reply::Response(json!({ "type": "RECONCILE_OPERATIONS", "reconcile_operations": body }))
    }
}

fn does_something(operation: &Json) -> bool {
    let kind = operation["type"].as_str().and_then(OperationType::from_name);
    kind.is_some_and(|kind| match &operation[kind.as_str().to_ascii_lowercase()] {
        launch if kind == OperationType::Launch => launch["task_infos"].is_array(),
        body => body.is_object(),
    })
}

struct Caller<'a> {
    id: &'a str,
    /// The framework, and the agent of its offer.
    place: (Name, Name),
    executors: &'a mut HashMap<(Name, Name, Name), u64>,
}

impl defects::Context for Caller<'_> {
    fn framework_id(&self) -> &str {
        self.id
    }

    /// The model compares the resources, and the master fills in the framework.
    fn executor_differs(&mut self, executor: &Json) -> bool {
        let Some(id) = read::optional(&executor["executor_id"]) else { return false };
        let compared = defects::compared_of_executor(executor);
        let digest = BuildHasherDefault::<DefaultHasher>::default().hash_one(compared);
        *self.executors.entry((self.place.0, self.place.1, id)).or_insert(digest) != digest
    }
}

#[cfg(test)]
mod tests {
    use offerlab_interop::v1::defects::Context;
    use serde_json::json;

    #[test]
    fn an_executor_differs_only_in_what_mesos_compares() {
        let executors = &mut Default::default();
        let mut caller = super::Caller { id: "f", place: ("f".into(), "a1".into()), executors };
        let [a, b] = ["a", "b"].map(|value| json!({ "value": value }));
        for (mut executor, differs) in [
            (json!({"command": {"value": "x", "uris": [a, b]}}), false),
            (json!({"command": {"value": "x", "uris": [b, a], "shell": true}}), false),
            (json!({"command": {"value": "x", "uris": [a, b]}, "labels": {}, "name": ""}), false),
            (json!({"command": {"value": "y", "uris": [a, b]}}), true),
        ] {
            executor["executor_id"] = json!({"value": "e"});
            assert_eq!(caller.executor_differs(&executor), differs, "{executor}");
        }
    }
}
