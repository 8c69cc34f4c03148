//! The ACCEPTs of a run, as v1 JSON and as curl commands.

use std::collections::BTreeMap;

use offerlab_model::{Accept, Action, Actor, Call, Fact, Message, Offer};
use offerlab_resources::Name;
use offerlab_scenario::{Run, Turn};
use serde_json::Value as Json;

use super::{DEFAULT_MASTER, ExportError, Options, escape};
use crate::v1::write::{Sender, Spelling, any_agent};

const ENDPOINT: &str = "/api/v1/scheduler";
const OPERATIONS_IN_LABEL: usize = 4;

pub(super) struct Sent<'a> {
    step: usize,
    framework: Name,
    offer_names: Vec<Name>,
    /// The first of its offers that ever existed.
    offer: Option<&'a Offer>,
    accept: &'a Accept,
}

impl Sent<'_> {
    /// Such as `step 2: shop accepts o1 (RESERVE r1, LAUNCH web)`.
    pub(super) fn label(&self) -> String {
        let operations = &self.accept.operations;
        let shown = operations.iter().take(OPERATIONS_IN_LABEL);
        let mut parts: Vec<_> =
            shown.map(|one| format!("{} {}", one.operation_type(), one.name)).collect();
        match operations.len() - parts.len() {
            0 if parts.is_empty() => parts.push("no operation".to_owned()),
            0 => {}
            more => parts.push(format!("{more} more")),
        }
        let offers: Vec<_> = self.offer_names.iter().map(|name| name.as_str()).collect();
        let (offers, parts) = (offers.join(", "), parts.join(", "));
        format!("step {}: {} accepts {offers} ({parts})", self.step, self.framework)
    }

    fn json(&self, run: &Run) -> Option<Json> {
        let info = &run.now().world.scheduler(self.framework)?.info;
        let sender = Sender {
            framework: self.framework,
            agent: self.offer.map_or(any_agent(&run.now().world), |offer| offer.agent),
            spelling: Spelling::of(info, self.offer.map(|offer| offer.role)),
        };
        Some(sender.accept(&self.offer_names, &self.accept.operations, self.accept.refuse))
    }
}

pub(super) fn all(run: &Run) -> Vec<Sent<'_>> {
    let (mut offers, mut sent) = (BTreeMap::new(), Vec::new());
    for (step, moment) in run.history().iter().enumerate() {
        for turn in &moment.turns {
            for event in &turn.events {
                if let Fact::Offered(offer) = &event.fact {
                    offers.insert(turn.names.of(offer.id), &**offer);
                }
            }
            for (framework, accept) in made_in(turn) {
                let offer_names: Vec<_> =
                    accept.offers.iter().map(|&id| turn.names.of(id)).collect();
                let offer = offer_names.iter().find_map(|name| offers.get(name).copied());
                sent.push(Sent { step, framework, offer_names, offer, accept });
            }
        }
    }
    sent
}

/// The step's own call, which a V0 driver may never send, or else those that rules made.
fn made_in(turn: &Turn) -> Vec<(Name, &Accept)> {
    if let Action::Call { framework, call: Call::Accept(accept) } = &turn.action {
        return vec![(*framework, accept)];
    }
    let by_rules = turn.events.iter().filter_map(|event| {
        let Fact::Sent { link, message } = &event.fact else { return None };
        match (link.from, &**message) {
            (Actor::Scheduler(by), Message::Call(Call::Accept(accept))) => Some((by, accept)),
            _ => None,
        }
    });
    by_rules.collect()
}

pub(super) fn chosen(run: &Run, options: &Options) -> Result<Json, ExportError> {
    let all = all(run);
    let sent = match (options.accept.filter(|_| !all.is_empty()), &options.framework) {
        (Some(number), _) => {
            let known = || all.iter().map(Sent::label).collect();
            let found = number.checked_sub(1).and_then(|at| all.get(at));
            Some(found.ok_or_else(|| ExportError::NoSuchAccept { number, known: known() })?)
        }
        (None, Some(name)) => {
            let framework = super::framework(run, Some(name))?;
            all.iter().rfind(|sent| sent.framework == framework)
        }
        (None, None) => all.last(),
    };
    let none = || ExportError::NoAccept { framework: options.framework.clone() };
    sent.and_then(|sent| sent.json(run)).ok_or_else(none)
}

/// For a POSIX shell. The master takes a call only with the id of the subscription's stream.
pub(super) fn curl(call: &Json, master: Option<&str>) -> Result<String, ExportError> {
    let url = quoted(&endpoint(master.unwrap_or(DEFAULT_MASTER))?);
    let body = quoted(&escape::json(&format!("{call:#}")));
    Ok(format!(
        "curl -i -X POST {url} \\\n  \
         -H 'Content-Type: application/json' \\\n  \
         -H \"Mesos-Stream-Id: $MESOS_STREAM_ID\" \\\n  \
         -d {body}\n"
    ))
}

fn endpoint(master: &str) -> Result<String, ExportError> {
    let (scheme, rest) = master.trim().split_once("://").unwrap_or(("http", master.trim()));
    let base = rest.trim_end_matches('/').trim_end_matches(ENDPOINT);
    let is_stray = |c: char| c.is_whitespace() || escape::misleads(c) || matches!(c, '?' | '#');
    if !matches!(scheme, "http" | "https") || base.is_empty() || base.contains(is_stray) {
        return Err(ExportError::BadMaster(master.to_owned()));
    }
    Ok(format!("{scheme}://{base}{ENDPOINT}"))
}

/// Single quotes keep JSON readable, where a quoting library would escape each of its quotes.
fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}
