//! What the search found, in words.

mod certainty;

use std::collections::BTreeSet;

use offerlab_explain::count;
use offerlab_model::{Actor, OperationState};
use offerlab_resources::Name;
use offerlab_wire::{Claim, Runs};

use crate::citations::Citations;
use crate::evidence::{Evidence, Mark};
use crate::search::{Explanation, Explanations, FAULTS_FOR_A_LINE, Found, Happening, Parcel};
use crate::survey::{Cite, Excerpt, is_bad, quote};

pub(crate) struct Teller<'a> {
    pub(crate) evidence: &'a Evidence,
    pub(crate) excerpt: &'a Excerpt,
    pub(crate) citations: &'a Citations,
}

impl Teller<'_> {
    pub(crate) fn runs(&self, found: &Found) -> Runs {
        let Explanations { shared: common, listed, .. } = &found.explanations;
        // The runs that were not tried, or the lines that were not reached, could overturn any of it.
        let is_whole = found.has_all && found.unexplained.is_none();
        let is_sure = |it: &Happening| is_whole && !certainty::is_doubtful(*it, self.evidence);
        let shared: BTreeSet<_> = common.iter().copied().filter(is_sure).collect();
        let mut rest: Vec<_> = listed.iter().map(|it| &it.happenings - &shared).collect();
        let mut headline = headline(found);
        match &rest[..] {
            [only] if only.is_empty() => rest.clear(),
            [_] => headline += " The lines do not prove what is listed under Run1.",
            _ => {}
        }
        let lead = match found.is_stopped {
            true => "The search had yet to explain".to_owned(),
            false => format!("No run with up to {FAULTS_FOR_A_LINE} more faults explains"),
        };
        Runs {
            headline,
            unexplained: found.unexplained.map(|line| self.line(&lead, line)),
            shared: self.claims(&shared),
            alternatives: rest.iter().map(|it| self.claims(it)).collect(),
            advice: self.advice(found, &rest.iter().flatten().copied().collect()),
        }
    }

    /// For a branch of the scenario.
    pub(crate) fn note(&self, explanation: &Explanation) -> String {
        let claims = self.claims(&explanation.happenings);
        let texts: Vec<_> = claims.into_iter().map(|claim| claim.text).collect();
        if texts.is_empty() { "This run has no fault.".to_owned() } else { texts.join(" ") }
    }

    fn line(&self, lead: &str, cite: Cite) -> Claim {
        let mut lines = self.excerpt.master.iter().chain(&self.excerpt.agent);
        let message =
            lines.find(|it| it.cite == cite).and_then(|it| it.read()).map_or("", |it| it.1);
        self.citations.claim(format!("{lead} {}.", quote(message)), [cite])
    }

    /// In the order of their lines.
    fn claims(&self, happenings: &BTreeSet<Happening>) -> Vec<Claim> {
        let mut all: Vec<_> = happenings.iter().map(|it| self.sentence(*it)).collect();
        all.sort_by_key(|(_, cites)| cites.first().copied());
        all.into_iter().map(|(text, cites)| self.citations.claim(text, cites)).collect()
    }

    fn sentence(&self, happening: Happening) -> (String, Vec<Cite>) {
        use Happening::*;
        let at = |text: &str, cite| (text.to_owned(), vec![cite]);
        let about = |name: Name, sentence: &dyn Fn(&str) -> String| {
            let work = self.evidence.work.get(&name);
            let mut text = sentence(&work.map_or(format!("`{name}`"), |it| it.title.clone()));
            text.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
            (text, self.lines_about(name))
        };
        match happening {
            LinkBreaks(cite) => at("The connection between the master and the agent breaks.", cite),
            AgentDies(cite) => at("The agent's process dies or is stopped.", cite),
            MasterRestarts(cite) => at("The master fails over.", cite),
            Redetects(cite) => at("The agent registers again although no connection broke.", cite),
            Partition(cite) => at("The agent stops answering the master.", cite),
            ProviderLeaves(cite) => at("A provider disconnects from the agent.", cite),
            SchedulerLeaves(name, cite) => {
                at(&format!("The scheduler of `{name}` disconnects."), cite)
            }
            SchedulerFailsOver(name, cite) => at(
                &format!("A scheduler of `{name}` subscribes again while the master has one."),
                cite,
            ),
            MarkedGone(cite) => at("An operator marks the agent as gone.", cite),
            ProviderChanges(Some(cite)) => at("A provider reports a change of its own.", cite),
            ProviderChanges(None) => {
                ("A provider reports a change of its own.".to_owned(), self.drops())
            }
            CheckpointFails(name, cite) => {
                let (text, mut cites) =
                    about(name, &|it| format!("The agent cannot store {it}, and aborts."));
                cites.push(cite);
                cites.sort_unstable();
                (text, cites)
            }
            ProviderFails(name) => about(name, &|it| format!("The provider fails {it}.")),
            TaskFails(name) => about(name, &|it| format!("The task of {it} fails by itself.")),
            Lost(Parcel::Work(name), to) => {
                about(name, &|it| format!("{it} does not reach {}.", who(to)))
            }
            Lost(Parcel::Kill(name), to) => {
                about(name, &|it| format!("The KILL for {it} does not reach {}.", who(to)))
            }
            Lost(Parcel::Status(name), Actor::Master) if !self.evidence.has_news_of(name) => {
                about(name, &|it| {
                    format!(
                        "No status of {it} reaches the master. No line shows whether it arrived."
                    )
                })
            }
            Lost(Parcel::Status(name), to) => {
                about(name, &|it| format!("A status of {it} does not reach {}.", who(to)))
            }
            Lost(Parcel::Report(taken), to) => {
                let reports = &self.evidence.reports.sightings;
                let last = taken.checked_sub(1).and_then(|at| reports.get(at)).or(reports.first());
                let cite = last.map(|it| it.cite).or(self.evidence.last_line);
                (
                    format!("An `UpdateSlaveMessage` does not reach {}.", who(to)),
                    cite.into_iter().collect(),
                )
            }
            Lost(Parcel::Other(message), to) => (
                format!("A `{message}` does not reach {}.", who(to)),
                self.evidence.last_line.into_iter().collect(),
            ),
            AbortsOn(actor, name) => about(name, &|it| {
                format!("{it} aborts {}, which lacks the resources that it converts.", who(actor))
            }),
            AbortsOnAcknowledgement(name) => about(name, &|it| {
                format!(
                    "The acknowledgement of {it} aborts the agent, which holds no status of it."
                )
            }),
            StaleOperation(name) => about(name, &|it| {
                format!("The provider drops {it}, since its version has changed.")
            }),
            ProviderLacksInput(name) => {
                about(name, &|it| format!("The provider lacks the resources that {it} converts."))
            }
            StaleLaunch(name) => about(name, &|it| {
                format!("The agent drops {it}, since the version of its resources has changed.")
            }),
            UnstoredResources(name) => about(name, &|it| {
                format!(
                    "The agent drops {it}, since it has not stored a reservation or a volume that it uses."
                )
            }),
        }
    }

    /// Where it was sent, and where it went wrong.
    fn lines_about(&self, name: Name) -> Vec<Cite> {
        let Evidence { master, agent, work, .. } = self.evidence;
        let sightings =
            master.sightings.iter().chain(&agent.sightings).filter(|it| match &it.mark {
                Mark::Operation(it, state) => *it == name && *state != OperationState::Finished,
                Mark::Task(it, state) => *it == name && state.is_terminal(),
                Mark::Rejected(it) => *it == name,
                Mark::Reregistered(missing) => missing.contains(&name),
                _ => false,
            });
        let cites: BTreeSet<_> = work
            .get(&name)
            .map(|it| it.cite)
            .into_iter()
            .chain(sightings.map(|it| it.cite))
            .collect();
        cites.into_iter().collect()
    }

    fn drops(&self) -> Vec<Cite> {
        let is_end = |mark: &Mark| match mark {
            Mark::Operation(_, state) => *state == OperationState::Dropped,
            Mark::Task(_, state) => is_bad(*state),
            _ => false,
        };
        self.evidence
            .master
            .sightings
            .iter()
            .filter(|it| is_end(&it.mark))
            .map(|it| it.cite)
            .take(3)
            .collect()
    }

    fn advice(&self, found: &Found, differences: &BTreeSet<Happening>) -> Vec<String> {
        let Excerpt { master, agent, .. } = self.excerpt;
        let lines = || master.iter().chain(agent).map(|it| it.time);
        let is_open = found.is_stopped || found.unexplained.is_some() || !differences.is_empty();
        let (Some(from), Some(to), true) = (lines().min(), lines().max(), is_open) else {
            return Vec::new();
        };
        let span = if from.to_string() == to.to_string() {
            format!("around {from}")
        } else {
            format!("from {from} to {to}")
        };
        let is_at_provider = |it: &Happening| {
            matches!(it, Happening::ProviderFails(_) | Happening::Lost(_, Actor::Provider(_)))
        };
        let advice = [
            (
                agent.is_empty(),
                "The agent's log",
                "whether it started again or aborted, and what reached it",
            ),
            (
                master.is_empty(),
                "The master's log",
                "whether it failed over or saw the agent disconnect, and what it sent",
            ),
            (
                differences.iter().any(is_at_provider),
                "The provider's log",
                "which operations reached it, and how they ended",
            ),
        ];
        let advice = advice
            .iter()
            .filter(|it| it.0)
            .map(|(_, log, shows)| format!("{log} {span} shows {shows}."));
        let mut advice: Vec<_> = advice.collect();
        if found.is_stopped {
            advice.push(
                "A shorter stretch of time leaves fewer runs to try, so narrow the logs."
                    .to_owned(),
            );
        } else if advice.is_empty() && !differences.is_empty() {
            advice.push("These logs do not. Later lines, or logs written with `GLOG_v=2`, show more of what was sent.".to_owned());
        }
        advice
    }
}

