//! From a live scheduler's `scheduler.Call` to the steps that make it. Nothing is repaired here.

mod shape;

use std::collections::BTreeSet;

use offerlab_model::{AgentId, Call, FrameworkInfo, OperationKind, World};
use offerlab_resources::Name;
use offerlab_scenario::{AgentChoice, CallSpec, OperationSpec, Restatement, Run, Step};
use serde_json::Value as Json;

use super::events::Transcriber;
use super::read::{self, Read, Unreadable, each, name, one};

const MODELLED: &str = "SUBSCRIBE, UPDATE_FRAMEWORK, TEARDOWN, ACCEPT, DECLINE, SUPPRESS, REVIVE, \
    KILL, RECONCILE, RECONCILE_OPERATIONS, ACKNOWLEDGE and ACKNOWLEDGE_OPERATION_STATUS";

/// So that the line of a step stays within its limit, however long the ids are.
const QUERIES_PER_STEP: usize = 100;

/// None for a call that changes nothing, and several for a reconciliation that spans agents.
///
/// `transcriber` has read the run up to its cursor.
pub fn steps(mut call: Json, run: &Run, transcriber: &Transcriber) -> Read<Vec<Step>> {
    if !call.is_object() {
        return Err(Unreadable::new("", "a call is an object with a `type`"));
    }
    shape::settle(&mut call, "")?;
    name(&call, "type")?;
    steps_of(sender(&call, run)?, &call, &run.now().world, transcriber)
}

/// The same for a call whose sender is known, and whose resources have stacks.
pub fn steps_of(
    info: &FrameworkInfo,
    call: &Json,
    world: &World,
    transcriber: &Transcriber,
) -> Read<Vec<Step>> {
    let calls = Reader { world, transcriber, info }.calls(&name(call, "type")?, call)?;
    Ok(calls.into_iter().map(|call| Step::Call { framework: info.name, call }).collect())
}

fn sender<'a>(call: &Json, run: &'a Run) -> Read<&'a FrameworkInfo> {
    let all: Vec<_> = run.now().world.schedulers().map(|scheduler| &*scheduler.info).collect();
    let stated = &call["subscribe"]["framework_info"];
    // A first SUBSCRIBE has no id yet.
    let wanted =
        match (read::optional(&call["framework_id"]).or(read::optional(&stated["id"])), &all[..]) {
            (Some(id), _) => id,
            (None, [only]) if call["type"] == "SUBSCRIBE" => only.name,
            (None, _) => read::optional(&stated["name"]).map_or(name(call, "framework_id"), Ok)?,
        };
    all.iter().copied().find(|info| info.name == wanted).ok_or_else(|| {
        let known = all.iter().map(|info| info.name.as_str()).collect::<Vec<_>>().join(", ");
        let cause = format!("the scenario has no framework `{wanted}`. It has: {known}");
        Unreadable::new("framework_id", cause)
    })
}

struct Reader<'a> {
    world: &'a World,
    transcriber: &'a Transcriber,
    info: &'a FrameworkInfo,
}

