//! Judging a reader's run against a lesson's goals.

use std::mem::{Discriminant, discriminant};

use offerlab_content::{Claim, Lesson};
use offerlab_model::{Crash, Fact, Millis};
use offerlab_scenario::{
    Condition, Diagnostic, History, Run, Step, Verb, parse_condition, parse_duration,
};

use super::replay::relapse;
use super::way::Move;
use crate::run::{lesson_start, rules};

/// How many steps back to look for one from which the goals can still be reached.
const FURTHEST_BACK: usize = 40;
/// In place of a condition, for a challenge's last goal. A span of time follows.
const REPAIRED: &str = "repaired within ";
const OTHER_ABORT: &str = "Something has aborted, for another reason than this lesson is about.";

/// A lesson with its conditions and its solution read.
pub struct Study {
    pub lesson: &'static Lesson,
    /// The run that the reader is given.
    pub start: Run,
    /// What the builder holds at the start, for the reader to correct.
    pub(crate) draft: Option<Step>,
    /// In a challenge, the fewest steps that break the scheduler with the lesson's fault.
    pub fewest: Option<usize>,
    /// Each goal, and the ways to miss it.
    goals: Vec<(Condition, Vec<Condition>)>,
    /// In a challenge, how soon after a break the repaired scheduler's task must run.
    pub(super) patience: Millis,
    /// Each answer to the question, and whether it is the right one.
    answers: Vec<(Condition, bool)>,
    /// Why processes abort in the solution.
    aborts: Vec<Discriminant<Crash>>,
    pub(super) solution: Vec<Move>,
}

#[derive(Clone, Debug, Default)]
pub struct Assessment {
    /// For each goal.
    pub met: Vec<bool>,
    /// The next step of a way to the goals, if one is known.
    pub next: Option<Step>,
    pub dead_end: Option<DeadEnd>,
}

#[derive(Clone, Debug)]
pub struct DeadEnd {
    /// The lesson's own words for it, if it has any.
    pub reason: Option<&'static str>,
    /// The message whose loss closed the way, if that is what did.
    pub dropped: Option<String>,
    /// The latest step from which the goals can be reached.
    pub way_back: usize,
}

impl Assessment {
    /// The index of the first goal that is not met.
    pub fn current(&self) -> Option<usize> {
        self.met.iter().position(|met| !met)
    }
}

impl Study {
    pub fn new(lesson: &'static Lesson) -> Result<Self, Vec<Diagnostic>> {
        let (start, solution) = (lesson_start(lesson)?, Run::open(&lesson.solution)?);
        let has_draft = lesson.start.contains("\ncursor\n");
        let draft = if has_draft { Run::open(&lesson.start)?.next_step() } else { None };
        let read = |claim: &Claim| {
            parse_condition(scored(claim).1, start.cluster()).map_err(|error| vec![error])
        };
        let mut goals = Vec::new();
        for goal in lesson.goals.iter().filter(|goal| !goal.claim.condition.starts_with(REPAIRED)) {
            goals.push((
                read(&goal.claim)?,
                goal.misses.iter().map(read).collect::<Result<_, _>>()?,
            ));
        }
        let answers =
            lesson.choices.iter().map(|it| read(&it.claim).map(|claim| (claim, it.is_right)));
        let answers = answers.collect::<Result<_, _>>()?;
        let patience =
            lesson.goals.iter().find_map(|goal| goal.claim.condition.strip_prefix(REPAIRED));
        let patience = parse_duration(patience.unwrap_or("0")).map_err(|error| vec![error])?;
        let aborts = aborts_in(solution.history()).collect();
        let solution =
            Move::all(solution.branch().moments().get(start.position()..).unwrap_or_default());
        let fewest = lesson.goals.iter().find_map(|goal| scored(&goal.claim).0);
        Ok(Self { lesson, start, draft, fewest, goals, patience, answers, aborts, solution })
    }

    /// After how many steps the goals were first met together.
    pub fn steps_taken(&self, history: &History) -> Option<usize> {
        let mut steps = self.start.position()..history.len();
        steps.position(|step| !self.met(&history[..=step]).contains(&false))
    }

    /// The lesson's cluster and check with these rules, unless they set out to do something else.
    pub fn with_repair(&self, source: &str) -> Option<Run> {
        let framework = self.start.cluster().frameworks.first()?.info.name;
        let run = rules::replace(&self.start, framework, Some(source), self.start.plan()).ok()?;
        let (old, new) = (rules::of(&self.start, framework)?, rules::of(&run, framework)?);
        (old.goal == new.goal && old.instances == new.instances).then_some(run)
    }

