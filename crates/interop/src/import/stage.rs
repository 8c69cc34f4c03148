//! Plays a plan as a run, adding the steps that put each offer where its ACCEPT needs it.

mod mishap;
mod numbering;
mod occupation;

use std::ops::Range;

use offerlab_model::{Fault, Millis, Operation, OperationKind, SchedulerFault};
use offerlab_resources::{Mode, Name, Resource, Resources};
use offerlab_scenario::{CallSpec, Restatement, Run, Step, Subject, UNKNOWN_OFFER, new_scenario};

pub(super) use mishap::{Mishap, MishapKind};

use super::message;
use super::plan::{Act, BadOffers, Plan, Sending, Setting};
use crate::v1::read::spec;

/// Long enough to keep an offer away from a framework that the paste does not give it to.
const STAY_AWAY: Millis = Millis::seconds(3600);

const MOST_NOTES: usize = 5;

pub(super) struct Staged {
    pub(super) run: Run,
    /// For each act, the moments from its call until nothing was in flight. Empty if it was not played.
    pub(super) spans: Vec<Range<usize>>,
    /// Whether it has calls that the plan does not.
    pub(super) has_own_calls: bool,
}

pub(super) fn stage(
    plan: &Plan,
    setting: &Setting,
    title: &str,
    mishaps: &[Mishap],
) -> Result<Staged, String> {
    let run = Run::open(&new_scenario(title, &setting.cluster));
    let first = |problems: Vec<offerlab_scenario::Diagnostic>| {
        problems.into_iter().next().map(|it| it.message)
    };
    let mut staged = Staged {
        run: run.map_err(|problems| first(problems).unwrap_or_default())?,
        spans: Vec::new(),
        has_own_calls: false,
    };
    staged.prepare(setting);
    for (at, act) in plan.acts.iter().enumerate() {
        let framework = |at: usize| plan.cast.frameworks[at].name;
        let span = match act {
            Act::Send(sending) => {
                staged.send(plan, sending, mishaps.iter().find(|it| it.act == at))
            }
            Act::Call { framework: by, call: CallSpec::Decline { refuse, .. }, agents } => {
                let agents: Vec<_> = agents.iter().map(|&at| plan.cast.agents[at].name).collect();
                staged.decline(framework(*by), &agents, *refuse);
                0..0
            }
            Act::Call { framework: by, call, .. } => {
                staged.call(framework(*by), call.clone());
                0..0
            }
            Act::Leave { framework: by } => {
                staged.leave(framework(*by));
                0..0
            }
            Act::TimeOut { framework: by } => {
                let scheduler = staged.run.now().world.scheduler(framework(*by));
                let time = scheduler.map(|scheduler| scheduler.info.failover_timeout);
                staged.play(&Step::Wait(time.unwrap_or_default()));
                0..0
            }
            Act::End { agent, framework: by, task, verb } => {
                let framework =
                    Some(framework(*by)).filter(|_| setting.cluster.frameworks.len() > 1);
                let task = Subject { name: *task, framework };
                staged.play(&Step::Task {
                    agent: plan.cast.agents[*agent].name,
                    verb: *verb,
                    task,
                });
                0..0
            }
        };
        staged.spans.push(span);
    }
    Ok(staged)
}

impl Staged {
    /// A step that is not possible is left out: the verdicts then say what could not be played.
    fn play(&mut self, step: &Step) -> bool {
        self.run.act(step).is_ok() && self.run.run_to_end().is_ok()
    }

    fn call(&mut self, framework: Name, call: CallSpec) -> bool {
        self.play(&Step::Call { framework, call })
    }

    fn leave(&mut self, framework: Name) {
        let fault = Fault::Scheduler(framework, SchedulerFault::Disconnect);
        self.play(&Step::Fault { fault, operation: None });
    }

    /// What the framework holds from these agents, or with none from all.
    fn held(&self, framework: Name, agents: &[Name]) -> Vec<Name> {
        let now = self.run.now();
        let held = now.world.scheduler(framework).into_iter().flat_map(|it| it.offers.values());
        let held = held.filter(|offer| agents.is_empty() || agents.contains(&offer.agent.name));
        held.map(|offer| now.names.of(offer.id)).collect()
    }

