//! The faults that fit at one point of a run.

use offerlab_check::watch;
use offerlab_model::{Action, Actor, AgentFault, Fault, Link, SchedulerFault};
use offerlab_scenario::plan::FaultKind;
use offerlab_session::Session;

#[derive(Clone, Copy)]
pub(super) enum Occasion {
    /// The head of this link is about to be delivered.
    Message(Link),
    /// A call has arrived, and the master has yet to look at it.
    Call,
    /// The run would end here.
    Rest,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Effect {
    Act(Action),
    /// Its repair comes only after every timer has fired.
    Outage(Action),
    /// Nothing passes on this link until a timer of the program's has fired.
    Slow(Link),
    RestartProgram,
    Http(Mishap),
}

/// What becomes of one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mishap {
    /// Its connection closes, and it has no effect.
    Lost,
    Unavailable,
    /// It takes effect, and then its connection closes.
    AnswerLost,
    /// It takes effect, and the program is killed before the answer.
    KilledAfter,
}

pub(super) struct Entry {
    pub(super) name: String,
    pub(super) kind: FaultKind,
    pub(super) effect: Effect,
}

fn entry(name: impl Into<String>, kind: FaultKind, effect: Effect) -> Entry {
    Entry { name: name.into(), kind, effect }
}

pub(super) fn at(session: &Session, occasion: Occasion) -> Vec<Entry> {
    let (mut entries, link) = match occasion {
        Occasion::Message(link) => (of_message(session, link), Some(link)),
        Occasion::Call => (of_call(), None),
        Occasion::Rest => (Vec::new(), None),
    };
    entries.extend(of_cluster(session, link));
    let world = &session.now().world;
    let breaks = session
        .programs()
        .map(|name| Action::Fault(Fault::Scheduler(name, SchedulerFault::BreakLink)));
    let cut = breaks.filter(|action| world.check(action).is_ok()).last();
    entries.extend(cut.map(|action| entry("cut stream", FaultKind::Link, Effect::Act(action))));
    entries.push(entry("restart program", FaultKind::Restart, Effect::RestartProgram));
    entries
}

fn of_call() -> Vec<Entry> {
    let mishaps = [
        ("lose call", FaultKind::Lost, Mishap::Lost),
        ("answer 503", FaultKind::Lost, Mishap::Unavailable),
        ("lose answer", FaultKind::Lost, Mishap::AnswerLost),
        ("restart program after call", FaultKind::Restart, Mishap::KilledAfter),
    ];
    mishaps.map(|(name, kind, mishap)| entry(name, kind, Effect::Http(mishap))).into()
}

fn of_message(session: &Session, link: Link) -> Vec<Entry> {
    // A stream loses an event only by breaking, and a call has faults of its own.
    if [link.from, link.to].iter().any(|end| matches!(end, Actor::Scheduler(_))) {
        return Vec::new();
    }
    let actions = [
        ("drop", FaultKind::Lost, Action::Drop { link, position: 0 }),
        ("delay", FaultKind::Late, Action::Delay { link, position: 0 }),
        ("duplicate", FaultKind::Timer, Action::Duplicate { link, position: 0 }),
    ];
    let possible =
        actions.into_iter().filter(|(.., action)| session.now().world.check(action).is_ok());
    let mut entries: Vec<_> =
        possible.map(|(name, kind, action)| entry(name, kind, Effect::Act(action))).collect();
    entries.push(entry("slow link", FaultKind::Timer, Effect::Slow(link)));
    entries
}

fn of_cluster(session: &Session, link: Option<Link>) -> Vec<Entry> {
    let now = session.now();
    let host = |actor| match actor {
        Actor::Agent(name) => Some(name),
        Actor::Provider(name) => now.world.provider(name).map(|it| it.config.agent),
        _ => None,
    };
    // What goes on at one agent makes no difference to a fault at another.
    let busy = link.and_then(|link| host(link.from).or(host(link.to)));
    let (mut entries, mut tasks) = (Vec::new(), Vec::new());
    for (actor, action, kind) in watch::faults(&now.world, link) {
        if busy.zip(host(actor)).is_some_and(|(busy, own)| busy != own) {
            continue;
        }
        let name = match action {
            Action::EndTask { agent, task, failed } => {
                tasks.extend(Some((agent, task)).filter(|key| !tasks.contains(key)));
                let nth = tasks.iter().filter(|(own, _)| *own == agent).count();
                format!("{agent} {} task {nth}", if failed { "fail" } else { "finish" })
            }
            _ => now.describe(&action).map_or(String::new(), |step| step.to_string()),
        };
        if matches!(
            action,
            Action::Fault(Fault::Agent(_, AgentFault::Crash | AgentFault::Partition))
        ) {
            entries.push(entry(format!("{name} for long"), kind, Effect::Outage(action.clone())));
        }
        entries.push(entry(name, kind, Effect::Act(action)));
    }
    entries
}
