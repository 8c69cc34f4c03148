//! The arrow for a step that moves a message.

use std::collections::BTreeSet;

use offerlab_model::{Action, Actor, Call, Link, Message, Version};
use offerlab_resources::{Name, Resource};

use super::line::join;
use super::scene::{Scene, owner};
use super::{Shape, belief};
use crate::amount::{rank, summary};
use crate::state::{role_list, short_label};

pub(super) fn of(s: &Scene) -> Option<Shape> {
    let (link, message) = s.message.filter(|_| !matches!(s.action, Some(Action::Delay { .. })))?;
    Some(Shape::Arrow {
        link,
        label: short_label(message, s.names),
        detail: detail(s, link, message),
        wire_name: message.wire_name(link),
        lost: matches!(s.action, Some(Action::Drop { .. })),
    })
}

fn detail(s: &Scene, link: Link, message: &Message) -> String {
    let stamp = |owner: Actor, version: Version| match version {
        Version::NO_VERSION => String::new(),
        _ => format!("{owner} {}", s.names.of(version)),
    };
    let request = |owner: Actor, version: Version| match s.slots.stamps_maximum {
        true => format!("max {}", s.names.of(version)),
        false => stamp(owner, version),
    };
    let has_roles = |actor| match actor {
        Actor::Scheduler(name) => {
            s.before.scheduler(name).is_some_and(|it| it.info.roles.len() > 1)
        }
        _ => false,
    };
    let named = |roles: &BTreeSet<Name>, none: &str| match roles.is_empty() {
        true if has_roles(link.from) => none.to_owned(),
        _ => role_list(roles),
    };
    let mut parts = Vec::new();
    match message {
        Message::Call(Call::Suppress(roles) | Call::Revive(roles)) => {
            return named(roles, "all roles");
        }
        Message::Call(
            Call::Subscribe { suppressed, .. } | Call::UpdateFramework { suppressed, .. },
        ) => {
            let roles = named(suppressed, "none");
            return if roles.is_empty() { roles } else { roles + " suppressed" };
        }
        Message::Call(Call::Accept(accept)) => {
            return join(&accept.operations.iter().map(|one| one.name).collect::<Vec<_>>(), ", ");
        }
        Message::Offer(offer) => {
            let basis = belief::unconfirmed(s.before, offer);
            let basis: Vec<Name> = basis.iter().map(|one| one.operation.name).collect();
            let converted = offer.resources.filter(Resource::is_converted);
            parts.push(match (basis.is_empty(), converted.is_empty()) {
                (false, _) => ["built on ", &join(&basis, ", ")].concat(),
                (_, false) => ["with a ", belief::kind(&converted)].concat(),
                _ => format!("on {}", offer.agent),
            });
            parts.extend(has_roles(link.to).then(|| ["for ", &offer.role].concat()));
        }
        Message::ApplyOperation { submission, version } => {
            let input = submission.operation.consumed();
            let mut kinds: Vec<_> = input.iter().map(|resource| resource.name).collect();
            kinds.sort_by_key(|&name| rank(name));
            kinds.dedup();
            parts.push(join(&kinds, ", "));
            // Only a provider compares an operation's version, unless it is the maximum.
            let is_compared = submission.provider.is_some() || s.slots.stamps_maximum;
            parts.extend(is_compared.then(|| request(owner(submission), *version)));
        }
        Message::Launch(launch) if !s.slots.lacks_versions => {
            for (&provider, &version) in launch.versions.iter() {
                let mut used = launch.tasks.iter().flat_map(|task| &task.resources);
                if used.any(|resource| resource.provider == provider) {
                    parts.push(request(provider.map_or(link.to, Actor::Provider), version));
                }
            }
            parts.dedup();
        }
        Message::UpdateState(report) => parts.push(stamp(link.from, report.version)),
        Message::Register(registration) if !s.slots.lacks_versions => {
            parts.push(stamp(link.from, registration.version))
        }
        Message::UpdateAgent(report) if report.providers.is_empty() => {
            parts.push(stamp(link.from, report.version));
        }
        Message::UpdateAgent(report) => {
            for (&name, provider) in report.providers.iter().take(2) {
                parts.push(stamp(Actor::Provider(name), provider.version));
            }
        }
        Message::Publish { resources, stamp: version, .. } => {
            parts.push(summary(resources));
            parts.extend(version.map(|version| request(link.to, version)));
        }
        Message::TaskUpdate(update) => {
            let reason = update.reason.map_or("", |reason| reason.as_str());
            return reason.trim_start_matches("REASON_").replace('_', " ").to_ascii_lowercase();
        }
        Message::OperationUpdate(update) if update.status.uuid.is_none() => {
            return "sent once".to_owned();
        }
        _ => {}
    }
    parts.retain(|part| !part.is_empty());
    parts.join(", ")
}