    fn decline(&mut self, framework: Name, agents: &[Name], refuse: Option<Millis>) {
        let offers = self.held(framework, agents);
        if !offers.is_empty() {
            self.call(framework, CallSpec::Decline { offers, refuse });
        }
    }

    fn prepare(&mut self, setting: &Setting) {
        let mut count = 0;
        for (agent, converted) in &setting.converted {
            for kind in rebuilding(converted) {
                count += 1;
                let operation =
                    Operation { name: Name::new(&format!("before{count}")), has_id: true, kind };
                self.play(&Step::Operator { agent: *agent, operation: spec(&operation) });
            }
        }
        for framework in setting.cluster.frameworks.iter().filter(|framework| framework.offline) {
            let suppressed = framework.suppressed.clone();
            let subscribe =
                CallSpec::Subscribe(Restatement { suppressed, ..Restatement::default() });
            self.call(framework.info.name, subscribe);
        }
        self.run.run_to_end().ok();
        self.occupy(&setting.occupations);
        setting.away.iter().for_each(|&framework| self.leave(framework));
    }

    fn send(&mut self, plan: &Plan, sending: &Sending, mishap: Option<&Mishap>) -> Range<usize> {
        let agent = plan.cast.agents[sending.agent].name;
        let operations: Vec<_> = sending.operations().map(spec).collect();
        let step = match (sending.framework, operations.first()) {
            (None, None) => return 0..0,
            (None, Some(operation)) => {
                let mut operation = operation.clone();
                operation.has_id = true;
                if sending.entries.iter().any(|entry| entry.kind.ends_with("_VOLUME")) {
                    return 0..0;
                }
                Step::Operator { agent, operation }
            }
            (Some(by), _) => {
                let framework = plan.cast.frameworks[by].name;
                let mut offers = self.gather(framework, sending.role, agent);
                match sending.bad_offers.as_ref().map(|(flaw, _)| *flaw) {
                    _ if offers.is_empty() => return 0..0,
                    None => offers = self.renumber(framework, agent, sending).unwrap_or(offers),
                    Some(BadOffers::Spent) => self.decline(framework, &[agent], None),
                    Some(BadOffers::ListedTwice) => {
                        offers = self
                            .renumber(framework, agent, sending)
                            .unwrap_or_else(|| [&offers[..], &offers[..1]].concat());
                    }
                    Some(BadOffers::AlsoFrom(other)) => {
                        offers.extend(self.gather(
                            framework,
                            sending.role,
                            plan.cast.agents[other].name,
                        ));
                    }
                    Some(BadOffers::Other) => {
                        let unknown = Name::new(UNKNOWN_OFFER);
                        let as_sent = sending
                            .offer_ids
                            .contains(&unknown)
                            .then(|| self.renumber(framework, agent, sending));
                        offers = as_sent.flatten().unwrap_or(vec![unknown]);
                    }
                }
                Step::Call {
                    framework,
                    call: CallSpec::Accept { offers, refuse: sending.refuse, operations },
                }
            }
        };
        let start = self.run.position() + 1;
        if self.run.act(&step).is_ok() {
            self.note_refusals(sending, start);
            mishap.into_iter().for_each(|mishap| self.strike(*mishap));
            self.run.run_to_end().ok();
        }
        start..self.run.position() + 1
    }

    /// What the log refuses and does not spell out is in the run as a note, with no word of the log's.
    fn note_refusals(&mut self, sending: &Sending, step: usize) {
        let unplayed =
            sending.entries.iter().filter(|entry| entry.operation.is_none() || entry.is_stand_in);
        let notes = unplayed.filter_map(|entry| {
            let subject = entry.subjects.first()?;
            // A message that prints resources may print a secret label.
            let words = subject.refusal.as_deref()?;
            let cause = message::explain(words, subject.name)
                .filter(|_| message::shortfall(words).is_none());
            let cause = cause.unwrap_or_default();
            let kind = &entry.kind;
            Some(match entry.operation {
                Some(_) => {
                    format!("The {kind} stands in for one that the log does not spell out. {cause}")
                }
                None => format!("This call also had a {kind}, which the master refused. {cause}"),
            })
        });
        let note = notes.take(MOST_NOTES).collect::<Vec<_>>().join(" ");
        if !note.is_empty() {
            self.run.set_note(step, &note.replace(char::is_control, " "));
        }
    }

