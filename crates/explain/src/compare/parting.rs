//! The first step at which two runs behave differently. What a version is called does not count.

use std::mem::discriminant;

use offerlab_model::{Call, Event, Fact, Message};
use offerlab_scenario::{History, Moment, Names, label};

use crate::state::short_label;
use crate::{amount, count};

const MOST_MESSAGES: usize = 4;

type Deed<'a> = (&'a Event, &'a Names);

pub(super) fn parting(sides: [&History; 2]) -> Option<[Option<usize>; 2]> {
    // A step in which nothing happens may be needed on one side only, such as passing a wait.
    let mut steps =
        sides.map(|side| (0..side.len()).filter(|&step| deeds(&side[step]).next().is_some()));
    loop {
        match [steps[0].next(), steps[1].next()] {
            [None, None] => return None,
            [Some(left), Some(right)] if is_same_step(&sides[0][left], &sides[1][right]) => {}
            parting => return Some(parting),
        }
    }
}

/// What a step sends that the other side's does not. It is empty if there is nothing.
pub(super) fn sent_only_here(own: &Moment, other: Option<&Moment>) -> String {
    let mut messages = Vec::new();
    for deed @ (event, names) in deeds(own) {
        if let Fact::Sent { message, .. } = &event.fact
            && !other.is_some_and(|other| deeds(other).any(|theirs| is_same_deed(deed, theirs)))
        {
            messages.push(short_label(message, names) + &content(message));
        }
    }
    if messages.len() > MOST_MESSAGES {
        let more = messages.split_off(MOST_MESSAGES).len();
        messages.push(format!("{more} more"));
    }
    if messages.is_empty() {
        String::new()
    } else {
        format!("Sent only here: {}.", messages.join(", "))
    }
}

fn content(message: &Message) -> String {
    let words = match message {
        Message::Offer(offer) => Some(amount::summary(&offer.resources)),
        Message::TaskUpdate(update) => update.reason.map(|reason| reason.as_str().to_owned()),
        Message::Call(call) => suppressed(call).map(|roles| count(roles.len(), "suppressed role")),
        _ => None,
    };
    words.map(|words| format!(" ({words})")).unwrap_or_default()
}

fn deeds(now: &Moment) -> impl Iterator<Item = Deed<'_>> {
    now.events().filter(|(event, _)| match &event.fact {
        Fact::Drew { .. } | Fact::Armed(_) | Fact::Disarmed(_) | Fact::Ignored(_) => false,
        // A wait shows in what does not happen yet.
        Fact::LaunchWaits(_) | Fact::OperationWaits { .. } | Fact::PublishWaits => false,
        Fact::Overwrote { before, after, .. } => !before.matches(after),
        Fact::FiltersCleared { count, .. } => *count > 0,
        _ => true,
    })
}

fn is_same_step(left: &Moment, right: &Moment) -> bool {
    deeds(left).count() == deeds(right).count()
        && deeds(left).zip(deeds(right)).all(|(left, right)| is_same_deed(left, right))
}

fn is_same_deed((left, left_names): Deed, (right, right_names): Deed) -> bool {
    use Fact::*;
    left.actor == right.actor
        && match (&left.fact, &right.fact) {
            (Sent { link, message: a }, Sent { link: other, message: b })
            | (Lost { link, message: a }, Lost { link: other, message: b })
            | (Received { link, message: a }, Received { link: other, message: b })
            | (Discarded { link, message: a }, Discarded { link: other, message: b }) => {
                link == other
                    && label(a, left_names) == label(b, right_names)
                    && is_same_content(a, b)
            }
            (Applied(a), Applied(b)) | (Speculated(a), Speculated(b)) => a.operation == b.operation,
            (Failed { cause: a, .. }, Failed { cause: b, .. }) => {
                discriminant(a) == discriminant(b)
            }
            (Dropped { cause: a, .. }, Dropped { cause: b, .. }) => {
                discriminant(a) == discriminant(b)
            }
            (LaunchRejected { cause: a, .. }, LaunchRejected { cause: b, .. }) => {
                discriminant(a) == discriminant(b)
            }
            (Crashed(a), Crashed(b)) => discriminant(a) == discriminant(b),
            (Overwrote { after: a, .. }, Overwrote { after: b, .. }) => a.matches(b),
            (Suppressed { roles: a, .. }, Suppressed { roles: b, .. })
            | (Revived { roles: a, .. }, Revived { roles: b, .. }) => a == b,
            (FiltersCleared { count: a, .. }, FiltersCleared { count: b, .. }) => a == b,
            (TaskChanged { task, state, .. }, TaskChanged { task: other, state: reached, .. }) => {
                (task, state) == (other, reached)
            }
            (a, b) => discriminant(a) == discriminant(b),
        }
}

/// What two messages with the same label carry, but for versions and uuids.
fn is_same_content(left: &Message, right: &Message) -> bool {
    use Message::*;
    match (left, right) {
        (Offer(a), Offer(b)) => {
            (a.role, a.agent) == (b.role, b.agent) && a.resources.matches(&b.resources)
        }
        (TaskUpdate(a), TaskUpdate(b)) => (a.reason, a.source) == (b.reason, b.source),
        (UpdateState(a), UpdateState(b)) => a.total.matches(&b.total),
        (UpdateAgent(a), UpdateAgent(b)) => {
            a.providers.keys().eq(b.providers.keys())
                && a.providers
                    .values()
                    .zip(b.providers.values())
                    .all(|(a, b)| a.total.matches(&b.total))
        }
        (Register(a), Register(b)) => a.checkpointed.matches(&b.checkpointed),
        (Publish { resources: a, .. }, Publish { resources: b, .. })
        | (CheckpointResources { resources: a, .. }, CheckpointResources { resources: b, .. }) => {
            a.matches(b)
        }
        (Error(a), Error(b)) => a == b,
        (Call(a), Call(b)) => suppressed(a) == suppressed(b),
        _ => true,
    }
}

fn suppressed(call: &Call) -> Option<&std::collections::BTreeSet<offerlab_resources::Name>> {
    match call {
        Call::Subscribe { suppressed, .. } | Call::UpdateFramework { suppressed, .. } => {
            Some(suppressed)
        }
        _ => None,
    }
}
