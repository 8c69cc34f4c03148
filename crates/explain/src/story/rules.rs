//! Steps of a scheduler that follows rules.
//!
//! The ordinary telling runs first, so its slots are set. `None` leaves it standing.

mod firing;

use offerlab_model::rules::Memory;
use offerlab_model::scheduler::{Connection, Scheduler};
use offerlab_model::{Action, Actor, Call, Crash, Fact, Fault, Message, Offer};
use offerlab_model::{SchedulerFault, Timer};
use offerlab_resources::Name;

use super::belief;
use super::line::{Line, Mood, injected, join, plain, quiet, wrong};
use super::scene::Scene;
use super::source::*;

pub(super) fn retell(s: &mut Scene, scheduler: &Scheduler, usual: Line) -> Option<Line> {
    let (memory, is_driver) = (scheduler.rules.as_ref()?, scheduler.info.api.is_driver());
    match (s.action?, s.message) {
        (Action::Drop { .. }, Some((_, message))) if !is_driver => lost(message),
        (Action::Deliver { .. }, Some((link, message))) if link.from == Actor::Master => {
            match has!(s.own, Fact::Discarded { .. }) {
                true => (!is_driver).then(|| discarded(message)),
                false => receives(s, memory, message, usual),
            }
        }
        (Action::Fire { timer: Timer::Deadline { instance, .. }, .. }, _) => {
            Some(deadline(s, scheduler, memory, *instance))
        }
        (Action::Fire { timer: Timer::RetryRegistration, .. }, _) if !is_driver => Some(quiet(
            SUBSCRIBE,
            "subscribes again",
            "{Who} has had no answer from the master, so it sends SUBSCRIBE again. {fate}.",
        )),
        (Action::Fault(Fault::Scheduler(name, SchedulerFault::Restart)), _) => {
            Some(restarts(s, s.now.world.scheduler(*name)?.rules.as_ref()?, memory, usual))
        }
        (Action::Fault(Fault::Scheduler(_, SchedulerFault::Uninstall)), _) => {
            Some(uninstall(s, scheduler, memory))
        }
        _ => None,
    }
}

fn uninstall(s: &mut Scene, scheduler: &Scheduler, memory: &Memory) -> Line {
    s.slots.phrase("event", "is asked to uninstall");
    s.slots.set("remark", &"");
    s.slots.set("states", &states(memory));
    match followed(s, memory, plain(PACING, "", "")) {
        Some(line) => Line { effect: "uninstall: {gist}", ..line },
        None if scheduler.connection == Connection::Subscribed => wrong(
            PACING,
            "uninstall: no rule",
            "{Who} {event}, but no rule applies in {states}, so it ignores that.",
        ),
        None => plain(
            PACING,
            "uninstall: not subscribed",
            "{Who} {event}. Its rules will hear of that once it is subscribed.",
        ),
    }
}

fn lost(message: &Message) -> Option<Line> {
    matches!(message, Message::Subscribed | Message::Call(Call::Subscribe { .. })).then(|| {
        injected(
            SUBSCRIBE,
            "lost",
            "{msg} was lost on its way to {to}. The scheduler follows no rule until it is \
             subscribed, and tries again within a minute.",
        )
    })
}

fn discarded(message: &Message) -> Line {
    (if matches!(message, Message::Subscribed | Message::Error(_)) { quiet } else { wrong })(
        SUBSCRIBE,
        "not subscribed: discards it",
        "{Who} is not subscribed, so it discards {msg}. Its rules never see it.",
    )
}

fn receives(s: &mut Scene, memory: &Memory, message: &Message, usual: Line) -> Option<Line> {
    let mut line = usual;
    let (event, remark) = match message {
        Message::Offer(offer) => ("gets offer {name}", doubt(s, offer)),
        Message::TaskUpdate(_) | Message::OperationUpdate(_) => {
            let awaits_answer = match message {
                Message::TaskUpdate(update) => update.uuid.is_some(),
                Message::OperationUpdate(update) => update.status.uuid.is_some(),
                _ => false,
            };
            let is_owed = awaits_answer && !s.sent.iter().any(|sent| sent.is_acknowledgement());
            (
                "hears {state} for {name}",
                match is_owed && memory.rules.acknowledges_by_rule {
                    true => " It does not acknowledge the status, which will be sent again.",
                    false => " {meaning}.",
                },
            )
        }
        Message::Rescind(_) => ("hears that {name} is rescinded", " A RESCIND does not say why."),
        Message::Failure { executor: None, .. } => {
            ("hears that agent {name} is lost", " That does not prove that its tasks have stopped.")
        }
        Message::Subscribed => {
            line.site = SUBSCRIBE;
            ("is subscribed", "")
        }
        _ => return None,
    };
    s.slots.phrase("event", event);
    s.slots.phrase("remark", remark);
    if let Some(ruled) = followed(s, memory, line) {
        return Some(ruled);
    }
    s.slots.set("states", &states(memory));
    let (effect, why) = match message {
        Message::Offer(_) => (
            "no rule: keeps it",
            "{Who} {event}, but no rule applies to it in {states}, so it keeps the offer and \
             will look at it again after each event.{remark}",
        ),
        Message::TaskUpdate(_) | Message::OperationUpdate(_) => (
            "no rule: ignores it",
            "{Who} {event}, but no rule applies in {states}, so it ignores that.{remark}",
        ),
        _ => return None,
    };
    Some(Line { effect, why, ..line })
}