fn headline(found: &Found) -> String {
    let Explanations { listed, count: total, has_more, .. } = &found.explanations;
    let faults = count(found.faults as usize, "fault");
    let is_least = *has_more || !found.has_all;
    let runs = match (found.faults, total, is_least) {
        (0, ..) => "A run with no fault agrees".to_owned(),
        (_, 1, false) => format!("One run with {faults}, and none with fewer, agrees"),
        (_, 1, true) => format!("At least one run with {faults}, and none with fewer, agrees"),
        (.., false) => format!("{total} runs with {faults} each, and none with fewer, agree"),
        (.., true) => {
            format!("At least {total} runs with {faults} each, and none with fewer, agree")
        }
    };
    let stop = "The search stopped at its limit.";
    let mut headline = match (found.unexplained, found.is_stopped) {
        (None, false) => format!("{runs} with these lines."),
        (None, true) => format!("{stop} {runs} with these lines."),
        (Some(_), false) => format!(
            "No run agrees with all these lines. {runs} with those before the first that cannot be explained."
        ),
        (Some(_), true) => format!("{stop} {runs} with the lines that it got through."),
    };
    if *total > listed.len() {
        headline += &format!(" The first {} are listed.", listed.len());
    }
    headline
}

fn who(actor: Actor) -> &'static str {
    match actor {
        Actor::Scheduler(_) => "the scheduler",
        Actor::Master => "the master",
        Actor::Agent(_) => "the agent",
        Actor::Provider(_) => "the provider",
    }
}