    /// Gets the framework all that it can be offered on the agent. Returns those offers.
    fn gather(&mut self, framework: Name, role: Option<Name>, agent: Name) -> Vec<Name> {
        let roles = self
            .run
            .now()
            .world
            .scheduler(framework)
            .map(|it| it.info.roles.clone())
            .unwrap_or_default();
        let Some(role) = role.filter(|role| roles.contains(role)).or(roles.first().copied()) else {
            return Vec::new();
        };
        let (mut has_revived, mut rounds) = (
            false,
            self.run.cluster().frameworks.iter().map(|it| it.info.roles.len()).sum::<usize>() + 2,
        );
        loop {
            let now = self.run.now().clone();
            let Some(books) = &now.world.master().books else { return Vec::new() };
            let offers = books.offers.values().filter(|offer| offer.agent.name == agent);
            let (own, others): (Vec<_>, Vec<_>) =
                offers.partition(|it| (it.framework, it.role) == (framework, role));
            let wanted = |all: &Resources| all.filter(|it| it.is_allocatable_to(role));
            let rival = others.iter().find(|offer| !wanted(&offer.resources).is_empty());
            let offered = own.iter().fold(Resources::new(), |sum, offer| &sum + &offer.resources);
            let is_short = books
                .agents
                .get(&agent)
                .is_some_and(|it| !offered.contains(&wanted(&it.available()).distinct()));
            rounds -= 1;
            match rival {
                Some(offer) if rounds > 0 => {
                    self.has_own_calls = true;
                    let offers = vec![now.names.of(offer.id)];
                    self.call(
                        offer.framework,
                        CallSpec::Decline { offers, refuse: Some(STAY_AWAY) },
                    );
                }
                None if rounds > 0 && is_short && !has_revived => {
                    (has_revived, self.has_own_calls) = (true, true);
                    // Leftovers that are too small to offer alone come back with the rest.
                    if !own.is_empty() {
                        let offers = own.iter().map(|offer| now.names.of(offer.id)).collect();
                        self.call(framework, CallSpec::Decline { offers, refuse: None });
                    }
                    self.call(framework, CallSpec::Revive([role].into_iter().collect()));
                }
                _ => return own.iter().map(|offer| now.names.of(offer.id)).collect(),
            }
        }
    }
}

/// The operations that make these reservations and volumes: one layer and one owner at a time.
pub fn rebuilding(converted: &Resources) -> Vec<OperationKind> {
    let by_owner = |resources: Resources| {
        let mut owners: Vec<_> = resources.iter().map(|resource| resource.provider).collect();
        owners.sort_unstable();
        owners.dedup();
        let own = |owner| resources.filter(|it| it.provider == owner).as_slice().to_vec();
        owners.into_iter().map(own).collect::<Vec<_>>()
    };
    let mut operations = Vec::new();
    for depth in 1..=converted.iter().map(|it| it.reservations.len()).max().unwrap_or(0) {
        let layer = converted.iter().filter_map(|resource| {
            let reservations = resource.reservations.get(..depth)?.to_vec();
            Some(Resource { reservations, ..resource.bare() })
                .filter(Resource::is_dynamically_reserved)
        });
        operations.extend(by_owner(layer.collect()).into_iter().map(OperationKind::Reserve));
    }
    let volumes = converted.iter().filter_map(|resource| {
        let volume = offerlab_resources::Volume { mode: Mode::ReadWrite, ..resource.volume? };
        Some(Resource { volume: Some(volume), ..resource.clone() })
    });
    operations.extend(by_owner(volumes.collect()).into_iter().map(OperationKind::Create));
    operations
}
