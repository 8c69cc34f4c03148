//! How far the reader has come in the lesson that is open.

use offerlab_content::{Goal, Lesson};
use offerlab_scenario::{Run, Step, Verb};
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use super::progress::{Achievement, Guess, Progress, use_progress};
use super::{Assessment, Study};
use crate::run::{Action, Desk, Dispatch, Mode, Play, Tab, rules, use_dispatch, use_draft};
use crate::ui::Shared;

const KEY: &str = "lesson";
/// The scenario in which the reader has broken a challenge.
const BREAK_KEY: &str = "lesson/break";
const OTHER_GOAL: &str = "The challenge sets the `goal` and the `instances`. Put those lines back.";

/// What the run itself does not show.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Memory {
    /// The goals have been met at some point, so the answer is out.
    pub(super) is_finished: bool,
    /// A challenge stays broken, although its repair replaces the run.
    pub(super) is_broken: bool,
    /// The fewest steps in which the reader has broken it.
    pub(super) steps: Option<usize>,
    /// The goal that hints were asked for, and how many.
    hints: (usize, usize),
}

pub(crate) struct Attempt {
    pub(super) study: Shared<Study>,
    pub(super) assessment: Assessment,
    pub(super) memory: Memory,
    pub(super) progress: Shared<Progress>,
    pub(super) record: Callback<Achievement>,
    /// The reader has typed another scenario in place of the lesson's.
    pub(super) is_replaced: bool,
    pub(super) is_at_start: bool,
    /// The reader has gone back to see how the lesson's start came about, which is no wrong turn.
    pub(super) is_before_start: bool,
    /// Whether the branch goes on from here with a step after which the goals are out of reach.
    is_before_mistake: bool,
    /// The search finds nothing in a challenge's repair, and yet this run beats it.
    pub(super) relapse: Option<Shared<Run>>,
}

#[hook]
pub(crate) fn use_study(mode: Mode) -> Option<Shared<Study>> {
    Option::clone(&use_memo(mode, |mode| Some(Shared::new(Study::new(mode.lesson()?).ok()?))))
}

/// `is_repaired` says whether a search has found nothing wrong with the reader's rules.
#[hook]
pub(crate) fn use_attempt(
    study: Option<Shared<Study>>,
    desk: &Desk,
    is_repaired: bool,
) -> Option<Shared<Attempt>> {
    let (dispatch, (progress, record)) = (use_dispatch(), use_progress());
    let stored = use_draft::<Memory>(&desk.drafts, KEY).unwrap_or_default();
    let inputs = (study, desk.run.clone(), desk.found.is_some(), stored, progress, is_repaired);
    let attempt = use_memo(inputs, |(study, run, is_found, memory, progress, is_repaired)| {
        let mut attempt = Attempt {
            study: study.clone()?,
            assessment: Assessment::default(),
            memory: *memory,
            progress: progress.clone(),
            record,
            is_replaced: false,
            is_at_start: false,
            is_before_start: false,
            is_before_mistake: false,
            relapse: None,
        };
        if let Some(repaired) =
            is_repaired.then(|| attempt.study.repair_in(desk.subject()).ok()).flatten()
        {
            let own_break = desk.drafts.get::<String>(BREAK_KEY);
            attempt.relapse =
                attempt.study.relapse(&repaired, own_break.as_deref()).map(Shared::new);
        }
        attempt.judge(run, *is_found, *is_repaired && attempt.relapse.is_none());
        Some(Shared::new(attempt))
    });
    use_effect_with(Option::clone(&attempt), move |attempt| {
        if let Some(attempt) = attempt.as_ref().filter(|it| it.memory != stored) {
            // A milestone is worth stopping for.
            dispatch.send(Action::Play(None));
            dispatch.keep(KEY, &attempt.memory);
            if attempt.memory.steps != stored.steps {
                dispatch.keep(BREAK_KEY, &dispatch.desk().run.text());
            }
            if attempt.memory.is_finished {
                attempt.record.emit(Achievement::Finished(attempt.lesson()));
            }
        }
    });
    Option::clone(&attempt)
}

impl Study {
    fn rules_in<'a>(&self, run: &'a Run) -> &'a str {
        let framework = self.start.cluster().frameworks.first();
        framework.and_then(|it| rules::of(run, it.info.name)).map_or("", |rules| &rules.source)
    }

    /// What a challenge's search starts from. Only the rules are the reader's.
    pub(crate) fn repair_in(&self, run: &Run) -> Result<Run, &'static str> {
        self.with_repair(self.rules_in(run)).ok_or(OTHER_GOAL)
    }
}

