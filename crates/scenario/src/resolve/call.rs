//! A scheduler's call, filled in from what that scheduler has seen and sent.

use std::sync::Arc;

use offerlab_model::scheduler::Api;
use offerlab_model::spec::{Defaults, Unexpandable};
use offerlab_model::{
    Accept, Action, Actor, AgentId, Call, Fact, FrameworkInfo, Impossible, Link, Message,
};
use offerlab_model::{Offer, OfferId, Operation, OperationQuery, OperatorCall, TaskQuery};
use offerlab_resources::{Name, Resources};

use super::{Obstacle, Past, acknowledged_name};
use crate::names::UNKNOWN;
use crate::{AgentChoice, CallSpec, Moment, OperationSpec, Restatement, Turn, budget};

pub(super) fn action(
    past: &Past,
    now: &Moment,
    framework: Name,
    spec: &CallSpec,
) -> Result<Action, Obstacle> {
    let scheduler = now
        .world
        .scheduler(framework)
        .ok_or(Impossible::NoSuchActor(Actor::Scheduler(framework)))?;
    let agent_of = |choice: &AgentChoice, is_it: &dyn Fn(&Operation) -> bool| match choice {
        AgentChoice::Remembered => remembered_agent(past, framework, is_it),
        AgentChoice::Named(agent) => Some(*agent),
        AgentChoice::Omitted => None,
    };
    let query = |task: Name, choice| TaskQuery {
        task,
        agent: agent_of(choice, &|sent| sent.tasks().iter().any(|t| t.id == task)),
    };
    let call = match spec {
        CallSpec::Subscribe(stated) => Call::Subscribe {
            info: restate(&scheduler.info, stated),
            suppressed: stated.suppressed.clone(),
        },
        CallSpec::UpdateFramework(stated) => {
            let info = restate(&scheduler.info, stated);
            let (roles, suppressed) = (info.roles.clone(), stated.suppressed.clone());
            Call::UpdateFramework {
                roles,
                suppressed,
                traits: stated.traits.is_some().then_some(info),
            }
        }
        CallSpec::Teardown => Call::Teardown,
        CallSpec::Accept { offers, refuse, operations } => {
            let ids = offer_ids(past, now, framework, offers)?;
            let role =
                offers.iter().find_map(|&name| received(past, None, name)).map(|offer| offer.role);
            let operations = expand(past, &scheduler.info, role, operations)?;
            Call::Accept(Accept { offers: ids, operations, refuse: *refuse })
        }
        CallSpec::Decline { offers, refuse } if offers.is_empty() => {
            let mut offers: Vec<_> = scheduler.offers.keys().copied().collect();
            offers.sort_by_key(|&id| (now.names.of(id).len(), now.names.of(id)));
            Call::Decline { offers, refuse: *refuse }
        }
        CallSpec::Decline { offers, refuse } => {
            Call::Decline { offers: offer_ids(past, now, framework, offers)?, refuse: *refuse }
        }
        CallSpec::Suppress(roles) => Call::Suppress(roles.clone()),
        CallSpec::Revive(roles) => Call::Revive(roles.clone()),
        CallSpec::Kill { task, agent } => Call::Kill(query(*task, agent)),
        CallSpec::ReconcileTasks { tasks, agent } => {
            Call::Reconcile(tasks.iter().map(|&task| query(task, agent)).collect())
        }
        CallSpec::ReconcileOperations { operations, agent, provider } => {
            let query = |&id: &Name| OperationQuery {
                id,
                agent: agent_of(agent, &|sent| sent.name == id),
                provider: *provider,
            };
            Call::ReconcileOperations(operations.iter().map(query).collect())
        }
        CallSpec::Acknowledge { subject, nth } => {
            let is_alike = |call: &&Call| acknowledged_name(call) == Some(*subject);
            let owed = scheduler.owed.iter().filter(is_alike).nth(nth.saturating_sub(1));
            let status =
                owed.and_then(Call::acknowledges).ok_or(Impossible::NothingToAcknowledge)?;
            return Ok(Action::Acknowledge { framework, status });
        }
    };
    Ok(Action::Call { framework, call })
}

fn restate(info: &Arc<FrameworkInfo>, stated: &Restatement) -> Arc<FrameworkInfo> {
    let mut info = match &stated.traits {
        Some(traits) => {
            let api = Api::new(info.api.is_driver(), traits.api.is_multi_role());
            Arc::new(FrameworkInfo { api, ..info.with_traits_of(traits) })
        }
        None => info.clone(),
    };
    stated.roles.iter().for_each(|roles| Arc::make_mut(&mut info).roles.clone_from(roles));
    info
}