impl Reader<'_> {
    fn calls(&self, kind: &str, call: &Json) -> Read<Vec<CallSpec>> {
        let field = &kind.to_ascii_lowercase();
        let single = |read: &dyn Fn(&Json) -> Read<CallSpec>| Ok(vec![one(call, field, read)?]);
        match kind {
            "SUBSCRIBE" => single(&|body| self.subscribe(body)),
            "UPDATE_FRAMEWORK" => single(&|body| {
                let roles = one(body, "framework_info", |stated| self.stated_roles(stated))?;
                let suppressed = set(body, "suppressed_roles")?;
                Ok(CallSpec::UpdateFramework(Restatement { roles, suppressed, traits: None }))
            }),
            "TEARDOWN" => Ok(vec![CallSpec::Teardown]),
            "ACCEPT" => single(&|body| {
                Ok(CallSpec::Accept {
                    offers: each(body, "offer_ids", text)?,
                    refuse: read::refuse_time(&body["filters"]),
                    operations: each(body, "operations", |json| self.operation(json))?,
                })
            }),
            "DECLINE" => one(call, field, |body| {
                let (offers, refuse) =
                    (each(body, "offer_ids", text)?, read::refuse_time(&body["filters"]));
                // As a step, an empty list would mean every offer.
                Ok(if offers.is_empty() {
                    vec![]
                } else {
                    vec![CallSpec::Decline { offers, refuse }]
                })
            }),
            "SUPPRESS" => Ok(vec![CallSpec::Suppress(set(&call[field], "roles")?)]),
            "REVIVE" => Ok(vec![CallSpec::Revive(set(&call[field], "roles")?)]),
            "KILL" => single(&|body| {
                Ok(CallSpec::Kill { task: name(body, "task_id")?, agent: self.agent_of(body)? })
            }),
            "RECONCILE" => one(call, field, |body| {
                let groups = self.queries(body, "tasks", "task_id")?.into_iter();
                Ok(groups
                    .map(|(tasks, agent, _)| CallSpec::ReconcileTasks { tasks, agent })
                    .collect())
            }),
            "RECONCILE_OPERATIONS" => one(call, field, |body| {
                let groups = self.queries(body, "operations", "operation_id")?.into_iter();
                let call = |(operations, agent, provider)| CallSpec::ReconcileOperations {
                    operations,
                    agent,
                    provider,
                };
                Ok(groups.map(call).collect())
            }),
            "ACKNOWLEDGE" => one(call, field, |body| {
                name(body, "agent_id")?;
                self.acknowledge(name(body, "task_id")?, body)
            }),
            "ACKNOWLEDGE_OPERATION_STATUS" => {
                one(call, field, |body| self.acknowledge(name(body, "operation_id")?, body))
            }
            _ => Err(Unreadable::new(
                "type",
                format!("the model has no call {kind}. It has {MODELLED}"),
            )),
        }
    }

    fn subscribe(&self, body: &Json) -> Read<CallSpec> {
        let roles = one(body, "framework_info", |stated| self.stated_roles(stated))?;
        let roles = roles.filter(|roles| *roles != self.info.roles);
        let suppressed = set(body, "suppressed_roles")?;
        Ok(CallSpec::Subscribe(Restatement { roles, suppressed, traits: None }))
    }

    /// The roles of a `FrameworkInfo`. The rest is fixed by the scenario, and may only be repeated.
    fn stated_roles(&self, stated: &Json) -> Read<Option<BTreeSet<Name>>> {
        let info = self.info;
        let capabilities = each(stated, "capabilities", |one| name(one, "type"))?;
        let has_same_capabilities = [
            ("PARTITION_AWARE", info.partition_aware),
            ("SHARED_RESOURCES", info.shared_resources),
            ("RESERVATION_REFINEMENT", info.reservation_refinement),
            ("GPU_RESOURCES", info.gpu_resources),
        ]
        .iter()
        .all(|&(capability, has)| capabilities.contains(&capability.into()) == has);
        let agreements = [
            ("principal", read::optional(&stated["principal"]) == info.principal),
            ("checkpoint", stated["checkpoint"] == info.checkpoint),
            ("capabilities", has_same_capabilities),
        ];
        match agreements.iter().find(|(field, agrees)| !agrees && !stated[field].is_null()) {
            Some((field, _)) => Err(differs(field)),
            None if stated["roles"].is_null() => {
                Ok(read::optional(&stated["role"]).map(|role| [role].into_iter().collect()))
            }
            None => set(stated, "roles").map(Some),
        }
    }

    fn operation(&self, json: &Json) -> Read<OperationSpec> {
        let mut operation = read::operation(json)?;
        if let OperationKind::Launch(tasks) | OperationKind::LaunchGroup { tasks, .. } =
            &mut operation.kind
        {
            for task in tasks {
                task.agent = task.agent.map(|agent| self.agent(agent.name)).transpose()?;
            }
        }
        Ok(read::spec(&operation))
    }

    /// The reverse of how an [`AgentId`] is printed.
    fn agent(&self, id: Name) -> Read<AgentId> {
        let (name, generation) = id.split_once('~').unwrap_or((&id, "1"));
        let declared = self.world.agent(name.into());
        let agent = declared.zip(generation.parse().ok());
        agent
            .map(|(agent, generation)| AgentId { name: agent.config.name, generation })
            .ok_or_else(|| Unreadable::new("agent_id", format!("the scenario has no agent `{id}`")))
    }

    fn agent_of(&self, query: &Json) -> Read<AgentChoice> {
        let agent = read::optional(&query["agent_id"]).map(|id| self.agent(id)).transpose()?;
        Ok(agent.map_or(AgentChoice::Omitted, AgentChoice::Named))
    }

    /// A step names one agent and one provider, so neighbours that share both make a group.
    fn queries(&self, body: &Json, list: &str, id: &str) -> Read<Vec<Group>> {
        let all = each(body, list, |query| {
            let provider = read::optional(&query["resource_provider_id"]);
            Ok((name(query, id)?, self.agent_of(query)?, provider))
        })?;
        if all.is_empty() {
            return Ok(vec![(Vec::new(), AgentChoice::Omitted, None)]);
        }
        let groups = all.chunk_by(|a, b| (a.1, a.2) == (b.1, b.2));
        Ok(groups
            .flat_map(|same| same.chunks(QUERIES_PER_STEP))
            .map(|same| (same.iter().map(|one| one.0).collect(), same[0].1, same[0].2))
            .collect())
    }

    /// A status that is already acknowledged, by hand or by itself, needs no step.
    fn acknowledge(&self, subject: Name, body: &Json) -> Read<Vec<CallSpec>> {
        let (framework, uuid) = (self.info.name, name(body, "uuid")?);
        if self.transcriber.subject(framework, &uuid) != Some(subject) {
            let cause = format!("no status of `{subject}` with this uuid has reached {framework}");
            return Err(Unreadable::new("uuid", cause));
        }
        let scheduler = self.world.scheduler(framework);
        let owed = scheduler.into_iter().flat_map(|own| &own.owed).filter_map(Call::acknowledges);
        let mut owed = owed
            .filter_map(|status| self.transcriber.uuid(status))
            .filter(|owed| self.transcriber.subject(framework, owed) == Some(subject));
        let at = owed.position(|owed| owed == *uuid);
        Ok(at.map(|at| CallSpec::Acknowledge { subject, nth: at + 1 }).into_iter().collect())
    }
}

type Group = (Vec<Name>, AgentChoice, Option<Name>);

fn text(json: &Json) -> Read<Name> {
    read::optional(json).ok_or_else(|| Unreadable::new("", "it must be a string, or an id"))
}

fn set(json: &Json, field: &str) -> Read<BTreeSet<Name>> {
    Ok(each(json, field, text)?.into_iter().collect())
}

fn differs(field: &str) -> Unreadable {
    Unreadable::new(field, "it differs from the scenario's `framework` line, which decides it")
}
