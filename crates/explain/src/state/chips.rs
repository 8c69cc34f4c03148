//! The messages in flight, and what can be done to each.

use offerlab_model::design::Versions;
use offerlab_model::{Action, Actor, Link, Message};
use offerlab_scenario::{Automatic, MessageRef, Moment, Step, Verb, label};

use super::cards::{Badge, BadgeKind};
use super::short_label;

#[derive(Clone, Debug, PartialEq)]
pub struct Chip {
    pub link: Link,
    /// In the link's queue, which may also hold acknowledgements that have no chip.
    pub position: usize,
    pub label: String,
    pub wire_name: &'static str,
    /// The version that matters most.
    pub badge: Option<Badge>,
    /// What must be delivered first.
    pub behind: Option<String>,
    /// For a chip that is behind another, this delivers it out of order.
    pub deliver: Step,
    pub drop: Step,
    pub delay: Option<Step>,
}

/// Links come in the order in which `settle` serves them.
pub fn chips(now: &Moment) -> Vec<Chip> {
    let mut chips = Vec::new();
    for link in now.world.busy_links() {
        let mut ahead: Option<&Message> = None;
        // As `Moment::describe`, which would label the whole queue again for each message.
        let (queue, deliverable) = (now.world.queue(link), now.world.deliverable(link));
        let labels: Vec<_> = queue.iter().map(|queued| label(queued, &now.names)).collect();
        for (position, queued) in queue.iter().enumerate() {
            if queued.is_routine() && !now.held.contains(Automatic::Acknowledgements) {
                continue;
            }
            let words = labels[position].clone();
            let namesakes = (0..position).filter(|&at| {
                let is_named =
                    |word| labels[at].contains(word) || *word == queue[at].wire_name(link);
                words.iter().all(is_named)
            });
            let message = MessageRef { link, nth: 1 + namesakes.count(), words };
            let verb = if position < deliverable { Verb::Deliver } else { Verb::DeliverEarly };
            let step = |verb| Step::Message { verb, message: message.clone() };
            let can_be_late = now.world.check(&Action::Delay { link, position }).is_ok();
            chips.push(Chip {
                link,
                position,
                label: short_label(queued, &now.names),
                wire_name: queued.wire_name(link),
                badge: badge(now, link, queued)
                    .filter(|_| now.world.design().versions != Versions::None),
                behind: ahead.filter(|_| verb != Verb::Deliver).map(|ahead| subject(now, ahead)),
                deliver: step(verb),
                drop: step(Verb::Drop),
                delay: can_be_late.then(|| step(Verb::Delay)),
            });
            ahead = Some(queued);
        }
    }
    chips
}

/// The one word that tells a message from its neighbours.
fn subject(now: &Moment, message: &Message) -> String {
    let words = label(message, &now.names);
    let is_status = matches!(message, Message::TaskUpdate(_) | Message::OperationUpdate(_));
    let word = words.get(usize::from(!is_status)).or(words.first());
    word.map(|word| word.to_string()).unwrap_or_default()
}

fn badge(now: &Moment, link: Link, message: &Message) -> Option<Badge> {
    let ((Actor::Agent(agent), peer) | (peer, Actor::Agent(agent))) = (link.from, link.to) else {
        return None;
    };
    let badge = |provider, version| Badge::version(now, agent, provider, version);
    Some(match (message, peer) {
        (Message::ApplyOperation { submission, version }, _) => {
            badge(submission.provider, *version)
        }
        (Message::UpdateState(report), Actor::Provider(name)) => badge(Some(name), report.version),
        (Message::Register(registration), _) => badge(None, registration.version),
        (Message::Launch(launch), _) => {
            // The agent checks only the owners of the tasks' resources.
            let owners = launch.tasks.iter().flat_map(|task| &task.resources).map(|r| r.provider);
            let badges =
                owners.filter_map(|owner| Some(badge(owner, *launch.versions.get(&owner)?)));
            badges
                .max_by_key(|badge| (badge.kind == BadgeKind::Stale, badge.owner != Some(agent)))?
        }
        (Message::UpdateAgent(report), _) => {
            let record = now.world.master().books.as_ref().and_then(|b| b.agents.get(&agent));
            let known = |name| record.and_then(|record| record.providers.get(name)).map(|p| p.1);
            let news = report.providers.iter().find(|(name, p)| known(name) != Some(p.version));
            news.map_or(badge(None, report.version), |(&name, p)| badge(Some(name), p.version))
        }
        _ => return None,
    })
}