/// A call may name any offer that has reached a scheduler, however stale.
fn offer_ids(
    past: &Past,
    now: &Moment,
    framework: Name,
    names: &[Name],
) -> Result<Vec<OfferId>, Obstacle> {
    if let Some(name) =
        names.iter().find(|&&name| name != UNKNOWN && received(past, None, name).is_none())
    {
        let held = now
            .world
            .scheduler(framework)
            .into_iter()
            .flat_map(|scheduler| scheduler.offers.keys());
        let held: Vec<_> = held.take(8).map(|&id| now.names.of(id).as_str()).collect();
        let help = match held.is_empty() {
            true => {
                format!("{framework} holds no offer here. `settle` delivers any that is in flight.")
            }
            false => format!("{framework} holds {}.", held.join(", ")),
        };
        return Err(Obstacle::new(format!("no offer {name} has reached {framework}"), help));
    }
    Ok(names.iter().map(|&name| now.names.offer(name)).collect())
}

/// At or before step `latest`, if that is given.
fn received<'a>(past: &Past<'a>, latest: Option<usize>, name: Name) -> Option<&'a Arc<Offer>> {
    let is_to_scheduler = |turn: &&Turn| {
        matches!(turn.action, Action::Deliver { link: Link { to: Actor::Scheduler(_), .. }, .. })
    };
    past.turns(latest).filter(is_to_scheduler).find_map(|turn| {
        let Fact::Received { message, .. } = &turn.events.first()?.fact else { return None };
        match &**message {
            Message::Offer(offer) if turn.names.of(offer.id) == name => Some(offer),
            _ => None,
        }
    })
}

fn expand(
    past: &Past,
    info: &FrameworkInfo,
    role: Option<Name>,
    specs: &[OperationSpec],
) -> Result<Vec<Operation>, Obstacle> {
    let role = role.or(info.roles.first().copied());
    let earlier = |name| product(past, Some(info.name), name);
    let mut done: Vec<Operation> = Vec::new();
    for spec in specs {
        let product = |name: Name| {
            let in_call = done.iter().rev().find(|sent| sent.name == name && sent.is_speculative());
            // A launch may also lean on an operation further down, to see what Mesos makes of that.
            let ahead = || {
                let spec = specs.iter().find(|spec| spec.name == name)?;
                Some(
                    spec.expand(&Defaults { role, principal: info.principal, product: &earlier })
                        .ok()?
                        .converted(),
                )
            };
            in_call.map(Operation::converted).or_else(|| earlier(name)).or_else(ahead)
        };
        let defaults = Defaults { role, principal: info.principal, product: &product };
        let operation = spec.expand(&defaults).map_err(unexpandable)?;
        past.charge(budget::bulk(&operation.resources()))?;
        done.push(operation);
    }
    Ok(done)
}

pub(super) fn unexpandable(why: Unexpandable) -> Obstacle {
    let message = match why {
        Unexpandable::NoProduct(name) => {
            format!("`from {name}` names no speculative operation of this framework")
        }
        Unexpandable::NotOneResource => "this operation takes exactly one resource".to_owned(),
        Unexpandable::NoRole => {
            "this RESERVE has no offer to take its role from, so it needs `role`".to_owned()
        }
    };
    Obstacle::new(
        message,
        "Correct the operation, or write its resources in full, such as cpus(role,principal):1.",
    )
}

/// The output of the latest operation with this name: the sender's own if it has one, else anyone's.
pub(super) fn product(past: &Past, sender: Option<Name>, name: Name) -> Option<Resources> {
    let sent = || {
        let calls = past.sending_turns().flat_map(|(_, turn)| {
            let by_operator = match &turn.action {
                Action::Operator(OperatorCall::Apply { operation, .. }) => {
                    Some((None, std::slice::from_ref(operation)))
                }
                _ => None,
            };
            turn.accepts().map(|(by, accept)| (Some(by), &accept.operations[..])).chain(by_operator)
        });
        calls.filter_map(|(by, operations)| {
            Some((by, operations.iter().rev().find(|o| o.name == name && o.is_speculative())?))
        })
    };
    sent()
        .find(|(by, _)| *by == sender)
        .or_else(|| sent().next())
        .map(|(_, operation)| operation.converted())
}

/// The agent of the latest ACCEPT in which the framework sent such an operation.
fn remembered_agent(
    past: &Past,
    sender: Name,
    is_it: &dyn Fn(&Operation) -> bool,
) -> Option<AgentId> {
    past.sending_turns().find_map(|(step, turn)| {
        let (_, accept) =
            turn.accepts().find(|(by, sent)| *by == sender && sent.operations.iter().any(is_it))?;
        let offer =
            accept.offers.iter().find_map(|&id| received(past, Some(step), turn.names.of(id)));
        offer.map(|offer| offer.agent)
    })
}
