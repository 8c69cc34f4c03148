//! The master's verdict on an ACCEPT, or on an operator's operation.

use offerlab_model::{Accept, Fact, Operation, Refusal};
use offerlab_resources::Name;

use super::belief;
use super::line::{Line, join, plain, wrong};
use super::refusal::rule;
use super::scene::Scene;
use super::source::*;

pub(super) fn judged(s: &mut Scene, accept: &Accept) -> Line {
    if let Some(refusal) = find!(s.own, Fact::CallRefused(refusal) => refusal) {
        s.slots.set("rule", &rule(refusal, s.names));
        s.slots.set("heard", &heard_of_call(&s.own));
        return wrong(
            CHECK_OFFERS,
            "refuses the whole call",
            "The master ran nothing in this ACCEPT: {rule}. {Heard}.",
        );
    }
    let speculated = collect!(s.own, Fact::Speculated(one) => one.operation.name);
    let set_aside = collect!(s.own, Fact::SetAside(one) => one.operation.name);
    let booked = collect!(s.own, Fact::Booked(task) => task.key.id);
    let mut refused = Vec::new();
    for &fact in &s.own {
        match fact {
            Fact::Refused { operation, refusal, .. } => refused.push((operation.name, refusal)),
            Fact::TaskRefused { update, refusal, .. } => refused.push((update.task.id, refusal)),
            _ => {}
        }
    }
    let refused_names: Vec<_> = refused.iter().map(|(name, _)| *name).collect();
    let verbs = [
        ("refuses ", &refused_names),
        ("speculates ", &speculated),
        ("sends ", &set_aside),
        ("books ", &booked),
    ];
    let done = verbs.iter().filter(|(_, names)| !names.is_empty()).take(2);
    let done: Vec<_> = done.map(|(verb, names)| [verb, &*join(names, ", ")].concat()).collect();
    s.slots.set("done", &done.join("; "));
    s.slots.list("tasks", &booked);

    if let Some(&(name, refusal)) = refused.first() {
        let kept = [speculated, set_aside, booked].concat();
        return partly_refused(s, name, refusal, &refused_names[1..], &kept);
    }
    if let Some(first) = find!(s.own, Fact::Speculated(one) => one) {
        s.operation(first);
        let offer = find!(s.all, Fact::Offered(offer)
            if belief::feeds(first, offer.resources.as_slice()) => offer);
        s.slots.list("ops", &speculated);
        s.either("too", booked.is_empty(), "", ", booked task {tasks}");
        s.either("them", s.sent.len() == 1, "it", "everything");
        s.slots.list("offer", offer.map(|offer| s.now.names.of(offer.id)).as_slice());
        s.either(
            "so",
            offer.is_some(),
            "yet offer {offer} already includes the result",
            "so the result is only speculated",
        );
        return plain(
            SPECULATE,
            "{done}",
            "The master applied {ops} to its own books{too} and sent {them} on, without waiting \
             for an answer. {Owner} owns the {amount} and has heard nothing, {so}.",
        );
    }
    if let Some(first) = find!(s.own, Fact::SetAside(one) => one) {
        s.operation(first);
        return plain(
            SPECULATE,
            "{done}",
            "The master cannot know what {op} will produce, so it does not speculate. It sends the \
             operation on, and offers the {amount} to nobody until {owner} answers.",
        );
    }
    if accept.operations.is_empty() || booked.is_empty() {
        return super::calls::declined(s);
    }
    s.amount(
        &collect!(s.own, Fact::Booked(task) => &task.resources).into_iter().flatten().collect(),
    );
    plain(
        ACCEPT,
        "{done}",
        "The master booked {amount} for {tasks} and sent the launch to the agent.< It carries the \
         resource versions that the master knows, so the agent can tell if the offer was out of \
         date.>",
    )
}

fn partly_refused(
    s: &mut Scene,
    name: Name,
    refusal: &Refusal,
    others: &[Name],
    kept: &[Name],
) -> Line {
    let operation = find!(s.own,
        Fact::Refused { operation, is_told, .. } if operation.name == name => (operation, *is_told));
    s.slots.set("type", &operation.map_or("task", |(one, _)| one.operation_type().as_str()));
    s.slots.set("name", &name);
    s.slots.set("rule", &rule(refusal, s.names));
    s.slots.set("heard", &heard(operation));
    s.slots.list("others", others);
    s.slots.list("kept", kept);
    s.either("too", others.is_empty(), "", "; the master refused {others} too");
    s.either("but", kept.is_empty(), "", ", but {kept} still went ahead");
    wrong(ACCEPT, "{done}", "The master refused {type} {name}: {rule}. {Heard}{too}{but}.")
}

/// What a scheduler learns of a refused operation, or with `None` of a refused task.
pub(super) fn heard(operation: Option<(&Operation, bool)>) -> &'static str {
    match operation {
        None => "the scheduler gets TASK_ERROR",
        Some((_, true)) => "the scheduler gets OPERATION_ERROR",
        Some((operation, _)) if operation.has_id => "the scheduler is never told",
        Some(_) => "it has no id, so the scheduler is never told",
    }
}

/// What a scheduler learns of a call whose offers are invalid.
pub(super) fn heard_of_call(facts: &[&Fact]) -> String {
    let task = find!(facts, Fact::TaskRefused { update, .. } => update.state.as_str());
    let has_id = has!(facts, Fact::Refused { is_told: true, .. });
    let (gets, each_task) = ("the scheduler gets ", " for each task");
    let each_id = "OPERATION_ERROR for each operation with an id";
    match (task, has_id) {
        (Some(state), true) => [gets, state, each_task, ", and ", each_id].concat(),
        (Some(state), false) => [gets, state, each_task].concat(),
        (None, true) => [gets, each_id].concat(),
        (None, false) => {
            "with no task and no operation id to report on, the scheduler is never told".to_owned()
        }
    }
}

pub(super) fn by_operator(s: &mut Scene, operation: &Operation) -> Line {
    s.slots.set("op", &[operation.operation_type().as_str(), &operation.name].join(" "));
    let rescinds = s.rescinds();
    if let Some((status, refusal)) =
        find!(s.own, Fact::OperatorAnswered { status, refusal: Some(refusal) } => (status, refusal))
    {
        s.slots.set("status", status);
        s.slots.set("rule", &rule(refusal, s.names));
        s.either("too", rescinds, ", and the offers rescinded to make room stay rescinded", "");
        return wrong(
            OPERATOR,
            "refuses operator's {op}",
            "The master refused the operator's {op}: {rule}. The operator gets HTTP {status}{too}.",
        );
    }
    find!(s.own, Fact::Speculated(one) => one).into_iter().for_each(|one| s.operation(one));
    s.either("first", rescinds, "rescinded {rescinded} to make room, then ", "");
    plain(
        OPERATOR,
        "speculates operator's {op}",
        "The master {first}applied the operator's {op} to its own books and sent it on. Its \
         answer, HTTP 202, says nothing about whether the owner will apply it.",
    )
}
