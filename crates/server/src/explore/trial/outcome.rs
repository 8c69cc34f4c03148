//! What one run has shown.

use std::sync::atomic::Ordering;
use std::time::Duration;

use offerlab_check::Question;
use offerlab_check::watch::{Goal, STARVED, STUCK};
use offerlab_model::{Action, Actor, Call, Link};
use offerlab_scenario::plan::FaultKind;
use offerlab_scenario::{CallSpec, Step};

use super::rest::Ending;
use super::{Order, Trial};
use crate::explore::Strike;

/// Of a run that never rests, so many steps after its last fault are told.
const RESTLESS_STEPS: usize = 30;

#[derive(Clone, Debug)]
pub(crate) struct Violation {
    pub(crate) question: Question,
    pub(crate) step: usize,
    /// How many steps its story has.
    pub(crate) end: usize,
    pub(crate) why: String,
    /// The program was not waited for in full, since another run had violated the same.
    pub(crate) is_hasty: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Outcome {
    /// What the goal is, if this run has had no fault.
    pub(crate) reached: Goal,
    /// Why not, if the program never subscribed.
    pub(crate) absence: Option<String>,
    pub(crate) is_restless: bool,
    /// The program made no call at all, so the run shows nothing.
    pub(crate) is_void: bool,
    pub(crate) news: usize,
    /// If a fault of the plan never struck: what could have been named instead.
    pub(crate) alternatives: String,
    pub(crate) took: Duration,
    /// Of the faults that struck, which are the first of the plan.
    pub(crate) kinds: Vec<FaultKind>,
    pub(crate) sequels: Vec<(Strike, FaultKind)>,
    pub(crate) violations: Vec<Violation>,
    /// For each of the user's conditions, what it names that the run never had.
    pub(crate) unseen: Vec<(Question, Vec<String>)>,
    head: String,
    steps: Vec<String>,
    pub(crate) story_end: usize,
    pub(crate) output: String,
}

impl Outcome {
    /// The scenario of the first `end` steps.
    pub(crate) fn text(&self, end: usize) -> String {
        self.head.clone() + &self.steps[..end.min(self.steps.len())].concat()
    }
}

impl Trial {
    pub(super) fn outcome(&mut self, order: &Order, ending: Ending) -> Outcome {
        let (status, is_gone) = (self.program.exit_status(), self.is_gone());
        let how = match (status, ending) {
            (Some(status), _) if is_gone => format!("The program has ended ({status})."),
            (_, Ending::Rest(waited)) if self.is_circling() => {
                format!(
                    "The program goes round in circles, and was given {} s more.",
                    waited.as_secs_f32()
                )
            }
            (_, Ending::Rest(waited)) => {
                format!("The program was given {} s to do more.", waited.as_secs_f32())
            }
            (_, Ending::Restless) => "The program never came to rest.".to_owned(),
        };
        let story_end = match ending {
            Ending::Rest(_) if !self.is_circling() => self.rest.story_end.unwrap_or(self.steps()),
            _ => self.steps().min(self.last_fault_step + RESTLESS_STEPS),
        };
        let breaches = self.watch.breaches().iter().map(|&(question, step)| {
            let why = format!("With step {step}, {}.", self.watch.violation(question));
            Violation { question, step, end: step, why, is_hasty: false }
        });
        let is_hasty =
            !is_gone && matches!(ending, Ending::Rest(waited) if waited < order.setup.patience);
        let step = if self.kinds.is_empty() { story_end } else { self.last_fault_step };
        let unmet = self.watch.unmet().into_iter().map(|question| {
            let why = format!("In the end {}. {how}", self.watch.violation(question));
            Violation { question, step, end: story_end.max(step), why, is_hasty }
        });
        let mut violations: Vec<_> = breaches.chain(unmet).collect();
        let has_failed = is_gone && status.is_some_and(|it| !it.success());
        if has_failed
            && order.goal.is_some_and(|it| !it.is_passing)
            && self.watch.has_reached_goal()
        {
            let why = format!("{how} Without a fault it keeps running.");
            violations.push(Violation {
                question: STUCK,
                step,
                end: self.steps(),
                why,
                is_hasty: false,
            });
        }
        let is_void = self.is_starting && self.subscriptions == 0 && self.kinds.is_empty();
        violations.retain(|_| !is_void);
        let mut places: Vec<_> = self.visits.keys().map(String::as_str).collect();
        places.sort_unstable();
        let alternatives = self
            .misfit
            .take()
            .unwrap_or_else(|| format!("The points that came are: {}.", places.join(", ")));
        let session = &self.master.session;
        let absence = (self.subscriptions == 0).then(|| {
            let waited = format!(
                "It was given {} s, which --patience raises.",
                order.setup.patience.as_secs_f32()
            );
            let sentences = [Some(if is_gone { how } else { waited }), self.last_refusal.clone()];
            sentences.into_iter().flatten().collect::<Vec<_>>().join(" ")
        });
        Outcome {
            reached: self.watch.tally().goal(is_gone),
            absence,
            is_void,
            news: self.news,
            alternatives,
            took: self.rest.age(),
            is_restless: ending == Ending::Restless,
            kinds: self.kinds.clone(),
            sequels: self.sequels.take().unwrap_or_default(),
            violations,
            unseen: self.watch.unseen(&session.now().world),
            head: session.tape().head("A run of a program"),
            steps: session.tape().lines().to_vec(),
            story_end,
            output: self.program.output(),
        }
    }

    /// Sends a REVIVE in the name of a stuck program, if that would get it an offer. Says whether it has.
    pub(super) fn revive(&mut self, order: &Order) -> bool {
        let is_settled =
            order.settled.is_some_and(|bits| bits.load(Ordering::Relaxed) & STARVED.bit() != 0);
        if !order.questions.contains(&STARVED)
            || order.goal.is_none()
            || is_settled
            || self.watch.has_reached_goal()
        {
            return false;
        }
        let session = &mut self.master.session;
        let is_starved = |&framework: &_| {
            let mut world = session.now().world.clone();
            let link = Link::new(Actor::Scheduler(framework), Actor::Master);
            let actions = [
                Action::Call { framework, call: Call::Revive(Default::default()) },
                Action::Deliver { link, position: 0 },
            ];
            world.allocation().is_none()
                && actions.iter().all(|action| world.apply(action).is_ok())
                && world.allocation().is_some()
        };
        let Some(framework) = session.programs().find(is_starved) else { return false };
        let is_sent = session
            .take(&Step::Call { framework, call: CallSpec::Revive(Default::default()) })
            .is_ok();
        self.plan.truncate(self.kinds.len());
        self.wait_once_more(order);
        is_sent
    }

    /// `outcome` is from before the REVIVE.
    pub(super) fn after_revive(&self, mut outcome: Outcome) -> Outcome {
        if self.watch.has_reached_goal() {
            let is_hasty = outcome.violations.iter().any(|it| it.question == STUCK && it.is_hasty);
            let step = if self.kinds.is_empty() { outcome.story_end } else { self.last_fault_step };
            let why = format!("In the end {}.", self.watch.violation(STARVED));
            outcome.violations.push(Violation {
                question: STARVED,
                step,
                end: outcome.story_end.max(step),
                why,
                is_hasty,
            });
        }
        outcome
    }
}
