//! What would come of a call that has not been sent, found by running it on a copy.

use std::rc::Rc;
use std::sync::Arc;

use offerlab_model::{
    Accept, Action, Actor, Call, Event, Fact, Ignored, Link, Message, Offer, Operation,
    OperationKind, OperatorCall, Refusal,
};
use offerlab_resources::{Name, Resource, Resources};
use offerlab_scenario::{CallSpec, History, Moment, Names, Obstacle, Step};

use super::accept::{heard, heard_of_call};
use super::hindsight::{self, Watch};
use super::line::Slots;
use super::refusal::rule;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Preview {
    /// About the whole call.
    pub call: Option<Notice>,
    /// One per operation, in order.
    pub operations: Vec<OperationPreview>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct OperationPreview {
    /// What is left of the offers after it. For an operator, what no task uses on the agent.
    pub left: Resources,
    pub notice: Option<Notice>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Notice {
    pub headline: String,
    pub text: String,
    /// Whether it uses knowledge that no real scheduler has.
    pub hindsight: bool,
    pub culprit: Option<Resource>,
    pub mixes_owners: bool,
}

/// Previews an ACCEPT or an operator's operation. Any other step that is possible has no notices.
pub fn preview(history: &History, step: &Step) -> Result<Preview, Obstacle> {
    let sent = Rc::new(Moment::after(history, step)?);
    let Some(turn) = sent.turns.first() else { return Ok(Preview::default()) };
    Ok(match (&turn.action, step) {
        (
            Action::Call { framework, call: Call::Accept(accept) },
            Step::Call { call: CallSpec::Accept { offers, .. }, .. },
        ) => of_accept(history, &sent, *framework, accept, offers),
        (Action::Operator(OperatorCall::Apply { agent, operation }), _) => {
            of_operator(&sent, *agent, operation)
        }
        _ => Preview::default(),
    })
}

fn of_accept(
    history: &History,
    sent: &Rc<Moment>,
    framework: Name,
    accept: &Accept,
    offers: &[Name],
) -> Preview {
    let made: Vec<_> = made(history, offers).collect();
    let left = made.iter().flat_map(|offer| &offer.resources).collect();
    let blank = OperationPreview { left, notice: None };
    let mut preview = Preview { call: None, operations: vec![blank; accept.operations.len()] };
    if let Some(text) = sent.events().find_map(|(event, _)| match event.fact {
        Fact::NotSent { .. } => {
            Some("It is disconnected. Only the tasks of a LAUNCH will get a status.")
        }
        Fact::Crashed(_) => {
            Some("It allows no operation id, and will abort the scheduler's process.")
        }
        _ => None,
    }) {
        preview.call = Some(notice(&Slots::default(), "The driver will not send this call.", text));
        return preview;
    }
    let Some(judged) = deliver(sent, Link::new(Actor::Scheduler(framework), Actor::Master)) else {
        return preview;
    };
    let Some(turn) = judged.turns.first() else { return preview };
    let facts: Vec<_> = turn.events.iter().map(|event| &event.fact).collect();
    let mut slots = Slots::default();
    if let Some(refusal) = find!(facts, Fact::CallRefused(refusal) => refusal) {
        slots.set("rule", &rule(refusal, &turn.names));
        slots.set("heard", &heard_of_call(&facts));
        // A scheduler that still holds the offer has not seen its RESCIND.
        let holder = history.last().and_then(|now| now.world.scheduler(framework));
        let hindsight = matches!(refusal, Refusal::OfferNotOutstanding(id)
            if holder.is_some_and(|one| one.offers.contains_key(id)));
        preview.call = Some(Notice {
            hindsight,
            ..notice(&slots, "The master will refuse the whole call.", "{Rule}. {Heard}.")
        });
    } else if let [Fact::Received { .. }, Fact::Ignored(Ignored::FrameworkNotSubscribed), ..] =
        facts[..]
    {
        let text = match judged
            .world
            .scheduler(framework)
            .is_some_and(|one| one.info.api.is_driver())
        {
            true => "It does not count the driver as connected.",
            false => {
                "It does not count the scheduler as subscribed, so it answers with an HTTP error."
            }
        };
        preview.call = Some(Notice {
            hindsight: true,
            ..notice(&slots, "The master will refuse the whole call.", text)
        });
    }
    if preview.call.is_none() {
        let watched = read(&turn.events, &turn.names, &mut preview.operations);
        hindsight::settle(judged.clone(), watched, &mut preview);
    } else if let Some(events) = while_valid(history, framework, accept, offers) {
        read(&events, &sent.names, &mut preview.operations);
    }
    if let Some(offer) = made.first() {
        for (operation, preview) in accept.operations.iter().zip(&mut preview.operations) {
            explain_lack_of_disk(sent, offer.agent.name, operation, preview);
        }
    }
    preview
}

pub(super) fn notice(slots: &Slots, headline: &str, text: &str) -> Notice {
    Notice { headline: slots.fill(headline), text: slots.fill(text), ..Notice::default() }
}

/// Delivers the last call on a link, and whatever is ahead of it.
fn deliver(sent: &Rc<Moment>, link: Link) -> Option<Rc<Moment>> {
    let call = sent.events().find_map(|(event, _)| match &event.fact {
        Fact::Sent { message, .. } => Some(message.clone()),
        _ => None,
    })?;
    let mut now = sent.clone();
    for _ in 0..hindsight::DELIVERIES {
        let is_ours = Arc::<Message>::ptr_eq(now.world.queue(link).front()?, &call);
        let step = now.describe(&Action::Deliver { link, position: 0 })?;
        now = Rc::new(Moment::after(&[now], &step).ok()?);
        if is_ours {
            return Some(now);
        }
    }
    None
}

/// The named offers, as they were made.
fn made<'a>(history: &'a History, offers: &'a [Name]) -> impl Iterator<Item = &'a Offer> {
    let events = history.iter().rev().flat_map(|moment| moment.events());
    let made = events.filter_map(|(event, names)| match &event.fact {
        Fact::Offered(offer) if offers.contains(&names.of(offer.id)) => Some(&**offer),
        _ => None,
    });
    made.take(offers.len())
}

/// A CREATE of nothing is refused as such, but its cause is that there was no disk to choose.
fn explain_lack_of_disk(
    now: &Moment,
    agent: Name,
    operation: &Operation,
    preview: &mut OperationPreview,
) {
    let is_usable = |it: &Resource| it.name == "disk" && it.is_reserved() && it.volume.is_none();
    let Some(notice) = &mut preview.notice else { return };
    if !matches!(operation.kind, OperationKind::Create(_))
        || !operation.consumed().is_empty()
        || preview.left.iter().any(is_usable)
    {
        return;
    }
    let own = now.world.agent(agent).into_iter().flat_map(|it| &it.config.resources);
    let provided = now.world.providers_of(agent).flat_map(|it| &it.config.resources);
    let advice = match own.chain(provided).any(|it| it.name == "disk") {
        true => "and there is none here. RESERVE some disk first, then CREATE from that".to_owned(),
        false => format!("and agent {agent} has no disk at all. Give it some in the cluster first"),
    };
    notice.text = format!("A volume needs reserved disk, {advice}.");
}

/// Judges the call at the last moment when its offers were outstanding, to learn what it leaves.
fn while_valid(
    history: &History,
    framework: Name,
    accept: &Accept,
    offers: &[Name],
) -> Option<Vec<Event>> {
    let (moment, offers) = history.iter().rev().find_map(|moment| {
        let outstanding = &moment.world.master().books.as_ref()?.offers;
        let id = |name: &Name| outstanding.keys().copied().find(|&id| moment.names.of(id) == *name);
        Some((moment, offers.iter().map(id).collect::<Option<Vec<_>>>()?))
    })?;
    let (mut world, link) =
        (moment.world.clone(), Link::new(Actor::Scheduler(framework), Actor::Master));
    let (call, position) =
        (Call::Accept(Accept { offers, ..accept.clone() }), world.queue(link).len());
    world.apply(&Action::Call { framework, call }).ok()?;
    let events = world.apply(&Action::Deliver { link, position }).ok()?;
    events.iter().all(|event| !matches!(event.fact, Fact::CallRefused(_))).then_some(events)
}

/// Copies the master's verdicts into the preview, and returns what it let through.
fn read(
    events: &[Event],
    names: &Names,
    operations: &mut [OperationPreview],
) -> Vec<(usize, Watch)> {
    let (mut watched, mut current) = (Vec::new(), 0);
    for event in events {
        let (position, name, operation, refusal) = match &event.fact {
            Fact::Refused { position, operation, refusal, is_told } => {
                (*position, operation.name, Some((operation, *is_told)), refusal)
            }
            Fact::TaskRefused { position, update, refusal } => {
                (*position, update.task.id, None, refusal)
            }
            Fact::Judged { position, left } => {
                operations.get_mut(*position).into_iter().for_each(|one| one.left = left.clone());
                current = position + 1;
                continue;
            }
            fact => {
                watched.extend(Watch::of(fact).map(|watch| (current, watch)));
                continue;
            }
        };
        if let Some(preview) = operations.get_mut(position) {
            preview.notice.get_or_insert_with(|| refused(name, refusal, heard(operation), names));
        }
    }
    watched
}

fn refused(name: Name, refusal: &Refusal, heard: &str, names: &Names) -> Notice {
    let mut slots = Slots::default();
    slots.set("name", &name);
    slots.set("rule", &rule(refusal, names));
    slots.set("heard", &heard);
    let culprit = match refusal {
        Refusal::NotOffered { wanted, .. } => Some(Resource::clone(wanted)),
        _ => None,
    };
    let mixes_owners = *refusal == Refusal::SeveralOwners;
    Notice {
        culprit,
        mixes_owners,
        ..notice(&slots, "The master will refuse {name}.", "{Rule}. {Heard}.")
    }
}

fn of_operator(judged: &Rc<Moment>, agent: Name, operation: &Operation) -> Preview {
    let record = judged.world.master().books.as_ref().and_then(|books| books.agents.get(&agent));
    let left = record.map(|agent| &agent.total - &agent.used()).unwrap_or_default();
    let facts: Vec<_> = judged.events().map(|(event, _)| &event.fact).collect();
    let notice = find!(facts, Fact::OperatorAnswered { status, refusal: Some(refusal) } => {
        refused(operation.name, refusal, &format!("the operator gets HTTP {status}"), &judged.names)
    });
    let mut preview = Preview { call: None, operations: vec![OperationPreview { left, notice }] };
    let watched = facts.iter().filter_map(|fact| Some((0, Watch::of(fact)?))).collect();
    hindsight::settle(judged.clone(), watched, &mut preview);
    preview.operations.iter_mut().for_each(|it| explain_lack_of_disk(judged, agent, operation, it));
    preview
}