/// What is amiss with an offer, which no rule can see.
fn doubt(s: &mut Scene, offer: &Offer) -> &'static str {
    let books = s.now.world.master().books.as_ref();
    if !books.is_some_and(|books| books.offers.contains_key(&offer.id)) {
        " It cannot know that the master has already taken the offer back."
    } else if !belief::phantom(&s.now.world, offer.agent.name, &offer.resources).is_empty() {
        " It cannot tell that the offer includes a {kind} of {amount} that its owner does not have."
    } else if belief::is_speculated(s, offer) {
        " The offer includes the result of {basis}, which {owner} has not confirmed."
    } else {
        ""
    }
}

/// Tells the rules that fired, if any did. `event` and `remark` are set.
fn followed(s: &mut Scene, memory: &Memory, usual: Line) -> Option<Line> {
    firing::tell(s, memory.instances.len() > 1)?;
    if has!(s.own, Fact::Crashed(Crash::OperationIdOnDriver)) {
        return Some(wrong(
            DRIVER_ACCEPT,
            "process dies: operation id",
            "{Who} {event} and follows the rule {rule}, which gives an operation an id. The V0 \
             driver has no operation feedback, and aborts the whole process.",
        ));
    }
    let mood = if usual.mood == Mood::Wrong { Mood::Wrong } else { Mood::Plain };
    Some(Line { mood, effect: "{gist}", why: "{Who} {event}{deeds}.{remark}", ..usual })
}

fn deadline(s: &mut Scene, scheduler: &Scheduler, memory: &Memory, instance: usize) -> Line {
    // An earlier deadline of the same wait may have changed the state.
    let state = find!(s.own, Fact::Ruled { from, .. } => *from);
    let state = state.or_else(|| memory.state_names().nth(instance));
    s.slots.list("state", state.as_slice());
    s.slots.set("number", &(instance + 1));
    s.either("whose", memory.instances.len() > 1, " of instance {number}", "");
    s.slots.phrase("event", "reaches the {time} deadline{whose} in state {state}");
    s.slots.set("remark", &"");
    match followed(s, memory, plain(PACING, "", "")) {
        Some(line) if line.mood == Mood::Wrong => line,
        Some(line) => Line { effect: "deadline: {gist}", ..line },
        None if scheduler.connection == Connection::Subscribed => quiet(
            PACING,
            "deadline: no rule",
            "{Who} {event}, but no rule applies, so it does nothing. The deadline comes round \
             again in {time}.",
        ),
        None => quiet(
            PACING,
            "deadline: not subscribed",
            "{Who} {event}, but follows no rule while it is not subscribed. The deadline comes \
             round again in {time}.",
        ),
    }
}

fn restarts(s: &mut Scene, after: &Memory, before: &Memory, usual: Line) -> Line {
    let rules = &before.rules;
    let things = |is_stored: bool| {
        let state = (rules.stores_state == is_stored).then(|| Name::new(&states(before)));
        let ids = rules.variables.iter().filter(|one| one.is_stored == is_stored);
        let ids = ids.map(|one| Name::new(&["$", &one.name].concat()));
        let all: Vec<_> = state.into_iter().chain(ids).collect();
        if all.is_empty() { "nothing".to_owned() } else { join(&all, " and ") }
    };
    s.slots.set("kept", &things(true));
    s.slots.set("forgot", &things(false));
    s.slots.set("states", &states(after));
    s.either("again", rules.stores_state, "", ", so it starts over in {states}");
    s.either("still", before.state_names().eq(after.state_names()), "still", "back");
    let is_removed = has!(s.own, Fact::FrameworkRemoved(_));
    s.either(
        "next",
        is_removed,
        "the master removed its framework at once",
        "a new one subscribes",
    );
    Line {
        effect: "restarts, {still} in {states}",
        why: "The process of {who} died, and {next}. It had stored {kept}, and forgot \
              {forgot}{again}.",
        ..usual
    }
}

/// `state New`, or `states New and Ready`.
fn states(memory: &Memory) -> String {
    let mut names: Vec<Name> = Vec::new();
    for name in memory.state_names() {
        names.extend(Some(name).filter(|name| !names.contains(name)));
    }
    [if names.len() == 1 { "state " } else { "states " }, &join(&names, " and ")].concat()
}