    /// A run in which a break still beats the `repaired` rules: the reader's own, or the lesson's.
    pub fn relapse(&self, repaired: &Run, own_break: Option<&str>) -> Option<Run> {
        let mut breaks = own_break
            .into_iter()
            .chain([&*self.lesson.solution])
            .filter_map(|text| Run::open(text).ok());
        breaks.find_map(|broken| relapse(repaired, broken.history(), self.patience))
    }

    /// Whether the run still begins as the lesson's does.
    pub(super) fn is_start_of(&self, run: &Run) -> bool {
        let given = run.branch().moments().get(self.start.position());
        given.is_some_and(|given| given.world == self.start.now().world)
    }

    pub fn assess(&self, history: &History) -> Assessment {
        let (met, route) = (self.met(history), self.route(history));
        let reason = self.miss(history, &met);
        // While messages are in flight, the reader may know an order that the search does not.
        let is_quiet = history.last().is_some_and(|now| now.next_delivery().is_none());
        let dead_end = route.is_none().then(|| {
            let way_back = self.way_back(history);
            let dropped = match history.get(way_back + 1).and_then(|moment| moment.step.as_ref()) {
                Some(Step::Message { verb: Verb::Drop, message }) => Some(
                    message.words.iter().map(|word| word.as_str()).collect::<Vec<_>>().join(" "),
                ),
                _ => None,
            };
            DeadEnd { reason, dropped, way_back }
        });
        let dead_end = dead_end.filter(|end| reason.is_some() || end.dropped.is_some() || is_quiet);
        Assessment { met, next: route.and_then(|route| route.into_iter().next()), dead_end }
    }

    pub(crate) fn way_back(&self, history: &History) -> usize {
        let first = self.start.position();
        let mut earlier = (first..history.len()).rev().take(FURTHEST_BACK);
        earlier.find(|&step| self.direct_route(&history[..=step]).is_some()).unwrap_or(first)
    }

    /// Whether the branch's next step closes the way, or is the first of a detour that does.
    pub(super) fn goes_wrong_next(&self, run: &Run) -> bool {
        let whole = run.branch().moments();
        whole.get(..run.position() + 2).is_some_and(|onward| {
            self.direct_route(onward).is_none()
                && (self.route(onward).is_none()
                    || self.assess(whole).dead_end.is_some_and(|it| it.way_back == run.position()))
        })
    }

    pub(super) fn met(&self, history: &History) -> Vec<bool> {
        let mut met: Vec<_> = self.goals.iter().map(|(goal, _)| goal.holds(history)).collect();
        // A lesson ends only on a run that its verdict describes. A challenge may be broken in any way.
        if let (false, None, Some(last)) =
            (met.contains(&false), self.fewest, met.len().checked_sub(1))
        {
            let is_answered =
                self.answers.iter().all(|(answer, is_right)| answer.holds(history) == *is_right);
            met[last] = is_answered && !self.has_other_abort(history);
        }
        met
    }

    fn has_other_abort(&self, history: &History) -> bool {
        self.fewest.is_none() && aborts_in(history).any(|cause| !self.aborts.contains(&cause))
    }

    /// Why a goal that is not met can no longer be.
    pub(super) fn miss(&self, history: &History, met: &[bool]) -> Option<&'static str> {
        let missed = (0..self.goals.len()).filter(|&goal| !met[goal]).find_map(|goal| {
            let at = self.goals[goal].1.iter().position(|miss| miss.holds(history))?;
            Some(self.lesson.goals[goal].misses[at].text.as_str())
        });
        missed.or_else(|| self.has_other_abort(history).then_some(OTHER_ABORT))
    }
}

fn aborts_in(history: &History) -> impl Iterator<Item = Discriminant<Crash>> {
    history.iter().flat_map(|moment| moment.events()).filter_map(|(event, _)| match &event.fact {
        Fact::Crashed(cause) if cause.is_abort() => Some(discriminant(cause)),
        _ => None,
    })
}

/// Splits `fewest 3: CONDITION`.
fn scored(claim: &Claim) -> (Option<usize>, &str) {
    let parts = claim.condition.strip_prefix("fewest ").and_then(|rest| rest.split_once(": "));
    parts.map_or((None, &claim.condition), |(steps, condition)| (steps.parse().ok(), condition))
}
