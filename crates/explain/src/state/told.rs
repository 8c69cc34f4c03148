//! What a scheduler has heard of an operation or a task, and whether it will hear more.

use offerlab_model::{Actor, Difference, Message, OperationRecord, Refusal, Submission, World};

use super::fates::{is_on_agent, is_reporting, live_key, queued};
use super::label::bare;
use super::ledger::{Ledger, Progress};

const YET: &str = "Nothing yet";
const EVER: &str = "Nothing, ever";
/// The detail goes on with "until".
const UNTIL: &str = "Nothing";

fn state_of(status: &Message) -> Option<&'static str> {
    match status {
        Message::TaskUpdate(update) => Some(update.state.as_str()),
        Message::OperationUpdate(update) => Some(update.status.state.as_str()),
        _ => None,
    }
}

/// The nearest status that would be news, and how many links it has to cross.
pub(super) fn status_in_flight(
    world: &World,
    ledger: &Ledger,
    at: usize,
) -> Option<(&'static str, u8)> {
    let told = ledger.entries[at].told.as_deref().and_then(state_of);
    let news = |message: &Message| state_of(message).filter(|&state| Some(state) != told);
    let mut last_hop = ledger.in_flight.iter().filter(|(_, about)| about.contains(&at));
    let mut nearest = last_hop.find_map(|(message, _)| Some((news(message)?, 1)));
    for link in world.busy_links() {
        let hops = match link.from {
            Actor::Agent(_) => 2,
            Actor::Provider(_) => 3,
            _ => continue,
        };
        for message in world.queue(link) {
            let about = match &**message {
                Message::TaskUpdate(update) => ledger.tasks.get(&update.task),
                Message::OperationUpdate(update) => {
                    update.operation.and_then(|u| ledger.uuids.get(&u))
                }
                _ => None,
            };
            if about == Some(&at) && nearest.is_none_or(|(_, least)| hops < least) {
                nearest = news(message).map(|state| (state, hops)).or(nearest);
            }
        }
    }
    nearest
}

/// The headline, and its detail.
pub(super) fn told(world: &World, ledger: &Ledger, at: usize) -> (String, String) {
    let entry = &ledger.entries[at];
    let books = world.master().books.as_ref();
    let ever = |why: &str| (EVER.to_owned(), why.to_owned());
    let Some(framework) = entry.framework else {
        return ever(&format!("only the operator hears: HTTP {}", entry.http_status));
    };
    if entry.progress == Progress::NeverSent {
        return match entry.told.as_deref().and_then(state_of) {
            Some(state) => (state.to_owned(), "made up by the driver".to_owned()),
            None if entry.is_fatal => ever("an operation id killed its process"),
            None => ever("the driver drops it silently"),
        };
    }
    if entry.task.is_none() && !entry.operation.has_id {
        return ever(match entry.progress {
            Progress::Refused => "no id, so the refusal is silent",
            _ if world.scheduler(framework).is_some_and(|one| one.info.api.is_driver()) => {
                "the V0 driver has no operation feedback"
            }
            _ => "no id, so no status is forwarded",
        });
    }
    let design = world.design();
    let is_unknown =
        matches!(&entry.refusal, Some((it, _)) if **it == Refusal::UnknownOperationType);
    if entry.task.is_none()
        && (is_unknown
            || design.has(Difference::IgnoresOperationIds)
            || design.has(Difference::RefusesOperationIds))
    {
        return ever(&format!("Mesos {} has no status for it", design.release));
    }
    let is_removed = books.is_some_and(|books| books.removed_frameworks.contains(&framework));
    let coming = status_in_flight(world, ledger, at).filter(|&(_, hops)| hops == 1 || !is_removed);
    let coming = coming.map(|(state, hops)| match hops {
        1 => format!("{} is 1 delivery away", bare(state)),
        _ => format!("{} is {hops} deliveries away", bare(state)),
    });
    match (entry.told.as_deref(), coming) {
        (Some(status), coming) => {
            let detail = coming.unwrap_or_else(|| match status {
                Message::TaskUpdate(update) => update.reason.map_or("", |r| r.as_str()).to_owned(),
                Message::OperationUpdate(update) if !update.status.state.is_terminal() => {
                    match silence(world, ledger, at) {
                        (UNTIL, until) => format!("no more {until}"),
                        (YET, detail) => detail,
                        _ => "no more unless it reconciles".to_owned(),
                    }
                }
                Message::OperationUpdate(update) if update.status.uuid.is_none() => {
                    "sent once, with no uuid".to_owned()
                }
                _ => String::new(),
            });
            (state_of(status).unwrap_or_default().to_owned(), detail)
        }
        (None, Some(coming)) => (YET.to_owned(), coming),
        (None, None) if is_removed => ever("the framework is torn down"),
        (None, None) => {
            let (headline, detail) = silence(world, ledger, at);
            (headline.to_owned(), detail)
        }
    }
}