impl Attempt {
    fn judge(&mut self, run: &Run, is_found: bool, is_repaired: bool) {
        let (study, memory, history) = (&self.study, &mut self.memory, run.history());
        let (is_challenge, start) = (study.fewest.is_some(), study.start.position());
        if is_challenge {
            let is_edited = study.rules_in(run) != study.rules_in(&study.start);
            let steps = study.steps_taken(history).filter(|_| !is_edited && !is_found);
            memory.steps = steps.into_iter().chain(memory.steps).min();
            memory.is_broken |= is_edited || steps.is_some();
        }
        (self.is_at_start, self.is_before_start) =
            (run.position() == start, run.position() < start);
        self.is_replaced = !memory.is_broken && !study.is_start_of(run);
        let all = |is_met| vec![is_met; study.lesson.goals.len() - usize::from(is_challenge)];
        self.assessment = if memory.is_broken || self.is_replaced {
            Assessment { met: all(memory.is_broken), ..Assessment::default() }
        } else if self.is_before_start {
            Assessment { met: all(false), next: run.next_step(), dead_end: None }
        } else {
            let assessment = study.assess(history);
            self.is_before_mistake = assessment.next.is_some() && study.goes_wrong_next(run);
            assessment
        };
        self.assessment.met.extend(is_challenge.then_some(is_repaired));
        memory.is_finished |= self.assessment.current().is_none();
    }

    pub(super) fn lesson(&self) -> &'static Lesson {
        self.study.lesson
    }

    pub(super) fn guess(&self) -> Option<Guess> {
        self.progress.guess(self.lesson())
    }

    /// The first that is not met.
    pub(super) fn goal(&self) -> Option<&'static Goal> {
        self.lesson().goals.get(self.assessment.current()?)
    }

    /// Whether the answer and the closing text are on show.
    pub(super) fn reveals(&self) -> bool {
        self.memory.is_finished && self.guess().is_some()
    }

    /// Whether the reader has yet to guess or move, so that the stage must not give the answer away.
    pub(crate) fn awaits_guess(&self) -> bool {
        self.guess().is_none() && self.is_at_start
    }

    pub(crate) fn is_repairing(&self) -> bool {
        self.memory.is_broken
    }

    pub(crate) fn is_off_course(&self) -> bool {
        self.assessment.dead_end.is_some() && !self.memory.is_finished
    }

    /// The flawed ACCEPT that a lesson starts with, while the reader is at its start.
    pub(super) fn draft_to_correct(&self) -> Option<&Step> {
        self.study.draft.as_ref().filter(|_| self.is_at_start)
    }

    /// What the builder is to hold.
    pub(crate) fn planned(&self) -> Option<Step> {
        self.draft_to_correct().or(self.assessment.next.as_ref()).cloned()
    }

    /// What Show me takes next.
    pub(crate) fn solution_step(&self) -> Option<Step> {
        self.assessment.next.clone()
    }

    /// What Step takes in place of `usual`. It never repeats a mistake that the reader has gone back from.
    pub(crate) fn next_step(&self, usual: Option<Step>) -> Option<Step> {
        match self.is_before_mistake && !self.memory.is_finished {
            true => self
                .solution_step()
                .filter(|it| matches!(it, Step::Message { verb: Verb::Deliver, .. })),
            false => usual,
        }
    }

    pub(super) fn hints(&self) -> &'static [String] {
        let (goal, asked) = self.memory.hints;
        let all = self
            .goal()
            .filter(|_| self.assessment.current() == Some(goal))
            .map_or(&[][..], |it| &it.hints);
        &all[..asked.min(all.len())]
    }

    pub(super) fn ask_for_hint(&self, dispatch: &Dispatch) {
        let hints = (self.assessment.current().unwrap_or(0), self.hints().len() + 1);
        dispatch.keep(KEY, &Memory { hints, ..self.memory });
    }

    pub(super) fn make_guess(&self, run: &Run, choice: usize) {
        // Picking the same answer again does not make an early guess late.
        if self.guess().is_some_and(|guess| guess.choice == choice) {
            return;
        }
        let is_late = self.memory.is_broken
            || run.branches().iter().any(|it| it.len() > self.study.start.position());
        self.record.emit(Achievement::Guessed(self.lesson(), Some(Guess { choice, is_late })));
    }

    /// Returns to the lesson's own start. The guess stays.
    pub(super) fn restore(&self, dispatch: &Dispatch) {
        dispatch.checkpoint();
        dispatch.send(Action::Open(Shared::new(self.study.start.clone())));
        dispatch.send(Action::Enter(Mode::Learn(self.lesson())));
        dispatch.offer_undo("The lesson has started again.");
    }

    pub(super) fn show_me(&self, dispatch: &Dispatch) {
        if self.is_repairing() {
            return self.show_repair(dispatch);
        } else if self.is_replaced {
            self.restore(dispatch);
        } else if self.assessment.next.is_none() {
            dispatch.send(Action::GoTo(self.study.way_back(dispatch.desk().run.history())));
        }
        dispatch.send(Action::Play(Some(Play::Solution)));
    }

    fn show_repair(&self, dispatch: &Dispatch) {
        let source = rules::source(self.lesson().repair.as_deref().unwrap_or_default());
        let Some(run) = self.study.with_repair(source) else { return };
        dispatch.checkpoint();
        run.cluster()
            .frameworks
            .iter()
            .for_each(|it| dispatch.forget(&rules::draft_key(it.info.name)));
        dispatch.send(Action::Revise(Shared::new(run)));
        dispatch.send(Action::ShowTab(Tab::Rules));
        dispatch.offer_undo("These are the lesson's repaired rules, in place of yours.");
    }
}