/// Why nothing has arrived, when no status is in flight either.
fn silence(world: &World, ledger: &Ledger, at: usize) -> (&'static str, String) {
    let entry = &ledger.entries[at];
    let say = |headline, detail: &str| (headline, detail.to_owned());
    let name = match (entry.progress, entry.agent) {
        (Progress::Sent, _) => return say(YET, "the ACCEPT has not arrived"),
        (Progress::Refused, _) => return say(EVER, "the refusal was sent once, and lost"),
        (_, None) => return say(EVER, "unless it reconciles"),
        (Progress::Towards(_), _) if entry.task.is_none() => {
            return say(YET, "202 Accepted is only a receipt");
        }
        (Progress::Towards(_), _) => return say(YET, "no update has been sent"),
        (Progress::Queued, _)
            if entry.submission.as_deref().and_then(|it| queued(world, it)).is_some() =>
        {
            return say(YET, "the agent has not answered");
        }
        (_, Some(name)) => name,
    };
    let Some(agent) = world.agent(name) else { return say(EVER, "") };
    let record = world.master().books.as_ref().and_then(|books| books.agents.get(&name));
    // What the owner still has to say, and whether the master would ask if it said nothing.
    let (unsent, is_awaited) = match (entry.submission.as_deref(), live_key(ledger, at)) {
        (Some(submission), _) => {
            let kept = kept_by_owner(world, submission);
            if kept.is_some_and(|kept| !kept.is_terminal()) && submission.provider.is_some() {
                return say(YET, "the provider has not answered");
            }
            let awaited = record.and_then(|record| record.operations.get(&submission.uuid));
            let is_awaited = awaited.is_some_and(|awaited| *awaited.submission == *submission);
            (kept.map(|kept| kept.latest.state.as_str()), is_awaited)
        }
        (None, Some(key)) => {
            let workload = agent.memory.as_ref().map_or(&agent.stored.workload, |m| &m.workload);
            let unsent = workload.streams.get(&key).and_then(|stream| stream.updates.first());
            if unsent.is_none() && is_on_agent(world, ledger, at) {
                return say(YET, "no update has been sent");
            }
            let is_awaited = record.is_some_and(|record| record.tasks.contains_key(&key));
            (unsent.map(|update| update.state.as_str()), is_awaited)
        }
        (None, None) => (None, false),
    };
    let provider = entry.submission.as_deref().and_then(|it| world.provider(it.provider?));
    let is_registered = agent.memory.as_ref().is_some_and(|memory| memory.registered);
    let is_asking =
        world.busy_links().into_iter().flat_map(|link| world.queue(link)).any(|message| {
            matches!(**message, Message::ReconcileOperations { framework: None, .. })
        });
    // Any provider's report makes the agent list all its operations.
    let reporter = entry.submission.as_deref().and(provider.or(world.providers_of(name).next()));
    match (unsent, if unsent.is_some() { provider } else { reporter }) {
        (None, _) if !is_awaited => say(EVER, "unless it reconciles"),
        _ if is_reporting(world, name) || is_asking => {
            (YET, format!("the master is catching up with {name}"))
        }
        (Some(_), Some(provider)) if is_registered && provider.version().is_none() => {
            (UNTIL, format!("until {} subscribes again", provider.config.name))
        }
        (Some(state), _) if is_registered => (YET, format!("{} will be sent again", bare(state))),
        (None, Some(provider)) if is_registered => {
            (UNTIL, format!("until {name} re-registers or {} reports", provider.config.name))
        }
        _ => (UNTIL, format!("until {name} re-registers")),
    }
}

/// The owner's record, which it keeps until the status is acknowledged.
pub(super) fn kept_by_owner<'a>(
    world: &'a World,
    submission: &Submission,
) -> Option<&'a OperationRecord> {
    let is_it = |record: &&OperationRecord| *record.submission == *submission;
    if let Some(provider) = submission.provider {
        return world.provider(provider)?.stored.operations.get(&submission.uuid).filter(is_it);
    }
    let agent = world.agent(submission.agent.name)?;
    match &agent.memory {
        Some(memory) => memory.operations.get(&submission.uuid).filter(is_it),
        None => {
            let target = agent.stored.target.as_ref().map(|target| &target.state);
            target.or(agent.stored.committed.as_ref())?.operations.iter().find(is_it)
        }
    }
}
